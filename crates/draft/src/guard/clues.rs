//! Hints that a guard is the one meant: related quantities, the scenario's own words, and the
//! guards of other operations.

use gherkinz_bind::{
    Divide, Model, Number, Part, Signature, content_words, is_among, limits_in, same_stem,
};
use gherkinz_engine::Value;
use gherkinz_z::{Name, Op, Term};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::alike::Alike;
use crate::behaviour::Behaviour;
use crate::cost::Cost;
use crate::evidence::Observation;
use crate::setting::Setting;
use crate::{context, place};

const AS_AT_THE_START: Cost = 13;
const OTHER_WORD: Cost = 16;
/// A word in a refusal is likely its cause; a word in a success is often mere setting.
const OTHER_WORD_THAN_A_SUCCESS: Cost = 28;
/// "The system should be running" seldom means that it was not running before.
const STILL_SO: Cost = 30;
const MENTIONED: Cost = 14;
/// Numbers that stand for something, and so match or do not, but are not more or less.
pub const CODES: &str = "pin code passcode password combination checksum token otp";
const MOST_HEADINGS: usize = 16;
const MOST_LIMITS: usize = 16;

#[derive(Default)]
pub struct Clues {
    /// Pairs of variables that meet in some effect or stated rule.
    related: FxHashSet<(Name, Name)>,
    changed: FxHashSet<Name>,
    read: FxHashSet<Name>,
    /// The numbers that nothing changes, and that no rule read after a first search for guards.
    spare: FxHashSet<Name>,
    /// The operations that each inferred test explains.
    shared: FxHashMap<Term, Vec<Name>>,
    /// Those tests, each under one variable that it reads.
    by_variable: FxHashMap<Name, Vec<Term>>,
}

impl Clues {
    pub fn note_behaviours(&mut self, behaviours: &[Behaviour], all: &[Observation<'_>]) {
        for behaviour in behaviours {
            for effect in behaviour.effects.iter().filter(|effect| effect.formula != effect.target)
            {
                self.changed.extend(place::root(&effect.target));
                self.note_rule(&Term::equal(effect.target.clone(), effect.formula.clone()));
            }
            self.changed.extend(behaviour.tabled.iter().filter_map(place::root));
        }
        let stated =
            all.iter().flat_map(|observation| context::terms(&observation.context)).distinct();
        stated.filter(|term| context::is_rule(term)).for_each(|term| self.note_rule(term));
    }

    pub fn note_rule(&mut self, rule: &Term) {
        let names = rule.free_names();
        self.related
            .extend(names.iter().copied().array_combinations().map(|[one, other]| (one, other)));
        self.read.extend(names);
    }

    pub fn note_test(&mut self, test: &Term, operation: Name) {
        let users = self.shared.entry(test.clone()).or_default();
        // Many operations have inputs of one name, so a state variable narrows the search more.
        let variable = test.free_names().into_iter().min_by_key(|name| name.is_input());
        if let Some(variable) = variable.filter(|_| users.is_empty()) {
            self.by_variable.entry(variable).or_default().push(test.clone());
        }
        users.push(operation);
        self.read.extend(test.free_names());
    }

    pub fn note_spares(&mut self, model: &Model) {
        let nouns = model.constants.iter().map(|constant| &constant.noun).chain(&model.state);
        let names = nouns.map(|noun| noun.variable.name);
        self.spare = names
            .filter(|name| !self.read.contains(name) && !self.changed.contains(name))
            .collect();
    }

    pub fn is_spare(&self, quantity: &Term) -> bool {
        place::root(quantity).is_some_and(|name| self.spare.contains(&name))
    }

    pub fn are_related(&self, one: &Term, other: &Term) -> bool {
        place::root(one).zip(place::root(other)).is_some_and(|(one, other)| {
            one == other || self.related.contains(&(one.min(other), one.max(other)))
        })
    }

    /// Whether a quantity is a constant, or state that nothing changes, and so likely a limit.
    pub fn is_fixed(&self, quantity: &Term) -> bool {
        place::root(quantity).is_some_and(|name| !name.is_input() && !self.changed.contains(&name))
    }

    /// The tests of other operations that read only these quantities.
    pub fn borrowed<'c>(
        &'c self,
        operation: Name,
        names: &'c FxHashSet<Name>,
    ) -> impl Iterator<Item = &'c Term> {
        let tests = names.iter().filter_map(|name| self.by_variable.get(name)).flatten();
        tests
            .filter(move |test| self.shared[*test].iter().any(|user| *user != operation))
            .filter(|test| !test.mentions(&|name| !names.contains(&name)))
            .sorted()
    }
}

/// The words with which scenarios describe themselves.
pub struct Description {
    words: Vec<String>,
}

impl Description {
    pub fn of<'o>(observations: impl IntoIterator<Item = &'o Observation<'o>>) -> Self {
        let distinct = observations.into_iter().distinct_by(|observation| observation.heading.span);
        let distinct = distinct.take(MOST_HEADINGS).collect_vec();
        let refusals = distinct.iter().filter_map(|observation| observation.refusal.as_ref());
        let refusals = refusals.distinct().map(Term::shown).collect_vec();
        let texts = distinct.iter().flat_map(|observation| observation.heading.texts());
        let runs = texts.chain(&refusals).flat_map(|text| text.split(' ')).distinct();
        Description { words: runs.flat_map(content_words).collect() }
    }

    pub fn speaks_of_a_code(&self) -> bool {
        self.words.iter().any(|word| is_among(word, CODES))
    }

    /// How much cheaper a test on these variables is, for their being spoken of.
    pub fn discount(&self, term: &Term, setting: &Setting<'_>) -> Cost {
        let spoken = |word: &String| self.words.iter().any(|said| same_stem(said, word));
        let shares = term.free_names().into_iter().map(|name| {
            let words = setting.words(name);
            let found = if words.len() > 1 && spoken(&words.concat()) {
                words.len()
            } else {
                words.iter().filter(|word| spoken(word)).count()
            };
            MENTIONED * found as Cost / words.len().max(1) as Cost
        });
        shares.max().unwrap_or(0)
    }
}

/// The limits that the examples' titles, descriptions and error messages put a number on.
pub fn stated_limits(signature: &Signature, examples: &[Observation<'_>]) -> Vec<(Divide, Number)> {
    let headings = examples.iter().map(|example| example.heading);
    let headings = headings.dedup_by(|one, other| one.span == other.span).flat_map(|it| it.texts());
    let refusals = signature.refusal_phrasings.iter().flat_map(|(_, phrasing)| &phrasing.0);
    let messages = refusals.filter_map(|part| match part {
        Part::Text(text) => Some(text),
        Part::Slot(_) => None,
    });
    let files = examples.iter().map(|example| example.heading.span.file).dedup();
    let features = files.filter_map(|file| examples[0].setting().feature(file));
    let features = features.flat_map(|feature| [&feature.title, &feature.description]);
    let limits = messages.chain(headings).chain(features).flat_map(|text| limits_in(text));
    limits.distinct_by(|(divide, it)| (*divide, it.digits, it.decimals)).take(MOST_LIMITS).collect()
}

/// Whether an example's title says that its value lies right at a boundary: `Just fast enough`.
pub fn is_about_an_edge(example: &Observation<'_>, value: i128) -> bool {
    let title = example.heading.title.to_lowercase();
    let words = title.split(|letter: char| !letter.is_alphabetic()).filter(|word| *word != "the");
    let is_at_limit = |(at, limit): (&str, &str)| {
        at == "at" && is_among(limit, "limit threshold maximum minimum")
    };
    words.clone().tuple_windows().any(is_at_limit)
        || words.into_iter().any(|word| {
            is_among(word, "just exactly boundary") || value == 0 && is_among(word, "zero empty")
        })
}

/// The cost of taking a predicate of `speaker`'s context to be false in a scenario that is silent
/// on it; `None` if that scenario means to cover it, or the initial state says otherwise.
pub fn assuming_false(
    predicate: &Term,
    silent: &Observation<'_>,
    speaker: &Observation<'_>,
) -> Option<Cost> {
    let setting = silent.setting();
    let cost = match silent.before.assumed_value(predicate) {
        Some(value) => (value == Value::Bool(false)).then_some(AS_AT_THE_START)?,
        None => {
            let word = predicate.as_binary(Op::Eq).is_some() && !context::is_rule(predicate);
            (word
                && !predicate
                    .mentions(&|name| name.is_input() && silent.before.whole(name).is_none()))
            .then_some(if speaker.refusal.is_none() && silent.refusal.is_some() {
                OTHER_WORD_THAN_A_SUCCESS
            } else {
                OTHER_WORD
            })?
        }
    };
    let is_expected = |(place, value): (&Term, &Term)| {
        silent.after(place).is_some_and(|after| Some(after) == setting.constant(value))
    };
    let cost = cost + if place::equated(predicate).is_some_and(is_expected) { STILL_SO } else { 0 };
    Some(cost - Description::of([speaker, silent]).discount(predicate, setting) * 3 / 4)
}
