//! Measures how often drafting sees a rule in noise, and how often it sees none in a real tariff.
//!
//! `cargo run --release --example bench_chance`

use anyhow::Result;
use fastrand::Rng;
use gherkinz::input::Settings;
use gherkinz::{Document, Loaded};
use itertools::Itertools;
use rayon::prelude::*;

const TABLES: u64 = 200;

/// The points before, the amount, and the points that it earns.
type Row = [i64; 3];

fn main() -> Result<()> {
    println!("| Examples | Drafted as a rule |\n|---|---|");
    for rows in [3, 4, 6, 8] {
        report(&format!("{rows} rows of noise"), |rng| noise(rows, rng))?;
    }
    for (bands, rows) in [(2, 2), (4, 2), (3, 3)] {
        report(&format!("{bands} real bands of {rows} rows"), |rng| tariff(bands, rows, rng))?;
    }
    Ok(())
}

fn report(title: &str, table: impl Fn(&mut Rng) -> Vec<Row> + Sync) -> Result<()> {
    let verdicts =
        (0..TABLES).into_par_iter().map(|seed| is_rule(&table(&mut Rng::with_seed(seed))));
    let rules = verdicts.collect::<Result<Vec<_>>>()?.into_iter().filter(|it| *it).count();
    println!("| {title} | {rules} of {TABLES} |");
    Ok(())
}

fn noise(rows: usize, rng: &mut Rng) -> Vec<Row> {
    let amounts = rng.choose_multiple(1..=60, rows);
    let row = |amount| [rng.i64(0..=20) * [1, 10][rng.usize(..2)], amount, rng.i64(0..=30)];
    amounts.into_iter().map(row).collect()
}

/// Each band of 1,000 has a flat rate, a percentage or a factor.
fn tariff(bands: i64, rows: usize, rng: &mut Rng) -> Vec<Row> {
    let mut table = Vec::new();
    for band in 0..bands {
        let number = [2, 5, 10, 12, 15, 20, 25, 40][rng.usize(..8)];
        let (flat, percent) = [(number, 0), (0, number), (0, 100 * rng.i64(1..=5))][rng.usize(..3)];
        for step in rng.choose_multiple(5..=50, rows) {
            let amount = 1000 * band + 20 * step;
            table.push([rng.i64(0..=120), amount, flat + amount * percent / 100]);
        }
    }
    table
}

/// Where no rule is found, the draft keeps the examples and warns.
fn is_rule(rows: &[Row]) -> Result<bool> {
    let rows =
        rows.iter().map(|[had, amount, earned]| format!("| {had} | {amount} | {} |", had + earned));
    let feature = format!(
        "Feature: Points\nScenario Outline: Earning\nGiven the points are <before>\n\
         When the customer spends <amount>\nThen the points should be <after>\n\
         Examples:\n| before | amount | after |\n{}\n",
        rows.format("\n")
    );
    let documents = vec![Document::new("points.feature", &feature)];
    Ok(Loaded::from_documents(documents, &Settings::default())?.warnings.is_empty())
}
