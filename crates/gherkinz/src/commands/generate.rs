//! `gherkinz generate`: drafts a specification, and prints, writes or checks it.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use similar::TextDiff;

use super::Status;
use super::args::ModelArgs;
use crate::input::{Loaded, Selection};
use crate::output::Target;
use crate::paths::has_extension;
use crate::render::marker::{self, Provenance};
use crate::render::{self, DocumentFormat};
use crate::report::{Block, Rejected, count, text};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Write to this file, or with `-` to standard output [default: the model's `output` in
    /// gherkinz.toml, else standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to write [default: by the output's extension, else tex]
    #[arg(long, value_enum)]
    format: Option<DocumentFormat>,
    /// Write nothing; print the difference and exit 1 if the output file is out of date
    #[arg(long, conflicts_with = "force")]
    check: bool,
    /// Replace the output file even if it was edited, or gherkinz did not write it
    #[arg(long)]
    force: bool,
    /// Draft from the scenarios that can be read, and list the others in the output
    #[arg(long, conflicts_with = "strict")]
    keep_going: bool,
    /// Make every assumption, and every undeclared noun or word, an error
    #[arg(long)]
    strict: bool,
}

/// A finished document, and where it goes.
struct Job {
    loaded: Loaded,
    content: String,
    /// With what it holds now. `None` is standard output.
    file: Option<(Target, String)>,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let mut models = args.model.with_features()?;
    if args.check && models.iter().any(|model| model.output.is_some()) && args.output.is_none() {
        models.retain(|model| model.output.is_some());
    }
    let places: Vec<_> = models.iter().map(|model| args.destination(model)).collect();
    let printed = places.iter().filter(|place| place.is_none()).count();
    ensure!(
        !args.check || printed == 0,
        "--check needs a file to compare with: give -o FILE, or an `output` in gherkinz.toml"
    );
    ensure!(
        models.len() == 1 || (args.output.is_none() && printed <= 1),
        "several models cannot go to one place: choose one with --model, or give each an \
         `output` in gherkinz.toml"
    );
    // Every model is drafted before any is written, so that an error leaves all files alone.
    let jobs = Rejected::gather(models.iter().zip(places).map(|(it, at)| args.prepare(it, at)))?;
    let targets = jobs.iter().filter_map(|job| Some(&job.file.as_ref()?.0)).collect_vec();
    if let Some([one, other]) = targets.iter().array_combinations().find(|[a, b]| a == b) {
        bail!("two models have the same output: {one} and {other} are one file");
    }
    let mut status = Status::Success;
    for job in &jobs {
        status = status.worst(args.finish(job)?);
    }
    // The process is about to end, and freeing a large model piece by piece would only delay that.
    std::mem::forget(jobs);
    Ok(status)
}

impl Args {
    /// `None` is standard output. A configured file never gets a format other than its own.
    fn destination(&self, model: &Selection) -> Option<PathBuf> {
        match &self.output {
            Some(path) => Some(path.clone()).filter(|path| path != Path::new("-")),
            None => (model.output.clone())
                .filter(|path| self.format.is_none_or(|format| format == DocumentFormat::of(path))),
        }
    }

    fn prepare(&self, model: &Selection, path: Option<PathBuf>) -> anyhow::Result<Job> {
        let loaded = model.parse()?.features_only()?.draft(self.keep_going)?;
        if let Some(drafted) = loaded.drafted().filter(|_| self.strict || model.settings.strict) {
            let errors = gherkinz_draft::strict_errors(&drafted.model, &drafted.draft);
            if !errors.is_empty() {
                return Err(loaded.reject(errors));
            }
        }
        let format = self.format.or(path.as_deref().map(DocumentFormat::of)).unwrap_or_default();
        let content = render::document(&loaded, format)?;
        let Some(path) = path else { return Ok(Job { loaded, content, file: None }) };
        let target = Target::new(&path, loaded.parsed.inputs())?;
        let existing = target.read()?;
        if !self.force && !self.check {
            refuse_loss(&target, &existing)?;
        }
        if format == DocumentFormat::Tex && has_extension(&path, "pdf") {
            terminal::note(&format!("{target} gets LaTeX; for a PDF, run pdflatex on a .tex file"));
        }
        Ok(Job { loaded, content, file: Some((target, existing)) })
    }

    fn finish(&self, Job { loaded, content, file }: &Job) -> anyhow::Result<Status> {
        terminal::show(&loaded.findings());
        let Some((target, existing)) = file else {
            terminal::print(content)?;
            return Ok(Status::Success);
        };
        if existing == content {
            terminal::note(&format!("{target} is up to date"));
        } else if self.check {
            terminal::print_styled(&difference(&target.to_string(), existing, content))?;
            terminal::note(&match refuse_loss(target, existing) {
                Ok(()) => {
                    format!("{target} is out of date; run `gherkinz generate` without --check")
                }
                Err(reason) => reason.to_string(),
            });
            return Ok(Status::Finding);
        } else {
            target.write(content)?;
            terminal::note(&format!("Wrote {target}: {}", contents(loaded)?));
        }
        Ok(Status::Success)
    }
}

/// Fails if replacing what a file holds would lose somebody's work.
fn refuse_loss(target: &Target, existing: &str) -> anyhow::Result<()> {
    let reason = match marker::provenance(existing) {
        _ if existing.is_empty() => return Ok(()),
        Provenance::Generated => return Ok(()),
        Provenance::Edited => "was edited after gherkinz wrote it",
        Provenance::OtherVersion => "was written by another version of gherkinz",
        Provenance::Foreign => "was not written by gherkinz",
    };
    bail!(
        "{target} {reason}, so it is left as it is. Write to another file, or replace it with --force"
    )
}

fn difference(name: &str, old: &str, new: &str) -> String {
    let diff = TextDiff::from_lines(old, new);
    let unified = diff.unified_diff().header(name, &format!("{name} (generated)")).to_string();
    text::block(&Block::code("diff", unified)) + "\n"
}

fn contents(loaded: &Loaded) -> anyhow::Result<String> {
    let drafted = loaded.drafted().context("only feature files can be drafted")?;
    let mut parts = vec![
        count(drafted.draft.machine.operations.len(), "operation"),
        count(drafted.draft.assumptions.len(), "assumption"),
    ];
    if !drafted.model.left_out.is_empty() {
        parts.push(format!("{} left out", count(drafted.model.left_out.len(), "scenario")));
    }
    Ok(parts.join(", "))
}
