//! The search of one world.
//!
//! The queue is taken a batch at a time. Threads explore parts of a batch against the states known
//! before it, and their harvests are merged in the queue's order. So every state gets the number
//! and the parent that one thread would have given it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::harvest::{Harvest, Place, Sighting};
use super::model::{Model, Role};
use super::store::{MAX_STATES, StateId, Store};
use super::witness::Witnesses;
use super::worker::Worker;
use super::{Edge, Exploration, Options, Problem, Progress, Stop};
use crate::Trace;

/// The most members, in all, of the collections that a search holds. Each takes 24 bytes or more.
const MAX_HELD_MEMBERS: u64 = 50_000_000;

const MAX_BATCH: u64 = 16_384;
/// The work that a batch should hold: enough to share out, and little enough to stop soon.
const BATCH_WORK: u64 = 400_000;
const PARTS_IN_BATCH: StateId = 32;
/// With less work than this, waking other threads takes longer than doing it.
const MIN_SHARED_WORK: u64 = 5_000;

/// A search is given up early only after this many transitions, and only if the states that wait
/// have this many times more than it may take.
const EARLY_TRANSITIONS: u64 = 100_000;
const HOPELESS_FACTOR: u64 = 10;

pub(super) struct Search<'a, 'o> {
    model: &'a Model<'a>,
    options: &'o Options<'o>,
    deadline: Option<Instant>,
    /// The counts of all worlds so far.
    total: &'o mut Exploration,
    store: Store,
    /// The first state that has not been explored.
    next: StateId,
    sightings: BTreeMap<Sighting, Place>,
    /// Workers that no thread is using. They keep what they have learnt.
    idle: Mutex<Vec<Worker<'a>>>,
}

impl<'a, 'o> Search<'a, 'o> {
    pub fn new(
        model: &'a Model<'a>,
        options: &'o Options<'o>,
        deadline: Option<Instant>,
        total: &'o mut Exploration,
    ) -> Self {
        let store = Store::new(&model.layout, options.graph);
        let (sightings, idle) = Default::default();
        Self { model, options, deadline, total, store, next: 0, sightings, idle }
    }

    /// `has_fault` says whether something was found wrong before this search.
    pub fn run<'p>(
        &mut self,
        initial: &[u64],
        has_fault: bool,
        pool: impl Fn() -> Option<&'p ThreadPool>,
    ) -> Result<(), Stop> {
        for packed in initial.chunks_exact(self.model.layout.width) {
            self.add(packed, None)?;
            self.total.initial_states += 1;
        }
        let (mut batch, mut work_per_state) = (1, 0);
        while self.next < self.store.len() {
            let first = self.next;
            let states = batch.min(u64::from(self.store.len() - first));
            let pool = (states * work_per_state >= MIN_SHARED_WORK).then(&pool).flatten();
            let mut work = 0;
            for (part_end, harvest) in self.explore(first..first + states as StateId, pool) {
                work += harvest.work;
                self.merge(harvest)?;
                if self.next < part_end {
                    break;
                }
            }
            work_per_state = work / u64::from(self.next - first).max(1);
            batch = (BATCH_WORK / work_per_state.max(1)).clamp(1, MAX_BATCH).min(batch * 2);
            self.review(has_fault)?;
        }
        Ok(())
    }

    /// Explores a part of the queue. Gives each part's harvest, with where it should have ended.
    fn explore(
        &self,
        states: Range<StateId>,
        pool: Option<&ThreadPool>,
    ) -> Vec<(StateId, Harvest)> {
        let Self { model, store, idle, deadline, .. } = self;
        let (end, size) = (states.end, (states.end - states.start).div_ceil(PARTS_IN_BATCH));
        let starts: Vec<StateId> = states.step_by(size as usize).collect();
        let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
        let explore_part = |start: &StateId| {
            let part_end = start.saturating_add(size).min(end);
            let found = idle().pop();
            let mut worker = found.unwrap_or_else(|| Worker::new(model));
            let harvest = worker.explore(store, *start..part_end, *deadline);
            idle().push(worker);
            (part_end, harvest)
        };
        match pool {
            Some(pool) => {
                pool.install(|| starts.par_iter().with_max_len(1).map(explore_part).collect())
            }
            None => starts.iter().map(explore_part).collect(),
        }
    }

    fn merge(&mut self, harvest: Harvest) -> Result<(), Stop> {
        self.next = harvest.end;
        self.total.outside_scope += harvest.outside_scope;
        for (total, counts) in self.total.operations.iter_mut().zip(harvest.counts) {
            self.total.transitions += counts.transitions;
            total.absorb(counts);
        }
        for (sighting, place) in harvest.sightings {
            self.sightings.entry(sighting).or_insert(place);
        }
        let successors = harvest.successors.chunks_exact(self.model.layout.width);
        for (at, (packed, parent)) in successors.zip(harvest.parents).enumerate() {
            if !self.store.contains(packed) {
                self.add(packed, Some(parent))?;
            }
            if let Some(graph) = &mut self.total.graph
                && let Some(to) = self.store.find(packed)
            {
                let first = graph.states.len() - self.store.len() as usize;
                let (from, to) = (first + parent as usize, first + to as usize);
                let (operation, case) = harvest.labels[at];
                graph.edges.push(Edge { from, operation, case, to });
            }
        }
        harvest.stop.map_or(Ok(()), Err)
    }

    fn add(&mut self, packed: &[u64], parent: Option<StateId>) -> Result<(), Stop> {
        if self.total.states >= self.options.max_states.unwrap_or(MAX_STATES).min(MAX_STATES) {
            return Err(Stop::StateLimit);
        }
        self.total.states += 1;
        self.store.push(packed, parent);
        if let Some(graph) = &mut self.total.graph {
            graph.initial.extend(parent.is_none().then_some(graph.states.len()));
            graph.states.push(self.model.unpack(packed));
        }
        Ok(())
    }

    /// Reports progress, and decides whether to go on.
    fn review(&self, has_fault: bool) -> Result<(), Stop> {
        let Exploration { states, transitions, .. } = *self.total;
        let (options, waiting) = (self.options, u64::from(self.store.len() - self.next));
        if let Some(progress) = options.progress {
            progress(Progress { states, transitions, waiting });
        }
        let has_fault = has_fault || self.sightings.keys().any(|sighting| sighting.is_fault());
        let is_reached = |at| self.sightings.contains_key(&Sighting::Reached(Role::Target(at)));
        if waiting == 0 {
            Ok(())
        } else if options.stop_at_targets && (0..options.targets.len()).all(is_reached) {
            Err(Stop::TargetsReached)
        } else if has_fault && options.max_states_after_finding.is_some_and(|most| states > most) {
            Err(Stop::AfterFinding)
        } else if options
            .max_transitions
            .is_some_and(|most| transitions > most || self.is_hopeless(waiting, most))
        {
            Err(Stop::StateLimit)
        } else if self.model.codec.members() > options.max_members.unwrap_or(MAX_HELD_MEMBERS) {
            Err(Stop::MemberLimit)
        } else {
            Ok(())
        }
    }

    /// Whether the waiting states have far more than `most` transitions. The newest is tried too,
    /// since the last states of a search often have few.
    fn is_hopeless(&self, waiting: u64, most: u64) -> bool {
        let Exploration { states, transitions, .. } = *self.total;
        let is_too_many = |each: u64| waiting.saturating_mul(each) / HOPELESS_FACTOR > most;
        let from_newest = || {
            let harvests = self.explore(self.store.len() - 1..self.store.len(), None);
            harvests.iter().flat_map(|(_, it)| &it.counts).map(|it| it.transitions).sum()
        };
        self.options.foresees
            && transitions > EARLY_TRANSITIONS
            && is_too_many(transitions / (states - waiting).max(1))
            && is_too_many(from_newest())
    }

    pub fn into_witnesses(self) -> Vec<(Sighting, Trace, Option<Problem>)> {
        let idle = self.idle.into_inner().unwrap_or_else(PoisonError::into_inner).pop();
        let Some(mut worker) = idle else { return Vec::new() };
        let mut witnesses = Witnesses {
            model: self.model,
            store: &self.store,
            worker: &mut worker,
            unread: Harvest::new(self.model.machine),
        };
        let explain = |(sighting, place)| {
            let (trace, problem) = witnesses.explain(sighting, place);
            (sighting, trace, problem)
        };
        self.sightings.into_iter().map(explain).collect()
    }
}
