//! The reference evaluator, which defines what a term means.

use gherkinz_z::Term;

use crate::{Binding, Value, World};

/// Why a term has no value. `term` is the smallest part at fault.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EvalError {
    pub fault: Fault,
    pub term: Term,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// Z gives it no value: division by zero, a function outside its domain, `min` of nothing.
    Undefined,
    /// A number left the 64-bit range.
    Overflow,
    /// A set is infinite, or too large to list.
    TooLarge,
    /// A variable has no value.
    Unbound,
}

pub fn evaluate(_term: &Term, _world: &World, _binding: &Binding) -> Result<Value, EvalError> {
    todo!()
}

/// Evaluates a predicate.
pub fn holds(predicate: &Term, world: &World, binding: &Binding) -> Result<bool, EvalError> {
    Ok(evaluate(predicate, world, binding)? == Value::Bool(true))
}
