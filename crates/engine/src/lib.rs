//! The meaning of Z: values, the reference evaluator, solving, replay and state search.
//!
//! Knows no Gherkin.

mod enumerate;
mod evaluate;
pub mod explore;
pub mod replay;
mod sat;
mod solve;
mod trace;
mod transitions;
mod value;
mod world;

pub use enumerate::Prepared;
pub use evaluate::*;
pub use sat::{may_be_undefined, open_range};
pub use solve::*;
pub use trace::*;
pub use transitions::*;
pub use value::*;
pub use world::*;
