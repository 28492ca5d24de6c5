//! What a name stands for, with its generic parameters filled in.

use gherkinz_diagnostic::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inference::{Budget, faulty};
use super::{Checker, Meaning, internal};
use crate::tree::{Formula, Place, Symbol};
use crate::{Name, Term, Type};

/// The set that each generic parameter stands for, and the type of its elements.
pub struct Instance(FxHashMap<Name, (Term, Type)>);

impl Instance {
    pub fn new(formals: &[Name], actuals: Vec<(Term, Type)>) -> Self {
        Self(formals.iter().map(|&formal| internal::formal(formal)).zip(actuals).collect())
    }

    pub fn ty(&self, generic: &Type) -> Type {
        generic.substitute(&|name| Some(self.0.get(&name)?.1.clone()))
    }

    pub fn term(&self, generic: &Term, budget: &Budget) -> Term {
        if self.0.is_empty() || !budget.copy(generic) {
            return generic.clone();
        }
        let typed = generic.map_types(&|ty| self.ty(ty));
        budget.substitute(&typed, &|name| Some(&self.0.get(&name)?.0))
    }
}

impl Checker {
    pub(super) fn reference(&mut self, symbol: &Symbol, actuals: &[Formula]) -> Term {
        self.check_variable_name(symbol);
        self.look_up(symbol, actuals).unwrap_or_else(|| {
            // A schema whose variables are unknown may well declare it.
            if self.partial {
                self.faults += 1;
                return faulty();
            }
            self.error(|checker| checker.undeclared(symbol.name, symbol.place))
        })
    }

    /// The value in scope of a name that a schema brings up without declaring it.
    pub(super) fn component_value(&mut self, name: Name, place: Place) -> Term {
        match self.look_up(&Symbol { place, ..name.into() }, &[]) {
            Some(value) => value,
            None if self.partial || self.errors.last().is_some_and(|e| e.span() == place.0) => {
                faulty()
            }
            None => {
                let message = format!("this schema has `{name}`, which is not declared here");
                self.reject(place, message, "include the schema in the declarations")
            }
        }
    }

    fn look_up(&mut self, symbol: &Symbol, actuals: &[Formula]) -> Option<Term> {
        if let Some(local) = self.locals.get(symbol.name).cloned() {
            self.actuals(symbol, 0, actuals);
            return Some(local);
        }
        let Some(global) = self.globals.get(&symbol.name).cloned() else {
            let tool = self.tool(symbol).map(|tool| self.tool_value(tool, symbol, actuals));
            return tool.or_else(|| self.individual(symbol.name));
        };
        let count = global.formals.len();
        let actuals = self.sets_for(symbol, count, actuals);
        let instance = Instance::new(&global.formals, actuals);
        if !global.mentions.is_empty() {
            self.mentions.push(symbol.name);
        }
        Some(match &global.meaning {
            Meaning::Value(term) | Meaning::Constructor(term) => {
                self.inference.budget.spend(term.size());
                instance.term(term, &self.inference.budget)
            }
            Meaning::Loose(term) => {
                let why = Diagnostic::error(format!("`{}` cannot be evaluated", symbol.name))
                    .at(symbol.place, "")
                    .at(global.place, "a `gendef` box gives it only by axioms")
                    .hint(
                        "define it with `==`, or in an `axdef` box for the one type that you need",
                    );
                self.unsupported(instance.ty(term.ty()), why)
            }
            Meaning::Schema(_) => faulty(),
        })
    }

    /// The generic parameters as written or, if none is, the whole of types still to be inferred.
    pub(super) fn sets_for(
        &mut self,
        name: &Symbol,
        count: usize,
        actuals: &[Formula],
    ) -> Vec<(Term, Type)> {
        if !actuals.is_empty() {
            return self.actuals(name, count, actuals);
        }
        let unknowns = (0..count).map(|_| self.inference.fresh(name.place));
        unknowns.map(|ty| (Term::carrier(ty.clone()), ty)).collect()
    }

    /// Exactly `count` generic parameters.
    pub(super) fn actuals(
        &mut self,
        name: &Symbol,
        count: usize,
        actuals: &[Formula],
    ) -> Vec<(Term, Type)> {
        if actuals.len() == count {
            return actuals.iter().map(|actual| self.set(actual, "a generic parameter")).collect();
        }
        let message =
            format!("`{}` takes {count} generic parameters, not {}", name.name, actuals.len());
        let hint = match count {
            0 => "leave out the square brackets; a function is applied as `f(x)`",
            _ => "write one set for each in square brackets, as in `Stack[\\nat]`",
        };
        let fault = self.reject(name.place, message, hint);
        vec![(fault.clone(), fault.ty().clone()); count]
    }

    pub(super) fn check_distinct<'a>(&mut self, symbols: impl Iterator<Item = &'a Symbol>) {
        let mut seen = FxHashSet::default();
        for symbol in symbols {
            self.check_variable_name(symbol);
            if !seen.insert(symbol.name) {
                self.reject(
                    symbol.place,
                    format!("`{}` is in this list twice", symbol.name),
                    "remove one",
                );
            }
        }
    }
}
