//! `gherkinz questions`: what the scenarios leave open, as scenarios to complete.

use anyhow::Context;
use gherkinz_analysis::questions::{Question, questions};
use gherkinz_diagnostic::{Diagnostic, Severity};
use gherkinz_draft::DoubtKind;
use gherkinz_engine::World;
use gherkinz_scenario::Keyword;
use itertools::Itertools;
use serde::Serialize;

use super::Status;
use super::args::ModelArgs;
use super::reporting::{FormatArgs, report_each};
use crate::input::Loaded;
use crate::notation::plain;
use crate::report::{Block, Report, count};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// The most questions to ask
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u16).range(1..))]
    limit: u16,
    #[command(flatten)]
    output: FormatArgs,
}

#[derive(Serialize)]
struct Body<'q> {
    questions: Vec<Entry<'q>>,
    /// Whether more are open than `--limit` lets through.
    more: bool,
}

#[derive(Serialize)]
struct Entry<'q> {
    operation: String,
    kind: &'static str,
    reason: &'q str,
    gherkin: &'q str,
    choices: &'q [Vec<String>],
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    report_each(args.output.format, "questions", args.model.with_features()?, |model| {
        report(&model.load()?, args.limit.into())
    })
}

fn report(loaded: &Loaded, limit: usize) -> anyhow::Result<Report> {
    let drafted = loaded
        .drafted()
        .context("`questions` needs feature files: nothing in a .tex file is guessed")?;
    let worlds = World::all(loaded.machine(), &loaded.bounds, 1)
        .map_err(|error| anyhow::anyhow!("{error}"))?;
    let world = worlds.worlds.first().context("the constants have no values within the bounds")?;
    let mut found = questions(&drafted.model, loaded.machine(), world, limit);
    for Question { gherkin, choices, .. } in &mut found.questions {
        *gherkin = loaded.own_steps().in_gherkin(gherkin);
        for step in choices.iter_mut().flatten() {
            *step = loaded.own_steps().step(Keyword::Then, step);
        }
    }
    let asked = count(found.questions.len(), "question");
    let mut report = Report::new(match (found.questions.is_empty(), found.more) {
        (true, _) if found.undecided > 0 => "No question was found.".to_owned(),
        (true, _) => format!("The scenarios leave nothing open, with {}.", loaded.bounds),
        (false, false) => {
            format!("{asked}. Paste each into a feature file, choose its Then, and generate again.")
        }
        (false, true) => format!(
            "The {asked} that matter most. Paste each into a feature file, choose its Then, and ask again."
        ),
    });
    if !found.questions.is_empty() {
        report.show(Block::code(
            "gherkin",
            found.questions.iter().map(|question| &question.gherkin).join("\n"),
        ));
    }
    if found.undecided > 0 {
        let message = format!(
            "the solver ran out of budget on {}",
            count(found.undecided, "possible question")
        );
        let severity =
            if found.questions.is_empty() { Severity::Undecided } else { Severity::Warning };
        report.show(Block::Finding(loaded.finding(Diagnostic::new(severity, message))));
    }
    report.with_body(&Body {
        questions: found.questions.iter().map(Entry::of).collect(),
        more: found.more,
    })
}

impl<'q> Entry<'q> {
    fn of(question: &'q Question) -> Self {
        let kind = match question.kind {
            DoubtKind::OtherGuard => "other-guard",
            DoubtKind::Boundary => "boundary",
            DoubtKind::OtherEffect => "other-effect",
            DoubtKind::BorrowedGuard => "borrowed-guard",
            DoubtKind::OnlyType => "only-type",
            DoubtKind::Uncovered => "uncovered",
            DoubtKind::Overlap => "overlap",
            DoubtKind::Large => "large-values",
            DoubtKind::Small => "small-values",
        };
        let Question { reason, gherkin, choices, .. } = question;
        Entry { operation: plain(question.operation), kind, reason, gherkin, choices }
    }
}
