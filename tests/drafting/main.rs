//! What drafting makes of the reference cases, and what it asks about them.

#[path = "../common/mod.rs"]
mod common;

mod cases;
mod questions;
mod tables;
