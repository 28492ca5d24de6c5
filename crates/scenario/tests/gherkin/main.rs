//! Feature files and vocabularies: text in, text out.

mod features;
mod properties;
mod slips;
mod vocabulary;

use std::fmt::Write;

use gherkinz_diagnostic::{Diagnostic, Sources};
use gherkinz_scenario::{Feature, Step, read_feature};

fn read(text: &str) -> (Sources, Option<Feature>, Vec<Diagnostic>) {
    let mut sources = Sources::default();
    let file = sources.add("test.feature", text);
    let (feature, diagnostics) = read_feature(&sources, file);
    (sources, feature, diagnostics)
}

/// Each scenario on a line, with its tags and steps; a damaged one is marked `!`.
fn scenarios(text: &str) -> Vec<String> {
    let (_, feature, _) = read(text);
    let scenarios = feature.into_iter().flat_map(|feature| feature.scenarios);
    let lines = scenarios.map(|scenario| {
        let tags: String = scenario.tags.iter().map(|tag| format!("@{tag} ")).collect();
        let rule = scenario.rule.map(|rule| rule + "/").unwrap_or_default();
        let steps: Vec<_> = scenario.background.iter().chain(&scenario.steps).map(show).collect();
        let mark = if scenario.damaged { "!" } else { "" };
        format!("{mark}{tags}{rule}{}: {}", scenario.title, steps.join("; "))
    });
    lines.collect()
}

fn show(step: &Step) -> String {
    let mut text = format!("{:?} {}", step.keyword, step.text);
    for row in step.table.iter().flat_map(|table| &table.rows) {
        let _ = write!(text, " {:?}", row.cells);
    }
    if let Some(doc_string) = &step.doc_string {
        let _ = write!(text, " {:?}", doc_string.text);
    }
    text
}

/// Each diagnostic as `line: message`.
fn messages(text: &str) -> Vec<String> {
    let (sources, _, diagnostics) = read(text);
    let line = |diagnostic: &Diagnostic| diagnostic.span().map_or(0, |span| sources.line(span));
    diagnostics.iter().map(|each| format!("{}: {}", line(each), each.message)).collect()
}
