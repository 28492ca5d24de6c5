//! Diagnostics that carry their source lines with them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use gherkinz_diagnostic::{Diagnostic, Label, Severity, Source, Sources};
use itertools::Itertools;

use super::text::{self, printable};
use super::{Block, Report, Status, count};

/// Places further apart than this many bytes get an excerpt each.
const NEARBY: usize = 2_000;
/// The most places that are shown for one finding.
const MAX_PLACES: usize = 12;
/// An excerpt ends this many bytes after its first place, as laying out a huge line is slow.
const MAX_EXCERPT_BYTES: usize = 2 * NEARBY * MAX_PLACES;

#[derive(Debug, Clone)]
pub struct Finding {
    pub severity: Severity,
    pub message: String,
    /// The first is the place that it is about.
    pub places: Vec<Place>,
    pub hints: Vec<String>,
}

#[derive(Clone)]
pub struct Place {
    source: Arc<Source>,
    range: Range<usize>,
    pub label: String,
}

impl Place {
    fn new(sources: &Sources, label: Label) -> Self {
        let source = sources.share(label.span.file);
        let Range { start, end } = label.span.range();
        let start = source.text.floor_char_boundary(start);
        let range = start..source.text.ceil_char_boundary(end).max(start);
        Self { source, range, label: label.text }
    }

    pub fn file(&self) -> &str {
        &self.source.name
    }

    /// The line and column at which it starts, counted from 1.
    pub fn position(&self) -> (usize, usize) {
        self.source.position(self.range.start)
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} {:?}", self.label)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file(), self.source.line(self.range.start))
    }
}

impl Finding {
    pub fn new(sources: &Sources, diagnostic: Diagnostic) -> Self {
        let Diagnostic { severity, message, labels, hints } = diagnostic;
        let places = labels.into_iter().map(|label| Place::new(sources, label)).collect();
        Self { severity, message, places, hints }
    }

    pub fn status(&self) -> Status {
        self.severity.into()
    }

    pub(super) fn level(&self) -> &'static str {
        match self.severity {
            Severity::Warning => "warning",
            Severity::Undecided => "undecided",
            Severity::Finding => "finding",
            Severity::Error => "error",
        }
    }

    /// The message, its source lines and its hints, in colour.
    pub fn styled(&self) -> String {
        let level = match self.severity {
            Severity::Warning | Severity::Undecided => Level::WARNING.with_name(self.level()),
            Severity::Finding | Severity::Error => Level::ERROR,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        let shown = &self.places[..self.places.len().min(MAX_PLACES)];
        let near = |a: &Place, b: &Place| {
            Arc::ptr_eq(&a.source, &b.source) && a.range.start.abs_diff(b.range.start) < NEARBY
        };
        group = group.elements(shown.chunk_by(near).map(|places| excerpt(places, &shown[0])));
        if shown.len() < self.places.len() {
            let more = count(self.places.len() - shown.len(), "more place");
            group = group.element(Level::NOTE.message(format!("and {more}")));
        }
        group = group.elements(self.hints.iter().map(|hint| Level::HELP.message(printable(hint))));
        Renderer::styled().render(&[group])
    }

    /// [`Finding::styled`], without colour.
    pub fn plain(&self) -> String {
        text::unstyled(&self.styled())
    }
}

/// Hands over only the lines concerned, as the renderer's time grows with the text it is given.
fn excerpt<'a>(
    places: &'a [Place],
    primary: &Place,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let source = &places[0].source;
    let ends = places.iter().flat_map(|place| [place.range.start, place.range.end]);
    let (start, end) = ends.minmax().into_option().unwrap_or_default();
    let mut lines = source.lines_around(start..end);
    lines.end = lines.end.min(source.text.floor_char_boundary(start + MAX_EXCERPT_BYTES));
    let within = |offset: usize| offset.min(lines.end) - lines.start;
    let annotations = places.iter().map(|place| {
        let is_primary = std::ptr::eq(place, primary);
        let kind = if is_primary { AnnotationKind::Primary } else { AnnotationKind::Context };
        kind.span(within(place.range.start)..within(place.range.end))
            .label(Some(printable(&place.label)).filter(|label| !label.is_empty()))
    });
    Snippet::source(&source.text[lines.clone()])
        .path(printable(&source.name))
        .line_start(source.line(lines.start))
        .annotations(annotations)
}

/// The error for input that was read and found wrong. It holds every fault, not only the first.
#[derive(Debug, Clone, Default)]
pub struct Rejected {
    pub findings: Vec<Finding>,
}

impl Rejected {
    pub fn new(sources: &Sources, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        let distinct = diagnostics.into_iter().unique();
        Self { findings: distinct.map(|diagnostic| Finding::new(sources, diagnostic)).collect() }
    }

    /// Any other error becomes one finding with no place.
    pub fn from_error(error: &anyhow::Error) -> Self {
        error.downcast_ref::<Self>().cloned().unwrap_or_else(|| {
            Self::new(&Sources::default(), [Diagnostic::error(format!("{error:#}"))])
        })
    }

    /// All the values, or all the errors.
    pub fn gather<T>(results: impl IntoIterator<Item = anyhow::Result<T>>) -> Result<Vec<T>, Self> {
        let (values, errors): (Vec<T>, Vec<_>) = results.into_iter().partition_result();
        let findings = errors.iter().flat_map(|error| Self::from_error(error).findings).collect();
        if errors.is_empty() { Ok(values) } else { Err(Self { findings }) }
    }

    pub fn status(&self) -> Status {
        self.findings.iter().map(Finding::status).reduce(Status::worst).unwrap_or(Status::Error)
    }

    /// A report that says the command stopped, and with `details` also why.
    pub fn into_report(self, details: bool) -> Report {
        let errors = self.findings.iter().filter(|found| found.severity > Severity::Warning);
        let mut report = Report::new(format!("Stopped by {}.", count(errors.count(), "error")));
        report.status = self.status();
        if details {
            self.findings.into_iter().for_each(|finding| report.show(Block::Finding(finding)));
        }
        report
    }
}

impl fmt::Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(text::unstyled(&text::findings(&self.findings)).trim_end())
    }
}

impl std::error::Error for Rejected {}
