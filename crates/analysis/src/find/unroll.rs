//! Solves for a whole run from `Init` at once, so that the number of states does not matter.

use gherkinz_engine::{
    Binding, Budget, Completeness, Method, Query, Trace, World, holds_within, solve,
};
use gherkinz_z::{Conjunct, Machine, Name, Op, Operation, Role, Schema, Term, Type, Variable};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Influence, Path, trace_of};

/// A declared set that takes longer than this to list is taken to have a member.
const EMPTINESS_STEPS: u64 = 1_000;

/// How a run must end.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    /// In a state where this holds.
    State(&'a Term),
    /// With a step of one of these operations, of which this holds.
    Step(&'a [Operation], &'a Term),
}

/// A shortest run of at most `depth` steps that reaches the goal, if the budget finds one.
pub fn unroll(
    machine: &Machine,
    world: &World,
    goal: Goal,
    depth: usize,
    budget: Budget,
) -> Option<Trace> {
    let helpful = Influence::new(machine).helpful(goal, usize::MAX);
    unroll_with(machine, world, goal, &helpful, depth, budget)
}

/// The same, by way of only these operations.
pub fn unroll_with(
    machine: &Machine,
    world: &World,
    goal: Goal,
    helpful: &[&Operation],
    depth: usize,
    budget: Budget,
) -> Option<Trace> {
    match solve_for_run(machine, world, goal, helpful, depth, budget) {
        Path::Found(trace) => Some(trace),
        Path::Unreachable | Path::Undecided => None,
    }
}

/// `Unreachable` means in `depth` steps. The lengths share the budget.
pub(super) fn solve_for_run(
    machine: &Machine,
    world: &World,
    goal: Goal,
    helpful: &[&Operation],
    depth: usize,
    budget: Budget,
) -> Path {
    let budget = Budget { conflicts: budget.conflicts / (depth as u32).max(1), ..budget };
    let (last, condition) = &match goal {
        Goal::State(condition) => (helpful.to_vec(), machine.priming()(condition)),
        Goal::Step(last, condition) => (last.iter().collect_vec(), condition.clone()),
    };
    // The steps before the last are the same for every length, so each is written out once.
    let mut so_far = Query { budget, method: Method::Sat, ..Query::new(Vec::new(), Vec::new()) };
    let mut steps: Vec<Step> = Vec::new();
    for length in 0..=depth {
        if let Some(number) = length.checked_sub(1) {
            let step = Step::new(machine, helpful, number);
            step.add_to(&mut so_far, world);
            steps.push(step);
        } else if let Goal::Step(..) = goal {
            continue;
        }
        let (end, mut query) = (Step::new(machine, last, length), so_far.clone());
        end.add_to(&mut query, world);
        query.conjuncts.push(end.renamed(condition, last.first().copied()));
        let answer = solve(world, &query);
        if let Some(solution) = answer.solutions.first() {
            let mut steps = steps.iter().chain([&end]).skip(1).map(|step| step.read(solution));
            let mut trace = steps.next().unwrap_or_else(|| end.start(solution));
            trace.steps.extend(steps.flat_map(|step| step.steps));
            return Path::Found(trace);
        }
        // A longer run is harder still.
        if answer.completeness == Completeness::Undecided {
            return Path::Undecided;
        }
    }
    Path::Unreachable
}

/// One step of a run, with its own copy of each variable. Step 0 is `Init`.
struct Step<'a> {
    machine: &'a Machine,
    operations: &'a [&'a Operation],
    number: usize,
    /// This step's names for the state variables, before and after it.
    state: FxHashMap<Name, Name>,
}

impl<'a> Step<'a> {
    fn new(machine: &'a Machine, operations: &'a [&'a Operation], number: usize) -> Self {
        let mut state = FxHashMap::default();
        for &Variable { name, .. } in &machine.state.variables {
            let copy = |number: usize| name.decorated(&format!("@{number}"));
            state.extend(number.checked_sub(1).map(|before| (name, copy(before))));
            state.insert(name.primed(), copy(number));
        }
        Self { machine, operations, number, state }
    }

    /// The state after this step, as a run of its own.
    fn start(&self, solution: &Binding) -> Trace {
        let value =
            |name: Name| Some((name, solution.get(self.copy(name.primed(), None)?)?.clone()));
        let start = self.machine.state.variables.iter().filter_map(|variable| value(variable.name));
        Trace { start: start.collect(), steps: Vec::new() }
    }

    /// This step's name for a variable. `None` for a constant.
    fn copy(&self, name: Name, operation: Option<&Operation>) -> Option<Name> {
        if let Some(copy) = self.state.get(&name) {
            return Some(*copy);
        }
        let owner =
            operation.filter(|op| op.inputs.iter().chain(&op.outputs).any(|it| it.name == name))?;
        Some(name.decorated(&format!("@{}@{}", self.number, owner.name)))
    }

    fn renamed(&self, term: &Term, operation: Option<&Operation>) -> Term {
        term.rename(&|name| self.copy(name, operation))
    }

    /// Numbers the case that the step takes.
    fn choice(&self) -> Variable {
        Variable { name: Name::new(&format!("@{}", self.number)), ty: Type::Int }
    }

    fn cases(&self) -> impl Iterator<Item = (&Operation, &Schema)> {
        self.operations.iter().flat_map(|&op| op.cases.iter().map(move |case| (op, case)))
    }

    fn add_to(&self, query: &mut Query, world: &World) {
        let machine = self.machine;
        let copied = |variable: Variable, operation| {
            Some(Variable { name: self.copy(variable.name, operation)?, ..variable })
        };
        let after = machine.state.variables.iter().map(Variable::primed);
        query.unknowns.extend(after.filter_map(|variable| copied(variable, None)));
        let holds_after = if self.number == 0 { &machine.init } else { &machine.state };
        let primed = machine.priming();
        query.conjuncts.extend(holds_after.terms().map(|term| self.renamed(&primed(&term), None)));
        if self.number == 0 {
            return;
        }
        query.unknowns.push(self.choice());
        for &operation in self.operations {
            let own = operation.inputs.iter().chain(&operation.outputs).cloned();
            query.unknowns.extend(own.filter_map(|variable| copied(variable, Some(operation))));
            let declared =
                declarations(operation, world).map(|term| self.renamed(term, Some(operation)));
            query.conjuncts.extend(declared);
        }
        // Most conjuncts are frames, which all the cases share.
        let mut frames = FxHashMap::default();
        let cases = self.cases().zip(0..).map(|((operation, case), at)| {
            let own = case.conjuncts.iter().filter(|conjunct| conjunct.role != Role::State);
            let chosen = Term::equal(self.choice().term(), Term::int(at));
            let terms = own.map(|Conjunct { term, .. }| {
                let renamed = || self.renamed(term, Some(operation));
                match term.as_frame().is_some_and(|name| self.state.contains_key(&name)) {
                    true => frames.entry(term).or_insert_with(renamed).clone(),
                    false => renamed(),
                }
            });
            Term::and([chosen].into_iter().chain(terms))
        });
        query.conjuncts.push(Term::or(cases));
    }

    /// This step of a solution, with the state before it.
    fn read(&self, solution: &Binding) -> Trace {
        let chosen = solution.get(self.choice().name).and_then(|choice| choice.as_int());
        let case = chosen.and_then(|at| self.cases().nth(at as usize));
        let (operation, case) = case.expect("a solution chooses a case for each step");
        let value = |name| Some((name, solution.get(self.copy(name, Some(operation))?)?.clone()));
        let values = case.variables.iter().filter_map(|variable| value(variable.name)).collect();
        trace_of(self.machine, Some((operation, case)), &values)
    }
}

/// The declarations that all cases share. Stated outside the choice, they limit the inputs of
/// operations that are not chosen too. One with an empty set would then rule out every step.
fn declarations<'a>(operation: &'a Operation, world: &World) -> impl Iterator<Item = &'a Term> {
    let is_empty = |set: &Term| {
        let empty = set
            .ty()
            .element()
            .map(|ty| Term::equal(set.clone(), Term::set_of(ty.clone(), Vec::new())));
        empty.is_some_and(|it| {
            holds_within(&it, world, &Binding::default(), EMPTINESS_STEPS) == Ok(true)
        })
    };
    let conjuncts = operation.cases.iter().take(1).flat_map(|case| &case.conjuncts);
    let declared = conjuncts.filter(|conjunct| conjunct.role == Role::Declared);
    declared
        .map(|conjunct| &conjunct.term)
        .filter(move |term| !term.as_binary(Op::In).is_some_and(|(_, set)| is_empty(set)))
        .filter(|term| operation.cases.iter().all(|case| case.terms().any(|other| other == **term)))
}
