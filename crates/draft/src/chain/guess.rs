//! What a call might do to a place that no scenario shows it acting on alone.

use gherkinz_bind::{content_words, same_stem};
use gherkinz_engine::Value;
use gherkinz_z::{Name, Op, Term, Type};
use itertools::Itertools;

use crate::alike::Alike;
use crate::cost::{self, Cost};
use crate::evidence::Observation;
use crate::{effect, place};

/// Simple changes to a number that no scenario shows on its own. `even_step` is each call's share
/// of the whole change, where the calls are all alike.
pub fn guesses(
    observation: &Observation<'_>,
    target: &Term,
    even_step: Option<i128>,
) -> Vec<(Cost, Term)> {
    let inputs =
        observation.numbers.iter().filter(|number| number.as_var().is_some_and(Name::is_input));
    let operands = inputs
        .cloned()
        .map(|input| (10, input))
        .chain(effect::constants(observation).into_iter().map(|constant| (14, constant)))
        .collect_vec();

    let steps = [1].into_iter().chain(even_step.map(i128::abs)).filter_map(|step| {
        Some((cost::literal(step), Term::int(i64::try_from(step).ok().filter(|step| *step > 0)?)))
    });
    let changed = |base: &Term, (cost, by): (Cost, Term)| {
        [(Op::Add, 0), (Op::Sub, 1)]
            .map(|(op, extra)| (cost + extra, Term::op(op, [base.clone(), by.clone()])))
    };
    let by_operand =
        operands.iter().cloned().flat_map(|operand| changed(target, operand)).collect_vec();
    let with_fee = by_operand.iter().flat_map(|(cost, base)| {
        (1..=5)
            .flat_map(move |fee| changed(base, (cost + cost::literal(fee.into()), Term::int(fee))))
    });
    let others = operands.iter().flat_map(|(cost, operand)| {
        [
            (cost + 15, operand.clone()),
            (cost + 20, Term::op(Op::Mul, [target.clone(), operand.clone()])),
        ]
    });
    // An operation with a number for input is unlikely to do nothing with it.
    let idle = if operands.is_empty() { 0 } else { 18 };
    let reset = effect::replaces(observation.call.operation).then(|| (12, Term::int(0)));
    let plain = [(idle, target.clone())].into_iter().chain(reset);
    let all = plain
        .chain(by_operand.clone())
        .chain(steps.flat_map(|step| changed(target, step)))
        .chain(others)
        .chain(with_fee);
    all.sorted_by_key(|(cost, _)| *cost).distinct_by(|(_, formula)| formula.clone()).collect()
}

/// A word changes at a call that names it, or else at the last. One of several like calls cannot
/// be picked this way.
pub fn word_guesses(
    observation: &Observation<'_>,
    target: &Term,
    after: &Value,
    last: usize,
    repeated: bool,
) -> Vec<(Cost, Term)> {
    let setting = observation.setting();
    let literal = setting.world.literal(after, target.ty());
    let signature = setting.signature(observation.call.operation);
    let parts =
        signature.iter().flat_map(|signature| &signature.phrasing).flat_map(|phrasing| &phrasing.0);
    let said = parts
        .filter_map(|part| {
            if let gherkinz_bind::Part::Text(text) = part {
                Some(content_words(text))
            } else {
                None
            }
        })
        .flatten()
        .collect_vec();
    let named = content_words(&format!("{} {}", setting.phrase(target), literal.shown()))
        .iter()
        .filter(|word| said.iter().any(|other| same_stem(word, other)))
        .count();
    let mut guesses = vec![(0, target.clone())];
    guesses.extend(
        observation
            .named_inputs()
            .filter(|input| input.ty() == target.ty())
            .map(|input| (5, input)),
    );
    if !repeated
        && !setting.is_given_set(target.ty())
        && (matches!(target.ty(), Type::Named(_))
            || place::classify(target).is_some() && *target.ty() == Type::Bool)
    {
        guesses
            .push((30 - 8 * named.min(2) as Cost + (last - observation.position) as Cost, literal));
    }
    guesses
}
