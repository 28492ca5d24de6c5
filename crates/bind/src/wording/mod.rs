//! Z back to English that gherkinz reads.

use gherkinz_engine::{Trace, World};
use gherkinz_z::{Machine, Name, Term};

use crate::Model;

/// Words predicates and traces, in the team's own phrases where a model supplies them.
#[derive(Debug, Clone)]
pub struct Wording {}

/// The steps of a scenario, without their keywords.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Steps {
    pub given: Vec<String>,
    /// For each call, its `When` steps and its `Then` steps.
    pub calls: Vec<(Vec<String>, Vec<String>)>,
    /// Without `@`.
    pub tags: Vec<String>,
}

impl Steps {
    /// A `Scenario:` block, indented to stand in a feature file.
    pub fn to_gherkin(&self, _title: &str) -> String {
        todo!()
    }
}

impl Wording {
    pub fn of_model(_model: &Model) -> Self {
        Self {}
    }

    pub fn of_machine(_machine: &Machine) -> Self {
        Self {}
    }

    /// A predicate as one step's text; `None` if the language has no sentence for it. Inputs are
    /// those of `operation`. A predicate on after-values or outputs is worded for `Then`.
    pub fn sentence(&self, _predicate: &Term, _operation: Option<Name>) -> Option<String> {
        None
    }

    /// A trace as steps. Variables that its bindings leave out are not mentioned.
    pub fn steps(&self, _trace: &Trace, _world: &World) -> Steps {
        todo!()
    }
}
