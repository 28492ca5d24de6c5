//! Words that hold at once are separate yes/no facts, not values of one noun.

use gherkinz_z::Op;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::Census;
use super::claim::{Expr, Mention, Node, Source, Value};
use super::label::{Key, Label};
use super::lexicon::{Lesson, Lexicon, Shape};
use super::plot::{Claim, Plot};

const OPPOSITES: [(&str, &str); 12] = [
    ("open", "closed"),
    ("opened", "closed"),
    ("open", "shut"),
    ("on", "off"),
    ("enabled", "disabled"),
    ("full", "empty"),
    ("alive", "dead"),
    ("occupied", "clear"),
    ("occupied", "free"),
    ("visible", "hidden"),
    ("running", "stopped"),
    ("loggedin", "loggedout"),
];

/// `is_apart` says which nouns a specification keeps as separate facts, by one of their words.
pub fn split(
    plots: &mut [Plot],
    lexicon: &mut Lexicon,
    is_apart: &dyn Fn(Label, Label) -> Option<bool>,
) {
    let mut words: FxHashMap<Key, Vec<Value>> = FxHashMap::default();
    let census = Census::take(plots);
    let mut overlapping = FxHashSet::default();
    for plot in plots.iter() {
        for (_, expr) in plot.exprs() {
            expr.visit(&mut |part| {
                if let Some((noun, _, word)) = description(part) {
                    let known = words.entry(noun.label.key).or_default();
                    known.extend(known.iter().all(|other| other.key != word.key).then_some(word));
                }
            });
        }
        let layers =
            plot.given.chunk_by(|a, b| plot.story.layer(a.line) == plot.story.layer(b.line));
        let sections = layers.chain(plot.calls.iter().map(|turn| turn.expected.as_slice()));
        overlapping.extend(sections.flat_map(said_twice));
    }
    let mut split = FxHashSet::default();
    for expr in plots.iter_mut().flat_map(|plot| plot.exprs_mut().map(|(_, expr)| expr)) {
        expr.visit_mut(&mut |part| {
            let Some((noun, place, word)) = description(part) else { return };
            if census.get(noun.label.key).is_some_and(|usage| usage.ways.number) {
                return;
            }
            let all = words.get(&noun.label.key).map_or(&[][..], Vec::as_slice);
            let affirmative =
                |word: &Value| all.iter().find(|other| is_opposite(other.key, word.key)).copied();
            let is_status = noun.source == Source::Status;
            let is_one_question =
                is_status && all.iter().filter(|word| affirmative(word).is_none()).count() == 1;
            let said = Label::new(affirmative(&word).unwrap_or(word).text.as_str());
            let label = if is_status {
                said.then(Label::of(noun.label.words().dropping_back(1)).plural())
            } else {
                noun.label.then(said)
            };
            if !is_apart(noun.label, label)
                .unwrap_or(is_one_question || overlapping.contains(&noun.label.key))
            {
                return;
            }
            let fact = match place.operands.get(1) {
                None => Expr::fact(label, noun.time, part.range.clone()),
                Some(thing) => {
                    lexicon.learn(Lesson::Shaped(label, Shape::Set));
                    let set = Mention { label, source: Source::Fact, ..noun };
                    Expr::op(
                        Op::In,
                        [thing.clone(), Expr::leaf(Node::Noun(set), part.range.clone())],
                    )
                }
            };
            split.insert(noun.label.key);
            *part = fact.negated_if(affirmative(&word).is_some());
        });
    }
    // A set needs none of the guards that kept quantifiers to where the state was defined.
    let is_guard = |part: &Expr| {
        part.is_op(Op::In)
            && part.operands[1].is_op(Op::Dom)
            && part.topic().is_some_and(|noun| split.contains(&noun.label.key))
    };
    for (_, expr) in plots.iter_mut().flat_map(Plot::exprs_mut) {
        expr.visit_mut(&mut |part| {
            if is_guard(part) {
                *part = Expr::all(Vec::new());
            }
        });
    }
}

/// `the door is closed`, `signal "S1" is red`: the noun, the place and the word.
fn description(expr: &Expr) -> Option<(Mention, &Expr, Value)> {
    let (place, word) = expr.as_equation()?;
    let noun = place
        .place_noun()
        .filter(|noun| noun.source == Source::Status || place.as_noun().is_some())?;
    let word = word.as_value().filter(|word| !word.is_individual && word.truth().is_none())?;
    Some((noun, place, word))
}

/// The nouns that one section gives two words that are not opposites.
fn said_twice(section: &[Claim]) -> Vec<Key> {
    let by_noun = section
        .iter()
        .filter_map(|claim| description(&claim.expr))
        .into_group_map_by(|(noun, ..)| noun.label.key);
    let overlap = |said: &[(Mention, &Expr, Value)]| {
        said.iter().array_combinations().any(|[(_, here, one), (_, there, other)]| {
            let (one, other) = (one.key, other.key);
            here.same_as(there)
                && one != other
                && !is_opposite(one, other)
                && !is_opposite(other, one)
        })
    };
    by_noun.into_iter().filter(|(_, said)| overlap(said)).map(|(key, _)| key).collect()
}

fn is_opposite(affirmative: Key, negative: Key) -> bool {
    let (affirmative, negative) = (affirmative.as_str(), negative.as_str());
    OPPOSITES.contains(&(affirmative, negative))
        || negative
            .strip_suffix(affirmative)
            .is_some_and(|prefix| matches!(prefix, "un" | "in" | "dis" | "de" | "non"))
}
