//! Chooses the quantities that a numeric effect may read, and what each costs.

use gherkinz_engine::Value;
use gherkinz_z::{Name, Op, Term, Type};
use itertools::Itertools;

use super::arithmetic::{Column, Problem};
use crate::alike::Alike;
use crate::cost::Cost;
use crate::evidence::Observation;
use crate::place;

const MOST_QUANTITIES: usize = 10;
/// Reading the old value of what the operation's name says is replaced.
const REPLACED: Cost = 5;
const INPUT: Cost = 10;
const CONSTANT: Cost = 12;
/// Among more constants than this, some sum or product of them gives any number by chance.
const FEW_CONSTANTS: usize = 5;
/// One of those, unless it has a word in common with the result.
const ONE_OF_MANY: Cost = 22;
const OTHER_STATE: Cost = 23;
/// An output is computed from the state as readily as from the inputs.
const STATE_FOR_OUTPUT: Cost = 13;
const LEFT_OUT: Cost = 26;
pub const OTHER_UNIT: Cost = 25;
/// Authors often give a unit on one side only. This still loses to counting by one.
const UNSAID_UNIT: Cost = 11;
const FORGETTING: Cost = 15;

/// Verbs whose usual meaning is to replace a value, not to build on it.
const REPLACING_VERBS: [&str; 9] =
    ["Set", "Reset", "Clear", "Empty", "Select", "Choose", "Assign", "Change", "Update"];

pub fn replaces(operation: Name) -> bool {
    let mut rests = REPLACING_VERBS.iter().filter_map(|verb| operation.as_str().strip_prefix(verb));
    rests.any(|rest| !rest.starts_with(char::is_lowercase))
}

pub fn problem(target: &Term, observations: &[&Observation<'_>]) -> Problem {
    let first = observations[0];
    let setting = first.setting();
    let is_output = target.as_var().is_some_and(Name::is_output);
    let replaces = replaces(first.call.operation);
    let known =
        observations.iter().flat_map(|observation| &observation.numbers).distinct().cloned();
    let is_constant = |term: &Term| place::root(term).is_some_and(|it| setting.is_constant(it));
    let constants = constants(first);
    let are_many = constants.len() > FEW_CONSTANTS;
    let terms =
        (!is_output).then(|| target.clone()).into_iter().chain(known).chain(constants).distinct();
    let mut columns = terms
        .filter_map(|term| {
            let own = term == *target;
            let value = |observation: &&Observation<'_>| {
                let assumed = || {
                    observation
                        .assumed_value(&term)
                        .or_else(|| from_zero(&term, target, observation))?
                        .as_int()
                };
                observation.number(&term).or_else(assumed).map(i128::from)
            };
            let values = observations.iter().map(value).collect::<Option<Vec<_>>>()?;
            let root = place::root(&term)?;
            let cost = match () {
                () if own && replaces => REPLACED,
                () if own => 0,
                () if root.is_input() => INPUT,
                () if setting.is_constant(root)
                    && are_many
                    && !setting.share_a_word(&term, target) =>
                {
                    ONE_OF_MANY
                }
                () if setting.is_constant(root) => CONSTANT,
                () if is_output => STATE_FOR_OUTPUT,
                () => OTHER_STATE,
            };
            // A result that differs from the declared initial value is worked out from it.
            let moves = |observation: &Observation<'_>| {
                own && observation
                    .assumed_value(&term)
                    .is_some_and(|start| Some(start) != observation.after(target))
            };
            let given = observations
                .iter()
                .any(|observation| observation.number(&term).is_some() || moves(observation));
            let mismatch = match (setting.unit(&term), setting.unit(target)) {
                (one, other) if one == other => 0,
                (one, other)
                    if one.decimals == other.decimals
                        && (one.name.is_none() || other.name.is_none()) =>
                {
                    UNSAID_UNIT
                }
                _ => OTHER_UNIT,
            };
            Some(Column {
                cost: cost + if given { 0 } else { LEFT_OUT },
                mismatch,
                own,
                values,
                term,
            })
        })
        .collect_vec();
    // A constant that is left out can be written as its value, but nothing stands in for a variable.
    columns.sort_by_key(|it| (!it.own, is_constant(&it.term), it.cost + it.mismatch));
    columns.truncate(MOST_QUANTITIES);
    columns.sort_by_key(|column| (!column.own, column.cost));

    let result = |row: usize| {
        observations[row].after(target).and_then(|value| value.as_int()).map_or(0, i128::from)
    };
    let row =
        |row: usize| (result(row), columns.iter().map(|column| column.values[row]).collect_vec());
    let distinct = (0..observations.len()).distinct_by(|&at| row(at)).collect_vec();
    for column in &mut columns {
        column.values = distinct.iter().map(|&row| column.values[row]).collect();
    }
    let decimals =
        columns.iter().filter_map(|column| Some(setting.noun_of(&column.term)?.unit.decimals));
    let scales = decimals
        .flat_map(|decimals| [decimals, decimals + 2])
        .chain([2])
        .filter(|power| (1..=18).contains(power));
    let is_hourly = |column: &Column| {
        setting
            .unit(&column.term)
            .name
            .as_deref()
            .is_some_and(|name| name.ends_with("/h") || name == "mph")
    };
    let minutes = columns.iter().any(is_hourly).then_some(60);
    let has_own = columns.first().is_some_and(|column| column.own && column.cost == 0);
    let percentages = columns.iter().filter_map(|column| {
        Some((column.term.clone(), setting.hundred_percent(&column.term)?.into()))
    });
    let pairs = (0..columns.len()).array_combinations();
    let alike = pairs.filter(|&[one, other]| {
        let (one, other) = (&columns[one].term, &columns[other].term);
        setting.are_alike(one, other) && !(is_constant(one) && is_constant(other))
    });
    Problem {
        alike: alike.collect(),
        percentages: percentages.collect(),
        results: distinct.into_iter().map(result).collect(),
        forgetting: if has_own { FORGETTING } else { 0 },
        scales: scales.distinct().map(|power| 10_i128.pow(power)).chain(minutes).collect(),
        columns,
    }
}

/// The named numbers at hand: constants, and constant tables looked up by an input or a word.
pub fn constants(observation: &Observation<'_>) -> Vec<Term> {
    let constants = observation.setting().constants_near(observation.call.span.file);
    constants
        .flat_map(|constant| match constant.ty().sides() {
            Some((domain, Type::Int)) => (observation.before.facts())
                .filter(|fact| fact.place.ty() == domain && fact.place.as_var().is_some())
                .map(|fact| Term::op(Op::Apply, [constant.clone(), fact.place.clone()]))
                .collect(),
            _ => Vec::from_iter((*constant.ty() == Type::Int).then_some(constant)),
        })
        .collect()
}

/// The formula's value where the scenario never says what the number it changes was before, and no
/// `@initial` does either, so that it can only have meant to start from nothing.
pub fn from_zero(formula: &Term, target: &Term, observation: &Observation<'_>) -> Option<Value> {
    let name = target.as_var().filter(|name| *target.ty() == Type::Int && !name.is_output())?;
    let unsaid = observation.before.may_assume(name) && observation.assumed_value(target).is_none();
    unsaid.then(|| {
        observation.assumed_value(
            &formula.substitute(&|variable| (variable.name == name).then(|| Term::int(0))),
        )
    })?
}
