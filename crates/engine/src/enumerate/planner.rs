//! Turns a task into a plan: check and compute what can be, then make the cheapest choice.

use std::sync::Arc;

use gherkinz_z::{Binder, Kind, Name, Op, Term, Type};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::{Candidate, Cost};
use super::hazard::is_total;
use super::normal::{alternatives, demands, substituted};
use super::plan::{Branch, Plan, Step, Then};
use super::task::{Goal, Purpose, Task, defined_by};

/// The most disjunctions split one inside another. Any more are only checked.
const MAX_SPLITS: usize = 48;
/// Up to this many alternatives each rule out those before them, which takes quadratic space.
const MAX_EXCLUSIVE: usize = 32;
/// Trying this many values is as quick as splitting a disjunction whose branches compute some.
const FEW_VALUES: f64 = 32.0;
/// A choice between this many values is worth avoiding in any way there is.
const MANY_VALUES: f64 = 1000.0;

impl Task {
    pub fn plan(self) -> Plan {
        self.costed_plan().0
    }

    /// The plan, and the cost of its dearest choice.
    fn costed_plan(mut self) -> (Plan, Cost) {
        let mut steps = Vec::new();
        let mut dearest = Cost::NOTHING;
        let then = loop {
            while self.compute(&mut steps) || self.merge_aliases() {}
            let mut components = self.into_components();
            if components.len() != 1 {
                break apart(components, &mut dearest);
            }
            self = components.remove(0);

            let candidates = self.candidates();
            let best = self.cheapest(&candidates);
            if let Some(at) = self.worth_opening(&candidates, best) {
                dearest = dearest.max(best.cost);
                match self.open_up(at) {
                    Some(either) => break either,
                    None => continue,
                }
            }
            if best.cost.values() > MANY_VALUES
                && (self.split_tuple(best) || self.pin_application(best))
            {
                continue;
            }
            dearest = dearest.max(best.cost);
            self.choose(best.clone(), &mut steps);
        };
        (Plan { steps, then }, dearest)
    }

    /// Plans the goals that need no choice. Says whether it settled an unknown.
    fn compute(&mut self, steps: &mut Vec<Step>) -> bool {
        for Goal { term, purpose, .. } in self.goals.extract_if(.., |goal| goal.open.is_empty()) {
            steps.push(match purpose {
                Purpose::Solve | Purpose::Check | Purpose::Pin => Step::Check(term),
                Purpose::Fail => Step::Fails(term),
                Purpose::Copy(name) => Step::Assign(name, term),
            });
        }
        let computable = || {
            self.usable().filter_map(|(at, goal)| match goal.open[..] {
                [name] => Some((at, name, goal.term.definition_of(name)?)),
                _ => None,
            })
        };
        // Plain copies come last: they cannot fail, and would be wasted on a step that does.
        // Nor can literals, so each of the two kinds is taken all at once.
        let worked_out = || computable().filter(|(.., value)| value.as_var().is_none());
        let is_literal = |value: &Term| matches!(value.kind(), Kind::Int(_) | Kind::Atom { .. });
        let first = worked_out().next();
        let chosen = match first {
            Some(first) if !is_literal(first.2) => vec![first],
            Some(_) => worked_out().take_while(|(.., value)| is_literal(value)).collect(),
            None => computable().collect(),
        };
        let (mut names, mut used) = (Vec::new(), FxHashSet::default());
        for (at, name, value) in chosen.into_iter().unique_by(|(_, name, _)| *name) {
            steps.push(Step::Assign(name, value.clone()));
            names.push(name);
            used.insert(at);
        }
        if names.is_empty() {
            return false;
        }
        let mut places = 0..;
        self.goals.retain(|_| places.next().is_some_and(|at| !used.contains(&at)));
        self.settle(&names);
        true
    }

    /// Given `x = y`, solves for one of the two with all that is known of both.
    fn merge_aliases(&mut self) -> bool {
        let alias = self.usable().find_map(|(at, goal)| {
            let (left, right) = goal.term.as_binary(Op::Eq).filter(|_| goal.open.len() == 2)?;
            right.as_var().and(Some((at, left.as_var()?, right.clone())))
        });
        let Some((at, dropped, kept)) = alias else { return false };
        self.goals.remove(at);
        self.forget(&[dropped]);
        self.rewrite(dropped, |goal| goal.term.rename(&|n| kept.as_var().filter(|_| n == dropped)));
        self.add(kept, Purpose::Copy(dropped));
        true
    }

    /// Replaces the term of each goal that mentions the unknown.
    fn rewrite(&mut self, name: Name, change: impl Fn(&Goal) -> Term) {
        for at in 0..self.goals.len() {
            let goal = &self.goals[at];
            if goal.open.contains(&name) {
                self.goals[at] = self.goal(change(goal), goal.purpose);
            }
        }
    }

    fn cheapest<'c>(&self, candidates: &'c [Candidate]) -> &'c Candidate {
        let defined = self.defined();
        let pins =
            self.goals.iter().filter(|goal| goal.purpose == Purpose::Pin && goal.open.len() > 1);
        let pinned = pins.map(|goal| goal.open[0]).collect_vec();
        let rank = |candidate: &Candidate| {
            let name = candidate.choice.names[0];
            let is_set = candidate.choice.pattern.ty().element().is_some();
            let waits_for_pin = pinned.contains(&name);
            let is_cheap = candidate.cost.values() <= MANY_VALUES;
            let class = match (defined.contains(&name), candidate.cost.is_finite()) {
                (false, true) => 0,
                (true, true) if !is_set || is_cheap || self.supplies_members(name) => 1,
                (false, false) => 2,
                (true, _) => 3,
            };
            let can_wait = is_set && !(is_cheap && self.supplies_members(name));
            (waits_for_pin, class, can_wait, candidate.cost)
        };
        candidates.iter().min_by_key(|candidate| rank(candidate)).expect("there is an unknown")
    }

    /// Whether another unknown could be taken from this set, once it has a value.
    fn supplies_members(&self, name: Name) -> bool {
        let mut memberships = self.usable().filter_map(|(_, goal)| goal.term.as_binary(Op::In));
        memberships.any(|(element, set)| !self.is_known(element) && set.has_free(name))
    }

    /// A disjunction or `∃` that is better taken apart than checked after trying its unknowns.
    fn worth_opening(&self, candidates: &[Candidate], best: &Candidate) -> Option<usize> {
        let offers =
            candidates.iter().flat_map(|it| it.choice.names.iter().map(|name| (*name, it.cost)));
        let mut least: FxHashMap<Name, Cost> = FxHashMap::default();
        for (name, cost) in offers {
            least.entry(name).and_modify(|least| *least = cost.min(*least)).or_insert(cost);
        }
        let values_of = |name: &Name| least.get(name).map_or(FEW_VALUES, |cost| cost.values());
        let defined = self.defined();
        let scored = self.usable().filter_map(|(at, goal)| {
            let branches = match goal.term.kind() {
                Kind::Bind(Binder::Exists, scope) => {
                    vec![Term::and([scope.filter.clone(), scope.body.clone()])]
                }
                _ => alternatives(&goal.term)?,
            };
            let free = || goal.open.iter().filter(|name| !defined.contains(name));
            let is_free: FxHashSet<Name> = free().copied().collect();
            let computed = |branch: &Term| computed_by(branch).intersection(&is_free).count();
            let (fewest, most) = branches.iter().map(computed).minmax().into_option()?;
            let values: f64 = free().map(values_of).product();
            let worthwhile = values > if most > 0 { FEW_VALUES } else { MANY_VALUES };
            (worthwhile || best.cost.values() > MANY_VALUES).then_some((fewest, most, at))
        });
        scored.max().map(|(.., at)| at).filter(|_| self.splits < MAX_SPLITS)
    }

    /// Splits a disjunction, or makes the variables of an `∃` unknowns.
    fn open_up(&mut self, at: usize) -> Option<Then> {
        let term = self.goals.remove(at).term;
        if let Kind::Bind(_, scope) = term.kind() {
            let helpers =
                scope.declarations.iter().map(|(v, _)| self.helper(v.name, &v.ty)).collect_vec();
            for demand in demands(scope, &helpers, Some(scope.body.clone())) {
                self.require(&demand);
            }
            // One witness does not show that every instance has a value.
            if !is_total(&term) {
                self.add(term, Purpose::Check);
            }
            return None;
        }
        let copies = self.goals.iter().filter_map(|goal| match goal.purpose {
            Purpose::Copy(name) => Some(name),
            _ => None,
        });
        let names = self.unknowns.iter().map(|variable| variable.name).chain(copies).collect();
        self.splits += 1;
        let mut branches = Vec::new();
        let alternatives = alternatives(&term)?;
        let is_exclusive = alternatives.len() <= MAX_EXCLUSIVE;
        if !is_exclusive && !is_total(&term) {
            self.add(term, Purpose::Check);
        }
        let mut rest = Arc::new(self.clone());
        for alternative in alternatives {
            branches.push(Branch::new(Arc::clone(&rest), &alternative));
            if is_exclusive {
                Arc::make_mut(&mut rest).exclude(&alternative);
            }
        }
        Some(Then::Either { names, branches })
    }

    /// Demands that a predicate be false, without giving the planner more to split.
    fn exclude(&mut self, predicate: &Term) {
        let first_new = self.goals.len();
        self.require(&predicate.negated());
        for goal in &mut self.goals[first_new..] {
            if alternatives(&goal.term).is_some() {
                goal.purpose = Purpose::Check;
            }
        }
    }

    /// Before trying every value of a tuple or binding, solves for its components one by one.
    fn split_tuple(&mut self, tuple: &Candidate) -> bool {
        let (name, ty) = (tuple.choice.names[0], tuple.choice.pattern.ty());
        if tuple.choice.pattern.as_var().is_none()
            || !matches!(ty, Type::Tuple(_) | Type::Binding(_))
        {
            return false;
        }
        let parts = ty.parts().map(|ty| self.helper(name, ty).term()).collect();
        let display = Term::new(Kind::Op(Op::Tuple, parts), ty.clone());
        self.forget(&[name]);
        for goal in self.goals.extract_if(.., |goal| goal.open.contains(&name)).collect_vec() {
            let term = substituted(&goal.term, &|found| (found == name).then(|| display.clone()));
            match goal.purpose {
                Purpose::Solve => self.require(&term),
                purpose => self.add(term, purpose),
            }
        }
        self.add(display, Purpose::Copy(name));
        true
    }

    /// Before trying every value of a function `f`, solves for an `f(k)` that the goals need.
    fn pin_application(&mut self, function: &Candidate) -> bool {
        let name = function.choice.names[0];
        let is_pinned = |goal: &Goal, application: &Term| {
            goal.term
                .equation_sides()
                .any(|(side, other)| side == application && self.is_known(other))
        };
        let found = self.usable().find_map(|(_, goal)| {
            self.needed_application(&goal.term, name).filter(|found| !is_pinned(goal, found))
        });
        let Some(application) = found.cloned() else { return false };
        let value = self.helper(name, application.ty()).term();
        self.rewrite(name, |goal| match goal.purpose {
            Purpose::Solve => goal.term.replaced(&application, &value),
            _ => goal.term.clone(),
        });
        if let Some(range) = function.range() {
            self.require(&Term::op(Op::In, [value.clone(), range.clone()]));
        }
        self.add(Term::equal(application, value), Purpose::Pin);
        true
    }

    /// An application of the function to a known argument that no guard protects.
    fn needed_application<'t>(&self, term: &'t Term, function: Name) -> Option<&'t Term> {
        match term.as_op()? {
            (Op::Apply, [f, key]) if f.as_var() == Some(function) && self.is_known(key) => {
                Some(term)
            }
            (Op::And | Op::Or | Op::Implies | Op::If, _) => None,
            (_, operands) => {
                operands.iter().find_map(|term| self.needed_application(term, function))
            }
        }
    }

    fn choose(&mut self, candidate: Candidate, steps: &mut Vec<Step>) {
        let Candidate { choice, meets, .. } = candidate;
        self.settle(&choice.names);
        steps.push(Step::Choose(choice));
        steps.extend(meets.iter().rev().map(|at| Step::Ensured(self.goals.remove(*at).term)));
    }
}

/// Cheap parts go first, so that one with no solution is found before time is spent on others.
fn apart(components: Vec<Task>, dearest: &mut Cost) -> Then {
    if components.is_empty() {
        return Then::Done;
    }
    let plans = components.into_iter().map(|task| {
        let must_fail = task.goals.iter().any(|goal| goal.purpose == Purpose::Fail);
        let (plan, cost) = task.costed_plan();
        *dearest = cost.max(*dearest);
        ((!must_fail, cost), plan)
    });
    Then::Apart(plans.sorted_by_key(|(key, _)| *key).map(|(_, plan)| plan).collect())
}

/// The variables that some equation in the predicate has alone on one side.
fn computed_by(predicate: &Term) -> FxHashSet<Name> {
    let mut names = FxHashSet::default();
    predicate.any(&mut |part| {
        names.extend(defined_by(part));
        false
    });
    names
}
