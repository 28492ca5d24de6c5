//! Says how much of a folder of feature files is understood, taking each file as a model of its own.
//!
//! `cargo run --example survey_features -- FOLDER [FILE…]` surveys the files named, or else all.

use std::path::{Path, PathBuf};

use anyhow::Context;
use gherkinz::input::{Parsed, Settings};
use gherkinz::{Document, threads};
use gherkinz_bind::{Options, Status};
use itertools::Itertools;

#[derive(Default)]
struct Tally {
    understood: usize,
    named_facts: usize,
    errors: usize,
}

fn main() -> anyhow::Result<()> {
    let mut args = std::env::args_os().skip(1).map(PathBuf::from);
    let folder = args.next().context("give a folder of feature files")?;
    let mut files: Vec<PathBuf> = args.map(|name| folder.join(name)).collect();
    if files.is_empty() {
        files = folder.read_dir()?.map_ok(|entry| entry.path()).try_collect()?;
        files.retain(|path| path.extension().is_some_and(|extension| extension == "feature"));
    }
    files.sort();
    let (mut total, mut drafted) = (Tally::default(), 0);
    println!("understood  named facts  errors  drafts  file");
    for file in &files {
        let (tally, drafts) = threads::run(None, || survey(file))??;
        let Tally { understood, named_facts, errors } = tally;
        let name = file.strip_prefix(&folder)?.display();
        let answer = if drafts { "yes" } else { "no" };
        println!("{understood:>10}  {named_facts:>11}  {errors:>6}  {answer:>6}  {name}");
        total.understood += understood;
        total.named_facts += named_facts;
        total.errors += errors;
        drafted += usize::from(drafts);
    }
    let steps = total.understood + total.named_facts + total.errors;
    let share = 100.0 * total.understood as f64 / steps.max(1) as f64;
    println!("\n{} of {steps} steps understood ({share:.1}%)", total.understood);
    println!("{} named facts, {} errors", total.named_facts, total.errors);
    println!("{drafted} of {} files draft whole", files.len());
    Ok(())
}

/// Counts each step once, as it stands in the file. A step of an outline is as good as its worst row.
fn survey(file: &Path) -> anyhow::Result<(Tally, bool)> {
    let parsed = Parsed::new(vec![Document::read(file)?], &Settings::default())?;
    let readings = parsed.bind(Options { readings: true, ..Options::default() }).readings;
    let mut tally = Tally::default();
    for rows in readings.iter().map(|step| (step.span, step.status)).into_group_map().values() {
        if rows.contains(&Status::Error) {
            tally.errors += 1;
        } else if rows.contains(&Status::NamedFact) {
            tally.named_facts += 1;
        } else {
            tally.understood += 1;
        }
    }
    Ok((tally, parsed.load().is_ok()))
}
