//! Deadlocks, and states in which every call is refused.

use gherkinz_diagnostic::Severity;
use gherkinz_engine::explore::{Path, Problem};
use gherkinz_engine::replay::Replayer;
use gherkinz_z::{Name, Operation, Schema, Term};

use super::finding::{at_end_of, plain, values};
use super::{Evidence, Finding, Gap, Kind, refusal};
use crate::find::{Request, conflict_in};

pub(super) fn findings(evidence: Evidence<'_>) -> impl Iterator<Item = Finding> {
    evidence.exploration.findings.iter().filter_map(move |found| {
        let (kind, what) = match found.problem {
            Problem::Deadlock => (Kind::Deadlock, "deadlock: no operation is possible"),
            Problem::OnlyRefusals => (Kind::OnlyRefusals, "only refusals are possible"),
            _ => return None,
        };
        let path = &found.path;
        let (world, state) = (&evidence.worlds[path.world], path.trace.last_state());
        let state = values(world, &evidence.machine.state.variables, state);
        let message = format!("{what} {}", at_end_of(path));
        let finding = match way_out(evidence, path) {
            None => Finding::new(kind, Severity::Finding, message),
            Some(operation) => {
                let message = format!("within the bounds, {message}");
                let hint = format!(
                    "`{}` may be possible with values that were not tried; give them finite types",
                    plain(operation)
                );
                Finding::new(Kind::Incomplete, Severity::Undecided, message).hint(hint)
            }
        };
        Some(finding.hint(format!("the state is {state}")).shown_by(path.clone()))
    })
}

/// An operation that the bounds cut short, and that cannot be shown impossible or refused here.
fn way_out(evidence: Evidence<'_>, path: &Path) -> Option<Name> {
    let Evidence { machine, worlds, exploration, gap } = evidence;
    let may_apply = |operation: &Operation, case: &Schema| {
        let constraints = vec![refusal(machine, operation, case).negated()];
        let known = path.trace.last_state().clone();
        let request = Request { constraints, known, ..Request::default() };
        conflict_in(case, &worlds[path.world], &request).is_none()
    };
    let operations = machine.operations.iter().zip(&exploration.operations);
    let mut cut = operations.filter(|(_, counts)| gap > Gap::None && !counts.cut.is_empty());
    cut.find(|(op, _)| op.cases.iter().any(|case| may_apply(op, case))).map(|(op, _)| op.name)
}

/// Whether it can be proved, given the invariant, that no run gets stuck or meets an undefined
/// expression.
pub(super) fn is_ruled_out(Evidence { machine, worlds, .. }: Evidence<'_>) -> bool {
    let invariant: Vec<Term> = machine.invariant.iter().flat_map(Schema::terms).collect();
    let refusal = |operation: &_, case: &_| refusal(machine, operation, case);
    worlds.iter().all(|world| Replayer::new(machine, world).never_stuck(&invariant, &refusal))
}
