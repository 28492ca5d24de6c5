//! The Z reader, checker and printer, tested on text.

mod against_fuzz;
mod fixtures;
mod limits;
#[path = "../../examples/compare_with_fuzz/mutate.rs"]
mod mutate;
mod predicates;
mod printing;
mod random_terms;
mod random_trees;
mod support;
