//! The step grammar, binding and drafting: a feature gives errors at its lines, or LaTeX that loads again.

#![no_main]

use gherkinz::input::{Parsed, Settings};
use gherkinz::{Document, DocumentFormat, Loaded, Rejected, render};

gherkinz_fuzz::mutate_with!("../dictionaries/steps.dict");

libfuzzer_sys::fuzz_target!(|text: &str| {
    let settings = Settings::default();
    let parsed = Parsed::new(vec![Document::new("f.feature", text)], &settings);
    match parsed.and_then(|parsed| parsed.draft(true)) {
        Ok(loaded) => {
            gherkinz_fuzz::assert_placed(loaded.sources(), &loaded.warnings);
            let tex = render::document(&loaded, DocumentFormat::Tex).expect("a document");
            let again = Loaded::from_documents(vec![Document::new("f.tex", &tex)], &settings);
            let again = again.unwrap_or_else(|error| panic!("{error}\n{tex}"));
            assert_eq!(again.machine().operations.len(), loaded.machine().operations.len());
        }
        Err(error) => {
            // A draft has no places, so an error without one is a fault in the drafted Z itself.
            let shown = error.to_string();
            let mut findings =
                error.downcast_ref::<Rejected>().into_iter().flat_map(|r| &r.findings);
            assert!(findings.all(|finding| !finding.places.is_empty()), "{shown}");
        }
    }
});
