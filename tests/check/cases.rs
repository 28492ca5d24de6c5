//! The known results of the sample models.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::common::Scratch;
use crate::{calls, column};

#[test]
fn the_bank_has_the_same_states_as_features_and_as_z() {
    for (path, name) in [("tests/cases/bank", "bank"), ("tests/models/bank.tex", "bank.tex")] {
        let json = Scratch::with(path).run(&format!("check {name} --format json")).exits(0).json();
        let facts = ["states", "transitions", "complete", "findings"].map(|key| json[key].clone());
        assert_eq!(facts, [json!(241), json!(2192), json!(true), json!([])], "{name}");
    }
}

#[test]
fn the_banks_invariant_is_proved_and_its_type_limits_are_listed() {
    let run = Scratch::with("tests/cases/bank").run("check bank").exits(0);
    run.prints("The invariant is proved").prints("Calls that only a type stops").prints("Deposit");
}

#[test]
fn sharing_with_a_stranger_breaks_the_savings_invariant() {
    let run = Scratch::with("tests/models/savings.tex").run("check savings.tex --format json");
    assert_eq!(calls(&run.clone().exits(1)), ["Join", "Share"]);
    assert_eq!(column(&run, "findings", "predicates")[0], json!(["dom holds ⊆ dom nameOf"]));
}

#[test]
fn receiving_a_book_on_loan_breaks_the_librarys_invariant() {
    let scratch = Scratch::with("tests/cases/library.feature");
    let run = scratch.run("check library.feature --format json").exits(1);
    let mut calls = calls(&run);
    calls[..2].sort_by_key(ToString::to_string);
    assert_eq!(calls, ["Join", "Receive", "Borrow", "Receive"]);
    assert_eq!(run.json()["diagnostics"][0]["places"][0]["line"], 10);
}

#[test]
fn a_trace_is_a_scenario_that_the_model_passes() {
    let scratch = Scratch::with("tests/models/savings.tex");
    scratch
        .copy("tests/cases/library.feature")
        .run("generate library.feature -o library.tex")
        .exits(0);
    for (model, spec) in [("savings.tex", "savings.tex"), ("library.feature", "library.tex")] {
        let json = scratch.run(&format!("check {model} --format json")).exits(1).json();
        let scenario = json["findings"][0]["scenario"].as_str().expect("a scenario");
        scratch.write("trace.feature", format!("Feature: Trace\n{scenario}"));
        scratch.run(&format!("verify trace.feature --spec {spec}")).exits(0).prints("1 pass");
    }
}

#[test]
fn the_triangle_gives_each_verdict() {
    let scratch = Scratch::with("tests/models");
    let command = "verify models/triangle.feature --spec models/triangle.tex";
    let verdicts =
        column(&scratch.run(&format!("{command} --format json")), "scenarios", "verdict");
    assert_eq!(verdicts, ["pass", "under-specified", "contradicted", "outside-precondition"]);
    let run = scratch.run(command).exits(1);
    run.prints("shape' = scalene").prints("`base? > 0` is false with base? = 0");
}

#[test]
fn the_banks_scenarios_pass_on_the_hand_written_bank() {
    let scratch = Scratch::with("tests/cases/bank");
    let run =
        scratch.copy("tests/models/bank.tex").run("verify bank --spec bank.tex --format json");
    assert_eq!(column(&run.clone().exits(0), "scenarios", "verdict"), ["pass"; 7]);
    assert_eq!(run.json()["uncovered"], json!([]));
    assert_eq!(run.json()["check"]["properties"][0]["status"], "proved");
}

#[test]
fn a_constant_function_on_all_numbers_is_applied_where_it_is_used() {
    let scratch = Scratch::new();
    scratch.write(
        "squares.tex",
        r"\begin{axdef} square : \num \fun \num \where square = (\lambda n : \num @ n * n) \end{axdef}
\begin{zed}
  S \defs [x : 0 \upto 300] \also
  Init \defs [S' | x' = 2] \also
  Step \defs [\Delta S | x' = square~x \lor x' = 2]
\end{zed}",
    );
    // The states are 2, 4, 16 and 256.
    assert_eq!(scratch.run("check squares.tex --format json").exits(0).json()["states"], 4);
}
