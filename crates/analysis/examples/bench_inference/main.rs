//! Measures how often drafting recovers a system's true rules from examples.
//!
//! `cargo run --release -p gherkinz-analysis --example bench_inference -- [SYSTEMS] [FIRST_SEED] [--only=WORD] [--verbose]`

mod compare;
mod examples;
mod trial;
mod truth;

use itertools::Itertools;
use rayon::prelude::*;

use trial::{Asked, Trial, Verdict};

const SAMPLES: usize = 2000;

fn main() {
    let arguments = std::env::args().skip(1).collect_vec();
    let number = |at: usize, default: u64| {
        arguments.get(at).and_then(|text| text.parse().ok()).unwrap_or(default)
    };
    let (systems, first) = (number(0, 500), number(1, 10_000));
    let only =
        arguments.iter().find_map(|argument| argument.strip_prefix("--only=")).unwrap_or_default();
    let trials = [
        (Trial::Numbers, "numbers and words, examples at each boundary"),
        (Trial::Collections, "sets, functions and relations, examples at each boundary"),
        (Trial::FromBoundary, "questions, from two examples on the two sides of one guard"),
        (Trial::FromAnywhere, "questions, from two examples anywhere"),
    ];
    for (trial, title) in trials.into_iter().filter(|(_, title)| title.contains(only)) {
        let (verdicts, asked): (Vec<Verdict>, Vec<Vec<Asked>>) = (first..first + systems)
            .into_par_iter()
            .map(|seed| trial::run(trial, seed, SAMPLES))
            .unzip();
        let exact = verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Exact)).count();
        let errors =
            verdicts.iter().filter(|verdict| matches!(verdict, Verdict::NotDrafted(_))).count();
        println!(
            "{title}: {exact} of {systems} exact ({:.1}%), {errors} not drafted",
            100.0 * exact as f64 / systems as f64
        );
        if matches!(trial, Trial::FromBoundary | Trial::FromAnywhere) {
            let asked = asked.concat();
            print_spread("until the draft is exact", asked.iter().map(|asked| asked.until_exact));
            print_spread("until none is left", asked.iter().map(|asked| asked.in_all));
        }
        if arguments.iter().any(|argument| argument == "--verbose") {
            for verdict in &verdicts {
                if let Verdict::Wrong(fault) | Verdict::NotDrafted(fault) = verdict {
                    println!("{fault}");
                }
            }
        }
    }
}

fn print_spread(title: &str, counts: impl Iterator<Item = usize>) {
    let counts = counts.sorted().collect_vec();
    let at = |percent: usize| counts.get(counts.len() * percent / 100).copied().unwrap_or(0);
    println!("  questions an operation, {title}: median {}, 90th percentile {}", at(50), at(90));
}
