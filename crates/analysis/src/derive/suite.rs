//! A testing tree and its cases.

use std::sync::Arc;

use gherkinz_bind::Heading;
use gherkinz_engine::{Binding, EvalError};
use gherkinz_z::{Name, Term};

use super::{Expected, Reach, Tactic};

/// The tests of one operation.
#[derive(Debug, Clone)]
pub struct Tests {
    pub operation: Name,
    /// The testing tree, each objective before those that split it.
    pub objectives: Vec<Objective>,
    /// Without repeats, so objectives may share one.
    pub cases: Vec<Case>,
}

/// A set of situations: values for the state before and the inputs.
#[derive(Debug, Clone)]
pub struct Objective {
    pub name: Name,
    /// The place of the objective that it is a part of.
    pub parent: Option<usize>,
    pub tactic: Tactic,
    /// The operation's case that it lies in or, for [`Tactic::Guard`], just misses.
    pub case: Option<Name>,
    /// What it adds to its parent, read from the left.
    pub conditions: Vec<Term>,
    /// The conditions that tell it from its neighbours.
    pub summary: Vec<Term>,
    /// What must also hold, for some values of the results that no equation gives.
    pub(super) possible: Vec<Term>,
    /// What makes a case of it show more, the most wanted first. Includes its parent's.
    pub(super) preferred: Vec<Term>,
    pub standing: Standing,
    /// A scenario that makes a call in it, whatever values the scenario leaves out.
    pub covered_by: Option<Arc<Heading>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Standing {
    /// Its parts have the cases.
    Split,
    /// The place of its case.
    Case(usize),
    Unsatisfiable,
    /// The budget ran out, or the operation has no value there.
    Undecided(Option<EvalError>),
}

/// One call, and what should come of it.
#[derive(Debug, Clone)]
pub struct Case {
    pub before: Binding,
    pub inputs: Binding,
    pub expected: Expected,
    /// Set if the case was to start from `Init`.
    pub reach: Option<Reach>,
}

impl Tests {
    /// The objectives that are not split further, each with its place.
    pub fn leaves(&self) -> impl Iterator<Item = (usize, &Objective)> {
        let all = self.objectives.iter().enumerate();
        all.filter(|(_, objective)| objective.standing != Standing::Split)
    }

    /// The objective at this place and those that it is a part of, the root first.
    pub fn lineage(&self, at: usize) -> Vec<&Objective> {
        let places = std::iter::successors(Some(at), |at| self.objectives[*at].parent);
        let mut lineage: Vec<_> = places.map(|at| &self.objectives[at]).collect();
        lineage.reverse();
        lineage
    }

    /// All that a situation must meet to be in the objective at this place.
    pub fn conditions(&self, at: usize) -> Vec<Term> {
        self.lineage(at).iter().flat_map(|objective| objective.conditions.clone()).collect()
    }

    /// [`Self::conditions`], and then what the results must be able to meet.
    pub(super) fn demands(&self, at: usize) -> Vec<Term> {
        let possible = self.lineage(at).into_iter().flat_map(|objective| &objective.possible);
        self.conditions(at).into_iter().chain(possible.cloned()).collect()
    }

    /// Whether the objective at this place is of calls that the specification allows.
    pub fn is_valid(&self, at: usize) -> bool {
        self.lineage(at)[0].tactic == Tactic::Valid
    }

    pub fn case_of(&self, objective: &Objective) -> Option<&Case> {
        if let Standing::Case(at) = objective.standing { self.cases.get(at) } else { None }
    }

    /// The place of a case, which is added unless the same call is there already.
    pub(super) fn add(&mut self, case: Case) -> usize {
        let is_same = |other: &Case| {
            (&other.before, &other.inputs, &other.reach)
                == (&case.before, &case.inputs, &case.reach)
        };
        self.cases.iter().position(is_same).unwrap_or_else(|| {
            self.cases.push(case);
            self.cases.len() - 1
        })
    }
}

impl Case {
    /// The state before and the inputs.
    pub fn situation(&self) -> Binding {
        self.before.with(&self.inputs)
    }
}
