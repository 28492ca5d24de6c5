//! `gherkinz check`: model checking, with proofs where a search cannot finish.

mod bounds;
mod graph;
mod json;
mod kinds;
mod report;
mod search;

use anyhow::ensure;
use gherkinz_analysis::check::Kind;
use gherkinz_diagnostic::Severity;

pub(super) use report::Reporter;
pub(super) use search::{LimitArgs, Purpose};

use super::Status;
use super::args::{BoundsArgs, ModelArgs};
use super::reporting::{FormatArgs, print_aside, report_each};
use crate::input::Selection;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    bounds: BoundsArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// Report this kind of finding as a warning; may be repeated
    #[arg(long, value_name = "KIND", value_parser = kinds::parser(), value_delimiter = ',')]
    allow: Vec<Kind>,
    /// Fail on this kind of warning; may be repeated
    #[arg(long, value_name = "KIND", value_parser = kinds::parser(), value_delimiter = ',')]
    deny: Vec<Kind>,
    #[command(flatten)]
    graph: graph::GraphArgs,
    #[command(flatten)]
    output: FormatArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let models = args.model.all()?;
    ensure!(
        !args.graph.is_wanted() || models.len() == 1,
        "--graph needs one model; give its path, or --model"
    );
    if let (true, [model]) = (args.graph.is_printed(), &models[..]) {
        return Ok(print_aside(&args.check(model.clone())?));
    }
    report_each(args.output.format, "check", models, |model| args.check(model))
}

impl Args {
    fn check(&self, model: Selection) -> anyhow::Result<Report> {
        let loaded = self.bounds.on(model).load()?;
        let projection = self.graph.projection(&loaded)?;
        let purpose = Purpose::Everything {
            graph: self.graph.is_wanted(),
            keep_going: !self.allow.is_empty(),
        };
        let mut checked = self.limits.check(&loaded, loaded.machine(), purpose)?;
        for finding in &mut checked.findings {
            let severity = &mut finding.diagnostic.severity;
            if self.deny.contains(&finding.kind) {
                *severity = Severity::Finding;
            } else if self.allow.contains(&finding.kind) {
                *severity = Severity::Warning;
            }
        }
        self.graph.write(&loaded, &checked, &projection)?;
        Reporter::new(&loaded, loaded.machine(), &checked).report()
    }
}
