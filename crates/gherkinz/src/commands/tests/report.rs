//! The testing trees as a report.

use gherkinz_analysis::derive::{Case, Objective, Reach, Standing};
use gherkinz_analysis::find::MAX_SOLVED_STEPS;
use gherkinz_diagnostic::{Diagnostic, Severity};
use gherkinz_engine::Fault;
use itertools::Itertools;

use super::tree;
use crate::notation::plain;
use crate::render::suite::Suite;
use crate::report::{Block, Report, count};

pub fn of(suite: &Suite, with_pruned: bool) -> Report {
    let mut report = Report::new(summary(suite, true));
    for tests in &suite.tests {
        let Some(operation) = suite.machine.operation(tests.operation) else { continue };
        let tree = tree::draw(suite, tests, operation, &suite.shown(tests, with_pruned));
        report
            .section(plain(tests.operation), (!tree.is_empty()).then(|| Block::code("text", tree)));
    }
    for diagnostic in diagnostics(suite) {
        report.finding(suite.loaded.finding(diagnostic), []);
    }
    report
}

/// The leaves of all the trees, each with its case if it has one.
fn leaves<'a>(suite: &'a Suite) -> impl Iterator<Item = (&'a Objective, Option<&'a Case>)> {
    suite.tests.iter().flat_map(|tests| tests.leaves().map(|(_, it)| (it, tests.case_of(it))))
}

pub fn summary(suite: &Suite, with_coverage: bool) -> String {
    let number = |test: &dyn Fn(&Objective, Option<&Case>) -> bool| {
        leaves(suite).filter(|(objective, case)| test(objective, *case)).count()
    };
    let reached =
        |reach| number(&|_, case| case.is_some_and(|case| case.reach.as_ref() == Some(&reach)));
    let met = number(&|_, case| case.is_some());
    let mut summary = format!(
        "{}: {met} met by {}, {} unsatisfiable, {} undecided.",
        count(number(&|_, _| true), "objective"),
        count(suite.tests.iter().map(|tests| tests.cases.len()).sum(), "test case"),
        number(&|it, _| it.standing == Standing::Unsatisfiable),
        number(&|it, _| matches!(it.standing, Standing::Undecided(_))),
    );
    if number(&|_, case| case.is_some_and(|case| case.reach.is_some())) > 0 {
        let (none, unknown) = (reached(Reach::Unreachable), reached(Reach::Undecided));
        let found = met - none - unknown;
        summary +=
            &format!(" From Init: {found} reached, {none} unreachable, {unknown} undecided.");
    }
    if with_coverage && (suite.loaded.drafted().is_some() || suite.others.is_some()) {
        let covered = number(&|it, case| case.is_some() && it.covered_by.is_some());
        summary += &format!(" The scenarios cover {covered}, and miss {}.", met - covered);
    }
    format!("{summary} Bounds: {}.", suite.bounds())
}

/// For each operation, what is wrong with it or was left open.
pub fn diagnostics(suite: &Suite) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for tests in &suite.tests {
        let operation = plain(tests.operation);
        let leaves = || tests.leaves().map(|(_, it)| it).filter(|it| suite.wants(it));
        let mut add = |severity, message: String, hint: &str| {
            let place = suite.loaded.operation_place(tests.operation);
            diagnostics.push(Diagnostic::new(severity, message).at(place, "").hint(hint));
        };
        let undecided = leaves().filter_map(|it| match &it.standing {
            Standing::Undecided(error) => Some((error.as_ref(), it.name)),
            _ => None,
        });
        let (undefined, stopped): (Vec<_>, Vec<_>) =
            undecided.partition(|(error, _)| error.is_some_and(|it| it.fault == Fault::Undefined));
        for (error, name) in undefined
            .into_iter()
            .filter_map(|(it, name)| Some((it?, name)))
            .unique_by(|it| &it.0.term)
        {
            let message = format!("`{operation}` has no result in {}: {error}", plain(name));
            add(Severity::Finding, message, "put a guard before the expression");
        }
        if let Some((error, _)) = stopped.first() {
            let why = error.map_or("the search gave up".to_owned(), ToString::to_string);
            let message =
                format!("`{operation}` has {}: {why}", count(stopped.len(), "undecided objective"));
            add(Severity::Undecided, message, "try a higher --budget, or smaller sets");
        }
        let reaches = leaves().filter_map(|it| tests.case_of(it)?.reach.as_ref());
        let lost = reaches.filter(|reach| **reach == Reach::Undecided).count();
        if lost > 0 {
            let message = format!(
                "no path from Init was found for {} of `{operation}`",
                count(lost, "objective")
            );
            let hint = format!(
                "a path may have more than {MAX_SOLVED_STEPS} calls, or need a call with several \
                 results; a higher --max-states searches further"
            );
            add(Severity::Undecided, message, &hint);
        }
        if tests
            .leaves()
            .all(|(at, it)| !tests.is_valid(at) || it.standing == Standing::Unsatisfiable)
        {
            let message = format!("`{operation}` can never happen within the bounds");
            add(
                Severity::Warning,
                message,
                "`gherkinz find --operation` names the predicates that conflict",
            );
        }
    }
    diagnostics
}
