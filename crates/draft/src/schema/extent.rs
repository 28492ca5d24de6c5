//! How far each number ranges in the scenarios, from which input ranges and `Scope` follow.

use gherkinz_engine::Value;
use gherkinz_z::{Name, Op, Term, Type};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::init::Start;
use crate::alike::Alike;
use crate::evidence::Observation;
use crate::learn::Learnt;
use crate::setting::Setting;
use crate::{context, place};

/// The least reach of a range, so that there is something to search.
const LEAST_REACH: i64 = 5;
const LEAST_LENGTH: usize = 3;

#[derive(Default)]
pub struct Extents {
    seen: FxHashMap<Name, (i64, i64)>,
    /// The longest listing of each collection.
    lengths: FxHashMap<Name, usize>,
    /// The stated rules, which are covered last.
    rules: Vec<Term>,
}

/// ℕ, or ℤ if the numbers go below zero.
pub fn numbers_from(low: i64) -> Term {
    if low < 0 { Term::carrier(Type::Int) } else { Term::op(Op::Nat, []) }
}

impl Extents {
    /// Covers the values in the examples.
    pub fn seen_in(operations: &[Learnt<'_>]) -> Self {
        let observations = operations.par_iter().flat_map(|operation| &operation.observations);
        observations.fold(Extents::default, Extents::with).reduce(Extents::default, Extents::joined)
    }

    fn with(mut self, observation: &Observation<'_>) -> Self {
        observation.before.facts().for_each(|fact| self.see(&fact.place, &fact.value));
        for target in observation.targets() {
            observation.after(target).iter().for_each(|value| self.see(target, value));
        }
        let stated =
            context::terms(&observation.context).chain(context::terms(&observation.constraints));
        self.rules.extend(stated.filter(|term| context::is_rule(term)).cloned());
        self
    }

    fn joined(mut self, other: Self) -> Self {
        for (name, (low, high)) in other.seen {
            [low, high].into_iter().for_each(|end| self.widen(name, &Value::Int(end)));
        }
        other.lengths.into_iter().for_each(|(name, length)| self.lengthen(name, length));
        self.rules.extend(other.rules);
        self
    }

    /// Covers the start, the declared sets, the constants and the stated rules too.
    pub fn completed(self, setting: &Setting<'_>, start: &[Start]) -> Self {
        let mut extents = self;
        for (variable, value) in start.iter().filter_map(|line| line.term.as_binary(Op::Eq)) {
            setting.constant(value).iter().for_each(|value| extents.see(variable, value));
        }
        for noun in &setting.model.state {
            let ends = noun
                .set
                .iter()
                .filter_map(|set| set.as_binary(Op::Upto))
                .flat_map(|(low, high)| [low, high]);
            ends.filter_map(|end| setting.constant(end))
                .for_each(|end| extents.see(&noun.variable.term(), &end));
        }
        setting.world.constants.iter().for_each(|(name, value)| extents.widen(name, value));

        let declared =
            setting.model.declarations.iter().map(|declaration| &declaration.condition.term);
        let stated = std::mem::take(&mut extents.rules);
        let rules = stated.iter().chain(declared.filter(|term| context::is_rule(term))).distinct();
        // An input may be compared with state that another rule pushes up, so inputs come last.
        for rule in rules.sorted_by_key(|rule| rule.mentions(&Name::is_input)) {
            let (names, ends) = extents.reach_of(rule, setting);
            names
                .into_iter()
                .cartesian_product(ends)
                .for_each(|(name, end)| extents.widen(name, &Value::Int(end)));
        }
        extents
    }

    /// The variables of a stated rule, and how far they must range for it to go either way.
    fn reach_of(&self, rule: &Term, setting: &Setting<'_>) -> (Vec<Name>, [i64; 2]) {
        let names =
            rule.free_names().into_iter().map(|name| name.unprimed().unwrap_or(name)).collect_vec();
        let has_input = names.iter().any(|name| name.is_input());
        let (varying, limits): (Vec<Name>, Vec<Name>) = names
            .iter()
            .partition(|name| !setting.is_constant(**name) && name.is_input() == has_input);
        let (mut low, mut high) =
            (0, limits.iter().filter_map(|name| Some(self.seen.get(name)?.1)).max().unwrap_or(0));
        rule.any(&mut |part| {
            if let Some(value) = part.as_int() {
                (low, high) = (low.min(value), high.max(value));
            }
            false
        });
        (varying, [if low < 0 { low.saturating_sub(1) } else { 0 }, high.saturating_add(1)])
    }

    fn see(&mut self, place: &Term, value: &Value) {
        if let Some(name) = place::root(place).filter(|_| place::classify(place).is_some()) {
            self.widen(name, value);
            if let Some(members) = value.as_set() {
                self.lengthen(name, members.len());
            }
        }
    }

    fn lengthen(&mut self, name: Name, length: usize) {
        let longest = self.lengths.entry(name).or_default();
        *longest = length.max(*longest);
    }

    fn widen(&mut self, name: Name, value: &Value) {
        match value {
            Value::Int(number) => {
                let (low, high) = self.seen.entry(name).or_insert((*number, *number));
                (*low, *high) = ((*low).min(*number), (*high).max(*number));
            }
            Value::Set(parts) | Value::Tuple(parts) => {
                parts.iter().for_each(|part| self.widen(name, part))
            }
            Value::Bool(_) | Value::Atom(_) | Value::Variant(..) => {}
        }
    }

    /// A round range that covers all that was seen, so that a new example seldom moves it.
    pub fn range(&self, name: Name) -> (i64, i64) {
        let (low, high) = self.seen.get(&name).copied().unwrap_or_default();
        (if low < 0 { -round_up(low.saturating_neg()) } else { 0 }, round_up(high))
    }

    pub fn longest(&self, name: Name) -> i64 {
        self.lengths.get(&name).copied().unwrap_or(0).max(LEAST_LENGTH) as i64
    }
}

/// The least of 5, 10, 20, 50, 100, … that is not below the value.
pub fn round_up(value: i64) -> i64 {
    let powers = std::iter::successors(Some(1_i64), |power| power.checked_mul(10));
    let mut rounds = powers.flat_map(|power| [1, 2, 5].map(|digit| digit * power));
    rounds.find(|round| *round >= value.max(LEAST_REACH)).unwrap_or(i64::MAX)
}
