//! Guard failure: situations where one guard alone keeps a case from applying.

use gherkinz_engine::may_be_undefined;
use gherkinz_z::{Name, Term, Type};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Class;
use crate::derive::branch::{Branch, Guard, Source, Space};

/// A class for each guard of each case, among the valid inputs or among the others.
pub fn near_misses(space: &Space, is_valid: bool, search_limits: &[Term]) -> Vec<(Name, Class)> {
    let may_fail = |guard: &Guard| match guard.source {
        Source::Declared => {
            let is_numeric = guard.term.children().all(|side| *side.ty() == Type::Int);
            !is_valid && is_numeric && !search_limits.contains(&guard.conjunct)
        }
        Source::Written => true,
        Source::Limit => !is_valid,
    };
    let mut misses = Vec::new();
    for branch in &space.branches {
        for at in branch.guards.iter().positions(may_fail) {
            let class = near_miss(&branch.guards, at);
            if !space.branches.iter().any(|other| stands_in(other, &class, is_valid)) {
                misses.push((branch.case, class));
            }
        }
    }
    let key = |(_, it): &(Name, Class)| (it.conditions.clone(), it.preferred.clone());
    misses.into_iter().unique_by(key).collect()
}

/// Later guards are only preferred, as they may have no value without this one, or say the same.
fn near_miss(guards: &[Guard], at: usize) -> Class {
    let failed = guards[at].term.negated();
    // An input's set is worth a test only where no other guard keeps the value out.
    let is_needed = |later: &&Guard| match later.source {
        Source::Declared => true,
        Source::Written => guards[at].source == Source::Declared && !may_be_undefined(&later.term),
        Source::Limit => false,
    };
    let term = |guard: &Guard| guard.term.clone();
    let (needed, preferred): (Vec<_>, Vec<_>) = guards[at + 1..].iter().partition(is_needed);
    let conditions = guards[..at].iter().map(term).chain([failed.clone()]);
    Class {
        conditions: conditions.chain(needed.into_iter().map(term)).collect(),
        summary: Some(vec![failed]),
        preferred: preferred.into_iter().map(term).collect(),
    }
}

/// Whether another branch is plainly this very class or, outside the valid inputs, rules it out.
fn stands_in(other: &Branch, class: &Class, is_valid: bool) -> bool {
    let [theirs, ours]: [FxHashSet<&Term>; 2] =
        [other.guards.iter().map(|guard| &guard.term).collect(), class.conditions.iter().collect()];
    match is_valid {
        true => ours.into_iter().chain(&class.preferred).all(|term| theirs.contains(term)),
        false => theirs.is_subset(&ours),
    }
}
