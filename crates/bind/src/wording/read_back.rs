//! Checks that steps say what they were printed from.
//!
//! English has many forms, and an unlucky name or a team's phrase may fall into the wrong one when
//! it stands alone. So the real reader has the last word.

use gherkinz_engine::replay::Condition;
use gherkinz_engine::{Binding, Fault, Trace, World, holds};
use gherkinz_z::{Kind, Name, Term, Type};

use super::excerpt::Excerpts;
use super::spelling;
use super::steps::Steps;

/// Whether the steps, read alone against the machine, make the trace's calls, are true of its
/// values, and speak of each value that the rest does not settle.
pub fn reads_back(steps: &Steps, trace: &Trace, excerpts: &Excerpts, world: &World) -> bool {
    let model = excerpts.read(&steps.to_gherkin(""), &[]).unwrap_or_default();
    let [scenario] = &model.scenarios[..] else { return false };
    let (given, calls) = (&scenario.script.given, &scenario.script.calls);

    let says = |conditions: &[Condition], values: &Binding, required: &Binding| {
        let terms = conditions.iter().map(|condition| renumbered(&condition.term, world));
        let terms: Vec<_> = terms.collect();
        // A frame may speak of variables that the trace leaves out.
        let is_true =
            |term| holds(term, world, values).unwrap_or_else(|e| e.fault == Fault::Unbound);
        let is_spoken = |name| terms.iter().any(|term| term.mentions(&|other| other == name));
        terms.iter().all(is_true) && required.iter().all(|(name, _)| is_spoken(name))
    };
    let start = trace.start.of(excerpts.state());
    let befores = std::iter::once(&trace.start).chain(trace.steps.iter().map(|step| &step.after));
    calls.len() == trace.steps.len()
        && (steps.given.is_empty() || says(given, &trace.start, &start))
        && calls.iter().zip(&trace.steps).zip(befores).all(|((call, step), before)| {
            let after = step.after.renamed(|name| Some(name.primed()));
            let values = before.with(&step.inputs).with(&after).with(&step.outputs);
            let is_changed = |name| before.get(name) != step.after.get(name);
            let changed = step.after.renamed(|name| is_changed(name).then(|| name.primed()));
            let expected: Vec<_> = call.all_expected(excerpts.state()).collect();
            call.operation == step.operation
                && says(&call.conditions, &values, &step.inputs)
                && says(&expected, &values, &changed.with(&step.outputs))
        })
}

/// The reader numbers individuals as it meets them; their names give the trace's own numbers.
fn renumbered(term: &Term, world: &World) -> Term {
    let index = |set: Name, name: Name| {
        spelling(name).strip_prefix(&spelling(set))?.parse::<u32>().ok()?.checked_sub(1)
    };
    match (term.kind(), term.ty()) {
        (Kind::Atom { name, .. }, Type::Named(set)) if world.branches(term.ty()).is_empty() => {
            Term::atom(*set, index(*set, *name).unwrap_or(u32::MAX), *name)
        }
        _ => term.map_children(|child| renumbered(child, world)),
    }
}
