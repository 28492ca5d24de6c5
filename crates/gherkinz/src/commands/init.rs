//! `gherkinz init`: a starter model and configuration.

use std::path::PathBuf;

use anyhow::ensure;

use super::Status;
use crate::input::config::FILE_NAME;
use crate::{output, terminal};

const CONFIGURATION: &str = include_str!("../../../../templates/starter/gherkinz.toml");
const FEATURE: &str = include_str!("../../../../templates/starter/account.feature");

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder [default: the working folder]
    folder: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let folder = args.folder.clone().unwrap_or_default();
    let configuration = folder.join(FILE_NAME);
    ensure!(
        configuration.symlink_metadata().is_err(),
        "{} is there already, so nothing was written",
        configuration.display()
    );
    // A starter among a team's own features would become part of their model.
    let features = folder.join("features");
    let has_features = features.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    let starter = (!has_features).then(|| (features.join("account.feature"), FEATURE));
    for (path, content) in starter.into_iter().chain([(configuration, CONFIGURATION)]) {
        output::write(&path, content, [])?;
        terminal::note(&format!("Wrote {}", path.display()));
    }
    terminal::note("In that folder, run `gherkinz generate`, then `gherkinz check`.");
    Ok(Status::Success)
}
