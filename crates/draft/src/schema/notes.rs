//! What a draft assumes, and warns of.

use gherkinz_bind::{Assumption, capitalised};
use gherkinz_diagnostic::{Diagnostic, Span};

#[derive(Default)]
pub struct Notes {
    pub assumptions: Vec<Assumption>,
    pub warnings: Vec<Diagnostic>,
}

impl Notes {
    /// Gives the assumption's place in the list.
    pub fn assume(&mut self, text: String, confirmation: String, span: Option<Span>) -> usize {
        self.assumptions.push(Assumption { text, confirmation, span });
        self.assumptions.len() - 1
    }

    /// An assumption that is also worth a warning, because the draft is weaker than it looks.
    pub fn doubt(&mut self, text: String, span: Span, hint: &str) -> usize {
        let assumption = self.assume(format!("{}.", capitalised(&text)), String::new(), Some(span));
        self.warnings.push(Diagnostic::warning(text).at(span, "one of the examples").hint(hint));
        assumption
    }

    /// Gives how far the other's assumptions have moved.
    pub fn append(&mut self, other: Notes) -> usize {
        let offset = self.assumptions.len();
        self.assumptions.extend(other.assumptions);
        self.warnings.extend(other.warnings);
        offset
    }
}
