//! The testing trees as a report.

use gherkinz_analysis::derive::{Case, Objective, Reach, Standing, Tactic, Tests};
use gherkinz_analysis::find::{MAX_SOLVED_STEPS, equations};
use gherkinz_diagnostic::{Diagnostic, Severity};
use gherkinz_engine::{Binding, Fault};
use gherkinz_z::{Operation, Term, Variable};
use itertools::Itertools;

use crate::notation::{plain, unicode};
use crate::render::suite::Suite;
use crate::report::{Block, Report, count};

pub fn of(suite: &Suite, with_pruned: bool) -> Report {
    let mut report = Report::new(summary(suite, true));
    for tests in &suite.tests {
        let Some(operation) = suite.machine.operation(tests.operation) else { continue };
        let tree = Tree { suite, tests, operation }.draw(&suite.shown(tests, with_pruned));
        report
            .section(plain(tests.operation), (!tree.is_empty()).then(|| Block::code("text", tree)));
    }
    for diagnostic in diagnostics(suite) {
        report.finding(suite.loaded.finding(diagnostic), []);
    }
    report
}

/// The leaves of all the trees, each with its case if it has one.
fn leaves<'a>(suite: &'a Suite) -> impl Iterator<Item = (&'a Objective, Option<&'a Case>)> {
    suite.tests.iter().flat_map(|tests| tests.leaves().map(|(_, it)| (it, tests.case_of(it))))
}

pub fn summary(suite: &Suite, with_coverage: bool) -> String {
    let number = |test: &dyn Fn(&Objective, Option<&Case>) -> bool| {
        leaves(suite).filter(|(objective, case)| test(objective, *case)).count()
    };
    let reached =
        |reach| number(&|_, case| case.is_some_and(|case| case.reach.as_ref() == Some(&reach)));
    let met = number(&|_, case| case.is_some());
    let mut summary = format!(
        "{}: {met} met by {}, {} unsatisfiable, {} undecided.",
        count(number(&|_, _| true), "objective"),
        count(suite.tests.iter().map(|tests| tests.cases.len()).sum(), "test case"),
        number(&|it, _| it.standing == Standing::Unsatisfiable),
        number(&|it, _| matches!(it.standing, Standing::Undecided(_))),
    );
    if number(&|_, case| case.is_some_and(|case| case.reach.is_some())) > 0 {
        let (none, unknown) = (reached(Reach::Unreachable), reached(Reach::Undecided));
        let found = met - none - unknown;
        summary +=
            &format!(" From Init: {found} reached, {none} unreachable, {unknown} undecided.");
    }
    if with_coverage && (suite.loaded.drafted().is_some() || suite.others.is_some()) {
        let covered = number(&|it, case| case.is_some() && it.covered_by.is_some());
        summary += &format!(" The scenarios cover {covered}, and miss {}.", met - covered);
    }
    format!("{summary} Bounds: {}.", suite.bounds())
}

/// For each operation, what is wrong with it or was left open.
pub fn diagnostics(suite: &Suite) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for tests in &suite.tests {
        let operation = plain(tests.operation);
        let leaves = || tests.leaves().map(|(_, it)| it).filter(|it| suite.wants(it));
        let mut add = |severity, message: String, hint: &str| {
            let place = suite.loaded.operation_place(tests.operation);
            diagnostics.push(Diagnostic::new(severity, message).at(place, "").hint(hint));
        };
        let undecided = leaves().filter_map(|it| match &it.standing {
            Standing::Undecided(error) => Some((error.as_ref(), it.name)),
            _ => None,
        });
        let (undefined, stopped): (Vec<_>, Vec<_>) =
            undecided.partition(|(error, _)| error.is_some_and(|it| it.fault == Fault::Undefined));
        for (error, name) in undefined
            .into_iter()
            .filter_map(|(it, name)| Some((it?, name)))
            .unique_by(|it| &it.0.term)
        {
            let message = format!("`{operation}` has no result in {}: {error}", plain(name));
            add(Severity::Finding, message, "put a guard before the expression");
        }
        if let Some((error, _)) = stopped.first() {
            let why = error.map_or("the search gave up".to_owned(), ToString::to_string);
            let message =
                format!("`{operation}` has {}: {why}", count(stopped.len(), "undecided objective"));
            add(Severity::Undecided, message, "try a higher --budget, or smaller sets");
        }
        let reaches = leaves().filter_map(|it| tests.case_of(it)?.reach.as_ref());
        let lost = reaches.filter(|reach| **reach == Reach::Undecided).count();
        if lost > 0 {
            let message = format!(
                "no path from Init was found for {} of `{operation}`",
                count(lost, "objective")
            );
            let hint = format!(
                "a path may have more than {MAX_SOLVED_STEPS} calls, or need a call with several \
                 results; a higher --max-states searches further"
            );
            add(Severity::Undecided, message, &hint);
        }
        if tests
            .leaves()
            .all(|(at, it)| !tests.is_valid(at) || it.standing == Standing::Unsatisfiable)
        {
            let message = format!("`{operation}` can never happen within the bounds");
            add(
                Severity::Warning,
                message,
                "`gherkinz find --operation` names the predicates that conflict",
            );
        }
    }
    diagnostics
}

struct Tree<'a> {
    suite: &'a Suite<'a>,
    tests: &'a Tests,
    operation: &'a Operation,
}

impl Tree<'_> {
    fn draw(&self, shown: &[usize]) -> String {
        let objectives = &self.tests.objectives;
        let mut last_part = vec![0; objectives.len()];
        shown.iter().for_each(|at| {
            objectives[*at].parent.iter().for_each(|parent| last_part[*parent] = *at)
        });
        // What stands before the lines below each objective.
        let mut margins = vec![String::new(); objectives.len()];
        let mut first_users = vec![None; self.tests.cases.len()];
        let mut lines = Vec::new();
        for &at in shown {
            let objective = &objectives[at];
            let mut lead = String::new();
            if let Some(parent) = objective.parent {
                let (fork, rail) =
                    if last_part[parent] == at { ("└─ ", "   ") } else { ("├─ ", "│  ") };
                lead = format!("{}{fork}", margins[parent]);
                margins[at] = format!("{}{rail}", margins[parent]);
            }
            let mut heading = format!("{lead}{}  {}", plain(objective.name), heading(objective));
            if let Standing::Case(case) = objective.standing {
                match first_users[case] {
                    Some(first) => heading += &format!("  (same case as {})", plain(first)),
                    None => {
                        first_users[case] = Some(objective.name);
                        let details = self.case(&self.tests.cases[case]);
                        details
                            .iter()
                            .for_each(|it| heading += &format!("\n{}   {it}", margins[at]));
                    }
                }
            }
            lines.push(heading);
        }
        lines.join("\n")
    }

    fn case(&self, Case { before, inputs, expected, reach }: &Case) -> Vec<String> {
        let state = &self.suite.machine.state.variables;
        let given = self.values(state, before).chain(self.values(&self.operation.inputs, inputs));
        let is_changed =
            |it: &&Variable| before.get(it.name) != expected.fixed.get(it.name.primed());
        let changed = state.iter().filter(is_changed).map(Variable::primed);
        let changed = changed.chain(self.operation.outputs.clone()).collect_vec();
        let is_free = |it: &&Variable| {
            let is_ruled = expected.rules.iter().any(|rule| rule.mentions(&|name| name == it.name));
            expected.fixed.get(it.name).is_none() && !is_ruled
        };
        let free = changed.iter().filter(is_free).map(|it| format!("any {}", plain(it.name)));
        let rules = expected.rules.iter().map(unicode).chain(free);
        let result = match self.values(&changed, &expected.fixed).chain(rules).join(", ") {
            _ if expected.results.is_empty() => "not allowed".to_owned(),
            result if result.is_empty() => "nothing changes".to_owned(),
            result => result,
        };
        let reach = reach.iter().map(|reach| match reach {
            Reach::Path(path) => {
                let call = |step: &gherkinz_engine::Transition| {
                    let inputs = self
                        .suite
                        .machine
                        .operation(step.operation)
                        .map_or(&[][..], |it| &it.inputs);
                    format!(
                        "{}({})",
                        plain(step.operation),
                        self.values(inputs, &step.inputs).format(", ")
                    )
                };
                ["after Init".to_owned()].into_iter().chain(path.steps.iter().map(call)).join("; ")
            }
            Reach::Unreachable => "unreachable from Init".to_owned(),
            Reach::Undecided => "no path from Init was found".to_owned(),
        });
        reach.chain([given.format(", ").to_string(), format!("→ {result}")]).collect()
    }

    fn values<'v>(
        &'v self,
        variables: &'v [Variable],
        values: &'v Binding,
    ) -> impl Iterator<Item = String> {
        equations(&self.suite.world, variables, values).map(|equation| unicode(&equation))
    }
}

fn heading(objective: &Objective) -> String {
    let conditions = unicode(&Term::and(objective.summary.iter().cloned()));
    let mut heading = match (objective.tactic, objective.case.map(plain)) {
        (Tactic::Valid, _) => "the calls that are allowed".to_owned(),
        (Tactic::Invalid, _) => "the calls that are not".to_owned(),
        (Tactic::Guard, Some(case)) => format!("as {case}, but {conditions}"),
        (_, Some(case)) if objective.summary.is_empty() => case,
        (_, Some(case)) => format!("{case}: {conditions}"),
        (_, None) => conditions,
    };
    match (&objective.standing, &objective.covered_by) {
        (Standing::Unsatisfiable, _) => heading += "  (unsatisfiable)",
        (Standing::Undecided(_), _) => heading += "  (undecided)",
        (_, Some(scenario)) => heading += &format!("  (covered by \"{}\")", scenario.title),
        (_, None) => {}
    }
    heading
}
