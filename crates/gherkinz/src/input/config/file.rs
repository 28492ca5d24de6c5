//! The tables of `gherkinz.toml`, and what can be wrong with them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gherkinz_analysis::derive::CustomPartition;
use gherkinz_diagnostic::{Diagnostic, FileId, Sources, Span};
use gherkinz_scenario::{TagFilter, Vocabulary};
use serde::Deserialize;
use toml::Spanned;

use super::partitions::PartitionTable;
use super::vocabulary::VocabularyTable;
use super::{Config, MAX_SET_SIZE, SET_SIZES, Settings};
use crate::input::{Document, Selection};
use crate::report::Rejected;

/// Reading TOML takes some eighty times its size in memory.
const MAX_BYTES: usize = 2 << 20;

const BACKSLASH: &str = "write `/` in a path; other text with a `\\` goes in 'single quotes'";

pub(super) fn read(document: Document) -> Result<Config, Rejected> {
    let folder = document.path.parent().map(Path::to_owned).unwrap_or_default();
    let mut settings = Settings { file: Some(document.path), ..Settings::default() };
    let file = settings.sources.add(document.name, document.text);
    let sources = settings.sources.clone();
    if sources.get(file).text.len() > MAX_BYTES {
        let name = &sources.get(file).name;
        let message = format!("{name} is larger than the limit of {} MiB", MAX_BYTES >> 20);
        return Err(Rejected::new(&sources, [Diagnostic::error(message)]));
    }
    let table: FileTable = toml::from_str(&sources.get(file).text)
        .map_err(|error| Rejected::new(&sources, [unreadable(&error, &sources, file)]))?;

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
    Ok(Config { folder, models, settings })
}

/// TOML's own message, with the cause if it is one that is hard to see.
fn unreadable(error: &toml::de::Error, sources: &Sources, file: FileId) -> Diagnostic {
    let diagnostic = Diagnostic::error(error.message());
    let Some(range) = error.span() else { return diagnostic };
    let source = sources.get(file);
    let line = &source.text[source.lines_around(range.clone())];
    let causes = [
        (&['“', '”', '„', '‘', '’'][..], "TOML takes only straight quotation marks around text"),
        (&['\u{a0}', '\u{202f}'], "this line has a no-break space; type a plain space instead"),
        (&['\\'], BACKSLASH),
    ];
    let hints = causes.into_iter().filter(|(signs, _)| line.contains(*signs));
    hints.fold(diagnostic.at(Span::new(file, range), ""), |it, (_, hint)| it.hint(hint))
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
    output: Option<Spanned<String>>,
    spec: Option<Spanned<String>>,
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
pub(super) enum Strings {
    One(String),
    Many(Vec<String>),
}

impl Strings {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Strings::One(one) => std::slice::from_ref(one),
            Strings::Many(many) => many,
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
            paths: paths.iter().map(|path| self.path(path, self.span(&table.paths))).collect(),
            output: table.output.map(|output| self.output(&output)),
            spec: table.spec.map(|spec| self.path(spec.get_ref(), self.span(&spec))),
            settings,
        }
    }

    fn path(&mut self, path: &str, span: Span) -> PathBuf {
        // TOML reads the `\t` of "specs\till.tex" as a tab.
        if path.contains(char::is_control) {
            let error = Diagnostic::error("this path has a control character in it");
            self.errors.push(error.at(span, "").hint(BACKSLASH));
        }
        self.folder.join(path)
    }

    fn output(&mut self, output: &Spanned<String>) -> PathBuf {
        let span = self.span(output);
        let path = self.path(output.get_ref(), span);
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
