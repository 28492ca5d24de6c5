//! The meaning of Z: values, the reference evaluator, solving, replay and state search.
//!
//! Must never know Gherkin, English wording or how a result is reported.

mod binding;
mod count;
mod enumerate;
mod evaluate;
pub mod explore;
pub mod replay;
mod sat;
mod scope;
mod solve;
mod table;
mod trace;
mod transitions;
mod value;
mod world;

pub use binding::Binding;
pub use count::{Count, MOST_COUNTED, given_sets};
pub use enumerate::{Prepared, may_be_undefined};
pub use evaluate::{
    EvalError, Fault, MAX_EVALUATION_STEPS, MAX_LISTED, evaluate, holds, holds_within,
};
pub use sat::open_range;
pub use solve::*;
pub use table::{Keys, Ranges, Table};
pub use trace::*;
pub use transitions::*;
pub use value::*;
pub use world::*;
