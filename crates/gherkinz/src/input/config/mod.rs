//! `gherkinz.toml`: a project's models and its vocabulary.

mod partitions;
mod vocabulary;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use gherkinz_analysis::derive::CustomPartition;
use gherkinz_diagnostic::{Diagnostic, FileId, Sources, Span};
use gherkinz_scenario::{TagFilter, Vocabulary};
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use self::partitions::PartitionTable;
use self::vocabulary::VocabularyTable;
use super::parsed::common_folder;
use super::{Document, Selection, walk};
use crate::report::Rejected;

pub const FILE_NAME: &str = "gherkinz.toml";

/// Reading TOML takes some eighty times its size in memory.
const MAX_BYTES: usize = 2 << 20;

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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileTable {
    #[serde(default)]
    models: BTreeMap<String, ModelTable>,
    #[serde(default)]
    vocabulary: VocabularyTable,
    #[serde(default)]
    partitions: PartitionTable,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct ModelTable {
    paths: Spanned<Strings>,
    output: Option<Spanned<PathBuf>>,
    spec: Option<PathBuf>,
    title: Option<String>,
    tags: Option<Spanned<String>>,
    #[serde(default)]
    strict: bool,
    set_size: Option<Spanned<u32>>,
    #[serde(default)]
    sizes: BTreeMap<String, Spanned<u32>>,
    #[serde(default)]
    vocabulary: VocabularyTable,
    #[serde(default)]
    partitions: PartitionTable,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
enum Strings {
    One(String),
    Many(Vec<String>),
}

impl Strings {
    fn as_slice(&self) -> &[String] {
        match self {
            Strings::One(one) => std::slice::from_ref(one),
            Strings::Many(many) => many,
        }
    }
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
        let here = Path::new(".").canonicalize().context("cannot find the working folder")?;
        let located = paths.iter().map(|path| walk::locate(path)).collect_vec();
        let start = common_folder(located.iter().map(PathBuf::as_path));
        let start = if paths.is_empty() { &here } else { &start };
        let mut candidates = start.ancestors().chain([&*here]).map(|folder| folder.join(FILE_NAME));
        match candidates.find(|file| file.is_file()) {
            Some(file) => Self::read(&relative(&file, &here)),
            None => Ok(Self::default()),
        }
    }

    pub fn read(file: &Path) -> anyhow::Result<Self> {
        Ok(Self::parse(Document::read(file)?)?)
    }

    /// The paths in it are taken from the folder of the document's path.
    pub fn parse(document: Document) -> Result<Self, Rejected> {
        let folder = document.path.parent().map(Path::to_owned).unwrap_or_default();
        let mut settings = Settings { file: Some(document.path), ..Settings::default() };
        let file = settings.sources.add(document.name, document.text);
        let sources = settings.sources.clone();
        if sources.get(file).text.len() > MAX_BYTES {
            let name = &sources.get(file).name;
            let message = format!("{name} is larger than the limit of {} MiB", MAX_BYTES >> 20);
            return Err(Rejected::new(&sources, [Diagnostic::error(message)]));
        }
        let table: FileTable = toml::from_str(&sources.get(file).text).map_err(|error| {
            let span = error.span().map(|range| Span::new(file, range));
            Rejected::new(&sources, [Diagnostic::error(error.message()).at(span, "")])
        })?;

        let mut reader = Reader { file, folder: &folder, outputs: BTreeMap::new(), errors: vec![] };
        settings.vocabulary = reader.vocabulary(table.vocabulary.clone());
        settings.partitions = reader.partitions(table.partitions, &[]);
        let models = table.models.into_iter();
        let models = models
            .map(|(name, model)| reader.model(name, model, &settings, &table.vocabulary))
            .collect();
        if !reader.errors.is_empty() {
            return Err(Rejected::new(&sources, reader.errors));
        }
        Ok(Self { folder, models, settings })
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
                spec: owner.and_then(|owner| owner.spec.clone()),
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

/// Checks the tables of one file, and gathers all that is wrong with them.
struct Reader<'a> {
    file: FileId,
    folder: &'a Path,
    outputs: BTreeMap<PathBuf, Span>,
    errors: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn model(
        &mut self,
        name: String,
        table: ModelTable,
        shared: &Settings,
        vocabulary: &VocabularyTable,
    ) -> Selection {
        let settings = Settings {
            vocabulary: self.vocabulary(table.vocabulary.over(vocabulary)),
            partitions: self.partitions(table.partitions, &shared.partitions),
            title: table.title,
            tags: table.tags.and_then(|tags| self.tags(&tags)),
            set_size: table.set_size.map(|size| self.size(&size)),
            sizes: table.sizes.into_iter().map(|(set, size)| (set, self.size(&size))).collect(),
            strict: table.strict,
            ..shared.clone()
        };
        let paths = table.paths.get_ref().as_slice();
        if paths.is_empty() {
            let error = Diagnostic::error(format!("the model `{name}` has no paths"));
            self.errors.push(error.at(self.span(&table.paths), "name its files or folders here"));
        }
        Selection {
            name,
            paths: paths.iter().map(|path| self.folder.join(path)).collect(),
            output: table.output.map(|output| self.output(&output)),
            spec: table.spec.map(|spec| self.folder.join(spec)),
            settings,
        }
    }

    fn output(&mut self, output: &Spanned<PathBuf>) -> PathBuf {
        let (path, span) = (self.folder.join(output.get_ref()), self.span(output));
        if let Some(first) = self.outputs.insert(Path::new(".").join(&path), span) {
            let error = Diagnostic::error("two models have the same output");
            self.errors.push(error.at(span, "give this one its own").at(first, "also here"));
        }
        path
    }

    fn size(&mut self, size: &Spanned<u32>) -> u32 {
        if !SET_SIZES.contains(size.get_ref()) {
            let error = Diagnostic::error(format!("a set's size is from 1 to {MAX_SET_SIZE}"));
            self.errors.push(error.at(self.span(size), ""));
        }
        *size.get_ref()
    }

    fn tags(&mut self, tags: &Spanned<String>) -> Option<TagFilter> {
        let span = self.span(tags);
        let report = |message| self.errors.push(Diagnostic::error(message).at(span, ""));
        tags.get_ref().parse().map_err(report).ok()
    }

    fn vocabulary(&mut self, table: VocabularyTable) -> Vocabulary {
        let (vocabulary, errors) = table.build(self.file);
        self.errors.extend(errors);
        vocabulary
    }

    fn partitions(
        &mut self,
        table: PartitionTable,
        shared: &[CustomPartition],
    ) -> Vec<CustomPartition> {
        let (partitions, errors) = table.over(shared, self.file);
        self.errors.extend(errors);
        partitions
    }

    fn span<T>(&self, value: &Spanned<T>) -> Span {
        Span::new(self.file, value.span())
    }
}

/// The way from the folder `from` to `path`, both absolute.
pub(super) fn relative(path: &Path, from: &Path) -> PathBuf {
    let mut ways = from.ancestors().enumerate().filter_map(|(ups, folder)| {
        Some(
            std::iter::repeat_n("..", ups)
                .collect::<PathBuf>()
                .join(path.strip_prefix(folder).ok()?),
        )
    });
    ways.next().unwrap_or_else(|| path.to_owned())
}
