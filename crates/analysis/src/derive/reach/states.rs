//! Lists the states nearest to `Init`, with the calls that lead to each.

use std::collections::hash_map::Entry;

use gherkinz_engine::{
    Binding, Budget, Completeness, Stepper, Trace, Transition, World, holds, initial_states,
};
use gherkinz_z::{Machine, Schema, Term};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The most calls of one operation that are tried from one state.
const MAX_CALLS: usize = 200;

/// States in the order of their distance from `Init`.
pub struct States {
    /// Each with the place of the state before it, and the step from there.
    pub list: Vec<(Binding, Option<(usize, Transition)>)>,
    /// Whether every state within the bounds and `Scope` is there.
    pub is_finished: bool,
    /// The least length of a path that the bounds, `Scope` or a limit kept from being tried.
    pub first_gap: Option<usize>,
}

impl States {
    pub fn search(machine: &Machine, world: &World, max_states: usize, budget: Budget) -> Self {
        let initial = initial_states(machine, world, max_states, budget);
        let mut states = Self {
            list: initial.solutions.into_iter().map(|state| (state, None)).collect(),
            is_finished: initial.completeness.is_finished(),
            first_gap: (initial.completeness != Completeness::Complete).then_some(0),
        };
        let mut depths: FxHashMap<Binding, usize> =
            states.list.iter().map(|(state, _)| (state.clone(), 0)).collect();
        let steppers = machine.operations.iter().map(|it| Stepper::new(machine, it)).collect_vec();
        let scope = Term::and(machine.scope.iter().flat_map(Schema::terms));
        let mut at = 0;
        while let Some(state) = states.list.get(at).map(|(state, _)| state.clone()) {
            let depth = depths[&state] + 1;
            if states.list.len() >= max_states {
                states.is_finished = false;
                states.first_gap.get_or_insert(depth);
                break;
            }
            let is_in_scope = holds(&scope, world, &state) == Ok(true);
            let mut has_gap = !is_in_scope;
            for stepper in steppers.iter().filter(|_| is_in_scope) {
                let found =
                    stepper.transitions(world, &state, &Binding::default(), MAX_CALLS, budget);
                let loose =
                    found.transitions.iter().map(|step| (&step.inputs, &step.after)).unique();
                let loose = loose.map(|(inputs, _)| inputs.clone()).duplicates().collect_vec();
                has_gap |= found.completeness != Completeness::Complete;
                states.is_finished &= found.completeness.is_finished() && loose.is_empty();
                for step in found.transitions.into_iter().filter(|it| !loose.contains(&it.inputs)) {
                    if let Entry::Vacant(new) = depths.entry(step.after.clone()) {
                        new.insert(depth);
                        states.list.push((step.after.clone(), Some((at, step))));
                    }
                }
            }
            if has_gap {
                states.first_gap.get_or_insert(depth);
            }
            at += 1;
        }
        states
    }

    pub fn path_to(&self, mut at: usize) -> Trace {
        let mut steps = Vec::new();
        while let Some((before, step)) = &self.list[at].1 {
            steps.push(step.clone());
            at = *before;
        }
        steps.reverse();
        Trace { start: self.list[at].0.clone(), steps }
    }
}
