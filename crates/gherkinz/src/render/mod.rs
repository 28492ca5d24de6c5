//! A draft as a document. `templates/` holds the pages; the Z in them comes from the one printer.

pub mod boxes;
mod branching;
pub mod escape;
mod glossary;
pub(crate) mod graph;
mod html;
pub mod logic;
pub mod marker;
mod page;
pub mod prob;
pub mod suite;

use std::path::Path;

use anyhow::Context;
use askama::Template;
use gherkinz_z::Notation;

use self::html::HtmlPage;
use self::page::Page;
use crate::input::Loaded;
use crate::report::markdown;

/// The kinds of document that a draft can be written as.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum DocumentFormat {
    /// LaTeX, for fuzz, ProB and pdflatex
    #[default]
    #[value(alias = "latex")]
    Tex,
    /// Unicode boxes
    Text,
    /// Unicode boxes in code fences
    #[value(alias = "md")]
    Markdown,
    /// One self-contained page, with an English reading
    Html,
}

impl DocumentFormat {
    /// The format that a file's extension suggests.
    pub fn of(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("txt") => Self::Text,
            Some("md" | "markdown") => Self::Markdown,
            Some("html" | "htm") => Self::Html,
            _ => Self::Tex,
        }
    }
}

#[derive(Template)]
#[template(path = "specification.tex", syntax = "latex")]
struct LatexPage<'a> {
    page: Page<'a>,
}

#[derive(Template)]
#[template(path = "specification.txt")]
struct TextPage<'a> {
    page: Page<'a>,
}

#[derive(Template)]
#[template(path = "specification.md")]
struct MarkdownPage<'a> {
    page: Page<'a>,
}

/// The whole document, under the line that marks it as generated.
pub fn document(loaded: &Loaded, format: DocumentFormat) -> anyhow::Result<String> {
    let drafted = loaded.drafted().context("only feature files can be drafted")?;
    let page = |notation| Page::new(loaded, drafted, notation);
    let (comment, body) = match format {
        DocumentFormat::Tex => (marker::LATEX, LatexPage { page: page(Notation::Latex) }.render()),
        DocumentFormat::Text => (marker::TEXT, TextPage { page: page(Notation::Unicode) }.render()),
        DocumentFormat::Markdown => {
            (marker::HTML, MarkdownPage { page: page(Notation::Unicode) }.render())
        }
        DocumentFormat::Html => (marker::HTML, HtmlPage::new(loaded, drafted).render()),
    };
    Ok(marker::mark(comment, &body?))
}
