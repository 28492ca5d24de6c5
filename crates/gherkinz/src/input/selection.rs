//! Which files make a model, and under what settings.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::{Document, Loaded, Parsed, Settings, walk};
use crate::paths::{has_extension, locate};

#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// Its name in `gherkinz.toml`, or else its paths.
    pub name: String,
    /// Files and folders, as seen from the working folder.
    pub paths: Vec<PathBuf>,
    /// Where `gherkinz.toml` has its specification written.
    pub output: Option<PathBuf>,
    /// The specification that `gherkinz.toml` has it verified against, if not its `output`.
    pub spec: Option<PathBuf>,
    pub settings: Settings,
}

impl Selection {
    pub fn read(&self) -> anyhow::Result<Vec<Document>> {
        walk::read_all(&self.paths)
    }

    pub fn parse(&self) -> anyhow::Result<Parsed> {
        let parsed = Parsed::new(self.read()?, &self.settings)?;
        // Declarations outlive any tag, and alone they would pass every check.
        ensure!(!parsed.misses_every_scenario(), "no scenario of {} matches the tags", self.name);
        Ok(parsed)
    }

    /// Drafts the features, or reads the one `.tex` file.
    pub fn load(&self) -> anyhow::Result<Loaded> {
        self.parse()?.load()
    }

    /// False if its features read well, and the tags select none of their scenarios.
    pub(crate) fn meets_tags(&self) -> bool {
        let parsed = self.read().and_then(|documents| Parsed::new(documents, &self.settings));
        !parsed.is_ok_and(|parsed| parsed.misses_every_scenario())
    }

    /// Whether it is a hand-written specification, which has no scenarios.
    pub fn is_tex(&self) -> bool {
        matches!(&self.paths[..], [only] if has_extension(only, "tex"))
    }

    /// Whether a file or folder is part of this model.
    pub(super) fn covers(&self, path: &Path) -> bool {
        let path = locate(path);
        self.paths.iter().any(|own| path.starts_with(locate(own)))
    }
}
