//! Derived tests as a feature file.

use askama::Template;
use gherkinz_analysis::derive::{Case, Objective, Reach, Standing, Tactic, Tests};
use gherkinz_bind::Model;
use gherkinz_bind::wording::{Steps, Wording, in_z};
use gherkinz_engine::Trace;
use gherkinz_z::{Machine, Name, Op, Term, Type, Variable};
use itertools::Itertools;
use rayon::prelude::*;

use super::Suite;
use crate::notation::plain;

/// Marks a test of a call that no case of the specification allows.
const OUTSIDE_TAG: &str = "outside-precondition";
/// A longer title is cut at a word.
const MAX_TITLE_CHARS: usize = 160;

#[derive(Template)]
#[template(path = "tests.feature", escape = "none")]
struct FeaturePage {
    title: String,
    scenarios: Vec<Written>,
    /// The objectives that have no scenario, each with the reason.
    left_out: Vec<String>,
}

struct Written {
    /// The further objectives that it meets.
    also: Vec<String>,
    text: String,
}

/// Words cases as scenarios.
pub struct Writer<'a> {
    suite: &'a Suite<'a>,
    wording: Wording,
    /// The wording of scenarios from outside a hand-written model, and the operations it suffices for.
    borrowed: Option<(Wording, Vec<Name>)>,
}

impl Suite<'_> {
    pub fn gherkin(&self) -> anyhow::Result<String> {
        let writer = Writer::new(self);
        let (mut groups, mut left_out) = (Vec::new(), Vec::new());
        for tests in &self.tests {
            let mut by_case = vec![Vec::new(); tests.cases.len()];
            for (at, objective) in tests.leaves().filter(|(_, it)| self.wants(it)) {
                match (&objective.standing, omission(tests, objective)) {
                    (_, Some(reason)) => {
                        left_out.push(format!("{}: {reason}", writer.title(tests, at)))
                    }
                    (Standing::Case(case), None) => by_case[*case].push(at),
                    (_, None) => {}
                }
            }
            groups.extend(
                tests.cases.iter().zip(by_case).map(|(case, places)| (tests, case, places)),
            );
        }
        let written = groups.par_iter().filter_map(|(tests, case, places)| {
            let (first, rest) = places.split_first()?;
            let also = rest.iter().map(|at| writer.title(tests, *at)).collect();
            Some(Written { also, text: writer.scenario(tests, *first, case) })
        });
        Ok(FeaturePage { title: self.title(), scenarios: written.collect(), left_out }.render()?)
    }
}

fn omission(tests: &Tests, objective: &Objective) -> Option<&'static str> {
    match (&objective.standing, tests.case_of(objective).and_then(|case| case.reach.as_ref())) {
        (Standing::Undecided(_), _) => Some("it is undecided"),
        (_, Some(Reach::Unreachable)) => Some("no calls lead there from the initial state"),
        (_, Some(Reach::Undecided)) => Some("no calls were found that lead there"),
        (_, Some(Reach::Path(_)) | None) => None,
    }
}

impl<'a> Writer<'a> {
    pub fn new(suite: &'a Suite<'a>) -> Self {
        let machine = suite.loaded.machine();
        let others = suite.others.filter(|_| suite.loaded.drafted().is_none());
        let others = others.filter(|_| suite.machine.state.variables == machine.state.variables);
        let spelled_out = |model| Wording::of_model(model).checked_on(machine).spelled_out();
        let borrowed = others.map(|it| (spelled_out(it), worded(it, machine)));
        let wording = match suite.loaded.drafted() {
            Some(drafted) => spelled_out(&drafted.model),
            None => suite.loaded.wording(),
        };
        Self { suite, wording, borrowed }
    }

    /// The case as a `Scenario:` block, named for the objective at this place.
    pub fn scenario(&self, tests: &Tests, at: usize, case: &Case) -> String {
        self.suite.loaded.scenario(&self.steps(tests.operation, case), &self.title(tests, at))
    }

    fn steps(&self, operation: Name, case: &Case) -> Steps {
        let Case { before, inputs, expected, reach } = case;
        let mut trace = match reach {
            Some(Reach::Path(path)) => path.clone(),
            _ => Trace { start: before.clone(), steps: Vec::new() },
        };
        trace.steps.push(expected.step(operation, inputs));
        let borrowed = self.borrowed.as_ref();
        let borrowed = borrowed
            .filter(|(_, known)| trace.steps.iter().all(|it| known.contains(&it.operation)));
        let wording = borrowed.map_or(&self.wording, |(wording, _)| wording);
        let mut steps = wording.steps(&trace, &self.suite.world);
        if let Some((_, then)) = steps.calls.last_mut() {
            then.extend(expected.rules.iter().map(|rule| wording.step(rule, Some(operation))));
            if expected.results.is_empty() {
                then.push("it should be refused".to_owned());
                steps.tags.push(OUTSIDE_TAG.to_owned());
            }
        }
        if expected.depends_on_sizes {
            steps.given.push(in_z(&self.sizes()));
        }
        steps
    }

    /// That each given set has no more elements than the search gave it.
    fn sizes(&self) -> Term {
        let world = &self.suite.world;
        let size = |set: Name| {
            let count = Term::op(Op::Card, [Term::carrier(Type::Named(set))]);
            Term::equal(count, Term::int(world.bounds.size(set).into()))
        };
        Term::and(self.suite.machine.given_sets().map(size))
    }

    fn title(&self, tests: &Tests, at: usize) -> String {
        let lineage = tests.lineage(at);
        // A case's name stands for its guards, and a failed guard's values say that it failed.
        let is_implied = |it: &Objective, part: &Objective| match it.tactic {
            Tactic::Guard => matches!(part.tactic, Tactic::Boundary | Tactic::Dnf),
            _ => it.case.is_some(),
        };
        let above = lineage.array_windows().filter(|[it, part]| !is_implied(it, part));
        let parts = above.map(|[it, _]| it).chain(lineage.last());
        let read = |term| self.wording.reading(term, Some(tests.operation));
        let conditions = parts.flat_map(|it| &it.summary).map(read).join(" and ");
        let case = lineage.iter().find_map(|it| it.case.filter(|_| it.tactic == Tactic::Dnf));
        let subject = plain(case.unwrap_or(tests.operation));
        let verdict = if tests.is_valid(at) { "" } else { " is not allowed" };
        let when = if conditions.is_empty() { "" } else { " when " };
        let mut title =
            format!("{} {subject}{verdict}{when}{conditions}", plain(tests.objectives[at].name));
        if let Some((end, _)) = title.char_indices().nth(MAX_TITLE_CHARS) {
            title.replace_range(title[..end].rfind(' ').unwrap_or(end).., " …");
        }
        title
    }
}

/// The operations for which the scenarios have a noun for every variable.
fn worded(model: &Model, machine: &Machine) -> Vec<Name> {
    let has = |nouns: &[gherkinz_bind::Noun], it: &Variable| {
        nouns.iter().any(|noun| noun.variable == *it)
            || model.outcome.as_ref().is_some_and(|outcome| outcome.variable == *it)
    };
    let has_state = machine.state.variables.iter().all(|it| has(&model.state, it));
    let complete = model.operations.iter().filter(|signature| {
        machine.operation(signature.name).is_some_and(|operation| {
            operation.inputs.iter().all(|it| has(&signature.inputs, it))
                && operation.outputs.iter().all(|it| has(&signature.outputs, it))
        })
    });
    complete.filter(|_| has_state).map(|signature| signature.name).collect()
}
