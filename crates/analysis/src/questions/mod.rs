//! Turns what a draft had to guess into a few concrete situations for the author to decide.

mod situation;
mod words;

use gherkinz_bind::Model;
use gherkinz_bind::wording::Wording;
use gherkinz_draft::{Doubt, DoubtKind, doubts};
use gherkinz_engine::{Trace, World};
use gherkinz_z::{Machine, Name};
use itertools::Itertools;
use rayon::prelude::*;

#[derive(Debug, Clone)]
pub struct Question {
    pub operation: Name,
    pub kind: DoubtKind,
    /// Why it is asked, fit for a scenario's title.
    pub reason: String,
    /// The state before and one call, whose results are empty.
    pub situation: Trace,
    /// Answers that would fit the other scenarios, each as `Then` steps.
    pub choices: Vec<Vec<String>>,
    /// A scenario to paste, with the choices as comments.
    pub gherkin: String,
}

#[derive(Debug, Clone, Default)]
pub struct Questions {
    /// The most useful first, taking the operations in turn.
    pub questions: Vec<Question>,
    /// Whether more are open than were asked for.
    pub more: bool,
    /// The doubts that the solver could neither illustrate nor dismiss.
    pub undecided: usize,
}

/// At most `limit` questions about a model and the machine drafted from it.
pub fn questions(model: &Model, machine: &Machine, world: &World, limit: usize) -> Questions {
    let wording = Wording::of_model(model).checked_on(machine);
    let mut open = doubts(model);
    open.extend(situation::stopped_by_types(model, machine, world));
    let mut queues = open.iter().into_group_map_by(|doubt| doubt.operation);
    let mut queues = (machine.operations.iter())
        .filter_map(|operation| {
            Some(queues.remove(&operation.name)?.into_iter().sorted_by_key(|doubt| doubt.kind))
        })
        .collect_vec();
    let mut found = Questions::default();
    while !queues.is_empty() && !found.more {
        let asked = &found.questions;
        let round: Vec<_> =
            queues.par_iter_mut().map(|queue| next(queue, asked, machine, world)).collect();
        queues.retain(|queue| queue.len() > 0);
        found.undecided += round.iter().map(|(_, undecided)| undecided).sum::<usize>();
        let round = round
            .into_iter()
            .filter_map(|(next, _)| next)
            .sorted_by_key(|(doubt, _)| doubt.kind)
            .collect_vec();
        let room = limit - found.questions.len();
        found.more = round.len() > room;
        let worded = round.into_iter().take(room).map(|(doubt, situation)| {
            words::question(doubt, situation, (model, machine), &wording, world)
        });
        found.questions.extend(worded);
    }
    found
}

/// An operation's next doubt that has a new situation, and how many on the way were undecided.
fn next<'d>(
    queue: &mut impl Iterator<Item = &'d Doubt>,
    asked: &[Question],
    machine: &Machine,
    world: &World,
) -> (Option<(&'d Doubt, Trace)>, usize) {
    let mut undecided = 0;
    let next = queue.find_map(|doubt| {
        let situation = situation::illustrate(doubt, machine, world)
            .inspect_err(|situation::Undecided| undecided += 1)
            .ok()??;
        asked.iter().all(|question| question.situation != situation).then_some((doubt, situation))
    });
    (next, undecided)
}
