//! What holds of every model in `tests/cases` and `features`. A new fixture needs no new test.

use std::path::PathBuf;

use clap::ValueEnum;
use gherkinz::input::{Config, Selection};
use gherkinz::z::tree::Paragraph;
use gherkinz::{Document, DocumentFormat, Loaded, render};
use pretty_assertions::assert_eq;
use rayon::prelude::*;

use crate::common::{Run, Scratch, models_in, repository};
use crate::{HOSTILE, titled};

fn for_every_fixture(law: impl Fn(&Selection) + Sync) {
    let paths = [models_in("tests/cases"), models_in("features")].concat();
    assert!(!paths.is_empty());
    let obey = |path: &PathBuf| {
        let paths = std::slice::from_ref(path);
        law(&Config::find(paths).unwrap().select(paths, None).unwrap()[0]);
    };
    gherkinz::threads::run(None, || paths.par_iter().for_each(obey)).unwrap();
}

fn load(model: &Selection) -> Loaded {
    model.load().unwrap_or_else(|error| panic!("{} does not draft:\n{error:#}", model.name))
}

pub fn tex(loaded: &Loaded) -> String {
    render::document(loaded, DocumentFormat::Tex).unwrap()
}

pub fn assert_reads_back(loaded: &Loaded) {
    let text = tex(loaded);
    let read = gherkinz::load(vec![Document::new("draft.tex", &text)]).unwrap();
    assert!(read.tree() == loaded.tree(), "this reads back as another tree:\n{text}");
}

/// A file with no Z in it passes too, so every schema must also be listed.
pub fn assert_passes_fuzz(loaded: &Loaded) {
    let scratch = Scratch::new();
    let run = Run::of(scratch.write("a.tex", tex(loaded)).program("fuzz").args(["-t", "a.tex"]));
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""), "{}", tex(loaded));
    for paragraph in &loaded.tree().paragraphs {
        if let Paragraph::Schema { name, .. } | Paragraph::Definition { name, .. } = paragraph {
            assert!(run.stdout.contains(&format!("Schema {}\n", name.name)), "{}", run.stdout);
        }
    }
}

/// Gives LaTeX's log.
fn assert_compiles(loaded: &Loaded) -> String {
    let scratch = Scratch::new();
    let arguments = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "a.tex"];
    let run = Run::of(scratch.write("a.tex", tex(loaded)).program("pdflatex").args(arguments));
    run.exits(0).prints("Output written on a.pdf").stdout
}

#[test]
fn every_document_is_the_same_twice() {
    for_every_fixture(|model| {
        let (first, second) = (load(model), load(model));
        for &format in DocumentFormat::value_variants() {
            let document = |loaded| render::document(loaded, format).unwrap();
            assert_eq!(document(&first), document(&second), "{}", model.name);
        }
    });
}

#[test]
fn every_draft_reads_back_equal() {
    for_every_fixture(|model| assert_reads_back(&load(model)));
}

#[test]
#[ignore = "needs fuzz"]
fn every_draft_passes_fuzz() {
    for_every_fixture(|model| assert_passes_fuzz(&load(model)));
}

#[test]
#[ignore = "needs pdflatex"]
fn every_draft_fits_the_page_in_pdflatex() {
    for_every_fixture(|model| {
        let log = assert_compiles(&load(model));
        assert!(!log.contains(r"Overfull \hbox"), "{}:\n{log}", model.name);
    });
}

#[test]
fn every_example_has_a_current_specification() {
    let config = Config::read(&repository("gherkinz.toml")).unwrap();
    for path in models_in("features") {
        let written = |model: &Selection| model.output.is_some() && model.paths.contains(&path);
        assert!(config.models.iter().any(written), "gherkinz.toml has no output for {path:?}");
    }
    let mut command = Scratch::new().command(&["generate", "--check"]);
    Run::of(command.current_dir(repository(""))).exits(0);
}

/// Hostile titles, then lines too long for fuzz, then every character up to the arrows and more.
fn hostile_models() -> impl Iterator<Item = Loaded> {
    let ranges = [
        '\u{a1}'..='\u{24f}',
        '\u{2010}'..='\u{2027}',
        '\u{2030}'..='\u{22ff}',
        '\u{27e6}'..='\u{27ef}',
        '\u{2980}'..='\u{2a6f}',
    ];
    let large = ["\\".repeat(20_000), "語".repeat(9_000), ranges.into_iter().flatten().collect()];
    HOSTILE.map(String::from).into_iter().chain(large).map(|text| {
        gherkinz::load(vec![Document::new("100%_{a}#.feature", titled(&text))]).unwrap()
    })
}

#[test]
fn hostile_titles_add_no_z() {
    hostile_models().for_each(|loaded| assert_reads_back(&loaded));
}

#[test]
#[ignore = "needs fuzz"]
fn hostile_titles_pass_fuzz() {
    hostile_models().for_each(|loaded| assert_passes_fuzz(&loaded));
}

#[test]
#[ignore = "needs pdflatex"]
fn hostile_titles_pass_pdflatex() {
    hostile_models().par_bridge().for_each(|loaded| drop(assert_compiles(&loaded)));
}
