//! Settles what can be seen from a term's shape, so that the solver is asked less.

use gherkinz_z::{Op, Term, Type};

use super::points::Points;
use crate::{Binding, Value, World, evaluate};

/// An equal term wherever the original has a value and the facts hold.
pub(super) fn simplify(term: &Term, known: Points<'_>) -> Term {
    let world = known.world;
    if term.as_op().is_none() && term.as_var().is_none() && term.children().next().is_none() {
        return term.clone();
    }
    if is_computable(term, world) {
        return computed(term, world).unwrap_or_else(|| term.clone());
    }
    // A bound variable may hide a constant.
    if term.as_op().is_none() {
        return term.clone();
    }
    let term = term.map_children(|child| simplify(child, known));
    let shorter = term.shortened().or_else(|| shortened_further(&term));
    shorter.or_else(|| known.settle(&term)).or_else(|| computed(&term, world)).unwrap_or(term)
}

fn is_computable(term: &Term, world: &World) -> bool {
    matches!(term.ty(), Type::Bool | Type::Int)
        && !term.mentions(&|name| world.constants.get(name).is_none())
}

fn computed(term: &Term, world: &World) -> Option<Term> {
    match is_computable(term, world).then(|| evaluate(term, world, &Binding::default()))? {
        Ok(Value::Bool(value)) => Some(Term::bool(value)),
        Ok(Value::Int(value)) => Some(Term::int(value)),
        _ => None,
    }
}

fn shortened_further(term: &Term) -> Option<Term> {
    match term.as_op()? {
        (Op::Not, [inner]) => Some(inner.negated()),
        (Op::Implies, [_, then]) if then.as_bool() == Some(true) => Some(then.clone()),
        (Op::Le | Op::Ge | Op::SubsetEq, [left, right]) if left == right => Some(Term::bool(true)),
        (Op::Lt | Op::Gt | Op::Subset, [left, right]) if left == right => Some(Term::bool(false)),
        _ => None,
    }
}
