//! Reads each story's sentences as claims and calls, one family of sentences a file.

mod action;
mod argument;
mod change;
mod count;
mod declaration;
mod described;
mod exception;
mod expression;
mod fact;
mod holding;
mod individual;
mod link;
mod linking;
mod measure;
mod membership;
mod named_fact;
mod phrase;
mod quantifier;
mod refusal;
mod report;
mod set;
mod steps;
mod table;
mod value;

use std::ops::Range;

use gherkinz_scenario::english::inflection;
use gherkinz_scenario::sentence::{Phrase, Problem, Sentence};
use gherkinz_scenario::{Step, Vocabulary};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::{Expr, Time};
use super::label::{Key, Label};
use super::lexicon::{Lesson, Lexicon};
use super::plot::{Plot, Stage};
use super::story::Story;
use crate::{Assumption, DeclarationKind};

/// Each reading learns from the one before. Models settle in two or three.
const MAX_READINGS: usize = 6;

type Read<T> = Result<T, Problem>;

/// The vocabulary's other names, by key.
#[derive(Debug, Default)]
pub struct Aliases {
    nouns: FxHashMap<Key, Label>,
    verbs: FxHashMap<Key, Label>,
}

impl Aliases {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let noun = |text: &str| Label::new(text).without("the a an my our your his her its their");
        let verb = |text: &str| match text.split_once(' ') {
            Some((first, rest)) => Label::of([&inflection(&first.to_lowercase()).0, rest]),
            None if text.contains(char::is_uppercase) => Label::new(text),
            None => Label::new(&inflection(text).0),
        };
        Self {
            nouns: vocabulary.nouns.iter().map(|(from, to)| (noun(from).key, noun(to))).collect(),
            verbs: vocabulary.verbs.iter().map(|(from, to)| (verb(from).key, verb(to))).collect(),
        }
    }

    fn noun(&self, label: Label) -> Label {
        self.nouns.get(&label.key).copied().unwrap_or(label)
    }

    fn verb(&self, label: Label) -> Label {
        self.verbs.get(&label.key).copied().unwrap_or(label)
    }
}

/// Reads all the stories again and again, until what they teach about each other stops changing.
pub fn read_all<'a>(
    stories: &'a [Story<'a>],
    aliases: &Aliases,
    seed: &[Lesson],
) -> (Vec<Plot<'a>>, Lexicon) {
    let taught_by = |lessons: &[Vec<Lesson>]| {
        let (mut lexicon, mut seen) = (Lexicon::default(), FxHashSet::default());
        let fresh = seed.iter().chain(lessons.iter().flatten()).filter(|l| seen.insert(**l));
        fresh.for_each(|lesson| lexicon.learn(*lesson));
        lexicon
    };
    let mut lexicon = taught_by(&[]);
    let mut readings = 0;
    loop {
        let (plots, lessons): (Vec<_>, Vec<_>) =
            stories.par_iter().map(|story| steps::read(story, &lexicon, aliases)).unzip();
        let next = taught_by(&lessons);
        readings += 1;
        if next == lexicon || readings == MAX_READINGS {
            return (plots, next);
        }
        lexicon = next;
    }
}

/// Reads one story.
struct Reader<'a, 'r> {
    known: &'r Lexicon,
    aliases: &'r Aliases,
    lessons: Vec<Lesson>,
    plot: Plot<'a>,
    line: usize,
    stage: Stage,
    /// The quantified variables in scope, the innermost last.
    bound: Vec<Expr>,
    /// For each kind, the first two individuals of it that were named.
    cast: FxHashMap<Key, Vec<Expr>>,
    /// How each quoted word was first written.
    spellings: FxHashMap<Key, Key>,
    /// Whom `she` means.
    person: Option<Phrase>,
    /// What `it` means.
    thing: Option<Phrase>,
}

impl<'a> Reader<'a, '_> {
    fn step(&self) -> &'a Step {
        self.plot.story.lines()[self.line].step()
    }

    fn sentence(&self) -> &'a Sentence {
        &self.plot.story.sentences[self.line]
    }

    /// When a sentence's subject is read.
    fn time(&self) -> Time {
        match self.stage {
            Stage::Then | Stage::Declaration(DeclarationKind::Always) => Time::After,
            Stage::Given | Stage::When | Stage::Declaration(_) => Time::Before,
        }
    }

    fn learn(&mut self, lesson: Lesson) {
        self.lessons.push(lesson);
    }

    fn assume(&mut self, text: String, confirmation: String, range: Range<usize>) {
        let span = Some(self.plot.story.span(self.line, range));
        self.plot.assumptions.push(Assumption { text, confirmation, span });
    }

    /// Tries a reading, and forgets what it taught if no form fits.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<Option<T>> {
        let marks = (self.lessons.len(), self.bound.len(), self.plot.assumptions.len());
        match read(self) {
            Err(problem) if problem.is_formless => {
                self.lessons.truncate(marks.0);
                self.bound.truncate(marks.1);
                self.plot.assumptions.truncate(marks.2);
                Ok(None)
            }
            result => result.map(Some),
        }
    }
}

fn formless<T>(range: &Range<usize>) -> Read<T> {
    Err(Problem::formless(range.clone()))
}

/// The words of a phrase, without its values or what is attached to it.
fn words_of(phrase: &Phrase) -> Label {
    Label::of(phrase.words().map(|word| &word.text))
}
