//! Z back to English that gherkinz reads.

mod assignment;
mod excerpt;
mod expression;
mod phrases;
mod phrasing;
mod read_back;
mod reading;
mod sentence;
mod steps;
mod trace;
mod value;

use std::ops::Range;
use std::sync::Arc;

use gherkinz_scenario::english::name_parts;
use gherkinz_scenario::sentence::is_plain_name;
use gherkinz_z::{Machine, Name, Op, Schema, Term, Variable};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use self::excerpt::Excerpts;
use self::expression::{Speaker, Voice};
pub use self::steps::{Steps, in_z};
pub use self::value::list;
use crate::resolve::{Label, Shape};
use crate::{Model, Noun, Outcome, Phrasing, Unit};

/// Words predicates and traces, in the team's own phrases where a model supplies them.
#[derive(Debug, Clone, Default)]
pub struct Wording {
    state: Entries,
    constants: Entries,
    /// The constants that a scenario must give, because the axioms allow several values.
    loose: Vec<Name>,
    operations: Vec<OperationWords>,
    places: FxHashMap<Name, usize>,
    outcome: Option<Outcome>,
    by_member: bool,
    spelled_out: bool,
    /// What traces must read back on.
    excerpts: Option<Arc<Excerpts>>,
}

/// Each input, with the place of its value in a step.
pub type Slots = Vec<(Name, Range<usize>)>;

/// How one variable is spoken of.
#[derive(Debug, Clone)]
struct Entry {
    variable: Variable,
    /// Without an article.
    phrase: String,
    /// The phrase, or some other spelling that reads back as this variable and no other.
    noun: Option<String>,
    unit: Unit,
    /// What a declaration says of a set of pairs.
    shape: Option<Shape>,
    given: Option<Phrasing>,
    then: Option<Phrasing>,
}

/// Variables in the order of declaration.
#[derive(Debug, Clone, Default)]
struct Entries {
    list: Vec<Entry>,
    index: FxHashMap<Name, usize>,
}

#[derive(Debug, Clone)]
struct OperationWords {
    name: Name,
    inputs: Entries,
    outputs: Entries,
    call: Vec<Phrasing>,
    refusals: Vec<(Name, Phrasing)>,
}

impl Wording {
    pub fn of_model(model: &Model) -> Self {
        let entries = |nouns: &[Noun]| nouns.iter().map(Entry::of_noun).collect::<Vec<_>>();
        let constants = model.constants.iter().map(|constant| Entry::of_noun(&constant.noun));
        let mut wording = Self::new(entries(&model.state), constants.collect());
        for signature in &model.operations {
            let mut operation = wording.operation_words(
                signature.name,
                entries(&signature.inputs),
                entries(&signature.outputs),
            );
            operation.call.clone_from(&signature.phrasing);
            operation.refusals.clone_from(&signature.refusal_phrasings);
            wording.add(operation);
        }
        Self { outcome: model.outcome.clone(), ..wording }
    }

    pub fn of_machine(machine: &Machine) -> Self {
        let entries = |variables: &[Variable], schema| {
            variables.iter().map(|variable| Entry::of_variable(variable, schema)).collect()
        };
        let (state, constants) = (&machine.state.variables, &machine.constants.variables);
        let mut wording = Self::new(
            entries(state, Some(&machine.state)),
            entries(constants, Some(&machine.constants)),
        );
        for operation in &machine.operations {
            let [inputs, outputs] = [&operation.inputs, &operation.outputs]
                .map(|own| entries(own, operation.cases.first()));
            wording.add(wording.operation_words(operation.name, inputs, outputs));
        }
        let axioms = machine.constants.predicate().conjuncts();
        let equations = axioms.iter().filter_map(|axiom| axiom.as_binary(Op::Eq));
        let fixing = equations.filter(|(_, right)| right.free_names().is_empty());
        let defined: FxHashSet<Name> = fixing.filter_map(|(left, _)| left.as_var()).collect();
        let loose = constants.iter().map(|it| it.name).filter(|name| !defined.contains(name));
        Self { loose: loose.collect(), ..wording }.checked_on(machine)
    }

    /// Makes sure that each trace reads back on this machine, which is the model's draft.
    #[must_use]
    pub fn checked_on(self, machine: &Machine) -> Self {
        Self { excerpts: Some(Arc::new(Excerpts::new(machine))), ..self }
    }

    /// The scenarios and declarations that some `Scenario:` blocks are, on the machine that it is
    /// checked on. `None` if they have an error. Takes no longer if there are many operations.
    pub fn read(&self, gherkin: &str, units: &[(Name, Unit)]) -> Option<Model> {
        self.excerpts.as_ref()?.read(gherkin, units)
    }

    /// Gives each value in the team's `Then` steps, where there are any, and not `nothing changes`,
    /// for which a test runner has no step definition.
    #[must_use]
    pub fn spelled_out(self) -> Self {
        Self { spelled_out: self.state.list.iter().any(|entry| entry.then.is_some()), ..self }
    }

    /// Words a change to a collection by the members that it touches, as a team does.
    ///
    /// Such a scenario can be pasted into the features, where silence means no change. It does
    /// not rule out other changes, so it is too weak for a witness or a test case.
    #[must_use]
    pub fn by_member(self) -> Self {
        Self { by_member: true, ..self }
    }

    /// A predicate as one step's text; `None` if the language has no sentence for it. Inputs are
    /// those of `operation`. A predicate on after-values or outputs is worded for `Then`.
    pub fn sentence(&self, predicate: &Term, operation: Option<Name>) -> Option<String> {
        let voice = if sentence::is_after(predicate) { Voice::After } else { Voice::Before };
        self.speaker(operation, voice).statement(predicate)
    }

    /// Like [`Self::sentence`], but falls back on `this holds:` and a doc string of Z.
    pub fn step(&self, predicate: &Term, operation: Option<Name>) -> String {
        self.sentence(predicate, operation).unwrap_or_else(|| steps::in_z(predicate))
    }

    /// Any predicate in plain English, for people only: gherkinz need not read it back.
    pub fn reading(&self, predicate: &Term, operation: Option<Name>) -> String {
        self.speaker(operation, Voice::Reading).read(predicate)
    }

    /// The one operation that the team calls with a step like this, and where its inputs stand.
    pub fn recognise(&self, step: &str) -> Option<(Name, Slots)> {
        let found = self.operations.iter().filter_map(|operation| match &operation.call[..] {
            [only] => Some((operation.name, only.slots_in(step)?)),
            _ => None,
        });
        found.exactly_one().ok()
    }

    /// What a variable's numbers count.
    pub fn unit(&self, variable: Name, operation: Option<Name>) -> Unit {
        let entry = self.speaker(operation, Voice::Reading).entry(variable);
        entry.map(|entry| entry.unit.clone()).unwrap_or_default()
    }

    fn new(mut state: Vec<Entry>, mut constants: Vec<Entry>) -> Self {
        drop_homonyms(state.iter_mut().chain(&mut constants));
        Self { state: Entries::new(state), constants: Entries::new(constants), ..Self::default() }
    }

    fn operation_words(
        &self,
        name: Name,
        inputs: Vec<Entry>,
        outputs: Vec<Entry>,
    ) -> OperationWords {
        let globals = || self.state.list.iter().chain(&self.constants.list);
        let [inputs, outputs] = [("input", inputs), ("output", outputs)].map(|(role, mut list)| {
            drop_homonyms(list.iter_mut());
            for entry in &mut list {
                if globals().any(|global| global.phrase == entry.phrase) {
                    entry.phrase = format!("{role} {}", entry.phrase);
                    entry.noun = entry.noun.as_ref().map(|noun| format!("{role} {noun}"));
                }
            }
            Entries::new(list)
        });
        OperationWords { name, inputs, outputs, call: Vec::new(), refusals: Vec::new() }
    }

    fn operation(&self, name: Name) -> Option<&OperationWords> {
        self.places.get(&name).map(|&at| &self.operations[at])
    }

    fn add(&mut self, operation: OperationWords) {
        self.places.insert(operation.name, self.operations.len());
        self.operations.push(operation);
    }

    fn speaker(&self, operation: Option<Name>, voice: Voice) -> Speaker<'_> {
        Speaker { wording: self, operation: operation.and_then(|name| self.operation(name)), voice }
    }
}

impl Entry {
    fn of_noun(noun: &Noun) -> Self {
        Self {
            unit: noun.unit.clone(),
            shape: noun.set.as_ref().and_then(Shape::declared_by),
            given: noun.given_phrasing.clone(),
            then: noun.then_phrasing.clone(),
            ..Self::new(&noun.variable, noun.phrase.clone())
        }
    }

    fn of_variable(variable: &Variable, schema: Option<&Schema>) -> Self {
        let conjuncts = schema.iter().flat_map(|schema| &schema.conjuncts);
        let sets = conjuncts.filter_map(|conjunct| conjunct.term.as_binary(Op::In));
        let mut sets = sets.filter(|(member, _)| member.as_var() == Some(variable.name));
        let shape =
            variable.ty.sides().and_then(|_| sets.find_map(|(_, set)| Shape::declared_by(set)));
        Self { shape, ..Self::new(variable, phrase_of(variable.name)) }
    }

    fn new(variable: &Variable, phrase: String) -> Self {
        let spellings = [phrase.clone(), spelling(Name::new(variable.name.base()))];
        let noun = spellings.into_iter().find(|noun| is_plain_name(noun));
        Self {
            variable: variable.clone(),
            phrase,
            noun,
            unit: Unit::default(),
            shape: None,
            given: None,
            then: None,
        }
    }
}

impl Entries {
    fn new(list: Vec<Entry>) -> Self {
        let index = list.iter().enumerate().map(|(at, entry)| (entry.variable.name, at)).collect();
        Self { list, index }
    }

    fn get(&self, name: Name) -> Option<&Entry> {
        self.index.get(&name).map(|&at| &self.list[at])
    }
}

/// Nouns that differ only in case, spacing or number are one noun to the language.
fn drop_homonyms<'a>(entries: impl Iterator<Item = &'a mut Entry>) {
    let groups = entries.into_group_map_by(|entry| Label::new(&entry.phrase).key);
    let homonyms = groups.into_values().filter(|group| group.len() > 1).flatten();
    homonyms.for_each(|entry| entry.noun = None);
}

/// A name as one word, without LaTeX's escapes.
fn spelling(name: Name) -> String {
    name.as_str().replace("\\_", "_")
}

/// A name as separate words: `operationsToday?` gives `operations today`.
fn phrase_of(name: Name) -> String {
    let words = name_parts(&spelling(Name::new(name.base()))).join(" ");
    if words.is_empty() { spelling(name) } else { words }
}
