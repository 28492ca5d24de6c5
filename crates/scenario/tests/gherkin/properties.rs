use gherkin::{GherkinEnv, StepType};
use gherkinz_diagnostic::Severity;
use gherkinz_scenario::Keyword;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::read;

/// Lines of every kind, to be put in any order.
const LINES: [&str; 22] = [
    "Feature: f",
    "Rule: r",
    "Background:",
    "Scenario: s",
    "Scenario Outline: o",
    "Examples:",
    "Given größe <a>",
    "  When b",
    "\tThen c ",
    "And d",
    "* e",
    "gvien f",
    "| a |",
    "| a | \\ |",
    "|",
    "\"\"\"",
    "```",
    "@t@u #c",
    "@",
    "# c",
    "",
    "prose",
];

fn step() -> impl Strategy<Value = String> {
    let keyword = select(&["Given", "When", "Then"]);
    (keyword, "[a-zé][a-z #@|:]{0,8}", 0..3usize).prop_map(|(keyword, text, rows)| {
        format!("  {keyword} {text}\n{}", "   | a\\|b | c |\n".repeat(rows * rows * 17))
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_order_of_lines_gives_true_positions_and_a_specific_error(
        lines in prop::collection::vec(select(&LINES), 0..30),
    ) {
        let (sources, feature, diagnostics) = read(&format!("Feature:\n{}", lines.join("\n")));
        for diagnostic in &diagnostics {
            prop_assert!(!diagnostic.hints.is_empty(), "{diagnostic:?}");
            prop_assert!(!sources.text(diagnostic.span().unwrap()).is_empty());
        }
        let sound = diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
        for scenario in feature.unwrap().scenarios {
            prop_assert!(!(sound && scenario.damaged));
            for step in scenario.steps.iter().filter(|step| step.placeholders.is_empty()) {
                prop_assert_eq!(sources.text(step.span), &step.text);
            }
        }
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 12, ..Config::default() })]

    #[test]
    fn long_blocks_read_as_the_crate_reads_them_whole(steps in prop::collection::vec(step(), 0..90)) {
        let text = format!("Feature: f\nScenario: s\n{}", steps.concat());
        let whole = gherkin::Feature::parse(&text, GherkinEnv::default()).unwrap();
        let (sources, feature, _) = read(&text);
        let (ours, theirs) = (&feature.unwrap().scenarios[0].steps, &whole.scenarios[0].steps);
        prop_assert_eq!(ours.len(), theirs.len());
        for (ours, theirs) in ours.iter().zip(theirs) {
            let keyword = match theirs.ty {
                StepType::Given => Keyword::Given,
                StepType::When => Keyword::When,
                StepType::Then => Keyword::Then,
            };
            prop_assert_eq!((ours.keyword, &ours.text), (keyword, &theirs.value));
            prop_assert_eq!(sources.line(ours.span), theirs.position.line);
            let rows = ours.table.iter().flat_map(|table| &table.rows).map(|row| &row.cells);
            prop_assert!(rows.eq(theirs.table.iter().flat_map(|table| &table.rows)));
        }
    }
}
