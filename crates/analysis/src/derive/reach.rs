//! Moves each case to the situation of its objective that is nearest to `Init`.
//!
//! A test cannot steer a loose step, so a path takes only calls that have one state after them.

use std::collections::hash_map::Entry;

use gherkinz_engine::{
    Binding, Budget, Completeness, Prepared, Stepper, Trace, Transition, World, holds,
    initial_states,
};
use gherkinz_z::{Conjunct, Machine, Name, Operation, Role, Schema, Term};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::branch::Space;
use super::expected::Oracle;
use super::{Case, Standing, Tests};
use crate::find::{Goal, MAX_SOLVED_STEPS, unroll};

/// How many states are searched one by one, unless the user says otherwise.
pub const DEFAULT_MAX_STATES: usize = 5_000;
/// The most calls of one operation that are tried from one state.
const MAX_CALLS: usize = 200;
/// Each of the many runs that are solved for gets this share of the budget.
const RUN_BUDGET_DIVISOR: u32 = 100;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reach {
    /// The calls from an initial state to the case's state, with the results that are fixed.
    Path(Trace),
    /// No state within the bounds and `Scope` lets a call meet the objective.
    Unreachable,
    /// The search was cut short, and found none.
    Undecided,
}

pub fn start_from_init(spaces: &[Space], suite: &mut [Tests], max_states: usize, budget: Budget) {
    let Some(Space { machine, world, .. }) = spaces.first() else { return };
    let states = States::search(machine, world, max_states, budget);
    let subjects = machine.operations.iter().map(Oracle::subject).collect_vec();
    let oracles = subjects.iter().map(|subject| Oracle::new(machine, world, subject, budget));
    let oracles = machine.operations.iter().map(|it| it.name).zip(oracles).collect();
    let guide = Guide { states, oracles, budget };
    for (space, tests) in spaces.iter().zip(suite) {
        let leaves =
            tests.leaves().filter_map(|(at, it)| Some((at, tests.case_of(it)?))).collect_vec();
        let moved: Vec<(usize, Case)> = (leaves.into_par_iter())
            .map(|(at, case)| {
                let stranded = |reach| Case { reach: Some(reach), ..case.clone() };
                (at, guide.nearest(space, tests, at).unwrap_or_else(stranded))
            })
            .collect();
        tests.cases.clear();
        for (at, case) in moved {
            tests.objectives[at].standing = Standing::Case(tests.add(case));
        }
    }
}

/// States in the order of their distance from `Init`.
#[derive(Default)]
struct States {
    /// Each with the place of the state before it, and the step from there.
    list: Vec<(Binding, Option<(usize, Transition)>)>,
    /// Whether every state within the bounds and `Scope` is there.
    is_finished: bool,
    /// The least length of a path that the bounds, `Scope` or a limit kept from being tried.
    first_gap: Option<usize>,
}

impl States {
    fn search(machine: &Machine, world: &World, max_states: usize, budget: Budget) -> Self {
        let initial = initial_states(machine, world, max_states, budget);
        let mut states = Self {
            list: initial.solutions.into_iter().map(|state| (state, None)).collect(),
            is_finished: initial.completeness <= Completeness::WithinBounds,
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
                states.is_finished &=
                    found.completeness <= Completeness::WithinBounds && loose.is_empty();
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

    fn path_to(&self, mut at: usize) -> Trace {
        let mut steps = Vec::new();
        while let Some((before, step)) = &self.list[at].1 {
            steps.push(step.clone());
            at = *before;
        }
        steps.reverse();
        Trace { start: self.list[at].0.clone(), steps }
    }
}

struct Guide<'a> {
    states: States,
    oracles: FxHashMap<Name, Oracle<'a>>,
    budget: Budget,
}

impl Guide<'_> {
    fn nearest(&self, space: &Space, tests: &Tests, at: usize) -> Result<Case, Reach> {
        let (demands, is_valid) = (tests.demands(at), tests.is_valid(at));
        let unknowns = space.unknowns(&demands).split_off(space.machine.state.variables.len());
        let plain = Prepared::new(&unknowns, &demands);
        let telling = [&demands[..], &tests.objectives[at].preferred].concat();
        let telling = Prepared::new(&unknowns, &telling);
        let mut is_sure = self.states.is_finished;
        let listed = self.states.list.iter().enumerate().find_map(|(place, (state, _))| {
            let ask = |query: &Prepared| query.enumerate(space.world, state, 1, self.budget);
            let mut answer = ask(&plain);
            is_sure &= answer.is_unsatisfiable();
            let inputs = answer.solutions.pop()?;
            let inputs = ask(&telling).solutions.pop().unwrap_or(inputs);
            self.case(space, self.states.path_to(place), &inputs, is_valid)
        });
        let length = listed.as_ref().map_or(MAX_SOLVED_STEPS, |(length, _)| *length);
        // Where the search left calls out, solving may find a path, or a shorter one.
        let solved = self.states.first_gap.filter(|gap| listed.is_none() || *gap < length);
        let solved = solved.and_then(|_| {
            let mut path = self.solved(space, demands, length)?;
            let inputs = path.steps.pop()?.inputs;
            is_sure = false;
            self.case(space, path, &inputs, is_valid)
        });
        let otherwise = if is_sure { Reach::Unreachable } else { Reach::Undecided };
        solved.or(listed).map(|(_, case)| case).ok_or(otherwise)
    }

    /// A run of at most `depth` calls, of which the last meets the demands.
    fn solved(&self, space: &Space, demands: Vec<Term>, depth: usize) -> Option<Trace> {
        let template = space.operation.cases.first()?;
        let (role, schema) = (Role::Written, template.name);
        let conjunct = |term| Conjunct { term, role, schema, span: None, origin: None };
        let case =
            Schema { conjuncts: demands.into_iter().map(conjunct).collect(), ..template.clone() };
        let last = [Operation { cases: vec![case], ..space.operation.clone() }];
        let budget =
            Budget { conflicts: self.budget.conflicts / RUN_BUDGET_DIVISOR, ..self.budget };
        unroll(space.machine, space.world, Goal::Step(&last, &Term::bool(true)), depth, budget)
    }

    /// The path's length and the case at its end, if each call of the path has one state after it.
    fn case(
        &self,
        space: &Space,
        mut path: Trace,
        inputs: &Binding,
        is_valid: bool,
    ) -> Option<(usize, Case)> {
        let mut state = path.start.clone();
        for step in &mut path.steps {
            let expected =
                self.oracles[&step.operation].expected(&state.with(&step.inputs)).ok()?;
            let sure = expected.step(step.operation, &step.inputs);
            state = (sure.after == step.after && !expected.depends_on_sizes)
                .then(|| sure.after.clone())?;
            *step = sure;
        }
        let case = self.oracles[&space.operation.name].case(&state.with(inputs), is_valid).ok()?;
        Some((path.steps.len(), Case { reach: Some(Reach::Path(path)), ..case }))
    }
}
