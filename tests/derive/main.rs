//! `gherkinz tests`, through the command line.

#[path = "../common/mod.rs"]
mod common;
mod large;
mod laws;
mod paths;
mod tactics;

use common::{Scratch, list, text};
use serde_json::Value;

/// The leaves of the tree that these arguments give.
#[track_caller]
fn objectives(scratch: &Scratch, args: &[&str]) -> Vec<Value> {
    let json = scratch.run_args(&[&["tests", "--format", "json"], args].concat()).exits(0).json();
    list(&json["objectives"]).to_vec()
}

/// Writes the derived scenarios, and gives them once they have all passed on `spec`.
#[track_caller]
fn verified(scratch: &Scratch, arguments: &str, spec: &str) -> String {
    let gherkin = scratch.run(&format!("tests {arguments} --format gherkin")).exits(0).stdout;
    let count = gherkin.matches("Scenario:").count();
    scratch.write("derived.feature", &gherkin);
    let run = scratch.run(&format!("verify derived.feature --spec {spec}")).exits(0);
    run.prints(&format!(": {count} pass"));
    gherkin
}
