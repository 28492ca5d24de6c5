//! Tests predicates on the state or step that is in a worker's registers.

use gherkinz_z::Variable;

use super::Stop;
use super::code::Ending;
use super::harvest::{Harvest, Sighting};
use super::model::{Property, Role, Test};
use super::store::StateId;
use super::worker::Worker;
use crate::MAX_EVALUATION_STEPS;
use crate::evaluate::{Evaluator, Halt, Outcome};

impl Worker<'_> {
    /// Whether all the conjuncts hold. A false one guards the rest against being undefined.
    pub(super) fn check(
        &mut self,
        property: &Property,
        state: StateId,
        operation: Option<usize>,
        harvest: &mut Harvest,
    ) -> Result<bool, Stop> {
        let model = self.model;
        let variables =
            if operation.is_some() { &model.variables } else { &model.machine.state.variables };
        let mut intact = true;
        for (conjunct, test) in property.conjuncts.iter().enumerate() {
            match (self.test(test, variables), property.role) {
                (Ok(true), _) => continue,
                (Ok(false), Role::Invariant | Role::Always(_)) => {
                    harvest.see(Sighting::Broken(property.role, conjunct), state, operation);
                }
                // Every further state would cost as much, and say as little.
                (Err(Halt::Exhausted), _) => return Err(Stop::Budget(property.name)),
                (Err(_), role) if intact => {
                    harvest.see(Sighting::UndefinedProperty(role), state, operation)
                }
                (Ok(false) | Err(_), _) => {}
            }
            intact = false;
        }
        Ok(intact)
    }

    /// The variables' words must be in the first registers.
    pub(super) fn test(&mut self, test: &Test, variables: &[Variable]) -> Outcome<bool> {
        match test.routine.map(|routine| self.processor.run(routine, |_, _| {})) {
            Some(Ending::Finished) => Ok(true),
            Some(Ending::Rejected) => Ok(false),
            Some(Ending::Undefined | Ending::OutOfSteps | Ending::GaveUp) | None => {
                let values = self.model.decode(variables, self.processor.registers.iter().copied());
                Evaluator::new(self.model.world, &values, MAX_EVALUATION_STEPS).truth(&test.term)
            }
        }
    }
}
