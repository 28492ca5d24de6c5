//! A rule drawn from a few examples may end at a limit that none of them comes near.

use gherkinz_z::{Name, Op, Term};
use itertools::Itertools;

use super::{Doubt, DoubtKind, Inquiry};
use crate::alike::Alike;
use crate::case::Case;
use crate::evidence::Observation;
use crate::{place, schema};

/// A value counts as large from this many times the round number above the first example.
const LARGE: i64 = 2;
const LEAST_LARGE: i64 = 100;

pub(super) fn doubts(inquiry: &Inquiry<'_, '_>) -> Vec<Doubt> {
    let inferred = inquiry.successes().filter(|case| {
        case.guard.iter().any(|clause| clause.inferred)
            || inquiry.behaviour(case).effects.iter().any(|effect| effect.inferred)
    });
    inferred
        .flat_map(|case| {
            [DoubtKind::Large, DoubtKind::Small].map(|kind| doubt(inquiry, case, kind))
        })
        .flatten()
        .collect()
}

fn doubt(inquiry: &Inquiry<'_, '_>, case: &Case, kind: DoubtKind) -> Option<Doubt> {
    let members = inquiry.members(&case.members);
    let first = &inquiry.learnt.observations[0];
    let quantities = members
        .iter()
        .flat_map(|member| &member.numbers)
        .distinct()
        .filter(|number| place::classify(number).is_some());
    let quantities = quantities.collect_vec();
    let extremes = quantities.iter().filter_map(|&quantity| {
        let is_input = |input: &&&Term| {
            input.mentions(&Name::is_input)
                && input.as_var().is_some()
                && inquiry.setting.same_unit(input, quantity)
        };
        Some(match kind {
            DoubtKind::Small => Term::op(Op::Le, [quantity.clone(), Term::int(1)]),
            // A number that is given, and that nothing changes, may well be a limit.
            _ if inquiry.clues.is_fixed(quantity) => {
                Term::op(Op::Gt, [(*quantities.iter().find(is_input)?).clone(), quantity.clone()])
            }
            _ => Term::op(Op::Ge, [quantity.clone(), Term::int(large(quantity, first))]),
        })
    });
    let guard = inquiry.guard(case);
    let unshown = extremes
        .filter(|extreme| !members.iter().any(|member| member.before.holds(extreme) == Some(true)))
        .collect_vec();
    unshown.first()?;
    let required = guard.into_iter().chain([Term::or(unshown.clone())]).collect();
    Some(inquiry.doubt(
        kind,
        None,
        required,
        inquiry.keeps_types().chain(unshown).chain(members[0].equations()).collect(),
    ))
}

/// The top of a declared range, or else a round number well above the first example.
fn large(quantity: &Term, first: &Observation<'_>) -> i64 {
    let declared =
        first.setting().noun_of(quantity).and_then(|noun| noun.set.as_ref()?.as_binary(Op::Upto));
    let above = || {
        schema::round_up(first.number(quantity).unwrap_or(0)).saturating_mul(LARGE).max(LEAST_LARGE)
    };
    declared.and_then(|(_, high)| first.number(high)).unwrap_or_else(above)
}
