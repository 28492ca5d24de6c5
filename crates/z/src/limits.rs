//! The sizes past which Z is refused.

use gherkinz_diagnostic::Sources;

use crate::{Notation, Term, print_formula, quote, read};

/// How many brackets and other signs a file may have. Each may be a token, and all are held at once.
pub const MAX_SIGNS: usize = 2_000_000;

/// How many names, numbers and other words the Z of a file may have. Its prose does not count.
pub const MAX_WORDS: usize = 2_000_000;

/// How deep a formula may nest. Each operator of `a + b + c` counts, but not `\land` or `\lor`.
pub const MAX_NESTING: usize = 200;

/// How deep a term or a type may nest once abbreviations and schemas are written out.
pub const MAX_EXPANDED_NESTING: usize = 400;

/// How many symbols one predicate or expression may have once it is written out.
pub const MAX_TERM_SIZE: usize = 1_000_000;

/// How many symbols one type may have.
pub const MAX_TYPE_SIZE: usize = 20_000;

/// How many symbols the whole specification may have once it is written out.
pub const MAX_EXPANDED_SIZE: usize = 100_000_000;

/// How many cases a conjunction of disjunctions is multiplied out to. Past this, a disjunction
/// stays one predicate: the meaning is the same, and its cases lose their names.
pub const MAX_CASES: usize = 256;

/// How many errors one run reports.
pub const MAX_ERRORS: usize = 100;

/// Whether a predicate could not be read again once it is written, with the brackets that it needs.
pub fn nests_too_deep(predicate: &Term) -> bool {
    let is_unreadable = || {
        let (mut sources, text) =
            (Sources::default(), print_formula(&quote(predicate), Notation::Latex));
        let file = sources.add("", format!(r"\begin{{zed}} {text} \end{{zed}}"));
        read(&sources, file).is_err()
    };
    predicate.depth() > MAX_EXPANDED_NESTING
        || predicate.depth() > MAX_NESTING / 4 && is_unreadable()
}
