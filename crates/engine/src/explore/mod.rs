//! Breadth-first search of the reachable states.

mod options;
mod report;

use gherkinz_z::Machine;

pub use options::{Options, Progress, RefusalTest};
pub use report::*;

use crate::World;

/// Searches every state that the machine can reach in each of the worlds.
pub fn explore(_machine: &Machine, _worlds: &[World], _options: &Options) -> Exploration {
    todo!()
}
