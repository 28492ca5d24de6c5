//! Scenarios as first-order formulas: `∃ before ∧ inputs ⇒ after`.

use std::collections::BTreeSet;

use gherkinz_bind::{Heading, Model};
use gherkinz_engine::replay::{Condition, Script};
use gherkinz_z::{Name, Op, Term};
use itertools::Itertools;

use crate::input::Parsed;

/// Each formula on one line, under a comment that names its scenario.
pub fn formulas(parsed: &Parsed, model: &Model) -> String {
    let entry = |heading: &Heading, about: String, formula: String| {
        let title = heading.title.split_whitespace().join(" ");
        let file = parsed.citation(heading.span.file);
        (heading.span, format!("-- {title} ({file}): {about}\n{formula}\n"))
    };
    let declared = model.declarations.chunk_by(|a, b| (&a.heading, a.kind) == (&b.heading, b.kind));
    let declared = declared.map(|group| {
        let formula = Term::and(group.iter().map(|it| it.condition.term.clone()));
        entry(&group[0].heading, format!("@{}", group[0].kind.tag()), formula.shown())
    });
    let state: BTreeSet<Name> = model.state.iter().map(|noun| noun.variable.name).collect();
    let scenarios = model.scenarios.iter().map(|scenario| {
        let calls = scenario.script.calls.iter().map(|call| call.operation).join(", then ");
        entry(&scenario.heading, calls, formula(&scenario.script, model, &state))
    });
    declared.chain(scenarios).sorted_by_key(|(span, _)| *span).map(|(_, text)| text).join("\n")
}

/// The state gains a prime with each call. With several calls, inputs and outputs are numbered.
fn formula(script: &Script, model: &Model, state: &BTreeSet<Name>) -> String {
    let mut before = script.given.iter().map(|given| given.term.clone()).collect_vec();
    let mut after = Vec::new();
    for (index, call) in script.calls.iter().enumerate() {
        let rename = |name: Name| {
            if state.contains(&name.unprimed().unwrap_or(name)) {
                return Some(name.decorated(&"'".repeat(index)));
            }
            let numbered = script.calls.len() > 1 && (name.is_input() || name.is_output());
            let digits = || (index + 1).to_string().chars().map(|d| format!("_{d}")).join("");
            numbered.then(|| name.decorated(&digits()))
        };
        let renamed = |condition: &Condition| condition.term.rename(&rename);
        before.extend(call.conditions.iter().map(renamed));
        let expected = call.all_expected(model.state.iter().map(|noun| &noun.variable));
        after.extend(expected.map(|condition| renamed(&condition)));
    }
    let (before, after) = (Term::and(before), Term::and(after));
    let names = before.free_names();
    // What is left is a constant. No constant has a decoration.
    let bound = names
        .iter()
        .filter(|name| state.contains(name) || name.as_str().contains(['\'', '?', '!']));
    let bound = bound.map(|&name| name.shown()).join(", ");
    let implication = Term::op(Op::Implies, [before, after]).shown();
    if bound.is_empty() { implication } else { format!("∃ {bound} • {implication}") }
}
