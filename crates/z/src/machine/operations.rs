//! The schemas that are operations, and their cases.

use std::rc::Rc;

use gherkinz_diagnostic::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::state::State;
use super::{ALWAYS, Finder, schema, schemas};
use crate::check::{Global, Normal};
use crate::tree::Place;
use crate::{Name, Operation, Variable};

impl Finder<'_> {
    /// Every schema that has the whole state, before and after, and that no other mentions.
    pub(super) fn operations(&mut self, init: Name) -> Vec<(Name, Normal)> {
        let mut operations = Vec::new();
        let mut used = FxHashSet::default();
        let mut mentioned = Vec::new();
        for (name, global, normal) in schemas(self.checker).filter(|(name, ..)| *name != init) {
            let whole = normal.variables.iter().filter(|v| self.state.has(v)).count()
                == self.state.types.len();
            match (whole, self.mentioned.contains(&name)) {
                (true, false) => operations.push((name, normal.clone())),
                (true, true) => mentioned.push((name, global)),
                (false, false) => self.warn_if_partial(name, global, normal),
                (false, true) => {}
            }
        }
        used.extend(operations.iter().map(|(name, _)| *name));
        for name in self.checker.order.iter().rev() {
            if used.contains(name) {
                used.extend(&self.checker.globals[name].mentions);
            }
        }
        for (name, global) in mentioned.into_iter().filter(|(name, _)| !used.contains(name)) {
            let message =
                format!("`{name}` is not an operation, because another schema mentions it");
            let hint =
                format!(r"no operation uses it; to make it one, add `Do{name} \defs {name}`");
            self.messages
                .warnings
                .push(Diagnostic::warning(message).at(global.place, "").hint(hint));
        }
        operations
    }

    /// A schema that changes only part of the state was probably meant as an operation.
    fn warn_if_partial(&mut self, name: Name, global: &Global, normal: &Normal) {
        let has: FxHashSet<Name> =
            normal.variables.iter().filter(|v| self.state.has(v)).map(|v| v.name).collect();
        let both = self.state.schema.variables.iter().flat_map(|v| [v.name, v.name.primed()]);
        if has.iter().any(|name| name.is_primed())
            && let Some(missing) = both.into_iter().find(|name| !has.contains(name))
        {
            let state = self.state.schema.name;
            self.messages.warnings.push(
                Diagnostic::warning(format!("`{name}` is not an operation, so it never happens"))
                    .at(global.place, format!("it lacks the state's `{missing}`"))
                    .hint(format!(r"to make it one, include `\Delta {state}`")),
            );
        }
    }
}

/// `places` says where each global name is defined.
pub(super) fn finish(
    (name, normal): (Name, Normal),
    state: &State,
    places: &FxHashMap<Name, Place>,
    warnings: &mut Vec<Diagnostic>,
) -> Operation {
    let own_place = places[&name];
    let mut names = FxHashSet::default();
    let mut lacked_state = false;
    let mut cases = Vec::new();
    for (case, number) in normal.cases.into_iter().zip(1..) {
        let mut case_name = case.name.unwrap_or_else(|| Name::new(&format!(r"{name}\_{number}")));
        let place = places.get(&case_name).copied().unwrap_or(own_place);
        while !names.insert(case_name) {
            case_name = Name::new(&format!(r"{case_name}\_{number}"));
        }
        let mut case =
            schema(case_name, &normal.variables, Rc::unwrap_or_clone(case.conjuncts), place);
        lacked_state |= state.constrain(&mut case);
        cases.push(case);
    }
    let others = normal.variables.iter().filter(|variable| !state.has(variable)).cloned();
    let (outputs, inputs) = others.partition(|variable: &Variable| variable.name.is_output());
    let state = state.schema.name;
    if lacked_state {
        warnings.push(
            Diagnostic::warning(format!(
                "`{name}` does not always include the predicate of `{state}`"
            ))
            .at(own_place, "it is taken to keep the state valid, which ProB may not assume")
            .hint(format!(r"include `\Delta {state}` in each of its cases")),
        );
    }
    if name.as_str().starts_with(ALWAYS) {
        warnings.push(
            Diagnostic::warning(format!(
                "`{name}` is an operation, and is not checked as a property"
            ))
            .at(own_place, "")
            .hint(format!(
                r"for a property of every step, write `{name} == \{{ \Delta {state} | … \}}`"
            )),
        );
    }
    Operation { name, inputs, outputs, cases, span: own_place.0 }
}
