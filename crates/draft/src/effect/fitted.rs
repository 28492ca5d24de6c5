//! The part of a formula whose numbers are worked out from the examples: a fee, a factor, a share.

use gherkinz_z::{Op, Term};
use itertools::Itertools;
use num_integer::Integer;

use super::arithmetic::Column;
use crate::cost::{self, Cost};

const FACTOR: Cost = 8;
const SHARE: Cost = 14;
const UNUSUAL_ROUNDING: Cost = 20;

#[derive(Debug, Clone, Copy)]
pub enum Fitted<'c> {
    Nothing,
    Constant(i128),
    /// `factor * column + constant`
    Multiple {
        column: &'c Column,
        factor: i128,
        constant: i128,
    },
    /// `times * ((column * parts + carry) div whole)`
    Share {
        column: &'c Column,
        parts: i128,
        whole: i128,
        carry: i128,
        times: i128,
    },
}

/// The parts that might give `rest`, judged by a few of the `free` rows, and cost at most `most`.
pub fn candidates<'c>(
    rest: &[i128],
    free: &[usize],
    columns: &'c [Column],
    most: Cost,
) -> Vec<Fitted<'c>> {
    let mut found = vec![Fitted::Nothing];
    let fits = |value: i128| i64::try_from(value).is_ok_and(|value| value != i64::MIN);
    let Some(&first) = free.first() else { return found };
    if rest[first] != 0 && fits(rest[first]) {
        found.push(Fitted::Constant(rest[first]));
    }
    for column in columns.iter().filter(|column| column.cost + FACTOR + cost::literal(2) <= most) {
        let values = &column.values;
        let Some(&largest) = free
            .iter()
            .take(8)
            .max_by_key(|&&row| values[row].abs())
            .filter(|&&row| values[row] != 0)
        else {
            continue;
        };
        let other = free.iter().find(|&&row| values[row] != values[largest]);
        let (rise, run) = other.map_or((rest[largest], values[largest]), |&row| {
            (rest[largest] - rest[row], values[largest] - values[row])
        });
        if rise % run == 0 && (rise / run).abs() > 1 && fits(rise / run) {
            let constant = rest[largest] - rise / run * values[largest];
            found.extend(fits(constant).then_some(Fitted::Multiple {
                column,
                factor: rise / run,
                constant,
            }));
        }
        found.extend(shares(rest, free, column, most));
        if free.len() > 2 && column.cost + SHARE + cost::literal(10) <= most {
            found.extend(blocks(rest, free, column).filter(|blocks| blocks.cost() <= most));
        }
    }
    found
}

/// The simplest percentage, and the simplest divisor, that give every row, for each rounding.
fn shares<'c>(rest: &[i128], free: &[usize], column: &'c Column, most: Cost) -> Vec<Fitted<'c>> {
    let values = &column.values;
    let Some(&row) = free.iter().take(8).max_by_key(|&&row| values[row]) else { return Vec::new() };
    let (size, value, times) = (rest[row].abs(), values[row], rest[row].signum());
    if size == 0 || value <= 0 || size / 3 >= value {
        return Vec::new();
    }
    let near = |centre: i128| (centre - 2).max(1)..=centre + 4;
    let ratios = |whole: i128| {
        near(size * whole / value)
            .filter(move |parts| parts % whole != 0)
            .map(move |parts| (parts, whole))
    };
    let divisors = near(value / size - 1).filter(|whole| *whole > 1).map(|whole| (1, whole));
    let mut found = Vec::new();
    for (parts, whole) in
        ratios(100).chain(divisors).chain(ratios(1000).filter(|(parts, _)| parts % 10 == 5))
    {
        let gives =
            |share: &Fitted<'_>| free.iter().take(8).all(|&row| share.value(row) == rest[row]);
        let mut roundings = [0, whole - 1, whole / 2].into_iter().map(|carry| Fitted::Share {
            column,
            parts,
            whole,
            carry,
            times,
        });
        found.extend(roundings.find(gives).filter(|share| share.cost() <= most));
    }
    found
}

/// So much for each full block of a quantity, or for each block begun: 2 an hour, or part of one.
fn blocks<'c>(
    rest: &[i128],
    free: &[usize],
    column: &'c Column,
) -> impl Iterator<Item = Fitted<'c>> {
    let rows = || free.iter().map(|&row| (column.values[row], rest[row]));
    let sign = rows().map(|(_, result)| result.signum()).find(|sign| *sign != 0).unwrap_or(0);
    let times = sign * rows().take(8).fold(0, |common, (_, result)| result.gcd(&common));
    let fit = move |is_begun: bool| {
        i64::try_from(times.abs()).ok()?;
        let (mut least, mut most) = (2, i128::from(i64::MAX));
        for (value, result) in rows() {
            // The blocks begun are one more than the full ones before the last unit.
            let count = result.checked_div(times).filter(|count| count * times == result)?;
            match [value, count].map(|it| it - i128::from(is_begun)) {
                [-1, -1] if is_begun => {}
                [..0, _] | [_, ..0] => return None,
                [value, full] => {
                    least = least.max(value / (full + 1) + 1);
                    most = most.min(value.checked_div(full).unwrap_or(most));
                }
            }
            (least <= most).then_some(())?;
        }
        rows().map(|(_, result)| result).unique().nth(2)?;
        let rounded =
            [1000, 100, 50, 10, 5, 1].map(|step| Integer::next_multiple_of(&least, &step));
        let whole = rounded.into_iter().find(|whole| *whole <= most)?;
        let carry = if is_begun { whole - 1 } else { 0 };
        Some(Fitted::Share { column, parts: 1, whole, carry, times })
    };
    [false, true].map(fit).into_iter().flatten()
}

impl<'c> Fitted<'c> {
    pub fn column(self) -> Option<&'c Column> {
        match self {
            Fitted::Nothing | Fitted::Constant(_) => None,
            Fitted::Multiple { column, .. } | Fitted::Share { column, .. } => Some(column),
        }
    }

    /// Whether it is a multiple of a quantity that the sum has already, which one factor says better.
    pub fn repeats(self, in_sum: impl Fn(&Column) -> bool) -> bool {
        matches!(self, Fitted::Multiple { column, .. } if in_sum(column))
    }

    pub fn value(self, row: usize) -> i128 {
        match self {
            Fitted::Nothing => 0,
            Fitted::Constant(constant) => constant,
            Fitted::Multiple { column, factor, constant } => factor * column.values[row] + constant,
            Fitted::Share { column, parts, whole, carry, times } => {
                (column.values[row] * parts + carry).div_euclid(whole) * times
            }
        }
    }

    pub fn cost(self) -> Cost {
        match self {
            Fitted::Nothing => 0,
            Fitted::Constant(constant) => cost::literal(constant),
            Fitted::Multiple { column, factor, constant } => {
                column.cost
                    + FACTOR
                    + cost::literal(factor)
                    + if constant == 0 { 0 } else { cost::literal(constant) }
            }
            Fitted::Share { column, parts, whole, carry, times } => {
                let ratio = match whole {
                    100 => cost::literal(parts),
                    1000 => cost::literal(parts) + 10,
                    _ => cost::literal(whole) + 2,
                };
                let rounding = if carry == 0 { 0 } else { UNUSUAL_ROUNDING };
                let factor = if times.abs() == 1 { 0 } else { cost::literal(times) };
                column.cost.max(5) + SHARE + ratio + rounding + factor
            }
        }
    }

    pub fn literals(self) -> usize {
        match self {
            Fitted::Nothing => 0,
            Fitted::Multiple { constant, .. } => 1 + usize::from(constant != 0),
            Fitted::Share { times, .. } => 1 + usize::from(times.abs() != 1),
            Fitted::Constant(_) => 1,
        }
    }

    /// Its terms, each with whether it is subtracted.
    pub fn summands(self) -> Vec<(Term, bool)> {
        let size = |value: i128| Term::int(value.abs() as i64);
        let constant = |value: i128| (value != 0).then(|| (size(value), value < 0));
        match self {
            Fitted::Nothing => Vec::new(),
            Fitted::Constant(value) => constant(value).into_iter().collect(),
            Fitted::Multiple { column, factor, constant: value } => {
                let multiple = (Term::op(Op::Mul, [size(factor), column.term.clone()]), factor < 0);
                std::iter::once(multiple).chain(constant(value)).collect()
            }
            Fitted::Share { column, parts, whole, carry, times } => {
                let steps = [(Op::Mul, parts, 1), (Op::Add, carry, 0), (Op::Div, whole, 1)];
                let steps = steps.into_iter().chain([(Op::Mul, times.abs(), 1)]);
                let needed = steps.filter(|(_, by, neutral)| by != neutral);
                let apply = |term, (op, by, _)| Term::op(op, [term, size(by)]);
                vec![(needed.fold(column.term.clone(), apply), times < 0)]
            }
        }
    }
}
