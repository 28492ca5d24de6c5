//! `check` and `verify`, through the command line.

mod cases;
#[path = "../common/mod.rs"]
mod common;
mod examples;
mod findings;
mod graph;
mod limits;
mod verify;

use common::{Run, Scratch, list};
use serde_json::Value;

/// A folder whose `m.tex` has these definitions.
fn with_z(definitions: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "m.tex",
        format!("\\begin{{zed}}\n{}\n\\end{{zed}}\n", definitions.join(" \\also\n")),
    );
    scratch
}

/// The `key` of each object in a list of the JSON output.
fn column(run: &Run, name: &str, key: &str) -> Vec<Value> {
    list(&run.json()[name]).iter().map(|entry| entry[key].clone()).collect()
}

/// The operations called in the trace of the first finding.
fn calls(run: &Run) -> Vec<Value> {
    list(&run.json()["findings"][0]["trace"]).iter().map(|call| call["operation"].clone()).collect()
}
