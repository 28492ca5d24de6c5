//! One self-contained page: each schema beside its English reading and its scenarios.

mod diagram;
mod effects;
mod english;
mod excerpt;

use askama::Template;
use gherkinz_draft::Draft;
use gherkinz_z::Notation;
use itertools::Itertools;

use self::diagram::Picture;
use self::effects::Effects;
use self::english::{Sentence, readings};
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
    readings: Vec<(&'static str, Vec<Sentence>)>,
    excerpts: Vec<Excerpt<'a>>,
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

/// A row of Z in pieces, each with whether it is a name.
fn typeset(row: &str) -> Vec<(bool, String)> {
    let mut in_name = false;
    let runs = row.chars().chunk_by(|&c| {
        in_name = c.is_ascii_alphabetic() || (in_name && (c.is_ascii_digit() || c == '_'));
        in_name
    });
    let pieces = runs.into_iter().map(|(is_word, run)| {
        let text: String = run
            .map(|c| match c {
                '\'' => '′',
                '-' => '−',
                _ => c,
            })
            .collect();
        (is_word && !UPRIGHT.contains(&text.as_str()), text)
    });
    pieces.collect()
}
