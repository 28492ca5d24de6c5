//! A check's result as a report.

use gherkinz_analysis::check::{Checked, Finding, Kind, Property, Standing};
use gherkinz_bind::wording::Wording;
use gherkinz_diagnostic::{Diagnostic, Severity};
use gherkinz_z::{Machine, Schema};
use itertools::Itertools;

use super::{bounds, json, kinds};
use crate::input::Loaded;
use crate::notation::plain;
use crate::report::{self, Block, Report, Status, TestCase, count};

/// What every check looks for, each of which is a JUnit test.
const CHECKS: [(Kind, &str); 5] = [
    (Kind::NoInitialState, "there is an initial state"),
    (Kind::Deadlock, "there is no deadlock"),
    (Kind::OnlyRefusals, "no state has only refusals"),
    (Kind::Undefined, "every expression is defined"),
    (Kind::OperationNeverHappens, "every operation happens"),
];

pub struct Reporter<'a> {
    pub(super) loaded: &'a Loaded,
    pub(super) machine: &'a Machine,
    pub(super) checked: &'a Checked,
    wording: Wording,
}

impl<'a> Reporter<'a> {
    pub fn new(loaded: &'a Loaded, machine: &'a Machine, checked: &'a Checked) -> Self {
        Self { loaded, machine, checked, wording: loaded.wording_of_runs() }
    }

    pub(super) fn report(&self) -> anyhow::Result<Report> {
        let mut report = Report::default();
        self.add_to(&mut report);
        for warning in &self.loaded.warnings {
            report.finding(self.loaded.finding(warning.clone()), []);
        }
        if self.checked.is_complete() && self.checked.exploration.states > 0 {
            let passed = CHECKS.iter().filter(|(kind, _)| !self.has(*kind));
            report.tests.extend(passed.map(|(kind, name)| test(*name, *kind, None)));
        }
        report.summary = format!("{} {}", self.verdict(report.status), self.extent());
        report.with_body(&self.body())
    }

    /// The keys of the JSON object.
    pub fn body(&self) -> impl serde::Serialize {
        json::Body::new(self)
    }

    /// Adds the findings, the properties and their JUnit tests.
    pub fn add_to(&self, report: &mut Report) {
        let is_listed = |it: &&Finding| {
            it.kind == Kind::TypeLimit && it.diagnostic.severity == Severity::Warning
        };
        let (type_limits, others): (Vec<_>, Vec<_>) =
            self.checked.findings.iter().partition(is_listed);
        for finding in others {
            let (located, scenario) = (self.located(finding), self.scenario(finding));
            let failure = (located.clone(), scenario.clone().unwrap_or_default());
            report.tests.push(test(&located.message, finding.kind, Some(failure)));
            report.finding(located, scenario.map(|scenario| Block::code("gherkin", scenario)));
        }
        if !type_limits.is_empty() {
            report.section("Calls that only a type stops", [type_limit_table(&type_limits)]);
        }
        let properties = &self.checked.properties;
        let rows = properties.iter().map(|it| [predicate(it), self.standing(it).1.to_owned()]);
        let rows =
            rows.chain(self.reached().map(|goal| [goal, "reached".to_owned()])).collect_vec();
        if !rows.is_empty() {
            report.section("Properties", [Block::table(["Predicate", "Result"], rows)]);
        }
        report.tests.extend(self.reached().map(|goal| test(goal, Kind::NeverReached, None)));
        let holding =
            properties.iter().filter(|it| matches!(self.standing(it).0, "proved" | "holds"));
        report.tests.extend(holding.map(|it| test(predicate(it), it.kind, None)));
    }

    /// The predicates of the `Reachable…` schemas that were reached.
    fn reached(&self) -> impl Iterator<Item = String> {
        let missed = self.checked.findings.iter().filter(|it| it.kind == Kind::NeverReached);
        let is_reached = move |goal: &&Schema| {
            let is_it = |it: &Finding| it.conjuncts.iter().map(|c| c.term.clone()).eq(goal.terms());
            self.checked.exploration.states > 0 && !missed.clone().any(is_it)
        };
        let reached = self.machine.reachable.iter().filter(is_reached);
        reached.map(|goal| goal.predicate().shown())
    }

    /// How far the search went, and within what bounds.
    pub fn extent(&self) -> String {
        let exploration = &self.checked.exploration;
        let counts = format!(
            "{} and {}",
            count(exploration.states as usize, "state"),
            count(exploration.transitions as usize, "transition")
        );
        let search = match (self.checked.is_complete(), self.checked.decided_by_proof) {
            (true, _) => format!("The search is complete, at {counts}."),
            (false, false) => format!("The search is incomplete, at {counts}."),
            (false, true) => format!(
                "The model is too large to explore, so dead operations and open results were \
                 looked for in only {counts}."
            ),
        };
        let bounds = bounds::describe(self.machine, &self.loaded.bounds, self.checked);
        match &bounds[..] {
            [] => format!("{search} Bounds: none but the model's own types."),
            _ => format!("{search} Bounds: {}.", bounds.join("; ")),
        }
    }

    fn verdict(&self, status: Status) -> String {
        let with = |severity| {
            let findings = self.checked.findings.iter().filter(|it| !is_note(it));
            findings.filter(|it| it.diagnostic.severity == severity).count()
        };
        let properties = &self.checked.properties;
        let all_proved = !properties.is_empty()
            && properties.iter().all(|it| matches!(it.standing, Standing::Proved(_)));
        let proved = match (all_proved, self.machine.always.is_empty()) {
            (false, _) => "",
            (true, true) => " The invariant is proved.",
            (true, false) => " Every property is proved.",
        };
        let by_proof = match self.checked.decided_by_proof {
            true => " No run can get stuck or meet an undefined expression.",
            false => "",
        };
        let result = match (status, with(Severity::Warning)) {
            (Status::Success, 0) => "Passed.".to_owned(),
            (Status::Success, warnings) => format!("Passed with {}.", count(warnings, "warning")),
            (Status::Undecided, _) => "Undecided.".to_owned(),
            (Status::Finding | Status::Error, _) => {
                format!("Failed with {}.", count(with(Severity::Finding), "finding"))
            }
        };
        format!("{result}{proved}{by_proof}")
    }

    /// A property's status in JSON, and in words.
    pub(super) fn standing(&self, property: &Property) -> (&'static str, &'static str) {
        match (&property.standing, self.checked.is_complete()) {
            (Standing::Proved(_), _) => ("proved", "proved within the bounds"),
            (Standing::Broken(_), _) => ("broken", "broken, with a trace"),
            (Standing::NotInductive(_), true) => {
                ("holds", "holds in every reachable state, but is not inductive")
            }
            (Standing::Unproved, true) => ("holds", "holds in every reachable state"),
            (Standing::NotInductive(_), false) => {
                ("not-inductive", "not inductive, from a state that may be unreachable")
            }
            (Standing::Unproved, false) => ("undecided", "holds in the states explored"),
        }
    }

    /// The trace as a scenario to paste.
    pub(super) fn scenario(&self, finding: &Finding) -> Option<String> {
        let path = finding.path.as_ref()?;
        let steps = self.wording.steps(&path.trace, &self.checked.worlds[path.world]);
        Some(self.loaded.scenario(&steps, title(finding.kind)))
    }

    fn located(&self, finding: &Finding) -> report::Finding {
        let (loaded, machine) = (self.loaded, self.machine);
        let predicates = finding.conjuncts.iter().filter_map(|conjunct| loaded.place(conjunct));
        let case =
            finding.operation.and_then(|name| machine.operation(name)).and_then(|operation| {
                let case = operation.cases.iter().find(|case| Some(case.name) == finding.case)?;
                let own = case.conjuncts.iter().filter(|conjunct| conjunct.schema == case.name);
                case.span.or(own
                    .filter_map(|it| loaded.origin(it)?.scenarios.first())
                    .map(|it| it.span)
                    .next())
            });
        let last_call = finding.path.as_ref().and_then(|path| path.trace.steps.last());
        let operation = finding.operation.or(last_call.map(|call| call.operation));
        let operation = case.or(operation.and_then(|name| loaded.operation_place(name)));
        let label = if finding.path.is_some() { "the last operation called" } else { "" };
        let diagnostic = (predicates.unique())
            .fold(finding.diagnostic.clone(), |diagnostic, span| diagnostic.at(span, ""));
        let is_blamed = !matches!(finding.kind, Kind::Undefined | Kind::OpenResult);
        let diagnostic: Diagnostic = match diagnostic.labels.is_empty() || is_blamed {
            true => diagnostic.at(operation, if is_blamed { label } else { "" }),
            false => diagnostic,
        };
        loaded.finding(diagnostic)
    }

    fn has(&self, kind: Kind) -> bool {
        self.checked.findings.iter().any(|finding| finding.kind == kind)
    }
}

/// Whether it is about the check or its tools, and not about what the model can do.
pub(super) fn is_note(finding: &Finding) -> bool {
    matches!(finding.kind, Kind::NotInductive | Kind::TypeLimit | Kind::Prob | Kind::Incomplete)
        && finding.diagnostic.severity < Severity::Finding
}

fn type_limit_table(findings: &[&Finding]) -> Block {
    let stops = findings.iter().filter_map(|it| Some((&it.conjuncts.first()?.term, it.operation?)));
    let stops = stops.collect_vec();
    let rows = stops.iter().map(|(limit, _)| *limit).unique().map(|limit| {
        let operations = stops.iter().filter(|(term, _)| *term == limit);
        [limit.shown(), operations.map(|(_, name)| plain(*name)).join(", ")]
    });
    Block::table(["Type", "Stops"], rows)
}

fn title(kind: Kind) -> &'static str {
    match kind {
        Kind::Invariant => "A run that breaks the invariant",
        Kind::Always => "A run whose last step breaks a rule",
        Kind::Deadlock => "A run that ends in a deadlock",
        Kind::OnlyRefusals => "A run after which nothing is accepted",
        Kind::Undefined => "A run that leads to an undefined expression",
        Kind::OpenResult => "A run whose last call has several results",
        Kind::NotInductive => "A step from a state that no known run reaches",
        Kind::TypeLimit => "A call that only a type stops",
        Kind::NoInitialState
        | Kind::ContradictoryTypes
        | Kind::NeverReached
        | Kind::OperationNeverHappens
        | Kind::CaseNeverHappens
        | Kind::Prob
        | Kind::Incomplete => "A run that could not be followed further",
    }
}

fn test(
    name: impl Into<String>,
    kind: Kind,
    failure: Option<(report::Finding, String)>,
) -> TestCase {
    TestCase { name: name.into(), group: kinds::name(kind).to_owned(), failure }
}

pub(super) fn predicate(property: &Property) -> String {
    property.conjunct.term.shown()
}
