//! Integers as linear sums of words. Like terms cancel before any adder is built.

use num_integer::gcd;

use super::circuit::{Bit, Circuit, Encoded, Model, TooLarge};
use super::word::Word;

/// No intermediate result may be able to exceed this. It allows the product of two 64-bit numbers
/// of realistic size.
const MAX_MAGNITUDE: u128 = 1 << 124;
/// Counting in unary takes about `bits × bound` gates; past this, counts are added in binary.
const MAX_UNARY_GATES: i128 = 20_000;
/// A count is compared in unary only with a number that has at most this many values.
const MAX_UNARY_BOUNDS: i128 = 16;

/// `constant + Σ factor × word`, with the words sorted and distinct.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number {
    terms: Vec<(Word, i128)>,
    constant: i128,
    pub low: i128,
    pub high: i128,
}

impl From<i64> for Number {
    fn from(value: i64) -> Number {
        Number::constant(value.into())
    }
}

impl From<Word> for Number {
    fn from(word: Word) -> Number {
        let (low, high) = (word.low, word.high);
        if low == high {
            return Number::constant(low);
        }
        Number { terms: vec![(word, 1)], constant: 0, low, high }
    }
}

impl From<Bit> for Number {
    fn from(bit: Bit) -> Number {
        match bit {
            Bit::FALSE | Bit::TRUE => Number::constant((bit == Bit::TRUE).into()),
            _ if bit.is_negated() => Number {
                terms: vec![(Word::build(0, 1, |_| !bit), -1)],
                constant: 1,
                low: 0,
                high: 1,
            },
            _ => Word::build(0, 1, |_| bit).into(),
        }
    }
}

/// `sum + a × b`
fn accumulate(sum: i128, a: i128, b: i128) -> Encoded<i128> {
    let total = a.checked_mul(b).and_then(|product| product.checked_add(sum));
    total.filter(|total| total.unsigned_abs() <= MAX_MAGNITUDE).ok_or(TooLarge)
}

impl Number {
    fn constant(value: i128) -> Number {
        Number { terms: Vec::new(), constant: value, low: value, high: value }
    }

    fn new(terms: Vec<(Word, i128)>, constant: i128) -> Encoded<Number> {
        let (mut low, mut high) = (constant, constant);
        for (word, factor) in &terms {
            let ends = if *factor < 0 { (word.high, word.low) } else { (word.low, word.high) };
            (low, high) = (accumulate(low, ends.0, *factor)?, accumulate(high, ends.1, *factor)?);
        }
        Ok(Number { terms, constant, low, high })
    }

    /// `Σ factor × number`
    pub fn sum<'a>(parts: impl IntoIterator<Item = (&'a Number, i128)>) -> Encoded<Number> {
        let (mut scaled, mut constant) = (Vec::new(), 0);
        for (number, factor) in parts {
            constant = accumulate(constant, number.constant, factor)?;
            scaled.extend(number.terms.iter().map(|(word, own)| (word, *own, factor)));
        }
        if scaled.is_empty() {
            return Ok(Number::constant(constant));
        }
        scaled.sort_by_key(|(word, ..)| *word);
        let mut terms = Vec::new();
        for like in scaled.chunk_by(|a, b| a.0 == b.0) {
            let factor = like.iter().try_fold(0, |sum, (_, a, b)| accumulate(sum, *a, *b))?;
            if factor != 0 {
                terms.push((like[0].0.clone(), factor));
            }
        }
        Number::new(terms, constant)
    }

    /// How many of the bits hold.
    pub fn count(bits: impl IntoIterator<Item = Bit>) -> Encoded<Number> {
        let ones: Vec<Number> = bits.into_iter().map(Number::from).collect();
        Number::sum(ones.iter().map(|one| (one, 1)))
    }

    pub fn plus(&self, other: &Number) -> Encoded<Number> {
        Number::sum([(self, 1), (other, 1)])
    }

    pub fn minus(&self, other: &Number) -> Encoded<Number> {
        Number::sum([(self, 1), (other, -1)])
    }

    /// `factor × self + offset`
    pub fn scaled(&self, factor: i128, offset: i128) -> Encoded<Number> {
        Number::sum([(self, factor), (&Number::constant(offset), 1)])
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn value(&self, model: &Model) -> Option<i64> {
        let add = |sum, (word, factor): &(Word, i128)| accumulate(sum, word.value(model), *factor);
        self.terms.iter().try_fold(self.constant, add).ok()?.try_into().ok()
    }

    /// The greatest common divisor of the factors, with the sign of the first.
    fn common_factor(&self) -> i128 {
        let sign = self.terms.first().map_or(1, |(_, factor)| factor.signum());
        sign * self.terms.iter().fold(0, |common, (_, factor)| gcd(common, *factor))
    }

    fn divided(&self, divisor: i128, constant: i128) -> Encoded<Number> {
        let terms = self.terms.iter().map(|(word, factor)| (word.clone(), factor / divisor));
        Number::new(terms.collect(), constant)
    }

    /// Two sums with positive factors, whose difference this is but for its constant.
    fn sides(&self, left_constant: i128, right_constant: i128) -> Encoded<(Number, Number)> {
        let (left, mut right): (Vec<_>, Vec<_>) =
            self.terms.iter().cloned().partition(|(_, factor)| *factor > 0);
        right.iter_mut().for_each(|(_, factor)| *factor = -*factor);
        Ok((Number::new(left, left_constant)?, Number::new(right, right_constant)?))
    }

    /// This number as a count of bits plus a small rest, if that is worth comparing in unary.
    fn as_count(&self) -> Option<(Vec<Bit>, Number)> {
        let (ones, rest): (Vec<_>, Vec<_>) = (self.terms.iter().cloned())
            .partition(|(word, factor)| (word.low, word.high, factor.abs()) == (0, 1, 1));
        let negative = ones.iter().filter(|(_, factor)| *factor < 0).count() as i128;
        let rest = Number::new(rest, self.constant - negative).ok()?;
        let size = ones.len() as i128;
        let bound = (-rest.low).min(size + rest.high);
        let is_small = rest.high - rest.low < MAX_UNARY_BOUNDS
            && size.saturating_mul(bound) <= MAX_UNARY_GATES;
        let bits = ones.iter().map(|(word, factor)| word.bit(0).negated_if(*factor < 0));
        (size > 1 && is_small).then(|| (bits.collect(), rest))
    }
}

impl Circuit {
    pub fn at_most(&mut self, a: &Number, b: &Number) -> Encoded<Bit> {
        self.at_most_zero(&a.minus(b)?)
    }

    pub fn less(&mut self, a: &Number, b: &Number) -> Encoded<Bit> {
        Ok(!self.at_most(b, a)?)
    }

    pub fn numbers_equal(&mut self, a: &Number, b: &Number) -> Encoded<Bit> {
        if a.high < b.low || b.high < a.low {
            return Ok(Bit::FALSE);
        }
        let difference = a.minus(b)?;
        if let Some(constant) = difference.as_constant() {
            return Ok(Bit::from(constant == 0));
        }
        let common = difference.common_factor();
        if difference.constant % common != 0 {
            return Ok(Bit::FALSE);
        }
        let difference = difference.divided(common, difference.constant / common)?;
        if difference.as_count().is_some() {
            let both = [self.at_most(a, b)?, self.at_most(b, a)?];
            return Ok(self.all(both));
        }
        let (left, right) = difference.sides(0, -difference.constant)?;
        let (left, right) = (self.word(&left)?, self.word(&right)?);
        Ok(self.words_equal(&left, &right))
    }

    /// Reduces to one form first, so that a comparison and its opposite share their gates.
    fn at_most_zero(&mut self, number: &Number) -> Encoded<Bit> {
        if number.high <= 0 || number.low > 0 {
            return Ok(Bit::from(number.high <= 0));
        }
        let common = number.common_factor();
        if common < 0 {
            return Ok(!self.at_most_zero(&number.scaled(-1, 1)?)?);
        }
        let number = number.divided(common, -(-number.constant).div_euclid(common))?;
        if let Some((bits, rest)) = number.as_count() {
            let mut limits = Vec::new();
            for least in rest.low..=rest.high {
                self.spend(bits.len())?;
                let applies = self.at_most(&Number::constant(least), &rest)?;
                let exceeded = self.at_least(&bits, 1 - least);
                limits.push(self.implies(applies, !exceeded));
            }
            return Ok(self.all(limits));
        }
        let strict = number.constant > 0;
        let (left, right) = number.sides(0, i128::from(strict) - number.constant)?;
        let (left, right) = (self.word(&left)?, self.word(&right)?);
        Ok(self.word_below(&left, &right, !strict))
    }

    pub fn word(&mut self, number: &Number) -> Encoded<Word> {
        self.spend(number.terms.len())?;
        Ok(match (&number.terms[..], number.constant) {
            ([], constant) => Word::constant(constant),
            ([(word, 1)], 0) => word.clone(),
            (terms, constant) => self.word_sum(terms, constant, (number.low, number.high)),
        })
    }

    pub fn branch_number(&mut self, condition: Bit, a: &Number, b: &Number) -> Encoded<Number> {
        if let Bit::TRUE | Bit::FALSE = condition {
            return Ok(if condition == Bit::TRUE { a } else { b }.clone());
        }
        if let Some(step) = a.minus(b)?.as_constant() {
            return Number::sum([(b, 1), (&condition.into(), step)]);
        }
        let (a, b) = (self.word(a)?, self.word(b)?);
        let bit = |at| self.branch(condition, a.bit(at), b.bit(at));
        Ok(Word::build(a.low.min(b.low), a.high.max(b.high), bit).into())
    }

    /// The number whose bit holds. Any that hold together must be equal.
    pub fn select_number(&mut self, options: &[(&Number, Bit)]) -> Encoded<Number> {
        let words: Vec<Word> =
            options.iter().map(|(number, _)| self.word(number)).collect::<Encoded<_>>()?;
        let low = words.iter().map(|word| word.low).min().unwrap_or(0);
        let high = words.iter().map(|word| word.high).max().unwrap_or(0);
        let bit = |at| {
            let chosen = words.iter().zip(options);
            let bits: Vec<Bit> =
                chosen.map(|(word, (_, on))| self.and(*on, word.bit(at))).collect();
            self.any(bits)
        };
        Ok(Word::build(low, high, bit).into())
    }

    pub fn multiply(&mut self, a: &Number, b: &Number) -> Encoded<Number> {
        if let Some(factor) = a.as_constant() {
            return Number::sum([(b, factor)]);
        }
        let (a_varying, b_varying) = (a.scaled(1, -a.constant)?, b.scaled(1, -b.constant)?);
        let linear = Number::sum([(a, b.constant), (&b_varying, a.constant)])?;
        if b.terms.is_empty() {
            return Ok(linear);
        }
        let (a_factor, b_factor) = (a.common_factor(), b.common_factor());
        let a = self.word(&a_varying.divided(a_factor, 0)?)?;
        let b = self.word(&b_varying.divided(b_factor, 0)?)?;
        let (mut low, mut high) = (i128::MAX, i128::MIN);
        for (x, y) in itertools::iproduct!([a.low, a.high], [b.low, b.high]) {
            let corner = accumulate(0, x, y)?;
            (low, high) = (low.min(corner), high.max(corner));
        }
        let product = self.word_product(&a, &b, (low, high)).into();
        Number::sum([(&linear, 1), (&product, accumulate(0, a_factor, b_factor)?)])
    }

    /// The quotient rounded down, and the remainder with the divisor's sign. `b` must not be 0.
    pub fn divide(&mut self, a: &Number, b: &Number) -> Encoded<(Number, Number)> {
        let zero = Number::from(0);
        let flipped = self.less(b, &zero)?;
        let a = self.branch_number(flipped, &a.scaled(-1, 0)?, a)?;
        let b = self.branch_number(flipped, &b.scaled(-1, 0)?, b)?;
        // For negative a: a div b = −((−a − 1) div b) − 1.
        let negative = self.less(&a, &zero)?;
        let natural = self.branch_number(negative, &a.scaled(-1, -1)?, &a)?;
        let dividend = self.word(&natural)?.within(natural.low.max(0), natural.high.max(0));
        let divisor = self.word(&b)?.within(b.low.max(1), b.high.max(1));
        let (quotient, rest) = self.word_division(&dividend, &divisor);
        let (quotient, rest) = (Number::from(quotient), Number::from(rest));
        let quotient = self.branch_number(negative, &quotient.scaled(-1, -1)?, &quotient)?;
        let rest = self.branch_number(negative, &b.minus(&rest)?.scaled(1, -1)?, &rest)?;
        Ok((quotient, self.branch_number(flipped, &rest.scaled(-1, 0)?, &rest)?))
    }
}
