use std::collections::BTreeSet;

use pretty_assertions::assert_eq;

use crate::common::{Scratch, list, text};

/// Asserts an operation's cases, whatever their names and the order of their lines.
/// A line that starts with `?` is inferred. Declarations of inputs and outputs are left out.
#[track_caller]
fn assert_cases(file: &str, operation: &str, expected: &[&[&str]]) {
    let scratch = Scratch::with(&format!("tests/cases/{file}"));
    let json = scratch.run(&format!("trace {file} --format json")).exits(0).json();
    let mut cases = std::collections::BTreeMap::<String, BTreeSet<String>>::new();
    for row in list(&json["predicates"]).iter().filter(|row| row["operation"] == operation) {
        let predicate = text(&row["predicate"]);
        let is_declaration = predicate.split_once(" ∈ ").is_some_and(|(name, set)| {
            name.ends_with(['?', '!']) && !set.starts_with(char::is_lowercase)
        });
        if !is_declaration {
            let mark = if row["origin"] == "inferred" { "? " } else { "" };
            cases
                .entry(row["schema"].to_string())
                .or_default()
                .insert(format!("{mark}{predicate}"));
        }
    }
    let expected = expected.iter().map(|case| case.iter().map(|line| (*line).to_owned()).collect());
    assert_eq!(cases.into_values().collect::<BTreeSet<_>>(), expected.collect());
}

#[test]
fn the_wallet_limits_loading_by_count_and_spending_by_credit() {
    let counted = "useToday' = useToday + 1";
    let (ok, refused, same_tier) = ("outcome! = success", "outcome! = refused", "tier' = tier");
    assert_cases(
        "wallet.feature",
        "Load",
        &[
            &["? useToday ≤ 2", "credit' = credit + amount?", counted, same_tier, ok],
            &["? useToday > 2", refused],
        ],
    );
    assert_cases(
        "wallet.feature",
        "Spend",
        &[
            &["? amount? ≤ credit", "credit' = credit - amount?", counted, same_tier, ok],
            &["? amount? > credit", refused],
        ],
    );
    assert_cases(
        "wallet.feature",
        "Switch",
        &[&["tier ∈ {trial, basic}", "? tier' = tier?", counted, "credit' = credit"]],
    );
}

#[test]
fn the_cash_machine_is_learnt_from_examples_alone() {
    let (valid, same_card) = ("theCard = valid", "theCard' = theCard");
    assert_cases(
        "cash-machine.feature",
        "Withdraw",
        &[
            &[
                valid,
                "? amount? ≤ accountBalance",
                "? machineDispensed! = amount?",
                "? accountBalance' = accountBalance - amount?",
                same_card,
                "outcome! = success",
            ],
            &[
                valid,
                "? amount? > accountBalance",
                "machineDispensed! = 0",
                "outcome! = insufficientFunds",
            ],
            &["theCard = blocked", "machineDispensed! = 0", "outcome! = refused"],
        ],
    );
    assert_cases(
        "cash-machine.feature",
        "Deposit",
        &[&[valid, "? accountBalance' = accountBalance + amount?", same_card]],
    );
}

#[test]
fn the_heater_is_capped_and_its_modes_cycle() {
    assert_cases(
        "heater.feature",
        "Raise",
        &[&["mode = manual", "? target' = min {target + step?, 25}", "mode' = mode"]],
    );
    assert_cases(
        "heater.feature",
        "Press",
        &[
            &["mode = off", "mode' = manual", "target' = target"],
            &["mode = manual", "mode' = timer", "target' = target"],
            &["mode = timer", "mode' = off", "target' = target"],
        ],
    );
}

#[test]
fn the_bank_needs_no_inference() {
    let scratch = Scratch::with("tests/cases/bank");
    scratch.run("generate bank --strict").exits(0);
    scratch.edit("bank/account.feature", "* the amount is between 1 and 5", "");
    scratch.run("generate bank --strict").exits(2).says("amount");
}

#[test]
fn a_scenario_that_disagrees_with_itself_shows_both_values() {
    let scratch = Scratch::with("tests/cases/broken/arithmetic.feature");
    let run = scratch.run("generate arithmetic.feature -o out.tex").exits(1);
    run.says("arithmetic.feature:5").says("gives 6").says("the visits should be 5").says("gives 5");
    assert!(!scratch.path("out.tex").exists());
}

#[test]
fn two_scenarios_that_disagree_are_both_shown() {
    let run =
        Scratch::with("tests/cases/broken/two-answers.feature").run("generate two-answers.feature");
    run.exits(1).says("Scenario: Allowed").says("Scenario: Not allowed").says("stock = 3");
}

#[test]
fn three_slips_are_reported_in_one_run() {
    let run =
        Scratch::with("tests/cases/broken/typos.feature").run("generate typos.feature").exits(2);
    let run = run.says("typos.feature:3:").says("typos.feature:10:").says("typos.feature:15:");
    assert_eq!(run.says("`Given`").says("`should`").stderr.matches("--> ").count(), 3);
}
