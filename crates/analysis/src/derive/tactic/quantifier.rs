//! Quantifiers: no instance, several, and one in each class of the predicate inside.

use gherkinz_z::{Binder, Kind, Op, Scope, Term};

use super::{Class, Partition, Tactic};

/// For a quantified predicate that holds. `inner` splits predicates that hold of an instance.
pub fn partition(
    predicate: &Term,
    inner: impl FnOnce(Vec<Term>) -> Vec<Class>,
) -> Option<Partition> {
    let (quantified, holds) = match predicate.as_op() {
        Some((Op::Not, [quantified])) => (quantified, false),
        _ => (predicate, true),
    };
    let Kind::Bind(binder @ (Binder::ForAll | Binder::Exists), scope) = quantified.kind() else {
        return None;
    };
    let Scope { declarations, filter, body } = scope;
    let body = if holds { body.clone() } else { body.negated() };
    let some = |body| Term::bind(Binder::Exists, declarations.clone(), filter.clone(), body);
    let mut classes = if (*binder == Binder::ForAll) == holds {
        let instance = Term::tuple(declarations.iter().map(|(bound, _)| bound.term()).collect());
        let all = Term::bind(Binder::Comprehension, declarations.clone(), filter.clone(), instance);
        let all = match &declarations[..] {
            [(_, set)] if filter.conjuncts().is_empty() => set.clone(),
            _ => all,
        };
        let count = Term::op(Op::Card, [all]);
        [(Op::Eq, 0), (Op::Eq, 1), (Op::Gt, 1)]
            .map(|(op, n)| Term::binary(&count, op, &Term::int(n)))
            .into()
    } else {
        vec![some(body.negated()).negated(), some(body.negated())]
    };
    let inside = inner([filter.conjuncts(), body.conjuncts()].concat()).into_iter();
    classes
        .extend(inside.map(|it| some(Term::and([body.clone()].into_iter().chain(it.conditions)))));
    Some(Partition::new(Tactic::Quantifier, classes.into_iter().map(|class| vec![class])))
}
