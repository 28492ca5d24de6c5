//! Calls that only a type stops: no guard or refusal says what should happen instead.

use gherkinz_diagnostic::Severity;
use gherkinz_engine::explore::Path;

use super::finding::quoted;
use super::{Evidence, Finding, Kind};
use crate::induction::{TypeStop, stopped_by_types};

pub(super) fn findings(Evidence { machine, worlds, .. }: Evidence<'_>) -> Vec<Finding> {
    let finding = |TypeStop { conjunct, attempt }| {
        let operation = attempt.steps.first()?.operation;
        let message = format!("only {} stops `{}`", quoted(&conjunct.term), operation.shown());
        let finding = Finding::new(Kind::TypeLimit, Severity::Warning, message);
        Some(finding.of(operation).about([conjunct]).shown_by(Path { world: 0, trace: attempt }))
    };
    let stops = worlds.first().map(|world| stopped_by_types(machine, world));
    stops.into_iter().flatten().filter_map(finding).collect()
}
