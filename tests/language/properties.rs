//! Laws that hold whatever the steps say.

use gherkinz_bind::{Options, Status};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::parse;

/// Parts of every form, so that random steps get well into the grammar.
const PARTS: &str = "the balance|the mode|the members|the queue|an amount|a person|the person|every \
    person|no book|another person|\"Ada\"|\"Bo\"|account \"A\"|Ada's|I|it|she|there|größe|is|are|should \
    be|is not|has|should have|holds|owns|withdraws|joins the back of|add|remove|set|is increased by|does \
    not|the number of|the first of|of|in|to|from|with|by|and|or|,|if|then|that|who|at least|between|one \
    of|exactly|a set of|people|plus|times|divided by|twice|(|)|5|0|-1|$2.50|10%|3 minutes|2 books|empty|\
    none|open|locked|refused|unchanged|the previous|an error|rounded up";

fn step() -> impl Strategy<Value = String> {
    let parts = prop::sample::select(PARTS.split('|').collect::<Vec<_>>());
    prop::collection::vec(parts, 1..8).prop_map(|parts| parts.join(" "))
}

fn readings(feature: &str) -> Vec<(Status, String)> {
    let bound = parse(feature).bind(Options { readings: true, ..Options::default() });
    bound.readings.into_iter().map(|step| (step.status, step.reading)).collect()
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_step_gets_a_reading_or_an_error([types, rule, given, when, then] in [step(), step(), step(), step(), step()]) {
        let feature = format!("Feature: F
            @types
            Scenario: Types
              * the members are a set of people
              * the queue is a queue of people
              * {types}
            @invariant
            Scenario: Rule
              * {rule}
            Scenario: Known
              Given the balance is 5
              When \"Ada\" withdraws 1
              Then \"Ada\" should own account \"A\"
            Scenario: Random
              Given {given}
              When {when}
              Then {then}
        ");
        let bound = parse(&feature).bind(Options { readings: true, ..Options::default() });
        prop_assert_eq!(bound.readings.len(), 10);
        prop_assert_eq!(bound.diagnostics.is_empty(), bound.model.left_out.is_empty());
        // Drafting type checks what was read; it may find a contradiction, but no ill-typed term.
        for error in gherkinz_draft::draft(&bound.model).err().unwrap_or_default() {
            prop_assert!(error.span().is_some() || bound.model.scenarios.is_empty(), "{}", error.message);
        }
    }

    /// Scenarios that differ only in their numbers are read once, which must not show.
    #[test]
    fn rows_read_as_they_do_alone(rows in prop::collection::vec([0..2000, -9..9, 0..99], 2..4)) {
        let scenario = |[stock, sold, room]: &[i32; 3]| format!("Scenario: Row
              Given the stock is {stock}
              And room {room} is free
              When the shop sells {sold} for ${room}.50
              Then the stock should be {sold} less than the previous stock
        ");
        let plain = |row| scenario(row).replace("And room", "# room");
        for text in [rows.iter().map(scenario).collect::<Vec<_>>(), rows.iter().map(plain).collect()] {
            let alone: Vec<_> = text.iter().flat_map(|one| readings(&format!("Feature: F\n{one}"))).collect();
            prop_assert_eq!(readings(&format!("Feature: F\n{}", text.concat())), alone);
        }
    }
}

#[test]
fn a_step_past_the_limits_is_refused() {
    let error = |step: String| {
        readings(&format!("Feature: F\nScenario: S\nGiven {step}\nWhen I go\n")).remove(0).1
    };
    let nested = |depth| format!("the total is {}1{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(error(nested(64)), "total = 1");
    assert_eq!(error(nested(65)), "this step nests more than 64 phrases and operators");
    assert_eq!(error("word ".repeat(3000)), "this step has more than 2000 words");
}
