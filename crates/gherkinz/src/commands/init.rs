//! `gherkinz init`: a starter model and configuration.

use std::path::PathBuf;

use anyhow::ensure;

use super::Status;
use crate::input::config::FILE_NAME;
use crate::output::Target;
use crate::paths::resolve;
use crate::terminal;

const CONFIGURATION: &str = include_str!("../../../../templates/starter/gherkinz.toml");
const FEATURE: &str = include_str!("../../../../templates/starter/account.feature");

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder [default: the working folder]
    folder: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let folder = args.folder.clone().unwrap_or_default();
    let configuration = Target::new(&folder.join(FILE_NAME), [])?;
    ensure!(!configuration.exists(), "{configuration} is there already, so nothing was written");
    // A starter among a team's own features would become part of their model.
    let features = folder.join("features");
    let starter = Target::new(&features.join("account.feature"), [])?;
    let has_features = resolve(&features)?.read_dir().is_ok_and(|mut all| all.next().is_some());
    let starter = (!has_features).then_some((starter, FEATURE));
    for (target, content) in starter.into_iter().chain([(configuration, CONFIGURATION)]) {
        target.write(content)?;
        terminal::note(&format!("Wrote {target}"));
    }
    let start = if args.folder.is_some() { "In that folder" } else { "Next" };
    terminal::note(&format!("{start}, run `gherkinz generate`, then `gherkinz check`."));
    Ok(Status::Success)
}
