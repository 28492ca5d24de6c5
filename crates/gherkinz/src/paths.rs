//! The forms of a path that do not depend on how it was spelled.

use std::io;
use std::path::{Component, Path, PathBuf};

use anyhow::Context;

pub fn working_folder() -> anyhow::Result<PathBuf> {
    Path::new(".").canonicalize().context("cannot find the working folder")
}

/// Where a path will lead once its missing folders are made, with every link followed.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(Path::new(".").join(path))?.components() {
        step(&mut resolved, component);
        if resolved.is_symlink() {
            resolved = resolved.canonicalize()?;
        }
    }
    Ok(resolved.canonicalize().unwrap_or(resolved))
}

/// The absolute form of a path. A linked file keeps its own name, as it does within a folder.
pub fn locate(path: &Path) -> PathBuf {
    let resolved = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => {
            Path::new(".").join(folder).canonicalize().map(|folder| folder.join(name))
        }
        _ => path.canonicalize(),
    };
    resolved.unwrap_or_else(|_| path.to_owned())
}

/// The absolute form of a path that need not exist any more. A relative path keeps its links, so
/// that they can be followed as they were in a commit.
pub fn absolute(path: &Path) -> anyhow::Result<PathBuf> {
    let mut absolute = working_folder()?;
    let existing = path
        .ancestors()
        .find_map(|folder| Some((folder.canonicalize().ok()?, path.strip_prefix(folder).ok()?)));
    let path = existing
        .filter(|_| path.is_absolute())
        .map_or(path.to_owned(), |(folder, rest)| folder.join(rest));
    path.components().for_each(|component| step(&mut absolute, component));
    Ok(absolute)
}

/// The way from the folder `from` to `path`, both absolute.
pub fn relative(path: &Path, from: &Path) -> PathBuf {
    let mut ways = from.ancestors().enumerate().filter_map(|(ups, folder)| {
        let up: PathBuf = std::iter::repeat_n("..", ups).collect();
        Some(up.join(path.strip_prefix(folder).ok()?))
    });
    ways.next().unwrap_or_else(|| path.to_owned())
}

pub fn common_folder<'a>(folders: impl IntoIterator<Item = &'a Path>) -> PathBuf {
    let shared = |a: &'a Path, b: &'a Path| {
        a.ancestors().find(|folder| b.starts_with(folder)).unwrap_or(Path::new(""))
    };
    folders.into_iter().reduce(shared).map(Path::to_owned).unwrap_or_default()
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn step(path: &mut PathBuf, component: Component<'_>) {
    match component {
        Component::ParentDir => drop(path.pop()),
        Component::CurDir => {}
        other => path.push(other),
    }
}
