//! Answers a query by turning it into a Boolean circuit for a SAT solver.
//!
//! `facts` works out how large each unknown can be, `encode` builds the circuit from the pieces in
//! `number`, `set` and `sequence`, and `problem` searches it. The reference evaluator checks every
//! assignment before it is returned.

mod cadical;
mod circuit;
mod definitions;
mod encode;
mod facts;
mod limits;
mod number;
mod problem;
mod sequence;
mod set;
mod shape;
mod split;
mod symbol;
mod symmetry;
mod word;

use gherkinz_z::{Name, Term};
use rustc_hash::FxHashSet;

pub use limits::open_range;

use crate::{Answer, Binding, Completeness, EvalError, Query, World, holds, may_be_undefined};
use circuit::{Encoded, TooLarge};
use problem::{Goal, Problem};

/// Listing one more solution counts as this many conflicts, so that no query runs on for ever.
const SOLUTION_COST: u32 = 10;

/// A query that could be split first gets this share of its budget as a whole.
const BRIEF_DIVISOR: u32 = 50;

pub(crate) fn solve(world: &World, query: &Query) -> Answer {
    let choices = split::choices(world, query);
    if !choices.is_empty() {
        let mut brief = query.clone();
        brief.budget.conflicts /= BRIEF_DIVISOR;
        let mut answer = solve_whole(world, &brief);
        if answer.completeness == Completeness::Undecided && answer.solutions.is_empty() {
            answer = split::solve_each(world, query, &choices);
        }
        if answer.completeness != Completeness::Undecided {
            return answer;
        }
    }
    solve_whole(world, query)
}

fn solve_whole(world: &World, query: &Query) -> Answer {
    let mut answer =
        Answer { solutions: Vec::new(), completeness: Completeness::Undecided, undefined: None };
    answer.completeness = search(world, query, &mut answer).unwrap_or(Completeness::Undecided);
    answer
}

fn search(world: &World, query: &Query, answer: &mut Answer) -> Encoded<Completeness> {
    let mut problem = Problem::new(world, query, &query.conjuncts, Goal::AllHold)?;
    let mut budget = query.budget.conflicts;
    while answer.solutions.len() < query.limit {
        if let Some(last) = answer.solutions.last() {
            budget = budget.checked_sub(SOLUTION_COST).ok_or(TooLarge)?;
            problem.exclude(last)?;
        }
        let Some(solution) = problem.next(budget)? else {
            if problem.is_cramped && answer.solutions.is_empty() {
                return Err(TooLarge);
            }
            answer.undefined = find_undefined(world, query)?;
            return Ok(match problem.is_cut_short {
                true => Completeness::WithinBounds,
                false => Completeness::Complete,
            });
        };
        match check(world, query, &solution) {
            Ok(true) => answer.solutions.push(solution),
            rejected => {
                // The circuit's numbers are exact, but the evaluator's can overflow.
                answer.undefined = rejected.err().map(|error| (error, solution));
                return Err(TooLarge);
            }
        }
    }
    Ok(Completeness::Limited)
}

fn check(world: &World, query: &Query, assignment: &Binding) -> Result<bool, EvalError> {
    holds(&Term::and(query.conjuncts.iter().cloned()), world, &query.known.with(assignment))
}

fn find_undefined(world: &World, query: &Query) -> Encoded<Option<(EvalError, Binding)>> {
    let conjuncts: Vec<Term> = query.conjuncts.iter().flat_map(Term::conjuncts).collect();
    if !may_be_undefined(&Term::and(conjuncts.clone())) {
        return Ok(None);
    }
    let Some(last) = conjuncts.iter().rposition(may_be_undefined) else { return Ok(None) };
    let facts = facts_that_hide_no_fault(&conjuncts, query);
    let query = Query { conjuncts: conjuncts[..=last].to_vec(), ..query.clone() };
    let mut problem = Problem::new(world, &query, &facts, Goal::Undefined)?;
    let Some(assignment) = problem.next(query.budget.conflicts)? else { return Ok(None) };
    let error = check(world, &query, &assignment).err().ok_or(TooLarge)?;
    Ok(Some((error, assignment)))
}

/// A conjunct does not guard those before it, so it may narrow only unknowns that they leave alone.
fn facts_that_hide_no_fault(conjuncts: &[Term], query: &Query) -> Vec<Term> {
    let mut untouched: FxHashSet<Name> =
        query.unknowns.iter().map(|unknown| unknown.name).collect();
    let (mut seen, mut exposed) = (Vec::new(), FxHashSet::default());
    let mut facts = Vec::new();
    for conjunct in conjuncts {
        seen.extend(conjunct.free_names().into_iter().filter(|name| untouched.remove(name)));
        if may_be_undefined(conjunct) {
            exposed.extend(seen.drain(..));
        } else if !conjunct.mentions(&|name| exposed.contains(&name)) {
            facts.push(conjunct.clone());
        }
    }
    facts
}
