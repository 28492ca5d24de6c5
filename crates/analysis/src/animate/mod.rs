//! A walk through a machine, one move at a time.

mod faults;
mod random;

use gherkinz_engine::{Binding, Trace, Transition, World};
use gherkinz_z::{Machine, Operation, Term};
use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use self::faults::{Fault, faults};
pub use self::random::{MAX_RANDOM_STEPS, Stop};
use crate::find::{Found, Path, Request, find, path_from_init};

/// Where a user stands in a machine, and how they came there.
pub struct Session<'a> {
    pub machine: &'a Machine,
    pub world: &'a World,
    /// The last is the present one. A jump starts another, so that it can be undone.
    walks: Vec<Trace>,
    /// The latest move, and how many of its solutions have been taken.
    latest: Option<(Move<'a>, usize)>,
    random: fastrand::Rng,
}

#[derive(Debug, Clone)]
pub struct Move<'a> {
    pub direction: Direction<'a>,
    /// Over the state, and the operation's after-state, inputs and outputs.
    pub constraints: Vec<Term>,
}

#[derive(Debug, Clone, Copy)]
pub enum Direction<'a> {
    /// To an initial state.
    Init,
    /// To any valid state.
    Jump,
    /// A call from the present state.
    Forward(&'a Operation),
    /// To a state from which a call leads to the present one.
    Backward(&'a Operation),
    /// A call from any valid state.
    Undirected(&'a Operation),
}

/// A move that was made.
#[derive(Debug, Clone)]
pub struct Made {
    /// The state that it found, with the call from there if it has one.
    pub solution: Trace,
    /// Whether [`Session::take_next`] has another solution.
    pub has_more: bool,
}

impl<'a> Session<'a> {
    /// A session that has no state until its first move.
    pub fn new(machine: &'a Machine, world: &'a World, seed: u64) -> Self {
        let random = fastrand::Rng::with_seed(seed);
        Self { machine, world, walks: Vec::new(), latest: None, random }
    }

    pub fn walk(&self) -> Option<&Trace> {
        self.walks.last()
    }

    pub fn state(&self) -> Option<&Binding> {
        self.walk().map(Trace::last_state)
    }

    /// What a move asks of the solver, from the present state.
    pub fn request(&self, step: &Move<'a>, limit: usize) -> Request<'a> {
        let here = || self.state().cloned().unwrap_or_default();
        let (operation, known) = match step.direction {
            Direction::Init | Direction::Jump => (None, Binding::default()),
            Direction::Forward(operation) => (Some(operation), here()),
            Direction::Backward(operation) => (Some(operation), here().primed()),
            Direction::Undirected(operation) => (Some(operation), Binding::default()),
        };
        let mut constraints = step.constraints.clone();
        if let Direction::Init = step.direction {
            let valid: FxHashSet<Term> = self.machine.state.terms().collect();
            constraints.splice(..0, self.machine.init.terms().filter(|term| !valid.contains(term)));
        }
        Request { operation, constraints, known, limit, ..Request::default() }
    }

    /// The first solutions of a move, without making it.
    pub fn try_out(&self, step: &Move<'a>, limit: usize) -> Found {
        find(self.machine, self.world, &self.request(step, limit))
    }

    /// Calls that meet the constraints now: up to `limit` for each of the operation's cases.
    pub fn offers(
        &self,
        operation: &Operation,
        constraints: &[Term],
        limit: usize,
    ) -> Vec<Transition> {
        let cases =
            (0..operation.cases.len()).map(|at| self.calls(operation, at, constraints, limit));
        cases.flatten().unique_by(|offer| offer.inputs.clone()).collect()
    }

    /// Takes a move's first solution. Without one, nothing changes.
    pub fn make(&mut self, step: Move<'a>) -> Result<Made, Box<Found>> {
        let mut found = self.try_out(&step, 2);
        if found.solutions.is_empty() {
            return Err(Box::new(found));
        }
        let has_more = found.solutions.len() > 1;
        Ok(self.take(step, 0, found.solutions.swap_remove(0), has_more))
    }

    /// Replaces the latest move's solution with its next one, if there is one.
    pub fn take_next(&mut self) -> Option<Made> {
        let (step, taken) = self.latest.clone()?;
        let before = self.walks.clone();
        self.take_back(step.direction);
        let mut rest = self.try_out(&step, taken + 2).solutions.into_iter().skip(taken);
        let Some(solution) = rest.next() else {
            self.walks = before;
            return None;
        };
        Some(self.take(step, taken, solution, rest.next().is_some()))
    }

    /// Takes back the latest call or jump. False if there is none.
    pub fn undo(&mut self) -> bool {
        self.latest = None;
        self.walks.last_mut().is_some_and(|walk| walk.steps.pop().is_some())
            || (self.walks.len() > 1 && self.walks.pop().is_some())
    }

    /// Looks for a walk from `Init` to a state that meets the constraints, or with none to the
    /// present state, and makes it the present walk.
    pub fn reach(&mut self, constraints: Vec<Term>) -> Path {
        let known = self.state().filter(|_| constraints.is_empty()).cloned().unwrap_or_default();
        let request = Request { constraints, known, ..Request::default() };
        let path = path_from_init(self.machine, self.world, &request);
        if let Path::Found(walk) = &path {
            self.walks.push(walk.clone());
            self.latest = None;
        }
        path
    }

    fn take(&mut self, step: Move<'a>, index: usize, solution: Trace, has_more: bool) -> Made {
        match (step.direction, self.walks.last_mut()) {
            (Direction::Forward(_), Some(walk)) => walk.steps.extend_from_slice(&solution.steps),
            (Direction::Backward(_), _) => {
                self.walks.push(Trace { start: solution.start.clone(), steps: Vec::new() });
            }
            _ => self.walks.push(solution.clone()),
        }
        self.latest = Some((step, index + 1));
        Made { solution, has_more }
    }

    fn take_back(&mut self, direction: Direction<'_>) {
        match (direction, self.walks.last_mut()) {
            (Direction::Forward(_), Some(walk)) => drop(walk.steps.pop()),
            _ => drop(self.walks.pop()),
        }
    }

    /// Calls that one case allows now.
    fn calls(
        &self,
        operation: &Operation,
        case: usize,
        constraints: &[Term],
        limit: usize,
    ) -> Vec<Transition> {
        let only = Operation {
            cases: vec![operation.cases[case].clone()],
            inputs: operation.inputs.clone(),
            outputs: operation.outputs.clone(),
            ..*operation
        };
        let request = Request {
            operation: Some(&only),
            constraints: constraints.to_vec(),
            known: self.state().cloned().unwrap_or_default(),
            limit,
            ..Request::default()
        };
        let solutions = find(self.machine, self.world, &request).solutions;
        solutions.into_iter().flat_map(|solution| solution.steps).collect()
    }
}
