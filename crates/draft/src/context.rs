//! Reasons about contexts: conjunctions of word values, memberships and stated rules.

use gherkinz_engine::{Keys, Table, Value};
use gherkinz_z::{Op, Term, Type};
use itertools::Itertools;
use smallvec::SmallVec;

use crate::evidence::{Clause, Observation};
use crate::place;
use crate::setting::Setting;

pub fn terms(clauses: &[Clause]) -> impl Iterator<Item = &Term> {
    clauses.iter().map(|clause| &clause.term)
}

pub type Key<'c> = SmallVec<&'c Term, 4>;

/// A context in a form that does not depend on the order of the steps.
pub fn key<'c>(clauses: impl IntoIterator<Item = &'c Clause>) -> Key<'c> {
    let mut key: Key = clauses.into_iter().map(|clause| &clause.term).collect();
    key.sort_unstable();
    key
}

/// A row for each context, to find those that may hold somewhere without trying them all.
pub fn table<'c>(contexts: impl Iterator<Item = &'c Vec<Clause>>, setting: &Setting<'_>) -> Table {
    Table::new(contexts.map(|clauses| Keys::within(&setting.world, terms(clauses))))
}

pub fn sorted<'c>(clauses: impl IntoIterator<Item = &'c Clause>) -> Vec<Term> {
    key(clauses).into_iter().cloned().collect()
}

/// Whether a predicate says more than a word value or a membership.
pub fn is_rule(predicate: &Term) -> bool {
    !place::is_valued(predicate) && !is_identity(predicate)
}

/// `from? = to?` or its opposite.
pub fn is_identity(predicate: &Term) -> bool {
    matches!(predicate.as_op(), Some((Op::Eq | Op::Neq, [left, right]))
        if matches!(left.ty(), Type::Named(_)) && !place::is_literal(left) && !place::is_literal(right))
}

/// Whether the context makes a predicate true, makes it false, or leaves it open.
pub fn decides(context: &[Term], predicate: &Term, setting: &Setting<'_>) -> Option<bool> {
    if context.contains(predicate) {
        return Some(true);
    }
    if context.iter().any(|term| term.is_negation_of(predicate)) {
        return Some(false);
    }
    if let Some(truth) = predicate.settled_by(context) {
        return Some(truth);
    }
    let names = predicate.free_names();
    let related =
        context.iter().filter(|term| term.mentions(&|name| names.contains(&name))).collect_vec();
    if related.is_empty() {
        return None;
    }
    let words = related.iter().filter_map(|term| place::valued(term)).collect_vec();
    let filled = place::replace(predicate, &|part| {
        words.iter().find(|(place, _)| place == part).map(|(_, word)| word.clone())
    });
    if let Some(value) = setting.constant(&filled) {
        return Some(value == Value::Bool(true));
    }
    let needs_solver = |term: &Term| {
        is_rule(term)
            || term.as_binary(Op::Eq).is_some_and(|(left, _)| place::is_collection(left.ty()))
    };
    if !needs_solver(predicate) && !related.iter().any(|term| needs_solver(term)) {
        return None;
    }
    let impossible = |term: Term| {
        setting.witness(related.iter().copied().cloned().chain([term]).collect()).is_none()
    };
    match impossible(predicate.clone()) {
        true => Some(false),
        false => impossible(predicate.negated()).then_some(true),
    }
}

/// Whether some situation might lie in both contexts.
pub fn overlap(one: &[Clause], other: &[Clause], setting: &Setting<'_>) -> bool {
    if terms(other).any(|theirs| theirs.settled_by(terms(one)) == Some(false)) {
        return false;
    }
    let one = terms(one).cloned().collect_vec();
    terms(other).all(|term| decides(&one, term, setting) != Some(false))
}

/// Whether the predicate holds where the observed call is made.
pub fn holds_at(observation: &Observation<'_>, predicate: &Term) -> Option<bool> {
    observation.before.holds(predicate).or_else(|| {
        let context = terms(&observation.context).cloned().collect_vec();
        decides(&context, predicate, observation.setting())
    })
}

pub fn all_hold_at<'t>(
    observation: &Observation<'_>,
    predicates: impl IntoIterator<Item = &'t Term>,
) -> bool {
    predicates.into_iter().all(|predicate| holds_at(observation, predicate) == Some(true))
}
