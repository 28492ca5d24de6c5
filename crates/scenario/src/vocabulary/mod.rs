//! A team's own wording, mapped to sentences of the language.

use std::collections::BTreeMap;

/// The `[vocabulary]` of `gherkinz.toml`.
#[derive(Debug, Clone, Default)]
pub struct Vocabulary {
    /// Other names for a noun, each with the noun that it means.
    pub nouns: BTreeMap<String, String>,
    /// Other names for a verb, each with the verb that it means.
    pub verbs: BTreeMap<String, String>,
}

impl Vocabulary {
    /// The steps that a step stands for, perhaps none; `None` if no entry matches it.
    pub fn rewrite(
        &self,
        _step: &crate::Step,
    ) -> Result<Option<Vec<crate::Step>>, gherkinz_diagnostic::Diagnostic> {
        Ok(None)
    }

    /// An entry for an unread step, as TOML ready to paste.
    pub fn suggest(_step: &crate::Step) -> String {
        String::new()
    }
}
