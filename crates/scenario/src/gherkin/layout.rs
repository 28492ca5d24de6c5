//! Cuts a file into blocks, sets descriptions and doc strings aside, and reports every line that
//! is out of place.

use std::mem;

use gherkinz_diagnostic::{Diagnostic, Span};
use itertools::Itertools;

use super::MAX_MESSAGES;
use super::dialect::Dialect;
use super::line::{self, Heading, Kind, Line};
use super::slip::Slip;
use crate::{DocString, Keyword};

/// The head of a feature or rule, a background, or a scenario with its examples.
pub struct Block<'a> {
    pub heading: Heading,
    /// In an order that Gherkin allows, starting with the heading.
    pub entries: Vec<Entry<'a>>,
    pub description: String,
    pub damaged: bool,
}

/// A heading, a step or a table.
pub struct Entry<'a> {
    pub line: Line<'a>,
    /// A heading's tag lines, joined and without comments.
    pub tags: String,
    /// All of a table's lines.
    pub rows: Vec<Line<'a>>,
    pub doc_string: Option<DocString>,
}

/// If there are any blocks, the first is the feature's head.
pub fn blocks<'a>(
    lines: &[Line<'a>],
    dialect: &Dialect,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Block<'a>> {
    let mut layout = Layout {
        dialect,
        diagnostics,
        lines: lines.iter(),
        blocks: Vec::new(),
        section: None,
        tags: Tags::default(),
        astray: false,
    };
    while let Some(line) = layout.lines.next()
        && layout.diagnostics.len() <= MAX_MESSAGES
    {
        layout.read(line);
    }
    layout.drop_tags();
    layout.blocks
}

struct Layout<'a, 'r> {
    dialect: &'r Dialect,
    diagnostics: &'r mut Vec<Diagnostic>,
    lines: std::slice::Iter<'r, Line<'a>>,
    blocks: Vec<Block<'a>>,
    /// The latest heading.
    section: Option<Heading>,
    tags: Tags,
    /// Whether the line before was out of place: a run of such lines is one error.
    astray: bool,
}

/// Tags that wait for their heading.
#[derive(Default)]
struct Tags {
    text: String,
    last_line: Option<Span>,
    damaged: bool,
}

impl<'a> Layout<'a, '_> {
    fn read(&mut self, line: &Line<'a>) {
        match line.kind {
            Kind::Comment => return,
            Kind::Blank => return self.end_paragraph(),
            _ => {}
        }
        if self.allows(line.kind) {
            self.astray = false;
            return self.take(line);
        }
        let slip = Slip::find(line, self.dialect).filter(|slip| self.allows(slip.line.kind));
        let after = self.lines.as_slice();
        let slip = slip.filter(|slip| match self.described() {
            Some((heading, text)) => !slip.is_prose(heading, text, after, self.dialect),
            None => true,
        });
        if let Some(slip) = slip {
            self.astray = false;
            self.take(&slip.line);
            self.report(slip.error());
        } else if self.described().is_some() {
            self.describe(line);
        } else {
            self.reject(line);
        }
    }

    fn allows(&self, kind: Kind) -> bool {
        use Heading::{Background, Examples, Feature, Outline, Rule, Scenario};
        let Some(section) = self.section else {
            return matches!(kind, Kind::Tags | Kind::Heading(Feature));
        };
        match kind {
            Kind::Tags | Kind::Heading(Rule | Scenario | Outline) => true,
            Kind::Heading(Background) => matches!(section, Feature | Rule),
            Kind::Heading(Examples) => matches!(section, Scenario | Outline | Examples),
            Kind::Step(_) => section.has_steps(),
            Kind::Row => {
                // A doc string may not cut a table in two.
                let cut = |step: &Entry, table: &Entry| {
                    let span = step.doc_string.as_ref().map(|doc_string| doc_string.span);
                    table.line.kind == Kind::Row && span > Some(table.line.span())
                };
                section == Examples
                    || self.step().zip(self.last()).is_some_and(|(step, last)| !cut(step, last))
            }
            Kind::Fence(_) => self.step().is_some_and(|step| step.doc_string.is_none()),
            Kind::Heading(Feature) | Kind::Blank | Kind::Comment | Kind::Other => false,
        }
    }

    fn last(&self) -> Option<&Entry<'a>> {
        self.blocks.last()?.entries.last()
    }

    /// The step that a table or doc string would belong to.
    fn step(&self) -> Option<&Entry<'a>> {
        let entry = self.blocks.last()?.entries.iter().rfind(|entry| entry.line.kind != Kind::Row);
        entry.filter(|entry| matches!(entry.line.kind, Kind::Step(_)))
    }

    /// The heading and the description so far, if a description may stand here.
    fn described(&self) -> Option<(Heading, &str)> {
        match self.last()?.line.kind {
            Kind::Heading(heading) if self.tags.last_line.is_none() => {
                Some((heading, &self.blocks.last()?.description))
            }
            _ => None,
        }
    }

    fn take(&mut self, line: &Line<'a>) {
        let mut entry =
            Entry { line: *line, tags: String::new(), rows: Vec::new(), doc_string: None };
        match line.kind {
            Kind::Tags => return self.take_tags(line),
            Kind::Heading(heading) => {
                self.section = Some(heading);
                if heading != Heading::Examples {
                    if let Some(finished) = self.blocks.last_mut() {
                        finished.entries.shrink_to_fit();
                    }
                    let (entries, description) = (Vec::with_capacity(6), String::new());
                    self.blocks.push(Block { heading, entries, description, damaged: false });
                }
                if heading == Heading::Background {
                    self.drop_tags();
                }
            }
            _ => self.drop_tags(),
        }
        if let Kind::Fence(fence) = line.kind {
            return self.take_doc_string(line, fence);
        }
        let tags = mem::take(&mut self.tags);
        let Some(block) = self.blocks.last_mut() else { return };
        block.damaged |= tags.damaged;
        entry.tags = tags.text;
        if line.kind == Kind::Row {
            if let Some(table) = block.entries.last_mut().filter(|last| !last.rows.is_empty()) {
                return table.rows.push(*line);
            }
            entry.rows.push(*line);
        }
        block.entries.push(entry);
    }

    fn take_tags(&mut self, line: &Line<'a>) {
        self.tags.last_line = Some(line.span());
        for word in line.text.split_whitespace().take_while(|word| !word.starts_with('#')) {
            let Some(names) = word.strip_prefix('@') else {
                self.tags.damaged = true;
                let error = Diagnostic::error("a tag cannot contain a space")
                    .at(line.span(), format!("`{word}` does not start with `@`"))
                    .hint("join the words with `-`; a heading goes on a line of its own");
                return self.diagnostics.push(error);
            };
            for name in names.split('@').filter(|name| !name.is_empty()) {
                self.tags.text.extend(["@", name, " "]);
            }
        }
    }

    /// Reports any waiting tags, when what follows them takes none.
    fn drop_tags(&mut self) {
        if let Some(span) = mem::take(&mut self.tags).last_line {
            self.report(
                Diagnostic::error("these tags belong to nothing")
                    .at(span, "no feature, rule, scenario or examples follow")
                    .hint("put tags on the line above the heading that they are for"),
            );
        }
    }

    fn take_doc_string(&mut self, open: &Line<'a>, fence: &'static str) {
        let rest = self.lines.as_slice();
        let Some(length) = rest.iter().position(|line| line.kind == open.kind) else {
            self.lines = [].iter();
            return self.report(
                Diagnostic::error("this doc string is never closed")
                    .at(open.span(), "opened here")
                    .hint(format!("end it with {fence} on a line of its own")),
            );
        };
        self.lines = rest[length + 1..].iter();
        let margin = indentation(open.raw).count();
        let escaped: String = fence.chars().flat_map(|c| ['\\', c]).collect();
        let mut lines = rest[..length]
            .iter()
            .map(|line| &line.raw[indentation(line.raw).take(margin).map(char::len_utf8).sum()..]);
        let text = lines.join("\n").replace(&escaped, fence);
        let span = open.span().to(rest[length].span());
        let entries = self.blocks.last_mut().into_iter().flat_map(|block| &mut block.entries);
        if let Some(step) = entries.rev().find(|entry| entry.line.kind != Kind::Row) {
            step.doc_string = Some(DocString { text, span });
        }
    }

    fn describe(&mut self, line: &Line<'a>) {
        let Some(block) = self.blocks.last_mut() else { return };
        if line.kind == Kind::Step(Some(Keyword::When)) && starts_with_then(self.lines.as_slice()) {
            let scenario = self.dialect.heading(Heading::Scenario);
            self.diagnostics.push(
                Diagnostic::warning("these lines look like steps, but are only description")
                    .at(line.span(), "in no scenario")
                    .hint(format!("if they are steps, put `{scenario}` above them")),
            );
        }
        if self.section != Some(Heading::Examples) {
            if !block.description.is_empty() {
                block.description.push('\n');
            }
            block.description.push_str(line.text);
        }
    }

    fn end_paragraph(&mut self) {
        let in_paragraph = |text: &str| !text.is_empty() && !text.ends_with('\n');
        if self.described().is_some_and(|(_, text)| in_paragraph(text))
            && let Some(block) = self.blocks.last_mut()
        {
            block.description.push('\n');
        }
    }

    fn reject(&mut self, line: &Line<'a>) {
        if !mem::replace(&mut self.astray, true) {
            let (message, hint) = self.objection(line.kind);
            self.report(Diagnostic::error(message).at(line.span(), "out of place").hint(hint));
        }
        if let Kind::Fence(_) = line.kind {
            let mut after = self.lines.clone();
            if after.any(|other| other.kind == line.kind) {
                self.lines = after;
            }
        }
    }

    /// Why a line of this kind cannot stand here, and what to do about it.
    fn objection(&self, kind: Kind) -> (String, String) {
        let name = |heading| self.dialect.heading(heading);
        if self.section.is_none() {
            let feature = name(Heading::Feature);
            return (
                format!("a feature file starts with `{feature}`"),
                format!(
                    "write `{feature}` and a title above this line; a comment starts with `#`, \
                     and a file in another language with a line such as `# language: fr`"
                ),
            );
        }
        let (message, hint) = match kind {
            Kind::Heading(Heading::Feature) => {
                ("a file holds only one feature", "move this one to a file of its own")
            }
            Kind::Heading(Heading::Background) => (
                "a background cannot stand here",
                "a feature or rule has one background, above its first scenario",
            ),
            Kind::Heading(_) => {
                ("these examples belong to no scenario", "put them under a scenario outline")
            }
            Kind::Step(_) => (
                "this step belongs to no scenario",
                "put it under a scenario's heading, and above any examples",
            ),
            Kind::Row => ("this row belongs to no table", "a step has one table, right below it"),
            Kind::Fence(_) => {
                ("this doc string belongs to no step", "a step has one doc string, right below it")
            }
            Kind::Blank | Kind::Comment | Kind::Tags | Kind::Other => (
                "this line does not start with a Gherkin keyword",
                "a step is one line that starts with a keyword such as `Given` or `And`; \
                 a comment starts with `#`",
            ),
        };
        (message.to_owned(), hint.to_owned())
    }

    fn report(&mut self, error: Diagnostic) {
        self.diagnostics.push(error);
        if let Some(block) = self.blocks.last_mut() {
            block.damaged = true;
        }
    }
}

fn indentation(raw: &str) -> std::str::Chars<'_> {
    raw[..raw.len() - line::trim_start(raw).len()].chars()
}

fn starts_with_then(lines: &[Line<'_>]) -> bool {
    let next = lines.iter().find(|line| line.kind != Kind::Step(None));
    next.is_some_and(|line| line.kind == Kind::Step(Some(Keyword::Then)))
}
