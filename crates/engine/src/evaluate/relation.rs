//! Relations and functions. A listed one is sorted by the left sides of its pairs.

use std::sync::Arc;

use gherkinz_z::{Op, Term};
use itertools::Itertools;
use smallvec::SmallVec;

use super::set::Set;
use super::size::Size;
use super::{Evaluator, Halt, MAX_LISTED, Outcome};
use crate::Value;

pub(super) type Images = SmallVec<Value, 1>;

impl Evaluator<'_> {
    /// The distinct values that a relation pairs with `key`.
    pub(super) fn images(&mut self, relation: &Set, key: &Value) -> Outcome<Images> {
        Ok(match relation {
            Set::Listed(pairs) => rights(starting_with(pairs, key)).cloned().collect(),
            Set::Comprehension(term, locals) => {
                self.among(locals, |this| this.comprehension_images(term, key))?
            }
            Set::Identity(of) => self.contains(of, key)?.then(|| key.clone()).into_iter().collect(),
            Set::Product(sides) if self.contains(&sides[0], key)? => {
                self.list(&sides[1])?[..].into()
            }
            Set::Product(_) => Images::new(),
            Set::Override(sets) => match self.images(&sets[1], key)? {
                none if none.is_empty() => self.images(&sets[0], key)?,
                images => images,
            },
            Set::Union(sets) => {
                let (first, second) = (self.images(&sets[0], key)?, self.images(&sets[1], key)?);
                first.into_iter().chain(second).unique().collect()
            }
            _ => rights(starting_with(&self.list(relation)?, key)).cloned().collect(),
        })
    }

    pub(super) fn apply(&mut self, function: &Term, argument: &Term) -> Outcome<Value> {
        let (function, argument) = (self.set(function)?, self.value(argument)?);
        self.images(&function, &argument)?.into_iter().exactly_one().map_err(|_| Halt::UNDEFINED)
    }

    pub(super) fn image(&mut self, relation: &Term, keys: &Term) -> Outcome<Value> {
        let (relation, keys) = (self.set(relation)?, self.set(keys)?);
        Ok(Value::set(rights(&self.pairs_from(&relation, &keys)?).cloned()))
    }

    pub(super) fn compose(&mut self, first: &Term, second: &Term) -> Outcome<Value> {
        let (first, second) = (self.members(first)?, self.set(second)?);
        self.join(&first, &second).map(Value::Set)
    }

    /// `◁`, `⩤`, `▷` or `⩥`.
    pub(super) fn restrict(&mut self, op: Op, operands: &[Term]) -> Outcome<Value> {
        let (first, second) = (self.set(&operands[0])?, self.set(&operands[1])?);
        let kept = match op {
            Op::DomRestrict => self.pairs_from(&second, &first)?,
            Op::DomSubtract => self.pairs_where(&second, 0, &first, false)?,
            Op::RanRestrict => self.pairs_where(&first, 1, &second, true)?,
            Op::RanSubtract => self.pairs_where(&first, 1, &second, false)?,
            _ => return Err(Halt::UNKNOWN_OPERATOR),
        };
        Ok(Value::set(kept))
    }

    /// The pairs whose left side is one of `keys`. Only one of the two sets need be finite.
    fn pairs_from(&mut self, relation: &Set, keys: &Set) -> Outcome<Vec<Value>> {
        let few_keys = matches!(self.size(keys), Size::Finite(size) if size <= MAX_LISTED as u64);
        if matches!(relation, Set::Listed(_)) || !few_keys {
            return self.pairs_where(relation, 0, keys, true);
        }
        let mut pairs = Vec::new();
        for key in self.list(keys)?.iter() {
            let images = self.images(relation, key)?;
            if pairs.len() + images.len() > MAX_LISTED {
                return Err(Halt::TOO_LARGE);
            }
            pairs.extend(images.into_iter().map(|image| Value::pair(key.clone(), image)));
        }
        Ok(pairs)
    }

    fn pairs_where(
        &mut self,
        relation: &Set,
        side: usize,
        set: &Set,
        inside: bool,
    ) -> Outcome<Vec<Value>> {
        let mut kept = Vec::new();
        let pairs = self.list(relation)?;
        self.handle(pairs.len())?;
        for pair in pairs.iter() {
            if let Value::Tuple(parts) = pair
                && self.contains(set, &parts[side])? == inside
            {
                kept.push(pair.clone());
            }
        }
        Ok(kept)
    }
}

/// An operator that needs its operands listed.
pub(super) fn operation(op: Op, operands: &[Value]) -> Outcome<Value> {
    let members = operands[0].as_set().unwrap_or_default();
    Ok(match op {
        Op::BigUnion => Value::set(members.iter().filter_map(Value::as_set).flatten().cloned()),
        Op::Ran => Value::set(rights(members).cloned()),
        Op::Inverse => Value::Set(inverse(members)),

        Op::Disjoint | Op::Partition => {
            let all = || rights(members).filter_map(Value::as_set).flatten();
            let covers = |whole: &Value| Value::set(all().cloned()) == *whole;
            let is_function = lefts(members).count() == members.len();
            Value::Bool(is_function && all().all_unique() && operands.get(1).is_none_or(covers))
        }
        _ => return Err(Halt::UNKNOWN_OPERATOR),
    })
}

pub(super) fn pairs(relation: &[Value]) -> impl Iterator<Item = (&Value, &Value)> {
    relation.iter().filter_map(Value::as_pair)
}

/// The domain, in order.
pub(super) fn lefts(relation: &[Value]) -> impl Iterator<Item = &Value> {
    pairs(relation).map(|(left, _)| left).dedup()
}

/// The right side of each pair, repeats included.
pub(super) fn rights(relation: &[Value]) -> impl Iterator<Item = &Value> {
    pairs(relation).map(|(_, right)| right)
}

pub(super) fn starting_with<'r>(relation: &'r [Value], key: &Value) -> &'r [Value] {
    let before = |pair: &Value| pair.as_pair().is_some_and(|(left, _)| left < key);
    let rest = &relation[relation.partition_point(before)..];
    &rest[..pairs(rest).take_while(|(left, _)| *left == key).count()]
}

pub(super) fn inverse(relation: &[Value]) -> Arc<[Value]> {
    pairs(relation).map(|(left, right)| Value::pair(right.clone(), left.clone())).sorted().collect()
}
