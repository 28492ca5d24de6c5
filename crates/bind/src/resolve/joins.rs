//! Finds the phrases that name one noun.

use gherkinz_diagnostic::Diagnostic;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::{Census, Usage, Ways};
use super::claim::{Node, Source};
use super::label::{Key, Label, listing};
use super::lexicon::Lexicon;
use super::plot::{Plot, Stage};
use super::qualifiers::{aspect, gist, is_about, is_another_than, is_limit_of, is_remainder};
use crate::Assumption;

/// Somewhere that two nouns cannot both stand unless they differ: a plot, a section and a place in it.
type Spot = (usize, Section, usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Section {
    /// Anywhere in one claim. In the other sections, a noun is what a claim is about.
    Claim,
    Background,
    Given,
    When,
    Change,
    Then,
}

struct Joiner<'a> {
    census: &'a Census,
    lexicon: &'a Lexicon,
    /// Nouns that a specification has, which keep their names.
    fixed: &'a dyn Fn(Label) -> bool,
    /// For each group, by its name's key.
    spots: FxHashMap<Key, FxHashSet<Spot>>,
    names: FxHashMap<Key, Label>,
    assumptions: Vec<Assumption>,
}

/// Gives the phrases of each noun one label, and says what that assumes.
pub fn join(
    plots: &mut [Plot],
    lexicon: &Lexicon,
    fixed: &dyn Fn(Label) -> bool,
) -> Vec<Assumption> {
    let census = Census::take(plots);
    let mut joiner = Joiner {
        census: &census,
        lexicon,
        fixed,
        spots: spots(plots),
        names: FxHashMap::default(),
        assumptions: Vec::new(),
    };
    let nouns: Vec<&Usage> = census
        .nouns
        .iter()
        .filter(|noun| matches!(noun.source, Source::Written | Source::Verb))
        .collect();
    joiner.join_spellings(&nouns);
    joiner.join_endings(&nouns);
    joiner.join_paraphrases(&nouns);
    joiner.rename(plots);
    let census = Census::take(plots);
    let mut joiner =
        Joiner { census: &census, spots: spots(plots), names: FxHashMap::default(), ..joiner };
    joiner.join_remainders(plots);
    joiner.rename(plots);
    joiner.assumptions
}

fn spots(plots: &[Plot]) -> FxHashMap<Key, FxHashSet<Spot>> {
    let mut spots: FxHashMap<Key, FxHashSet<Spot>> = FxHashMap::default();
    for (at, plot) in plots.iter().enumerate() {
        for (index, (stage, claim)) in plot.claims().enumerate() {
            for noun in claim.expr.mentions() {
                spots.entry(noun.label.key).or_default().insert((at, Section::Claim, index));
            }
            let section = match stage {
                Stage::Given if plot.story.lines()[claim.line].in_background => Section::Background,
                Stage::Given | Stage::Declaration(_) => Section::Given,
                Stage::When => Section::When,
                Stage::Then if claim.expr.node == Node::Becomes => Section::Change,
                Stage::Then => Section::Then,
            };
            let turn = plot.calls.partition_point(|turn| turn.line <= claim.line);
            if let Some(noun) = claim.expr.topic() {
                spots.entry(noun.label.key).or_default().insert((at, section, turn));
            }
        }
    }
    spots
}

/// Whether a noun that only a Background gives would never count, if it were the same as another:
/// each scenario that speaks of the other gives its own value. So it is with `alarm level` and `level`.
fn is_always_replaced(setting: &FxHashSet<Spot>, other: &FxHashSet<Spot>) -> bool {
    let is_set_in = |plot: usize| setting.contains(&(plot, Section::Background, 0));
    let mut plots = other.iter().map(|spot| spot.0).filter(|plot| is_set_in(*plot)).peekable();
    setting.iter().all(|spot| matches!(spot.1, Section::Claim | Section::Background))
        && plots.peek().is_some()
        && plots.all(|plot| other.contains(&(plot, Section::Given, 0)))
}

impl Joiner<'_> {
    fn name(&self, mut label: Label) -> Label {
        while let Some(next) = self.names.get(&label.key) {
            label = *next;
        }
        label
    }

    fn differ(&self, one: &Usage, other: &Usage) -> bool {
        let [first, second] = [one, other].map(|noun| self.name(noun.label));
        let (a, b) = (one.ways, other.ways);
        let together = match (self.spots.get(&first.key), self.spots.get(&second.key)) {
            (Some(these), Some(those)) => {
                !these.is_disjoint(those)
                    || a.number && is_always_replaced(these, those)
                    || b.number && is_always_replaced(those, these)
            }
            _ => false,
        };
        let is_stored = |ways: Ways| ways.given || ways.in_background || ways.after;
        together
            || a.number && b.word
            || a.word && b.number
            || (a.supplied && !is_stored(a) && is_stored(b)
                || b.supplied && !is_stored(b) && is_stored(a))
            || one.source != other.source
            || self.lexicon.shape(one.label) != self.lexicon.shape(other.label)
            || (self.fixed)(first) && (self.fixed)(second)
    }

    fn merge(&mut self, from: Label, into: Label) {
        let (from, into) = (self.name(from), self.name(into));
        if from.key != into.key {
            let (from, into) = if (self.fixed)(from) { (into, from) } else { (from, into) };
            let spots = self.spots.remove(&from.key).unwrap_or_default();
            self.spots.entry(into.key).or_default().extend(spots);
            self.names.insert(from.key, into);
        }
    }

    fn assume_same(&mut self, one: &Usage, other: &Usage) {
        let (kept, joined) =
            if one.mentions > other.mentions { (one, other) } else { (other, one) };
        let [first, second] = [joined, kept].map(|noun| self.name(noun.label));
        self.merge(first, second);
        let (alias, noun) =
            if self.name(first) == first { (second, first) } else { (first, second) };
        self.assumptions.push(Assumption {
            text: format!("`{alias}` and `{noun}` are the same thing"),
            confirmation: format!("[vocabulary.nouns]\n\"{alias}\" = \"{noun}\""),
            span: Some(joined.first),
        });
    }

    /// Run-together spellings, and a `current` that contrasts with nothing.
    fn join_spellings(&mut self, nouns: &[&Usage]) {
        let mut spellings: FxHashMap<String, &Usage> = FxHashMap::default();
        let mut kinds_of: FxHashMap<Key, usize> = FxHashMap::default();
        for noun in nouns {
            let first = *spellings.entry(noun.label.words().collect()).or_insert(noun);
            if first.label.text() != noun.label.text() {
                let [joined, spaced] = if first.label.text().len() < noun.label.text().len() {
                    [first, noun]
                } else {
                    [noun, first]
                };
                self.merge(joined.label, spaced.label);
            }
            if let Some(rest) =
                noun.label.endings().next().filter(|rest| !is_limit_of(noun.label, *rest))
            {
                *kinds_of.entry(rest.key).or_default() += 1;
            }
        }
        for noun in nouns.iter().filter(|noun| !(self.fixed)(noun.label)) {
            let Some(rest) = noun.label.after_any("current") else { continue };
            let is_apart = self.census.get(rest.key).is_some_and(|plain| self.differ(noun, plain));
            if kinds_of.get(&rest.key) == Some(&1) && !is_apart {
                self.merge(noun.label, rest);
            }
        }
    }

    fn join_endings(&mut self, nouns: &[&Usage]) {
        let mut longer: FxHashMap<Key, Vec<&Usage>> = FxHashMap::default();
        for noun in nouns {
            let name = self.name(noun.label);
            // `time to live` is no kind of `live`.
            let endings =
                name.endings().take_while(|_| name.without("to for by per with from") == name);
            endings.for_each(|ending| longer.entry(ending.key).or_default().push(noun));
        }
        for short in
            nouns.iter().sorted_by_key(|noun| std::cmp::Reverse(noun.label.words().count()))
        {
            let name = self.name(short.label);
            let others = longer
                .get(&name.key)
                .into_iter()
                .flatten()
                .filter(|long| long.source == short.source);
            let others = others.filter(|long| {
                self.name(long.label).key != name.key
                    && !is_limit_of(long.label, short.label)
                    && !is_another_than(long, short)
            });
            if let Ok(long) = others.unique_by(|long| self.name(long.label).key).exactly_one()
                && !self.differ(short, long)
            {
                self.assume_same(short, long);
            }
        }
    }

    /// `the counter` and `the counter value`; `the order` and `the order status`.
    fn join_paraphrases(&mut self, nouns: &[&Usage]) {
        let typed = nouns.iter().filter(|noun| noun.ways.number != noun.ways.word);
        let keyed = typed.map(|noun| ((gist(self.name(noun.label)), noun.ways.number), *noun));
        let keyed: Vec<_> = keyed
            .filter(|((gist, _), _)| !gist.is_empty())
            .map(|((gist, number), noun)| ((gist.key, number), noun))
            .collect();
        let groups = keyed.iter().copied().into_group_map();
        for (key, noun) in keyed {
            let (group, first) = (&groups[&key], groups[&key][0]);
            if self.name(first.label).key != self.name(noun.label).key
                && group.iter().filter_map(|one| aspect(one.label)).all_equal()
                && !self.differ(first, noun)
            {
                self.assume_same(first, noun);
            }
        }
    }

    /// A number met only after `Then` may be a state number by another name.
    fn join_remainders(&mut self, plots: &mut [Plot]) {
        let census = self.census;
        for result in census
            .nouns
            .iter()
            .filter(|noun| noun.source == Source::Written && noun.ways.number && !noun.ways.before)
        {
            let plots_with =
                self.spots.get(&result.label.key).into_iter().flatten().map(|spot| spot.0);
            let given = plots_with.sorted().dedup().flat_map(|at| &plots[at].given);
            let given = given.filter_map(|claim| census.get(claim.expr.topic()?.label.key));
            let candidates: Vec<&Usage> = given
                .unique_by(|noun| noun.label.key)
                .filter(|noun| noun.ways.number && !noun.ways.fixed && !self.differ(result, noun))
                .filter(|noun| {
                    is_remainder(result.label)
                        || (!noun.ways.after || self.lexicon.is_held(noun.label))
                            && is_about(result.label, noun.label, self.lexicon)
                })
                .collect();
            match candidates[..] {
                _ if (self.fixed)(result.label) => {}
                [] => {}
                [state] => self.assume_same(&Usage { mentions: 0, ..result.clone() }, state),
                [first, ..] => {
                    let names = listing(candidates.iter().map(|noun| noun.label));
                    let (alias, noun) = (result.label, first.label);
                    let entry = format!("[vocabulary.nouns]\n\"{alias}\" = \"{noun}\"");
                    let error = Diagnostic::error(format!("`{alias}` could mean any of {names}"))
                        .at(result.first, "")
                        .hint(format!(
                            "name the one that is meant, or add to gherkinz.toml:\n{entry}"
                        ));
                    plots[result.origin.0].errors.push((result.origin.1, error));
                }
            }
        }
    }

    fn rename(&self, plots: &mut [Plot]) {
        if !self.names.is_empty() {
            plots.iter_mut().for_each(|plot| plot.relabel(&|label| self.name(label)));
        }
    }
}
