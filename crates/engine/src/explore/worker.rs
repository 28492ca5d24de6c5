//! Checks states and finds their successors. Each thread has one worker.

use std::ops::Range;
use std::time::Instant;

use super::code::{Ending, Label, Processor, Solution};
use super::codec::Word;
use super::harvest::{Harvest, Prospects, Sighting};
use super::model::{Action, Model, Refusal, Role};
use super::rows::{Row, Rows};
use super::store::{StateId, Store};
use super::{FEW_SOLUTIONS, Stop};
use crate::enumerate::HelperNames;
use crate::{Binding, Completeness, Fault};

/// A worker hands in its harvest early after this much work, which limits its size.
const MAX_WORK: u64 = 2_000_000;
/// The clock is read when this much work has been done since it last was.
const WORK_BETWEEN_CLOCKS: u64 = 1_000;

pub(super) struct Worker<'a> {
    pub model: &'a Model<'a>,
    pub processor: Processor<'a>,
    pub rows: Rows,
    successor: Vec<u64>,
}

/// The state being explored.
#[derive(Clone, Copy)]
struct Visit<'s> {
    store: &'s Store,
    state: StateId,
    packed: &'s [u64],
}

impl<'a> Worker<'a> {
    pub fn new(model: &'a Model<'a>) -> Self {
        let processor = Processor::new(&model.code, model.world, &model.codec, model.budget.steps);
        Self { model, processor, rows: Rows::default(), successor: vec![0; model.layout.width] }
    }

    pub fn explore(
        &mut self,
        store: &Store,
        states: Range<StateId>,
        deadline: Option<Instant>,
    ) -> Harvest {
        let mut harvest = Harvest { end: states.start, ..Harvest::new(self.model.machine) };
        let mut next_clock = 0;
        for state in states {
            if harvest.work >= next_clock {
                next_clock = harvest.work + WORK_BETWEEN_CLOCKS;
                harvest.stop =
                    deadline.filter(|end| Instant::now() >= *end).map(|_| Stop::TimeLimit);
            }
            if harvest.stop.is_some() || harvest.work > MAX_WORK {
                break;
            }
            let work_before = self.processor.work();
            let visit = Visit { store, state, packed: store.get(state) };
            if let Err(stop) = self.visit(visit, &mut harvest) {
                harvest.stop = Some(stop);
                break;
            }
            harvest.work += 1 + self.processor.work() - work_before;
            harvest.end += 1;
        }
        harvest
    }

    /// Leaves in `rows` the solutions of an operation in a state that has been explored.
    pub fn recall(
        &mut self,
        store: &Store,
        state: StateId,
        operation: usize,
        unread: &mut Harvest,
    ) {
        let visit = Visit { store, state, packed: store.get(state) };
        self.load(0, self.model.layout.unpack(visit.packed));
        if self.solve(visit, operation, unread, &mut Prospects::default()).is_err() {
            self.rows.cells.clear();
        }
    }

    fn load(&mut self, first: usize, words: impl Iterator<Item = Word>) {
        self.processor.registers[first..].iter_mut().zip(words).for_each(|(to, word)| *to = word);
    }

    fn visit(&mut self, visit: Visit, harvest: &mut Harvest) -> Result<(), Stop> {
        let model = self.model;
        self.load(0, model.layout.unpack(visit.packed));
        let mut in_scope = true;
        for property in &model.properties {
            let holds = self.check(property, visit.state, None, harvest)?;
            match property.role {
                Role::Scope => in_scope = holds,
                Role::Reachable(_) | Role::Target(_) if holds => {
                    harvest.see(Sighting::Reached(property.role), visit.state, None);
                }
                _ => {}
            }
        }
        if !in_scope {
            harvest.outside_scope += 1;
            return Ok(());
        }
        let mut prospects = Prospects::default();
        for (operation, action) in model.operations.iter().enumerate() {
            let reached_before = harvest.parents.len();
            let quickly = match &action.routines {
                Some((cases, probes)) if action.is_simple => {
                    self.step_simply(visit, operation, cases[0], probes, harvest, &mut prospects)?
                }
                _ => None,
            };
            let transitions = match quickly {
                Some(transitions) => transitions,
                // No state is counted without the step that leads to it.
                None => self
                    .step(visit, operation, harvest, &mut prospects)
                    .inspect_err(|_| harvest.truncate(reached_before, model.layout.width))?,
            };
            let counts = &mut harvest.counts[operation];
            counts.transitions += transitions;
            counts.most_solutions = counts.most_solutions.max(transitions);
            harvest.work += transitions;
            prospects.can_step |= transitions > 0;
        }
        if let Some(sighting) = prospects.sighting() {
            harvest.see(sighting, visit.state, None);
        }
        Ok(())
    }

    /// Counts a simple operation's transitions as they come. `None` if anything is amiss.
    fn step_simply(
        &mut self,
        Visit { store, state, packed }: Visit,
        operation: usize,
        routine: Label,
        probes: &[Label],
        harvest: &mut Harvest,
        prospects: &mut Prospects,
    ) -> Result<Option<u64>, Stop> {
        let mut transitions = 0;
        let successor = &mut self.successor;
        let steps = self.model.operations[operation].steps[0];
        let ending =
            self.processor.run_within(steps, routine, |Solution { changes, .. }, registers| {
                transitions += 1;
                let word = |register: &u16| registers[usize::from(*register)];
                let single;
                let successor = if let [only] = packed {
                    single = [changes
                        .iter()
                        .fold(*only, |part, (field, at)| field.written(part, word(at)))];
                    &single[..]
                } else {
                    successor.copy_from_slice(packed);
                    changes.iter().for_each(|(field, at)| field.write(successor, word(at)));
                    &successor[..]
                };
                if !store.contains(successor) {
                    harvest.reach(successor, state);
                }
            });
        let action = &self.model.operations[operation];
        self.note_cuts(operation, &action.refusals[0], harvest, prospects);
        if ending == Ending::OutOfSteps && transitions > 0 {
            harvest.counts[operation].transitions += transitions;
            harvest.counts[operation].cases[0] += transitions;
            return Err(Stop::Budget(action.stepper.operation.name));
        }
        if ending != Ending::Finished || self.run_probes(probes) != Ending::Finished {
            return Ok(None);
        }
        harvest.counts[operation].cases[0] += transitions;
        prospects.can_succeed |= transitions > 0 && matches!(action.refusals[0], Refusal::Never);
        Ok(Some(transitions))
    }

    fn step(
        &mut self,
        visit: Visit,
        operation: usize,
        harvest: &mut Harvest,
        prospects: &mut Prospects,
    ) -> Result<u64, Stop> {
        self.solve(visit, operation, harvest, prospects)?;
        if self.rows.cells.is_empty() {
            return Ok(0);
        }
        let (model, mut rows) = (self.model, std::mem::take(&mut self.rows));
        let action = &model.operations[operation];
        for row in rows.iter() {
            if model.graph {
                harvest.labels.push((operation, row.case));
            }
            if model.graph
                || (row.after.iter().ne(visit.packed) && !visit.store.contains(row.after))
            {
                harvest.reach(row.after, visit.state);
            }
            prospects.can_succeed = prospects.can_succeed || !self.is_refusal(action, &row);
            if !model.always.is_empty() {
                self.load_step(&row);
                for property in &model.always {
                    self.check(property, visit.state, Some(operation), harvest)?;
                }
            }
        }
        let (transitions, is_open) = rows.tally(&mut harvest.counts[operation]);
        if is_open {
            harvest.see(Sighting::Open(operation), visit.state, Some(operation));
        }
        self.rows = rows;
        Ok(transitions)
    }

    fn load_step(&mut self, row: &Row) {
        let layout = &self.model.layout;
        self.load(layout.fields.len(), layout.unpack(row.after).chain(row.parameters()));
    }

    fn is_refusal(&mut self, action: &Action, row: &Row) -> bool {
        match &action.refusals[row.case] {
            Refusal::Never => false,
            Refusal::Always => true,
            Refusal::When(test) => {
                self.load_step(row);
                self.test(test, &action.variables).unwrap_or(false)
            }
        }
    }

    /// Fills `rows`.
    fn solve(
        &mut self,
        visit: Visit,
        operation: usize,
        harvest: &mut Harvest,
        prospects: &mut Prospects,
    ) -> Result<(), Stop> {
        let action = &self.model.operations[operation];
        let gherkinz_z::Operation { name, inputs, outputs, .. } = action.stepper.operation;
        self.rows.reset(inputs.len(), outputs.len(), self.model.layout.width);
        let mut ending = self.run_cases(visit, operation, harvest, prospects);
        if ending == Ending::GaveUp {
            ending = self.ask_reference(visit, operation, harvest, prospects);
        }
        match ending {
            Ending::OutOfSteps => return Err(Stop::Budget(*name)),
            Ending::Undefined => {
                harvest.see(Sighting::UndefinedOperation(operation), visit.state, Some(operation));
                prospects.is_undefined = true;
            }
            Ending::Finished | Ending::Rejected | Ending::GaveUp => {}
        }
        Ok(())
    }

    fn run_cases(
        &mut self,
        visit: Visit,
        operation: usize,
        harvest: &mut Harvest,
        prospects: &mut Prospects,
    ) -> Ending {
        let action = &self.model.operations[operation];
        let Some((cases, probes)) = &action.routines else { return Ending::GaveUp };
        for (case, routine) in cases.iter().enumerate() {
            let (rows, mut solved) = (&mut self.rows, false);
            let ending =
                self.processor.run_within(action.steps[case], *routine, |solution, registers| {
                    let word = |register: &u16| registers[usize::from(*register)];
                    let after = rows.push(solution.parameters.iter().map(word), visit.packed, case);
                    solution.changes.iter().for_each(|(field, at)| field.write(after, word(at)));
                    solved = true;
                });
            self.note_cuts(operation, &action.refusals[case], harvest, prospects);
            match ending {
                Ending::Finished => {}
                // The reference evaluator is quicker to see that there is no solution.
                Ending::OutOfSteps if !solved => return Ending::GaveUp,
                ending => return ending,
            }
        }
        self.run_probes(probes)
    }

    #[inline]
    fn run_probes(&mut self, probes: &[Label]) -> Ending {
        for probe in probes {
            let ending = self.processor.run(*probe, |_, _| {});
            self.processor.cut.clear();
            match ending {
                Ending::Finished => {}
                Ending::Undefined => return ending,
                _ => return Ending::GaveUp,
            }
        }
        Ending::Finished
    }

    #[inline]
    fn note_cuts(
        &mut self,
        operation: usize,
        refusal: &Refusal,
        harvest: &mut Harvest,
        prospects: &mut Prospects,
    ) {
        while let Some(name) = self.processor.cut.pop() {
            harvest.counts[operation].cut.insert(HelperNames::origin(name));
            prospects.may_step = true;
            prospects.may_succeed |= !matches!(refusal, Refusal::Always);
        }
    }

    #[cold]
    fn ask_reference(
        &mut self,
        visit: Visit,
        operation: usize,
        harvest: &mut Harvest,
        prospects: &mut Prospects,
    ) -> Ending {
        let model = self.model;
        let stepper = model.operations[operation].stepper;
        let state = model.unpack(visit.packed);
        let list = |limit| {
            stepper.transitions(model.world, &state, &Binding::default(), limit, model.budget)
        };
        let mut found = list(FEW_SOLUTIONS);
        if found.transitions.len() == FEW_SOLUTIONS {
            if stepper.runs_out(model.world, &state, model.budget) {
                return Ending::OutOfSteps;
            }
            found = list(usize::MAX);
        }
        self.rows.cells.clear();
        for (case, allowed) in found.by_case.iter().enumerate() {
            for step in allowed.iter().map(|at| &found.transitions[*at]) {
                let inputs = model.encode(&stepper.operation.inputs, &step.inputs);
                let outputs = model.encode(&stepper.operation.outputs, &step.outputs);
                self.rows.push(inputs.chain(outputs), &model.pack(&step.after), case);
            }
        }
        self.processor.cut.extend(found.cut);
        self.note_cuts(operation, &Refusal::Never, harvest, prospects);
        match (found.completeness, found.undefined.map(|(error, _)| error.fault)) {
            (Completeness::Undecided, None | Some(Fault::Undefined)) => Ending::OutOfSteps,
            (_, Some(_)) => Ending::Undefined,
            (_, None) => Ending::Finished,
        }
    }
}
