//! What a check reports.

use gherkinz_diagnostic::{Diagnostic, Severity};
use gherkinz_engine::explore::Path;
use gherkinz_engine::{Binding, World};
use gherkinz_z::{Conjunct, Name, Term, Variable};
use itertools::Itertools;

use crate::find::equations;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Invariant,
    Always,
    Deadlock,
    OnlyRefusals,
    NoInitialState,
    ContradictoryTypes,
    Undefined,
    NeverReached,
    OperationNeverHappens,
    CaseNeverHappens,
    OpenResult,
    NotInductive,
    TypeLimit,
    Prob,
    Incomplete,
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub kind: Kind,
    /// Without the places of `conjuncts` and `operation`: for a draft, those are in scenarios.
    pub diagnostic: Diagnostic,
    /// The predicates that it is about.
    pub conjuncts: Vec<Conjunct>,
    pub operation: Option<Name>,
    pub case: Option<Name>,
    /// From an initial state, except for `NotInductive` and `TypeLimit`.
    pub path: Option<Path>,
}

impl Finding {
    pub(super) fn new(kind: Kind, severity: Severity, message: impl Into<String>) -> Self {
        let diagnostic = Diagnostic::new(severity, message);
        Self { kind, diagnostic, conjuncts: Vec::new(), operation: None, case: None, path: None }
    }

    pub(super) fn about(mut self, conjuncts: impl IntoIterator<Item = Conjunct>) -> Self {
        self.conjuncts.extend(conjuncts);
        self
    }

    pub(super) fn of(self, operation: Name) -> Self {
        Self { operation: Some(operation), ..self }
    }

    pub(super) fn shown_by(self, path: Path) -> Self {
        Self { path: Some(path), ..self }
    }

    pub(super) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.diagnostic.hints.push(hint.into());
        self
    }
}

pub(super) fn quoted(term: &Term) -> String {
    format!("`{}`", term.shown())
}

pub(super) fn all_quoted(conjuncts: &[Conjunct]) -> String {
    conjuncts.iter().map(|conjunct| quoted(&conjunct.term)).join(" and ")
}

/// `x = 1, y = 2`, for those of the variables that have a value.
pub(super) fn values<'a>(
    world: &World,
    variables: impl IntoIterator<Item = &'a Variable>,
    binding: &Binding,
) -> String {
    let variables = variables.into_iter().cloned().collect_vec();
    equations(world, &variables, binding).map(|equation| equation.shown()).join(", ")
}

/// Where a path ends: `in an initial state`, `after 2 calls`.
pub(super) fn at_end_of(path: &Path) -> String {
    match path.trace.steps.len() {
        0 => "in an initial state".to_owned(),
        1 => "after 1 call".to_owned(),
        calls => format!("after {calls} calls"),
    }
}
