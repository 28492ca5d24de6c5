//! A sentence on the right of a vocabulary entry.

use gherkinz_diagnostic::Diagnostic;
use itertools::Itertools;

use super::pattern::{Pattern, Value};
use crate::{Keyword, Placeholder, Step};

#[derive(Debug, Clone)]
pub struct Template {
    /// If the sentence starts with one.
    keyword: Option<Keyword>,
    parts: Vec<Part>,
}

#[derive(Debug, Clone)]
enum Part {
    Text(String),
    /// The value of a parameter, by its place in the expression.
    Value(usize),
}

impl Template {
    pub fn new(sentence: &str, pattern: &Pattern) -> Result<Self, Diagnostic> {
        let sentence = sentence.trim();
        let (keyword, mut rest) = match sentence.split_once(' ') {
            Some(("Given", rest)) => (Some(Keyword::Given), rest),
            Some(("When", rest)) => (Some(Keyword::When), rest),
            Some(("Then", rest)) => (Some(Keyword::Then), rest),
            Some(("And" | "But", rest)) => (None, rest),
            _ => (None, sentence),
        };
        if rest.is_empty() {
            return Err(Diagnostic::error("this entry's sentence is empty")
                .hint("write a sentence, or `[]` to ignore the step"));
        }
        let mut parts = Vec::new();
        while let Some((before, after)) = rest.split_once('{') {
            let (name, after) = after.split_once('}').ok_or_else(|| {
                Diagnostic::error("a `{` in this entry's sentence is never closed")
                    .hint("write `{1}` for the first value")
            })?;
            parts.extend([Part::Text(before.to_owned()), Part::Value(slot(name, pattern)?)]);
            rest = after;
        }
        parts.push(Part::Text(rest.to_owned()));
        Ok(Self { keyword, parts })
    }

    /// The sentence as a step that stands in the place of `original`.
    pub fn fill(&self, original: &Step, keyword: Keyword, values: &[Value]) -> Step {
        let mut text = String::new();
        let mut placeholders = Vec::new();
        for part in &self.parts {
            match part {
                Part::Text(fixed) => text += fixed,
                Part::Value(at) => {
                    let value = &values[*at];
                    let meant = match text.matches('"').count() % 2 {
                        0 => &value.text,
                        _ => value.text.trim_matches('"'),
                    };
                    placeholders.extend(moved_placeholders(original, value, meant, text.len()));
                    text += meant;
                }
            }
        }
        let keyword = self.keyword.unwrap_or(keyword);
        Step { keyword, text, span: original.span, placeholders, table: None, doc_string: None }
    }
}

/// An outline's placeholders name inputs, so they follow their values into the new sentence.
fn moved_placeholders(
    original: &Step,
    value: &Value,
    meant: &str,
    start: usize,
) -> impl Iterator<Item = Placeholder> {
    let Value { range, .. } = value;
    let is_verbatim = original.text[range.clone()] == *meant;
    let inside = original.placeholders.iter().filter(|placeholder| {
        range.start <= placeholder.range.start && placeholder.range.end <= range.end
    });
    inside.map(move |Placeholder { name, range: old }| {
        let within = match is_verbatim {
            true => old.start - range.start..old.end - range.start,
            false => 0..meant.len(),
        };
        Placeholder { name: name.clone(), range: start + within.start..start + within.end }
    })
}

/// `{2}` is the second parameter, and `{int}` the only one of that type.
fn slot(name: &str, pattern: &Pattern) -> Result<usize, Diagnostic> {
    let count = pattern.slots.len();
    let found = match name.parse::<usize>() {
        Ok(place) => place.checked_sub(1).filter(|&at| at < count),
        Err(_) => pattern.slots.iter().positions(|slot| slot.type_name == name).exactly_one().ok(),
    };
    found.ok_or_else(|| {
        let hint = match count {
            0 => "put a parameter such as `{int}` in the expression".to_owned(),
            _ => format!("write {}", (1..=count).map(|at| format!("`{{{at}}}`")).join(" or ")),
        };
        Diagnostic::error(format!("`{{{name}}}` does not name one parameter of this entry"))
            .hint(hint)
    })
}
