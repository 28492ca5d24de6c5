use pretty_assertions::assert_eq;

use crate::common::Scratch;
use crate::{ACCOUNT, SPEC, starter};

#[test]
fn the_starter_model_drafts_verifies_and_checks() {
    let scratch = starter();
    scratch.run("generate").exits(0);
    scratch.run(&format!("verify --spec {SPEC}")).exits(0);
    assert_eq!(scratch.run("check --format json").exits(0).json()["states"], 101);
}

#[test]
fn init_leaves_what_is_there_alone() {
    let scratch = Scratch::new();
    scratch.write("project/features/mine.feature", "mine").run("init project").exits(0);
    assert!(!scratch.path("project").join(ACCOUNT).exists());
    scratch.write("project/gherkinz.toml", "# mine").run("init project").exits(2);
    assert_eq!(scratch.read("project/gherkinz.toml"), "# mine");
}

#[test]
fn completions_and_manual_pages_know_the_options() {
    let scratch = Scratch::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        scratch.run(&format!("completions {shell}")).exits(0).prints("keep-going");
    }
    scratch.run("man").exits(0).prints(".TH gherkinz 1").prints("Exit status");
    scratch.run("man --dir man1").exits(0);
    assert!(scratch.read("man1/gherkinz-generate.1").contains(r"keep\-going"));
}
