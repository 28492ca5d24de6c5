//! Refuses what is too large to read, before the memory for it is taken.

use std::sync::atomic::{AtomicUsize, Ordering};

use gherkinz_diagnostic::{Diagnostic, Span};

use super::line::{Kind, Line};

/// The most lines in a feature file.
pub const MAX_LINES: usize = 1_000_000;
const MAX_LINE_BYTES: usize = 1 << 20;
/// The most bars of tables and tags in a file. Each takes far more room in memory than in the text.
const MAX_MARKS: usize = 3_000_000;
/// The most memory that a model's scenarios may take, with outlines expanded and tags and
/// backgrounds handed down.
const MAX_EXPANDED_BYTES: usize = 256 << 20;

/// How much of [`MAX_EXPANDED_BYTES`] the files of one model have asked for.
#[derive(Default)]
pub struct Room(AtomicUsize);

impl Room {
    pub fn take(&self, bytes: usize, span: Span) -> Result<(), Diagnostic> {
        self.0.fetch_add(bytes.min(MAX_EXPANDED_BYTES + 1), Ordering::Relaxed);
        if !self.is_exceeded() {
            return Ok(());
        }
        let limit = MAX_EXPANDED_BYTES >> 20;
        Err(Diagnostic::error(format!("the scenarios expand to more than {limit} MiB"))
            .at(span, "the limit is passed here")
            .hint("use fewer rows of examples, or split the model"))
    }

    pub fn is_exceeded(&self) -> bool {
        self.0.load(Ordering::Relaxed) > MAX_EXPANDED_BYTES
    }
}

pub fn check(lines: &[Line<'_>]) -> Result<(), Diagnostic> {
    let too_many = |line: &Line<'_>, what| {
        let error = Diagnostic::error(format!("this file has more than {what}"));
        Err(error.at(line.span(), "").hint("split it into several files"))
    };
    if let Some(surplus) = lines.get(MAX_LINES) {
        return too_many(surplus, format!("{MAX_LINES} lines"));
    }
    let mut marks = 0;
    for line in lines {
        if line.text.len() > MAX_LINE_BYTES {
            let message = format!("this line is longer than {} MiB", MAX_LINE_BYTES >> 20);
            return Err(Diagnostic::error(message).at(line.span(), "").hint("split the line"));
        }
        marks += match line.kind {
            Kind::Row => line.text.matches('|').count(),
            Kind::Tags => line.text.matches('@').count(),
            _ => 0,
        };
        if marks > MAX_MARKS {
            return too_many(line, format!("{MAX_MARKS} tags and bars of tables"));
        }
    }
    Ok(())
}
