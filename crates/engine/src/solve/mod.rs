//! The engine's one question: the solutions of a predicate. Enumeration and SAT stand behind it.

use gherkinz_z::{Term, Variable};

use crate::evaluate::Evaluator;
use crate::{Binding, EvalError, Fault, Prepared, World};

/// The steps that [`Method::Any`] spends on enumeration before it turns to SAT.
const BRIEF_STEPS: u64 = 10_000;
/// And those that it adds for each solution wanted, since SAT is slow to list many.
const STEPS_PER_SOLUTION: u64 = 50;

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

impl Completeness {
    /// Whether the search went through all that the bounds allow.
    pub fn is_finished(self) -> bool {
        self <= Completeness::WithinBounds
    }
}

impl Answer {
    /// Whether the search ended with no solution.
    pub fn is_unsatisfiable(&self) -> bool {
        self.solutions.is_empty() && self.completeness.is_finished()
    }

    /// Whether it did so, and the conjuncts have a value throughout.
    pub fn is_refutation(&self) -> bool {
        self.is_unsatisfiable() && self.undefined.is_none()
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
        let brief = STEPS_PER_SOLUTION.saturating_mul(limit as u64).saturating_add(BRIEF_STEPS);
        let first =
            self.search(&mut Evaluator::new(world, known, brief.min(budget.steps)), limit, false);
        match first.answer.completeness {
            Completeness::Limited => return first.answer,
            Completeness::Complete if !first.exhausted => return first.answer,
            _ => {}
        }
        let best = better(first.answer, self.by_sat(world, known, limit, budget));
        if best.completeness == Completeness::Undecided && first.exhausted && brief < budget.steps {
            return better(best, self.enumerate(world, known, limit, budget));
        }
        best
    }

    /// Lists solutions within the bounds, and looks beyond them only if that finds none.
    pub(crate) fn list(&self, world: &World, limit: usize, budget: Budget) -> Answer {
        let known = Binding::default();
        let answer = self.enumerate(world, &known, limit, budget);
        match answer.completeness {
            Completeness::Undecided => better(answer, self.by_sat(world, &known, limit, budget)),
            Completeness::WithinBounds if answer.solutions.is_empty() => {
                better(answer, self.by_sat(world, &known, limit, budget))
            }
            _ => answer,
        }
    }

    fn by_sat(&self, world: &World, known: &Binding, limit: usize, budget: Budget) -> Answer {
        let query = Query::new(self.unknowns.clone(), self.conjuncts.clone());
        crate::sat::solve(world, &Query { known: known.clone(), limit, budget, ..query })
    }
}

/// The answer that says more.
fn better(first: Answer, second: Answer) -> Answer {
    let worth = |answer: &Answer| {
        let is_complete = answer.completeness == Completeness::Complete;
        (answer.solutions.len(), is_complete, answer.completeness != Completeness::Undecided)
    };
    let (mut best, other) =
        if worth(&second) > worth(&first) { (second, first) } else { (first, second) };
    // A set that was too large for one method is no fault if the other could do without it.
    let is_decided = best.completeness != Completeness::Undecided;
    let still_matters = |(error, _): &(EvalError, _)| !is_decided || error.fault != Fault::TooLarge;
    best.undefined = best.undefined.or(other.undefined.filter(still_matters));
    best
}
