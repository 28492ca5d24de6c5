//! Random walks, which a seed repeats.

use gherkinz_engine::{Binding, Transition, Value, evaluate};
use gherkinz_z::{Op, Schema, Term, Type, Variable};

use super::{Session, faults};

/// The most calls in one random walk.
pub const MAX_RANDOM_STEPS: usize = 100_000;
/// How many random inputs are tried on a case before the solver is asked for some.
const GUESSES: usize = 4;
/// How many of the solver's calls a choice is made from.
const CHOICES: usize = 32;

/// Why a random walk ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Finished,
    /// No call was found.
    Stuck,
    /// The last call broke a property.
    Fault,
}

impl Session<'_> {
    pub fn seed(&mut self, seed: u64) {
        self.random.seed(seed);
    }

    /// Adds up to `steps` calls to the walk. Each enabled case is as likely as any other.
    pub fn wander(&mut self, steps: usize) -> Stop {
        self.latest = None;
        for _ in 0..steps {
            let (Some(call), Some(walk)) = (self.random_call(), self.walks.last_mut()) else {
                return Stop::Stuck;
            };
            walk.steps.push(call);
            if !faults(self.machine, self.world, walk).is_empty() {
                return Stop::Fault;
            }
        }
        Stop::Finished
    }

    fn random_call(&mut self) -> Option<Transition> {
        let operations = self.machine.operations.iter();
        let cases = operations.flat_map(|own| (0..own.cases.len()).map(move |case| (own, case)));
        let mut cases: Vec<_> = cases.collect();
        self.random.shuffle(&mut cases);
        let is_enabled = |&(operation, case): &_| !self.calls(operation, case, &[], 1).is_empty();
        let (operation, case) = cases.into_iter().find(is_enabled)?;
        // The solver lists small values first, so guesses are what reach the rest of a range.
        for _ in 0..GUESSES {
            let inputs = operation.inputs.iter();
            let guess = inputs.filter_map(|input| self.guess(input, &operation.cases[case]));
            let guess: Vec<_> = guess.collect();
            let calls = self.calls(operation, case, &guess, CHOICES);
            if !calls.is_empty() {
                return self.random.choice(calls);
            }
        }
        let calls = self.calls(operation, case, &[], CHOICES);
        self.random.choice(calls)
    }

    /// `input = value`, for an input whose values are easy to list.
    fn guess(&mut self, input: &Variable, case: &Schema) -> Option<Term> {
        let value = match input.ty {
            Type::Named(name) => Value::Atom(self.random.choice(0..self.world.atoms(name)?)?),
            Type::Int => {
                let (low, high) = self.declared_range(input, case)?;
                Value::Int(self.random.i64(low..=high))
            }
            Type::Bool | Type::Set(_) | Type::Tuple(_) | Type::Binding(_) => return None,
        };
        Some(Term::equal(input.term(), self.world.literal(&value, &input.ty)))
    }

    fn declared_range(&self, input: &Variable, case: &Schema) -> Option<(i64, i64)> {
        let empty = Binding::default();
        let end = |end| evaluate(end, self.world, self.state().unwrap_or(&empty)).ok()?.as_int();
        case.conjuncts.iter().find_map(|conjunct| {
            let (member, set) = conjunct.term.as_binary(Op::In)?;
            let (low, high) =
                set.as_binary(Op::Upto).filter(|_| member.as_var() == Some(input.name))?;
            Some((end(low)?, end(high)?)).filter(|(low, high)| low <= high)
        })
    }
}
