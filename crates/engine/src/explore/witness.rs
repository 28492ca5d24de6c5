//! Turns a sighting into a path and the details that a reader needs.

use gherkinz_z::{Name, Variable};

use super::Problem;
use super::harvest::{Harvest, Place, Sighting};
use super::model::{Model, Property, Role};
use super::rows::Row;
use super::store::{StateId, Store};
use super::worker::Worker;
use crate::{Binding, Budget, EvalError, Trace, Transition, holds};

/// The reference evaluator counts more steps than compiled code does for the same search.
const REFERENCE_ALLOWANCE: u64 = 100;

pub(super) struct Witnesses<'a, 'w> {
    pub model: &'a Model<'a>,
    pub store: &'w Store,
    pub worker: &'w mut Worker<'a>,
    /// Takes the counts of steps that are worked out again. It has room for every operation.
    pub unread: Harvest,
}

impl Witnesses<'_, '_> {
    /// The problem is missing for a state that was merely looked for.
    pub fn explain(&mut self, sighting: Sighting, place: Place) -> (Trace, Option<Problem>) {
        let mut trace = self.trace_to(place.state);
        let problem = match sighting {
            Sighting::Reached(_) => None,
            _ => {
                let problem = self.problem(sighting, place, &mut trace);
                Some(problem.expect("the reference evaluator agrees with the compiled code"))
            }
        };
        (trace, problem)
    }

    fn problem(&mut self, sighting: Sighting, place: Place, trace: &mut Trace) -> Option<Problem> {
        let model = self.model;
        let state = trace.last_state().clone();
        let primed = |step: &Transition| step.after.primed();
        let property = |role| model.properties.iter().chain(&model.always).find(|p| p.role == role);
        Some(match sighting {
            Sighting::Broken(role @ Role::Always(schema), conjunct) => {
                let term = &property(role)?.conjuncts[conjunct].term;
                let breaks = |step: &Transition| {
                    holds(term, model.world, &state.with(&primed(step))) == Ok(false)
                };
                trace.steps.push(self.transitions(place)?.find(breaks)?);
                Problem::Always { schema, conjunct }
            }
            Sighting::Broken(_, conjunct) => Problem::Invariant { conjunct },
            Sighting::UndefinedProperty(role) => {
                let property = property(role)?;
                let afters = match self.transitions(place) {
                    Some(steps) => steps.map(|step| primed(&step)).collect(),
                    None => vec![Binding::default()],
                };
                afters.into_iter().find_map(|values| {
                    let error = first_error(model, property, &state.with(&values))?;
                    Some(Problem::Undefined { within: property.name, error, values })
                })?
            }
            Sighting::UndefinedOperation(operation) => {
                let stepper = model.operations[operation].stepper;
                let steps = model.budget.steps.saturating_mul(REFERENCE_ALLOWANCE);
                let budget = Budget { steps, ..model.budget };
                let found = stepper.transitions(
                    model.world,
                    &state,
                    &Binding::default(),
                    usize::MAX,
                    budget,
                );
                let (error, values) = found.undefined?;
                Problem::Undefined { within: stepper.operation.name, error, values }
            }
            Sighting::Deadlock => Problem::Deadlock,
            Sighting::OnlyRefusals => Problem::OnlyRefusals,
            Sighting::MaybeDeadlock | Sighting::MaybeOnlyRefusals => Problem::MaybeStuck,
            Sighting::Open(_) => open_variables(model, place, self.transitions(place)?.collect())?,
            Sighting::UndefinedInit | Sighting::Reached(_) => return None,
        })
    }

    fn trace_to(&mut self, state: StateId) -> Trace {
        let (model, store) = (self.model, self.store);
        let path = store.path_to(state);
        let steps = path.array_windows().map(|[from, to]| {
            let step = (0..model.operations.len()).find_map(|operation| {
                self.worker.recall(store, *from, operation, &mut self.unread);
                let row = self.worker.rows.iter().find(|row| row.after == store.get(*to))?;
                Some(transition(model, operation, &row))
            });
            step.expect("a state was reached from its parent")
        });
        Trace { start: model.unpack(store.get(path[0])), steps: steps.collect() }
    }

    fn transitions(&mut self, place: Place) -> Option<impl Iterator<Item = Transition>> {
        let (model, operation) = (self.model, place.operation?);
        self.worker.recall(self.store, place.state, operation, &mut self.unread);
        Some(self.worker.rows.iter().map(move |row| transition(model, operation, &row)))
    }
}

fn transition(model: &Model, operation: usize, row: &Row) -> Transition {
    let operation = &model.machine.operations[operation];
    Transition {
        operation: operation.name,
        case: operation.cases[row.case].name,
        inputs: model.decode(&operation.inputs, row.parameters()),
        outputs: model.decode(&operation.outputs, row.parameters().skip(operation.inputs.len())),
        after: model.unpack(row.after),
    }
}

fn first_error(model: &Model, property: &Property, values: &Binding) -> Option<EvalError> {
    let mut results = property.conjuncts.iter().map(|test| holds(&test.term, model.world, values));
    results.find(|result| *result != Ok(true))?.err()
}

/// Shows the two results for one input that differ the most from the first result for it.
fn open_variables(model: &Model, place: Place, steps: Vec<Transition>) -> Option<Problem> {
    let operation = &model.machine.operations[place.operation?];
    let differences = |one: &Transition, other: &Transition| -> Vec<Name> {
        let differ = |variable: &&Variable, a: &Binding, b: &Binding| {
            a.get(variable.name) != b.get(variable.name)
        };
        let state =
            model.machine.state.variables.iter().filter(|v| differ(v, &one.after, &other.after));
        let outputs = operation.outputs.iter().filter(|v| differ(v, &one.outputs, &other.outputs));
        state.map(|v| v.name.primed()).chain(outputs.map(|v| v.name)).collect()
    };
    let mut firsts = rustc_hash::FxHashMap::default();
    let pairs = steps.iter().map(|step| (*firsts.entry(&step.inputs).or_insert(step), step));
    let (first, other) = pairs.min_by_key(|(a, b)| std::cmp::Reverse(differences(a, b).len()))?;
    let results = Box::new([first.clone(), other.clone()]);
    Some(Problem::Open { operation: operation.name, variables: differences(first, other), results })
}
