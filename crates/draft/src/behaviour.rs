//! Groups an operation's observations into as few behaviours as explain them all.

use gherkinz_diagnostic::Diagnostic;
use gherkinz_z::{Term, Type};
use itertools::Itertools;

use crate::budget::Budget;
use crate::cost::Cost;
use crate::effect::{self, Effect};
use crate::evidence::{Clause, Observation};
use crate::{conflict, context, piecewise};

/// What a guard between two behaviours would cost, and so what one formula for both may cost extra.
pub const SEPARATION: Cost = 35;
/// The same for contexts that words already tell apart, where one formula saves much less.
const SHARING: Cost = 20;
/// A fit this cheap is not compared with a split.
const PLAINLY_RIGHT: Cost = 65;

/// An outcome with its effects, and the observations that show it.
#[derive(Debug, Clone)]
pub struct Behaviour {
    pub refusal: Option<Term>,
    pub effects: Vec<Effect>,
    /// Places for which no rule was found, so that the examples stand as they are.
    pub tabled: Vec<Term>,
    pub constraints: Vec<Clause>,
    pub members: Vec<usize>,
}

impl Behaviour {
    /// Fits each place that the members speak of. Those with no formula are tabled.
    pub fn fit(members: Vec<usize>, all: &[Observation<'_>], budget: &Budget) -> Behaviour {
        let observations = members.iter().map(|&at| &all[at]).collect_vec();
        let (mut effects, mut tabled) = (Vec::new(), Vec::new());
        for target in observations.iter().flat_map(|observation| observation.targets()).unique() {
            match effect::fit(target, &observations, budget) {
                Some(effect) => effects.push(effect),
                None => tabled.push(target.clone()),
            }
        }
        let constraints = observations.iter().flat_map(|observation| &observation.constraints);
        let constraints = constraints.unique_by(|clause| &clause.term).cloned().collect();
        Behaviour {
            refusal: observations[0].refusal.clone(),
            effects,
            tabled,
            constraints,
            members,
        }
    }

    pub fn cost(&self) -> Cost {
        self.effects.iter().map(|effect| effect.cost).sum()
    }

    pub fn effect(&self, target: &Term) -> Option<&Effect> {
        self.effects.iter().find(|effect| effect.target == *target)
    }

    /// The formula for a place, which is silence if no member speaks of it.
    pub fn formula(&self, target: &Term, observation: &Observation<'_>) -> Option<Term> {
        let silence = || {
            effect::silence(target, observation.setting()).filter(|_| !self.tabled.contains(target))
        };
        self.effect(target).map(|effect| effect.formula.clone()).or_else(silence)
    }

    /// The places that it does not leave to silence.
    fn altered(&self, any: &Observation<'_>) -> impl Iterator<Item = &Term> {
        let altering = |effect: &&Effect| {
            Some(&effect.formula) != effect::silence(&effect.target, any.setting()).as_ref()
        };
        self.effects.iter().filter(altering).map(|effect| &effect.target).chain(&self.tabled)
    }

    /// Whether the observed call could have come from this behaviour.
    pub fn explains(&self, observation: &Observation<'_>) -> bool {
        let gives = |target| {
            self.formula(target, observation)
                .is_some_and(|formula| effect::explains(&formula, target, observation))
        };
        let known = |clause: &Clause| context::terms(&self.constraints).contains(&clause.term);
        // A refusal's silence is not indifference: it says that nothing else changes.
        let keeps_the_rest = self.refusal.is_none()
            || self.altered(observation).all(|target| observation.targets().contains(target));
        self.refusal == observation.refusal
            && keeps_the_rest
            && observation.targets().all(gives)
            && observation
                .constraints
                .iter()
                .all(|clause| known(clause) || self.meets(&clause.term, observation))
            && self.constraints.iter().all(|clause| {
                observation.value(&clause.term) != Some(gherkinz_engine::Value::Bool(false))
            })
    }

    /// Whether the effects make a predicate on the results true for the observed call.
    pub fn meets(&self, predicate: &Term, observation: &Observation<'_>) -> bool {
        let before = crate::place::replace(predicate, &|part| {
            Some(
                self.effects
                    .iter()
                    .find(|effect| crate::place::after(&effect.target) == *part)?
                    .formula
                    .clone(),
            )
        });
        !before.mentions(&crate::place::is_result)
            && observation.before.holds(&before) == Some(true)
    }
}

pub fn group(
    observations: &mut [Observation<'_>],
    budget: &Budget,
) -> Result<Vec<Behaviour>, Vec<Diagnostic>> {
    conflict::same_situation(observations)?;
    generalise_repeated_inputs(observations);
    join_stated_cases(observations, budget);
    let all = &*observations;
    let mut behaviours: Vec<Behaviour> = Vec::new();
    for unit in units(all) {
        for piece in explain(unit, all, budget).map_err(|error| vec![error])? {
            let joined = behaviours
                .iter()
                .enumerate()
                .find_map(|(at, known)| Some((at, merge(known, &piece, all, budget)?)));
            match joined {
                Some((at, merged)) => behaviours[at] = merged,
                None => behaviours.push(piece),
            }
        }
    }
    for Behaviour { effects, members, .. } in &mut behaviours {
        for effect in effects.iter_mut().filter(|effect| effect.formula != effect.target) {
            effect.inferred |= silent_example(effect, members, all).is_some();
        }
    }
    Ok(behaviours)
}

/// An example that does not mention a place, and so is given the result that other examples show.
pub fn silent_example<'o, 's>(
    effect: &Effect,
    members: &[usize],
    all: &'o [Observation<'s>],
) -> Option<&'o Observation<'s>> {
    let members = members.iter().map(|&at| &all[at]);
    let (speakers, silent): (Vec<_>, Vec<_>) =
        members.partition(|member| member.targets().contains(&effect.target));
    let by_example = speakers
        .iter()
        .all(|speaker| !speaker.numbers.is_empty() && speaker.change(&effect.target).is_none());
    silent.first().copied().filter(|_| by_example)
}

/// Observations that differ only in their numbers, those that state most first.
fn units(all: &[Observation<'_>]) -> Vec<Vec<usize>> {
    let units = (0..all.len()).into_group_map_by(|&at| {
        let observation = &all[at];
        let changes = observation
            .changes
            .iter()
            .map(|change| (&change.target, &change.formula))
            .sorted()
            .collect_vec();
        let words = observation
            .results
            .iter()
            .filter(|seen| *seen.target.ty() != Type::Int && seen.target.ty().element().is_none());
        let words = words.map(|seen| (&seen.target, &seen.value)).sorted().collect_vec();
        let refused_changes = observation
            .targets()
            .filter(|target| observation.refusal.is_some() && observation.alters(target));
        let stated = (
            changes,
            context::key(&observation.constraints),
            refused_changes.sorted().collect_vec(),
        );
        (
            &observation.refusal,
            observation.call.otherwise,
            context::key(&observation.context),
            stated,
            words,
        )
    });
    units.into_values().sorted_by_key(|unit| (all[unit[0]].changes.is_empty(), unit[0])).collect()
}

fn explain(
    unit: Vec<usize>,
    all: &[Observation<'_>],
    budget: &Budget,
) -> Result<Vec<Behaviour>, Diagnostic> {
    let whole = Behaviour::fit(unit, all, budget);
    let doubtful = whole
        .effects
        .iter()
        .filter(|effect| effect.cost > PLAINLY_RIGHT)
        .map(|effect| &effect.target);
    let Some(target) = whole.tabled.iter().chain(doubtful).next() else { return Ok(vec![whole]) };
    conflict::missing_given(&whole, target, all, budget)?;
    let pieces = piecewise::split(&whole.members, target, all, budget).filter(|pieces| {
        let cost: Cost = pieces.iter().map(|piece| piece.cost() + SEPARATION).sum();
        !whole.tabled.is_empty() || cost - SEPARATION < whole.cost()
    });
    Ok(pieces.unwrap_or_else(|| vec![whole]))
}

fn merge(
    one: &Behaviour,
    other: &Behaviour,
    all: &[Observation<'_>],
    budget: &Budget,
) -> Option<Behaviour> {
    let comparable =
        one.refusal == other.refusal && one.tabled.is_empty() && other.tabled.is_empty();
    if !comparable
        || !words_may_agree(one, other)
        || !reaches(one, other, all)
        || !reaches(other, one, all)
    {
        return None;
    }
    let members = one.members.iter().chain(&other.members).copied().sorted().collect_vec();
    if let Some(wider) = [(one, other), (other, one)].into_iter().find(|(wider, narrower)| {
        narrower.members.iter().all(|&at| wider.explains(&all[at]))
            && narrower.effects.iter().all(|effect| wider.effect(&effect.target).is_some())
    }) {
        return Some(Behaviour { members, ..wider.0.clone() });
    }
    let same_constraints = context::key(&one.constraints) == context::key(&other.constraints);
    let merged = Behaviour::fit(members, all, budget);
    let (first, second) = (&all[one.members[0]], &all[other.members[0]]);
    let limit = match context::overlap(
        &context::key(&first.context),
        &context::key(&second.context),
        first.setting(),
    ) {
        true => one.cost() + other.cost() + SEPARATION,
        false => {
            (one.cost() + other.cost()).min(one.cost().max(other.cost()) + SHARING).max(SHARING)
        }
    };
    (same_constraints && merged.tabled.is_empty() && merged.cost() <= limit).then_some(merged)
}

/// A quick test that spares refitting the many pairs that plainly end in different words.
fn words_may_agree(one: &Behaviour, other: &Behaviour) -> bool {
    one.effects
        .iter()
        .filter(|effect| {
            *effect.target.ty() != Type::Int && crate::place::is_literal(&effect.formula)
        })
        .all(|effect| {
            other.effect(&effect.target).is_none_or(|rival| {
                rival.formula == effect.formula || !crate::place::is_literal(&rival.formula)
            })
        })
}

/// Whether `source`'s effects may be extended to `silent`. A scenario's `Then` speaks only for the
/// situations that its `Given` allows, so a silent scenario has to lie in one of them.
fn reaches(source: &Behaviour, silent: &Behaviour, all: &[Observation<'_>]) -> bool {
    let unmentioned = source
        .altered(&all[source.members[0]])
        .filter(|target| silent.effect(target).is_none())
        .collect_vec();
    unmentioned.into_iter().all(|target| {
        let speakers = source
            .members
            .iter()
            .map(|&at| &all[at])
            .filter(|speaker| speaker.targets().contains(target));
        let contexts =
            speakers.map(|speaker| general_context(speaker, source)).unique().collect_vec();
        source.refusal.is_none()
            && silent
                .members
                .iter()
                .all(|&at| contexts.iter().any(|context| context::all_hold_at(&all[at], context)))
    })
}

/// An observation's context, without the word inputs that the behaviour's effects explain.
pub fn general_clauses(observation: &Observation<'_>, behaviour: &Behaviour) -> Vec<Clause> {
    let explained = |clause: &Clause| {
        let input = crate::place::valued(&clause.term)
            .and_then(|(place, _)| place.as_var())
            .filter(|name| name.is_input());
        input.is_some_and(|input| {
            let uses = |term: &Term| term.mentions(&|name| name == input);
            behaviour.effects.iter().any(|effect| uses(&effect.formula) || uses(&effect.target))
                || context::terms(&behaviour.constraints).any(uses)
                || observation
                    .context
                    .iter()
                    .any(|other| other.term != clause.term && uses(&other.term))
        })
    };
    observation.context.iter().filter(|clause| !explained(clause)).cloned().collect()
}

fn general_context(observation: &Observation<'_>, behaviour: &Behaviour) -> Vec<Term> {
    context::key(&general_clauses(observation, behaviour))
}

/// An example that a stated case explains joins it, and brings no context of its own.
fn join_stated_cases(all: &mut [Observation<'_>], budget: &Budget) {
    let states_rule =
        |observation: &Observation<'_>| context::terms(&observation.context).any(context::is_rule);
    let stated = (0..all.len()).filter(|&at| states_rule(&all[at])).unique_by(|&at| {
        (
            context::key(&all[at].context),
            all[at].changes.iter().map(|change| change.formula.clone()).collect_vec(),
        )
    });
    let stated = stated.map(|at| Behaviour::fit(vec![at], all, budget)).collect_vec();
    for at in 0..all.len() {
        let example = &all[at];
        let case = stated.iter().filter(|_| !states_rule(example) && !example.call.otherwise).find(
            |case| {
                context::all_hold_at(example, context::terms(&all[case.members[0]].context))
                    && case.explains(example)
            },
        );
        if let Some(case) = case {
            all[at].context = all[case.members[0]].context.clone();
        }
    }
}

/// "When she deposits 5, then the credit is increased by 5" means the input, not always 5.
fn generalise_repeated_inputs(all: &mut [Observation<'_>]) {
    let targets = all
        .iter()
        .flat_map(|observation| &observation.changes)
        .map(|change| change.target.clone())
        .unique()
        .collect_vec();
    for target in targets {
        let stating = (0..all.len()).filter(|&at| all[at].change(&target).is_some()).collect_vec();
        let general = stating.iter().filter_map(|&at| {
            let (observation, formula) = (&all[at], &all[at].change(&target)?.formula);
            Some(crate::place::replace(formula, &|part| {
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
            .unique()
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
