//! Reports scenarios that no specification can satisfy together.

use std::hash::Hash;

use gherkinz_diagnostic::Diagnostic;
use gherkinz_z::Term;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::alike::Alike;
use crate::behaviour::Behaviour;
use crate::budget::Budget;
use crate::evidence::{Observation, Seen};
use crate::{context, effect, place};

/// Finds calls that start alike and end differently.
pub fn same_situation(all: &[Observation<'_>]) -> Result<(), Vec<Diagnostic>> {
    let mut places = FxHashMap::with_capacity_and_hasher(all.len(), FxBuildHasher);
    let mut situations: Vec<SmallVec<&Observation<'_>, 1>> = Vec::with_capacity(all.len());
    let (mut errors, mut previous) = (Vec::new(), None);
    for observation in all {
        let at = *places.entry(situation_key(observation)).or_insert(situations.len());
        situations.resize_with(situations.len().max(at + 1), SmallVec::new);
        if let Some((last, _)) = previous.replace((observation, at)).filter(|(_, same)| *same == at)
        {
            errors.extend(unexplained_repeat(last, observation));
        }
        let alike = &mut situations[at];
        match alike
            .iter()
            .find(|earlier| observation.bystanders.is_empty() && differ(earlier, observation))
        {
            Some(earlier) => errors.push(between(earlier, observation)),
            None if alike.iter().any(|earlier| {
                observation.targets().all(|target| earlier.targets().contains(target))
            }) => {}
            None => alike.push(observation),
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// All that a call starts from.
fn situation_key<'o>(observation: &'o Observation<'_>) -> impl Hash + Eq + 'o {
    let mut numbers: SmallVec<_, 3> =
        observation.numbers.iter().map(|place| (place, observation.number(place))).collect();
    numbers.sort_unstable();
    let facts = observation.before.facts();
    let collections =
        facts.filter(|fact| !fact.is_simple() || place::is_collection(fact.place.ty()));
    (
        context::key(&observation.context),
        numbers,
        collections.map(|fact| &fact.value).collect_vec(),
        observation.bystanders.len(),
        observation.call.otherwise,
    )
}

/// A scenario that repeats a call from the same state, and only then reports something, counts on
/// state that no step mentions. The first call must not be given that result.
fn unexplained_repeat(earlier: &Observation<'_>, later: &Observation<'_>) -> Option<Diagnostic> {
    let is_news =
        |seen: &&Seen| later.alters(&seen.target) && !earlier.targets().contains(&seen.target);
    let news = later.results.iter().find(is_news).filter(|_| earlier.scenario == later.scenario)?;
    let error = Diagnostic::error(format!(
        "nothing tells the two calls of {} in \"{}\" apart",
        later.call.operation, later.heading.title
    ));
    Some(
        error
            .at(news.span, "this follows only the second")
            .at(earlier.call.span, "as far as the steps say, this changes nothing")
            .hint("add a `Then` step that says what the first call changes, such as a count"),
    )
}

fn differ(one: &Observation<'_>, other: &Observation<'_>) -> bool {
    one.refusal != other.refusal || disputed(one, other).is_some()
}

fn disputed<'o>(one: &'o Observation<'_>, other: &Observation<'_>) -> Option<&'o Term> {
    one.targets().find(|target| match (one.after(target), other.after(target)) {
        (Some(mine), Some(theirs)) => mine != theirs,
        _ => one
            .change(target)
            .zip(other.change(target))
            .is_some_and(|(mine, theirs)| mine.formula != theirs.formula),
    })
}

/// Shows two calls that may be made in one situation and must end differently.
pub fn between(one: &Observation<'_>, other: &Observation<'_>) -> Diagnostic {
    let (one, other) = if one.span() <= other.span() { (one, other) } else { (other, one) };
    let shared = || one.targets().find(|target| other.targets().contains(target));
    let target = disputed(one, other).or_else(shared);
    let message = match one.heading.span == other.heading.span {
        true => format!(
            "\"{}\" gives two results for one call of {}",
            one.heading.title, one.call.operation
        ),
        false => format!(
            "\"{}\" and \"{}\" give different results for one call of {}",
            one.heading.title, other.heading.title, one.call.operation
        ),
    };
    let mut conflict = Diagnostic::finding(message);
    for observation in [one, other] {
        let target = target.or_else(|| observation.targets().next());
        let result = target.and_then(|target| {
            Some((
                target,
                observation
                    .change(target)
                    .map(|change| change.span)
                    .or(observation.result(target).map(|seen| seen.span))?,
            ))
        });
        let last_step = (observation.call.keeps_the_rest)
            .or(observation.call.expected.last().map(|step| step.span))
            .unwrap_or(observation.call.span);
        let (span, text) = match (&observation.refusal, result) {
            (Some(reason), _) if one.refusal != other.refusal => {
                (last_step, format!("here the outcome is `{}`", reason.shown()))
            }
            (_, Some((target, span))) => (span, format!("here {}", ending(observation, target))),
            (_, None) => (last_step, "here it succeeds".to_owned()),
        };
        let start = if observation.heading.row.is_some() {
            observation.span()
        } else {
            observation.heading.span
        };
        conflict = conflict.at(span, text).at(start, format!("from {}", situation(observation)));
    }
    if let Some(overlap) = overlap(one, other) {
        conflict = conflict.hint(format!("both apply where {overlap}"));
    }
    conflict.hint("correct one of them, or add the `Given` that tells them apart; a catch-all scenario can say `Given no other scenario applies`")
}

fn ending(observation: &Observation<'_>, target: &Term) -> String {
    let value = observation
        .after(target)
        .map(|value| observation.setting().world.literal(&value, target.ty()));
    let formula = value.or_else(|| observation.change(target).map(|change| change.formula.clone()));
    formula.map_or_else(String::new, |formula| {
        place::has_value(&place::after(target), &formula).shown()
    })
}

fn facts(observation: &Observation<'_>) -> Vec<Term> {
    context::terms(&observation.context).cloned().chain(observation.equations()).collect()
}

fn situation(observation: &Observation<'_>) -> String {
    Some(facts(observation).iter().map(Term::shown).join(", "))
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| "any state".to_owned())
}

/// Values at which two stated rules overlap.
fn overlap(one: &Observation<'_>, other: &Observation<'_>) -> Option<String> {
    let both = facts(one).into_iter().chain(facts(other)).distinct().collect_vec();
    both.iter().find(|term| context::is_rule(term))?;
    let setting = one.setting();
    let witness = setting.witness(both).filter(|witness| !witness.is_empty())?;
    let values = witness.iter().filter_map(|(name, value)| {
        Some(format!(
            "{name} = {}",
            setting.world.literal(value, &setting.noun(name)?.variable.ty).shown()
        ))
    });
    Some(values.format(", ").to_string())
}

/// An example that breaks the rule of its fellows only because it omits a number that the rule
/// reads is incomplete. It is not a case of its own.
pub fn missing_given(
    whole: &Behaviour,
    target: &Term,
    all: &[Observation<'_>],
    budget: &Budget,
) -> Result<(), Diagnostic> {
    let members =
        whole.members.iter().map(|&at| &all[at]).filter(|member| member.after(target).is_some());
    let most = members.clone().map(|member| member.numbers.len()).max().unwrap_or(0);
    let (complete, partial): (Vec<_>, Vec<_>) =
        members.partition(|member| member.numbers.len() == most);
    let Some(rule) = partial.first().and_then(|_| effect::fit(target, &complete, budget)) else {
        return Ok(());
    };
    let incomplete = partial
        .iter()
        .filter(|member| !effect::explains(&rule.formula, target, member))
        .find_map(|member| {
            let read = |quantity: &&Term| rule.formula.any(&mut |part| part == *quantity);
            Some((
                member,
                complete[0]
                    .numbers
                    .iter()
                    .filter(read)
                    .find(|quantity| member.number(quantity).is_none())?,
            ))
        });
    let Some((member, quantity)) = incomplete else { return Ok(()) };
    let phrase = member.setting().phrase(quantity);
    Err(Diagnostic::error(format!(
        "\"{}\" does not say what the {phrase} is at the start",
        member.heading.title
    ))
    .at(member.span(), format!("here {}", ending(member, target)))
    .at(
        complete[0].span(),
        format!("this suggests {}", Term::equal(place::after(target), rule.formula).shown()),
    )
    .hint(format!("add `Given the {phrase} is …`")))
}

/// Examples that follow no rule are kept as a table, which needs them to give the same numbers.
pub fn uneven_examples(behaviour: &Behaviour, all: &[Observation<'_>]) -> Result<(), Diagnostic> {
    let first = &all[behaviour.members[0]];
    let is_uneven =
        |other: &&Observation<'_>| other.numbers.iter().sorted().ne(first.numbers.iter().sorted());
    let uneven =
        behaviour.tabled.first().zip(behaviour.members.iter().map(|&at| &all[at]).find(is_uneven));
    let Some((target, other)) = uneven else { return Ok(()) };
    Err(Diagnostic::error(format!(
        "no rule was found for the {} in {}",
        first.setting().phrase(target),
        first.call.operation
    ))
    .at(first.span(), format!("this starts from {}", situation(first)))
    .at(other.span(), format!("this gives other numbers: {}", situation(other)))
    .hint("state the rule in a `Then` step, or give the same numbers in every example"))
}

/// A table cannot name individuals either, since a given set has no named members.
pub fn tabled_individuals(
    behaviour: &Behaviour,
    all: &[Observation<'_>],
) -> Result<(), Diagnostic> {
    let members = behaviour.members.iter().map(|&at| &all[at]);
    let named = behaviour.tabled.iter().cartesian_product(members).find_map(|(target, member)| {
        let (setting, seen) = (member.setting(), member.result(target)?);
        let names = setting.names_individual(&setting.world.literal(&seen.value, target.ty()));
        names.then_some((setting.phrase(target), member, seen.span))
    });
    let Some((phrase, member, step)) = named else { return Ok(()) };
    Err(Diagnostic::error(format!(
        "no rule was found for the {phrase} in {}",
        member.call.operation
    ))
    .at(step, "nothing says how the operation picks these")
    .hint(format!(
        "say in a `Given` what the {phrase} is at the start, or state the rule in a `Then` step"
    )))
}
