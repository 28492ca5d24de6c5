//! Gherkin files to scenarios, and their steps to the predicate IR.
//!
//! Knows no Z.

pub mod english;
mod feature;
mod gherkin;
pub mod sentence;
mod tags;
mod vocabulary;

pub use self::gherkin::*;
pub use feature::*;
pub use tags::*;
pub use vocabulary::*;
