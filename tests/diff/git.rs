//! `diff --base`, in scratch repositories.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::common::{Run, Scratch};
use crate::{TILL, changes, kinds, text};

const FILE: &str = "features/till.feature";
const REFUND: &str = "Feature: Refunds\n  @T-9\n  Scenario: Emptying\n    \
    When the clerk resets the till\n    Then set the balance to 0\n";

fn repository() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(FILE, TILL).commit();
    scratch
}

/// The report for a change to the work tree, once its witnesses have been verified.
#[track_caller]
fn after(scratch: &Scratch, change: impl FnOnce(&Scratch) -> &Scratch) -> Value {
    scratch.run("generate features -o old.tex").exits(0);
    change(scratch).run("generate features -o new.tex").exits(0);
    let report = scratch.run("diff --base HEAD --format json").exits(0).json();
    scratch.witnesses_hold(&report, ["old.tex", "new.tex"]);
    report
}

#[track_caller]
fn edited(old: &str, new: &str) -> Value {
    after(&repository(), |scratch| scratch.edit(FILE, old, new))
}

#[test]
fn a_changed_limit() {
    let report = edited("at most 5", "at most 7");
    assert_eq!(kinds(&report["changes"]), ["Withdraw now-allows"]);
    let change = &report["changes"][0];
    assert!(text(&change["message"]).contains("where the amount is more than 5"), "{change:#}");
    assert_eq!((&change["passes_on"], &change["reachable"]), (&json!("new"), &json!(true)));
    assert_eq!(report["tags"], json!(["T-3"]));
    assert_eq!(report["schemas"][0]["name"], "Withdraw");
    assert!(text(&report["schemas"][0]["diff"]).contains("- │ amount? ≤ 5\n+ │ amount? ≤ 7\n"));
    assert_eq!(report["refinement"]["old_refines_new"], json!({ "holds": true, "trace": null }));
    let trace = text(&report["refinement"]["new_refines_old"]["trace"]);
    assert_eq!(trace.matches("When ").count(), 2, "{trace}");
}

#[test]
fn a_new_refusal_of_what_was_allowed() {
    let refusal = "And the amount is at most 7\n    Then add the amount to the balance\n\
        \n  @T-4\n  Scenario: Too much cash\n    \
        When the customer deposits an amount\n    And the amount is more than 7\n    \
        Then she should get a \"too much\" error";
    let report = edited("Then add the amount to the balance", refusal);
    assert_eq!(kinds(&report["changes"])[0], "Deposit no-longer-allows");
    assert!(text(&report["changes"][0]["message"]).contains("too much"), "{report:#}");
    assert!(text(&report["changes"][0]["witness"]).contains("and fails on the"));
    assert_eq!(report["tags"], json!(["T-2", "T-4"]));
}

#[test]
fn a_new_refusal_where_there_was_no_outcome() {
    let refusal = "\n  Scenario: Too much\n    When the customer withdraws an amount\n    \
        And the amount is more than 5\n    Then she should get a \"too much\" error\n";
    let report = after(&repository(), |scratch| scratch.write(FILE, format!("{TILL}{refusal}")));
    assert_eq!(kinds(&report["changes"]), ["Withdraw now-refuses", "type"]);
}

#[test]
fn a_removed_guard() {
    let report = edited("    And the amount is at most 5\n", "");
    assert_eq!(kinds(&report["changes"]), ["Withdraw now-allows"]);
}

#[test]
fn a_weakened_state_invariant() {
    let report = edited("between 0 and 20", "between 0 and 30");
    assert_eq!(kinds(&report["changes"]), ["Deposit now-allows", "state-invariant-weaker"]);
    assert!(changes(&report).iter().all(|change| change["passes_on"] == "new"));
}

#[test]
fn a_weakened_and_a_strengthened_invariant_property() {
    let report = edited("at most 12", "at most 13");
    assert_eq!(kinds(&report["changes"]), ["invariant-weaker"]);
    assert!(text(&report["changes"][0]["message"]).ends_with("where the balance is 13."));
    assert_eq!(report["tags"], json!(["T-1"]));
    assert_eq!(kinds(&edited("at most 12", "at most 11")["changes"]), ["invariant-stronger"]);
}

#[test]
fn another_start() {
    let report = edited("the balance is 0", "the balance is 3");
    assert_eq!(kinds(&report["changes"]), ["init-changed", "init-changed"]);
    assert_eq!(report["refinement"]["new_refines_old"]["holds"], false);
}

#[test]
fn a_pure_rewording() {
    for (old, new) in [("at most 5", "less than 6"), ("Taking out", "Cash"), ("amount", "sum")] {
        let report = edited(old, new);
        assert_eq!(report["changes"], json!([]), "{new}");
        assert!(text(&report["summary"]).starts_with("No change in behaviour"));
    }
}

#[test]
fn a_renamed_file() {
    let scratch = repository();
    scratch.git("mv features/till.feature features/cash.feature");
    for paths in ["", "features/cash.feature"] {
        scratch.run(&format!("diff --base HEAD {paths}")).exits(0).prints("the Z is the same");
    }
}

#[test]
fn a_deleted_file() {
    let scratch = Scratch::new();
    scratch.write(FILE, TILL).write("features/z.feature", REFUND).commit();
    let report = after(&scratch, |scratch| {
        scratch.git("rm -q features/z.feature");
        scratch
    });
    assert_eq!(kinds(&report["changes"]), ["Reset operation-removed"]);
    assert_eq!(report["tags"], json!(["T-9"]));
    scratch.git("rm -q features/till.feature");
    scratch.run("diff --base HEAD").exits(0).prints("The model is gone, with its 3 operations.");
}

#[test]
fn a_first_commit_with_no_model() {
    let scratch = Scratch::new();
    scratch.write("README", "").commit();
    scratch.run("diff --base HEAD").exits(2).says("features is neither here nor in HEAD");
    let report = scratch.write(FILE, TILL).run("diff --base HEAD --format json").exits(0).json();
    assert_eq!(kinds(&report["changes"]), ["Deposit operation-added", "Withdraw operation-added"]);
}

#[test]
fn a_shallow_clone() {
    let origin = repository();
    origin.edit(FILE, "at most 5", "at most 7").commit();
    let clone = Scratch::new();
    clone.git(&format!("clone -q --depth 1 --no-local {} .", origin.path("").display()));
    clone.run("diff --base HEAD").exits(0).prints("No change in behaviour");
    clone.run("diff --base HEAD^").exits(2).says("this shallow clone has no commit `HEAD^`");
    clone.git("fetch -q --deepen 1");
    clone.run("diff --base HEAD^ --exit-code").exits(1).prints("Withdraw now allows");
}

#[test]
fn the_work_tree_and_the_index_are_left_alone() {
    let scratch = repository();
    scratch.edit(FILE, "at most 5", "at most 7").git("add -A");
    scratch.edit(FILE, "at most 7", "at most 3");
    let state = || (std::fs::read(scratch.path(".git/index")).ok(), scratch.read(FILE));
    let (status, before) = (scratch.git("status --porcelain"), state());
    let mut below = scratch.command(&["diff", "--base", "HEAD", "."]);
    Run::of(below.current_dir(scratch.path("features"))).exits(0).prints("no longer allows");
    assert_eq!((state(), scratch.git("status --porcelain")), (before, status));
}

#[test]
fn each_side_has_its_own_configuration() {
    let scratch = Scratch::new();
    let config = "[models.till]\npaths = \"a.feature\"\n[models.gone]\npaths = \"c.feature\"\n";
    scratch
        .write("a.feature", TILL)
        .write("c.feature", TILL)
        .write("gherkinz.toml", config)
        .commit();
    scratch.git("mv a.feature b.feature");
    scratch.write("gherkinz.toml", "[models.till]\npaths = \"b.feature\"\ntags = \"not @T-3\"\n");
    let report = scratch.run("diff --base HEAD --format json").exits(0).json();
    assert_eq!(kinds(&report["models"][0]["changes"]), ["Withdraw operation-removed"]);
    assert!(text(&report["models"][1]["summary"]).starts_with("The model is gone"));
}

#[test]
fn a_specification_is_compared_with_its_commit() {
    let scratch = Scratch::with("tests/models/bank.tex");
    scratch.commit().edit("bank.tex", "amountLimit = 6", "amountLimit = 5");
    scratch.run("diff --base HEAD bank.tex").exits(0).prints("amountLimit is now 5, and was 6");
}

#[cfg(unix)]
#[test]
fn links_and_hidden_files_are_read_as_in_the_work_tree() {
    let scratch = Scratch::new();
    scratch.write("shared/till.feature", TILL).write("features/.draft/z.feature", REFUND);
    for (target, link) in [("../shared", "features/shared"), (".", "features/again")] {
        std::os::unix::fs::symlink(target, scratch.path(link)).expect("a link");
    }
    scratch.commit().run("diff --base HEAD").exits(0).prints("the Z is the same");
}

#[test]
fn a_base_that_cannot_be_read_is_undecided() {
    let scratch = Scratch::new();
    scratch.write(FILE, TILL.replace("Scenario: Start", "Scenario Start")).commit();
    scratch.write(FILE, TILL).run("diff --base HEAD").exits(3).prints("HEAD:features/till.feature");
}

#[test]
fn slips_are_named() {
    let scratch = Scratch::new();
    scratch.write(FILE, TILL).run("diff features").exits(2).says("give two paths");
    scratch.run("diff --base HEAD").exits(2).says("--base needs a git repository");
    scratch.commit().run("diff --base mian").exits(2).says("there is no commit `mian`");
    scratch.run("diff --base HEAD faetures").exits(2).says("faetures is neither here nor in HEAD");
}
