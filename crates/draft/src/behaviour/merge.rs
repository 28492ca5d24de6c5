//! Decides whether two behaviours are one.

use gherkinz_bind::{content_words, same_stem};
use gherkinz_engine::Value;
use gherkinz_z::{Term, Type};
use itertools::Itertools;

use super::{Behaviour, SEPARATION, general_clauses};
use crate::alike::Alike;
use crate::budget::Budget;
use crate::cost::Cost;
use crate::effect::Effect;
use crate::evidence::{Change, Observation};
use crate::{context, effect, place};

/// What one formula may cost extra for contexts that words already tell apart.
const SHARING: Cost = 20;

pub fn merge(
    one: &Behaviour,
    other: &Behaviour,
    may_refit: bool,
    all: &[Observation<'_>],
    budget: &Budget,
) -> Option<Behaviour> {
    let comparable =
        one.refusal == other.refusal && one.tabled.is_empty() && other.tabled.is_empty();
    if !comparable
        || !results_may_agree(one, other, all)
        || state_different_changes(&all[one.members[0]], &all[other.members[0]])
        || are_contrasted(one, other, all)
        || !reaches(one, other, all)
        || !reaches(other, one, all)
    {
        return None;
    }
    let members = one.members.iter().chain(&other.members).copied().sorted().collect_vec();
    if let Some(wider) = [(one, other), (other, one)].into_iter().find(|(wider, narrower)| {
        let keeps_stated = |change: &Change| {
            wider.formula(&change.target, &all[wider.members[0]]).as_ref() == Some(&change.formula)
        };
        narrower
            .members
            .iter()
            .all(|&at| wider.explains(&all[at]) && all[at].changes.iter().all(keeps_stated))
            && narrower.effects.iter().all(|effect| {
                wider.effect(&effect.target).or(wider.whole_effect(&effect.target)).is_some()
            })
    }) {
        return Some(Behaviour { members, ..wider.0.clone() });
    }
    if !may_refit || context::key(&one.constraints) != context::key(&other.constraints) {
        return None;
    }
    let merged = Some(Behaviour::fit(members, all, budget)).filter(|it| it.tabled.is_empty())?;
    let (first, second) = (&all[one.members[0]], &all[other.members[0]]);
    let limit = match context::overlap(&first.context, &second.context, first.setting()) {
        true => one.cost() + other.cost() + SEPARATION,
        false => {
            (one.cost() + other.cost()).min(one.cost().max(other.cost()) + SHARING).max(SHARING)
        }
    };
    (merged.cost() <= limit).then_some(merged)
}

/// A quick test that spares refitting the many pairs that plainly end in different words, or in
/// different numbers with nothing to work them out from.
fn results_may_agree(one: &Behaviour, other: &Behaviour, all: &[Observation<'_>]) -> bool {
    let (first, second) = (&all[one.members[0]], &all[other.members[0]]);
    let may_agree = |Effect { target, formula, .. }: &Effect| {
        let Some(rival) = other.effect(target).filter(|rival| rival.formula != *formula) else {
            return true;
        };
        if *target.ty() != Type::Int {
            return !place::is_literal(formula) || !place::is_literal(&rival.formula);
        }
        let results = first.result(target).zip(second.result(target));
        results.is_none_or(|(mine, theirs)| mine.value == theirs.value)
            || !first.numbers.is_empty()
            || !second.numbers.is_empty()
            || first.setting().has_constant_tables
    };
    one.effects.iter().all(may_agree)
}

/// A stated formula is kept as it is written, so no behaviour has two for one place.
fn state_different_changes(one: &Observation<'_>, other: &Observation<'_>) -> bool {
    (one.changes.iter())
        .any(|mine| other.change(&mine.target).is_some_and(|it| it.formula != mine.formula))
}

/// Whether two examples differ in one number alone, and each reports only what the other does not.
/// The author then shows a contrast, and not two parts of one result.
fn are_contrasted(one: &Behaviour, other: &Behaviour, all: &[Observation<'_>]) -> bool {
    let (first, second) = (&all[one.members[0]], &all[other.members[0]]);
    let is_own_report = |mine: &Behaviour, theirs: &Behaviour| {
        let mut altered = mine.altered(first).peekable();
        altered.peek().is_some()
            && altered.all(|target| *target.ty() != Type::Int && theirs.effect(target).is_none())
    };
    let differing =
        first.numbers.iter().filter(|number| first.number(number) != second.number(number));
    is_own_report(one, other) && is_own_report(other, one) && differing.count() == 1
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
        let speakers = speakers
            .map(|speaker| (general_context(speaker, source), speaker))
            .distinct_by(|(context, _)| context.clone())
            .collect_vec();
        let is_reached = |listener: &Observation<'_>| {
            speakers.iter().any(|(context, speaker)| {
                let excludes_speaker = |term: &Term| {
                    context::is_rule(term) && context::holds_at(speaker, term) == Some(false)
                };
                context::all_hold_at(listener, context)
                    && !context::terms(&listener.context).any(excludes_speaker)
                    && !is_occasion(speaker, listener, target)
            })
        };
        source.refusal.is_none() && silent.members.iter().all(|&at| is_reached(&all[at]))
    })
}

/// Whether an example reports a word for a reason that a silent example with other numbers lacks:
/// its title is about that change, or a number in it runs out, or reaches or lies past a named limit.
pub fn is_occasion(speaker: &Observation<'_>, listener: &Observation<'_>, target: &Term) -> bool {
    let Some(after) = speaker.after(target).filter(|_| matches!(target.ty(), Type::Named(_)))
    else {
        return false;
    };
    let word = content_words(&speaker.setting().world.literal(&after, target.ty()).shown());
    let is_announced = |example: &Observation<'_>| {
        content_words(&example.heading.title)
            .iter()
            .any(|said| word.iter().any(|word| same_stem(said, word)))
    };
    let is_limit = |value: &Value| {
        *value == Value::Int(0)
            || effect::constants(speaker)
                .iter()
                .any(|limit| speaker.value(limit).as_ref() == Some(value))
    };
    let reaches_limit = speaker.numbers.iter().any(|number| {
        let ends = speaker.after(number).zip(listener.after(number));
        speaker.alters(number)
            && ends.is_some_and(|(mine, theirs)| is_limit(&mine) && !is_limit(&theirs))
    });
    let differs = |number: &Term| {
        listener.number(number).is_some_and(|value| Some(value) != speaker.number(number))
    };
    let is_about_it =
        speaker.value(target).is_some() && is_announced(speaker) && !is_announced(listener);
    speaker.numbers.iter().any(differs)
        && (is_about_it || reaches_limit || are_parted_by_a_limit(speaker, listener))
}

/// Whether a number lies on the two sides of a constant that shares its unit or a word of its name.
fn are_parted_by_a_limit(one: &Observation<'_>, other: &Observation<'_>) -> bool {
    let setting = one.setting();
    let limits = effect::constants(one);
    one.numbers.iter().cartesian_product(&limits).any(|(number, limit)| {
        let side =
            |example: &Observation<'_>| Some(example.number(number)? > example.number(limit)?);
        side(one).zip(side(other)).is_some_and(|(mine, theirs)| mine != theirs)
            && setting.same_unit(number, limit)
            && (!setting.unit(number).is_bare() || setting.share_a_word(number, limit))
    })
}

fn general_context(observation: &Observation<'_>, behaviour: &Behaviour) -> Vec<Term> {
    context::sorted(general_clauses(observation, behaviour))
}
