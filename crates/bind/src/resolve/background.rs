//! A scenario's `Given` replaces what its Background says of the same thing.

use gherkinz_engine::replay::Condition;
use gherkinz_z::{Kind, Op, Term};

/// The Background that a condition is from: the feature's is 0 and a rule's 1.
type Layer = Option<usize>;

/// `layers` has those of the first conditions. Also says how many, from the front, are a Background's.
pub fn replace(given: Vec<Condition>, layers: &[Layer]) -> (Vec<Condition>, usize) {
    if layers.is_empty() {
        return (given, 0);
    }
    let mut kept: Vec<(Layer, Condition)> = Vec::with_capacity(given.len());
    for (layer, condition) in layers.iter().copied().chain(std::iter::repeat(None)).zip(given) {
        let is_earlier = |other: Layer| other.is_some() && other != layer;
        let variable = subject(&condition.term).map(|new| new.variable);
        let is_amended = |(other, old): &(Layer, Condition)| {
            is_earlier(*other) && subject(&old.term).map(|old| old.variable) == variable
        };
        if kept.first().is_some_and(|(first, _)| is_earlier(*first)) && kept.iter().any(is_amended)
        {
            let amended = kept.into_iter().flat_map(|(other, old)| {
                let terms = if is_earlier(other) {
                    amend(&old.term, &condition.term)
                } else {
                    vec![old.term.clone()]
                };
                terms.into_iter().map(move |term| (other, Condition { term, ..old.clone() }))
            });
            kept = amended.collect();
        }
        kept.push((layer, condition));
    }
    kept.sort_by_key(|(layer, _)| layer.is_none());
    let inherited = kept.partition_point(|(layer, _)| layer.is_some());
    (kept.into_iter().map(|(_, condition)| condition).collect(), inherited)
}

/// What a condition is about: a variable, a function at a point, or one member of a set.
struct Subject<'a> {
    variable: &'a Term,
    point: Option<&'a Term>,
}

fn subject(condition: &Term) -> Option<Subject<'_>> {
    let (op, [left, right]) = condition.as_op()? else { return None };
    let (variable, point) = match (op, left.as_binary(Op::Apply), right.as_op()) {
        (Op::And | Op::Or | Op::Implies, ..) => return None,
        (_, Some((function, point)), _) => (function, Some(point)),
        _ if left.as_var().is_some() => (left, None),
        (Op::In | Op::NotIn, _, Some((Op::Dom, [function]))) => (function, Some(left)),
        (Op::In | Op::NotIn, ..) => (right, Some(left)),
        _ => return None,
    };
    variable.as_var().map(|_| Subject { variable, point })
}

/// What is left of an earlier condition once a later one holds.
fn amend(earlier: &Term, later: &Term) -> Vec<Term> {
    let (Some(old), Some(new)) = (subject(earlier), subject(later)) else {
        return vec![earlier.clone()];
    };
    let table = earlier
        .as_binary(Op::Eq)
        .and_then(|(_, table)| Some((table, table.as_op().filter(|(op, _)| *op == Op::SetOf)?.1)));
    let (table, members, point) = match (old.point, new.point, table) {
        _ if old.variable != new.variable => return vec![earlier.clone()],
        (None, Some(point), Some((table, members))) => (table, members, point),
        (old, Some(new), _) if old != Some(new) => return vec![earlier.clone()],
        _ => return Vec::new(),
    };
    let is_replaced = |member: &&Term| {
        *member == point || member.as_binary(Op::Tuple).is_some_and(|(key, _)| key == point)
    };
    let mut members: Vec<Term> =
        members.iter().filter(|member| !is_replaced(member)).cloned().collect();
    match later.as_op() {
        Some((Op::NotIn, [left, _])) if left == point => {}
        Some((Op::In, [left, right])) if left == point && right == new.variable => {
            members.push(point.clone())
        }
        Some((Op::Eq, [_, value])) if value.free_names().is_empty() => {
            members.push(Term::tuple(vec![point.clone(), value.clone()]))
        }
        _ => {
            let pairs = members.iter().filter_map(|member| member.as_binary(Op::Tuple));
            let at = |key: &Term| Term::op(Op::Apply, [new.variable.clone(), key.clone()]);
            return pairs.map(|(key, value)| Term::equal(at(key), value.clone())).collect();
        }
    }
    vec![Term::equal(
        new.variable.clone(),
        Term::new(Kind::Op(Op::SetOf, members), table.ty().clone()),
    )]
}
