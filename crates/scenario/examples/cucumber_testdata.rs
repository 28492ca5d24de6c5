//! Compares the feature reader with Cucumber's own test data.
//!
//! ```text
//! cargo run -p gherkinz-scenario --example cucumber_testdata -- FOLDER
//! ```
//!
//! `FOLDER` is `testdata` in a checkout of `cucumber/gherkin`, with `good` and `bad` in it.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use gherkinz_diagnostic::{Severity, Sources};
use gherkinz_scenario::{Feature, Keyword, Scenario, Step, read_feature};
use serde_json::{Value, json};

type Fallible<T> = Result<T, Box<dyn Error>>;

fn main() -> Fallible<ExitCode> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name the test data's folder")?);
    let good = compare_all(&folder.join("good"), compare_pickles)?;
    let bad = compare_all(&folder.join("bad"), compare_errors)?;
    Ok(if good && bad { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// One file as gherkinz read it.
struct Reading {
    sources: Sources,
    feature: Option<Feature>,
    error_lines: Vec<u64>,
}

fn compare_all(
    folder: &Path,
    compare: fn(&Path, &Reading) -> Fallible<Option<String>>,
) -> Fallible<bool> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Fallible<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "feature"));
    paths.sort();
    let mut agreed = 0;
    for path in &paths {
        match compare(path, &read(path)?)? {
            Some(difference) => println!("{}: {difference}", path.display()),
            None => agreed += 1,
        }
    }
    println!("{}: {agreed} of {} files agree", folder.display(), paths.len());
    Ok(agreed == paths.len() && agreed > 0)
}

fn read(path: &Path) -> Fallible<Reading> {
    let mut sources = Sources::default();
    let file = sources.add(path.display().to_string(), fs::read_to_string(path)?);
    let (feature, diagnostics) = read_feature(&sources, file);
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    let error_lines = errors.filter_map(|error| Some(sources.line(error.span()?) as u64)).collect();
    Ok(Reading { sources, feature, error_lines })
}

fn messages(path: &Path, kind: &str) -> Fallible<Vec<Value>> {
    let text = fs::read_to_string(path.with_extension(format!("feature.{kind}.ndjson")))?;
    Ok(text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

fn compare_pickles(path: &Path, reading: &Reading) -> Fallible<Option<String>> {
    if !reading.error_lines.is_empty() {
        return Ok(Some(format!("errors on lines {:?}", reading.error_lines)));
    }
    let pickles = messages(path, "pickles")?;
    let theirs: Vec<_> = pickles.iter().map(|message| their_scenario(&message["pickle"])).collect();
    let scenarios = reading.feature.iter().flat_map(|feature| &feature.scenarios);
    let ours: Vec<_> = scenarios.map(|scenario| our_scenario(scenario, &reading.sources)).collect();
    Ok((ours != theirs).then(|| format!("\n  ours   {}\n  theirs {}", json!(ours), json!(theirs))))
}

/// Cucumber reports the end of the file where gherkinz reports what was left open, and reports
/// each line of a run that gherkinz reports once.
fn compare_errors(path: &Path, reading: &Reading) -> Fallible<Option<String>> {
    let last_line = fs::read_to_string(path)?.trim_end().lines().count() as u64;
    let errors = messages(path, "errors")?;
    let line = |error: &Value| error["parseError"]["source"]["location"]["line"].as_u64();
    let lines: Vec<_> = errors.iter().filter_map(line).map(|line| line.min(last_line)).collect();
    let theirs: Vec<_> =
        lines.iter().copied().filter(|line| !lines.contains(&(line - 1))).collect();
    let ours = &reading.error_lines;
    Ok((*ours != theirs).then(|| format!("errors on lines {ours:?}, not {theirs:?}")))
}

fn our_scenario(scenario: &Scenario, sources: &Sources) -> Value {
    // Cucumber gives a scenario without steps no background.
    let background = scenario.background.iter().filter(|_| !scenario.steps.is_empty());
    json!({
        "title": scenario.title,
        "line": sources.line(scenario.row.unwrap_or(scenario.span)),
        "tags": scenario.tags.iter().map(|tag| format!("@{tag}")).collect::<Value>(),
        "steps": background.chain(&scenario.steps).map(our_step).collect::<Value>(),
    })
}

fn our_step(step: &Step) -> Value {
    let kind = match step.keyword {
        Keyword::Given => "Context",
        Keyword::When => "Action",
        Keyword::Then => "Outcome",
        Keyword::Unknown => "Unknown",
    };
    let rows = step.table.iter().flat_map(|table| &table.rows).map(|row| json!(row.cells));
    let doc_string = step.doc_string.as_ref().map(|doc_string| &doc_string.text);
    json!([kind, step.text, rows.collect::<Value>(), doc_string])
}

fn their_scenario(pickle: &Value) -> Value {
    json!({
        "title": pickle["name"],
        "line": pickle["location"]["line"],
        "tags": each(&pickle["tags"], |tag| tag["name"].clone()),
        "steps": each(&pickle["steps"], their_step),
    })
}

fn their_step(step: &Value) -> Value {
    let cells = |row: &Value| each(&row["cells"], |cell| cell["value"].clone());
    let rows = each(&step["argument"]["dataTable"]["rows"], cells);
    json!([step["type"], step["text"], rows, step["argument"]["docString"]["content"]])
}

fn each(array: &Value, convert: impl Fn(&Value) -> Value) -> Value {
    array.as_array().into_iter().flatten().map(convert).collect()
}
