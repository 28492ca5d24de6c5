//! Traces as scenarios.

use gherkinz_engine::{Binding, Trace, Transition, Value, World};
use gherkinz_scenario::english::{inflection, name_parts};
use gherkinz_scenario::sentence::is_plain_name;
use gherkinz_z::{Kind, Name, Notation, Op, Term, Type, Variable, print_term};
use itertools::Itertools;

use super::expression::{BARE, Voice};
use super::sentence::be;
use super::steps::{Steps, in_z, with_table};
use super::value::{list, scalar};
use super::{Entries, Entry, OperationWords, Wording, phrase_of, spelling};
use crate::{Part, Phrasing};

/// A longer collection goes in Z, which has no limit on the words in a step.
const MAX_LISTED: usize = 30;

impl Wording {
    /// A trace as steps. Variables that its bindings leave out are not mentioned.
    ///
    /// Each call is followed by its outputs and what it changed, and the last by the whole state.
    pub fn steps(&self, trace: &Trace, world: &World) -> Steps {
        let fixed = world.constants.with(&trace.start);
        let loose = self.loose.iter().filter_map(|name| self.constants.get(*name));
        let constants = loose.filter_map(|entry| Some((entry, fixed.get(entry.name())?)));
        let given = constants.chain(self.state.values(&trace.start));
        let given = given.map(|(entry, value)| entry.given_step(value, world)).collect();
        let mut steps = Steps { given, ..Steps::default() };
        let mut before = &trace.start;
        let mut needs_tags = false;
        for (at, transition) in trace.steps.iter().enumerate() {
            let operation = self.operation(transition.operation);
            let own = operation.and_then(|operation| operation.own_call(transition, world));
            needs_tags |= own.is_some() && !operation.is_some_and(OperationWords::is_evident);
            let when = own.unwrap_or_else(|| plain_call(operation, transition, world));
            let then = self.result(before, transition, at + 1 == trace.steps.len(), world);
            steps.calls.push((when, then));
            before = &transition.after;
        }
        if needs_tags {
            let mut names = trace.steps.iter().map(|step| step.operation).collect_vec();
            if names.iter().all_equal() {
                names.truncate(1);
            }
            steps.tags =
                names.iter().map(|name| format!("operation:{}", spelling(*name))).collect();
        }
        steps
    }

    /// A variable's value for people to read: with its unit, or else in Unicode Z.
    pub fn value(
        &self,
        variable: &Variable,
        value: &Value,
        operation: Option<Name>,
        world: &World,
    ) -> String {
        let unit = self.unit(variable.name, operation);
        let show = |term: &Term| match term.as_int() {
            Some(number) => unit.show(number),
            None => print_term(term, Notation::Unicode),
        };
        let literal = literal(value, &variable.ty, world);
        match pairs(&literal).filter(|_| unit != BARE) {
            Some(pairs) => {
                let key = |key| print_term(key, Notation::Unicode);
                let pairs =
                    pairs.iter().map(|(left, right)| format!("{} ↦ {}", key(left), show(right)));
                format!("{{{}}}", pairs.format(", "))
            }
            None => show(&literal),
        }
    }

    /// The `Then` steps of one call.
    fn result(
        &self,
        before: &Binding,
        call: &Transition,
        is_last: bool,
        world: &World,
    ) -> Vec<String> {
        let operation = self.operation(call.operation);
        let outcome = self.outcome_step(call, world);
        let is_refused = outcome.as_ref().is_some_and(|(_, is_refused)| *is_refused);
        let outputs = operation.into_iter().flat_map(|words| words.outputs.values(&call.outputs));
        let outputs = outputs.map(|(entry, value)| entry.then_step(entry.name(), value, world));
        let mut steps = outputs.collect_vec();
        let (kept, changed): (Vec<_>, Vec<_>) = self
            .state
            .values(&call.after)
            .partition(|(entry, value)| before.get(entry.name()) == Some(value));
        let after = |(entry, value): &(&Entry, &Value)| {
            entry.then_step(entry.name().primed(), value, world)
        };
        steps.extend(changed.iter().map(after));
        // A refusal already says that the rest is unchanged.
        if !is_refused && (is_last || steps.is_empty()) {
            if kept.len() == self.state.list.len() && !kept.is_empty() {
                steps.push("nothing changes".to_owned());
            } else {
                steps.extend(
                    kept.iter().map(|pair| pair.0.kept_step().unwrap_or_else(|| after(pair))),
                );
            }
        }
        // Any other `Then` already expects the call to succeed.
        if let Some((step, _)) =
            outcome.filter(|_| is_refused || steps.is_empty() || is_last && changed.is_empty())
        {
            steps.insert(0, step);
        }
        steps
    }

    /// The step for a call's outcome, and whether that is a refusal.
    fn outcome_step(&self, call: &Transition, world: &World) -> Option<(String, bool)> {
        let outcome = self.outcome.as_ref()?;
        let value = world.literal(call.outputs.get(outcome.variable.name)?, &outcome.variable.ty);
        let Kind::Atom { name, .. } = value.kind() else { return None };
        let mut refusals = self.operation(call.operation)?.refusals.iter();
        let own =
            refusals.find(|(reason, _)| reason == name).and_then(|(_, own)| own.fill(|_| None));
        let is_refused = value != outcome.success;
        let equation = Term::equal(outcome.variable.term(), value);
        let step = own.or_else(|| self.speaker(None, Voice::After).fact(&equation))?;
        Some((step, is_refused))
    }
}

fn plain_call(operation: Option<&OperationWords>, call: &Transition, world: &World) -> Vec<String> {
    let inputs = operation.into_iter().flat_map(|operation| operation.inputs.values(&call.inputs));
    let inputs = inputs.map(|(entry, value)| entry.plain_step(entry.name(), value, world));
    let name = spelling(call.operation);
    let name =
        if is_plain_name(&format!("operation {name}")) { name } else { format!("\"{name}\"") };
    std::iter::once(format!("operation {name} is called")).chain(inputs).collect()
}

impl OperationWords {
    /// The team's steps for a call, if they can carry all its inputs.
    fn own_call(&self, call: &Transition, world: &World) -> Option<Vec<String>> {
        let is_carried = |input: &Entry| self.call.iter().any(|step| step.has_slot(input.name()));
        if self.call.is_empty() || !self.inputs.list.iter().all(is_carried) {
            return None;
        }
        let value = |name| {
            let entry = self.inputs.get(name)?;
            Some((world.literal(call.inputs.get(name)?, &entry.variable.ty), &entry.unit))
        };
        self.call.iter().map(|step| step.fill(value)).collect()
    }

    /// Whether the team's steps name the operation without a tag or a title.
    fn is_evident(&self) -> bool {
        let parts = self.call.iter().take(1).flat_map(|step| &step.0);
        let texts =
            parts.filter_map(|part| if let Part::Text(text) = part { Some(text) } else { None });
        let words = texts.flat_map(|text| name_parts(text)).collect_vec();
        let name = phrase_of(self.name);
        words.iter().any(|word| *word != name && inflection(word).0 == name)
    }
}

impl Entries {
    /// Those that a binding has a value for.
    fn values<'a>(&'a self, binding: &'a Binding) -> impl Iterator<Item = (&'a Entry, &'a Value)> {
        self.list.iter().filter_map(|entry| Some((entry, binding.get(entry.name())?)))
    }
}

impl Entry {
    fn name(&self) -> Name {
        self.variable.name
    }

    fn given_step(&self, value: &Value, world: &World) -> String {
        let own = self.own_step(self.given.as_ref(), value, world);
        own.unwrap_or_else(|| self.plain_step(self.name(), value, world))
    }

    fn then_step(&self, name: Name, value: &Value, world: &World) -> String {
        let own = self.own_step(self.then.as_ref(), value, world);
        own.unwrap_or_else(|| self.plain_step(name, value, world))
    }

    /// Spares the reader a second copy of a collection.
    fn kept_step(&self) -> Option<String> {
        let noun = self.noun.as_ref().filter(|_| self.variable.ty.element().is_some())?;
        Some(format!("the {noun} {} unchanged", be(noun)))
    }

    fn own_step(&self, own: Option<&Phrasing>, value: &Value, world: &World) -> Option<String> {
        let literal = || (world.literal(value, &self.variable.ty), &self.unit);
        own.filter(|own| own.has_slot(self.name()))?
            .fill(|slot| (slot == self.name()).then(literal))
    }

    /// States the value of `name`, which is this variable before or after.
    fn plain_step(&self, name: Name, value: &Value, world: &World) -> String {
        let literal = literal(value, &self.variable.ty, world);
        let is_after = name.is_primed() || name.is_output();
        let english = self.noun.as_ref().and_then(|noun| {
            let start = format!("the {noun} {}", if is_after { "should be" } else { be(noun) });
            self.in_english(&start, &literal)
        });
        english
            .unwrap_or_else(|| in_z(&Term::equal(Term::var(name, literal.ty().clone()), literal)))
    }

    fn in_english(&self, start: &str, literal: &Term) -> Option<String> {
        let Some((Op::SetOf | Op::SeqOf, members)) = literal.as_op() else {
            return Some(format!("{start} {}", scalar(literal, &self.unit)?));
        };
        if members.is_empty() {
            return Some(format!("{start} empty"));
        }
        if let Some(pairs) = pairs(literal) {
            let header = [key_heading(pairs[0].0.ty()), self.phrase.clone()];
            let rows = pairs
                .iter()
                .map(|(key, value)| Some([scalar(key, &BARE)?, scalar(value, &self.unit)?]));
            let rows = std::iter::once(Some(header)).chain(rows).collect::<Option<Vec<_>>>()?;
            return Some(with_table(&format!("{start} exactly:"), &rows));
        }
        let members = members.iter().map(|member| scalar(member, &self.unit));
        let members =
            members.collect::<Option<Vec<_>>>().filter(|list| list.len() <= MAX_LISTED)?;
        Some(format!("{start} exactly {}", list(members, "and")))
    }
}

/// The literal for a value, as a sequence where it is one of things other than numbers.
fn literal(value: &Value, ty: &Type, world: &World) -> Term {
    let literal = world.literal(value, ty);
    let items = pairs(&literal).and_then(|pairs| {
        let in_place = |((key, item), place): ((&Term, &Term), i64)| {
            (key.as_int() == Some(place) && *item.ty() != Type::Int).then(|| item.clone())
        };
        pairs.into_iter().zip(1..).map(in_place).collect::<Option<Vec<_>>>()
    });
    items.map_or(literal, |items| Term::op(Op::SeqOf, items))
}

/// The pairs of a relation's literal, if it has any.
fn pairs(literal: &Term) -> Option<Vec<(&Term, &Term)>> {
    let (Op::SetOf, members @ [_, ..]) = literal.as_op()? else { return None };
    literal.ty().sides()?;
    members.iter().map(|member| member.as_binary(Op::Tuple)).collect()
}

fn key_heading(ty: &Type) -> String {
    if let Type::Named(name) = ty { phrase_of(*name) } else { "key".to_owned() }
}
