//! Drafts a Z specification from bound scenarios: cases, effects, guards and bounds.
//!
//! Reads no English, and prints no document.

mod result;

pub use result::*;

use gherkinz_bind::Model;
use gherkinz_diagnostic::Diagnostic;

/// Drafts the specification, type checks it, and replays every scenario on it.
pub fn draft(_model: &Model) -> Result<Draft, Vec<Diagnostic>> {
    todo!()
}

/// One error for each assumption and each undeclared noun or word.
pub fn strict_errors(_model: &Model, _draft: &Draft) -> Vec<Diagnostic> {
    todo!()
}

/// What the scenarios leave open, the most useful first.
pub fn questions(_model: &Model, _draft: &Draft) -> Vec<Question> {
    todo!()
}
