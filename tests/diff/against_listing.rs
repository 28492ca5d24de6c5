//! The comparison of random machines, held to a plain listing of all their steps.

use std::collections::BTreeSet;

use gherkinz::input::{Document, Loaded};
use gherkinz_analysis::diff::{Kind, Refinement, Side, Version, compare};
use itertools::{Itertools, iproduct};
use pretty_assertions::assert_eq;

const TOP: i64 = 9;
const ROUNDS: u64 = 150;

/// From `low` to `high`, with `x?` at most `most`, adds `x? * factor + offset` or up to `slack` more.
#[derive(Debug, Clone, Copy)]
struct Case([i64; 6]);

impl Case {
    fn random(random: &mut fastrand::Rng) -> Self {
        Self([0..=3, 3..=TOP, 0..=2, -1..=1, 0..=1, 0..=1].map(|range| random.i64(range)))
    }

    fn z(self) -> String {
        let Case([low, high, most, factor, offset, slack]) = self;
        let least = format!("n + x? * ({factor}) + {offset}");
        let effect = match slack {
            0 => format!("n' = {least}"),
            _ => format!(r"{least} \leq n' \leq {least} + {slack}"),
        };
        format!(
            r"[\Delta S; x? : 0 \upto 2 | {low} \leq n \leq {high} \land x? \leq {most} \land {effect}]"
        )
    }

    fn allows(self, (n, x, after): (i64, i64, i64)) -> bool {
        let Case([low, high, most, factor, offset, slack]) = self;
        (low..=high).contains(&n)
            && x <= most
            && (0..=slack).contains(&(after - n - x * factor - offset))
    }
}

fn load(cases: &[Case; 2]) -> Loaded {
    let tex = format!(
        r"\begin{{zed}} S \defs [n : 0 \upto {TOP}] \also Init \defs [S' | n' = 2] \also Move \defs {} \end{{zed}}",
        cases.iter().map(|case| case.z()).join(r" \lor ")
    );
    gherkinz::load(vec![Document::new("random.tex", tex)]).expect("a specification")
}

#[test]
fn kinds_and_shortest_traces_are_those_of_the_listing() {
    let mut seen = BTreeSet::new();
    for seed in 0..ROUNDS {
        let mut random = fastrand::Rng::with_seed(seed);
        let old = [(); 2].map(|()| Case::random(&mut random));
        let (mut new, at) = ([old[1], old[0]], random.usize(..6));
        new[0].0[at] = Case::random(&mut random).0[at];

        let steps = [old, new].map(|cases| -> BTreeSet<_> {
            let all = iproduct!(0..=TOP, 0..=2, 0..=TOP);
            all.filter(|step| cases.iter().any(|case| case.allows(*step))).collect()
        });
        let only = |side: Side| steps[side].difference(&steps[side.other()]);
        let kinds = Side::BOTH.into_iter().flat_map(|side| {
            let other = &steps[side.other()];
            only(side).map(move |(n, x, _)| match other.iter().any(|it| (it.0, it.1) == (*n, *x)) {
                true => Kind::NowGives,
                false => side.pick(Kind::NoLongerAllows, Kind::NowAllows),
            })
        });
        let shortest = Side::BOTH.map(|side| {
            let mut reached = BTreeSet::from([2]);
            (1..=TOP as usize + 1).find(|_| {
                let is_found = only(side).any(|step| reached.contains(&step.0));
                reached.extend(
                    steps[side]
                        .iter()
                        .filter(|it| reached.contains(&it.0))
                        .map(|it| it.2)
                        .collect_vec(),
                );
                is_found
            })
        });

        let loaded = [load(&old), load(&new)];
        let found = compare(loaded.each_ref().map(|it| Version {
            machine: it.machine(),
            bounds: &it.bounds,
            wording: None,
            is_inferred: &|_| false,
        }));
        let lengths = found.refinement.each_ref().map(|refinement| match refinement {
            Refinement::Holds => None,
            Refinement::Fails(trace) => Some(trace.steps.len()),
            Refinement::Undecided => panic!("seed {seed} is undecided"),
        });
        let found_kinds: BTreeSet<_> = found.changes.iter().map(|change| change.kind).collect();
        assert_eq!((&found_kinds, lengths), (&kinds.collect(), shortest), "seed {seed}");
        assert!(found.undecided.is_empty(), "seed {seed}");
        seen.insert(found_kinds);
    }
    assert!(seen.len() >= 4, "the machines are too alike: {seen:?}");
}
