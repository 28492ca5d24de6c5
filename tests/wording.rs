//! Random walks through every example model are printed as scenarios that `verify` accepts.

mod common;

use common::Scratch;

const SEEDS: u64 = 2;

/// The verdict on one saved walk for each seed, with the walk.
fn verdicts(scratch: &Scratch, model: &str, z: &str) -> Vec<(String, String)> {
    let walk = |seed| format!("init\nseed {seed}\nrandom 6\nsave walk{seed}.feature\n");
    let run =
        scratch.run_with_input(&["animate", model], &(0..SEEDS).map(walk).collect::<String>());
    // A walk may break an invariant, which is a finding.
    assert!(matches!(run.code, Some(0 | 1)), "{}", run.stderr);
    let verdict = |seed| {
        let file = format!("walk{seed}.feature");
        let run = scratch.run_args(&["verify", &file, "--spec", z, "--format", "json"]);
        let verdict = run.json()["scenarios"][0]["verdict"].as_str().unwrap_or("none").to_owned();
        (verdict, format!("{}\n{}", scratch.read(&file), run.stdout))
    };
    (0..SEEDS).map(verdict).collect()
}

#[test]
fn walks_through_hand_written_z_pass_unless_it_is_loose() {
    for (model, allowed) in [
        ("bank.tex", &["pass"][..]),
        ("triangle.tex", &["pass", "under-specified"]),
        ("savings.tex", &["pass", "under-specified"]),
    ] {
        let scratch = Scratch::with(&format!("tests/models/{model}"));
        for (verdict, walk) in verdicts(&scratch, model, model) {
            assert!(allowed.contains(&verdict.as_str()), "{walk}");
        }
    }
}

#[test]
fn walks_in_the_teams_wording_pass_and_can_join_the_features() {
    for path in ["tests/cases", "features"].map(common::models_in).concat() {
        let model = path.file_name().unwrap().to_str().unwrap().to_owned();
        let scratch = Scratch::with(path.to_str().unwrap());
        scratch.run_args(&["generate", &model, "-o", "model.tex"]).exits(0);
        for (verdict, walk) in verdicts(&scratch, &model, "model.tex") {
            assert_eq!(verdict, "pass", "{walk}");
        }
        scratch.run_args(&["generate", &model, "walk0.feature", "walk1.feature"]).exits(0);
    }
}
