//! The variables that have a value at one point of a routine.

use gherkinz_z::{Name, Variable};
use rustc_hash::FxHashMap;

use super::Register;

#[derive(Default)]
pub(super) struct Scope {
    /// Innermost last, each with the place of the variable that it hides.
    entries: Vec<((Variable, Register), Option<usize>)>,
    places: FxHashMap<Name, usize>,
}

impl Scope {
    pub fn get(&self, name: Name) -> Option<&(Variable, Register)> {
        Some(&self.entries[*self.places.get(&name)?].0)
    }

    pub fn push(&mut self, variable: Variable, register: Register) {
        let hidden = self.places.insert(variable.name, self.entries.len());
        self.entries.push(((variable, register), hidden));
    }

    pub fn depth(&self) -> usize {
        self.entries.len()
    }

    /// Forgets the variables that were added since it had this depth.
    pub fn return_to(&mut self, depth: usize) {
        for ((variable, _), hidden) in self.entries.drain(depth..).rev() {
            match hidden {
                Some(place) => self.places.insert(variable.name, place),
                None => self.places.remove(&variable.name),
            };
        }
    }
}
