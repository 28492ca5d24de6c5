//! Z as it is written (the tree) and as it is run (the typed core and the machine).
//!
//! Knows no Gherkin, and evaluates nothing.

mod core;
mod print;
mod quote;
mod reserved;
#[allow(dead_code)]
mod toolkit;
#[allow(dead_code)]
pub mod tree;

pub use self::core::*;
pub use print::{
    BoxKind, Item, Layout, Notation, Row, lay_out, print_formula, print_name, print_term,
    print_type,
};
pub use quote::quote;
pub use reserved::{B_RESERVED, FUZZ_RESERVED, PROZ_RESERVED, is_reserved};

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
