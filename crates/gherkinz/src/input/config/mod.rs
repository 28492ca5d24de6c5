//! `gherkinz.toml`: a project's models and its vocabulary.

mod file;
mod partitions;
mod vocabulary;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::bail;
use gherkinz_analysis::derive::CustomPartition;
use gherkinz_diagnostic::Sources;
use gherkinz_scenario::{TagFilter, Vocabulary};
use itertools::Itertools;

use super::{Document, Selection};
use crate::paths::{common_folder, locate, relative, working_folder};
use crate::report::Rejected;

pub const FILE_NAME: &str = "gherkinz.toml";

/// The most elements in a given set.
pub const MAX_SET_SIZE: u32 = 10_000;
pub(super) const SET_SIZES: RangeInclusive<u32> = 1..=MAX_SET_SIZE;

/// How a model's files are read and bounded.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub vocabulary: Vocabulary,
    /// A Cucumber tag expression that selects scenarios.
    pub tags: Option<TagFilter>,
    /// The size of every given set that `sizes` does not name.
    pub set_size: Option<u32>,
    pub sizes: BTreeMap<String, u32>,
    /// The title of the generated document.
    pub title: Option<String>,
    /// Whether an assumption is an error when generating.
    pub strict: bool,
    /// For deriving tests.
    pub partitions: Vec<CustomPartition>,
    /// Holds the configuration's text, for messages that point into it.
    pub(super) sources: Sources,
    pub(super) file: Option<PathBuf>,
}

#[derive(Debug, Clone, Default)]
pub struct Config {
    /// The folder that holds the file, as seen from the working folder.
    pub folder: PathBuf,
    /// In the order of their names.
    pub models: Vec<Selection>,
    /// For paths that belong to none of the models.
    pub settings: Settings,
}

impl Settings {
    /// For reading more files after those of a model, whose sources start with the configuration.
    #[must_use]
    pub fn with_sources(self, sources: Sources) -> Self {
        Self { sources, ..self }
    }
}

impl Config {
    /// The nearest `gherkinz.toml` in or above the folder of `paths`, else the working folder's.
    pub fn find(paths: &[PathBuf]) -> anyhow::Result<Self> {
        let here = working_folder()?;
        let located = paths.iter().map(|path| locate(path)).collect_vec();
        let start = common_folder(located.iter().map(PathBuf::as_path));
        let start = if paths.is_empty() { &here } else { &start };
        let mut candidates = start.ancestors().chain([&*here]).map(|folder| folder.join(FILE_NAME));
        // A dead link is an error: passing over it would change the model in silence.
        match candidates.find(|file| file.is_file() || file.is_symlink()) {
            Some(file) => Self::read(&relative(&file, &here)),
            None => Ok(Self::default()),
        }
    }

    pub fn read(file: &Path) -> anyhow::Result<Self> {
        Ok(Self::parse(Document::read(file)?)?)
    }

    /// The paths in it are taken from the folder of the document's path.
    pub fn parse(document: Document) -> Result<Self, Rejected> {
        file::read(document)
    }

    /// The models that a command works on: `paths`, else the named model, else all, else
    /// `features/`. Paths take the settings of the named model, or of the only one they lie in.
    pub fn select(&self, paths: &[PathBuf], model: Option<&str>) -> anyhow::Result<Vec<Selection>> {
        let named = model.map(|name| self.model(name)).transpose()?;
        if !paths.is_empty() {
            let covers = |model: &&Selection| paths.iter().all(|path| model.covers(path));
            let owner = named.or(self.models.iter().filter(covers).exactly_one().ok());
            return Ok(vec![Selection {
                name: paths.iter().map(|path| path.display().to_string()).sorted().join(", "),
                paths: paths.to_vec(),
                output: None,
                spec: owner.and_then(|owner| owner.spec.clone().or(owner.output.clone())),
                settings: owner.map_or(&self.settings, |owner| &owner.settings).clone(),
            }]);
        }
        match named {
            Some(model) => Ok(vec![model.clone()]),
            None if self.models.is_empty() => self.select(&[self.folder.join("features")], None),
            None => Ok(self.models.clone()),
        }
    }

    fn model(&self, name: &str) -> anyhow::Result<&Selection> {
        let names = self.models.iter().map(|model| &model.name).join(", ");
        match self.models.iter().find(|model| model.name == name) {
            Some(model) => Ok(model),
            None if names.is_empty() => bail!("no {FILE_NAME} has a [models.{name}] table"),
            None => bail!("{FILE_NAME} has no model named `{name}`; it has {names}"),
        }
    }
}
