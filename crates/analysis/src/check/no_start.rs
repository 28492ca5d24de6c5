//! Axioms, types or an `Init` that nothing meets.

use gherkinz_diagnostic::Severity;
use gherkinz_engine::{Bounds, Completeness, World};

use super::finding::{all_quoted, values};
use super::{Evidence, Finding, Kind};
use crate::find::{Conflict, Request, conflict_in};
use crate::induction::contradictory_types;

pub(super) fn findings(
    Evidence { machine, worlds, exploration, .. }: Evidence<'_>,
    bounds: &Bounds,
    constants: Completeness,
) -> Vec<Finding> {
    if worlds.is_empty() && constants.is_finished() {
        let world = World::new(machine, bounds);
        let conflict = conflict_in(&machine.constants, &world, &Request::default());
        return vec![finding(Kind::ContradictoryTypes, "no values meet the axioms", conflict)];
    }
    let Some(&at) = exploration.worlds_without_initial_state.first() else { return Vec::new() };
    let world = &worlds[at];
    let conflict = conflict_in(&machine.init, world, &Request::default());
    let mut findings = vec![finding(Kind::NoInitialState, "there is no initial state", conflict)];
    let no_state =
        |conflict| finding(Kind::ContradictoryTypes, "no state is valid", Some(conflict));
    findings.extend(contradictory_types(machine, world).map(no_state));
    if worlds.len() > 1 {
        let constants = values(world, &machine.constants.variables, &world.constants);
        findings[0].diagnostic.hints.push(format!("the constants are {constants}"));
    }
    findings
}

/// Without a conflict, it is only the search that found nothing.
fn finding(kind: Kind, what: &str, conflict: Option<Conflict>) -> Finding {
    let Some(Conflict { conjuncts, .. }) = conflict else {
        return Finding::new(kind, Severity::Undecided, format!("{what} within the bounds"))
            .hint("give each number a finite range");
    };
    let together = if conjuncts.len() > 1 { " together" } else { "" };
    let message = format!("{what}: {} cannot hold{together}", all_quoted(&conjuncts));
    Finding::new(kind, Severity::Finding, message).about(conjuncts)
}
