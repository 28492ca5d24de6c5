//! Between scenarios and Z: gives sentences their Z names and types, and words Z as scenarios.
//!
//! Infers no rule, and builds no schema.

mod model;
mod resolve;
mod unit;
pub mod wording;

pub use gherkinz_scenario::english::{content_words, is_among, same_stem};
pub use gherkinz_scenario::sentence::{Divide, Number, limits_in};
pub use model::*;
pub use resolve::*;
pub use unit::*;
