//! One operation's testing tree, drawn in text.

use gherkinz_analysis::derive::{Case, Objective, Reach, Standing, Tactic, Tests};
use gherkinz_analysis::find::equations;
use gherkinz_engine::{Binding, Transition};
use gherkinz_z::{Operation, Term, Variable};
use itertools::Itertools;

use crate::notation::plain;
use crate::render::suite::Suite;

/// Draws the objectives at the places `shown`, each leaf with its case.
pub fn draw(suite: &Suite, tests: &Tests, operation: &Operation, shown: &[usize]) -> String {
    Tree { suite, tests, operation }.draw(shown)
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
        let rules = expected.rules.iter().map(Term::shown).chain(free);
        let result = match self.values(&changed, &expected.fixed).chain(rules).join(", ") {
            _ if expected.results.is_empty() => "not allowed".to_owned(),
            result if result.is_empty() => "nothing changes".to_owned(),
            result => result,
        };
        let reach = reach.iter().map(|reach| match reach {
            Reach::Path(path) => {
                let call = |step: &Transition| {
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
        equations(&self.suite.world, variables, values).map(|equation| equation.shown())
    }
}

fn heading(objective: &Objective) -> String {
    let conditions = Term::and(objective.summary.iter().cloned()).shown();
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
