//! The scenarios' verdicts as a report.

use gherkinz_analysis::verify::Verified;
use gherkinz_bind::wording::Wording;
use gherkinz_bind::{Heading, Model};
use gherkinz_engine::replay::{Outcome, Verdict};
use gherkinz_z::{Name, Term};
use itertools::Itertools;
use serde::Serialize;

use crate::input::Loaded;
use crate::notation::plain;
use crate::report::{Block, Finding, Report, TestCase, count};

#[derive(Serialize)]
struct Body {
    scenarios: Vec<Scenario>,
    uncovered: Vec<Uncovered>,
}

#[derive(Serialize)]
struct Scenario {
    title: String,
    verdict: &'static str,
    file: String,
    /// For an outline, that of the row.
    line: usize,
    tags: Vec<String>,
    message: Option<String>,
    /// The steps that would make a conditional scenario pass.
    missing: Vec<String>,
}

#[derive(Serialize)]
struct Uncovered {
    operation: String,
    /// `None` if no case of the operation is covered.
    case: Option<String>,
}

pub fn of_scenarios(loaded: &Loaded, model: &Model, verified: &Verified) -> anyhow::Result<Report> {
    let mut report = Report::default();
    let wording = loaded.wording();
    let mut scenarios = Vec::new();
    for ((heading, outcome), bound) in verified.scenarios.iter().zip(&model.scenarios) {
        let operation = bound.script.calls.first().map(|call| call.operation);
        let scenario = Scenario::new(loaded, heading, outcome, &wording, operation);
        let failure = scenario.failure(loaded, heading, outcome);
        let name = match heading.row {
            Some(_) => format!("{} (line {})", scenario.title, scenario.line),
            None => scenario.title.clone(),
        };
        let detail = failure.clone().map(|finding| (finding, String::new()));
        report.tests.push(TestCase { name, group: scenario.file.clone(), failure: detail });
        failure.into_iter().for_each(|finding| report.finding(finding, []));
        scenarios.push(scenario);
    }
    if !scenarios.is_empty() {
        let rows = (scenarios.iter()).map(|it| {
            [it.verdict.to_owned(), it.title.clone(), format!("{}:{}", it.file, it.line)]
        });
        report.section("Scenarios", [Block::table(["Verdict", "Scenario", "Place"], rows)]);
    }

    let operations = verified.uncovered_operations.iter().map(|operation| (*operation, None));
    let cases = verified.uncovered_cases.iter().map(|(operation, case)| (*operation, Some(*case)));
    let uncovered = (operations.chain(cases))
        .map(|(operation, case)| Uncovered { operation: plain(operation), case: case.map(plain) })
        .collect_vec();
    if !uncovered.is_empty() {
        let rows = (uncovered.iter())
            .map(|it| [it.operation.clone(), it.case.clone().unwrap_or_else(|| "all".to_owned())]);
        report.section("Not covered by any scenario", [Block::table(["Operation", "Case"], rows)]);
    }
    report.summary = summary(loaded, verified);
    report.with_body(&Body { scenarios, uncovered })
}

impl Scenario {
    fn new(
        loaded: &Loaded,
        heading: &Heading,
        outcome: &Outcome,
        wording: &Wording,
        operation: Option<Name>,
    ) -> Self {
        let span = heading.row.unwrap_or(heading.span);
        let step = |term: &Term| {
            let keyword = if term.mentions(&Name::is_input) { "When" } else { "Given" };
            loaded.own_steps().in_gherkin(&format!("{keyword} {}", wording.step(term, operation)))
        };
        Self {
            title: heading.title.clone(),
            verdict: name(outcome.verdict),
            file: loaded.sources().get(span.file).name.clone(),
            line: loaded.sources().line(span),
            tags: heading.tags.clone(),
            message: outcome.explanation.as_ref().map(|it| it.message.clone()),
            missing: outcome.missing.iter().map(step).collect(),
        }
    }

    fn failure(&self, loaded: &Loaded, heading: &Heading, outcome: &Outcome) -> Option<Finding> {
        let mut diagnostic = outcome.explanation.clone()?.at(heading.row, "in this row");
        diagnostic.message =
            format!("{}: \"{}\": {}", self.verdict, self.title, diagnostic.message);
        if diagnostic.labels.is_empty() {
            diagnostic = diagnostic.at(heading.span, "");
        }
        diagnostic.hints.extend(self.missing.iter().map(|step| format!("add: {step}")));
        Some(loaded.finding(diagnostic))
    }
}

fn summary(loaded: &Loaded, verified: &Verified) -> String {
    let verdicts = verified.scenarios.iter().map(|(_, outcome)| outcome.verdict).sorted();
    let verdicts =
        verdicts.dedup_with_count().map(|(n, verdict)| format!(", {n} {}", name(verdict)));
    let scenarios = count(verified.scenarios.len(), "scenario");
    let mut summary = format!("{scenarios}{}.", verdicts.format("")).replacen(", ", ": ", 1);
    let (operations, cases) = (&verified.uncovered_operations, &verified.uncovered_cases);
    let missed = [(operations.len(), "operation"), (cases.len(), "case")];
    let missed =
        missed.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(*n, noun)).join(" and ");
    if !missed.is_empty() {
        summary += &format!(" No scenario covers {missed}.");
    }
    if loaded.machine().given_sets().next().is_some() {
        summary += " Each given set holds a scenario's individuals and at least one more.";
    }
    summary
}

fn name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "pass",
        Verdict::Conditional => "conditional",
        Verdict::UnderSpecified => "under-specified",
        Verdict::Contradicted => "contradicted",
        Verdict::OutsidePrecondition => "outside-precondition",
        Verdict::Undecided => "undecided",
    }
}
