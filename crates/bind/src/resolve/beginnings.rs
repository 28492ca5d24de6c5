//! What `a new account` starts with, and running totals that no `Given` starts off.

use gherkinz_z::Op;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::census::{Census, Ways};
use super::claim::{Expr, Mention, Node, Source, Time};
use super::label::{Key, Label};
use super::lexicon::Lexicon;
use super::plot::{Claim, Plot, Turn};
use super::specification::Specification;
use crate::Assumption;

/// Nouns for what builds up from nothing.
const TOTALS: &str = "balance total count score size length point";
const ADDING: &str = "add put place insert push deposit append enqueue earn collect create";
const LOOKING: &str = "search find list view look query sort filter get request ask show";
const TAKING: &str = "lose remove withdraw spend take use eat hit pay buy";

/// Against a specification only what is said to be new starts empty: a `Given` that is simply
/// missing is for the verdict to point out.
pub fn start_empty(plots: &mut [Plot], lexicon: &Lexicon, specification: Option<&Specification>) {
    let may_be_state = |label| specification.is_none_or(|known| known.has_in_state(label));
    let census = Census::take(plots);
    let can_start = |noun: &Mention| {
        let is_countable = |ways: Ways| {
            (ways.number || lexicon.shape(noun.label).is_some())
                && !ways.in_property
                && !ways.fixed
                && !ways.supplied
        };
        noun.source == Source::Written
            && may_be_state(noun.label)
            && census.get(noun.label.key).is_some_and(|usage| is_countable(usage.ways))
    };
    let is_never_given =
        |noun: &Mention| census.get(noun.label.key).is_some_and(|usage| !usage.ways.before);
    let mut running: FxHashSet<Key> = FxHashSet::default();
    for plot in plots.iter() {
        for (at, turn) in plot.calls.iter().enumerate() {
            let repeats =
                at > 0 && verb(&plot.calls[at - 1]) == verb(turn) && turn.action.is_some();
            let grows = |noun: &Mention| {
                (repeats || plot.fresh.is_some()) && builds_up(noun.label, plot, lexicon)
            };
            running.extend(
                observed(turn)
                    .filter(can_start)
                    .filter(is_never_given)
                    .filter(grows)
                    .map(|noun| noun.label.key),
            );
        }
    }
    for plot in plots.iter_mut().filter(|plot| plot.fresh.is_some() || specification.is_none()) {
        let given: Vec<Key> =
            plot.given.iter().filter_map(|claim| Some(claim.expr.topic()?.label.key)).collect();
        let starts = |noun: &Mention| {
            running.contains(&noun.label.key)
                || plot.fresh.is_some()
                    && !is_never_given(noun)
                    && builds_up(noun.label, plot, lexicon)
        };
        let nouns = plot
            .calls
            .iter()
            .flat_map(observed)
            .filter(can_start)
            .filter(starts)
            .filter(|noun| !given.contains(&noun.label.key));
        for noun in nouns.unique_by(|noun| noun.label.key).collect::<Vec<_>>() {
            start(plot, noun, lexicon);
        }
    }
}

fn verb(turn: &Turn) -> Option<Label> {
    turn.action.as_ref().map(|action| action.verb)
}

/// The nouns whose whole value or size a call's `Then` steps give.
fn observed(turn: &Turn) -> impl Iterator<Item = Mention> {
    let is_whole = |claim: &&Claim| {
        claim
            .expr
            .as_equation()
            .is_some_and(|(place, value)| value.is_literal() && !place.is_op(Op::Apply))
    };
    turn.expected.iter().filter(is_whole).filter_map(|claim| claim.expr.topic())
}

/// A new game has no points, but it does have lives.
fn builds_up(noun: Label, plot: &Plot, lexicon: &Lexicon) -> bool {
    let first = plot.calls.first().filter(|turn| !turn.is_refused()).and_then(verb);
    let starts_with = |verbs| first.is_some_and(|verb| verb.is_among(verbs));
    lexicon.shape(noun).is_some() && !starts_with(LOOKING)
        || noun.head().is_among(TOTALS) && !starts_with(TAKING)
        || (noun.is_plural() || lexicon.is_held(noun)) && starts_with(ADDING)
}

fn start(plot: &mut Plot, noun: Mention, lexicon: &Lexicon) {
    let line = plot.fresh.or(plot.calls.first().map(|turn| turn.line)).unwrap_or_default();
    let span = plot.story.line_span(line);
    if plot.named_facts.contains(&line) {
        plot.named_facts.retain(|other| *other != line);
        plot.given.retain(|claim| claim.line != line);
        plot.assumptions.retain(|assumption| assumption.span != Some(span));
    }
    let place = Expr::leaf(Node::Noun(Mention { time: Time::Before, ..noun }), 0..0);
    plot.given.push(Claim::new(Expr::equal(place, Expr::word("none", 0..0)), line));
    let value = if lexicon.shape(noun.label).is_some() { "empty" } else { "0" };
    plot.assumptions.push(Assumption {
        text: format!("`{}` starts as {value} where no `Given` says what it is", noun.label),
        confirmation: format!("Given the {} is {value}", noun.label),
        span: Some(span),
    });
}
