//! `gherkinz find`: a state, or a before and after pair, that meets constraints.

pub(super) mod constraints;
mod diagram;
pub(super) mod none;
mod search;
pub(super) mod solution;

use gherkinz_analysis::find::{Request, find, with_open_constants};
use gherkinz_engine::{Budget, Completeness};
use itertools::Itertools;

use super::args::{BoundsArgs, ModelArgs};
use super::reporting::{WithExtra, print_aside, report_each};
use crate::input::Selection;
use crate::report::{Block, Format, Report, Status};
use crate::terminal;
use search::Body;
pub(super) use search::Search;

/// The most solutions that one run lists, and the most that it skips.
const MAX_SOLUTIONS: i64 = 1_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Find a call of this operation, with the states before and after it
    #[arg(long, value_name = "OP")]
    operation: Option<String>,
    /// A Z predicate or a sentence that must hold; may be repeated
    #[arg(long = "where", value_name = "PRED", allow_hyphen_values = true)]
    constraints: Vec<String>,
    /// Show this many solutions
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_SOLUTIONS))]
    count: u16,
    /// Pass over this many solutions first
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=MAX_SOLUTIONS))]
    skip: u16,
    /// Find a solution that Init leads to, and the calls that lead there
    #[arg(long, conflicts_with_all = ["count", "skip"])]
    path: bool,
    /// How many conflicts the solver may meet before it gives up
    #[arg(long, value_name = "N", default_value_t = Budget::default().conflicts)]
    budget: u32,
    #[command(flatten)]
    bounds: BoundsArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    format: WithExtra<Extra>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Extra {
    /// One Z predicate for each solution, which --where reads back
    Z,
    /// An object diagram
    Mermaid,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let model = args.model.one()?;
    match args.format {
        WithExtra::Report(format) => report_each(format, "find", vec![model], |model| {
            let (report, body) = search(args, model)?;
            report.with_body(&body)
        }),
        WithExtra::Extra(extra) => {
            let (report, body) = search(args, model)?;
            terminal::print(&match (extra, &body.solutions[..]) {
                (_, []) => return Ok(print_aside(&report)),
                (Extra::Z, all) => all.iter().map(|solution| format!("{}\n", solution.z)).join(""),
                (Extra::Mermaid, [only]) => only.mermaid.clone(),
                (Extra::Mermaid, _) => {
                    diagram::together(&body.diagrams, usize::from(args.skip) + 1)
                }
            })?;
            Ok(report.status)
        }
    }
}

fn search(args: &Args, model: Selection) -> anyhow::Result<(Report, Body)> {
    let mut loaded = args.bounds.on(model).load()?;
    let name = args.operation.as_deref().map(|name| loaded.operation_named(name)).transpose()?;
    let (constraints, individuals) = constraints::read(&mut loaded, name, &args.constraints)?;
    let (machine, world) = with_open_constants(loaded.machine(), &loaded.bounds);
    let request = Request {
        operation: name.and_then(|name| machine.operation(name)),
        constraints,
        limit: usize::from(args.skip + args.count),
        budget: Budget { conflicts: args.budget, ..Budget::default() },
        ..Request::default()
    };
    let search = Search {
        loaded: &loaded,
        wording: &loaded.wording(),
        machine: &machine,
        world: &world,
        request,
        individuals: &individuals,
    };
    let found = find(search.machine, search.world, &search.request);
    let mut body = Body {
        bounds: search.bounds(found.completeness),
        complete: found.completeness <= Completeness::WithinBounds,
        ..Body::default()
    };
    let mut report = if found.solutions.is_empty() {
        none::explain(&search, &found, &mut body.conflicts)
    } else if args.path {
        search.report_path(&mut body)
    } else {
        search.report_solutions(args.skip.into(), &found, &mut body)
    };
    if !body.bounds.is_empty() {
        report.show(Block::paragraph(format!("Bounds: {}.", body.bounds)));
    }
    body.z = body.solutions.first().map(|solution| solution.z.clone());
    body.found = body.z.is_some();
    for (solution, number) in body.solutions.iter().zip(args.skip + 1..) {
        let of = if args.count > 1 { format!(" of solution {number}") } else { String::new() };
        report.section(
            format!("Z{of}"),
            [Block::code("latex", solution.z.replace(r" \land ", " \\land\n"))],
        );
        if matches!(args.format, WithExtra::Report(Format::Markdown)) {
            report.section(format!("Diagram{of}"), [Block::code("mermaid", &solution.mermaid)]);
        }
    }
    Ok((report, body))
}
