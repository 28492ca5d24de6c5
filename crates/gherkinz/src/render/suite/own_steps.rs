//! Keeps derived scenarios to the steps that a team has step definitions for.

use gherkinz_bind::Model;
use gherkinz_bind::wording::Wording;
use gherkinz_scenario::{Feature, Step, Vocabulary};
use itertools::Itertools;

use crate::input::Loaded;

/// Each sentence is tried against each example, so only this many are kept.
const MAX_EXAMPLES: usize = 2_000;

/// The model's wording, with each result in a step of its own.
pub fn wording(model: &Model, loaded: &Loaded) -> Wording {
    Wording::of_model(model).checked_on(loaded.machine()).spelled_out()
}

/// Turns sentences back into the steps that a team's vocabulary reads as them.
pub struct OwnSteps<'a> {
    vocabulary: &'a Vocabulary,
    /// Steps of the features, each with the one sentence that it stands for.
    examples: Vec<(&'a Step, String)>,
}

impl<'a> OwnSteps<'a> {
    pub fn new(vocabulary: &'a Vocabulary, features: &'a [Feature]) -> Self {
        let scenarios = features.iter().flat_map(|feature| &feature.scenarios);
        let steps = scenarios.flat_map(|it| it.background.iter().chain(&it.steps));
        let steps = steps.unique_by(|step| &step.text);
        let examples = steps.filter_map(|step| Some((step, sentence(vocabulary, step)?)));
        Self { vocabulary, examples: examples.take(MAX_EXAMPLES).collect() }
    }

    /// Replaces the text by a team's step with the same values, if that is read as this very text.
    pub fn restore(&self, text: &mut String) {
        let restored = self.examples.iter().find_map(|(step, meaning)| {
            let (old, new) = (words(meaning).collect_vec(), words(text).collect_vec());
            let changes = old
                .iter()
                .copied()
                .zip(new.iter().copied())
                .filter(|(old, new)| old != new)
                .collect_vec();
            let changed =
                |word| changes.iter().find(|(old, _)| *old == word).map_or(word, |it| it.1);
            let text_of_step =
                (old.len() == new.len()).then(|| words(&step.text).map(changed).collect())?;
            let candidate =
                Step { text: text_of_step, placeholders: Vec::new(), ..(*step).clone() };
            (sentence(self.vocabulary, &candidate)? == *text).then_some(candidate.text)
        });
        if let Some(restored) = restored {
            *text = restored;
        }
    }
}

fn sentence(vocabulary: &Vocabulary, step: &Step) -> Option<String> {
    let only = vocabulary.rewrite(step).ok()??.into_iter().exactly_one().ok()?;
    (only.table.is_none() && only.doc_string.is_none()).then_some(only.text)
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
