//! The testing trees as JSON.

use std::collections::BTreeMap;

use gherkinz_analysis::derive::{Case, Reach, Standing, Tests};
use gherkinz_analysis::find::equations;
use gherkinz_engine::Binding;
use gherkinz_z::{Notation, Term, Variable, print_term};
use rayon::prelude::*;
use serde::Serialize;

use crate::notation::{literal, plain};
use crate::render::suite::{Suite, Writer};

#[derive(Serialize)]
pub struct Body {
    bounds: String,
    /// The leaves.
    objectives: Vec<Leaf>,
    /// The objectives that were split.
    tree: Vec<Node>,
}

#[derive(Serialize)]
struct Node {
    name: String,
    operation: String,
    parent: Option<String>,
    tactic: &'static str,
    /// What it adds to its parent, in Unicode Z.
    predicate: String,
    covered_by: Option<String>,
}

#[derive(Serialize)]
struct Leaf {
    #[serde(flatten)]
    node: Node,
    status: &'static str,
    case: Option<Test>,
}

/// By name, in Unicode Z.
type Values = BTreeMap<String, String>;

#[derive(Serialize)]
struct Test {
    before: Values,
    inputs: Values,
    /// The same as one predicate in LaTeX.
    z: String,
    results: Vec<Values>,
    results_complete: bool,
    /// What every allowed result meets, in LaTeX.
    expected: Option<String>,
    reach: Option<&'static str>,
    path: Option<Vec<Call>>,
    gherkin: String,
}

#[derive(Serialize)]
struct Call {
    operation: String,
    inputs: Values,
}

impl Body {
    pub fn new(suite: &Suite) -> Self {
        let writer = Writer::new(suite);
        let places = suite
            .tests
            .iter()
            .flat_map(|it| suite.shown(it, true).into_iter().map(move |at| (it, at)));
        let (inner, leaves): (Vec<_>, Vec<_>) =
            places.partition(|(tests, at)| tests.objectives[*at].standing == Standing::Split);
        let leaf = |(tests, at): (&Tests, usize)| {
            let objective = &tests.objectives[at];
            let status = match objective.standing {
                Standing::Case(_) => "case",
                Standing::Unsatisfiable => "unsatisfiable",
                Standing::Undecided(_) | Standing::Split => "undecided",
            };
            let test = |case| Test::new(suite, tests, case, writer.scenario(tests, at, case));
            Leaf { node: Node::new(tests, at), status, case: tests.case_of(objective).map(test) }
        };
        Self {
            bounds: suite.bounds(),
            objectives: leaves.into_par_iter().map(leaf).collect(),
            tree: inner.into_iter().map(|(tests, at)| Node::new(tests, at)).collect(),
        }
    }
}

impl Node {
    fn new(tests: &Tests, at: usize) -> Self {
        let objective = &tests.objectives[at];
        Self {
            name: plain(objective.name),
            operation: plain(tests.operation),
            parent: objective.parent.map(|parent| plain(tests.objectives[parent].name)),
            tactic: objective.tactic.name(),
            predicate: Term::and(objective.conditions.iter().cloned()).shown(),
            covered_by: objective.covered_by.as_ref().map(|scenario| scenario.title.clone()),
        }
    }
}

impl Test {
    fn new(suite: &Suite, tests: &Tests, case: &Case, gherkin: String) -> Self {
        let Suite { machine, world, .. } = suite;
        let variables = |operation| {
            let cases = machine.operation(operation).and_then(|it| it.cases.first());
            cases.map_or(&[][..], |case| &case.variables)
        };
        let values = |operation, binding: &Binding| -> Values {
            let value = |it: &Variable| {
                Some((plain(it.name), literal(world, binding.get(it.name)?, &it.ty)))
            };
            variables(operation).iter().filter_map(value).collect()
        };
        let latex = |binding: &Binding, rules: &[Term]| {
            let fixed = equations(world, variables(tests.operation), binding);
            print_term(&Term::and(fixed.chain(rules.iter().cloned())), Notation::Latex)
        };
        let (reach, path) = match &case.reach {
            Some(Reach::Path(path)) => (Some("reached"), Some(&path.steps)),
            Some(Reach::Unreachable) => (Some("unreachable"), None),
            Some(Reach::Undecided) => (Some("undecided"), None),
            None => (None, None),
        };
        let call = |step: &gherkinz_engine::Transition| Call {
            operation: plain(step.operation),
            inputs: values(step.operation, &step.inputs),
        };
        let expected = &case.expected;
        Self {
            before: values(tests.operation, &case.before),
            inputs: values(tests.operation, &case.inputs),
            z: latex(&case.situation(), &[]),
            results: expected
                .results
                .iter()
                .map(|result| values(tests.operation, result))
                .collect(),
            results_complete: expected.is_complete,
            expected: (!expected.results.is_empty())
                .then(|| latex(&expected.fixed, &expected.rules)),
            reach,
            path: path.map(|steps| steps.iter().map(call).collect()),
            gherkin,
        }
    }
}
