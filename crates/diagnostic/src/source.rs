use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Names one text in [`Sources`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

/// A range of bytes in one source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    /// Offsets fit in 32 bits because files past the size limit are refused.
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The smallest span that covers both.
    #[must_use]
    pub fn to(self, other: Span) -> Span {
        Span { file: self.file, start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// One text, with `\n` line ends.
#[derive(Debug, Clone)]
pub struct Source {
    /// The path shown in messages.
    pub name: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// The line and column of a byte offset, both counted from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        let before = self.text.get(starts[line - 1]..offset).unwrap_or_default();
        (line, before.chars().count() + 1)
    }

    /// The line of a byte offset, counted from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The bytes of the whole lines that a range touches, without the last line end.
    pub fn lines_around(&self, range: Range<usize>) -> Range<usize> {
        let starts = self.line_starts();
        let end = starts.get(self.line(range.end)).map_or(self.text.len(), |next| next - 1);
        starts[self.line(range.start) - 1]..end
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        })
    }
}

/// Every text of a run. Clones share the texts.
#[derive(Debug, Clone, Default)]
pub struct Sources {
    files: Vec<Arc<Source>>,
}

impl Sources {
    /// Adds a text. Line ends become `\n` here, so that no reader has to know about them.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> FileId {
        let text = with_unix_line_ends(text.into());
        self.files.push(Arc::new(Source { name: name.into(), text, line_starts: OnceLock::new() }));
        FileId(self.files.len() as u32 - 1)
    }

    pub fn get(&self, file: FileId) -> &Source {
        &self.files[file.0 as usize]
    }

    /// A text that can outlive these sources.
    pub fn share(&self, file: FileId) -> Arc<Source> {
        Arc::clone(&self.files[file.0 as usize])
    }

    pub fn text(&self, span: Span) -> &str {
        self.get(span.file).text.get(span.range()).unwrap_or_default()
    }

    /// The line on which a span starts, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        self.get(span.file).line(span.range().start)
    }
}

/// Turns the line ends of Windows and of old Macs into `\n`.
pub fn with_unix_line_ends(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_gives_the_same_positions() {
        for text in ["a\nöb", "a\r\nöb", "a\röb"] {
            let mut sources = Sources::default();
            let file = sources.add("f", text);
            assert_eq!(sources.get(file).text, "a\nöb");
            assert_eq!(sources.get(file).position(4), (2, 2));
            assert_eq!(sources.get(file).lines_around(0..0), 0..1);
            assert_eq!(sources.get(file).lines_around(4..5), 2..5);
        }
    }
}
