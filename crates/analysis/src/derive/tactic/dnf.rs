//! Disjunctive normal form: one class for each way in which a predicate can hold.

use gherkinz_engine::may_be_undefined;
use gherkinz_z::{Op, Term};
use itertools::Itertools;

use super::{Class, Partition, Tactic};

/// Splits at the outermost choice. A class holds where no earlier one does, and prefers values
/// for which no later one does either.
pub fn partition(predicate: &Term) -> Option<Partition> {
    let choices = choices(predicate)?;
    let class = |at: usize| {
        let fail = |others: &[Term]| others.iter().map(Term::negated).collect_vec();
        let own = choices[at].claims();
        let conditions = [fail(&choices[..at]), own.clone()].concat();
        Class { conditions, summary: Some(own), preferred: fail(&choices[at + 1..]) }
    };
    Some(Partition { tactic: Tactic::Dnf, classes: (0..choices.len()).map(class).collect() })
}

/// Multiplies out every choice that `matters`; `None` if that gives more than `most` ways.
pub fn ways(term: &Term, matters: &dyn Fn(&Term) -> bool, most: usize) -> Option<Vec<Vec<Term>>> {
    let mut all = vec![Vec::new()];
    for part in term.claims() {
        let mut own = Vec::new();
        let choices = choices(&part).filter(|_| matters(&part));
        for (at, choice) in choices.iter().flatten().enumerate() {
            // An earlier choice may be all that gives this one a value.
            let earlier = choices.iter().flatten().take(at);
            let guards = earlier.filter(|it| !matters(it) && may_be_undefined(choice));
            let guards = guards.map(Term::negated).collect_vec();
            own.extend(
                ways(choice, matters, most)?.into_iter().map(|way| [guards.clone(), way].concat()),
            );
            if all.len() * own.len() > most {
                return None;
            }
        }
        if own.is_empty() {
            own.push(vec![part]);
        }
        all = all.iter().cartesian_product(&own).map(|(a, b)| [&a[..], b].concat()).collect();
    }
    Some(all)
}

/// Predicates whose disjunction is this one, if it is a choice.
fn choices(predicate: &Term) -> Option<Vec<Term>> {
    let both = |a: &Term, b: &Term| Term::binary(a, Op::And, b);
    let either = |a: &Term, b: &Term| vec![both(a, b), both(&a.negated(), &b.negated())];
    match predicate.as_op()? {
        (Op::Or, operands) => Some(operands.to_vec()),
        (Op::Implies, [test, then]) => Some(vec![test.negated(), both(test, then)]),
        (Op::Iff, [left, right]) => Some(either(left, right)),
        (Op::And, _) => None,
        (Op::Not, [inner]) => match inner.as_op()? {
            (Op::And, operands) => Some(operands.iter().map(Term::negated).collect()),
            (Op::Iff, [left, right]) => Some(either(left, &right.negated())),
            _ => None,
        },
        _ => {
            let choice = conditional(predicate)?;
            let (_, [test, then, otherwise]) = choice.as_op()? else { return None };
            let with = |value| predicate.replaced(choice, value);
            Some(vec![both(test, &with(then)), both(&test.negated(), &with(otherwise))])
        }
    }
}

/// The first `if` that is outside any quantifier.
fn conditional(term: &Term) -> Option<&Term> {
    let (op, operands) = term.as_op()?;
    if op == Op::If { Some(term) } else { operands.iter().find_map(conditional) }
}
