//! Decides trace refinement, from the runs that lead to the differences.

use std::collections::BTreeSet;

use gherkinz_engine::{Binding, Completeness, Query, Trace, solve};
use gherkinz_z::{Name, Term, Variable};
use itertools::Itertools;

use super::align::Aligned;
use super::example::own_step;
use super::formula::total;
use super::search::{About, BUDGET, Difference, Run, results, same_status, without};
use super::{Refinement, Side, Subject};

/// The most states that a version may be in after a trace, when it is checked for that trace.
const MAX_POSSIBLE_STATES: usize = 1_000;

/// Whether the other version allows every trace of `side`.
pub fn decide(
    aligned: &Aligned,
    differences: &[Difference],
    undecided: &[About],
    side: Side,
) -> Refinement {
    let own = || differences.iter().filter(|it| it.side == side);
    let state = |values| aligned.restore(side, &aligned.state[side], values);
    if let Some(start) = own().find(|it| it.about == About::Predicate(Subject::Init)) {
        return Refinement::Fails(Trace { start: state(&start.values), steps: Vec::new() });
    }
    let steps = || {
        own().filter_map(|it| if let About::Step(at) = it.about { Some((at, it)) } else { None })
    };
    let found =
        steps().filter_map(
            |(at, it)| if let Run::Found(run) = &it.run { Some((run, at, it)) } else { None },
        );
    for (run, at, last) in
        found.sorted_by_key(|(run, _, it)| (run.steps.len(), it.is_beyond_bounds))
    {
        let calls = run.steps.iter().filter_map(|step| {
            Some((step.operation.as_str().parse().ok()?, step.inputs.with(&step.results())))
        });
        let calls = calls.chain([(at, last.values.clone())]).collect_vec();
        if aligned.hidden(side.other()).next().is_some()
            && allows(aligned, side.other(), &run.start, &calls) != Some(false)
        {
            continue;
        }
        let steps = calls.iter().filter_map(|(at, values)| {
            let action = aligned.actions[*at][side].as_ref()?;
            Some(own_step(aligned, side, action, action.operation.name, values))
        });
        return Refinement::Fails(Trace { start: state(&run.start), steps: steps.collect() });
    }
    let matters = |about: &About| matches!(about, About::Step(_) | About::Predicate(Subject::Init));
    match steps().all(|(_, it)| matches!(it.run, Run::None)) && !undecided.iter().any(matters) {
        true => Refinement::Holds,
        false => Refinement::Undecided,
    }
}

/// Whether a version has a run like this, whatever it chooses for its own variables.
fn allows(
    aligned: &Aligned,
    side: Side,
    start: &Binding,
    calls: &[(usize, Binding)],
) -> Option<bool> {
    let solutions = |unknowns: &[Variable], terms, known: Binding| {
        let known = known.without(unknowns);
        let query = Query::new(unknowns.to_vec(), total([terms]));
        let query =
            Query { known: known.clone(), limit: MAX_POSSIBLE_STATES, budget: BUDGET, ..query };
        let answer = solve(&aligned.world, &query);
        let all = answer.solutions.iter().map(|solution| known.with(solution)).collect_vec();
        (answer.completeness == Completeness::Complete).then_some(all)
    };
    let hidden = without(aligned.variables(side), &aligned.variables(side.other()));
    let mut states = solutions(&hidden, aligned.init(side).predicate(), start.clone())?;
    for (at, values) in calls {
        let pair = &aligned.actions[*at];
        let (Some(action), Some(other)) = (&pair[side], &pair[side.other()]) else {
            return Some(false);
        };
        let unknowns =
            without(results(aligned, side, action), &results(aligned, side.other(), other));
        let step =
            Term::and([action.widened.predicate()].into_iter().chain(same_status([action, other])));
        let mut next = BTreeSet::new();
        for state in &states {
            let found = solutions(&unknowns, step.clone(), values.with(state))?;
            next.extend(found.iter().map(|values| values.renamed(Name::unprimed)));
        }
        states = (next.len() <= MAX_POSSIBLE_STATES).then(|| next.into_iter().collect())?;
    }
    Some(!states.is_empty())
}
