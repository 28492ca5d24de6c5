//! A model's texts, read as Gherkin but not yet bound to Z.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use gherkinz_bind::{Bound, Options};
use gherkinz_diagnostic::{Diagnostic, FileId, Severity, Sources, Span};
use gherkinz_scenario::{Feature, read_features};
use itertools::Itertools;

use super::document::composed;
use super::{Document, Loaded, Settings};
use crate::paths::common_folder;
use crate::report::Rejected;

#[derive(Debug, Clone)]
pub struct Parsed {
    pub sources: Sources,
    /// In the order of their paths, with only the scenarios that the tags select.
    pub features: Vec<Feature>,
    /// What was wrong with the Gherkin. [`Parsed::bind`] passes these on.
    pub diagnostics: Vec<Diagnostic>,
    pub settings: Settings,
    tex: Option<FileId>,
    paths: Vec<PathBuf>,
    citations: BTreeMap<FileId, String>,
    /// The deepest folder that holds all the documents.
    folder: PathBuf,
}

impl Parsed {
    /// Takes feature files in any order, or one `.tex` file.
    pub fn new(mut documents: Vec<Document>, settings: &Settings) -> anyhow::Result<Self> {
        documents.sort_by(|a, b| a.path.cmp(&b.path));
        let tex = documents.iter().find(|document| document.is_tex());
        if let (Some(tex), 2..) = (tex, documents.len()) {
            bail!("a model is feature files or one .tex file; give {} on its own", tex.name);
        }
        let mut parsed = Self {
            sources: settings.sources.clone(),
            features: Vec::new(),
            diagnostics: Vec::new(),
            settings: settings.clone(),
            tex: None,
            paths: Vec::new(),
            citations: BTreeMap::new(),
            folder: common_folder(documents.iter().filter_map(|document| document.path.parent())),
        };
        let mut feature_files = Vec::new();
        for document in documents {
            let is_tex = document.is_tex();
            let file = parsed.add(document);
            if is_tex { parsed.tex = Some(file) } else { feature_files.push(file) }
        }
        (parsed.features, parsed.diagnostics) = read_features(&parsed.sources, &feature_files);
        if let Some(filter) = &settings.tags {
            for feature in &mut parsed.features {
                feature.scenarios.retain(|scenario| filter.keeps(scenario));
            }
        }
        Ok(parsed)
    }

    /// Fails for a `.tex` file, in commands that need scenarios.
    pub fn features_only(self) -> anyhow::Result<Self> {
        if let Some(tex) = self.tex {
            bail!("this command takes feature files, and {} is Z", self.sources.get(tex).name);
        }
        Ok(self)
    }

    /// Whether the tags select nothing from features that were read without a fault.
    pub(crate) fn misses_every_scenario(&self) -> bool {
        let mut scenarios = self.features.iter().flat_map(|feature| &feature.scenarios);
        let filter = self.settings.tags.as_ref();
        self.tex.is_none()
            && !has_errors(&self.diagnostics)
            && filter.is_some_and(|filter| !scenarios.any(|it| filter.matches(it)))
    }

    /// Reads the steps. The result has the Gherkin's diagnostics too, all in file order.
    pub fn bind(&self, options: Options<'_>) -> Bound {
        let mut bound = gherkinz_bind::bind(&self.features, &self.settings.vocabulary, options);
        bound.diagnostics.extend(self.diagnostics.iter().cloned());
        bound.diagnostics.sort_by_key(Diagnostic::span);
        bound
    }

    /// Drafts the features, or reads the one `.tex` file.
    pub fn load(self) -> anyhow::Result<Loaded> {
        match self.tex {
            Some(file) => Loaded::specification(self, file),
            None => self.draft(false),
        }
    }

    /// Drafts the features. With `keep_going`, a scenario that cannot be read is only left out.
    pub fn draft(self, keep_going: bool) -> anyhow::Result<Loaded> {
        let Bound { model, diagnostics, .. } = self.bind(Options::default());
        if has_errors(&diagnostics) && (!keep_going || model.scenarios.is_empty()) {
            return Err(Rejected::new(&self.sources, diagnostics).into());
        }
        ensure!(
            self.features.iter().any(|feature| !feature.scenarios.is_empty()),
            "there are no scenarios to draft from{}",
            if self.settings.tags.is_some() { " that match the tags" } else { "" }
        );
        Loaded::draft(self, model, diagnostics)
    }

    /// Reads a specification into the same sources, so that one message can point into both.
    pub fn with_specification(mut self, specification: Document) -> anyhow::Result<Loaded> {
        let file = self.add(specification);
        Loaded::specification(self, file)
    }

    /// What generated files call a source: its path below the model's folder.
    pub fn citation(&self, file: FileId) -> &str {
        self.citations.get(&file).map_or("", String::as_str)
    }

    /// Adds something that the user typed to the sources, so that errors can point into it.
    pub(crate) fn add_text(&mut self, name: &str, text: &str) -> Span {
        Span::new(self.sources.add(name, text), 0..text.len())
    }

    /// Every file that was read.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().chain(&self.settings.file).map(PathBuf::as_path)
    }

    fn add(&mut self, document: Document) -> FileId {
        let file = self.sources.add(document.name, document.text);
        let below = document.path.strip_prefix(&self.folder).unwrap_or(&document.path);
        self.citations.insert(file, composed(below.iter().map(|part| part.display()).join("/")));
        self.paths.push(document.path);
        file
    }
}

pub(super) fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|found| found.severity > Severity::Warning)
}
