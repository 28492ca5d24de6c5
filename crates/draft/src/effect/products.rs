//! What two or three quantities make together, for the search to treat as one more.

use gherkinz_z::{Op, Term};
use itertools::Itertools;

use super::arithmetic::{AGAINST_ITSELF, Column, Problem};
use super::quantities::OTHER_UNIT;
use crate::cost::Cost;
use crate::place;

/// How many vials a dose needs is asked nearly as often as how many it fills.
const ROUNDING_UP: Cost = 10;
const REMAINDER: Cost = 22;
const SCALED_DIFFERENCE: Cost = 28;
/// With more quantities than this, some three of them fit by chance.
const MOST_FOR_DIFFERENCES: usize = 5;

pub fn products(problem: &Problem) -> Vec<Column> {
    let mut products = Vec::new();
    for [(first, left), (second, right)] in problem.columns.iter().enumerate().array_combinations()
    {
        let base = left.cost.max(5) + right.cost.max(5) + 15;
        let mut add = |term: Term, cost: Cost, combine: &dyn Fn(i128, i128) -> Option<i128>| {
            products.extend(left.combined(right, term, cost, combine));
        };
        let product = Term::op(Op::Mul, [left.term.clone(), right.term.clone()]);
        // Minutes times millilitres are not minutes.
        let strange = if left.own && right.mismatch >= OTHER_UNIT { right.mismatch } else { 0 };
        add(product.clone(), base + strange, &|a, b| Some(a * b));
        for &scale in &problem.scales {
            let term = Term::op(Op::Div, [product.clone(), Term::int(scale as i64)]);
            let is_share = [left, right]
                .iter()
                .any(|factor| problem.percentages.contains(&(factor.term.clone(), scale)));
            add(term, base + if is_share { -15 } else { 10 }, &|a, b| {
                Some((a * b).div_euclid(scale))
            });
            let scaled = Term::op(Op::Mul, [left.term.clone(), Term::int(scale as i64)]);
            let cost = base + if scale == 100 { 20 } else { 10 };
            add(Term::op(Op::Div, [scaled, right.term.clone()]), cost, &|a, b| {
                quotient(a * scale, b)
            });
        }
        if problem.alike.contains(&[first, second]) {
            let sum = Term::binary(&left.term, Op::Add, &right.term);
            add(Term::op(Op::Div, [sum, Term::int(2)]), base - 3, &|a, b| {
                Some((a + b).div_euclid(2))
            });
            add(place::gap(&left.term, &right.term), base, &|a, b| Some((a - b).abs()));
        }
        add(Term::op(Op::Div, [left.term.clone(), right.term.clone()]), base + 8, &quotient);
        let raised = Term::binary(&left.term, Op::Add, &right.term);
        let raised = Term::binary(&raised, Op::Sub, &Term::int(1));
        add(Term::binary(&raised, Op::Div, &right.term), base + 8 + ROUNDING_UP, &|a, b| {
            quotient(a + b - 1, b)
        });
        let remainder = Term::binary(&left.term, Op::Mod, &right.term);
        add(remainder, base + REMAINDER, &|a, b| (a >= 0 && b > 0).then(|| a % b));
        let cost = base + 12 + if left.own { AGAINST_ITSELF } else { 0 };
        add(Term::op(Op::Div, [right.term.clone(), left.term.clone()]), cost, &|a, b| {
            quotient(b, a)
        });
    }
    products
}

/// How far one quantity is from another, times or divided by a third: an error and its gain.
pub fn scaled_differences(problem: &Problem) -> Vec<Column> {
    let columns = Some(&problem.columns).filter(|all| all.len() <= MOST_FOR_DIFFERENCES);
    let mut scaled = Vec::new();
    for three in columns.into_iter().flat_map(|all| all.iter().permutations(3)) {
        let (from, to, scale) = (three[0], three[1], three[2]);
        let Some(difference) =
            from.combined(to, Term::binary(&from.term, Op::Sub, &to.term), 0, |a, b| Some(a - b))
        else {
            continue;
        };
        let cost =
            SCALED_DIFFERENCE + [from, to, scale].map(|it| it.cost.max(5)).iter().sum::<Cost>();
        let term = |op| Term::binary(&difference.term, op, &scale.term);
        scaled.extend(difference.combined(scale, term(Op::Mul), cost, |a, b| Some(a * b)));
        scaled.extend(difference.combined(scale, term(Op::Div), cost + 4, quotient));
    }
    scaled
}

fn quotient(dividend: i128, divisor: i128) -> Option<i128> {
    (divisor > 0).then(|| dividend.div_euclid(divisor))
}

impl Column {
    pub fn is_scaled_difference(&self) -> bool {
        let first = self.term.children().next().and_then(|first| first.as_binary(Op::Sub));
        first.is_some_and(|(_, taken)| taken.as_int().is_none())
    }

    /// `None` unless it has a value in every example.
    fn combined(
        &self,
        other: &Column,
        term: Term,
        cost: Cost,
        combine: impl Fn(i128, i128) -> Option<i128>,
    ) -> Option<Column> {
        let values = self.values.iter().zip(&other.values);
        let values = values.map(|(&a, &b)| combine(a, b).filter(|v| i64::try_from(*v).is_ok()));
        let values = values.collect::<Option<_>>()?;
        Some(Column { term, values, cost, mismatch: 0, own: self.own || other.own })
    }
}
