//! Queries whose unknowns have too many values to try one by one.

use gherkinz_diagnostic::{Sources, Span};
use gherkinz_engine::{Answer, Budget, Completeness, Fault, Method, Query, open_range, solve};
use gherkinz_z::{Notation, Term, Type, Variable, print_term, read_predicate};
use itertools::Itertools;
use pretty_assertions::assert_eq;

use crate::generate::world;

/// `x`, `y` and `z` are numbers, `s` is a set of them, `q` a relation on them, and `f` relates
/// items to them.
fn query(predicate: &str) -> Query {
    let variables = [
        ("x", Type::Int),
        ("y", Type::Int),
        ("z", Type::Int),
        ("s", Type::set(Type::Int)),
        ("q", Type::relation(Type::Int, Type::Int)),
        ("f", Type::relation(Type::Named("ITEM".into()), Type::Int)),
    ];
    let mut unknowns = variables.map(|(name, ty)| Variable { name: name.into(), ty }).to_vec();
    let at = Span::new(Sources::default().add("predicate", predicate), 0..predicate.len());
    let term = read_predicate(predicate, at, &world().types, &unknowns).unwrap();
    unknowns.retain(|unknown| term.free_names().contains(&unknown.name));
    Query { method: Method::Sat, ..Query::new(unknowns, term.conjuncts()) }
}

fn answer(predicate: &str) -> Answer {
    solve(&world(), &query(predicate))
}

#[track_caller]
fn first(predicate: &str) -> String {
    let answer = answer(predicate);
    let solution = answer.solutions.first().unwrap_or_else(|| panic!("{answer:?}"));
    let value =
        |unknown: &Variable| world().literal(solution.get(unknown.name).unwrap(), &unknown.ty);
    query(predicate).unknowns.iter().map(|u| print_term(&value(u), Notation::Unicode)).join("; ")
}

#[track_caller]
fn assert_none(predicate: &str, completeness: Completeness) {
    let answer = answer(predicate);
    assert_eq!((answer.solutions, answer.completeness), (Vec::new(), completeness), "{predicate}");
    assert_eq!(answer.undefined, None, "{predicate}");
}

#[test]
fn the_smallest_solution_comes_first() {
    assert_eq!(first(r"x \in \nat \land x > 5000"), "5001");
    assert_eq!(first(r"x < -70000"), "-70001");
    assert_eq!(first(r"x \div 1000 = 5000 \land x \mod 7 = 3"), "5000005");
    assert_eq!(
        first(r"x \in 2 \upto 100000 \land y \in 2 \upto 100000 \land x * y = 899"),
        "29; 31"
    );
}

#[test]
fn later_solutions_follow_in_order() {
    let answer = solve(&world(), &Query { limit: 3, ..query(r"x > 999 \land x \mod 10 = 7") });
    let values = answer.solutions.iter().map(|one| one.get("x".into()).unwrap().as_int().unwrap());
    assert_eq!(values.collect_vec(), [1007, 1017, 1027]);
    assert_eq!(answer.completeness, Completeness::Limited);
}

#[test]
fn contradictions_over_a_billion_values_are_proved() {
    let declared = r"x \in 0 \upto 1000000000 \land y \in 0 \upto 1000000000";
    for contradiction in [
        r"x < y \land y < x",
        r"z = x + y \land z - y \neq x",
        r"z = x * y \land z < 0",
        r"z = (x * 3) \div 100 \land z > x",
        r"\lnot (\exists z : \nat @ z = x + y)",
    ] {
        assert_none(&format!(r"{declared} \land {contradiction}"), Completeness::Complete);
    }
}

#[test]
fn an_open_number_limits_the_claim() {
    assert_none(r"x \in \nat \land 2 * x = 7", Completeness::WithinBounds);
    let limit = Term::int(5_000);
    assert_eq!(open_range(&world(), &[]), -1_000_000..=1_000_000);
    assert_eq!(open_range(&world(), &[limit]), -10_000_000..=10_000_000);
}

#[test]
fn collections_hold_wide_numbers() {
    assert_eq!(
        first(r"f \in ITEM \fun \nat \land \# (\ran f) = 2 \land (\forall i : ITEM @ f~i > 70000)"),
        "{ITEM1 ↦ 70001, ITEM2 ↦ 70002}"
    );
    assert_eq!(
        first(r"s \subseteq \nat \land \# s = 5 \land min~s = 9000"),
        "{9000, 9001, 9002, 9003, 9004}"
    );
    assert_eq!(
        first(r"q \in \seq \nat \land tail~q = \langle 7, 8, 90000, 1 \rangle"),
        "{1 ↦ 0, 2 ↦ 7, 3 ↦ 8, 4 ↦ 90000, 5 ↦ 1}"
    );
}

#[test]
fn a_limit_on_every_value_of_a_function_makes_the_search_complete() {
    assert_none(
        r"f \in ITEM \pfun \nat \land (\forall i : \dom f @ f~i \leq 50) \land 51 \in \ran f",
        Completeness::Complete,
    );
}

#[test]
fn a_later_conjunct_is_no_guard() {
    let unguarded = answer(r"x \in \nat \land 10 \div (x - 7000) > 10 \land x > 7000");
    let (error, values) = unguarded.undefined.unwrap();
    assert_eq!(
        (error.fault, values.get("x".into()).unwrap().as_int()),
        (Fault::Undefined, Some(7000))
    );
    assert_none(
        r"x \in \nat \land x > 7000 \land 10 \div (x - 7000) > 10",
        Completeness::WithinBounds,
    );
}

#[test]
fn a_result_beyond_64_bits_is_never_wrapped() {
    let answer = answer(r"x = 4000000000 \land y \in x \upto x + 1 \land x * y > 0");
    assert_eq!((answer.solutions.len(), answer.completeness), (0, Completeness::Undecided));
    assert_eq!(answer.undefined.unwrap().0.fault, Fault::Overflow);
    assert_none(
        r"x = 4000000000 \land y \in x \upto x + 1 \land x * y < 0",
        Completeness::Complete,
    );
}

#[test]
fn too_hard_or_too_large_is_undecided() {
    let prime = query(r"x \in 2 \upto 999999 \land y \in 2 \upto 999999 \land x * y = 1000000007");
    let budget = Budget { conflicts: 50, ..Budget::default() };
    assert_eq!(solve(&world(), &Query { budget, ..prime }).completeness, Completeness::Undecided);
    assert_none(r"x \in \nat \land (\forall y : \nat @ x \neq y * y)", Completeness::Undecided);
}
