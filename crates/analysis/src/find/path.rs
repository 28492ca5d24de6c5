//! Finds a run from `Init` to a state or step that meets a request.

use gherkinz_engine::explore::{Exploration, Options, explore};
use gherkinz_engine::{Trace, World};
use gherkinz_z::{Conjunct, Machine, Operation, Role, Term};

use super::unroll::solve_for_run;
use super::{Goal, Influence, Request, equations, find};

/// The most states searched one by one.
pub const MAX_PATH_STATES: u64 = 200_000;
/// The longest run that is solved for where that search is not exhaustive.
pub const MAX_SOLVED_STEPS: usize = 12;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Path {
    /// For an operation, its last step is the one asked for.
    Found(Trace),
    /// Every state within the bounds and `Scope` was searched.
    Unreachable,
    Undecided,
}

pub fn path_from_init(machine: &Machine, world: &World, request: &Request) -> Path {
    let variables = request.schemas(machine).first().map_or(&[][..], |schema| &schema.variables);
    let fixed = equations(world, variables, &request.known);
    let condition = Term::and(fixed.chain(request.constraints.iter().cloned()));
    let options =
        Options { max_states: Some(MAX_PATH_STATES), budget: request.budget, ..Options::default() };
    let (trace, search) = match request.operation {
        Some(operation) => search_for_step(machine, world, operation, &condition, options),
        None => search_for_state(machine, world, &condition, options),
    };
    if let Some(trace) = trace {
        return Path::Found(trace);
    }
    let (is_finished, is_cut) = (!search.is_unfinished(), search.is_cut());
    if is_finished && !is_cut && search.outside_scope == 0 {
        return Path::Unreachable;
    }
    let goal = match request.operation {
        Some(operation) => Goal::Step(std::slice::from_ref(operation), &condition),
        None => Goal::State(&condition),
    };
    let helpful = Influence::new(machine).helpful(goal, usize::MAX);
    match solve_for_run(machine, world, goal, &helpful, MAX_SOLVED_STEPS, request.budget) {
        Path::Found(trace) => Path::Found(trace),
        solved if is_finished && (!is_cut || solved == Path::Unreachable) => Path::Unreachable,
        _ => Path::Undecided,
    }
}

fn search_for_state(
    machine: &Machine,
    world: &World,
    condition: &Term,
    options: Options,
) -> (Option<Trace>, Exploration) {
    let options = Options { targets: vec![condition.clone()], stop_at_targets: true, ..options };
    let mut search = explore(machine, std::slice::from_ref(world), &options);
    (search.targets.pop().flatten().map(|path| path.trace), search)
}

/// Adds the constrained operation to the machine, and sees where it first applies.
fn search_for_step(
    machine: &Machine,
    world: &World,
    operation: &Operation,
    condition: &Term,
    options: Options,
) -> (Option<Trace>, Exploration) {
    let mut probe = operation.clone();
    for case in &mut probe.cases {
        let name = case.name;
        let added = |term| Conjunct::new(term, Role::Written, name);
        case.conjuncts.extend(condition.conjuncts().into_iter().map(added));
    }
    let mut probed = machine.clone();
    probed.operations.insert(0, probe.clone());
    let search =
        explore(&probed, std::slice::from_ref(world), &Options { graph: true, ..options.clone() });
    let trace = search.graph.as_ref().and_then(|graph| {
        let steps = graph.edges.iter().filter(|edge| edge.operation == 0);
        // As in `find`, an earlier case comes first: a success before its refusals.
        let before = &graph.states[steps.min_by_key(|edge| (edge.case, edge.from))?.from];
        let there = Term::and(equations(world, &machine.state.variables, before));
        let mut trace = search_for_state(machine, world, &there, options).0?;
        let last = Request { operation: Some(&probe), known: before.clone(), ..Request::default() };
        trace.steps.extend(find(machine, world, &last).solutions.pop()?.steps);
        Some(trace)
    });
    (trace, search)
}
