//! The Z reader and type checker: every place is true, and what is printed reads back the same.

#![no_main]

#[allow(dead_code)]
#[path = "../../crates/z/tests/z/support.rs"]
mod support;

use gherkinz_diagnostic::Sources;
use gherkinz_z::{elaborate, prob_warnings};

gherkinz_fuzz::mutate_with!("../dictionaries/z.dict");

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut sources = Sources::default();
    let file = sources.add("f.tex", text);
    let checked = gherkinz_z::read(&sources, file).and_then(|specification| {
        let printed = support::latex(&specification, 10 + text.len() % 70);
        match support::read(&printed) {
            Ok(again) => assert!(again == specification, "reads differently:\n{printed}"),
            // The printer's own brackets can take a formula at the limit past it.
            Err(errors) => assert!(errors.contains("nests more than"), "{errors}{printed}"),
        }
        Ok(prob_warnings(&specification, &elaborate(&specification)?))
    });
    let (Ok(diagnostics) | Err(diagnostics)) = checked;
    gherkinz_fuzz::assert_placed(&sources, &diagnostics);
});
