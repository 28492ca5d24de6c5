//! Observes every call, filling in the states between calls that a scenario does not show.
//!
//! What the visible calls show is learnt first, and then run through the scenarios. Where that
//! misses a scenario's `Then`, other formulas are tried for the calls on the way.

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_engine::Value;
use gherkinz_z::{Name, Op, Term, Type};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::behaviour::Behaviour;
use crate::budget::Budget;
use crate::cost::{self, Cost};
use crate::evidence::{Knowledge, Observation, Seen};
use crate::guard::{same_stem, words};
use crate::learn::{self, Learnt};
use crate::setting::Setting;
use crate::{context, effect, place, shown};

const MOST_REPAIRS: usize = 64;
const MOST_COMBINATIONS: usize = 3000;
const MOST_SCENARIOS_COMPARED: usize = 12;
const MARGIN: Cost = 30;

type Walk<'s> = Result<Vec<Observation<'s>>, Diagnostic>;

pub fn observe<'s>(setting: &'s Setting<'s>) -> (Vec<Observation<'s>>, Vec<Diagnostic>) {
    let scenarios = &setting.model.scenarios;
    let mut walks: Vec<Walk<'s>> =
        (0..scenarios.len()).into_par_iter().map(|at| walk(setting, at, visible_only)).collect();
    let chains = (0..scenarios.len())
        .filter(|&at| scenarios[at].script.calls.len() > 1 && walks[at].is_ok())
        .collect_vec();
    if !chains.is_empty() {
        let chained: FxHashSet<Name> = chains
            .iter()
            .flat_map(|&at| &scenarios[at].script.calls)
            .map(|call| call.operation)
            .collect();
        let visible = walks
            .iter()
            .flatten()
            .flatten()
            .filter(|observation| chained.contains(&observation.call.operation));
        let lesson = learn::learn(
            setting,
            visible
                .filter(|observation| {
                    observation.targets().next().is_some() || observation.position == 0
                })
                .cloned(),
        );
        let operations =
            lesson.operations.iter().map(|operation| (operation.name, operation)).collect();
        let mut predictor = Predictor { setting, operations, overrides: Vec::new() };
        predictor.repair(&chains);
        let completed: Vec<_> = chains.par_iter().map(|&at| predictor.run(at).0).collect();
        chains.into_iter().zip(completed).for_each(|(at, completed)| walks[at] = completed);
    }
    let (observations, errors): (Vec<_>, _) = walks.into_iter().partition_result();
    (observations.into_iter().flatten().collect(), errors)
}

/// `step` may amend each observation, and says what is known after it.
fn walk<'s>(
    setting: &'s Setting<'s>,
    at: usize,
    mut step: impl FnMut(&mut Observation<'s>, &[Observation<'s>]) -> Knowledge<'s>,
) -> Walk<'s> {
    let scenario = &setting.model.scenarios[at];
    let known = Knowledge::new(setting, &scenario.script.given)?;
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
        .unique()
        .map(|target| (target.clone(), observation.after(target), observation.call.span))
        .collect()
}

/// Carries over only what the `Then` steps say, and ignores results whose start is then unknown.
fn visible_only<'s>(observation: &mut Observation<'s>, _: &[Observation<'s>]) -> Knowledge<'s> {
    let next =
        observation.before.advanced(stated_results(observation), observation.refusal.is_some());
    if observation.position > 0 {
        let before = &observation.before;
        observation.results.retain(|seen| before.value(&seen.target).is_some());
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
            .unique_by(|(target, _)| *target)
            .map(|(target, formula)| (target.clone(), formula.clone()))
            .collect()
    }

    fn run(&self, scenario: usize) -> (Walk<'s>, Vec<Miss>) {
        let mut misses = Vec::new();
        let calls = self.setting.model.scenarios[scenario].script.calls.len();
        let mut walked = walk(self.setting, scenario, |observation, earlier| {
            let formulas = self.formulas(observation);
            let predicted = |target: &Term| {
                let formula = formulas
                    .iter()
                    .find(|(known, _)| known == target)
                    .map_or(target, |(_, formula)| formula);
                observation
                    .assumed_value(formula)
                    .or_else(|| effect::from_zero(formula, target, observation))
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

    fn repair(&mut self, chains: &[usize]) {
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
                guesses(observation, target, i128::from(end) - i128::from(start), way.len())
            } else {
                let repeated =
                    way.iter().filter(|(other, _)| other.call.operation == slot.operation).count()
                        > 1;
                word_guesses(observation, target, &after, miss.position, repeated)
            };
            Some((slot, formulas))
        });
        slots.unique_by(|(slot, _)| slot.clone()).collect()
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

/// Simple changes to a number that no scenario shows on its own.
fn guesses(
    observation: &Observation<'_>,
    target: &Term,
    difference: i128,
    calls: usize,
) -> Vec<(Cost, Term)> {
    let inputs =
        observation.numbers.iter().filter(|number| number.as_var().is_some_and(Name::is_input));
    let operands = inputs
        .cloned()
        .map(|input| (10, input))
        .chain(effect::constants(observation).into_iter().map(|constant| (14, constant)))
        .collect_vec();
    let evenly = (1..=calls as i128)
        .filter(|count| difference % count == 0)
        .map(|count| (difference / count).abs());
    let steps = [1].into_iter().chain(evenly).filter_map(|step| {
        Some((cost::literal(step), Term::int(i64::try_from(step).ok().filter(|step| *step > 0)?)))
    });
    let changed = |base: &Term, (cost, by): (Cost, Term)| {
        [(Op::Add, 0), (Op::Sub, 1)]
            .map(|(op, extra)| (cost + extra, Term::op(op, [base.clone(), by.clone()])))
    };
    let by_operand =
        operands.iter().cloned().flat_map(|operand| changed(target, operand)).collect_vec();
    let with_fee = by_operand.iter().flat_map(|(cost, base)| {
        (1..=5)
            .flat_map(move |fee| changed(base, (cost + cost::literal(fee.into()), Term::int(fee))))
    });
    let others = operands.iter().flat_map(|(cost, operand)| {
        [
            (cost + 15, operand.clone()),
            (cost + 20, Term::op(Op::Mul, [target.clone(), operand.clone()])),
        ]
    });
    // An operation with a number for input is unlikely to do nothing with it.
    let idle = if operands.is_empty() { 0 } else { 18 };
    let plain = [
        (idle, target.clone()),
        (24, Term::int(0)),
        (36, Term::op(Op::Mul, [Term::int(2), target.clone()])),
    ];
    let all = plain
        .into_iter()
        .chain(by_operand.clone())
        .chain(steps.flat_map(|step| changed(target, step)))
        .chain(others)
        .chain(with_fee);
    all.sorted_by_key(|(cost, _)| *cost).unique_by(|(_, formula)| formula.clone()).collect()
}

/// A word changes at a call that names it, or else at the last. One of several like calls cannot
/// be picked this way.
fn word_guesses(
    observation: &Observation<'_>,
    target: &Term,
    after: &Value,
    last: usize,
    repeated: bool,
) -> Vec<(Cost, Term)> {
    let setting = observation.setting();
    let literal = setting.world.literal(after, target.ty());
    let signature = setting.signature(observation.call.operation);
    let parts =
        signature.iter().flat_map(|signature| &signature.phrasing).flat_map(|phrasing| &phrasing.0);
    let said = parts
        .filter_map(|part| {
            if let gherkinz_bind::Part::Text(text) = part { Some(words(text)) } else { None }
        })
        .flatten()
        .collect_vec();
    let named = words(&format!("{} {}", setting.phrase(target), shown(&literal)))
        .iter()
        .filter(|word| said.iter().any(|other| same_stem(word, other)))
        .count();
    let mut guesses = vec![(0, target.clone())];
    guesses.extend(
        observation
            .named_inputs()
            .filter(|input| input.ty() == target.ty())
            .map(|input| (5, input)),
    );
    if !repeated
        && !setting.is_given_set(target.ty())
        && (matches!(target.ty(), Type::Named(_))
            || place::classify(target).is_some() && *target.ty() == Type::Bool)
    {
        guesses
            .push((30 - 8 * named.min(2) as Cost + (last - observation.position) as Cost, literal));
    }
    guesses
}
