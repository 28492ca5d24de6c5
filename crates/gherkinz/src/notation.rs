//! Z as a person reads and types it, not as LaTeX spells it.

use std::ops::RangeInclusive;

use gherkinz_engine::{Bounds, Value, World};
use gherkinz_z::{Machine, Name, Type};
use itertools::Itertools;

pub fn plain(name: Name) -> String {
    name.shown().into_owned()
}

pub fn literal(world: &World, value: &Value, ty: &Type) -> String {
    world.literal(value, ty).shown()
}

/// What is left of a name when case, spacing and signs do not count.
pub fn letters(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase()
}

/// The bounds of a solver's search, in words. `open` is its range for a number with no limit, if
/// that or the size of a collection had a part in the answer.
pub fn bounds(machine: &Machine, bounds: &Bounds, open: Option<RangeInclusive<i64>>) -> String {
    let sizes =
        machine.given_sets().map(|set| format!("{} of size {}", plain(set), bounds.size(set)));
    let open = open.into_iter().flat_map(|numbers| {
        [
            format!("unbounded numbers in {}..{}", numbers.start(), numbers.end()),
            format!("unbounded collections up to size {}", bounds.sequence_length),
        ]
    });
    sizes.chain(open).join(", ")
}
