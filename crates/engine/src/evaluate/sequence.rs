//! Sequences and bags. Their operators are undefined on other relations.

use std::collections::BTreeMap;

use gherkinz_z::Op;
use itertools::Itertools;

use super::relation::{lefts, pairs, rights};
use super::{Halt, Outcome};
use crate::Value;

pub(super) fn is_sequence(relation: &[Value]) -> bool {
    pairs(relation).zip(1..).all(|((position, _), expected)| position.as_int() == Some(expected))
}

pub(super) fn items(relation: &[Value]) -> Outcome<Vec<Value>> {
    if is_sequence(relation) {
        Ok(rights(relation).cloned().collect())
    } else {
        Err(Halt::UNDEFINED)
    }
}

pub(super) fn bag_of(items: Vec<Value>) -> Value {
    let counted = items.into_iter().sorted().dedup_with_count();
    Value::set(counted.map(|(count, item)| Value::pair(item, Value::Int(count as i64))))
}

pub(super) fn operation(op: Op, operands: &[Value]) -> Outcome<Value> {
    let members = |at: usize| operands[at].as_set().unwrap_or_default();
    let sequence = |at| items(members(at));
    let non_empty = || sequence(0).ok().filter(|items| !items.is_empty()).ok_or(Halt::UNDEFINED);
    Ok(match op {
        Op::Prefix | Op::Suffix | Op::InSeq => {
            let (part, whole) = (sequence(0)?, sequence(1)?);
            Value::Bool(match op {
                Op::Prefix => whole.starts_with(&part),
                Op::Suffix => whole.ends_with(&part),
                _ => part.is_empty() || whole.windows(part.len()).contains(&part[..]),
            })
        }
        Op::Concat => Value::sequence([sequence(0)?, sequence(1)?].concat()),
        Op::Head => non_empty()?.swap_remove(0),
        Op::Last => non_empty()?.pop().ok_or(Halt::UNDEFINED)?,
        Op::Tail => Value::sequence(non_empty()?.into_iter().skip(1)),
        Op::Front => Value::sequence(non_empty()?.into_iter().dropping_back(1)),
        Op::Reverse => Value::sequence(sequence(0)?.into_iter().rev()),
        Op::Squash => {
            let positions = lefts(members(0)).filter(|position| position.as_int() > Some(0));
            if positions.count() != members(0).len() {
                return Err(Halt::UNDEFINED);
            }
            Value::sequence(rights(members(0)).cloned())
        }
        Op::Flatten => {
            let parts = sequence(0)?;
            let parts = parts.iter().filter_map(Value::as_set).map(items);
            Value::sequence(parts.flatten_ok().collect::<Outcome<Vec<_>>>()?)
        }
        Op::Items => bag_of(sequence(0)?),
        _ => return Err(Halt::UNKNOWN_OPERATOR),
    })
}

pub(super) fn bag_operation(op: Op, operands: &[Value]) -> Outcome<Value> {
    let bag = |at: usize| counts(&operands[at]);
    let count = |bag: &Counts, item: &Value| bag.get(item).copied().unwrap_or(0);
    match op {
        Op::InBag => Ok(Value::Bool(bag(1)?.contains_key(&operands[0]))),
        Op::BagCount => Ok(Value::Int(count(&bag(0)?, &operands[1]))),
        Op::BagScale => {
            let factor = operands[0].as_int().filter(|n| *n >= 0).ok_or(Halt::UNDEFINED)?;
            from_counts(bag(1)?.into_iter().map(|(item, count)| (item, count.checked_mul(factor))))
        }
        Op::SubBagEq => {
            let (part, whole) = (bag(0)?, bag(1)?);
            Ok(Value::Bool(part.iter().all(|(item, times)| *times <= count(&whole, item))))
        }
        Op::BagUnion | Op::BagMinus => {
            let (left, right) = (bag(0)?, bag(1)?);
            let combine = if op == Op::BagUnion { i64::checked_add } else { i64::checked_sub };
            let items = left.keys().chain(right.keys());
            from_counts(items.map(|item| (*item, combine(count(&left, item), count(&right, item)))))
        }
        _ => Err(Halt::UNKNOWN_OPERATOR),
    }
}

type Counts<'v> = BTreeMap<&'v Value, i64>;

fn counts(bag: &Value) -> Outcome<Counts<'_>> {
    let members = bag.as_set().unwrap_or_default();
    let counts: Counts = pairs(members)
        .filter_map(|(item, count)| Some((item, count.as_int().filter(|count| *count > 0)?)))
        .collect();
    if counts.len() == members.len() { Ok(counts) } else { Err(Halt::UNDEFINED) }
}

/// A missing count is one that overflowed.
fn from_counts<'v>(counts: impl Iterator<Item = (&'v Value, Option<i64>)>) -> Outcome<Value> {
    let mut members = Vec::new();
    for (item, count) in counts {
        let count = count.ok_or(Halt::OVERFLOW)?;
        members.extend((count > 0).then(|| Value::pair(item.clone(), Value::Int(count))));
    }
    Ok(Value::set(members))
}
