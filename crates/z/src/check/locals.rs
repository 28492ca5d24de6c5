//! The local names in scope.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::{Name, Term, Variable};

/// How many scopes of included schemas are kept for the next schema that includes them.
const MAX_RECENT: usize = 8;
/// A scope of fewer variables is as quick to make again.
const MIN_KEPT: usize = 8;

/// Names that come into scope together, and what each stands for.
pub type Scope = Rc<FxHashMap<Name, Term>>;

#[derive(Default)]
pub struct Locals {
    /// Innermost last.
    pub scopes: Vec<Scope>,
    recent: VecDeque<(Rc<[Variable]>, Scope)>,
}

impl Locals {
    pub fn get(&self, name: Name) -> Option<&Term> {
        self.scopes.iter().rev().find_map(|scope| scope.get(&name))
    }

    pub fn has(&self, name: Name) -> bool {
        self.get(name).is_some()
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.scopes.iter().flat_map(|scope| scope.keys().copied())
    }

    /// As [`scope_of`], but made only once for all the operations that include one state.
    pub fn shared_scope(&mut self, variables: &Rc<[Variable]>) -> Scope {
        if let Some((_, scope)) = self.recent.iter().find(|(key, _)| Rc::ptr_eq(key, variables)) {
            return Rc::clone(scope);
        }
        let scope = scope_of(variables);
        if variables.len() >= MIN_KEPT {
            self.recent.truncate(MAX_RECENT - 1);
            self.recent.push_front((Rc::clone(variables), Rc::clone(&scope)));
        }
        scope
    }
}

pub fn scope_of(variables: &[Variable]) -> Scope {
    Rc::new(variables.iter().map(|variable| (variable.name, variable.term())).collect())
}
