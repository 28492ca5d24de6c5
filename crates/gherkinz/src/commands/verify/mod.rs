//! `gherkinz verify`: replays scenarios on a specification that was written or edited by hand.

mod report;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use gherkinz_analysis::verify::{initial_mismatches, verify, with_properties};

use super::Status;
use super::args::{BoundsArgs, ModelArgs};
use super::check::{LimitArgs, Purpose, Reporter};
use super::reporting::{FormatArgs, report_each};
use crate::input::{Document, Selection};
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// The specification [default: the model's `spec` in gherkinz.toml, else its `output`]
    #[arg(long, value_name = "FILE.tex")]
    spec: Option<PathBuf>,
    /// Do not check the features' @initial, @invariant, @always and @reachable
    #[arg(long)]
    scenarios_only: bool,
    #[command(flatten)]
    bounds: BoundsArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    output: FormatArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let models = args.model.with_features()?;
    ensure!(
        args.spec.is_none() || models.len() == 1,
        "--spec needs one model; give its path, or --model"
    );
    report_each(args.output.format, "verify", models, |model| args.verify(args.bounds.on(model)))
}

impl Args {
    fn verify(&self, selection: Selection) -> anyhow::Result<Report> {
        let spec = (self.spec.as_ref().or(selection.spec.as_ref()).or(selection.output.as_ref()))
            .context("there is no specification to verify against; give --spec FILE.tex")?;
        ensure!(
            spec.exists() || selection.output.as_ref() != Some(spec),
            "{} is not written yet; run `gherkinz generate` first",
            spec.display()
        );
        let loaded =
            selection.parse()?.features_only()?.with_specification(Document::read(spec)?)?;
        let machine = loaded.machine();
        let (mut model, warnings) = loaded.bind(&loaded.parsed)?;
        let verified = verify(machine, &loaded.bounds, &model);
        if self.scenarios_only {
            model.declarations.clear();
        }
        ensure!(
            !model.scenarios.is_empty() || !model.declarations.is_empty(),
            "there are no scenarios to verify"
        );

        let mut report = report::of_scenarios(&loaded, &model, &verified)?;
        let scenarios_pass = report.status == Status::Success;
        for diagnostic in initial_mismatches(machine, &loaded.bounds, &model) {
            report.finding(loaded.finding(diagnostic), []);
        }
        if let Some(machine) = with_properties(machine, &model) {
            let checked = self.limits.check(&loaded, &machine, Purpose::Properties)?;
            let reporter = Reporter::new(&loaded, &machine, &checked);
            reporter.add_to(&mut report);
            report.summary += &format!(" For the features' properties: {}", reporter.extent());
            report.body.insert("check".into(), serde_json::to_value(reporter.body())?);
        }
        report.summary += match (scenarios_pass, report.status) {
            (true, Status::Finding) => " What the features declare does not hold.",
            (true, Status::Undecided) => " What the features declare is undecided.",
            _ => "",
        };
        for warning in warnings {
            report.finding(loaded.finding(warning), []);
        }
        Ok(report)
    }
}
