//! Limits the search for rules.

use std::cell::Cell;

/// The formulas that may be tried for one operation, counted once for each example they meet.
const STEPS_PER_OPERATION: u64 = 30_000_000;

/// Work left. It counts steps, not time, so that every run gives the same draft.
pub struct Budget(Cell<u64>);

impl Default for Budget {
    fn default() -> Self {
        Budget(Cell::new(STEPS_PER_OPERATION))
    }
}

impl Budget {
    /// Whether there is any left after this work.
    pub fn spend(&self, steps: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(steps as u64));
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}
