//! Settles what can be seen from a term's shape, so that the solver is asked less.

use gherkinz_z::{Kind, Op, Term, Type};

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
    let Some((op, _)) = term.as_op() else { return term.clone() };
    let term = term.map_children(|child| simplify(child, known));
    let shorter = term.as_op().and_then(|(_, operands)| shorten(op, operands));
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

pub(super) fn truth(term: &Term) -> Option<bool> {
    if let Kind::Bool(value) = term.kind() { Some(*value) } else { None }
}

fn shorten(op: Op, operands: &[Term]) -> Option<Term> {
    match (op, operands) {
        (Op::And | Op::Or, _) => {
            let decisive = op == Op::Or;
            if operands.iter().any(|part| truth(part) == Some(decisive)) {
                return Some(Term::bool(decisive));
            }
            let rest = operands.iter().filter(|part| truth(part).is_none()).cloned();
            Some(if decisive { Term::or(rest) } else { Term::and(rest) })
        }
        (Op::Not, [inner]) => Some(inner.negated()),
        (Op::Implies, [condition, then]) => match (truth(condition), truth(then)) {
            (Some(false), _) | (_, Some(true)) => Some(Term::bool(true)),
            (Some(true), _) => Some(then.clone()),
            (None, _) => None,
        },
        (Op::If, [condition, then, otherwise]) => {
            Some(if truth(condition)? { then.clone() } else { otherwise.clone() })
        }
        (Op::Eq | Op::Le | Op::Ge | Op::SubsetEq, [left, right]) if left == right => {
            Some(Term::bool(true))
        }
        (Op::Neq | Op::Lt | Op::Gt | Op::Subset, [left, right]) if left == right => {
            Some(Term::bool(false))
        }
        _ => None,
    }
}
