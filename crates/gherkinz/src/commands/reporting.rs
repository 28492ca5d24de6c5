//! `--format`, and printing a report for each model.

use clap::ValueEnum;
use clap::builder::PossibleValue;
use itertools::Itertools;

use crate::input::Selection;
use crate::report::{self, Format, Rejected, Report, Status};
use crate::terminal;

#[derive(clap::Args)]
pub struct FormatArgs {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

/// A report's format, or one of a command's own.
#[derive(Clone, Copy)]
pub enum WithExtra<E> {
    Report(Format),
    Extra(E),
}

impl<E: ValueEnum> ValueEnum for WithExtra<E> {
    fn value_variants<'a>() -> &'a [Self] {
        let formats = Format::value_variants().iter().copied().map(Self::Report);
        // clap wants a list that lasts, and a generic type cannot have a static one.
        formats.chain(E::value_variants().iter().cloned().map(Self::Extra)).collect_vec().leak()
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Report(format) => format.to_possible_value(),
            Self::Extra(extra) => extra.to_possible_value(),
        }
    }
}

/// Prints one report for each model, and gives the worst status.
pub fn report_each(
    format: Format,
    command: &str,
    models: Vec<Selection>,
    mut run: impl FnMut(Selection) -> anyhow::Result<Report>,
) -> anyhow::Result<Status> {
    print_reports(format, command, models.into_iter().map(|model| (model.name.clone(), run(model))))
}

/// Takes each model's name and result. A model that failed to load does not stop the others.
pub fn print_reports(
    format: Format,
    command: &str,
    results: impl ExactSizeIterator<Item = (String, anyhow::Result<Report>)>,
) -> anyhow::Result<Status> {
    let mut status = Status::Success;
    let mut reports = Vec::new();
    let several = results.len() > 1;
    for (name, result) in results {
        let report = match result {
            Ok(report) => report,
            Err(error) => {
                status = status.worst(terminal::fail(&error));
                if format == Format::Text && !several {
                    continue;
                }
                Rejected::from_error(&error).into_report(format != Format::Text)
            }
        };
        status = status.worst(report.status);
        reports.push((name, report));
    }
    let rendered = report::render(format, command, &reports)?;
    if format == Format::Text {
        terminal::print_styled(&rendered)
    } else {
        terminal::print(&rendered)
    }?;
    Ok(status)
}

/// For a format that prints something other than the report, whose findings go to standard error.
pub fn print_aside(report: &Report) -> Status {
    terminal::show(&report.findings().cloned().collect_vec());
    terminal::note(&report.summary);
    report.status
}
