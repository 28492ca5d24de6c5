//! Writing files so that a failure or an interrupt leaves the old content in place.

mod interrupt;

use std::fmt;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf, is_separator};

use anyhow::{Context, ensure};
use gherkinz_diagnostic::with_unix_line_ends;

use crate::paths;

/// A file to write. Each guard and the write itself see the same file, however its name is spelled.
pub struct Target {
    name: PathBuf,
    resolved: PathBuf,
}

impl Target {
    /// Refuses a folder, and any of `inputs`.
    pub fn new<'a>(
        name: &Path,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> anyhow::Result<Self> {
        let shown = name.display();
        let resolved = if is_stream(name) { Ok(name.to_owned()) } else { paths::resolve(name) };
        let resolved = resolved.with_context(|| format!("cannot write {shown}"))?;
        ensure!(
            !resolved.is_dir() && !name.to_string_lossy().ends_with(is_separator),
            "cannot write {shown}: it is a folder; name a file"
        );
        let is_it = |input: &Path| input.canonicalize().is_ok_and(|input| input == resolved);
        ensure!(
            !resolved.is_file() || !inputs.into_iter().any(is_it),
            "{shown} is an input, so it is not overwritten; choose another name for the output"
        );
        Ok(Self { name: name.to_owned(), resolved })
    }

    pub fn exists(&self) -> bool {
        self.resolved.is_file()
    }

    /// What it holds now, with `\n` line ends. A missing file holds nothing.
    pub fn read(&self) -> anyhow::Result<String> {
        if !self.exists() {
            return Ok(String::new());
        }
        let bytes = fs::read(&self.resolved).with_context(|| format!("cannot read {self}"))?;
        Ok(with_unix_line_ends(encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }

    /// Writes it atomically, making its folder if need be.
    pub fn write(&self, content: &str) -> anyhow::Result<()> {
        let written = if is_stream(&self.resolved) {
            fs::write(&self.resolved, content).map_err(Into::into)
        } else {
            interrupt::postponed(|| replace(&self.resolved, content))?
        };
        written.with_context(|| format!("cannot write {self}"))
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        self.resolved == other.resolved
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.display().fmt(f)
    }
}

/// A device or a pipe, which must be written to and not renamed over.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn replace(path: &Path, content: &str) -> anyhow::Result<()> {
    let old = path.metadata().ok().map(|old| old.permissions());
    ensure!(!old.as_ref().is_some_and(fs::Permissions::readonly), "it is read-only");
    let folder = path.parent().context("it names no file")?;
    fs::create_dir_all(folder)?;
    // An ordinary `create` respects the umask, where tempfile's own would make the file private.
    let mut file = tempfile::Builder::new()
        .prefix(".gherkinz-")
        .make_in(folder, |at| fs::File::create_new(at))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old)?;
    }
    file.as_file_mut().write_all(content.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}
