//! After-values and outputs that an operation leaves open.
//!
//! A warning, since a specification may be loose on purpose.

use gherkinz_diagnostic::Severity;
use gherkinz_engine::Transition;
use gherkinz_engine::explore::Problem;
use itertools::Itertools;

use super::finding::values;
use super::{Evidence, Finding, Kind};

pub(super) fn findings(evidence: Evidence<'_>) -> impl Iterator<Item = Finding> {
    evidence.exploration.findings.iter().filter_map(move |found| {
        let Problem::Open { operation, variables, results } = &found.problem else { return None };
        let declared = &evidence.machine.operation(*operation)?.cases.first()?.variables;
        let open = || declared.iter().filter(|variable| variables.contains(&variable.name));
        let result = |step: &Transition| {
            let values = values(&evidence.worlds[found.path.world], open(), &step.results());
            format!("{values} (by `{}`)", step.case.shown())
        };
        let names = variables.iter().map(|name| format!("`{}`", name.shown())).join(", ");
        let message = format!("`{}` leaves {names} open", operation.shown());
        let mut path = found.path.clone();
        path.trace.steps.push(results[0].clone());
        let finding = Finding::new(Kind::OpenResult, Severity::Warning, message)
            .hint(format!("the last call can give {}", results.iter().map(result).join(" or ")));
        Some(finding.of(*operation).shown_by(path))
    })
}
