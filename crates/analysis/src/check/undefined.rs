//! Expressions with no value in a reachable state.

use gherkinz_diagnostic::Severity;
use gherkinz_engine::Fault;
use gherkinz_engine::explore::Problem;
use gherkinz_z::{Machine, Name, Schema};

use super::finding::{at_end_of, values};
use super::{Evidence, Finding, Kind};

pub(super) fn findings(evidence: Evidence<'_>) -> impl Iterator<Item = Finding> {
    evidence.exploration.findings.iter().filter_map(move |found| {
        let Problem::Undefined { within, error, values: others } = &found.problem else {
            return None;
        };
        let (kind, severity) = match error.fault {
            Fault::Undefined => (Kind::Undefined, Severity::Finding),
            Fault::Overflow | Fault::TooLarge | Fault::Unbound => {
                (Kind::Incomplete, Severity::Undecided)
            }
        };
        let path = &found.path;
        let message = format!("in `{}`, {}, {error}", within.shown(), at_end_of(path));
        let mut finding = Finding::new(kind, severity, message);

        let schemas = schemas_of(evidence.machine, *within);
        let mut conjuncts = schemas.iter().flat_map(|schema| &schema.conjuncts);
        let conjunct = conjuncts.find(|c| c.term.any(&mut |part| *part == error.term));
        let names = error.term.free_names();
        let variables = schemas.first().into_iter().flat_map(|schema| &schema.variables);
        let variables = variables.filter(|v| names.contains(&v.name) || v.name.is_input());
        let binding = path.trace.last_state().with(others);
        let values = values(&evidence.worlds[path.world], variables, &binding);
        if !values.is_empty() {
            finding = finding.hint(format!("the values are {values}"));
        }
        if kind == Kind::Undefined {
            finding = finding.hint("put a guard before it");
        }
        finding.operation = evidence.machine.operation(*within).map(|operation| operation.name);
        Some(finding.about(conjunct.cloned()).shown_by(path.clone()))
    })
}

fn schemas_of(machine: &Machine, name: Name) -> Vec<&Schema> {
    if let Some(operation) = machine.operation(name) {
        return operation.cases.iter().collect();
    }
    let optional = [&machine.invariant, &machine.scope].into_iter().flatten();
    let schemas = optional.chain([&machine.init]).chain(&machine.always).chain(&machine.reachable);
    schemas.filter(|schema| schema.name == name).collect()
}
