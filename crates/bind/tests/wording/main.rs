//! Z to English, and back.

mod excerpts;
mod round_trip;
mod sentences;

use gherkinz_diagnostic::Sources;
use gherkinz_z::Machine;

fn machine(latex: &str) -> Machine {
    let mut sources = Sources::default();
    let file = sources.add("test.tex", latex);
    let tree =
        gherkinz_z::read(&sources, file).unwrap_or_else(|errors| panic!("{errors:?}\n{latex}"));
    gherkinz_z::elaborate(&tree).unwrap_or_else(|errors| panic!("{errors:?}\n{latex}"))
}
