//! How far the search goes where the predicates leave a number or a collection open.

use std::ops::RangeInclusive;

use gherkinz_z::{Binder, Kind, Op, Term, Type};
use rustc_hash::FxHashMap;

use crate::{Binding, Value, World};

/// An open number is searched at least this far from zero.
const MIN_REACH: i64 = 1_000_000;
/// … and this many times further than any number in the query, to allow for rates and units.
const HEADROOM: i64 = 1_000;
/// An open collection grows to suit the sizes in the query, up to this many members.
const MAX_OPEN_LENGTH: u64 = 64;

pub struct Limits {
    pub integers: RangeInclusive<i64>,
    /// The most members of a sequence, or of a set whose possible members are too many to list.
    pub length: usize,
    /// Whether the query asks for a collection with more members than that.
    pub is_too_short: bool,
    /// For the pairs of each kind of sequence, the last position that the query names.
    positions: FxHashMap<Type, u64>,
}

/// The range that SAT searches for a number that the predicates leave open.
///
/// A query that includes these terms is searched at least this far.
pub fn open_range(world: &World, terms: &[Term]) -> RangeInclusive<i64> {
    Limits::new(world, terms, &Binding::default()).integers
}

impl Limits {
    pub fn new(world: &World, terms: &[Term], known: &Binding) -> Self {
        let ends = [world.bounds.integers.start(), world.bounds.integers.end()];
        let values = world.constants.iter().chain(known.iter()).map(|(_, value)| value);
        let mut largest =
            (values.map(magnitude).chain(ends.map(|end| end.unsigned_abs()))).fold(0, u64::max);
        let (mut longest, mut positions) = (0, FxHashMap::default());
        let value_of = |term: &Term| match term.kind() {
            Kind::Int(value) => Some(Value::Int(*value)),
            Kind::Var(name) => known.get(*name).or(world.constants.get(*name)).cloned(),
            _ => None,
        };
        for term in terms {
            term.any(&mut |term| {
                largest = largest.max(term.as_int().map_or(0, i64::unsigned_abs));
                longest = longest.max(length_needed(term, &value_of));
                if let Some((pair, position)) = position_named(term, &value_of) {
                    let last: &mut u64 = positions.entry(pair.clone()).or_default();
                    *last = position.max(*last);
                }
                false
            });
        }
        let wanted = i64::try_from(largest).unwrap_or(i64::MAX).saturating_mul(HEADROOM);
        let mut reach = MIN_REACH;
        while reach < wanted {
            reach = reach.saturating_mul(10);
        }
        let length = longest.min(MAX_OPEN_LENGTH).max(world.bounds.sequence_length.into());
        let is_too_short =
            terms.iter().any(|term| asks_for_more(term, Some(true), length, &value_of));
        Self { integers: -reach..=reach, length: length as usize, is_too_short, positions }
    }

    /// The most members of a sequence of these pairs, and whether the query names a later position.
    pub fn sequence_length(&self, pair: &Type) -> (usize, bool) {
        let last = self.positions.get(pair).copied().unwrap_or(0);
        let length = self.length.max(last.min(MAX_OPEN_LENGTH) as usize);
        (length, last > length as u64)
    }
}

/// For `s(3)` or `3 ∈ dom s`, the type of the pairs of `s` and the number.
fn position_named<'t>(
    term: &'t Term,
    value_of: &dyn Fn(&Term) -> Option<Value>,
) -> Option<(&'t Type, u64)> {
    let (relation, key) = match term.as_op()? {
        (Op::Apply, [relation, key]) => (relation, key),
        (Op::In | Op::NotIn, [key, set]) if let Some((Op::Dom, [relation])) = set.as_op() => {
            (relation, key)
        }
        _ => return None,
    };
    Some((relation.ty().element()?, value_of(key)?.as_int()?.try_into().ok()?))
}

/// Whether giving a predicate the `wanted` truth value, or with `None` either, may take a
/// collection of more than `length` members. `#s ≤ 1000` takes one only to be false.
fn asks_for_more(
    term: &Term,
    wanted: Option<bool>,
    length: u64,
    value_of: &dyn Fn(&Term) -> Option<Value>,
) -> bool {
    let asks = |part: &Term, same: bool| {
        asks_for_more(part, wanted.map(|it| it == same), length, value_of)
    };
    match term.kind() {
        Kind::Op(Op::Not, inner) => asks(&inner[0], false),
        Kind::Op(Op::And | Op::Or, parts) => parts.iter().any(|part| asks(part, true)),
        Kind::Op(Op::Implies, parts) => asks(&parts[0], false) || asks(&parts[1], true),
        Kind::Bind(binder @ (Binder::ForAll | Binder::Exists), scope) => {
            asks(&scope.filter, *binder == Binder::Exists) || asks(&scope.body, true)
        }
        Kind::Op(Op::Eq | Op::Neq | Op::Lt | Op::Le | Op::Gt | Op::Ge | Op::In | Op::NotIn, _)
            if counts(term) =>
        {
            let claims = [(true, term.clone()), (false, term.negated())].into_iter();
            let mut claims = claims.filter(|(truth, _)| wanted.is_none_or(|it| it == *truth));
            let exceeds = |count: &Term, number: &Term, gap: i64| {
                let least =
                    value_of(number).and_then(|it| it.as_int()).map(|it| it.saturating_add(gap));
                counts(count) && least > i64::try_from(length).ok()
            };
            claims.any(|(_, claim)| match claim.as_op() {
                Some((Op::Eq, [a, b])) => exceeds(a, b, 0) || exceeds(b, a, 0),
                Some((Op::Ge, [count, number]) | (Op::Le, [number, count])) => {
                    exceeds(count, number, 0)
                }
                Some((Op::Gt, [count, number]) | (Op::Lt, [number, count])) => {
                    exceeds(count, number, 1)
                }
                Some((op @ (Op::In | Op::NotIn), [count, range])) => {
                    range.as_binary(Op::Upto).is_some_and(|(low, high)| {
                        if op == Op::In { exceeds(count, low, 0) } else { exceeds(count, high, 1) }
                    })
                }
                _ => false,
            })
        }
        _ => term.children().any(|part| asks_for_more(part, None, length, value_of)),
    }
}

fn counts(term: &Term) -> bool {
    term.any(&mut |part| matches!(part.as_op(), Some((Op::Card, _))))
}

/// One more than a size that the term shows, or compares a count with.
fn length_needed(term: &Term, value_of: &dyn Fn(&Term) -> Option<Value>) -> u64 {
    match term.as_op() {
        Some((Op::SetOf | Op::SeqOf, members)) => members.len() as u64 + 1,
        Some((Op::Eq | Op::Neq | Op::Lt | Op::Le | Op::Gt | Op::Ge, sides)) if counts(term) => {
            let sizes = sides.iter().filter_map(|side| value_of(side)?.as_int());
            sizes.map(|size| size.unsigned_abs() + 1).fold(0, u64::max)
        }
        _ => value_of(term).and_then(|set| Some(set.as_set()?.len() as u64 + 1)).unwrap_or(0),
    }
}

fn magnitude(value: &Value) -> u64 {
    match value {
        Value::Int(value) => value.unsigned_abs(),
        Value::Variant(_, argument) => magnitude(argument),
        Value::Tuple(parts) | Value::Set(parts) => parts.iter().map(magnitude).fold(0, u64::max),
        Value::Bool(_) | Value::Atom(_) => 0,
    }
}
