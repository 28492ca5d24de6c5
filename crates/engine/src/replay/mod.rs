//! Runs a script on a machine and judges the result.

mod script;

use gherkinz_diagnostic::Diagnostic;
use gherkinz_z::Machine;

pub use script::{Call, Condition, Script, Stance};

use crate::World;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Pass,
    /// Every outcome is as expected, but only some values of what the script leaves out have one.
    Conditional,
    /// The expected outcome is allowed, and so are others.
    UnderSpecified,
    Contradicted,
    OutsidePrecondition,
    Undecided,
}

#[derive(Debug, Clone)]
pub struct Outcome {
    pub verdict: Verdict,
    /// Whether the script has an outcome and every outcome meets its expectations.
    pub sound: bool,
    /// For all but a pass: the step, the predicate and the values.
    pub explanation: Option<Diagnostic>,
}

/// Replays scripts on one machine, sharing the preparation between them.
pub struct Replayer<'a> {
    _machine: &'a Machine,
    _world: &'a World,
}

impl<'a> Replayer<'a> {
    pub fn new(machine: &'a Machine, world: &'a World) -> Self {
        Self { _machine: machine, _world: world }
    }

    /// Given sets grow to hold the script's individuals.
    pub fn replay(&self, _script: &Script) -> Outcome {
        todo!()
    }

    /// Decides only [`Outcome::sound`], which is quicker.
    pub fn check_sound(&self, _script: &Script) -> Result<(), Diagnostic> {
        todo!()
    }
}
