//! Breaking text into rows of a given width.

use std::borrow::Cow;

/// LaTeX has the tab commands `\t1` to `\t9`.
const MAX_INDENT: usize = 9;
/// About how many characters one step of indent takes.
const INDENT_WIDTH: usize = 4;

/// One printed row of a declaration or predicate.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Row {
    /// Steps of indent, from 0 to 9: `\t1` in LaTeX is 1.
    pub indent: usize,
    pub text: String,
}

/// Text with the places at which it may be broken.
#[derive(Default)]
pub(super) struct Doc {
    pieces: Vec<Piece>,
    /// As it is seen, so a LaTeX command counts as the symbol that it stands for.
    width: usize,
    /// Whether to take all of its own breaks, if it takes any.
    stacked: bool,
}

enum Piece {
    Text(Cow<'static, str>, usize),
    /// A space, or the end of a row.
    Break,
    Group(Doc),
}

impl Doc {
    pub fn stacked() -> Self {
        Self { stacked: true, ..Self::default() }
    }

    pub fn text(self, text: impl Into<Cow<'static, str>>, width: usize) -> Self {
        self.push(Piece::Text(text.into(), width))
    }

    /// Adds ASCII that is the same in every notation.
    pub fn plain(self, text: &'static str) -> Self {
        self.text(text, text.len())
    }

    /// Adds a space at which the row may end. fuzz allows that only after an infix symbol.
    pub fn gap(self) -> Self {
        self.push(Piece::Break)
    }

    pub fn then(self, group: Doc) -> Self {
        self.push(Piece::Group(group))
    }

    /// As [`Doc::then`], with a space between two signs that would be read as one name: `=> .x`.
    pub fn then_apart(self, group: Doc) -> Self {
        let is_sign = |letter: Option<char>| letter.is_some_and(|it| "+-*.=<>".contains(it));
        let would_join = is_sign(self.edge(false)) && is_sign(group.edge(true));
        if would_join { self.plain(" ") } else { self }.then(group)
    }

    /// Its first letter, or else its last.
    fn edge(&self, is_first: bool) -> Option<char> {
        let mut letters = self.pieces.iter().filter_map(|piece| match piece {
            Piece::Text(text, _) if is_first => text.chars().next(),
            Piece::Text(text, _) => text.chars().next_back(),
            Piece::Break => Some(' '),
            Piece::Group(group) => group.edge(is_first),
        });
        if is_first { letters.next() } else { letters.next_back() }
    }

    fn push(mut self, piece: Piece) -> Self {
        self.width += piece.width();
        self.pieces.push(piece);
        self
    }

    pub fn flat(&self) -> String {
        let mut text = String::new();
        self.write_flat(&mut text);
        text
    }

    fn write_flat(&self, out: &mut String) {
        for piece in &self.pieces {
            match piece {
                Piece::Text(text, _) => out.push_str(text),
                Piece::Break => out.push(' '),
                Piece::Group(group) => group.write_flat(out),
            }
        }
    }

    pub fn rows(&self, indent: usize, width: usize) -> Vec<Row> {
        let row = Row { indent, text: String::new() };
        let mut page = Page { rows: Vec::new(), row, column: indent * INDENT_WIDTH, width };
        page.write(self, 0);
        page.rows.push(page.row);
        page.rows
    }
}

impl Piece {
    fn width(&self) -> usize {
        match self {
            Piece::Text(_, width) => *width,
            Piece::Break => 1,
            Piece::Group(group) => group.width,
        }
    }
}

struct Page {
    rows: Vec<Row>,
    row: Row,
    column: usize,
    width: usize,
}

impl Page {
    /// `tail` is the width of what has to follow on the same row.
    fn write(&mut self, doc: &Doc, tail: usize) {
        if self.column + doc.width + tail <= self.width {
            doc.write_flat(&mut self.row.text);
            self.column += doc.width;
            return;
        }
        let starts_continuation = self.row.text.is_empty() && self.row.indent > 0;
        let step = usize::from(!(doc.stacked && starts_continuation));
        let indent = (self.row.indent + step).min(MAX_INDENT);
        let mut runs = doc.pieces.split(|piece| matches!(piece, Piece::Break)).peekable();
        let mut first = true;
        while let Some(run) = runs.next() {
            let tail = if runs.peek().is_none() { tail } else { 0 };
            let mut rest = run.iter().map(Piece::width).sum::<usize>() + tail;
            if !std::mem::take(&mut first) {
                self.separate(doc.stacked || self.column + 1 + rest > self.width, indent);
            }
            for piece in run {
                rest -= piece.width();
                if let Piece::Group(group) = piece {
                    self.write(group, rest);
                } else if let Piece::Text(text, width) = piece {
                    self.row.text.push_str(text);
                    self.column += width;
                }
            }
        }
    }

    fn separate(&mut self, new_row: bool, indent: usize) {
        // A break that gains no room only adds a row.
        if new_row && self.column > indent * INDENT_WIDTH {
            self.rows.push(std::mem::replace(&mut self.row, Row { indent, text: String::new() }));
            self.column = indent * INDENT_WIDTH;
        } else {
            self.row.text.push(' ');
            self.column += 1;
        }
    }
}
