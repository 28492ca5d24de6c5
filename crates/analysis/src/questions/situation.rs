//! Finds small values that show a doubt.

use std::collections::BTreeSet;

use gherkinz_bind::Model;
use gherkinz_draft::{Doubt, DoubtKind};
use gherkinz_engine::{Binding, Budget, Query, Trace, Transition, World, holds};
use gherkinz_z::{Machine, Name, Role, Term};
use itertools::Itertools;

use crate::find::solve_any_size;
use crate::induction;

const BUDGET: Budget = Budget { steps: 200_000, conflicts: 10_000 };
/// A wish that is hard to grant is not worth the wait.
const WISH_BUDGET: Budget = Budget { steps: 5_000, conflicts: 200 };

pub struct Undecided;

/// A valid state and a call that meet what the doubt requires, and as much as can be of what it
/// prefers. The state has only the variables that matter.
pub fn illustrate(
    doubt: &Doubt,
    machine: &Machine,
    world: &World,
) -> Result<Option<Trace>, Undecided> {
    let Some(operation) = machine.operation(doubt.operation) else { return Ok(None) };
    let mut shown: BTreeSet<Name> = doubt.required.iter().flat_map(Term::free_names).collect();
    shown.extend(&doubt.given);
    let valid = machine
        .state
        .terms()
        .chain(machine.invariant.iter().flat_map(|invariant| invariant.terms()));
    let valid = valid.filter(|term| term.mentions(&|name| shown.contains(&name))).collect_vec();
    let needed: BTreeSet<Name> =
        valid.iter().chain(&doubt.preferred).flat_map(Term::free_names).collect();
    let state = machine
        .state
        .variables
        .iter()
        .filter(|variable| shown.contains(&variable.name) || needed.contains(&variable.name));
    let unknowns = state.chain(&operation.inputs).cloned().collect();
    let mut query = Query::new(
        unknowns,
        doubt.inputs.iter().chain(&valid).chain(&doubt.required).cloned().collect(),
    );
    query.budget = BUDGET;
    let answer = solve_any_size(world, &query);
    let Some(mut values) = answer.solutions.first().cloned() else {
        return if answer.is_unsatisfiable() { Ok(None) } else { Err(Undecided) };
    };
    query.budget = WISH_BUDGET;
    for wish in &doubt.preferred {
        query.conjuncts.push(wish.clone());
        if holds(wish, world, &values) != Ok(true) {
            match solve_any_size(world, &query).solutions.pop() {
                Some(better) => values = better,
                None => drop(query.conjuncts.pop()),
            }
        }
    }
    let inputs = values.only(Name::is_input);
    let call = Transition {
        operation: operation.name,
        case: operation.name,
        inputs,
        outputs: Binding::default(),
        after: Binding::default(),
    };
    Ok(Some(Trace {
        start: values.only(|name| shown.contains(&name) && !name.is_input()),
        steps: vec![call],
    }))
}

/// The calls that nothing but the state's type prevents.
pub fn stopped_by_types(model: &Model, machine: &Machine, world: &World) -> Vec<Doubt> {
    let doubts = induction::stopped_by_types(machine, world).into_iter().filter_map(|stop| {
        let step = stop.attempt.steps.first()?;
        let operation = machine.operation(step.operation)?;
        let case = operation.cases.iter().find(|case| case.name == step.case)?;
        let written = case.conjuncts.iter().filter(|conjunct| {
            conjunct.role == Role::Written && conjunct.term.as_frame().is_none()
        });
        let given = written
            .flat_map(|conjunct| conjunct.term.free_names())
            .chain(stop.conjunct.term.free_names().into_iter().filter_map(Name::unprimed))
            .collect_vec();
        let values = stop.attempt.start.only(|name| given.contains(&name)).with(&step.inputs);
        let signature =
            model.operations.iter().find(|signature| signature.name == operation.name)?;
        Some(Doubt {
            about: Some(stop.conjunct.term.rename(&Name::unprimed)),
            required: crate::find::equations(world, &case.variables, &values).collect(),
            ..Doubt::new(signature, DoubtKind::OnlyType)
        })
    });
    doubts.collect()
}
