//! The reference evaluator, which defines what a term means.
//!
//! `∧`, `∨`, `⇒` and `if` read from the left and stop when the result is known. Every other
//! operator needs all its operands, and a quantifier all its instances, to have a value.
//! A comprehension that is only applied or tested for a member is evaluated at that point alone.

mod binder;
mod error;
mod listing;
mod paths;
mod relation;
mod sequence;
mod set;
mod size;
mod subsets;
mod term;

use std::rc::Rc;

use gherkinz_z::{Name, Term};

pub(crate) use binder::read_off;
pub use error::{EvalError, Fault};
pub(crate) use error::{Halt, Outcome};
pub(crate) use listing::{nearest_zero, next_from_zero};
pub(crate) use set::Set;
pub(crate) use subsets::Shape;
pub(crate) use term::{floor_div, floor_mod};

use crate::scope::Scope;
use crate::{Binding, Prepared, Value, World};

/// The most members that a set may have if it must be listed.
pub const MAX_LISTED: usize = 1 << 20;

/// The most values that one evaluation may try for its quantifiers and sets.
pub const MAX_EVALUATION_STEPS: u64 = 20_000_000;

/// Going through a set that is listed already counts as one value tried for this many members.
const MEMBERS_PER_STEP: usize = 32;

pub fn evaluate(term: &Term, world: &World, binding: &Binding) -> Result<Value, EvalError> {
    let mut evaluator = Evaluator::new(world, binding, MAX_EVALUATION_STEPS);
    evaluator.value(term).map_err(|halt| halt.into_error(term))
}

/// Evaluates a predicate.
pub fn holds(predicate: &Term, world: &World, binding: &Binding) -> Result<bool, EvalError> {
    holds_within(predicate, world, binding, MAX_EVALUATION_STEPS)
}

/// The same, trying at most this many values.
pub fn holds_within(
    predicate: &Term,
    world: &World,
    binding: &Binding,
    steps: u64,
) -> Result<bool, EvalError> {
    Evaluator::new(world, binding, steps)
        .truth(predicate)
        .map_err(|halt| halt.into_error(predicate))
}

/// The variables in force, and the work that may still be done.
pub(crate) struct Evaluator<'a> {
    pub world: &'a World,
    known: &'a Binding,
    /// Bound variables and chosen unknowns.
    pub locals: Scope<Value>,
    pub steps_left: u64,
    /// Whether the bounds have stood in for an infinite set since this was last cleared.
    pub cut: bool,
    /// Whether a limit on a choice has overflowed, so that what it would ensure must be checked.
    pub has_lost_limit: bool,
    /// The free types whose values are being listed, innermost last.
    unfolding: Vec<Name>,
    /// The plans made for binders whose ranges are too large to go through.
    plans: Vec<(Term, Rc<Prepared>)>,
}

impl<'a> Evaluator<'a> {
    pub fn new(world: &'a World, known: &'a Binding, steps: u64) -> Self {
        let (locals, unfolding, plans) = Default::default();
        Self {
            world,
            known,
            locals,
            steps_left: steps,
            cut: false,
            has_lost_limit: false,
            unfolding,
            plans,
        }
    }

    pub fn lookup(&self, name: Name) -> Outcome<&Value> {
        self.find(name).ok_or(Halt::Fault(Fault::Unbound))
    }

    #[inline(always)]
    fn find(&self, name: Name) -> Option<&Value> {
        self.locals
            .get(name)
            .or_else(|| self.known.get(name))
            .or_else(|| self.world.constants.get(name))
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Outcome {
        self.steps_left = self.steps_left.saturating_sub(steps);
        if self.steps_left == 0 { Err(Halt::Exhausted) } else { Ok(()) }
    }

    /// Runs out now if work that is sure to come would use up the budget.
    fn foresee(&mut self, steps: u64) -> Outcome {
        if steps < self.steps_left { Ok(()) } else { self.spend(steps) }
    }

    /// Pays for going through this many members of listed sets.
    fn handle(&mut self, members: usize) -> Outcome {
        if members < MEMBERS_PER_STEP {
            Ok(())
        } else {
            self.spend((members / MEMBERS_PER_STEP) as u64)
        }
    }

    /// Runs `action`, and forgets the variables that it binds.
    pub fn scoped<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.locals.len();
        let result = action(self);
        self.locals.truncate(depth);
        result
    }

    /// Runs `action` with other bound variables in place of the present ones.
    fn among<T>(&mut self, locals: &[(Name, Value)], action: impl FnOnce(&mut Self) -> T) -> T {
        let present = std::mem::replace(&mut self.locals, locals.iter().cloned().collect());
        let result = action(self);
        self.locals = present;
        result
    }
}
