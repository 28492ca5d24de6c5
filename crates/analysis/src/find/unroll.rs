//! Solves for a whole run from `Init` at once, so that the number of states does not matter.

use gherkinz_engine::{Binding, Budget, Completeness, Method, Query, Trace, World, solve};
use gherkinz_z::{Machine, Name, Operation, Role, Schema, Term, Type, Variable};

use super::{Path, primed, trace_of};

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
    match solve_for_run(machine, world, goal, depth, budget) {
        Path::Found(trace) => Some(trace),
        Path::Unreachable | Path::Undecided => None,
    }
}

/// `Unreachable` means in `depth` steps. The lengths share the budget.
pub(super) fn solve_for_run(
    machine: &Machine,
    world: &World,
    goal: Goal,
    depth: usize,
    budget: Budget,
) -> Path {
    let budget = Budget { conflicts: budget.conflicts / (depth as u32).max(1), ..budget };
    let (last, condition) = match goal {
        Goal::State(condition) => (&machine.operations[..], primed(machine, condition)),
        Goal::Step(operations, condition) => (operations, condition.clone()),
    };
    let shortest = usize::from(matches!(goal, Goal::Step(..)));
    for length in shortest..=depth {
        let steps: Vec<Step> = (0..=length)
            .map(|number| {
                let operations = if number == length { last } else { &machine.operations };
                Step { machine, operations, number }
            })
            .collect();
        let mut query = Query { budget, method: Method::Sat, ..Query::new(Vec::new(), Vec::new()) };
        steps.iter().for_each(|step| step.add_to(&mut query));
        query.conjuncts.push(steps[length].renamed(&condition, last.first()));
        let answer = solve(world, &query);
        if let Some(solution) = answer.solutions.first() {
            let mut steps = steps[1..].iter().map(|step| step.read(solution));
            let mut trace = steps.next().unwrap_or_else(|| Step::start(machine, solution));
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
    operations: &'a [Operation],
    number: usize,
}

impl Step<'_> {
    fn start(machine: &Machine, solution: &Binding) -> Trace {
        let init = Step { machine, operations: &[], number: 0 };
        let value =
            |name: Name| Some((name, solution.get(init.copy(name.primed(), None)?)?.clone()));
        let start = machine.state.variables.iter().filter_map(|variable| value(variable.name));
        Trace { start: start.collect(), steps: Vec::new() }
    }

    /// This step's name for a variable. `None` for a constant.
    fn copy(&self, name: Name, operation: Option<&Operation>) -> Option<Name> {
        let is_in = |variables: &[Variable], name| variables.iter().any(|v| v.name == name);
        let state = &self.machine.state.variables;
        if is_in(state, name) {
            return Some(name.decorated(&format!("@{}", self.number.checked_sub(1)?)));
        }
        if let Some(before) = name.unprimed().filter(|before| is_in(state, *before)) {
            return Some(before.decorated(&format!("@{}", self.number)));
        }
        let owner = operation.filter(|op| is_in(&op.inputs, name) || is_in(&op.outputs, name))?;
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
        self.operations.iter().flat_map(|op| op.cases.iter().map(move |case| (op, case)))
    }

    fn add_to(&self, query: &mut Query) {
        let machine = self.machine;
        let copied = |variable: Variable, operation| {
            Some(Variable { name: self.copy(variable.name, operation)?, ..variable })
        };
        let after = machine.state.variables.iter().map(Variable::primed);
        query.unknowns.extend(after.filter_map(|variable| copied(variable, None)));
        let holds_after = if self.number == 0 { &machine.init } else { &machine.state };
        query
            .conjuncts
            .extend(holds_after.terms().map(|t| self.renamed(&primed(machine, &t), None)));
        if self.number == 0 {
            return;
        }
        query.unknowns.push(self.choice());
        for operation in self.operations {
            let own = operation.inputs.iter().chain(&operation.outputs).cloned();
            query.unknowns.extend(own.filter_map(|variable| copied(variable, Some(operation))));
            let declared = declarations(operation).map(|term| self.renamed(term, Some(operation)));
            query.conjuncts.extend(declared);
        }
        let cases = self.cases().zip(0..).map(|((operation, case), at)| {
            let own = case.conjuncts.iter().filter(|conjunct| conjunct.role != Role::State);
            let chosen = Term::equal(self.choice().term(), Term::int(at));
            let terms = own.map(|conjunct| self.renamed(&conjunct.term, Some(operation)));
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
/// operations that are not chosen too.
fn declarations(operation: &Operation) -> impl Iterator<Item = &Term> {
    let conjuncts = operation.cases.iter().take(1).flat_map(|case| &case.conjuncts);
    let declared = conjuncts.filter(|conjunct| conjunct.role == Role::Declared);
    declared
        .map(|conjunct| &conjunct.term)
        .filter(|term| operation.cases.iter().all(|case| case.terms().any(|other| other == **term)))
}
