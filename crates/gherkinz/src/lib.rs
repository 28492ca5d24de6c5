//! Turns Gherkin feature files into Z specifications, and checks them.

pub mod commands;
