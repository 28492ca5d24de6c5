//! Turns Gherkin feature files into Z specifications, and checks them.

pub mod commands;
pub mod input;
pub mod output;
pub mod render;
pub mod report;
pub mod terminal;
pub mod threads;
