//! `gherkinz diff`, and the GitHub Action that runs it.

#[path = "../common/mod.rs"]
mod common;

#[cfg(unix)]
mod action;
mod against_listing;
mod git;
mod models;

use common::{Scratch, list, text};
use serde_json::Value;

const TILL: &str = "\
Feature: A till

  @types
  Scenario: Types
    * the balance is between 0 and 20
    * the amount is between 1 and 9

  @initial
  Scenario: Start
    * the balance is 0

  @invariant @T-1
  Scenario: Never too full
    * the balance is at most 12

  @T-2
  Scenario: Paying in
    When the customer deposits an amount
    Then add the amount to the balance

  @T-3
  Scenario: Taking out
    When the customer withdraws an amount
    And the amount is at most 5
    Then subtract the amount from the balance
";

impl Scratch {
    /// Asserts that `verify` passes each witness on its own side, and not on the other.
    #[track_caller]
    fn witnesses_hold(&self, report: &Value, [old, new]: [&str; 2]) {
        for change in changes(report).iter().filter(|change| !change["witness"].is_null()) {
            let [passing, failing] = match change["passes_on"].as_str() {
                Some("old") => [old, new],
                Some("new") => [new, old],
                _ => panic!("no side passes {change:#}"),
            };
            let witness = text(&change["witness"]);
            self.write("witness.feature", format!("Feature: Witness\n{witness}"));
            self.run(&format!("verify witness.feature --spec {passing}")).exits(0);
            let failure = if witness.contains("has no words for it") { 2 } else { 1 };
            self.run(&format!("verify witness.feature --spec {failing}")).exits(failure);
        }
    }
}

#[track_caller]
fn changes(report: &Value) -> &[Value] {
    list(&report["changes"])
}

/// The operation and kind of each entry in a list of changes or notes.
#[track_caller]
fn kinds(entries: &Value) -> Vec<String> {
    let line =
        |it: &Value| format!("{} {}", it["operation"].as_str().unwrap_or(""), text(&it["kind"]));
    list(entries).iter().map(|it| line(it).trim().to_owned()).collect()
}
