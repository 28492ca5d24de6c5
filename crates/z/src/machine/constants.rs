//! Makes a machine's constants fit to run: plain names, and no values that are infinite.

use gherkinz_diagnostic::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::{Checker, Internal};
use crate::{Binder, Kind, Machine, Name, Op, Role, Schema, Term};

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

/// Writes out each constant that an axiom defines as a function over all numbers. It has no value
/// to store, but can be applied.
pub fn inline_infinite(machine: &mut Machine) {
    while let Some((name, definition)) =
        machine.constants.conjuncts.iter().find_map(|axiom| infinite_definition(&axiom.term))
    {
        let constants = &mut machine.constants;
        constants.variables.retain(|constant| constant.name != name);
        constants.conjuncts.retain(|axiom| {
            let subject = axiom.term.children().next().and_then(Term::as_var);
            subject != Some(name)
                || axiom.role != Role::Declared && axiom.term.children().nth(1) != Some(&definition)
        });
        for conjunct in schemas(machine).flat_map(|schema| &mut schema.conjuncts) {
            conjunct.term = conjunct
                .term
                .substitute(&|variable| (variable.name == name).then(|| definition.clone()));
        }
    }
}

fn infinite_definition(axiom: &Term) -> Option<(Name, Term)> {
    let (constant, definition) =
        axiom.as_binary(Op::Eq).filter(|(constant, _)| constant.ty().sides().is_some())?;
    let Kind::Bind(Binder::Comprehension, scope) = definition.kind() else { return None };
    let name = constant.as_var().filter(|name| !definition.mentions(&|other| other == *name))?;
    scope.declarations.iter().any(|(_, set)| set.is_endless()).then(|| (name, definition.clone()))
}
