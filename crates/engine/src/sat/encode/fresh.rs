//! Gives an unknown the inputs that it needs to take any value of its shape.

use gherkinz_z::{Term, Type};

use super::Encoder;
use crate::sat::circuit::{Bit, Encoded, TooLarge};
use crate::sat::facts::Facts;
use crate::sat::set::Set;
use crate::sat::shape::{Interval, OPEN, SetShape, Shape};
use crate::sat::symbol::{Alternative, Symbol};
use crate::sat::word::Word;

/// A stated limit on a collection's size is searched in full only up to this.
const MAX_STATED_LENGTH: i128 = 256;
/// How deeply a value of a recursive free type may nest.
const MAX_RECURSION: usize = 3;

/// What goes with an unknown's symbol.
#[derive(Default)]
pub struct Unknown {
    /// Each must hold for the inputs to stand for a value.
    pub demands: Vec<Bit>,
    /// Making these hold, the first first, makes the value small.
    pub preferences: Vec<Bit>,
    /// Each says that a number is not negative.
    pub signs: Vec<Bit>,
    /// Whether the limits left out some values of the shape.
    pub is_cut_short: bool,
    /// Whether some of those are collections of a size that the query asks for.
    pub is_cramped: bool,
    /// The free types whose constructors are being filled in.
    enclosing: Vec<Type>,
}

impl Encoder<'_> {
    /// `None` if the shape allows no value.
    pub fn fresh(
        &mut self,
        shape: &Shape,
        ty: &Type,
        unknown: &mut Unknown,
    ) -> Encoded<Option<Symbol>> {
        self.circuit.spend(1)?;
        let demands = unknown.demands.len();
        let symbol = match shape {
            Shape::Number(range) => self.fresh_number(*range, unknown),
            Shape::Named => {
                let count = match (ty, self.world.branches(ty)) {
                    (Type::Named(name), []) => self.world.bounds.size(*name),
                    (_, branches) => branches.len() as u32,
                };
                self.fresh_choice(ty, 0..count, unknown)?
            }
            Shape::Tuple(parts) => {
                let parts = parts.iter().zip(ty.parts());
                let parts = parts.map(|(part, ty)| self.fresh(part, ty, unknown));
                parts.collect::<Encoded<Option<_>>>()?.map(Symbol::Tuple)
            }
            Shape::Set(set) => {
                Some(Symbol::Set(self.fresh_set(set, ty.element().ok_or(TooLarge)?, unknown)?))
            }
        };
        // What could not have been met must not rule out the values that do without this part.
        if symbol.is_none() {
            unknown.demands.truncate(demands);
        }
        Ok(symbol)
    }

    fn fresh_number(&mut self, range: Interval, unknown: &mut Unknown) -> Option<Symbol> {
        let reach = i128::from(*self.limits.integers.end());
        let low = if range.low == -OPEN { range.high.min(0) - reach } else { range.low };
        let high = if range.high == OPEN { range.low.max(0) + reach } else { range.high };
        let (low, high) = (low.max(i64::MIN.into()), high.min(i64::MAX.into()));
        unknown.is_cut_short |= (low, high) != (range.low, range.high);
        if low >= high {
            return (low == high).then(|| Symbol::Number(Word::constant(low).into()));
        }
        let word = Word::build(low, high, |_| self.circuit.input());
        unknown.demands.push(self.circuit.word_below(&Word::constant(low), &word, true));
        unknown.demands.push(self.circuit.word_below(&word, &Word::constant(high), true));
        unknown.signs.push(!word.sign());
        for bit in word.bits().iter().rev() {
            unknown.preferences.push(!self.circuit.xor(*bit, word.sign()));
        }
        Some(Symbol::Number(word.into()))
    }

    /// A value of a given set or free type, with one of these indexes, which are in order.
    pub fn fresh_choice(
        &mut self,
        ty: &Type,
        mut indexes: impl ExactSizeIterator<Item = u32>,
        unknown: &mut Unknown,
    ) -> Encoded<Option<Symbol>> {
        let branches = self.world.branches(ty);
        self.circuit.spend(indexes.len())?;
        // Each input says that the choice is beyond an index, so exactly one index is chosen.
        let mut reached = Bit::TRUE;
        let mut alternatives = Vec::new();
        while let Some(index) = indexes.next() {
            let beyond = if indexes.len() > 0 { self.circuit.input() } else { Bit::FALSE };
            unknown.demands.push(self.circuit.implies(beyond, reached));
            unknown.preferences.push(!beyond);
            let chosen = self.circuit.and(reached, !beyond);
            reached = beyond;
            let Some(set) = branches.get(index as usize).and_then(|b| b.argument.as_ref()) else {
                alternatives.push(Alternative { index, chosen, argument: None });
                continue;
            };
            let argument = self.fresh_argument(ty, set, unknown)?;
            let fits = match &argument {
                Some(argument) => {
                    let region = self.region(set)?;
                    self.holds_member(&region, argument)?
                }
                None => Bit::FALSE,
            };
            unknown.demands.push(self.circuit.implies(chosen, fits));
            if fits != Bit::FALSE {
                alternatives.push(Alternative { index, chosen, argument });
            }
        }
        Ok((!alternatives.is_empty()).then(|| Symbol::Choice(alternatives.into())))
    }

    fn fresh_argument(
        &mut self,
        ty: &Type,
        set: &Term,
        unknown: &mut Unknown,
    ) -> Encoded<Option<Symbol>> {
        if unknown.enclosing.iter().filter(|outer| *outer == ty).count() >= MAX_RECURSION {
            unknown.is_cut_short = true;
            return Ok(None);
        }
        let shape = Facts::new(&[], &|term| self.known_shape(term)).shape(set).element();
        unknown.enclosing.push(ty.clone());
        let argument = self.fresh(&shape, set.ty().element().ok_or(TooLarge)?, unknown);
        unknown.enclosing.pop();
        argument
    }

    fn fresh_set(
        &mut self,
        shape: &SetShape,
        element: &Type,
        unknown: &mut Unknown,
    ) -> Encoded<Set> {
        let mut members = Vec::new();
        let sides: Vec<&Type> = element.parts().collect();
        let is_relation = sides.len() == 2 && matches!(element, Type::Tuple(_));
        let keys = |this: &mut Self| this.list(&shape.element.part(0), sides[0]);
        if shape.sequence && is_relation {
            let most = shape.most.min(shape.element.part(0).interval().high);
            let (open, names_more) = self.limits.sequence_length(element);
            unknown.is_cramped |= names_more && most > MAX_STATED_LENGTH;
            let items =
                self.fresh_slots(&shape.element.part(1), sides[1], (most, open), unknown)?;
            return self.circuit.numbered(items);
        }
        if !(shape.functional && is_relation)
            && let Ok(values) = self.list(&shape.element, element)
        {
            for value in values {
                members.push((Symbol::constant(&value), self.fresh_presence(unknown)));
            }
        } else if is_relation && let Ok(keys) = keys(self) {
            let most = if shape.functional { 1 } else { shape.most };
            for (at, key) in keys.iter().map(Symbol::constant).enumerate() {
                let before = self.circuit.work();
                let room = (most, self.limits.length);
                let values = self.fresh_slots(&shape.element.part(1), sides[1], room, unknown)?;
                // The first key pays for what all share, and the others cost alike.
                if at == 1 {
                    self.circuit
                        .foresee((self.circuit.work() - before).saturating_mul(keys.len() - 2))?;
                }
                let pairs = values.into_iter();
                members.extend(pairs.map(|(value, on)| (Symbol::pair(key.clone(), value), on)));
            }
        } else {
            members = self.fresh_slots(
                &shape.element,
                element,
                (shape.most, self.limits.length),
                unknown,
            )?;
        }
        self.circuit.set(members)
    }

    /// Room for up to `most` values, or `open` if that is too many, filled from the front.
    fn fresh_slots(
        &mut self,
        shape: &Shape,
        ty: &Type,
        (most, open): (i128, usize),
        unknown: &mut Unknown,
    ) -> Encoded<Vec<(Symbol, Bit)>> {
        let is_stated = most <= MAX_STATED_LENGTH;
        unknown.is_cut_short |= !is_stated;
        unknown.is_cramped |= !is_stated && self.limits.is_too_short;
        let mut slots = Vec::new();
        let mut filled = Bit::TRUE;
        for _ in 0..if is_stated { most } else { open as i128 } {
            let present = self.fresh_presence(unknown);
            unknown.demands.push(self.circuit.implies(present, filled));
            filled = self.circuit.and(filled, present);
            slots.push(filled);
        }
        let mut members = Vec::new();
        for present in slots {
            members.extend(self.fresh(shape, ty, unknown)?.map(|value| (value, present)));
        }
        Ok(members)
    }

    fn fresh_presence(&mut self, unknown: &mut Unknown) -> Bit {
        let present = self.circuit.input();
        unknown.preferences.push(!present);
        present
    }
}
