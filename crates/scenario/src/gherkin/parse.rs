//! Has the crate parse a block.
//!
//! The crate is given a skeleton: one line for each entry, with its tags and its keyword in
//! English. Free text stays behind and is found again by line number, so positions are true, and
//! blocks of one shape are parsed once.

use std::rc::Rc;

use gherkin::{GherkinEnv, LineCol, StepType};
use gherkinz_diagnostic::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::layout::{Block, Entry};
use super::line::{Heading, Kind};
use super::table;
use crate::{Keyword, Step, Table};

/// The most entries that the crate is given at once, not counting a last table.
const PIECE_LENGTH: usize = 64;
/// Tags often make a skeleton unique, so only this many trees are kept.
const MAX_REMEMBERED: usize = 256;
/// The lines of a skeleton above its entries.
const PREAMBLE: &str = "Feature:\nScenario:\n";

/// What stands under a block's heading.
#[derive(Default)]
pub struct Body {
    pub tags: Vec<String>,
    pub steps: Vec<Step>,
    /// How many steps at the front take their keyword from a background.
    pub inheriting: usize,
    pub examples: Vec<Examples>,
}

pub struct Examples {
    pub span: Span,
    pub tags: Vec<String>,
    pub table: Option<Table>,
}

#[derive(Default)]
pub struct Parser {
    skeleton: String,
    parsed: FxHashMap<String, Rc<gherkin::Feature>>,
}

/// Parses a canonical piece that stands for the text at `span`.
pub fn canonical(piece: &str, span: Span) -> Result<gherkin::Feature, Diagnostic> {
    gherkin::Feature::parse(piece, GherkinEnv::default())
        .map_err(|_| Diagnostic::error("this is not valid Gherkin").at(span, "from here"))
}

impl Parser {
    pub fn body(&mut self, block: &Block<'_>, diagnostics: &mut Vec<Diagnostic>) -> Body {
        let mut body =
            Body { steps: Vec::with_capacity(block.entries.len() - 1), ..Body::default() };
        let mut rest = block.entries.as_slice();
        while !rest.is_empty() {
            let mut length = rest.len().min(PIECE_LENGTH);
            length += usize::from(rest.get(length).is_some_and(|next| next.line.kind == Kind::Row));
            let piece;
            (piece, rest) = rest.split_at(length);
            match self.parse(piece) {
                Ok(tree) => body.extend(&tree, piece, diagnostics),
                Err(error) => diagnostics.push(error),
            }
        }
        body
    }

    fn parse(&mut self, piece: &[Entry<'_>]) -> Result<Rc<gherkin::Feature>, Diagnostic> {
        self.skeleton.clear();
        self.skeleton.push_str(PREAMBLE);
        for entry in piece {
            self.skeleton.extend([&entry.tags, skeleton_line(entry.line.kind)]);
        }
        if let Some(tree) = self.parsed.get(&self.skeleton) {
            return Ok(Rc::clone(tree));
        }
        let tree = Rc::new(canonical(&self.skeleton, piece[0].line.span())?);
        if self.parsed.len() == MAX_REMEMBERED {
            self.parsed.clear();
        }
        self.parsed.insert(self.skeleton.clone(), Rc::clone(&tree));
        Ok(tree)
    }
}

/// Every block is put as a scenario, because the crate drops a rule that follows an empty block.
fn skeleton_line(kind: Kind) -> &'static str {
    match kind {
        Kind::Heading(Heading::Examples) => "Examples:\n",
        Kind::Heading(_) => "Scenario:\n",
        Kind::Step(Some(Keyword::Given)) => "Given x\n",
        Kind::Step(Some(Keyword::When)) => "When x\n",
        Kind::Step(Some(Keyword::Then)) => "Then x\n",
        Kind::Step(Some(Keyword::Unknown)) => "* x\n",
        Kind::Step(None) => "And x\n",
        Kind::Row => "|x|\n",
        Kind::Blank | Kind::Comment | Kind::Tags | Kind::Fence(_) | Kind::Other => "\n",
    }
}

impl Body {
    fn extend(
        &mut self,
        tree: &gherkin::Feature,
        piece: &[Entry<'_>],
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let first_line = PREAMBLE.lines().count() + 1;
        let entry = |position: LineCol| &piece[position.line - first_line];
        let mut table = |table: &Option<gherkin::Table>| {
            table.as_ref().map(|table| table::read(&entry(table.position).rows, diagnostics))
        };
        for scenario in &tree.scenarios {
            self.tags.extend_from_slice(&scenario.tags);
            for step in &scenario.steps {
                let Entry { line, doc_string, .. } = entry(step.position);
                let keyword = self.keyword(step);
                self.steps.push(Step {
                    keyword,
                    text: line.rest.to_owned(),
                    span: line.rest_span(),
                    placeholders: Vec::new(),
                    table: table(&step.table),
                    doc_string: doc_string.clone(),
                });
            }
            self.examples.extend(scenario.examples.iter().map(|examples| Examples {
                span: entry(examples.position).line.span(),
                tags: examples.tags.clone(),
                table: table(&examples.table),
            }));
        }
    }

    /// The crate takes `*`, and an `And` with nothing before it, for `Given`.
    fn keyword(&mut self, step: &gherkin::Step) -> Keyword {
        match (step.keyword.trim_end(), step.ty) {
            ("And", _) => {
                self.inheriting += usize::from(self.inheriting == self.steps.len());
                self.steps.last().map_or(Keyword::Unknown, |before| before.keyword)
            }
            ("*", _) => Keyword::Unknown,
            (_, StepType::Given) => Keyword::Given,
            (_, StepType::When) => Keyword::When,
            (_, StepType::Then) => Keyword::Then,
        }
    }
}
