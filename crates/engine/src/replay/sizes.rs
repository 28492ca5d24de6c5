//! Bounds that leave room for all that a script and its operations speak of.

use std::borrow::Cow;

use gherkinz_z::{Kind, Type};

use super::Script;
use super::layout::{Layout, equation};
use crate::{Binding, Count, MOST_COUNTED, Value, World, evaluate, given_sets};

pub(super) struct Room<'w> {
    pub world: Cow<'w, World>,
    /// Whether the script itself counts more than [`MOST_COUNTED`] members.
    pub cramped: bool,
}

/// `spare` is how many members each given set needs besides those that the script names.
pub(super) fn room_for<'w>(script: &Script, layout: &'w Layout<'_>, spare: u32) -> Room<'w> {
    let mut world = Cow::Borrowed(&layout.world);
    let grow = |world: &mut Cow<World>, ty: &Type, size: u32| {
        for set in given_sets(ty, &layout.world) {
            if world.bounds.size(set) < size {
                world.to_mut().bounds.sizes.insert(set, size);
            }
        }
    };
    for individual in &script.individuals {
        if let Kind::Atom { index, .. } = individual.kind() {
            grow(&mut world, individual.ty(), index.saturating_add(1).saturating_add(spare));
        }
    }

    let of_calls = script.calls.iter().flat_map(|c| c.conditions.iter().chain(&c.expected));
    let own = Count::within(script.given.iter().chain(of_calls).map(|c| &c.term));
    let plans = script.calls.iter().filter_map(|call| layout.plan(call.operation));
    let mut cramped = false;
    for (at, count) in own.iter().chain(plans.flat_map(|plan| &plan.counts)).enumerate() {
        let Ok(Value::Int(number)) = evaluate(&count.number, &world, &numbers(script)) else {
            continue;
        };
        let Ok(number @ ..=MOST_COUNTED) = u32::try_from(number.max(0)) else {
            cramped |= at < own.len();
            continue;
        };
        grow(&mut world, &count.collection, number + spare);
        let is_sequence = count.collection.sides().is_some_and(|(left, _)| *left == Type::Int);
        if is_sequence && world.bounds.sequence_length <= number {
            world.to_mut().bounds.sequence_length = number + 1;
        }
    }
    Room { world, cramped }
}

/// The numbers that the script starts from.
fn numbers(script: &Script) -> Binding {
    let equations = script.given.iter().filter_map(|given| equation(&given.term, &|_| true));
    equations.filter_map(|(name, value)| Some((name, Value::Int(value.as_int()?)))).collect()
}
