//! Where a change comes from: its place in the files, its requirement tags, and assumptions.

use std::collections::BTreeSet;

use gherkinz_analysis::diff::{Change, Kind, Side, Subject};
use gherkinz_diagnostic::Span;
use gherkinz_draft::OriginKind;
use gherkinz_z::{Conjunct, Machine, Role, Schema};
use itertools::Itertools;

use crate::input::Loaded;

/// Whether drafting guessed a conjunct. A generated `.tex` file says so at the end of its line.
pub fn is_inferred(loaded: &Loaded, conjunct: &Conjunct) -> bool {
    if let Some(origin) = loaded.origin(conjunct) {
        return origin.kind == OriginKind::Inferred;
    }
    conjunct.span.is_some_and(|span| {
        let source = loaded.sources().get(span.file);
        source.text[source.lines_around(span.range())].trim_end().ends_with("% inferred")
    })
}

/// The tags of the scenarios behind a change, in either version.
pub fn tags(versions: [&Loaded; 2], change: &Change) -> BTreeSet<String> {
    let drafts = Side::BOTH.into_iter().filter(|side| versions[*side].drafted().is_some());
    let origins = drafts.flat_map(|side| {
        let conjuncts = match change.operation {
            Some(_) => involved(versions[side].machine(), change, side),
            None => edited(versions, change, side),
        };
        conjuncts.into_iter().filter_map(move |conjunct| versions[side].origin(conjunct))
    });
    origins.flat_map(|it| it.scenarios.iter()).flat_map(|it| it.tags.iter().cloned()).collect()
}

pub fn all_tags(loaded: &Loaded) -> BTreeSet<String> {
    let model = loaded.drafted().map(|drafted| &drafted.model);
    let headings = model.into_iter().flat_map(|model| {
        let declared = model.declarations.iter().map(|it| &it.heading);
        model.scenarios.iter().map(|it| &it.heading).chain(declared)
    });
    headings.flat_map(|heading| heading.tags.iter().cloned()).collect()
}

/// The line of the new version that a change is best shown at.
pub fn place(versions: [&Loaded; 2], change: &Change) -> Option<Span> {
    let new = versions[Side::New];
    let edited = edited(versions, change, Side::New).into_iter();
    let edited = edited.sorted_by_key(|it| it.role != Role::Written);
    edited.filter_map(|it| new.place(it)).next().or_else(|| new.operation_place(change.operation?))
}

/// The assumptions that only this version makes.
pub fn assumptions(versions: [Option<&Loaded>; 2], side: Side) -> Vec<String> {
    let [own, other] = [side, side.other()].map(|side| {
        let drafts = versions[side].and_then(Loaded::drafted).into_iter();
        drafts.flat_map(|it| &it.draft.assumptions).map(|it| &it.text)
    });
    // A .tex file's assumptions are not known, so none is new or dropped.
    if versions.iter().flatten().any(|loaded| loaded.drafted().is_none()) {
        return Vec::new();
    }
    let other: BTreeSet<_> = other.collect();
    own.filter(|text| !other.contains(text)).unique().cloned().collect()
}

/// The conjuncts of the case or schema that a change's example meets in one version.
fn involved<'m>(machine: &'m Machine, change: &Change, side: Side) -> Vec<&'m Conjunct> {
    let step = change.example().and_then(|example| example.traces[side].steps.first());
    let name = step.map(|step| step.operation).or(change.operation);
    let schemas: Vec<&Schema> = match (change.kind, name.and_then(|it| machine.operation(it))) {
        (Kind::Predicate(Subject::State, _), _) => return machine.state.conjuncts.iter().collect(),
        (Kind::Predicate(Subject::Init, _), _) => vec![&machine.init],
        (Kind::Predicate(Subject::Invariant, _), _) => machine.invariant.iter().collect(),
        (Kind::Predicate(Subject::Always, _), _) => machine.always.iter().collect(),
        (Kind::Goal, _) => machine.reachable.iter().collect(),
        (Kind::OperationAdded | Kind::OperationRemoved | Kind::Variable, Some(operation)) => {
            operation.cases.iter().collect()
        }
        (_, Some(operation)) => {
            let is_taken = |case: &&Schema| step.is_none_or(|step| step.case == case.name);
            operation.cases.iter().filter(is_taken).collect()
        }
        (_, None) => Vec::new(),
    };
    let conjuncts = schemas.into_iter().flat_map(|schema| &schema.conjuncts);
    conjuncts.filter(|it| matches!(it.role, Role::Written | Role::Frame)).collect()
}

/// Those that the other version does not have.
fn edited<'m>(versions: [&'m Loaded; 2], change: &Change, side: Side) -> Vec<&'m Conjunct> {
    let text = |conjunct: &&Conjunct| conjunct.term.shown();
    let [mut own, other] =
        [side, side.other()].map(|it| involved(versions[it].machine(), change, it));
    let other: BTreeSet<_> = other.iter().map(text).collect();
    own.retain(|conjunct| !other.contains(&text(conjunct)));
    own
}
