//! `Reachable…` schemas that no reachable state meets.

use gherkinz_diagnostic::Severity;

use super::finding::all_quoted;
use super::{Evidence, Finding, Gap, Kind};
use crate::find::{Goal, unroll};
use crate::induction::Effort;

pub(super) fn findings(evidence: Evidence<'_>) -> impl Iterator<Item = Finding> {
    let Evidence { machine, worlds, exploration, gap } = evidence;
    let Effort { budget, depth } = Effort::default();
    let schemas = machine.reachable.iter().zip(&exploration.reachable);
    schemas.filter(move |(_, path)| path.is_none() && exploration.states > 0).filter_map(
        move |(schema, _)| {
            let goal = schema.predicate();
            let solves =
                |world| unroll(machine, world, Goal::State(&goal), depth, budget).is_some();
            let (severity, states) = match gap {
                Gap::None => (Severity::Finding, "reachable state"),
                _ if worlds.iter().any(solves) => return None,
                Gap::Bounds => (Severity::Finding, "state that is reachable within the bounds"),
                Gap::Stopped => (Severity::Undecided, "state that was explored"),
            };
            let (name, predicate) = (schema.name.shown(), all_quoted(&schema.conjuncts));
            let message = format!("`{name}` is never reached: no {states} has {predicate}");
            Some(
                Finding::new(Kind::NeverReached, severity, message).about(schema.conjuncts.clone()),
            )
        },
    )
}
