//! The `[vocabulary]` tables of `gherkinz.toml`.

use std::collections::BTreeMap;

use gherkinz_diagnostic::{Diagnostic, FileId, Span};
use gherkinz_scenario::Vocabulary;
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use super::file::Strings;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct VocabularyTable {
    steps: BTreeMap<Spanned<String>, Strings>,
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

    /// The vocabulary of the entries that are sound, and what is wrong with the others.
    pub fn build(self, file: FileId) -> (Vocabulary, Vec<Diagnostic>) {
        let mut vocabulary = Vocabulary::default();
        (vocabulary.nouns, vocabulary.verbs) = (self.nouns, self.verbs);
        let mut errors = Vec::new();
        for (name, words) in self.parameters {
            let words = match words {
                Words::Plain(words) => words.into_iter().map(|word| (word.clone(), word)).collect(),
                Words::Translated(words) => words.into_iter().collect_vec(),
            };
            let at = Span::new(file, name.span());
            errors.extend(vocabulary.add_parameter(name.get_ref(), &words, at).err());
        }
        for (pattern, sentences) in self.steps.iter().sorted_by_key(|(key, _)| key.span().start) {
            let at = Span::new(file, pattern.span());
            errors.extend(vocabulary.add_step(pattern.get_ref(), sentences.as_slice(), at).err());
        }
        (vocabulary, errors)
    }
}
