//! Decides how far to search.

use gherkinz_engine::explore::{self, Exploration, explore};
use gherkinz_engine::{Budget, Query, World};
use gherkinz_z::{Binder, Machine, Op, Schema, Term, Type, Variable};

use super::{Options, refusal};
use crate::find::solve_any_size;

/// The most valuations of the constants that are checked.
pub const MAX_WORLDS: usize = 256;
/// How far a search goes if the user sets no limit, so that an endless model gets an answer too.
const FULL: Reach = Reach { states: 10_000_000, transitions: 500_000_000, after_finding: 20_000 };
const VAST: Reach = Reach { after_finding: 1_000, ..FULL };
/// A step that builds a collection takes much longer than one on numbers.
const VAST_COLLECTIONS: Reach = Reach { transitions: 10_000_000, ..VAST };
/// For a vast model whose properties are already proved.
const PROBE: Reach = Reach { states: 20_000, transitions: 200_000, ..VAST };
const PROBE_BUDGET: Budget = Budget { steps: 20_000, conflicts: 10_000 };
/// A model is vast if a number in its state can pass this, or a collection can have more members
/// than the next.
const VAST_NUMBER: i64 = 500_000;
const VAST_COLLECTION: u64 = 32;

#[derive(PartialEq)]
struct Reach {
    states: u64,
    transitions: u64,
    /// The states, once the check has failed.
    after_finding: u64,
}

pub(super) fn search(
    machine: &Machine,
    worlds: &[World],
    options: &Options,
    proved: bool,
) -> Exploration {
    let has_collections = machine.state.variables.iter().any(|it| it.ty.element().is_some());
    let is_limited = options.max_states.is_some() || options.time_limit.is_some();
    let reach = (!is_limited).then(|| match worlds.iter().any(|world| is_vast(machine, world)) {
        false => &FULL,
        true if proved => &PROBE,
        true if has_collections => &VAST_COLLECTIONS,
        true => &VAST,
    });
    let stops_early = !options.keep_going && !options.only_properties;
    let refusal = |operation: &_, case: &_| refusal(machine, operation, case);
    let options = explore::Options {
        max_states: options.max_states.or(reach.map(|reach| reach.states)),
        max_transitions: reach.map(|reach| reach.transitions),
        foresees: reach == Some(&VAST_COLLECTIONS),
        max_states_after_finding: reach.filter(|_| stops_early).map(|reach| reach.after_finding),
        max_members: is_limited.then_some(u64::MAX),
        time_limit: options.time_limit,
        threads: options.threads,
        budget: if reach == Some(&PROBE) { PROBE_BUDGET } else { Budget::default() },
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
        || !solve_any_size(world, &Query::new(variables.clone(), conjuncts)).is_unsatisfiable()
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
        Type::Tuple(_) | Type::Binding(_) => {
            (0..value.ty().parts().count()).filter_map(part).reduce(|a, b| Term::or([a, b]))
        }
    }
}
