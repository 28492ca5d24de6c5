//! The Gherkin layer: every place is true, and a damaged scenario comes with an error.

#![no_main]

use gherkinz_diagnostic::{Severity, Sources};
use gherkinz_scenario::{TagFilter, read_feature};

gherkinz_fuzz::mutate_with!("../dictionaries/gherkin.dict");

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut sources = Sources::default();
    let file = sources.add("f.feature", text);
    let (feature, diagnostics) = read_feature(&sources, file);
    gherkinz_fuzz::assert_placed(&sources, &diagnostics);
    let has_error = diagnostics.iter().any(|found| found.severity == Severity::Error);
    let filter = text.lines().next().and_then(|line| line.parse::<TagFilter>().ok());
    for scenario in feature.iter().flat_map(|feature| &feature.scenarios) {
        assert!(has_error || !scenario.damaged);
        std::hint::black_box(filter.as_ref().map(|filter| filter.keeps(scenario)));
        for step in scenario.background.iter().chain(&scenario.steps) {
            if step.placeholders.is_empty() {
                assert_eq!(sources.text(step.span), step.text);
            }
            for placeholder in &step.placeholders {
                assert!(step.text.get(placeholder.range.clone()).is_some());
            }
        }
    }
});
