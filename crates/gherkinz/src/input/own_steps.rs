//! Keeps the scenarios that gherkinz writes to the steps that a team has step definitions for.

use gherkinz_diagnostic::Span;
use gherkinz_scenario::{Feature, Keyword, Step, Vocabulary};
use itertools::Itertools;

/// Each sentence is tried against each example, so only this many are kept.
const MAX_EXAMPLES: usize = 2_000;

/// Turns sentences back into the steps that a team's vocabulary reads as them.
#[derive(Debug, Clone)]
pub struct OwnSteps {
    vocabulary: Vocabulary,
    /// Steps of the features, each with the one sentence that it stands for.
    examples: Vec<(Step, String)>,
}

impl OwnSteps {
    pub fn new(vocabulary: &Vocabulary, features: &[Feature]) -> Self {
        let scenarios = features.iter().flat_map(|feature| &feature.scenarios);
        let steps = scenarios.flat_map(|it| it.background.iter().chain(&it.steps));
        let steps = steps.unique_by(|step| (step.keyword, &step.text));
        let examples = steps.filter_map(|step| {
            let meaning = sentence(vocabulary, step)?.text;
            Some((step.clone(), meaning))
        });
        Self { vocabulary: vocabulary.clone(), examples: examples.take(MAX_EXAMPLES).collect() }
    }

    /// The same Gherkin with each step restored, also one that is offered in a comment.
    pub fn in_gherkin(&self, gherkin: &str) -> String {
        let mut keyword = Keyword::Given;
        let restored = |line: &str| {
            let step = line.trim_start_matches([' ', '#']).split_once(' ');
            let text;
            (keyword, text) = match step {
                Some(("Given", text)) => (Keyword::Given, text),
                Some(("When", text)) => (Keyword::When, text),
                Some(("Then", text)) => (Keyword::Then, text),
                Some(("And", text)) => (keyword, text),
                _ => return line.to_owned(),
            };
            line[..line.len() - text.len()].to_owned() + &self.step(keyword, text)
        };
        gherkin.split('\n').map(restored).join("\n")
    }

    /// A team's step with the same values, if one is read as this very text; otherwise the text.
    pub fn step(&self, keyword: Keyword, text: &str) -> String {
        let restored = |(example, meaning): &(Step, String)| {
            let candidate = bare(keyword, adapted(&example.text, meaning, text)?, example.span);
            let read = sentence(&self.vocabulary, &candidate)?;
            (read.keyword == keyword && read.text == text).then_some(candidate.text)
        };
        // A team may set a value with one step, and test it with another.
        let (alike, others): (Vec<_>, Vec<_>) =
            self.examples.iter().partition(|(example, _)| example.keyword == keyword);
        alike.into_iter().chain(others).find_map(restored).unwrap_or_else(|| text.to_owned())
    }

    /// The one sentence that the vocabulary reads a call as.
    pub fn meaning_of_call(&self, text: &str, at: Span) -> Option<String> {
        Some(sentence(&self.vocabulary, &bare(Keyword::When, text.to_owned(), at))?.text)
    }
}

fn bare(keyword: Keyword, text: String, span: Span) -> Step {
    Step { keyword, text, span, placeholders: Vec::new(), table: None, doc_string: None }
}

fn sentence(vocabulary: &Vocabulary, step: &Step) -> Option<Step> {
    let only = vocabulary.rewrite(step).ok()??.into_iter().exactly_one().ok()?;
    (only.table.is_none() && only.doc_string.is_none()).then_some(only)
}

/// Changes the words of `step` that differ between its `meaning` and `wanted`, if it has them all.
fn adapted(step: &str, meaning: &str, wanted: &str) -> Option<String> {
    let mut changes = Vec::new();
    for pair in words(meaning).zip_longest(words(wanted)) {
        let (old, new) = pair.both()?;
        if old != new {
            changes.push((words(step).find(|word| *word == old)?, new));
        }
    }
    let changed = |word| changes.iter().find(|(old, _)| *old == word).map_or(word, |it| it.1);
    Some(words(step).map(changed).collect())
}

/// The runs of characters that can make up a value, and the runs between them.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_value = |c: char| c.is_alphanumeric() || matches!(c, '-' | '.' | '_');
    let mut rest = text;
    std::iter::from_fn(move || {
        let kind = is_value(rest.chars().next()?);
        let run;
        (run, rest) = rest.split_at(rest.find(|c| is_value(c) != kind).unwrap_or(rest.len()));
        Some(run)
    })
}
