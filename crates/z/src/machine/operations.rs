//! The schemas that are operations, and their cases.

use gherkinz_diagnostic::Diagnostic;
use rustc_hash::FxHashSet;

use super::{ALWAYS, Finder, schema, schemas};
use crate::check::{Global, Normal};
use crate::{Name, Operation, Variable};

impl Finder<'_> {
    /// Every schema that has the whole state, before and after, and that no other mentions.
    pub(super) fn operations(&mut self, init: Name) -> Vec<Operation> {
        let mut operations = Vec::new();
        let mut used = FxHashSet::default();
        let mut mentioned = Vec::new();
        for (name, global, normal) in schemas(self.checker).filter(|(name, ..)| *name != init) {
            let whole = normal.variables.iter().filter(|v| self.state.has(v)).count()
                == self.state.types.len();
            match (whole, self.mentioned.contains(&name)) {
                (true, false) => operations.push(self.operation(name, global, normal)),
                (true, true) => mentioned.push((name, global)),
                (false, false) => self.warn_if_partial(name, global, normal),
                (false, true) => {}
            }
        }
        used.extend(operations.iter().map(|operation| operation.name));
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

    fn operation(&mut self, name: Name, global: &Global, normal: &Normal) -> Operation {
        let mut names = FxHashSet::default();
        let mut lacked_state = false;
        let mut cases = Vec::new();
        for (case, number) in normal.cases.iter().zip(1..) {
            let mut case_name =
                case.name.unwrap_or_else(|| Name::new(&format!(r"{name}\_{number}")));
            let place =
                self.checker.globals.get(&case_name).map_or(global.place, |case| case.place);
            while !names.insert(case_name) {
                case_name = Name::new(&format!(r"{case_name}\_{number}"));
            }
            let mut case = schema(case_name, &normal.variables, case.conjuncts.to_vec(), place);
            lacked_state |= self.state.constrain(&mut case);
            cases.push(case);
        }
        let state = self.state.schema.name;
        if lacked_state {
            self.messages.warnings.push(
                Diagnostic::warning(format!(
                    "`{name}` does not always include the predicate of `{state}`"
                ))
                .at(global.place, "it is taken to keep the state valid, which ProB may not assume")
                .hint(format!(r"include `\Delta {state}` in each of its cases")),
            );
        }
        if name.as_str().starts_with(ALWAYS) {
            self.messages.warnings.push(
                Diagnostic::warning(format!(
                    "`{name}` is an operation, and is not checked as a property"
                ))
                .at(global.place, "")
                .hint(format!(
                    r"for a property of every step, write `{name} == \{{ \Delta {state} | … \}}`"
                )),
            );
        }
        let others = normal.variables.iter().filter(|variable| !self.state.has(variable)).cloned();
        let (outputs, inputs) = others.partition(|variable: &Variable| variable.name.is_output());
        Operation { name, inputs, outputs, cases, span: global.place.0 }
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
