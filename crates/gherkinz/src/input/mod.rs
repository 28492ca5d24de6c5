//! From paths or texts to a loaded model.
//!
//! A [`Selection`] names a model's files, reading gives its [`Document`]s, [`Parsed`] holds them
//! as features or as Z, and [`Loaded`] is the machine that every analysis works on.

pub mod config;
mod document;
mod git;
mod history;
mod loaded;
mod own_steps;
mod parsed;
mod selection;
mod walk;

pub use config::{Config, Settings};
pub use document::{Document, MAX_FILE_BYTES};
pub use git::Revision;
pub use history::{Versions, since};
pub use loaded::{Drafted, Loaded};
pub use parsed::Parsed;
pub use selection::Selection;
pub use walk::is_feature;
