//! One self-contained page: each schema beside its English reading and its scenarios.

mod diagram;
mod effects;
mod excerpt;

use askama::Template;
use gherkinz_bind::wording::Wording;
use gherkinz_draft::{Draft, SectionKind};
use gherkinz_z::{Name, Notation, OriginId, print_name};
use itertools::Itertools;

use self::diagram::Picture;
use self::effects::Effects;
use self::excerpt::{Excerpt, Excerpts};
use super::boxes::Line;
use super::glossary::{self, Entry};
use super::page::{self, Block, Page};
use crate::input::{Drafted, Loaded};

/// Words that Z sets upright; all other names are in italics.
const UPRIGHT: [&str; 11] =
    ["if", "then", "else", "div", "mod", "dom", "ran", "seq", "iseq", "id", "let"];

#[derive(Template)]
#[template(path = "html/specification.html")]
pub struct HtmlPage<'a> {
    page: Page<'a>,
    draft: &'a Draft,
    /// For each block of each section.
    companions: Vec<Vec<Companion<'a>>>,
    effects: Effects,
    picture: Option<Picture>,
    glossary: Vec<Entry>,
}

/// What stands beside a block's boxes.
struct Companion<'a> {
    /// In English: what must hold, then what results. Only an operation has the second.
    readings: Vec<(&'static str, Vec<Sentence>)>,
    excerpts: Vec<Excerpt<'a>>,
}

struct Sentence {
    text: String,
    origin: Option<OriginId>,
    inferred: bool,
}

impl<'a> HtmlPage<'a> {
    pub fn new(loaded: &'a Loaded, drafted: &'a Drafted) -> Self {
        let page = Page::new(loaded, drafted, Notation::Unicode);
        let (draft, wording) = (&drafted.draft, loaded.wording());
        let excerpts = Excerpts::new(&loaded.parsed);
        let companions = page.sections.iter().zip(&draft.sections).map(|(shown, section)| {
            let blocks = shown.blocks.iter().zip(&section.blocks);
            let companion = |(shown, block): (&Block, &gherkinz_draft::Block)| {
                let origins = shown.lines().filter_map(|it| it.origin);
                Companion {
                    readings: readings(shown, section.kind, draft, &wording),
                    excerpts: excerpts
                        .of(&block.scenarios, origins.map(|id| (id, draft.origin(id)))),
                }
            };
            blocks.map(companion).collect()
        });
        Self {
            companions: companions.collect(),
            page,
            draft,
            effects: Effects::of(&draft.machine),
            picture: diagram::picture(&draft.machine, &loaded.bounds),
            glossary: glossary::entries(&drafted.model, draft),
        }
    }

    /// The number of the assumption behind an inferred line.
    fn assumption(&self, line: &Line) -> Option<usize> {
        Some(self.draft.origin(line.origin?).assumption? + 1)
    }
}

fn readings(
    block: &Block,
    section: SectionKind,
    draft: &Draft,
    wording: &Wording,
) -> Vec<(&'static str, Vec<Sentence>)> {
    let operation = if let SectionKind::Operation(name) = section { Some(name) } else { None };
    let is_result = |name: Name| name.is_primed() || name.is_output();
    let (mut conditions, mut results) = (Vec::new(), Vec::new());
    for line in block.lines() {
        let Some(term) = line.origin.map(|id| &draft.origin(id).term) else {
            if line.one_line().starts_with('Ξ') {
                results.push(Sentence {
                    text: "nothing changes".into(),
                    origin: None,
                    inferred: false,
                });
            }
            continue;
        };
        let term = match section {
            SectionKind::Init => term.rename(&Name::unprimed),
            _ => term.clone(),
        };
        let text = wording.reading(&term, operation);
        let list = if operation.is_some() && term.mentions(&is_result) {
            &mut results
        } else {
            &mut conditions
        };
        list.push(Sentence { text, origin: line.origin, inferred: line.inferred });
    }
    let opening = match section {
        SectionKind::Operation(_) => "When",
        SectionKind::Init => "At first",
        SectionKind::Properties => "Claimed",
        SectionKind::Scope => "Searched while",
        SectionKind::Types | SectionKind::Constants | SectionKind::State => "Always",
    };
    let lists = [(opening, conditions), ("Then", results)];
    lists.into_iter().filter(|(_, sentences)| !sentences.is_empty()).collect()
}

/// A row of Z in pieces, each with whether it is a name.
fn typeset(row: &str) -> Vec<(bool, String)> {
    let mut in_name = false;
    let runs = row.chars().chunk_by(|&c| {
        in_name = c.is_ascii_alphabetic() || (in_name && (c.is_ascii_digit() || c == '_'));
        in_name
    });
    let pieces = runs.into_iter().map(|(is_word, run)| {
        let text: String = run.map(|c| if c == '\'' { '′' } else { c }).collect();
        (is_word && !UPRIGHT.contains(&text.as_str()), text)
    });
    pieces.collect()
}

fn name(name: Name) -> String {
    print_name(name, Notation::Unicode).into_owned()
}
