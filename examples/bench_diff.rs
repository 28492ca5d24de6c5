//! Times `gherkinz diff` on each example model:
//! `cargo build --release && cargo run --release --example bench_diff`.
//!
//! Each model is compared with every copy of itself that lacks one `And` step and still drafts.
//! An argument names another binary to time.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, ensure};
use itertools::Itertools;

fn main() -> anyhow::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let binary =
        std::env::args_os().nth(1).map_or(root.join("target/release/gherkinz"), PathBuf::from);
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join("changed.feature");
    let models: Vec<_> =
        root.join("features").read_dir()?.map_ok(|entry| entry.path()).try_collect()?;
    for model in models.iter().sorted() {
        let text = std::fs::read_to_string(model)?;
        let mut times = Vec::new();
        for left_out in text.lines().positions(|line| line.trim_start().starts_with("And ")) {
            let kept = text.lines().enumerate().filter(|(at, _)| *at != left_out);
            std::fs::write(&copy, kept.map(|(_, line)| line).join("\n"))?;
            let start = Instant::now();
            let output = (Command::new(&binary).arg("diff").args([model, &copy]).output())
                .with_context(|| format!("cannot run {}", binary.display()))?;
            ensure!(output.status.code() != Some(3), "undecided without line {}", left_out + 1);
            times.extend(output.status.success().then(|| start.elapsed()));
        }
        times.sort();
        let (median, slowest) =
            times.get(times.len() / 2).zip(times.last()).context("no copy drafts")?;
        let name = model.file_stem().unwrap_or_default().display();
        println!("{name}: {} changes, median {median:.0?}, slowest {slowest:.0?}", times.len());
    }
    Ok(())
}
