//! Guard failure: situations where one guard alone keeps a case from applying.

use gherkinz_engine::may_be_undefined;
use gherkinz_z::{Name, Term, Type};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Class;
use crate::derive::branch::{Branch, Guard, Source, Space};

/// A class for each guard of each case, among the valid inputs or among the others.
pub fn near_misses(space: &Space, is_valid: bool, search_limits: &[Term]) -> Vec<(Name, Class)> {
    // An input's set is tested where breaking it would do something.
    let can_change = space.branches.iter().any(|branch| branch.change(space).is_some());
    let may_fail = |guard: &Guard, changes: bool| match guard.source {
        Source::Declared => {
            let is_numeric = guard.term.children().all(|side| *side.ty() == Type::Int);
            !is_valid
                && is_numeric
                && changes == can_change
                && !search_limits.contains(&guard.conjunct)
        }
        Source::Written => true,
        Source::Limit => !is_valid,
    };
    let mut groups: Vec<(Name, Vec<Class>)> = Vec::new();
    let mut places = FxHashMap::default();
    let declared = space.declared();
    let guards: Vec<FxHashSet<Term>> =
        space.branches.iter().map(|branch| branch.guard_terms().collect()).collect();
    for branch in &space.branches {
        let change = branch.change(space);
        for (at, guard) in
            branch.guards.iter().enumerate().filter(|(_, it)| may_fail(it, change.is_some()))
        {
            let mut class = near_miss(&branch.guards, at);
            if is_redundant(&class, branch, space.branches.iter().zip(&guards), is_valid) {
                continue;
            }
            class.preferred.extend(change.clone());
            let case = branch.case;
            class
                .conditions
                .extend(declared.iter().filter(|_| guard.source != Source::Declared).cloned());
            let place = *places.entry((case, &guard.term)).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), || (case, Vec::new()));
            groups[place].1.push(class);
        }
    }
    groups.into_iter().map(|(case, classes)| (case, either(classes))).collect()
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

/// One class for the failures of one guard in several branches.
fn either(mut classes: Vec<Class>) -> Class {
    let ways =
        classes.iter().map(|class| Term::and(class.conditions.clone())).unique().collect_vec();
    let mut class = classes.swap_remove(0);
    if ways.len() > 1 {
        class.conditions =
            [vec![Term::or(ways)], class.summary.clone().unwrap_or_default()].concat();
    }
    class.conditions = class.conditions.into_iter().unique().collect();
    class
}

/// Whether another branch plainly tests this already or, outside the valid inputs, rules it out.
fn is_redundant<'b>(
    class: &Class,
    own: &Branch,
    mut others: impl Iterator<Item = (&'b Branch, &'b FxHashSet<Term>)>,
    is_valid: bool,
) -> bool {
    if !is_valid {
        let conditions = class.conditions.iter().cloned().collect();
        return others.any(|(_, guards)| guards.is_subset(&conditions));
    }
    others.any(|(other, guards)| match other.case == own.case {
        true => {
            class.summary.iter().flatten().flat_map(Term::claims).all(|it| guards.contains(&it))
        }
        false => class.conditions.iter().chain(&class.preferred).all(|it| guards.contains(it)),
    })
}
