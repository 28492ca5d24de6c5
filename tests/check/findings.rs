//! Each kind of finding, on the smallest model that has it.

use pretty_assertions::assert_eq;

use crate::common::Run;
use crate::{calls, column, with_z};

const STATE: &str = r"S \defs [x : 0 \upto 3]";
const INIT: &str = r"Init \defs [S' | x' = 0]";
const CYCLE: &str = r"Step \defs [\Delta S | x' = (x + 1) \mod 4]";

fn check(definitions: &[&str]) -> Run {
    with_z(definitions).run("check m.tex --format json")
}

#[track_caller]
fn finds(definitions: &[&str], exit: i32, kinds: &[&str], message: &str) -> Run {
    let run = check(&[&[STATE, INIT], definitions].concat()).exits(exit).prints(message);
    assert_eq!(column(&run, "findings", "kind"), kinds);
    run
}

#[test]
fn a_broken_invariant_names_its_conjunct() {
    let invariant = r"Invariant \defs [S | x \geq 0 \land x \neq 2]";
    let run = finds(&[CYCLE, invariant], 1, &["invariant"], "`x ≠ 2` is broken after 2 calls");
    assert_eq!(column(&run, "properties", "status"), ["proved", "broken"]);
}

#[test]
fn a_rule_about_steps_is_checked_on_each() {
    let always = r"AlwaysUp == \{ \Delta S | x' > x \}";
    assert_eq!(calls(&finds(&[CYCLE, always], 1, &["always"], "x = 3, x' = 0")).len(), 4);
}

#[test]
fn a_goal_must_be_reachable() {
    let step = r"Step \defs [\Delta S | x' = 2 - x]";
    finds(&[step, r"ReachableTwo \defs [S | x = 2]"], 0, &[], "Passed");
    with_z(&[STATE, INIT, step, r"ReachableTwo \defs [S | x = 2]"])
        .run("check m.tex")
        .prints("x = 2      reached");
    finds(&[step, r"ReachableOne \defs [S | x = 1]"], 1, &["never-reached"], "`x = 1`");
}

#[test]
fn a_deadlock_fails_unless_it_is_allowed() {
    let step = r"Step \defs [\Delta S | x' = x + 1]";
    assert_eq!(calls(&finds(&[step], 1, &["deadlock"], "the state is x = 3")).len(), 3);
    with_z(&[STATE, INIT, step]).run("check m.tex --allow deadlock").exits(0).prints("1 warning");
}

#[test]
fn a_state_with_no_step_within_the_bounds_is_put_to_the_solver() {
    let step = |guard| format!(r"Step \defs [\Xi S; n? : \nat | {guard}]");
    finds(&[&step("n? * n? = 2")], 1, &["deadlock", "operation-never-happens"], "initial state");
    check(&[STATE, INIT, &step("n? * n? = 100")]).exits(0);
}

#[test]
fn a_state_with_only_refusals_is_stuck_too() {
    let by_case = r"Step \defs [\Delta S | x' = x + 1] \lor [\Xi S | x = 3]";
    finds(&[by_case], 1, &["only-refusals"], "after 3 calls");
    let by_output = [
        r"REPORT ::= full | ok",
        r"Step \defs [\Delta S; r! : REPORT | x' = x + 1 \land r! = ok]",
        r"Full \defs [\Xi S; r! : REPORT | x = 3 \land r! = full]",
    ];
    finds(&by_output, 1, &["only-refusals"], "after 3 calls");
    let query = r"Read \defs [\Xi S; x! : \nat | x! = x]";
    finds(&[by_case, query], 0, &[], "Passed");
}

#[test]
fn an_undefined_expression_is_a_finding() {
    let share = r"Share \defs [\Xi S; y! : \num | y! = 6 \div (2 - x)]";
    assert_eq!(calls(&finds(&[CYCLE, share], 1, &["undefined"], "x = 2")).len(), 2);
}

#[test]
fn a_dead_operation_fails_and_a_dead_case_warns() {
    let stay = r"Stay \defs [\Xi S]";
    let dead = r"Dead \defs [\Delta S | x = 2 \land x' = 0]";
    finds(&[stay, dead], 1, &["operation-never-happens"], "no reachable state allows it");
    let cases = [r"Never \defs [\Xi S | x > 7]", r"Look \defs [\Xi S] \lor Never"];
    finds(
        &cases,
        0,
        &["case-never-happens"],
        "`Never` of `Look` never happens, and can never apply",
    );
}

#[test]
fn an_open_result_warns_unless_it_is_denied() {
    let jump = r"Jump \defs [\Delta S | x' \neq x]";
    finds(&[jump], 0, &["open-result"], "`Jump` leaves `x'` open");
    with_z(&[STATE, INIT, jump]).run("check m.tex --deny open-result").exits(1);
}

#[test]
fn a_model_that_cannot_start_says_why() {
    let run = check(&[STATE, r"Init \defs [S' | x' = 5]", CYCLE]).exits(1).prints("`x = 5`");
    assert_eq!(column(&run, "findings", "kind"), ["no-initial-state"]);
    let run = check(&[r"S \defs [x : 0 \upto 3 | x > 3]", INIT, CYCLE]).exits(1);
    assert_eq!(column(&run, "findings", "kind"), ["no-initial-state", "contradictory-types"]);
}

#[test]
fn an_invariant_that_is_not_inductive_can_still_hold() {
    let step = r"Step \defs [\Delta S | x' = (x + 2) \mod 4]";
    let run = finds(&[step, r"Invariant \defs [S | x \neq 3]"], 0, &[], "is not reachable");
    assert_eq!(column(&run, "properties", "status"), ["holds"]);
}

#[test]
fn every_format_carries_the_finding() {
    let scratch = with_z(&[STATE, INIT, CYCLE, r"Invariant \defs [S | x < 2]"]);
    let run = |format| scratch.run(&format!("check m.tex --format {format}")).exits(1);
    run("text").prints("m.tex:5").prints("Scenario: A run that breaks the invariant");
    run("markdown").prints("```gherkin");
    run("github").prints("::error file=m.tex,line=5");
    run("junit").prints("<failure").prints("there is no deadlock");
}
