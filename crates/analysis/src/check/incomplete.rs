//! A search that was stopped, which is never a pass.

use gherkinz_diagnostic::Severity;
use gherkinz_engine::Completeness;
use gherkinz_engine::explore::Stop;

use super::{Evidence, Finding, Kind, MAX_WORLDS};

/// `proved` says that every property was proved.
pub(super) fn findings(
    evidence: Evidence<'_>,
    constants: Completeness,
    proved: bool,
) -> Vec<Finding> {
    let undecided = |message: String| Finding::new(Kind::Incomplete, Severity::Undecided, message);
    let mut findings = Vec::new();
    if !constants.is_finished() {
        let message = match constants {
            Completeness::Limited => format!("the constants have over {MAX_WORLDS} valuations"),
            _ => "the solver's budget ran out on the axioms".to_owned(),
        };
        findings.push(undecided(message).hint("give the constants values in the axioms"));
    }
    let (reason, remedy) = match &evidence.exploration.stopped {
        None | Some(Stop::TargetsReached) => return findings,
        Some(Stop::StateLimit) => {
            ("at its limit on states or transitions".into(), "set a higher `--max-states`")
        }
        Some(Stop::MemberLimit) => {
            ("because its states hold too many members".into(), "set `--max-states`")
        }
        Some(Stop::TimeLimit) => ("at the time limit".into(), "raise `--time-limit`"),
        Some(Stop::AfterFinding) => ("soon after a finding".into(), "set `--max-states`"),
        Some(Stop::Budget(name)) => (
            format!("because `{}` has too many values to try", name.shown()),
            "narrow the ranges of its variables",
        ),
    };
    let mut finding = undecided(format!("the search stopped {reason}"));
    if proved {
        finding = finding.hint(
            "every property is proved, but deadlocks and undefined expressions are not ruled out",
        );
    }
    findings.push(finding.hint(format!("to finish it, {remedy}, or make the model smaller")));
    findings
}
