//! Finding a model's files.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use super::Document;
use crate::paths::{has_extension, locate};
use crate::report::Rejected;

/// The most text in one model, over all its files.
pub(super) const MAX_MODEL_BYTES: u64 = 256 << 20;

/// Whether a folder's file is one to read.
pub fn is_feature(path: &Path) -> bool {
    has_extension(path, "feature") && !is_hidden(path)
}

/// Editors keep locks and backups in hidden files.
fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

struct Found {
    /// The same from any working folder.
    absolute: PathBuf,
    /// As the user would write it.
    shown: PathBuf,
    /// With every link followed.
    real: PathBuf,
}

/// Reads the named files, and the feature files below the named folders, each once.
pub(super) fn read_all(paths: &[PathBuf]) -> anyhow::Result<Vec<Document>> {
    let mut files = Vec::new();
    for path in paths {
        let found = find(path)?;
        ensure!(
            !found.is_empty(),
            "there are no .feature files in {}; a .tex file is given by its own name",
            path.display()
        );
        files.extend(found);
    }
    files.sort_by(|a, b| (&a.absolute, &a.shown).cmp(&(&b.absolute, &b.shown)));
    let files = files.iter().unique_by(|file| &file.real).collect_vec();

    let size = |file: &&Found| file.shown.metadata().map_or(0, |found| found.len());
    ensure!(
        files.par_iter().map(size).reduce(|| 0, u64::saturating_add) <= MAX_MODEL_BYTES,
        "the model's files hold more than the limit of {} MiB; split it into several models",
        MAX_MODEL_BYTES >> 20
    );
    let read =
        |file: &Found| Ok(Document { path: file.absolute.clone(), ..Document::read(&file.shown)? });
    Ok(Rejected::gather(files.into_par_iter().map(read).collect::<Vec<_>>())?)
}

/// Whether a path is missing, or is a folder with no feature files.
pub(super) fn is_empty(path: &Path) -> bool {
    !path.exists() || find(path).is_ok_and(|files| files.is_empty())
}

fn find(path: &Path) -> anyhow::Result<Vec<Found>> {
    let is_folder = path.metadata().with_context(|| unreadable(path))?.is_dir();
    let absolute = locate(path);
    let real = path.canonicalize().unwrap_or_else(|_| absolute.clone());
    let found = Found { absolute, shown: path.to_owned(), real };
    if !is_folder {
        return Ok(vec![found]);
    }
    let mut files = Vec::new();
    descend(&found, &mut files, &mut HashSet::new())?;
    Ok(files)
}

/// `seen` has the folders already listed, so that links can neither loop nor multiply the walk.
fn descend(
    folder: &Found,
    files: &mut Vec<Found>,
    seen: &mut HashSet<PathBuf>,
) -> anyhow::Result<()> {
    if !seen.insert(folder.real.clone()) {
        return Ok(());
    }
    let entries = fs::read_dir(&folder.real).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.with_context(|| unreadable(&folder.shown))?;
    for entry in entries.into_iter().sorted_by_cached_key(DirEntry::file_name) {
        let name = entry.file_name();
        let shown = folder.shown.join(&name);
        if is_hidden(&shown) {
            continue;
        }
        let (real, kind) = match followed(&entry) {
            // A dead link to something else hides no scenario.
            Err(_) if entry.path().is_symlink() && !is_feature(&shown) => continue,
            followed => followed.with_context(|| unreadable(&shown))?,
        };
        let found = Found { absolute: folder.absolute.join(name), shown, real };
        if kind.is_dir() {
            descend(&found, files, seen)?;
        } else if kind.is_file() && is_feature(&found.shown) {
            files.push(found);
        }
    }
    Ok(())
}

fn followed(entry: &DirEntry) -> std::io::Result<(PathBuf, fs::FileType)> {
    let (path, kind) = (entry.path(), entry.file_type()?);
    if !kind.is_symlink() {
        return Ok((path, kind));
    }
    Ok((path.canonicalize()?, path.metadata()?.file_type()))
}

fn unreadable(path: &Path) -> String {
    let name = path.display().to_string();
    let hint = if name.contains('*') { " (`*` is not expanded here; name the folder)" } else { "" };
    format!("cannot read {name}{hint}")
}
