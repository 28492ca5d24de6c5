//! What ProB would reject, or with its default settings search only in part.

use gherkinz_diagnostic::Severity;
use gherkinz_z::prob_warnings;
use gherkinz_z::tree::Specification;
use itertools::Itertools;

use super::{Evidence, Finding, Kind};

/// ProB's defaults for `MAX_OPERATIONS` and `MAX_INITIALISATIONS`.
const SOLUTIONS: u64 = 10;
const INITIAL_STATES: u64 = 4;

pub(super) fn findings(evidence: Evidence<'_>, specification: &Specification) -> Vec<Finding> {
    let Evidence { machine, worlds, exploration, .. } = evidence;
    let warning = |message| Finding::new(Kind::Prob, Severity::Warning, message);
    let written = prob_warnings(specification, machine).into_iter();
    let mut findings: Vec<_> =
        written.map(|diagnostic| Finding { diagnostic, ..warning(String::new()) }).collect();
    let crowded = exploration.operations.iter().filter(|counts| counts.most_solutions > SOLUTIONS);
    if let Some(most) = crowded.clone().map(|counts| counts.most_solutions).max() {
        let names = crowded.map(|counts| format!("`{}`", counts.name.shown())).join(", ");
        let message = format!("by default ProB tries only {SOLUTIONS} calls of {names} in a state");
        findings.push(warning(message).hint(format!("give it `-p MAX_OPERATIONS {}`", most + 1)));
    }
    let most = exploration.initial_states.max(worlds.len() as u64);
    if most > INITIAL_STATES {
        let message =
            format!("by default ProB tries only {INITIAL_STATES} of {most} initial states");
        findings
            .push(warning(message).hint(format!("give it `-p MAX_INITIALISATIONS {}`", most + 1)));
    }
    findings
}
