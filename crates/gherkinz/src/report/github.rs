//! Findings as GitHub Actions annotations.

use gherkinz_diagnostic::Severity;
use itertools::Itertools;

use super::text::printable;
use super::{Finding, Report, count};

/// GitHub shows this many annotations of one level from one step.
const MAX_PER_LEVEL: usize = 10;

pub(super) fn render(command: &str, reports: &[(String, Report)]) -> String {
    let title = format!("gherkinz {command}");
    let findings = reports.iter().flat_map(|(_, report)| report.findings());
    let (errors, warnings): (Vec<_>, Vec<_>) =
        findings.partition(|finding| finding.severity >= Severity::Finding);
    let mut lines = Vec::new();
    for (level, findings) in [("error", errors), ("warning", warnings)] {
        let shown = findings.iter().take(MAX_PER_LEVEL);
        lines.extend(shown.map(|finding| annotation(level, &title, finding)));
        if findings.len() > MAX_PER_LEVEL {
            let more = count(findings.len() - MAX_PER_LEVEL, &format!("more {level}"));
            lines.push(format!("::notice title={title}::{more} not shown"));
        }
    }
    for (model, report) in reports {
        let summary = data(&format!("{model}: {}", report.summary));
        lines.push(format!("::notice title={title}::{summary}"));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn annotation(level: &str, title: &str, finding: &Finding) -> String {
    let place = finding.places.first().map(|place| {
        let (line, column) = place.position();
        let file = place.file().replace(std::path::MAIN_SEPARATOR, "/");
        format!("file={},line={line},col={column},", property(file.trim_start_matches("./")))
    });
    let labelled = finding.places.iter().filter(|place| !place.label.is_empty());
    let text = std::iter::once(finding.message.clone())
        .chain(labelled.map(|place| format!("{place}: {}", place.label)))
        .chain(finding.hints.iter().map(|hint| format!("help: {hint}")))
        .join("\n");
    format!("::{level} {}title={title}::{}", place.unwrap_or_default(), data(&text))
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
