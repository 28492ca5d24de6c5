//! Answers a query once for each choice of the keys that its functions are applied to.
//!
//! With `from?` and `to?` fixed, the sums on both sides of a transfer cancel. Left to the solver,
//! the same proof is a comparison of adders, which is hard.

use gherkinz_z::{Op, Type};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::{Answer, Binding, Budget, Completeness, Query, Value, World};

/// The most choices that are tried one by one.
const MAX_CHOICES: usize = 256;

/// Every choice of the unknowns that are atoms and arguments of a function. None if there are no
/// such unknowns, or too many choices.
pub fn choices(world: &World, query: &Query) -> Vec<Binding> {
    let mut arguments = FxHashSet::default();
    for conjunct in &query.conjuncts {
        conjunct.any(&mut |term| {
            arguments.extend(term.as_binary(Op::Apply).and_then(|(_, key)| key.as_var()));
            false
        });
    }
    let mut keys = Vec::new();
    for unknown in &query.unknowns {
        if let Type::Named(set) = unknown.ty
            && let Some(count) = world.atoms(set).filter(|_| arguments.contains(&unknown.name))
        {
            keys.push((0..count).map(|index| (unknown.name, Value::Atom(index))));
        }
    }
    if keys.is_empty()
        || keys.iter().map(|key| key.len()).fold(1, usize::saturating_mul) > MAX_CHOICES
    {
        return Vec::new();
    }
    keys.into_iter().multi_cartesian_product().map(Binding::from_iter).collect()
}

/// The choices share the budget. Gives up at the first that is undecided.
pub fn solve_each(world: &World, query: &Query, choices: &[Binding]) -> Answer {
    let mut all =
        Answer { solutions: Vec::new(), completeness: Completeness::Complete, undefined: None };
    let budget =
        Budget { conflicts: query.budget.conflicts / choices.len() as u32, ..query.budget };
    for choice in choices {
        let mut part = Query {
            known: query.known.with(choice),
            limit: query.limit - all.solutions.len(),
            budget,
            ..query.clone()
        };
        part.unknowns.retain(|unknown| choice.get(unknown.name).is_none());
        let answer = super::solve_whole(world, &part);
        all.solutions.extend(answer.solutions.iter().map(|solution| solution.with(choice)));
        all.undefined =
            all.undefined.or(answer.undefined.map(|(error, at)| (error, at.with(choice))));
        all.completeness = all.completeness.max(answer.completeness);
        if all.completeness >= Completeness::Limited {
            break;
        }
    }
    all
}
