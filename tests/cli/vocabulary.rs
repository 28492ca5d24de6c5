//! Every scenario that gherkinz writes is in the team's steps, not in what they are read as.

use crate::common::Scratch;

const FEATURE: &str = "Feature: Till
  @types
  Scenario: Types
    * the total is between 0 and 20
    * the amount is between 1 and 9
  @initial
  Scenario: Start
    * the total is 0
  @invariant
  Scenario: Not too much
    * the total is at most 12
  Scenario: One sale
    Given the drawer holds 5
    When she rings up 3
    Then the till shows 8
  Scenario: Another
    Given the drawer holds 1
    When she rings up 6
    Then the till shows 7
";

fn till() -> Scratch {
    let scratch = Scratch::new();
    let vocabulary = "[vocabulary.steps]
        'the drawer holds {int}' = 'the total is {1}'
        'the till shows {int}' = 'the total is {1}'
        'she rings up {int}' = 'the clerk enters {1}'";
    scratch.write("gherkinz.toml", vocabulary).write("features/till.feature", FEATURE);
    scratch
}

#[test]
fn traces_witnesses_questions_and_tests_keep_the_teams_steps() {
    let scratch = till();
    scratch
        .write("new.feature", FEATURE.replace("1 and 9", "1 and 8"))
        .write("walk", "random 2\nwalk");
    for command in [
        "check",
        "find --where total=15 --path",
        "animate --script walk",
        "diff features new.feature",
        "questions",
        "tests --format gherkin",
    ] {
        let run =
            scratch.run(command).prints("Given the drawer holds ").prints("When she rings up ");
        for foreign in ["clerk", "Given the till", "Then the drawer", "Then the total is"] {
            assert!(!run.stdout.contains(foreign), "{command}:\n{}", run.stdout);
        }
    }
}

#[test]
fn a_restored_trace_passes() {
    let scratch = till();
    let report = scratch.run("check --format json").exits(1).json();
    let trace = report["findings"][0]["scenario"].as_str().unwrap();
    assert!(trace.contains("Then the till shows 13"), "{trace}");
    scratch.write("trace.feature", format!("Feature: Trace\n{trace}")).run("generate -o till.tex");
    scratch.run("verify trace.feature --spec till.tex").exits(0).prints("1 pass");
}

#[test]
fn a_step_that_is_read_under_another_keyword_is_not_used() {
    let scratch = till();
    scratch.edit("gherkinz.toml", "shows {int}' = 'the", "shows {int}' = 'Then the");
    scratch.edit("features/till.feature", "the drawer holds", "the total is");
    scratch.run("check").prints("Given the total is 0").prints("Then the till shows 13");
}

#[test]
fn the_animator_takes_the_teams_step() {
    till().run_with_input(&["animate"], "she rings up 4\nexpect the till shows 4").exits(0);
}
