//! The boxes around printed Z paragraphs, in LaTeX and in Unicode.

use gherkinz_z::tree::Paragraph;
use gherkinz_z::{BoxKind, Item, Layout, Notation, OriginId, Row, lay_out};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

/// How many characters fit in a box on an A4 page.
const WIDTH: usize = 64;

/// A paragraph as a LaTeX environment, with no line end after it.
pub fn latex(paragraph: &Paragraph) -> String {
    ZBox::new(paragraph, Notation::Latex, |_| false).latex()
}

/// A paragraph as a Unicode box that is open on the right, with no line end after it.
pub fn unicode(paragraph: &Paragraph) -> String {
    ZBox::new(paragraph, Notation::Unicode, |_| false).unicode()
}

/// A printed paragraph that knows which of its lines were inferred.
pub struct ZBox {
    pub kind: BoxKind,
    /// A schema's name, and any generic parameters.
    pub name: String,
    pub formals: String,
    pub declarations: Vec<Line>,
    pub predicates: Vec<Line>,
}

/// One declaration or predicate.
pub struct Line {
    pub rows: Vec<Row>,
    pub origin: Option<OriginId>,
    pub inferred: bool,
}

impl Line {
    pub fn one_line(&self) -> String {
        self.rows.iter().map(|row| &row.text).join(" ")
    }
}

impl ZBox {
    pub fn new(
        paragraph: &Paragraph,
        notation: Notation,
        is_inferred: impl Fn(OriginId) -> bool,
    ) -> Self {
        let Layout { kind, name, formals, declarations, predicates } =
            lay_out(paragraph, notation, WIDTH);
        let line = |Item { origin, rows }| Line {
            rows,
            origin,
            inferred: origin.is_some_and(&is_inferred),
        };
        let lines = |items: Vec<Item>| items.into_iter().map(line).collect();
        Self {
            kind,
            name,
            formals,
            declarations: lines(declarations),
            predicates: lines(predicates),
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.declarations.iter().chain(&self.predicates)
    }

    pub fn latex(&self) -> String {
        if self.kind == BoxKind::Directive {
            return self.lines().map(Line::one_line).join("\n");
        }
        let environment = self.kind.environment();
        let name = if self.name.is_empty() { String::new() } else { format!("{{{}}}", self.name) };
        let body = self.parts().map(latex_part).join("\n\\where\n");
        format!("\\begin{{{environment}}}{name}{}\n{body}\n\\end{{{environment}}}", self.formals)
    }

    pub fn unicode(&self) -> String {
        let bar = |length: usize| "─".repeat(length);
        let part = |side| move |lines| unicode_part(lines, side);
        let body = || self.parts().map(part("│ ")).join(&format!("\n├{}\n", bar(WIDTH / 4)));
        match self.kind {
            BoxKind::Zed | BoxKind::Directive => self.parts().map(part("")).join("\n"),
            BoxKind::Axdef => body(),
            BoxKind::Schema | BoxKind::Gendef => {
                let head = format!("┌─ {}{} ", self.name, self.formals);
                let rest = bar((WIDTH + 1).saturating_sub(head.width()).max(1));
                format!("{head}{rest}\n{}\n└{}", body(), bar(WIDTH))
            }
        }
    }

    fn parts(&self) -> impl Iterator<Item = &[Line]> {
        [&self.declarations[..], &self.predicates].into_iter().filter(|part| !part.is_empty())
    }
}

/// Each row, and whether it is the one that carries its line's mark.
fn rows(lines: &[Line]) -> impl Iterator<Item = (&Row, bool)> {
    lines.iter().flat_map(|line| {
        line.rows
            .iter()
            .enumerate()
            .map(|(index, row)| (row, line.inferred && index + 1 == line.rows.len()))
    })
}

fn latex_part(lines: &[Line]) -> String {
    let last = rows(lines).count().saturating_sub(1);
    let mut printed = String::new();
    for (index, (row, marked)) in rows(lines).enumerate() {
        let tab = if row.indent > 0 { format!("\\t{} ", row.indent) } else { String::new() };
        let (end, next) = if index < last { (r" \\", "\n") } else { ("", "") };
        // The template makes the space `\:` typeset the mark.
        let (mark, comment) = if marked { (r" \:", " % inferred") } else { ("", "") };
        printed.extend(["  ", &tab, &row.text, mark, end, comment, next]);
    }
    printed
}

fn unicode_part(lines: &[Line], side: &str) -> String {
    let mut printed = rows(lines).map(|(row, marked)| {
        let text = format!("{side}{}{}", "    ".repeat(row.indent), row.text);
        if !marked {
            return text;
        }
        let gap = (WIDTH - 9).saturating_sub(text.width()).max(2);
        format!("{text}{}(inferred)", " ".repeat(gap))
    });
    printed.join("\n")
}
