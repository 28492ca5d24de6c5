//! The step language, as text in and text out.
//!
//! Each `text` block of the reference and of the files here is a feature, with the reading of each
//! step after an arrow. A block with no error must also draft, and bind to the Z that it gives.

#![cfg(test)]

#[path = "../common/mod.rs"]
mod common;
mod properties;

use std::fmt::Write;

use gherkinz::input::{Parsed, Settings};
use gherkinz::{Document, DocumentFormat};
use gherkinz_bind::{Options, Status};
use pretty_assertions::assert_eq;

const ARROW: &str = " → ";

#[test]
fn the_reference_is_true() {
    check_blocks(include_str!("../../docs/language.md"));
}

#[test]
fn values_rules_and_errors() {
    check_blocks(include_str!("rules.md"));
}

#[test]
fn collections() {
    check_blocks(include_str!("collections.md"));
}

#[test]
fn everyday_english() {
    check_blocks(include_str!("everyday.md"));
}

fn check_blocks(markdown: &str) {
    let blocks: Vec<&str> =
        markdown.split("```text\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!blocks.is_empty());
    blocks.into_iter().for_each(check_block);
}

fn check_block(block: &str) {
    let has_heading = ["Scenario", "Background", "@"].iter().any(|start| block.starts_with(start));
    let mut feature =
        format!("Feature: Example\n{}", if has_heading { "" } else { "Scenario: Example\n" });
    let mut expected = Vec::new();
    for line in block.lines() {
        let (step, reading) = line.split_once(ARROW).unwrap_or((line, ""));
        writeln!(feature, "{}", step.trim_end()).unwrap();
        expected
            .extend((!reading.is_empty()).then(|| (feature.lines().count(), reading.to_owned())));
    }
    let parsed = parse(&feature);
    let bound = parsed.bind(Options { readings: true, ..Options::default() });
    let readings = bound.readings.iter().map(|step| {
        let mark = if step.status == Status::Error { "error: " } else { "" };
        (parsed.sources.line(step.span), format!("{mark}{}", step.reading))
    });
    assert_eq!(readings.collect::<Vec<_>>(), expected, "in\n{block}");
    if bound.diagnostics.is_empty() {
        assert_binds_to_its_draft(&feature);
    }
}

fn parse(feature: &str) -> Parsed {
    Parsed::new(vec![Document::new("example.feature", feature)], &Settings::default()).unwrap()
}

/// The scenarios mean the same when their names come from the printed Z.
fn assert_binds_to_its_draft(feature: &str) {
    let tex =
        gherkinz::generate(vec![Document::new("example.feature", feature)], DocumentFormat::Tex);
    let tex = tex.unwrap_or_else(|error| panic!("{error:#}\nin\n{feature}"));
    common::replayed(feature, &tex);
}

#[test]
fn a_specification_keeps_its_units() {
    let cents = "Feature: F\nScenario: S\nGiven the balance is $10.50\nWhen I pay $3\nThen the balance should be $7.50\n";
    let tex =
        gherkinz::generate(vec![Document::new("f.feature", cents)], DocumentFormat::Tex).unwrap();
    let read = |step: &str| {
        let feature = format!("Feature: F\nScenario: S\nGiven {step}\nWhen I pay $2\n");
        let written =
            parse(&feature).with_specification(Document::new("f.tex", tex.clone())).unwrap();
        let options = Options {
            specification: Some(written.machine()),
            units: &written.units(),
            readings: true,
        };
        written.parsed.bind(options).readings.remove(0).reading
    };
    assert_eq!(read("the balance is $12"), "balance = 1200");
    assert_eq!(
        read("the balance is $0.125"),
        "this number is too large or too fine for the unit that it is counted in"
    );
    assert_eq!(read("the balance is 12 EUR"), "`EUR` and `$` do not convert into each other");
    assert_eq!(read("the fund is $12"), "the specification has no variable for `fund`");
}

#[test]
fn a_vocabulary_makes_another_dialect_usable() {
    let folder = common::Scratch::new();
    folder.write(
        "gherkinz.toml",
        r#"
        [vocabulary.steps]
        "le solde est de {int} euro(s)" = "the balance is {1} EUR"
        "je retire {int} euro(s)" = "I withdraw {1} EUR"
        "le retrait est refusé" = "it should be refused"
        "#,
    );
    folder.write(
        "compte.feature",
        "# language: fr
        Fonctionnalité: Compte
          Scénario: Retrait
            Soit le solde est de 10 euros
            Quand je retire 4 euros
            Alors le solde est de 6 euros
          Scénario: Découvert
            Soit le solde est de 1 euro
            Quand je retire 2 euros
            Alors le retrait est refusé
        ",
    );
    folder
        .run("generate compte.feature --format text")
        .exits(0)
        .prints("balance' = balance - amount?")
        .prints("amount? > balance");
}
