use std::time::Duration;

use gherkinz_z::{Operation, Schema, Term};

use crate::Budget;

/// Says when a step of a case is a refusal: `true`, `false`, or a predicate over its variables.
pub type RefusalTest<'a> = &'a dyn Fn(&Operation, &Schema) -> Term;

/// What to look for, and when to give up.
#[derive(Clone, Default)]
pub struct Options<'a> {
    pub max_states: Option<u64>,
    /// The search stops soon after this many, as it does at `max_states`.
    pub max_transitions: Option<u64>,
    /// Whether to stop early if the states found so far have many times `max_transitions`.
    pub foresees: bool,
    /// A lower limit on the states, which applies once there is a sure fault: not `Open` or
    /// `MaybeStuck`.
    pub max_states_after_finding: Option<u64>,
    /// Replaces the usual limit on the members of all the collections that the search holds.
    pub max_members: Option<u64>,
    pub time_limit: Option<Duration>,
    /// With 0, one for each core. The results are the same for any number.
    pub threads: usize,
    /// For the initial states, and for each case of an operation in each state.
    pub budget: Budget,
    /// Without it, no step is a refusal.
    pub refusal: Option<RefusalTest<'a>>,
    /// Predicates over the state, each to be given a shortest path.
    pub targets: Vec<Term>,
    /// Whether to stop as soon as every target has its path.
    pub stop_at_targets: bool,
    /// Whether to keep every state and edge.
    pub graph: bool,
    /// Called many times a second.
    pub progress: Option<&'a dyn Fn(Progress)>,
}

/// How far a search has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub states: u64,
    pub transitions: u64,
    /// States found but not yet explored.
    pub waiting: u64,
}
