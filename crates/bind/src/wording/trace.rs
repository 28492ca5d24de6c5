//! Traces as scenarios.

use gherkinz_engine::{Binding, Trace, Transition, Value, World};
use gherkinz_scenario::english::{inflection, name_parts};
use gherkinz_scenario::sentence::is_plain_name;
use gherkinz_z::{Kind, Name, Term};
use itertools::Itertools;

use super::expression::Voice;
use super::read_back::reads_back;
use super::steps::{Steps, in_z};
use super::{Entries, Entry, OperationWords, Wording, phrase_of, spelling};
use crate::Part;

/// How near a scenario stays to the team's own steps. Each is harder to misread than the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    Own,
    /// The team's calls, and plain forms for values.
    OwnCalls,
    Plain,
    /// Every value in Z.
    Formal,
}

impl Wording {
    /// A trace as steps. Variables that its bindings leave out are not mentioned.
    ///
    /// Each call is followed by its outputs and what it changed, and the last by the whole state.
    /// If the wording has a machine, the steps are in the first style that reads back on it.
    pub fn steps(&self, trace: &Trace, world: &World) -> Steps {
        let tell = |style| Teller { wording: self, world, style }.steps(trace);
        let Some(excerpts) = self.excerpts.as_deref().filter(|_| !trace.steps.is_empty()) else {
            return tell(Style::Own);
        };
        let mut candidates =
            [Style::Own, Style::OwnCalls, Style::Plain].into_iter().map(tell).dedup();
        let sound = candidates.find(|steps| reads_back(steps, trace, excerpts, world));
        sound.unwrap_or_else(|| tell(Style::Formal))
    }
}

pub struct Teller<'a> {
    pub wording: &'a Wording,
    pub world: &'a World,
    pub style: Style,
}

impl Teller<'_> {
    fn steps(&self, trace: &Trace) -> Steps {
        let Wording { loose, constants, state, .. } = self.wording;
        let fixed = |name: &Name| trace.start.get(*name).or(self.world.constants.get(*name));
        let constants = loose.iter().filter_map(|name| constants.get(*name).zip(fixed(name)));
        let given = constants.chain(state.values(&trace.start));
        let given = given.map(|(entry, value)| self.assignment(entry, entry.name(), value));
        let mut steps = Steps { given: given.collect(), ..Steps::default() };
        let mut before = &trace.start;
        let mut needs_tags = false;
        for (at, call) in trace.steps.iter().enumerate() {
            let operation = self.wording.operation(call.operation);
            let own = operation.and_then(|operation| self.own_call(operation, call));
            needs_tags |= own.is_some() && !operation.is_some_and(OperationWords::is_evident);
            let when = own.unwrap_or_else(|| self.plain_call(operation, call));
            steps.calls.push((when, self.result(before, call, at + 1 == trace.steps.len())));
            before = &call.after;
        }
        if needs_tags {
            let mut names = trace.steps.iter().map(|step| step.operation).collect_vec();
            if names.iter().all_equal() {
                names.truncate(1);
            }
            let tag = |name| format!("operation:{}", spelling(name));
            steps.tags = names.into_iter().map(tag).collect();
        }
        steps
    }

    /// The team's steps for a call, if they can carry all its inputs.
    fn own_call(&self, operation: &OperationWords, call: &Transition) -> Option<Vec<String>> {
        let OperationWords { call: own, inputs, .. } = operation;
        let is_carried = |input: &Entry| own.iter().any(|step| step.has_slot(input.name()));
        if self.style > Style::OwnCalls || own.is_empty() || !inputs.list.iter().all(is_carried) {
            return None;
        }
        let value = |name| {
            let entry = inputs.get(name)?;
            Some((self.world.literal(call.inputs.get(name)?, &entry.variable.ty), &entry.unit))
        };
        own.iter().map(|step| step.fill(value)).collect()
    }

    fn plain_call(&self, operation: Option<&OperationWords>, call: &Transition) -> Vec<String> {
        let inputs = operation.into_iter().flat_map(|words| words.inputs.values(&call.inputs));
        let inputs = inputs.map(|(entry, value)| self.plain_assignment(entry, entry.name(), value));
        let name = spelling(call.operation);
        let is_bare = self.style < Style::Formal && is_plain_name(&format!("operation {name}"));
        let quote = if is_bare { "" } else { "\"" };
        std::iter::once(format!("operation {quote}{name}{quote} is called")).chain(inputs).collect()
    }

    /// The `Then` steps of one call.
    fn result(&self, before: &Binding, call: &Transition, is_last: bool) -> Vec<String> {
        let state = &self.wording.state;
        let operation = self.wording.operation(call.operation);
        let outputs = operation.into_iter().flat_map(|words| words.outputs.values(&call.outputs));
        let outputs = outputs.map(|(entry, value)| self.assignment(entry, entry.name(), value));
        let after = |entry: &Entry, value| self.assignment(entry, entry.name().primed(), value);
        let (kept, changed): (Vec<_>, Vec<_>) = state
            .values(&call.after)
            .partition(|(entry, value)| before.get(entry.name()) == Some(value));
        let changes = changed.iter().flat_map(|(entry, value)| {
            let members =
                before.get(entry.name()).and_then(|old| self.member_steps(entry, old, value));
            members.unwrap_or_else(|| vec![after(entry, value)])
        });
        let mut steps = outputs.chain(changes).collect_vec();

        let (outcome, is_refused) = self.outcome(call).unzip();
        let is_refused = is_refused == Some(true);
        // A refusal in words already says that the rest is unchanged.
        let is_implied = is_refused && self.style < Style::Formal;
        if !is_implied && (is_last || steps.is_empty()) {
            let may_sum_up = self.style < Style::Formal && !self.wording.spelled_out;
            if kept.len() == state.list.len() && may_sum_up {
                steps.push("nothing changes".to_owned());
            } else {
                let step =
                    |(entry, value)| self.unchanged(entry).unwrap_or_else(|| after(entry, value));
                steps.extend(kept.into_iter().map(step));
            }
        }
        // A change is enough to show that a call succeeded.
        let is_evident = !is_refused && !changed.is_empty() && self.style < Style::Plain;
        steps.splice(..0, outcome.filter(|_| !is_evident));
        steps
    }

    /// The step for a call's outcome, and whether that is a refusal.
    fn outcome(&self, call: &Transition) -> Option<(String, bool)> {
        let outcome = self.wording.outcome.as_ref()?;
        let value = call.outputs.get(outcome.variable.name)?;
        let value = self.world.literal(value, &outcome.variable.ty);
        let Kind::Atom { name, .. } = value.kind() else { return None };
        let refusals = &self.wording.operation(call.operation)?.refusals;
        let own = refusals.iter().find(|(reason, _)| reason == name && self.style == Style::Own);
        let own = own.and_then(|(_, phrasing)| phrasing.fill(|_| None));
        let is_refused = value != outcome.success;
        let equation = Term::equal(outcome.variable.term(), value);
        let plain = self.wording.speaker(None, Voice::After).fact(&equation);
        let step = own.or(plain).filter(|_| self.style < Style::Formal);
        Some((step.unwrap_or_else(|| in_z(&equation)), is_refused))
    }
}

impl OperationWords {
    /// Whether the team's steps name the operation without a tag or a title.
    fn is_evident(&self) -> bool {
        let parts = self.call.iter().take(1).flat_map(|step| &step.0);
        let words = parts.flat_map(|part| match part {
            Part::Text(text) => name_parts(text),
            Part::Slot(_) => Vec::new(),
        });
        let name = phrase_of(self.name);
        let is_verb = |(before, word): (String, String)| {
            inflection(&word).0 == name && (word != name || before == "i")
        };
        std::iter::once(String::new()).chain(words).tuple_windows().any(is_verb)
    }
}

impl Entries {
    /// Those that a binding has a value for.
    fn values<'a>(&'a self, binding: &'a Binding) -> impl Iterator<Item = (&'a Entry, &'a Value)> {
        self.list.iter().filter_map(|entry| Some((entry, binding.get(entry.name())?)))
    }
}

impl Entry {
    pub(super) fn name(&self) -> Name {
        self.variable.name
    }
}
