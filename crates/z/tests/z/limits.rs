//! Just inside each limit all is well, and past it there is an error and no overflow of the stack.

use gherkinz_z::elaborate;
use gherkinz_z::limits::{MAX_CASES, MAX_ERRORS, MAX_NESTING, MAX_WORDS};
use itertools::Itertools;

use crate::support::{describe, read};

fn machine_with(paragraphs: &str, predicate: &str) -> String {
    format!(
        r"\begin{{zed}} S \defs [x : \nat] \also Init \defs S' \also {paragraphs} \also
          Op \defs [\Delta S | {predicate}] \end{{zed}}"
    )
}

/// `first`, then paragraphs in which `#` is the next number and `$` the one before.
fn chain(first: &str, next: &str, length: usize) -> String {
    let step = |n: usize| next.replace('#', &n.to_string()).replace('$', &(n - 1).to_string());
    [first.to_owned()].into_iter().chain((1..=length).map(step)).join(r" \also ")
}

#[test]
fn formulas_nest_to_the_limit_and_no_further() {
    for (before, open, middle, close) in [
        ("", "(", "x = 1", ")"),
        ("", r"\lnot ", "x = 1", ""),
        ("", r"x = 1 \implies ", "true", ""),
        ("", r"\forall y : \nat @ ", "y = x", ""),
        ("", r"\LET y == x @ ", "y = x", ""),
        ("x = ", "", "1", " + 1"),
        ("x = ", r"\IF true \THEN 1 \ELSE ", "2", ""),
        (r"\emptyset \neq ", r"\{", "x", r"\}"),
        (r"\emptyset \neq ", r"\{y : ", r"\nat", r"\}"),
        (r"\emptyset = ", "", r"\{(x, x)\}", r"\inv "),
    ] {
        let nested = |n| {
            machine_with(
                "k == 1",
                &format!("{before}{}{middle}{}", open.repeat(n), close.repeat(n)),
            )
        };
        let deepest = nested(MAX_NESTING - 10);
        assert!(describe(&deepest).starts_with("state"), "{open}{close}");
        assert!(describe(&nested(20 * MAX_NESTING)).contains("nests more than"), "{open}{close}");
    }
}

#[test]
fn names_that_stand_for_too_much_are_refused() {
    for (first, next, length, limit) in [
        ("a0 == 1", "a# == a$ + a$", 60, "symbols in one formula"),
        ("a0 == 1", "a# == a$ + 1", 1000, "levels of nesting"),
        ("a0 == 1", r"a# == (\LET y == a$ @ y + y)", 60, "symbols in one formula"),
        (r"A0 \defs S", r"A# \defs \lnot A$", 1000, "levels of nesting"),
        (r"A0 \defs S", r"A# \defs A$ \iff A$", 60, "symbols in one formula"),
        (r"A0 \defs \Xi S", r"A# \defs A$ \lor A$", 60, "symbols in the specification"),
        (r"a0 == \nat", r"a# == \id a$", 60, "symbols in one type"),
    ] {
        let described = describe(&machine_with(&chain(first, next, length), "true"));
        assert!(described.lines().next().unwrap().ends_with(limit), "{next}: {described}");
    }
}

#[test]
fn a_term_as_deep_as_the_limit_is_printed() {
    let described = describe(&machine_with(&chain("a0 == 1", "a# == a$ + 1", 390), "x = a390"));
    assert_eq!(described.matches("+ 1").count(), 390);
}

#[test]
fn long_lists_are_not_deep() {
    let disjunction = (0..3000).map(|n| format!("x = {n}")).join(r" \lor ");
    assert_eq!(describe(&machine_with("k == 1", &disjunction)).matches('∨').count(), 2999);
}

#[test]
fn past_the_limit_on_cases_a_disjunction_stays_one_predicate() {
    let choices = (0..12)
        .map(|n| format!(r"([\Delta S | x = {n}] \lor [\Delta S | x' = {n}])"))
        .join(r" \land ");
    let machine =
        elaborate(&read(&machine_with(&format!(r"Many \defs {choices}"), "true")).unwrap())
            .unwrap();
    let cases = &machine.operations[0].cases;
    assert_eq!(cases.iter().map(|case| case.name).unique().count(), MAX_CASES);
    assert!(cases.iter().all(|case| case.conjuncts.len() == 2 + 12));
}

#[test]
fn too_many_words_are_refused_even_with_no_signs_between_them() {
    let described = describe(&machine_with(&format!("k == {}1", "f ".repeat(MAX_WORDS)), "true"));
    assert!(described.contains("more than 2000000 names and numbers"), "{described}");
}

#[test]
fn a_frame_that_was_right_in_one_schema_is_checked_again_at_other_types() {
    let paragraphs =
        r"A \defs [a, b : \nat | a = b] \also B \defs [a : \nat; b : \power \nat | a = b]";
    assert!(describe(&machine_with(paragraphs, "true")).contains("the right operand of `=`"));
}

#[test]
fn only_so_many_errors_are_reported() {
    for fault in ["a# == missing#", "a# == )", "a# == £"] {
        let described = describe(&machine_with(&chain("k == 1", fault, 3 * MAX_ERRORS), "true"));
        assert_eq!(described.matches("Error:").count(), MAX_ERRORS);
    }
}
