//! Binary numbers, each as wide as its range needs, so that no arithmetic wraps.

use std::collections::VecDeque;
use std::rc::Rc;

use super::circuit::{Bit, Circuit, Model};

/// Bits from the lowest, in two's complement if `low` is negative.
///
/// Where its expression is undefined, a word may be outside its range.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word {
    bits: Rc<[Bit]>,
    pub low: i128,
    pub high: i128,
}

fn width(low: i128, high: i128) -> usize {
    let digits = |value: i128| 128 - value.max(!value).leading_zeros() as usize;
    digits(low).max(digits(high)) + usize::from(low < 0)
}

impl Word {
    pub fn build(low: i128, high: i128, bit: impl FnMut(usize) -> Bit) -> Word {
        Word { bits: (0..width(low, high)).map(bit).collect(), low, high }
    }

    pub fn constant(value: i128) -> Word {
        Word::build(value, value, |at| Bit::from(value >> at & 1 == 1))
    }

    pub fn bits(&self) -> &[Bit] {
        &self.bits
    }

    pub fn sign(&self) -> Bit {
        self.bits.last().copied().filter(|_| self.low < 0).unwrap_or(Bit::FALSE)
    }

    pub fn bit(&self, at: usize) -> Bit {
        self.bits.get(at).copied().unwrap_or_else(|| self.sign())
    }

    /// The same number, known to be in this range.
    pub fn within(&self, low: i128, high: i128) -> Word {
        Word::build(low, high, |at| self.bit(at))
    }

    pub fn value(&self, model: &Model) -> i128 {
        let start = -i128::from(model.holds(self.sign()));
        self.bits.iter().rev().fold(start, |value, bit| value << 1 | i128::from(model.holds(*bit)))
    }
}

impl Circuit {
    /// `a < b`, or `a ≤ b` if `or_equal`. Looks at the bits alone, not the ranges.
    pub fn word_below(&mut self, a: &Word, b: &Word, or_equal: bool) -> Bit {
        let digits = 0..a.bits.len().max(b.bits.len());
        let below =
            digits.fold(or_equal.into(), |below, at| self.majority([!a.bit(at), b.bit(at), below]));
        self.majority([a.sign(), !b.sign(), below])
    }

    pub fn words_equal(&mut self, a: &Word, b: &Word) -> Bit {
        let digits = 0..=a.bits.len().max(b.bits.len());
        let same: Vec<Bit> = digits.map(|at| !self.xor(a.bit(at), b.bit(at))).collect();
        self.all(same)
    }

    /// `constant + Σ factor × word`, which must lie in `low..=high`.
    pub fn word_sum(
        &mut self,
        terms: &[(Word, i128)],
        mut constant: i128,
        (low, high): (i128, i128),
    ) -> Word {
        let mut columns = vec![VecDeque::new(); width(low, high)];
        for (word, factor) in terms {
            // −w = ¬w + 1
            constant = constant.wrapping_sub(*factor.min(&0));
            for shift in (0..columns.len()).filter(|at| factor.unsigned_abs() >> at & 1 == 1) {
                for (at, column) in columns[shift..].iter_mut().enumerate() {
                    column.push_back(word.bit(at).negated_if(*factor < 0));
                }
            }
        }
        for (at, column) in columns.iter_mut().enumerate() {
            column.push_back(Bit::from(constant >> at & 1 == 1));
        }
        self.add_columns(columns, low, high)
    }

    /// `a × b`, which must lie in `low..=high`.
    pub fn word_product(&mut self, a: &Word, b: &Word, (low, high): (i128, i128)) -> Word {
        let (a, b) = (a.min(b), a.max(b));
        let column = |at| (0..=at).map(|i| self.and(a.bit(i), b.bit(at - i))).collect();
        let columns = (0..width(low, high)).map(column).collect();
        self.add_columns(columns, low, high)
    }

    /// The quotient and remainder of a natural number and a positive one, by long division.
    pub fn word_division(&mut self, a: &Word, b: &Word) -> (Word, Word) {
        let mut remainder = vec![Bit::FALSE; b.bits.len()];
        let mut quotient = vec![Bit::FALSE; a.bits.len()];
        for at in (0..a.bits.len()).rev() {
            remainder.insert(0, a.bit(at));
            let mut fits = Bit::TRUE;
            let mut difference = Vec::new();
            for (digit, bit) in remainder.iter().enumerate() {
                difference.push(self.full_adder([*bit, !b.bit(digit), fits], &mut fits));
            }
            remainder.pop();
            for (bit, reduced) in remainder.iter_mut().zip(difference) {
                *bit = self.branch(fits, reduced, *bit);
            }
            quotient[at] = fits;
        }
        (
            Word::build(a.low / b.high, a.high / b.low, |at| quotient[at]),
            Word::build(0, a.high.min(b.high - 1), |at| remainder[at]),
        )
    }

    fn add_columns(&mut self, mut columns: Vec<VecDeque<Bit>>, low: i128, high: i128) -> Word {
        let mut carries = Vec::new();
        Word::build(low, high, |at| {
            let column = &mut columns[at];
            column.extend(carries.drain(..));
            column.retain(|bit| *bit != Bit::FALSE);
            while column.len() > 1 {
                let operands = [(); 3].map(|()| column.pop_front().unwrap_or(Bit::FALSE));
                let mut carry = Bit::FALSE;
                column.push_back(self.full_adder(operands, &mut carry));
                carries.push(carry);
            }
            column.pop_front().unwrap_or(Bit::FALSE)
        })
    }

    fn full_adder(&mut self, [a, b, c]: [Bit; 3], carry: &mut Bit) -> Bit {
        *carry = self.majority([a, b, c]);
        let half = self.xor(a, b);
        self.xor(half, c)
    }
}
