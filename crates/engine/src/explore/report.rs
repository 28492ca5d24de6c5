//! What a search found.

use std::collections::BTreeSet;

use gherkinz_z::Name;

use crate::{Binding, EvalError, Fault, Trace, Transition};

/// Counts are summed over the worlds.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Exploration {
    /// Reachable states, those outside `Scope` included.
    pub states: u64,
    /// One for each state, operation, inputs and result. Even in a search that was stopped, it
    /// includes a step to each state that is not initial.
    pub transitions: u64,
    pub initial_states: u64,
    /// The worlds in which `Init` has no solution, by index.
    pub worlds_without_initial_state: Vec<usize>,
    /// Whether the bounds had to limit the initial states.
    pub initial_states_cut: bool,
    /// States that fail `Scope`. They are checked, but not explored further.
    pub outside_scope: u64,
    /// Why the search ended before it had explored every state.
    pub stopped: Option<Stop>,
    /// The first of each kind for each conjunct or operation, shortest first.
    pub findings: Vec<Finding>,
    /// In the machine's order.
    pub operations: Vec<OperationCounts>,
    /// A shortest path for each of the machine's `reachable` schemas, if it was reached.
    pub reachable: Vec<Option<Path>>,
    /// The same for each of [`Options::targets`](super::Options::targets).
    pub targets: Vec<Option<Path>>,
    pub graph: Option<Graph>,
}

impl Exploration {
    /// Whether the search was stopped, or could not work out a value that states may lie behind.
    pub fn is_unfinished(&self) -> bool {
        let hides_states = |finding: &Finding| matches!(&finding.problem, Problem::Undefined { error, .. } if error.fault != Fault::Undefined);
        self.stopped.is_some() || self.findings.iter().any(hides_states)
    }

    /// Whether the bounds had to limit the initial states or the values of some step.
    pub fn is_cut(&self) -> bool {
        self.initial_states_cut || self.operations.iter().any(|operation| !operation.cut.is_empty())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stop {
    StateLimit,
    /// The states' collections have too many members in all.
    MemberLimit,
    TimeLimit,
    /// `max_states_after_finding` was passed.
    AfterFinding,
    TargetsReached,
    /// The budget ran out on this operation or property in one state, or on `Init`.
    Budget(Name),
}

/// A shortest run from an initial state.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Path {
    /// The index of the world that it runs in.
    pub world: usize,
    pub trace: Trace,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub problem: Problem,
    pub path: Path,
}

/// What is wrong in the last state of a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Problem {
    /// This conjunct of the machine's `invariant` is false.
    Invariant { conjunct: usize },
    /// The path's last step breaks this conjunct of this one of the machine's `always` schemas.
    Always { schema: usize, conjunct: usize },
    /// No step is possible, and the bounds did not limit the search for one.
    Deadlock,
    /// Some steps are possible, and all of them are refusals.
    OnlyRefusals,
    /// Within the bounds no step is possible, or only refusals are. Beyond them, others may be.
    MaybeStuck,
    /// A term in the operation or schema `within` has no value, given `values` for the inputs and
    /// other variables outside the state. In `Init`, the path is empty.
    ///
    /// Unless the fault is `Undefined`, the term has a value that could not be worked out, so
    /// states may have been missed.
    Undefined { within: Name, error: EvalError, values: Binding },
    /// Two steps with the same inputs differ in `variables`: outputs and primed state variables.
    Open { operation: Name, variables: Vec<Name>, results: Box<[Transition; 2]> },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OperationCounts {
    pub name: Name,
    pub transitions: u64,
    /// The transitions that each case allows. Cases may overlap.
    pub cases: Vec<u64>,
    /// The most transitions from one state.
    pub most_solutions: u64,
    /// The variables that have values beyond the bounds, which were not tried.
    pub cut: BTreeSet<Name>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Graph {
    /// In the order found, one world after another.
    pub states: Vec<Binding>,
    pub initial: Vec<usize>,
    /// Sorted. Steps that differ only in their inputs or outputs share an edge.
    pub edges: Vec<Edge>,
}

/// Indexes into the graph's states, the machine's operations and that operation's cases.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub from: usize,
    pub operation: usize,
    pub case: usize,
    pub to: usize,
}
