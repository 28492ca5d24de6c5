//! Lets a search choose the constants too, where the axioms leave them open.

use std::borrow::Cow;

use gherkinz_engine::{Bounds, World};
use gherkinz_z::{Conjunct, Machine, Role, Schema, Variable};

/// The machine and its world. Unless the axioms have exactly one solution, the constants become
/// state variables that no operation changes.
pub fn with_open_constants<'a>(machine: &'a Machine, bounds: &Bounds) -> (Cow<'a, Machine>, World) {
    if let Some(world) = World::only(machine, bounds) {
        return (Cow::Borrowed(machine), world);
    }
    let mut open = machine.clone();
    let constants = std::mem::replace(
        &mut open.constants,
        Schema { variables: Vec::new(), conjuncts: Vec::new(), ..machine.constants.clone() },
    );
    let include = |schema: &mut Schema| {
        schema.variables.splice(..0, constants.variables.iter().cloned());
        let axioms = constants.conjuncts.iter().cloned();
        schema.conjuncts.splice(..0, axioms.map(|axiom| Conjunct { role: Role::State, ..axiom }));
    };
    include(&mut open.state);
    include(&mut open.init);
    for case in open.operations.iter_mut().flat_map(|operation| &mut operation.cases) {
        include(case);
        case.variables.extend(constants.variables.iter().map(Variable::primed));
        let frame =
            |constant: &Variable| Conjunct::new(constant.frame(), Role::Frame, constants.name);
        case.conjuncts.extend(constants.variables.iter().map(frame));
    }
    (Cow::Owned(open), World::new(machine, bounds))
}
