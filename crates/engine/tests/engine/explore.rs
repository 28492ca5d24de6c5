use std::time::Duration;

use gherkinz_engine::explore::{Exploration, Finding, Options, Problem, Stop, explore};
use gherkinz_engine::{Binding, Budget, Stepper, Value};
use gherkinz_z::{Machine, Operation, Schema, Term};
use itertools::Itertools;
use pretty_assertions::assert_eq;

use crate::{machine, read, worlds};

const BANK: &str = include_str!("../../../../tests/models/bank.tex");
const SAVINGS: &str = include_str!("../../../../tests/models/savings.tex");

fn search(machine: &Machine, options: &Options) -> Exploration {
    explore(machine, &worlds(machine), options)
}

/// A machine with one number, which starts at 0.
fn counter(range: &str, paragraphs: &[&str]) -> Machine {
    let state = format!(r"S \defs [n : {range}]");
    machine(&[&[&state, r"Init \defs [S' | n' = 0]"], paragraphs].concat())
}

const UP: &str = r"Up \defs [\Delta S | n' = n + 1]";

fn findings(found: &Exploration) -> Vec<String> {
    let describe = |Finding { problem, path }: &Finding| {
        let problem = match problem {
            Problem::Undefined { within, error, .. } => format!("{:?} in {within}", error.fault),
            Problem::Open { operation, variables, .. } => {
                format!("{operation} leaves {variables:?}")
            }
            _ => format!("{problem:?}"),
        };
        format!(
            "{problem} after {:?}",
            path.trace.steps.iter().map(|step| step.operation).collect_vec()
        )
    };
    found.findings.iter().map(describe).collect()
}

#[test]
fn the_bank_has_its_known_counts() {
    let found = search(&read(BANK), &Options::default());
    assert_eq!((found.states, found.transitions, &found.stopped), (241, 2_192, &None));
    assert_eq!(found.findings, []);
    assert_eq!(found.operations.iter().map(|counts| counts.most_solutions).max(), Some(5));
}

#[test]
fn an_infinite_model_stops_soon_after_its_invariant_breaks() {
    let found = search(
        &read(SAVINGS),
        &Options { max_states_after_finding: Some(500), ..Options::default() },
    );
    assert_eq!(
        findings(&found),
        ["Enquire leaves [shown!] after []", "Invariant { conjunct: 0 } after [Join, Share]"]
    );
    assert_eq!(found.stopped, Some(Stop::AfterFinding));
    let cut = found.operations.iter().filter(|counts| !counts.cut.is_empty());
    assert_eq!(
        cut.map(|counts| counts.name.as_str()).collect_vec(),
        ["PayIn", "TakeOut", "Enquire"]
    );
}

#[test]
fn a_search_stops_when_its_collections_hold_too_many_members() {
    let growing = machine(&[
        r"S \defs [s : \power (1 \upto 200)]",
        r"Init \defs [S' | s' = \emptyset]",
        r"Add \defs [\Delta S; n? : 1 \upto 200 | s' = s \cup \{n?\}]",
    ]);
    let stop = |max_members| {
        let options = Options { max_members, max_states: Some(30_000), ..Options::default() };
        search(&growing, &options).stopped
    };
    assert_eq!(stop(Some(1_000)), Some(Stop::MemberLimit));
    assert_eq!(stop(None), Some(Stop::StateLimit));
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let bank = BANK
        .replace("creditLimit = 21", "creditLimit = 401")
        .replace("dailyLimit = 6", "dailyLimit = 21");
    for (text, max_states) in [(&bank[..], None), (&bank[..], Some(9_000)), (SAVINGS, Some(3_000))]
    {
        let machine = read(text);
        let with = |threads| {
            search(&machine, &Options { threads, max_states, graph: true, ..Options::default() })
        };
        assert!(with(1) == with(3));
    }
}

#[test]
fn each_problem_has_a_shortest_trace() {
    let machine = counter(
        r"0 \upto 4",
        &[
            UP,
            r"Leap \defs [\Delta S; shown! : COLOUR | n = 0 \land n' = 2]",
            r"Share \defs [\Xi S | n < 4 \land 6 \div (3 - n) > 9]",
            r"Invariant \defs [S | n \neq 3 \land n \neq 1]",
            r"AlwaysSlow == \{\Delta S | n' \leq n + 1\}",
        ],
    );
    assert_eq!(
        findings(&search(&machine, &Options::default())),
        [
            "Leap leaves [shown!] after []",
            "Invariant { conjunct: 1 } after [Up]",
            "Always { schema: 0, conjunct: 0 } after [Leap]",
            "Invariant { conjunct: 0 } after [Leap, Up]",
            "Undefined in Share after [Leap, Up]",
            "Deadlock after [Leap, Up, Up]",
        ]
    );
}

#[test]
fn a_state_with_only_refusals_is_found() {
    let machine = counter(r"0 \upto 2", &[UP, r"Refuse \defs [\Xi S]"]);
    let refusal =
        |operation: &Operation, _: &Schema| Term::bool(operation.name.as_str() == "Refuse");
    let found = search(&machine, &Options { refusal: Some(&refusal), ..Options::default() });
    assert_eq!(findings(&found), ["OnlyRefusals after [Up, Up]"]);
}

#[test]
fn a_step_beyond_the_bounds_is_not_taken_for_a_deadlock() {
    let machine = counter(r"\nat", &[r"Guess \defs [\Xi S; x? : \nat | x? * x? = 49]"]);
    let found = search(&machine, &Options::default());
    assert_eq!(findings(&found), ["MaybeStuck after []"]);
    assert_eq!(found.operations[0].cut, ["x?".into()].into());
}

#[test]
fn an_overflow_is_a_finding() {
    let machine = counter(r"\nat", &[r"Grow \defs [\Delta S | n' = 4294967296 * (n + 1)]"]);
    assert_eq!(findings(&search(&machine, &Options::default())), ["Overflow in Grow after [Grow]"]);
}

#[test]
fn scope_ends_the_search_and_is_no_deadlock() {
    let machine =
        counter(r"\nat", &[UP, r"Scope \defs [S | n < 5]", r"ReachableThree \defs [S | n = 3]"]);
    let found = search(&machine, &Options { graph: true, ..Options::default() });
    assert_eq!((found.states, found.outside_scope, &found.stopped), (6, 1, &None));
    assert_eq!(found.findings, []);
    assert_eq!(found.reachable[0].as_ref().unwrap().trace.steps.len(), 3);
    let edges = found.graph.unwrap().edges.iter().map(|edge| (edge.from, edge.to)).collect_vec();
    assert_eq!(edges, [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5)]);
}

#[test]
fn every_limit_says_that_it_stopped_the_search() {
    let endless = counter(r"\nat", &[UP]);
    let stop = |machine, options| search(machine, &options).stopped;
    let none = Options::default;
    assert_eq!(stop(&endless, Options { max_states: Some(9), ..none() }), Some(Stop::StateLimit));
    assert_eq!(
        stop(&endless, Options { max_transitions: Some(9), ..none() }),
        Some(Stop::StateLimit)
    );
    assert_eq!(
        stop(&endless, Options { time_limit: Some(Duration::ZERO), ..none() }),
        Some(Stop::TimeLimit)
    );
    let targets = vec![Term::equal(endless.state.variables[0].term(), Term::int(7))];
    assert_eq!(
        stop(&endless, Options { targets, stop_at_targets: true, ..none() }),
        Some(Stop::TargetsReached)
    );

    let nine_states = counter(r"0 \upto 8", &[UP]);
    assert_eq!(stop(&nine_states, Options { max_states: Some(9), ..none() }), None);
    let wide = counter(r"\nat", &[r"Set \defs [\Delta S; x? : 0 \upto 1000000000 | n' = x?]"]);
    let budget = Budget { steps: 1_000, ..Budget::default() };
    assert_eq!(stop(&wide, Options { budget, ..none() }), Some(Stop::Budget("Set".into())));
}

#[test]
fn a_stopped_search_counts_the_step_to_each_state_that_it_counts() {
    let budget = Budget { steps: 1_000, ..Budget::default() };
    for (step, counts) in [
        (r"x? : 1 \upto 1000000000 | n' = x?", (1_002, 1_001)),
        // An overflow hands the operation over to the reference evaluator, which then runs out.
        (r"x? : 1 \upto 1000000000 | n' = x? * 100000000000000000", (2, 1)),
    ] {
        let wide = counter(
            r"\num",
            &[r"Down \defs [\Delta S | n' = n - 1]", &format!(r"Set \defs [\Delta S; {step}]")],
        );
        let found = search(&wide, &Options { budget, ..Options::default() });
        assert_eq!(found.stopped, Some(Stop::Budget("Set".into())));
        assert_eq!((found.states, found.transitions), counts, "{step}");
    }
}

#[test]
fn the_values_that_quantifiers_try_count_against_a_case() {
    let options =
        Options { budget: Budget { steps: 1_000, ..Budget::default() }, ..Options::default() };
    let stop = |inputs: u32| {
        let guard = r"\forall y : 1 \upto 900 @ x? + y > 0";
        let step = format!(r"Look \defs [\Xi S; x? : 1 \upto {inputs} | {guard}]");
        search(&counter(r"\nat", &[&step]), &options).stopped
    };
    assert_eq!(stop(5), None);
    assert_eq!(stop(500), Some(Stop::Budget("Look".into())));
}

#[test]
fn only_a_case_with_a_solution_is_stopped_by_the_size_of_its_inputs() {
    let stop = |guard: &str| {
        let step =
            format!(r"Add \defs [\Delta S; x?, y? : 1 \upto 100000 | {guard} \land n' = x? * y?]");
        search(&counter(r"\nat", &[&step]), &Options::default()).stopped
    };
    assert_eq!(stop("n > 0"), None);
    assert_eq!(stop("n = 0"), Some(Stop::Budget("Add".into())));
}

#[test]
fn very_many_initial_states_are_all_searched() {
    let machine = machine(&[
        r"S \defs [n : 0 \upto 29999; c : COLOUR | c \neq blue]",
        r"Init \defs [S' | c' = red]",
        r"Paint \defs [\Delta S | n' = n \land c' = green]",
    ]);
    let found = search(&machine, &Options::default());
    assert_eq!((found.initial_states, found.states, found.stopped), (30_000, 60_000, None));
}

#[test]
fn every_world_is_searched() {
    let machine = machine(&[
        r"\begin{axdef} most : 0 \upto 2 \end{axdef}",
        r"S \defs [n : 1 \upto most]",
        r"Init \defs [S' | n' = 1]",
        UP,
    ]);
    let found = search(&machine, &Options::default());
    assert_eq!((found.states, &found.worlds_without_initial_state[..]), (3, &[0][..]));
    assert_eq!(findings(&found), ["Deadlock after []"]);
    assert_eq!(found.findings[0].path.world, 1);
}

#[test]
fn a_stepper_lists_transitions_with_or_without_given_inputs() {
    let machine = counter(r"0 \upto 9", &[r"Add \defs [\Delta S; x? : \nat | n' = n + x?]"]);
    let stepper = Stepper::new(&machine, &machine.operations[0]);
    let number = |name: &str, value| Binding::from_iter([(name.into(), Value::Int(value))]);
    let afters = |fixed| {
        let found = stepper.transitions(
            &worlds(&machine)[0],
            &number("n", 7),
            &fixed,
            9,
            Budget::default(),
        );
        found.transitions.into_iter().map(|step| step.after).collect_vec()
    };
    assert_eq!(afters(Binding::default()), [7, 8, 9].map(|n| number("n", n)));
    assert_eq!(afters(number("x?", 2)), [number("n", 9)]);
}

#[test]
fn a_search_that_cannot_finish_is_given_up_early_and_one_that_can_is_not() {
    let options = Options { max_transitions: Some(400_000), foresees: true, ..Options::default() };
    let growing = |guard: &str| {
        let add =
            format!(r"Add \defs [\Delta S; i? : 1 \upto 400 | {guard} \land n' = 400 * n + i?]");
        search(&counter(r"\nat", &[&add]), &options)
    };
    let endless = growing("true");
    assert_eq!(endless.stopped, Some(Stop::StateLimit));
    assert!(endless.transitions < 300_000, "{}", endless.transitions);
    let capped = growing(r"n \leq 400");
    assert_eq!((capped.stopped, capped.states), (None, 160_401));
}
