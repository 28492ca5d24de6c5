//! What one thread gathers from a run of states, before it is merged into the search.

use std::collections::BTreeMap;

use gherkinz_z::Machine;

use super::model::Role;
use super::store::StateId;
use super::{OperationCounts, Stop};

/// Something of which only the first occurrence matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sighting {
    /// A conjunct of the invariant or of an `Always` is false.
    Broken(Role, usize),
    UndefinedProperty(Role),
    UndefinedInit,
    UndefinedOperation(usize),
    Deadlock,
    OnlyRefusals,
    MaybeDeadlock,
    MaybeOnlyRefusals,
    Open(usize),
    Reached(Role),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    pub state: StateId,
    /// For what concerns a step.
    pub operation: Option<usize>,
}

#[derive(Default)]
pub(super) struct Harvest {
    /// The packed states that may be new, and the state from which each was reached.
    pub successors: Vec<u64>,
    pub parents: Vec<StateId>,
    /// For a graph, the operation and case that led to each.
    pub labels: Vec<(usize, usize)>,
    pub counts: Vec<OperationCounts>,
    pub outside_scope: u64,
    pub sightings: BTreeMap<Sighting, Place>,
    /// The first state that was not explored.
    pub end: StateId,
    /// Values tried and transitions found. Like all else here, the same on any thread.
    pub work: u64,
    pub stop: Option<Stop>,
}

/// What the operations can do in one state.
#[derive(Default)]
pub(super) struct Prospects {
    pub can_step: bool,
    pub can_succeed: bool,
    /// Whether a step, or a success, may lie beyond the bounds.
    pub may_step: bool,
    pub may_succeed: bool,
    pub is_undefined: bool,
}

impl Prospects {
    pub fn sighting(&self) -> Option<Sighting> {
        match (self.can_step, self.may_step, self.may_succeed) {
            _ if self.can_succeed || self.is_undefined => None,
            (false, false, _) => Some(Sighting::Deadlock),
            (false, true, _) => Some(Sighting::MaybeDeadlock),
            (true, _, false) => Some(Sighting::OnlyRefusals),
            (true, _, true) => Some(Sighting::MaybeOnlyRefusals),
        }
    }
}

impl Sighting {
    pub fn is_fault(self) -> bool {
        use Sighting::*;
        !matches!(self, MaybeDeadlock | MaybeOnlyRefusals | Open(_) | Reached(_))
    }
}

impl Harvest {
    pub fn new(machine: &Machine) -> Self {
        Self { counts: OperationCounts::zeroes(machine), ..Self::default() }
    }

    pub fn see(&mut self, sighting: Sighting, state: StateId, operation: Option<usize>) {
        self.sightings.entry(sighting).or_insert(Place { state, operation });
    }

    #[inline]
    pub fn reach(&mut self, packed: &[u64], parent: StateId) {
        self.successors.extend(packed.iter().copied());
        self.parents.push(parent);
    }

    /// Keeps only the first of the successors, which are this many words wide.
    pub fn truncate(&mut self, successors: usize, width: usize) {
        self.successors.truncate(successors * width);
        self.parents.truncate(successors);
        self.labels.truncate(successors);
    }
}

impl OperationCounts {
    pub(super) fn zeroes(machine: &Machine) -> Vec<Self> {
        let zero = |operation: &gherkinz_z::Operation| Self {
            name: operation.name,
            transitions: 0,
            cases: vec![0; operation.cases.len()],
            most_solutions: 0,
            cut: Default::default(),
        };
        machine.operations.iter().map(zero).collect()
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.transitions += other.transitions;
        self.cases.iter_mut().zip(other.cases).for_each(|(total, more)| *total += more);
        self.most_solutions = self.most_solutions.max(other.most_solutions);
        self.cut.extend(other.cut);
    }
}
