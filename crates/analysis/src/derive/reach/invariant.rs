//! Guesses simple facts from the states seen, and keeps those that every step preserves.
//!
//! They show that an objective is unreachable where the states are too many to list.

use gherkinz_engine::{Binding, Budget, World, holds};
use gherkinz_z::{Machine, Op, Schema, Term, Type, Variable};
use itertools::Itertools;

use crate::induction::preserved;

/// Sets are compared in pairs, so only this many are.
const MAX_SETS: usize = 24;

/// Predicates that hold in every reachable state. `seen` are some of those states.
pub fn proved(machine: &Machine, world: &World, seen: &[&Binding], budget: Budget) -> Vec<Term> {
    let mut facts = guesses(machine, world, seen);
    facts.retain(|fact| seen.iter().all(|state| holds(fact, world, state) == Ok(true)));
    preserved(machine, world, facts, budget)
}

fn guesses(machine: &Machine, world: &World, seen: &[&Binding]) -> Vec<Term> {
    let state = &machine.state.variables;
    let mut guesses = machine.invariant.iter().flat_map(Schema::terms).collect_vec();
    for variable in state {
        let values = || seen.iter().filter_map(|state| state.get(variable.name));
        let compared =
            |op, value| Term::op(op, [variable.term(), world.literal(value, &variable.ty)]);
        if variable.ty == Type::Int {
            guesses.extend(values().min().map(|least| compared(Op::Ge, least)));
            guesses.extend(values().max().map(|most| compared(Op::Le, most)));
        } else if !world.branches(&variable.ty).is_empty() {
            guesses.push(Term::or(values().unique().map(|value| compared(Op::Eq, value))));
        }
    }
    let sets = state.iter().flat_map(sets_in).take(MAX_SETS).collect_vec();
    let size = |set: &Term| Term::op(Op::Card, [set.clone()]);
    let is_empty = |set: &Term| Term::equal(size(set), Term::int(0));
    for (a, b) in sets.iter().cartesian_product(&sets).filter(|(a, b)| a != b) {
        guesses.push(Term::op(Op::Implies, [is_empty(a), is_empty(b)]));
        guesses.push(Term::op(Op::Le, [size(a), size(b)]));
        if a.ty() == b.ty() {
            guesses.push(Term::op(Op::SubsetEq, [a.clone(), b.clone()]));
            guesses.push(is_empty(&Term::op(Op::Intersect, [a.clone(), b.clone()])));
        }
    }
    guesses
}

/// The sets of individuals or words that a variable holds.
fn sets_in(variable: &Variable) -> Vec<Term> {
    let sets = match variable.ty.sides() {
        Some(_) => [Op::Dom, Op::Ran].map(|side| Term::op(side, [variable.term()])).into(),
        None => vec![variable.term()],
    };
    sets.into_iter().filter(|set| matches!(set.ty().element(), Some(Type::Named(_)))).collect()
}
