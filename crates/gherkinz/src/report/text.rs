//! Reports for a terminal. They are always styled; the stream drops the colours where it must.

use std::borrow::Cow;
use std::cmp::Reverse;

use anstream::adapter::strip_str;
use clap::builder::styling::{AnsiColor, Style};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::{Block, Finding, Report, Section, count};

/// The most diagnostics that one run shows in full.
const MAX_FINDINGS: usize = 100;
/// A longer cell sticks out, so that it does not widen every row.
const MAX_COLUMN_WIDTH: usize = 60;
const BOLD: Style = Style::new().bold();

/// The summary comes last, where a terminal leaves it in view.
pub(super) fn render(reports: &[(String, Report)]) -> String {
    let mut rendered = reports.iter().map(|(model, report)| {
        let name = (reports.len() > 1).then(|| styled(BOLD.underline(), model));
        let sections = std::iter::once(&report.overview).chain(&report.sections).flat_map(section);
        let summary = (!report.summary.is_empty()).then(|| styled(BOLD, &report.summary));
        name.into_iter().chain(sections).chain(summary).join("\n\n") + "\n"
    });
    rendered.join("\n")
}

/// Diagnostics in their given order. A flood is cut short, and loses its warnings first.
pub fn findings(findings: &[Finding]) -> String {
    let by_weight = findings.iter().enumerate().sorted_by_key(|(_, found)| Reverse(found.severity));
    let shown = by_weight.take(MAX_FINDINGS).sorted_by_key(|(index, _)| *index);
    let mut text: String = shown.map(|(_, finding)| finding.styled() + "\n\n").collect();
    if findings.len() > MAX_FINDINGS {
        text += &format!("{} not shown.\n", count(findings.len() - MAX_FINDINGS, "more message"));
    }
    text
}

/// Replaces the characters that a terminal would obey or reorder text by.
pub fn printable(text: &str) -> Cow<'_, str> {
    let obeyed = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t'))
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if text.contains(obeyed) { text.replace(obeyed, "\u{fffd}").into() } else { text.into() }
}

pub(super) fn unstyled(text: &str) -> String {
    strip_str(text).to_string()
}

fn styled(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

fn section(section: &Section) -> impl Iterator<Item = String> {
    let titled = !section.title.is_empty() && section.headline().is_none();
    let title = titled.then(|| styled(BOLD, &section.title));
    title.into_iter().chain(section.blocks.iter().map(block))
}

/// One block, with no line end after it.
pub fn block(block: &Block) -> String {
    match block {
        Block::Paragraph(text) => printable(text).into_owned(),
        Block::List(items) => items
            .iter()
            .map(|item| format!("- {}", printable(item).replace('\n', "\n  ")))
            .join("\n"),
        Block::Table { header, rows } => table(header, rows),
        Block::Code { language: "diff", text } => text.lines().map(diff_line).join("\n"),
        Block::Code { text, .. } => printable(text.trim_end()).into_owned(),
        Block::Finding(finding) => finding.styled(),
    }
}

fn diff_line(line: &str) -> String {
    let colour = match line.chars().next() {
        Some('+') => Some(AnsiColor::Green),
        Some('-') => Some(AnsiColor::Red),
        Some('@') => Some(AnsiColor::Cyan),
        _ => None,
    };
    styled(Style::new().fg_color(colour.map(Into::into)), line)
}

fn table(header: &[String], rows: &[Vec<String>]) -> String {
    let all = || std::iter::once(header).chain(rows.iter().map(Vec::as_slice));
    let width = |column: usize| {
        let widths = all().filter_map(|row| row.get(column)).map(|cell| cell.width());
        widths.filter(|&width| width <= MAX_COLUMN_WIDTH).max().unwrap_or_default()
    };
    let widths = (0..header.len()).map(width).collect_vec();
    let line = |row: &[String]| {
        let mut cells = row.iter().zip(&widths).map(|(cell, width)| {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            printable(cell).replace('\n', " ") + &padding
        });
        cells.join("  ").trim_end().to_owned()
    };
    std::iter::once(styled(BOLD, &line(header))).chain(rows.iter().map(|row| line(row))).join("\n")
}
