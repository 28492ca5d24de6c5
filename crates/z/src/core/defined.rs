//! When a term has a value.

use super::{Binder, Kind, Op, Term};

/// The condition under which a term has a value; `None` where it always has one.
pub fn definedness(term: &Term) -> Option<Term> {
    match term.kind() {
        Kind::Bool(_) | Kind::Int(_) | Kind::Var(_) | Kind::Atom { .. } | Kind::Carrier => None,
        Kind::Op(Op::And | Op::Implies, parts) => in_turn(parts, Term::clone),
        Kind::Op(Op::Or, parts) => in_turn(parts, Term::negated),
        Kind::Op(Op::If, parts) => {
            let [condition, then, otherwise] = &parts[..] else { return None };
            all([
                definedness(condition),
                definedness(then).map(|then| provided(condition.clone(), then)),
                definedness(otherwise).map(|otherwise| provided(condition.negated(), otherwise)),
            ])
        }
        Kind::Op(op, operands) => all(operands.iter().map(definedness).chain([own(*op, operands)])),
        Kind::Bind(binder, scope) => {
            let over = |binder, body| {
                Term::bind(binder, scope.declarations.clone(), Term::bool(true), body)
            };
            let body = definedness(&scope.body).map(|body| provided(scope.filter.clone(), body));
            let inner = all([definedness(&scope.filter), body]);
            let unique =
                (*binder == Binder::Mu).then(|| over(Binder::ExistsOne, scope.filter.clone()));
            let sets = scope.declarations.iter().map(|(_, set)| definedness(set));
            all(sets.chain([inner.map(|inner| over(Binder::ForAll, inner)), unique]))
        }
    }
}

fn own(op: Op, operands: &[Term]) -> Option<Term> {
    match (op, operands) {
        (Op::Apply, [function, argument]) => Some(Term::in_domain(function, argument)),
        (Op::Div | Op::Mod, [_, divisor]) if divisor.as_int().is_none_or(|n| n == 0) => {
            Some(Term::op(Op::Neq, [divisor.clone(), Term::int(0)]))
        }
        (Op::Min | Op::Max | Op::Head | Op::Last | Op::Tail | Op::Front, [collection]) => {
            let empty = Term::set_of(collection.ty().element()?.clone(), Vec::new());
            Some(Term::op(Op::Neq, [collection.clone(), empty]))
        }
        _ => None,
    }
}

/// Each part is read only if `goes_on` holds of all before it.
fn in_turn(parts: &[Term], goes_on: fn(&Term) -> Term) -> Option<Term> {
    parts.iter().rev().fold(None, |rest, part| {
        all([definedness(part), rest.map(|rest| provided(goes_on(part), rest))])
    })
}

fn provided(condition: Term, then: Term) -> Term {
    Term::op(Op::Implies, [condition, then])
}

fn all(conditions: impl IntoIterator<Item = Option<Term>>) -> Option<Term> {
    let conditions: Vec<Term> = conditions.into_iter().flatten().collect();
    (!conditions.is_empty()).then(|| Term::and(conditions))
}
