use gherkinz_analysis::find::{Request, conflicts};
use gherkinz_analysis::induction::{Effort, Status, contradictory_types, prove, stopped_by_types};
use gherkinz_engine::Completeness;
use gherkinz_engine::explore::{Options, Problem, explore};
use itertools::Itertools;
use pretty_assertions::assert_eq;

use crate::{BANK, SAVINGS, load, numbers, text, zed};

const PAIR: &str = r"State \defs [a, b : 0 \upto 1000000000]";
const FROM_ZERO: &str = r"Init \defs [State' | a' = 0 \land b' = 0]";

fn statuses(definitions: &[&str]) -> Vec<String> {
    let (machine, world) = load(&zed(definitions), &[]);
    let describe = |status| match status {
        Status::Broken(trace) => format!("broken: {}", numbers(&trace)),
        Status::NotInductive(trace) => format!("not inductive: {}", numbers(&trace)),
        other => format!("{other:?}"),
    };
    prove(&machine, &world, &Effort::default()).into_iter().map(describe).collect()
}

#[test]
fn conjuncts_may_rely_on_each_other() {
    let swap = r"Step \defs [\Delta State | a' = b \land b' = a]";
    let invariant = r"Invariant \defs [State | a < 5 \land b < 5]";
    assert_eq!(statuses(&[PAIR, FROM_ZERO, swap, invariant]), ["Proved(Complete)"; 2]);
}

#[test]
fn no_proof_relies_on_a_conjunct_that_fails() {
    let shift = r"Step \defs [\Delta State | a' = b \land b' = b + 1]";
    assert_eq!(
        statuses(&[PAIR, FROM_ZERO, shift, r"Invariant \defs [State | a < 50 \land b < 50]"]),
        [
            "not inductive: a=0 b=50 | Step() a=50 b=51",
            "not inductive: a=0 b=49 | Step() a=49 b=50"
        ]
    );
}

#[test]
fn a_failure_becomes_a_run_from_init() {
    let pay = r"Pay \defs [\Delta State; k? : 1 \upto 400000000 | a' = a + k? \land b' = b]";
    let invariant = r"Invariant \defs [State | a < 800000000 \land b > 0]";
    assert_eq!(
        statuses(&[PAIR, FROM_ZERO, pay, invariant])[1..],
        ["broken: a=0 b=0"],
        "Init must establish it"
    );
    assert_eq!(
        statuses(&[PAIR, FROM_ZERO, pay, r"Invariant \defs [State | a < 800000000]"]),
        ["broken: a=0 b=0 | Pay(k?=400000000) a=400000000 b=0 | Pay(k?=400000000) a=800000000 b=0"]
    );
}

#[test]
fn always_is_proved_of_every_step_from_a_state_in_the_invariant() {
    let add = r"Add \defs [\Delta State | a' = a + 1 - b \land b' = b]";
    let always = r"AlwaysUp == \{\Delta State | a' > a \land a' < 2\}";
    assert_eq!(
        statuses(&[PAIR, FROM_ZERO, add, r"Invariant \defs [State | b = 0]", always]),
        ["Proved(Complete)", "Proved(Complete)", "broken: a=0 b=0 | Add() a=1 b=0 | Add() a=2 b=0"]
    );
}

#[test]
fn what_may_be_undefined_is_not_proved_unless_the_invariant_guards_it() {
    let init = r"Init \defs [State' | a' = 0 \land b' = 1]";
    let share = r"Share \defs [\Delta State | a' = a \div b \land b' = b]";
    assert_eq!(statuses(&[PAIR, init, share, r"Invariant \defs [State | a < 9]"]), ["Undecided"]);
    let guarded = r"Invariant \defs [State | a < 9 \land b > 0]";
    assert_eq!(statuses(&[PAIR, init, share, guarded]), ["Proved(Complete)"; 2]);
}

#[test]
fn an_open_number_limits_the_proof() {
    let state = r"State \defs [a, b : \nat]";
    let both = r"Step \defs [\Delta State; k? : \nat | a' = a + k? \land b' = b + k?]";
    assert_eq!(
        statuses(&[state, FROM_ZERO, both, r"Invariant \defs [State | a = b]"]),
        ["Proved(WithinBounds)"]
    );
}

#[test]
fn savings_breaks_after_join_and_share() {
    let (machine, world) = load(SAVINGS, &[]);
    let Status::Broken(trace) = prove(&machine, &world, &Effort::default()).remove(0) else {
        panic!("it is not shown to be broken")
    };
    assert_eq!(trace.steps.iter().map(|step| step.operation).join(" "), "Join Share");
}

#[test]
fn proofs_and_runs_agree_with_exploration_on_generated_machines() {
    let mut seen = [0; 3];
    for seed in 0..120 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut pick = |options: &[&'static str]| options[rng.usize(..options.len())];
        let values = ["a", "b", "a + 1", "b + k?", "a - k?", "2 * b", r"(a + b) \mod 3", "0"];
        let tests =
            ["true", "a < 3", "a < b", "b = 0", r"a + b \leq 5", r"a \mod 2 = 0", r"b \neq 4"];
        let [one, other] = ["One", "Other"].map(|name| {
            let (guard, a, b) = (pick(&tests), pick(&values), pick(&values));
            format!(r"{name} \defs [\Delta State; k? : 1 \upto 2 | {guard} \land a' = {a} \land b' = {b}]")
        });
        let invariant =
            format!(r"Invariant \defs [State | {} \land {}]", pick(&tests[1..]), pick(&tests[1..]));
        let specification =
            zed(&[r"State \defs [a, b : 0 \upto 5]", FROM_ZERO, &one, &other, &invariant]);
        let (machine, world) = load(&specification, &[]);
        let findings =
            explore(&machine, std::slice::from_ref(&world), &Options::default()).findings;
        for (conjunct, proof) in prove(&machine, &world, &Effort::default()).iter().enumerate() {
            let finding =
                findings.iter().find(|found| found.problem == Problem::Invariant { conjunct });
            let shortest = finding.map(|finding| finding.path.trace.steps.len());
            let (kind, agrees) = match &proof {
                Status::Proved(completeness) => {
                    (0, shortest.is_none() && *completeness == Completeness::Complete)
                }
                Status::Broken(trace) => (1, shortest == Some(trace.steps.len())),
                Status::NotInductive(_) => {
                    (2, shortest.is_none_or(|steps| steps > Effort::default().depth))
                }
                Status::Undecided => (0, false),
            };
            assert!(agrees, "{proof:?} against {finding:?} in {specification}");
            seen[kind] += 1;
        }
    }
    assert!(seen.iter().all(|count| *count >= 10), "too narrow a sample: {seen:?}");
}

#[test]
fn contradictory_types_are_named() {
    let state = r"State \defs [a, b : 1 \upto 9 | b \neq 3 \land a > b + 8]";
    let (machine, world) = load(&zed(&[state, FROM_ZERO]), &[]);
    let conflict = contradictory_types(&machine, &world).unwrap();
    let terms = conflict.conjuncts.iter().map(|conjunct| text(&conjunct.term));
    assert_eq!(terms.collect_vec(), ["a ∈ 1 .. 9", "b ∈ 1 .. 9", "a > b + 8"]);
    let (machine, world) = load(BANK, &[]);
    assert!(contradictory_types(&machine, &world).is_none());
}

#[test]
fn a_case_that_can_never_apply_is_named() {
    let (machine, world) = load(
        &zed(&[
            PAIR,
            FROM_ZERO,
            r"Rare \defs [\Xi State | a = 999999999]",
            r"Never \defs [\Xi State | a > b \land a' = b']",
            r"Look \defs Rare \lor Never",
        ]),
        &[],
    );
    let request = Request { operation: machine.operations.first(), ..Request::default() };
    let cases = conflicts(&machine, &world, &request).into_iter();
    assert_eq!(cases.map(|conflict| conflict.schema.as_str()).collect_vec(), ["Never"]);
}

#[test]
fn only_a_call_that_no_case_answers_is_stopped_by_a_type() {
    let (machine, world) = load(
        &zed(&[
            r"State \defs [a, b : 0 \upto 5000]",
            FROM_ZERO,
            r"Raise \defs [\Delta State | a' = a + 1 \land b' = b]",
            r"Lowered \defs [\Delta State | a' = a - 1 \land b' = b]",
            r"Refused \defs [\Xi State | a = 0]",
            r"Lower \defs Lowered \lor Refused",
        ]),
        &[],
    );
    let stops = stopped_by_types(&machine, &world).into_iter();
    assert_eq!(
        stops
            .map(|stop| format!("{}: {}", text(&stop.conjunct.term), numbers(&stop.attempt)))
            .collect_vec(),
        ["a' ∈ 0 .. 5000: a=5000 b=0 | Raise() a=5001 b=0"]
    );
}

#[test]
fn a_transfer_between_any_accounts_keeps_the_total() {
    let transfer = r"Move \defs [\Delta State; x?, y? : ACCOUNT; m? : \nat | x? \neq y? \land
        held' = held \oplus \{x? \mapsto held~x? - m?, y? \mapsto held~y? + m? - m? \div 100\} \land
        fees' = fees + m? \div 100]";
    let definitions = [
        "ACCOUNT ::= a | b | c",
        r"State \defs [held : ACCOUNT \fun \nat; fees : \nat]",
        r"Init \defs [State' | held' = ACCOUNT \cross \{1000\} \land fees' = 0]",
        transfer,
        r"Invariant \defs [State | held~a + held~b + held~c + fees = 3000]",
    ];
    assert_eq!(statuses(&definitions), ["Proved(WithinBounds)"]);
}

#[test]
fn a_promoted_operation_is_followed_to_a_large_input() {
    let (machine, world) = load(
        &zed(&[
            "[ID]",
            r"Account \defs [balance : \num; limit : \nat | balance + limit \geq 0]",
            r"Bank \defs [accounts : ID \pfun Account]",
            r"Init \defs [Bank' | accounts' = \emptyset]",
            r"Open \defs [\Delta Bank; i? : ID; l? : \nat | \exists Account | balance = 0 \land limit = l? @
                accounts' = accounts \oplus \{i? \mapsto \theta Account\}]",
            r"Take \defs [\Delta Bank; i? : ID; m? : \nat | i? \in \dom accounts \land (\exists \Delta Account @
                \theta Account = accounts~i? \land balance' = balance - m? \land limit' = limit \land
                accounts' = accounts \oplus \{i? \mapsto \theta Account'\})]",
            r"Invariant \defs [Bank | \forall one : \ran accounts @ one.balance \geq -5000]",
        ]),
        &[],
    );
    let Status::Broken(trace) = prove(&machine, &world, &Effort::default()).remove(0) else {
        panic!("it is not shown to be broken")
    };
    assert_eq!(trace.steps.iter().map(|step| step.operation).join(" "), "Open Take");
}

#[test]
fn a_size_beyond_those_searched_is_never_proved_out_of_reach() {
    let with = |invariant: &str| {
        statuses(&[
            r"State \defs [q : \seq (0 \upto 1); n : 0 \upto 9]",
            r"Init \defs [State' | q' = \langle \rangle \land n' = 0]",
            r"Push \defs [\Delta State | q' = q \cat \langle 0 \rangle \land n' = 1]",
            &format!(r"Invariant \defs [State | {invariant}]"),
        ])
    };
    assert_eq!(with(r"\# q \leq 1000"), ["Undecided"]);
    assert_eq!(with(r"\# q \in 0 \upto 1000"), ["Undecided"]);
    assert_eq!(with(r"n \leq 1"), ["Proved(WithinBounds)"]);
}

#[test]
fn a_recursive_type_with_no_constant_has_values() {
    let (machine, world) = load(
        &zed(&[
            r"TREE ::= leaf \ldata 1 \upto 9 \rdata | node \ldata TREE \cross TREE \rdata",
            r"State \defs [t : TREE]",
            r"Init \defs [State' | t' = leaf~1]",
            r"Grow \defs [\Delta State; more? : TREE | t' = node(t, more?)]",
            r"Invariant \defs [State | t \neq node(leaf~1, leaf~2)]",
        ]),
        &[],
    );
    let Status::Broken(trace) = prove(&machine, &world, &Effort::default()).remove(0) else {
        panic!("one call breaks it");
    };
    assert_eq!(trace.steps.len(), 1);
}

#[test]
fn among_many_conjuncts_just_the_faulty_ones_fail() {
    let each = |line: &dyn Fn(usize) -> String| (0..30).map(line).join(r" \land ");
    let names = (0..30).map(|at| format!("x{at}")).join(", ");
    let definitions = [
        format!(r"State \defs [{names} : 0 \upto 9]"),
        format!(
            r"Init \defs [State' | {}]",
            each(&|at| format!("x{at}' = {}", if at == 4 { 7 } else { 0 }))
        ),
        format!(
            r"Fill \defs [\Delta State | {}]",
            each(&|at| format!("x{at}' = {}", if at == 21 { "x21 + 5" } else { "1" }))
        ),
        format!(r"Invariant \defs [State | {}]", each(&|at| format!("x{at} < 5"))),
    ];
    let statuses = statuses(&definitions.each_ref().map(String::as_str));
    let failed = statuses.iter().positions(|status| status != "Proved(Complete)");
    assert_eq!(failed.collect_vec(), [4, 21]);
    let (machine, world) = load(&zed(&definitions.each_ref().map(String::as_str)[..3]), &[]);
    let stops =
        stopped_by_types(&machine, &world).into_iter().map(|stop| text(&stop.conjunct.term));
    assert_eq!(stops.collect_vec(), ["x21' ∈ 0 .. 9"]);
}

#[test]
fn a_run_may_need_operations_that_touch_the_goal_only_through_others() {
    let found = statuses(&[
        r"State \defs [a, b, c, d : 0 \upto 1000000000 | b \leq c]",
        r"Init \defs [State' | a' = 0 \land b' = 0 \land c' = 0 \land d' = 0]",
        r"Idle \defs [\Delta State | a' = a \land b' = b \land c' = c \land d' = 1]",
        r"Widen \defs [\Delta State | a' = a \land b' = b \land c' = 1 \land d' = d]",
        r"Raise \defs [\Delta State | a' = a \land b' = 1 \land c' = c \land d' = d]",
        r"Copy \defs [\Delta State | a' = b \land b' = b \land c' = c \land d' = d]",
        r"Invariant \defs [State | a = 0]",
    ]);
    let calls = found[0].split(" | ").skip(1).filter_map(|step| step.split('(').next());
    assert_eq!(calls.collect_vec(), ["Widen", "Raise", "Copy"]);
}

#[test]
fn an_operation_with_no_inputs_to_take_does_not_stop_the_others() {
    let found = statuses(&[
        PAIR,
        FROM_ZERO,
        r"Never \defs [\Delta State; k? : 1 \upto 0 | a' = k? \land b' = b]",
        r"Step \defs [\Delta State | a' = a + 1 \land b' = b]",
        r"Invariant \defs [State | a < 1]",
    ]);
    assert_eq!(found, ["broken: a=0 b=0 | Step() a=1 b=0"]);
}

#[test]
fn one_step_may_break_many_conjuncts() {
    let broken = (0..30).map(|at| format!(r"a + {at} \neq {}", at + 1)).join(r" \land ");
    let found = statuses(&[
        PAIR,
        FROM_ZERO,
        r"Step \defs [\Delta State | a' = a + 1 \land b' = b]",
        &format!(r"Invariant \defs [State | {broken} \land b = 0]"),
    ]);
    assert_eq!(found[..30], ["broken: a=0 b=0 | Step() a=1 b=0"; 30]);
    assert_eq!(found[30], "Proved(Complete)");
}

#[test]
fn a_proof_uses_the_constant_that_it_names_among_many() {
    let constants = (0..200)
        .map(|at| format!(r"\begin{{axdef}} most{at} : \nat \where most{at} = {at} \end{{axdef}}"));
    let model = zed(&[
        PAIR,
        FROM_ZERO,
        r"Step \defs [\Delta State | a < most150 \land a' = a + 1 \land b' = b]",
        r"Invariant \defs [State | a \leq 150]",
    ]);
    let (machine, world) = load(&(String::from_iter(constants) + &model), &[]);
    let proofs = prove(&machine, &world, &Effort::default());
    assert_eq!(proofs, [Status::Proved(Completeness::Complete)]);
}
