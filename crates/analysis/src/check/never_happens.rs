//! Operations and cases that no reachable state allows.
//!
//! A dead operation fails the check. A dead case is a warning, since authors add cases for calls
//! that should never come.

use gherkinz_diagnostic::Severity;
use gherkinz_z::{Conjunct, Operation, Schema};
use itertools::Itertools;

use super::finding::all_quoted;
use super::{Evidence, Finding, Gap, Kind};
use crate::find::{Request, conflict_in};

pub(super) fn findings(evidence: Evidence<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (operation, counts) in
        evidence.machine.operations.iter().zip(&evidence.exploration.operations)
    {
        if counts.transitions == 0 {
            findings.extend(dead_operation(evidence, operation));
            continue;
        }
        let unused = operation.cases.iter().zip(&counts.cases).filter(|(_, uses)| **uses == 0);
        findings.extend(unused.filter_map(|(case, _)| dead_case(evidence, operation, case)));
    }
    findings
}

fn dead_operation(evidence: Evidence<'_>, operation: &Operation) -> Option<Finding> {
    let conflicts: Option<Vec<_>> = operation.cases.iter().map(|c| conflict(evidence, c)).collect();
    let fails = conflicts.is_some() || evidence.gap == Gap::None;
    let severity = if fails { Severity::Finding } else { Severity::Warning };
    let conflicts = conflicts.unwrap_or_default();
    let what = format!("the operation `{}`", operation.name.shown());
    let message = message(evidence.gap, &what, &conflicts)?;
    let mut finding = Finding::new(Kind::OperationNeverHappens, severity, message);
    if evidence.machine.given_sets().next().is_some() {
        finding = finding.hint("if it needs more individuals, raise `--set-size`");
    }
    let conjuncts = conflicts.into_iter().flatten().unique_by(|conjunct| conjunct.term.clone());
    Some(finding.of(operation.name).about(conjuncts))
}

fn dead_case(evidence: Evidence<'_>, operation: &Operation, case: &Schema) -> Option<Finding> {
    let conflict = conflict(evidence, case);
    let what = format!("the case `{}` of `{}`", case.name.shown(), operation.name.shown());
    let message = message(evidence.gap, &what, conflict.as_slice())?;
    let finding = Finding::new(Kind::CaseNeverHappens, Severity::Warning, message);
    let finding = finding.of(operation.name).about(conflict.unwrap_or_default());
    Some(Finding { case: Some(case.name), ..finding })
}

/// Why the case applies in no valid state, whatever the constants.
fn conflict(evidence: Evidence<'_>, case: &Schema) -> Option<Vec<Conjunct>> {
    let conflicts = evidence.worlds.iter().map(|w| conflict_in(case, w, &Request::default()));
    Some(conflicts.collect::<Option<Vec<_>>>()?.pop()?.conjuncts)
}

/// `None` if a stopped search may simply not have come to it.
fn message(gap: Gap, what: &str, conflicts: &[Vec<Conjunct>]) -> Option<String> {
    let reasons =
        conflicts.iter().map(|conjuncts| format!("{} cannot hold", all_quoted(conjuncts)));
    match gap {
        _ if !conflicts.is_empty() => {
            Some(format!("{what} never happens, and can never apply: {}", reasons.format("; ")))
        }
        Gap::None => Some(format!("{what} never happens: no reachable state allows it")),
        Gap::Bounds => Some(format!("{what} never happens within the bounds")),
        Gap::Stopped => None,
    }
}
