//! The ways to split an objective, one to a file. `choose` picks those that suit a predicate.

pub mod boundary;
pub mod choose;
pub mod custom;
pub mod dnf;
pub mod extension;
pub mod free_type;
pub mod guard;
pub mod quantifier;
pub mod ranges;
pub mod standard;

use gherkinz_z::{Op, Term};

pub use standard::OPERATORS;

/// What made an objective.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tactic {
    /// The root of the calls that the specification allows.
    Valid,
    /// The root of those that it does not.
    Invalid,
    Dnf,
    Standard,
    FreeType,
    Ranges,
    Boundary,
    Extension,
    Quantifier,
    Guard,
    Custom,
}

impl Tactic {
    /// What stands for it in an objective's name.
    pub fn code(self) -> &'static str {
        self.names().0
    }

    /// What the command line calls it.
    pub fn name(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Valid => ("VIS", "valid"),
            Self::Invalid => ("IIS", "invalid"),
            Self::Dnf => ("DNF", "dnf"),
            Self::Standard => ("SP", "standard"),
            Self::FreeType => ("FT", "free-type"),
            Self::Ranges => ("NR", "ranges"),
            Self::Boundary => ("BV", "boundary"),
            Self::Extension => ("SE", "extension"),
            Self::Quantifier => ("QU", "quantifier"),
            Self::Guard => ("GF", "guard"),
            Self::Custom => ("UP", "custom"),
        }
    }
}

/// One use of a tactic.
#[derive(Debug, Clone)]
pub struct Partition {
    pub tactic: Tactic,
    pub classes: Vec<Class>,
}

/// The makings of an [`Objective`](super::Objective).
#[derive(Debug, Clone, Default)]
pub struct Class {
    pub conditions: Vec<Term>,
    /// Where it is not all the conditions.
    pub summary: Option<Vec<Term>>,
    pub preferred: Vec<Term>,
}

impl Partition {
    fn new(tactic: Tactic, classes: impl IntoIterator<Item = Vec<Term>>) -> Self {
        Self { tactic, classes: classes.into_iter().map(Class::new).collect() }
    }
}

impl Class {
    pub fn new(conditions: impl IntoIterator<Item = Term>) -> Self {
        Self { conditions: conditions.into_iter().collect(), ..Self::default() }
    }
}

/// `term + by`, as one would write it.
fn shifted(term: &Term, by: i64) -> Term {
    match term.as_int().and_then(|value| value.checked_add(by)) {
        Some(value) => Term::int(value),
        None if by == 0 => term.clone(),
        None => Term::binary(term, if by < 0 { Op::Sub } else { Op::Add }, &Term::int(by.abs())),
    }
}
