//! Derived tests as Z schemas, after the specification that they are about.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use askama::Template;
use gherkinz_analysis::derive::{Case, Objective, Reach, Standing, Tactic, Tests};
use gherkinz_analysis::find::equations;
use gherkinz_z::tree::{Declaration, Declared, Formula, Line, Node, Paragraph, SchemaReference};
use gherkinz_z::{Kind, Name, Op, Operation, Term, Type, Variable, quote, type_check};
use itertools::Itertools;

use super::Suite;
use crate::notation::plain;
use crate::render::boxes;

#[derive(Template)]
#[template(path = "tests.tex", syntax = "latex")]
struct LatexPage {
    title: String,
    bounds: String,
    specification: Vec<String>,
    /// Declares the elements of given sets that the cases name.
    individuals: Option<String>,
    sections: Vec<Section>,
}

struct Section {
    title: String,
    entries: Vec<Entry>,
    pruned: Vec<String>,
}

/// An objective's schema, then those of its case and its result.
struct Entry {
    boxes: Vec<String>,
    remarks: Vec<String>,
}

/// Builds schemas whose names clash with none of the specification's.
struct Builder<'a> {
    suite: &'a Suite<'a>,
    taken: BTreeSet<Name>,
    individuals: RefCell<BTreeMap<Name, BTreeSet<Name>>>,
}

impl Suite<'_> {
    pub fn latex(&self, with_pruned: bool) -> anyhow::Result<String> {
        let tree = self.loaded.tree();
        let defined = type_check(tree).map_err(|errors| self.loaded.reject(errors))?;
        let taken = defined.iter().map(|definition| definition.name).collect();
        let builder = Builder { suite: self, taken, individuals: RefCell::default() };
        let operations =
            self.tests.iter().filter_map(|it| Some((it, self.machine.operation(it.operation)?)));
        let sections =
            operations.map(|(tests, it)| builder.section(tests, it, with_pruned)).collect();
        let page = LatexPage {
            title: self.title(),
            bounds: self.bounds(),
            specification: tree.paragraphs.iter().map(boxes::latex).collect(),
            individuals: builder.individuals().as_ref().map(boxes::latex),
            sections,
        };
        Ok(page.render()?)
    }
}

impl Builder<'_> {
    fn section(&self, tests: &Tests, operation: &Operation, with_pruned: bool) -> Section {
        // The invalid inputs are defined by the valid ones, which come first.
        let places = std::iter::once(0).chain(self.suite.shown(tests, with_pruned)).unique();
        let entry = |at: usize| {
            let objective = &tests.objectives[at];
            let mut paragraphs = vec![self.objective(tests, objective, operation)];
            let case = tests.case_of(objective);
            paragraphs.extend(case.iter().flat_map(|case| self.case(objective, case, operation)));
            Entry {
                boxes: paragraphs.iter().map(boxes::latex).collect(),
                remarks: remarks(objective, case),
            }
        };
        let pruned =
            tests.leaves().filter(|(_, it)| it.standing == Standing::Unsatisfiable && !with_pruned);
        Section {
            title: plain(operation.name),
            entries: places.map(entry).collect(),
            pruned: pruned.map(|(_, objective)| plain(objective.name)).collect(),
        }
    }

    fn objective(&self, tests: &Tests, objective: &Objective, operation: &Operation) -> Paragraph {
        let name = self.unused(objective.name);
        let declarations = match objective.parent {
            Some(parent) => vec![include(self.unused(tests.objectives[parent].name))],
            None if objective.tactic == Tactic::Valid => {
                let body = Node::Precondition(reference(operation.name)).into();
                return Paragraph::Definition { name: name.into(), formals: Vec::new(), body };
            }
            None => {
                let declare = |it: &Variable| {
                    Declaration::variable(it.name, quote(&Term::whole(&it.ty)), None)
                };
                let state = include(self.suite.machine.state.name);
                let declarations = [state].into_iter().chain(operation.inputs.iter().map(declare));
                let valid = reference(self.unused(tests.objectives[0].name));
                let outside = Formula::from(Node::Not(valid)).into();
                return Paragraph::schema(name, declarations.collect(), vec![outside]);
            }
        };
        Paragraph::schema(name, declarations, self.lines(objective.conditions.iter().cloned()))
    }

    /// The case's values and, for a call that is allowed, its results.
    fn case(&self, objective: &Objective, case: &Case, operation: &Operation) -> Vec<Paragraph> {
        let Suite { machine, world, .. } = self.suite;
        let [name, result] =
            ["Case", "Result"].map(|it| self.unused(objective.name.decorated(&format!(r"\_{it}"))));
        let variables = [&machine.state.variables[..], &operation.inputs].concat();
        let values = self.lines(equations(world, &variables, &case.situation()));
        let mut paragraphs =
            vec![Paragraph::schema(name, vec![include(self.unused(objective.name))], values)];
        if !case.expected.results.is_empty() {
            let own = &self.suite.loaded.machine().state.variables;
            let results =
                own.iter().map(Variable::primed).chain(operation.outputs.clone()).collect_vec();
            let fixed = equations(world, &results, &case.expected.fixed);
            let lines = self.lines(fixed.chain(case.expected.rules.iter().cloned()));
            paragraphs.push(Paragraph::schema(
                result,
                vec![include(name), include(operation.name)],
                lines,
            ));
        }
        paragraphs
    }

    fn lines(&self, predicates: impl Iterator<Item = Term>) -> Vec<Line> {
        predicates.map(|predicate| quote(&self.declared(&predicate)).into()).collect()
    }

    /// The term with a constant for each element of a given set.
    fn declared(&self, term: &Term) -> Term {
        match (term.kind(), term.ty()) {
            (Kind::Atom { name, .. }, Type::Named(set))
                if self.suite.world.branches(term.ty()).is_empty() =>
            {
                let name = self.unused(*name);
                self.individuals.borrow_mut().entry(*set).or_default().insert(name);
                Term::var(name, term.ty().clone())
            }
            _ => term.map_children(|child| self.declared(child)),
        }
    }

    fn individuals(&self) -> Option<Paragraph> {
        let (mut declarations, mut lines) = (Vec::new(), Vec::new());
        for (set, names) in self.individuals.take() {
            let ty = Type::Named(set);
            let symbols = names.iter().map(|name| (*name).into()).collect();
            declarations
                .push(Declared::Variables(symbols, quote(&Term::carrier(ty.clone()))).into());
            let members = names.iter().map(|name| Term::var(*name, ty.clone())).collect();
            let count = Term::op(Op::Card, [Term::set_of(ty, members)]);
            let distinct = Term::equal(count, Term::int(names.len() as i64));
            lines.extend((names.len() > 1).then(|| quote(&distinct).into()));
        }
        (!declarations.is_empty()).then(|| Paragraph::axioms(declarations, lines))
    }

    fn unused(&self, mut name: Name) -> Name {
        while self.taken.contains(&name) {
            name = name.decorated(r"\_T");
        }
        name
    }
}

fn remarks(objective: &Objective, case: Option<&Case>) -> Vec<String> {
    let standing = match objective.standing {
        Standing::Unsatisfiable => Some("It cannot be satisfied within the bounds.".to_owned()),
        Standing::Undecided(_) => Some("No case was found, and none was ruled out.".to_owned()),
        Standing::Split | Standing::Case(_) => None,
    };
    let refused = case.filter(|case| case.expected.results.is_empty());
    let reach = case.and_then(|case| case.reach.as_ref()).map(|reach| match reach {
        Reach::Path(path) if path.steps.is_empty() => "Its state is an initial one.".to_owned(),
        Reach::Path(path) => {
            format!("Reached by {}.", path.steps.iter().map(|it| plain(it.operation)).format(", "))
        }
        Reach::Unreachable => "No calls lead there from an initial state.".to_owned(),
        Reach::Undecided => "No calls were found that lead there.".to_owned(),
    });
    let covered = objective.covered_by.as_ref().map(|it| format!("Covered by “{}”.", it.title));
    let refused = refused.map(|_| "The operation does not allow this call.".to_owned());
    [standing, refused, reach, covered].into_iter().flatten().collect()
}

fn include(schema: Name) -> Declaration {
    Declaration::include(schema.as_str(), "")
}

fn reference(schema: Name) -> Formula {
    Node::Schema(SchemaReference::new(schema, "")).into()
}
