//! Sentences to a typed model.

use gherkinz_scenario::{Feature, Vocabulary};
use gherkinz_z::Machine;

use crate::Bound;

#[derive(Debug, Clone, Copy, Default)]
pub struct Options<'a> {
    /// Binds to this specification's names and types, instead of inferring them.
    pub specification: Option<&'a Machine>,
    /// Records how each step was read.
    pub readings: bool,
}

/// Reads the steps of all the features as one model.
pub fn bind(_features: &[Feature], _vocabulary: &Vocabulary, _options: Options<'_>) -> Bound {
    todo!()
}
