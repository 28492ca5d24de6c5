//! One input text, from a file or from memory.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use gherkinz_diagnostic::{Diagnostic, Sources, Span};
use unicode_normalization::UnicodeNormalization;

use crate::paths::has_extension;
use crate::report::Rejected;

/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 32 << 20;

#[derive(Debug, Clone)]
pub struct Document {
    /// What messages call it.
    pub name: String,
    /// Orders a model's files. The part below their common folder is what the output cites.
    pub path: PathBuf,
    pub text: String,
}

impl Document {
    /// A text in memory. A name that ends in `.tex` makes it Z, and any other Gherkin.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let name = name.into();
        Self { path: PathBuf::from(&name), name, text: composed(text.into()) }
    }

    /// Takes UTF-8, or UTF-16 with a byte-order mark.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> anyhow::Result<Self> {
        let name = name.into();
        ensure!(
            bytes.len() as u64 <= MAX_FILE_BYTES,
            "{name} is larger than the limit of {} MiB; split it into several files",
            MAX_FILE_BYTES >> 20
        );
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let document = Self::new(name, text);
        if malformed || document.text.contains('\0') {
            return Err(document.not_text().into());
        }
        Ok(document)
    }

    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| {
                bytes.reserve(file.metadata()?.len().min(MAX_FILE_BYTES) as usize + 1);
                file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)
            })
            .with_context(|| format!("cannot read {}", path.display()))?;
        Self::decode(path.display().to_string(), &bytes)
    }

    pub fn is_tex(&self) -> bool {
        has_extension(&self.path, "tex")
    }

    fn not_text(self) -> Rejected {
        let mut sources = Sources::default();
        let file = sources.add(&self.name, self.text);
        let mut faults = sources.get(file).text.match_indices(['\0', char::REPLACEMENT_CHARACTER]);
        let span = faults.next().map(|(at, fault)| Span::new(file, at..at + fault.len()));
        let diagnostic = Diagnostic::error(format!("{} is not UTF-8 text", self.name))
            .at(span, "this is in another encoding")
            .hint("save the file as UTF-8");
        Rejected::new(&sources, [diagnostic])
    }
}

/// Makes `ö` one character, however it was typed, so that equal words are equal strings.
pub(super) fn composed(text: String) -> String {
    if text.is_ascii() { text } else { text.nfc().collect() }
}
