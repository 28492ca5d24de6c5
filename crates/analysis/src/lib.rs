//! What gherkinz finds out about a machine: checks, proofs, searches, comparisons and test cases.
//!
//! Works alike on drafted and hand-written Z. Must never know an output format, a file or a terminal.

pub mod animate;
pub mod check;
pub mod derive;
pub mod diff;
pub mod find;
pub mod induction;
pub mod questions;
pub mod verify;
