//! Going through sets of sets: subsets, relations, functions and sequences, smallest first.

use std::ops::RangeInclusive;

use super::listing::Visit;
use super::set::Set;
use super::size::Size;
use super::{Evaluator, Halt, Outcome, relation};
use crate::Value;

/// The most members that are picked for one set. Each takes some of the stack.
const MAX_PICKED: usize = 500;

/// What is already known of the sets wanted.
#[derive(Debug, Default)]
pub(crate) struct Shape {
    /// Members that each must have. Sorted, without repeats.
    pub required: Vec<Value>,
    pub min_size: usize,
    pub max_size: Option<usize>,
}

/// How the members that are not required get picked.
struct Picking<'s> {
    /// With this, what is picked is a key, which is then paired with each of these values.
    values: Option<&'s Set>,
    injective: bool,
}

impl<'a> Evaluator<'a> {
    /// Visits the members of a set of sets. Those without the shape may be left out.
    pub fn each_shaped(&mut self, family: &Set, shape: &Shape, visit: Visit<'_, 'a>) -> Outcome {
        let visit: Visit = &mut |this, set| {
            if this.contains(family, &set)? { visit(this, set) } else { Ok(()) }
        };
        let plain = Picking { values: None, injective: false };
        match family {
            Set::Subsets { of, .. } => self.each_picked(of, false, &plain, shape, visit),
            Set::Relations(arrow, sides) if arrow.functional => {
                let picking = Picking { values: Some(&sides[1]), injective: arrow.injective };
                self.each_picked(&sides[0], arrow.total, &picking, shape, visit)
            }
            Set::Relations(_, sides) => {
                self.each_picked(&Set::Product(sides.to_vec()), false, &plain, shape, visit)
            }
            Set::Sequences { of, injective, .. } => {
                let picking = Picking { values: Some(of), injective: *injective };
                for length in self.lengths(of, *injective, shape) {
                    self.spend(1)?;
                    let positions = Set::range(Some(1), i64::try_from(length).ok());
                    self.each_picked(&positions, true, &picking, shape, visit)?;
                }
                Ok(())
            }
            _ => self.each(family, visit),
        }
    }

    fn lengths(&mut self, items: &Set, injective: bool, shape: &Shape) -> RangeInclusive<usize> {
        let last_required = relation::lefts(&shape.required).filter_map(Value::as_int).last();
        let shortest = shape.min_size.max(last_required.unwrap_or(0).try_into().unwrap_or(0));
        let supply = match self.size(items) {
            Size::Finite(size) if injective || size == 0 => usize::try_from(size).ok(),
            _ => None,
        };
        let longest = shape.max_size.into_iter().chain(supply).min().unwrap_or_else(|| {
            self.cut = true;
            shortest.max(self.world.bounds.sequence_length as usize).max(1)
        });
        shortest..=longest
    }

    fn each_picked(
        &mut self,
        candidates: &Set,
        take_all: bool,
        picking: &Picking,
        shape: &Shape,
        visit: Visit<'_, 'a>,
    ) -> Outcome {
        let required = &shape.required;
        let Some(room) = shape.max_size.unwrap_or(usize::MAX).checked_sub(required.len()) else {
            return Ok(());
        };
        let mut free = match (take_all, room) {
            (true, _) => self.list(candidates)?.to_vec(),
            (false, 0) => Vec::new(),
            (false, _) => self.list_within_bounds(candidates)?,
        };
        free.retain(|candidate| match picking.values {
            Some(_) => relation::starting_with(required, candidate).is_empty(),
            None => required.binary_search(candidate).is_err(),
        });
        let needed = shape.min_size.saturating_sub(required.len());
        let fewest = if take_all { needed.max(free.len()) } else { needed };
        for count in fewest..=room.min(free.len()) {
            if count > MAX_PICKED {
                return Err(Halt::TOO_LARGE);
            }
            self.pick(&free, count, picking, &mut required.clone(), visit)?;
        }
        Ok(())
    }

    fn pick(
        &mut self,
        free: &[Value],
        count: usize,
        picking: &Picking,
        picked: &mut Vec<Value>,
        visit: Visit<'_, 'a>,
    ) -> Outcome {
        self.spend(1)?;
        if count == 0 {
            self.spend(picked.len() as u64)?;
            return visit(self, Value::set(picked.iter().cloned()));
        }
        for (at, candidate) in free[..=free.len() - count].iter().enumerate() {
            let mut add = |this: &mut Self, member: Value| {
                let repeats =
                    |(_, value): (_, &Value)| relation::rights(picked).any(|v| v == value);
                if picking.injective && member.as_pair().is_some_and(repeats) {
                    return Ok(());
                }
                picked.push(member);
                this.pick(&free[at + 1..], count - 1, picking, picked, visit)?;
                picked.pop();
                Ok(())
            };
            match picking.values {
                Some(values) => self.each(values, &mut |this, value| {
                    add(this, Value::pair(candidate.clone(), value))
                })?,
                None => add(self, candidate.clone())?,
            }
        }
        Ok(())
    }
}
