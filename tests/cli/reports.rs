use gherkinz::report::{Block, Finding, Format, Rejected, Report, Status, TestCase, render};
use gherkinz_diagnostic::{Diagnostic, Severity, Sources, Span};

use crate::HOSTILE;

fn finding(severity: Severity, message: &str) -> Finding {
    let mut sources = Sources::default();
    let file = sources.add("a, b.feature", "Feature: F\n  Given the größe is 5\n");
    let diagnostic = Diagnostic::new(severity, message).hint("write 6");
    Finding::new(&sources, diagnostic.at(Span::new(file, 34..35), "this one"))
}

fn rendered(format: Format, report: &Report) -> String {
    let text = render(format, "check", &[("bank".to_owned(), report.clone())]).unwrap();
    anstream::adapter::strip_str(&text).to_string()
}

fn sample() -> Report {
    let mut report = Report::new("1 of 2 passed.");
    let failure = finding(Severity::Finding, "it is 100% wrong");
    report.finding(failure.clone(), [Block::code("gherkin", "Scenario: S\n  Given x\n")]);
    let rows = [["größe".to_owned(), "5".to_owned()], ["x".to_owned(), "a|b".to_owned()]];
    report.section("Values", [Block::table(["Name", "Value"], rows)]);
    let test = |name: &str, failure| TestCase { name: name.into(), group: "F".into(), failure };
    report.tests = vec![test("good", None), test("bad", Some((failure, "a trace".into())))];
    report.with_body(&serde_json::json!({ "states": 3 })).unwrap()
}

#[test]
fn one_report_in_every_format() {
    let formats = [Format::Text, Format::Markdown, Format::Json, Format::Github, Format::Junit];
    let all = formats.map(|format| format!("=== {format:?}\n{}", rendered(format, &sample())));
    insta::assert_snapshot!(all.join("\n"));
}

#[test]
fn the_worst_finding_sets_the_status() {
    let mut report = Report::new("");
    for (severity, status) in [
        (Severity::Warning, Status::Success),
        (Severity::Undecided, Status::Undecided),
        (Severity::Finding, Status::Finding),
        (Severity::Undecided, Status::Finding),
        (Severity::Error, Status::Error),
    ] {
        report.finding(finding(severity, "m"), []);
        assert_eq!(report.status, status);
    }
}

#[test]
fn a_huge_report_fits_a_comment_and_says_what_is_missing() {
    let mut report = Report::new("The summary.");
    report.section("Long", [Block::code("diff", "+ a line\n".repeat(50_000))]);
    (0..2_000).for_each(|_| report.finding(finding(Severity::Finding, "wrong"), []));
    for models in [1, 3, 5_000] {
        let shown = if models > 3 { Report::new("The summary.") } else { report.clone() };
        let text =
            render(Format::Markdown, "check", &vec![("m".to_owned(), shown); models]).unwrap();
        assert!(text.len() < 65_000 && text.contains("Left out to fit a comment"));
        assert_eq!(text.matches("<details>").count(), text.matches("</details>").count());
        assert_eq!(text.matches("```").count() % 2, 0);
        assert!(text.matches("The summary.").count() >= models.min(3));
    }
}

#[test]
fn floods_are_cut_short_and_lose_warnings_first() {
    let mut findings = vec![finding(Severity::Warning, "minor"); 150];
    findings.push(finding(Severity::Error, "major"));
    let rejected = Rejected { findings };
    let text = rejected.to_string();
    assert!(text.contains("major") && text.ends_with("51 more messages not shown."), "{text}");
    let annotations = rendered(Format::Github, &rejected.into_report(true));
    assert_eq!(annotations.matches("::warning ").count(), 10);
    assert!(annotations.contains("140 more warnings not shown"));
}

#[test]
fn hostile_text_stays_text() {
    let text = HOSTILE.join("\n");
    let mut report = Report::new(&text);
    report.finding(finding(Severity::Finding, &text), [Block::code("text", &text)]);
    let output = |format| render(format, "check", &[(text.clone(), report.clone())]).unwrap();
    assert_eq!(output(Format::Github).lines().count(), 2);
    assert!(
        !output(Format::Junit).contains("<script") && !output(Format::Junit).contains('\u{1b}')
    );
    assert!(!output(Format::Text).contains("\u{1b}[31m \u{202e}"));
    let markdown = output(Format::Markdown);
    let outside_fences: String = markdown.split("````").step_by(2).collect();
    assert!(!outside_fences.contains("<script") && !outside_fences.contains("@octocat"));
    assert_eq!(outside_fences.matches("</details>").count(), 1);
}

#[test]
fn junit_never_reads_as_a_pass_when_the_command_did_not() {
    let mut report = Report::new("Stopped at the limit.");
    report.tests.push(TestCase { name: "fine so far".into(), group: "g".into(), failure: None });
    report.status = Status::Undecided;
    assert!(rendered(Format::Junit, &report).contains("<error message=\"Stopped at the limit.\""));
}
