//! A feature file with its outlines expanded and its backgrounds and tags handed down.

use std::ops::Range;
use std::sync::Arc;

use gherkinz_diagnostic::{FileId, Span};

#[derive(Debug, Clone)]
pub struct Feature {
    pub file: FileId,
    pub title: String,
    pub description: String,
    /// The code of its Gherkin dialect, such as `en`.
    pub language: String,
    pub scenarios: Vec<Scenario>,
}

/// A scenario, or one row of an outline.
#[derive(Debug, Clone)]
pub struct Scenario {
    pub title: String,
    pub description: String,
    /// The title of the enclosing `Rule`.
    pub rule: Option<String>,
    /// Without `@`; the feature's first, the examples' last.
    pub tags: Vec<String>,
    /// The heading's line, which the rows of an outline share.
    pub span: Span,
    /// The row of examples that it was expanded from.
    pub row: Option<Span>,
    /// The feature's background, then the rule's.
    pub background: Arc<[Step]>,
    /// How many steps of `background` are the feature's.
    pub rule_background_from: usize,
    pub steps: Vec<Step>,
    /// Whether an error was reported within it, so that steps may be missing.
    pub damaged: bool,
}

#[derive(Debug, Clone)]
pub struct Step {
    /// For `And`, `But` and `*`, that of the step before; `Unknown` if there is none.
    pub keyword: Keyword,
    /// Without the keyword, and with an outline's values filled in.
    pub text: String,
    /// The text as it stands in the file.
    pub span: Span,
    /// Where an outline's values went in `text`.
    pub placeholders: Vec<Placeholder>,
    pub table: Option<Table>,
    pub doc_string: Option<DocString>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Keyword {
    Given,
    When,
    Then,
    Unknown,
}

#[derive(Debug, Clone)]
pub struct Placeholder {
    pub name: String,
    pub range: Range<usize>,
}

#[derive(Debug, Clone)]
pub struct Table {
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone)]
pub struct Row {
    pub cells: Vec<String>,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct DocString {
    pub text: String,
    pub span: Span,
}

impl Step {
    /// The place in the file of a part of `text`; the whole step if `text` differs from the file.
    pub fn span_of(&self, part: Range<usize>) -> Span {
        let whole = self.span.range();
        if self.placeholders.is_empty() && whole.len() == self.text.len() {
            Span::new(self.span.file, whole.start + part.start..whole.start + part.end)
        } else {
            self.span
        }
    }
}
