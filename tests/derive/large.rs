//! Operations with many guards or cases, or with a guard that is too large to decide.

use itertools::Itertools;
use pretty_assertions::assert_eq;

use crate::common::{Scratch, list, text};
use crate::objectives;

fn with_operation(operation: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "m.tex",
        format!(
            r"\begin{{zed}} S \defs [level : 0 \upto 99] \also Init \defs [S' | level' = 0]
              \also Pour \defs {operation} \end{{zed}}"
        ),
    );
    scratch
}

#[test]
fn an_objective_that_fails_by_itself_is_decided_despite_an_oversized_guard() {
    let scratch = with_operation(
        r"[\Delta S | (\forall x : 1 \upto 1000000000 @ (x * x + level) \mod 4 \neq 7)
           \land level' = (level + 1) \mod 100]",
    );
    let report = scratch.run("tests m.tex --format json").json();
    let is_out_of_range = |it: &&serde_json::Value| text(&it["predicate"]).ends_with("> 99");
    let leaves = list(&report["objectives"]).iter().filter(is_out_of_range);
    assert_eq!(leaves.map(|it| text(&it["status"])).collect_vec(), ["unsatisfiable"]);
}

#[test]
fn a_case_meets_each_of_many_guards() {
    let guards = (0..90).filter(|at| *at != 70).map(|at| format!(r"level + 1 \neq {}", at + 1));
    let scratch = with_operation(&format!(r"[\Xi S | {}]", guards.format(r" \land ")));
    let leaves = objectives(&scratch, &["m.tex"]);
    let cases = leaves.iter().filter(|it| it["status"] == "case").map(|it| {
        let level: u32 = text(&it["case"]["before"]["level"]).parse().unwrap();
        (level, !list(&it["case"]["results"]).is_empty())
    });
    let expected = (0..=90).map(|level| (level, level == 70 || level == 90));
    assert_eq!(
        cases.filter(|it| it.0 <= 90).sorted().dedup().collect_vec(),
        expected.collect_vec()
    );
}

#[test]
fn a_scenario_covers_its_own_row_of_a_table() {
    let row = |at: u32| format!(r"[\Delta S | level = {at} \land level' = {}]", at * 7 % 40);
    let scratch = with_operation(&(0..40).map(row).join(r" \lor "));
    scratch.write(
        "own.feature",
        "Feature: Levels\n  @operation:Pour\n  Scenario: Third\n    Given the level is 3\n    \
         When the clerk pours\n    Then the level should be 21\n",
    );
    let leaves = objectives(&scratch, &["m.tex", "--scenarios", "own.feature"]);
    let rows = leaves.iter().filter(|it| it["tactic"] == "dnf" && it["parent"] == "Pour_VIS");
    let mut covered = Vec::new();
    for leaf in rows {
        let level: u32 = text(&leaf["case"]["before"]["level"]).parse().unwrap();
        assert_eq!(text(&leaf["case"]["results"][0]["level'"]), (level * 7 % 40).to_string());
        covered.extend((leaf["covered_by"] == "Third").then_some(level));
    }
    assert_eq!(covered, [3]);
}

#[test]
fn a_run_that_needs_two_counters_is_found_among_many_operations() {
    let names = (0..8).map(|at| format!("v{at}")).collect_vec();
    let raise = |at: usize| {
        let (own, guard) = (&names[at % 8], &names[7 - at % 7]);
        let frames = names.iter().filter(|it| *it != own).map(|it| format!(r"\land {it}' = {it}"));
        format!(
            r"\also Raise{at} \defs [\Delta S; by? : 1 \upto 3 | {own} + by? \leq 8 \land {guard} \leq 5
                \land {own}' = {own} + by? {}]",
            frames.format(" ")
        )
    };
    let scratch = Scratch::new();
    scratch.write(
        "m.tex",
        format!(
            r"\begin{{zed}} S \defs [{} : 0 \upto 9] \also Init \defs [S' | {}' = 0]
              {} \also Read \defs [\Xi S] \end{{zed}}",
            names.join(", "),
            names.join("' = "),
            (0..40).map(raise).join("\n")
        ),
    );
    let search =
        ["--operation", "Read", "--no-default-tactics", "--from-init", "--max-states", "1"];
    let goal = ["m.tex", "--tactic", r"dnf:v2 = 7 \land v5 = 7"];
    let leaves = objectives(&scratch, &[&goal[..], &search].concat());
    assert_eq!(list(&leaves[0]["case"]["path"]).len(), 6);
}

#[test]
fn the_gap_between_two_of_many_bands_is_an_invalid_input() {
    let band = |at: u32| {
        format!(
            r"[\Delta S | level \geq {} \land level < {} \land level' = {at}]",
            2 * at,
            2 * at + 2
        )
    };
    let scratch = with_operation(&(0..50).filter(|at| *at != 31).map(band).join(r" \lor "));
    let leaves = objectives(&scratch, &["m.tex"]);
    let cases = leaves.iter().filter(|it| it["status"] == "case").map(|it| {
        let level: u32 = text(&it["case"]["before"]["level"]).parse().unwrap();
        let after = list(&it["case"]["results"]).iter().map(|result| text(&result["level'"]));
        (level, after.map(|value| value.parse::<u32>().unwrap()).collect_vec())
    });
    let expected =
        (0..100).map(|level| (level, Vec::from_iter((level / 2 != 31).then_some(level / 2))));
    assert_eq!(cases.sorted().dedup().collect_vec(), expected.collect_vec());
}
