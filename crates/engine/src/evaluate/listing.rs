//! Going through the members of a set, small ones first.

use std::sync::Arc;

use gherkinz_z::{Name, Type};
use itertools::Itertools;

use super::set::Set;
use super::size::Size;
use super::subsets::Shape;
use super::{Evaluator, Halt, MAX_LISTED, Outcome, relation};
use crate::Value;
use crate::enumerate::Next;

/// How many values are tried for an early answer, where there are too many to try them all.
const EARLY_STEPS: u64 = 1_000_000;

pub(crate) type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Evaluator<'a>, Value) -> Outcome;

impl<'a> Evaluator<'a> {
    /// All the members, sorted.
    pub fn list(&mut self, set: &Set) -> Outcome<Arc<[Value]>> {
        if let Set::Listed(members) = set {
            return Ok(members.clone());
        }
        let cut_before = std::mem::take(&mut self.cut);
        let members = self.list_within_bounds(set);
        let cut = std::mem::replace(&mut self.cut, cut_before);
        if cut { Err(Halt::TOO_LARGE) } else { Ok(members?.into()) }
    }

    /// The members that [`Self::each`] visits, sorted.
    pub(super) fn list_within_bounds(&mut self, set: &Set) -> Outcome<Vec<Value>> {
        let least = self.least_size(set);
        if least > MAX_LISTED as u64 {
            return Err(Halt::TOO_LARGE);
        }
        self.foresee(least)?;
        if let (Set::Product(sides), Size::Finite(size @ 1..)) = (set, self.size(set))
            && let [lefts, rights] = &sides[..]
        {
            // Pairs are the bulk of what is listed, and come in order if their sides do.
            let (lefts, rights) = (self.list(lefts)?, self.list(rights)?);
            self.spend(size)?;
            let pairs = lefts.iter().cartesian_product(rights.iter());
            return Ok(pairs
                .map(|(left, right)| Value::pair(left.clone(), right.clone()))
                .collect());
        }
        let mut members = Vec::new();
        self.each(set, &mut |_, member| {
            members.push(member);
            if members.len() > MAX_LISTED { Err(Halt::TOO_LARGE) } else { Ok(()) }
        })?;
        members.sort_unstable();
        Ok(members)
    }

    /// Visits each member once. Where the set is infinite, the bounds stand in and `cut` is set.
    pub fn each(&mut self, set: &Set, visit: Visit<'_, 'a>) -> Outcome {
        match set {
            Set::Listed(members) => self.each_listed(members, visit),
            Set::Range(low, high) => {
                self.each_number(*low, *high, |this, number| visit(this, Value::Int(number)))
            }
            Set::Named(name) => self.each_named(*name, visit),
            Set::Comprehension(term, locals) => {
                let members = self.among(locals, |this| this.comprehension(term))?;
                self.each_listed(&members, visit)
            }
            Set::Union(sets) => {
                self.each(&sets[0], visit)?;
                self.each_where(&sets[1], &sets[0], false, visit)
            }
            Set::Intersection(sets) => {
                let [fewer, more] = self.smaller_first(sets);
                self.each_where(fewer, more, true, visit)
            }
            Set::Difference(sets) => self.each_where(&sets[0], &sets[1], false, visit),
            Set::Product(sets) => self.each_tuple(sets, &mut Vec::new(), visit),
            Set::Subsets { .. } | Set::Relations(..) | Set::Sequences { .. } => {
                self.each_shaped(set, &Shape::default(), visit)
            }
            Set::Identity(of) => {
                self.each(of, &mut |this, member| visit(this, Value::pair(member.clone(), member)))
            }
            Set::Domain(of) => {
                let pairs = self.list_within_bounds(of)?;
                self.each_of(relation::lefts(&pairs).cloned(), visit)
            }
            Set::Override(sets) => {
                self.each(&sets[1], visit)?;
                self.each(&sets[0], &mut |this, pair| match pair.as_pair() {
                    Some((key, _)) if this.images(&sets[1], key)?.is_empty() => visit(this, pair),
                    _ => Ok(()),
                })
            }
        }
    }

    /// As [`Self::each`], with each member in turn as the value of a variable.
    pub fn each_as(&mut self, name: Name, set: &Set, next: Next<'_, 'a>) -> Outcome {
        let Set::Range(low, high) = set else {
            return self.each(set, &mut |this, member| {
                this.scoped(|this| {
                    this.locals.push(name, member);
                    next(this)
                })
            });
        };
        // Long searches are mostly over numbers, so the variable is changed where it stands.
        self.scoped(|this| {
            this.locals.push(name, Value::Int(0));
            this.each_number(*low, *high, |this, number| {
                if let Some(Value::Int(value)) = this.locals.innermost_mut() {
                    *value = number;
                }
                this.scoped(&mut *next)
            })
        })
    }

    fn each_number(
        &mut self,
        low: Option<i64>,
        high: Option<i64>,
        visit: impl FnMut(&mut Self, i64) -> Outcome,
    ) -> Outcome {
        self.cut |= low.is_none() || high.is_none();
        let (low, high) = self.world.bounds.window(low, high).into_inner();
        let numbers = std::iter::successors(nearest_zero(low, high), |&number| {
            next_from_zero(number, low, high)
        });
        self.go_through(numbers, high.abs_diff(low).saturating_add(1), visit)
    }

    fn each_of(&mut self, values: impl Iterator<Item = Value>, visit: Visit<'_, 'a>) -> Outcome {
        let count = values.size_hint().0 as u64;
        self.go_through(values, count, visit)
    }

    /// There are at least `count` items. If the budget would not last for them even at the lowest
    /// cost of any so far, only an early answer is looked for.
    fn go_through<T>(
        &mut self,
        items: impl Iterator<Item = T>,
        count: u64,
        mut visit: impl FnMut(&mut Self, T) -> Outcome,
    ) -> Outcome {
        let early = self.steps_left.saturating_sub(EARLY_STEPS);
        let mut cheapest = u64::MAX;
        for (done, item) in (1..).zip(items) {
            let before = self.steps_left;
            self.spend(1)?;
            visit(self, item)?;
            cheapest = cheapest.min(before - self.steps_left);
            // One costly item may be an exception.
            if self.steps_left < early && done > 1 {
                self.foresee(count.saturating_sub(done).saturating_mul(cheapest))?;
            }
        }
        Ok(())
    }

    fn each_listed(&mut self, members: &[Value], visit: Visit<'_, 'a>) -> Outcome {
        let is_negative = |member: &Value| member.as_int().is_some_and(|number| number < 0);
        let (negative, rest) = members.split_at(members.partition_point(is_negative));
        let magnitude = |member: &Value| member.as_int().map(i64::unsigned_abs);
        let members =
            rest.iter().merge_by(negative.iter().rev(), |a, b| magnitude(a) <= magnitude(b));
        self.each_of(members.cloned(), visit)
    }

    fn each_where(
        &mut self,
        set: &Set,
        other: &Set,
        inside: bool,
        visit: Visit<'_, 'a>,
    ) -> Outcome {
        self.each(set, &mut |this, member| {
            if this.contains(other, &member)? == inside { visit(this, member) } else { Ok(()) }
        })
    }

    fn smaller_first<'s>(&self, [left, right]: &'s [Set; 2]) -> [&'s Set; 2] {
        let rank = |set| match self.size(set) {
            Size::Finite(size) => (0, size),
            Size::Unknown => (1, 0),
            Size::Infinite => (2, 0),
        };
        if rank(left) <= rank(right) { [left, right] } else { [right, left] }
    }

    fn each_tuple(
        &mut self,
        sets: &[Set],
        parts: &mut Vec<Value>,
        visit: Visit<'_, 'a>,
    ) -> Outcome {
        let Some((first, rest)) = sets.split_first() else {
            return visit(self, Value::Tuple(parts[..].into()));
        };
        self.each(first, &mut |this, part| {
            parts.push(part);
            this.each_tuple(rest, parts, visit)?;
            parts.pop();
            Ok(())
        })
    }

    fn each_named(&mut self, name: Name, visit: Visit<'_, 'a>) -> Outcome {
        if let Some(count) = self.world.atoms(name) {
            return self.each_of((0..count).map(Value::Atom), visit);
        }
        let branches = (0..).zip(self.world.branches(&Type::Named(name)));
        let constants = branches.clone().filter(|(_, branch)| branch.argument.is_none());
        self.each_of(constants.map(|(index, _)| Value::Atom(index)), visit)?;

        // A recursive type is unfolded as deep as a sequence may be long.
        let depth = self.unfolding.iter().filter(|outer| **outer == name).count();
        if depth >= self.world.bounds.sequence_length.max(1) as usize {
            self.cut = true;
            return Ok(());
        }
        for (index, branch) in branches {
            let Some(domain) = &branch.argument else { continue };
            let domain = self.among(&[], |this| this.set(domain))?;
            self.unfolding.push(name);
            let outcome = self.each(&domain, &mut |this, argument| {
                // What the visitor lists is no part of this value.
                this.unfolding.pop();
                let outcome = visit(this, Value::Variant(index, Arc::new(argument)));
                this.unfolding.push(name);
                outcome
            });
            self.unfolding.pop();
            outcome?;
        }
        Ok(())
    }
}

/// The first number of a range in the order 0, 1, -1, 2, -2, ….
pub(crate) fn nearest_zero(low: i64, high: i64) -> Option<i64> {
    (low <= high).then(|| 0.clamp(low, high))
}

/// The number after this one in that order.
pub(crate) fn next_from_zero(number: i64, low: i64, high: i64) -> Option<i64> {
    if number > 0 && -number >= low {
        Some(-number)
    } else if number > 0 {
        (number < high).then(|| number + 1)
    } else if high > 0 && number > -high {
        Some(1 - number)
    } else {
        (number > low).then(|| number - 1)
    }
}
