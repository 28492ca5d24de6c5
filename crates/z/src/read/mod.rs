//! Reads LaTeX into the tree, by fuzz's rules.

mod formula;
mod names;
mod paragraph;
mod parser;
mod scan;
mod size;
mod token;
mod typed;

use std::ops::Range;

use gherkinz_diagnostic::{Diagnostic, FileId, Sources, Span};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use self::parser::{Parser, Vocabulary};
use self::scan::Block;
use self::token::Locator;
use crate::Name;
use crate::limits::MAX_ERRORS;
use crate::tree::{Formula, Paragraph, Specification};

/// Reads the Z paragraphs of a LaTeX file, or gives every syntax error in it.
pub fn read(sources: &Sources, file: FileId) -> Result<Specification, Vec<Diagnostic>> {
    let whole = &sources.get(file).text;
    size::check(whole, file)?;
    let text = whole.trim_start_matches('\u{feff}');
    let locator = Locator::new(text, Span::new(file, whole.len() - text.len()..whole.len()));
    let mut reader = Reader::new(locator);
    let mut paragraphs = Vec::new();
    for (block, range) in scan::blocks(text) {
        if reader.errors.len() >= MAX_ERRORS {
            break;
        }
        reader.block(text, block, range, &mut paragraphs);
    }
    reader.finish(Specification { paragraphs })
}

/// Reads the lines of one typed predicate. A word that `is_declared` is never taken for a keyword.
pub(crate) fn read_lines(
    text: &str,
    at: Span,
    is_declared: &dyn Fn(Name) -> bool,
) -> Result<Vec<Formula>, Vec<Diagnostic>> {
    let mut reader = Reader::new(Locator::new(text, at));
    reader.vocabulary.plain_braces = true;
    let lexemes = typed::lexemes(text).collect_vec();
    let before_colon = lexemes.array_windows().filter(|[_, next]| next.text == ":");
    let bound: FxHashSet<&str> = before_colon.map(|[name, _]| &text[name.range.clone()]).collect();
    let is_declared = |name: Name| is_declared(name) || bound.contains(name.as_str());
    let lexemes = lexemes.into_iter().map(|lexeme| typed::spelled(lexeme, &is_declared));
    let tokens = reader.tokens(lexemes, 0..text.len());
    let lines = reader.parse(&tokens, Parser::lines).unwrap_or_default();
    reader.finish(lines.into_iter().map(|line| line.formula).collect())
}

struct Reader {
    locator: Locator,
    vocabulary: Vocabulary,
    errors: Vec<Diagnostic>,
}

impl Reader {
    fn new(locator: Locator) -> Self {
        Self { locator, vocabulary: Vocabulary::default(), errors: Vec::new() }
    }

    fn block(
        &mut self,
        text: &str,
        block: Block,
        range: Range<usize>,
        paragraphs: &mut Vec<Paragraph>,
    ) {
        let place = self.locator.place(range.clone());
        let unseen = |hint: &str| {
            Diagnostic::error("fuzz and ProB would not see this Z paragraph")
                .at(place, "")
                .hint(hint)
        };
        match block {
            Block::Environment => {
                let tokens = self.tokens(scan::environment(text, range.clone()), range);
                paragraphs.extend(self.parse(&tokens, Parser::environment).unwrap_or_default());
            }
            Block::Directive => paragraphs.extend(self.directive(text, range)),
            Block::Hidden => self
                .errors
                .push(unseen(r"to them `\%` starts a comment: put `\begin` on a new line")),
            Block::Spaced => self.errors.push(unseen(r"leave out the space after `\begin`")),
        }
    }

    /// Parses tokens, unless one of them could not be read: its error has been given.
    fn parse<'a, T>(
        &'a mut self,
        tokens: &'a [token::Token],
        rule: impl FnOnce(&mut Parser<'a>) -> T,
    ) -> Option<T> {
        let readable = tokens.iter().all(|token| token.kind != token::Kind::Stray);
        readable.then(|| rule(&mut Parser::new(tokens, &mut self.vocabulary, &mut self.errors)))
    }

    fn finish<T>(mut self, result: T) -> Result<T, Vec<Diagnostic>> {
        self.errors.sort_by_key(Diagnostic::span);
        self.errors.truncate(MAX_ERRORS);
        if self.errors.is_empty() { Ok(result) } else { Err(self.errors) }
    }
}
