//! Builds the Z tree from what was learnt, and records where each line came from.

mod body;
mod definedness;
mod extent;
mod frame;
mod init;
mod notes;
mod operation;
mod predicates;
mod state;

use std::sync::Arc;

use gherkinz_bind::wording::Wording;
use gherkinz_bind::{Heading, capitalised};
use gherkinz_diagnostic::Span;
use gherkinz_z::tree::{Declaration, Formula, Line, Paragraph, Specification};
use gherkinz_z::{Name, Op, OriginId, Term, Variable, is_reserved, quote};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub use body::assignments;
pub use definedness::guards as definedness;
pub use extent::round_up;
pub use notes::Notes;

use crate::learn::Learnt;
use crate::setting::Setting;
use crate::{Block, Origin, OriginKind, Section, SectionKind};

pub struct Builder<'a> {
    setting: &'a Setting<'a>,
    wording: Wording,
    taken: FxHashSet<Name>,
    state: Name,
    /// The set of each undeclared numeric input, with the assumption that explains it.
    ranges: FxHashMap<Name, (Term, usize)>,
    /// The constant that names each list of examples.
    tables: FxHashMap<Term, Term>,
    frames: Vec<frame::Silence>,
    /// Most lines of a large model are the same few frames, which then share their memory.
    quoted: FxHashMap<Term, Formula>,
    pub specification: Specification,
    pub sections: Vec<Section>,
    pub origins: Vec<Origin>,
    pub notes: Notes,
}

/// Why a line is there.
#[derive(Debug, Clone, Copy)]
enum Basis {
    Stated,
    Frame,
    /// With its place in the list of assumptions.
    Assumed(usize),
}

/// What the lines of one schema have in common.
#[derive(Clone, Default)]
struct Site {
    schema: Option<Name>,
    operation: Option<Name>,
    scenarios: Arc<[Arc<Heading>]>,
}

pub fn build<'a>(setting: &'a Setting<'a>, operations: &[Learnt<'_>]) -> Builder<'a> {
    let model = setting.model;
    let nouns = model
        .operations
        .iter()
        .flat_map(|signature| signature.inputs.iter().chain(&signature.outputs));
    let variables =
        nouns.chain(&model.state).chain(model.constants.iter().map(|constant| &constant.noun));
    let types = model
        .types
        .iter()
        .flat_map(|ty| ty.branches.iter().map(|branch| branch.name).chain([ty.name]));
    let names = variables.map(|noun| Name::new(noun.variable.name.base())).chain(types);
    let mut builder = Builder {
        setting,
        wording: Wording::of_model(model),
        taken: names.chain(model.operations.iter().map(|signature| signature.name)).collect(),
        state: Name::new("State"),
        ranges: FxHashMap::default(),
        tables: FxHashMap::default(),
        frames: model.state.iter().filter_map(|noun| frame::Silence::of(noun, setting)).collect(),
        quoted: FxHashMap::default(),
        specification: Specification::default(),
        sections: Vec::new(),
        origins: Vec::new(),
        notes: Notes { assumptions: model.assumptions.clone(), warnings: Vec::new() },
    };
    builder.state = builder.fresh("State");
    let (start, seen) =
        rayon::join(|| init::start(setting), || extent::Extents::seen_in(operations));
    let extents = seen.completed(setting, &start);
    builder.types();
    builder.constants(&extents);
    let scope = builder.state_schema(&extents);
    builder.init(&start);
    builder.properties();
    builder.scope(scope);
    builder.operations(operations, &extents);
    builder
}

/// Each scenario once, in file order.
fn distinct<'h>(headings: impl IntoIterator<Item = &'h Arc<Heading>>) -> Arc<[Arc<Heading>]> {
    headings
        .into_iter()
        .sorted_by_key(|heading| heading.span)
        .dedup_by(|one, other| one.span == other.span)
        .cloned()
        .collect()
}

impl Builder<'_> {
    /// The name, numbered if that is what it takes to be new.
    fn fresh(&mut self, wanted: &str) -> Name {
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let mut names =
            std::iter::once(wanted.to_owned()).chain(numbered).filter(|name| !is_reserved(name));
        names
            .find_map(|name| Some(Name::new(&name)).filter(|name| self.taken.insert(*name)))
            .unwrap_or(self.state)
    }

    /// The state schema as a declaration, such as `\Delta State` or `State'`.
    fn include_state(&self, prefix: &str, decoration: &str) -> Declaration {
        Declaration::include(format!("{prefix} {}", self.state).trim_start(), decoration)
    }

    fn push(
        &mut self,
        kind: SectionKind,
        paragraphs: Vec<Paragraph>,
        scenarios: Arc<[Arc<Heading>]>,
    ) {
        if paragraphs.is_empty() {
            return;
        }
        let first = self.specification.paragraphs.len();
        self.specification.paragraphs.extend(paragraphs);
        let block = Block { paragraphs: first..self.specification.paragraphs.len(), scenarios };
        match self.sections.last_mut().filter(|section| section.kind == kind) {
            Some(section) => section.blocks.push(block),
            None => self.sections.push(Section { kind, blocks: vec![block] }),
        }
    }

    /// The step that would state a predicate.
    fn step(&self, keyword: &str, predicate: &Term, operation: Option<Name>) -> String {
        format!("{keyword} {}", self.wording.step(predicate, operation))
    }

    /// A tagged scenario that would state the predicate.
    fn declaration_step(&self, tag: &str, predicate: &Term, operation: Option<Name>) -> String {
        let step = self.step("*", predicate, operation).replace('\n', "\n  ");
        format!("@{tag}\nScenario: {}\n  {step}", capitalised(tag))
    }

    fn worded(&self, predicate: &Term, operation: Option<Name>) -> String {
        self.wording.reading(predicate, operation)
    }

    fn origin(
        &mut self,
        site: &Site,
        term: Term,
        basis: Basis,
        steps: Vec<Span>,
    ) -> Option<OriginId> {
        let (kind, assumption) = match basis {
            Basis::Stated => (OriginKind::Stated, None),
            Basis::Frame => (OriginKind::Frame, None),
            Basis::Assumed(at) => (OriginKind::Inferred, Some(at)),
        };
        let Site { schema, operation, scenarios } = site.clone();
        self.origins.push(Origin { kind, schema, operation, term, scenarios, steps, assumption });
        Some(OriginId(self.origins.len() as u32 - 1))
    }

    fn line(&mut self, site: &Site, term: Term, basis: Basis, steps: Vec<Span>) -> Line {
        let entry = self.quoted.entry(term);
        let term = entry.key().clone();
        let formula = entry.or_insert_with_key(quote).clone();
        Line { formula, origin: self.origin(site, term, basis, steps) }
    }

    fn declare(
        &mut self,
        site: &Site,
        variable: &Variable,
        set: Term,
        basis: Basis,
        step: Span,
    ) -> Declaration {
        let formula = quote(&set);
        let site = Site { scenarios: Arc::default(), ..*site };
        let origin =
            self.origin(&site, Term::op(Op::In, [variable.term(), set]), basis, vec![step]);
        Declaration::variable(variable.name, formula, origin)
    }
}
