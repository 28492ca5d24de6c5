//! Reports as JSON: a common envelope around each command's own keys.

use serde_json::{Map, Value, json};

use super::{Finding, Report, Status};

/// Raised when a key is removed or changes its meaning.
const VERSION: u32 = 1;

pub(super) fn render(command: &str, reports: &[(String, Report)]) -> anyhow::Result<String> {
    let mut envelope = fields([("version", json!(VERSION)), ("command", json!(command))]);
    if let [(name, report)] = reports {
        envelope.extend(model(name, report));
    } else {
        let statuses = reports.iter().map(|(_, report)| report.status);
        envelope.extend(fields([
            ("status", json!(statuses.fold(Status::Success, Status::worst))),
            ("models", reports.iter().map(|(name, report)| model(name, report)).collect()),
        ]));
    }
    Ok(serde_json::to_string_pretty(&envelope)? + "\n")
}

fn model(name: &str, report: &Report) -> Map<String, Value> {
    let mut object = fields([
        ("model", json!(name)),
        ("status", json!(report.status)),
        ("summary", json!(report.summary)),
    ]);
    object.extend(report.body.clone());
    object.insert("diagnostics".into(), report.findings().map(diagnostic).collect());
    object
}

fn diagnostic(finding: &Finding) -> Value {
    let places = finding.places.iter().map(|place| {
        let (line, column) = place.position();
        json!({ "file": place.file(), "line": line, "column": column, "label": place.label })
    });
    json!({
        "severity": finding.level(),
        "message": finding.message,
        "places": places.collect::<Value>(),
        "hints": finding.hints,
    })
}

fn fields<const N: usize>(entries: [(&str, Value); N]) -> Map<String, Value> {
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}
