//! `gherkinz find`: a state, or a before and after pair, that meets constraints.

pub(super) mod constraints;
mod diagram;
pub(super) mod none;
pub(super) mod solution;

use gherkinz_analysis::find::{
    Found, MAX_PATH_STATES, MAX_SOLVED_STEPS, Path, Request, find, path_from_init,
    with_open_constants,
};
use gherkinz_bind::wording::Wording;
use gherkinz_diagnostic::Diagnostic;
use gherkinz_engine::{Budget, Completeness, Trace, World};
use gherkinz_z::{Machine, Name, Operation, Term};
use itertools::Itertools;
use serde::Serialize;

use super::args::{BoundsArgs, ModelArgs, print_reports};
use crate::input::{Loaded, Selection};
use crate::notation::plain;
use crate::report::{self, Block, Report, Status, count};
use crate::terminal;
use solution::Solution;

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
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Tables, for a terminal
    #[default]
    Text,
    /// For a pull-request comment or a job summary
    Markdown,
    /// For other programs
    Json,
    /// GitHub Actions annotations
    Github,
    /// One Z predicate for each solution, which --where reads back
    Z,
    /// An object diagram
    Mermaid,
}

#[derive(Serialize, Default)]
struct Body {
    found: bool,
    /// That of the first solution.
    z: Option<String>,
    bounds: String,
    /// Whether there are no solutions after those listed, within the bounds.
    complete: bool,
    solutions: Vec<solution::Json>,
    /// A scenario from `Init` to the solution.
    path: Option<String>,
    conflicts: Vec<none::Json>,
}

/// What is being searched, and how its values are named.
pub(super) struct Search<'a> {
    pub loaded: &'a Loaded,
    pub wording: &'a Wording,
    pub machine: &'a Machine,
    pub world: &'a World,
    pub request: Request<'a>,
    /// The atoms that the constraints gave names of their own.
    pub individuals: &'a [Term],
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let format = match args.format {
        Format::Text => report::Format::Text,
        Format::Markdown => report::Format::Markdown,
        Format::Json => report::Format::Json,
        Format::Github => report::Format::Github,
        Format::Z => return print_bare(args, |solution| format!("{}\n", solution.z)),
        Format::Mermaid => return print_bare(args, |solution| solution.mermaid.clone()),
    };
    print_reports(format, "find", vec![args.model.one()?], |model| {
        let (report, body) = search(args, model)?;
        report.with_body(&body)
    })
}

fn print_bare(args: &Args, text: fn(&solution::Json) -> String) -> anyhow::Result<Status> {
    let (report, body) = search(args, args.model.one()?)?;
    if !body.found {
        terminal::note(&report.summary);
        terminal::show(&report.findings().cloned().collect_vec());
    }
    terminal::print(&body.solutions.iter().map(text).join(""))?;
    Ok(report.status)
}

fn search(args: &Args, model: Selection) -> anyhow::Result<(Report, Body)> {
    let mut loaded = args.bounds.on(model).load()?;
    let name = args.operation.as_deref().map(|name| operation_named(&loaded, name)).transpose()?;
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
        search.report_solutions(args, &found, &mut body)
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
        if args.format == Format::Markdown {
            report.section(format!("Diagram{of}"), [Block::code("mermaid", &solution.mermaid)]);
        }
    }
    Ok((report, body))
}

pub(super) fn operation_named(loaded: &Loaded, wanted: &str) -> anyhow::Result<Name> {
    let names = loaded.machine().operations.iter().map(|operation| operation.name).collect_vec();
    let letters = |name: &str| name.replace(['\\', '_', ' ', '-'], "").to_lowercase();
    let exact = names.iter().find(|name| plain(**name) == wanted);
    let alike = names.iter().filter(|name| letters(name.as_str()) == letters(wanted));
    exact.or(alike.exactly_one().ok()).copied().ok_or_else(|| {
        let hint = match &names[..] {
            [] => "this model has no operations".to_owned(),
            _ => format!("the operations are {}", names.iter().copied().map(plain).join(", ")),
        };
        loaded.reject([Diagnostic::error(format!("there is no operation `{wanted}`")).hint(hint)])
    })
}

impl Search<'_> {
    fn operation(&self) -> Option<&Operation> {
        self.request.operation
    }

    /// What one solution is called.
    fn noun(&self) -> String {
        self.operation().map_or("valid state".into(), |op| format!("call of {}", plain(op.name)))
    }

    fn given_sets(&self) -> impl Iterator<Item = Name> {
        self.machine.types.iter().filter(|set| set.branches.is_empty()).map(|set| set.name)
    }

    /// Those that had a part in an answer of this completeness.
    fn bounds(&self, completeness: Completeness) -> String {
        let bounds = &self.world.bounds;
        let terms = [&[self.machine.state.predicate()], &self.request.constraints[..]].concat();
        let (low, high) = gherkinz_engine::open_range(self.world, &terms).into_inner();
        let sizes =
            self.given_sets().map(|set| format!("{} of size {}", plain(set), bounds.size(set)));
        let open = [
            format!("unbounded numbers in {low}..{high}"),
            format!("unbounded collections up to size {}", bounds.sequence_length),
        ];
        let is_limited =
            matches!(completeness, Completeness::WithinBounds | Completeness::Undecided);
        sizes.chain(open.into_iter().filter(|_| is_limited)).join(", ")
    }

    fn report_solutions(&self, args: &Args, found: &Found, body: &mut Body) -> Report {
        let (skip, total) = (usize::from(args.skip), found.solutions.len());
        let rest = match found.completeness {
            Completeness::Complete | Completeness::WithinBounds => " There are no more.",
            Completeness::Undecided => " The search for more ran out of budget.",
            Completeness::Limited => "",
        };
        let mut report = Report::new(match total.saturating_sub(skip) {
            0 => format!("Found only {}.{rest}", count(total, "solution")),
            1 => format!("Found a {}.{rest}", self.noun()),
            shown => format!("Found {}.{rest}", count(shown, "solution")),
        });
        if total <= skip {
            report.status = if body.complete { Status::Finding } else { Status::Undecided };
        }
        for (at, trace) in found.solutions.iter().enumerate().skip(skip) {
            if self.request.limit > 1 {
                report.show(Block::paragraph(format!("Solution {}:", at + 1)));
            }
            self.show(trace, &mut report, body);
        }
        report
    }

    fn report_path(&self, body: &mut Body) -> Report {
        let noun = self.noun();
        let (status, summary) = match path_from_init(self.machine, self.world, &self.request) {
            Path::Found(trace) => return self.report_run(&trace, body),
            Path::Unreachable => {
                let limit = if self.machine.scope.is_some() { " within Scope" } else { "" };
                body.bounds = self.world.bounds.to_string();
                (
                    Status::Finding,
                    format!("There is such a {noun}, but no run from Init{limit} reaches one."),
                )
            }
            Path::Undecided => (
                Status::Undecided,
                format!(
                    "Undecided: there is such a {noun}, but no run to one was found by searching \
                     up to {} and solving for up to {MAX_SOLVED_STEPS} calls.",
                    count(MAX_PATH_STATES as usize, "state")
                ),
            ),
        };
        Report { status, ..Report::new(summary) }
    }

    fn report_run(&self, run: &Trace, body: &mut Body) -> Report {
        let mut report = Report::new(match run.steps.len() {
            0 => "Found an initial state.".to_owned(),
            calls => {
                format!("Found a {}, in a run of {} from Init.", self.noun(), count(calls, "call"))
            }
        });
        let mut before = run.clone();
        let last =
            before.steps.split_off(run.steps.len() - usize::from(self.operation().is_some()));
        self.show(&Trace { start: before.last_state().clone(), steps: last }, &mut report, body);
        let scenario = self.wording.steps(run, self.world).to_gherkin("A run from Init");
        report.section("Path", [Block::code("gherkin", &scenario)]);
        body.path = Some(scenario);
        report
    }

    fn show(&self, trace: &Trace, report: &mut Report, body: &mut Body) {
        let solution = Solution { search: self, trace };
        solution.tables().into_iter().for_each(|table| report.show(table));
        body.solutions.push(solution.json());
    }
}
