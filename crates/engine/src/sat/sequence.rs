//! Sequences and bags, which are sets of pairs like any other relation.

use super::circuit::{Bit, Circuit, Encoded};
use super::number::Number;
use super::set::Set;
use super::symbol::Symbol;

/// Values in order, each with whether it is there.
pub type Items = Vec<(Symbol, Bit)>;

/// The key of the item that has this many before it.
pub fn position(before: usize) -> Symbol {
    Symbol::Number((before as i64 + 1).into())
}

impl Circuit {
    /// The items of a sequence, and whether the set is one.
    pub fn items(&mut self, set: &Set) -> Encoded<(Items, Bit)> {
        let mut items = Items::new();
        let mut valid = vec![self.is_function(set)?];
        while items.len() < set.capacity() {
            let found = self.look_up(set, &position(items.len()))?;
            let present = self.any(found.iter().map(|(_, given)| *given));
            let Some(item) = self.select(found)? else { break };
            valid.push(self.implies(present, items.last().map_or(Bit::TRUE, |last| last.1)));
            items.push((item, present));
        }
        let (first, last) = (Number::from(1), Number::from(items.len() as i64));
        valid.push(self.every(set, |circuit, pair| {
            let key = pair.left().number()?;
            let ends = [circuit.at_most(&first, key)?, circuit.at_most(key, &last)?];
            Ok(circuit.all(ends))
        })?);
        Ok((items, self.all(valid)))
    }

    /// The sequence of items that are known to have no gaps between them.
    pub fn numbered(&mut self, items: impl IntoIterator<Item = (Symbol, Bit)>) -> Encoded<Set> {
        let pairs = items.into_iter().enumerate();
        self.set(pairs.map(|(at, (item, present))| (Symbol::pair(position(at), item), present)))
    }

    /// The sequence of the items that are there, with the gaps closed.
    pub fn compacted(&mut self, items: &[(Symbol, Bit)]) -> Encoded<Set> {
        self.spend(items.len().saturating_mul(items.len()))?;
        let mut options = vec![Vec::new(); items.len()];
        // longer[n]: at least n of the items so far are there.
        let mut longer = vec![Bit::TRUE];
        for (item, present) in items {
            longer.push(Bit::FALSE);
            for at in (1..longer.len()).rev() {
                let lands_here = self.all([*present, longer[at - 1], !longer[at]]);
                options[at - 1].push((item, lands_here));
                let grows = self.and(*present, longer[at - 1]);
                longer[at] = self.or(longer[at], grows);
            }
        }
        let mut compacted = Items::new();
        for (options, present) in options.into_iter().zip(&longer[1..]) {
            compacted.extend(self.select(options)?.map(|item| (item, *present)));
        }
        self.numbered(compacted)
    }

    /// The values of a function from numbers, as a sequence in the order of their keys.
    pub fn squash(&mut self, function: &Set) -> Encoded<Set> {
        let is_fixed = |pair: &Symbol| pair.left().number().is_ok_and(|key| key.low == key.high);
        if function.members().all(|(pair, _)| is_fixed(pair)) {
            let keys = self.domain(function)?;
            let mut items = Items::new();
            for (key, present) in keys.members() {
                let found = self.look_up(function, key)?;
                items.extend(self.select(found)?.map(|item| (item, present)));
            }
            return self.compacted(&items);
        }
        let mut pairs = Vec::new();
        for (pair, present) in function.members() {
            let mut earlier = Vec::new();
            for (other, there) in function.members() {
                let before = self.at_most(other.left().number()?, pair.left().number()?)?;
                earlier.push((other.left().clone(), self.and(there, before)));
            }
            let earlier = self.set(earlier)?;
            let rank = Symbol::Number(self.size(&earlier)?);
            pairs.push((Symbol::pair(rank, pair.right().clone()), present));
        }
        self.set(pairs)
    }

    /// Whether `part` stands in `whole` after `skipped` items.
    pub fn occurs_at(&mut self, part: &Items, whole: &Items, skipped: usize) -> Encoded<Bit> {
        self.spend(part.len())?;
        let mut matches = Vec::new();
        for (at, (item, present)) in part.iter().enumerate() {
            let same = match whole.get(skipped + at) {
                Some((other, there)) => [self.equal(item, other)?, *there],
                None => [Bit::FALSE; 2],
            };
            let same = self.all(same);
            matches.push(self.implies(*present, same));
        }
        Ok(self.all(matches))
    }

    /// How often a value is in a bag.
    pub fn occurrences(&mut self, bag: &Set, value: &Symbol) -> Encoded<Number> {
        let found = self.look_up(bag, value)?;
        let present = self.any(found.iter().map(|(_, given)| *given));
        let Some(count) = self.select(found)? else { return Ok(0.into()) };
        self.branch_number(present, count.number()?, &0.into())
    }

    /// The bag of those values whose count is positive.
    pub fn bag(
        &mut self,
        values: &Set,
        mut count: impl FnMut(&mut Self, &Symbol) -> Encoded<Number>,
    ) -> Encoded<Set> {
        let mut pairs = Vec::new();
        for (value, present) in values.members() {
            let count = count(self, value)?;
            let positive = self.less(&0.into(), &count)?;
            pairs.push((
                Symbol::pair(value.clone(), Symbol::Number(count)),
                self.and(present, positive),
            ));
        }
        self.set(pairs)
    }

    pub fn bag_of(&mut self, items: &Items) -> Encoded<Set> {
        let values = self.set(items.iter().cloned())?;
        self.bag(&values, |circuit, value| {
            circuit.spend(items.len())?;
            let mut copies = Vec::new();
            for (item, present) in items {
                let same = circuit.equal(item, value)?;
                copies.push(circuit.and(*present, same));
            }
            Number::count(copies)
        })
    }
}
