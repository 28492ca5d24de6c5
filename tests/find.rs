//! `gherkinz find`, as a user runs it.
#![cfg(test)]

mod common;

use common::{Run, Scratch};
use pretty_assertions::assert_eq;

const EVERYONE: &str =
    r"\dom code = COURSE \land \dom experience = LECTURER \land \dom year = STUDENT";

/// Runs `find` with these options, which are split at spaces, and constraints.
fn find(scratch: &Scratch, options: &str, constraints: &[&str]) -> Run {
    let constraints = constraints.iter().flat_map(|constraint| ["--where", constraint]);
    let args: Vec<&str> =
        ["find"].into_iter().chain(options.split(' ')).chain(constraints).collect();
    scratch.run_args(&args)
}

fn bank(options: &str, constraints: &[&str]) -> Run {
    find(&Scratch::with("tests/models/bank.tex"), format!("bank.tex {options}").trim(), constraints)
}

fn courses(options: &str, constraints: &[&str]) -> Run {
    find(&Scratch::with("tests/models/courses.tex"), &format!("courses.tex {options}"), constraints)
}

fn written(definitions: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("model.tex", definitions);
    scratch
}

#[test]
fn the_smallest_valid_state_comes_first() {
    let json = bank("--format json", &[]).exits(0).json();
    assert_eq!(json["found"], true);
    assert_eq!(json["z"], r"credit = 1 \land operationsToday = 0 \land kind = fresh");
}

#[test]
fn an_operation_runs_forward_and_backward() {
    let forward = bank("--operation Withdraw --format json", &["credit = 7", "amount? = 2"]);
    assert_eq!(forward.exits(0).json()["solutions"][0]["values"]["credit'"], "5");
    let backward = bank("--operation gain-interest", &["credit' = 14", "operationsToday' = 3"]);
    assert_eq!(
        backward.exits(0).stdout.lines().take(6).collect::<Vec<_>>(),
        [
            "GainInterest",
            "",
            "Variable         Before  After",
            "credit           7       14",
            "operationsToday  2       3",
            "kind             saving  saving",
        ]
    );
}

#[test]
fn skipping_gives_the_next_solutions_and_says_when_there_are_no_more() {
    let constraint = ["credit > 17 and operationsToday = 0 and kind = saving"];
    let all = bank("--count 9 --format z", &constraint).exits(0).stdout;
    let credits: Vec<&str> = all.lines().map(|line| &line[..11]).collect();
    assert_eq!(credits, ["credit = 18", "credit = 19", "credit = 20"]);
    let second = bank("--skip 1 --format z", &constraint).exits(0).stdout;
    assert_eq!(second.lines().next(), all.lines().nth(1));
    bank("--count 9", &constraint).prints("Found 3 solutions. There are no more.");
    bank("--skip 3", &constraint).exits(1).prints("Found only 3 solutions.");
}

#[test]
fn printed_z_reads_back_as_the_only_solution() {
    let options =
        "--size COURSE=2 --size LECTURER=4 --size STUDENT=10 --operation Unsubscribe --format json";
    let first = courses(options, &[EVERYONE]).exits(0).json();
    let again = courses(&format!("{options} --count 2"), &[first["z"].as_str().unwrap()]).json();
    assert_eq!(again["solutions"], first["solutions"]);
    assert_eq!(again["complete"], true);
}

#[test]
fn no_solution_names_the_predicates_at_their_lines() {
    let sizes = "--size COURSE=1 --size LECTURER=4 --size STUDENT=8";
    courses(sizes, &[EVERYONE])
        .exits(1)
        .prints("these 5 predicates cannot all hold")
        .prints(r"21 |   \forall c : \dom code @ \#(takes \rres \{c\}) \leq 7")
        .prints("from --where: dom year = STUDENT")
        .prints("STUDENT of size 8");
    let json = bank("--operation Deposit --format json", &["credit = 20"]).exits(1).json();
    assert_eq!((&json["found"], &json["z"]), (&false.into(), &serde_json::Value::Null));
    assert_eq!(
        json["conflicts"][0]["predicates"],
        serde_json::json!([
            "credit' < creditLimit",
            "0 < amount?",
            "credit' = credit + amount?",
            "credit = 20"
        ])
    );
}

#[test]
fn a_spent_budget_is_undecided() {
    let scratch = written(
        r"\begin{zed} State \defs [a, b : 2 \upto 999999 | a * b = 1000000007] \also Init \defs [State'] \end{zed}",
    );
    find(&scratch, "model.tex --budget 10", &[]).exits(3).prints("Undecided");
}

#[test]
fn a_path_leads_to_a_reachable_solution() {
    bank("--path", &["credit = 20"])
        .exits(0)
        .prints("in a run of 4 calls from Init")
        .prints("Scenario:");
    let unreachable = bank("--path --format json", &["kind = fresh", "credit = 3"]).exits(1).json();
    assert_eq!(unreachable["found"], false);
    assert_eq!(
        unreachable["summary"],
        "There is such a valid state, but no run from Init reaches one."
    );
}

#[test]
fn open_constants_are_chosen_too() {
    let scratch = written(
        r"\begin{axdef} limit : \nat \where limit > 100 \end{axdef}
          \begin{zed} State \defs [n : \nat | n < limit] \also Init \defs [State' | n' = 0] \end{zed}",
    );
    let found = find(&scratch, "model.tex --format z", &["n = 5000"]).exits(0);
    assert_eq!(found.stdout, "limit = 5001 \\land n = 5000\n");
    find(&scratch, "model.tex", &["limit = 7"]).exits(1).prints("limit > 100");
}

#[test]
fn the_diagram_has_a_box_for_each_individual() {
    let scratch = written(
        r"\begin{zed} [PERSON] \also
          Club \defs [age : PERSON \pfun \nat; likes : PERSON \rel PERSON; queue : \seq PERSON; chair : PERSON] \also
          Init \defs [Club'] \end{zed}",
    );
    let state =
        r"age = \{PERSON2 \mapsto 40\} \land likes = \{PERSON2 \mapsto chair\} \land \# queue = 1";
    assert_eq!(
        find(&scratch, "model.tex --format mermaid", &[state]).exits(0).stdout,
        r#"flowchart LR
  State0["Club<br>queue = ⟨PERSON1⟩"]
  State1["PERSON2<br>age = 40"]
  State2["PERSON1"]
  State1 -->|"likes"| State2
  State0 -->|"chair"| State2
"#
    );
}

#[test]
fn several_solutions_make_one_diagram() {
    let run = bank("--operation Deposit --skip 1 --count 2 --format mermaid", &[]).exits(0);
    let run = run.prints(r#"subgraph Solution3 ["Solution 3"]"#).prints("S1Before ==>");
    assert_eq!(run.stdout.matches("flowchart").count(), 1);
}

#[test]
fn junit_fails_when_nothing_is_found() {
    bank("--format junit", &["credit = 99"]).exits(1).prints("<failure");
}

#[test]
fn mistakes_say_what_to_write() {
    bank("--operation Steal", &[]).exits(2).says("the operations are Deposit, Withdraw");
    bank("", &["credit' = 3"]).exits(2).says("need --operation");
    courses("--set-size 2", &[r"STUDENT3 \in \dom year"]).exits(2).says("add --size STUDENT=3");
}

#[test]
fn a_constraint_may_be_a_sentence() {
    let scratch = Scratch::with("tests/cases/bank");
    let state = find(&scratch, "bank --format z", &["the credit is more than 10"]).exits(0);
    assert!(state.stdout.contains("credit = 11 "), "{}", state.stdout);
    let sentences = ["the amount is 2", "the credit should be 3"];
    let json = find(&scratch, "bank --operation Deposit --format json", &sentences).exits(0).json();
    assert_eq!(json["solutions"][0]["values"]["credit"], "1");
    bank("--format z", &["the credit is at least 19"]).exits(0).prints("credit = 19 ");
}

#[test]
fn an_individual_is_the_same_in_every_sentence() {
    let scratch = Scratch::with("tests/cases/library.feature");
    let sentences = [
        r#""Ada" is in the members"#,
        r#""Bob" is not in the members"#,
        r#""Cy" is in the members"#,
    ];
    find(&scratch, "library.feature", &sentences).exits(0).prints("{Ada, Cy}");
    find(&scratch, "library.feature", &[sentences[1], r#""Bob" is in the members"#]).exits(1);
}

#[test]
fn a_path_in_a_bank_of_billions_is_solved_for() {
    let scratch = Scratch::with("tests/cases/bank");
    for range in ["between 1 and 20", "between 1 and 5"] {
        scratch.edit("bank/account.feature", range, "between 1 and 1,000,000,000");
    }
    find(&scratch, "bank --path", &["the credit is 987,654,321"])
        .exits(0)
        .prints("a run of 2 calls");
}
