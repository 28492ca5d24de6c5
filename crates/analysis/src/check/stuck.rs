//! Deadlocks, and states in which every call is refused.

use gherkinz_diagnostic::Severity;
use gherkinz_engine::explore::{Path, Problem};
use gherkinz_engine::replay::Replayer;
use gherkinz_z::{Name, Operation, Schema, Term};
use itertools::Itertools;

use super::finding::{at_end_of, values};
use super::{Evidence, Finding, Kind, refusal};
use crate::find::{Request, conflict_in};

pub(super) fn findings(evidence: Evidence<'_>) -> impl Iterator<Item = Finding> {
    let findings = evidence.exploration.findings.iter().filter_map(move |found| {
        let path = &found.path;
        let finding = match found.problem {
            Problem::Deadlock => stuck(true, path),
            Problem::OnlyRefusals => stuck(false, path),
            Problem::MaybeStuck => match way_out(evidence, path, false) {
                None => stuck(way_out(evidence, path, true).is_none(), path),
                // The search names only the first such state, so this one's way out is not enough.
                Some(_) if is_ruled_out(evidence) => return None,
                Some(operation) => perhaps_stuck(operation, path),
            },
            _ => return None,
        };
        let (world, state) = (&evidence.worlds[path.world], path.trace.last_state());
        let state = values(world, &evidence.machine.state.variables, state);
        Some(finding.hint(format!("the state is {state}")).shown_by(path.clone()))
    });
    findings
        .sorted_by_key(|it| it.path.as_ref().map(|path| path.trace.steps.len()))
        .unique_by(|it| it.kind)
}

fn stuck(is_deadlock: bool, path: &Path) -> Finding {
    let (kind, what) = match is_deadlock {
        true => (Kind::Deadlock, "deadlock: no operation is possible"),
        false => (Kind::OnlyRefusals, "only refusals are possible"),
    };
    Finding::new(kind, Severity::Finding, format!("{what} {}", at_end_of(path)))
}

fn perhaps_stuck(operation: Name, path: &Path) -> Finding {
    let message = format!("no call within the bounds is accepted {}", at_end_of(path));
    Finding::new(Kind::Incomplete, Severity::Undecided, message).hint(format!(
        "`{}` needs values that the search does not try; give its variables finite ranges",
        operation.shown()
    ))
}

/// An operation that cannot be shown impossible at the end of the path, with any values.
fn way_out(evidence: Evidence<'_>, path: &Path, refusals_count: bool) -> Option<Name> {
    let Evidence { machine, worlds, .. } = evidence;
    let may_apply = |operation: &Operation, case: &Schema| {
        let accepted = (!refusals_count).then(|| refusal(machine, operation, case).negated());
        let known = path.trace.last_state().clone();
        let request =
            Request { constraints: Vec::from_iter(accepted), known, ..Request::default() };
        conflict_in(case, &worlds[path.world], &request).is_none()
    };
    let mut operations = machine.operations.iter();
    operations.find(|op| op.cases.iter().any(|case| may_apply(op, case))).map(|op| op.name)
}

/// Whether it can be proved, given the invariant, that no run gets stuck or meets an undefined
/// expression.
pub(super) fn is_ruled_out(Evidence { machine, worlds, .. }: Evidence<'_>) -> bool {
    let invariant: Vec<Term> = machine.invariant.iter().flat_map(Schema::terms).collect();
    let refusal = |operation: &_, case: &_| refusal(machine, operation, case);
    worlds.iter().all(|world| Replayer::new(machine, world).never_stuck(&invariant, &refusal))
}
