//! The bounds that played a part in a result.

use gherkinz_analysis::check::{Checked, Standing};
use gherkinz_analysis::find::open_range;
use gherkinz_engine::{Bounds, Completeness};
use gherkinz_z::Machine;
use itertools::Itertools;

use crate::notation::plain;
use crate::report::count;

/// Each bound in a few words.
pub fn describe(machine: &Machine, bounds: &Bounds, checked: &Checked) -> Vec<String> {
    let exploration = &checked.exploration;
    let sizes =
        machine.given_sets().map(|set| format!("{} = {}", plain(set), bounds.size(set))).join(", ");
    let mut parts = Vec::from_iter((!sizes.is_empty()).then(|| format!("set sizes {sizes}")));
    let cut = exploration.operations.iter().flat_map(|operation| &operation.cut);
    let cut = (cut.unique().map(|name| plain(*name)))
        .chain(exploration.initial_states_cut.then(|| "initial values".to_owned()))
        .chain((checked.constants == Completeness::WithinBounds).then(|| "constants".to_owned()))
        .join(", ");
    if !cut.is_empty() {
        let (numbers, length) = (&bounds.integers, bounds.sequence_length);
        parts.push(format!(
            "only small values of {cut} (numbers with no limit in {}..{}, sequences up to {length} long)",
            numbers.start(),
            numbers.end()
        ));
    }
    if let Some(scope) = machine.scope.as_ref().filter(|_| exploration.outside_scope > 0) {
        parts.push(format!(
            "Scope ({}), with {} outside it checked but not explored",
            scope.predicate().shown(),
            count(exploration.outside_scope as usize, "state")
        ));
    }
    let is_limited = |standing| standing == &Standing::Proved(Completeness::WithinBounds);
    if checked.properties.iter().any(|property| is_limited(&property.standing))
        && let Some(world) = checked.worlds.first()
    {
        let range = open_range(machine, world);
        parts.push(format!(
            "in proofs, numbers with no limit in {}..{}",
            range.start(),
            range.end()
        ));
    }
    parts
}
