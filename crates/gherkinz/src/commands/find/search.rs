//! One search, and the report of what it found.

use gherkinz_analysis::find::{
    Found, MAX_PATH_STATES, MAX_SOLVED_STEPS, Path, Request, path_from_init,
};
use gherkinz_bind::wording::Wording;
use gherkinz_engine::{Completeness, Trace, World, open_range};
use gherkinz_z::{Machine, Operation, Term};
use serde::Serialize;

use super::solution::{self, Solution};
use super::{diagram, none};
use crate::input::Loaded;
use crate::notation::{self, plain};
use crate::report::{Block, Report, Status, count};

/// What is being searched, and how its values are named.
pub struct Search<'a> {
    pub loaded: &'a Loaded,
    pub wording: &'a Wording,
    pub machine: &'a Machine,
    pub world: &'a World,
    pub request: Request<'a>,
    /// The atoms that the constraints gave names of their own.
    pub individuals: &'a [Term],
}

#[derive(Serialize, Default)]
pub struct Body {
    pub found: bool,
    /// That of the first solution.
    pub z: Option<String>,
    pub bounds: String,
    /// Whether there are no solutions after those listed, within the bounds.
    pub complete: bool,
    pub solutions: Vec<solution::Json>,
    /// A scenario from `Init` to the solution.
    pub path: Option<String>,
    pub conflicts: Vec<none::Json>,
    /// The lines of each solution's diagram, with ids of their own.
    #[serde(skip)]
    pub diagrams: Vec<Vec<String>>,
}

impl Search<'_> {
    pub fn operation(&self) -> Option<&Operation> {
        self.request.operation
    }

    /// What one solution is called.
    pub fn noun(&self) -> String {
        self.operation().map_or("valid state".into(), |op| format!("call of {}", plain(op.name)))
    }

    /// Those that had a part in an answer of this completeness.
    pub fn bounds(&self, completeness: Completeness) -> String {
        let terms = [&[self.machine.state.predicate()], &self.request.constraints[..]].concat();
        let is_limited =
            matches!(completeness, Completeness::WithinBounds | Completeness::Undecided);
        let open = is_limited.then(|| open_range(self.world, &terms));
        notation::bounds(self.machine, &self.world.bounds, open)
    }

    pub fn report_solutions(&self, skip: usize, found: &Found, body: &mut Body) -> Report {
        let total = found.solutions.len();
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

    pub fn report_path(&self, body: &mut Body) -> Report {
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
        let scenario =
            self.loaded.scenario(&self.wording.steps(run, self.world), "A run from Init");
        report.section("Path", [Block::code("gherkin", &scenario)]);
        body.path = Some(scenario);
        report
    }

    fn show(&self, trace: &Trace, report: &mut Report, body: &mut Body) {
        let solution = Solution { search: self, trace };
        solution.tables().into_iter().for_each(|table| report.show(table));
        body.diagrams.push(diagram::lines(&solution, &format!("S{}", body.diagrams.len())));
        body.solutions.push(solution.json());
    }
}
