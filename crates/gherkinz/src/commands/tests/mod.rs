//! `gherkinz tests`: derives test cases from a specification.

mod json;
mod report;
mod tactic;
mod tree;

use std::path::PathBuf;

use anyhow::ensure;
use gherkinz_analysis::derive::{DEFAULT_MAX_STATES, Options};
use gherkinz_bind::Model;
use gherkinz_engine::Budget;
use itertools::Itertools;

use self::tactic::TacticArg;
use super::Status;
use super::args::{BoundsArgs, ModelArgs};
use super::reporting::{WithExtra, report_each};
use crate::input::{Loaded, Parsed, Selection};
use crate::render::suite::Suite;
use crate::report::{Format, Rejected};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Derive tests for this operation only; may be repeated
    #[arg(long, value_name = "OP")]
    operation: Vec<String>,
    /// Add a tactic: standard, boundary, free-type, extension or dnf, as in "free-type:kind", or
    /// "ranges:amount?:10,100"; may be repeated, and each splits the classes of the one before
    #[arg(long, value_name = "TACTIC:EXPR")]
    tactic: Vec<TacticArg>,
    /// Split each operation into its cases, and then only by your own tactics and partitions
    #[arg(long)]
    no_default_tactics: bool,
    /// Leave out the calls that the specification does not allow
    #[arg(long)]
    valid_only: bool,
    /// Start each case from the initial state, with a short sequence of calls: a shortest, unless
    /// over 24 operations bear on it
    #[arg(long)]
    from_init: bool,
    /// How many states --from-init searches one by one
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_STATES, requires = "from_init")]
    max_states: usize,
    /// Count these feature files as existing scenarios too; may be repeated
    #[arg(long, value_name = "PATH")]
    scenarios: Vec<PathBuf>,
    /// Leave out the objectives that the existing scenarios cover
    #[arg(long)]
    missing: bool,
    /// Show the objectives that cannot be satisfied too
    #[arg(long)]
    pruned: bool,
    /// How many conflicts the solver may meet on one objective
    #[arg(long, value_name = "N", default_value_t = Budget::default().conflicts)]
    budget: u32,
    #[command(flatten)]
    bounds: BoundsArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    format: WithExtra<Document>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Document {
    /// A feature file, in the model's own wording
    Gherkin,
    /// Z schemas in LaTeX
    #[value(alias = "latex")]
    Tex,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    match args.format {
        WithExtra::Report(format) => report_each(format, "tests", args.model.all()?, |model| {
            args.with_suite(model, true, |suite| {
                let report = report::of(suite, args.pruned);
                if format == Format::Json {
                    report.with_body(&json::Body::new(suite))
                } else {
                    Ok(report)
                }
            })
        }),
        WithExtra::Extra(document) => {
            let shows_coverage = args.missing || matches!(document, Document::Tex);
            args.with_suite(args.model.one()?, shows_coverage, |suite| {
                terminal::print(&match document {
                    Document::Gherkin => suite.gherkin()?,
                    Document::Tex => suite.latex(args.pruned)?,
                })?;
                let findings = Rejected::new(suite.loaded.sources(), report::diagnostics(suite));
                terminal::show(&findings.findings);
                terminal::note(&report::summary(suite, shows_coverage));
                Ok(Status::of(&findings.findings))
            })
        }
    }
}

impl Args {
    fn with_suite<T>(
        &self,
        model: Selection,
        needs_coverage: bool,
        show: impl FnOnce(&Suite) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let mut loaded = self.bounds.on(model).load()?;
        ensure!(
            !self.missing || loaded.drafted().is_some() || !self.scenarios.is_empty(),
            "--missing needs scenarios, and a .tex file has none; give them with --scenarios PATH"
        );
        ensure!(!loaded.machine().operations.is_empty(), "the model has no operations to test");
        let others = self.other_scenarios(&mut loaded)?;
        let options = Options {
            operations: self.operation.iter().map(|it| loaded.operation_named(it)).try_collect()?,
            tactics: self.tactic.iter().map(|it| it.added(&mut loaded.parsed)).collect(),
            no_defaults: self.no_default_tactics,
            valid_only: self.valid_only,
            from_init: self.from_init.then_some(self.max_states),
            budget: Budget { conflicts: self.budget, ..Budget::default() },
            ..Options::default()
        };
        let mut suite = Suite::derive(&loaded, options.clone())?;
        (suite.others, suite.only_missing) = (others.as_ref(), self.missing);
        if needs_coverage {
            suite.find_covered(&options);
        }
        show(&suite)
    }

    /// The scenarios of `--scenarios`, bound to the model's names.
    fn other_scenarios(&self, loaded: &mut Loaded) -> anyhow::Result<Option<Model>> {
        if self.scenarios.is_empty() {
            return Ok(None);
        }
        let settings = loaded.parsed.settings.clone().with_sources(loaded.sources().clone());
        let selection =
            Selection { paths: self.scenarios.clone(), settings, ..Selection::default() };
        let parsed = Parsed::new(selection.read()?, &selection.settings)?.features_only()?;
        let (model, _) = loaded.bind(&parsed)?;
        loaded.parsed.sources = parsed.sources;
        loaded.parsed.features.extend(parsed.features);
        Ok(Some(model))
    }
}
