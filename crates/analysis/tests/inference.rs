//! A small seeded sample of the inference benchmark.

#[path = "../examples/bench_inference/compare.rs"]
mod compare;
#[path = "../examples/bench_inference/examples.rs"]
mod examples;
#[path = "../examples/bench_inference/trial.rs"]
mod trial;
#[path = "../examples/bench_inference/truth.rs"]
mod truth;

use trial::{Trial, Verdict};

/// Every system drafts and so replays its own scenarios, and at most `slack` of them are inexact.
fn assert_recovered(trial: Trial, systems: u64, slack: usize) {
    let faults: Vec<String> = (0..systems)
        .filter_map(|seed| match trial::run(trial, seed, 200) {
            (Verdict::Exact, asked) => {
                assert!(
                    asked
                        .iter()
                        .all(|asked| asked.until_exact <= asked.in_all && asked.in_all < 30)
                );
                None
            }
            (Verdict::Wrong(fault), _) => Some(fault),
            (Verdict::NotDrafted(fault), _) => panic!("{fault}"),
        })
        .collect();
    assert!(faults.len() <= slack, "{}", faults.join("\n"));
}

#[test]
fn rules_on_numbers_and_words_are_recovered_from_boundary_examples() {
    assert_recovered(Trial::Numbers, 30, 3);
}

#[test]
fn rules_on_collections_are_recovered_from_boundary_examples() {
    assert_recovered(Trial::Collections, 20, 3);
}

#[test]
fn questions_lead_from_two_examples_to_the_true_rule() {
    assert_recovered(Trial::FromBoundary, 1, 0);
    assert_recovered(Trial::FromAnywhere, 1, 0);
}
