//! Scenarios with the vocabulary applied and their steps parsed.
//!
//! Scenarios that differ only in their numbers share one story, which is read once.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_scenario::sentence::{self, Sentence};
use gherkinz_scenario::{Feature, Keyword, Scenario, Step, Vocabulary, is_reserved_tag};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::label::Label;
use crate::{DeclarationKind, Heading};

const DECLARATION_TAGS: [(&str, DeclarationKind); 5] = [
    ("types", DeclarationKind::Types),
    ("initial", DeclarationKind::Initial),
    ("invariant", DeclarationKind::Invariant),
    ("always", DeclarationKind::Always),
    ("reachable", DeclarationKind::Reachable),
];

#[derive(Debug, Clone)]
pub struct Story<'a> {
    pub feature: &'a Feature,
    pub declares: Option<DeclarationKind>,
    /// From its `@operation:` tags.
    pub operations: Vec<&'a str>,
    /// One for each line.
    pub sentences: Vec<Arc<Sentence>>,
    /// Never empty. The first is the one that is read.
    pub tellings: Vec<Telling<'a>>,
}

/// One of the scenarios that tell a story.
#[derive(Debug, Clone)]
pub struct Telling<'a> {
    /// Its feature's place, and its own in that.
    pub order: (usize, usize),
    pub scenario: &'a Scenario,
    pub heading: Arc<Heading>,
    pub lines: Vec<Line<'a>>,
    /// Faults found before reading, each with the step that it is in.
    pub errors: Vec<(Option<&'a Step>, Diagnostic)>,
}

/// A step, or one of the sentences that the vocabulary puts in its place.
#[derive(Debug, Clone)]
pub struct Line<'a> {
    pub step: Cow<'a, Step>,
    pub written: &'a Step,
    pub in_background: bool,
}

impl<'a> Story<'a> {
    pub fn first(&self) -> &Telling<'a> {
        &self.tellings[0]
    }

    pub fn lines(&self) -> &[Line<'a>] {
        &self.first().lines
    }

    /// A part of a line; the heading if there is no such line.
    pub fn span(&self, line: usize, part: Range<usize>) -> Span {
        match self.lines().get(line) {
            Some(Line { step: Cow::Borrowed(step), .. }) if !part.is_empty() => step.span_of(part),
            Some(line) => line.written.span,
            None => self.first().scenario.span,
        }
    }

    pub fn line_span(&self, line: usize) -> Span {
        self.span(line, 0..0)
    }

    /// The Background that a line is from: the feature's is 0 and a rule's 1.
    pub fn layer(&self, line: usize) -> Option<usize> {
        let written = self.lines().get(line).filter(|line| line.in_background)?.written;
        let scenario = self.first().scenario;
        let mut of_rule = scenario.background.iter().skip(scenario.rule_background_from);
        Some(usize::from(of_rule.any(|step| std::ptr::eq(step, written))))
    }

    /// Takes out some scenarios, by their order.
    pub fn leave_out(&mut self, faulty: &FxHashSet<(usize, usize)>) -> Vec<Telling<'a>> {
        let left_out: Vec<_> =
            self.tellings.extract_if(.., |one| faulty.contains(&one.order)).collect();
        if let Some(first) = self.tellings.first().filter(|_| !left_out.is_empty()) {
            self.sentences = parse(first, &mut FxHashMap::default());
        }
        left_out
    }

    /// One story for each telling.
    pub fn apart(&self) -> Vec<Story<'a>> {
        let one = |telling: &Telling<'a>| Story {
            feature: self.feature,
            declares: self.declares,
            operations: self.operations.clone(),
            sentences: parse(telling, &mut FxHashMap::default()),
            tellings: vec![telling.clone()],
        };
        self.tellings.iter().map(one).collect()
    }
}

impl Telling<'_> {
    /// A declaration does not inherit the Background, which sets the scene for calls.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        steps_of(self.scenario).map(|(step, _)| step)
    }
}

fn steps_of(scenario: &Scenario) -> impl Iterator<Item = (&Step, bool)> {
    let inherits = declared_kinds(scenario).next().is_none();
    let background = scenario.background.iter().filter(move |_| inherits);
    background.map(|step| (step, true)).chain(scenario.steps.iter().map(|step| (step, false)))
}

pub fn stories<'a>(features: &'a [Feature], vocabulary: &Vocabulary) -> Vec<Story<'a>> {
    let of_feature = |(place, feature): (usize, &'a Feature)| {
        let mut stories: Vec<Story> = Vec::new();
        let mut by_shape = FxHashMap::default();
        let mut parsed = FxHashMap::default();
        for (at, scenario) in
            feature.scenarios.iter().enumerate().filter(|(_, one)| !is_pending(one))
        {
            let telling = tell(scenario, (place, at), vocabulary);
            let declares = declared_kinds(scenario).next();
            let operations = scenario.tags.iter().filter_map(|tag| operation_tag(tag)).collect();
            let shape = shape(&telling).filter(|_| declares.is_none());
            let home = shape.map_or(stories.len(), |s| *by_shape.entry(s).or_insert(stories.len()));
            if let Some(story) = stories.get_mut(home) {
                story.tellings.push(telling);
            } else {
                let (sentences, tellings) = (parse(&telling, &mut parsed), vec![telling]);
                stories.push(Story { feature, declares, operations, sentences, tellings });
            }
        }
        stories
    };
    features.par_iter().enumerate().flat_map_iter(of_feature).collect()
}

/// A title with no steps under it is work still to do.
pub fn is_pending(scenario: &Scenario) -> bool {
    scenario.steps.is_empty() && !scenario.damaged
}

fn parse(telling: &Telling, parsed: &mut FxHashMap<String, Arc<Sentence>>) -> Vec<Arc<Sentence>> {
    let sentence = |line: &Line| {
        let entry = parsed.entry(line.step.text.clone());
        entry.or_insert_with_key(|text| Arc::new(sentence::parse(text))).clone()
    };
    telling.lines.iter().map(sentence).collect()
}

fn tell<'a>(scenario: &'a Scenario, order: (usize, usize), vocabulary: &Vocabulary) -> Telling<'a> {
    let (mut lines, mut errors) = (Vec::with_capacity(scenario.steps.len()), Vec::new());
    for (written, in_background) in steps_of(scenario) {
        let line = |step| Line { step, written, in_background };
        match vocabulary.rewrite(written) {
            Ok(None) => lines.push(line(Cow::Borrowed(written))),
            Ok(Some(steps)) => lines.extend(steps.into_iter().map(Cow::Owned).map(line)),
            Err(error) => errors.push((Some(written), error)),
        }
    }
    if !declared_kinds(scenario).all_equal() {
        let error = Diagnostic::error("this scenario is tagged as two kinds of declaration");
        errors.push((None, error.at(scenario.span, "").hint("write one scenario for each tag")));
    }

    let heading = Arc::new(Heading {
        title: scenario.title.clone(),
        description: scenario.description.clone(),
        rule: scenario.rule.clone(),
        tags: scenario.tags.iter().filter(|tag| !is_reserved_tag(tag)).cloned().collect(),
        span: scenario.span,
        row: scenario.row,
    });
    Telling { order, scenario, heading, lines, errors }
}

fn declared_kind(tag: &str) -> Option<DeclarationKind> {
    DECLARATION_TAGS.iter().find(|(name, _)| name.eq_ignore_ascii_case(tag)).map(|(_, kind)| *kind)
}

fn declared_kinds(scenario: &Scenario) -> impl Iterator<Item = DeclarationKind> {
    scenario.tags.iter().filter_map(|tag| declared_kind(tag))
}

fn operation_tag(tag: &str) -> Option<&str> {
    let (kind, name) = tag.split_once(':')?;
    (kind.eq_ignore_ascii_case("operation") && !name.is_empty()).then_some(name)
}

/// The words at the start of a title, which may name the operation.
pub fn title_start(title: &str) -> Label {
    let words = title.split_whitespace().take(2);
    Label::of(words.filter(|word| word.starts_with(char::is_alphabetic)))
}

/// All that reading depends on, apart from the size of numbers. `None` if it is not worth sharing.
fn shape(telling: &Telling) -> Option<(usize, String)> {
    let scenario = telling.scenario;
    if scenario.damaged || !telling.errors.is_empty() {
        return None;
    }
    let mut shape = String::with_capacity(256);
    let title = scenario.title.split_whitespace().take(2);
    shape.extend(title.filter(|word| word.starts_with(char::is_alphabetic)).flat_map(|w| [w, " "]));
    shape.extend(scenario.tags.iter().filter_map(|tag| operation_tag(tag)).flat_map(|t| ["\n", t]));
    for Line { step, .. } in telling.lines.iter().filter(|line| !line.in_background) {
        if step.table.is_some() || step.doc_string.is_some() {
            return None;
        }
        shape.push_str(match step.keyword {
            Keyword::Given => "\nG",
            Keyword::When => "\nW",
            Keyword::Then => "\nT",
            Keyword::Unknown => "\n*",
        });
        let mut rest = 0;
        for number in sentence::numbers_in(&step.text) {
            shape.push_str(&step.text[rest..number.range.start]);
            shape.extend(std::iter::repeat_n('\r', 1 + number.decimals as usize));
            rest = number.range.end;
        }
        shape.push_str(&step.text[rest..]);
        shape.extend(step.placeholders.iter().flat_map(|placeholder| ["\t", &placeholder.name]));
    }
    Some((
        scenario.background.as_ptr().addr() * usize::from(!scenario.background.is_empty()),
        shape,
    ))
}
