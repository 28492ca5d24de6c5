//! A check's keys in the JSON object.

use std::collections::BTreeMap;

use gherkinz_analysis::check::Finding;
use gherkinz_diagnostic::Severity;
use gherkinz_engine::{Binding, Transition, World};
use gherkinz_z::Variable;
use serde::Serialize;

use super::report::{Reporter, is_note, predicate};
use super::{bounds, kinds};
use crate::notation::{literal, plain};

#[derive(Serialize)]
pub struct Body {
    states: u64,
    transitions: u64,
    complete: bool,
    decided_by_proof: bool,
    initial_states: u64,
    states_outside_scope: u64,
    sizes: BTreeMap<String, u32>,
    bounds: Vec<String>,
    findings: Vec<Found>,
    notes: Vec<Found>,
    properties: Vec<Property>,
    operations: Vec<Operation>,
}

#[derive(Serialize)]
struct Found {
    kind: &'static str,
    fails: bool,
    message: String,
    predicates: Vec<String>,
    operation: Option<String>,
    case: Option<String>,
    start: Option<Values>,
    trace: Vec<Call>,
    scenario: Option<String>,
}

#[derive(Serialize)]
struct Call {
    operation: String,
    case: String,
    inputs: Values,
    outputs: Values,
    after: Values,
}

#[derive(Serialize)]
struct Property {
    schema: String,
    predicate: String,
    status: &'static str,
}

#[derive(Serialize)]
struct Operation {
    name: String,
    transitions: u64,
}

/// Numbers as numbers, and other values in Unicode Z.
type Values = serde_json::Map<String, serde_json::Value>;

impl Body {
    pub fn new(reporter: &Reporter<'_>) -> Self {
        let Reporter { loaded, machine, checked, .. } = *reporter;
        let exploration = &checked.exploration;
        let found = |notes: bool| {
            let findings = checked.findings.iter().filter(|finding| is_note(finding) == notes);
            findings.map(|finding| Found::new(finding, reporter)).collect()
        };
        let properties = checked.properties.iter().map(|property| Property {
            schema: plain(property.schema),
            predicate: predicate(property),
            status: reporter.standing(property).0,
        });
        let operations = (exploration.operations.iter())
            .map(|counts| Operation { name: plain(counts.name), transitions: counts.transitions });
        Self {
            states: exploration.states,
            transitions: exploration.transitions,
            complete: checked.is_complete(),
            decided_by_proof: checked.decided_by_proof,
            initial_states: exploration.initial_states,
            states_outside_scope: exploration.outside_scope,
            sizes: machine.given_sets().map(|set| (plain(set), loaded.bounds.size(set))).collect(),
            bounds: bounds::describe(machine, &loaded.bounds, checked),
            findings: found(false),
            notes: found(true),
            properties: properties.collect(),
            operations: operations.collect(),
        }
    }
}

impl Found {
    fn new(finding: &Finding, reporter: &Reporter<'_>) -> Self {
        let state = &reporter.machine.state.variables;
        let run =
            finding.path.as_ref().map(|path| (&path.trace, &reporter.checked.worlds[path.world]));
        let call = |step: &Transition, world| {
            let operation = reporter.machine.operation(step.operation)?;
            Some(Call {
                operation: plain(step.operation),
                case: plain(step.case),
                inputs: values(&operation.inputs, &step.inputs, world),
                outputs: values(&operation.outputs, &step.outputs, world),
                after: values(state, &step.after, world),
            })
        };
        let calls =
            run.iter().flat_map(|(trace, world)| trace.steps.iter().map(|s| call(s, world)));
        let predicates = finding.conjuncts.iter().map(|it| it.term.shown());
        Self {
            kind: kinds::name(finding.kind),
            fails: finding.diagnostic.severity >= Severity::Finding,
            message: finding.diagnostic.message.clone(),
            predicates: predicates.collect(),
            operation: finding.operation.map(plain),
            case: finding.case.map(plain),
            start: run.map(|(trace, world)| values(state, &trace.start, world)),
            trace: calls.flatten().collect(),
            scenario: reporter.scenario(finding),
        }
    }
}

fn values(variables: &[Variable], binding: &Binding, world: &World) -> Values {
    let entry = |variable: &Variable| {
        let value = binding.get(variable.name)?;
        let text = || literal(world, value, &variable.ty).into();
        Some((plain(variable.name), value.as_int().map_or_else(text, Into::into)))
    };
    variables.iter().filter_map(entry).collect()
}
