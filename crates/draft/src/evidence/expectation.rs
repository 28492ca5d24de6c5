//! Sorts a call's `Then` steps into changes, results and looser constraints.

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_engine::Value;
use gherkinz_engine::replay::{Condition, Stance};
use gherkinz_z::{Name, Op, Term};

use super::{Change, Clause, Naming, Observation, Seen};
use crate::place::{self, Place};

pub fn describe(observation: &mut Observation<'_>, naming: &Naming<'_>) -> Result<(), Diagnostic> {
    let outcome = observation.setting().model.outcome.as_ref();
    let call = observation.call;
    for condition in &call.expected {
        for term in condition.term.each_conjunct() {
            if call.expects_refusal && term.as_frame().is_some() {
                continue;
            }
            match outcome.filter(|outcome| term.mentions(&|name| name == outcome.variable.name)) {
                Some(outcome) if call.expects_refusal => {
                    let reason = term.as_binary(Op::Eq).map(|(_, reason)| reason.clone());
                    observation.refusal =
                        reason.or(observation.refusal.take()).or(outcome.refused.clone());
                }
                Some(_) => {}
                None => sort(observation, naming, term, condition)?,
            }
        }
    }
    let stated = observation.changes.iter().flat_map(|change| [&change.target, &change.formula]);
    stated.for_each(|term| observation.before.keep_general(term));
    observation.changes.iter().try_for_each(|change| agree(observation, change))
}

fn sort(
    observation: &mut Observation<'_>,
    naming: &Naming<'_>,
    term: &Term,
    step: &Condition,
) -> Result<(), Diagnostic> {
    let span = step.span;
    let assignment = place::valued(term)
        .or_else(|| term.as_binary(Op::Eq).map(|(left, right)| (left.clone(), right.clone())));
    let assignment = assignment.filter(|(place, _)| {
        place::root(place).is_some_and(Name::is_result)
            && (place::classify(place).is_some() || step.stance == Stance::Example)
    });
    let Some((place, formula)) = assignment else {
        observation.constraints.push(Clause {
            term: naming.require(term, span)?,
            inferred: false,
            span: Some(span),
        });
        return Ok(());
    };
    let target = observation.setting().unprimed(&place);
    if let Some((member, present)) = added_or_removed(&target, &formula) {
        let target = naming.require(&Term::op(Op::In, [member.clone(), target]), span)?;
        return see(observation, target, Value::Bool(present), span);
    }
    let setting = observation.setting();
    let is_example = step.stance == Stance::Example || *target.ty() != gherkinz_z::Type::Int;
    let is_named = naming.general(&target).is_some();
    let Some(value) =
        setting.constant(&formula).filter(|_| is_example && place::is_literal(&formula))
    else {
        let is_bystanders_frame = !is_named && target == formula;
        return if is_bystanders_frame {
            Ok(())
        } else {
            change(observation, naming, &target, &formula, span)
        };
    };
    if is_table(&target, observation)
        && let Some(before) = observation.before.assumed_value(&target)
        && (formula.children().next().is_some()
            || are_all_named(&target, &before, observation, naming))
    {
        compare_tables(observation, naming, &target, (&before, &value), span)
    } else if !is_named && observation.before.value(&target).as_ref() == Some(&value) {
        // That a bystander stays as it was is true of every draft, and replay checks it.
        Ok(())
    } else if setting.names_individual(&formula)
        && !(setting.is_sequence(&target) && observation.before.assumed_value(&target).is_some())
    {
        change(observation, naming, &target, &formula, span)
    } else {
        see(observation, naming.require(&target, span)?, value, span)
    }
}

/// Whether the call names each member that a set had. If the set is then empty, it is those that
/// were taken out: removing the only item does not clear every cart.
fn are_all_named(
    set: &Term,
    had: &Value,
    observation: &Observation<'_>,
    naming: &Naming<'_>,
) -> bool {
    let setting = observation.setting();
    let is_named = |member: &Value| {
        let literal = set.ty().element().map(|ty| setting.world.literal(member, ty));
        literal.is_some_and(|it| setting.is_individual(&it) && naming.general(&it).is_some())
    };
    had.as_set().is_some_and(|members| !members.is_empty() && members.iter().all(is_named))
}

/// Whether a place is a whole set, relation or function of the state.
fn is_table(target: &Term, observation: &Observation<'_>) -> bool {
    target.as_var().is_some_and(|name| !name.is_output())
        && place::is_collection(target.ty())
        && !observation.setting().is_sequence(target)
}

/// `S ∪ {m}` and `S ∖ {m}` say the same as "m should be in S" and its opposite.
fn added_or_removed<'t>(set: &Term, formula: &'t Term) -> Option<(&'t Term, bool)> {
    let (op @ (Op::Union | Op::Minus), [base, change]) = formula.as_op()? else { return None };
    let (Op::SetOf, [member]) = change.as_op()? else { return None };
    (base == set && matches!(place::classify(set)?, Place::Whole(_)))
        .then_some((member, op == Op::Union))
}

fn change(
    observation: &mut Observation<'_>,
    naming: &Naming<'_>,
    target: &Term,
    formula: &Term,
    span: Span,
) -> Result<(), Diagnostic> {
    let (target, formula) = (naming.require(target, span)?, naming.require(formula, span)?);
    if observation.change(&target).is_some() {
        let term = place::has_value(&place::after(&target), &formula);
        observation.constraints.push(Clause { term, inferred: false, span: Some(span) });
    } else {
        observation.changes.push(Change { target, formula, inferred: false, span });
    }
    Ok(())
}

fn see(
    observation: &mut Observation<'_>,
    target: Term,
    value: Value,
    span: Span,
) -> Result<(), Diagnostic> {
    match observation.result(&target) {
        Some(earlier) if earlier.value != value => {
            Err(disagreement(observation, &target, (earlier.span, &earlier.value), (span, &value)))
        }
        Some(_) => Ok(()),
        None => {
            observation.results.reserve_exact(usize::from(observation.results.is_empty()));
            observation.results.push(Seen { target, value, attributed: false, span });
            Ok(())
        }
    }
}

/// Turns the difference between two listings of a collection into results for single members.
fn compare_tables(
    observation: &mut Observation<'_>,
    naming: &Naming<'_>,
    collection: &Term,
    (before, after): (&Value, &Value),
    span: Span,
) -> Result<(), Diagnostic> {
    let setting = observation.setting();
    let (Some(before), Some(after), Some(element)) =
        (before.as_set(), after.as_set(), collection.ty().element())
    else {
        return Ok(());
    };
    let added = after.iter().map(|member| (member, true, before.binary_search(member).is_err()));
    let removed = before.iter().map(|member| (member, false, after.binary_search(member).is_err()));
    for (member, present, differs) in
        added.chain(removed).filter(|(_, present, differs)| *present || *differs)
    {
        let (target, value) = match (member.as_pair(), collection.ty().sides()) {
            (Some((key, value)), Some((domain, _))) if setting.is_function(collection) => {
                let kept =
                    after.iter().any(|pair| pair.as_pair().is_some_and(|(other, _)| other == key));
                let key = setting.world.literal(key, domain);
                match (present, kept) {
                    (true, _) => (Term::op(Op::Apply, [collection.clone(), key]), value.clone()),
                    (false, true) => continue,
                    (false, false) => (Term::in_domain(collection, &key), Value::Bool(false)),
                }
            }
            _ => (
                Term::op(Op::In, [setting.world.literal(member, element), collection.clone()]),
                Value::Bool(present),
            ),
        };
        if setting.is_given_set(target.ty()) && differs {
            change(
                observation,
                naming,
                &target,
                &setting.world.literal(&value, target.ty()),
                span,
            )?;
        } else if differs
            || (naming.general(&target).is_some() && !setting.is_given_set(target.ty()))
        {
            see(observation, naming.require(&target, span)?, value, span)?;
        }
    }
    Ok(())
}

/// A stated change and a stated value of one place must give the same.
fn agree(observation: &Observation<'_>, change: &Change) -> Result<(), Diagnostic> {
    match (observation.value(&change.formula), observation.result(&change.target)) {
        (Some(computed), Some(seen)) if computed != seen.value => Err(disagreement(
            observation,
            &change.target,
            (change.span, &computed),
            (seen.span, &seen.value),
        )),
        _ => Ok(()),
    }
}

fn disagreement(
    observation: &Observation<'_>,
    target: &Term,
    one: (Span, &Value),
    other: (Span, &Value),
) -> Diagnostic {
    let setting = observation.setting();
    let gives = |value| format!("gives {}", setting.world.literal(value, target.ty()).shown());
    Diagnostic::finding(format!(
        "\"{}\" gives the {} two values",
        observation.heading.title,
        setting.phrase(target)
    ))
    .at(one.0, gives(one.1))
    .at(other.0, gives(other.1))
    .at(observation.heading.row, "with this row")
    .hint("correct one of the steps, or remove it")
}
