//! Each change as a sentence for a reviewer who reads no Z.

use gherkinz_analysis::check::refusal;
use gherkinz_analysis::diff::{Change, Detail, Example, Kind, Reach, Shift, Side, Subject};
use gherkinz_analysis::find::equations;
use gherkinz_bind::wording::list;
use gherkinz_engine::{Binding, Trace, holds};
use gherkinz_scenario::Keyword;
use gherkinz_z::{Conjunct, Machine, Name, Role, Schema, Term, Variable};
use itertools::Itertools;

use super::Compared;
use crate::notation::plain;
use crate::report::count;

const A_CALL: &str = "a call";

pub fn reach(reach: Reach) -> String {
    match reach {
        Reach::Reachable { calls: 0, side } => {
            format!("The {} model can start there.", side.name())
        }
        Reach::Reachable { calls, side } => {
            format!("The {} model gets there in {}.", side.name(), count(calls, "call"))
        }
        Reach::Unknown => "Not known to be reachable.".to_owned(),
        Reach::Unreachable => "Not reachable within the bounds.".to_owned(),
    }
}

impl Compared<'_> {
    pub fn sentence(&self, change: &Change) -> String {
        let example = match &change.detail {
            Detail::Text(text) => return text.clone(),
            Detail::Example(example) => example,
        };
        let name = change.operation.map(plain).unwrap_or_default();
        let call = || self.call(example, |_| true);
        let call_where = |conditions: Vec<String>| match conditions.is_empty() {
            true => self.call(example, |_| true),
            false => {
                let instance = self.call(example, |it| it.ty.element().is_none());
                let instance = instance.trim_start_matches(A_CALL).trim_start();
                let joint = if instance.is_empty() { "" } else { ", for example " };
                format!("{A_CALL}{}{joint}{instance}", clause(" where ", &conditions))
            }
        };
        let barred = |side| call_where(self.unmet_guards(example, side));
        let refused = |side| call_where(self.guards(example, side));
        let result = |side| self.result(example, side);
        let has_step = |side: Side| !example.traces[side].steps.is_empty();
        match change.kind {
            Kind::Predicate(subject, shift) => self.predicate(example, subject, shift),
            Kind::OperationAdded => format!("{name} is a new operation."),
            Kind::OperationRemoved => format!("{name} is no longer an operation."),
            Kind::NowAllows => format!("{name} now allows {}.", barred(Side::Old)),
            Kind::NoLongerAllows if has_step(Side::New) => {
                format!(
                    "{name} no longer allows {}: {}.",
                    barred(Side::New),
                    self.outputs(example, Side::New)
                )
            }
            Kind::NoLongerAllows => format!("{name} no longer allows {}.", barred(Side::New)),
            Kind::NowRefuses => {
                format!(
                    "{name} now refuses {}: {}. It had no outcome.",
                    refused(Side::New),
                    self.outputs(example, Side::New)
                )
            }
            Kind::NoLongerRefuses => {
                format!("{name} now has no outcome for {}. It was refused.", refused(Side::Old))
            }
            _ => {
                let (old, new) = (result(Side::Old), result(Side::New));
                format!("{name} now gives another result for {}: now {new}; before, {old}.", call())
            }
        }
    }

    fn predicate(&self, example: &Example, subject: Subject, shift: Shift) -> String {
        let side = example.side;
        let machine = self.versions[side].machine();
        let opposed = self.versions[side.other()].machine();
        let (name, thing, schemas) = match subject {
            Subject::State => {
                ("The state invariant", "a state", std::slice::from_ref(&opposed.state))
            }
            Subject::Init => ("Init", "a start", std::slice::from_ref(&opposed.init)),
            Subject::Invariant => ("The invariant", "a state", opposed.invariant.as_slice()),
            Subject::Always => ("What must always hold", "a step", &opposed.always[..]),
        };
        let shift = match shift {
            Shift::Weaker => "is weaker",
            Shift::Stronger => "is stronger",
            Shift::Changed => "has changed",
        };
        let (world, there) =
            (&self.found.worlds[side.other()], &example.traces[side.other()].start);
        let unmet =
            schemas.iter().flat_map(Schema::terms).filter(|it| holds(it, world, there) != Ok(true));
        let names = unmet.flat_map(|it| it.free_names()).collect_vec();
        let is_known =
            state(machine).any(|it| names.contains(&it.name) || names.contains(&it.name.primed()));
        let matters = |name| !is_known || names.contains(&name);
        let values = example.traces[side].start.with(&example.after);
        let variables = state(machine).flat_map(|it| [it.clone(), it.primed()]);
        let variables = variables.filter(|it| matters(it.name)).collect_vec();
        let facts = self.facts(side, &variables, &values, None);
        let verb = side.pick("no longer allows", "now allows");
        format!("{name} {shift}: it {verb} {thing}{}.", clause(" where ", &facts))
    }

    /// The guards of the case that a version takes.
    fn guards(&self, example: &Example, side: Side) -> Vec<String> {
        let Some((operation, case)) = self.case(example, side) else { return Vec::new() };
        let written = guards(case).filter(|it| it.role == Role::Written);
        written.map(|it| self.wordings[side].reading(&it.term, Some(operation))).collect()
    }

    /// What keeps a version from its case that is most like the one that the other takes.
    fn unmet_guards(&self, example: &Example, side: Side) -> Vec<String> {
        let Some((name, allowed)) = self.case(example, side.other()) else { return Vec::new() };
        let text = |term: Term| term.shown();
        let allowed = allowed.terms().map(text).collect_vec();
        let machine = self.versions[side].machine();
        let Some(operation) = machine.operation(name) else { return Vec::new() };
        let accepts = |case: &&Schema| {
            let accepted = refusal(machine, operation, case).negated();
            accepted.as_op().is_none() || case.terms().contains(&accepted)
        };
        let likeness =
            |case: &&Schema| case.terms().map(text).filter(|it| allowed.contains(it)).count();
        let others = operation.cases.iter().filter(|it| Some(it.name) != example.cases()[side]);
        let nearest = others.filter(accepts).max_by_key(likeness);
        let values = example.traces[side].start.with(&example.inputs[side]);
        let unmet = nearest.into_iter().flat_map(guards);
        let unmet =
            unmet.filter(|it| holds(&it.term, &self.found.worlds[side], &values) == Ok(false));
        unmet.map(|it| self.wordings[side].reading(&it.term.negated(), Some(name))).collect()
    }

    fn case(&self, example: &Example, side: Side) -> Option<(Name, &Schema)> {
        let step = example.traces[side].steps.first()?;
        let cases = &self.versions[side].machine().operation(step.operation)?.cases;
        Some((step.operation, cases.iter().find(|case| case.name == step.case)?))
    }

    /// The call in the team's words, and the `wanted` values of those that the operation looks at.
    fn call(&self, example: &Example, wanted: impl Fn(&Variable) -> bool) -> String {
        let side = example.side;
        let (loaded, trace) = (self.versions[side], &example.traces[side]);
        let Some(step) = trace.steps.first() else { return String::new() };
        // Nobody reads this back, so it can keep to the team's own step.
        let steps =
            self.unchecked[side].as_ref().map(|it| it.steps(trace, &self.found.worlds[side]));
        let own = steps.and_then(|mut steps| steps.calls.pop()?.0.into_iter().exactly_one().ok());
        let own = own.filter(|text| !text.starts_with("operation "));
        let own = own.map(|text| loaded.own_steps().step(Keyword::When, &text));

        let inputs = loaded.machine().operation(step.operation).map_or(&[][..], |it| &it.inputs);
        let mut facts = match own {
            Some(_) => Vec::new(),
            None => self.facts(side, inputs, &step.inputs, Some(step.operation)),
        };
        let is_read =
            |name| self.versions.iter().any(|it| reads(it.machine(), step.operation, name));
        let read = state(loaded.machine())
            .filter(|it| is_read(it.name) && wanted(it))
            .cloned()
            .collect_vec();
        facts.extend(self.facts(side, &read, &trace.start, None));
        let theirs = example.own_values[side.other()].iter().filter(|it| it.mentions(&is_read));
        facts
            .extend(theirs.map(|it| self.wordings[side.other()].reading(it, Some(step.operation))));
        own.map_or(A_CALL.to_owned(), |text| format!("“{text}”")) + &clause(" when ", &facts)
    }

    fn outputs(&self, example: &Example, side: Side) -> String {
        let facts = self.results(example, side).into_iter();
        let mut facts = facts.filter(|(name, _)| name.is_output()).map(|(_, fact)| fact);
        facts.next_back().unwrap_or_else(|| "it is refused".to_owned())
    }

    /// What one version's step gives and the other's does not.
    fn result(&self, example: &Example, side: Side) -> String {
        let [own, other] = [side, side.other()].map(|side| self.results(example, side));
        let only =
            own.iter().filter(|fact| !other.contains(fact)).map(|(_, fact)| fact).join(" and ");
        if only.is_empty() { "that was not so".to_owned() } else { only }
    }

    fn results(&self, example: &Example, side: Side) -> Vec<(Name, String)> {
        let Trace { steps, .. } = &example.traces[side];
        let machine = self.versions[side].machine();
        let Some(step) = steps.first() else { return Vec::new() };
        let outputs = machine.operation(step.operation).into_iter().flat_map(|it| &it.outputs);
        let variables = machine.state.variables.iter().chain(outputs);
        let values = step.after.with(&step.outputs);
        let fact = |it: &Variable| {
            let fact =
                self.facts(side, std::slice::from_ref(it), &values, Some(step.operation)).pop()?;
            Some((it.name, fact))
        };
        variables.filter_map(fact).collect()
    }

    fn facts(
        &self,
        side: Side,
        variables: &[Variable],
        values: &Binding,
        operation: Option<Name>,
    ) -> Vec<String> {
        let equations = equations(&self.found.worlds[side], variables, values);
        equations.map(|it| self.wordings[side].reading(&it, operation)).collect()
    }
}

/// The state variables, and the constants, which have values here only if the axioms leave a choice.
fn state(machine: &Machine) -> impl Iterator<Item = &Variable> {
    machine.constants.variables.iter().chain(&machine.state.variables)
}

fn guards(case: &Schema) -> impl Iterator<Item = &Conjunct> {
    let is_result = |name: Name| name.is_primed() || name.is_output();
    case.conjuncts.iter().filter(move |it| it.role != Role::State && !it.term.mentions(&is_result))
}

/// Whether an operation does more with a variable than leave it alone.
fn reads(machine: &Machine, operation: Name, variable: Name) -> bool {
    let cases = machine.operation(operation).into_iter().flat_map(|it| &it.cases);
    let mut conjuncts = cases.flat_map(|case| &case.conjuncts).filter(|it| it.role != Role::State);
    conjuncts.any(|it| {
        it.term.as_frame() != Some(variable) && it.term.mentions(&|name| name == variable)
    })
}

fn clause(opening: &str, facts: &[String]) -> String {
    if facts.is_empty() { String::new() } else { opening.to_owned() + &list(facts.to_vec(), "and") }
}
