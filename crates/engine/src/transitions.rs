//! The initial states of a machine, and the steps that it can take from a state.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use gherkinz_z::{Machine, Name, Operation, Role, Schema, Term, Variable};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::enumerate::is_defined_given;
use crate::evaluate::Evaluator;
use crate::{Answer, Binding, Budget, Completeness, EvalError, Prepared, Table, Transition, World};

/// The solutions of `Init`.
pub fn initial_states(machine: &Machine, world: &World, limit: usize, budget: Budget) -> Answer {
    plan_init(machine).list(world, limit, budget)
}

pub(crate) fn plan_init(machine: &Machine) -> Prepared {
    Prepared::new(&machine.state.variables, &reading_order(&machine.init, |_| true))
}

/// Lists an operation's transitions, having planned each of its cases once.
#[derive(Debug)]
pub struct Stepper<'m> {
    pub(crate) operation: &'m Operation,
    state: &'m [Variable],
    pub(crate) cases: Vec<Prepared>,
    table: OnceLock<Table>,
}

#[derive(Debug, Clone)]
pub struct Transitions {
    /// Case by case, with small values first, and without repeats.
    pub transitions: Vec<Transition>,
    /// For each case, the indexes of the transitions that it allows.
    pub by_case: Vec<Vec<usize>>,
    pub completeness: Completeness,
    /// The variables that the bounds had to limit.
    pub cut: BTreeSet<Name>,
    /// A term with no value, and values for the inputs, outputs and primed state that reach it.
    pub undefined: Option<(EvalError, Binding)>,
}

impl<'m> Stepper<'m> {
    pub fn new(machine: &'m Machine, operation: &'m Operation) -> Self {
        let (cases, table) = Default::default();
        let mut stepper = Self { operation, state: &machine.state.variables, cases, table };
        stepper.cases = stepper.plan_cases(&Binding::default());
        stepper
    }

    /// The transitions from a valid state. `fixed` may give values to any of the inputs, outputs
    /// and primed variables. The budget is for each case.
    pub fn transitions(
        &self,
        world: &World,
        state: &Binding,
        fixed: &Binding,
        limit: usize,
        budget: Budget,
    ) -> Transitions {
        let replanned = (!fixed.is_empty()).then(|| self.plan_cases(fixed));
        let known = state.with(fixed);
        let mut found = Transitions {
            transitions: Vec::new(),
            by_case: vec![Vec::new(); self.cases.len()],
            completeness: Completeness::Complete,
            cut: BTreeSet::new(),
            undefined: None,
        };
        let mut indexes = FxHashMap::default();
        let table = self.table.get_or_init(|| Table::new(self.cases.iter().map(Prepared::keys)));
        for case in table.matching(state) {
            let prepared = &replanned.as_ref().unwrap_or(&self.cases)[case];
            let search =
                prepared.search(&mut Evaluator::new(world, &known, budget.steps), limit, false);
            let Answer { solutions, completeness, undefined } = search.answer;
            let completeness =
                if search.exhausted { Completeness::Undecided } else { completeness };
            found.completeness = found.completeness.max(completeness);
            found.cut.extend(search.cut);
            found.undefined = found.undefined.or(undefined);
            for solution in solutions {
                let next = indexes.len();
                if next == limit && !indexes.contains_key(&solution) {
                    found.completeness = found.completeness.max(Completeness::Limited);
                    continue;
                }
                found.by_case[case].push(*indexes.entry(solution).or_insert_with_key(|solution| {
                    found.transitions.push(self.transition(case, &solution.with(fixed)));
                    next
                }));
            }
        }
        found
    }

    /// Whether listing the transitions from a state would run out of budget. Keeps none of them.
    pub(crate) fn runs_out(&self, world: &World, state: &Binding, budget: Budget) -> bool {
        self.cases.iter().any(|case| {
            let mut evaluator = Evaluator::new(world, state, budget.steps);
            case.each_solution(&mut evaluator, usize::MAX, false, |_| {}).exhausted
        })
    }

    fn transition(&self, case: usize, values: &Binding) -> Transition {
        let after = |v: &Variable| Some((v.name, values.get(v.name.primed())?.clone()));
        Transition {
            operation: self.operation.name,
            case: self.operation.cases[case].name,
            inputs: values.of(&self.operation.inputs),
            outputs: values.of(&self.operation.outputs),
            after: self.state.iter().filter_map(after).collect(),
        }
    }

    /// The inputs, then the outputs, then the primed state.
    fn variables(&self) -> impl Iterator<Item = Variable> {
        let Operation { inputs, outputs, .. } = self.operation;
        inputs.iter().chain(outputs).cloned().chain(self.state.iter().map(Variable::primed))
    }

    fn plan_cases(&self, fixed: &Binding) -> Vec<Prepared> {
        let names: FxHashSet<Name> = self.variables().map(|variable| variable.name).collect();
        let unknowns = self.variables().filter(|v| fixed.get(v.name).is_none()).collect_vec();
        let is_about_step = |term: &Term| term.mentions(&|name| names.contains(&name));
        let plan = |case: &Schema| {
            let of_state = case.conjuncts.iter().filter(|conjunct| conjunct.role == Role::State);
            let assumed =
                of_state.map(|conjunct| conjunct.term.clone()).filter(|t| !is_about_step(t));
            Prepared::assuming(assumed.collect(), &unknowns, &reading_order(case, is_about_step))
        };
        self.operation.cases.iter().map(plan).collect()
    }
}

/// The conjuncts, with only the `wanted` ones of the state schema.
///
/// From the first of those that may be undefined, they go last: what matters is whether they have
/// a value in the state that the schema describes, not in any state at all.
fn reading_order(schema: &Schema, wanted: impl Fn(&Term) -> bool) -> Vec<Term> {
    let (mut first, mut last) = (Vec::new(), Vec::new());
    for conjunct in &schema.conjuncts {
        let term = conjunct.term.clone();
        match conjunct.role {
            Role::State if !wanted(&term) => {}
            Role::State if !last.is_empty() || !is_defined_given(&first, &term) => last.push(term),
            Role::State | Role::Declared | Role::Frame | Role::Written => first.push(term),
        }
    }
    [first, last].concat()
}
