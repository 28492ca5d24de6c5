//! What a walk breaks.

use gherkinz_engine::{Binding, EvalError, Trace, World, holds};
use gherkinz_z::{Conjunct, Machine, Schema};

/// A conjunct of `Invariant`, or of an `Always` schema, that does not hold.
#[derive(Debug, Clone)]
pub struct Fault<'a> {
    pub conjunct: &'a Conjunct,
    /// If it has no value at all.
    pub undefined: Option<EvalError>,
}

/// What is wrong with the walk's last state and last call.
pub fn faults<'a>(machine: &'a Machine, world: &World, walk: &Trace) -> Vec<Fault<'a>> {
    let invariant = machine.invariant.iter();
    let mut faults: Vec<_> =
        invariant.flat_map(|own| broken(own, world, walk.last_state())).collect();
    if let Some(both) = walk.around_last_step() {
        faults.extend(machine.always.iter().flat_map(|always| broken(always, world, &both)));
    }
    faults
}

fn broken<'a>(schema: &'a Schema, world: &World, values: &Binding) -> Vec<Fault<'a>> {
    let mut faults = Vec::new();
    for conjunct in &schema.conjuncts {
        match holds(&conjunct.term, world, values) {
            Ok(false) => faults.push(Fault { conjunct, undefined: None }),
            // A conjunct that has already failed may have been this one's guard.
            Err(error) if faults.is_empty() => {
                faults.push(Fault { conjunct, undefined: Some(error) })
            }
            Ok(true) | Err(_) => {}
        }
    }
    faults
}
