//! Takes the constants out of a machine, so that two machines can give one name two values.

use std::borrow::Cow;

use gherkinz_engine::{Bounds, World};
use gherkinz_z::{Machine, Variable};

use crate::find::with_open_constants;

pub struct Settled {
    /// Each fixed constant is replaced by its value, and each other is a state variable.
    pub machine: Machine,
    /// Has the values of the fixed constants.
    pub world: World,
}

pub fn settle(original: &Machine, bounds: &Bounds) -> Settled {
    let world = World::only(original, bounds).unwrap_or_else(|| {
        let mut world = World::new(original, bounds);
        world.define_constants(original, |_| true);
        world
    });
    let value = |it: &Variable| Some(world.literal(world.constants.get(it.name)?, &it.ty));
    let mut machine = original.clone();
    machine.constants.variables.retain(|constant| world.constants.get(constant.name).is_none());
    if !world.constants.is_empty() {
        machine.change_terms(|term| *term = term.substitute(&value));
    }
    if let Cow::Owned(open) = with_open_constants(&machine, bounds).0 {
        machine = open;
    }
    Settled { machine, world }
}
