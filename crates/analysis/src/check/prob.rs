//! What ProB, with its default settings, would search only in part.

use gherkinz_diagnostic::Severity;
use itertools::Itertools;

use super::finding::plain;
use super::{Evidence, Finding, Kind};

/// ProB's defaults for `MAX_OPERATIONS` and `MAX_INITIALISATIONS`.
const SOLUTIONS: u64 = 10;
const INITIAL_STATES: u64 = 4;

pub(super) fn findings(Evidence { worlds, exploration, .. }: Evidence<'_>) -> Vec<Finding> {
    let warning = |message| Finding::new(Kind::Prob, Severity::Warning, message);
    let mut findings = Vec::new();
    let crowded = exploration.operations.iter().filter(|counts| counts.most_solutions > SOLUTIONS);
    if let Some(most) = crowded.clone().map(|counts| counts.most_solutions).max() {
        let names = crowded.map(|counts| format!("`{}`", plain(counts.name))).join(", ");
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
