//! The quantities and limits that a guard may compare, besides the numbers that scenarios give.

use gherkinz_z::{Op, Term};

use crate::alike::Alike;
use crate::evidence::Observation;
use crate::place;

/// The formula inside its cap and floor.
pub fn unlimited(formula: &Term) -> &Term {
    match formula.as_op() {
        Some((Op::Min | Op::Max, [choices])) => {
            choices.children().next().map_or(formula, unlimited)
        }
        _ => formula,
    }
}

/// The ends of the declared range of the variable that a formula starts from.
pub fn declared_bounds<'o>(
    formula: &Term,
    observation: &'o Observation<'_>,
) -> impl Iterator<Item = i128> + 'o {
    let set = observation
        .setting()
        .noun_of(formula)
        .filter(|noun| !noun.variable.name.is_input())
        .and_then(|noun| noun.set.as_ref());
    let ends =
        set.and_then(|set| set.as_binary(Op::Upto)).into_iter().flat_map(|(low, high)| [low, high]);
    ends.filter_map(|end| observation.number(end).map(i128::from))
}

/// The sizes of the collections of which a scenario names members other than the call's own.
pub fn counts(observation: &Observation<'_>) -> Vec<Term> {
    let setting = observation.setting();
    let facts = observation.before.facts().filter(|fact| {
        observation.bystanders.contains(&fact.span) || place::is_collection(fact.place.ty())
    });
    let collections =
        facts.filter_map(|fact| Some(setting.noun_of(&fact.place)?.variable.term())).distinct();
    let mut sets = Vec::new();
    for collection in collections.filter(|collection| place::is_collection(collection.ty())) {
        if let Some((left, right)) =
            collection.ty().sides().filter(|_| !setting.is_sequence(&collection))
        {
            for input in observation.named_inputs() {
                let image = |relation: Term| {
                    Term::op(Op::Image, [relation, place::set_of(vec![input.clone()])])
                };
                sets.extend(
                    (input.ty() == left && !setting.is_function(&collection))
                        .then(|| image(collection.clone())),
                );
                sets.extend(
                    (input.ty() == right)
                        .then(|| image(Term::op(Op::Inverse, [collection.clone()]))),
                );
            }
        }
        sets.push(collection);
    }
    sets.into_iter().map(|set| Term::op(Op::Card, [set])).collect()
}
