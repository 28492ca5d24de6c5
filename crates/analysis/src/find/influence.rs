//! The operations that can bring a goal nearer. A shortest run to it calls no other.

use gherkinz_z::{Machine, Name, Operation, Role, Schema, Term};
use rustc_hash::{FxHashMap, FxHashSet};

/// Those that can change what the goal depends on, or what such an operation depends on. The goal
/// is a step of one of `last`, if there are any, of which `condition` holds.
pub fn helpful<'m>(
    machine: &'m Machine,
    last: &[Operation],
    condition: &Term,
) -> Vec<&'m Operation> {
    let state: Vec<(Name, Name)> =
        machine.state.variables.iter().map(|it| (it.name, it.name.primed())).collect();
    let mut changers: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
    for (at, operation) in machine.operations.iter().enumerate() {
        for framed in operation.cases.iter().map(Schema::framed) {
            let changed = state.iter().filter(|(_, after)| !framed.contains(after));
            changed.for_each(|(name, _)| changers.entry(*name).or_default().push(at));
        }
    }
    // A variable's value can rule out a change to one that shares a predicate of the state with it.
    let mut rules: Vec<_> = machine.state.terms().map(|rule| rule.free_names()).collect();
    let mut rules_of: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
    for (at, names) in rules.iter().enumerate() {
        names.iter().for_each(|name| rules_of.entry(*name).or_default().push(at));
    }
    let depends_on = |operation: &Operation| -> Vec<Name> {
        let conjuncts = operation.cases.iter().flat_map(|case| &case.conjuncts);
        let own = conjuncts.filter(|it| it.role != Role::State && it.term.as_frame().is_none());
        own.flat_map(|it| it.term.free_names()).collect()
    };
    let mut waiting: Vec<Name> =
        last.iter().flat_map(depends_on).chain(condition.free_names()).collect();
    let mut chosen = FxHashSet::default();
    while let Some(name) = waiting.pop() {
        let name = name.unprimed().unwrap_or(name);
        for at in rules_of.remove(&name).unwrap_or_default() {
            waiting.extend(std::mem::take(&mut rules[at]));
        }
        for at in changers.remove(&name).unwrap_or_default() {
            if chosen.insert(at) {
                waiting.extend(depends_on(&machine.operations[at]));
            }
        }
    }
    let operations = machine.operations.iter().enumerate();
    operations.filter(|(at, _)| chosen.contains(at)).map(|(_, operation)| operation).collect()
}
