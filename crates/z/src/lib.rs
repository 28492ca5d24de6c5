//! Z as it is written (the tree) and as it is run (the typed core and the machine).
//!
//! Must never know Gherkin or values: it evaluates nothing.

mod check;
mod core;
pub mod limits;
mod machine;
mod print;
mod quote;
mod read;
mod reserved;
mod toolkit;
pub mod tree;

pub use self::core::*;
pub use check::{Definition, Typing, read_predicate, type_check};
pub use machine::{elaborate, prob_warnings};
pub use print::{
    BoxKind, Item, Layout, Notation, Row, lay_out, print_formula, print_name, print_term,
    print_type,
};
pub use quote::quote;
pub use read::read;
pub use reserved::is_reserved;
