//! Splits examples that no one formula explains into a few bands, each with its own.

use gherkinz_z::Term;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::behaviour::{Behaviour, SEPARATION};
use crate::budget::Budget;
use crate::cost::{self, Cost};
use crate::effect;
use crate::evidence::Observation;

const MOST_BANDS: usize = 4;
const MOST_STEPS: usize = 9;
const LARGEST_SEED: usize = 4;
/// How much dearer than a seed's best formula another may be, and still be tried on what follows.
const MARGIN: Cost = 25;
/// Bands by a difference need a guard that relates two quantities.
const RELATION: Cost = 5;
/// A band is chosen because its formula fits it, so its examples vouch for that much less.
const CHOICE_OF_BAND: Cost = 20;
/// All the examples together must vouch for all the formulas, and for this much at each boundary.
const BOUNDARY: Cost = 10;

type Bands = (Cost, Vec<Vec<usize>>);

pub fn split(
    members: &[usize],
    target: &Term,
    all: &[Observation<'_>],
    budget: &Budget,
) -> Option<Vec<Behaviour>> {
    let (speaking, silent): (Vec<usize>, Vec<usize>) =
        members.iter().partition(|&&at| all[at].after(target).is_some());
    let quantities = all[*speaking.first()?].numbers.iter().filter_map(|quantity| {
        speaking
            .iter()
            .map(|&at| Some(i128::from(all[at].number(quantity)?)))
            .collect::<Option<Vec<_>>>()
    });
    let quantities = quantities.take(6).collect_vec();
    let combined = quantities.iter().array_combinations().flat_map(|[one, other]| {
        [-1, 1]
            .map(|sign| (RELATION, one.iter().zip(other).map(|(a, b)| a + sign * b).collect_vec()))
    });
    let axes = quantities.iter().cloned().map(|values| (0, values)).chain(combined);
    let orders = axes.map(|(extra, positions)| {
        (extra, positions.into_iter().zip(speaking.iter().copied()).sorted().collect_vec())
    });
    let orders = orders.collect_vec();
    if let Some(steps) = orders.iter().find_map(|(_, order)| staircase(order, target, all)) {
        return pieces(steps, silent, all, budget);
    }
    let splits = orders.iter().filter_map(|(extra, order)| {
        let mut splitter = Splitter { order, target, all, budget, seeds: FxHashMap::default() };
        splitter.bands(0, MOST_BANDS, true).map(|(cost, bands)| (cost + extra, bands))
    });
    let (cost, bands) =
        splits.filter(|(_, bands)| bands.len() > 1).min_by_key(|(cost, _)| *cost)?;
    let count = bands.len() as Cost;
    let (formulas, boundaries) = (cost - count * SEPARATION, (count - 1) * BOUNDARY);
    if formulas + boundaries > evidence(speaking.iter().map(|&at| &all[at]), target) {
        return None;
    }
    let pieces = pieces(bands, silent, all, budget)?;
    // On its own, a single example may be fitted more cheaply by its number than by its rule.
    let restates = |piece: &&Behaviour| {
        piece.members.len() == 1 && piece.effect(target).is_some_and(|effect| effect.fitted)
    };
    (pieces.iter().filter(restates).count() <= 1).then_some(pieces)
}

/// How dear a rule the examples can vouch for. A large number that moves a little is little surprise.
fn evidence<'o>(examples: impl Iterator<Item = &'o Observation<'o>>, target: &Term) -> Cost {
    const MOST_COUNTED: usize = 32;
    let news = examples.take(MOST_COUNTED).filter_map(|example| {
        let after = i128::from(example.after(target)?.as_int()?);
        let change = after - example.number(target).map_or(0, i128::from);
        Some(after.abs().min(change.abs()))
    });
    cost::evidence(&news.collect_vec(), MOST_COUNTED)
}

fn pieces(
    mut bands: Vec<Vec<usize>>,
    silent: Vec<usize>,
    all: &[Observation<'_>],
    budget: &Budget,
) -> Option<Vec<Behaviour>> {
    bands[0].extend(silent);
    let fit = |band: Vec<usize>| Behaviour::fit(band.into_iter().sorted().collect(), all, budget);
    let pieces = bands.into_iter().map(fit).collect_vec();
    pieces.iter().all(|piece| piece.tabled.is_empty()).then_some(pieces)
}

/// The steps of a score chart: between the two ends, each result is shown at two positions or more.
fn staircase(
    order: &[(i128, usize)],
    target: &Term,
    all: &[Observation<'_>],
) -> Option<Vec<Vec<usize>>> {
    let is_level = |one: &(i128, usize), other: &(i128, usize)| {
        all[one.1].after(target) == all[other.1].after(target)
    };
    let steps = order.chunk_by(is_level).take(MOST_STEPS + 1).collect_vec();
    let [_, inner @ .., _] = &steps[..] else { return None };
    let is_chart = (1..=MOST_STEPS - 2).contains(&inner.len())
        && inner.iter().all(|step| step[0].0 < step[step.len() - 1].0)
        && steps.array_windows().all(|[low, high]| low[low.len() - 1].0 < high[0].0);
    is_chart.then(|| steps.iter().map(|step| step.iter().map(|(_, at)| *at).collect()).collect())
}

struct Splitter<'a, 's> {
    /// Each observation after its position on the axis.
    order: &'a [(i128, usize)],
    target: &'a Term,
    all: &'a [Observation<'s>],
    budget: &'a Budget,
    /// For a start, where each formula's run ends, its cost, and whether the run is mere restating.
    seeds: FxHashMap<usize, Vec<(usize, Cost, bool)>>,
}

impl Splitter<'_, '_> {
    /// A look-up table is not a rule, so only one band may be a single example with its own number.
    fn bands(&mut self, start: usize, most: usize, may_restate: bool) -> Option<Bands> {
        if start == self.order.len() {
            return Some((0, Vec::new()));
        }
        if most == 0 || self.budget.is_spent() {
            return None;
        }
        let runs = self.runs(start).into_iter().filter(|(_, _, restates)| may_restate || !restates);
        let choices = runs.filter_map(|(end, cost, restates)| {
            let (rest, mut bands) = self.bands(end, most - 1, may_restate && !restates)?;
            bands.insert(0, self.order[start..end].iter().map(|(_, at)| *at).collect());
            Some((cost + SEPARATION + rest, bands))
        });
        choices.min_by_key(|(cost, _)| *cost)
    }

    fn runs(&mut self, start: usize) -> Vec<(usize, Cost, bool)> {
        if let Some(runs) = self.seeds.get(&start) {
            return runs.clone();
        }
        let rest = &self.order[start..];
        let mut runs = Vec::new();
        for size in 1..=LARGEST_SEED.min(rest.len()) {
            let seed = rest[..size].iter().map(|(_, at)| &self.all[*at]).collect_vec();
            let formulas = effect::formulas(self.target, &seed, MARGIN, self.budget);
            for formula in formulas.iter().take(12) {
                let explained = rest.iter().take_while(|(_, at)| {
                    effect::explains(&formula.term, self.target, &self.all[*at])
                });
                let length = explained.count();
                self.budget.spend(20 * length);
                // No guard on this axis can part two examples that stand at one position.
                let length = (1..=length)
                    .rev()
                    .find(|&at| rest.get(at).is_none_or(|next| next.0 != rest[at - 1].0));
                let is_vouched_for = |length: &usize| {
                    let band = rest[..*length].iter().map(|(_, at)| &self.all[*at]);
                    formula.term.as_int().is_some()
                        || formula.cost + CHOICE_OF_BAND <= evidence(band, self.target)
                };
                runs.extend(
                    length
                        .filter(is_vouched_for)
                        .map(|length| (start + length, formula.cost, formula.literals >= length)),
                );
            }
            if formulas.is_empty() && size > 2 {
                break;
            }
        }
        let runs = runs
            .into_iter()
            .sorted()
            .dedup_by(|one, other| one.0 == other.0 && one.2 == other.2)
            .collect_vec();
        self.seeds.insert(start, runs.clone());
        runs
    }
}
