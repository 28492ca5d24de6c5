//! Tries other formulas for the calls of a scenario whose `Then` the learnt ones miss.

use gherkinz_z::Term;
use itertools::Itertools;
use rayon::prelude::*;

use super::guess::{guesses, word_guesses};
use super::{Miss, Predictor, Slot, way_to};
use crate::alike::Alike;
use crate::budget::Budget;
use crate::cost::Cost;
use crate::effect;
use crate::evidence::Observation;

const MOST_REPAIRS: usize = 64;
const MOST_COMBINATIONS: usize = 3000;
const MOST_SCENARIOS_COMPARED: usize = 12;
const MARGIN: Cost = 30;

impl<'s> Predictor<'_, 's> {
    pub(super) fn repair(&mut self, chains: &[usize]) {
        let failing: Vec<usize> =
            chains.par_iter().copied().filter(|&at| !self.run(at).1.is_empty()).collect();
        let budget = Budget::default();
        let operations = |at: usize| {
            self.setting.model.scenarios[at].script.calls.iter().map(|call| call.operation)
        };
        // Short scenarios leave least to guess, and what they settle helps with the long ones.
        for &scenario in
            failing.iter().sorted_by_key(|&&at| operations(at).count()).take(MOST_REPAIRS)
        {
            let fellows = chains
                .iter()
                .copied()
                .filter(|&at| operations(at).any(|name| operations(scenario).contains(&name)));
            let fellows = fellows.take(MOST_SCENARIOS_COMPARED).collect_vec();
            let mut given_up = 0;
            while let (Ok(observations), misses) = self.run(scenario)
                && let Some(miss) = misses.get(given_up)
            {
                let choices = self.choices(&observations, miss, &budget);
                given_up += usize::from(!self.try_choices(choices, scenario, &fellows, &budget));
            }
        }
    }

    /// Keeps the combination of formulas that leaves the fewest misses, if it mends one.
    fn try_choices(
        &mut self,
        choices: Vec<(Slot, Vec<(Cost, Term)>)>,
        scenario: usize,
        fellows: &[usize],
        budget: &Budget,
    ) -> bool {
        let misses = |predictor: &Self, scenarios: &[usize]| {
            budget.spend(2000 * scenarios.len());
            scenarios
                .iter()
                .map(|&at| predictor.run(at))
                .map(|(walk, misses)| misses.len() + usize::from(walk.is_err()))
                .sum::<usize>()
        };
        let (before, kept) = (misses(self, &[scenario]), self.overrides.len());
        let mut best = (misses(self, fellows) + usize::from(!fellows.contains(&scenario)), None);
        let each = (MOST_COMBINATIONS as f64).powf(1.0 / choices.len().max(1) as f64) as usize;
        let combinations = choices.iter().map(|(slot, formulas)| {
            formulas.iter().take(each.max(2)).map(move |formula| (slot, formula))
        });
        let combinations = combinations.multi_cartesian_product().take(MOST_COMBINATIONS);
        for combination in combinations.sorted_by_key(|combination| {
            combination.iter().map(|(_, (cost, _))| cost).sum::<Cost>()
        }) {
            self.overrides.extend(
                combination.iter().map(|(slot, (_, formula))| ((*slot).clone(), formula.clone())),
            );
            let left = (misses(self, &[scenario]) < before).then(|| misses(self, fellows));
            let tried = self.overrides.split_off(kept);
            if let Some(left) = left.filter(|left| *left < best.0) {
                best = (left, Some(tried));
            }
            if best.0 == 0 || budget.is_spent() {
                break;
            }
        }
        best.1.map(|overrides| self.overrides.extend(overrides)).is_some()
    }

    /// For each call that may have changed the missed place, the formulas that it might have.
    fn choices(
        &self,
        observations: &[Observation<'s>],
        miss: &Miss,
        budget: &Budget,
    ) -> Vec<(Slot, Vec<(Cost, Term)>)> {
        let last = &observations[miss.position];
        let way = way_to(observations, miss)
            .into_iter()
            .map(|(at, target)| (&observations[at], target))
            .collect_vec();
        let Some(after) = last.after(&miss.target) else { return Vec::new() };
        let start = way
            .first()
            .and_then(|(first, target)| first.assumed_value(target)?.as_int())
            .unwrap_or(0);
        let slots = way.iter().filter_map(|(observation, target)| {
            let behaviour = self.behaviour(observation);
            let slot = Slot {
                operation: observation.call.operation,
                behaviour: behaviour.map(|(at, _)| at),
                target: target.clone(),
            };
            let members = behaviour.iter().flat_map(|(_, behaviour)| &behaviour.members);
            let evidence = members
                .map(|&at| &self.operations[&slot.operation].observations[at])
                .filter(|seen| seen.targets().contains(target))
                .collect_vec();
            let formulas = if evidence.iter().any(|seen| seen.change(target).is_some()) {
                return None;
            } else if !evidence.is_empty() {
                effect::formulas(target, &evidence, MARGIN, budget)
                    .into_iter()
                    .map(|formula| (formula.cost, formula.term))
                    .collect()
            } else if let Some(end) = after.as_int() {
                let alone = way.iter().all(|(other, _)| other.call.operation == slot.operation);
                guesses(
                    observation,
                    target,
                    alone.then(|| (i128::from(end) - i128::from(start)) / way.len() as i128),
                )
            } else {
                let repeated =
                    way.iter().filter(|(other, _)| other.call.operation == slot.operation).count()
                        > 1;
                word_guesses(observation, target, &after, miss.position, repeated)
            };
            Some((slot, formulas))
        });
        slots.distinct_by(|(slot, _)| slot.clone()).collect()
    }
}
