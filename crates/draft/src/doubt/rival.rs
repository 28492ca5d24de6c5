//! Effects for which another formula fits the examples nearly as well.

use gherkinz_z::{Op, Term};
use itertools::Itertools;

use super::{Doubt, DoubtKind, Inquiry};
use crate::behaviour::{self, Behaviour};
use crate::budget::Budget;
use crate::case::Case;
use crate::cost::Cost;
use crate::effect::{self, Effect};

const MARGIN: Cost = 32;
/// A formula that has survived this many examples needs a closer rival to be doubted.
const WELL_SHOWN: usize = 4;
const MOST_RIVALS: usize = 6;
/// Each answer shows every effect of its case, so more doubts than this would add nothing.
const MOST_EFFECTS: usize = 32;

pub(super) fn doubts(inquiry: &Inquiry<'_, '_>) -> Vec<Doubt> {
    let cases = inquiry.learnt.cases.iter().filter(|case| !case.exact);
    let of_case = |case| {
        let effects = inquiry.behaviour(case).effects.iter();
        effects.filter_map(move |effect| doubt(inquiry, case, effect)).take(MOST_EFFECTS)
    };
    cases.flat_map(of_case).collect()
}

fn doubt(inquiry: &Inquiry<'_, '_>, case: &Case, effect: &Effect) -> Option<Doubt> {
    let behaviour = inquiry.behaviour(case);
    let members = inquiry.members(&behaviour.members);
    let is_number = *effect.target.ty() == gherkinz_z::Type::Int
        && members.iter().all(|member| member.change(&effect.target).is_none());
    (effect.inferred || is_number && behaviour.refusal.is_none()).then_some(())?;
    if !is_number
        && let Some(silent) =
            behaviour::silent_example(effect, &case.members, &inquiry.learnt.observations)
    {
        let required = inquiry.guard(case).into_iter().chain(silent.equations()).collect();
        let rivals = Vec::from_iter(effect::silence(&effect.target, inquiry.setting).cloned());
        return Some(between(inquiry, (behaviour, effect), &rivals, required, Vec::new()));
    }
    let rivals = effect::formulas(
        &effect.target,
        &members,
        if members.len() < WELL_SHOWN { MARGIN } else { MARGIN / 2 },
        &Budget::default(),
    )
    .into_iter()
    .map(|formula| formula.term);
    let rivals = rivals.filter(|rival| *rival != effect.formula).take(MOST_RIVALS).collect_vec();
    let differs = |rival: &Term| {
        Term::and(inquiry.defined([Term::op(Op::Neq, [effect.formula.clone(), rival.clone()])]))
    };
    rivals.first()?;
    let required = inquiry
        .guard(case)
        .into_iter()
        .chain(inquiry.near_examples(&case.members))
        .chain([Term::or(rivals.iter().map(differs))])
        .collect();
    let possible = is_number.then(|| Term::op(Op::Gt, [effect.formula.clone(), Term::int(0)]));
    let preferred = possible.into_iter().chain(rivals.iter().map(differs)).collect();
    Some(between(inquiry, (behaviour, effect), &rivals, required, preferred))
}

fn between(
    inquiry: &Inquiry<'_, '_>,
    (behaviour, effect): (&Behaviour, &Effect),
    rivals: &[Term],
    required: Vec<Term>,
    preferred: Vec<Term>,
) -> Doubt {
    let mut doubt =
        inquiry.doubt(DoubtKind::OtherEffect, Some(effect.predicate()), required, preferred);
    let instead = |formula: &Term| {
        let effects = behaviour.effects.iter().map(|known| Effect {
            formula: if known.target == effect.target { formula } else { &known.formula }.clone(),
            ..known.clone()
        });
        inquiry.equations(&Behaviour { effects: effects.collect(), ..behaviour.clone() })
    };
    doubt.answers = std::iter::once(&effect.formula).chain(rivals).map(instead).collect();
    doubt
}
