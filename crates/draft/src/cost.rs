//! How unlikely an explanation is. Of those that fit the examples, the cheapest is chosen.
//!
//! Ten points are about one doubling of the number of equally plausible formulas.

use num_integer::Integer;

pub type Cost = i32;

/// Writing down a number that the scenarios never name. Small and round ones are likelier.
pub fn literal(value: i128) -> Cost {
    let mut rest = u64::try_from(value.unsigned_abs()).unwrap_or(u64::MAX);
    if rest == 0 {
        return 7;
    }
    let mut cost = 20;
    while rest.is_multiple_of(10) {
        rest /= 10;
        cost += 4;
    }
    while rest.is_multiple_of(5) {
        rest /= 5;
        cost += 7;
    }
    (cost + 3 * rest.saturating_mul(rest).ilog2() as Cost).min(60)
}

/// A number to wrap around at. Clocks, calendars, compasses and machine words have their own.
pub fn modulus(value: i128) -> Cost {
    let is_customary = [7, 12, 24, 60, 360, 1 << 8, 1440, 3600, 1 << 16, 86_400].contains(&value);
    literal(if is_customary { 10 } else { value })
}

/// The dearest formula that these results can vouch for. A dearer one might fit them by chance.
pub fn allowance(results: &[i128]) -> Cost {
    evidence(results, 8).min(150)
}

/// The same for several formulas together, from at most `most` results after the first.
pub fn evidence(results: &[i128], most: usize) -> Cost {
    // Where all are multiples of 20, chance has only every twentieth number to pick from.
    let grain = results.iter().fold(0, |grain, value| value.unsigned_abs().gcd(&grain)).max(1);
    let surprise =
        |value: &i128| (5 * (value.unsigned_abs() / grain + 1).ilog2() as Cost).clamp(15, 45);
    65 + results.iter().skip(1).take(most).map(surprise).sum::<Cost>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn round_numbers_are_cheaper_than_their_neighbours() {
        for round in [10, 25, 100, 500, 1000] {
            assert!(literal(round) < literal(round + 1), "{round}");
            assert!(literal(round) < literal(round - 1), "{round}");
        }
    }
}
