//! Predicates that can be negated: total, and with hidden variables quantified.

use std::collections::BTreeSet;

use gherkinz_z::{Binder, Name, Op, Term, Variable, definedness};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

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
    let mut names: FxHashSet<Name> = hidden.iter().map(|variable| variable.name).collect();
    substitute_away(&mut names, &mut terms);
    let mentioned = Term::and(terms.iter().cloned()).free_names();
    let open = hidden.iter().filter(|it| names.contains(&it.name) && mentioned.contains(&it.name));
    let is_open = |term: &Term| term.mentions(&|name| names.contains(&name));
    let (mut inner, outer): (Vec<_>, Vec<_>) = terms.into_iter().partition(is_open);
    let mut declarations = Vec::new();
    for variable in open {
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
        let is_used = inner.iter().any(|term| term.has_free(variable.name));
        if is_used || may_be_empty(&set) {
            declarations.push((variable.clone(), set));
        }
    }
    let some = (!declarations.is_empty()).then(|| {
        Term::bind(Binder::Exists, declarations, Term::bool(true), Term::and(total(inner)))
    });
    Term::and(total(outer).into_iter().chain(some))
}

/// Puts in the value that an equation gives an open variable, the first equation first, for as long
/// as there is one. Such a variable is no longer open.
fn substitute_away(open: &mut FxHashSet<Name>, terms: &mut [Term]) {
    let mut uses: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
    let note = |uses: &mut FxHashMap<_, Vec<_>>, term: &Term, at: usize| {
        term.free_names().into_iter().for_each(|name| uses.entry(name).or_default().push(at));
    };
    terms.iter().enumerate().for_each(|(at, term)| note(&mut uses, term, at));
    let mut unseen: BTreeSet<usize> = (0..terms.len()).collect();
    while let Some(at) = unseen.pop_first() {
        let definition = terms[at].equation_sides().find_map(|(variable, value)| {
            let name = variable.as_var().filter(|name| open.contains(name))?;
            (value.size() <= MAX_COPIED_SIZE && !value.has_free(name))
                .then(|| (name, value.clone()))
        });
        let Some((name, value)) = definition else { continue };
        open.remove(&name);
        terms[at] = definedness(&value).unwrap_or(Term::bool(true));
        for user in uses.remove(&name).unwrap_or_default().into_iter().unique() {
            terms[user] = terms[user].substitute(&|it| (it.name == name).then(|| value.clone()));
            note(&mut uses, &value, user);
            unseen.insert(user);
        }
    }
}

fn may_be_empty(set: &Term) -> bool {
    match set.as_op() {
        Some((Op::Nat | Op::Nat1 | Op::Power | Op::Finset | Op::Seq | Op::Bag, _)) => false,
        Some((Op::Arrow(arrow), _)) => arrow.total || arrow.surjective,
        Some((Op::Upto, [low, high])) => low.as_int().zip(high.as_int()).is_none_or(|(a, b)| a > b),
        _ => set.ty().element().is_none_or(|element| *set != Term::whole(element)),
    }
}
