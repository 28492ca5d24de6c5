//! Finite sets and relations, as lists of possible members.
//!
//! A member may itself depend on the inputs, so a function to numbers needs one member a key.

use std::rc::Rc;

use super::circuit::{Bit, Circuit, Encoded, TooLarge};
use super::number::Number;
use super::symbol::Symbol;
use crate::{MAX_LISTED, Value};

/// The most members of a product that is listed. Each takes some hundreds of bytes.
const MAX_PRODUCT: usize = 65_536;

/// Sorted by `lead`, so that a look-up need only try members that could be equal.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set(Rc<[Member]>);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Member {
    lead: Option<i128>,
    value: Symbol,
    present: Bit,
}

/// A value's first number or atom, if that is fixed. Values with different leads differ.
fn lead(value: &Symbol) -> Option<i128> {
    match value {
        Symbol::Number(number) => number.as_constant(),
        Symbol::Choice(choice) => (choice.len() == 1).then(|| choice[0].index.into()),
        Symbol::Tuple(parts) => lead(parts.first()?),
        Symbol::Set(_) => None,
    }
}

/// The value once for each atom that it may start with.
fn by_first_atom(value: &Symbol) -> Vec<(Symbol, Bit)> {
    match value {
        Symbol::Choice(choice) => (choice.iter())
            .map(|one| (Symbol::alternative(one.index, one.argument.clone()), one.chosen))
            .collect(),
        Symbol::Tuple(parts) if !parts.is_empty() => {
            let whole = |first| [first].into_iter().chain(parts[1..].iter().cloned()).collect();
            let firsts = by_first_atom(&parts[0]).into_iter();
            firsts.map(|(first, chosen)| (Symbol::Tuple(whole(first)), chosen)).collect()
        }
        Symbol::Number(_) | Symbol::Tuple(_) | Symbol::Set(_) => vec![(value.clone(), Bit::TRUE)],
    }
}

impl Set {
    pub fn constant(values: &[Value]) -> Set {
        let member = |value| Member { lead: lead(&value), value, present: Bit::TRUE };
        let mut members: Vec<Member> = values.iter().map(Symbol::constant).map(member).collect();
        members.sort();
        Set(members.into())
    }

    pub fn members(&self) -> impl ExactSizeIterator<Item = (&Symbol, Bit)> + Clone {
        self.0.iter().map(|member| (&member.value, member.present))
    }

    /// The most members that it can have.
    pub fn capacity(&self) -> usize {
        self.0.len()
    }
}

/// The members that may equal `value`, or have it as their key.
fn near<'a>(members: &'a [Member], value: &Symbol) -> impl Iterator<Item = &'a Member> + use<'a> {
    let lead = lead(value);
    let (loose, fixed) = members.split_at(members.partition_point(|one| one.lead.is_none()));
    let start = fixed.partition_point(|one| one.lead < lead);
    let end = fixed.partition_point(|one| lead.is_none() || one.lead <= lead);
    loose.iter().chain(&fixed[start..end])
}

impl Circuit {
    pub fn set(&mut self, listed: impl IntoIterator<Item = (Symbol, Bit)>) -> Encoded<Set> {
        let mut members = Vec::new();
        for (value, present) in listed.into_iter().filter(|(_, present)| *present != Bit::FALSE) {
            self.spend(1)?;
            if let lead @ Some(_) = lead(&value) {
                members.push(Member { lead, value, present });
                continue;
            }
            for (value, chosen) in by_first_atom(&value) {
                members.push(Member {
                    lead: lead(&value),
                    value,
                    present: self.and(present, chosen),
                });
            }
        }
        members.sort();
        let merged = members.chunk_by(|a, b| a.value == b.value).map(|same| Member {
            present: self.any(same.iter().map(|member| member.present)),
            ..same[0].clone()
        });
        Ok(Set(merged.filter(|member| member.present != Bit::FALSE).collect()))
    }

    pub fn contains(&mut self, set: &Set, value: &Symbol) -> Encoded<Bit> {
        self.is_among(&set.0, value)
    }

    fn is_among(&mut self, members: &[Member], value: &Symbol) -> Encoded<Bit> {
        let mut matches = Vec::new();
        for member in near(members, value) {
            let same = self.equal(&member.value, value)?;
            matches.push(self.and(member.present, same));
        }
        self.spend(1 + matches.len() / 8)?;
        Ok(self.any(matches))
    }

    /// Whether every member passes the test.
    pub fn every(
        &mut self,
        set: &Set,
        mut test: impl FnMut(&mut Self, &Symbol) -> Encoded<Bit>,
    ) -> Encoded<Bit> {
        let mut passed = Vec::new();
        for (value, present) in set.members() {
            let passes = test(self, value)?;
            passed.push(self.implies(present, passes));
        }
        Ok(self.all(passed))
    }

    pub fn subset(&mut self, a: &Set, b: &Set) -> Encoded<Bit> {
        self.every(a, |circuit, value| circuit.contains(b, value))
    }

    pub fn is_inhabited(&mut self, set: &Set) -> Bit {
        self.any(set.members().map(|(_, present)| present))
    }

    pub fn size(&mut self, set: &Set) -> Encoded<Number> {
        let mut counted = Vec::new();
        for (at, member) in set.0.iter().enumerate() {
            let repeated = self.is_among(&set.0[..at], &member.value)?;
            counted.push(self.and(member.present, !repeated));
        }
        Number::count(counted)
    }

    pub fn map(&mut self, set: &Set, change: impl Fn(&Symbol) -> Symbol) -> Encoded<Set> {
        self.set(set.members().map(|(value, present)| (change(value), present)))
    }

    pub fn domain(&mut self, relation: &Set) -> Encoded<Set> {
        self.map(relation, |pair| pair.left().clone())
    }

    pub fn range(&mut self, relation: &Set) -> Encoded<Set> {
        self.map(relation, |pair| pair.right().clone())
    }

    pub fn inverse(&mut self, relation: &Set) -> Encoded<Set> {
        self.map(relation, |pair| Symbol::pair(pair.right().clone(), pair.left().clone()))
    }

    pub fn union(&mut self, a: &Set, b: &Set) -> Encoded<Set> {
        self.set(a.members().chain(b.members()).map(|(value, present)| (value.clone(), present)))
    }

    /// The union of the sets whose bits hold.
    pub fn union_of<'a>(
        &mut self,
        sets: impl IntoIterator<Item = (&'a Symbol, Bit)>,
    ) -> Encoded<Set> {
        let mut members = Vec::new();
        for (set, included) in sets {
            self.spend(set.set()?.capacity())?;
            for (value, present) in set.set()?.members() {
                members.push((value.clone(), self.and(included, present)));
            }
        }
        self.set(members)
    }

    /// Each value that the relation may give for `key`, and whether it does.
    pub fn look_up<'a>(
        &mut self,
        relation: &'a Set,
        key: &Symbol,
    ) -> Encoded<Vec<(&'a Symbol, Bit)>> {
        let mut found = Vec::new();
        for member in near(&relation.0, key) {
            self.spend(1)?;
            let same = self.equal(member.value.left(), key)?;
            found.push((member.value.right(), self.and(member.present, same)));
        }
        found.retain(|(_, given)| *given != Bit::FALSE);
        Ok(found)
    }

    /// The relation's value at `key`, and whether it has exactly one there.
    pub fn apply(&mut self, relation: &Set, key: &Symbol) -> Encoded<(Option<Symbol>, Bit)> {
        let found = self.look_up(relation, key)?;
        let mut defined = vec![self.any(found.iter().map(|(_, given)| *given))];
        for (shared, clash) in self.clashes(near(&relation.0, key).cloned().collect())? {
            let here = self.equal(&shared, key)?;
            defined.push(!self.and(here, clash));
        }
        Ok((self.select(found)?, self.all(defined)))
    }

    pub fn is_function(&mut self, relation: &Set) -> Encoded<Bit> {
        let clashes = self.clashes(relation.0.to_vec())?;
        Ok(!self.any(clashes.into_iter().map(|(_, clash)| clash)))
    }

    /// The keys that may have two different values, and whether they do.
    fn clashes(&mut self, pairs: Vec<Member>) -> Encoded<Vec<(Symbol, Bit)>> {
        let mut clashes = Vec::new();
        for (at, pair) in pairs.iter().enumerate() {
            let mut rivals = Vec::new();
            for other in near(&pairs[..at], &pair.value) {
                self.spend(1)?;
                let same_key = self.equal(pair.value.left(), other.value.left())?;
                if same_key != Bit::FALSE {
                    let same_value = self.equal(pair.value.right(), other.value.right())?;
                    rivals.push(self.all([other.present, same_key, !same_value]));
                }
            }
            let rival = self.any(rivals);
            clashes.push((pair.value.left().clone(), self.and(pair.present, rival)));
        }
        clashes.retain(|(_, clash)| *clash != Bit::FALSE);
        Ok(clashes)
    }

    pub fn compose(&mut self, first: &Set, second: &Set) -> Encoded<Set> {
        // No pair is made until all are known to fit.
        let mut ends = Vec::new();
        for (pair, present) in first.members() {
            for (end, given) in self.look_up(second, pair.right())? {
                ends.push((pair.left(), end, self.and(present, given)));
            }
            if ends.len() > MAX_LISTED {
                return Err(TooLarge);
            }
        }
        self.set(
            ends.into_iter().map(|(start, end, on)| (Symbol::pair(start.clone(), end.clone()), on)),
        )
    }

    /// The transitive closure, by repeated squaring.
    pub fn closure(&mut self, relation: &Set) -> Encoded<Set> {
        let mut closure = relation.clone();
        let mut reach = 1;
        while reach < self.domain(relation)?.capacity() {
            let longer = self.compose(&closure, &closure)?;
            closure = self.union(&closure, &longer)?;
            reach *= 2;
        }
        Ok(closure)
    }

    pub fn product(&mut self, sets: &[Set]) -> Encoded<Set> {
        if sets.iter().map(Set::capacity).fold(1, usize::saturating_mul) > MAX_PRODUCT {
            return Err(TooLarge);
        }
        let mut rows = vec![(Vec::new(), Bit::TRUE)];
        for set in sets {
            self.spend(rows.len().saturating_mul(set.capacity()))?;
            rows = itertools::iproduct!(&rows, set.members())
                .map(|((row, on), (value, present))| {
                    ([&row[..], std::slice::from_ref(value)].concat(), self.and(*on, present))
                })
                .collect();
        }
        self.set(rows.into_iter().map(|(row, present)| (Symbol::Tuple(row.into()), present)))
    }
}
