//! What one version of a machine allows that the other does not.
//!
//! `align` puts both in the same names, `search` solves for the steps and states on which they
//! disagree, `reach` looks for runs to those, `refinement` for traces that only one allows, and
//! `example` says what each version does there.

mod action;
mod align;
mod change;
mod declarations;
mod example;
mod finer;
mod formula;
mod reach;
mod refinement;
mod search;
mod settle;
mod slot;
mod twins;
mod types;

use std::ops::Index;

use gherkinz_bind::wording::Wording;
use gherkinz_engine::{Bounds, Trace, World};
use gherkinz_z::{Conjunct, Machine, Name};
use itertools::Itertools;

use self::align::Aligned;
pub use self::change::{Change, Detail, Example, Kind, Reach, Shift, Subject};
use self::search::{About, Difference};

/// One of the two things compared.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub machine: &'a Machine,
    pub bounds: &'a Bounds,
    /// Knows the units of a draft's numbers.
    pub wording: Option<&'a Wording>,
    /// Whether drafting guessed a predicate.
    pub is_inferred: &'a dyn Fn(&Conjunct) -> bool,
}

/// Indexes a pair, of which the old comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Old,
    New,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Old, Side::New];

    #[must_use]
    pub fn other(self) -> Side {
        self.pick(Side::New, Side::Old)
    }

    pub fn pick<T>(self, old: T, new: T) -> T {
        if self == Side::Old { old } else { new }
    }

    pub fn name(self) -> &'static str {
        self.pick("old", "new")
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        side.pick(&self[0], &self[1])
    }
}

#[derive(Debug, Clone)]
pub struct Comparison {
    /// Empty if the behaviour is the same, or if only `undecided` could say otherwise.
    pub changes: Vec<Change>,
    /// Differences that are no change in behaviour.
    pub notes: Vec<Change>,
    /// The operations and schemas that could not be compared in full.
    pub undecided: Vec<Name>,
    /// For each side, whether the other allows all its traces.
    pub refinement: [Refinement; 2],
    /// What each side's values are read in, with the bounds of the comparison.
    pub worlds: [World; 2],
}

#[derive(Debug, Clone)]
pub enum Refinement {
    Holds,
    /// A shortest trace that only this side allows.
    Fails(Trace),
    Undecided,
}

pub fn compare(versions: [Version; 2]) -> Comparison {
    let aligned = Aligned::new(&versions);
    let (mut differences, mut undecided) = search::differences(&aligned);
    reach::find_runs(&aligned, &mut differences);
    let refinement =
        Side::BOTH.map(|side| refinement::decide(&aligned, &differences, &undecided, side));

    drop_unrelated(&aligned, &mut differences);
    let mut changes = Vec::new();
    for difference in &differences {
        match example::change(&aligned, difference, &differences) {
            Some(change) => changes.push((difference, change)),
            None => undecided.push(difference.about),
        }
    }
    let mut changes = clearest(changes);
    changes.extend(finer::changes(&aligned, &versions, &differences));

    let declared = declarations::changes(&aligned, &versions);
    let has_changed = !changes.is_empty()
        || !undecided.is_empty()
        || declared.iter().any(|change| change.kind.is_behaviour());
    let (declared, notes): (Vec<_>, _) =
        declared.into_iter().partition(|change| has_changed && !change.kind.is_note());
    changes.extend(declared);
    let undecided = undecided.iter().sorted().map(|about| about.name(&aligned)).unique().collect();
    Comparison { changes, notes, undecided, refinement, worlds: aligned.own_worlds() }
}

/// If each version has variables of its own, only running both together says which of their
/// states belong together. That says nothing if they start differently.
fn drop_unrelated(aligned: &Aligned, differences: &mut Vec<Difference>) {
    if Side::BOTH.iter().any(|&side| aligned.hidden(side).next().is_none()) {
        return;
    }
    let is_unrelated = |it: &Difference| {
        matches!(it.about, About::Step(_))
            && !it.about.is_lone(aligned)
            && it.reach == Reach::Unreachable
    };
    if differences.iter().any(|it| it.about == About::Predicate(Subject::Init)) {
        differences
            .iter_mut()
            .filter(|it| is_unrelated(it))
            .for_each(|it| it.reach = Reach::Unknown);
    } else {
        differences.retain(|it| !is_unrelated(it));
    }
}

/// One change of each kind for each pair of cases, with the example that is easiest to trust.
fn clearest(mut changes: Vec<(&Difference, Change)>) -> Vec<Change> {
    changes.sort_by_key(|(difference, change)| {
        let Difference { about, reach, is_beyond_bounds, side, .. } = difference;
        (*about, change.kind, *reach, *is_beyond_bounds, side.other())
    });
    let distinct = changes.into_iter().unique_by(|(difference, change)| {
        let cases = change.example().map(|example| example.cases());
        match (difference.about, change.kind) {
            (About::Step(_), Kind::OperationAdded | Kind::OperationRemoved) => {
                (difference.about, change.kind, None, None)
            }
            (About::Step(_), kind) => (difference.about, kind, cases, None),
            (about, kind) => (about, kind, None, Some(difference.side)),
        }
    });
    distinct.map(|(_, change)| change).collect()
}
