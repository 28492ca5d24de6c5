//! The team's own steps, with their values taken out, so that new scenarios can be worded like them.

use std::ops::Range;

use gherkinz_z::{Kind, Name, Op};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Resolved;
use super::claim::{Expr, Node, Source};
use super::label::Key;
use super::plot::{Claim, Plot, Stage, Turn};
use crate::{Noun, Part, Phrasing};

#[derive(Default)]
pub struct Phrasings {
    /// By the noun, and by whether the step is a `Then`.
    pub values: FxHashMap<(Key, bool), Phrasing>,
    /// By operation.
    calls: FxHashMap<usize, Vec<Phrasing>>,
    /// By operation: a call that gives no values, such as `sets a route`.
    bare_calls: FxHashMap<usize, Phrasing>,
    pub refusals: FxHashMap<usize, Vec<(Name, Phrasing)>>,
}

impl Phrasings {
    /// The steps for one call. A step with no place for its values is followed by one for each input.
    pub fn take_call(&mut self, operation: usize, inputs: &[Noun]) -> Vec<Phrasing> {
        let value = |input: &Noun| {
            Phrasing(vec![
                Part::Text(format!("the {} is ", input.phrase)),
                Part::Slot(input.variable.name),
            ])
        };
        let spelled_out =
            |step: Phrasing| [step].into_iter().chain(inputs.iter().map(value)).collect();
        self.calls
            .remove(&operation)
            .or_else(|| self.bare_calls.remove(&operation).map(spelled_out))
            .unwrap_or_default()
    }
}

pub fn collect(plots: &[Plot], model: &Resolved) -> Phrasings {
    let mut phrasings = Phrasings::default();
    for plot in plots {
        let operations = plot.operations_by_line();
        for (stage, claim) in
            plot.claims().filter(|(stage, _)| matches!(stage, Stage::Given | Stage::Then))
        {
            let Some(noun) = claim.expr.topic() else { continue };
            let key = (noun.label.key, stage == Stage::Then);
            if !phrasings.values.contains_key(&key)
                && let Some((_, phrasing)) = of_value(plot, claim, operations[claim.line], model)
            {
                phrasings.values.insert(key, phrasing);
            }
        }
        for turn in &plot.calls {
            if !phrasings.calls.contains_key(&turn.operation)
                && let Some(steps) = of_call(plot, turn, model)
            {
                phrasings.calls.insert(turn.operation, steps);
            }
            if turn.action.is_some()
                && !phrasings.bare_calls.contains_key(&turn.operation)
                && turn.arguments().iter().all(|argument| !argument.value.is_literal())
                && turn.verdicts.iter().all(|verdict| verdict.line != Some(turn.line))
            {
                phrasings.bare_calls.extend(
                    with_slots(plot, turn.line, Vec::new()).map(|step| (turn.operation, step)),
                );
            }
            let Some(outcome) = model.outcome_of(turn.operation) else { continue };
            let known = phrasings.refusals.entry(turn.operation).or_default();
            for verdict in turn.verdicts.iter().filter(|verdict| verdict.is_refusal) {
                let constant = verdict
                    .reason
                    .as_deref()
                    .map_or(outcome.refused.as_ref(), |reason| outcome.constant(reason));
                let line = verdict.line.filter(|line| *line != turn.line || turn.action.is_none());
                if let (Some(Kind::Atom { name, .. }), Some(line)) =
                    (constant.map(|constant| constant.kind()), line)
                    && known.iter().all(|(other, _)| other != name)
                    && let Some(phrasing) = with_slots(plot, line, Vec::new())
                {
                    known.push((*name, phrasing));
                }
            }
        }
    }
    phrasings
}

/// A step that gives one noun one value, and the noun's name.
fn of_value(
    plot: &Plot,
    claim: &Claim,
    operation: Option<usize>,
    model: &Resolved,
) -> Option<(Name, Phrasing)> {
    let (place, value) = claim.expr.as_equation()?;
    let noun = place.as_noun().filter(|noun| noun.source != Source::Fact)?;
    let name = model.variables.find(noun, operation)?.name;
    let text = &plot.story.lines()[claim.line].step().text;
    let slot = slot(text, value, model)?;
    let follows_copula = || {
        text[..slot.start]
            .trim_end_matches(['"', '“', '\'', ' '])
            .rsplit(' ')
            .next()
            .is_some_and(|word| matches!(word, "is" | "are" | "be"))
    };
    let is_plain = value.as_value().is_none() || follows_copula();
    let is_alone = || plot.claims().filter(|(_, other)| other.line == claim.line).count() == 1;
    let is_self_contained =
        !["it ", "they ", "its "].iter().any(|pronoun| text.to_lowercase().starts_with(pronoun));
    Some((
        name,
        with_slots(plot, claim.line, vec![(slot, name)])
            .filter(|_| is_plain && is_self_contained && is_alone())?,
    ))
}

fn of_call(plot: &Plot, turn: &Turn, model: &Resolved) -> Option<Vec<Phrasing>> {
    let inputs = &model.variables.operations[turn.operation].inputs;
    let mut names = Vec::new();
    let mut steps = Vec::new();
    for &line in turn.preparations.iter().chain(turn.action.as_ref().map(|_| &turn.line)) {
        let step = plot.story.lines().get(line)?.step();
        let arguments = turn.arguments().iter().filter(|argument| argument.line == line);
        let mut slots = Vec::new();
        for (argument, input) in arguments.filter_map(|argument| Some((argument, argument.input?)))
        {
            names.push(inputs[input].name);
            let slot =
                slot(&step.text, &argument.value, model).filter(|_| argument.relation == Op::Eq)?;
            slots.push((slot, inputs[input].name));
        }
        let is_alone = plot.calls.iter().filter(|other| other.line == line).count() <= 1
            && plot.calls.iter().flat_map(Turn::claims).all(|(_, claim)| claim.line != line)
            && turn.verdicts.iter().all(|verdict| verdict.line != Some(line));
        steps.push(with_slots(plot, line, slots).filter(|_| is_alone)?);
    }
    for (name, phrasing) in turn
        .conditions
        .iter()
        .filter_map(|claim| of_value(plot, claim, Some(turn.operation), model))
    {
        if name.is_input() && !names.contains(&name) {
            names.push(name);
            steps.push(phrasing);
        }
    }
    (names.len() == inputs.len() && !steps.is_empty()).then_some(steps)
}

/// Where the bare value stands, if another could be put there and mean what it says.
fn slot(text: &str, value: &Expr, model: &Resolved) -> Option<Range<usize>> {
    let written = text.get(value.range.clone())?;
    match &value.node {
        Node::Number(number) => {
            let is_in_unit = number
                .measure
                .is_none_or(|measure| model.scale(value.sort).measure == Some(measure));
            let is_figure =
                written.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
                    && written.starts_with('-') == (number.digits < 0);
            (is_in_unit && is_figure).then(|| value.range.clone())
        }
        Node::Word(word) => {
            let start = value.range.start + written.find(word.text.as_str())?;
            let is_whole = written.chars().count() <= word.text.as_str().chars().count() + 2;
            is_whole.then(|| start..start + word.text.as_str().len())
        }
        _ => None,
    }
}

fn with_slots(plot: &Plot, line: usize, slots: Vec<(Range<usize>, Name)>) -> Option<Phrasing> {
    let step = plot.story.lines().get(line).filter(|line| line.step().table.is_none())?.step();
    let mut parts = Vec::new();
    let mut rest = 0;
    for (slot, name) in slots.into_iter().sorted_by_key(|(slot, _)| slot.start) {
        parts.extend([Part::Text(step.text.get(rest..slot.start)?.to_owned()), Part::Slot(name)]);
        rest = slot.end;
    }
    parts.push(Part::Text(step.text[rest..].to_owned()));
    parts.retain(|part| *part != Part::Text(String::new()));
    Some(Phrasing(parts))
}
