//! Turns Gherkin feature files into Z specifications, and checks them.
//!
//! [`generate`] does the main job, from texts in memory:
//!
//! ```
//! use gherkinz::{Document, DocumentFormat};
//!
//! let feature = "
//! Feature: Counter
//!   Scenario: Counting
//!     Given the total is 4
//!     When the user clicks
//!     Then add 1 to the total
//! ";
//! let documents = vec![Document::new("counter.feature", feature)];
//! let tex = gherkinz::generate(documents, DocumentFormat::Tex)?;
//! assert!(tex.contains("total' = total + 1"));
//! # anyhow::Ok(())
//! ```
//!
//! [`load`] gives the state machine of feature files or of one `.tex` file. The modules [`z`],
//! [`engine`] and [`analysis`] work on it:
//!
//! ```
//! use gherkinz::Document;
//! use gherkinz::z::{Notation, print_term};
//!
//! let tex = r"
//! \begin{schema}{Counter} total : 0 \upto 3 \end{schema}
//! \begin{schema}{Init} Counter' \where total' = 0 \end{schema}
//! \begin{schema}{Click} \Delta Counter \where total' = total + 1 \end{schema}
//! ";
//! let model = gherkinz::load(vec![Document::new("counter.tex", tex)])?;
//! let click = &model.machine().operations[0];
//! assert_eq!(click.name.as_str(), "Click");
//! assert!(print_term(&click.predicate(), Notation::Unicode).contains("total + 1"));
//! # anyhow::Ok(())
//! ```
//!
//! Input that is wrong gives a [`Rejected`], which holds every fault with its place:
//!
//! ```
//! use gherkinz::{Document, Rejected};
//!
//! let feature = "Feature: F\n  Scenario: S\n    When the user clicks\n    Then the total shuold be 5\n";
//! let error = gherkinz::load(vec![Document::new("f.feature", feature)]).unwrap_err();
//! let findings = &error.downcast_ref::<Rejected>().unwrap().findings;
//! assert_eq!(findings[0].places[0].to_string(), "f.feature:4");
//! ```
//!
//! To read files under a `gherkinz.toml`, see [`input::Config`]. Call anything but [`generate`] and
//! [`load`] within [`threads::run`] if the input may be deeply nested.

#[doc(hidden)]
pub mod commands;
pub mod input;
mod notation;
mod output;
mod paths;
pub mod render;
pub mod report;
mod terminal;
pub mod threads;

pub use gherkinz_analysis as analysis;
pub use gherkinz_engine as engine;
pub use gherkinz_z as z;
pub use input::{Document, Loaded};
pub use render::DocumentFormat;
pub use report::Rejected;

use input::Settings;

/// Drafts a specification from feature files, as `gherkinz generate` does with no configuration.
pub fn generate(documents: Vec<Document>, format: DocumentFormat) -> anyhow::Result<String> {
    threads::run(None, || {
        render::document(&Loaded::from_documents(documents, &Settings::default())?, format)
    })?
}

/// Drafts feature files, given in any order, or reads one `.tex` file.
pub fn load(documents: Vec<Document>) -> anyhow::Result<Loaded> {
    threads::run(None, || Loaded::from_documents(documents, &Settings::default()))?
}
