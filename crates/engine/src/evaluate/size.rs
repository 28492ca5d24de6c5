//! The size of a described set, as far as it can be told without listing it.

use gherkinz_z::Arrow;

use super::set::Set;
use super::{Evaluator, Outcome};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Size {
    /// Saturates.
    Finite(u64),
    Infinite,
    Unknown,
}

impl Size {
    pub fn finite(self) -> Option<u64> {
        if let Size::Finite(size) = self { Some(size) } else { None }
    }
}

impl Evaluator<'_> {
    /// The size, where the description gives it away.
    pub(super) fn size(&self, set: &Set) -> Size {
        match set {
            Set::Listed(members) => Size::Finite(members.len() as u64),
            Set::Range(Some(low), Some(high)) => {
                Size::Finite(high.abs_diff(*low).saturating_add(1))
            }
            Set::Range(..) => Size::Infinite,
            Set::Named(name) => {
                self.world.atoms(*name).map_or(Size::Unknown, |count| Size::Finite(count.into()))
            }
            Set::Product(sets) => {
                sets.iter().fold(Size::Finite(1), |size, set| match (size, self.size(set)) {
                    (Size::Finite(a), Size::Finite(b)) => Size::Finite(a.saturating_mul(b)),
                    (Size::Finite(0), _) | (_, Size::Finite(0)) => Size::Finite(0),
                    (Size::Unknown, _) | (_, Size::Unknown) => Size::Unknown,
                    (Size::Infinite, _) | (_, Size::Infinite) => Size::Infinite,
                })
            }
            Set::Subsets { of, non_empty } => match self.size(of) {
                Size::Finite(size @ ..64) => Size::Finite((1 << size) - u64::from(*non_empty)),
                Size::Finite(_) => Size::Finite(u64::MAX),
                size => size,
            },
            Set::Identity(of) => self.size(of),
            Set::Union(sets) if sets.iter().any(|set| self.size(set) == Size::Infinite) => {
                Size::Infinite
            }
            Set::Difference(sets) => match (self.size(&sets[0]), self.size(&sets[1])) {
                (Size::Infinite, Size::Finite(_)) => Size::Infinite,
                _ => Size::Unknown,
            },
            Set::Comprehension(..)
            | Set::Union(_)
            | Set::Intersection(_)
            | Set::Relations(..)
            | Set::Sequences { .. }
            | Set::Domain(_)
            | Set::Override(_) => Size::Unknown,
        }
    }

    /// The size, by listing the set if need be.
    pub(super) fn exact_size(&mut self, set: &Set) -> Outcome<Size> {
        match self.size(set) {
            Size::Unknown => Ok(Size::Finite(self.list(set)?.len() as u64)),
            size => Ok(size),
        }
    }

    /// Listing the set gives at least this many members. Of an infinite set it may give only a few,
    /// since the bounds stand in.
    pub(super) fn least_size(&self, set: &Set) -> u64 {
        let finite = |set| self.size(set).finite();
        finite(set).unwrap_or_else(|| match set {
            Set::Union(sets) => self.least_size(&sets[0]).max(self.least_size(&sets[1])),
            Set::Difference(sets) => {
                finite(&sets[1]).map_or(0, |taken| self.least_size(&sets[0]).saturating_sub(taken))
            }
            Set::Override(sets) => self.least_size(&sets[1]),
            Set::Product(sets) => {
                sets.iter().map(|set| self.least_size(set)).fold(1, u64::saturating_mul)
            }
            Set::Subsets { of, .. } => power(2, self.least_size(of)) - 1,
            Set::Identity(of) => self.least_size(of),
            Set::Relations(arrow, sides) => {
                let sizes = finite(&sides[0]).zip(finite(&sides[1]));
                sizes.map_or(0, |(from, to)| least_relations(*arrow, from, to))
            }
            Set::Sequences { of, injective: true, .. } => {
                finite(of).map_or(0, |items| arrangements(items, items))
            }
            Set::Listed(_)
            | Set::Range(..)
            | Set::Named(_)
            | Set::Comprehension(..)
            | Set::Intersection(_)
            | Set::Sequences { .. }
            | Set::Domain(_) => 0,
        })
    }
}

/// At least this many relations of the kind go between sets of these sizes.
fn least_relations(arrow: Arrow, from: u64, to: u64) -> u64 {
    let Arrow { functional, total, injective, surjective, finite: _ } = arrow;
    let (fewer, more) = (from.min(to), from.max(to));
    if !functional {
        power(2, from.saturating_mul(to))
    } else if (surjective && from < to) || (injective && total && from > to) || to == 0 {
        0
    } else if injective || surjective {
        // Pair off the smaller set with members of the larger. A total surjection would send the
        // rest to one value, and so only the orders of one such choice are sure to differ.
        arrangements(if total && surjective { fewer } else { more }, fewer)
    } else {
        power(to.saturating_add(u64::from(!total)), from)
    }
}

fn power(base: u64, exponent: u64) -> u64 {
    base.saturating_pow(exponent.min(64) as u32)
}

/// The ways to put `taken` of `items` in order, or fewer if there are very many.
fn arrangements(items: u64, taken: u64) -> u64 {
    (0..taken.min(64)).map(|at| items - at).fold(1, u64::saturating_mul)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Binding, World};

    #[test]
    fn no_set_of_relations_is_smaller_than_is_foreseen() {
        let (world, nothing) = (World::default(), Binding::default());
        let mut evaluator = Evaluator::new(&world, &nothing, u64::MAX);
        let flags = itertools::iproduct!([false, true], [false, true], [false, true]);
        let functions = flags.map(|(total, injective, surjective)| Arrow {
            total,
            injective,
            surjective,
            ..Arrow::PARTIAL_FUNCTION
        });
        for (arrow, from, to) in
            itertools::iproduct!(functions.chain([Arrow::RELATION]), 0..4, 0..4)
        {
            let set = Set::Relations(
                arrow,
                Box::new([from, to].map(|size| Set::range(Some(1), Some(size)))),
            );
            let listed = evaluator.list(&set).expect("a small set").len() as u64;
            let foreseen = evaluator.least_size(&set);
            assert!(foreseen <= listed && (foreseen > 0 || listed <= 1), "{arrow:?} {from} {to}");
        }
    }
}
