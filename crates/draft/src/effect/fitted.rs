//! The part of a formula whose numbers are worked out from the examples: a fee, a factor, a share.

use gherkinz_z::{Op, Term};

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
    /// `(column * parts + carry) div whole`, added or subtracted.
    Share {
        column: &'c Column,
        parts: i128,
        whole: i128,
        carry: i128,
        negative: bool,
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
    }
    found
}

/// The simplest percentage, and the simplest divisor, that give every row, for each rounding.
fn shares<'c>(rest: &[i128], free: &[usize], column: &'c Column, most: Cost) -> Vec<Fitted<'c>> {
    let values = &column.values;
    let Some(&row) = free.iter().take(8).max_by_key(|&&row| values[row]) else { return Vec::new() };
    let (size, value, negative) = (rest[row].abs(), values[row], rest[row] < 0);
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
            negative,
        });
        found.extend(roundings.find(gives).filter(|share| share.cost() <= most));
    }
    found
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
            Fitted::Share { column, parts, whole, carry, negative } => {
                (column.values[row] * parts + carry).div_euclid(whole)
                    * if negative { -1 } else { 1 }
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
            Fitted::Share { column, parts, whole, carry, .. } => {
                let ratio = match whole {
                    100 => cost::literal(parts),
                    1000 => cost::literal(parts) + 10,
                    _ => cost::literal(whole) + 2,
                };
                column.cost.max(5) + SHARE + ratio + if carry == 0 { 0 } else { UNUSUAL_ROUNDING }
            }
        }
    }

    pub fn literals(self) -> usize {
        match self {
            Fitted::Nothing => 0,
            Fitted::Multiple { constant, .. } => 1 + usize::from(constant != 0),
            Fitted::Constant(_) | Fitted::Share { .. } => 1,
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
            Fitted::Share { column, parts, whole, carry, negative } => {
                let steps = [(Op::Mul, parts, 1), (Op::Add, carry, 0), (Op::Div, whole, 1)];
                let needed = steps.into_iter().filter(|(_, by, neutral)| by != neutral);
                vec![(
                    needed.fold(column.term.clone(), |term, (op, by, _)| {
                        Term::op(op, [term, size(by)])
                    }),
                    negative,
                )]
            }
        }
    }
}
