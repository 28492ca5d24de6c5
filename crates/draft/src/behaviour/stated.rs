//! What stated rules mean for the examples beside them.

use gherkinz_z::Term;
use itertools::Itertools;

use super::Behaviour;
use crate::alike::Alike;
use crate::budget::Budget;
use crate::evidence::Observation;
use crate::{context, place};

/// An example that a stated case explains joins it, and brings no context of its own.
pub fn join_stated_cases(all: &mut [Observation<'_>], budget: &Budget) {
    let states_rule =
        |observation: &Observation<'_>| context::terms(&observation.context).any(context::is_rule);
    let (stated, mut examples): (Vec<_>, Vec<_>) =
        (0..all.len()).partition(|&at| states_rule(&all[at]));
    examples.retain(|&at| !all[at].call.otherwise);
    if stated.is_empty() || examples.is_empty() {
        return;
    }
    let stated = stated.into_iter().distinct_by(|&at| {
        (
            context::key(&all[at].context),
            all[at].changes.iter().map(|change| change.formula.clone()).collect_vec(),
        )
    });
    let stated = stated.map(|at| Behaviour::fit(vec![at], all, budget)).collect_vec();
    let contexts = stated.iter().map(|case| &all[case.members[0]].context);
    let table = context::table(contexts, all[0].setting());
    for at in examples {
        let example = &all[at];
        let case = table.matching(&example.before).map(|row| &stated[row]).find(|case| {
            context::all_hold_at(example, context::terms(&all[case.members[0]].context))
                && case.explains(example)
        });
        if let Some(case) = case {
            all[at].context = all[case.members[0]].context.clone();
        }
    }
}

/// "When she deposits 5, then the credit is increased by 5" means the input, not always 5.
pub fn generalise_repeated_inputs(all: &mut [Observation<'_>]) {
    let targets = all
        .iter()
        .flat_map(|observation| &observation.changes)
        .map(|change| change.target.clone())
        .distinct()
        .collect_vec();
    for target in targets {
        let stating = (0..all.len()).filter(|&at| all[at].change(&target).is_some()).collect_vec();
        let general = stating.iter().filter_map(|&at| {
            let (observation, formula) = (&all[at], &all[at].change(&target)?.formula);
            Some(place::replace(formula, &|part| {
                let value = part.as_int()?;
                let unused = |input: &&Term| {
                    input.as_var().is_some_and(|name| name.is_input())
                        && !formula.any(&mut |used| used == *input)
                };
                let mut inputs = observation.numbers.iter().filter(unused);
                inputs.find(|input| observation.number(input) == Some(value)).cloned()
            }))
        });
        let Ok(general) = general.dedup().exactly_one() else { continue };
        let written = stating
            .iter()
            .filter_map(|&at| all[at].change(&target))
            .map(|change| &change.formula)
            .distinct()
            .collect_vec();
        // A lone 0 or 1 is far more often a reset or a count than a repeat.
        let telling = written.len() > 1
            || written[0].any(&mut |part| part.as_int().is_some_and(|value| value.abs() > 1));
        if telling && *written[0] != general {
            for change in all
                .iter_mut()
                .flat_map(|observation| &mut observation.changes)
                .filter(|change| change.target == target)
            {
                (change.formula, change.inferred) = (general.clone(), true);
            }
        }
    }
}
