//! `gherkinz animate`, driven through standard input.

mod common;

use common::{Run, Scratch};

fn animate(model: &str, commands: &str) -> Run {
    let name = model.rsplit('/').next().unwrap_or(model);
    Scratch::with(model).run_with_input(&["animate", name], commands)
}

fn bank(commands: &str) -> Run {
    animate("tests/models/bank.tex", commands)
}

fn savings(commands: &str) -> Run {
    animate("tests/models/savings.tex", commands)
}

#[test]
fn a_session_shows_states_calls_and_reasons() {
    let run = bank("why Deposit\nSwitchToCheque\nDeposit\n2\nwalk").exits(0);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn inputs_are_given_in_order_by_name_or_by_a_predicate() {
    for call in [
        "Deposit 5",
        "deposit amount=5",
        "call Deposit amount? = 5",
        "Deposit where credit' = 7",
        "Deposit credit'=7",
    ] {
        bank(&format!("SwitchToCheque\n{call}\nexpect credit=7 kind=cheque")).exits(0);
    }
}

#[test]
fn a_script_stops_at_its_first_failure() {
    let run = bank("SwitchToCheque\nWithdraw 2\nwalk").exits(1);
    let run =
        run.says("no such call of Withdraw is enabled").says("amount? < credit").says("credit = 2");
    assert!(!run.stdout.contains("Scenario"));
    bank("expect credit > 2").exits(1).says("credit = 2");
}

#[test]
fn a_faulty_command_says_what_to_write() {
    for (command, hint) in [
        ("Depsit 5", "the operations are Deposit"),
        ("Deposit many", "write a number"),
        ("Deposit 1 2", "the inputs are amount?"),
        ("set kind=gold", "write one of fresh, cheque, saving"),
        ("set colour=1", "write one of credit"),
        ("undo twice", "write `undo [N]`"),
        ("walk on", "write `walk`"),
        ("save", "write `save FILE [TITLE]`"),
        ("9", "`state` lists the calls"),
        ("random 100001", "limited to 100000"),
        ("run other", "cannot"),
    ] {
        bank(command).exits(2).says(hint);
    }
}

#[test]
fn undo_takes_back_calls_and_jumps() {
    bank("SwitchToSaving\nGainInterest\nset credit=9\nexpect credit=9 kind=saving\nundo\nexpect credit=4\nundo 5\nexpect kind=fresh")
        .exits(0)
        .says("nothing more to undo");
}

#[test]
fn moves_run_backward_undirected_and_from_init() {
    bank("start credit=8 kind=saving operationsToday=3\nback GainInterest\nexpect credit=4 operationsToday=2").exits(0);
    bank("start credit=7\nback GainInterest").exits(1).says("leads here");
    bank("any Withdraw 5 where credit' = 15\nexpect credit=15\nwalk")
        .exits(0)
        .prints("the credit is 20");
    bank("start credit=7 kind=cheque operationsToday=2\nreach\nwalk")
        .exits(0)
        .prints(r#"the kind is "fresh""#);
    bank("set credit=3\nreach").exits(1).says("no walk from Init");
    bank("set credit=21").exits(1).says("credit < creditLimit");
}

#[test]
fn next_tries_each_outcome_of_a_loose_operation_once() {
    let run = animate("tests/models/triangle.tex", "Classify 1 2 2\nnext\nnext\nnext\nnext");
    let run = run.exits(1).says("no other solution");
    for shape in ["equilateral", "isosceles", "scalene"] {
        assert_eq!(run.stdout.matches(shape).count(), 1, "{}", run.stdout);
    }
}

#[test]
fn a_broken_invariant_is_a_finding() {
    savings("Join p=Ada a=A name=N\nShare Ada Bo A")
        .exits(1)
        .says("Bo is PERSON2")
        .prints("Invariant is broken");
    savings("random 500").exits(1).says("stopped at a broken property");
    savings("Join p=PERSON3").exits(2).says("--size PERSON=N");
}

#[test]
fn a_state_prints_as_z_that_reads_back_and_as_a_diagram() {
    let run =
        savings("set funds={ACCOUNT1 ↦ 5}\nstate mermaid\nstate z").exits(0).prints("flowchart");
    let z = run.stdout.trim_end().lines().last().unwrap();
    savings(&format!("start {z}\nexpect funds~ACCOUNT1 = 5")).exits(0);
}

#[test]
fn what_is_too_large_to_work_out_is_undecided() {
    let huge = "credit * 9223372036854775807 > 0";
    bank(&format!("expect {huge}")).exits(3);
    bank(r"expect credit \div operationsToday > 0").exits(1);
    let scratch = Scratch::new();
    let tex = format!(
        r"\begin{{zed}} S \defs [credit : \nat] \also Init \defs [S' | credit' = 2] \also
        Invariant \defs [S | {huge}] \end{{zed}}"
    );
    scratch.write("m.tex", tex).run_with_input(&["animate", "m.tex"], "").exits(3);
}

#[test]
fn a_seed_decides_the_walk() {
    let walk = |seed| {
        bank(&format!("seed {seed}\nrandom 20"))
            .exits(0)
            .stdout
            .replace(&format!("seed {seed}"), "")
    };
    assert_eq!(walk(1), walk(1));
    assert_ne!(walk(1), walk(2));
}

#[test]
fn saving_never_overwrites_another_file() {
    let scratch = Scratch::with("tests/models/bank.tex");
    scratch.write("steps", "\u{feff}# a comment\r\nsave mine.feature\r\nSwitchToSaving\r\nsave mine.feature My day\r\n");
    scratch.run("animate bank.tex --script steps").exits(0);
    let saved = scratch.read("mine.feature");
    assert!(saved.contains("Scenario: My day") && saved.contains("SwitchToSaving"));
    scratch.run("animate bank.tex --script steps").exits(2).says("already exists");
    assert_eq!(scratch.read("mine.feature"), saved);
}

#[test]
fn a_call_may_be_typed_in_the_teams_words() {
    let commands =
        "set accountBalance=$50\nThe customer withdraws $20\nexpect the account balance is $30";
    animate("tests/cases/cash-machine.feature", commands).exits(0);
    let commands =
        "\"Ada\" joins\nexpect \"Ada\" is in the members\nexpect \"Bo\" is not in the members";
    animate("tests/cases/library.feature", commands).exits(0);
}

#[test]
fn amounts_are_typed_and_shown_in_their_unit() {
    let scratch = Scratch::new();
    let pay = "Feature: Purse\nScenario: Paying\nGiven the balance is $10.00\nWhen I pay $2.50\n\
               Then subtract the amount from the balance";
    scratch.write("purse.feature", pay);
    let run = |commands| scratch.run_with_input(&["animate", "purse.feature"], commands);
    for call in ["Pay 2", "I pay $2.0", "Pay amount=$2.00"] {
        run(call).exits(0).prints("$8.00");
    }
    run("set the balance is $12.00").exits(0).prints("$12.00");
    run("set the balance is $12").exits(2).says("write them like $1.25");
    run("Pay 2.005").exits(2).says("write a number such as 1.25");
}
