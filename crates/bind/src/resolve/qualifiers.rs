//! What the words added to a noun say: the same thing in another way, or another thing.

use gherkinz_scenario::english::{Form, inflection, is_among, participle};

use super::census::Usage;
use super::label::Label;
use super::lexicon::Lexicon;

/// Words that say when a quantity is taken, rather than which it is.
const MOMENTS: &str =
    "remaining remainder new final updated resulting initial starting opening closing available";
/// Words that say what is measured of a thing, and can be left out where there is no other.
const ASPECTS: &str = "count balance level size length value points status state";

/// The `maximum speed` is never the `speed`, nor the `total price` the `price`.
pub fn is_limit_of(long: Label, short: Label) -> bool {
    const LIMITS: &str = "max maximum min minimum high low highest lowest upper lower critical safe \
        nominal rated desired required allowed permitted average peak target default previous next \
        expected other net gross discounted";
    let is_sum = long.without("total") != long
        && short.without("total") == short
        && !short.head().is_among("score point count");
    is_sum || long.without(LIMITS) != long && short.without(LIMITS) == short
}

/// The `backup pump` is never the `pump`. Nor is the `reserved stock` the `stock`, or the `rear door`
/// the `door`, if both are given.
pub fn is_another_than(long: &Usage, short: &Usage) -> bool {
    const OTHERS: &str = "backup emergency spare standby auxiliary secondary reserve redundant \
        alternate alternative second third last extra additional remote distant opposite";
    const PLACES_AND_PERIODS: &str = "inside outside inner outer internal external ambient indoor \
        outdoor front rear left right top bottom side hourly daily weekly monthly yearly annual";
    let are_given = [long, short].iter().all(|noun| noun.ways.given || noun.ways.in_background);
    let is_participle = |word| inflection(word).1 == Form::Past || participle(word) == word;
    let mut added = long.label.words().rev().skip(short.label.words().count());
    added.any(|word| {
        is_among(word, OTHERS)
            || are_given && (is_among(word, PLACES_AND_PERIODS) || is_participle(word))
    })
}

/// What a phrase is about, whenever and however that is measured.
pub fn gist(label: Label) -> Label {
    let label = if label.head().is("left") { label.without("left") } else { label };
    label.without(MOMENTS).without(ASPECTS)
}

pub fn aspect(label: Label) -> Option<&'static str> {
    let word = label.words().rfind(|word| is_among(word, ASPECTS))?;
    Some(if word == "state" { "status" } else { word })
}

pub fn is_remainder(label: Label) -> bool {
    label.is_among("remaining remainder left")
}

pub fn is_about(result: Label, state: Label, lexicon: &Lexicon) -> bool {
    let [one, other] = [result, state].map(gist);
    let ends_in = |long: Label, short: Label| long.endings().any(|ending| ending.key == short.key);
    let is_all_it_holds = lexicon.holdings(one).iter().any(|held| held.key == state.key);
    match (one.is_empty(), other.is_empty()) {
        (true, true) => result.head().key == state.head().key,
        (true, false) => {
            result.is_among("count size") && state.is_plural()
                || result.head().key == state.head().key && !is_limit_of(state, result)
        }
        (false, true) => false,
        _ if is_limit_of(state, result) || is_limit_of(result, state) => false,
        _ if aspect(result).zip(aspect(state)).is_some_and(|(one, other)| one != other) => false,
        _ => is_all_it_holds || ends_in(one, other) && result != one || ends_in(other, one),
    }
}
