//! A finished draft, as the renderers see it.

use std::ops::Range;
use std::sync::Arc;

use gherkinz_bind::{Assumption, Heading};
use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_engine::Bounds;
use gherkinz_z::tree::Specification;
use gherkinz_z::{Machine, Name, OriginId, Term};

#[derive(Debug, Clone)]
pub struct Draft {
    pub specification: Specification,
    /// Covers the specification's paragraphs, in order.
    pub sections: Vec<Section>,
    pub machine: Machine,
    /// Sizes of the given sets that are large enough for every scenario.
    pub bounds: Bounds,
    pub origins: Vec<Origin>,
    /// Those of reading, then those of drafting.
    pub assumptions: Vec<Assumption>,
    /// Where no rule was found, or the search ran out of budget.
    pub warnings: Vec<Diagnostic>,
}

impl Draft {
    pub fn origin(&self, id: OriginId) -> &Origin {
        &self.origins[id.0 as usize]
    }
}

#[derive(Debug, Clone)]
pub struct Section {
    pub kind: SectionKind,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SectionKind {
    Types,
    Constants,
    State,
    Init,
    /// `Invariant`, `Always…` and `Reachable…`.
    Properties,
    Scope,
    Operation(Name),
}

/// Paragraphs that are shown together, with the scenarios behind them.
#[derive(Debug, Clone)]
pub struct Block {
    pub paragraphs: Range<usize>,
    /// Each once, in file order; an outline counts as one.
    pub scenarios: Arc<[Arc<Heading>]>,
}

/// Where a predicate or a declaration came from.
#[derive(Debug, Clone)]
pub struct Origin {
    pub kind: OriginKind,
    /// The schema in which it stands; `None` for an axiom.
    pub schema: Option<Name>,
    pub operation: Option<Name>,
    /// For a declaration `x : S`, `x ∈ S`.
    pub term: Term,
    /// Each once, in file order; an outline counts as one.
    pub scenarios: Arc<[Arc<Heading>]>,
    /// The steps that state it, or that it was inferred from.
    pub steps: Vec<Span>,
    /// For an inferred predicate, its place in [`Draft::assumptions`].
    pub assumption: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OriginKind {
    Stated,
    Inferred,
    /// Follows from silence: an unchanged variable or an unmentioned output.
    Frame,
}
