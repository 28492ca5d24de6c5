//! `verify`, on the bank and on edits of it.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::column;
use crate::common::{Run, Scratch};

fn bank() -> Scratch {
    let scratch = Scratch::with("tests/cases/bank");
    scratch.copy("tests/models/bank.tex");
    scratch
}

fn verify(scratch: &Scratch) -> Run {
    scratch.run("verify bank --spec bank.tex --format json")
}

#[test]
fn a_conditional_scenario_is_told_the_step_that_makes_it_pass() {
    let scratch = bank();
    scratch.edit("bank/money.feature", "Given the kind is cheque\n    And", "Given");
    let (run, missing) = (verify(&scratch).exits(1), "Given the kind is not \"fresh\"");
    assert_eq!(column(&run, "scenarios", "verdict")[2], "conditional");
    assert_eq!(column(&run, "scenarios", "missing")[2], json!([missing]));
    scratch.edit("bank/money.feature", "Given the credit", &format!("{missing}\nAnd the credit"));
    verify(&scratch).exits(0);
}

#[test]
fn a_stated_rule_is_held_to_every_value() {
    let scratch = bank();
    scratch.edit("bank.tex", "2 * credit", r"\IF credit = 7 \THEN 15 \ELSE 2 * credit");
    verify(&scratch).exits(1).prints("credit' = 15, credit = 7");
}

#[test]
fn operations_that_no_scenario_calls_are_listed() {
    let run =
        bank().run("verify bank/account.feature bank/upkeep.feature --spec bank.tex --format json");
    assert_eq!(
        column(&run.exits(0), "uncovered", "operation"),
        ["Deposit", "Withdraw", "GainInterest"]
    );
}

#[test]
fn the_features_invariant_and_initial_state_are_put_to_the_specification() {
    let scratch = bank();
    scratch.edit("bank.tex", "credit' = 2 \\\\", "credit' = 3 \\\\");
    let run = verify(&scratch).exits(1).prints("`Init` allows `credit = 3`");
    assert_eq!(run.json()["check"]["findings"][0]["kind"], "invariant");
    scratch.run("verify bank --spec bank.tex --scenarios-only").exits(0);
}

#[test]
fn a_noun_that_matches_nothing_gets_a_suggestion_and_an_alias_mends_it() {
    let scratch = bank();
    scratch.edit("bank/money.feature", "the credit is 12", "the credti is 12");
    verify(&scratch).exits(2).says("credit");
    scratch.write("gherkinz.toml", "[vocabulary.nouns]\ncredti = \"credit\"\n");
    verify(&scratch).exits(0);
}

#[test]
fn junit_has_a_test_for_each_scenario() {
    let scratch = Scratch::with("tests/models");
    let run =
        scratch.run("verify models/triangle.feature --spec models/triangle.tex --format junit");
    run.exits(1).prints("tests=\"4\"").prints("failures=\"3\"");
}

#[test]
fn a_specification_must_be_named() {
    bank().run("verify bank").exits(2).says("--spec");
}

#[test]
fn otherwise_means_outside_the_other_scenarios_rules() {
    let verify = |most: u8| {
        let scratch = crate::with_z(&[
            r"S \defs [level : \nat]",
            r"Init \defs [S' | level' = 0]",
            &format!(r"Fill \defs [\Delta S | level < {most} \land level' = level + 1]"),
        ]);
        let feature = "Feature: Tank
            Scenario: Room left
              Given the level is less than 5
              When the user fills
              Then add 1 to the level
            Scenario: Full
              Given no other scenario applies
              When the user fills
              Then it should be refused";
        let run =
            scratch.write("f.feature", feature).run("verify f.feature --spec m.tex --format json");
        column(&run, "scenarios", "verdict")
    };
    assert_eq!(verify(5), ["pass", "pass"]);
    assert_eq!(verify(6), ["pass", "conditional"]);
}

#[test]
fn the_one_false_step_among_many_about_the_start_is_named() {
    let scratch = bank();
    let steps: String = (0..30).map(|at| format!("    * the credit is not {at}\n")).collect();
    scratch
        .write("start.feature", format!("Feature: Start\n  @initial\n  Scenario: Many\n{steps}"));
    let run = scratch.run("verify start.feature --spec bank.tex").exits(1);
    assert_eq!(run.stdout.matches("`Init` allows").count(), 1, "{}", run.stdout);
    run.prints("`Init` allows `credit = 2`");
}
