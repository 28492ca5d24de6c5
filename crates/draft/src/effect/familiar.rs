//! Rules that examples show so often that they cost less than their parts would.

use gherkinz_z::{Op, Term};
use itertools::Itertools;

use super::arithmetic::{Formula, Problem, sum};
use crate::cost::{self, Cost};
use crate::place;
use crate::setting::Setting;

/// Dearer than counting by one, and cheaper than adding any other made-up number.
const LANDMARK: Cost = 22;
/// Just cheaper than a reset to 0, which "1 becomes 0, and 0 stays 0" would fit too.
const COUNT_TO_A_STOP: Cost = 21;
const STOP_IS_SHOWN: Cost = 8;

/// Values that are no made-up numbers for a place: a tank is filled to the top of its declared
/// range, and a counter goes back to where it starts.
pub fn landmarks(target: &Term, setting: &Setting<'_>) -> impl Iterator<Item = Formula> {
    let name = target.as_var().filter(|name| !name.is_output());
    let range = name.and_then(|name| setting.noun(name)?.set.as_ref()?.as_binary(Op::Upto));
    let start = name.and_then(|name| setting.starting_number(name)).filter(|start| *start != 0);
    let values = range.map(|(_, top)| top.clone()).into_iter().chain(start.map(Term::int));
    values.map(|term| Formula { term, cost: LANDMARK, literals: 0 })
}

/// A fixed step up to a stop, or down to one, where an example stays at the stop and the examples
/// differ in nothing else: the volume goes from 5 to 6, and from 10 to 10.
pub fn step_to_a_stop(problem: &Problem) -> Option<Formula> {
    let (own, others) = problem.columns.split_first().filter(|(first, _)| first.own)?;
    let moves = own.values.iter().zip(&problem.results).map(|(before, after)| after - before);
    let idle = moves.clone().position(|by| by == 0)?;
    let step = moves.filter(|by| *by != 0).all_equal_value().ok()?;
    let stop = problem.results[idle];
    let is_by_one = step.abs() == 1;
    let is_usual = is_by_one || step > 0 || stop == 0;
    if !is_usual || !others.iter().all(|other| other.values.iter().all_equal()) {
        return None;
    }
    let named = others.iter().find(|other| other.values[0] == stop && other.mismatch == 0);
    let limit = match named.filter(|_| stop != 0) {
        Some(limit) => limit.term.clone(),
        None => Term::int(stop.try_into().ok()?),
    };
    let size = Term::int(step.abs().try_into().ok()?);
    let stepped = sum(vec![(own.term.clone(), false), (size, step < 0)]);
    let op = if step > 0 { Op::Min } else { Op::Max };
    let parts = cost::literal(step) + cost::literal(stop) * 2 / 3 - STOP_IS_SHOWN;
    Some(Formula {
        term: Term::op(op, [place::set_of(vec![stepped, limit])]),
        cost: if is_by_one { COUNT_TO_A_STOP } else { parts },
        literals: 1,
    })
}
