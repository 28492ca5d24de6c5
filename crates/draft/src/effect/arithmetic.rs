//! Searches for formulas that give a column of results from columns of quantities.
//!
//! A formula is a signed sum of quantities and pairs of them, plus at most one fitted part, perhaps
//! kept between limits or wrapped around.

use gherkinz_z::{Op, Term};
use itertools::Itertools;

use super::fitted::{self, Fitted};
use super::products::{products, scaled_differences};
use crate::alike::Alike;
use crate::budget::Budget;
use crate::cost::{self, Cost};
use crate::place;

const MOST_SUMMANDS: usize = 4;
const LIMIT: Cost = 15;
const WRAP_AROUND: Cost = 25;
/// Going from 5 to 6 is counting, and not being raised to a floor of 6 or by a fifth.
const ONE_AWAY: Cost = 30;
/// A place is seldom subtracted from something, or divided into it, to give its own next value.
/// Nor is a difference, which reads better the other way round.
pub const AGAINST_ITSELF: Cost = 25;

/// A quantity with its value in each example.
#[derive(Debug, Clone)]
pub struct Column {
    pub term: Term,
    pub values: Vec<i128>,
    /// What it costs to use it at all.
    pub cost: Cost,
    /// What it costs besides to add it as it is, when it counts something else than the result.
    pub mismatch: Cost,
    /// Whether it is the result's own earlier value.
    pub own: bool,
}

pub struct Problem {
    /// The pairs of columns that count the same thing, and so have a mean and a gap.
    pub alike: Vec<[usize; 2]>,
    /// The quantities that are percentages, each with the number that stands for 100%.
    pub percentages: Vec<(Term, i128)>,
    pub results: Vec<i128>,
    pub columns: Vec<Column>,
    /// The cost of a formula that does not read the result's own earlier value.
    pub forgetting: Cost,
    /// Ten to the power of the decimals that a product of two quantities has too many, and 60 if
    /// one is so much an hour.
    pub scales: Vec<i128>,
}

impl Problem {
    fn moves_by_one_at_most(&self) -> bool {
        self.columns.first().filter(|first| first.own).is_some_and(|own| {
            own.values.iter().zip(&self.results).all(|(before, after)| (after - before).abs() <= 1)
        })
    }
}

#[derive(Debug, Clone)]
pub struct Formula {
    pub term: Term,
    pub cost: Cost,
    /// How many of its numbers were chosen to fit.
    pub literals: usize,
}

/// Formulas that fit, among them all that cost at most `margin` more than the best.
pub fn search(problem: &Problem, margin: Cost, budget: &Budget) -> Vec<Formula> {
    // The rows are distinct, so two with the same quantities have different results.
    let rows = 0..problem.results.len();
    let quantities = |&row: &usize| problem.columns.iter().map(|it| it.values[row]).collect_vec();
    if rows.clone().distinct_by(quantities).count() < rows.len() {
        return Vec::new();
    }
    let allowance = cost::allowance(&problem.results);
    let is_counting = problem.moves_by_one_at_most();
    let mut summands = problem.columns.clone();
    let mut found = Vec::new();
    // Most rules are cheap, so the wide search is put off until the narrow ones fail.
    for (round, reach) in [24, 55, 85, allowance].into_iter().enumerate() {
        if round == 1 {
            summands.extend(products(problem));
        } else if round == 2 {
            summands.extend(scaled_differences(problem));
        }
        let bound = reach.min(allowance);
        let mut search = Search {
            problem,
            summands: &summands,
            budget,
            margin,
            is_counting,
            bound,
            found: Vec::new(),
        };
        for limits in Limits::all(problem) {
            search.extend(&limits, &mut Vec::new(), &problem.results, limits.cost);
        }
        found = search.found;
        found.sort_by_key(|formula| formula.cost);
        if bound == allowance || found.first().is_some_and(|best| best.cost + margin <= bound) {
            break;
        }
    }
    found
}

/// The formulas that cost at most `margin` more than the best, cheapest first and each once.
pub fn cheapest(formulas: impl Iterator<Item = Formula>, margin: Cost) -> Vec<Formula> {
    let found = formulas.sorted_by_key(|formula| formula.cost).collect_vec();
    let best = found.first().map_or(0, |formula| formula.cost);
    found
        .into_iter()
        .filter(|formula| formula.cost <= best + margin)
        .distinct_by(|formula| formula.term.clone())
        .collect()
}

/// A floor, a cap, both or neither.
#[derive(Clone, Default)]
struct Limits {
    floor: Option<Column>,
    cap: Option<Column>,
    cost: Cost,
    literals: usize,
    /// The examples that no limit touches.
    free: Vec<usize>,
}

impl Limits {
    fn all(problem: &Problem) -> Vec<Limits> {
        let results = &problem.results;
        let side = |extreme: Option<&i128>, within: fn(&i128, &i128) -> bool| {
            let literal = extreme.map(|&value| Column {
                term: Term::int(value as i64),
                values: vec![value; results.len()],
                cost: cost::literal(value) * 2 / 3,
                mismatch: 0,
                own: false,
            });
            let fits = |limit: &Column| {
                let pairs = || results.iter().zip(&limit.values);
                pairs().all(|(result, limit)| within(result, limit))
                    && pairs().any(|(result, limit)| result == limit)
            };
            let limits = problem.columns.iter().cloned().chain(literal).filter(fits).map(Some);
            std::iter::once(None).chain(limits).collect_vec()
        };
        let sides = side(results.iter().min(), i128::ge)
            .into_iter()
            .cartesian_product(side(results.iter().max(), i128::le));
        sides
            .map(|(floor, cap)| {
                let limits = || floor.iter().chain(&cap);
                let free = (0..results.len())
                    .filter(|&row| limits().all(|limit| limit.values[row] != results[row]))
                    .collect();
                let cost = limits().map(|limit| LIMIT + limit.cost + limit.mismatch).sum();
                let literals = limits()
                    .filter(|limit| limit.term.as_int().is_some_and(|value| value != 0))
                    .count();
                Limits { floor, cap, cost, literals, free }
            })
            .filter(|limits| !limits.free.is_empty())
            .collect()
    }

    /// Whether every result is the limited value, and each limit is needed somewhere.
    fn explain(&self, results: &[i128], unlimited: impl Fn(usize) -> i128) -> bool {
        let (mut floored, mut capped) = (self.floor.is_none(), self.cap.is_none());
        let all = results.iter().enumerate().all(|(row, &result)| {
            let value = unlimited(row);
            let at = |limit: &Option<Column>| {
                limit.as_ref().is_some_and(|limit| limit.values[row] == result)
            };
            floored |= value < result;
            capped |= value > result;
            value == result || at(if value < result { &self.floor } else { &self.cap })
        });
        all && floored && capped
    }

    fn around(&self, term: Term) -> Term {
        [(Op::Max, &self.floor), (Op::Min, &self.cap)].into_iter().fold(
            term,
            |term, (op, limit)| match limit {
                Some(limit) => Term::op(op, [place::set_of(vec![term, limit.term.clone()])]),
                None => term,
            },
        )
    }
}

struct Search<'p> {
    problem: &'p Problem,
    summands: &'p [Column],
    budget: &'p Budget,
    margin: Cost,
    is_counting: bool,
    bound: Cost,
    found: Vec<Formula>,
}

impl Search<'_> {
    /// `rest` is what the summands chosen so far leave of each result.
    fn extend(
        &mut self,
        limits: &Limits,
        chosen: &mut Vec<(usize, bool)>,
        rest: &[i128],
        cost: Cost,
    ) {
        if cost > self.bound || !self.budget.spend(rest.len() + self.summands.len()) {
            return;
        }
        self.finish(limits, chosen, rest, cost);
        let plain = self.problem.columns.len();
        let next = chosen.last().map_or(0, |(at, _)| at + 1);
        if chosen.len() == MOST_SUMMANDS || next > plain {
            return;
        }
        for (at, summand) in self.summands.iter().enumerate().skip(next) {
            for negative in [false, true] {
                let sign =
                    match (negative, summand.own && at < plain || summand.is_scaled_difference()) {
                        (false, _) => 0,
                        (true, false) => 1,
                        (true, true) => AGAINST_ITSELF,
                    };
                let cost = cost + summand.cost + summand.mismatch + sign;
                if cost <= self.bound {
                    let rest = rest
                        .iter()
                        .zip(&summand.values)
                        .map(|(rest, value)| if negative { rest + value } else { rest - value });
                    chosen.push((at, negative));
                    self.extend(limits, chosen, &rest.collect_vec(), cost);
                    chosen.pop();
                }
            }
        }
    }

    fn finish(&mut self, limits: &Limits, chosen: &[(usize, bool)], rest: &[i128], cost: Cost) {
        let results = &self.problem.results;
        let reads_own = chosen.iter().any(|(at, _)| self.summands[*at].own);
        for part in fitted::candidates(rest, &limits.free, self.summands, self.bound - cost) {
            let forgets = !reads_own && !part.column().is_some_and(|column| column.own);
            let mut cost = cost + part.cost() + if forgets { self.problem.forgetting } else { 0 };
            let mut literals = limits.literals + part.literals();
            if chosen.is_empty() && matches!(part, Fitted::Nothing) {
                cost += cost::literal(0);
            } else if part.repeats(|column| {
                chosen.iter().any(|(at, _)| self.summands[*at].term == column.term)
            }) {
                continue;
            }
            let unlimited = |row: usize| results[row] - rest[row] + part.value(row);
            let hides_counting = match part {
                Fitted::Nothing => limits.literals > 0 && reads_own && chosen.len() == 1,
                Fitted::Share { .. } | Fitted::Multiple { .. } => true,
                Fitted::Constant(_) => false,
            };
            let has_product = chosen.iter().any(|(at, _)| *at >= self.problem.columns.len());
            if self.is_counting && (hides_counting || has_product) {
                cost += ONE_AWAY;
            }
            if cost > self.bound || !self.budget.spend(4) {
                continue;
            }
            let mut modulus = None;
            if !limits.explain(results, unlimited) {
                modulus = wraps_at(results, unlimited)
                    .filter(|_| limits.cost == 0 && reads_own && part.column().is_none());
                let Some(modulus) = modulus else { continue };
                cost += WRAP_AROUND + cost::modulus(modulus);
                literals += 1;
            }
            if cost <= self.bound && literals < results.len().max(2) {
                let signed =
                    chosen.iter().map(|&(at, negative)| (self.summands[at].term.clone(), negative));
                // ProB takes no `mod` of a negative number.
                let lift = modulus.filter(|_| (0..results.len()).any(|row| unlimited(row) < 0));
                let lift = lift.map(|by| (Term::int(by as i64), false));
                let sum = sum(signed.chain(part.summands()).chain(lift).collect());
                let term = modulus.into_iter().fold(limits.around(sum), |term, by| {
                    Term::op(Op::Mod, [term, Term::int(by as i64)])
                });
                self.found.push(Formula { term, cost, literals });
                self.bound = self.bound.min(cost + self.margin);
            }
        }
    }
}

/// The modulus by which the values give the results, if some wrap once and the others not at all.
fn wraps_at(results: &[i128], value: impl Fn(usize) -> i128) -> Option<i128> {
    let excess = results.iter().enumerate().map(|(row, result)| (value(row) - result).abs());
    let (low, high) = excess.clone().minmax().into_option()?;
    let fits = low == 0 && excess.into_iter().all(|by| by == 0 || by == high);
    (fits && results.iter().all(|result| (0..high).contains(result)) && i64::try_from(high).is_ok())
        .then_some(high)
}

/// Adds and subtracts terms in order, but starts from one that is added.
pub fn sum(mut summands: Vec<(Term, bool)>) -> Term {
    if let Some(first) = summands.iter().position(|(_, negative)| !negative) {
        summands[..=first].rotate_right(1);
    }
    let mut summands = summands.into_iter();
    let start = match summands.next() {
        None => Term::int(0),
        Some((term, false)) => term,
        Some((term, true)) => term
            .as_int()
            .map_or_else(|| Term::op(Op::Neg, [term.clone()]), |value| Term::int(-value)),
    };
    summands.fold(start, |sum, (term, negative)| {
        Term::op(if negative { Op::Sub } else { Op::Add }, [sum, term])
    })
}

/// The reverse of [`sum`].
pub fn summands(term: &Term) -> Vec<(Term, bool)> {
    match term.as_op() {
        Some((op @ (Op::Add | Op::Sub), [left, right])) => {
            let right = summands(right)
                .into_iter()
                .map(|(term, negative)| (term, negative != (op == Op::Sub)));
            summands(left).into_iter().chain(right).collect()
        }
        _ => vec![(term.clone(), false)],
    }
}
