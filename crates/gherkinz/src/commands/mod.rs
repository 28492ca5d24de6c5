//! The command line.

mod animate;
mod check;
mod diff;
mod explain;
mod find;
mod generate;
mod questions;
mod tests;
mod trace;
mod verify;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "gherkinz", version, about)]
enum Command {
    /// Draft a Z specification from feature files
    Generate(generate::Args),
    /// Show how each step is read
    Explain(explain::Args),
    /// Replay scenarios on a hand-written or edited specification
    Verify(verify::Args),
    /// Model check a specification, and try to prove its invariant
    Check(check::Args),
    /// Step through a model, by hand or from a script
    Animate(animate::Args),
    /// Find a state, or a before and after pair, that meets your constraints
    Find(find::Args),
    /// Ask what the scenarios leave open
    Questions(questions::Args),
    /// Show what changed in the schemas and in behaviour
    Diff(diff::Args),
    /// List the scenario and tags that each predicate came from
    Trace(trace::Args),
    /// Derive test cases from a specification
    Tests(tests::Args),
}

/// How a command ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    /// A contradiction, a failed check or stale output.
    Finding = 1,
    /// It could not run, or could not read its input.
    Error = 2,
    /// Undecided within the limits.
    Undecided = 3,
}

pub fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Generate(args) => generate::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Animate(args) => animate::run(&args),
        Command::Find(args) => find::run(&args),
        Command::Questions(args) => questions::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Trace(args) => trace::run(&args),
        Command::Tests(args) => tests::run(&args),
    };
    ExitCode::from(result.unwrap_or(Status::Error) as u8)
}
