//! Rules that examples show so often that they cost less than their parts would.

use gherkinz_z::{Op, Term};
use itertools::Itertools;

use super::arithmetic::{Column, Formula, Problem, sum};
use crate::cost::{self, Cost};
use crate::place;
use crate::setting::Setting;

/// Dearer than counting by one, and cheaper than adding any other made-up number.
const LANDMARK: Cost = 22;
/// Just cheaper than a reset to 0, which "1 becomes 0, and 0 stays 0" would fit too.
const COUNT_TO_A_STOP: Cost = 21;
const STOP_IS_SHOWN: Cost = 8;
const COPY: Cost = 23;
const TOWARDS: Cost = 30;
const VOTE: Cost = 50;
const WEIGHTS: Cost = 10;

/// Values that are no made-up numbers for a place: a tank is filled to the top of its declared
/// range, and a counter goes back to where it starts.
pub fn landmarks(target: &Term, setting: &Setting<'_>) -> impl Iterator<Item = Formula> {
    let name = target.as_var().filter(|name| !name.is_output());
    let range = name.and_then(|name| setting.noun(name)?.set.as_ref()?.as_binary(Op::Upto));
    let start = name.and_then(|name| setting.starting_number(name)).filter(|start| *start != 0);
    let values = range.map(|(_, top)| top.clone()).into_iter().chain(start.map(Term::int));
    values.map(|term| Formula { term, cost: LANDMARK, literals: 0 })
}

/// A place takes over the value of another of its kind: the last dose time becomes the time.
pub fn copies(problem: &Problem) -> impl Iterator<Item = Formula> {
    let partners = problem.alike.iter().filter(|[one, _]| problem.columns[*one].own);
    let partners = partners.map(|[_, other]| &problem.columns[*other]);
    partners.map(|other| Formula {
        term: other.term.clone(),
        cost: COPY.max(other.cost),
        literals: 0,
    })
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

/// A move towards a goal by no more than a step, where examples fall short of it both ways.
pub fn steps_towards(problem: &Problem) -> Option<Formula> {
    let (own, others) = problem.columns.split_first().filter(|(first, _)| first.own)?;
    let rows = || own.values.iter().zip(&problem.results);
    let step = rows().map(|(before, after)| (after - before).abs()).max()?;
    let is_goal = |goal: &&Column| {
        let rows = || rows().zip(&goal.values);
        goal.mismatch == 0
            && rows().all(|((at, after), goal)| *after == *goal.clamp(&(at - step), &(at + step)))
            && rows().any(|((_, after), goal)| after < goal)
            && rows().any(|((_, after), goal)| after > goal)
    };
    let goal = others.iter().find(is_goal).filter(|_| step != 0)?;
    let named = others.iter().find(|other| other.values.iter().all(|value| *value == step));
    let (size, cost) = match named {
        Some(named) => (named.term.clone(), named.cost),
        None => (Term::int(step.try_into().ok()?), cost::literal(step)),
    };
    let limited = |term: Term, (op, by): (Op, Op)| {
        Term::op(op, [place::set_of(vec![term, Term::binary(&own.term, by, &size)])])
    };
    Some(Formula {
        term: [(Op::Max, Op::Sub), (Op::Min, Op::Add)].into_iter().fold(goal.term.clone(), limited),
        cost: TOWARDS + goal.cost + cost / 2,
        literals: usize::from(named.is_none()),
    })
}

/// The median and the mean of three readings of one thing.
pub fn votes(problem: &Problem) -> impl Iterator<Item = Formula> {
    let triples =
        problem.alike.iter().array_combinations().filter(|[one, other]| one[0] == other[0]);
    triples.flat_map(|[&[a, b], &[_, c]]| {
        let [a, b, c] = [a, b, c].map(|at| problem.columns[at].term.clone());
        let of = |op, one: &Term, other: &Term| {
            Term::op(op, [place::set_of(vec![one.clone(), other.clone()])])
        };
        let median = of(Op::Max, &of(Op::Min, &a, &b), &of(Op::Min, &of(Op::Max, &a, &b), &c));
        let mean = Term::op(Op::Div, [sum(vec![(a, false), (b, false), (c, false)]), Term::int(3)]);
        [median, mean].map(|term| Formula { term, cost: VOTE, literals: 0 })
    })
}

/// So much for each of one thing and so much for each of another, perhaps added to a total.
pub fn weighted_sums(problem: &Problem) -> impl Iterator<Item = Formula> {
    let varying = problem.columns.iter().filter(|it| !it.own && !it.values.iter().all_equal());
    let totals = [None].into_iter().chain(problem.columns.iter().filter(|it| it.own).map(Some));
    let choices = varying.array_combinations().cartesian_product(totals);
    choices.filter_map(|([one, other], total)| {
        let row = |at: usize| {
            let gained = problem.results[at] - total.map_or(0, |total| total.values[at]);
            (one.values[at], other.values[at], gained)
        };
        // Any two rows have some weights, so there must be a third to confirm them.
        let rows =
            (problem.results.len() > 2).then(|| (0..problem.results.len().min(8)).map(row))?;
        let weights = rows.array_combinations().find_map(|[(a, b, r), (c, d, s)]| {
            let cross = |p: i128, q, x: i128, y| p.checked_mul(q)?.checked_sub(x.checked_mul(y)?);
            let whole = cross(a, d, b, c)?;
            Some([cross(r, d, b, s)?.checked_div(whole)?, cross(a, s, r, c)?.checked_div(whole)?])
        })?;
        let mut summands = Vec::from_iter(total.map(|total| (total.term.clone(), false)));
        let mut cost = WEIGHTS + total.map_or(problem.forgetting, |total| total.cost);
        for (column, weight) in [one, other].into_iter().zip(weights) {
            let size = i64::try_from(weight.checked_abs()?).ok().filter(|size| *size > 1)?;
            summands.push((Term::binary(&Term::int(size), Op::Mul, &column.term), weight < 0));
            cost += column.cost + cost::literal(weight);
        }
        let is_vouched_for = cost <= cost::allowance(&problem.results);
        is_vouched_for.then(|| Formula { term: sum(summands), cost, literals: 2 })
    })
}
