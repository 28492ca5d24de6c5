//! Finds states and steps that meet constraints, says why there are none, and finds paths to them.

mod conflict;
mod constants;
mod influence;
mod path;
mod unroll;

use std::ops::RangeInclusive;

use gherkinz_engine::{
    Answer, Binding, Budget, Completeness, EvalError, Method, Query, Trace, Transition, World,
    solve,
};
use gherkinz_z::{Machine, Operation, Schema, Term, Variable};
use rustc_hash::FxHashSet;

pub(crate) use conflict::conflict_in;
pub use conflict::{Conflict, conflicts};
pub use constants::with_open_constants;
pub(crate) use influence::Influence;
pub use path::{MAX_PATH_STATES, MAX_SOLVED_STEPS, Path, path_from_init};
pub(crate) use unroll::{Goal, unroll, unroll_with};

/// What to look for. The default is one valid state.
#[derive(Debug, Clone)]
pub struct Request<'a> {
    /// With an operation, a solution is a state and one step from it.
    pub operation: Option<&'a Operation>,
    /// Over the state, and the operation's after-state, inputs and outputs.
    pub constraints: Vec<Term>,
    /// Values for any of those variables.
    pub known: Binding,
    /// The most solutions wanted. A higher limit gives the same ones first.
    pub limit: usize,
    /// For each case.
    pub budget: Budget,
}

impl Default for Request<'_> {
    fn default() -> Self {
        Self {
            operation: None,
            constraints: Vec::new(),
            known: Binding::default(),
            limit: 1,
            budget: Budget::default(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Found {
    /// Case by case, with small values first.
    pub solutions: Vec<Trace>,
    pub completeness: Completeness,
    /// Values under which a predicate is undefined, if the search met any.
    pub undefined: Option<(EvalError, Binding)>,
}

impl Found {
    /// Whether the search ended with no solution.
    pub fn is_unsatisfiable(&self) -> bool {
        self.solutions.is_empty() && self.completeness.is_finished()
    }
}

pub fn find(machine: &Machine, world: &World, request: &Request) -> Found {
    let mut found =
        Found { solutions: Vec::new(), completeness: Completeness::Complete, undefined: None };
    // Cases may overlap, so one step can be found under two names.
    let mut seen = FxHashSet::default();
    for schema in request.schemas(machine) {
        let terms = schema.terms().chain(request.constraints.iter().cloned()).collect();
        let answer = decide(world, request.query(&schema.variables, terms));
        found.completeness = found.completeness.max(answer.completeness);
        found.undefined = found.undefined.or(answer.undefined);
        for solution in answer.solutions {
            let values = request.known.with(&solution);
            if seen.insert(solution) {
                found.solutions.push(trace_of(
                    machine,
                    request.operation.map(|op| (op, schema)),
                    &values,
                ));
            }
            if found.solutions.len() >= request.limit {
                return Found { completeness: Completeness::Limited, ..found };
            }
        }
    }
    found
}

/// Tries SAT first, whose solutions come in the same order whatever the limit.
pub(crate) fn decide(world: &World, query: Query) -> Answer {
    let query = Query { method: Method::Sat, ..query };
    let by_sat = solve(world, &query);
    if by_sat.completeness != Completeness::Undecided {
        return by_sat;
    }
    let listed = solve(world, &Query { method: Method::Enumeration, ..query });
    match listed.completeness {
        Completeness::Complete | Completeness::Limited => listed,
        // Enumeration's bounds are narrower than those that callers name.
        _ if listed.solutions.len() > by_sat.solutions.len() => {
            Answer { completeness: Completeness::Undecided, ..listed }
        }
        _ => by_sat,
    }
}

/// As [`solve`], but a long query goes to SAT first, since enumeration reads it for each value.
pub(crate) fn solve_any_size(world: &World, query: &Query) -> Answer {
    const MAX_ENUMERATED_SIZE: usize = 1_000;
    match query.conjuncts.iter().map(Term::size).sum() {
        ..=MAX_ENUMERATED_SIZE => solve(world, query),
        _ => decide(world, query.clone()),
    }
}

/// The range searched, at least, for a number that the machine's predicates leave open.
pub fn open_range(machine: &Machine, world: &World) -> RangeInclusive<i64> {
    gherkinz_engine::open_range(world, &[machine.state.predicate()])
}

impl Request<'_> {
    /// The operation's cases, or the state.
    fn schemas<'s>(&'s self, machine: &'s Machine) -> &'s [Schema] {
        self.operation.map_or(std::slice::from_ref(&machine.state), |operation| &operation.cases)
    }

    fn query(&self, variables: &[Variable], conjuncts: Vec<Term>) -> Query {
        let unknowns = variables.iter().filter(|variable| self.known.get(variable.name).is_none());
        Query {
            known: self.known.clone(),
            limit: self.limit,
            budget: self.budget,
            ..Query::new(unknowns.cloned().collect(), conjuncts)
        }
    }
}

/// Sorts a solution's values into a state and, for a case, the step from it.
pub(crate) fn trace_of(
    machine: &Machine,
    case: Option<(&Operation, &Schema)>,
    values: &Binding,
) -> Trace {
    let state = &machine.state.variables;
    let after = |it: &Variable| Some((it.name, values.get(it.name.primed())?.clone()));
    let step = case.map(|(operation, case)| Transition {
        operation: operation.name,
        case: case.name,
        inputs: values.of(&operation.inputs),
        outputs: values.of(&operation.outputs),
        after: state.iter().filter_map(after).collect(),
    });
    Trace { start: values.of(state), steps: Vec::from_iter(step) }
}

/// `x = value` for each of the variables that has one.
pub fn equations<'a>(
    world: &'a World,
    variables: &'a [Variable],
    values: &'a Binding,
) -> impl Iterator<Item = Term> + 'a {
    variables.iter().filter_map(|variable| {
        Some(Term::equal(variable.term(), world.literal(values.get(variable.name)?, &variable.ty)))
    })
}
