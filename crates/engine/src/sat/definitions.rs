//! Finds the variables that an equation defines, so that they need no search.

use std::collections::BTreeSet;

use gherkinz_z::{Name, Op, Term, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each variable that `fact` equates with an expression, whole or as part of a tuple.
pub fn equations(fact: &Term) -> Vec<(Name, Term)> {
    let mut found = Vec::new();
    fact.equation_sides().for_each(|(pattern, expression)| equate(pattern, expression, &mut found));
    found
}

fn equate(pattern: &Term, expression: &Term, found: &mut Vec<(Name, Term)>) {
    if let Some(name) = pattern.as_var().filter(|name| !expression.has_free(*name)) {
        found.push((name, expression.clone()));
    }
    let Some((Op::Tuple, parts)) = pattern.as_op() else { return };
    for (at, part) in parts.iter().enumerate() {
        match expression.as_op() {
            Some((Op::Tuple, others)) => equate(part, &others[at], found),
            _ => equate(part, &Term::op(Op::Project(at as u32), [expression.clone()]), found),
        }
    }
}

/// Orders the variables so that each definition mentions only those before it.
pub fn in_order<'a>(
    variables: impl IntoIterator<Item = &'a Variable>,
    facts: &[Term],
) -> Vec<(&'a Variable, Option<Term>)> {
    let mut definitions: FxHashMap<Name, Vec<Term>> = FxHashMap::default();
    for (name, expression) in facts.iter().flat_map(equations) {
        definitions.entry(name).or_default().push(expression);
    }
    let (waiting, free): (Vec<_>, Vec<_>) =
        variables.into_iter().partition(|variable| definitions.contains_key(&variable.name));
    let mut order: Vec<_> = free.into_iter().map(|variable| (variable, None)).collect();
    let mut unplaced: FxHashSet<Name> = waiting.iter().map(|variable| variable.name).collect();
    let mut users: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
    for (at, variable) in waiting.iter().enumerate() {
        for name in definitions[&variable.name].iter().flat_map(Term::free_names) {
            users.entry(name).or_default().push(at);
        }
    }
    // The variables are gone through round and round, but only those that may have become ready.
    let mut left: BTreeSet<usize> = (0..waiting.len()).collect();
    let (mut hopeful, mut next) = (left.clone(), 0);
    while let Some(&first) = left.first() {
        let (at, definition) = match hopeful.range(next..).next().or(hopeful.first()).copied() {
            Some(at) => {
                hopeful.remove(&at);
                next = at + 1;
                let is_ready = |term: &&Term| !term.mentions(&|name| unplaced.contains(&name));
                let Some(ready) = definitions[&waiting[at].name].iter().find(is_ready) else {
                    continue;
                };
                (at, Some(ready.clone()))
            }
            // In a cycle such as `x' = x`, the first to be declared is searched for.
            None => {
                next = 0;
                (first, None)
            }
        };
        order.push((waiting[at], definition));
        left.remove(&at);
        unplaced.remove(&waiting[at].name);
        let users = users.get(&waiting[at].name).into_iter().flatten();
        hopeful.extend(users.filter(|user| left.contains(user)));
    }
    order
}
