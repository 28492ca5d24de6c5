//! An outline's `<placeholder>`s.

use std::ops::Range;

use gherkinz_diagnostic::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::{Placeholder, Row, Step};

/// The columns of a table of examples, by name.
#[derive(Default)]
pub struct Columns<'a> {
    names: &'a [String],
    index: FxHashMap<&'a str, usize>,
}

/// Above this many columns, or this length of name, no spelling is suggested.
const MAX_COMPARED: usize = 64;

impl<'a> Columns<'a> {
    pub fn new(header: &'a Row, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut index = FxHashMap::default();
        let mut repeated = None;
        for (at, name) in header.cells.iter().enumerate() {
            if *index.entry(name.as_str()).or_insert(at) != at && !name.is_empty() {
                repeated = Some(name);
            }
        }
        diagnostics.extend(repeated.map(|name| {
            Diagnostic::error(format!("two columns are called `{name}`"))
                .at(header.span, "")
                .hint("give each column a name of its own")
        }));
        Self { names: &header.cells, index }
    }

    /// The first `<name>` in a step that looks like a placeholder but names no column.
    pub fn unknown<'s>(&self, step: &'s Step) -> Option<(&'s str, Span)> {
        let is_unknown = |name: &str| is_name(name) && !self.index.contains_key(name);
        let in_text = bracketed(&step.text).map(|(name, range)| (name, step.span_of(range)));
        let rows = step.table.iter().flat_map(|table| &table.rows);
        let in_cells = rows.flat_map(|row| {
            row.cells.iter().flat_map(|cell| bracketed(cell)).map(|(name, _)| (name, row.span))
        });
        // A doc string is often markup, so there only a near miss counts.
        let in_doc_string = step.doc_string.iter().flat_map(|doc_string| {
            let names = bracketed(&doc_string.text).map(|(name, _)| (name, doc_string.span));
            names.filter(|(name, _)| name.len() > 3 && self.nearest(name).is_some())
        });
        in_text.chain(in_cells).chain(in_doc_string).find(|(name, _)| is_unknown(name))
    }

    /// The column that a name is one slip away from.
    pub fn nearest(&self, name: &str) -> Option<&'a str> {
        if name.len().max(self.names.len()) > MAX_COMPARED {
            return None;
        }
        let name = name.to_lowercase();
        let mut names = self.names.iter().map(String::as_str);
        names.find(|other| {
            other.len() <= MAX_COMPARED && strsim::osa_distance(&name, &other.to_lowercase()) <= 1
        })
    }

    /// Each placeholder in a text, with its value in this row.
    fn values<'t>(
        &self,
        text: &'t str,
        row: &'t Row,
    ) -> impl Iterator<Item = (&'t str, Range<usize>, &'t str)> {
        bracketed(text).filter_map(|(name, range)| {
            Some((name, range, row.cells.get(*self.index.get(name)?)?.as_str()))
        })
    }

    /// At most how many bytes a text takes once it is filled in.
    pub fn filled_size(&self, text: &str, row: &Row) -> usize {
        let sizes =
            self.values(text, row).map(|(.., value)| value.len() + size_of::<Placeholder>());
        sizes.fold(text.len(), usize::saturating_add)
    }

    /// The text with a row's values in it, and where they went.
    pub fn fill(&self, text: &str, row: &Row) -> (String, Vec<Placeholder>) {
        let mut filled = String::with_capacity(text.len());
        let mut placeholders = Vec::new();
        let mut done = 0;
        for (name, range, value) in self.values(text, row) {
            filled.push_str(&text[done..range.start]);
            let start = filled.len();
            filled.push_str(value);
            placeholders.reserve_exact(usize::from(placeholders.is_empty()));
            placeholders.push(Placeholder { name: name.to_owned(), range: start..filled.len() });
            done = range.end;
        }
        filled.push_str(&text[done..]);
        (filled, placeholders)
    }

    pub fn fill_step(&self, step: &Step, row: &Row) -> Step {
        let (text, placeholders) = self.fill(&step.text, row);
        let (mut table, mut doc_string) = (step.table.clone(), step.doc_string.clone());
        let rows = table.iter_mut().flat_map(|table| &mut table.rows);
        let cells = rows.flat_map(|row| &mut row.cells);
        for text in cells.chain(doc_string.iter_mut().map(|doc_string| &mut doc_string.text)) {
            *text = self.fill(text, row).0;
        }
        Step { text, placeholders, table, doc_string, ..*step }
    }
}

/// Each innermost `<…>`: what is inside, and the range of the whole.
fn bracketed(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    let mut done = 0;
    memchr::memchr_iter(b'>', text.as_bytes()).filter_map(move |close| {
        let open = text[done..close].rfind('<').map(|at| done + at);
        done = close + 1;
        open.map(|open| (&text[open + 1..close], open..close + 1))
    })
}

/// Tells `<start balance>` from the middle of `a < b and c > d`.
fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c))
}
