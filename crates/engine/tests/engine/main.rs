//! The evaluator, the solver and the search, on Z text and on generated machines.
#![cfg(test)]

mod evaluate;
mod explore;
#[path = "../sat/generate.rs"]
mod generate;
mod generated_machines;
mod solve;

use gherkinz_diagnostic::Sources;
use gherkinz_engine::{Binding, Bounds, World};
use gherkinz_z::{Machine, Name, Notation, Type, Variable, print_term};
use itertools::Itertools;

fn read(text: &str) -> Machine {
    let mut sources = Sources::default();
    let file = sources.add("test.tex", text);
    let machine = gherkinz_z::read(&sources, file).and_then(|tree| gherkinz_z::elaborate(&tree));
    machine.unwrap_or_else(|errors| panic!("{text}\n{errors:#?}"))
}

/// A machine from Z paragraphs, with the given set `ITEM` and two free types.
fn machine(paragraphs: &[&str]) -> Machine {
    let types = [
        "[ITEM]",
        "COLOUR ::= red | green | blue",
        r"TREE ::= leaf | node \ldata TREE \cross TREE \rdata | tag \ldata 1 \upto 2 \rdata",
    ];
    let zed = |text: &&str| match text.starts_with(r"\begin") {
        true => format!("{text}\n"),
        false => format!("\\begin{{zed}} {text} \\end{{zed}}\n"),
    };
    read(&types.iter().chain(paragraphs).map(zed).join(""))
}

/// A machine whose state schema is `[text]`.
fn with_state(text: &str) -> Machine {
    machine(&[&format!(r"S \defs [{text}]"), r"Init \defs [S']"])
}

fn worlds(machine: &Machine) -> Vec<World> {
    World::all(machine, &Bounds::default(), 100).unwrap().worlds
}

fn show(values: &Binding, variables: &[Variable], world: &World) -> String {
    let ty = |name: Name| -> &Type { &variables.iter().find(|v| v.name == name).unwrap().ty };
    let literal = |name, value| print_term(&world.literal(value, ty(name)), Notation::Unicode);
    values.iter().map(|(name, value)| format!("{name}={}", literal(name, value))).join(" ")
}
