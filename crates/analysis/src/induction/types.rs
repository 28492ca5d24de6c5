//! What the state schema rules out: every state, or a step that nothing else stops.

use gherkinz_engine::{Query, Trace, World};
use gherkinz_z::{Conjunct, Machine, Name, Operation, Role, Schema, Term};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{doubtful, is_kept};

use crate::find::{Conflict, Request, conflict_in, decide, equations, find, trace_of};

/// How many situations are tried for each case and predicate before another case or result is
/// taken to cover them all.
const MAX_ATTEMPTS: usize = 4;

/// A call that has no result, only because its result would not be a valid state.
#[derive(Debug, Clone)]
pub struct TypeStop {
    /// The state's predicate that the result breaks, primed.
    pub conjunct: Conjunct,
    /// A valid state that meets the invariant, and the step that cannot happen.
    pub attempt: Trace,
}

/// Why there is no valid state, if there is none.
pub fn contradictory_types(machine: &Machine, world: &World) -> Option<Conflict> {
    conflict_in(&machine.state, world, &Request::default())
}

/// At most one for each operation and predicate of the state.
pub fn stopped_by_types(machine: &Machine, world: &World) -> Vec<TypeStop> {
    let of_operation = |operation: &Operation| {
        let mut stops: Vec<TypeStop> = Vec::new();
        for case in &operation.cases {
            let (framed, reported) = (case.framed(), stops.iter().map(|it| &it.conjunct.term));
            let reported: FxHashSet<&Term> = reported.collect();
            let at_risk = case.conjuncts.iter().positions(|it| {
                is_about_result(it) && !is_kept(&framed, &it.term) && !reported.contains(&it.term)
            });
            let mut all_follow = |places: &[usize]| {
                decide(world, breaking(machine, case, places)).is_unsatisfiable()
            };
            for at in doubtful(&at_risk.collect_vec(), &mut all_follow) {
                let attempt = stopped_attempt(machine, world, operation, case, at);
                let conjunct = case.conjuncts[at].clone();
                stops.extend(attempt.map(|attempt| TypeStop { conjunct, attempt }));
            }
        }
        stops
    };
    machine.operations.par_iter().flat_map_iter(of_operation).collect()
}

fn is_about_result(conjunct: &Conjunct) -> bool {
    conjunct.role == Role::State && conjunct.term.mentions(&Name::is_primed)
}

/// Asks for a step of the case, but for breaking one of its conjuncts at these places.
fn breaking(machine: &Machine, case: &Schema, places: &[usize]) -> Query {
    let conjuncts = case.conjuncts.iter().enumerate();
    let kept = conjuncts.filter(|(at, conjunct)| *at < places[0] || !is_about_result(conjunct));
    let broken = Term::and(places.iter().map(|at| case.conjuncts[*at].term.clone())).negated();
    let terms = (kept.map(|(_, conjunct)| conjunct.term.clone()))
        .chain(machine.invariant.iter().flat_map(Schema::terms))
        .chain([broken]);
    Query::new(case.variables.clone(), terms.collect())
}

fn stopped_attempt(
    machine: &Machine,
    world: &World,
    operation: &Operation,
    case: &Schema,
    broken: usize,
) -> Option<Trace> {
    let mut query = breaking(machine, case, &[broken]);
    for _ in 0..MAX_ATTEMPTS {
        let values = decide(world, query.clone()).solutions.pop()?;
        let attempt = trace_of(machine, Some((operation, case)), &values);
        let known = attempt.start.with(&attempt.steps.first()?.inputs);
        let situation = Term::and(equations(world, &case.variables, &known));
        let call = Request { operation: Some(operation), known, ..Request::default() };
        if find(machine, world, &call).is_unsatisfiable() {
            return Some(attempt);
        }
        query.conjuncts.push(situation.negated());
    }
    None
}
