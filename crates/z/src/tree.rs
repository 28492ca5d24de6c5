//! The Z tree: what is read from LaTeX, what a draft builds, and what is printed.

use crate::{Name, OriginId};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Specification {
    pub paragraphs: Vec<Paragraph>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Paragraph;

/// A predicate, expression or schema expression.
#[derive(Debug, Clone, PartialEq)]
pub struct Formula;

/// One line of a box's predicate part.
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    pub formula: Formula,
    pub origin: Option<OriginId>,
}

/// One line of a declaration part.
#[derive(Debug, Clone, PartialEq)]
pub struct Declaration;

impl Declaration {
    /// `name : set`
    pub fn variable(_name: Name, _set: Formula, _origin: Option<OriginId>) -> Self {
        todo!()
    }

    /// A schema included by its LaTeX name and decoration: `("State", "'")`, `("\\Delta State", "")`.
    pub fn include(_schema: &str, _decoration: &str) -> Self {
        todo!()
    }
}

impl Paragraph {
    /// `[A, B]`
    pub fn given_sets(_names: Vec<Name>) -> Self {
        todo!()
    }

    /// `T ::= a | b`
    pub fn free_type(_name: Name, _constants: Vec<Name>) -> Self {
        todo!()
    }

    /// An `axdef` box.
    pub fn axioms(_declarations: Vec<Declaration>, _lines: Vec<Line>) -> Self {
        todo!()
    }

    /// A `schema` box.
    pub fn schema(_name: Name, _declarations: Vec<Declaration>, _lines: Vec<Line>) -> Self {
        todo!()
    }

    /// `Name \defs A \lor B`
    pub fn disjunction(_name: Name, _cases: Vec<Name>) -> Self {
        todo!()
    }

    /// `Name == \{ declarations | lines \}`, which ProZ does not take for an operation.
    pub fn binding_set(_name: Name, _declarations: Vec<Declaration>, _lines: Vec<Line>) -> Self {
        todo!()
    }
}
