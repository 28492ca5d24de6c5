//! How many slips in a specification the derived tests catch, beside the model's own scenarios.
//!
//! `cargo run --release --example bench_mutation [--survivors] [MODEL…]`
//!
//! With no model, it takes those of `gherkinz.toml` and `tests/models/*.tex`. The tests are written
//! as Gherkin, read back, and verified against each mutant.

mod difference;
mod mutants;

use std::path::{Path, PathBuf};

use anyhow::ensure;
use difference::Difference;
use gherkinz::analysis::derive::Options;
use gherkinz::analysis::verify::verify;
use gherkinz::engine::replay::Verdict;
use gherkinz::input::{Config, Parsed, Selection};
use gherkinz::render::suite::{Suite, search_limits};

use gherkinz::{Document, Loaded};
use gherkinz_bind::Model;
use itertools::Itertools;
use mutants::{KINDS, Mutant};
use rayon::prelude::*;

/// What became of a mutant that changes behaviour.
struct Fate {
    kind: &'static str,
    /// Whether it does more than swap one way of refusing for the other.
    is_visible: bool,
    by_derived: bool,
    /// `None` where the model has no scenarios.
    by_own: Option<bool>,
}

fn main() -> anyhow::Result<()> {
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|it| it == "--survivors");
    gherkinz::threads::run(None, || {
        println!(
            "{:32} {:>6} {:>8} {:>10} {:>9} {:>17} {:>17}",
            "model", "tests", "mutants", "undecided", "changing", "derived", "own"
        );
        let mut fates = Vec::new();
        for model in models(&paths)? {
            fates.extend(measure(&model, !flags.is_empty())?);
        }
        for kind in KINDS {
            println!("{kind:59} {}", score(fates.iter().filter(|fate| fate.kind == kind)));
        }
        println!("{:59} {}", "all", score(fates.iter()));
        let visible = fates.iter().filter(|fate| fate.is_visible);
        println!("{:59} {}", "all but those that only refuse in another way", score(visible));
        let scripted = fates.iter().filter(|fate| fate.by_own.is_some());
        println!("{:59} {}", "models with scenarios", score(scripted));
        Ok(())
    })?
}

fn models(paths: &[String]) -> anyhow::Result<Vec<Selection>> {
    let mut paths = paths.iter().map(PathBuf::from).collect_vec();
    let mut models = Vec::new();
    if paths.is_empty() {
        models = Config::find(&[])?.select(&[], None)?;
        let files = std::fs::read_dir("tests/models")?.map_ok(|entry| entry.path());
        paths = files.filter_ok(|it| it.extension().is_some_and(|it| it == "tex")).try_collect()?;
        paths.sort();
    }
    for path in paths.chunks(1) {
        models.extend(Config::find(path)?.select(path, None)?);
    }
    Ok(models)
}

fn measure(selection: &Selection, show_survivors: bool) -> anyhow::Result<Vec<Fate>> {
    let loaded = selection.load()?;
    let suite = Suite::derive(&loaded, Options::default())?;
    let derived =
        Judge::new(&loaded, bound(&loaded, Document::new("derived.feature", suite.gherkin()?))?);
    let failing = derived.verdicts.iter().filter(|verdict| **verdict != Verdict::Pass).count();
    ensure!(failing == 0, "{failing} derived tests of {} fail on the model itself", selection.name);
    let own = own_scenarios(&loaded, &selection.paths[0])?.map(|model| Judge::new(&loaded, model));

    let mutants = mutants::all(loaded.machine(), &suite.world, &search_limits(&loaded));
    let outcome = loaded.drafted().and_then(|drafted| drafted.model.outcome.as_ref());
    let differ =
        |it: &Mutant| difference::between(loaded.machine(), &it.machine, &suite.world, outcome);
    let differences: Vec<Difference> = mutants.par_iter().map(differ).collect();
    let undecided = differences.iter().filter(|it| **it == Difference::Undecided).count();
    let changing =
        mutants.iter().zip(differences).filter(|(_, it)| *it > Difference::Undecided).collect_vec();
    let fate = |(mutant, difference): &(&Mutant, Difference)| Fate {
        kind: mutant.kind,
        is_visible: *difference == Difference::Visible,
        by_derived: derived.catches(mutant),
        by_own: own.as_ref().map(|own| own.catches(mutant)),
    };
    let fates: Vec<Fate> = changing.par_iter().map(fate).collect();
    let (name, tests) = (&selection.name, derived.verdicts.len());
    println!("{name:32} {tests:6} {:8} {undecided:10} {}", mutants.len(), score(fates.iter()));
    for ((mutant, _), fate) in
        changing.iter().zip(&fates).filter(|(_, it)| show_survivors && !it.by_derived)
    {
        let remark = if fate.is_visible { "" } else { " (another way to refuse)" };
        println!("    survived{remark}: {}", mutant.description);
    }
    Ok(fates)
}

/// A draft's own, or those of the feature file beside a `.tex` file.
fn own_scenarios(loaded: &Loaded, path: &Path) -> anyhow::Result<Option<Model>> {
    let beside = path.with_extension("feature");
    Ok(match loaded.drafted() {
        Some(drafted) => Some(drafted.model.clone()),
        None if beside.is_file() => Some(bound(loaded, Document::read(&beside)?)?),
        None => None,
    })
}

fn bound(loaded: &Loaded, document: Document) -> anyhow::Result<Model> {
    let parsed = Parsed::new(vec![document], &loaded.parsed.settings)?;
    let bound = parsed.bind(gherkinz_bind::Options {
        specification: Some(loaded.machine()),
        ..Default::default()
    });
    ensure!(
        bound.model.left_out.is_empty(),
        "some scenarios cannot be read: {:?}",
        bound.diagnostics.first()
    );
    Ok(bound.model)
}

/// Scenarios, with their verdicts on the true machine.
struct Judge<'a> {
    loaded: &'a Loaded,
    model: Model,
    verdicts: Vec<Verdict>,
}

impl<'a> Judge<'a> {
    fn new(loaded: &'a Loaded, model: Model) -> Self {
        let verified = verify(loaded.machine(), &loaded.bounds, &model);
        Self {
            loaded,
            model,
            verdicts: verified.scenarios.iter().map(|(_, it)| it.verdict).collect(),
        }
    }

    fn catches(&self, mutant: &Mutant) -> bool {
        let is_relevant = |at: &usize| {
            let calls = &self.model.scenarios[*at].script.calls;
            mutant.operation.is_none_or(|name| calls.iter().any(|call| call.operation == name))
        };
        let places = (0..self.verdicts.len()).filter(is_relevant).collect_vec();
        let scenarios = places.iter().map(|at| self.model.scenarios[*at].clone()).collect();
        let verified = verify(
            &mutant.machine,
            &self.loaded.bounds,
            &Model { scenarios, ..self.model.clone() },
        );
        let verdicts = verified.scenarios.iter().map(|(_, outcome)| outcome.verdict);
        verdicts.zip(places).any(|(new, at)| new != self.verdicts[at] && new != Verdict::Undecided)
    }
}

fn score<'a>(fates: impl Iterator<Item = &'a Fate>) -> String {
    let (derived, own): (Vec<_>, Vec<_>) = fates.map(|it| (it.by_derived, it.by_own)).unzip();
    let share = |caught: &[bool]| {
        let count = caught.iter().filter(|it| **it).count();
        match caught.len() {
            0 => "-".to_owned(),
            all => format!("{count}/{all} {:5.1}%", 100.0 * count as f64 / all as f64),
        }
    };
    let own = own.into_iter().flatten().collect_vec();
    format!("{:9} {:>17} {:>17}", derived.len(), share(&derived), share(&own))
}
