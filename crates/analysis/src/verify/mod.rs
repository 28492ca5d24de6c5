//! Holds a specification to scenarios that it was not drafted from.

mod context;
mod declarations;

use std::collections::BTreeSet;
use std::sync::Arc;

use gherkinz_bind::{Heading, Model};
use gherkinz_engine::replay::{Outcome, Replayer};
use gherkinz_engine::{Bounds, World};
use gherkinz_z::{Machine, Name};
use rayon::prelude::*;

pub use declarations::{initial_mismatches, with_properties};

#[derive(Debug, Clone)]
pub struct Verified {
    /// In the model's order.
    pub scenarios: Vec<(Arc<Heading>, Outcome)>,
    /// The operations that gave no scenario its expected outcome.
    pub uncovered_operations: Vec<Name>,
    /// The same for the cases of the other operations, each with its operation.
    pub uncovered_cases: Vec<(Name, Name)>,
}

/// `model` must be bound to this machine's names.
pub fn verify(machine: &Machine, bounds: &Bounds, model: &Model) -> Verified {
    // With no values for the constants, a scenario must hold for all that the axioms allow.
    let world = World::new(machine, bounds);
    let replayer = Replayer::new(machine, &world);
    let scenarios: Vec<_> = (model.scenarios.par_iter())
        .map(|it| (it.heading.clone(), replayer.replay(&context::script_of(it, model))))
        .collect();

    let exercised = scenarios.iter().flat_map(|(_, outcome)| &outcome.exercised);
    let exercised: BTreeSet<_> = exercised.copied().collect();
    let (mut uncovered_operations, mut uncovered_cases) = (Vec::new(), Vec::new());
    for operation in &machine.operations {
        let cases = operation.cases.iter().enumerate();
        let missed = cases.filter(|(at, _)| !exercised.contains(&(operation.name, *at)));
        let missed: Vec<_> = missed.map(|(_, case)| (operation.name, case.name)).collect();
        if missed.len() == operation.cases.len() {
            uncovered_operations.push(operation.name);
        } else {
            uncovered_cases.extend(missed);
        }
    }
    Verified { scenarios, uncovered_operations, uncovered_cases }
}
