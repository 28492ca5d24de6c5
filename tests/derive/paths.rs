//! Paths from `Init`, and what existing scenarios cover.

use itertools::Itertools;
use pretty_assertions::assert_eq;
use serde_json::json;

use crate::common::Scratch;
use crate::{objectives, text, verified};

fn counter(set: &str, step: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "counter.tex",
        format!(
            r"\begin{{schema}}{{Counter}} total : {set} \end{{schema}}
              \begin{{schema}}{{Init}} Counter' \where total' = 0 \end{{schema}}
              \begin{{schema}}{{Add}} \Delta Counter \\ amount? : \nat \where {step} \end{{schema}}
              \begin{{schema}}{{Read}} \Xi Counter \\ shown! : \num \where shown! = total \end{{schema}}"
        ),
    );
    scratch
}

/// How `Read` is reached with this total, and the exit status.
fn reach(scratch: &Scratch, total: i64) -> (serde_json::Value, Option<i32>) {
    let run = scratch.run(&format!(
        "tests counter.tex --operation Read --no-default-tactics --from-init --max-states 40 \
         --tactic dnf:total={total} --format json"
    ));
    let case = &run.json()["objectives"][0]["case"];
    (json!([case["reach"], case["path"].as_array().map(Vec::len)]), run.code)
}

#[test]
fn a_path_is_a_shortest_one() {
    let small = counter(r"0 \upto 9", r"amount? \leq 2 \\ total' = total + amount?");
    assert_eq!(reach(&small, 0), (json!(["reached", 0]), Some(0)));
    assert_eq!(reach(&small, 7), (json!(["reached", 4]), Some(0)));
    let open = counter(r"\nat", "total' = total + amount?");
    assert_eq!(reach(&open, 9), (json!(["reached", 1]), Some(0)));
    assert_eq!(reach(&open, 5000), (json!(["reached", 1]), Some(0)));
}

#[test]
fn no_path_is_told_from_no_path_found() {
    let even = r"amount? \leq 1 \\ total' = total + 2 * amount?";
    assert_eq!(reach(&counter(r"0 \upto 9", even), 7), (json!(["unreachable", null]), Some(0)));
    assert_eq!(reach(&counter(r"\num", even), -2), (json!(["unreachable", null]), Some(0)));
    assert_eq!(reach(&counter(r"\nat", even), 1000), (json!(["undecided", null]), Some(3)));
}

#[test]
fn a_path_takes_no_step_that_a_test_cannot_steer() {
    let loose = counter(r"0 \upto 9", r"amount? = 1 \\ total' > total");
    assert_eq!(reach(&loose, 3), (json!(["undecided", null]), Some(3)));
}

#[test]
fn scenarios_from_init_start_there_and_pass() {
    let gherkin =
        verified(&Scratch::with("tests/models/bank.tex"), "bank.tex --from-init", "bank.tex");
    let givens = gherkin.lines().map(str::trim).filter(|line| line.starts_with("Given"));
    assert_eq!(givens.unique().collect_vec(), ["Given the credit is 2"]);
    let savings = Scratch::with("tests/models/savings.tex");
    let gherkin = verified(&savings, "savings.tex --operation Open --from-init", "savings.tex");
    assert!(gherkin.contains("no calls lead there"), "{gherkin}");
}

#[test]
fn a_scenario_covers_only_what_it_is_sure_to_test() {
    let scratch = counter(r"0 \upto 9", r"amount? \leq 4 \\ total' = total + amount?");
    scratch.write(
        "own.feature",
        "Feature: Adding
           Scenario: Any start
             Given the total is less than 3
             When the clerk adds 4
             Then the total should be at least 4
           Scenario: Twice
             Given the total is 5
             When the clerk adds 4
             And the clerk adds 1
             Then it should be refused",
    );
    let leaves = objectives(&scratch, &["counter.tex", "--scenarios", "own.feature"]);
    let covered = leaves.iter().filter(|leaf| leaf["covered_by"].is_string());
    let covered =
        covered.map(|leaf| format!("{}: {}", text(&leaf["covered_by"]), text(&leaf["predicate"])));
    assert_eq!(
        covered.collect_vec(),
        [
            "Any start: amount? = 4",
            "Twice: total + amount? = 9",
            "Any start: total + amount? > 0 ∧ total + amount? < 9",
            "Twice: total > 0 ∧ amount? > 0",
            "Twice: total + amount? = 10",
        ]
    );
    let gherkin =
        verified(&scratch, "counter.tex --scenarios own.feature --missing", "counter.tex");
    assert!(gherkin.contains("When the clerk adds 0\n"), "{gherkin}");
    assert!(!gherkin.contains("Add when the amount is 4"), "{gherkin}");
}

#[test]
fn the_missing_scenarios_complete_the_coverage() {
    let scratch = Scratch::with("tests/cases/bank");
    let [all, missing] = ["", "--missing"]
        .map(|flag| scratch.run(&format!("tests bank --format gherkin {flag}")).exits(0).stdout);
    assert!(missing.len() < all.len());
    scratch.write("more.feature", missing);
    let run = scratch.run("tests bank --scenarios more.feature --missing --format gherkin");
    assert!(!run.exits(0).says("and miss 0.").stdout.contains("Scenario"));
}

#[test]
fn a_path_is_found_among_many_operations() {
    let operation =
        |name: String, predicate: &str| format!(r"\also {name} \defs [\Delta S | {predicate}]");
    let resets = |count| {
        (0..count)
            .map(|at| operation(format!("Reset{at}"), r"total' = 0 \land key' = key"))
            .join("")
    };
    let useful = [
        operation("Add".into(), r"key = 1 \land total' = total + 1 \land key' = key"),
        operation("Unlock".into(), r"key' = 1 \land total' = total"),
    ];
    // First the nearest operations are enough, and then they are not.
    for operations in [useful.concat() + &resets(100), resets(30) + &useful.concat()] {
        let scratch = Scratch::new();
        scratch.write(
            "counter.tex",
            format!(
                r"\begin{{zed}} S \defs [total, key : 0 \upto 9] \also Init \defs [S' | total' = key' = 0]
                  {operations} \also Read \defs [\Xi S] \end{{zed}}"
            ),
        );
        let run = scratch.run(
            "tests counter.tex --operation Read --no-default-tactics --from-init --max-states 1 \
             --tactic dnf:total=2 --format json",
        );
        let path = &run.json()["objectives"][0]["case"]["path"];
        assert_eq!(path.as_array().map(Vec::len), Some(3), "{path}");
    }
}
