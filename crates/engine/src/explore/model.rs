//! A machine made ready for searching in one world.

use gherkinz_z::{Machine, Name, Schema, Term, Variable};
use itertools::Itertools;

use super::code::{Assembler, Code, Label};
use super::codec::{Codec, Encoding, Word};
use super::layout::Layout;
use super::{FEW_SOLUTIONS, Options};

use crate::evaluate::Evaluator;
use crate::transitions::plan_init;
use crate::{Answer, Binding, Budget, Stepper, World, holds};

/// A case that could only run out of its budget gets this much, to show that it has a solution.
const HOPELESS_STEPS: u64 = 1_000;

pub(super) struct Model<'a> {
    pub machine: &'a Machine,
    pub world: &'a World,
    pub budget: Budget,
    /// Whether every transition is wanted, and not only those to new states.
    pub graph: bool,
    pub layout: Layout,
    pub codec: Codec,
    pub code: Code,
    /// The state, then the primed state. The first registers hold their words.
    pub variables: Vec<Variable>,
    pub operations: Vec<Action<'a>>,
    pub properties: Vec<Property>,
    pub always: Vec<Property>,
}

/// An operation, compiled.
pub(super) struct Action<'a> {
    pub stepper: &'a Stepper<'a>,
    /// The model's variables, then the inputs and outputs.
    pub variables: Vec<Variable>,
    /// A routine for each case, and the probes of all. `None` if they could not be compiled.
    pub routines: Option<(Vec<Label>, Vec<Label>)>,
    pub refusals: Vec<Refusal>,
    /// Whether each solution is a transition with inputs of its own, and needs no further test.
    pub is_simple: bool,
    /// For each case, how many values it may try in one state.
    pub steps: Vec<u64>,
}

pub(super) enum Refusal {
    Never,
    Always,
    When(Test),
}

/// A predicate, with its routine if it could be compiled.
pub(super) struct Test {
    pub term: Term,
    pub routine: Option<Label>,
}

/// Conjuncts to be tested in each state, or for each step.
pub(super) struct Property {
    pub name: Name,
    pub role: Role,
    pub conjuncts: Vec<Test>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Role {
    Invariant,
    Scope,
    Always(usize),
    Reachable(usize),
    Target(usize),
}

impl<'a> Model<'a> {
    pub fn new(
        machine: &'a Machine,
        steppers: &'a [Stepper],
        world: &'a World,
        options: &Options,
    ) -> Self {
        let variables = machine.both_states();
        let (layout, codec) = (Layout::new(machine, world), Codec::default());
        let mut assembler = Assembler::new(world, &codec);
        let mut property = |role, name, terms: Vec<Term>| {
            let test = |term| Test { routine: assembler.predicate(&variables, &term), term };
            Property { name, role, conjuncts: terms.into_iter().map(test).collect() }
        };
        let of_schema = |role, schema: &Schema| (role, schema.name, schema.terms().collect_vec());
        let (always, properties): (Vec<_>, _) =
            (machine.invariant.iter().map(|s| of_schema(Role::Invariant, s)))
                .chain(machine.scope.iter().map(|schema| of_schema(Role::Scope, schema)))
                .chain((0..).zip(&machine.always).map(|(at, s)| of_schema(Role::Always(at), s)))
                .chain(
                    (0..).zip(&machine.reachable).map(|(at, s)| of_schema(Role::Reachable(at), s)),
                )
                .chain((0..).zip(&options.targets).map(|(at, target)| {
                    (Role::Target(at), machine.state.name, vec![target.clone()])
                }))
                .map(|(role, name, terms)| property(role, name, terms))
                .partition(|property| matches!(property.role, Role::Always(_)));
        let action = |stepper| {
            let mut action = Action::new(stepper, &variables, &layout, options, &mut assembler);
            action.is_simple &= always.is_empty() && !options.graph;
            action
        };
        let operations = steppers.iter().map(action).collect();
        let code = assembler.finish();
        let Options { budget, graph, .. } = *options;
        Self {
            machine,
            world,
            budget,
            graph,
            layout,
            codec,
            code,
            variables,
            operations,
            properties,
            always,
        }
    }

    /// Cuts short the cases that would run out of budget in the state that is explored first,
    /// before they make a successor for each value that they try.
    pub fn foresee(&mut self, initial: &[u64]) {
        let Some(first) = initial.get(..self.layout.width) else { return };
        let (state, world, budget) = (self.unpack(first), self.world, self.budget.steps);
        if self.machine.scope.iter().any(|it| holds(&it.predicate(), world, &state) != Ok(true)) {
            return;
        }
        for Action { stepper, steps, .. } in &mut self.operations {
            for (case, steps) in stepper.cases.iter().zip(steps) {
                if *steps == budget && case.offers_too_many(world, &state, budget) {
                    *steps = budget.min(HOPELESS_STEPS);
                }
            }
        }
    }

    /// Missing variables are left out.
    pub fn encode(&self, variables: &[Variable], values: &Binding) -> impl Iterator<Item = Word> {
        variables.iter().filter_map(|variable| {
            let encoding = Encoding::of(&variable.ty, self.world);
            Some(self.codec.encode(values.get(variable.name)?, &encoding))
        })
    }

    pub fn decode(&self, variables: &[Variable], words: impl IntoIterator<Item = Word>) -> Binding {
        let value = |(variable, word): (&Variable, Word)| {
            (variable.name, self.codec.decode(word, &Encoding::of(&variable.ty, self.world)))
        };
        variables.iter().zip(words).map(value).collect()
    }

    /// What is known of the solutions of `Init`, and at most `limit` of them, packed end to end.
    pub fn initial_states(&self, limit: usize) -> (Answer, Vec<u64>) {
        let init = plan_init(self.machine);
        let few = init.list(self.world, limit.min(FEW_SOLUTIONS), self.budget);
        if few.solutions.len() < FEW_SOLUTIONS {
            let packed = few.solutions.iter().flat_map(|state| self.pack(state)).collect();
            return (few, packed);
        }
        let state = self.machine.state.variables.iter();
        let encodings = state.map(|it| Encoding::of(&it.ty, self.world)).collect_vec();
        let (nothing, mut packed) = (Binding::default(), Vec::new());
        let mut evaluator = Evaluator::new(self.world, &nothing, self.budget.steps);
        let all = init.each_solution(&mut evaluator, limit, false, |values| {
            let words =
                values.iter().zip(&encodings).map(|(value, it)| self.codec.encode(value, it));
            packed.extend(self.layout.pack(words));
        });
        (all.answer, packed)
    }

    pub fn pack(&self, state: &Binding) -> Vec<u64> {
        self.layout.pack(self.encode(&self.machine.state.variables, state))
    }

    pub fn unpack(&self, packed: &[u64]) -> Binding {
        self.decode(&self.machine.state.variables, self.layout.unpack(packed))
    }
}

impl<'a> Action<'a> {
    fn new(
        stepper: &'a Stepper,
        both_states: &[Variable],
        layout: &Layout,
        options: &Options,
        assembler: &mut Assembler,
    ) -> Self {
        let operation = stepper.operation;
        let state = &both_states[..layout.fields.len()];
        let variables = [both_states, &operation.inputs, &operation.outputs].concat();
        let cases: Option<Vec<Label>> =
            stepper.cases.iter().map(|case| assembler.solutions(state, layout, case)).collect();
        let probes = stepper.cases.iter().flat_map(|case| case.probes());
        let routines = cases.zip(probes.map(|probe| assembler.probe(state, probe)).collect());
        let refusal = |case| {
            let term =
                options.refusal.map_or(Term::bool(false), |refusal| refusal(operation, case));
            match term.as_bool() {
                Some(false) => Refusal::Never,
                Some(true) => Refusal::Always,
                None => {
                    Refusal::When(Test { routine: assembler.predicate(&variables, &term), term })
                }
            }
        };
        let refusals = operation.cases.iter().map(refusal).collect_vec();
        let is_simple = matches!(refusals[..], [Refusal::Never | Refusal::Always])
            && stepper.cases[0].plan.chooses_only(&operation.inputs);
        let budget = options.budget.steps;
        let steps = stepper.cases.iter().map(|case| {
            match assembler.is_sure_to_exceed(&case.plan, budget) {
                true => budget.min(HOPELESS_STEPS),
                false => budget,
            }
        });
        Self { stepper, variables, routines, refusals, is_simple, steps: steps.collect() }
    }
}
