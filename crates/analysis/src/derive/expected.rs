//! What a specification allows of one call.

use gherkinz_engine::{
    Binding, Budget, Completeness, EvalError, Stepper, Transition, Value, World, holds,
};
use gherkinz_z::{Conjunct, Machine, Name, Op, Operation, Role, Term, Variable};
use itertools::Itertools;

use super::Case;
use super::fold::fold;
use crate::find::{Request, equations, find};

/// The most results of one call that are listed. Beyond it, predicates describe them.
const MAX_LISTED_RESULTS: usize = 16;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Expected {
    /// Allowed values for the primed state and the outputs. None for a call that is not allowed.
    pub results: Vec<Binding>,
    /// Whether no other result is allowed.
    pub is_complete: bool,
    /// The values that every allowed result has.
    pub fixed: Binding,
    /// What the other results must meet.
    pub rules: Vec<Term>,
    /// Whether a larger given set would change what is fixed.
    pub depends_on_sizes: bool,
}

/// Answers for one operation.
pub struct Oracle<'a> {
    machine: &'a Machine,
    world: &'a World,
    /// With one more element in each given set, as when a scenario is verified.
    larger: Option<World>,
    subject: &'a Subject<'a>,
    stepper: Stepper<'a>,
    results: Vec<Variable>,
    budget: Budget,
}

/// An operation, and a copy that takes its inputs as known, so that it is planned only once.
pub struct Subject<'a>(&'a Operation, Operation);

/// The error, if it is one that leaves the result unknown and not the budget.
type Known<T> = Result<T, Option<EvalError>>;

impl<'a> Oracle<'a> {
    pub fn subject(operation: &'a Operation) -> Subject<'a> {
        Subject(operation, Operation { inputs: Vec::new(), ..operation.clone() })
    }

    pub fn new(
        machine: &'a Machine,
        world: &'a World,
        subject: &'a Subject,
        budget: Budget,
    ) -> Self {
        let mut larger = world.clone();
        for set in machine.given_sets() {
            larger.bounds.sizes.insert(set, world.bounds.size(set) + 1);
        }
        let after = machine.state.variables.iter().map(Variable::primed);
        Self {
            machine,
            world,
            larger: (larger.bounds != world.bounds).then_some(larger),
            subject,
            stepper: Stepper::new(machine, &subject.1),
            results: subject.0.outputs.iter().cloned().chain(after).collect(),
            budget,
        }
    }

    /// The case at a point, which should be among the valid inputs or not, as told.
    pub fn case(&self, point: &Binding, is_valid: bool) -> Known<Case> {
        let (before, inputs) =
            (point.of(&self.machine.state.variables), point.of(&self.subject.0.inputs));
        let expected = self.expected(&before.with(&inputs))?;
        let case = Case { before, inputs, expected, reach: None };
        if case.expected.results.is_empty() == is_valid { Err(None) } else { Ok(case) }
    }

    pub fn expected(&self, situation: &Binding) -> Known<Expected> {
        let mut expected = self.within(self.world, situation)?;
        let is_valid = |world: &&World| {
            let rules = self.machine.constants.terms().chain(self.machine.state.terms());
            holds(&Term::and(rules), world, situation) == Ok(true)
        };
        let mut may_list = expected.is_complete;
        if let Some(larger) = self.larger.as_ref().filter(is_valid) {
            let other = self.within(larger, situation).unwrap_or_default();
            expected.depends_on_sizes = other.fixed != expected.fixed
                || other.results.is_empty() != expected.results.is_empty();
            may_list &= expected.depends_on_sizes || other.results == expected.results;
        }
        let open = self.results.iter().filter(|it| expected.fixed.get(it.name).is_none());
        let open = open.cloned().collect_vec();
        if !expected.results.is_empty() && !open.is_empty() {
            expected.rules = match may_list {
                true => self.listed(&open, &expected.results),
                false => self.described(&situation.with(&expected.fixed)),
            };
        }
        Ok(expected)
    }

    fn within(&self, world: &World, situation: &Binding) -> Known<Expected> {
        let (none, limit) = (Binding::default(), MAX_LISTED_RESULTS + 1);
        let listed = self.stepper.transitions(world, situation, &none, limit, self.budget);
        if let Some((error, _)) = listed.undefined {
            return Err(Some(error));
        }
        let mut results = listed.transitions.iter().map(Transition::results).collect_vec();
        let mut is_complete = listed.completeness == Completeness::Complete;
        // Listing tries only a few of the numbers that nothing limits.
        if !is_complete && listed.completeness != Completeness::Limited {
            let completeness;
            (results, completeness) = self.solved(world, situation, Vec::new(), limit)?;
            is_complete = completeness == Completeness::Complete || results.is_empty();
        }
        results.sort();
        let mut fixed = results.first().cloned().unwrap_or_default();
        let keep_common = |fixed: &Binding, other: &Binding| {
            fixed.only(|name| fixed.get(name) == other.get(name))
        };
        fixed = results.iter().fold(fixed, |fixed, other| keep_common(&fixed, other));
        while !is_complete && !fixed.is_empty() {
            let differs = Term::and(equations(world, &self.results, &fixed)).negated();
            let (others, _) = self.solved(world, situation, vec![differs], 1)?;
            let Some(other) = others.first() else { break };
            fixed = keep_common(&fixed, other);
        }
        is_complete &= results.len() <= MAX_LISTED_RESULTS;
        results.truncate(MAX_LISTED_RESULTS);
        Ok(Expected { results, is_complete, fixed, ..Expected::default() })
    }

    fn solved(
        &self,
        world: &World,
        situation: &Binding,
        constraints: Vec<Term>,
        limit: usize,
    ) -> Known<(Vec<Binding>, Completeness)> {
        let (operation, known, budget) = (Some(self.subject.0), situation.clone(), self.budget);
        let request = Request { operation, constraints, known, limit, budget };
        let found = find(self.machine, world, &request);
        let results =
            found.solutions.iter().flat_map(|it| &it.steps).map(Transition::results).collect_vec();
        match found.completeness {
            Completeness::Undecided if results.is_empty() => Err(None),
            completeness => Ok((results, completeness)),
        }
    }

    /// A list of values for each variable if any mix of them is allowed, else a list of results.
    fn listed(&self, open: &[Variable], results: &[Binding]) -> Vec<Term> {
        let choices = |it: &Variable| -> Vec<&Value> {
            results.iter().filter_map(|result| result.get(it.name)).sorted().dedup().collect()
        };
        let mixes = open.iter().map(|it| choices(it).len()).fold(1, usize::saturating_mul);
        if mixes != results.len() {
            let result = |result| Term::and(equations(self.world, open, result));
            return vec![Term::or(results.iter().map(result))];
        }
        let one_of = |it: &Variable| {
            let literals = choices(it).into_iter().map(|value| self.world.literal(value, &it.ty));
            Term::op(Op::In, [it.term(), Term::set_of(it.ty.clone(), literals.collect())])
        };
        open.iter().map(one_of).collect()
    }

    /// The operation's own predicate, with the known values put in.
    fn described(&self, known: &Binding) -> Vec<Term> {
        let literal = |it: &Variable| Some(self.world.literal(known.get(it.name)?, &it.ty));
        let rule = |Conjunct { term, role, .. }: &Conjunct| {
            let term = fold(&term.substitute(&literal), self.world);
            let is_shape = matches!(role, Role::State | Role::Declared)
                && term
                    .as_binary(Op::In)
                    .is_some_and(|(it, _)| it.as_var().is_some() && it.ty().element().is_some());
            (!is_shape).then_some(term)
        };
        let cases = self
            .subject
            .0
            .cases
            .iter()
            .map(|case| fold(&Term::and(case.conjuncts.iter().filter_map(rule)), self.world));
        let cases = cases.filter(|case| case.as_bool() != Some(false)).unique();
        fold(&Term::or(cases), self.world).conjuncts()
    }
}

impl Expected {
    /// The call as a step of a trace, with only the results that are fixed.
    pub fn step(&self, operation: Name, inputs: &Binding) -> Transition {
        Transition {
            operation,
            case: operation,
            inputs: inputs.clone(),
            outputs: self.fixed.only(Name::is_output),
            after: self.fixed.renamed(Name::unprimed),
        }
    }
}
