//! Narrows predicates that have no solution down to a minimal set that has none.

use gherkinz_engine::{Answer, Completeness, Query, World, may_be_undefined};
use gherkinz_z::{Conjunct, Machine, Name, Op, Schema, Term};
use rustc_hash::FxHashSet;

use super::{Request, decide};

/// Each of the many trials gets this share of the request's budget.
const TRIAL_BUDGET_DIVISOR: u32 = 20;

/// Predicates that cannot all hold, given the request's known values.
#[derive(Debug, Clone)]
pub struct Conflict {
    /// The case, or the state schema.
    pub schema: Name,
    pub conjuncts: Vec<Conjunct>,
    /// Those of the request's constraints that take part, split at `∧`.
    pub constraints: Vec<Term>,
    /// Whether each was shown to be needed: without it the rest can hold, or are undefined.
    pub minimal: bool,
    /// `Complete` or `WithinBounds`.
    pub completeness: Completeness,
}

/// A conflict for each of the operation's cases, or for the state, that has no solution.
pub fn conflicts(machine: &Machine, world: &World, request: &Request) -> Vec<Conflict> {
    let schemas = request.schemas(machine).iter();
    schemas.filter_map(|schema| conflict_in(schema, world, request)).collect()
}

/// `None` unless the schema is shown to have no solution that meets the request.
pub(crate) fn conflict_in(schema: &Schema, world: &World, request: &Request) -> Option<Conflict> {
    let constraints = request.constraints.iter().flat_map(Term::conjuncts);
    let terms: Vec<Term> = schema.terms().chain(constraints).collect();
    let attempt = |kept: &[usize], divisor: u32| {
        let mut kept: Vec<Term> = kept.iter().map(|at| terms[*at].clone()).collect();
        // A guard is then needed only for values that the other predicates allow.
        kept.sort_by_cached_key(may_be_undefined);
        let mentioned = Term::and(kept.clone()).free_names();
        let mut query = Query { limit: 1, ..request.query(&schema.variables, kept) };
        query.unknowns.retain(|unknown| mentioned.contains(&unknown.name));
        query.budget.conflicts /= divisor;
        query.budget.steps /= u64::from(divisor);
        decide(world, query)
    };
    let mut kept: Vec<usize> = (0..terms.len()).collect();
    let whole = Some(attempt(&kept, 1)).filter(Answer::is_unsatisfiable)?;
    let (mut completeness, mut minimal) = (whole.completeness, true);

    // Declarations go last, as the others are quicker to solve while they remain. Later predicates
    // go first, as they may need an earlier one as their guard.
    let (own, added) = kept.split_at(schema.conjuncts.len());
    let (declarations, others): (Vec<_>, Vec<_>) =
        own.iter().rev().partition(|at| is_declaration(&terms[**at], schema));
    let added = added.to_vec();
    let mut pending: Vec<&[usize]> = vec![&declarations, &added, &others];
    while let Some(dropped) = pending.pop() {
        if dropped.is_empty() {
            continue;
        }
        let is_dropped: FxHashSet<&usize> = dropped.iter().collect();
        let rest: Vec<usize> = kept.iter().copied().filter(|at| !is_dropped.contains(at)).collect();
        let answer = attempt(&rest, TRIAL_BUDGET_DIVISOR);
        if answer.is_unsatisfiable() && (answer.undefined.is_none() || whole.undefined.is_some()) {
            (kept, completeness) = (rest, answer.completeness);
        } else if dropped.len() > 1 {
            let (first, second) = dropped.split_at(dropped.len() / 2);
            pending.extend([second, first]);
        } else {
            minimal &= !answer.solutions.is_empty() || answer.undefined.is_some();
        }
    }

    let (own, added) = kept.split_at(kept.partition_point(|at| *at < schema.conjuncts.len()));
    Some(Conflict {
        schema: schema.name,
        conjuncts: own.iter().map(|at| schema.conjuncts[*at].clone()).collect(),
        constraints: added.iter().map(|at| terms[*at].clone()).collect(),
        minimal,
        completeness,
    })
}

fn is_declaration(term: &Term, schema: &Schema) -> bool {
    let is_variable = |name| schema.variables.iter().any(|variable| variable.name == name);
    term.as_binary(Op::In)
        .is_some_and(|(member, set)| member.as_var().is_some() && !set.mentions(&is_variable))
}
