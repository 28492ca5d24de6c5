//! `gherkinz explain`: how each step was read.

use gherkinz_bind::{Bound, Options, Reading};
use gherkinz_diagnostic::Sources;
use gherkinz_scenario::Keyword;
use itertools::Itertools;
use serde::Serialize;

use super::Status;
use super::args::ModelArgs;
use super::reporting::{WithExtra, report_each};
use crate::input::{Parsed, Selection};
use crate::render::logic;
use crate::report::{Block, Format, Rejected, Report, count, text};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    format: WithExtra<Extra>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Extra {
    /// One first-order formula for each scenario
    Fol,
}

#[derive(Serialize)]
struct Body<'a> {
    steps: Vec<Step<'a>>,
}

#[derive(Serialize)]
struct Step<'a> {
    file: &'a str,
    line: usize,
    scenario: &'a str,
    keyword: &'static str,
    text: &'a str,
    reading: &'a str,
    status: &'static str,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let models = args.model.with_features()?;
    match args.format {
        WithExtra::Report(format) => report_each(format, "explain", models, |model| {
            let (parsed, bound) = read(&model)?;
            report(&parsed.sources, bound, format)
        }),
        WithExtra::Extra(Extra::Fol) => models.iter().try_fold(Status::Success, |status, model| {
            let (parsed, bound) = read(model)?;
            terminal::print(&text::printable(&logic::formulas(&parsed, &bound.model)))?;
            let findings = Rejected::new(&parsed.sources, bound.diagnostics).findings;
            terminal::show(&findings);
            Ok(status.worst(Status::of(&findings)))
        }),
    }
}

fn read(model: &Selection) -> anyhow::Result<(Parsed, Bound)> {
    let parsed = model.parse()?.features_only()?;
    let bound = parsed.bind(Options { readings: true, ..Options::default() });
    Ok((parsed, bound))
}

fn report(sources: &Sources, bound: Bound, format: Format) -> anyhow::Result<Report> {
    let steps = bound.readings.iter().map(|reading| Step::new(sources, reading)).collect_vec();
    let mut report = Report::new(summary(&steps));
    let findings = Rejected::new(sources, bound.diagnostics).findings;
    if format == Format::Text {
        terminal::show(&findings);
        report.status = Status::of(&findings);
    } else {
        findings.into_iter().for_each(|finding| report.finding(finding, []));
    }
    if format == Format::Json {
        return report.with_body(&Body { steps });
    }
    let scenarios = bound.readings.iter().zip(&steps).chunk_by(|(reading, _)| &reading.heading);
    for (heading, steps) in &scenarios {
        let at = heading.row.unwrap_or(heading.span);
        let title =
            format!("{}:{}: {}", sources.get(at.file).name, sources.line(at), heading.title);
        let rows = steps.map(|(_, step)| step.row());
        report.section(title, [Block::table(["Line", "Step", "Reading"], rows)]);
    }
    let assumptions = bound.model.assumptions.iter().map(|it| it.text.clone()).collect_vec();
    report.section("Assumed in reading", Block::list(assumptions));
    Ok(report)
}

fn summary(steps: &[Step]) -> String {
    let with = |status| steps.iter().filter(|step| step.status == status).count();
    format!(
        "{}: {} understood, {}, {}.",
        count(steps.len(), "step"),
        with("understood"),
        count(with("named-fact"), "named fact"),
        count(with("error"), "error"),
    )
}

impl<'a> Step<'a> {
    fn new(sources: &'a Sources, reading: &'a Reading) -> Self {
        Self {
            file: &sources.get(reading.span.file).name,
            line: sources.line(reading.span),
            scenario: &reading.heading.title,
            keyword: match reading.keyword {
                Keyword::Given => "Given",
                Keyword::When => "When",
                Keyword::Then => "Then",
                Keyword::Unknown => "*",
            },
            text: &reading.text,
            reading: &reading.reading,
            status: match reading.status {
                gherkinz_bind::Status::Understood => "understood",
                gherkinz_bind::Status::NamedFact => "named-fact",
                gherkinz_bind::Status::Error => "error",
            },
        }
    }

    fn row(&self) -> [String; 3] {
        let reading = match self.status {
            "understood" => self.reading.to_owned(),
            status => format!("{}: {}", status.replace('-', " "), self.reading),
        };
        [self.line.to_string(), format!("{} {}", self.keyword, self.text), reading]
    }
}
