//! A rule drawn from a few examples may end at a limit that none of them comes near.

use gherkinz_z::{Op, Term};
use itertools::Itertools;

use super::{Doubt, DoubtKind, Inquiry};
use crate::case::Case;
use crate::evidence::Observation;
use crate::{place, schema};

/// A value counts as large from this many times the round number above the first example.
const LARGE: i64 = 2;
const LEAST_LARGE: i64 = 100;

pub(super) fn doubts(inquiry: &Inquiry<'_, '_>) -> Vec<Doubt> {
    let inferred = inquiry.successes().filter(|case| {
        inquiry
            .behaviour(case)
            .effects
            .iter()
            .any(|effect| effect.inferred && effect.target.ty() == &gherkinz_z::Type::Int)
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
        .unique()
        .filter(|number| place::classify(number).is_some());
    let extremes = quantities.map(|quantity| match kind {
        DoubtKind::Large => Term::op(Op::Ge, [quantity.clone(), Term::int(large(quantity, first))]),
        _ => Term::op(Op::Le, [quantity.clone(), Term::int(1)]),
    });
    let guard = inquiry.guard(case);
    let unshown = extremes
        .filter(|extreme| !members.iter().any(|member| member.before.holds(extreme) == Some(true)))
        .collect_vec();
    unshown.first()?;
    let formulas = inquiry
        .behaviour(case)
        .effects
        .iter()
        .filter(|effect| effect.target.ty() == &gherkinz_z::Type::Int);
    let possible = formulas.map(|effect| Term::op(Op::Ge, [effect.formula.clone(), Term::int(0)]));
    let required = guard.into_iter().chain([Term::or(unshown.clone())]).collect();
    Some(inquiry.doubt(kind, None, required, possible.chain(unshown).collect()))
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
