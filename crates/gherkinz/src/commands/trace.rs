//! `gherkinz trace`: which scenarios and tags each predicate came from.

use std::collections::BTreeSet;

use anyhow::Context;
use gherkinz_draft::{Origin, OriginKind};
use itertools::Itertools;
use serde::Serialize;

use super::Status;
use super::args::ModelArgs;
use super::reporting::{WithExtra, report_each};
use crate::input::{Loaded, Selection};
use crate::notation::plain;
use crate::report::{Block, Rejected, Report, count, text};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    format: WithExtra<Extra>,
    /// Trace the scenarios that can be read; the tags of the others give no predicate
    #[arg(long)]
    keep_going: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Extra {
    /// For a spreadsheet
    Csv,
}

#[derive(Serialize)]
struct Matrix {
    predicates: Vec<Predicate>,
    /// Tags that no predicate carries.
    unused_tags: Vec<UnusedTag>,
}

#[derive(Serialize)]
struct Predicate {
    /// `None` for an axiom.
    schema: Option<String>,
    operation: Option<String>,
    predicate: String,
    origin: &'static str,
    scenarios: Vec<Scenario>,
    tags: Vec<String>,
}

#[derive(Serialize)]
struct UnusedTag {
    tag: String,
    scenarios: Vec<Scenario>,
}

#[derive(Serialize)]
struct Scenario {
    title: String,
    file: String,
    line: usize,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let models = args.model.with_features()?;
    let matrix = |model: &Selection| Matrix::of(model, args.keep_going);
    match args.format {
        WithExtra::Report(format) => {
            report_each(format, "trace", models, |model| matrix(&model)?.report())
        }
        WithExtra::Extra(Extra::Csv) => {
            let matrices = Rejected::gather(models.iter().map(matrix))?;
            terminal::print(&csv(models.iter().zip(&matrices))?)?;
            Ok(Status::Success)
        }
    }
}

impl Matrix {
    fn of(model: &Selection, keep_going: bool) -> anyhow::Result<Self> {
        let loaded = model.parse()?.features_only()?.draft(keep_going)?;
        terminal::show(&loaded.findings());
        let origins = &loaded.drafted().context("only feature files can be traced")?.draft.origins;
        let predicates = origins.iter().map(|origin| Predicate::new(&loaded, origin)).collect_vec();
        let used: BTreeSet<&String> = predicates.iter().flat_map(|row| &row.tags).collect();
        let scenarios = loaded.parsed.features.iter().flat_map(|feature| &feature.scenarios);
        let tagged =
            scenarios.flat_map(|scenario| scenario.tags.iter().map(move |tag| (tag, scenario)));
        let unused = tagged
            .filter(|(tag, _)| !used.contains(tag) && !gherkinz_scenario::is_reserved_tag(tag))
            .unique_by(|(tag, scenario)| (*tag, scenario.span))
            .map(|(tag, scenario)| (tag, Scenario::new(&loaded, &scenario.title, scenario.span)));
        let unused_tags = (unused.into_group_map().into_iter().sorted_by_key(|(tag, _)| *tag))
            .map(|(tag, scenarios)| UnusedTag { tag: tag.clone(), scenarios })
            .collect();
        Ok(Self { predicates, unused_tags })
    }

    fn report(&self) -> anyhow::Result<Report> {
        let with = |origin| self.predicates.iter().filter(|row| row.origin == origin).count();
        let mut report = Report::new(format!(
            "{}: {} stated, {} inferred, {} from silence. {} gave no predicate.",
            count(self.predicates.len(), "predicate"),
            with("stated"),
            with("inferred"),
            with("frame"),
            count(self.unused_tags.len(), "tag"),
        ));
        let at = |tags: &[String]| tags.iter().map(|tag| format!("@{tag}")).join(" ");
        let rows = self.predicates.iter().map(|row| {
            let schema = row.schema.clone().unwrap_or_default();
            [
                schema,
                row.predicate.clone(),
                row.origin.into(),
                at(&row.tags),
                titles(&row.scenarios),
            ]
        });
        let header = ["Schema", "Predicate", "Origin", "Tags", "Scenarios"];
        report.section("Predicates", [Block::table(header, rows)]);
        if !self.unused_tags.is_empty() {
            let rows =
                self.unused_tags.iter().map(|it| [format!("@{}", it.tag), titles(&it.scenarios)]);
            report.show(Block::table(["Tag with no predicate", "Scenarios"], rows));
        }
        report.with_body(self)
    }
}

impl Predicate {
    fn new(loaded: &Loaded, origin: &Origin) -> Self {
        let headings = || origin.scenarios.iter();
        Self {
            schema: origin.schema.map(plain),
            operation: origin.operation.map(plain),
            predicate: origin.term.shown(),
            origin: match origin.kind {
                OriginKind::Stated => "stated",
                OriginKind::Inferred => "inferred",
                OriginKind::Frame => "frame",
            },
            scenarios: headings()
                .map(|from| Scenario::new(loaded, &from.title, from.span))
                .collect(),
            tags: headings().flat_map(|from| &from.tags).unique().cloned().collect(),
        }
    }
}

impl Scenario {
    fn new(loaded: &Loaded, title: &str, span: gherkinz_diagnostic::Span) -> Self {
        let file = loaded.sources().get(span.file).name.clone();
        Self { title: title.to_owned(), file, line: loaded.sources().line(span) }
    }
}

fn titles(scenarios: &[Scenario]) -> String {
    scenarios.iter().map(|scenario| &scenario.title).join("; ")
}

fn csv<'a>(matrices: impl Iterator<Item = (&'a Selection, &'a Matrix)>) -> anyhow::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record([
        "schema",
        "predicate",
        "origin",
        "scenarios",
        "tags",
        "places",
        "model",
    ])?;
    for (model, matrix) in matrices {
        let mut write = |[schema, predicate, origin, tags]: [&str; 4], from: &[Scenario]| {
            let places = from.iter().map(|it| format!("{}:{}", it.file, it.line)).join("; ");
            let cells = [schema, predicate, origin, &titles(from), tags, &places, &model.name];
            writer.write_record(cells.map(inert))
        };
        for row in &matrix.predicates {
            let schema = row.schema.as_deref().unwrap_or_default();
            write([schema, &row.predicate, row.origin, &row.tags.join(" ")], &row.scenarios)?;
        }
        for unused in &matrix.unused_tags {
            write(["", "", "none", &unused.tag], &unused.scenarios)?;
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn inert(cell: &str) -> String {
    let runs = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{}", if runs { "'" } else { "" }, text::printable(cell))
}
