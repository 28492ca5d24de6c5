//! The typed core: one small term language with no schemas, generics or abbreviations left in it.

mod build;
mod defined;
mod interval;
mod logic;
mod machine;
mod name;
mod rewrite;
mod term;
mod types;

pub use defined::definedness;
pub use interval::Interval;
pub use machine::*;
pub use name::Name;
pub use term::*;
pub use types::*;
