//! Makes a machine's constants fit to run: plain names, and no values that are infinite.

use gherkinz_diagnostic::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::{Checker, Internal};
use crate::{Binder, Kind, Machine, Name, Op, Role, Term};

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
    // Operations share most of their terms. Those with nothing to rename map to `None`.
    let mut done: FxHashMap<Term, Option<Term>> = FxHashMap::default();
    machine.change_terms(|term| {
        if let Some(plain) = done.get(term) {
            return plain.iter().for_each(|plain| *term = plain.clone());
        }
        let plain = term.mentions(&|name| Internal::of(name).is_some()).then(|| {
            errors.extend(checker.unsupported_in(term));
            term.rename(&|name| names.get(&name).copied())
        });
        done.insert(term.clone(), plain.clone());
        plain.into_iter().for_each(|plain| *term = plain);
    });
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
        machine.change_terms(|term| {
            *term =
                term.substitute(&|variable| (variable.name == name).then(|| definition.clone()));
        });
    }
}

fn infinite_definition(axiom: &Term) -> Option<(Name, Term)> {
    let (constant, definition) =
        axiom.as_binary(Op::Eq).filter(|(constant, _)| constant.ty().sides().is_some())?;
    let Kind::Bind(Binder::Comprehension, scope) = definition.kind() else { return None };
    let name = constant.as_var().filter(|name| !definition.has_free(*name))?;
    scope.declarations.iter().any(|(_, set)| set.is_endless()).then(|| (name, definition.clone()))
}
