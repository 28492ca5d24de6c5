//! `Invariant`, `Scope`, `Always…` and `Reachable…`.

use gherkinz_diagnostic::Diagnostic;

use super::{Finder, REACHABLE, schema, schemas};
use crate::check::{Meaning, Normal};
use crate::{Name, Schema, Type, Variable};

impl Finder<'_> {
    /// A schema about one state, if the specification has it.
    pub(super) fn property(&mut self, name: Name) -> Option<Schema> {
        let global = self.checker.globals.get(&name)?;
        match &global.meaning {
            Meaning::Schema(normal) if global.formals.is_empty() => {
                Some(self.claim(name, normal, |variable| !variable.name.is_primed()))
            }
            Meaning::Value(term) if !matches!(term.ty().element(), Some(Type::Binding(_))) => None,
            Meaning::Loose(_) | Meaning::Constructor(_) => None,
            Meaning::Schema(_) | Meaning::Value(_) => {
                let message = format!("`{name}` must be a schema with no generic parameters");
                let error = Diagnostic::error(message).at(global.place, "ProB would ignore this");
                self.messages.errors.push(error.hint(r"define it in a box or with `\defs`"));
                None
            }
        }
    }

    /// Those that say something of the state. One with results is an operation.
    pub(super) fn reachable(&mut self) -> Vec<Schema> {
        let goals = schemas(self.checker).filter(|(name, _, normal)| {
            name.as_str().starts_with(REACHABLE)
                && !normal.has_results()
                && self.state.concerns(normal)
                && !self.mentioned.contains(name)
        });
        let names: Vec<_> = goals.map(|(name, ..)| name).collect();
        names.into_iter().filter_map(|name| self.property(name)).collect()
    }

    pub(super) fn always(&mut self) -> Vec<Schema> {
        let sets =
            self.checker.binding_sets.iter().filter(|(_, normal)| self.state.concerns(normal));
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
        schema(name, &normal.variables, conjuncts, place)
    }
}
