//! Guards for which another test, or another limit, separates the examples as well.
//!
//! Each question is a controlled experiment: it starts from an example that succeeds and moves as
//! little as it can, so that a different answer has only one possible cause.

use gherkinz_z::{Name, Op, Term};
use itertools::Itertools;

use super::{Doubt, DoubtKind, Inquiry};
use crate::budget::Budget;
use crate::cost::{self, Cost};
use crate::evidence::Observation;
use crate::guard::{self, Rule};
use crate::{case, context, effect};

const MARGIN: Cost = 14;
const MOST_RIVALS: usize = 6;

pub(super) fn doubts(inquiry: &Inquiry<'_, '_>) -> Vec<Doubt> {
    let rules = inquiry.learnt.rules.iter().filter(|rule| !rule.exact);
    let tests = rules.flat_map(|rule| rule.tests.iter().map(move |test| (rule, test)));
    tests.filter_map(|(rule, test)| doubts_of(inquiry, rule, test)).flatten().collect()
}

/// An example, and how far the test's left side is above its right there.
type Measured<'a, 's> = (i128, &'a Observation<'s>);

fn doubts_of(inquiry: &Inquiry<'_, '_>, rule: &Rule, test: &Term) -> Option<Vec<Doubt>> {
    let (op, [left, right]) = test.as_op()? else { return None };
    let others = rule.tests.iter().filter(|other| *other != test).collect_vec();
    let is_sole_cause =
        |row: &Observation<'_>| others.iter().all(|other| row.before.holds(other) != Some(true));
    let nearest = |rows: &[usize], passing: bool| -> Option<Measured<'_, '_>> {
        let rows = inquiry
            .members(rows)
            .into_iter()
            .filter(|row| is_sole_cause(row) && row.before.holds(test) == Some(passing));
        let measured = rows.filter_map(|row| {
            Some((i128::from(row.number(left)?) - i128::from(row.number(right)?), row))
        });
        measured.rev().min_by_key(|(gap, _)| gap.abs())
    };
    let (inside, outside) = (nearest(&rule.group.members, true)?, nearest(&rule.opponents, false)?);
    let (base, far) =
        if inside.1.refusal.is_some() { (outside, inside) } else { (inside, outside) };
    let at = |gap: i128| {
        let (quantity, limit) = match right.as_int() {
            Some(limit) => (left.clone(), gap + i128::from(limit)),
            None => (Term::op(Op::Sub, [left.clone(), right.clone()]), gap),
        };
        Some(Term::equal(quantity, Term::int(i64::try_from(limit).ok()?)))
    };
    let rivals = rivals(inquiry, rule, test, &is_sole_cause);
    let disagreement = (!rivals.is_empty())
        .then(|| Term::or(rivals.iter().map(|rival| part(test, rival, (inside.1, outside.1)))));
    let is_open = (inside.0 - outside.0).abs() > 1 && !matches!(op, Op::Eq | Op::Neq);
    let (mut asked, mut least) = (Vec::new(), Vec::new());
    match case::bound(test).and(right.as_int()).map(i128::from) {
        Some(limit) => {
            // There is no point in narrowing a limit before it is known to be the cause.
            let cause = at(far.0).zip(disagreement.clone()).filter(|_| is_open);
            asked.extend(cause.map(|(moved, disagreement)| {
                (DoubtKind::OtherGuard, Term::and([moved, disagreement]))
            }));
            let between = is_open
                .then(|| midpoint(base.0 + limit, far.0 + limit))
                .and_then(|value| at(value - limit));
            asked.extend(between.map(|between| (DoubtKind::Boundary, between)));
        }
        None if is_open => {
            let passing = i128::from(op == Op::Gt) - i128::from(op == Op::Lt);
            let failing = passing + if matches!(op, Op::Gt | Op::Ge) { -1 } else { 1 };
            let edges = [(passing, inside.0), (failing, outside.0)]
                .into_iter()
                .filter(|(edge, seen)| edge != seen);
            // Where a subtraction would go below zero, the call cannot succeed anyway.
            let rest = effect::summands(&Term::op(Op::Sub, [right.clone(), left.clone()]));
            let is_floor = inquiry.subtractions().any(|formula| effect::summands(formula) == rest);
            // Asked at the smallest values, it also shows whether the rule holds down there.
            least.extend(is_floor.then(|| {
                Term::op(
                    Op::Le,
                    [
                        left.clone(),
                        Term::int(
                            effect::summands(left)
                                .iter()
                                .map(|(part, _)| part.as_int().unwrap_or(1))
                                .sum(),
                        ),
                    ],
                )
            }));
            let edges = edges.filter(|(edge, _)| !is_floor || *edge <= 0);
            asked.extend(edges.filter_map(|(edge, _)| Some((DoubtKind::Boundary, at(edge)?))));
        }
        None => {}
    }
    if asked.is_empty() {
        asked.extend(disagreement.map(|disagreement| (DoubtKind::OtherGuard, disagreement)));
    }

    // The answer tells only where nothing else would decide it.
    let elsewhere = inquiry.learnt.rules.iter().filter(|other| {
        other.group.behaviour != rule.group.behaviour && !other.tests.is_empty() && !other.exact
    });
    let elsewhere = elsewhere.map(|other| {
        Term::and(
            context::terms(&other.group.context).cloned().chain([Term::or(other.tests.clone())]),
        )
    });
    let undecided =
        others.iter().copied().cloned().chain(elsewhere).map(|other| other.negated()).collect_vec();
    let tested = test.free_names();
    let kept = base.1.equations().sorted_by_key(|equation| {
        (equation.mentions(&|name| tested.contains(&name)), !equation.mentions(&Name::is_input))
    });
    let preferred = inquiry
        .keeps_types()
        .chain(least.iter().cloned())
        .chain(kept.filter(|_| least.is_empty()))
        .collect_vec();
    let doubts = asked.into_iter().map(|(kind, situation)| {
        let required = context::terms(&rule.group.context)
            .cloned()
            .chain([situation])
            .chain(undecided.clone())
            .collect();
        inquiry.doubt(kind, Some(test.clone()), required, preferred.clone())
    });
    Some(doubts.collect())
}

/// That one test holds as firmly as at the passing example, and the other fails as firmly as at the
/// failing one. A mere disagreement would only move the loser's limit by a step.
fn part(
    one: &Term,
    other: &Term,
    (passing, failing): (&Observation<'_>, &Observation<'_>),
) -> Term {
    let firmly = |test: Term, example: &Observation<'_>| {
        let beyond = case::bound(&test).and_then(|(quantity, upper, _)| {
            Some(Term::op(
                if upper { Op::Le } else { Op::Ge },
                [quantity.clone(), Term::int(example.number(quantity)?)],
            ))
        });
        Term::and([test].into_iter().chain(beyond))
    };
    let only = |holds: &Term, fails: &Term| {
        Term::and([firmly(holds.clone(), passing), firmly(fails.negated(), failing)])
    };
    Term::or([only(one, other), only(other, one)])
}

/// The next best tests on other quantities that could take this one's place.
fn rivals(
    inquiry: &Inquiry<'_, '_>,
    rule: &Rule,
    test: &Term,
    is_sole_cause: &dyn Fn(&Observation<'_>) -> bool,
) -> Vec<Term> {
    let tests = guard::tests(
        &inquiry.learnt.separator(inquiry.clues, &Budget::default()),
        &rule.group,
        &rule.opponents,
    );
    let Some(chosen) = tests.iter().find(|candidate| candidate.term == *test) else {
        return Vec::new();
    };
    let members = inquiry.members(&rule.group.members);
    let needed = (0..members.len())
        .filter(|&at| chosen.passes[at] && is_sole_cause(members[at]))
        .collect_vec();
    let rivals = tests.iter().filter(|rival| {
        rival.term != *test
            && rival.cost <= chosen.cost + MARGIN
            && needed.iter().all(|&at| rival.passes[at])
    });
    rivals.map(|rival| rival.term.clone()).take(MOST_RIVALS).collect()
}

/// A value strictly between two examples that roughly halves the doubt, and is round if it can be.
fn midpoint(success: i128, other: i128) -> i128 {
    let (low, high) = (success.min(other), success.max(other));
    // Real limits are mostly round, so one step past a round success often settles the matter.
    if success % 50 == 0 && success != 0 && high - low <= success.abs() {
        return success + (other - success).signum();
    }
    let middle = if low >= 0 && high > 4 * (low + 2) {
        ((low + 2) * high).isqrt()
    } else {
        (low + high).div_euclid(2)
    };
    let slack = (middle - low).min(high - middle) / 4;
    let steps = std::iter::successors(Some(1_i128), |step| Some(step * 10))
        .take(19)
        .flat_map(|step| [step, 5 * step]);
    let rounded = steps.flat_map(|step| [0, step].map(|up| middle.div_euclid(step) * step + up));
    rounded
        .filter(|value| (value - middle).abs() <= slack)
        .min_by_key(|value| cost::literal(*value))
        .unwrap_or(middle)
}
