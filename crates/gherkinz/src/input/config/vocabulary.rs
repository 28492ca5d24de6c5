//! The `[vocabulary]` tables of `gherkinz.toml`.

use std::collections::BTreeMap;

use gherkinz_diagnostic::{FileId, Span};
use gherkinz_scenario::{Located, ParameterEntry, StepEntry, VocabularySource};
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use super::Strings;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct VocabularyTable {
    steps: BTreeMap<Spanned<String>, Spanned<Strings>>,
    parameters: BTreeMap<Spanned<String>, Words>,
    nouns: BTreeMap<String, String>,
    verbs: BTreeMap<String, String>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a list of words, or a table of words and their meanings")]
enum Words {
    Plain(Vec<String>),
    Translated(BTreeMap<String, String>),
}

impl VocabularyTable {
    /// These entries, and those of `shared` that they do not replace.
    pub fn over(self, shared: &Self) -> Self {
        let mut both = shared.clone();
        both.steps.extend(self.steps);
        both.parameters.extend(self.parameters);
        both.nouns.extend(self.nouns);
        both.verbs.extend(self.verbs);
        both
    }

    pub fn into_source(self, file: FileId) -> VocabularySource {
        let located =
            |text: &String, range| Located { text: text.clone(), span: Span::new(file, range) };
        let written = self.steps.iter().sorted_by_key(|(pattern, _)| pattern.span().start);
        let steps = written.map(|(pattern, sentences)| StepEntry {
            pattern: located(pattern.get_ref(), pattern.span()),
            sentences: (sentences.get_ref().as_slice().iter())
                .map(|sentence| located(sentence, sentences.span()))
                .collect(),
        });
        let parameters = self.parameters.into_iter().map(|(name, words)| ParameterEntry {
            name: located(name.get_ref(), name.span()),
            words: match words {
                Words::Plain(words) => words.into_iter().map(|word| (word.clone(), word)).collect(),
                Words::Translated(words) => words.into_iter().collect(),
            },
        });
        VocabularySource {
            steps: steps.collect(),
            parameters: parameters.collect(),
            nouns: self.nouns,
            verbs: self.verbs,
        }
    }
}
