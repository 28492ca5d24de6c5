//! Finds the variables that an equation defines, so that they need no search.

use std::collections::BTreeSet;

use gherkinz_z::{Name, Op, Term, Variable};

/// The expressions that `fact` equates with the variable.
pub fn equated(fact: &Term, name: Name) -> Option<&Term> {
    let (left, right) = fact.as_binary(Op::Eq)?;
    let defines = |(a, b): &(&Term, &Term)| a.as_var() == Some(name) && !b.mentions(&|n| n == name);
    [(left, right), (right, left)].into_iter().find(defines).map(|(_, expression)| expression)
}

/// Orders the variables so that each definition mentions only those before it.
pub fn in_order<'a>(
    variables: impl IntoIterator<Item = &'a Variable>,
    facts: &'a [Term],
) -> Vec<(&'a Variable, Option<&'a Term>)> {
    let definitions = |name| facts.iter().filter_map(|fact| equated(fact, name)).collect();
    let (free, mut waiting): (Vec<_>, Vec<(&Variable, Vec<&Term>)>) = (variables.into_iter())
        .map(|variable| (variable, definitions(variable.name)))
        .partition(|(_, definitions): &(_, Vec<_>)| definitions.is_empty());
    let mut order: Vec<_> = free.into_iter().map(|(variable, _)| (variable, None)).collect();
    let mut unplaced: BTreeSet<Name> = waiting.iter().map(|(variable, _)| variable.name).collect();
    while !waiting.is_empty() {
        let ready = waiting.iter().enumerate().find_map(|(at, (_, definitions))| {
            let is_ready = |term: &&&Term| !term.mentions(&|name| unplaced.contains(&name));
            Some((at, Some(*definitions.iter().find(is_ready)?)))
        });
        // In a cycle such as `x' = x`, the first to be declared is searched for.
        let (at, definition) = ready.unwrap_or((0, None));
        let (variable, _) = waiting.remove(at);
        unplaced.remove(&variable.name);
        order.push((variable, definition));
    }
    order
}
