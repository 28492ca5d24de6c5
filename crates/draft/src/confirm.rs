//! Holds the finished Z to the scenarios: it must start somewhere, and satisfy each of them.

use std::collections::BTreeSet;

use gherkinz_bind::{Assumption, DeclarationKind, Scenario};
use gherkinz_diagnostic::Diagnostic;
use gherkinz_engine::replay::{Condition, Replayer, Script, Stance};
use gherkinz_engine::{Query, World, solve};
use gherkinz_z::limits::{MAX_NESTING, nests_too_deep};
use gherkinz_z::{Machine, Name, Op, Term, Type};
use itertools::Itertools;
use rayon::prelude::*;
use smallvec::SmallVec;

use crate::alike::Alike;
use crate::case::Case;
use crate::evidence::Observation;
use crate::learn::Learnt;
use crate::setting::Setting;
use crate::{Origin, context, effect, place};

/// A call, with the operation and the case that were learnt from it.
type Call<'a, 's> = (&'a Observation<'s>, &'a Learnt<'s>, &'a Case);

/// Many changes to one variable in one call make one formula, which may outgrow the reader.
pub fn can_be_read_again(origins: &[Origin]) -> Result<(), Vec<Diagnostic>> {
    let Some(origin) = origins.iter().find(|origin| nests_too_deep(&origin.term)) else {
        return Ok(());
    };
    let error =
        Diagnostic::error(format!("the drafted formula would nest more than {MAX_NESTING} deep"));
    let error = error.at(origin.steps.last().copied(), "it ends with this step");
    Err(vec![error.hint("state the result in fewer steps, or share them among several calls")])
}

/// Returns what had to be assumed about the start of scenarios that leave something out.
pub fn confirm(
    setting: &Setting<'_>,
    operations: &[Learnt<'_>],
    machine: &Machine,
) -> Result<Vec<Assumption>, Vec<Diagnostic>> {
    let world = World::all(machine, &setting.world.bounds, 1)
        .ok()
        .and_then(|worlds| worlds.worlds.into_iter().next());
    let Some(world) = world else {
        let error = Diagnostic::finding("a constant lies outside its own type");
        return Err(vec![
            setting
                .model
                .constants
                .iter()
                .fold(error, |error, constant| error.at(constant.noun.first_mention, "")),
        ]);
    };
    let calls = operations.iter().flat_map(|learnt| {
        let members =
            learnt.cases.iter().flat_map(|case| case.members.iter().map(move |at| (case, at)));
        members.map(move |(case, &at)| (&learnt.observations[at], learnt, case))
    });
    let scenarios = &setting.model.scenarios;
    let mut of_scenario = vec![SmallVec::<Call<'_, '_>, 1>::new(); scenarios.len()];
    calls.for_each(|call| of_scenario[call.0.scenario].push(call));
    let replayer = Replayer::new(machine, &world);
    let results: Vec<_> = (scenarios.par_iter().zip(&of_scenario))
        .map(|(scenario, calls)| replay(scenario, calls, &replayer))
        .collect();
    let (assumed, mut errors): (Vec<_>, Vec<_>) = results.into_iter().partition_result();
    errors.extend(without_start(setting, machine, &world));
    if errors.is_empty() {
        Ok(assumed
            .into_iter()
            .flatten()
            .distinct_by(|assumption| assumption.text.clone())
            .collect())
    } else {
        Err(errors)
    }
}

fn replay(
    scenario: &Scenario,
    calls: &[Call<'_, '_>],
    replayer: &Replayer<'_>,
) -> Result<Vec<Assumption>, Diagnostic> {
    let is_plain =
        scenario.script.calls.iter().all(|call| !call.expects_refusal && !call.otherwise);
    if is_plain && replayer.check_sound(&scenario.script).is_ok() {
        return Ok(Vec::new());
    }
    let mut script = scenario.script.clone();
    for (observation, _, case) in calls {
        // A guard that the scenario leaves open is one of the listed assumptions, or its `otherwise`.
        let is_open = |term: &Term| context::holds_at(observation, term).is_none();
        let open = case.guard.iter().filter(|clause| {
            (clause.inferred || observation.call.otherwise) && is_open(&clause.term)
        });
        let call = &mut script.calls[observation.position];
        call.conditions.extend(open.map(|clause| Condition {
            term: clause.term.clone(),
            span: observation.call.span,
            stance: Stance::Rule,
        }));
        // The draft must say that it refuses; merely having no case for the call will not do.
        (call.expects_refusal, call.otherwise) = (false, false);
    }
    let Err(failure) = replayer.check_sound(&script) else { return Ok(Vec::new()) };
    let assumptions = assume_start(&mut script, calls);
    if assumptions.is_empty() || replayer.check_sound(&script).is_err() {
        return Err(failure.at(
            scenario.heading.row.unwrap_or(scenario.heading.span),
            "the draft cannot satisfy this scenario",
        ));
    }
    Ok(assumptions)
}

/// Gives the variables that the scenario needs, and leaves out, their initial values.
fn assume_start(script: &mut Script, calls: &[Call<'_, '_>]) -> Vec<Assumption> {
    let Some((first, ..)) = calls.iter().find(|(observation, ..)| observation.position == 0) else {
        return Vec::new();
    };
    let setting = first.setting();
    let mut read = BTreeSet::new();
    for (observation, learnt, case) in calls {
        let behaviour = &learnt.behaviours[case.behaviour];
        for target in observation.results.iter().map(|seen| &seen.target) {
            let formula = behaviour
                .formula(target, observation)
                .filter(|_| place::classify(target).is_some());
            read.extend(formula.as_ref().unwrap_or(target).free_names());
        }
        let listings =
            observation.call.expected.iter().filter_map(|step| step.term.as_binary(Op::Eq));
        let listed = listings
            .filter(|(whole, members)| {
                place::is_collection(whole.ty()) && place::is_literal(members)
            })
            .map(|(whole, _)| whole);
        read.extend(
            context::terms(&observation.constraints)
                .chain(listed)
                .flat_map(Term::free_names)
                .filter_map(Name::unprimed),
        );
    }
    let mut values = first.before.assumed(&read);
    let numbers = read
        .iter()
        .filter_map(|name| setting.noun(*name))
        .filter(|noun| noun.variable.ty == Type::Int)
        .map(|noun| noun.variable.term());
    values.extend(numbers.filter_map(|number| {
        Some((number.as_var()?, effect::from_zero(&number, &number, first)?))
    }));
    let assumptions = values.iter().filter_map(|(name, value)| {
        let noun = setting.noun(name)?;
        let literal = setting.world.literal(value, &noun.variable.ty);
        let rest = match place::is_collection(literal.ty()) {
            true => ", it has only the members that the scenario gives".to_owned(),
            false => format!(" and it does not give it, it starts as {}", literal.shown()),
        };
        let (term, span) = (Term::equal(noun.variable.term(), literal), first.heading.span);
        script.given.push(Condition { term, span, stance: Stance::Example });
        Some(Assumption {
            text: format!("Where a scenario's result depends on the {}{rest}.", noun.phrase),
            confirmation: format!("Given the {} is …", noun.phrase),
            span: Some(span),
        })
    });
    assumptions.collect()
}

fn without_start(setting: &Setting<'_>, machine: &Machine, world: &World) -> Option<Diagnostic> {
    let query = Query::new(machine.state.variables.clone(), machine.init.terms().collect());
    solve(world, &query).is_unsatisfiable().then(|| {
        let declared = setting.model.declarations.iter().filter(|declaration| {
            matches!(declaration.kind, DeclarationKind::Initial | DeclarationKind::Types)
        });
        let error = Diagnostic::finding("no state is both initial and within the declared types")
            .hint("give each variable a value within its type in an `@initial` scenario");
        let typed = setting.model.state.iter().filter_map(|noun| {
            Some((noun.declared?, Term::op(Op::In, [noun.variable.term(), noun.set.clone()?])))
        });
        let backgrounds = setting
            .model
            .scenarios
            .iter()
            .take(1)
            .flat_map(|scenario| &scenario.script.given[..scenario.from_background]);
        let is_declared = setting.declared(DeclarationKind::Initial).next().is_some();
        let typed = typed
            .chain(backgrounds.filter(|_| !is_declared).map(|step| (step.span, step.term.clone())));
        let error = typed.fold(error, |error, (step, membership)| {
            error.at(step, format!("needs {}", membership.shown()))
        });
        declared.fold(error, |error, declaration| {
            error.at(
                declaration.condition.span,
                format!("needs {}", declaration.condition.term.shown()),
            )
        })
    })
}
