//! Times the state search, and SPIN on the same bank.
//!
//! `cargo run --release -p gherkinz-engine --example bench_search`
//!
//! Needs GNU `time`, `spin` and `gcc`. Each search is a process of its own, so that its peak
//! memory can be measured. Given a model's name and a number of threads, it runs that one search.

use std::error::Error;
use std::path::Path;
use std::process::Command;

use gherkinz_diagnostic::Sources;
use gherkinz_engine::explore::{Options, explore};
use gherkinz_engine::{Bounds, World};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const BANK: &str = include_str!("../../../tests/models/bank.tex");
const BANK_FOR_SPIN: &str = include_str!("../../../tests/models/bank.pml");
const RUNS: usize = 3;

fn main() -> Outcome {
    if let [_, model, threads] = &std::env::args().collect::<Vec<_>>()[..] {
        return search(model, threads.parse()?);
    }
    println!("model   searcher     states  transitions  wall s   CPU s      MB  states/CPU s");
    let folder = tempfile::tempdir()?;
    build_verifier(folder.path())?;
    let pan = folder.path().join("pan");
    report("bank", "SPIN", &pan, &["-n", "-w23", "-m5000000"])?;
    for model in ["bank", "plant", "shares"] {
        report(model, "1 thread", &std::env::current_exe()?, &[model, "1"])?;
        report(model, "2 threads", &std::env::current_exe()?, &[model, "2"])?;
    }
    Ok(())
}

fn search(model: &str, threads: usize) -> Outcome {
    let large_bank = BANK
        .replace("creditLimit = 21", "creditLimit = 20001")
        .replace("dailyLimit = 6", "dailyLimit = 101");
    let (text, set_size, max_states) = match model {
        "bank" => (&large_bank[..], 2, None),
        "plant" => (include_str!("models/plant.tex"), 3, Some(3_000_000)),
        "shares" => (include_str!("models/shares.tex"), 3, None),
        _ => return Err("the models are bank, plant and shares".into()),
    };
    let mut sources = Sources::default();
    let file = sources.add(model, text);
    let machine = gherkinz_z::read(&sources, file)
        .and_then(|tree| gherkinz_z::elaborate(&tree))
        .map_err(|errors| format!("{errors:?}"))?;
    let worlds = World::all(&machine, &Bounds { set_size, ..Bounds::default() }, 1)?.worlds;
    let found = explore(&machine, &worlds, &Options { threads, max_states, ..Options::default() });
    if let Some(finding) = found.findings.first() {
        return Err(format!("{finding:?}").into());
    }
    // In SPIN's words, so that one reader serves for both.
    println!("{} states, stored\n{} transitions", found.states, found.transitions);
    Ok(())
}

fn build_verifier(folder: &Path) -> Outcome {
    std::fs::write(folder.join("bank.pml"), BANK_FOR_SPIN)?;
    run(Command::new("spin")
        .args(["-DCL=20001", "-DOL=101", "-a", "bank.pml"])
        .current_dir(folder))?;
    let flags = ["-O2", "-DSAFETY", "-DNOREDUCE", "-DNOFAIR", "-DMEMLIM=6000"];
    run(Command::new("gcc").args(flags).args(["-o", "pan", "pan.c"]).current_dir(folder))?;
    Ok(())
}

/// Prints the quickest of several runs.
fn report(model: &str, searcher: &str, program: &Path, arguments: &[&str]) -> Outcome {
    let (mut wall, mut cpu, mut megabytes) = (f64::MAX, f64::MAX, 0.0);
    let mut printed = String::new();
    for _ in 0..RUNS {
        let figures;
        (printed, figures) =
            run(Command::new("time").args(["-f", "%e %U %S %M"]).arg(program).args(arguments))?;
        let figures: Vec<f64> =
            figures.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        wall = wall.min(figures[0]);
        cpu = cpu.min(figures[1] + figures[2]);
        megabytes = figures[3] / 1024.0;
    }
    let count = |label: &str| -> Outcome<f64> {
        let line = printed.lines().find_map(|line| line.split_once(label));
        Ok(line.ok_or("a count is missing")?.0.trim().parse()?)
    };
    let (states, transitions) = (count(" states, stored")?, count(" transitions")?);
    let rate = states / cpu;
    println!(
        "{model:7} {searcher:9} {states:9} {transitions:12} {wall:7.2} {cpu:7.2} {megabytes:7.0} {rate:13.0}"
    );
    Ok(())
}

/// The command's standard output and standard error.
fn run(command: &mut Command) -> Outcome<(String, String)> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    let (printed, errors) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    if output.status.success() {
        Ok((printed, errors))
    } else {
        Err(format!("{command:?}: {errors}").into())
    }
}
