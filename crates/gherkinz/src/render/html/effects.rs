//! Which operation reads and which changes each state variable.

use gherkinz_z::{Machine, Name, Op, Operation, Role, Term};

use super::name;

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
            (
                name(operation.name),
                variables().map(|variable| effect(operation, variable)).collect(),
            )
        };
        Self {
            variables: variables().map(name).collect(),
            rows: machine.operations.iter().map(row).collect(),
        }
    }
}

fn effect(operation: &Operation, variable: Name) -> Effect {
    let after = variable.primed();
    let keeps = |term: &Term| {
        let sides = term.as_binary(Op::Eq).map(|(left, right)| (left.as_var(), right.as_var()));
        sides == Some((Some(after), Some(variable))) || sides == Some((Some(variable), Some(after)))
    };
    let mut own = operation.cases.iter().flat_map(|case| &case.conjuncts);
    Effect {
        reads: own.any(|it| {
            it.role != Role::State && !keeps(&it.term) && it.term.mentions(&|name| name == variable)
        }),
        changes: operation.cases.iter().any(|case| !case.terms().any(|term| keeps(&term))),
    }
}
