//! Reasons from every valid state, reachable or not, so that the number of states does not matter.

mod guesses;
mod types;

use gherkinz_engine::{Budget, Completeness, Query, Trace, World, holds};
use gherkinz_z::{Machine, Name, Operation, Schema, Term};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use types::{TypeStop, contradictory_types, stopped_by_types};

pub(crate) use self::guesses::preserved;
use crate::find::{Goal, decide, trace_of, unroll};

/// More predicates than this are first tried together, as mostly none of them is broken.
const MAX_TRIED_APART: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Effort {
    /// For each query.
    pub budget: Budget,
    /// The longest run from `Init` tried for a predicate that is not proved.
    pub depth: usize,
}

impl Default for Effort {
    fn default() -> Self {
        Self { budget: Budget::default(), depth: 8 }
    }
}

/// What is known of one conjunct of `Invariant` or of an `Always…`.

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Status {
    /// It holds of every run. `Complete` or `WithinBounds`.
    Proved(Completeness),
    /// A run from `Init` that breaks it.
    Broken(Trace),
    /// A step that breaks it, from a valid state that may be unreachable.
    NotInductive(Trace),
    /// The budget ran out, or a predicate may be undefined.
    Undecided,
}

/// One for each conjunct of the invariant, then of each `Always…`, in order.
pub fn prove(machine: &Machine, world: &World, effort: &Effort) -> Vec<Status> {
    let has_properties = machine.invariant.is_some() || !machine.always.is_empty();
    let operations = machine.operations.iter().filter(|_| has_properties);
    let cases =
        operations.flat_map(|op| op.cases.iter().map(move |case| (op, case, case.framed())));
    let prover = Prover { machine, world, effort, cases: cases.collect() };
    let invariant: Vec<Term> = machine.invariant.iter().flat_map(Schema::terms).collect();
    let mut statuses = prover.invariant(&invariant);
    let (assumed, trust) = proved(&invariant, &statuses);
    for schema in &machine.always {
        let terms: Vec<Term> = schema.terms().collect();
        for (at, term) in terms.iter().enumerate() {
            let broken = [&terms[..at], &[term.negated()]].concat();
            let status = prover.no_step(&assumed, &broken, trust, prover.cases.iter().collect());
            let goal = Term::and(broken);
            statuses.push(prover.or_run(status, Goal::Step(&machine.operations, &goal)));
        }
    }
    statuses
}

/// The terms that are proved so far, and the weakest of their proofs.
fn proved(terms: &[Term], statuses: &[Status]) -> (Vec<Term>, Completeness) {
    let (mut proved, mut weakest) = (Vec::new(), Completeness::Complete);
    for (term, status) in terms.iter().zip(statuses) {
        if let Status::Proved(completeness) = status {
            proved.push(term.clone());
            weakest = weakest.max(*completeness);
        }
    }
    (proved, weakest)
}

struct Prover<'a> {
    machine: &'a Machine,
    world: &'a World,
    effort: &'a Effort,
    cases: Vec<Case<'a>>,
}

/// With the primed names that it frames.
type Case<'a> = (&'a Operation, &'a Schema, FxHashSet<Name>);

impl Prover<'_> {
    /// Conjuncts may rely on each other, but not on one that fails. So each round assumes only
    /// those that survived the round before.
    fn invariant(&self, terms: &[Term]) -> Vec<Status> {
        let mut statuses = vec![Status::Proved(Completeness::Complete); terms.len()];
        let mut rounds = 0;
        loop {
            let (assumed, _) = proved(terms, &statuses);
            let standing = statuses.iter_mut().filter(|status| matches!(status, Status::Proved(_)));
            let mut found = self.inductive(&assumed);
            rounds += 1;
            if rounds > MAX_TRIED_APART {
                self.share_failure(&assumed, &mut found);
            }
            standing.zip(found).for_each(|(status, found)| *status = found);
            let (survivors, weakest) = proved(terms, &statuses);
            if survivors.len() < assumed.len() {
                continue;
            }
            let settle = |(status, term): (Status, &Term)| match status {
                Status::Proved(_) => Status::Proved(weakest),
                failed => self.or_run(failed, Goal::State(&term.negated())),
            };
            return statuses.into_iter().zip(terms).map(settle).collect();
        }
    }

    /// Fails each term that the first failure's trace breaks too. An earlier term guards it, so it
    /// would otherwise take a round of its own.
    fn share_failure(&self, terms: &[Term], statuses: &mut [Status]) {
        let failure = statuses.iter().find_map(|status| match status {
            Status::Broken(trace) | Status::NotInductive(trace) => {
                Some((status.clone(), trace.last_state().clone()))
            }
            Status::Proved(_) | Status::Undecided => None,
        });
        let Some((failure, state)) = failure else { return };
        for (term, status) in terms.iter().zip(statuses) {
            if matches!(status, Status::Proved(_)) && holds(term, self.world, &state) == Ok(false) {
                *status = failure.clone();
            }
        }
    }

    /// For each of the assumed conjuncts, whether `Init` establishes and each step preserves it.
    fn inductive(&self, assumed: &[Term]) -> Vec<Status> {
        let (init, before) = (&self.machine.init, self.before(assumed));
        let after = assumed.iter().map(self.machine.priming()).collect_vec();
        let all = (0..assumed.len()).collect_vec();
        let (at_start, mut trust) = self.suspects(&[], init, assumed, &all);
        let of_case = |(_, case, framed): &Case| {
            let at_risk = after.iter().positions(|term| !is_kept(framed, term)).collect_vec();
            self.suspects(&before, case, &after, &at_risk)
        };
        let mut threats = vec![Vec::new(); assumed.len()];
        let suspects: Vec<_> = self.cases.par_iter().map(of_case).collect();
        for (case, (places, completeness)) in self.cases.iter().zip(suspects) {
            places.into_iter().for_each(|at| threats[at].push(case));
            trust = trust.max(completeness);
        }
        let status = |(at, threats): (usize, Vec<&Case>)| {
            let start = match at_start.binary_search(&at) {
                Ok(_) => self.refute(&[], init, None, &breaking(assumed, &[at])),
                Err(_) => Status::Proved(trust),
            };
            match start {
                Status::Proved(start) if threats.is_empty() => Status::Proved(start.max(trust)),
                Status::Proved(start) => {
                    self.no_step(assumed, &breaking(&after, &[at]), start.max(trust), threats)
                }
                failed => failed,
            }
        };
        threats.into_iter().enumerate().map(status).collect()
    }

    /// Of the terms at these places, those that the schema is left to be tried on one by one, and
    /// the weakest proof that it keeps the others.
    fn suspects(
        &self,
        before: &[Term],
        schema: &Schema,
        terms: &[Term],
        places: &[usize],
    ) -> (Vec<usize>, Completeness) {
        let mut weakest = Completeness::Complete;
        let suspects = doubtful(places, &mut |places| {
            let Status::Proved(proof) = self.refute(before, schema, None, &breaking(terms, places))
            else {
                return false;
            };
            weakest = weakest.max(proof);
            true
        });
        (suspects, weakest)
    }

    /// Put first, what is assumed also guards an operation's own predicates.
    fn before(&self, assumed: &[Term]) -> Vec<Term> {
        self.machine.state.terms().chain(assumed.iter().cloned()).collect()
    }

    /// Shows that no step of these cases, from a state where `assumed` holds, makes `broken` hold.
    fn no_step(
        &self,
        assumed: &[Term],
        broken: &[Term],
        so_far: Completeness,
        cases: Vec<&Case>,
    ) -> Status {
        let before = self.before(assumed);
        let statuses: Vec<Status> = cases
            .par_iter()
            .map(|(op, case, _)| self.refute(&before, case, Some(op), broken))
            .collect();
        statuses.into_iter().fold(Status::Proved(so_far), |worst, status| match (worst, status) {
            (Status::Proved(a), Status::Proved(b)) => Status::Proved(a.max(b)),
            (Status::Proved(_), failed) | (Status::Undecided, failed @ Status::NotInductive(_)) => {
                failed
            }
            (worst, _) => worst,
        })
    }

    /// Shows that `Init`, or a case of an operation, has no solution with all these terms.
    fn refute(
        &self,
        before: &[Term],
        schema: &Schema,
        operation: Option<&Operation>,
        after: &[Term],
    ) -> Status {
        let terms = before.iter().cloned().chain(schema.terms()).chain(after.iter().cloned());
        let conjuncts = terms.unique().collect();
        let query = Query::new(schema.variables.clone(), conjuncts);
        let answer = decide(self.world, Query { budget: self.effort.budget, ..query });
        match (answer.solutions.first(), operation) {
            (Some(values), None) => Status::Broken(trace_of(self.machine, None, values)),
            (Some(values), Some(operation)) => {
                Status::NotInductive(trace_of(self.machine, Some((operation, schema)), values))
            }
            _ if answer.is_refutation() => Status::Proved(answer.completeness),
            _ => Status::Undecided,
        }
    }

    /// Replaces a failed proof with a run from `Init`, if there is a short one.
    fn or_run(&self, status: Status, goal: Goal) -> Status {
        let Effort { budget, depth } = *self.effort;
        match status {
            Status::NotInductive(_) | Status::Undecided if depth > 0 => {
                unroll(self.machine, self.world, goal, depth, budget).map_or(status, Status::Broken)
            }
            _ => status,
        }
    }
}

/// That one of the terms at these places is false. Earlier terms guard it, and are checked in
/// their own turn.
fn breaking(terms: &[Term], places: &[usize]) -> Vec<Term> {
    let broken = Term::and(places.iter().map(|at| terms[*at].clone())).negated();
    terms[..places[0]].iter().cloned().chain([broken]).collect()
}

/// The places, in order, that remain after halving the list for as long as that clears many at once.
pub(crate) fn doubtful<T: Copy>(
    places: &[T],
    are_cleared: &mut impl FnMut(&[T]) -> bool,
) -> Vec<T> {
    if places.len() <= MAX_TRIED_APART {
        return places.to_vec();
    }
    if are_cleared(places) {
        return Vec::new();
    }
    places.chunks(places.len().div_ceil(2)).flat_map(|half| doubtful(half, are_cleared)).collect()
}

/// Whether a case that frames these names leaves all that the term mentions unchanged.
fn is_kept(framed: &FxHashSet<Name>, term: &Term) -> bool {
    !term.mentions(&|name| name.is_primed() && !framed.contains(&name))
}
