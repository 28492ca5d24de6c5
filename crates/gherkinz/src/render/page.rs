//! What every kind of document says about a draft.
//!
//! Nothing here counts scenarios or cites a line, so a small edit makes a small difference.

use std::sync::Arc;

use gherkinz_bind::{Assumption, FeatureSummary, Heading};
use gherkinz_diagnostic::{Severity, Span};
use gherkinz_draft::{OriginKind, SectionKind};
use gherkinz_z::Notation;
use itertools::Itertools;
use rayon::prelude::*;

use super::boxes::{Line, ZBox};
use super::glossary::{self, Note};
use super::prob;
use crate::input::{Drafted, Loaded, Parsed};
use crate::report::clipped;

pub const LEFT_OUT: &str = "This specification is incomplete. It says nothing about the following, which could not be read.";

pub const CHECKING: &str = "With FILE as the name of this file, the first command checks its types. \
    The second model checks it in ProB, with limits raised to cover every input and initial state.";

pub struct Page<'a> {
    pub title: String,
    pub features: Vec<Feature>,
    pub left_out: Vec<Citation>,
    pub sections: Vec<Section>,
    pub assumptions: &'a [Assumption],
    pub prob_options: String,
}

pub struct Feature {
    pub title: String,
    pub file: String,
    /// Its paragraphs, each on one line.
    pub description: Vec<String>,
}

pub struct Section {
    pub title: String,
    pub introduction: &'static str,
    pub blocks: Vec<Block>,
    pub notes: Vec<Note>,
}

pub struct Block {
    pub boxes: Vec<ZBox>,
    /// The boxes as one text.
    pub printed: String,
    pub scenarios: Vec<Citation>,
}

pub struct Citation {
    pub title: String,
    /// Its file and tags.
    pub source: String,
}

impl<'a> Page<'a> {
    pub fn new(loaded: &'a Loaded, drafted: &'a Drafted, notation: Notation) -> Self {
        let mut features =
            drafted.model.features.iter().map(|f| Feature::new(loaded, f)).collect_vec();
        let title = match (&loaded.parsed.settings.title, &features[..]) {
            (Some(title), _) | (None, [Feature { title, .. }]) => one_line(title),
            (None, _) => "Specification".to_owned(),
        };
        for feature in features.iter_mut().filter(|feature| feature.title == title) {
            feature.title = "Feature".to_owned();
        }
        let section = |section| Section::new(loaded, drafted, section, notation);
        let (sections, prob_options) = rayon::join(
            || drafted.draft.sections.par_iter().map(section).collect(),
            || prob::options(&drafted.draft.machine, &loaded.bounds),
        );
        Self {
            title,
            features,
            left_out: left_out(loaded, &drafted.model.left_out),
            sections,
            assumptions: &drafted.draft.assumptions,
            prob_options,
        }
    }

    pub fn legend(&self) -> &'static str {
        let mut blocks = self.sections.iter().flat_map(|section| &section.blocks);
        if blocks.any(|block| block.lines().any(|line| line.inferred)) {
            "Whatever is marked as inferred was generalised from examples, and needs review. The rest \
             is stated by a step, or leaves alone what no step mentions."
        } else {
            "Nothing here is inferred. Each predicate is stated by a step, or leaves alone what no \
             step mentions."
        }
    }

    pub fn assumptions_introduction(&self) -> &'static str {
        match self.assumptions {
            [] => "There are none.",
            _ => {
                "No step says the following. To confirm one, paste the text under it into your \
                  files; to correct it, edit that text first."
            }
        }
    }
}

impl Feature {
    fn new(loaded: &Loaded, summary: &FeatureSummary) -> Self {
        let lines = summary.description.lines().map(str::trim).collect_vec();
        let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
        Self {
            title: title_or(&summary.title, "Untitled feature"),
            file: loaded.parsed.citation(summary.file).to_owned(),
            description: paragraphs.map(|lines| lines.join(" ")).collect(),
        }
    }
}

impl Section {
    fn new(
        loaded: &Loaded,
        Drafted { model, draft }: &Drafted,
        section: &gherkinz_draft::Section,
        notation: Notation,
    ) -> Self {
        let is_inferred = |origin| draft.origin(origin).kind == OriginKind::Inferred;
        let blocks = section.blocks.iter().map(|block| {
            let paragraphs = draft.specification.paragraphs[block.paragraphs.clone()].iter();
            let boxes = paragraphs.map(|one| ZBox::new(one, notation, is_inferred)).collect_vec();
            let scenarios = block.scenarios.iter().map(|from| Citation::new(&loaded.parsed, from));
            Block { printed: printed(&boxes, notation), boxes, scenarios: scenarios.collect() }
        });
        let nouns = glossary::nouns(model, section.kind).into_iter();
        Self {
            title: section_title(section.kind),
            introduction: introduction(section.kind),
            blocks: blocks.collect(),
            notes: nouns.filter_map(|noun| Note::new(noun, notation)).collect(),
        }
    }
}

fn section_title(kind: SectionKind) -> String {
    match kind {
        SectionKind::Types => "Types".into(),
        SectionKind::Constants => "Constants".into(),
        SectionKind::State => "State".into(),
        SectionKind::Init => "Initial state".into(),
        SectionKind::Properties => "Properties".into(),
        SectionKind::Scope => "Scope".into(),
        SectionKind::Operation(name) => {
            format!("Operation {}", name.shown())
        }
    }
}

fn introduction(kind: SectionKind) -> &'static str {
    match kind {
        SectionKind::State => "No operation can lead to a state that this schema rules out.",
        SectionKind::Properties => {
            "These restrict nothing. They are claims about the operations, for a checker to test."
        }
        SectionKind::Scope => {
            "A model checker goes no further from a state outside this schema. It bounds the \
             search, and is no part of the behaviour."
        }
        SectionKind::Types
        | SectionKind::Constants
        | SectionKind::Init
        | SectionKind::Operation(_) => "",
    }
}

impl Block {
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.boxes.iter().flat_map(ZBox::lines)
    }
}

fn printed(boxes: &[ZBox], notation: Notation) -> String {
    match notation {
        Notation::Latex => {
            // Neighbours with no box share one environment, and so stand closer.
            let environments = boxes.iter().map(ZBox::latex).join("\n");
            environments.replace("\\end{zed}\n\\begin{zed}", "\\also")
        }
        Notation::Unicode => boxes.iter().map(ZBox::unicode).join("\n\n"),
    }
}

impl Citation {
    pub fn new(parsed: &Parsed, heading: &Heading) -> Self {
        let tags = heading.tags.iter().flat_map(|tag| [", @", tag]);
        Self {
            title: title_or(&heading.title, "Untitled scenario"),
            source: [parsed.citation(heading.span.file)].into_iter().chain(tags).collect(),
        }
    }
}

/// The scenarios that were not read, and the files whose Gherkin hides we know not how many more.
fn left_out(loaded: &Loaded, scenarios: &[Arc<Heading>]) -> Vec<Citation> {
    let row = |row: Span| loaded.sources().text(row).split_whitespace().join(" ");
    let scenarios = scenarios.iter().map(|heading| {
        let mut citation = Citation::new(&loaded.parsed, heading);
        citation.title.extend(heading.row.map(|at| format!(", the row {}", clipped(&row(at)))));
        citation
    });
    let errors =
        loaded.parsed.diagnostics.iter().filter(|found| found.severity > Severity::Warning);
    let files = errors.filter_map(|error| Some(error.span()?.file)).dedup().map(|file| Citation {
        title: "Text that is not valid Gherkin".to_owned(),
        source: loaded.parsed.citation(file).to_owned(),
    });
    scenarios.chain(files).collect()
}

fn title_or(title: &str, blank: &str) -> String {
    if title.trim().is_empty() { blank.to_owned() } else { one_line(title) }
}

fn one_line(title: &str) -> String {
    let is_spaced =
        title.split(' ').all(|word| !word.is_empty() && !word.contains(char::is_whitespace));
    if is_spaced { clipped(title) } else { clipped(&title.split_whitespace().join(" ")) }
}
