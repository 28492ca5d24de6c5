//! Lines that would start with a keyword but for one slip.
//!
//! Cucumber takes such a line for description wherever one may stand, and so loses a step or a
//! whole scenario without a word.

use gherkinz_diagnostic::{Diagnostic, Span};

use super::dialect::{Dialect, Word};
use super::line::{self, Heading, Kind, Line};
use crate::Keyword;

/// A shorter keyword is one letter away from too many words.
const MIN_MISSPELT_LENGTH: usize = 4;
/// More than any dialect's longest keyword.
const MAX_KEYWORD_BYTES: usize = 128;
/// How many lines of description may part a faulty heading from the step that gives it away.
const LOOK_AHEAD: usize = 30;
/// English words that are one letter away from `When` or `Then`.
const ORDINARY_WORDS: [&str; 12] =
    ["the", "they", "them", "than", "thin", "ten", "teen", "thee", "hen", "wren", "whew", "whey"];
/// English words that are one letter away from `Given`.
const NEAR_GIVEN: [&str; 5] = ["give", "gives", "giver", "liven", "riven"];

pub struct Slip<'a> {
    /// The line as it was meant.
    pub line: Line<'a>,
    fault: Fault,
    written: &'a str,
    meant: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    /// Nothing that prose would start with: `GIVEN`, `Given:`, `scenario:`.
    Form,
    /// `given`.
    LowerCase,
    /// `Gvien`, `Scenaro:`.
    Spelling,
    /// `Give`.
    OtherWord,
    /// `Scenario 1`.
    NoColon,
}

impl<'a> Slip<'a> {
    /// The likeliest slip in a line that starts with no keyword.
    pub fn find(line: &Line<'a>, dialect: &Dialect) -> Option<Self> {
        if line.kind != Kind::Other {
            return None;
        }
        let start = &line.text[..line.text.floor_char_boundary(MAX_KEYWORD_BYTES)];
        let slips = dialect.words.iter().filter_map(|word| {
            let (fault, length) = match word.kind {
                Kind::Heading(_) => in_heading(start, word)?,
                _ => in_step(start, word, dialect.code == "en")?,
            };
            Some((fault, length, word))
        });
        let (fault, length, word) = slips.min_by_key(|&(fault, ..)| fault)?;
        let (written, rest) = line.text.split_at(length);
        let colon = if matches!(word.kind, Kind::Heading(_)) { ":" } else { "" };
        let mut line = *line;
        (line.kind, line.rest) = (word.kind, line::trim_start(rest));
        Some(Self { line, fault, written, meant: format!("{}{colon}", word.text) })
    }

    /// Whether the line is better read as part of the description under `heading`.
    pub fn is_prose(
        &self,
        heading: Heading,
        description: &str,
        after: &[Line<'_>],
        dialect: &Dialect,
    ) -> bool {
        let mut after = after.iter().take(LOOK_AHEAD).filter(|line| !line.is_ignored());
        match self.line.kind {
            Kind::Heading(meant) if meant.has_steps() => {
                let mut kinds = after
                    .map(|line| Slip::find(line, dialect).map_or(line.kind, |slip| slip.line.kind));
                // A list of bullets is no evidence, unless the heading is all but right.
                let before_step = match kinds.find(|kind| *kind != Kind::Other) {
                    Some(Kind::Step(keyword)) => keyword.is_some() || self.fault == Fault::Form,
                    _ => false,
                };
                !before_step || (heading.has_steps() && self.fault == Fault::NoColon)
            }
            Kind::Step(keyword) if heading.has_steps() => {
                self.step_is_prose(keyword, description, after.next(), dialect)
            }
            _ => true,
        }
    }

    fn step_is_prose(
        &self,
        keyword: Option<Keyword>,
        description: &str,
        next: Option<&Line<'_>>,
        dialect: &Dialect,
    ) -> bool {
        let before_given = next.is_some_and(|line| line.kind == Kind::Step(Some(Keyword::Given)));
        let before_prose = next
            .is_some_and(|line| line.kind == Kind::Other && Slip::find(line, dialect).is_none());
        let punctuated = self.line.text.ends_with(['.', ',', ';', '!', '?']);
        let mid_sentence = !description.is_empty() && !description.ends_with(['.', '!', '?', '\n']);
        match (self.fault, keyword) {
            (Fault::Form | Fault::Spelling, _) => false,
            (Fault::LowerCase, None) => !description.is_empty() || before_given || before_prose,
            (Fault::LowerCase, Some(Keyword::Given)) => {
                mid_sentence && (before_prose || (punctuated && before_given))
            }
            (Fault::LowerCase, Some(_)) => {
                before_given || (mid_sentence && (before_prose || punctuated))
            }
            (Fault::OtherWord | Fault::NoColon, _) => punctuated || before_given || before_prose,
        }
    }

    pub fn error(&self) -> Diagnostic {
        let span = self.line.span();
        let start = span.range().start;
        Diagnostic::error(format!("`{}` is not a Gherkin keyword", self.written))
            .at(Span::new(span.file, start..start + self.written.len()), "not a keyword")
            .hint(format!("write `{}`", self.meant))
    }
}

/// The fault, and the length of what stands for the keyword.
fn in_heading(text: &str, word: &Word) -> Option<(Fault, usize)> {
    if let Some((head, colon)) = text.match_indices([':', '：', ';']).next() {
        let (written, meant) = (text[..head].trim_end().to_lowercase(), word.text.to_lowercase());
        if written == meant {
            return Some((Fault::Form, head + colon.len()));
        }
        if is_misspelling(&written, &meant) {
            return Some((Fault::Spelling, head + colon.len()));
        }
    }
    let rest = text.strip_prefix(&word.text)?;
    (!rest.starts_with(char::is_alphabetic)).then_some((Fault::NoColon, word.text.len()))
}

fn in_step(text: &str, word: &Word, english: bool) -> Option<(Fault, usize)> {
    if !word.spaced || word.text == "*" {
        return None;
    }
    let spaces = word.text.matches(' ').count();
    let end = text.match_indices([' ', '\t', '\u{a0}', ':', '：']).nth(spaces);
    let (head, colon) = match end {
        Some((at, mark)) => (&text[..at], if mark.trim().is_empty() { 0 } else { mark.len() }),
        None => (text, 0),
    };
    let (written, meant) = (head.to_lowercase(), word.text.to_lowercase());
    let fault = if written == meant {
        let plain = head == meant && colon == 0;
        // `AND` and `But:` are also ways to stress a word in prose.
        if plain || word.kind == Kind::Step(None) { Fault::LowerCase } else { Fault::Form }
    } else if is_misspelling(&written, &meant) && !ORDINARY_WORDS.contains(&written.as_str()) {
        let is_word = !english || NEAR_GIVEN.contains(&written.as_str());
        if is_word { Fault::OtherWord } else { Fault::Spelling }
    } else if word.kind == Kind::Step(Some(Keyword::Given)) && head.starts_with(&word.text) {
        return Some((Fault::OtherWord, word.text.len()));
    } else {
        return None;
    };
    Some((fault, head.len() + colon))
}

fn is_misspelling(written: &str, meant: &str) -> bool {
    meant.chars().count() >= MIN_MISSPELT_LENGTH
        && written.len().abs_diff(meant.len()) <= size_of::<char>()
        && strsim::osa_distance(written, meant) == 1
}
