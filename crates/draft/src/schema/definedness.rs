//! The guards that must come before a predicate for it to have a value.

use gherkinz_z::{Arrow, Op, Term};

use crate::place;
use crate::setting::Setting;

/// Innermost first. A stated division is left as written, for `check` to judge.
pub fn guards(predicate: &Term, inferred: bool, setting: &Setting<'_>) -> Vec<Term> {
    let Some((op, operands)) = predicate.as_op() else { return Vec::new() };
    // Later operands of these are read only on a condition, which may be the guard itself.
    let strict = if matches!(op, Op::And | Op::Or | Op::Implies | Op::If) {
        &operands[..1]
    } else {
        operands
    };
    let mut guards: Vec<Term> =
        strict.iter().flat_map(|operand| guards(operand, inferred, setting)).collect();
    guards.extend(match (op, operands) {
        (Op::Apply, [function, key]) if !is_total(function, setting) => {
            Some(Term::in_domain(function, key))
        }
        (Op::Head | Op::Last | Op::Tail | Op::Front, [queue]) => {
            queue.ty().sides().map(|(_, member)| {
                Term::op(Op::Neq, [queue.clone(), Term::seq_of(member.clone(), Vec::new())])
            })
        }
        (Op::Div | Op::Mod, [_, divisor]) if inferred && !place::is_literal(divisor) => {
            Some(Term::op(Op::Gt, [divisor.clone(), Term::int(0)]))
        }
        _ => None,
    });
    guards
}

fn is_total(function: &Term, setting: &Setting<'_>) -> bool {
    let noun = function.as_var().and_then(|name| setting.noun(name.unprimed().unwrap_or(name)));
    matches!(
        noun.and_then(|noun| noun.set.as_ref()?.as_op()),
        Some((Op::Arrow(Arrow { total: true, .. }), _))
    )
}
