//! Solves with only the demands that turn out to matter.
//!
//! An objective inherits all the guards above it, but mostly a few of them decide it. Checking the
//! others at one point is far cheaper than encoding them.

use gherkinz_engine::{Answer, Completeness, Keys, Query, World, holds_within};
use gherkinz_z::{Kind, Op, Term, definedness};
use itertools::Itertools;

use super::branch::FEW_CASES;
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

/// The same demands, without the cases of a large table that their own comparisons rule out.
pub fn narrowed(demands: Vec<Term>, world: &World) -> Vec<Term> {
    let keys = Keys::within(world, demands.iter().filter(|demand| demand.depth() <= 2));
    let may_apply = |case: &Term| {
        let mut first_tests = case.each_conjunct().take_while(|it| definedness(it).is_none());
        first_tests.all(|test| Keys::within(world, [test]).allow(&keys))
    };
    let has_many = demands.len() > FEW_CASES;
    let narrow = |demand: &Term| match demand.as_op() {
        Some((Op::Or, cases)) if cases.len() > FEW_CASES => {
            Some(Term::or(cases.iter().filter(|case| may_apply(case)).cloned()))
        }
        Some((Op::Not, [case])) if has_many && !may_apply(case) => None,
        _ => Some(demand.clone()),
    };
    demands.iter().filter_map(narrow).collect()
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
