//! Finding states and steps, and proving invariants, on specifications given as text.
#![cfg(test)]

mod find;
mod induction;

use gherkinz_diagnostic::Sources;
use gherkinz_engine::{Binding, Bounds, Trace, World};
use gherkinz_z::{Machine, Notation, Term, elaborate, print_term, read};
use itertools::Itertools;

const BANK: &str = include_str!("../../../../tests/models/bank.tex");
const COURSES: &str = include_str!("../../../../tests/models/courses.tex");
const SAVINGS: &str = include_str!("../../../../tests/models/savings.tex");

fn load(text: &str, sizes: &[(&str, u32)]) -> (Machine, World) {
    let mut sources = Sources::default();
    let file = sources.add("model.tex", text);
    let machine = elaborate(&read(&sources, file).unwrap()).unwrap();
    let sizes = sizes.iter().map(|(set, size)| ((*set).into(), *size)).collect();
    let bounds = Bounds { sizes, ..Bounds::default() };
    let world = World::all(&machine, &bounds, 1).unwrap().worlds.remove(0);
    (machine, world)
}

/// A specification of nothing but these definitions.
fn zed(definitions: &[&str]) -> String {
    format!("\\begin{{zed}}\n{}\n\\end{{zed}}\n", definitions.join("\n\\also\n"))
}

fn text(term: &Term) -> String {
    print_term(term, Notation::Unicode)
}

/// Such as `n=0 | Add(k?=2) n=2`, for a machine of numbers.
fn numbers(trace: &Trace) -> String {
    let list = |values: &Binding| {
        values.iter().map(|(name, value)| format!("{name}={}", value.as_int().unwrap())).join(" ")
    };
    let steps = (trace.steps.iter())
        .map(|step| format!("{}({}) {}", step.case, list(&step.inputs), list(&step.after)));
    [list(&trace.start)].into_iter().chain(steps).join(" | ")
}
