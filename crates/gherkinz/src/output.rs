//! Writing files so that a failure or an interrupt leaves the old content in place.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use gherkinz_diagnostic::with_unix_line_ends;

use crate::render::marker::{self, Provenance};

/// What an output file holds now, with `\n` line ends. A missing file holds nothing.
pub struct Existing(String);

impl Existing {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        if !path.is_file() {
            return Ok(Self(String::new()));
        }
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self(with_unix_line_ends(encoding_rs::UTF_8.decode(&bytes).0.into_owned())))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// Fails if replacing the file would lose somebody's work.
    pub fn refuse_loss(&self, path: &Path) -> anyhow::Result<()> {
        let reason = match marker::provenance(&self.0) {
            _ if self.0.is_empty() => return Ok(()),
            Provenance::Generated => return Ok(()),
            Provenance::Edited => "was edited after gherkinz wrote it",
            Provenance::OtherVersion => "was written by another version of gherkinz",
            Provenance::Foreign => "was not written by gherkinz",
        };
        bail!(
            "{} {reason}, so it is left as it is. Write to another file, or replace it with --force",
            path.display()
        )
    }
}

/// Writes a file atomically, making its folder if need be. Refuses to replace one of `inputs`.
pub fn write<'a>(
    path: &Path,
    content: &str,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> anyhow::Result<()> {
    refuse_input(path, inputs)?;
    replace(path, content).with_context(|| format!("cannot write {}", path.display()))
}

pub fn refuse_input<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> anyhow::Result<()> {
    let Ok(target) = path.canonicalize() else { return Ok(()) };
    ensure!(
        !inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)),
        "{} is an input, so it is not overwritten; choose another name for the output",
        path.display()
    );
    Ok(())
}

fn replace(path: &Path, content: &str) -> anyhow::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe must be written to, not renamed over.
        return Ok(fs::write(path, content)?);
    }
    ensure!(!old.as_ref().is_some_and(|old| old.permissions().readonly()), "it is read-only");
    // Going through a link keeps the link.
    let target = if path.is_symlink() { path.canonicalize()? } else { std::path::absolute(path)? };
    let folder = target.parent().context("it names no file")?;
    fs::create_dir_all(folder)?;
    // An ordinary `create` respects the umask, where tempfile's own would make the file private.
    let mut file = tempfile::Builder::new()
        .prefix(".gherkinz-")
        .make_in(folder, |at| fs::File::create_new(at))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(content.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&target).map_err(|failure| failure.error)?;
    Ok(())
}
