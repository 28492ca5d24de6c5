//! Guards for which another test, or another limit, separates the examples as well.

use gherkinz_z::{Op, Term};
use itertools::Itertools;

use super::{Doubt, DoubtKind, Inquiry};
use crate::budget::Budget;
use crate::cost::{self, Cost};
use crate::guard::{self, Rule};
use crate::{case, context, effect};

const MARGIN: Cost = 26;
const MOST_RIVALS: usize = 6;

pub(super) fn doubts(inquiry: &Inquiry<'_, '_>) -> Vec<Doubt> {
    let rules = inquiry.learnt.rules.iter().filter(|rule| !rule.exact);
    rules
        .flat_map(|rule| rule.tests.iter().filter_map(move |test| doubt(inquiry, rule, test)))
        .collect()
}

fn doubt(inquiry: &Inquiry<'_, '_>, rule: &Rule, test: &Term) -> Option<Doubt> {
    let budget = Budget::default();
    let tests = guard::tests(
        &inquiry.learnt.separator(inquiry.clues, &budget),
        &rule.group,
        &rule.opponents,
    );
    let chosen = tests.iter().find(|candidate| candidate.term == *test)?;
    let others = rule.tests.iter().filter(|other| *other != test).collect_vec();
    let members = inquiry.members(&rule.group.members);
    let only_this = (0..members.len())
        .filter(|&at| {
            chosen.passes[at]
                && !others.iter().any(|other| members[at].before.holds(other) == Some(true))
        })
        .collect_vec();
    let rivals = tests.iter().filter(|rival| {
        rival.term != *test
            && rival.cost <= chosen.cost + MARGIN
            && only_this.iter().all(|&at| rival.passes[at])
    });
    let rivals = rivals.map(|rival| &rival.term).take(MOST_RIVALS).collect_vec();

    // The answer tells only where nothing else would decide it.
    let elsewhere = inquiry.learnt.rules.iter().filter(|other| {
        other.group.behaviour != rule.group.behaviour && !other.tests.is_empty() && !other.exact
    });
    let elsewhere = elsewhere.map(|other| {
        Term::and(
            context::terms(&other.group.context).cloned().chain([Term::or(other.tests.clone())]),
        )
    });
    let mut preferred =
        others.into_iter().cloned().chain(elsewhere).map(|other| other.negated()).collect_vec();
    let mut required = context::terms(&rule.group.context).cloned().collect_vec();
    let differs = |rival: &&Term| Term::op(Op::Iff, [test.clone(), rival.negated()]);
    let between = midpoint(inquiry, rule, test);
    let kind = if between.is_some() { DoubtKind::Boundary } else { DoubtKind::OtherGuard };
    required
        .push(between.or_else(|| rivals.first().map(|_| Term::or(rivals.iter().map(differs))))?);
    let formulas = inquiry
        .successes()
        .flat_map(|case| &inquiry.behaviour(case).effects)
        .map(|effect| &effect.formula);
    let subtractions =
        formulas.filter(|formula| effect::summands(formula).iter().any(|(_, negative)| *negative));
    let possible = subtractions.map(|formula| Term::op(Op::Ge, [formula.clone(), Term::int(0)]));
    match kind {
        DoubtKind::Boundary => {
            preferred.extend(possible.chain(rivals.iter().map(|rival| rival.negated())))
        }
        _ => preferred.extend(rivals.iter().map(differs).chain(possible)),
    }
    Some(inquiry.doubt(kind, Some(test.clone()), required, preferred))
}

/// A value strictly between the nearest examples on the two sides of a threshold, as `quantity = value`.
fn midpoint(inquiry: &Inquiry<'_, '_>, rule: &Rule, test: &Term) -> Option<Term> {
    let (quantity, upper, _) = case::bound(test)?;
    let sign = if upper { -1 } else { 1 };
    let values = |rows: &[usize]| {
        inquiry
            .members(rows)
            .into_iter()
            .filter_map(|row| Some(sign * i128::from(row.number(quantity)?)))
    };
    let low = values(&rule.opponents).max()?;
    let alone = |at: &usize| {
        rule.tests.iter().all(|other| {
            other == test || inquiry.learnt.observations[*at].before.holds(other) != Some(true)
        })
    };
    let high = values(&rule.group.members.iter().copied().filter(alone).collect_vec())
        .filter(|value| *value > low)
        .min()?;
    let middle = (low + high) / 2;
    // Limits are mostly round, so one step past a round example often settles the matter.
    let is_round = |end: i128| end % 10 == 0 && end != 0 && high - low <= end.abs() / 2;
    let rounded = std::iter::successors(Some(1_i128), |step| Some(step * 10))
        .flat_map(|step| [step, 5 * step])
        .take(36);
    let central = rounded
        .flat_map(|step| [0, step].map(|up| middle.div_euclid(step) * step + up))
        .filter(|value| (value - middle).abs() <= (high - low) / 4);
    let central = central
        .filter(|value| (low + 1..high).contains(value))
        .min_by_key(|value| cost::literal(*value))?;
    let value = if is_round(low) {
        low + 1
    } else if is_round(high) {
        high - 1
    } else {
        central
    };
    Some(Term::equal(quantity.clone(), Term::int(i64::try_from(sign * value).ok()?)))
}
