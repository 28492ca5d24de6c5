//! Rewrites predicates into the few shapes that the planner looks for.

use gherkinz_z::{Binder, Kind, Name, Op, Scope, Term, Variable};
use itertools::Itertools;

use super::hazard::is_total;

/// Adds predicates that are all true exactly when this one is.
pub(super) fn flatten(predicate: &Term, parts: &mut Vec<Term>) {
    let mut add = |term: Term| flatten(&term, parts);
    let member = |element: &Term, set: &Term| Term::binary(element, Op::In, set);
    let at_most = |low: &Term, high: &Term| Term::binary(low, Op::Le, high);
    match predicate.as_op() {
        None if predicate.as_bool() == Some(true) => {}
        Some((Op::And, operands)) => operands.iter().cloned().for_each(add),
        Some((Op::Not, [inner])) => match push_negation(inner) {
            Some(negated) => add(negated),
            None => parts.push(predicate.clone()),
        },
        Some((Op::Eq, [left, right])) => match (left.as_op(), right.as_op()) {
            (Some((Op::Tuple, lefts)), Some((Op::Tuple, rights))) => {
                lefts.iter().zip(rights).for_each(|(a, b)| add(Term::equal(a.clone(), b.clone())));
            }
            _ => parts.push(predicate.clone()),
        },
        Some((Op::In, [element, set])) => match (set.kind(), set.as_op()) {
            (Kind::Carrier, _) if element.as_var().is_some() => {}
            (Kind::Bind(Binder::Comprehension, scope), _)
                if let Some(values) = variables_of(scope, element) =>
            {
                let value =
                    |name| values.iter().find(|(key, _)| *key == name).map(|(_, v)| v.clone());
                let ranges = scope
                    .declarations
                    .iter()
                    .filter_map(|(v, range)| Some(member(&value(v.name)?, range)));
                ranges.chain([substituted(&scope.filter, &value)]).for_each(add);
            }
            (_, Some((Op::Nat, _))) => add(at_most(&Term::int(0), element)),
            (_, Some((Op::Nat1, _))) => add(at_most(&Term::int(1), element)),
            (_, Some((Op::Upto, [low, high]))) => {
                add(at_most(low, element));
                add(at_most(element, high));
            }
            (_, Some((Op::SetOf, [only]))) => add(Term::equal(element.clone(), only.clone())),
            (_, Some((Op::Intersect, sets))) => {
                sets.iter().for_each(|set| add(member(element, set)))
            }
            (_, Some((Op::Minus, [left, right]))) => {
                add(member(element, left));
                add(member(element, right).negated());
            }
            (_, Some((Op::Cross, sets))) if let Some((Op::Tuple, elements)) = element.as_op() => {
                elements.iter().zip(sets).for_each(|(element, set)| add(member(element, set)));
            }
            _ => parts.push(predicate.clone()),
        },
        _ => parts.push(predicate.clone()),
    }
}

/// The variables of a comprehension in terms of a member, if its members are just its variables.
fn variables_of(scope: &Scope, member: &Term) -> Option<Vec<(Name, Term)>> {
    let values: Vec<(Name, Term)> = match scope.body.as_op() {
        None => vec![(scope.body.as_var()?, member.clone())],
        Some((Op::Tuple, parts)) => (0..)
            .zip(parts)
            .map(|(at, part)| Some((part.as_var()?, component(at, member.clone()))))
            .collect::<Option<_>>()?,
        Some(_) => return None,
    };
    let declared = scope.declarations.iter().map(|(variable, _)| variable.name);
    declared.sorted().eq(values.iter().map(|(name, _)| *name).sorted()).then_some(values)
}

/// Replaces variables, and then takes components straight from displays where it can.
pub(super) fn substituted(term: &Term, value: &dyn Fn(Name) -> Option<Term>) -> Term {
    fn select(term: &Term) -> Term {
        match term.as_op() {
            Some((Op::Project(at), [tuple])) => component(at, select(tuple)),
            _ => term.map_children(select),
        }
    }
    select(&term.substitute(&|variable| value(variable.name)))
}

fn component(at: u32, tuple: Term) -> Term {
    match tuple.as_op() {
        Some((Op::Tuple, parts)) if is_total(&tuple) => parts[at as usize].clone(),
        _ => Term::op(Op::Project(at), [tuple]),
    }
}

/// The negation of a predicate, if it can be written with no `¬` in front.
fn push_negation(predicate: &Term) -> Option<Term> {
    Some(match (predicate.kind(), predicate.as_op()) {
        (Kind::Bind(binder @ (Binder::ForAll | Binder::Exists), scope), _) => {
            let dual = if *binder == Binder::ForAll { Binder::Exists } else { Binder::ForAll };
            Term::bind(dual, scope.declarations.clone(), scope.filter.clone(), scope.body.negated())
        }
        (_, Some((Op::And, parts))) => Term::or(parts.iter().map(Term::negated)),
        (_, Some((Op::Or, parts))) => Term::and(parts.iter().map(Term::negated)),
        (_, Some((Op::Implies, [guard, result]))) => Term::and([guard.clone(), result.negated()]),
        (_, Some((Op::Iff, [left, right]))) => Term::op(Op::Iff, [left.clone(), right.negated()]),
        (_, Some((Op::If, [condition, yes, no]))) => {
            Term::op(Op::If, [condition.clone(), yes.negated(), no.negated()])
        }
        _ => {
            Some(predicate.negated()).filter(|term| !matches!(term.as_op(), Some((Op::Not, _))))?
        }
    })
}

/// Predicates of which the first that is not false is true exactly when this one is.
pub(super) fn alternatives(predicate: &Term) -> Option<Vec<Term>> {
    let by_cases = |condition: &Term, yes: Term, no: Term| {
        vec![Term::and([condition.clone(), yes]), Term::and([condition.negated(), no])]
    };
    match predicate.as_op()? {
        (Op::Or, parts) => Some(parts.to_vec()),
        (Op::Implies, [guard, result]) => {
            Some(vec![guard.negated(), Term::and([guard.clone(), result.clone()])])
        }
        (Op::Iff, [left, right]) => Some(by_cases(left, right.clone(), right.negated())),
        (Op::If, [condition, yes, no]) => Some(by_cases(condition, yes.clone(), no.clone())),
        (Op::NotIn, [number, set]) => {
            let (low, high) = set.as_binary(Op::Upto)?;
            let beyond = |op, end: &Term| Term::op(op, [number.clone(), end.clone()]);
            // Testing the lower end alone would hide an upper end that has no value.
            is_total(high).then(|| vec![beyond(Op::Lt, low), beyond(Op::Gt, high)])
        }
        (op @ (Op::Eq | Op::Neq | Op::Lt | Op::Le | Op::Gt | Op::Ge), [left, right]) => {
            if let Some((condition, results)) = as_conditional(right) {
                let [yes, no] = results.map(|result| Term::op(op, [left.clone(), result]));
                return Some(by_cases(&condition, yes, no));
            }
            let (condition, results) = as_conditional(left)?;
            let [yes, no] = results.map(|result| Term::op(op, [result, right.clone()]));
            Some(by_cases(&condition, yes, no))
        }
        _ => None,
    }
}

/// An `if`, or the smaller or larger of two numbers.
fn as_conditional(term: &Term) -> Option<(Term, [Term; 2])> {
    match term.as_op()? {
        (Op::If, [condition, yes, no]) => Some((condition.clone(), [yes.clone(), no.clone()])),
        (op @ (Op::Min | Op::Max), [set]) => {
            let (first, second) = set.as_binary(Op::SetOf)?;
            let both = [first.clone(), second.clone()];
            Some((Term::op(if op == Op::Min { Op::Le } else { Op::Ge }, both.clone()), both))
        }
        _ => None,
    }
}

/// What a scope demands of its variables: their declarations, then the filter.
pub(crate) fn demands(scope: &Scope, stand_ins: &[Variable], body: Option<Term>) -> Vec<Term> {
    let stand_in = |name| {
        let at = scope.declarations.iter().position(|(variable, _)| variable.name == name)?;
        Some(stand_ins[at].name)
    };
    let declared = stand_ins.iter().zip(&scope.declarations);
    declared
        .map(|(variable, (_, set))| Term::op(Op::In, [variable.term(), set.clone()]))
        .chain([&scope.filter].into_iter().chain(&body).map(|term| term.rename(&stand_in)))
        .collect()
}
