//! How many slips in a specification the derived tests catch, beside the model's own scenarios.
//!
//! `cargo run --release --example bench_mutation [--survivors] [MODEL…]`
//!
//! With no model, it takes those of `gherkinz.toml` and `tests/models/*.tex`. The tests are written
//! as Gherkin, read back, and verified against each mutant.

mod mutants;

use std::path::{Path, PathBuf};

use anyhow::ensure;
use gherkinz::analysis::derive::Options;
use gherkinz::analysis::verify::verify;
use gherkinz::engine::replay::{Verdict, definedness};
use gherkinz::engine::{Query, World, solve};
use gherkinz::input::{Config, Parsed, Selection};
use gherkinz::render::suite::{Suite, search_limits};
use gherkinz::z::{Machine, Operation, Term};
use gherkinz::{Document, Loaded};
use gherkinz_bind::Model;
use itertools::Itertools;
use mutants::{KINDS, Mutant};
use rayon::prelude::*;

/// What became of a mutant that changes behaviour.
struct Fate {
    kind: &'static str,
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
    let changes =
        mutants.par_iter().map(|it| changes_behaviour(loaded.machine(), it, &suite.world));
    let changes: Vec<Option<bool>> = changes.collect();
    let changing = mutants
        .iter()
        .zip(&changes)
        .filter(|(_, it)| **it == Some(true))
        .map(|(it, _)| it)
        .collect_vec();
    let fate = |mutant: &&Mutant| Fate {
        kind: mutant.kind,
        by_derived: derived.catches(mutant),
        by_own: own.as_ref().map(|own| own.catches(mutant)),
    };
    let fates: Vec<Fate> = changing.par_iter().map(fate).collect();
    let undecided = changes.iter().filter(|it| it.is_none()).count();
    let (name, tests) = (&selection.name, derived.verdicts.len());
    println!("{name:32} {tests:6} {:8} {undecided:10} {}", mutants.len(), score(fates.iter()));
    for (mutant, _) in
        changing.iter().zip(&fates).filter(|(_, it)| show_survivors && !it.by_derived)
    {
        println!("    survived: {}", mutant.description);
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

/// Whether one machine has a step that the other lacks, from a state that is valid in both.
fn changes_behaviour(machine: &Machine, mutant: &Mutant, world: &World) -> Option<bool> {
    let constants =
        machine.constants.variables.iter().filter(|it| world.constants.get(it.name).is_none());
    let constants = constants.cloned().collect_vec();
    let valid =
        machine.constants.terms().chain(machine.state.terms()).chain(mutant.machine.state.terms());
    let valid = valid.unique().collect_vec();
    let mut is_decided = true;
    let mut has_more = |one: &Operation, other: &Operation| {
        let allowed = other.predicate();
        let lacked = Term::and(definedness(&allowed).into_iter().chain([allowed])).negated();
        one.cases.iter().any(|case| {
            let conjuncts = valid.iter().cloned().chain(case.terms()).chain([lacked.clone()]);
            let answer = solve(
                world,
                &Query::new([&constants[..], &case.variables].concat(), conjuncts.collect()),
            );
            is_decided &= answer.is_unsatisfiable();
            !answer.solutions.is_empty()
        })
    };
    let mut pairs = machine.operations.iter().zip(&mutant.machine.operations);
    let differs = pairs.any(|(old, new)| {
        old.predicate() != new.predicate() && (has_more(old, new) || has_more(new, old))
    });
    (differs || is_decided).then_some(differs)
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
