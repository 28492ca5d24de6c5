//! A team's own wording, mapped to sentences of the language.

mod pattern;
mod suggest;
mod template;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use gherkinz_diagnostic::{Diagnostic, Span};
use regex::RegexSet;

use self::pattern::{Parameters, Pattern};
use self::template::Template;
use crate::Step;

/// The most entries under `[vocabulary.steps]`.
pub const MAX_VOCABULARY_STEPS: usize = 5_000;
/// Entries are searched in groups, so that the automaton of each stays small.
const GROUP_SIZE: usize = 64;

/// The `[vocabulary]` of `gherkinz.toml`.
#[derive(Debug, Clone, Default)]
pub struct Vocabulary {
    /// Other names for a noun, each with the noun that it means.
    pub nouns: BTreeMap<String, String>,
    /// Other names for a verb, each with the verb that it means.
    pub verbs: BTreeMap<String, String>,
    parameters: Parameters,
    entries: Vec<Entry>,
    /// One set for each group of entries, built on first use.
    groups: OnceLock<Result<Vec<RegexSet>, regex::Error>>,
}

#[derive(Debug, Clone)]
struct Entry {
    pattern: Pattern,
    sentences: Vec<Template>,
    span: Span,
}

impl Vocabulary {
    /// Defines the parameter type `{name}` for later entries: each word as the team writes it,
    /// with what it stands for.
    pub fn add_parameter(
        &mut self,
        name: &str,
        words: &[(String, String)],
        at: Span,
    ) -> Result<(), Diagnostic> {
        self.parameters.define(name, words).map_err(|error| error.at(at, ""))
    }

    /// Makes the steps that match a Cucumber Expression stand for these sentences.
    pub fn add_step(
        &mut self,
        expression: &str,
        sentences: &[String],
        at: Span,
    ) -> Result<(), Diagnostic> {
        if self.entries.len() == MAX_VOCABULARY_STEPS {
            let message = format!("a vocabulary is limited to {MAX_VOCABULARY_STEPS} steps");
            return Err(Diagnostic::error(message).at(at, "one too many"));
        }
        let located = |error: Diagnostic| error.at(at, "");
        let pattern = Pattern::new(expression, &self.parameters).map_err(located)?;
        let sentences = sentences.iter().map(|sentence| Template::new(sentence, &pattern));
        let sentences = sentences.collect::<Result<_, _>>().map_err(located)?;
        self.entries.push(Entry { pattern, sentences, span: at });
        self.groups = OnceLock::new();
        Ok(())
    }

    /// The steps that a step stands for, perhaps none; `None` if no entry matches it.
    pub fn rewrite(&self, step: &Step) -> Result<Option<Vec<Step>>, Diagnostic> {
        let entry = match self.matching(step)?[..] {
            [] => return Ok(None),
            [entry] => entry,
            [first, second, ..] => {
                return Err(Diagnostic::error("two vocabulary entries match this step")
                    .at(step.span, "")
                    .at(first.span, "this one")
                    .at(second.span, "and this one")
                    .hint("reword one of them, or give it a narrower parameter type"));
            }
        };
        let located = |error: Diagnostic| error.at(step.span, "").at(entry.span, "the entry");
        let values = entry.pattern.values(&step.text).map_err(located)?;
        let mut steps = Vec::new();
        for sentence in &entry.sentences {
            let keyword = steps.last().map_or(step.keyword, |before: &Step| before.keyword);
            steps.push(sentence.fill(step, keyword, &values));
        }
        let announces = steps.iter().position(|step| step.text.ends_with(':'));
        let receiver = announces.unwrap_or(steps.len().saturating_sub(1));
        if let Some(receiver) = steps.get_mut(receiver) {
            receiver.table.clone_from(&step.table);
            receiver.doc_string.clone_from(&step.doc_string);
        }
        Ok(Some(steps))
    }

    /// An entry for an unread step, as TOML ready to paste.
    pub fn suggest(step: &Step) -> String {
        suggest::entry(step)
    }

    fn matching(&self, step: &Step) -> Result<Vec<&Entry>, Diagnostic> {
        let groups = self.groups.get_or_init(|| {
            let set =
                |group: &[Entry]| RegexSet::new(group.iter().map(|entry| entry.pattern.source()));
            self.entries.chunks(GROUP_SIZE).map(set).collect()
        });
        let groups = groups.as_ref().map_err(pattern::too_large)?;
        let mut found = Vec::new();
        for (set, group) in groups.iter().zip(self.entries.chunks(GROUP_SIZE)) {
            if set.is_match(&step.text) {
                found.extend(set.matches(&step.text).into_iter().map(|at| &group[at]));
            }
        }
        Ok(found)
    }
}
