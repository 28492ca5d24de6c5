//! Comparisons with a number: one that a title states, or else one made up to fit the examples.

use gherkinz_bind::Divide;
use gherkinz_z::{Op, Term};
use itertools::Itertools;

use super::{AGAINST_LIMIT, Column, LOWER_BOUND, Proposer};
use crate::cost::{self, Cost};
use crate::guard::clues::is_about_an_edge;
use crate::guard::quantities::{declared_bounds, unlimited};
use crate::{effect, place};

/// A title's number loses to a constant, which the team would want to see by its name.
const STATED: Cost = 24;
const THRESHOLD: Cost = 32;
const EXACT_VALUE: Cost = 58;
const OF_STATE: Cost = 3;

impl Proposer<'_, '_> {
    /// 1 if the operation counts a quantity up by one, and -1 if it counts it down.
    fn way_of_counting(&self, quantity: &Term) -> Option<i128> {
        let effects = self.separator.behaviours.iter().filter_map(|it| it.effect(quantity));
        let mut ways = effects.filter_map(|effect| match unlimited(&effect.formula).as_op()? {
            (op @ (Op::Add | Op::Sub), [own, by]) if own == quantity && by.as_int() == Some(1) => {
                Some(if op == Op::Add { 1 } else { -1 })
            }
            _ => None,
        });
        ways.all_equal_value().ok()
    }

    /// One-sided tests against a number. The boundary lies at the success nearest to a refusal.
    pub fn thresholds(&mut self, column: &Column) {
        let (members, opponents) = column.values.split_at(self.members);
        let setting = self.rows[0].setting();
        let discount = self.description.discount(&column.term, setting) / 2;
        let way = self.way_of_counting(&column.term);
        for (sign, strict, inclusive) in [(1, Op::Gt, Op::Ge), (-1, Op::Lt, Op::Le)] {
            let Some(theirs) = opponents.iter().flatten().map(|value| sign * value).max() else {
                continue;
            };
            let Some(mine) = members
                .iter()
                .flatten()
                .map(|value| sign * value)
                .filter(|value| *value > theirs)
                .min()
            else {
                continue;
            };
            let is_edge = |value: i128| {
                let mut examples = self.rows.iter().zip(&*column.values);
                examples
                    .any(|(row, own)| *own == Some(sign * value) && is_about_an_edge(row, value))
            };
            let beyond_theirs = match self.refused {
                _ if mine == theirs + 1 => {
                    cost::literal(theirs) < cost::literal(mine) + if self.refused.0 { 9 } else { 0 }
                }
                _ if is_edge(theirs) != is_edge(mine) => is_edge(theirs),
                (true, false) => true,
                (false, true) => false,
                // Something happens when a count gets there: the minute rolls over at 59.
                _ if way.is_some() => way != Some(sign),
                // A round example is likely the limit itself. Failing that, the exception reaches no further than it is shown.
                _ => {
                    let roundness = |value: i128| {
                        if value != 0 && value % 5 == 0 { cost::literal(value) } else { Cost::MAX }
                    };
                    (roundness(theirs), self.is_exception) < (roundness(mine), true)
                }
            };
            let (op, limit) = if beyond_theirs { (strict, theirs) } else { (inclusive, mine) };
            let lower = (sign < 0) != (self.refused == (false, true));
            let is_state = place::classify(&column.term).is_some()
                && place::root(&column.term).is_some_and(|root| !root.is_input());
            let subject = if is_state { OF_STATE } else { 0 };
            let cost = THRESHOLD + subject + if lower { LOWER_BOUND } else { 0 } - discount;
            self.against(column, op, sign * limit, cost);
            for bound in declared_bounds(&column.term, self.rows[0])
                .filter(|bound| (theirs..mine).contains(&(sign * bound)))
            {
                self.against(column, strict, bound, AGAINST_LIMIT);
            }
            for (divide, limit) in self.limits_on(column) {
                let is_theirs = (divide == Divide::Above) == (sign > 0);
                let last_of_theirs = sign * limit - i128::from(!is_theirs);
                if divide != Divide::Multiples && (theirs..mine).contains(&last_of_theirs) {
                    let op = if is_theirs { strict } else { inclusive };
                    self.against(column, op, limit, STATED + subject);
                }
            }
        }
    }

    fn limits_on(&self, column: &Column) -> Vec<(Divide, i128)> {
        let unit = || self.rows[0].setting().unit(unlimited(&effect::summands(&column.term)[0].0));
        let limits = self.separator.stated_limits.iter();
        limits.filter_map(|(divide, limit)| Some((*divide, unit().count(limit)?.into()))).collect()
    }

    pub fn multiples(&mut self, column: &Column) {
        for (divide, factor) in self.limits_on(column) {
            if let (Divide::Multiples, Ok(factor @ 2..)) = (divide, i64::try_from(factor)) {
                let rest = self.column(Term::binary(&column.term, Op::Mod, &Term::int(factor)), 0);
                self.against(&rest, Op::Eq, 0, STATED);
                self.against(&rest, Op::Neq, 0, STATED);
            }
        }
    }

    pub fn exact_values(&mut self, column: &Column) {
        let (members, opponents) = column.values.split_at(self.members);
        for (op, side) in [(Op::Eq, members), (Op::Neq, opponents)] {
            if let Ok(Some(value)) = side.iter().all_equal_value() {
                self.against(column, op, *value, EXACT_VALUE);
            }
        }
    }

    pub fn against(&mut self, column: &Column, op: Op, value: i128, cost: Cost) {
        if let Ok(number) = i64::try_from(value) {
            let literal = Column {
                term: Term::int(number),
                values: std::iter::repeat_n(Some(value), self.rows.len()).collect(),
                cost: 0,
            };
            self.compare(column, op, &literal, cost, false);
        }
    }
}
