//! Predicates that can be negated: total, and with hidden variables quantified.

use gherkinz_engine::replay::definedness;
use gherkinz_z::{Binder, Op, Term, Variable};
use itertools::Itertools;

/// Copying a value in for its variable stops at this many terms, as chains of copies multiply.
const MAX_COPIED_SIZE: usize = 10_000;

/// The conjuncts, each made false where it would be undefined.
pub fn total(terms: impl IntoIterator<Item = Term>) -> Vec<Term> {
    let terms = terms.into_iter().flat_map(|term| term.conjuncts());
    terms.flat_map(|term| definedness(&term).into_iter().chain([term])).unique().collect()
}

/// That some values of `hidden` meet all the terms. An equation settles a variable where it can.
pub fn for_some(hidden: &[Variable], terms: &[Term]) -> Term {
    let mut terms = terms.iter().flat_map(Term::conjuncts).collect_vec();
    let mut open = hidden.to_vec();
    while let Some((at, variable, value)) = definition(&open, &terms) {
        terms[at] = definedness(&value).unwrap_or(Term::bool(true));
        let copy = |it: &Variable| (it.name == variable.name).then(|| value.clone());
        terms = terms.iter().map(|term| term.substitute(&copy)).collect();
        open.retain(|it| *it != variable);
    }
    open.retain(|variable| terms.iter().any(|term| term.mentions(&|name| name == variable.name)));
    let is_open = |term: &Term| term.mentions(&|name| open.iter().any(|it| it.name == name));
    let (mut inner, outer): (Vec<_>, Vec<_>) = terms.into_iter().partition(is_open);
    let mut declarations = Vec::new();
    for variable in &open {
        let declared = inner.iter().find_position(|term| {
            let set = term.as_binary(Op::In).filter(|(member, _)| **member == variable.term());
            set.is_some_and(|(_, set)| !is_open(set) && definedness(set).is_none())
        });
        let declared =
            declared.and_then(|(at, term)| Some((at, term.as_binary(Op::In)?.1.clone())));
        let set = declared.map_or_else(
            || Term::whole(&variable.ty),
            |(at, set)| {
                inner.remove(at);
                set
            },
        );
        let is_used = inner.iter().any(|term| term.mentions(&|name| name == variable.name));
        if is_used || may_be_empty(&set) {
            declarations.push((variable.clone(), set));
        }
    }
    let some = (!declarations.is_empty()).then(|| {
        Term::bind(Binder::Exists, declarations, Term::bool(true), Term::and(total(inner)))
    });
    Term::and(total(outer).into_iter().chain(some))
}

/// An equation's place, the open variable on one side and the value on the other.
fn definition(open: &[Variable], terms: &[Term]) -> Option<(usize, Variable, Term)> {
    terms.iter().enumerate().find_map(|(at, term)| {
        let (left, right) = term.as_binary(Op::Eq)?;
        [(left, right), (right, left)].into_iter().find_map(|(variable, value)| {
            let variable = open.iter().find(|it| variable.as_var() == Some(it.name))?;
            let is_usable =
                value.size() <= MAX_COPIED_SIZE && !value.mentions(&|name| name == variable.name);
            is_usable.then(|| (at, variable.clone(), value.clone()))
        })
    })
}

fn may_be_empty(set: &Term) -> bool {
    match set.as_op() {
        Some((Op::Nat | Op::Nat1 | Op::Power | Op::Finset | Op::Seq | Op::Bag, _)) => false,
        Some((Op::Arrow(arrow), _)) => arrow.total || arrow.surjective,
        Some((Op::Upto, [low, high])) => low.as_int().zip(high.as_int()).is_none_or(|(a, b)| a > b),
        _ => set.ty().element().is_none_or(|element| *set != Term::whole(element)),
    }
}
