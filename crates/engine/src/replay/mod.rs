//! Runs a script on a machine and judges the result.
//!
//! A script speaks for every value of what it leaves out, so it is run symbolically: known values
//! go through the reference evaluator, and only what remains open is put to the solver.

mod blocked;
mod explain;
mod judge;
mod layout;
mod missing;
mod path;
mod plan;
mod points;
mod progress;
mod run;
mod script;
mod search;
mod simplify;
mod sizes;

use gherkinz_diagnostic::Diagnostic;
use gherkinz_z::{Machine, Name, Term};

pub use script::{Call, Condition, Script, Stance};

use crate::World;
use crate::explore::RefusalTest;
use judge::Depth;
use layout::Layout;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Pass,
    /// It passes for only some values of what the script leaves out.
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
    /// For a conditional verdict: what the script would have to say of the starting state or of
    /// the first call's inputs.
    pub missing: Vec<Term>,
    /// The cases that gave an expected outcome, each once, as the operation and its place in
    /// [`gherkinz_z::Operation::cases`].
    pub exercised: Vec<(Name, usize)>,
}

/// Replays scripts on one machine, sharing the preparation between them.
pub struct Replayer<'a> {
    machine: &'a Machine,
    layout: Layout<'a>,
}

impl<'a> Replayer<'a> {
    /// A constant that has no value in `world` takes every value that the axioms allow.
    pub fn new(machine: &'a Machine, world: &World) -> Self {
        Self { machine, layout: Layout::new(machine, world) }
    }

    /// Given sets grow to hold the script's individuals and one more.
    pub fn replay(&self, script: &Script) -> Outcome {
        judge::judge(&self.layout, script, Depth::Verdict)
    }

    /// Decides only [`Outcome::sound`], which is quicker.
    pub fn check_sound(&self, script: &Script) -> Result<(), Diagnostic> {
        judge::judge(&self.layout, script, Depth::Soundness).explanation.map_or(Ok(()), Err)
    }

    /// Whether it can be shown that no operation is ever undefined, and that every reachable
    /// state has a step that is not a refusal. `assumed` must hold of every reachable state.
    pub fn never_stuck(&self, assumed: &[Term], refusal: RefusalTest<'_>) -> bool {
        progress::never_stuck(self.machine, &self.layout, assumed, refusal).unwrap_or(false)
    }
}
