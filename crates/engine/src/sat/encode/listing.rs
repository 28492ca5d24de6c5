//! Lists the values that a shape allows, when they are few enough.

use std::sync::Arc;

use gherkinz_z::{Term, Type};
use itertools::Itertools;

use super::Encoder;
use crate::sat::circuit::{Encoded, TooLarge};
use crate::sat::facts::Facts;
use crate::sat::number::Number;
use crate::sat::set::Set;
use crate::sat::shape::{SetShape, Shape};
use crate::sat::symbol::Symbol;
use crate::{Binding, Value, evaluate};

/// The most numbers that are listed one by one.
const MAX_NUMBERS: i128 = 2_048;
/// The most tuples or sets that are listed one by one.
const MAX_LISTED: usize = 32_768;

impl Encoder<'_> {
    pub(super) fn list_by_shape(&mut self, set: &Term) -> Encoded<Set> {
        let element = Facts::new(&[], &|term| self.known_shape(term)).shape(set).element();
        let candidates = self.list(&element, set.ty().element().ok_or(TooLarge)?)?;
        let region = self.region(set)?;
        self.filter(&Set::constant(&candidates), |this, value| this.holds_member(&region, value))
    }

    pub(super) fn list_numbers(&self, low: i128, high: i128) -> Encoded<Vec<i64>> {
        if high - low >= MAX_NUMBERS {
            return Err(TooLarge);
        }
        (low..=high).map(|number| number.try_into().map_err(|_| TooLarge)).collect()
    }

    pub(super) fn list_range(&mut self, low: &Number, high: &Number) -> Encoded<Set> {
        // `x .. x + 2` has few members, however many values `x` has.
        let (start, span) = match high.minus(low)?.high {
            span if span < high.high - low.low => (low.clone(), self.list_numbers(0, span)?),
            _ => (0.into(), self.list_numbers(low.low, high.high)?),
        };
        let mut members = Vec::new();
        for offset in span {
            let member = start.scaled(1, offset.into())?;
            let ends = [self.circuit.at_most(low, &member)?, self.circuit.at_most(&member, high)?];
            members.push((Symbol::Number(member), self.circuit.all(ends)));
        }
        self.circuit.set(members)
    }

    pub(super) fn list(&mut self, shape: &Shape, ty: &Type) -> Encoded<Vec<Value>> {
        let values: Vec<Value> = match shape {
            Shape::Number(range) => {
                self.list_numbers(range.low, range.high)?.into_iter().map(Value::Int).collect()
            }
            Shape::Named => {
                let all = evaluate(&Term::carrier(ty.clone()), self.world, &Binding::default());
                all.map_err(|_| TooLarge)?.as_set().ok_or(TooLarge)?.to_vec()
            }
            Shape::Tuple(parts) => {
                let parts = parts.iter().zip(ty.parts()).map(|(part, ty)| self.list(part, ty));
                let rows = combinations(parts.collect::<Encoded<_>>()?)?;
                rows.map(|row| Value::Tuple(Arc::from(row))).collect()
            }
            Shape::Set(set) => self.list_sets(set, ty.element().ok_or(TooLarge)?)?,
        };
        self.circuit.spend(values.len())?;
        Ok(values)
    }

    fn list_sets(&mut self, shape: &SetShape, element: &Type) -> Encoded<Vec<Value>> {
        let mut members = shape.element.clone();
        if shape.sequence {
            let keys = Shape::between(1, shape.most);
            members = members.meet(&Shape::Tuple(vec![keys, members.part(1)]));
        }
        let key = |pair: &Value| pair.as_pair().map(|(key, _)| key.clone());
        let members = self.list(&members, element)?;
        let exclusive =
            members.chunk_by(|a, b| shape.functional && key(a).is_some() && key(a) == key(b));
        let choices = exclusive.map(|group| group.iter().map(Some).chain([None]).collect());
        let sets = combinations(choices.collect())?;
        Ok(sets.map(|chosen| Value::set(chosen.into_iter().flatten().cloned())).collect())
    }
}

/// Every way to take one from each list.
fn combinations<T: Clone>(lists: Vec<Vec<T>>) -> Encoded<impl Iterator<Item = Vec<T>>> {
    let count = lists.iter().map(Vec::len).fold(1, usize::saturating_mul);
    if count > MAX_LISTED { Err(TooLarge) } else { Ok(lists.into_iter().multi_cartesian_product()) }
}
