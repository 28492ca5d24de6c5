//! Refuses claims that belong nowhere: with no call, misspelt, or about what nothing else mentions.

use gherkinz_diagnostic::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::{Census, Usage};
use super::claim::{Expr, Node, Source, Time};
use super::label::{Key, nearest};
use super::operations::Naming;
use super::plot::Plot;
use super::variables::Role;
use crate::DeclarationKind;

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
