//! Finds the objectives that existing scenarios already test.

use gherkinz_bind::Scenario;
use gherkinz_engine::replay::{Call, Condition};
use gherkinz_engine::{Binding, Budget, Keys, Query, World, holds};
use gherkinz_z::{Kind, Machine, Name, Term, Type, Variable, definedness};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Tests;
use super::branch::{FEW_CASES, Space};
use crate::find::decide;

/// A scenario's later calls are not looked at, since each is solved with all those before it.
const MAX_FOLLOWED_CALLS: usize = 64;

/// Marks each objective with the first scenario that is sure to make a call in it.
pub fn cover(
    machine: &Machine,
    world: &World,
    suite: &mut [Tests],
    scenarios: &[Scenario],
    budget: Budget,
) {
    let spaces = machine.operations.iter().map(|it| (it.name, Space::new(machine, world, it)));
    let spaces: FxHashMap<Name, Space> = spaces.collect();
    suite.par_iter_mut().for_each(|tests| {
        for scenario in scenarios {
            let calls = &scenario.script.calls;
            let Some(last) = calls.iter().rposition(|call| call.operation == tests.operation)
            else {
                continue;
            };
            let mut run = Run::start(machine, world, scenario, budget);
            for call in calls.iter().take(MAX_FOLLOWED_CALLS.min(last + 1)) {
                let Some(space) = spaces.get(&call.operation) else {
                    break;
                };
                run.call(space, call);
                if call.operation == tests.operation {
                    for at in run.covered(tests) {
                        tests.objectives[at].covered_by = Some(scenario.heading.clone());
                    }
                }
            }
        }
    });
}

/// A scenario up to some call, as a query. The last call's variables have their plain names.
struct Run<'a> {
    machine: &'a Machine,
    world: World,
    query: Query,
    calls: usize,
}

impl<'a> Run<'a> {
    fn start(machine: &'a Machine, world: &World, scenario: &Scenario, budget: Budget) -> Self {
        let mut world = world.clone();
        for individual in &scenario.script.individuals {
            if let (Kind::Atom { index, .. }, Type::Named(set)) =
                (individual.kind(), individual.ty())
            {
                world.bounds.sizes.insert(*set, world.bounds.size(*set).max(index + 1));
            }
        }
        let conjuncts = machine.state.terms().chain(terms(&scenario.script.given)).collect();
        let query = Query { budget, ..Query::new(machine.state.variables.clone(), conjuncts) };
        Self { machine, world, query, calls: 0 }
    }

    fn call(&mut self, space: &Space, call: &Call) {
        if self.calls > 0 {
            self.move_on();
        }
        self.calls += 1;
        let Query { unknowns, conjuncts, .. } = &mut self.query;
        unknowns.extend(space.operation.inputs.iter().chain(&space.results).cloned());
        conjuncts.extend(terms(&call.conditions));
        let (cases, keys) = (&space.operation.cases, Keys::within(&self.world, conjuncts.iter()));
        let possible = match cases.len() {
            ..=FEW_CASES => space.operation.predicate(),
            _ => Term::or(space.table.matching(&keys).map(|at| cases[at].predicate())),
        };
        let taken = Term::and([possible].into_iter().chain(terms(&call.expected)));
        if !call.expects_refusal {
            conjuncts.extend(taken.conjuncts());
            return;
        }
        let kept = self.machine.state.variables.iter().map(Variable::frame);
        conjuncts.extend(self.machine.priming()(&self.machine.state.predicate()).conjuncts());
        conjuncts.push(Term::or([Term::and(space.refusal().into_iter().chain(kept)), taken]));
    }

    /// Makes the state after the last call the state before the next.
    fn move_on(&mut self) {
        let Query { unknowns, conjuncts, .. } = &mut self.query;
        let (state, mark) = (&self.machine.state.variables, format!("@{}", self.calls));
        let old = unknowns.iter().map(|it| it.name).filter(|it| !it.as_str().contains('@'));
        let mut moves: FxHashMap<Name, Name> = old.map(|it| (it, it.decorated(&mark))).collect();
        moves.extend(state.iter().map(|it| (it.name.primed(), it.name)));
        let moved = |name: Name| moves.get(&name).copied();
        unknowns.iter_mut().for_each(|it| it.name = moved(it.name).unwrap_or(it.name));
        conjuncts.iter_mut().for_each(|term| *term = term.rename(&moved));
    }

    /// Whether the example is in an objective. `known` keeps the answers, as parts share parents.
    fn is_in(
        &self,
        tests: &Tests,
        at: usize,
        example: &Binding,
        known: &mut [Option<bool>],
    ) -> bool {
        let objective = &tests.objectives[at];
        let is_in = known[at].unwrap_or_else(|| {
            objective.parent.is_none_or(|parent| self.is_in(tests, parent, example, known))
                && objective.conditions.iter().all(|it| holds(it, &self.world, example) == Ok(true))
        });
        *known[at].insert(is_in)
    }

    /// The places of the objectives, not yet covered, that the last call is always in.
    fn covered(&self, tests: &Tests) -> Vec<usize> {
        let Some(mut example) = decide(&self.world, self.query.clone()).solutions.pop() else {
            return vec![];
        };
        let mut known = vec![None; tests.objectives.len()];
        let open =
            tests.objectives.iter().positions(|it| it.covered_by.is_none() && it.parent.is_some());
        let open = open.filter(|at| self.is_in(tests, *at, &example, &mut known));
        let mut open = open.map(|at| (at, Term::and(tests.conditions(at)))).collect_vec();
        loop {
            open.retain(|(_, condition)| holds(condition, &self.world, &example) == Ok(true));
            if open.is_empty() {
                return Vec::new();
            }
            let all =
                Term::and(open.iter().flat_map(|(_, condition)| condition.conjuncts()).unique());
            let mut query = self.query.clone();
            query.conjuncts.push(Term::and(definedness(&all).into_iter().chain([all])).negated());
            let mut answer = decide(&self.world, query);
            match answer.solutions.pop() {
                Some(other) if other != example => example = other,
                None if answer.is_unsatisfiable() => {
                    return open.iter().map(|(at, _)| *at).collect();
                }
                _ => return Vec::new(),
            }
        }
    }
}

fn terms(conditions: &[Condition]) -> impl Iterator<Item = Term> {
    conditions.iter().map(|condition| condition.term.clone())
}
