//! Limits on one number, from linear comparisons among many (Fourier–Motzkin elimination).
//!
//! Dropping an inequality only widens the limits, so any that overflows or is one too many goes.

use gherkinz_z::{Op, Term, Type};
use itertools::{EitherOrBoth, Itertools};
use num_integer::gcd;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::hazard::is_total;
use super::plan::{Limit, Limits};
use super::task::Task;
use crate::evaluate::floor_div;

/// The most inequalities that eliminating one quantity may add.
const MAX_DERIVED: usize = 64;
/// The most quantities whose inequalities are used to limit one.
const MAX_NEAR: usize = 24;

/// The comparisons among a task's goals.
pub(super) struct System<'t> {
    task: &'t Task,
    /// The terms that the sums are made of, and whether each is known.
    quantities: Vec<(Term, bool)>,
    indexes: FxHashMap<Term, usize>,
    /// The quantities that multiply two others.
    products: Vec<Term>,
    /// Each is at least zero.
    rows: Vec<Sum>,
    /// The rows in which each quantity stands.
    uses: Vec<Vec<usize>>,
    /// The goals that were wholly turned into rows.
    comparisons: Vec<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Sum {
    /// Quantities by index, in order, each with a coefficient that is not zero.
    parts: SmallVec<(usize, i64), 4>,
    constant: i64,
}

impl<'t> System<'t> {
    pub fn new(task: &'t Task) -> Self {
        let (quantities, indexes, products, rows, uses, comparisons) = Default::default();
        let mut system = Self { task, quantities, indexes, products, rows, uses, comparisons };
        for (at, goal) in task.usable() {
            if system.add_comparison(&goal.term).is_some() {
                system.comparisons.push(at);
            }
        }
        system
    }

    /// The goals that compare the unknown itself with something known.
    pub fn plain_comparisons(&self, unknown: &Term) -> Vec<usize> {
        let is_plain = |at: &usize| {
            let others = self.task.goals[*at].term.children().filter(|side| *side != unknown);
            others.exactly_one().is_ok_and(|other| self.task.is_known(other) && is_total(other))
        };
        let is_about = |at: &usize| self.task.goals[*at].term.children().contains(unknown);
        self.comparisons.iter().copied().filter(is_about).filter(is_plain).collect()
    }

    pub fn limits(&self, target: &Term) -> Limits {
        let mut limits = self.project(target);
        if limits.may_be_open() {
            self.add_limits_of_multiples(target, &mut limits);
        }
        limits
    }

    /// A limit on `k * x` is one on `x`, when `k` turns out to be positive.
    fn add_limits_of_multiples(&self, target: &Term, limits: &mut Limits) {
        for product in &self.products {
            let Some((left, right)) = product.as_binary(Op::Mul) else { continue };
            let factor = if left == target { right } else { left };
            if (left != target && right != target) || !self.task.is_known(factor) {
                continue;
            }
            let when = Some(Term::op(Op::Gt, [factor.clone(), Term::int(0)]));
            let divide = |limit: Limit| Limit {
                value: Term::op(Op::Div, [limit.value, factor.clone()]),
                when: when.clone(),
            };
            let of_product = self.project(product);
            limits.lows.extend(of_product.lows.into_iter().map(divide));
            limits.highs.extend(of_product.highs.into_iter().map(divide));
        }
    }

    fn project(&self, target: &Term) -> Limits {
        let Some(&target) = self.indexes.get(target) else { return Limits::default() };
        let (mut rows, unknowns) = self.near(target);
        for quantity in unknowns[1..].iter().rev() {
            rows = eliminate(rows, *quantity);
        }
        let mut limits = Limits::default();
        for mut row in rows {
            let coefficient = row.coefficient(target);
            row.parts.retain(|(quantity, _)| *quantity != target);
            let limit = |value| Limit { value, when: None };
            match coefficient {
                0 => {
                    limits.conditions.push(Term::op(Op::Ge, [self.quotient(&row, 1), Term::int(0)]))
                }
                ..0 => limits.highs.push(limit(self.quotient(&row, -coefficient))),
                1.. => {
                    let rounded_up = Sum::number(coefficient - 1).plus(-1, &row);
                    limits
                        .lows
                        .extend(rounded_up.map(|sum| limit(self.quotient(&sum, coefficient))));
                }
            }
        }
        limits
    }

    /// The inequalities around a quantity, and the unknown quantities in them, nearest first.
    fn near(&self, target: usize) -> (Vec<Sum>, Vec<usize>) {
        let (mut rows, mut unknowns) = (Vec::new(), vec![target]);
        let mut visited = 0;
        while let Some(&quantity) = unknowns.get(visited).filter(|_| visited < MAX_NEAR) {
            visited += 1;
            for row in self.uses[quantity].iter().map(|at| &self.rows[*at]) {
                for (other, _) in &row.parts {
                    if !self.quantities[*other].1 && !unknowns.contains(other) {
                        unknowns.push(*other);
                    }
                }
                insert(&mut rows, row.clone());
            }
        }
        (rows, unknowns)
    }

    fn quotient(&self, sum: &Sum, divisor: i64) -> Term {
        let start = (sum.constant != 0).then(|| Term::int(sum.constant));
        let total = sum.parts.iter().fold(start, |total, &(quantity, coefficient)| {
            let mut part = self.quantities[quantity].0.clone();
            if coefficient.abs() != 1 {
                part = Term::op(Op::Mul, [Term::int(coefficient.abs()), part]);
            }
            Some(match total {
                None if coefficient > 0 => part,
                None => Term::op(Op::Neg, [part]),
                Some(total) => {
                    Term::op(if coefficient > 0 { Op::Add } else { Op::Sub }, [total, part])
                }
            })
        });
        let total = total.unwrap_or(Term::int(0));
        if divisor == 1 { total } else { Term::op(Op::Div, [total, Term::int(divisor)]) }
    }

    fn add_comparison(&mut self, predicate: &Term) -> Option<()> {
        let (op, [left, right]) = predicate.as_op()? else { return None };
        let (low, high, gap) = match op {
            _ if *left.ty() != Type::Int => return None,
            Op::Le | Op::Eq => (left, right, 0),
            Op::Lt => (left, right, 1),
            Op::Ge => (right, left, 0),
            Op::Gt => (right, left, 1),
            _ => return None,
        };
        let (low, high) = (self.sum(low)?, self.sum(high)?);
        self.order(&low, gap, &high)?;
        if op == Op::Eq { self.order(&high, 0, &low) } else { Some(()) }
    }

    /// Records that `low + gap ≤ high`.
    fn order(&mut self, low: &Sum, gap: i64, high: &Sum) -> Option<()> {
        let row = high.plus(-1, low)?.plus(-1, &Sum::number(gap))?;
        row.parts.iter().for_each(|(quantity, _)| self.uses[*quantity].push(self.rows.len()));
        self.rows.push(row);
        Some(())
    }

    fn sum(&mut self, term: &Term) -> Option<Sum> {
        if let Some(number) = term.as_int() {
            return Some(Sum::number(number));
        }
        match term.as_op() {
            Some((Op::Neg, [inner])) => Sum::default().plus(-1, &self.sum(inner)?),
            Some((Op::Add, [left, right])) => self.sum(left)?.plus(1, &self.sum(right)?),
            Some((Op::Sub, [left, right])) => self.sum(left)?.plus(-1, &self.sum(right)?),
            Some((Op::Mul, [left, right])) => match (self.sum(left)?, self.sum(right)?) {
                (factor, other) | (other, factor) if factor.parts.is_empty() => {
                    Sum::default().plus(factor.constant, &other)
                }
                _ => Some(self.quantity(term)),
            },
            _ => Some(self.quantity(term)),
        }
    }

    fn quantity(&mut self, term: &Term) -> Sum {
        let found = self.indexes.get(term).copied();
        let sum = Sum { parts: [(found.unwrap_or(self.quantities.len()), 1)].into(), constant: 0 };
        if found.is_none() {
            let known = self.task.is_known(term);
            self.indexes.insert(term.clone(), self.quantities.len());
            self.quantities.push((term.clone(), known));
            self.products.extend(term.as_binary(Op::Mul).map(|_| term.clone()));
            self.uses.push(Vec::new());
            if !known {
                self.add_laws(term, &sum);
            }
        }
        sum
    }

    /// What holds of a term that is not linear.
    fn add_laws(&mut self, term: &Term, value: &Sum) -> Option<()> {
        let zero = Sum::default();
        match term.as_op()? {
            (Op::Card | Op::BagCount, _) => self.order(&zero, 0, value),
            (op @ (Op::Div | Op::Mod), [dividend, divisor]) => {
                let divisor = divisor.as_int().filter(|divisor| *divisor > 0)?;
                let rest = if op == Op::Mod {
                    value.clone()
                } else {
                    self.sum(dividend)?.plus(-divisor, value)?
                };
                self.order(&zero, 0, &rest)?;
                self.order(&rest, 1, &Sum::number(divisor))
            }
            _ => None,
        }
    }
}

impl Sum {
    fn number(constant: i64) -> Sum {
        Sum { parts: SmallVec::new(), constant }
    }

    fn coefficient(&self, quantity: usize) -> i64 {
        self.parts.iter().find(|(index, _)| *index == quantity).map_or(0, |(_, factor)| *factor)
    }

    /// `self + factor * other`, if all its numbers can be negated.
    fn plus(&self, factor: i64, other: &Sum) -> Option<Sum> {
        let add =
            |a: i64, b: i64| a.checked_add(b.checked_mul(factor)?).filter(|sum| *sum != i64::MIN);
        let mut parts = SmallVec::new();
        for both in self.parts.iter().merge_join_by(&other.parts, |a, b| a.0.cmp(&b.0)) {
            let (quantity, coefficient) = match both {
                EitherOrBoth::Left(part) => *part,
                EitherOrBoth::Right(part) => (part.0, add(0, part.1)?),
                EitherOrBoth::Both(left, right) => (left.0, add(left.1, right.1)?),
            };
            parts.extend((coefficient != 0).then_some((quantity, coefficient)));
        }
        Some(Sum { parts, constant: add(self.constant, other.constant)? })
    }
}

/// Adds an inequality in its lowest terms, unless one that is there already says as much.
fn insert(rows: &mut Vec<Sum>, mut row: Sum) {
    let divisor = row.parts.iter().fold(0, |divisor, (_, factor)| gcd(divisor, *factor));
    match floor_div(row.constant, divisor) {
        Some(constant) => row.constant = constant,
        None if row.constant >= 0 => return,
        None => {}
    }
    row.parts.iter_mut().for_each(|(_, factor)| *factor /= divisor);
    match rows.iter_mut().find(|other| other.parts == row.parts) {
        Some(other) => other.constant = other.constant.min(row.constant),
        None => rows.push(row),
    }
}

fn eliminate(mut rows: Vec<Sum>, quantity: usize) -> Vec<Sum> {
    let lows = rows.extract_if(.., |row| row.coefficient(quantity) > 0).collect_vec();
    let highs = rows.extract_if(.., |row| row.coefficient(quantity) < 0).collect_vec();
    let pairs = || lows.iter().cartesian_product(&highs);
    // With an equation to substitute, the other pairs would add nothing.
    let equation = pairs().find(|(low, high)| low.plus(1, high) == Some(Sum::default()));
    let useful =
        pairs().filter(|(low, high)| equation.is_none_or(|(a, b)| a == *low || b == *high));
    let derived = useful.filter_map(|(low, high)| {
        Sum::default().plus(-high.coefficient(quantity), low)?.plus(low.coefficient(quantity), high)
    });
    derived.take(MAX_DERIVED).for_each(|row| insert(&mut rows, row));
    rows
}
