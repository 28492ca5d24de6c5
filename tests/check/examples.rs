//! The example models in `features/`.

use pretty_assertions::assert_eq;

use crate::common::Scratch;
use crate::{calls, column};

fn examples() -> Scratch {
    let scratch = Scratch::with("features");
    scratch.copy("specs").copy("gherkinz.toml");
    scratch
}

#[test]
fn each_passes_check_with_no_finding() {
    let json = examples().run("check --format json").exits(0).json();
    for model in json["models"].as_array().expect("several models") {
        assert_eq!(model["complete"], true, "{model:#}");
        assert_eq!(model["findings"], serde_json::json!([]), "{model:#}");
    }
}

#[test]
fn each_scenario_passes_on_its_spec() {
    examples().run("verify").exits(0);
}

/// Removes one step, and expects the first finding to be of this kind after these calls.
#[track_caller]
fn without(model: &str, step: &str, kind: &str, trace: &[&str]) {
    let scratch = examples();
    scratch.edit(&format!("features/{model}.feature"), &format!("And {step}\n"), "\n");
    let run = scratch.run(&format!("check --model {model} --format json")).exits(1);
    assert_eq!(column(&run, "findings", "kind")[0], kind);
    assert_eq!(calls(&run), trace);
}

#[test]
fn a_pump_with_no_lockout_gives_two_doses_in_a_row() {
    let trace = ["Start", "RequestDose", "RequestDose"];
    without("infusion-pump", "the lockout is less than 1", "always", &trace);
}

#[test]
fn a_pump_with_no_limit_overdoses() {
    let dose_and_wait = [&["RequestDose"][..], &["Tick"; 10]].concat();
    let trace = [&["Start"][..], &dose_and_wait, &dose_and_wait, &["RequestDose"]].concat();
    let step = "the dose is at most the period limit minus the total";
    without("infusion-pump", step, "invariant", &trace);
}

#[test]
fn an_interlocking_that_ignores_locks_sets_conflicting_routes() {
    let step = "no track of the route is in the locked tracks";
    without("interlocking", step, "invariant", &["SetRoute", "SetRoute"]);
}

#[test]
fn an_interlocking_that_ignores_trains_clears_a_signal_into_one() {
    let step = "no track of the route is in the occupied tracks";
    let trace = ["SetRoute", "ClearSignal", "Enter", "ClearSignal"];
    without("interlocking", step, "invariant", &trace);
}
