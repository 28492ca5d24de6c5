//! Scenarios with the vocabulary applied and their steps parsed.
//!
//! Scenarios that differ only in their numbers share one story, which is read once.

use std::ops::Range;
use std::sync::Arc;

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_scenario::sentence::{self, Clause, Sentence};
use gherkinz_scenario::{Feature, Keyword, Scenario, Step, Vocabulary};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::label::Label;
use crate::{DeclarationKind, Heading};

#[derive(Debug, Clone)]
pub struct Story<'a> {
    pub declares: Option<DeclarationKind>,
    /// From its `@operation:` tags.
    pub operations: Vec<&'a str>,
    /// One for each line.
    pub sentences: Vec<Arc<Sentence>>,
    /// How many features tell it.
    pub features: usize,
    /// Never empty. The first is the one that is read.
    pub tellings: Vec<Telling<'a>>,
}

/// One of the scenarios that tell a story.
#[derive(Debug, Clone)]
pub struct Telling<'a> {
    /// Its feature's place, and its own in that.
    pub order: (usize, usize),
    pub feature: &'a Feature,
    pub scenario: &'a Scenario,
    pub heading: Arc<Heading>,
    pub lines: Vec<Line<'a>>,
    /// In the order in which they stand; none if it has its story to itself from the start.
    pub figures: Vec<Figure>,
    /// Faults found before reading, each with the step that it is in.
    pub errors: Vec<(Option<&'a Step>, Diagnostic)>,
}

/// A step, or one of the sentences that the vocabulary puts in its place.
#[derive(Debug, Clone)]
pub struct Line<'a> {
    rewritten: Option<Box<Step>>,
    pub written: &'a Step,
    pub in_background: bool,
}

/// The steps that have been parsed, by their text.
type Sentences = FxHashMap<String, Arc<Sentence>>;

/// A number in which the tellings of one story may differ.
#[derive(Debug, Clone)]
pub struct Figure {
    pub line: usize,
    pub range: Range<usize>,
    digits: i64,
}

impl Line<'_> {
    pub fn step(&self) -> &Step {
        self.rewritten.as_deref().unwrap_or(self.written)
    }
}

impl<'a> Story<'a> {
    fn new(tellings: Vec<Telling<'a>>, parsed: &mut Sentences) -> Self {
        let scenario = tellings[0].scenario;
        Story {
            declares: scenario.declared_kinds().next(),
            operations: scenario.operation_tags().collect(),
            sentences: parse(&tellings[0], parsed),
            features: tellings.chunk_by(|one, other| one.order.0 == other.order.0).count(),
            tellings,
        }
    }

    pub fn first(&self) -> &Telling<'a> {
        &self.tellings[0]
    }

    pub fn lines(&self) -> &[Line<'a>] {
        &self.first().lines
    }

    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.sentences.iter().flat_map(|sentence| sentence.clauses())
    }

    /// A part of a line; the heading if there is no such line.
    pub fn span(&self, line: usize, part: Range<usize>) -> Span {
        match self.lines().get(line) {
            Some(Line { rewritten: None, written, .. }) if !part.is_empty() => {
                written.span_of(part)
            }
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

    /// The digits that a telling has where the first has a number, if they can differ.
    pub fn digits(&self, telling: &Telling<'_>, line: usize, part: &Range<usize>) -> Option<i64> {
        let place = |figure: &Figure| (figure.line, figure.range.start, figure.range.end);
        let at = self.first().figures.binary_search_by_key(&(line, part.start, part.end), place);
        Some(telling.figures[at.ok()?].digits)
    }

    /// Takes out some scenarios, by their order.
    pub fn leave_out(&mut self, faulty: &FxHashSet<(usize, usize)>) -> Vec<Telling<'a>> {
        let left_out: Vec<_> =
            self.tellings.extract_if(.., |one| faulty.contains(&one.order)).collect();
        if !self.tellings.is_empty() && !left_out.is_empty() {
            *self = Story::new(std::mem::take(&mut self.tellings), &mut Sentences::default());
        }
        left_out
    }

    /// One story for each feature that tells it, or if there is only one, for each telling.
    pub fn apart(&self) -> Vec<Story<'a>> {
        let (by_feature, parsed) = (self.features > 1, &mut Sentences::default());
        let parts = self.tellings.chunk_by(|one, other| by_feature && one.order.0 == other.order.0);
        parts.map(|tellings| Story::new(tellings.to_vec(), parsed)).collect()
    }
}

impl Telling<'_> {
    /// A declaration does not inherit the Background, which sets the scene for calls.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        steps_of(self.scenario).map(|(step, _)| step)
    }
}

fn steps_of(scenario: &Scenario) -> impl Iterator<Item = (&Step, bool)> {
    let inherits = scenario.declared_kinds().next().is_none();
    let background = scenario.background.iter().filter(move |_| inherits);
    background.map(|step| (step, true)).chain(scenario.steps.iter().map(|step| (step, false)))
}

pub fn stories<'a>(features: &'a [Feature], vocabulary: &Vocabulary) -> Vec<Story<'a>> {
    // A title names an operation only in a model that has titles such as `Successfully deposit`.
    let mut titles = features.iter().flat_map(|feature| &feature.scenarios).map(|one| &one.title);
    let titles_matter = titles.any(|title| first_words(title).next().is_some_and(has_adverb));
    let of_feature = |(place, feature): (usize, &'a Feature)| {
        let (mut shelf, mut shape) = (Shelf::default(), Shape::default());
        for (at, scenario) in
            feature.scenarios.iter().enumerate().filter(|(_, one)| !is_pending(one))
        {
            let mut telling = tell(feature, scenario, (place, at), vocabulary);
            let is_shared = scenario.declared_kinds().next().is_none() && can_share(&telling);
            if is_shared {
                telling.figures = shape.take_from(&telling, titles_matter);
            }
            shelf.add(is_shared.then_some(&shape), [telling]);
        }
        shelf
    };
    let shelves: Vec<Shelf> = features.par_iter().enumerate().map(of_feature).collect();
    let all = shelves.into_iter().reduce(Shelf::joined).unwrap_or_default();
    let story = |parsed: &mut Sentences, tellings| Story::new(tellings, parsed);
    all.stories.into_par_iter().map_init(Sentences::default, story).collect()
}

/// The tellings of each story, in the order of their first.
#[derive(Default)]
struct Shelf<'a> {
    stories: Vec<Vec<Telling<'a>>>,
    by_shape: FxHashMap<Shape, usize>,
}

impl<'a> Shelf<'a> {
    fn add(&mut self, shape: Option<&Shape>, tellings: impl IntoIterator<Item = Telling<'a>>) {
        if let Some(&home) = shape.and_then(|shape| self.by_shape.get(shape)) {
            return self.stories[home].extend(tellings);
        }
        self.by_shape.extend(shape.map(|shape| (shape.clone(), self.stories.len())));
        self.stories.push(Vec::from_iter(tellings));
    }

    fn joined(mut self, other: Self) -> Self {
        let shapes: FxHashMap<usize, &Shape> =
            other.by_shape.iter().map(|(shape, at)| (*at, shape)).collect();
        for (at, tellings) in other.stories.into_iter().enumerate() {
            self.add(shapes.get(&at).copied(), tellings);
        }
        self
    }
}

/// A title with no steps under it is work still to do.
pub fn is_pending(scenario: &Scenario) -> bool {
    scenario.steps.is_empty() && !scenario.damaged
}

fn parse(telling: &Telling, parsed: &mut Sentences) -> Vec<Arc<Sentence>> {
    let sentence = |line: &Line| {
        let entry = parsed.entry(line.step().text.clone());
        entry.or_insert_with_key(|text| Arc::new(sentence::parse(text))).clone()
    };
    telling.lines.iter().map(sentence).collect()
}

fn tell<'a>(
    feature: &'a Feature,
    scenario: &'a Scenario,
    order: (usize, usize),
    vocabulary: &Vocabulary,
) -> Telling<'a> {
    let (mut lines, mut errors) =
        (Vec::with_capacity(scenario.background.len() + scenario.steps.len()), Vec::new());
    for (written, in_background) in steps_of(scenario) {
        let line = |rewritten| Line { rewritten, written, in_background };
        match vocabulary.rewrite(written) {
            Ok(None) => lines.push(line(None)),
            Ok(Some(steps)) => {
                lines.extend(steps.into_iter().map(|step| line(Some(Box::new(step)))))
            }
            Err(error) => errors.push((Some(written), error)),
        }
    }
    if !scenario.declared_kinds().all_equal() {
        let error = Diagnostic::error("this scenario is tagged as two kinds of declaration");
        errors.push((None, error.at(scenario.span, "").hint("write one scenario for each tag")));
    }

    let heading = Arc::new(Heading {
        title: scenario.title.clone(),
        description: scenario.description.clone(),
        rule: scenario.rule.clone(),
        tags: scenario.own_tags().cloned().collect(),
        span: scenario.span,
        row: scenario.row,
    });
    Telling { order, feature, scenario, heading, lines, figures: Vec::new(), errors }
}

/// The words at the start of a title, which may name the operation.
pub fn title_start(title: &str) -> Label {
    Label::of(first_words(title))
}

fn first_words(title: &str) -> impl Iterator<Item = &str> {
    title.split_whitespace().take(2).filter(|word| word.starts_with(char::is_alphabetic))
}

/// Words in a title that say how a call ends, and come before the verb that names it.
pub const ADVERBS: &str = "successfully unsuccessfully";

fn has_adverb(word: &str) -> bool {
    let is_start = |adverb: &str| {
        word.get(..adverb.len()).is_some_and(|start| start.eq_ignore_ascii_case(adverb))
    };
    ADVERBS.split_ascii_whitespace().any(is_start)
}

fn can_share(telling: &Telling) -> bool {
    let is_plain = |step: &Step| step.table.is_none() && step.doc_string.is_none();
    !telling.scenario.damaged
        && telling.errors.is_empty()
        && telling.lines.iter().all(|line| line.in_background || is_plain(line.step()))
}

/// All that reading depends on, apart from the size of numbers.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Shape {
    /// Scenarios that have the same Background share its memory.
    background: usize,
    text: String,
}

impl Shape {
    /// Becomes the shape of a telling, and gives the numbers that it leaves out.
    fn take_from(
        &mut self,
        Telling { scenario, lines, .. }: &Telling,
        with_title: bool,
    ) -> Vec<Figure> {
        let (text, background) = (&mut self.text, &scenario.background);
        self.background = if background.is_empty() { 0 } else { background.as_ptr().addr() };
        text.clear();
        if with_title {
            first_words(&scenario.title).for_each(|word| text.extend([word, " "]));
        }
        scenario.operation_tags().for_each(|name| text.extend(["\n", name]));
        let mut figures = Vec::with_capacity(lines.len());
        for (at, line) in lines.iter().enumerate().filter(|(_, line)| !line.in_background) {
            let step = line.step();
            text.push_str(match step.keyword {
                Keyword::Given => "\nG",
                Keyword::When => "\nW",
                Keyword::Then => "\nT",
                Keyword::Unknown => "\n*",
            });
            let mut rest = 0;
            for number in sentence::numbers_in(&step.text) {
                text.push_str(&step.text[rest..number.range.start]);
                text.extend(std::iter::repeat_n('\r', 1 + number.decimals as usize));
                rest = number.range.end;
                figures.push(Figure { line: at, range: number.range, digits: number.digits });
            }
            text.push_str(&step.text[rest..]);
            step.placeholders.iter().for_each(|placeholder| text.extend(["\t", &placeholder.name]));
        }
        figures
    }
}
