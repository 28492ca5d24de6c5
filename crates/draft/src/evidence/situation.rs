//! Sorts what a call starts from into its context, which stays, and its numbers, which generalise.

use gherkinz_diagnostic::Diagnostic;
use gherkinz_engine::Value;
use gherkinz_engine::replay::Stance;
use gherkinz_z::{Op, Term, Type};
use itertools::Itertools;

use super::knowledge::Fact;
use super::{Clause, Knowledge, Naming, Observation};
use crate::place;
use crate::setting::Setting;

#[derive(Default)]
struct Situation {
    context: Vec<Clause>,
    numbers: Vec<Term>,
}

pub fn describe(observation: &mut Observation<'_>, naming: &Naming<'_>) -> Result<(), Diagnostic> {
    let known = &observation.before;
    let mut situation = Situation::default();
    for fact in known.facts() {
        if fact.place.as_var().is_some() && is_table(fact, known.setting) {
            situation.look_into(fact, known, naming);
        } else if !fact.is_simple() && *fact.place.ty() == Type::Bool {
            situation.state(
                naming.require(&place::has_value(&fact.place, &fact.literal), fact.span)?,
                fact,
            );
        } else if let Some(place) = naming.general(&fact.place) {
            situation.note(place, fact, known, naming);
        } else if fact.stance == Stance::Rule {
            observation.bystanders.push(fact.span);
        }
    }
    let individuals = observation
        .named_inputs()
        .filter(|input| known.setting.is_given_set(input.ty()))
        .collect_vec();
    for [one, other] in
        individuals.iter().array_combinations().filter(|[one, other]| one.ty() == other.ty())
    {
        situation.infer(&Term::equal(one.clone(), other.clone()), known);
    }
    observation.context = situation.context;
    observation.numbers = situation.numbers;
    Ok(())
}

/// A collection given member by member is an example; "is empty" is a rule.
fn is_table(fact: &Fact, setting: &Setting<'_>) -> bool {
    place::is_collection(fact.place.ty())
        && (fact.stance == Stance::Example || setting.names_individual(&fact.literal))
}

impl Situation {
    fn state(&mut self, term: Term, fact: &Fact) {
        self.keep(Clause { term, inferred: false, span: Some(fact.span) });
    }

    fn keep(&mut self, clause: Clause) {
        if self.context.iter().all(|known| known.term != clause.term) {
            self.context.push(clause);
        }
    }

    /// Keeps a predicate or its negation, whichever holds.
    fn infer(&mut self, predicate: &Term, known: &Knowledge<'_>) {
        if let Some(holds) = known.holds(predicate) {
            self.keep(Clause::inferred(place::has_value(predicate, &Term::bool(holds))));
        }
    }

    fn note(&mut self, place: Term, fact: &Fact, known: &Knowledge<'_>, naming: &Naming<'_>) {
        if *place.ty() == Type::Int {
            self.numbers.push(place);
        } else if !known.setting.is_given_set(place.ty()) {
            let as_written = fact.predicate.clone().filter(|_| place == fact.place);
            self.state(as_written.unwrap_or_else(|| place::has_value(&place, &fact.literal)), fact);
        } else if !fact.is_input() {
            for input in naming.keys(place.ty()) {
                let same = Term::bool(known.value(&input).as_ref() == Some(&fact.value));
                self.state(place::has_value(&Term::equal(place.clone(), input), &same), fact);
            }
        }
    }

    /// Takes from a whole collection what it says about the call's inputs.
    fn look_into(&mut self, table: &Fact, known: &Knowledge<'_>, naming: &Naming<'_>) {
        let collection = &table.place;
        self.numbers.push(Term::op(Op::Card, [collection.clone()]));
        match collection.ty().sides() {
            Some((_, member)) if known.setting.is_sequence(collection) => {
                for key in naming.keys(member) {
                    self.infer(
                        &Term::op(Op::In, [key, Term::op(Op::Ran, [collection.clone()])]),
                        known,
                    );
                }
            }
            Some((domain, _)) if known.setting.is_function(collection) => {
                for key in naming.keys(domain) {
                    let defined = Term::in_domain(collection, &key);
                    let holds = known.value(&defined) == Some(Value::Bool(true));
                    self.state(place::has_value(&defined, &Term::bool(holds)), table);
                    let entry = Term::op(Op::Apply, [collection.clone(), key]);
                    if let Some(value) = known.value(&entry) {
                        let mut fact = table.clone();
                        fact.literal = known.setting.world.literal(&value, entry.ty());
                        (fact.value, fact.predicate) = (value, None);
                        self.note(entry, &fact, known, naming);
                    }
                }
            }
            _ => {
                for key in collection
                    .ty()
                    .element()
                    .map(|element| naming.keys(element))
                    .unwrap_or_default()
                {
                    self.infer(&Term::op(Op::In, [key, collection.clone()]), known);
                }
            }
        }
    }
}
