//! `gherkinz.toml`: any bytes give messages, or a vocabulary that can be used on steps.

#![no_main]

use gherkinz::Document;
use gherkinz::input::{Config, Parsed};

gherkinz_fuzz::mutate_with!("../dictionaries/config.dict");

/// Steps for the vocabularies among the seeds to match.
const FEATURE: &str = r#"Feature: f
@wip
Scenario: s
  Given a fresh machine with 3 cans
  And la porte est fermée
  When I pop 1,000 coins into the slot
  Then "Ada" has $20.50
"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Document::decode("gherkinz.toml", bytes).and_then(|file| Ok(Config::parse(file)?)) {
        Ok(config) => {
            for model in config.select(&[], None).expect("the default models") {
                let documents = vec![Document::new("f.feature", FEATURE)];
                let parsed = Parsed::new(documents, &model.settings).expect("one feature file");
                let bound = parsed.bind(Default::default());
                gherkinz_fuzz::assert_placed(&parsed.sources, &bound.diagnostics);
            }
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
