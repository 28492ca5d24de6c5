//! Generated features, with nouns that Z reserves and titles that other formats would obey.

use gherkinz::{Document, Loaded};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};

use crate::HOSTILE;
use crate::common::replayed;
use crate::laws::{assert_passes_fuzz, assert_reads_back, tex};

/// Toolkit names, keywords of Z and of B, names that a draft itself uses, and word values.
const NOUNS: [&str; 24] = [
    "count",
    "max",
    "min",
    "true",
    "false",
    "Init",
    "Invariant",
    "Scope",
    "State",
    "größe",
    "dom",
    "head",
    "front",
    "items",
    "succ",
    "NAT",
    "BOOL",
    "card",
    "outcome",
    "success",
    "amount",
    "Deposit",
    "gold",
    "уровень",
];
const WORDS: [&str; 8] = ["gold", "max", "count", "success", "Init", "grün", "head", "front"];

prop_compose! {
    fn feature()(
        nouns in subsequence(&NOUNS[..], 3).prop_shuffle(),
        words in subsequence(&WORDS[..], 2).prop_shuffle(),
        titles in prop::array::uniform4(select(&HOSTILE[..])),
        numbers in prop::array::uniform3(1..500_i64),
    ) -> String {
        let (total, tally, mode) = (nouns[0], nouns[1], nouns[2]);
        let (old, new) = (words[0], words[1]);
        let [before, paid, counted] = numbers;
        format!(
            "Feature: {}
  Scenario: {}
    Given the {total} is {before}
    And the {tally} is {counted}
    And the {mode} is {old}
    When the customer deposits {paid}
    Then the {total} should be {}
    And add 1 to the {tally}
  Scenario: {}
    Given the {mode} is {new}
    When the customer deposits {paid}
    Then it should be refused
  Scenario: {}
    Given the {mode} is {old}
    When the clerk resets
    Then the {mode} should be {new}
    And the {total} should be -{before}
",
            titles[0], titles[1], before + paid, titles[2], titles[3],
        )
    }
}

fn draft(feature: &str) -> Loaded {
    gherkinz::load(vec![Document::new("generated.feature", feature)])
        .unwrap_or_else(|error| panic!("{error:#}"))
}

proptest! {
    #![proptest_config(Config {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_draft_type_checks_replays_and_is_the_same_twice(feature in feature()) {
        let loaded = draft(&feature);
        prop_assert_eq!(loaded.machine().state.variables.len(), 3);
        assert_reads_back(&loaded);
        prop_assert_eq!(replayed(&feature, &tex(&loaded)), 3);
        prop_assert_eq!(tex(&loaded), tex(&draft(&feature)));
    }

    #[test]
    #[ignore = "needs fuzz"]
    fn a_draft_passes_fuzz(feature in feature()) {
        assert_passes_fuzz(&draft(&feature));
    }
}
