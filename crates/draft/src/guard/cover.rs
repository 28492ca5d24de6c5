//! Picks the tests that between them pass a group's observations.

use itertools::Itertools;

use super::Test;
use crate::alike::Alike;
use crate::cost::Cost;

const MOST_ALTERNATIVES: usize = 3;
const MOST_TESTS_COMBINED: usize = 16;
const ALTERNATIVE: Cost = 3;

/// The cheapest few tests such that each needed observation passes one. Tests come cheapest first.
pub fn cheapest<'t>(tests: &'t [Test], needed: &[bool]) -> Option<Vec<&'t Test>> {
    let covers = |chosen: &Vec<&Test>| {
        (0..needed.len()).all(|at| !needed[at] || chosen.iter().any(|test| test.passes[at]))
    };
    let distinct = tests.iter().distinct_by(|test| &test.passes).collect_vec();
    let singles = distinct.iter().map(|test| vec![*test]);
    let cost =
        |chosen: &Vec<&Test>| chosen.iter().map(|test| test.cost + ALTERNATIVE).sum::<Cost>();
    // A made-up test for each example would only restate them.
    let allowance = 45 + 15 * needed.len().min(8) as Cost;
    let several = (2..=MOST_ALTERNATIVES)
        .flat_map(|size| distinct.iter().copied().take(MOST_TESTS_COMBINED).combinations(size));
    singles
        .chain(several.filter(|chosen| cost(chosen) <= allowance))
        .filter(covers)
        .min_by_key(cost)
}

/// The test that passes most observations for its cost, if it passes more than one.
pub fn widest(tests: &[Test]) -> Option<&Test> {
    let passed = |test: &Test| test.passes.iter().filter(|passes| **passes).count() as i64;
    tests
        .iter()
        .filter(|test| passed(test) > 1)
        .min_by_key(|test| i64::from(test.cost) * 1000 / passed(test))
}
