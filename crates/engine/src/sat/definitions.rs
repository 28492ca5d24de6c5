//! Finds the variables that an equation defines, so that they need no search.

use gherkinz_z::{Name, Op, Term, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each variable that `fact` equates with an expression, whole or as part of a tuple.
pub fn equations(fact: &Term) -> Vec<(Name, Term)> {
    let mut found = Vec::new();
    if let Some((left, right)) = fact.as_binary(Op::Eq) {
        equate(left, right, &mut found);
        equate(right, left, &mut found);
    }
    found
}

fn equate(pattern: &Term, expression: &Term, found: &mut Vec<(Name, Term)>) {
    if let Some(name) = pattern.as_var().filter(|name| !expression.mentions(&|n| n == *name)) {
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
    let (mut waiting, free): (Vec<_>, Vec<_>) =
        variables.into_iter().partition(|variable| definitions.contains_key(&variable.name));
    let mut order: Vec<_> = free.into_iter().map(|variable| (variable, None)).collect();
    let mut unplaced: FxHashSet<Name> = waiting.iter().map(|variable| variable.name).collect();
    while !waiting.is_empty() {
        let placed = order.len();
        waiting.retain(|variable| {
            let is_ready = |term: &&Term| !term.mentions(&|name| unplaced.contains(&name));
            let Some(ready) = definitions[&variable.name].iter().find(is_ready) else {
                return true;
            };
            order.push((variable, Some(ready.clone())));
            unplaced.remove(&variable.name);
            false
        });
        // In a cycle such as `x' = x`, the first to be declared is searched for.
        if order.len() == placed {
            let first = waiting.remove(0);
            unplaced.remove(&first.name);
            order.push((first, None));
        }
    }
    order
}
