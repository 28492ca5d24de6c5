//! Operations with too many cases to compare each with each.

use itertools::Itertools;
use pretty_assertions::assert_eq;

use crate::common::{Scratch, list, text};

/// Bands of ten, each stated and each with an example. `last` gives the weight at which one ends.
fn tariff(bands: usize, last: impl Fn(usize) -> usize) -> Scratch {
    let band = |at: usize| {
        let (first, last, step) = (10 * at, last(at), at + 2);
        format!(
            "  Scenario: Band {at}\n    Given the weight is between {first} and {last}\n    \
             When the clerk weighs\n    Then the fee is increased by {step}\n  \
             Scenario: Example {at}\n    Given the weight is {}\n    And the fee is 7\n    \
             When the clerk weighs\n    Then the fee should be {}\n",
            first + 4,
            7 + step
        )
    };
    let scratch = Scratch::new();
    scratch.write("m.feature", format!("Feature: Tariff\n{}", (0..bands).map(band).join("")));
    scratch
}

#[test]
fn each_band_is_one_case_that_its_example_joins() {
    let json = tariff(60, |at| 10 * at + 9).run("trace m.feature --format json").exits(0).json();
    let rows = list(&json["predicates"]).iter().filter(|row| row["operation"] == "Weigh");
    let cases = rows.map(|row| (text(&row["schema"]), text(&row["predicate"]))).into_group_map();
    assert_eq!(cases.len(), 60);
    for at in 0..60 {
        let expected = [
            format!("weight ≥ {}", 10 * at),
            format!("weight ≤ {}", 10 * at + 9),
            format!("fee' = fee + {}", at + 2),
            "weight' = weight".to_owned(),
        ];
        let case = &cases[format!("WeighCase{}", at + 1).as_str()];
        assert_eq!(case.iter().sorted().collect_vec(), expected.iter().sorted().collect_vec());
    }
}

#[test]
fn two_bands_that_share_one_value_are_found_among_many() {
    let scratch = tariff(60, |at| 10 * at + 9 + usize::from(at == 41));
    let run = scratch.run("generate m.feature").exits(1);
    run.says("\"Band 41\" and \"Band 42\" give different results").says("weight = 420");
}
