//! The command line.

mod animate;
mod args;
mod check;
mod diff;
mod explain;
mod find;
mod generate;
mod init;
mod manual;
mod questions;
mod reporting;
mod tests;
mod trace;
mod verify;

use std::process::ExitCode;

use clap::Parser;

use crate::report::Status;
use crate::{terminal, threads};

const EXIT_STATUS: &str = "Exit status: 0 all is well; 1 a finding; 2 it could not run or read its \
    input; 3 undecided within the limits.";

#[derive(Parser)]
#[command(name = "gherkinz", version, about, after_help = EXIT_STATUS)]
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
    /// Start a project, with a small model and a gherkinz.toml
    Init(init::Args),
    /// Print a script that completes commands in a shell
    Completions(manual::CompletionsArgs),
    /// Print or write the manual pages
    Man(manual::ManArgs),
}

pub fn main() -> ExitCode {
    let command = Command::parse();
    let result = threads::run(None, || command.run()).and_then(|result| result);
    ExitCode::from(result.unwrap_or_else(|error| terminal::fail(&error)) as u8)
}

impl Command {
    fn run(&self) -> anyhow::Result<Status> {
        match self {
            Command::Generate(args) => generate::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Check(args) => check::run(args),
            Command::Animate(args) => animate::run(args),
            Command::Find(args) => find::run(args),
            Command::Questions(args) => questions::run(args),
            Command::Diff(args) => diff::run(args),
            Command::Trace(args) => trace::run(args),
            Command::Tests(args) => tests::run(args),
            Command::Init(args) => init::run(args),
            Command::Completions(args) => manual::completions(args),
            Command::Man(args) => manual::man(args),
        }
    }
}
