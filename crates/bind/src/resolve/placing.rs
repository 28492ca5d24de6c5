//! Moves claims to where they belong once roles are known.

use gherkinz_scenario::sentence::Number;
use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::{Node, Port, Source, Time};
use super::label::{Key, Label};
use super::plot::{Claim, Plot, Turn};
use crate::DeclarationKind;

/// A `Given` about an input is a condition of the call that has that input.
pub fn move_input_conditions(
    plot: &mut Plot,
    is_input: &dyn Fn(Key) -> bool,
    takes: &dyn Fn(&Turn, Key) -> bool,
) {
    let input_in = |claim: &Claim| {
        claim.expr.mentions().into_iter().map(|noun| noun.label.key).find(|key| is_input(*key))
    };
    if plot.calls.is_empty() {
        return;
    }
    let early: Vec<Claim> = plot.given.extract_if(.., |claim| input_in(claim).is_some()).collect();
    let late = plot
        .calls
        .iter_mut()
        .flat_map(|turn| turn.late_given.extract_if(.., |claim| input_in(claim).is_some()));
    for claim in early.into_iter().chain(late.collect::<Vec<_>>()) {
        let takes_it = |turn: &Turn| {
            turn.line > claim.line && input_in(&claim).is_some_and(|key| takes(turn, key))
        };
        let at = plot.calls.iter().position(takes_it).unwrap_or(plot.calls.len() - 1);
        plot.calls[at].conditions.push(claim);
    }
}

/// With no action to describe, `When the tier is gold` gives an input, even if the state has a
/// tier.
pub fn mark_supplied(turn: &mut Turn, is_input: &dyn Fn(Key) -> bool) {
    let has_action = turn.action.as_ref().is_some_and(|action| !action.is_exact);
    for claim in turn.conditions.iter_mut().filter(|claim| claim.expr.as_equation().is_some()) {
        if let Node::Noun(noun) = &mut claim.expr.operands[0].node
            && (!has_action || is_input(noun.label.key))
            && noun.source != Source::Fact
        {
            noun.port = Some(Port::Input);
        }
    }
}

/// A `Given` after a call holds from the start if the calls before it leave its nouns alone.
/// Otherwise it is a condition of the next call.
pub fn place_late_givens(plots: &mut [Plot]) {
    let mut written: FxHashMap<usize, FxHashSet<Key>> = FxHashMap::default();
    for turn in plots.iter().flat_map(|plot| &plot.calls) {
        let nouns = turn
            .expected
            .iter()
            .flat_map(|claim| claim.expr.mentions())
            .filter(|noun| noun.time == Time::After);
        written.entry(turn.operation).or_default().extend(nouns.map(|noun| noun.label.key));
    }
    for plot in plots {
        for at in 0..plot.calls.len() {
            for claim in std::mem::take(&mut plot.calls[at].late_given) {
                let is_touched = claim.expr.mentions().iter().any(|noun| {
                    plot.calls[..at]
                        .iter()
                        .any(|turn| written[&turn.operation].contains(&noun.label.key))
                });
                if is_touched { &mut plot.calls[at].conditions } else { &mut plot.given }
                    .push(claim);
            }
        }
    }
}

/// Puts the value of a declared constant in its place, where a specification has no name for it.
pub fn inline_constants(plots: &mut [Plot], has: &dyn Fn(Label) -> bool) {
    let declarations =
        plots.iter().filter(|plot| plot.story.declares == Some(DeclarationKind::Types));
    let equations =
        declarations.flat_map(|plot| &plot.given).filter_map(|claim| claim.expr.as_equation());
    let values: FxHashMap<Key, Node> = equations
        .filter_map(|(place, value)| match (place.as_noun(), &value.node) {
            (Some(noun), Node::Number(number)) if !has(noun.label) => {
                Some((noun.label.key, Node::Number(Number { range: 0..0, ..number.clone() })))
            }
            _ => None,
        })
        .collect();
    for (_, expr) in plots.iter_mut().flat_map(Plot::exprs_mut) {
        expr.visit_mut(&mut |part| {
            if let Some(value) = part.as_noun().and_then(|noun| values.get(&noun.label.key)) {
                part.node = value.clone();
            }
        });
    }
}
