//! Finds the formula for one place that explains a set of observations.

mod arithmetic;
mod familiar;
mod fitted;
mod products;
mod quantities;

use gherkinz_engine::Value;
use gherkinz_z::{Op, Term, Type};
use itertools::Itertools;

pub use arithmetic::{Formula, sum, summands};
pub use quantities::{constants, from_zero, replaces};

use crate::alike::Alike;
use crate::budget::Budget;
use crate::cost::Cost;
use crate::evidence::Observation;
use crate::place;
use crate::setting::Setting;

/// What a call does to one place.
#[derive(Debug, Clone)]
pub struct Effect {
    pub target: Term,
    pub formula: Term,
    pub inferred: bool,
    pub cost: Cost,
    /// Whether it has a number in it that was chosen to fit, other than 1.
    pub fitted: bool,
}

impl Effect {
    pub fn predicate(&self) -> Term {
        place::has_value(&place::after(&self.target), &self.formula)
    }
}

/// The formula for a place that no scenario changes: itself, or an output's blank value.
pub fn silence<'t>(target: &'t Term, setting: &Setting<'t>) -> Option<&'t Term> {
    match target.as_var().filter(|name| name.is_output()) {
        Some(output) => setting.noun(output)?.absent.as_ref(),
        None => Some(target),
    }
}

/// Whether the formula gives what the observation says of the place, if it says anything.
pub fn explains(formula: &Term, target: &Term, observation: &Observation<'_>) -> bool {
    let change = observation.change(target);
    if change.is_some_and(|change| change.formula == *formula) {
        return true;
    }
    match observation.after(target) {
        Some(after) => {
            let computed = observation
                .assumed_value(formula)
                .or_else(|| quantities::from_zero(formula, target, observation));
            computed == Some(after)
        }
        None => change.is_none(),
    }
}

/// The stated formula if there is one, or else the best that fits.
pub fn fit(target: &Term, observations: &[&Observation<'_>], budget: &Budget) -> Option<Effect> {
    let changes = observations.iter().filter_map(|observation| observation.change(target));
    let stated = changes
        .map(|change| (&change.formula, change.inferred))
        .distinct_by(|(formula, _)| *formula)
        .collect_vec();
    let effect = |formula: Formula, inferred| Effect {
        target: target.clone(),
        fitted: formula.literals > 0
            && formula.term.any(&mut |part| part.as_int().is_some_and(|value| value.abs() > 1)),
        formula: formula.term,
        inferred,
        cost: formula.cost,
    };
    match stated[..] {
        [] => {
            let best = formulas(target, observations, 0, budget).into_iter().next()?;
            let setting = observations.first()?.setting();
            let as_written = *target.ty() != Type::Int && place::is_literal(&best.term);
            let attributed = observations
                .iter()
                .filter_map(|observation| observation.result(target))
                .all(|seen| seen.attributed);
            let inferred =
                Some(&best.term) != silence(target, setting) && (attributed || !as_written);
            Some(effect(best, inferred))
        }
        [(formula, inferred)] => {
            (observations.iter().all(|observation| explains(formula, target, observation)))
                .then(|| effect(Formula { term: formula.clone(), cost: 0, literals: 0 }, inferred))
        }
        _ => None,
    }
}

/// The formulas that give the observed results and cost at most `margin` more than the best.
pub fn formulas(
    target: &Term,
    observations: &[&Observation<'_>],
    margin: Cost,
    budget: &Budget,
) -> Vec<Formula> {
    let witnesses = observations
        .iter()
        .copied()
        .filter(|observation| observation.after(target).is_some())
        .collect_vec();
    let Some(first) = witnesses.first() else { return Vec::new() };
    let candidates = if *target.ty() == Type::Int {
        let problem = quantities::problem(target, &witnesses);
        let is_constant = |name| first.setting().is_constant(name);
        let familiar = familiar::landmarks(target, first.setting())
            .chain(familiar::copies(&problem))
            .chain(familiar::votes(&problem).filter(|vote| !vote.term.mentions(&is_constant)))
            .chain(familiar::weighted_sums(&problem))
            .chain(familiar::step_to_a_stop(&problem))
            .chain(familiar::steps_towards(&problem))
            .filter(|formula| witnesses.iter().all(|one| explains(&formula.term, target, one)));
        let searched = arithmetic::search(&problem, margin, budget).into_iter();
        let searched = searched.map(|it| worked_out(&it, target, first.setting()).unwrap_or(it));
        arithmetic::cheapest(searched.chain(familiar), margin)
    } else {
        let ranked = discrete_candidates(target, first).into_iter().zip((0..).step_by(5));
        ranked.map(|(term, cost)| Formula { term, cost, literals: 0 }).collect()
    };
    // The search computes on its own columns, so the reference evaluator has the last word.
    let confirmed = |formula: &Formula| {
        budget.spend(witnesses.len());
        witnesses.iter().all(|observation| explains(&formula.term, target, observation))
    };
    candidates
        .into_iter()
        .filter(confirmed)
        .take(if margin == 0 { 1 } else { usize::MAX })
        .collect()
}

/// The number itself, for arithmetic on constants alone that has nothing to do with the place.
/// A fee of 13 is not the difference between two weight limits.
fn worked_out(formula: &Formula, target: &Term, setting: &Setting<'_>) -> Option<Formula> {
    let is_related = |part: &Term| part.as_var().is_some() && setting.share_a_word(part, target);
    let value = setting.constant(&formula.term)?.as_int()?;
    let is_chance = formula.term.mentions(&|_| true)
        && place::classify(&formula.term).is_none()
        && !formula.term.any(&mut |part| is_related(part));
    is_chance.then(|| Formula { term: Term::int(value), literals: 1, ..*formula })
}

/// What a word, a membership or a queue might become, likeliest first.
fn discrete_candidates(target: &Term, observation: &Observation<'_>) -> Vec<Term> {
    let setting = observation.setting();
    let ty = target.ty();
    let mut candidates = observation.named_inputs().filter(|input| input.ty() == ty).collect_vec();
    candidates.extend(
        silence(target, setting).filter(|silence| observation.value(silence).is_some()).cloned(),
    );
    if let Some((Type::Int, member)) =
        ty.sides().filter(|_| observation.assumed_value(target).is_some())
    {
        let (of, mut windows) = (|op| Term::op(op, [target.clone()]), Vec::new());
        for input in
            observation.before.facts().filter(|fact| fact.is_input() && fact.place.ty() == member)
        {
            let single = Term::op(Op::SeqOf, [input.place.clone()]);
            let others = Term::op(
                Op::Minus,
                [Term::carrier(member.clone()), place::set_of(vec![input.place.clone()])],
            );
            candidates.push(Term::binary(target, Op::Concat, &single));
            candidates.push(Term::binary(&single, Op::Concat, target));
            windows.push(Term::binary(&of(Op::Tail), Op::Concat, &single));
            windows.push(Term::binary(&single, Op::Concat, &of(Op::Front)));
            candidates.push(Term::op(Op::Filter, [target.clone(), others]));
        }
        let rotated = Term::op(Op::Concat, [of(Op::Tail), Term::op(Op::SeqOf, [of(Op::Head)])]);
        candidates.extend([of(Op::Tail), of(Op::Front), rotated, of(Op::Reverse)]);
        candidates.extend(windows);
    }
    let literal = observation.after(target).map(|value: Value| setting.world.literal(&value, ty));
    // One listing that follows another is an example of a rule, and is not the rule itself.
    let follows_a_listing = setting.is_sequence(target) && observation.value(target).is_some();
    let is_example = |literal: &Term| follows_a_listing && literal.children().next().is_some();
    candidates.extend(literal.filter(|it| !setting.names_individual(it) && !is_example(it)));
    let others = observation
        .before
        .facts()
        .filter(|fact| fact.place.ty() == ty && fact.place.as_var().is_some());
    candidates.extend(others.map(|fact| fact.place.clone()));
    candidates.into_iter().distinct().collect()
}
