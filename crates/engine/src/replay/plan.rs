//! An operation's conjuncts, ordered so that results are computed before they are tested.

use gherkinz_z::{Conjunct, Name, Op, Operation, Role, Term, Variable, definedness};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::layout::{Layout, equation};
use crate::{Count, Keys, Table, World};

pub(super) struct Plan {
    pub inputs: Vec<Variable>,
    pub cases: Vec<CasePlan>,
    /// Spares attempting most cases of a large operation.
    pub table: Table,
    /// The inputs' declared sets, over which an input that a script leaves out ranges.
    pub declared: Vec<Term>,
    pub counts: Vec<Count>,
}

pub(super) struct CasePlan {
    pub name: Name,
    /// Its place among the operation's cases.
    pub place: usize,
    /// The after-values that are not simply framed, and the outputs.
    pub results: Vec<Variable>,
    /// For each of those after-values, in the state's order, that it equals the value before.
    pub frames: Vec<(Name, Term)>,
    pub steps: Vec<Step>,
}

pub(super) enum Step {
    Compute {
        result: Name,
        expression: Term,
        conjunct: Conjunct,
    },
    /// No equation gives this result.
    Choose(Variable),
    Test {
        term: Term,
        conjunct: Conjunct,
    },
    /// A test of one result against its own type.
    Limit {
        term: Term,
        conjunct: Conjunct,
    },
}

impl Plan {
    pub fn new(operation: &Operation, layout: &Layout<'_>) -> Self {
        let cases: Vec<_> =
            (0..operation.cases.len()).map(|at| CasePlan::new(operation, at, layout)).collect();
        let conjuncts = || operation.cases.iter().flat_map(|case| &case.conjuncts);
        let declarations: Vec<&Term> =
            conjuncts().filter(|c| c.role == Role::Declared).map(|c| &c.term).unique().collect();
        let declared = operation.inputs.iter().filter_map(|input| {
            let about = |term: &&Term| term.mentions(&|name| name == input.name);
            let sets: Vec<Term> = declarations.iter().copied().filter(about).cloned().collect();
            (!sets.is_empty()).then(|| Term::or(sets))
        });
        let written = conjuncts().filter(|conjunct| conjunct.role == Role::Written);
        let counts = Count::within(written.map(|conjunct| &conjunct.term));
        let table = Table::new(cases.iter().map(|case| case.keys(&layout.world)));
        Self {
            inputs: operation.inputs.clone(),
            cases,
            table,
            declared: declared.collect(),
            counts,
        }
    }
}

impl CasePlan {
    fn new(operation: &Operation, place: usize, layout: &Layout<'_>) -> Self {
        let schema = &operation.cases[place];
        let mut framed = FxHashSet::with_capacity_and_hasher(layout.state.len(), FxBuildHasher);
        let mut parts = Vec::new();
        for conjunct in schema.conjuncts.iter().filter(|conjunct| conjunct.role != Role::State) {
            split(&conjunct.term, &mut |term| match layout.framed_by(term) {
                Some(name) => drop(framed.insert(name)),
                None => parts.push((term.clone(), conjunct.clone())),
            });
        }
        let changed = layout.state.iter().filter(|(after, _)| !framed.contains(after));
        let frames = changed.clone().map(|(after, variable)| (*after, variable.frame())).collect();
        let changed = changed.map(|(_, variable)| variable.primed()).sorted();
        let results: Vec<Variable> = changed.chain(operation.outputs.iter().cloned()).collect();
        let names: FxHashSet<Name> = results.iter().map(|result| result.name).collect();

        // The state's predicates already hold of whatever the case leaves alone.
        let state = schema.conjuncts.iter().filter(|conjunct| {
            conjunct.role == Role::State && conjunct.term.mentions(&|name| names.contains(&name))
        });
        let (declared, written): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|(_, conjunct)| conjunct.role == Role::Declared);
        let (of_outputs, of_inputs): (Vec<_>, Vec<_>) =
            declared.into_iter().partition(|(term, _)| term.mentions(&|n| names.contains(&n)));

        let mut steps = order(of_inputs.into_iter().chain(written), &results);
        let last =
            state.map(|conjunct| (conjunct.term.clone(), conjunct.clone())).chain(of_outputs);
        steps.extend(last.map(|(term, conjunct)| {
            let varies = |name: &Name| layout.before.contains_key(name) || names.contains(name);
            match term.free_names().into_iter().filter(varies).count() {
                1 => Step::Limit { term, conjunct },
                _ => Step::Test { term, conjunct },
            }
        }));
        Self { name: schema.name, place, results, frames, steps }
    }

    /// What its first tests ask for, which comes before anything that could be undefined.
    fn keys(&self, world: &World) -> Keys {
        Keys::within(
            world,
            self.steps.iter().map_while(|step| match step {
                Step::Test { term, .. } => definedness(term).is_none().then_some(term),
                Step::Compute { .. } | Step::Choose(_) | Step::Limit { .. } => None,
            }),
        )
    }

    pub fn changes(&self, after: Name) -> bool {
        self.results.iter().any(|result| result.name == after)
    }
}

/// Visits the parts of a conjunction, and of an equation between tuples such as `θS' = θS`.
fn split(term: &Term, visit: &mut impl FnMut(&Term)) {
    if let Some((Op::And, parts)) = term.as_op() {
        parts.iter().for_each(|part| split(part, visit));
    } else if let Some((left, right)) = term.as_binary(Op::Eq)
        && let (Some((Op::Tuple, left)), Some((Op::Tuple, right))) = (left.as_op(), right.as_op())
    {
        for (left, right) in left.iter().zip(right) {
            split(&Term::equal(left.clone(), right.clone()), visit);
        }
    } else {
        visit(term);
    }
}

/// Keeps the written order, except that a part waits for the results that it mentions.
fn order(parts: impl Iterator<Item = (Term, Conjunct)>, results: &[Variable]) -> Vec<Step> {
    let mut waiting: Vec<_> = parts.collect();
    let mut open: FxHashSet<Name> = results.iter().map(|result| result.name).collect();
    let mut steps = Vec::new();
    loop {
        let is_open = |name| open.contains(&name);
        let ready = |term: &Term| !term.mentions(&is_open) || equation(term, &is_open).is_some();
        if let Some(at) = waiting.iter().position(|(term, _)| ready(term)) {
            let (term, conjunct) = waiting.remove(at);
            if let Some((result, expression)) = equation(&term, &is_open) {
                steps.push(Step::Compute { result, expression: expression.clone(), conjunct });
                open.remove(&result);
            } else {
                steps.push(Step::Test { term, conjunct });
            }
        } else if let Some(result) = results.iter().find(|result| is_open(result.name)) {
            steps.push(Step::Choose(result.clone()));
            open.remove(&result.name);
        } else {
            return steps;
        }
    }
}
