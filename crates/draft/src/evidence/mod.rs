//! Scenarios as evidence: one observation for each call, with individuals generalised to inputs.

mod expectation;
mod knowledge;
mod naming;
mod situation;

use std::borrow::Cow;
use std::sync::Arc;

use gherkinz_bind::{Heading, Scenario};
use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_engine::Value;
use gherkinz_engine::replay::Call;
use gherkinz_z::{Name, Term, Type};

pub use knowledge::{Fact, Knowledge};
use naming::Naming;

use crate::place;
use crate::setting::Setting;

/// A predicate, and how far the scenarios say it themselves.
#[derive(Debug, Clone)]
pub struct Clause {
    pub term: Term,
    pub inferred: bool,
    pub span: Option<Span>,
}

impl Clause {
    pub fn inferred(term: Term) -> Self {
        Clause { term, inferred: true, span: None }
    }
}

/// A step that gives a place's new value as a formula.
#[derive(Debug, Clone)]
pub struct Change {
    pub target: Term,
    pub formula: Term,
    /// Whether a number in the step was replaced by the input that it repeats.
    pub inferred: bool,
    pub span: Span,
}

/// A step that gives a place's new value outright.
#[derive(Debug, Clone)]
pub struct Seen {
    pub target: Term,
    pub value: Value,
    /// Whether only calls without a `Then` of their own stand between it and the value before.
    pub attributed: bool,
    pub span: Span,
}

/// One call of one scenario. Targets are outputs, or places named as in the state before.
#[derive(Clone)]
pub struct Observation<'s> {
    pub scenario: usize,
    pub position: usize,
    pub heading: &'s Arc<Heading>,
    pub call: &'s Call,
    /// The outcome's constant, for a refusal.
    pub refusal: Option<Term>,
    /// The state before, and the inputs.
    pub before: Knowledge<'s>,
    /// What the call starts from that does not generalise: words, memberships and stated rules.
    pub context: Vec<Clause>,
    /// The places with a number in them.
    pub numbers: Vec<Term>,
    /// Stated facts about individuals that the call does not name.
    pub bystanders: Vec<Span>,
    pub changes: Vec<Change>,
    pub results: Vec<Seen>,
    /// Stated predicates on the results that fix no value.
    pub constraints: Vec<Clause>,
}

impl<'s> Observation<'s> {
    pub fn new(
        scenario: (usize, &'s Scenario),
        position: usize,
        mut before: Knowledge<'s>,
    ) -> Result<Self, Diagnostic> {
        let call = &scenario.1.script.calls[position];
        if position > 0 {
            before.meet(call);
        }
        for condition in &call.conditions {
            before.learn(condition)?;
        }
        let naming = Naming::new(&before, &scenario.1.script.individuals);
        let mut observation = Observation {
            scenario: scenario.0,
            position,
            heading: &scenario.1.heading,
            call,
            refusal: None,
            before,
            context: Vec::new(),
            numbers: Vec::new(),
            bystanders: Vec::new(),
            changes: Vec::new(),
            results: Vec::new(),
            constraints: Vec::new(),
        };
        situation::describe(&mut observation, &naming)?;
        expectation::describe(&mut observation, &naming)?;

        Ok(observation)
    }

    pub fn setting(&self) -> &'s Setting<'s> {
        self.before.setting
    }

    /// An outline's row, or else the call's step.
    pub fn span(&self) -> Span {
        self.heading.row.unwrap_or(self.call.span)
    }

    pub fn change(&self, target: &Term) -> Option<&Change> {
        self.changes.iter().find(|change| change.target == *target)
    }

    pub fn result(&self, target: &Term) -> Option<&Seen> {
        self.results.iter().find(|seen| seen.target == *target)
    }

    /// The places that the scenario says something about.
    pub fn targets(&self) -> impl Iterator<Item = &Term> {
        let changed = self.changes.iter().map(|change| &change.target);
        changed.chain(self.results.iter().map(|seen| &seen.target))
    }

    /// Whether the scenario says that the place does not keep its value.
    pub fn alters(&self, target: &Term) -> bool {
        match (self.change(target), self.result(target)) {
            (Some(change), _) => change.formula != *target,
            (None, Some(seen)) => self.untouched(target).as_ref() != Some(&seen.value),
            (None, None) => false,
        }
    }

    /// The value of a place that the call does not touch.
    pub fn untouched(&self, target: &Term) -> Option<Value> {
        self.before.value(crate::effect::silence(target, self.setting())?)
    }

    /// The new value of a place, if the scenario settles it.
    pub fn after(&self, target: &Term) -> Option<Value> {
        match self.result(target) {
            Some(seen) => Some(seen.value.clone()),
            None => self.value(&self.change(target)?.formula),
        }
    }

    /// The value of a term that may read results too.
    pub fn value(&self, term: &Term) -> Option<Value> {
        self.before.value(&self.without_results(term))
    }

    /// As [`Self::value`], with what the scenario leaves out taken to be as at the start.
    pub fn assumed_value(&self, term: &Term) -> Option<Value> {
        self.before.assumed_value(&self.without_results(term))
    }

    pub fn number(&self, term: &Term) -> Option<i64> {
        self.before.value(term)?.as_int()
    }

    /// Its numbers, each as `place = value`.
    pub fn equations(&self) -> impl Iterator<Item = Term> {
        self.numbers
            .iter()
            .filter_map(|place| Some(Term::equal(place.clone(), Term::int(self.number(place)?))))
    }

    fn without_results<'t>(&self, term: &'t Term) -> Cow<'t, Term> {
        if !term.mentions(&Name::is_result) {
            return Cow::Borrowed(term);
        }
        Cow::Owned(place::replace(term, &|part| {
            place::root(part).filter(|name| name.is_result())?;
            place::classify(part)?;
            let target = self.setting().unprimed(part);
            let seen = self
                .result(&target)
                .map(|seen| self.setting().world.literal(&seen.value, part.ty()));
            seen.or_else(|| Some(self.change(&target)?.formula.clone()))
        }))
    }

    /// The inputs that are words or individuals.
    pub fn named_inputs(&self) -> impl Iterator<Item = Term> {
        let inputs = self
            .before
            .facts()
            .filter(|fact| fact.is_input() && matches!(fact.place.ty(), Type::Named(_)));
        inputs.map(|fact| fact.place.clone())
    }
}
