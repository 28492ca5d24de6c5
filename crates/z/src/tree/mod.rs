//! The Z tree: what is read from LaTeX, what a draft builds, and what is printed.
//!
//! Two trees are equal when they say the same: places and origins are not compared.

mod build;
mod formula;

pub use formula::*;

use gherkinz_diagnostic::Span;

use crate::{Name, OriginId};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Specification {
    pub paragraphs: Vec<Paragraph>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Paragraph {
    /// `[A, B]`
    GivenSets(Vec<Symbol>),
    /// `T ::= a | b \ldata S \rdata`
    FreeType { name: Symbol, branches: Vec<(Symbol, Option<Formula>)> },
    /// An `axdef` box or, with formal parameters, a `gendef` box.
    Axioms { formals: Vec<Symbol>, text: SchemaText },
    /// A `schema` box.
    Schema { name: Symbol, formals: Vec<Symbol>, text: SchemaText },
    /// `Name \defs body`
    Definition { name: Symbol, formals: Vec<Symbol>, body: Formula },
    /// `name == body`
    Abbreviation { name: Symbol, formals: Vec<Symbol>, body: Formula },
    /// A predicate about the global constants.
    Constraint(Formula),
    /// `Schema \vdash claim`, which is type checked and constrains nothing.
    Conjecture { schema: Formula, claim: Formula },
    /// `%%keyword words`
    Directive { keyword: Name, words: Vec<Symbol> },
}

/// Declarations, and the predicates that constrain them.
#[derive(Debug, Clone, PartialEq)]
pub struct SchemaText {
    pub declarations: Vec<Declaration>,
    pub lines: Vec<Line>,
}

/// One line of a box's predicate part.
#[derive(Debug, Clone)]
pub struct Line {
    pub formula: Formula,
    pub origin: Option<OriginId>,
}

/// One line of a declaration part.
#[derive(Debug, Clone)]
pub struct Declaration {
    pub declared: Declared,
    pub origin: Option<OriginId>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Declared {
    /// `x, y : set`
    Variables(Vec<Symbol>, Formula),
    Schema(SchemaReference),
}

/// Where something stands in a file. Drafted Z stands nowhere.
#[derive(Debug, Clone, Copy, Default)]
pub struct Place(pub Option<Span>);

impl PartialEq for Place {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl PartialEq for Line {
    fn eq(&self, other: &Self) -> bool {
        self.formula == other.formula
    }
}

impl PartialEq for Declaration {
    fn eq(&self, other: &Self) -> bool {
        self.declared == other.declared
    }
}

impl Place {
    /// The smallest place that covers both.
    #[must_use]
    pub fn to(self, other: Place) -> Place {
        Place(self.0.zip(other.0).map(|(first, last)| first.to(last)))
    }
}

impl From<Place> for Option<Span> {
    fn from(place: Place) -> Self {
        place.0
    }
}

impl Paragraph {
    /// The name of the schema, abbreviation or free type that it defines.
    pub fn name(&self) -> Option<Name> {
        match self {
            Self::FreeType { name, .. }
            | Self::Schema { name, .. }
            | Self::Definition { name, .. }
            | Self::Abbreviation { name, .. } => Some(name.name),
            Self::GivenSets(_)
            | Self::Axioms { .. }
            | Self::Constraint(_)
            | Self::Conjecture { .. }
            | Self::Directive { .. } => None,
        }
    }
}
