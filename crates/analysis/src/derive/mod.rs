//! Derives test cases by Stocks and Carrington's Test Template Framework.
//!
//! `branch` rewrites an operation over the state before and the inputs, and `tree` splits that
//! space with the `tactic`s. `values` prunes the tree and finds a point in each leaf, `expected`
//! says what the operation does there, and `reach` finds the calls that lead there.

mod branch;
mod coverage;
mod expected;
mod fold;
mod lazy;
mod reach;
mod suite;
mod tactic;
mod tree;
mod values;

use gherkinz_diagnostic::Diagnostic;
use gherkinz_engine::{Budget, World};
use gherkinz_z::{Machine, Name, Operation, Term};
use rayon::prelude::*;

pub use coverage::cover;
pub use expected::Expected;
pub use reach::{DEFAULT_MAX_STATES, Reach};
pub use suite::{Case, Objective, Standing, Tests};
pub use tactic::custom::{Added, CustomPartition, Text};
pub use tactic::{OPERATORS, Tactic};

use self::branch::Space;
use self::tactic::custom::Wishes;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// With none, all of them.
    pub operations: Vec<Name>,
    /// Each splits the classes of the one before.
    pub tactics: Vec<Added>,
    pub partitions: Vec<CustomPartition>,
    /// Leaves out the tactics that would be chosen from the operation's own predicates.
    pub no_defaults: bool,
    /// Leaves out the calls that the specification does not allow.
    pub valid_only: bool,
    /// Declarations that only keep an input finite, so that no test is made to break one.
    pub search_limits: Vec<Term>,
    /// If set, each case starts from `Init`, and this many states are searched one by one.
    pub from_init: Option<usize>,
    /// For each query.
    pub budget: Budget,
}

/// The tests of each chosen operation, in the machine's order.
///
/// The machine and world are those of [`with_open_constants`](crate::find::with_open_constants).
pub fn derive(
    machine: &Machine,
    world: &World,
    options: &Options,
) -> Result<Vec<Tests>, Vec<Diagnostic>> {
    let is_chosen = |operation: &&Operation| {
        options.operations.is_empty() || options.operations.contains(&operation.name)
    };
    let chosen: Vec<&Operation> = machine.operations.iter().filter(is_chosen).collect();
    let wishes = Wishes::read(machine, &chosen, options)?;
    let spaces: Vec<Space> =
        chosen.par_iter().map(|operation| Space::new(machine, world, operation)).collect();
    let trees =
        spaces.iter().zip(&wishes).map(|(space, wishes)| tree::grow(space, wishes, options));
    let trees = trees.collect::<Result<Vec<_>, _>>()?;
    let mut suite: Vec<Tests> = (spaces.par_iter().zip(trees))
        .map(|(space, tree)| values::fill(space, tree, options.budget))
        .collect();
    if let Some(max_states) = options.from_init {
        reach::start_from_init(&spaces, &mut suite, max_states, options.budget);
    }
    Ok(suite)
}
