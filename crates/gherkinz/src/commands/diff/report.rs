//! The report of a comparison: the changes in a list, and the evidence folded under it.

use std::collections::BTreeSet;

use gherkinz_analysis::diff::{Change, Kind, Reach, Refinement, Shift, Side, Subject};
use gherkinz_diagnostic::{Diagnostic, Severity};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::schemas::{self, SchemaDiff};
use super::sentence;
use super::{Compared, sources};
use crate::input::Loaded;
use crate::notation::plain;
use crate::report::{Block, Finding, Format, Rejected, Report, Status, count};

#[derive(Default, Serialize)]
struct Body {
    changes: Vec<Entry>,
    notes: Vec<Entry>,
    undecided: Vec<String>,
    tags: BTreeSet<String>,
    schemas: Vec<SchemaDiff>,
    assumptions: Assumptions,
    refinement: Option<Map<String, Value>>,
    set_sizes: Map<String, Value>,
}

#[derive(Default, Serialize)]
struct Assumptions {
    new: Vec<String>,
    dropped: Vec<String>,
}

#[derive(Default, Serialize)]
struct Entry {
    operation: Option<String>,
    kind: String,
    message: String,
    witness: Option<String>,
    passes_on: Option<&'static str>,
    reachable: Option<bool>,
    tags: BTreeSet<String>,
}

pub fn of_changes(compared: &Compared, format: Format) -> anyhow::Result<Report> {
    let Compared { versions, found, .. } = compared;
    let entries = |changes: &[Change]| changes.par_iter().map(|it| entry(compared, it)).collect();
    let mut body = Body {
        changes: entries(&found.changes),
        notes: entries(&found.notes),
        undecided: found.undecided.iter().copied().map(plain).collect(),
        ..Body::of_texts(versions.map(Some))
    };
    body.tags = body.changes.iter().flat_map(|change| change.tags.iter().cloned()).collect();
    let sizes = found.worlds.iter().flat_map(|world| &world.bounds.sizes);
    body.set_sizes = sizes.map(|(set, size)| (plain(*set), json!(size))).collect();

    let mut report = Report::new(body.summary());
    let line = |(change, entry): (&Change, &Entry)| {
        let example = change.example().filter(|_| {
            !matches!(change.kind, Kind::Predicate(Subject::Init | Subject::Always, _))
        });
        [entry.message.clone()]
            .into_iter()
            .chain(example.map(|it| sentence::reach(it.reach)))
            .join(" ")
    };
    body.show_changes(&mut report, found.changes.iter().zip(&body.changes).map(line).collect());
    let new = versions[Side::New];
    for name in &found.undecided {
        let message = format!(
            "{} could not be compared in full, so it may have changed in other ways",
            plain(*name)
        );
        let diagnostic = Diagnostic::new(Severity::Undecided, message)
            .at(new.operation_place(*name), "")
            .hint("give its numbers and collections limits, or try other sizes with --set-size");
        report.show(Block::Finding(new.finding(diagnostic)));
    }
    // Annotations are made from findings, which the other formats would show twice.
    if format == Format::Github {
        for (change, entry) in found.changes.iter().zip(&body.changes) {
            let warning =
                Diagnostic::warning(&entry.message).at(sources::place(*versions, change), "");
            report.show(Block::Finding(new.finding(warning)));
        }
    }

    let witnesses = body.changes.iter().filter_map(|change| change.witness.as_ref());
    report.section("Witness scenarios", witnesses.map(|it| Block::code("gherkin", it)));
    let (refinement, blocks) = refinement(compared);
    body.refinement = Some(refinement);
    if !body.changes.is_empty() {
        report.section("Trace refinement", blocks);
    }
    body.add_details(&mut report);
    report.with_body(&body)
}

/// For a model that is new, or gone.
pub fn of_lone_version(versions: [Option<&Loaded>; 2]) -> anyhow::Result<Report> {
    let side = if versions[Side::New].is_some() { Side::New } else { Side::Old };
    let (kind, word) = side.pick((Kind::OperationRemoved, "gone"), (Kind::OperationAdded, "new"));
    let operations = versions[side].into_iter().flat_map(|it| &it.machine().operations);
    let changes = operations.map(|operation| Entry {
        operation: Some(plain(operation.name)),
        kind: kind_name(kind),
        message: format!("{} is {word}.", plain(operation.name)),
        ..Entry::default()
    });
    let tags = versions[side].map(sources::all_tags).unwrap_or_default();
    let body = Body { changes: changes.collect(), tags, ..Body::of_texts(versions) };
    let operations = count(body.changes.len(), "operation");
    let mut report = Report::new(format!("The model is {word}, with its {operations}."));
    body.show_changes(&mut report, body.changes.iter().map(|it| it.message.clone()).collect());
    body.add_details(&mut report);
    report.with_body(&body)
}

pub fn of_unreadable(base: &str, error: &anyhow::Error) -> Report {
    let mut report = Report::new(format!(
        "Undecided: the model at {base} cannot be read, so nothing was compared."
    ));
    let findings = Rejected::from_error(error).findings.into_iter();
    let softened = |it: Finding| Finding { severity: Severity::Warning, ..it };
    report.section("What is wrong with the old model", findings.map(softened).map(Block::Finding));
    Report { status: Status::Undecided, ..report }
}

impl Body {
    /// What can be told without solving anything.
    fn of_texts(versions: [Option<&Loaded>; 2]) -> Self {
        let [dropped, new] = Side::BOTH.map(|side| sources::assumptions(versions, side));
        Self {
            schemas: schemas::changed(versions),
            assumptions: Assumptions { new, dropped },
            ..Self::default()
        }
    }

    fn summary(&self) -> String {
        let operations =
            self.changes.iter().filter_map(|it| it.operation.as_ref()).unique().join(", ");
        let mut parts = Vec::new();
        if !self.changes.is_empty() {
            let within = if operations.is_empty() { "" } else { ", affecting " };
            parts.push(format!(
                "The behaviour has changed: {}{within}{operations}.",
                count(self.changes.len(), "difference")
            ));
        }
        if !self.undecided.is_empty() {
            parts.push(format!(
                "Undecided: {} could not be compared in full.",
                self.undecided.join(", ")
            ));
        }
        if parts.is_empty() {
            if self.schemas.is_empty() && self.notes.is_empty() {
                return "No change in behaviour: the Z is the same.".to_owned();
            }
            let schemas = count(self.schemas.len(), "schema");
            parts.push(format!("No change in behaviour, with {schemas} written differently."));
        }
        let sizes = self.set_sizes.iter().map(|(set, size)| format!("{set} = {size}")).join(", ");
        parts.extend((!sizes.is_empty()).then(|| format!("Compared at set sizes {sizes}.")));
        parts.join(" ")
    }

    fn show_changes(&self, report: &mut Report, lines: Vec<String>) {
        Block::list(lines).into_iter().for_each(|list| report.show(list));
        if !self.tags.is_empty() {
            let tags = self.tags.iter().map(|tag| format!("@{tag}")).join(", ");
            report.show(Block::paragraph(format!("Requirements affected: {tags}")));
        }
    }

    fn add_details(&self, report: &mut Report) {
        let diffs = self.schemas.iter().map(|schema| &schema.diff).join("\n");
        let title = format!("Z: {} changed", count(self.schemas.len(), "schema"));
        report.section(title, (!diffs.is_empty()).then(|| Block::code("diff", diffs)));
        for (texts, noun) in [
            (&self.assumptions.new, "new assumption"),
            (&self.assumptions.dropped, "dropped assumption"),
        ] {
            report.section(count(texts.len(), noun), Block::list(texts.clone()));
        }
        let notes = self.notes.iter().map(|note| note.message.clone()).collect();
        report.section("Differences that change no behaviour", Block::list(notes));
    }
}

fn entry(compared: &Compared, change: &Change) -> Entry {
    let witness = compared.witness(change);
    Entry {
        operation: change.operation.map(plain),
        kind: kind_name(change.kind),
        message: compared.sentence(change),
        passes_on: witness.as_ref().and_then(|it| it.passes_on).map(Side::name),
        witness: witness.map(|it| it.gherkin),
        reachable: change.example().and_then(|example| match example.reach {
            Reach::Reachable { .. } => Some(true),
            Reach::Unreachable => Some(false),
            Reach::Unknown => None,
        }),
        tags: sources::tags(compared.versions, change),
    }
}

fn refinement(compared: &Compared) -> (Map<String, Value>, Vec<Block>) {
    let (mut fields, mut blocks) = (Map::new(), Vec::new());
    for side in [Side::New, Side::Old] {
        let (own, other) = (side.name(), side.other().name());
        let (holds, trace, text) = match &compared.found.refinement[side] {
            Refinement::Holds => (
                Some(true),
                None,
                format!(
                    "The {own} model refines the {other}: each of its traces is one of the {other} model's."
                ),
            ),
            Refinement::Fails(trace) => {
                let title = format!("Only the {own} model allows this");
                let scenario =
                    compared.versions[Side::New].scenario(&compared.steps(side, trace), &title);
                (
                    Some(false),
                    Some(scenario),
                    format!(
                        "The {own} model does not refine the {other}. A shortest trace that shows it:"
                    ),
                )
            }
            Refinement::Undecided => (
                None,
                None,
                format!(
                    "Whether the {own} model refines the {other} is undecided within the limits."
                ),
            ),
        };
        fields.insert(format!("{own}_refines_{other}"), json!({ "holds": holds, "trace": trace }));
        blocks.push(Block::paragraph(text));
        blocks.extend(trace.map(|it| Block::code("gherkin", it)));
    }
    (fields, blocks)
}

fn kind_name(kind: Kind) -> String {
    let name = match kind {
        Kind::NowAllows => "now-allows",
        Kind::NoLongerAllows => "no-longer-allows",
        Kind::NowGives => "now-gives",
        Kind::NowRefuses => "now-refuses",
        Kind::NoLongerRefuses => "no-longer-refuses",
        Kind::OperationAdded => "operation-added",
        Kind::OperationRemoved => "operation-removed",
        Kind::FinerRule => "finer-rule",
        Kind::Variable => "variable",
        Kind::Goal => "goal",
        Kind::Constant => "constant",
        Kind::Type => "type",
        Kind::Renamed => "renamed",
        Kind::Units => "units",
        Kind::Bounds => "bounds",
        Kind::Predicate(subject, shift) => {
            let subject = match subject {
                Subject::State => "state-invariant",
                Subject::Init => "init",
                Subject::Invariant => "invariant",
                Subject::Always => "always",
            };
            let shift = match shift {
                Shift::Weaker => "weaker",
                Shift::Stronger => "stronger",
                Shift::Changed => "changed",
            };
            return format!("{subject}-{shift}");
        }
    };
    name.to_owned()
}
