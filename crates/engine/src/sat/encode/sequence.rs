//! Operators on sequences and bags.

use gherkinz_z::{Op, Term, Type};

use super::Encoder;
use crate::sat::circuit::{Bit, Encoded, TooLarge};
use crate::sat::number::Number;
use crate::sat::sequence::{Items, position};
use crate::sat::set::Set;
use crate::sat::symbol::Symbol;

fn has_item(items: &Items, at: usize) -> Bit {
    items.get(at).map_or(Bit::FALSE, |(_, present)| *present)
}

impl Encoder<'_> {
    pub(super) fn sequence_operation(&mut self, op: Op, operands: &[Term]) -> Encoded<Set> {
        let mut items = Items::new();
        match (op, operands) {
            (Op::SeqOf, members) => {
                let members = self.values(members)?;
                return self.circuit.numbered(members.into_iter().map(|one| (one, Bit::TRUE)));
            }
            (Op::Tail | Op::Front, [sequence]) => {
                let items = self.items(sequence)?;
                self.defined_only_if(has_item(&items, 0));
                let shorter = items.iter().zip(items.iter().skip(1)).map(|(this, next)| {
                    (if op == Op::Tail { &next.0 } else { &this.0 }.clone(), next.1)
                });
                return self.circuit.numbered(shorter);
            }
            (Op::Squash, [function]) => {
                let function = self.function_with_positive(function, Symbol::left)?;
                return self.circuit.squash(&function);
            }
            (Op::Concat, [a, b]) => items = [self.items(a)?, self.items(b)?].concat(),
            (Op::Reverse, [sequence]) => items.extend(self.items(sequence)?.into_iter().rev()),
            (Op::Filter, [sequence, set]) | (Op::Extract, [set, sequence]) => {
                let set = self.region(set)?;
                for (at, (item, present)) in self.items(sequence)?.into_iter().enumerate() {
                    let tested = if op == Op::Filter { item.clone() } else { position(at) };
                    let kept = self.guarded(present, |this| this.holds_member(&set, &tested))?;
                    items.push((item, self.circuit.and(present, kept)));
                }
            }
            (Op::Flatten, [sequences]) => {
                for (sequence, included) in self.items(sequences)? {
                    for (item, present) in
                        self.guarded(included, |this| this.items_of(&sequence))?
                    {
                        items.push((item, self.circuit.and(included, present)));
                    }
                }
            }
            _ => return Err(TooLarge),
        }
        self.circuit.compacted(&items)
    }

    /// `head` or `last`.
    pub(super) fn end_of(&mut self, op: Op, sequence: &Term, ty: &Type) -> Encoded<Symbol> {
        let items = self.items(sequence)?;
        let mut options = Vec::new();
        for (at, (item, present)) in items.iter().enumerate() {
            let is_end = if op == Op::Head { (at == 0).into() } else { !has_item(&items, at + 1) };
            options.push((item, self.circuit.and(*present, is_end)));
        }
        self.one_of(options, ty)
    }

    /// Whether `part` is a prefix, a suffix or any segment of `whole`.
    pub(super) fn occurs(&mut self, op: Op, part: &Term, whole: &Term) -> Encoded<Bit> {
        let (part, whole) = (self.items(part)?, self.items(whole)?);
        let length = |items: &Items| Number::count(items.iter().map(|(_, present)| *present));
        let spare = length(&whole)?.minus(&length(&part)?)?;
        let mut places = Vec::new();
        for skipped in 0..=if op == Op::Prefix { 0 } else { whole.len() } {
            let mut here = self.circuit.occurs_at(&part, &whole, skipped)?;
            if op == Op::Suffix {
                let at_end = self.circuit.numbers_equal(&spare, &(skipped as i64).into())?;
                here = self.circuit.and(here, at_end);
            }
            places.push(here);
        }
        Ok(self.circuit.any(places))
    }

    pub(super) fn bag_operation(&mut self, op: Op, operands: &[Term]) -> Encoded<Symbol> {
        let bag = match (op, operands) {
            (Op::BagCount, [bag, member]) => {
                let (bag, member) = (self.bag(bag)?, self.value(member)?);
                return self.circuit.occurrences(&bag, &member).map(Symbol::Number);
            }
            (Op::BagOf, members) => {
                let items = self.values(members)?.into_iter().map(|one| (one, Bit::TRUE));
                self.circuit.bag_of(&items.collect())
            }
            (Op::Items, [sequence]) => {
                let items = self.items(sequence)?;
                self.circuit.bag_of(&items)
            }
            (Op::BagUnion | Op::BagMinus, [a, b]) => {
                let (a, b) = (self.bag(a)?, self.bag(b)?);
                let both = self.circuit.union(&a, &b)?;
                let members = self.circuit.domain(&both)?;
                self.circuit.bag(&members, |circuit, member| {
                    let (a, b) =
                        (circuit.occurrences(&a, member)?, circuit.occurrences(&b, member)?);
                    if op == Op::BagUnion { a.plus(&b) } else { a.minus(&b) }
                })
            }
            (Op::BagScale, [factor, bag]) => {
                let (factor, bag) = (self.number(factor)?, self.bag(bag)?);
                let is_natural = self.circuit.at_most(&0.into(), &factor)?;
                self.defined_only_if(is_natural);
                let members = self.circuit.domain(&bag)?;
                self.circuit.bag(&members, |circuit, member| {
                    let count = circuit.occurrences(&bag, member)?;
                    circuit.multiply(&factor, &count)
                })
            }
            _ => Err(TooLarge),
        };
        bag.map(Symbol::Set)
    }

    pub(super) fn bag(&mut self, bag: &Term) -> Encoded<Set> {
        self.function_with_positive(bag, Symbol::right)
    }

    /// Undefined unless the relation is a function and this side of each pair is positive.
    fn function_with_positive(
        &mut self,
        relation: &Term,
        side: fn(&Symbol) -> &Symbol,
    ) -> Encoded<Set> {
        let relation = self.set(relation)?;
        let demands = [
            self.circuit.is_function(&relation)?,
            self.circuit
                .every(&relation, |circuit, pair| circuit.less(&0.into(), side(pair).number()?))?,
        ];
        demands.into_iter().for_each(|demand| self.defined_only_if(demand));
        Ok(relation)
    }

    fn items(&mut self, sequence: &Term) -> Encoded<Items> {
        let sequence = self.value(sequence)?;
        self.items_of(&sequence)
    }

    fn items_of(&mut self, sequence: &Symbol) -> Encoded<Items> {
        let (items, is_sequence) = self.circuit.items(sequence.set()?)?;
        self.defined_only_if(is_sequence);
        Ok(items)
    }
}
