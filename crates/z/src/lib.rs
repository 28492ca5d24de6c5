//! Z as it is written (the tree) and as it is run (the typed core and the machine).
//!
//! Knows no Gherkin, and evaluates nothing.

mod core;
pub mod tree;

pub use self::core::*;

use gherkinz_diagnostic::{Diagnostic, FileId, Sources};

/// Reads the Z paragraphs of a LaTeX file.
pub fn read(_sources: &Sources, _file: FileId) -> Result<tree::Specification, Vec<Diagnostic>> {
    todo!()
}

/// Type checks a specification and finds its state, `Init` and operations by ProZ's rules.
pub fn elaborate(_specification: &tree::Specification) -> Result<Machine, Vec<Diagnostic>> {
    todo!()
}

/// Reads and type checks one predicate, in LaTeX, over the given types and variables.
pub fn read_predicate(
    _text: &str,
    _at: gherkinz_diagnostic::Span,
    _types: &[TypeDefinition],
    _variables: &[Variable],
) -> Result<Term, Vec<Diagnostic>> {
    todo!()
}

/// Writes a core term as a formula that elaborates back to it.
pub fn quote(_term: &Term) -> tree::Formula {
    todo!()
}

/// The symbols that a formula is printed with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Latex,
    Unicode,
}

/// Prints a core term on one line.
pub fn print_term(term: &Term, _notation: Notation) -> String {
    format!("{term:?}")
}
