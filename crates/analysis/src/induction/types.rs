//! What the state schema rules out: every state, a whole case, or a step that nothing else stops.

use gherkinz_engine::{Query, Trace, World};
use gherkinz_z::{Conjunct, Machine, Name, Operation, Role, Schema, Term};
use rayon::prelude::*;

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

/// The cases that apply in no valid state, each with the name of its operation.
pub fn impossible_cases(machine: &Machine, world: &World) -> Vec<(Name, Conflict)> {
    let of_operation = |operation: &Operation| -> Vec<(Name, Conflict)> {
        let cases = operation.cases.iter();
        let conflicts = cases.filter_map(|case| conflict_in(case, world, &Request::default()));
        conflicts.map(|conflict| (operation.name, conflict)).collect()
    };
    machine.operations.par_iter().flat_map_iter(of_operation).collect()
}

/// At most one for each operation and predicate of the state.
pub fn stopped_by_types(machine: &Machine, world: &World) -> Vec<TypeStop> {
    let of_operation = |operation: &Operation| {
        let mut stops: Vec<TypeStop> = Vec::new();
        for case in &operation.cases {
            for (at, conjunct) in case.conjuncts.iter().enumerate() {
                let is_new = stops.iter().all(|stop| stop.conjunct.term != conjunct.term);
                if is_new && is_about_result(conjunct) && !is_kept(case, &conjunct.term) {
                    let attempt = stopped_attempt(machine, world, operation, case, at);
                    stops.extend(
                        attempt.map(|attempt| TypeStop { conjunct: conjunct.clone(), attempt }),
                    );
                }
            }
        }
        stops
    };
    machine.operations.par_iter().flat_map_iter(of_operation).collect()
}

fn is_about_result(conjunct: &Conjunct) -> bool {
    conjunct.role == Role::State && conjunct.term.mentions(&Name::is_primed)
}

/// Whether the case leaves all that the term mentions unchanged.
pub(super) fn is_kept(case: &Schema, term: &Term) -> bool {
    !term.mentions(&|name| {
        let is_frame = |conjunct: &Conjunct| conjunct.term.as_frame() == name.unprimed();
        name.is_primed() && !case.conjuncts.iter().any(is_frame)
    })
}

fn stopped_attempt(
    machine: &Machine,
    world: &World,
    operation: &Operation,
    case: &Schema,
    broken: usize,
) -> Option<Trace> {
    let conjuncts = case.conjuncts.iter().enumerate();
    let kept = conjuncts.filter(|(at, conjunct)| *at < broken || !is_about_result(conjunct));
    let terms = (kept.map(|(_, conjunct)| conjunct.term.clone()))
        .chain(machine.invariant.iter().flat_map(Schema::terms))
        .chain([case.conjuncts[broken].term.negated()]);
    let mut query = Query::new(case.variables.clone(), terms.collect());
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
