//! Works out the parts of a term that need no variable.

use gherkinz_engine::{Binding, Value, World, evaluate};
use gherkinz_z::{Kind, Op, Term, Type};

/// Settles predicates about constants, and computes with literals. A constant keeps its name, and
/// a set stays as it is written.
pub fn fold(term: &Term, world: &World) -> Term {
    let term = match term.kind() {
        Kind::Op(..) => logic(term.map_children(|child| fold(child, world))),
        _ => term.clone(),
    };
    let is_settled = match term.ty() {
        Type::Bool => is_constant(&term, world),
        Type::Set(_) => false,
        _ => !term.mentions(&|_| true),
    };
    match is_settled.then(|| evaluate(&term, world, &Binding::default())) {
        Some(Ok(value @ (Value::Bool(_) | Value::Int(_) | Value::Atom(_)))) => {
            world.literal(&value, term.ty())
        }
        _ => term,
    }
}

pub fn is_constant(term: &Term, world: &World) -> bool {
    !term.mentions(&|name| world.constants.get(name).is_none())
}

fn logic(term: Term) -> Term {
    term.shortened().unwrap_or_else(|| match term.as_op() {
        Some((op @ (Op::Eq | Op::Neq), [left, right]))
            if matches!((display(left), display(right)), (Some([_, ..]), Some([]))) =>
        {
            Term::bool(op == Op::Neq)
        }
        _ => term,
    })
}

/// The members of a set or a sequence that is written out.
pub fn display(term: &Term) -> Option<&[Term]> {
    term.as_op().filter(|(op, _)| matches!(op, Op::SetOf | Op::SeqOf)).map(|(_, members)| members)
}
