//! Takes the constants out of a machine, so that two machines can give one name two values.

use gherkinz_engine::{Binding, Bounds, Completeness, World, evaluate};
use gherkinz_z::{Machine, Op, Schema, Term, Variable};

use crate::find::with_open_constants;

pub struct Settled {
    /// Each fixed constant is replaced by its value, and each other is a state variable.
    pub machine: Machine,
    /// Has the values of the fixed constants.
    pub world: World,
}

pub fn settle(original: &Machine, bounds: &Bounds) -> Settled {
    let world = fixed_constants(original, bounds);
    let value = |it: &Variable| Some(world.literal(world.constants.get(it.name)?, &it.ty));
    let mut machine = original.clone();
    machine.constants.variables.retain(|constant| world.constants.get(constant.name).is_none());
    for conjunct in schemas(&mut machine).flat_map(|schema| &mut schema.conjuncts) {
        conjunct.term = conjunct.term.substitute(&value);
    }
    let branches = machine.types.iter_mut().flat_map(|ty| &mut ty.branches);
    for argument in branches.filter_map(|branch| branch.argument.as_mut()) {
        *argument = argument.substitute(&value);
    }
    let machine = with_open_constants(&machine, bounds).0.into_owned();
    Settled { machine, world }
}

fn schemas(machine: &mut Machine) -> impl Iterator<Item = &mut Schema> {
    let Machine { constants, state, init, operations, invariant, scope, always, reachable, .. } =
        machine;
    let cases = operations.iter_mut().flat_map(|operation| &mut operation.cases);
    let properties = invariant.iter_mut().chain(scope).chain(always).chain(reachable);
    [constants, state, init].into_iter().chain(cases).chain(properties)
}

fn fixed_constants(machine: &Machine, bounds: &Bounds) -> World {
    if let Ok(mut all) = World::all(machine, bounds, 1)
        && all.completeness == Completeness::Complete
        && let Some(only) = all.worlds.pop()
    {
        return only;
    }
    let mut world =
        World { types: machine.types.clone(), bounds: bounds.clone(), ..World::default() };
    let axioms = machine.constants.predicate().conjuncts();
    let definition = |world: &World, axiom: &Term| {
        let (constant, value) = axiom.as_binary(Op::Eq)?;
        let name = constant.as_var().filter(|name| world.constants.get(*name).is_none())?;
        Some((name, evaluate(value, world, &Binding::default()).ok()?))
    };
    while let Some((name, value)) = axioms.iter().find_map(|axiom| definition(&world, axiom)) {
        world.constants.insert(name, value);
    }
    world
}
