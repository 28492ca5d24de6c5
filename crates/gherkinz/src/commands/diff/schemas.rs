//! The paragraphs of Z that differ, as a diff of their Unicode boxes.

use std::collections::BTreeMap;

use gherkinz_z::tree::Paragraph;
use itertools::Itertools;
use serde::Serialize;
use similar::TextDiff;

use crate::input::Loaded;
use crate::notation::plain;
use crate::render::boxes;

/// Unchanged lines shown around a change. Most boxes are shown whole.
const CONTEXT: usize = 12;

#[derive(Serialize)]
pub struct SchemaDiff {
    pub name: String,
    pub status: &'static str,
    pub diff: String,
}

/// In the order of the new version, and then those that are gone.
pub fn changed(versions: [Option<&Loaded>; 2]) -> Vec<SchemaDiff> {
    let [old, new] = versions.map(|it| it.map_or(&[][..], |loaded| &loaded.tree().paragraphs));
    let names = new.iter().chain(old).map(name).unique();
    let [old, new] = [old, new].map(|paragraphs| {
        let mut texts: BTreeMap<String, String> = BTreeMap::new();
        for paragraph in paragraphs {
            *texts.entry(name(paragraph)).or_default() += &(boxes::unicode(paragraph) + "\n");
        }
        texts
    });
    let diff = |name: String| {
        let [old, new] = [&old, &new].map(|texts| texts.get(&name).map_or("", String::as_str));
        let status = match (old, new) {
            _ if old == new => return None,
            ("", _) => "added",
            (_, "") => "removed",
            _ => "changed",
        };
        Some(SchemaDiff { name, status, diff: lines(old, new) })
    };
    names.filter_map(diff).collect()
}

/// Paragraphs with no name of their own are compared with others of their kind.
fn name(paragraph: &Paragraph) -> String {
    match (paragraph.name(), paragraph) {
        (Some(name), _) => plain(name),
        (None, Paragraph::GivenSets(_)) => "given sets".to_owned(),
        (None, Paragraph::Axioms { .. } | Paragraph::Constraint(_)) => {
            "global constants".to_owned()
        }
        (None, _) => "conjectures and directives".to_owned(),
    }
}

fn lines(old: &str, new: &str) -> String {
    let diff = TextDiff::from_lines(old, new);
    let mut hunks = diff.grouped_ops(CONTEXT).into_iter().map(|hunk| {
        let changes = hunk.iter().flat_map(|op| diff.iter_changes(op));
        changes.map(|change| format!("{} {}", change.tag(), change.value())).join("")
    });
    hunks.join("  ⋮\n")
}
