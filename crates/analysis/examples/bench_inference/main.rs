//! Measures how often drafting recovers a system's true rules from examples.
//!
//! `cargo run --release -p gherkinz-analysis --example bench_inference -- [SYSTEMS] [FIRST_SEED] [--verbose]`

mod compare;
mod examples;
mod truth;

use fastrand::Rng;
use gherkinz_analysis::questions::questions;
use itertools::Itertools;
use rayon::prelude::*;

use compare::Drafted;
use truth::{Point, System};

/// The unseen states at which each operation is compared with the truth.
const SAMPLES: usize = 2000;
const MOST_ROUNDS: usize = 60;

#[derive(Clone, Copy)]
enum Trial {
    Numbers,
    Collections,
    Conversation,
}

struct Result {
    /// Why the scenarios did not draft, which includes failing one of them.
    error: Option<String>,
    wrong: Option<String>,
    /// For each operation.
    questions: Vec<usize>,
}

fn main() {
    let arguments = std::env::args().skip(1).collect_vec();
    let number = |at: usize, default: u64| {
        arguments.get(at).and_then(|text| text.parse().ok()).unwrap_or(default)
    };
    let (systems, first) = (number(0, 500), number(1, 0));
    let trials = [
        (Trial::Numbers, "numbers and words, examples at each boundary"),
        (Trial::Collections, "sets, functions and relations, examples at each boundary"),
        (Trial::Conversation, "numbers and words, two examples and then questions"),
    ];
    for (trial, title) in trials {
        let results: Vec<Result> =
            (first..first + systems).into_par_iter().map(|seed| run(trial, seed)).collect();
        let exact = results
            .iter()
            .filter(|result| result.error.is_none() && result.wrong.is_none())
            .count();
        let errors = results.iter().filter(|result| result.error.is_some()).count();
        println!(
            "{title}: {exact} of {systems} exact ({:.1}%), {errors} not drafted",
            100.0 * exact as f64 / systems as f64
        );
        let asked = results.iter().flat_map(|result| &result.questions).sorted().collect_vec();
        if let Some(most) = asked.last().filter(|most| ***most > 0) {
            println!(
                "  questions an operation, until none is left: median {}, 90th percentile {}, most {most}",
                asked[asked.len() / 2],
                asked[asked.len() * 9 / 10]
            );
        }
        if arguments.iter().any(|argument| argument == "--verbose") {
            results
                .iter()
                .filter_map(|result| result.error.as_ref().or(result.wrong.as_ref()))
                .for_each(|fault| println!("{fault}"));
        }
    }
}

fn run(trial: Trial, seed: u64) -> Result {
    let rng = &mut Rng::with_seed(seed);
    let system = System::random(matches!(trial, Trial::Collections), rng);
    let converses = matches!(trial, Trial::Conversation);
    let choose = if converses { examples::any_two } else { examples::around_boundaries };
    let mut points: Vec<Vec<Point>> =
        system.operations.iter().map(|operation| choose(operation, rng)).collect();
    let mut asked = vec![0; points.len()];
    let mut round = 0;
    loop {
        let feature = examples::feature(&system, &points).unwrap_or_default();
        let drafted = match Drafted::new(&feature) {
            Ok(drafted) => drafted,
            Err(error) => {
                return Result {
                    error: Some(format!("seed {seed}: {error}\n{feature}")),
                    wrong: None,
                    questions: asked,
                };
            }
        };
        // One question for each operation, as the answer changes what is worth asking next.
        let open = (converses && round < MOST_ROUNDS).then(|| {
            questions(&drafted.model, &drafted.machine, &drafted.world, points.len()).questions
        });
        let open =
            open.into_iter().flatten().unique_by(|question| question.operation).collect_vec();
        if open.is_empty() {
            let wrong = drafted.difference(&system, SAMPLES, rng).map(|(at, point)| {
                let cases = drafted.machine.operations[at].cases.iter().map(|case| {
                    let written = case
                        .conjuncts
                        .iter()
                        .filter(|conjunct| conjunct.role == gherkinz_z::Role::Written);
                    written
                        .map(|conjunct| {
                            gherkinz_z::print_term(&conjunct.term, gherkinz_z::Notation::Unicode)
                        })
                        .join("; ")
                });
                format!(
                    "seed {seed}: {:?}\n  differs at {point:?}\n  {}\n{feature}",
                    system.operations[at],
                    cases.format("\n  ")
                )
            });
            return Result { error: None, wrong, questions: asked };
        }
        for question in open {
            let at = drafted
                .machine
                .operations
                .iter()
                .position(|operation| operation.name == question.operation)
                .unwrap_or(0);
            points[at].push(drafted.point(&question.situation, rng));
            asked[at] += 1;
        }
        round += 1;
    }
}
