//! Prunes a tree, and finds small values for its leaves.

use gherkinz_engine::{Answer, Binding, Budget, Completeness, Query, holds_within};
use gherkinz_z::{Schema, Term};
use rayon::prelude::*;

use super::branch::{FEW_CASES, Space};
use super::expected::Oracle;
use super::lazy::{decide_lazily, narrowed};
use super::{Case, Standing, Tests};

/// What became of one objective, and of those below it.
struct Outcome {
    at: usize,
    found: Result<Option<Case>, Standing>,
    parts: Vec<Outcome>,
}

pub fn fill(space: &Space, tree: Tests, budget: Budget) -> Tests {
    let mut parts = vec![Vec::new(); tree.objectives.len()];
    let mut roots = Vec::new();
    for (at, objective) in tree.objectives.iter().enumerate() {
        objective.parent.map_or(&mut roots, |parent| &mut parts[parent]).push(at);
    }
    let subject = Oracle::subject(space.operation);
    let oracle = Oracle::new(space.machine, space.world, &subject, budget);
    let usual = space.machine.invariant.iter().chain(&space.machine.scope);
    let usual = space.declared().into_iter().chain(usual.map(Schema::predicate)).collect();
    let search =
        Search { space, tree: &tree, parts, oracle, defined: space.defined(), usual, budget };
    let outcomes: Vec<Outcome> = roots.par_iter().map(|at| search.settle(*at, None)).collect();

    let mut tests = Tests { operation: tree.operation, objectives: vec![], cases: vec![] };
    outcomes.into_iter().for_each(|outcome| record(outcome, None, &tree, &mut tests));
    tests
}

fn record(outcome: Outcome, parent: Option<usize>, tree: &Tests, tests: &mut Tests) {
    let mut objective = tree.objectives[outcome.at].clone();
    objective.parent = parent;
    objective.standing = match outcome.found {
        Ok(Some(case)) => Standing::Case(tests.add(case)),
        Ok(None) => Standing::Split,
        Err(standing) => standing,
    };
    let at = tests.objectives.len();
    tests.objectives.push(objective);
    outcome.parts.into_iter().for_each(|part| record(part, Some(at), tree, tests));
}

struct Search<'a> {
    space: &'a Space<'a>,
    tree: &'a Tests,
    /// The places of each objective's parts.
    parts: Vec<Vec<usize>>,
    oracle: Oracle<'a>,
    defined: Term,
    /// What holds of the inputs that a system takes, and the states that it can be brought into.
    usual: Vec<Term>,
    budget: Budget,
}

impl Search<'_> {
    /// `inherited` is a point of the parent, which is often a point of this part too.
    fn settle(&self, at: usize, inherited: Option<&Binding>) -> Outcome {
        let objective = &self.tree.objectives[at];
        // A root's own conditions are a choice between those of its parts.
        if objective.parent.is_none() {
            return Outcome { at, found: Ok(None), parts: self.parts_of_root(at) };
        }
        let demands = self.tree.demands(at);
        let own = [&objective.conditions[..], &objective.possible].concat();
        let point = match inherited.filter(|point| self.meets(point, &own)) {
            Some(point) => point.clone(),
            None => match self.point(demands.clone()) {
                Ok(point) => point,
                Err(standing) => return Outcome { at, found: Err(standing), parts: Vec::new() },
            },
        };
        let parts: Vec<Outcome> =
            self.parts[at].par_iter().map(|part| self.settle(*part, Some(&point))).collect();
        if parts.iter().any(|part| part.found.is_ok()) {
            return Outcome { at, found: Ok(None), parts };
        }
        let wanted =
            [std::slice::from_ref(&self.defined), &objective.preferred, &self.usual].concat();
        let point = self.improved(point, demands, &wanted);
        let found = self.oracle.case(&point, self.tree.is_valid(at));
        Outcome { at, found: found.map(Some).map_err(Standing::Undecided), parts }
    }

    /// Each part of the invalid inputs has a condition for each case, so with many cases the root
    /// is solved first, and often answers for them all.
    fn parts_of_root(&self, root: usize) -> Vec<Outcome> {
        let has_many = self.tree.objectives[root].conditions.len() > FEW_CASES;
        let answer = has_many.then(|| self.solve(self.tree.demands(root)));
        let point = answer.as_ref().and_then(|answer| answer.solutions.first());
        let is_empty = answer.as_ref().is_some_and(|it| it.completeness == Completeness::Complete);
        let settle = |&at: &usize| match is_empty {
            true => Outcome { at, found: Err(Standing::Unsatisfiable), parts: Vec::new() },
            false => self.settle(at, point),
        };
        self.parts[root].par_iter().map(settle).collect()
    }

    /// A point that also meets each wish in turn, where the earlier ones allow it.
    fn improved(&self, mut point: Binding, mut demands: Vec<Term>, wishes: &[Term]) -> Binding {
        if self.meets(&point, wishes) {
            return point;
        }
        let unmet = wishes.iter().filter(|wish| !self.meets(&point, std::slice::from_ref(wish)));
        if unmet.count() > 1
            && let Ok(best) = self.point([&demands, wishes].concat())
        {
            return best;
        }
        for wish in wishes {
            demands.push(wish.clone());
            if !self.meets(&point, std::slice::from_ref(wish)) {
                match self.point(demands.clone()) {
                    Ok(better) => point = better,
                    Err(_) => drop(demands.pop()),
                }
            }
        }
        point
    }

    /// What is too costly to tell is left to the solver, which has the same budget.
    fn meets(&self, point: &Binding, predicates: &[Term]) -> bool {
        let holds = |predicate| holds_within(predicate, self.space.world, point, self.budget.steps);
        predicates.iter().all(|predicate| holds(predicate) == Ok(true))
    }

    fn solve(&self, demands: Vec<Term>) -> Answer {
        let demands = narrowed(demands, self.space.world);
        let unknowns = self.space.unknowns(&demands);
        let state = &self.space.machine.state;
        let conjuncts = state.terms().chain(demands).collect();
        let query = Query { budget: self.budget, ..Query::new(unknowns, conjuncts) };
        decide_lazily(self.space.world, query, state.conjuncts.len())
    }

    fn point(&self, demands: Vec<Term>) -> Result<Binding, Standing> {
        let mut answer = self.solve(demands);
        if answer.is_unsatisfiable() {
            return Err(Standing::Unsatisfiable);
        }
        answer.solutions.pop().ok_or(Standing::Undecided(None))
    }
}
