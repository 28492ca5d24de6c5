//! Solves with only the demands that turn out to matter.
//!
//! An objective inherits all the guards above it, but mostly a few of them decide it. Checking the
//! others at one point is far cheaper than encoding them.

use gherkinz_engine::{Answer, Completeness, Query, World, holds_within};
use gherkinz_z::{Kind, Term};
use itertools::Itertools;

use crate::find::decide;

/// Demands with no quantifier and no more symbols than this are encoded at once.
const MAX_EAGER_SIZE: usize = 400;
/// The first try has so many demands from each end: the declarations, and the objective's own.
const FROM_EACH_END: usize = 4;
/// Each try adds one demand.
const MAX_TRIES: usize = 4;
/// Checking a demand gets this share of the budget, as it is wasted if it runs out.
const CHECK_DIVISOR: u64 = 50;

/// Answers a query for one solution. Its first `facts` conjuncts are never left out.
pub fn decide_lazily(world: &World, query: Query, facts: usize) -> Answer {
    with_few(world, &query, facts).unwrap_or_else(|| decide(world, query))
}

fn with_few(world: &World, query: &Query, facts: usize) -> Option<Answer> {
    let (facts, demands) = query.conjuncts.split_at(facts);
    // How a collection is searched depends on what is demanded of it.
    let has_collection = query.unknowns.iter().any(|it| it.ty.element().is_some());
    let size: usize = demands.iter().map(Term::size).sum();
    if has_collection || (size <= MAX_EAGER_SIZE && !demands.iter().any(is_costly)) {
        return None;
    }
    let last = demands.len().saturating_sub(FROM_EACH_END);
    let ends = (0..FROM_EACH_END.min(last)).chain(last..demands.len());
    let mut chosen = ends.filter(|at| !is_costly(&demands[*at])).collect_vec();
    for _ in 0..MAX_TRIES {
        let few = facts.iter().chain(chosen.iter().sorted().map(|at| &demands[*at]));
        let few = Query::new(query.unknowns.clone(), few.cloned().collect());
        let answer = decide(world, Query { budget: query.budget, ..few });
        let Some(point) = answer.solutions.first() else {
            // Fewer demands may have narrower bounds.
            return (answer.completeness == Completeness::Complete).then_some(answer);
        };
        let fails =
            |it| holds_within(it, world, point, query.budget.steps / CHECK_DIVISOR) != Ok(true);
        match demands.iter().position(fails) {
            None => return Some(answer),
            Some(at) if is_costly(&demands[at]) => return None,
            Some(at) => chosen.push(at),
        }
    }
    None
}

fn is_costly(demand: &Term) -> bool {
    demand.size() > MAX_EAGER_SIZE || demand.any(&mut |part| matches!(part.kind(), Kind::Bind(..)))
}
