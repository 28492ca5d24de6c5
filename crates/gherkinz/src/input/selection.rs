//! Which files make a model, and under what settings.

use std::path::{Path, PathBuf};

use super::{Document, Loaded, Parsed, Settings, walk};

#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// Its name in `gherkinz.toml`, or else its paths.
    pub name: String,
    /// Files and folders, as seen from the working folder.
    pub paths: Vec<PathBuf>,
    /// Where `gherkinz.toml` has its specification written.
    pub output: Option<PathBuf>,
    /// The hand-written specification that `gherkinz.toml` has it verified against.
    pub spec: Option<PathBuf>,
    pub settings: Settings,
}

impl Selection {
    pub fn read(&self) -> anyhow::Result<Vec<Document>> {
        walk::read_all(&self.paths)
    }

    pub fn parse(&self) -> anyhow::Result<Parsed> {
        Parsed::new(self.read()?, &self.settings)
    }

    /// Drafts the features, or reads the one `.tex` file.
    pub fn load(&self) -> anyhow::Result<Loaded> {
        self.parse()?.load()
    }

    /// Whether a file or folder is part of this model.
    pub(super) fn covers(&self, path: &Path) -> bool {
        let path = walk::locate(path);
        self.paths.iter().any(|own| path.starts_with(walk::locate(own)))
    }
}
