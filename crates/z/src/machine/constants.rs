//! Takes the checker's internal names out of a machine.

use gherkinz_diagnostic::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::{Checker, Internal};
use crate::{Machine, Name, Schema, Term};

/// Gives each constant its own name again, or that name with `_0` if a variable has taken it.
/// Reports whatever the machine uses that cannot be evaluated.
pub fn name_plainly(machine: &mut Machine, checker: &Checker) -> Vec<Diagnostic> {
    let names = plain_names(machine);
    machine
        .constants
        .variables
        .iter_mut()
        .for_each(|constant| constant.name = names[&constant.name]);
    let mut errors = Vec::new();
    let mut done: FxHashMap<Term, Term> = FxHashMap::default();
    let mut finish = |term: &mut Term| {
        let plain = done.entry(term.clone()).or_insert_with(|| {
            if !term.mentions(&|name| Internal::of(name).is_some()) {
                return term.clone();
            }
            errors.extend(checker.unsupported_in(term));
            term.rename(&|name| names.get(&name).copied())
        });
        *term = plain.clone();
    };
    let branches = machine.types.iter_mut().flat_map(|ty| &mut ty.branches);
    branches.filter_map(|branch| branch.argument.as_mut()).for_each(&mut finish);
    for schema in schemas(machine) {
        schema.conjuncts.iter_mut().for_each(|conjunct| finish(&mut conjunct.term));
    }
    errors
}

fn plain_names(machine: &Machine) -> FxHashMap<Name, Name> {
    let state = machine.state.variables.iter().flat_map(|v| [v.name, v.name.primed()]);
    let parameters = machine.operations.iter().flat_map(|op| op.inputs.iter().chain(&op.outputs));
    let mut taken: FxHashSet<Name> = state.chain(parameters.map(|v| v.name)).collect();
    let plain = |marked: Name| {
        let Some(Internal::Constant(text)) = Internal::of(marked) else { return (marked, marked) };
        let mut name = Name::new(text);
        while !taken.insert(name) {
            name = name.decorated("_0");
        }
        (marked, name)
    };
    machine.constants.variables.iter().map(|constant| constant.name).map(plain).collect()
}

fn schemas(machine: &mut Machine) -> impl Iterator<Item = &mut Schema> {
    let Machine {
        types: _,
        constants,
        state,
        init,
        operations,
        invariant,
        scope,
        always,
        reachable,
    } = machine;
    let cases = operations.iter_mut().flat_map(|operation| &mut operation.cases);
    [constants, state, init]
        .into_iter()
        .chain(cases)
        .chain(invariant)
        .chain(scope)
        .chain(always)
        .chain(reachable)
}
