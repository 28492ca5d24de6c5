//! Tells a refusal from a step that gets something done.

use gherkinz_z::{Machine, Operation, Schema, Term, Type, Variable};

/// What Z authors call the answer of a call that went well, in lower case.
const SUCCESS: [&str; 8] =
    ["ok", "okay", "success", "successful", "succeeded", "accepted", "done", "ztrue"];
/// Outputs that say how a call went.
const STATUS: [&str; 9] =
    ["outcome", "result", "report", "status", "response", "reply", "rep", "resp", "ok"];

/// When a step of this case is a refusal.
///
/// If an output says how the call went, it decides. Otherwise a case is a refusal if it changes
/// nothing while another case of its operation can.
pub fn refusal(machine: &Machine, operation: &Operation, case: &Schema) -> Term {
    let keeps_state = |case: &Schema| {
        let framed = case.framed();
        machine.state.variables.iter().all(|variable| framed.contains(&variable.name.primed()))
    };
    match operation.outputs.iter().find_map(|output| Some((output, success(machine, output)?))) {
        Some((output, success)) if output.name.base() == "outcome" || keeps_state(case) => {
            Term::equal(output.term(), success).negated()
        }
        Some(_) => Term::bool(false),
        None => Term::bool(keeps_state(case) && !operation.cases.iter().all(keeps_state)),
    }
}

/// The constant by which an output says that all went well.
fn success(machine: &Machine, output: &Variable) -> Option<Term> {
    let definition = machine.types.iter().find(|ty| Type::Named(ty.name) == output.ty)?;
    let is_status = STATUS.contains(&output.name.base());
    let place = definition.branches.iter().position(|branch| {
        let word = branch.name.as_str().to_lowercase();
        SUCCESS.contains(&word.as_str()) && (is_status || word != "ztrue")
    });
    let place = place.or((output.name.base() == "outcome").then_some(0))?;
    let branch = definition.branches.get(place).filter(|branch| branch.argument.is_none())?;
    Some(Term::atom(definition.name, place as u32, branch.name))
}
