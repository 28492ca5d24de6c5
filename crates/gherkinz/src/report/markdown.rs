//! Reports for a pull request: every summary first, details folded, all within one comment.

use itertools::Itertools;

use super::text::printable;
use super::{Block, Report, Section, Status, clipped, count};

/// GitHub takes 65,536 characters in a comment. This counts bytes, and leaves room for a marker.
const MAX_BYTES: usize = 64_000;
/// Kept free for closing tags, and for saying what was left out.
const RESERVE: usize = 1_000;

pub(super) fn render(command: &str, reports: &[(String, Report)]) -> String {
    let heads = reports.iter().map(|(model, report)| head(command, model, report)).collect_vec();
    let mut room = MAX_BYTES.saturating_sub(heads.iter().map(String::len).sum());
    let mut text = String::new();
    for (index, (head, (_, report))) in heads.iter().zip(reports).enumerate() {
        if text.len() + head.len() > MAX_BYTES {
            return text + &left_out(&count(reports.len() - index, "model"));
        }
        // Each model gets a share, so that a flood from one cannot hide the others.
        let details = details(report, room / (reports.len() - index));
        room = room.saturating_sub(details.len());
        text.extend([head.as_str(), &details]);
    }
    text
}

fn head(command: &str, model: &str, report: &Report) -> String {
    let mark = match report.status {
        Status::Success if report.needs_review => "🔍",
        Status::Success => "✅",
        Status::Undecided => "❔",
        Status::Finding | Status::Error => "❌",
    };
    let (model, summary) = (escape(&clipped(model)), escape(&clipped(&report.summary)));
    format!("### {mark} gherkinz {command}: {model}\n\n{summary}\n\n")
}

fn details(report: &Report, room: usize) -> String {
    let room = room.saturating_sub(RESERVE);
    let mut text = blocks(&report.overview, room);
    let mut dropped = 0;
    for (index, section) in report.sections.iter().enumerate() {
        let title = summary_line(section);
        let left = room.saturating_sub(text.len() + title.len());
        if left == 0 {
            dropped = report.sections.len() - index;
            break;
        }
        let share = if index + 1 < report.sections.len() { left.min(room / 2) } else { left };
        text += &format!("<details>\n{title}\n\n{}</details>\n\n", blocks(section, share));
    }
    if dropped > 0 {
        text += &left_out(&count(dropped, "more section"));
    }
    text
}

/// Markdown is not read within this HTML element, so its text is escaped as HTML.
fn summary_line(section: &Section) -> String {
    let level = section.headline().map(|finding| format!("<b>{}</b>: ", finding.level()));
    let title = printable(&clipped(&section.title)).chars().map(entity).join("");
    format!("<summary>{}{title}</summary>", level.unwrap_or_default())
}

fn blocks(section: &Section, room: usize) -> String {
    let mut text = String::new();
    for (index, block) in section.blocks.iter().enumerate() {
        let parts = parts(block);
        let mut size = text.len() + parts.open.len() + parts.close.len();
        let fits = |line: &&String| {
            size += line.len() + 1;
            size <= room
        };
        let shown = parts.lines.iter().take_while(fits).count();
        if shown > 0 {
            text += &parts.join(shown);
        }
        if shown < parts.lines.len() {
            let lines = count(parts.lines.len() - shown, "line");
            return text
                + &match section.blocks.len() - index - 1 {
                    0 => left_out(&lines),
                    more => left_out(&format!("{lines} and {}", count(more, "more item"))),
                };
        }
    }
    text
}

fn left_out(what: &str) -> String {
    format!("_Left out to fit a comment: {what}. `--format json` has everything._\n\n")
}

/// A block that can be cut after any line and stay well formed.
#[derive(Default)]
struct Parts {
    open: String,
    lines: Vec<String>,
    close: String,
}

impl Parts {
    fn join(&self, lines: usize) -> String {
        format!("{}{}\n{}\n", self.open, self.lines[..lines].join("\n"), self.close)
    }
}

/// A code block, with no line end after it.
pub fn fenced(language: &str, text: &str) -> String {
    let parts = code(language, text);
    parts.join(parts.lines.len()).trim_end().to_owned()
}

fn parts(block: &Block) -> Parts {
    let row = |cells: &[String]| format!("| {} |", cells.iter().map(|c| escape(c)).join(" | "));
    match block {
        Block::Paragraph(text) => Parts { lines: vec![escape(text)], ..Parts::default() },
        Block::List(items) => Parts {
            lines: items.iter().map(|item| format!("- {}", escape(item))).collect(),
            ..Parts::default()
        },
        Block::Table { header, rows } => Parts {
            open: format!("{}\n|{}\n", row(header), "---|".repeat(header.len())),
            lines: rows.iter().map(|cells| row(cells)).collect(),
            close: String::new(),
        },
        Block::Code { language, text } => code(language, text),
        Block::Finding(finding) => code("text", &finding.plain()),
    }
}

/// The fence is longer than any run of backticks in the text.
fn code(language: &str, text: &str) -> Parts {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    let lines = printable(text.trim_end()).lines().map(String::from).collect();
    Parts { open: format!("{fence}{language}\n"), lines, close: format!("{fence}\n") }
}

/// Plain text as one line of Markdown that shows just that text, and mentions or links nobody.
pub fn escape(text: &str) -> String {
    let text = printable(text.trim());
    let numbered = text.find(|c: char| !c.is_ascii_digit()).filter(|&end| end > 0);
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let starts_block = match c {
            '-' | '+' | '=' => at == 0,
            '.' | ')' => numbered == Some(at),
            _ => false,
        };
        if starts_block || "\\`*_[]|~$#".contains(c) {
            escaped.push('\\');
        }
        escaped += &entity(c);
    }
    escaped
}

fn entity(c: char) -> String {
    match c {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '\n' => "<br>".into(),
        // A word joiner keeps GitHub from taking a tag for a user, or `#1` for an issue.
        '@' | '#' => format!("{c}&#8288;"),
        _ => c.into(),
    }
}
