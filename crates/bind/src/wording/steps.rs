//! The text of steps, and their layout as Gherkin.

use gherkinz_z::{Notation, Term, print_term};
use itertools::Itertools;

/// The steps of a scenario, without their keywords. A table or doc string is on further lines of
/// its step.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Steps {
    pub given: Vec<String>,
    /// For each call, its `When` steps and its `Then` steps.
    pub calls: Vec<(Vec<String>, Vec<String>)>,
    /// Without `@`.
    pub tags: Vec<String>,
}

impl Steps {
    /// A `Scenario:` block, indented to stand in a feature file.
    pub fn to_gherkin(&self, title: &str) -> String {
        let mut text = String::new();
        if !self.tags.is_empty() {
            text += &format!("  @{}\n", self.tags.join(" @"));
        }
        text += &format!("  Scenario: {}\n", title.split_whitespace().format(" "));
        let calls = self.calls.iter().flat_map(|(when, then)| [("When", when), ("Then", then)]);
        for (keyword, steps) in std::iter::once(("Given", &self.given)).chain(calls) {
            for (at, step) in steps.iter().enumerate() {
                let keyword = if at == 0 { keyword } else { "And" };
                text += &format!("    {keyword} {}\n", step.lines().format("\n      "));
            }
        }
        text
    }
}

/// The step that states a predicate in Z.
pub fn in_z(predicate: &Term) -> String {
    format!("this holds:\n\"\"\"\n{}\n\"\"\"", print_term(predicate, Notation::Latex))
}

/// A step with a table of two columns.
pub fn with_table(text: &str, rows: &[[String; 2]]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let [left_width, right_width] = [0, 1].map(|column| width(column).unwrap_or_default());
    let rows =
        rows.iter().map(|[left, right]| format!("| {left:left_width$} | {right:right_width$} |"));
    format!("{text}\n{}", rows.format("\n"))
}
