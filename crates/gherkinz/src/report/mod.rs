//! One report model for every command, and a small renderer for each format.
//!
//! All strings in a report are plain text: each renderer escapes them for its own format.

mod finding;
mod github;
mod json;
mod junit;
pub mod markdown;
pub mod text;

pub use finding::{Finding, Place, Rejected};

use gherkinz_diagnostic::Severity;
use serde::Serialize;

const MAX_TITLE_CHARS: usize = 500;

/// How a command ended. The number is its exit status.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Success = 0,
    /// A contradiction, a failed check or stale output.
    Finding = 1,
    /// It could not run, or could not read its input.
    Error = 2,
    /// Undecided within the limits.
    Undecided = 3,
}

impl Status {
    /// An error outweighs a finding, and a finding outweighs an open question.
    #[must_use]
    pub fn worst(self, other: Status) -> Status {
        let ranked = [Status::Error, Status::Finding, Status::Undecided];
        ranked.into_iter().find(|status| [self, other].contains(status)).unwrap_or_default()
    }

    pub(crate) fn of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Status {
        findings.into_iter().map(Finding::status).fold(Status::Success, Status::worst)
    }
}

impl From<Severity> for Status {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Warning => Status::Success,
            Severity::Undecided => Status::Undecided,
            Severity::Finding => Status::Finding,
            Severity::Error => Status::Error,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    #[default]
    Text,
    /// For a pull-request comment or a job summary
    Markdown,
    /// For other programs
    Json,
    /// GitHub Actions annotations
    Github,
    /// JUnit XML
    Junit,
}

/// What a command found out about one model.
#[derive(Debug, Clone, Default)]
pub struct Report {
    /// Adding a finding raises it.
    pub status: Status,
    /// Whether a person should look at it, though nothing has failed.
    pub needs_review: bool,
    /// The result in a sentence or two.
    pub summary: String,
    /// What stands under the summary, never folded.
    pub overview: Section,
    /// The details, the most important first. Markdown folds each, and drops those that overflow.
    pub sections: Vec<Section>,
    /// For JUnit. With none, it takes the findings.
    pub tests: Vec<TestCase>,
    /// The command's own keys in the JSON object.
    pub body: serde_json::Map<String, serde_json::Value>,
}

#[derive(Debug, Clone, Default)]
pub struct Section {
    pub title: String,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone)]
pub enum Block {
    Paragraph(String),
    List(Vec<String>),
    Table {
        header: Vec<String>,
        rows: Vec<Vec<String>>,
    },
    /// `language` is Markdown's name for it: `gherkin`, `diff`, `mermaid`, `text`.
    Code {
        language: &'static str,
        text: String,
    },
    Finding(Finding),
}

#[derive(Debug, Clone)]
pub struct TestCase {
    pub name: String,
    /// The file or kind of check that it belongs to.
    pub group: String,
    /// Why it did not pass, and any further text such as a trace. A warning still passes.
    pub failure: Option<(Finding, String)>,
}

impl Report {
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    /// Adds the fields of a struct to the JSON object.
    pub fn with_body(mut self, body: &impl Serialize) -> anyhow::Result<Self> {
        match serde_json::to_value(body)? {
            serde_json::Value::Object(fields) => self.body.extend(fields),
            other => anyhow::bail!("a report's body must be an object, not {other}"),
        }
        Ok(self)
    }

    /// Adds details. A section with nothing in it is left out.
    pub fn section(&mut self, title: impl Into<String>, blocks: impl IntoIterator<Item = Block>) {
        let section = Section { title: title.into(), blocks: blocks.into_iter().collect() };
        self.status = self.status.worst(Status::of(section.findings()));
        if !section.blocks.is_empty() {
            self.sections.push(section);
        }
    }

    /// Adds a finding as a section of its own, with details such as its trace.
    pub fn finding(&mut self, finding: Finding, details: impl IntoIterator<Item = Block>) {
        self.section(finding.message.clone(), [Block::Finding(finding)].into_iter().chain(details));
    }

    /// Adds to what stands under the summary.
    pub fn show(&mut self, block: Block) {
        if let Block::Finding(finding) = &block {
            self.status = self.status.worst(finding.status());
        }
        self.overview.blocks.push(block);
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        std::iter::once(&self.overview).chain(&self.sections).flat_map(Section::findings)
    }
}

impl Section {
    fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Finding(finding) => Some(finding),
            _ => None,
        })
    }

    /// The finding that gave the section its title, if one did.
    fn headline(&self) -> Option<&Finding> {
        self.findings().next().filter(|finding| finding.message == self.title)
    }
}

impl Block {
    pub fn paragraph(text: impl Into<String>) -> Self {
        Block::Paragraph(text.into())
    }

    pub fn code(language: &'static str, text: impl Into<String>) -> Self {
        Block::Code { language, text: text.into() }
    }

    /// `None` for a list of nothing.
    pub(crate) fn list(items: Vec<String>) -> Option<Self> {
        (!items.is_empty()).then_some(Block::List(items))
    }

    pub fn table<const N: usize>(
        header: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        let header = header.map(String::from).into();
        Block::Table { header, rows: rows.into_iter().map(Vec::from).collect() }
    }
}

/// A number with its noun, which must have a regular plural: `1 state`, `4,040,001 states`.
pub fn count(number: usize, noun: &str) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("{} {noun}{}", groups.collect::<Vec<_>>().join(","), if number == 1 { "" } else { "s" })
}

/// A title or summary, cut to a length that fits wherever it may stand.
pub fn clipped(text: &str) -> String {
    cut(text, MAX_TITLE_CHARS)
}

pub(crate) fn cut(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Renders the reports of one run, each with the name of its model.
pub fn render(
    format: Format,
    command: &str,
    reports: &[(String, Report)],
) -> anyhow::Result<String> {
    Ok(match format {
        Format::Text => text::render(reports),
        Format::Markdown => markdown::render(command, reports),
        Format::Json => json::render(command, reports)?,
        Format::Github => github::render(command, reports),
        Format::Junit => junit::render(command, reports)?,
    })
}
