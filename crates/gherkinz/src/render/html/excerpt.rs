//! Scenarios as their authors wrote them, each line with the predicates that came from it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use gherkinz_bind::Heading;
use gherkinz_diagnostic::{FileId, Span};
use gherkinz_draft::Origin;
use gherkinz_scenario::{Scenario, Step};
use gherkinz_z::OriginId;
use itertools::Itertools;

use crate::input::Parsed;
use crate::render::page::Citation;

pub struct Excerpt<'a> {
    pub citation: Citation,
    /// The origins that cite the scenario but none of its steps, such as an unchanged variable.
    pub origins: String,
    pub lines: Vec<ExcerptLine<'a>>,
}

pub struct ExcerptLine<'a> {
    /// A step's keyword as written, in any dialect; empty for a table's row or a doc string.
    pub keyword: &'a str,
    pub text: &'a str,
    pub from_background: bool,
    /// The numbers of the origins that cite it, with spaces between.
    pub origins: String,
}

/// Where a line starts.
type LineId = (FileId, usize);

pub struct Excerpts<'a> {
    parsed: &'a Parsed,
    /// By heading: a scenario, or all the rows of an outline.
    scenarios: HashMap<Span, Vec<&'a Scenario>>,
}

impl<'a> Excerpts<'a> {
    pub fn new(parsed: &'a Parsed) -> Self {
        let scenarios = parsed.features.iter().flat_map(|feature| &feature.scenarios);
        Self { parsed, scenarios: scenarios.into_group_map_by(|scenario| scenario.span) }
    }

    pub fn of<'o>(
        &self,
        headings: &[Arc<Heading>],
        origins: impl Iterator<Item = (OriginId, &'o Origin)>,
    ) -> Vec<Excerpt<'a>> {
        let mut cited: BTreeMap<LineId, BTreeSet<u32>> = BTreeMap::new();
        for (id, origin) in origins {
            let headings = origin.scenarios.iter().filter(|_| origin.steps.is_empty());
            for span in origin.steps.iter().copied().chain(headings.map(|heading| heading.span)) {
                cited.entry(self.line_of(span)).or_default().insert(id.0);
            }
        }
        let origins = |span| cited.get(&self.line_of(span)).into_iter().flatten().join(" ");
        let excerpt = |heading: &Arc<Heading>| Excerpt {
            citation: Citation::new(self.parsed, heading),
            origins: origins(heading.span),
            lines: self
                .lines(self.scenarios.get(&heading.span).map_or(&[], Vec::as_slice), &origins),
        };
        headings.iter().map(excerpt).collect()
    }

    fn lines(&self, rows: &[&Scenario], origins: &dyn Fn(Span) -> String) -> Vec<ExcerptLine<'a>> {
        let Some(first) = rows.first() else { return Vec::new() };
        let mut lines = Vec::new();
        let background = first.background.iter().map(|step| (step, true));
        for (step, from_background) in
            background.chain(first.steps.iter().map(|step| (step, false)))
        {
            let line = |keyword, text| ExcerptLine {
                keyword,
                text,
                from_background,
                origins: origins(step.span),
            };
            lines.push(line(self.keyword(step), self.parsed.sources.text(step.span)));
            let table = step.table.iter().flat_map(|table| &table.rows).map(|row| row.span);
            let attached = table.chain(step.doc_string.as_ref().map(|text| text.span));
            lines.extend(
                attached.flat_map(|span| self.whole(span).lines()).map(|it| line("", it.trim())),
            );
        }
        let examples = rows.iter().filter_map(|row| row.row);
        let examples = examples.flat_map(|row| self.header_above(row).into_iter().chain([row]));
        lines.extend(examples.map(|row| ExcerptLine {
            keyword: "",
            text: self.whole(row).trim(),
            from_background: false,
            origins: origins(row),
        }));
        lines
    }

    /// The header of a table of examples, if `row` is the first row under it.
    fn header_above(&self, row: Span) -> Option<Span> {
        let source = self.parsed.sources.get(row.file);
        let previous =
            |&start: &usize| Some(source.lines_around(start.checked_sub(1)?..start - 1).start);
        let starts = std::iter::successors(previous(&self.line_of(row).1), previous);
        let lines = starts.map(|start| Span::new(row.file, start..start));
        let mut written = lines.filter(|&line| !matches!(self.first_char(line), None | Some('#')));
        let (header, before) = (written.next()?, written.next()?);
        (self.first_char(before) != Some('|')).then_some(header)
    }

    fn first_char(&self, line: Span) -> Option<char> {
        self.whole(line).trim_start().chars().next()
    }

    fn keyword(&self, step: &Step) -> &'a str {
        let before = self.line_of(step.span).1..step.span.range().start;
        self.parsed.sources.text(Span::new(step.span.file, before)).trim()
    }

    fn whole(&self, span: Span) -> &'a str {
        let source = self.parsed.sources.get(span.file);
        &source.text[source.lines_around(span.range())]
    }

    fn line_of(&self, span: Span) -> LineId {
        (span.file, self.parsed.sources.get(span.file).lines_around(span.range()).start)
    }
}
