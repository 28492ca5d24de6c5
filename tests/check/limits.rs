//! Models that cannot be explored to the end.

use pretty_assertions::assert_eq;

use crate::common::Scratch;
use crate::{calls, column, with_z};

const STATE: &str = r"S \defs [x : \nat]";
const INIT: &str = r"Init \defs [S' | x' = 0]";
const UP: &str = r"Up \defs [\Delta S | x' = x + 2]";
const EVEN: &str = r"Invariant \defs [S | x \mod 2 = 0]";

#[test]
fn a_search_stopped_by_a_limit_is_undecided_even_with_a_proof() {
    for limit in ["--max-states 50", "--time-limit 0.05"] {
        let run =
            with_z(&[STATE, INIT, UP, EVEN]).run(&format!("check m.tex {limit} --format json"));
        assert_eq!(run.clone().exits(3).json()["complete"], false);
        assert_eq!(column(&run, "properties", "status"), ["proved"]);
    }
}

#[test]
fn a_bank_too_large_to_explore_is_decided_by_proof() {
    let scratch = Scratch::with("tests/cases/bank");
    scratch.edit("bank/account.feature", "1 and 20", "1 and 1,000,000,000");
    scratch.edit("bank/account.feature", "1 and 5", "1 and 1,000,000,000");
    let run = scratch.run("check bank").exits(0);
    run.prints("The invariant is proved").prints("too large to explore");
}

#[test]
fn a_proved_invariant_does_not_hide_a_distant_deadlock() {
    let state = r"S \defs [x : 0 \upto 1000000000]";
    with_z(&[state, INIT, UP, EVEN]).run("check m.tex").exits(3).prints("not ruled out");
}

#[test]
fn a_pass_names_its_bounds() {
    let model = with_z(&["[P]", STATE, INIT, UP, r"Scope \defs [S | x < 9]"]);
    model.run("check m.tex --size P=3").exits(0).prints("P = 3").prints("Scope (x < 9)");
}

#[test]
fn an_input_beyond_the_bounds_can_break_an_invariant() {
    let set = r"Set \defs [\Delta S; n? : \nat | x' = n?]";
    let model = with_z(&[STATE, INIT, set, r"Invariant \defs [S | x < 5000]"]);
    assert_eq!(calls(&model.run("check m.tex --format json").exits(1)), ["Set"]);
}

#[test]
fn the_report_is_the_same_on_any_number_of_threads() {
    let scratch = Scratch::with("tests/models/bank.tex");
    let run = |threads| scratch.run(&format!("check bank.tex --format json --threads {threads}"));
    assert_eq!(run(1).exits(0), run(3));
}

#[test]
fn inputs_that_are_sure_to_be_too_many_are_not_all_tried() {
    let model = with_z(&[
        "[P]",
        r"S \defs [f : P \pfun P]",
        r"Init \defs [S' | f' = \emptyset]",
        r"Link \defs [\Delta S; p?, q? : P | p? \notin \dom f \land p? \neq q? \land f' = f \cup \{p? \mapsto q?\}]",
    ]);
    let report = model.run("check m.tex --size P=2000 --format json").exits(3).json();
    assert!(report["states"].as_u64().unwrap() <= 1001, "{report:#}");
}

#[test]
fn a_long_chain_of_comparisons_is_explored_to_the_end() {
    let each = |part: fn(usize) -> String, sign| (0..200).map(part).collect::<Vec<_>>().join(sign);
    let names = each(|at| format!("v{at}"), ", ");
    let chain = each(|at| format!("v{at}"), r" \leq ");
    let zeroes = each(|at| format!("v{at}' = 0"), r" \land ");
    let model = with_z(&[
        &format!(r"S \defs [{names} : \nat | {chain}]"),
        &format!(r"Init \defs [S' | {zeroes}]"),
        r"Wait \defs [\Xi S]",
    ]);
    assert_eq!(model.run("check m.tex --format json").exits(0).json()["complete"], true);
}
