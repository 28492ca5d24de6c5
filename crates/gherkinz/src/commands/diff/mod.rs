//! `gherkinz diff`: what changed between two versions of a model.

mod report;
mod schemas;
mod sentence;
mod sources;
mod witness;

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use gherkinz_analysis::diff::{Comparison, Side, Version, compare};
use gherkinz_bind::Unit;
use gherkinz_bind::wording::Wording;
use gherkinz_engine::World;
use gherkinz_engine::replay::Replayer;
use gherkinz_z::{Conjunct, Name};

use super::Status;
use super::args::{BoundsArgs, ProjectArgs};
use super::reporting::{FormatArgs, print_reports};
use crate::input::{Document, Loaded, Revision, Selection, Versions, since};
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// OLD and NEW, each a feature file, a folder or a .tex file. With --base, the model's files
    /// and folders [default: the models in gherkinz.toml, else features/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare the work tree with this git commit, branch or tag
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Exit with 1 if the behaviour has changed
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    bounds: BoundsArgs,
    #[command(flatten)]
    output: FormatArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    match (&args.base, &args.paths[..]) {
        (Some(base), _) => args.since(base),
        (None, [old, new]) => args.between([old, new]),
        (None, _) => bail!("give two paths, OLD and NEW, or compare with a commit: --base REV"),
    }
}

impl Args {
    fn between(&self, paths: [&PathBuf; 2]) -> anyhow::Result<Status> {
        let name = format!("{} → {}", paths[0].display(), paths[1].display());
        let load = |path: &PathBuf| {
            let selection = self.project.select(std::slice::from_ref(path))?.remove(0);
            Loaded::from_documents(selection.read()?, &self.bounds.on(selection).settings)
        };
        let (old, new) = rayon::join(|| load(paths[0]), || load(paths[1]));
        let report = old.and_then(|old| self.report([Some(old), Some(new?)]));
        print_reports(self.output.format, "diff", std::iter::once((name, report)))
    }

    fn since(&self, base: &str) -> anyhow::Result<Status> {
        let config = self.project.config(&self.paths)?;
        let near: &Path = self.paths.first().unwrap_or(&config.folder);
        let revision = Revision::open(base, near)?;
        let select = |config: &_, paths: &_| self.project.select_in(config, paths);
        let models = since(&revision, &config, &self.paths, select)?;
        let report = |model: &Versions| {
            let [old, new] = model.read(&revision)?;
            let (old, new) =
                rayon::join(|| self.load(&model.old, old), || self.load(&model.new, new));
            match (old, new?) {
                (Ok(old), new) => self.report([old, new]),
                // The change under review may be what mends it.
                (Err(error), _) => Ok(report::of_unreadable(base, &error)),
            }
        };
        let reports = models.iter().map(|model| (model.name.clone(), report(model)));
        print_reports(self.output.format, "diff", reports)
    }

    fn load(
        &self,
        selection: &Option<Selection>,
        documents: Vec<Document>,
    ) -> anyhow::Result<Option<Loaded>> {
        let selection = selection.clone().filter(|_| !documents.is_empty());
        selection
            .map(|it| Loaded::from_documents(documents, &self.bounds.on(it).settings))
            .transpose()
    }

    fn report(&self, versions: [Option<Loaded>; 2]) -> anyhow::Result<Report> {
        let versions = versions.each_ref().map(Option::as_ref);
        ensure!(
            !versions.iter().flatten().all(|loaded| loaded.parsed.misses_every_scenario()),
            "no scenario of either version matches the tags"
        );
        let (mut report, has_changed) = match versions {
            [Some(old), Some(new)] => {
                let compared = Compared::new([old, new]);
                (
                    report::of_changes(&compared, self.output.format)?,
                    !compared.found.changes.is_empty(),
                )
            }
            _ => (report::of_lone_version(versions)?, true),
        };
        report.needs_review = has_changed;
        if self.exit_code && has_changed {
            report.status = report.status.worst(Status::Finding);
        }
        Ok(report)
    }
}

/// Two versions, and what was found between them.
struct Compared<'a> {
    versions: [&'a Loaded; 2],
    wordings: [Wording; 2],
    /// For a draft: a wording that keeps to the team's own steps, even if they do not read back.
    unchecked: [Option<Wording>; 2],
    units: [Vec<(Name, Unit)>; 2],
    replayers: [Replayer<'a>; 2],
    found: Comparison,
}

impl<'a> Compared<'a> {
    fn new(versions: [&'a Loaded; 2]) -> Self {
        let wordings = versions.map(Loaded::wording);
        let tests = versions.map(|loaded| move |it: &Conjunct| sources::is_inferred(loaded, it));
        let found = compare(Side::BOTH.map(|side| Version {
            machine: versions[side].machine(),
            bounds: &versions[side].bounds,
            wording: versions[side].drafted().map(|_| &wordings[side]),
            is_inferred: &tests[side],
        }));
        let unchecked = versions.map(|loaded| Some(Wording::of_model(&loaded.drafted()?.model)));
        let units = versions.map(Loaded::units);
        let replayers =
            versions.map(|it| Replayer::new(it.machine(), &World::new(it.machine(), &it.bounds)));
        Self { versions, wordings, unchecked, units, replayers, found }
    }
}
