//! Finding a model's files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use rayon::prelude::*;

use super::Document;
use crate::report::Rejected;

/// The most text in one model, over all its files.
pub(super) const MAX_MODEL_BYTES: u64 = 256 << 20;

/// Whether a folder's file is one to read. Editors keep locks and backups in hidden files.
pub fn is_feature(path: &Path) -> bool {
    has_extension(path, "feature")
        && !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

struct Found {
    /// The same from any working folder.
    absolute: PathBuf,
    /// As the user would write it.
    shown: PathBuf,
}

/// Reads the named files, and the feature files below the named folders, each once.
pub(super) fn read_all(paths: &[PathBuf]) -> anyhow::Result<Vec<Document>> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        find(path, &mut files)?;
        ensure!(files.len() > before, "there are no .feature files in {}", path.display());
    }
    files.sort_by(|a, b| (&a.absolute, &a.shown).cmp(&(&b.absolute, &b.shown)));
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(file.shown.canonicalize().unwrap_or(file.absolute.clone())));

    let bytes: u64 = files.iter().flat_map(|file| file.shown.metadata()).map(|m| m.len()).sum();
    ensure!(
        bytes <= MAX_MODEL_BYTES,
        "the model's files hold more than the limit of {} MiB; split it into several models",
        MAX_MODEL_BYTES >> 20
    );
    let read = |file: Found| Ok(Document { path: file.absolute, ..Document::read(&file.shown)? });
    Ok(Rejected::gather(files.into_par_iter().map(read).collect::<Vec<_>>())?)
}

/// Whether a path is missing, or is a folder with no feature files.
pub(super) fn is_empty(path: &Path) -> bool {
    let mut files = Vec::new();
    !path.exists() || find(path, &mut files).is_ok() && files.is_empty()
}

fn find(path: &Path, files: &mut Vec<Found>) -> anyhow::Result<()> {
    let metadata = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
    let absolute = locate(path);
    if !metadata.is_dir() {
        files.push(Found { absolute, shown: path.to_owned() });
        return Ok(());
    }
    let mut walk = ignore::WalkBuilder::new(path);
    for entry in walk.standard_filters(false).hidden(true).follow_links(true).build() {
        match entry {
            Ok(entry) if is_feature(entry.path()) && entry.path().is_file() => {
                let absolute = absolute.join(entry.path().strip_prefix(path)?);
                files.push(Found { absolute, shown: entry.into_path() });
            }
            Ok(_) => {}
            Err(error) if hides_nothing(&error) => {}
            Err(error) => bail!("cannot read the folder {}: {error}", path.display()),
        }
    }
    Ok(())
}

/// The absolute form of a path. A linked file keeps its own name, as it does within a folder.
pub(super) fn locate(path: &Path) -> PathBuf {
    let resolved = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => {
            Path::new(".").join(folder).canonicalize().map(|folder| folder.join(name))
        }
        _ => path.canonicalize(),
    };
    resolved.unwrap_or_else(|_| path.to_owned())
}

/// Whether the walk only met a link to a folder that it is in, or a dead link to something else.
fn hides_nothing(error: &ignore::Error) -> bool {
    match error {
        ignore::Error::Loop { .. } => true,
        ignore::Error::WithDepth { err, .. } => hides_nothing(err),
        ignore::Error::WithPath { path, .. } => {
            path.is_symlink() && !path.exists() && !is_feature(path)
        }
        _ => false,
    }
}
