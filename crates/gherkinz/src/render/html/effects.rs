//! Which operation reads and which changes each state variable.

use std::collections::BTreeSet;

use gherkinz_z::{Machine, Name, Operation, Role, Schema};

use crate::notation::plain;

pub struct Effects {
    pub variables: Vec<String>,
    /// Each operation, with its effect on each variable.
    pub rows: Vec<(String, Vec<Effect>)>,
}

pub struct Effect {
    pub reads: bool,
    pub changes: bool,
}

impl Effects {
    pub fn of(machine: &Machine) -> Self {
        let variables = || machine.state.variables.iter().map(|variable| variable.name);
        let row = |operation: &Operation| {
            let read = read_by(operation);
            let kept: Vec<BTreeSet<Name>> = operation.cases.iter().map(kept_by).collect();
            let effects = variables().map(|variable| Effect {
                reads: read.contains(&variable),
                changes: kept.iter().any(|kept| !kept.contains(&variable)),
            });
            (plain(operation.name), effects.collect())
        };
        Self {
            variables: variables().map(plain).collect(),
            rows: machine.operations.iter().map(row).collect(),
        }
    }
}

fn read_by(operation: &Operation) -> BTreeSet<Name> {
    let conjuncts = operation.cases.iter().flat_map(|case| &case.conjuncts);
    let own = conjuncts.filter(|it| it.role != Role::State && it.term.as_frame().is_none());
    own.flat_map(|conjunct| conjunct.term.free_names()).collect()
}

fn kept_by(case: &Schema) -> BTreeSet<Name> {
    case.conjuncts.iter().filter_map(|conjunct| conjunct.term.as_frame()).collect()
}
