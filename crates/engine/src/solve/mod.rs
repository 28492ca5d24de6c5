//! The engine's one question: the solutions of a predicate. Enumeration and SAT stand behind it.

use gherkinz_z::{Term, Variable};

use crate::{Binding, EvalError, Prepared, World};

#[derive(Debug, Clone)]
pub struct Query {
    pub unknowns: Vec<Variable>,
    /// Read from the left: an earlier conjunct guards a later one.
    pub conjuncts: Vec<Term>,
    pub known: Binding,
    /// The most solutions wanted.
    pub limit: usize,
    pub budget: Budget,
    pub method: Method,
}

impl Query {
    /// Asks for one solution, with small values.
    pub fn new(unknowns: Vec<Variable>, conjuncts: Vec<Term>) -> Self {
        Self {
            unknowns,
            conjuncts,
            known: Binding::default(),
            limit: 1,
            budget: Budget::default(),
            method: Method::Any,
        }
    }
}

/// How much work a query may take. Counted in steps, not time, so that answers are repeatable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budget {
    /// Values tried by enumeration.
    pub steps: u64,
    /// Conflicts met by the SAT solver.
    pub conflicts: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: 1_000_000, conflicts: 100_000 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Enumerates briefly, then turns to SAT.
    Any,
    Enumeration,
    Sat,
}

#[derive(Debug, Clone)]
pub struct Answer {
    /// Values for all the unknowns, and for nothing else.
    pub solutions: Vec<Binding>,
    pub completeness: Completeness,
    /// An assignment under which the conjuncts have no value, if one was met. Always looked for
    /// when the search ends short of `limit`.
    pub undefined: Option<(EvalError, Binding)>,
}

/// Whether there are more solutions than those listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Completeness {
    /// There are none, at these sizes of the given sets.
    Complete,
    /// There are none within the bounds, which had to limit a number or a sequence.
    WithinBounds,
    /// The search stopped at `limit`.
    Limited,
    /// The budget ran out.
    Undecided,
}

impl Answer {
    /// Whether the search ended with no solution.
    pub fn is_unsatisfiable(&self) -> bool {
        self.solutions.is_empty() && self.completeness <= Completeness::WithinBounds
    }
}

pub fn solve(world: &World, query: &Query) -> Answer {
    let Query { unknowns, conjuncts, known, limit, budget, method } = query;
    let prepared = || Prepared::new(unknowns, conjuncts);
    match method {
        Method::Any => prepared().solve(world, known, *limit, *budget),
        Method::Enumeration => prepared().enumerate(world, known, *limit, *budget),
        Method::Sat => crate::sat::solve(world, query),
    }
}

impl Prepared {
    /// Answers as [`Method::Any`] does.
    pub fn solve(&self, world: &World, known: &Binding, limit: usize, budget: Budget) -> Answer {
        self.enumerate(world, known, limit, budget)
    }

    pub(crate) fn list(&self, world: &World, limit: usize, budget: Budget) -> Answer {
        self.enumerate(world, &Binding::default(), limit, budget)
    }
}
