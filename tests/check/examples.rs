//! The example models in `features/`.

use crate::common::Scratch;

fn examples() -> Scratch {
    let scratch = Scratch::with("features");
    scratch.copy("specs").copy("gherkinz.toml");
    scratch
}

#[test]
fn the_specs_are_current() {
    examples().run("generate --check").exits(0);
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
