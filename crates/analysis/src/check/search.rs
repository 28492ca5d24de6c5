//! Decides how far to search.

use gherkinz_engine::explore::{self, Exploration, explore};
use gherkinz_engine::{Budget, Query, World, solve};
use gherkinz_z::{Binder, Machine, Op, Schema, Term, Type, Variable};

use super::{Options, refusal};

/// The most valuations of the constants that are checked.
pub const MAX_WORLDS: usize = 256;
/// Where a search stops if no limit is given, so that an endless model gets an answer too.
pub const DEFAULT_MAX_STATES: u64 = 10_000_000;
/// How far a search goes on once the check has failed.
const STATES_AFTER_FINDING: u64 = 100_000;
/// How far a vast model is searched when its properties are already proved.
const PROBE_STATES: u64 = 20_000;
const PROBE_BUDGET: Budget = Budget { steps: 20_000, conflicts: 10_000 };
/// A model is vast if a number in its state can pass this, or a collection can have more members
/// than the next.
const VAST_NUMBER: i64 = 500_000;
const VAST_COLLECTION: u64 = 32;

pub(super) fn search(
    machine: &Machine,
    worlds: &[World],
    options: &Options,
    proved: bool,
) -> Exploration {
    let is_probe = proved && !options.graph && worlds.iter().any(|world| is_vast(machine, world));
    let default_limit = if is_probe { PROBE_STATES } else { DEFAULT_MAX_STATES };
    let is_limited = options.max_states.is_some() || options.time_limit.is_some();
    let refusal = |operation: &_, case: &_| refusal(machine, operation, case);
    let options = explore::Options {
        max_states: if is_limited { options.max_states } else { Some(default_limit) },
        max_states_after_finding: (!is_limited && !options.only_properties)
            .then_some(STATES_AFTER_FINDING),
        time_limit: options.time_limit,
        threads: options.threads,
        budget: if is_probe { PROBE_BUDGET } else { Budget::default() },
        refusal: Some(&refusal),
        graph: options.graph,
        progress: options.progress,
        ..explore::Options::default()
    };
    explore(machine, worlds, &options)
}

fn is_vast(machine: &Machine, world: &World) -> bool {
    let variables = &machine.state.variables;
    let is_wide = |variable: &Variable| {
        variable.ty.element().is_some_and(|element| atoms(element, world) > VAST_COLLECTION)
    };
    let valid = [&machine.invariant, &machine.scope].into_iter().flatten().flat_map(Schema::terms);
    let large = Term::or(variables.iter().filter_map(|variable| holds_large(variable.term())));
    let conjuncts = machine.state.terms().chain(valid).chain([large]).collect();
    variables.iter().any(is_wide)
        || !solve(world, &Query::new(variables.clone(), conjuncts)).is_unsatisfiable()
}

/// How many values a type has, if each number counts as one.
fn atoms(ty: &Type, world: &World) -> u64 {
    match ty {
        Type::Bool | Type::Int | Type::Binding(_) => 1,
        Type::Named(name) => world.atoms(*name).map_or(1, u64::from),
        Type::Set(element) => 1 << atoms(element, world).min(VAST_COLLECTION),
        Type::Tuple(parts) => {
            parts.iter().map(|part| atoms(part, world)).fold(1, u64::saturating_mul)
        }
    }
}

/// That the value is a vast number, or has one within it.
fn holds_large(value: Term) -> Option<Term> {
    let part = |at: usize| holds_large(Term::op(Op::Project(at as u32), [value.clone()]));
    match value.ty() {
        Type::Bool | Type::Named(_) => None,
        Type::Int => Some(Term::or([
            Term::op(Op::Gt, [value.clone(), Term::int(VAST_NUMBER)]),
            Term::op(Op::Lt, [value.clone(), Term::int(-VAST_NUMBER)]),
        ])),
        Type::Set(element) => {
            let member = Variable { name: "member".into(), ty: Type::clone(element) };
            let large = holds_large(member.term())?;
            Some(Term::bind(Binder::Exists, vec![(member, value)], Term::bool(true), large))
        }
        Type::Tuple(parts) => (0..parts.len()).filter_map(part).reduce(|a, b| Term::or([a, b])),
        Type::Binding(parts) => (0..parts.len()).filter_map(part).reduce(|a, b| Term::or([a, b])),
    }
}
