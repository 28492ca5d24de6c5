//! What each line looks like, taken alone.

use gherkinz_diagnostic::{FileId, Span};

use super::dialect::Dialect;
use crate::Keyword;

#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub kind: Kind,
    /// With its indentation.
    pub raw: &'a str,
    /// Without the space around it.
    pub text: &'a str,
    /// The end of `text`, after any keyword.
    pub rest: &'a str,
    file: FileId,
    /// Where `text` ends in the file.
    end: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Blank,
    Comment,
    Tags,
    Heading(Heading),
    /// `None` for `And`, `But` and `*`.
    Step(Option<Keyword>),
    Row,
    /// Opens or closes a doc string.
    Fence(&'static str),
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Heading {
    Feature,
    Rule,
    Background,
    Scenario,
    Outline,
    Examples,
}

impl Heading {
    pub fn english(self) -> &'static str {
        match self {
            Self::Feature => "Feature",
            Self::Rule => "Rule",
            Self::Background => "Background",
            Self::Scenario => "Scenario",
            Self::Outline => "Scenario Outline",
            Self::Examples => "Examples",
        }
    }

    pub fn has_steps(self) -> bool {
        matches!(self, Self::Background | Self::Scenario | Self::Outline)
    }
}

impl Line<'_> {
    pub fn span(&self) -> Span {
        Span::new(self.file, self.end - self.text.len()..self.end)
    }

    pub fn rest_span(&self) -> Span {
        Span::new(self.file, self.end - self.rest.len()..self.end)
    }

    pub fn is_ignored(&self) -> bool {
        matches!(self.kind, Kind::Blank | Kind::Comment)
    }
}

pub fn lines<'a>(file: FileId, text: &'a str, dialect: &Dialect) -> impl Iterator<Item = Line<'a>> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]).map(move |line_end| {
        let raw = &text[start..line_end];
        let indented = raw.trim_end_matches(is_space);
        let end = start + indented.len();
        start = line_end + 1;
        let text = trim_start(indented);
        let (kind, rest) = match text.as_bytes() {
            [] => (Kind::Blank, text),
            [b'#', ..] => (Kind::Comment, text),
            [b'@', ..] => (Kind::Tags, text),
            [b'|', ..] => (Kind::Row, text),
            [b'"', b'"', b'"', ..] => (Kind::Fence("\"\"\""), text),
            [b'`', b'`', b'`', ..] => (Kind::Fence("```"), text),
            _ => dialect.split(text).unwrap_or((Kind::Other, text)),
        };
        Line { kind, raw, text, rest, file, end }
    })
}

pub fn trim_start(text: &str) -> &str {
    text.trim_ascii_start().trim_start_matches(is_space)
}

/// A byte-order mark or a zero-width space cannot be seen, so it must not change a line's meaning.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}
