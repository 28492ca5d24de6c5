//! Test cases as JUnit XML, with one suite for each model.

use gherkinz_diagnostic::Severity;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::text::printable;
use super::{Finding, Report, Status};

pub(super) fn render(command: &str, reports: &[(String, Report)]) -> anyhow::Result<String> {
    let mut xml = quick_junit::Report::new(format!("gherkinz {command}"));
    xml.add_test_suites(reports.iter().map(|(model, report)| suite(command, model, report)));
    Ok(xml.to_string()?)
}

fn suite(command: &str, model: &str, report: &Report) -> TestSuite {
    let mut suite = TestSuite::new(xml_text(model));
    for test in &report.tests {
        let failure = test.failure.as_ref().map(|(finding, more)| (finding, more.as_str()));
        suite.add_test_case(case(&test.name, &test.group, failure));
    }
    // The file must not read as a pass when the command failed.
    if suite.failures + suite.errors == 0 {
        for finding in report.findings().filter(|finding| finding.status() != Status::Success) {
            suite.add_test_case(case(&finding.message, command, Some((finding, ""))));
        }
    }
    let unexplained = report.status != Status::Success && suite.failures + suite.errors == 0;
    if unexplained || suite.tests == 0 {
        let mut status = outcome(report.status);
        status.set_message(xml_text(&report.summary));
        suite.add_test_case(TestCase::new(command, status));
    }
    suite
}

fn case(name: &str, group: &str, failure: Option<(&Finding, &str)>) -> TestCase {
    let status = failure.map_or(Status::Success, |(finding, _)| finding.status());
    let mut case = TestCase::new(xml_text(name), outcome(status));
    case.set_classname(xml_text(group));
    if let Some((finding, more)) = failure {
        let text = xml_text(format!("{}\n\n{more}", finding.plain()).trim_end());
        if finding.severity == Severity::Warning {
            case.set_system_out(text);
        } else {
            case.status.set_message(xml_text(&finding.message)).set_type(finding.level());
            case.status.set_description(text);
        }
    }
    case
}

/// Undecided is an error, since a skipped test would count as a pass.
fn outcome(status: Status) -> TestCaseStatus {
    match status {
        Status::Success => TestCaseStatus::success(),
        Status::Finding => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Error | Status::Undecided => TestCaseStatus::non_success(NonSuccessKind::Error),
    }
}

/// XML has no way to write these two characters.
fn xml_text(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
