//! `diff OLD NEW`, where the two sides differ in names, types, units and size.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::common::{Scratch, repository};
use crate::{TILL, changes, kinds, text};

const NONE: [&str; 0] = [];

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).expect("a fixture")
}

#[track_caller]
fn replaced(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "there is no {old:?}");
        text.replace(old, new)
    })
}

#[track_caller]
fn features(old: &str, edits: &[(&str, &str)]) -> Value {
    let scratch = Scratch::new();
    scratch.write("old.feature", old).write("new.feature", replaced(old, edits));
    scratch.run("diff old.feature new.feature --format json").exits(0).json()
}

#[track_caller]
fn specifications(old: &str, edits: &[(&str, &str)]) -> Value {
    let scratch = Scratch::new();
    scratch.write("old.tex", old).write("new.tex", replaced(old, edits));
    let report = scratch.run("diff old.tex new.tex --format json").exits(0).json();
    scratch.witnesses_hold(&report, ["old.tex", "new.tex"]);
    report
}

fn machine(types: &str, state: &str, init: &str, operations: &str) -> String {
    format!(
        r"\begin{{zed}} {types} \also S \defs [{state}] \also Init \defs [S' | {init}]
        \also {operations} \end{{zed}}"
    )
}

#[test]
fn a_model_equals_its_own_specification() {
    for model in ["cash-machine", "savings"] {
        let scratch = Scratch::with(&format!("features/{model}.feature"));
        scratch.run(&format!("generate {model}.feature -o z.tex")).exits(0);
        scratch.run(&format!("diff {model}.feature z.tex")).exits(0).prints("the Z is the same");
    }
}

#[test]
fn constants_of_a_free_type_are_matched_by_name() {
    let bank = read("tests/models/bank.tex");
    let order = ("fresh | cheque | saving", "saving | fresh | cheque");
    assert_eq!(kinds(&specifications(&bank, &[order, ("KIND", "SORT")])["changes"]), NONE);
    let report = specifications(&bank, &[order, ("| kind = saving", "| kind = cheque")]);
    let expected = ["GainInterest now-allows", "GainInterest no-longer-allows"];
    assert_eq!(kinds(&report["changes"]), expected);
    let report = specifications(&bank, &[("fresh | cheque", "frozen | fresh | cheque")]);
    assert_eq!(kinds(&report["changes"]), ["state-invariant-weaker", "type"]);
    assert_eq!(report["changes"][0]["reachable"], false);
}

#[test]
fn a_constant_matters_only_through_its_uses() {
    let bank = read("tests/models/bank.tex");
    let edits = [("amountLimit = 6", "amountLimit = 5"), ("< amountLimit", r"\leq amountLimit")];
    let report = specifications(&bank, &edits);
    assert_eq!(kinds(&report["changes"]), NONE);
    assert_eq!(kinds(&report["notes"]), ["constant"]);
    let report = specifications(&bank, &edits[..1]);
    let expected = ["Deposit no-longer-allows", "Withdraw no-longer-allows", "constant"];
    assert_eq!(kinds(&report["changes"]), expected);
}

#[test]
fn a_loose_constant_is_the_same_on_both_sides() {
    let old = r"\begin{axdef} most : 1 \upto 5 \end{axdef}".to_owned()
        + &machine(
            "[A]",
            r"n : 0 \upto 9",
            "n' = 0",
            r"Up \defs [\Delta S | n < most \land n' = n + 1]",
        );
    assert_eq!(kinds(&specifications(&old, &[("n < most", r"n + 1 \leq most")])["changes"]), NONE);
    let report = specifications(&old, &[("n < most", r"n \leq most")]);
    assert_eq!(kinds(&report["changes"]), ["Up now-allows"]);
}

#[test]
fn a_range_that_grows_with_an_example_is_a_change_of_bounds() {
    let old = read("features/cash-machine.feature");
    let row = ("      | 50 ", "      | 900    | 400    | 500   |\n      | 50 ");
    let report = features(&old, &[row]);
    assert_eq!(kinds(&report["changes"]), NONE);
    assert_eq!(kinds(&report["notes"]), ["bounds", "bounds"]);
    assert!(text(&report["assumptions"]["new"][0]).contains("$500"));
    assert!(text(&report["assumptions"]["dropped"][0]).contains("$50,"));

    let scratch = Scratch::new();
    scratch.write("a.feature", &old).write("b.feature", replaced(&old, &[row]));
    scratch.run("generate a.feature -o a.tex").exits(0);
    scratch.run("generate b.feature -o b.tex").exits(0);
    scratch.run("diff a.tex b.tex").exits(0).prints("No change in behaviour");
}

#[test]
fn a_rule_beyond_the_old_range_is_a_change_in_behaviour() {
    let refusal = "  Scenario: Too much\n    Given the balance is $900\n    \
        When the customer withdraws $301\n    And the amount is more than $300\n    \
        Then she should get a \"limit\" error\n\n  Scenario: Paying in";
    let report =
        features(&read("features/cash-machine.feature"), &[("  Scenario: Paying in", refusal)]);
    assert_eq!(kinds(&report["changes"])[0], "Withdraw no-longer-allows");
}

#[test]
fn numbers_are_compared_in_the_same_units() {
    let cents = [("deposits $10\n", "deposits $10.50\n"), ("be $15", "be $15.50")];
    let report = features(&read("features/cash-machine.feature"), &cents);
    assert_eq!(kinds(&report["changes"]), NONE);
    assert!(kinds(&report["notes"]).contains(&"units".to_owned()));

    let report = features(TILL, &[("at most 5", "at most 5.5")]);
    assert_eq!(kinds(&report["changes"]), ["Withdraw finer-rule"]);
    assert!(text(&report["changes"][0]["message"]).contains("now the amount is at most 5.5"));
    let report = features(TILL, &[("at most 5", "at most 4.5")]);
    assert_eq!(kinds(&report["changes"]), ["Withdraw no-longer-allows"]);
    assert!(text(&report["changes"][0]["message"]).contains("the amount is 5"), "{report:#}");
}

#[test]
fn a_guard_on_a_new_variable_is_reached_through_a_new_operation() {
    let edits = [
        ("the balance is 0\n", "the balance is 0\n    * the mode is open\n"),
        ("Taking out\n", "Taking out\n    Given the mode is open\n"),
        (
            "  @T-2",
            "  Scenario: Lock\n    When the clerk locks the till\n    Then the mode should be shut\n\n  @T-2",
        ),
    ];
    let report = features(TILL, &edits);
    let expected = ["Lock operation-added", "Withdraw no-longer-allows", "type", "variable"];
    assert_eq!(kinds(&report["changes"]), expected);
    assert!(text(&report["changes"][1]["message"]).contains("the mode is shut"));
    assert_eq!(report["changes"][1]["reachable"], true);
    assert_eq!(report["refinement"]["old_refines_new"]["holds"], true);
}

#[test]
fn a_renamed_operation_or_variable_is_no_change() {
    let report = features(TILL, &[("withdraws", "collects"), ("balance", "float")]);
    assert_eq!(kinds(&report["changes"]), NONE);
    assert_eq!(kinds(&report["notes"]), ["renamed", "Collect renamed"]);
}

#[test]
fn another_representation_has_the_same_traces() {
    let take = r"Take \defs [\Delta S; left! : \nat | used' = used + 1 \land left! = 3 - used']";
    let old = machine("[A]", r"used : 0 \upto 3", "used' = 0", take);
    let edits = [
        ("used' = 0", "free' = 3"),
        ("used + 1", "free - 1"),
        ("3 - used", "free"),
        ("used", "free"),
    ];
    let report = specifications(&old, &edits);
    assert_eq!(kinds(&report["changes"]), ["variable", "variable"]);
    assert_eq!(report["refinement"]["new_refines_old"]["holds"], true);
    assert_eq!(report["refinement"]["old_refines_new"]["holds"], true);
}

#[test]
fn an_operation_is_new_even_if_only_new_steps_lead_to_it() {
    let old = machine("[A]", r"a : \nat", "a' = 0", r"Rest \defs [\Xi S | true]");
    let more =
        r"Up \defs [\Delta S | b' = 2] \also Down \defs [\Delta S | b = 2 \land b' = 1] \also Rest";
    let report = specifications(&old, &[("a : ", "b : "), ("a' = 0", "b' = 1"), ("Rest", more)]);
    assert_eq!(kinds(&report["changes"])[..2], ["Up operation-added", "Down operation-added"]);
    assert_eq!(report["changes"][1]["reachable"], true);
}

#[test]
fn a_hidden_choice_is_not_taken_for_a_missing_trace() {
    let scratch = Scratch::new();
    let show = r"Show \defs [\Xi S; n! : 0 \upto 1 | n! = coin]";
    scratch.write("old.tex", machine("[A]", r"coin : 0 \upto 1", "true", show));
    scratch.write(
        "new.tex",
        machine("[A]", r"pair : \{ (0, 0) \}", "true", &show.replace("coin", "0")),
    );
    let report = scratch.run("diff old.tex new.tex --format json").exits(0).json();
    assert_ne!(report["refinement"]["new_refines_old"]["holds"], false);
    assert_eq!(report["refinement"]["old_refines_new"]["holds"], false);
}

#[test]
fn fewer_choices_are_a_refinement() {
    let old = machine("[A]", r"n : \nat", "n' = 0", r"Grow \defs [\Delta S | n' > n]");
    let report = specifications(&old, &[("n' > n", "n' = n + 1")]);
    assert_eq!(kinds(&report["changes"]), ["Grow now-gives"]);
    assert_eq!(report["refinement"]["new_refines_old"]["holds"], true);
    assert_eq!(report["refinement"]["old_refines_new"]["holds"], false);
}

#[test]
fn a_model_too_large_to_explore_is_compared() {
    let bank = replaced(
        &read("tests/models/bank.tex"),
        &[("creditLimit = 21", "creditLimit = 1000000000")],
    );
    let report = specifications(
        &bank,
        &[("| kind = saving", r"| credit \neq 987654321 \land kind = saving")],
    );
    assert_eq!(kinds(&report["changes"]), NONE);
    let report = specifications(
        &bank,
        &[("| kind = saving", r"| credit \neq 123456789 \land kind = saving")],
    );
    assert_eq!(kinds(&report["changes"]), ["GainInterest no-longer-allows"]);
    assert_eq!(report["changes"][0]["reachable"], json!(null));
    assert_eq!(report["refinement"]["old_refines_new"]["holds"], json!(null));
}

#[test]
fn a_long_shortest_trace_is_found() {
    let old =
        machine("[A]", r"n : \nat", "n' = 0", r"Up \defs [\Delta S | n < 30 \land n' = n + 1]");
    let report = specifications(&old, &[("n < 30", "n < 31")]);
    assert_eq!(
        text(&report["refinement"]["new_refines_old"]["trace"]).matches("When ").count(),
        31
    );
}

#[test]
fn sets_grow_to_meet_a_limit_on_their_size_or_the_answer_is_undecided() {
    let join = r"Join \defs [\Delta S; p? : P | \# room < 5 \land room' = room \cup \{p?\}]";
    let old = machine("[P]", r"room : \power P", r"room' = \emptyset", join);
    assert_eq!(kinds(&specifications(&old, &[("< 5", "< 6")])["changes"]), ["Join now-allows"]);

    let scratch = Scratch::new();
    scratch.write("a.tex", old.replace("< 5", "< 500")).write("b.tex", old.replace("< 5", "< 501"));
    let report = scratch.run("diff a.tex b.tex --format json").exits(3).json();
    assert_eq!(report["undecided"], json!(["Join"]));
    assert!(!text(&report["summary"]).contains("No change"));
}

#[test]
fn properties_and_constructors_are_compared() {
    let put = r"Put \defs [\Delta S; x? : 0 \upto 2 | box' = full(x?)]
        \also AlwaysFills == \{ \Delta S | box' \neq empty \} \also ReachableFull \defs [S | box = full(1)]";
    let old =
        machine(r"BOX ::= empty | full \ldata 0 \upto 2 \rdata", "box : BOX", "box' = empty", put);
    let order = (r"empty | full \ldata 0 \upto 2 \rdata", r"full \ldata 0 \upto 2 \rdata | empty");
    assert_eq!(kinds(&specifications(&old, &[order])["changes"]), NONE);
    let edits = [
        order,
        (r"box' \neq empty", r"box' = full(0)"),
        ("full(1)", "full(2)"),
        ("full(x?)", "full(2 - x?)"),
    ];
    let expected = ["Put now-gives", "always-stronger", "goal", "goal"];
    assert_eq!(kinds(&specifications(&old, &edits)["changes"]), expected);
}

#[test]
fn a_comment_and_an_annotation() {
    let scratch = Scratch::new();
    scratch.write("old.feature", TILL).write("new.feature", TILL.replace("at most 5", "at most 7"));
    let [markdown, github] = ["markdown", "github"].map(|format| {
        scratch.run(&format!("diff old.feature new.feature --format {format}")).exits(0)
    });
    github.prints("::warning file=new.feature,line=24,");
    insta::assert_snapshot!(markdown.stdout);
}

#[test]
fn a_model_with_many_operations_gets_its_shortest_runs_too() {
    let idle = (0..120).map(|at| format!(r"\also Idle{at} \defs [\Xi S | n = {}]", at % 9));
    let steps = r"Up \defs [\Delta S | n < 5 \land n' = n + 1]
        \also Top \defs [\Xi S | n = 5] \also Beyond \defs [\Xi S | n = 7]";
    let old =
        machine("[P]", r"n : 0 \upto 9", "n' = 0", &(steps.to_owned() + &String::from_iter(idle)));
    let edits = [
        (r"Top \defs [\Xi S | n = 5]", r"Top \defs [\Xi S | false]"),
        (r"Beyond \defs [\Xi S | n = 7]", r"Beyond \defs [\Xi S | false]"),
    ];
    let report = specifications(&old, &edits);
    let of = |name: &str| changes(&report).iter().find(|it| it["operation"] == name).unwrap();
    assert!(text(&of("Top")["witness"]).contains("gets there in 5 calls"));
    assert_eq!(of("Beyond")["reachable"], false);
}

#[test]
fn renamed_variables_are_compared_where_they_agree_however_many_states_there_are() {
    let old = machine(
        "[ID]",
        r"left, right : 0 \upto 99999",
        r"left' = 0 \land right' = 0",
        r"Left \defs [\Delta S | right \leq 50000 \land left' = left + 1 \land right' = right] \also
          Right \defs [\Delta S | left \leq 50000 \land right' = right + 1 \land left' = left]",
    );
    let report = specifications(&old, &[("left", "port"), ("right", "starboard")]);
    assert!(changes(&report).iter().all(|change| change["kind"] == "variable"), "{report:#}");
    assert_eq!(report["refinement"]["new_refines_old"]["holds"], true);

    let scratch = Scratch::new();
    let new = replaced(
        &old,
        &[("left", "port"), ("right", "starboard"), (r"port \leq 50000", r"port \leq 2")],
    );
    scratch.write("old.tex", &old).write("new.tex", new);
    let report = scratch.run("diff old.tex new.tex --format json").json();
    assert_eq!(report["refinement"]["old_refines_new"]["holds"], false);
}

#[test]
fn only_the_changed_rows_of_a_table_differ() {
    let row = |key: i32| format!(r"[\Delta S; k? : \nat | k? = {key} \land n' = {}]", key % 7);
    let rows = (0..40).map(row).collect::<Vec<_>>().join(r" \lor ");
    let old = machine("[ID]", r"n : 0 \upto 9", "n' = 0", &format!(r"Pick \defs {rows}"));
    let edits = [(r"k? = 8 \land n' = 1", r"k? = 8 \land n' = 9"), ("k? = 30", "k? = 50")];
    let report = specifications(&old, &edits);
    assert_eq!(
        kinds(&report["changes"]),
        ["Pick now-allows", "Pick no-longer-allows", "Pick now-gives"]
    );
}
