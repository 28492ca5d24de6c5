//! Comparisons with a spare limit: a number that the scenarios name, and that no rule reads so far.
//!
//! It was named for a reason, so a formula that it limits is likelier than a made-up threshold.

use gherkinz_bind::is_among;
use gherkinz_z::{Op, Term};
use itertools::Itertools;

use super::{Column, Proposer, Test};
use crate::cost::Cost;
use crate::place;

/// Just cheaper than any threshold.
const AGAINST_SPARE: Cost = 28;
const LIMIT_WORDS: &str = "max maximum min minimum limit threshold cap ceiling budget capacity \
    allowance allowed safe high low upper lower critical";

impl Proposer<'_, '_> {
    pub fn spare_limits(&mut self, quantities: &[Column]) {
        let setting = self.rows[0].setting();
        // Zero is no made-up number.
        let ends_at_zero = |test: &Test| {
            test.term.children().last().and_then(Term::as_int) == Some(0)
                && !test.passes.contains(&false)
        };
        if self.tests.iter().any(ends_at_zero) {
            return;
        }
        let (constants, state): (Vec<_>, Vec<_>) = (quantities.iter())
            .filter(|limit| self.separator.clues.is_spare(&limit.term))
            .partition(|limit| place::root(&limit.term).is_some_and(|it| setting.is_constant(it)));
        let steady = state.into_iter().filter(|limit| limit.values.iter().all_equal());
        let limits = constants.into_iter().chain(steady).collect_vec();
        let known = self.tests.len();
        // The wider the choice of formulas, the likelier that one fits by chance.
        for (kind, limit) in [Self::sums, Self::products].into_iter().cartesian_product(limits) {
            let others = quantities.iter().filter(|other| other.term != limit.term).collect_vec();
            for (left, right) in kind(self, &others, &limit.term) {
                let discount = self.description.discount(&left, setting) / 2;
                let (left, right) = (self.column(left, 0), self.column(right, 0));
                self.compare_both_ways(&left, &right, AGAINST_SPARE - discount);
            }
            if self.tests[known..].iter().any(|test| !test.passes.contains(&false)) {
                return;
            }
        }
    }

    pub fn is_named_a_limit(&self, number: &Term) -> bool {
        self.rows[0].setting().words_of(number).iter().any(|word| is_among(word, LIMIT_WORDS))
    }

    /// One quantity, a total, a lead or a gap, in the limit's unit or one that converts to it.
    fn sums(&self, others: &[&Column], limit: &Term) -> Vec<(Term, Term)> {
        let setting = self.rows[0].setting();
        let pairs = others.iter().array_combinations();
        let pairs = pairs.filter(|[one, other]| setting.same_unit(&one.term, &other.term));
        let combined = pairs.flat_map(|[one, other]| {
            let (a, b) = (&one.term, &other.term);
            let plain = [(a, Op::Add, b), (a, Op::Sub, b), (b, Op::Sub, a)];
            let gap = one.crosses(other).then(|| place::gap(a, b));
            let formulas = plain.into_iter().map(|(a, op, b)| Term::binary(a, op, b)).chain(gap);
            formulas.map(move |formula| (formula, a))
        });
        let alone = others.iter().map(|one| (one.term.clone(), &one.term));
        let converted = alone.chain(combined).filter_map(|(formula, part)| {
            let (mine, theirs) = (setting.unit(part), setting.unit(limit));
            let is_comparable = mine.name.is_some() == theirs.name.is_some();
            let [mine, theirs] = mine.common_steps(theirs).filter(|_| is_comparable)?;
            let times = |factor, term| match factor {
                1 => term,
                _ => Term::op(Op::Mul, [Term::int(factor), term]),
            };
            Some((times(mine, formula), times(theirs, limit.clone())))
        });
        converted.collect()
    }

    /// A price times a count within a budget, or a dose within so much a kilogram or a percentage.
    fn products(&self, others: &[&Column], limit: &Term) -> Vec<(Term, Term)> {
        let setting = self.rows[0].setting();
        let times = |a: &Term, b: &Term| Term::binary(a, Op::Mul, b);
        let scales = |whole: &Term, part: &Term, factor: &Term| {
            let (whole, part) = (setting.unit(whole), setting.unit(part));
            whole.decimals == part.decimals + setting.unit(factor).decimals
                && (whole == part || whole.is_bare() || part.is_bare())
        };
        // So many products fit by chance that the number has to be called a limit.
        let mut pairs = Vec::new();
        if !self.is_named_a_limit(limit) {
            return pairs;
        }
        let terms = others.iter().map(|other| &other.term);
        for (a, b) in terms.array_combinations().flat_map(|[a, b]| [(a, b), (b, a)]) {
            if let Some(hundred) = setting.hundred_percent(limit) {
                let share = (times(a, &Term::int(hundred)), times(b, limit));
                pairs.extend(setting.same_unit(a, b).then_some(share));
                continue;
            }
            if setting.same_unit(a, limit) && scales(limit, a, b) {
                pairs.push((times(a, b), limit.clone()));
            }
            if scales(a, limit, b) {
                pairs.push((a.clone(), times(b, limit)));
            }
        }
        pairs
    }
}
