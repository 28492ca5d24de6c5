//! `Invariant`, `Scope`, `Always…` and `Reachable…`.

use gherkinz_diagnostic::Diagnostic;

use super::{Finder, REACHABLE, schema, schemas};
use crate::check::{Meaning, Normal};
use crate::{Name, Schema, Variable};

impl Finder<'_> {
    /// A schema about one state, if the specification has it.
    pub(super) fn property(&mut self, name: Name) -> Option<Schema> {
        let global = self.checker.globals.get(&name)?;
        match &global.meaning {
            Meaning::Schema(normal) if global.formals.is_empty() => {
                Some(self.claim(name, normal, |variable| !variable.name.is_primed()))
            }
            _ => {
                let message = format!("`{name}` is ignored: it is not a schema without parameters");
                let warning = Diagnostic::warning(message).at(global.place, "");
                self.messages.warnings.push(warning.hint(r"define it in a box or with `\defs`"));
                None
            }
        }
    }

    pub(super) fn reachable(&mut self) -> Vec<Schema> {
        let state = self.state.schema.name;
        // One with results is an operation, and one that is mentioned is a part of something else.
        let goals = schemas(self.checker).filter(|(name, _, normal)| {
            name.as_str().starts_with(REACHABLE) && *name != state && !normal.has_results()
        });
        let names: Vec<_> =
            goals.map(|goal| goal.0).filter(|name| !self.mentioned.contains(name)).collect();
        names.into_iter().filter_map(|name| self.property(name)).collect()
    }

    pub(super) fn always(&mut self) -> Vec<Schema> {
        let sets = self.checker.binding_sets.iter();
        sets.map(|(name, normal)| self.claim(*name, normal, |_| true)).collect()
    }

    /// What a schema says beyond the state's own predicate.
    fn claim(&mut self, name: Name, normal: &Normal, allowed: fn(&Variable) -> bool) -> Schema {
        let place = self.checker.globals[&name].place;
        for stray in normal.variables.iter().filter(|v| !self.state.has(v) || !allowed(v)) {
            let state = self.state.schema.name;
            self.messages.errors.push(
                Diagnostic::error(format!("`{name}` declares `{}`, which `{state}` does not", stray.name))
                    .at(place, "")
                    .hint(r"declare only the state here, and bind other variables with `\forall` or `\exists`"),
            );
        }
        let mut conjuncts = normal.clone().into_conjuncts();
        conjuncts.retain(|conjunct| !self.state.says(conjunct));
        schema(name, normal.variables.clone(), conjuncts, place)
    }
}
