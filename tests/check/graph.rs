//! `check --graph`.

use pretty_assertions::assert_eq;

use crate::common::Scratch;

#[test]
fn the_graph_is_projected_on_words_by_default() {
    let run = Scratch::with("tests/models/bank.tex").run("check bank.tex --graph mermaid").exits(0);
    let expected = r#"stateDiagram-v2
  %% State graph by gherkinz
  state "kind = fresh" as s0
  [*] --> s0
  state "kind = saving" as s1
  state "kind = cheque" as s2
  s0 --> s1: SwitchToSaving
  s0 --> s2: SwitchToCheque
  s1 --> s1: Deposit, Withdraw, GainInterest, DayPass
  s1 --> s2: SwitchToCheque
  s2 --> s1: SwitchToSaving
  s2 --> s2: Deposit, Withdraw, DayPass
"#;
    assert_eq!(run.stdout, expected);
}

#[test]
fn a_file_takes_its_format_from_its_name() {
    let scratch = Scratch::with("tests/models/bank.tex");
    for _ in 0..2 {
        scratch
            .run("check bank.tex --graph g.dot --project operations_today")
            .exits(0)
            .prints("241");
    }
    assert_eq!(scratch.read("g.dot").matches("[label=\"operationsToday = ").count(), 6);
    scratch
        .run("check bank.tex --graph g.dot --project age")
        .exits(2)
        .says("credit, operationsToday");
}

#[test]
fn another_file_is_not_overwritten() {
    let scratch = Scratch::with("tests/models/bank.tex");
    scratch.write("notes.md", "mine").run("check bank.tex --graph notes.md").exits(2);
    assert_eq!(scratch.read("notes.md"), "mine");
}

#[test]
fn a_graph_with_notes_around_it_is_not_overwritten() {
    let scratch = Scratch::with("tests/models/bank.tex");
    for name in ["g.md", "g.dot", "g.mmd"] {
        let command = format!("check bank.tex --graph {name}");
        scratch.run(&command).exits(0);
        scratch.run(&command).exits(0);
        let annotated = scratch.read(name) + "The states of our bank.\n";
        scratch.write(name, &annotated).run(&command).exits(2).says("not overwritten");
        assert_eq!(scratch.read(name), annotated);
    }
}

#[test]
fn the_default_graph_is_small_enough_to_draw() {
    let scratch = Scratch::with("features/cash-machine.feature");
    let run = scratch.run("check cash-machine.feature --graph").exits(0).says("share a box");
    assert!(run.stdout.lines().count() < 20, "{}", run.stdout);
    let run = scratch.run("check cash-machine.feature --graph --project balance").exits(0);
    assert!(run.says("too large to draw").stdout.lines().count() > 500);
}
