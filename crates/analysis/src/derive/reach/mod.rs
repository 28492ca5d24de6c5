//! Moves each case to the situation of its objective that is nearest to `Init`.
//!
//! A test cannot steer a loose step, so a path takes only calls that have one state after them.

mod invariant;
mod states;

use std::sync::OnceLock;

use gherkinz_engine::{Binding, Budget, Completeness, Prepared, Query, Trace};
use gherkinz_z::{Conjunct, Name, Operation, Role, Schema, Term};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::states::States;
use super::branch::Space;
use super::expected::Oracle;
use super::{Case, Standing, Tests};
use crate::find::{Goal, Influence, MAX_SOLVED_STEPS, decide, unroll_with};

/// How many states are searched one by one, unless the user says otherwise.
pub const DEFAULT_MAX_STATES: usize = 5_000;
/// Most objectives are met within this many, so the others are listed only when needed.
const NEAR_STATES: usize = 250;
/// A run that up to this many operations bear on is solved for with them all.
const FEW_OPERATIONS: usize = 24;
/// Otherwise it is tried with so many of the nearest, so that the cost of an objective does not
/// grow with the model. The first try may meet more conflicts, as they cost less than the second.
const NEAREST_OPERATIONS: [(usize, u32); 2] =
    [(8, RUN_BUDGET_DIVISOR / 10), (64, RUN_BUDGET_DIVISOR)];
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
    let near = States::search(machine, world, NEAR_STATES.min(max_states), budget);
    let seen = near.list.iter().map(|(state, _)| state).collect_vec();
    let facts = near.first_gap.map(|_| invariant::proved(machine, world, &seen, budget));
    let subjects = machine.operations.iter().map(Oracle::subject).collect_vec();
    let oracles = subjects.iter().map(|subject| Oracle::new(machine, world, subject, budget));
    let oracles = machine.operations.iter().map(|it| it.name).zip(oracles).collect();
    let facts = facts.unwrap_or_default();
    let (all, influence) = (OnceLock::new(), Influence::new(machine));
    let guide = Guide { near, all, max_states, facts, influence, oracles, budget };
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

struct Guide<'a> {
    near: States,
    all: OnceLock<States>,
    max_states: usize,
    /// True in every reachable state.
    facts: Vec<Term>,
    influence: Influence<'a>,
    oracles: FxHashMap<Name, Oracle<'a>>,
    budget: Budget,
}

impl Guide<'_> {
    fn nearest(&self, space: &Space, tests: &Tests, at: usize) -> Result<Case, Reach> {
        let Space { machine, world, .. } = space;
        let (demands, is_valid) = (tests.demands(at), tests.is_valid(at));
        let unknowns = space.unknowns(&demands).split_off(machine.state.variables.len());
        let plain = Prepared::new(&unknowns, &demands);
        let telling = [&demands[..], &tests.objectives[at].preferred].concat();
        let telling = Prepared::new(&unknowns, &telling);
        let mut is_sure = true;
        let mut search = |states: &States, from: usize| {
            states.list.iter().enumerate().skip(from).find_map(|(place, (state, _))| {
                let ask = |query: &Prepared| query.enumerate(world, state, 1, self.budget);
                let mut answer = ask(&plain);
                // Listing tries only a few of the numbers that nothing limits.
                if answer.solutions.is_empty() && answer.completeness != Completeness::Complete {
                    answer = plain.solve(world, state, 1, self.budget);
                }
                is_sure &= answer.is_unsatisfiable();
                let inputs = answer.solutions.pop()?;
                let inputs = ask(&telling).solutions.pop().unwrap_or(inputs);
                self.case(space, states.path_to(place), &inputs, is_valid)
            })
        };
        let (mut states, mut listed) = (&self.near, search(&self.near, 0));
        if listed.is_none() && self.is_ruled_out(space, &demands) {
            return Err(Reach::Unreachable);
        }
        if listed.is_none() && !states.is_finished {
            states = self
                .all
                .get_or_init(|| States::search(machine, world, self.max_states, self.budget));
            // With many initial states, the longer list need not start with the shorter.
            let shared =
                self.near.list.iter().zip(&states.list).take_while(|(a, b)| a == b).count();
            listed = search(states, shared);
        }
        // Where the search left out calls, solving may find a path, or a shorter one.
        let length = listed.as_ref().map_or(MAX_SOLVED_STEPS, |(length, _)| *length);
        let solved = states.first_gap.filter(|gap| listed.is_none() || *gap < length);
        let solved = solved.and_then(|_| {
            let last = [meeting(space.operation, demands)?];
            let goal = Goal::Step(&last, &Term::bool(true));
            // A listed path is good enough not to pay for the widest search.
            let tries = if listed.is_some() { 1 } else { NEAREST_OPERATIONS.len() };
            self.operations_to_try(goal).iter().take(tries).find_map(|(helpful, divisor)| {
                let budget = Budget { conflicts: self.budget.conflicts / divisor, ..self.budget };
                let mut path = unroll_with(machine, world, goal, helpful, length, budget)?;
                let inputs = path.steps.pop()?.inputs;
                is_sure = false;
                self.case(space, path, &inputs, is_valid)
            })
        });
        let otherwise =
            if is_sure && states.is_finished { Reach::Unreachable } else { Reach::Undecided };
        solved.or(listed).map(|(_, case)| case).ok_or(otherwise)
    }

    fn is_ruled_out(&self, space: &Space, demands: &[Term]) -> bool {
        let conjuncts =
            space.machine.state.terms().chain([&self.facts, demands].concat()).collect();
        let query = Query { budget: self.budget, ..Query::new(space.unknowns(demands), conjuncts) };
        !self.facts.is_empty() && decide(space.world, query).is_unsatisfiable()
    }

    /// Each list, with what the budget is divided by for it.
    fn operations_to_try(&self, goal: Goal) -> Vec<(Vec<&Operation>, u32)> {
        match self.influence.helpful(goal, FEW_OPERATIONS + 1) {
            all if all.len() <= FEW_OPERATIONS => vec![(all, RUN_BUDGET_DIVISOR)],
            _ => NEAREST_OPERATIONS
                .map(|(most, divisor)| (self.influence.helpful(goal, most), divisor))
                .into(),
        }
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

/// An operation with the same variables, whose calls are those that meet the demands.
fn meeting(operation: &Operation, demands: Vec<Term>) -> Option<Operation> {
    let template = operation.cases.first()?;
    let conjunct = |term| Conjunct::new(term, Role::Written, template.name);
    let case =
        Schema { conjuncts: demands.into_iter().map(conjunct).collect(), ..template.clone() };
    Some(Operation { cases: vec![case], ..operation.clone() })
}
