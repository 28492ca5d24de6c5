//! The one module that knows the `gherkin` crate.

use gherkinz_diagnostic::{Diagnostic, FileId, Sources};

use crate::Feature;

/// Reads as much of a feature file as it can. A file with no `Feature:` in it gives `None`.
pub fn read_feature(_sources: &Sources, _file: FileId) -> (Option<Feature>, Vec<Diagnostic>) {
    todo!()
}
