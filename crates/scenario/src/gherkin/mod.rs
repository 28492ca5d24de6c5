//! The one module that knows the `gherkin` crate.
//!
//! The crate is quadratic in the length of its input, stops at the first error and misreads some
//! valid files, so it never sees a file as written. `layout` checks the lines and reports every one
//! that is out of place; `parse` hands the crate small canonical pieces of the rest; `expand` turns
//! its trees into scenarios.

mod dialect;
mod expand;
mod layout;
mod line;
mod parse;
mod placeholder;
mod size;
mod slip;
mod table;
mod tag_filter;

use gherkinz_diagnostic::{Diagnostic, FileId, Sources};
use rayon::prelude::*;

use self::parse::Parser;
use self::size::{MAX_LINES, Room};
pub use self::tag_filter::TagFilter;
use crate::Feature;

/// A file with more errors and warnings than this is given up.
const MAX_MESSAGES: usize = 10_000;

/// Reads as much of a feature file as it can. A file with no `Feature:` in it gives `None`.
pub fn read_feature(sources: &Sources, file: FileId) -> (Option<Feature>, Vec<Diagnostic>) {
    read_within(sources, file, &Room::default(), &mut Parser::default())
}

/// Reads the files of one model, which share one limit of size.
pub fn read_features(sources: &Sources, files: &[FileId]) -> (Vec<Feature>, Vec<Diagnostic>) {
    let room = Room::default();
    let read = |parser: &mut Parser, &file| {
        (!room.is_exceeded()).then(|| read_within(sources, file, &room, parser))
    };
    let (features, diagnostics): (Vec<_>, Vec<_>) =
        files.par_iter().map_init(Parser::default, read).flatten_iter().unzip();
    if !room.is_exceeded() {
        return (features.into_iter().flatten().collect(), diagnostics.concat());
    }
    drop(features);
    // Read in turn, the same line passes the limit in every run.
    let (room, parser) = (Room::default(), &mut Parser::default());
    let mut faults = files.iter().map(|&file| read_within(sources, file, &room, parser).1);
    (Vec::new(), faults.find(|_| room.is_exceeded()).unwrap_or_default())
}

fn read_within(
    sources: &Sources,
    file: FileId,
    room: &Room,
    parser: &mut Parser,
) -> (Option<Feature>, Vec<Diagnostic>) {
    let text = &sources.get(file).text;
    let dialect = match dialect::Dialect::of_file(file, text) {
        Ok(dialect) => dialect,
        Err(error) => return (None, vec![error]),
    };
    let lines: Vec<_> = line::lines(file, text, &dialect).take(MAX_LINES + 1).collect();
    if let Err(error) = size::check(&lines) {
        return (None, vec![error]);
    }
    let mut diagnostics = Vec::new();
    let blocks = layout::blocks(&lines, &dialect, &mut diagnostics);
    let feature = expand::feature(&blocks, &dialect, room, parser, &mut diagnostics);
    let is_given_up = diagnostics.len() > MAX_MESSAGES;
    diagnostics.sort_by_key(Diagnostic::span);
    diagnostics.dedup();
    if is_given_up {
        let error = Diagnostic::error("this file has too many faults to be read to its end");
        let last = diagnostics.last().and_then(Diagnostic::span);
        diagnostics.push(error.at(last, "").hint("mend those above"));
        return (None, diagnostics);
    }
    (feature, diagnostics)
}
