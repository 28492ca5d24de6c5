//! Moves claims to where they belong once roles are known, and refuses those that belong nowhere.

use gherkinz_diagnostic::Diagnostic;
use gherkinz_scenario::sentence::Number;
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::{Census, Usage};
use super::claim::{Expr, Node, Port, Source, Time};
use super::label::{Key, Label, nearest};
use super::operations::Naming;
use super::plot::{Claim, Plot, Turn};
use super::variables::Role;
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

/// With no `When` at all, a `Then` about the state cannot be the effect of anything.
pub fn refuse_missing_calls(plot: &mut Plot, namings: &[Naming], roles: &FxHashMap<Key, Role>) {
    for (turn, naming) in plot.calls.iter().zip(namings) {
        let is_state = |expr: &Expr| {
            expr.topic().is_some_and(|noun| roles.get(&noun.label.key) == Some(&Role::State))
        };
        let states_change = turn.expected.iter().any(|claim| claim.expr.node == Node::Becomes);
        let observed = turn.expected.iter().find(|claim| is_state(&claim.expr));
        if let Some(claim) = observed.filter(|_| {
            naming.is_default
                && turn.conditions.is_empty()
                && !states_change
                && plot.errors.is_empty()
        }) {
            let error = Diagnostic::error("no `When` step comes before this `Then`")
                .at(plot.story.line_span(claim.line), "")
                .hint("add one, or tag the scenario `@initial` if it says how things start");
            plot.errors.push((claim.line, error));
        }
    }
}

/// A noun that is used once, and is one letter from another, is a slip.
pub fn refuse_slips(plots: &mut [Plot], census: &Census) {
    const SHORTEST: usize = 5;
    let is_written = |noun: &&Usage| {
        noun.source == Source::Written
            && noun.label.key.as_str().len() >= SHORTEST
            && noun.label.key.as_str().chars().all(char::is_alphabetic)
    };
    let mut by_letters: FxHashMap<(Option<char>, usize), Vec<&Usage>> = FxHashMap::default();
    for noun in census
        .nouns
        .iter()
        .filter(is_written)
        .filter(|noun| noun.mentions > 1 || noun.ways.declared)
    {
        by_letters
            .entry((noun.label.text().chars().next(), noun.label.words().count()))
            .or_default()
            .push(noun);
    }
    for noun in census
        .nouns
        .iter()
        .filter(is_written)
        .filter(|noun| noun.mentions == 1 && !noun.ways.declared && !noun.ways.fixed)
    {
        let plot = &mut plots[noun.origin.0];
        let is_beside = |key: Key| {
            plot.claims().any(|(_, claim)| {
                claim.expr.topic().is_some_and(|n| {
                    n.label.key == key
                        && n.time == if noun.ways.after { Time::After } else { Time::Before }
                })
            })
        };
        let others = by_letters
            .get(&(noun.label.text().chars().next(), noun.label.words().count()))
            .into_iter()
            .flatten();
        let is_slip = |other: &&&Usage| {
            noun.label
                .words()
                .zip(other.label.words())
                .all(|(a, b)| a == b || a.len() >= SHORTEST - 1 && b.len() >= SHORTEST)
                && strsim::osa_distance(other.label.key.as_str(), noun.label.key.as_str()) == 1
        };
        let near = others
            .filter(is_slip)
            .filter(|other| !is_beside(other.label.key) || !noun.ways.number && !noun.ways.word);
        if let Some(meant) = nearest(noun.label.text(), near.map(|other| other.label.text())) {
            let error =
                Diagnostic::error(format!("`{}` looks like a slip for `{meant}`", noun.label))
                    .at(noun.first, "used only here")
                    .hint(format!("write `{meant}`, or declare `{}` in `@types`", noun.label));
            plot.errors.push((noun.origin.1, error));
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

/// A property of something that nothing sets or changes would hold, or fail, for no reason.
pub fn refuse_unconnected(plots: &mut [Plot], census: &Census) {
    let is_property = |plot: &Plot| {
        plot.story
            .declares
            .is_some_and(|kind| !matches!(kind, DeclarationKind::Types | DeclarationKind::Initial))
    };
    let others = plots.iter().filter(|plot| !is_property(plot)).flat_map(Plot::exprs);
    let connected: FxHashSet<Key> =
        others.flat_map(|(_, expr)| expr.mentions()).map(|noun| noun.label.key).collect();
    let has_inline_z =
        plots.iter().flat_map(Plot::exprs).any(|(_, expr)| expr.node == Node::Inline);
    if has_inline_z || plots.iter().any(|plot| !is_property(plot) && !plot.errors.is_empty()) {
        return;
    }
    for noun in census.nouns.iter().filter(|noun| !connected.contains(&noun.label.key)) {
        let known = census.nouns.iter().filter(|other| connected.contains(&other.label.key));
        let hint = match nearest(noun.label.text(), known.map(|other| other.label.text())) {
            Some(meant) => format!("write `{meant}`"),
            None => "use the words that the scenarios use, or declare it in `@types`".to_owned(),
        };
        let error = Diagnostic::error(format!("no scenario speaks of `{}`", noun.label));
        plots[noun.origin.0].errors.push((noun.origin.1, error.at(noun.first, "").hint(hint)));
    }
}
