//! Observes every call, filling in the states between calls that a scenario does not show.
//!
//! What the visible calls show is learnt first, and then run through the scenarios. Where that
//! misses a scenario's `Then`, other formulas are tried for the calls on the way.

mod guess;
mod repair;

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_engine::Value;
use gherkinz_z::{Name, Term, Type};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::alike::Alike;
use crate::behaviour::Behaviour;
use crate::evidence::{Knowledge, Observation, Seen};
use crate::learn::{self, Learnt};
use crate::setting::Setting;
use crate::{context, effect, place};

type Walk<'s> = Result<Vec<Observation<'s>>, Diagnostic>;

/// The calls of each scenario that can be followed, and what is wrong with the others.
pub fn observe<'s>(setting: &'s Setting<'s>) -> (Vec<Vec<Observation<'s>>>, Vec<Diagnostic>) {
    let scenarios = &setting.model.scenarios;
    let mut walks: Vec<Walk<'s>> =
        (0..scenarios.len()).into_par_iter().map(|at| walk(setting, at, visible_only)).collect();
    let chains =
        (0..scenarios.len()).filter(|&at| scenarios[at].script.calls.len() > 1).collect_vec();
    if !chains.is_empty() {
        let chained: FxHashSet<Name> = chains
            .iter()
            .flat_map(|&at| &scenarios[at].script.calls)
            .map(|call| call.operation)
            .collect();
        let is_visible = |observation: &&Observation<'_>| {
            chained.contains(&observation.call.operation)
                && (observation.targets().next().is_some() || observation.position == 0)
        };
        let visible = walks
            .par_iter()
            .flatten()
            .map(|walk| walk.iter().filter(is_visible).cloned().collect());
        let lesson = learn::learn(setting, visible.collect());
        let operations =
            lesson.operations.iter().map(|operation| (operation.name, operation)).collect();
        let mut predictor = Predictor { setting, operations, overrides: Vec::new() };
        predictor.repair(&chains);
        let completed: Vec<_> = chains.par_iter().map(|&at| predictor.complete(at)).collect();
        chains.into_iter().zip(completed).for_each(|(at, completed)| walks[at] = completed);
    }
    walks.into_iter().partition_result()
}

/// `step` may amend each observation, and says what is known after it.
fn walk<'s>(
    setting: &'s Setting<'s>,
    at: usize,
    mut step: impl FnMut(&mut Observation<'s>, &[Observation<'s>]) -> Knowledge<'s>,
) -> Walk<'s> {
    let scenario = &setting.model.scenarios[at];
    let inputs = scenario.script.calls.first().map_or(0, |call| call.conditions.len());
    let known = Knowledge::new(setting, scenario.script.given.iter(), inputs)?;
    if scenario.script.calls.len() == 1 {
        return Ok(vec![Observation::new((at, scenario), 0, known)?]);
    }
    let mut observations = Vec::new();
    (0..scenario.script.calls.len()).try_fold(known, |known, position| {
        let mut observation = Observation::new((at, scenario), position, known)?;
        let next = step(&mut observation, &observations);
        observations.push(observation);
        Ok(next)
    })?;
    Ok(observations)
}

fn stated_results(observation: &Observation<'_>) -> Vec<(Term, Option<Value>, Span)> {
    observation
        .targets()
        .distinct()
        .map(|target| (target.clone(), observation.after(target), observation.call.span))
        .collect()
}

/// Carries over only what the `Then` steps say, and ignores results whose start is then unknown.
fn visible_only<'s>(observation: &mut Observation<'s>, _: &[Observation<'s>]) -> Knowledge<'s> {
    let next =
        observation.before.advanced(stated_results(observation), observation.refusal.is_some());
    if observation.position > 0 {
        let before = &observation.before;
        // With the rest of a collection out of sight, one member says nothing of the rule.
        observation
            .results
            .retain(|seen| *seen.target.ty() != Type::Bool && before.value(&seen.target).is_some());
    }
    next
}

/// One place of one behaviour of one operation.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Slot {
    operation: Name,
    behaviour: Option<usize>,
    target: Term,
}

/// A result that the calls before it were not predicted to give.
struct Miss {
    position: usize,
    target: Term,
}

struct Predictor<'a, 's> {
    setting: &'s Setting<'s>,
    operations: FxHashMap<Name, &'a Learnt<'s>>,
    overrides: Vec<(Slot, Term)>,
}

impl<'a, 's> Predictor<'a, 's> {
    fn behaviour(&self, observation: &Observation<'_>) -> Option<(usize, &'a Behaviour)> {
        let learnt = *self.operations.get(&observation.call.operation)?;
        let alike = learnt
            .cases
            .iter()
            .filter(|case| learnt.behaviours[case.behaviour].refusal == observation.refusal);
        let case = alike.min_by_key(|case| {
            let truths = case
                .guard
                .iter()
                .map(|clause| (clause.inferred, context::holds_at(observation, &clause.term)))
                .collect_vec();
            [(false, Some(false)), (true, Some(false)), (false, None)]
                .map(|fault| truths.contains(&fault))
        })?;
        Some((case.behaviour, &learnt.behaviours[case.behaviour]))
    }

    fn formulas(&self, observation: &Observation<'_>) -> Vec<(Term, Term)> {
        let behaviour = self.behaviour(observation);
        let mine = |slot: &Slot| {
            observation.refusal.is_none()
                && (slot.operation, slot.behaviour)
                    == (observation.call.operation, behaviour.map(|(at, _)| at))
        };
        let overrides = self
            .overrides
            .iter()
            .rev()
            .filter(|(slot, _)| mine(slot))
            .map(|(slot, formula)| (&slot.target, formula));
        let learnt = behaviour
            .iter()
            .flat_map(|(_, behaviour)| &behaviour.effects)
            .map(|effect| (&effect.target, &effect.formula));
        let state =
            overrides.chain(learnt).filter(|(target, _)| !target.mentions(&Name::is_output));
        state
            .distinct_by(|(target, _)| *target)
            .map(|(target, formula)| (target.clone(), formula.clone()))
            .collect()
    }

    /// The scenario's observations, unless a number changes in a way that nothing accounts for.
    fn complete(&self, scenario: usize) -> Walk<'s> {
        let (walk, misses) = self.run(scenario);
        let observations = walk?;
        let is_unknown = |(at, target): &&(usize, Term)| {
            self.formulas(&observations[*at]).iter().all(|(known, _)| known != target)
        };
        for miss in misses.iter().filter(|miss| miss.target.ty() == &Type::Int) {
            let way = way_to(&observations, miss);
            let last = &observations[miss.position];
            if let Some((at, _)) = way.iter().find(is_unknown).filter(|_| way.len() > 1) {
                let phrase = self.setting.phrase(&miss.target);
                return Err(Diagnostic::error(format!("no scenario shows what each of these calls does to the {phrase}"))
                    .at(observations[*at].call.span, "this call may or may not change it")
                    .at(last.result(&miss.target).map(|seen| seen.span), "no simple rule for the calls gives this")
                    .hint(format!("add `Then the {phrase} should be …` after the call, or a scenario with that call alone")));
            }
        }
        Ok(observations)
    }

    fn run(&self, scenario: usize) -> (Walk<'s>, Vec<Miss>) {
        let mut misses = Vec::new();
        let calls = self.setting.model.scenarios[scenario].script.calls.len();
        let mut walked = walk(self.setting, scenario, |observation, earlier| {
            let formulas = self.formulas(observation);
            let predicted = |target: &Term| {
                // A member's place takes the formula of its collection, if it has none of its own.
                let is_assigned = |part: &Term| {
                    part == target
                        || part.as_var().is_some() && part.as_var() == place::root(target)
                };
                let formula = place::replace(target, &|part| {
                    formulas
                        .iter()
                        .find(|(known, _)| known == part && is_assigned(part))
                        .map(|(_, formula)| formula.clone())
                });
                observation
                    .assumed_value(&formula)
                    .or_else(|| effect::from_zero(&formula, target, observation))
            };
            let unseen = earlier.last().is_some_and(|last| last.refusal.is_none());
            let missed = observation.results.iter().filter(|seen| {
                unseen
                    && observation.change(&seen.target).is_none()
                    && !seen.target.mentions(&Name::is_output)
            });
            let missed =
                missed.filter(|seen| predicted(&seen.target).as_ref() != Some(&seen.value));
            misses.extend(
                missed.map(|seen| Miss {
                    position: observation.position,
                    target: seen.target.clone(),
                }),
            );
            let mut updates = stated_results(observation);
            let span = observation.call.span;
            let unstated =
                formulas.iter().filter(|(target, _)| !observation.targets().contains(target));
            let filled =
                unstated.map(|(target, _)| (target.clone(), predicted(target), span)).collect_vec();
            let left_open = observation
                .constraints
                .iter()
                .flat_map(|clause| clause.term.free_names())
                .filter_map(Name::unprimed);
            let left_open = left_open
                .filter_map(|name| self.setting.noun(name))
                .map(|noun| (noun.variable.term(), None, span));
            updates.extend(
                left_open
                    .filter(|(target, ..)| !observation.targets().contains(target))
                    .chain(filled.clone())
                    .collect_vec(),
            );
            if observation.position + 1 < calls {
                let seen = filled.into_iter().filter_map(|(target, value, span)| {
                    Some(Seen { target, value: value?, attributed: true, span })
                });
                observation
                    .results
                    .extend(seen.filter(|seen| !self.setting.is_given_set(seen.target.ty())));
            }
            observation.before.advanced(updates, true)
        });
        if let Ok(observations) = &mut walked {
            misses.iter().for_each(|miss| attribute_to_last(observations, miss));
        }
        (walked, misses)
    }
}

/// The calls since the missed place was last stated, each with its own term for that place.
fn way_to(observations: &[Observation<'_>], miss: &Miss) -> Vec<(usize, Term)> {
    let last = &observations[miss.position];
    let same = |observation: &Observation<'_>, term: &Term| {
        observation.before.same_place(term, &last.before, &miss.target)
    };
    let stated = |at: &usize| {
        let observation = &observations[*at];
        *at < miss.position
            && observation
                .results
                .iter()
                .any(|seen| !seen.attributed && same(observation, &seen.target))
    };
    let calls = (0..=miss.position)
        .rev()
        .take_while(|at| !stated(at))
        .filter(|&at| observations[at].refusal.is_none());
    let named = calls.filter_map(|at| {
        let observation = &observations[at];
        let terms = std::iter::once(&miss.target).chain(&observation.numbers);
        let usable = |term: &&Term| {
            !term.mentions(&|name| name.is_input() && observation.before.whole(name).is_none())
        };
        Some((at, terms.filter(usable).find(|term| same(observation, term))?.clone()))
    });
    named.collect_vec().into_iter().rev().collect()
}

/// With nothing better to go on, the place keeps its value until the call after which it is seen.
fn attribute_to_last(observations: &mut [Observation<'_>], miss: &Miss) {
    let way = way_to(observations, miss);
    let guessed = way.len() > 1;
    for (at, target) in way {
        let observation = &mut observations[at];
        match (
            observation.results.iter().position(|seen| seen.target == target),
            observation.before.value(&target),
        ) {
            (Some(seen), _) => observation.results[seen].attributed |= guessed,
            (None, Some(value)) if observation.change(&target).is_none() => {
                observation.results.push(Seen {
                    target,
                    value,
                    attributed: true,
                    span: observation.call.span,
                });
            }
            (None, _) => {}
        }
    }
}
