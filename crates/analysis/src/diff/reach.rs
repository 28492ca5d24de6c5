//! Looks for runs from `Init` to the differences.
//!
//! A run to a nearest difference is one that both versions allow until its last step.

use gherkinz_engine::Budget;
use gherkinz_engine::explore::{Options, explore};
use gherkinz_z::{Machine, Name, Op, Operation, Schema, Term, Type, Variable};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::align::{Aligned, conjunct};
use super::search::{About, BUDGET, Difference, Run, same_status, solution, without};
use super::{Reach, Side, Subject, twins};
use crate::find::{Goal, unroll};

/// The longest run that is solved for, whatever the number of states.
const MAX_SOLVED_STEPS: usize = 6;
/// The most states and transitions that are searched one by one for a longer run.
const MAX_STATES: u64 = 20_000;
const MAX_TRANSITIONS: u64 = 200_000;
/// A step costs about this many times more if the state has a collection.
const COLLECTION_COST: u64 = 8;
/// The most differences of one version for which runs are solved. The rest rely on the search.
const MAX_SOLVED_RUNS: usize = 24;
/// With more operations, solving for a run costs more than the search, so the search comes first.
const MANY_OPERATIONS: usize = 100;
const RUN_BUDGET: Budget = Budget { conflicts: 3_000, ..BUDGET };

pub fn find_runs(aligned: &Aligned, differences: &mut [Difference]) {
    let (old, new): (Vec<_>, Vec<_>) = differences.iter_mut().partition(|it| it.side == Side::Old);
    rayon::join(|| of_side(aligned, Side::Old, old), || of_side(aligned, Side::New, new));
}

fn of_side(aligned: &Aligned, side: Side, differences: Vec<&mut Difference>) {
    let (mut steps, mut states) = (Vec::new(), Vec::new());
    for difference in differences {
        match difference.about {
            About::Step(_) => steps.push(difference),
            About::Predicate(Subject::State | Subject::Invariant) => states.push(difference),
            About::Predicate(Subject::Init) => {
                difference.reach = Reach::Reachable { calls: 0, side }
            }
            About::Predicate(Subject::Always) => {}
        }
    }
    let has_all =
        |side: Side| without(aligned.variables(side.other()), &aligned.variables(side)).is_empty();
    if has_all(side) {
        states.append(&mut steps);
    }
    search(aligned, &alone(aligned, side), side, &mut states);
    if steps.is_empty() {
        return;
    }
    let together = in_step(aligned, side);
    if !has_all(side.other()) {
        rule_out(aligned, &twins::equations(aligned, &together), &mut steps);
    }
    let open = steps.iter_mut().map(|it| &mut **it).filter(|it| !matches!(it.run, Run::None));
    search(aligned, &together, side, &mut open.collect_vec());
    // A version may get there by steps that the other lacks, which settles reachability only.
    steps.retain(|it| !matches!(it.run, Run::Found(_)));
    let (lone, shared): (Vec<_>, Vec<_>) =
        steps.into_iter().partition(|it| it.about.is_lone(aligned));
    let shared = if has_all(side.other()) { shared } else { Vec::new() };
    for (side, mut steps) in [(side, lone), (side.other(), shared)] {
        let runs = steps.iter().map(|it| it.run.clone()).collect_vec();
        search(aligned, &alone(aligned, side), side, &mut steps);
        steps.iter_mut().zip(runs).for_each(|(step, run)| step.run = run);
    }
}

/// Marks the differences that cannot come about where the facts hold.
fn rule_out(aligned: &Aligned, facts: &[Term], differences: &mut [&mut Difference]) {
    differences.par_iter_mut().filter(|_| !facts.is_empty()).for_each(|it| {
        let terms = [facts, &it.terms].concat();
        if matches!(solution(aligned, &it.unknowns, &terms, &[]), Ok(None)) {
            (it.run, it.reach) = (Run::None, Reach::Unreachable);
        }
    });
}

/// One version, with no properties and no `Scope`. Each operation is named by its pair's place.
fn alone(aligned: &Aligned, side: Side) -> Machine {
    let operations = aligned.actions.iter().enumerate().filter_map(|(at, pair)| {
        Some(Operation {
            name: Name::new(&at.to_string()),
            ..pair[side].as_ref()?.operation.clone()
        })
    });
    Machine {
        types: aligned.world.types.clone(),
        constants: schema(Vec::new(), []),
        state: aligned.state_schema(side),
        init: aligned.init(side),
        operations: operations.collect(),
        invariant: None,
        scope: None,
        always: Vec::new(),
        reachable: Vec::new(),
    }
}

/// Both versions, taking only the steps on which they agree.
fn in_step(aligned: &Aligned, side: Side) -> Machine {
    let both = |own: &Schema, other: &Schema| Schema {
        variables: own.variables.iter().chain(&other.variables).unique().cloned().collect(),
        conjuncts: own
            .conjuncts
            .iter()
            .chain(&other.conjuncts)
            .unique_by(|it| &it.term)
            .cloned()
            .collect(),
        ..*own
    };
    let mut machine = alone(aligned, side);
    machine.state = both(&machine.state, &aligned.state_schema(side.other()));
    machine.init = both(&machine.init, &aligned.init(side.other()));
    let operations = aligned.actions.iter().enumerate().filter_map(|(at, pair)| {
        let (own, other) = (pair[side].as_ref()?, pair[side.other()].as_ref()?);
        let status = schema(Vec::new(), same_status([own, other]));
        let cases = own.operation.cases.iter().cartesian_product(&other.widened.cases);
        let all = |own: &[Variable], other: &[Variable]| {
            own.iter().chain(other).unique().cloned().collect()
        };
        Some(Operation {
            name: Name::new(&at.to_string()),
            inputs: all(&own.operation.inputs, &other.operation.inputs),
            outputs: all(&own.operation.outputs, &other.operation.outputs),
            cases: cases.map(|(own, other)| both(&both(own, other), &status)).collect(),
            span: None,
        })
    });
    Machine { operations: operations.collect(), ..machine }
}

fn schema(variables: Vec<Variable>, terms: impl IntoIterator<Item = Term>) -> Schema {
    let conjuncts = terms.into_iter().map(conjunct).collect();
    Schema { name: Name::new("@"), variables, conjuncts, span: None }
}

/// Solves for short runs and searches the states, each for the differences that the other leaves.
fn search(aligned: &Aligned, machine: &Machine, side: Side, differences: &mut [&mut Difference]) {
    let probes =
        differences.iter().enumerate().map(|(at, it)| probe(machine, it, at)).collect_vec();
    let solve = |open: &[usize]| -> Vec<Run> {
        let solved = open.par_iter().enumerate().map(|(rank, &at)| {
            let goal = Goal::Step(&probes[at..=at], &Term::bool(true));
            let solve = || unroll(machine, &aligned.world, goal, MAX_SOLVED_STEPS, RUN_BUDGET);
            (rank < MAX_SOLVED_RUNS).then(solve).flatten().map_or(Run::Unknown, Run::Found)
        });
        solved.collect()
    };
    let list = |open: &[usize]| {
        explore_for(aligned, machine, open.iter().map(|&at| probes[at].clone()).collect())
    };
    let mut methods: [&dyn Fn(&[usize]) -> _; 2] = [&solve, &list];
    if machine.operations.len() > MANY_OPERATIONS {
        methods.reverse();
    }
    let mut runs = vec![Run::Unknown; probes.len()];
    for method in methods {
        let open = runs.iter().positions(|run| matches!(run, Run::Unknown)).collect_vec();
        if !open.is_empty() {
            open.iter().zip(method(&open)).for_each(|(&at, run)| runs[at] = run);
        }
    }
    for (difference, mut run) in differences.iter_mut().zip(runs) {
        difference.reach = match &mut run {
            Run::Found(trace) => {
                let last = trace.steps.pop().map(|probe| probe.inputs).unwrap_or_default();
                let rest = last.renamed(|name| name.as_str().strip_suffix(PROBED).map(Name::new));
                difference.values = trace.last_state().with(&rest);
                Reach::Reachable { calls: trace.steps.len(), side }
            }
            Run::None => Reach::Unreachable,
            Run::Unknown => Reach::Unknown,
        };
        difference.run = run;
    }
}

/// Ends the names of a probe's inputs.
const PROBED: &str = "@?";

/// An operation that changes nothing, and whose inputs are the rest of a difference's solution.
fn probe(machine: &Machine, difference: &Difference, number: usize) -> Operation {
    let state = &machine.state.variables;
    let rest = without(difference.unknowns.clone(), state);
    let names: FxHashSet<Name> = rest.iter().map(|it| it.name).collect();
    let rename = |name: Name| names.contains(&name).then(|| name.decorated(PROBED));
    let input = |it: &Variable| Variable { name: it.name.decorated(PROBED), ty: it.ty.clone() };
    let inputs = rest.iter().map(input).collect_vec();
    let frame = state.iter().map(Variable::frame);
    let terms = difference.terms.iter().map(|term| term.rename(&rename)).chain(frame);
    let cases = vec![schema([machine.both_states(), inputs.clone()].concat(), terms)];
    Operation {
        name: Name::new(&format!("@{number}")),
        inputs,
        outputs: Vec::new(),
        cases,
        span: None,
    }
}

/// One search for all the probes: each sets a flag to its own number, and that ends the run.
fn explore_for(aligned: &Aligned, machine: &Machine, probes: Vec<Operation>) -> Vec<Run> {
    let flag = Variable { name: Name::new("@found"), ty: Type::Int };
    let is = |flag: &Variable, number: usize| Term::equal(flag.term(), Term::int(number as i64));
    let count = probes.len();
    let range = Term::op(Op::Upto, [Term::int(0), Term::int(count as i64)]);
    let mut flagged = machine.clone();
    for (schema, term) in [
        (&mut flagged.state, Term::op(Op::In, [flag.term(), range])),
        (&mut flagged.init, is(&flag, 0)),
    ] {
        schema.variables.push(flag.clone());
        schema.conjuncts.push(conjunct(term));
    }
    flagged.operations.extend(probes);
    for (at, operation) in flagged.operations.iter_mut().enumerate() {
        let number = (at + 1).saturating_sub(machine.operations.len());
        for case in &mut operation.cases {
            case.variables.extend([flag.clone(), flag.primed()]);
            case.conjuncts.splice(..0, [is(&flag, 0), is(&flag.primed(), number)].map(conjunct));
        }
    }
    let has_collection = machine.state.variables.iter().any(|it| it.ty.element().is_some());
    let cost = if has_collection { COLLECTION_COST } else { 1 };
    let options = Options {
        max_states: Some(MAX_STATES / cost),
        max_transitions: Some(MAX_TRANSITIONS / cost),
        budget: BUDGET,
        targets: (1..=count).map(|number| is(&flag, number)).collect(),
        stop_at_targets: true,
        ..Options::default()
    };
    let search = explore(&flagged, std::slice::from_ref(&aligned.world), &options);
    let missing = if search.is_unfinished() || search.is_cut() { Run::Unknown } else { Run::None };
    search
        .targets
        .into_iter()
        .map(|path| path.map_or(missing.clone(), |path| Run::Found(path.trace)))
        .collect()
}
