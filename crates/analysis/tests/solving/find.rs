use gherkinz_analysis::find::{Path, Request, conflicts, find, path_from_init};
use gherkinz_diagnostic::{Sources, Span};
use gherkinz_engine::{Binding, Completeness, Value};
use gherkinz_z::{Machine, read_predicate};
use itertools::Itertools;
use pretty_assertions::assert_eq;

use crate::{COURSES, load, numbers, text, zed};

const EVERYONE: &str =
    r"\dom year = STUDENT \land \dom code = COURSE \land \dom experience = LECTURER";

fn request<'a>(machine: &'a Machine, operation: Option<&str>, predicate: &str) -> Request<'a> {
    let operation = operation.map(|name| machine.operation(name.into()).unwrap());
    let variables = &operation.map_or(&machine.state, |operation| &operation.cases[0]).variables;
    let at = Span::new(Sources::default().add("where", predicate), 0..predicate.len());
    let constraint = read_predicate(predicate, at, &machine.types, variables).unwrap();
    Request { operation, constraints: vec![constraint], ..Request::default() }
}

fn sizes(courses: u32, lecturers: u32, students: u32) -> [(&'static str, u32); 3] {
    [("COURSE", courses), ("LECTURER", lecturers), ("STUDENT", students)]
}

fn members<'a>(state: &'a Binding, name: &str) -> &'a [Value] {
    state.get(name.into()).unwrap().as_set().unwrap()
}

fn counter(limit: &str) -> String {
    zed(&[
        &format!(r"State \defs [n : \nat | n \leq {limit}]"),
        r"Init \defs [State' | n' = 0]",
        r"Small \defs [\Delta State; k? : \nat_1 | k? \leq 2 \land n' = n + 2 * k?]",
        r"Large \defs [\Delta State; k? : \nat_1 | k? \geq 2 \land n' = n + 2 * k?]",
        r"Add \defs Small \lor Large",
    ])
}

#[test]
fn courses_has_small_and_large_states() {
    for (courses, lecturers, students) in [(2, 4, 10), (20, 40, 100)] {
        let (machine, world) = load(COURSES, &sizes(courses, lecturers, students));
        let state =
            find(&machine, &world, &request(&machine, None, EVERYONE)).solutions.remove(0).start;
        let counts = ["code", "experience", "year"].map(|name| members(&state, name).len() as u32);
        assert_eq!(counts, [courses, lecturers, students]);
    }
}

#[test]
fn one_course_cannot_hold_eight_students() {
    let (machine, world) = load(COURSES, &sizes(1, 4, 8));
    let request = request(&machine, None, EVERYONE);
    let found = find(&machine, &world, &request);
    assert_eq!((found.solutions.len(), found.completeness), (0, Completeness::Complete));

    let conflict = conflicts(&machine, &world, &request).remove(0);
    let terms = conflict.conjuncts.iter().map(|c| &c.term).chain(&conflict.constraints);
    assert!(conflict.minimal);
    assert_eq!(
        terms.map(text).collect_vec(),
        [
            "dom year = dom studentAge",
            "dom studentAge = dom takes",
            "∀ c : dom code • #(takes ▷ {c}) ≤ 7 ∧ experience(teacher(c)) ≥ 3",
            "dom year = STUDENT",
            "dom code = COURSE",
        ]
    );
}

#[test]
fn unsubscribe_runs_undirected_backward_and_forward() {
    let (machine, world) = load(COURSES, &sizes(2, 4, 10));
    let run = |known: Binding| {
        let request = Request { known, ..request(&machine, Some("Unsubscribe"), EVERYONE) };
        let mut trace = find(&machine, &world, &request).solutions.remove(0);
        let step = trace.steps.remove(0);
        let [student, course] =
            ["s?", "c?"].map(|name| step.inputs.get(name.into()).unwrap().clone());
        let restored =
            members(&step.after, "takes").iter().cloned().chain([Value::pair(student, course)]);
        assert_eq!(Some(&Value::set(restored)), trace.start.get("takes".into()));
        assert_ne!(trace.start, step.after);
        (trace.start, step.after)
    };
    let (before, after) = run(Binding::default());
    assert_eq!(run(after.renamed(|name| Some(name.primed()))).1, after);
    assert_eq!(run(before.clone()).0, before);
}

#[test]
fn a_step_that_two_cases_allow_is_listed_once() {
    let (machine, world) = load(&counter("6"), &[]);
    let found =
        find(&machine, &world, &Request { limit: 9, ..request(&machine, Some("Add"), "n' = 6") });
    assert_eq!(
        found.solutions.iter().map(numbers).sorted().collect_vec(),
        ["n=0 | Large(k?=3) n=6", "n=2 | Small(k?=2) n=6", "n=4 | Small(k?=1) n=6"]
    );
    assert!(found.completeness <= Completeness::WithinBounds);
}

#[test]
fn each_case_has_its_own_reason() {
    let (machine, world) = load(&counter("100"), &[]);
    let known = [("n", 99), ("k?", 1)].map(|(name, value)| (name.into(), Value::Int(value)));
    let request =
        Request { known: known.into_iter().collect(), ..request(&machine, Some("Add"), "true") };
    let reasons = conflicts(&machine, &world, &request).into_iter().map(|conflict| {
        format!(
            "{}: {}",
            conflict.schema,
            conflict.conjuncts.iter().map(|c| text(&c.term)).join(", ")
        )
    });
    assert_eq!(reasons.collect_vec(), ["Small: n' ≤ 100, n' = n + 2 * k?", "Large: k? ≥ 2"]);
}

#[test]
fn paths_are_searched_for_or_solved_for() {
    let path = |limit, operation, predicate| {
        let (machine, world) = load(&counter(limit), &[]);
        match path_from_init(&machine, &world, &request(&machine, operation, predicate)) {
            Path::Found(trace) => numbers(&trace),
            other => format!("{other:?}"),
        }
    };
    assert_eq!(path("9", None, "n < 3"), "n=0");
    assert_eq!(path("9", None, "4 < n < 8"), "n=0 | Large(k?=3) n=6");
    assert_eq!(path("9", None, "n = 5"), "Unreachable");
    assert_eq!(
        path("9", Some("Add"), r"n > 0 \land k? = 3"),
        "n=0 | Small(k?=1) n=2 | Large(k?=3) n=8"
    );
    assert_eq!(path("1000000000", None, "n = 987654320"), "n=0 | Large(k?=493827160) n=987654320");
}

#[test]
fn a_sequence_is_searched_as_far_as_a_position_that_is_named() {
    let found = |position: usize| {
        let state = format!(r"State \defs [q : \seq (1 \upto 9) | {position} \in \dom q]");
        let (machine, world) = load(&zed(&[&state, r"Init \defs [State']"]), &[]);
        find(&machine, &world, &Request::default())
    };
    let lengths = found(10)
        .solutions
        .into_iter()
        .map(|it| it.start.get("q".into())?.as_set().map(<[_]>::len));
    assert_eq!(lengths.collect_vec(), [Some(10)]);
    assert!(!found(1000).is_unsatisfiable());
}

#[test]
fn a_sequence_longer_than_the_solver_searches_is_still_found() {
    let state = r"State \defs [q : \seq (1 \upto 9) | \# q = 300]";
    let (machine, world) = load(&zed(&[state, r"Init \defs [State']"]), &[]);
    let found = find(&machine, &world, &Request::default()).solutions.remove(0);
    assert_eq!(found.start.get("q".into()).and_then(|q| q.as_set()).map(<[_]>::len), Some(300));
}
