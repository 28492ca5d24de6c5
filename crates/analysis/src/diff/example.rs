//! Says what each version does at a difference's values, in its own names.

use gherkinz_engine::{Binding, Query, Trace, Transition, holds, solve};
use gherkinz_z::{Name, Schema, Term};
use itertools::Itertools;

use super::action::Action;
use super::align::Aligned;
use super::formula::total;
use super::search::{About, BUDGET, Difference, Undecided, results};
use super::slot::Slot;
use super::{Change, Detail, Example, Kind, Shift, Side};
use crate::find::equations;

/// `None` if what a version does there cannot be worked out.
pub fn change(aligned: &Aligned, difference: &Difference, all: &[Difference]) -> Option<Change> {
    let Difference { side, about, ref values, reach, is_beyond_bounds, .. } = *difference;
    let (kind, steps, actions) = match about {
        About::Step(at) => {
            let (kind, steps) = steps(aligned, &aligned.actions[at], side, values).ok()?;
            (kind, steps, &aligned.actions[at])
        }
        About::Predicate(subject) => {
            let is_both = all.iter().any(|it| it.about == about && it.side != side);
            let shift =
                if is_both { Shift::Changed } else { side.pick(Shift::Stronger, Shift::Weaker) };
            (Kind::Predicate(subject, shift), [None, None], &[None, None])
        }
    };
    let traces = Side::BOTH.map(|side| Trace {
        start: aligned.restore(side, &aligned.state[side], values),
        steps: Vec::from_iter(steps[side].clone()),
    });
    let own_values = Side::BOTH.map(|side| {
        let inputs = actions[side].iter().filter(|_| actions[side.other()].is_some());
        let slots = aligned.state[side].iter().chain(inputs.flat_map(|action| &action.inputs));
        let slots = slots.filter(|slot| slot.partner.is_none()).cloned().collect_vec();
        let variables = slots.iter().map(|slot| slot.own.clone()).collect_vec();
        let values = aligned.restore(side, &slots, values);
        equations(&aligned.settled[side].world, &variables, &values).collect()
    });
    let inputs = Side::BOTH.map(|side| {
        let slots = actions[side].as_ref().map_or(&[][..], |action| &action.inputs);
        aligned.restore(side, slots, values)
    });
    let after = aligned.restore(side, &aligned.after(side), values);
    let example = Example { side, traces, inputs, own_values, after, reach, is_beyond_bounds };
    let operation = matches!(about, About::Step(_)).then(|| about.name(aligned));
    Some(Change { kind, operation, detail: Detail::Example(Box::new(example)) })
}

pub fn own_step(
    aligned: &Aligned,
    side: Side,
    action: &Action,
    case: Name,
    values: &Binding,
) -> Transition {
    let restore = |slots: &[Slot]| aligned.restore(side, slots, values);
    Transition {
        operation: action.operation.name,
        case,
        inputs: restore(&action.inputs),
        outputs: restore(&action.outputs),
        after: restore(&aligned.after(side)).renamed(Name::unprimed),
    }
}

/// The step of `side` in `values`, and what the other version does with the same call.
fn steps(
    aligned: &Aligned,
    actions: &[Option<Action>; 2],
    side: Side,
    values: &Binding,
) -> Result<(Kind, [Option<Transition>; 2]), Undecided> {
    let action = actions[side].as_ref().ok_or(Undecided)?;
    let is_taken =
        |case: &&Schema| holds(&Term::and(total(case.terms())), &aligned.world, values) == Ok(true);
    let case = action.cases_for(values).find(is_taken).ok_or(Undecided)?;
    let own = Some(own_step(aligned, side, action, case.name, values));
    let pair = |other| side.pick([own.clone(), Option::clone(&other)], [other, own.clone()]);
    let Some(other) = &actions[side.other()] else {
        return Ok((side.pick(Kind::OperationRemoved, Kind::OperationAdded), pair(None)));
    };
    let accepted = |side: Side, action: &Action| {
        answer(aligned, side, action, values, action.refused.negated())
    };
    let is_accepted = accepted(side, action)?.is_some();
    let allows = |side: Side| side.pick(Kind::NoLongerAllows, Kind::NowAllows);
    let (kind, theirs) = match accepted(side.other(), other)? {
        Some(step) if is_accepted => (Kind::NowGives, Some(step)),
        Some(step) => (allows(side.other()), Some(step)),
        None => match answer(aligned, side.other(), other, values, other.refused.clone())? {
            refusal if is_accepted => (allows(side), refusal),
            None => (side.pick(Kind::NoLongerRefuses, Kind::NowRefuses), None),
            refusal => (Kind::NowGives, refusal),
        },
    };
    Ok((kind, pair(theirs)))
}

/// A version's step for the state and inputs in `values`, of which `status` holds.
fn answer(
    aligned: &Aligned,
    side: Side,
    action: &Action,
    values: &Binding,
    status: Term,
) -> Result<Option<Transition>, Undecided> {
    let unknowns = results(aligned, side, action);
    let known = values.without(&unknowns);
    let mut none = Ok(None);
    for case in action.cases_for(&known) {
        let query = Query::new(unknowns.clone(), total(case.terms().chain([status.clone()])));
        let found = solve(&aligned.world, &Query { known: known.clone(), budget: BUDGET, ..query });
        if let Some(solution) = found.solutions.first() {
            return Ok(Some(own_step(aligned, side, action, case.name, &known.with(solution))));
        }
        if !found.is_unsatisfiable() {
            none = Err(Undecided);
        }
    }
    none
}
