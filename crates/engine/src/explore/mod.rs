//! Breadth-first search of the reachable states.
//!
//! `model` compiles a machine for one world, with `code`. `search` shares the queue of packed
//! states in `store` among `worker`s, which test `properties` too, and `witness` turns what they saw into paths.

mod code;
mod codec;
mod harvest;
mod layout;
mod model;
mod options;
mod properties;
mod report;
mod rows;
mod search;
mod store;
mod witness;
mod worker;

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::time::Instant;

use gherkinz_z::Machine;
use itertools::Itertools;
use rayon::ThreadPoolBuilder;

pub use options::{Options, Progress, RefusalTest};
pub use report::*;
pub use store::MAX_STATES;

use self::harvest::Sighting;
use self::model::{Model, Role};
use self::search::Search;
use crate::{Completeness, Stepper, Trace, World};

/// More solutions than this are not held as bindings, which take far more room than packed states.
const FEW_SOLUTIONS: usize = 20_000;

/// As much as a main thread usually has, so that no term is too deep for only some threads.
const STACK_SIZE: usize = 8 << 20;

/// Searches every state that the machine can reach in each of the worlds.
pub fn explore(machine: &Machine, worlds: &[World], options: &Options) -> Exploration {
    let deadline = options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let steppers =
        machine.operations.iter().map(|operation| Stepper::new(machine, operation)).collect_vec();
    // Without a pool, the calling thread does all the work.
    let pool = LazyCell::new(|| {
        (options.threads != 1).then(|| {
            ThreadPoolBuilder::new()
                .num_threads(options.threads)
                .stack_size(STACK_SIZE)
                .build()
                .ok()
        })?
    });
    let mut total = Exploration {
        operations: OperationCounts::zeroes(machine),
        graph: options.graph.then(Graph::default),
        ..Exploration::default()
    };
    let mut shortest = Shortest::default();
    for (index, world) in worlds.iter().enumerate() {
        let wanted =
            options.max_states.map_or(usize::MAX, |most| (most as usize).saturating_add(1));
        let mut model = Model::new(machine, &steppers, world, options);
        let (initial, packed) = model.initial_states(wanted);
        model.foresee(&packed);
        total.initial_states_cut |= initial.completeness == Completeness::WithinBounds;
        if initial.completeness == Completeness::Undecided {
            total.stopped = Some(Stop::Budget(machine.init.name));
        }
        if packed.is_empty() && initial.completeness.is_finished() {
            total.worlds_without_initial_state.push(index);
        }
        if let Some((error, values)) = initial.undefined {
            let problem = Problem::Undefined { within: machine.init.name, error, values };
            shortest.offer(Sighting::UndefinedInit, index, Trace::default(), Some(problem));
        }

        let mut search = Search::new(&model, options, deadline, &mut total);
        let has_fault = shortest.0.keys().any(|sighting| sighting.is_fault());
        let outcome = search.run(&packed, has_fault, || pool.as_ref());
        for (sighting, trace, problem) in search.into_witnesses() {
            shortest.offer(sighting, index, trace, problem);
        }
        if let Err(stop) = outcome {
            total.stopped = Some(stop);
            break;
        }
    }
    if let Some(graph) = &mut total.graph {
        graph.edges.sort_unstable();
        graph.edges.dedup();
    }
    total.reachable = shortest.paths(Role::Reachable, machine.reachable.len());
    total.targets = shortest.paths(Role::Target, options.targets.len());
    total.findings = shortest.into_findings();
    total
}

/// The shortest path to each sighting, over all worlds.
#[derive(Default)]
struct Shortest(BTreeMap<Sighting, (Path, Option<Problem>)>);

impl Shortest {
    fn offer(&mut self, sighting: Sighting, world: usize, trace: Trace, problem: Option<Problem>) {
        if self.0.get(&sighting).is_none_or(|(best, _)| trace.steps.len() < best.trace.steps.len())
        {
            self.0.insert(sighting, (Path { world, trace }, problem));
        }
    }

    fn paths(&mut self, role: fn(usize) -> Role, count: usize) -> Vec<Option<Path>> {
        (0..count).map(|at| Some(self.0.remove(&Sighting::Reached(role(at)))?.0)).collect()
    }

    fn into_findings(self) -> Vec<Finding> {
        let findings = self
            .0
            .into_values()
            .filter_map(|(path, problem)| Some(Finding { problem: problem?, path }));
        findings.sorted_by_key(|finding| finding.path.trace.steps.len()).collect()
    }
}
