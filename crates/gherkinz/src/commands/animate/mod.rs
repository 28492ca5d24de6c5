//! `gherkinz animate`: steps through a model, by hand or from a script.

mod command;
mod prompt;
mod shell;
mod terms;
mod view;

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use anyhow::Context;
use gherkinz_analysis::animate::Session;
use gherkinz_analysis::find::with_open_constants;

use self::shell::Shell;
use super::args::{BoundsArgs, ModelArgs};
use crate::input::{Document, MAX_FILE_BYTES};
use crate::report::Status;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Run the commands in this file, and stop at the first that fails
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Where random walks start from; the same seed gives the same walk
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    bounds: BoundsArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let loaded = args.bounds.on(args.model.one()?).load()?;
    let script = match &args.script {
        Some(path) => Some(Document::read(path)?),
        None if io::stdin().is_terminal() => None,
        None => Some(piped()?),
    };
    let (machine, world) = with_open_constants(loaded.machine(), &loaded.bounds);
    let mut shell = Shell::open(loaded.clone(), Session::new(&machine, &world, args.seed))?;
    match script {
        Some(script) => shell.run_script(script).map(|_| shell.status),
        None => prompt::converse(&mut shell).map(|()| Status::Success),
    }
}

fn piped() -> anyhow::Result<Document> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    read.context("cannot read standard input")?;
    Document::decode("standard input", &bytes)
}
