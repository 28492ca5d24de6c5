use pretty_assertions::assert_eq;

use crate::common::Scratch;
use crate::{ACCOUNT, starter};

#[test]
fn each_step_has_a_reading_even_when_others_fail() {
    let feature = "Feature: Machine
  Scenario: Paying
    Given the machine contains enough money
    And the credit is 4
    When the customer pays 3
    Then the credit shuold be 7
";
    let scratch = Scratch::new();
    let json =
        scratch.write("m.feature", feature).run("explain m.feature --format json").exits(2).json();
    let steps = json["steps"].as_array().unwrap();
    let statuses: Vec<_> = steps.iter().map(|step| &step["status"]).collect();
    assert_eq!(statuses, ["named-fact", "understood", "understood", "error"]);
    assert_eq!((&steps[1]["file"], &steps[1]["line"]), (&"m.feature".into(), &4.into()));
    assert_eq!([&steps[1]["text"], &steps[1]["reading"]], ["the credit is 4", "credit = 4"]);
    assert_eq!(json["diagnostics"][0]["places"][0]["line"], 6);
    scratch.run("explain m.feature").exits(2).prints("credit = 4").says("m.feature:6");
}

#[test]
fn fol_gives_one_formula_for_each_scenario() {
    let run = starter().run("explain --format fol").exits(0);
    let run = run.prints("∃ amount?, balance • balance = 10 ∧ amount? = 30 ⇒ balance' = 40\n");
    assert_eq!(run.stdout.matches('∃').count(), 4);
}

#[test]
fn fol_keeps_the_calls_of_one_scenario_apart() {
    let scratch = starter();
    scratch.edit(ACCOUNT, "deposits 30", "deposits 25\n    And the customer deposits 5");
    let run = scratch.run("explain --format fol").exits(0);
    run.prints("∃ amount?₁, amount?₂, balance • balance = 10 ∧ amount?₁ = 25 ∧ amount?₂ = 5 ⇒ balance'' = 40\n");
}

#[test]
fn a_specification_has_no_steps_to_explain() {
    Scratch::with("tests/models/bank.tex")
        .run("explain bank.tex")
        .exits(2)
        .says("takes feature files");
}
