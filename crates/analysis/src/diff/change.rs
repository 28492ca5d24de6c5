//! The kinds of change, and the examples that show them.

use gherkinz_engine::{Binding, Trace};
use gherkinz_z::{Name, Term};

use super::Side;

#[derive(Debug, Clone)]
pub struct Change {
    pub kind: Kind,
    /// The operation, by its new name if it has two.
    pub operation: Option<Name>,
    pub detail: Detail,
}

#[derive(Debug, Clone)]
pub enum Detail {
    /// A sentence, for a change to a declaration.
    Text(String),
    Example(Box<Example>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    NowAllows,
    NoLongerAllows,
    NowGives,
    /// A call that had no outcome is answered with a refusal.
    NowRefuses,
    NoLongerRefuses,
    OperationAdded,
    OperationRemoved,
    Predicate(Subject, Shift),
    /// A rule differs only for values that one version's units cannot express.
    FinerRule,
    /// A state variable, input or output is new, gone or measures something else.
    Variable,
    /// A `Reachable…` schema is new or gone.
    Goal,
    Constant,
    Type,
    Renamed,
    /// The same quantity is counted in larger or smaller steps.
    Units,
    Bounds,
}

/// A predicate that is compared as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    State,
    Init,
    Invariant,
    Always,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shift {
    Weaker,
    Stronger,
    /// Not known to be either.
    Changed,
}

/// A state, or a call in a state, on which the versions disagree.
#[derive(Debug, Clone)]
pub struct Example {
    /// The version that allows its own trace, which the other does not.
    pub side: Side,
    /// In each version's own names. One with no outcome for the call has no step.
    pub traces: [Trace; 2],
    /// The call's inputs in each version, also where it has no outcome.
    pub inputs: [Binding; 2],
    /// The values of the state variables and inputs that only that version has.
    pub own_values: [Vec<Term>; 2],
    /// For an `Always…` property, the state after, on `side`.
    pub after: Binding,
    pub reach: Reach,
    /// Whether an input lies outside the range that one version was drafted with.
    pub is_beyond_bounds: bool,
}

/// Whether a run from `Init` leads to an example. The most telling answer is the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Reachable { calls: usize, side: Side },
    Unknown,
    Unreachable,
}

impl Change {
    pub fn example(&self) -> Option<&Example> {
        if let Detail::Example(example) = &self.detail { Some(example) } else { None }
    }
}

impl Example {
    /// The case that each version takes.
    pub fn cases(&self) -> [Option<Name>; 2] {
        self.traces.each_ref().map(|trace| trace.steps.first().map(|step| step.case))
    }
}

impl Kind {
    /// Whether it is never a change in behaviour.
    pub(super) fn is_note(self) -> bool {
        matches!(self, Kind::Renamed | Kind::Units | Kind::Bounds)
    }

    /// Whether it is one by itself. A constant or a type matters only through its uses.
    pub(super) fn is_behaviour(self) -> bool {
        !self.is_note() && !matches!(self, Kind::Constant | Kind::Type)
    }
}
