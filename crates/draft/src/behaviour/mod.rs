//! Groups an operation's observations into as few behaviours as explain them all.

mod merge;
mod piecewise;
mod stated;

use gherkinz_diagnostic::Diagnostic;
use gherkinz_engine::Value;
use gherkinz_z::{Name, Term, Type};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::alike::Alike;
use crate::budget::Budget;
use crate::cost::Cost;
use crate::effect::{self, Effect};
use crate::evidence::{Clause, Observation};
use crate::{conflict, context, place};

/// What a guard between two behaviours would cost, and so what one formula for both may cost extra.
pub const SEPARATION: Cost = 35;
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
        let constraints = observations.iter().flat_map(|observation| &observation.constraints);
        let constraints = constraints.distinct_by(|clause| &clause.term).cloned().collect();
        let refusal = observations[0].refusal.clone();
        let mut behaviour =
            Behaviour { refusal, effects: Vec::new(), tabled: Vec::new(), constraints, members };
        let targets = observations
            .iter()
            .flat_map(|observation| observation.targets())
            .distinct()
            .collect_vec();
        // An effect on a whole collection has to account for what is said of its members.
        let (parts, others): (Vec<_>, Vec<_>) = targets.iter().copied().partition(|target| {
            target.as_var().is_none()
                && targets
                    .iter()
                    .any(|whole| whole.as_var().is_some() && whole.as_var() == place::root(target))
        });
        for target in others {
            match effect::fit(target, &observations, budget) {
                Some(effect) => behaviour.effects.push(effect),
                None => behaviour.tabled.push(target.clone()),
            }
        }
        for part in parts {
            let formula = behaviour.formula(part, observations[0]);
            if !formula.is_some_and(|formula| {
                observations.iter().all(|observation| effect::explains(&formula, part, observation))
            }) {
                behaviour.tabled.push(part.clone());
            }
        }
        behaviour
    }

    pub fn cost(&self) -> Cost {
        self.effects.iter().map(|effect| effect.cost).sum()
    }

    pub fn effect(&self, target: &Term) -> Option<&Effect> {
        self.effects.iter().find(|effect| effect.target == *target)
    }

    /// The effect on the whole variable that a place is part of.
    fn whole_effect(&self, target: &Term) -> Option<&Effect> {
        let root = place::root(target)?;
        self.effects.iter().find(|effect| effect.target.as_var() == Some(root))
    }

    /// The formula for a place, which is silence if no member speaks of it.
    pub fn formula(&self, target: &Term, observation: &Observation<'_>) -> Option<Term> {
        let silence = || {
            effect::silence(target, observation.setting())
                .filter(|_| !self.tabled.contains(target))
                .cloned()
        };
        let within_whole = || {
            let whole = self.whole_effect(target)?;
            Some(place::replace(target, &|part| {
                (*part == whole.target).then(|| whole.formula.clone())
            }))
        };
        self.effect(target)
            .map(|effect| effect.formula.clone())
            .or_else(within_whole)
            .or_else(silence)
    }

    /// The places that it does not leave to silence.
    fn altered(&self, any: &Observation<'_>) -> impl Iterator<Item = &Term> {
        let altering = |effect: &&Effect| {
            Some(&effect.formula) != effect::silence(&effect.target, any.setting())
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
            && self
                .constraints
                .iter()
                .all(|clause| observation.value(&clause.term) != Some(Value::Bool(false)))
    }

    /// Whether it explains an observation of another behaviour, and may be extended to it.
    pub fn admits(&self, observation: &Observation<'_>, all: &[Observation<'_>]) -> bool {
        let is_occasion = |target: &Term| {
            self.members.iter().any(|&at| merge::is_occasion(&all[at], observation, target))
        };
        self.explains(observation)
            && !self
                .altered(observation)
                .filter(|target| !observation.targets().contains(target))
                .any(is_occasion)
    }

    /// Whether the effects make a predicate on the results true for the observed call.
    pub fn meets(&self, predicate: &Term, observation: &Observation<'_>) -> bool {
        let before = place::replace(predicate, &|part| {
            Some(
                self.effects
                    .iter()
                    .find(|effect| place::after(&effect.target) == *part)?
                    .formula
                    .clone(),
            )
        });
        !before.mentions(&Name::is_result) && observation.before.holds(&before) == Some(true)
    }
}

pub fn group(
    observations: &mut [Observation<'_>],
    budget: &Budget,
) -> Result<Vec<Behaviour>, Vec<Diagnostic>> {
    conflict::same_situation(observations)?;
    stated::generalise_repeated_inputs(observations);
    stated::join_stated_cases(observations, budget);
    let all = &*observations;
    let mut behaviours: Vec<Behaviour> = Vec::new();
    // Where the behaviour of each stated rule is, which its examples try first.
    let mut homes: FxHashMap<context::Key, usize> = FxHashMap::default();
    for unit in units(all) {
        let (earlier, context) = (behaviours.len(), &all[unit[0]].context);
        let rule = context::terms(context).any(context::is_rule).then(|| context::key(context));
        for piece in explain(unit, all, budget).map_err(|error| vec![error])? {
            let home = rule.as_ref().and_then(|rule| homes.get(rule).copied());
            let joined = home.into_iter().chain(0..behaviours.len()).find_map(|at| {
                // A new formula for two bands would only bridge the band between them by chance.
                let may_refit = at < earlier;
                Some((at, merge::merge(&behaviours[at], &piece, may_refit, all, budget)?))
            });
            let at = joined.as_ref().map_or(behaviours.len(), |(at, _)| *at);
            homes.extend(rule.clone().filter(|_| home.is_none()).map(|rule| (rule, at)));
            match joined {
                Some((_, merged)) => behaviours[at] = merged,
                None => behaviours.push(piece),
            }
        }
    }
    let successes = behaviours.iter_mut().filter(|behaviour| behaviour.refusal.is_none());
    for mut bands in successes.grouped_by(|it| context::key(&all[it.members[0]].context)) {
        if let [behaviour] = &mut bands[..] {
            let restated = restated_targets(behaviour, all);
            behaviour.effects.retain(|effect| !restated.contains(&effect.target));
            behaviour.tabled.extend(restated);
        }
    }
    for behaviour in &behaviours {
        conflict::tabled_individuals(behaviour, all).map_err(|error| vec![error])?;
    }
    for Behaviour { effects, members, .. } in &mut behaviours {
        for effect in effects.iter_mut().filter(|effect| effect.formula != effect.target) {
            effect.inferred |= silent_example(effect, members, all).is_some();
        }
    }
    Ok(behaviours)
}

/// The places whose formula merely restates a lone example: it has a made-up number, while numbers
/// that the example does give go unused. "Pay 25, get 4 back" does not mean that the change is 4.
fn restated_targets(behaviour: &Behaviour, all: &[Observation<'_>]) -> Vec<Term> {
    let first = &all[behaviour.members[0]];
    if !behaviour.members.iter().all(|&at| all[at].equations().eq(first.equations())) {
        return Vec::new();
    }
    let formulas = || {
        behaviour.effects.iter().map(|effect| &effect.formula).chain(context::terms(&first.context))
    };
    let is_used = |number: &&Term| {
        behaviour.effect(number).is_some()
            || formulas().any(|formula| formula.any(&mut |part| part == *number))
    };
    let unused = first.numbers.iter().filter(|number| !is_used(number)).collect_vec();
    let may_matter = |effect: &&Effect| {
        effect.fitted
            && unused.iter().any(|number| {
                number.as_var().is_some_and(|name| name.is_input())
                    || place::is_literal(&effect.formula)
                        && effect.target.mentions(&|name| name.is_output())
            })
    };
    behaviour.effects.iter().filter(may_matter).map(|effect| effect.target.clone()).collect()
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
    let mut units = (0..all.len()).grouped_by(|&at| {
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
    units.sort_by_key(|unit| all[unit[0]].changes.is_empty());
    units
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
    pieces.map_or_else(|| conflict::uneven_examples(&whole, all).map(|()| vec![whole]), Ok)
}

/// An observation's context, without the word inputs that the behaviour's effects explain.
pub fn general_clauses<'o>(
    observation: &'o Observation<'_>,
    behaviour: &Behaviour,
) -> impl Iterator<Item = &'o Clause> {
    let explained = |clause: &Clause| {
        let input = Some(&clause.term)
            .filter(|term| term.mentions(&Name::is_input))
            .and_then(|term| place::valued(term)?.0.as_var())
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
    observation.context.iter().filter(move |clause| !explained(clause))
}
