//! Compares the reader and type checker with fuzz, which must be on the `PATH`.
//!
//! `cargo run -p gherkinz-z --example compare_with_fuzz -- [--mutants N] PATH…`
//!
//! Each `.tex` or `.in` file is compared whole. One that fuzz rejects is then compared environment
//! by environment. Each mutant is the accepted part of a file with one small random change.

mod mutate;
mod oracle;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use oracle::{Tally, Verdict};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1).peekable();
    let mutants = match arguments.next_if_eq("--mutants") {
        Some(_) => arguments.next().ok_or("--mutants needs a number")?.parse()?,
        None => 0,
    };
    let [mut files, mut environments, mut mutated]: [Tally; 3] = Default::default();
    for path in specifications(arguments.map(PathBuf::from))? {
        println!("{}", path.display());
        let mut text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
        if files.compare(&text, "the whole file")? != Verdict::BothAccept {
            text = accepted_part(&text, &mut environments)?;
        }
        for (mutant, change) in mutate::mutants(&text, 1).take(mutants) {
            mutated.compare(&mutant, &change)?;
        }
    }
    println!("files: {files}\nenvironments: {environments}\nmutants: {mutated}");
    let differences =
        [files, environments, mutated].into_iter().flat_map(|tally| tally.differences);
    let count = differences.inspect(|difference| println!("\n{difference}")).count();
    Ok(if count == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn specifications(paths: impl Iterator<Item = PathBuf>) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            let entries = path.read_dir()?.map(|entry| Ok(entry?.path()));
            files
                .extend(specifications(entries.collect::<std::io::Result<Vec<_>>>()?.into_iter())?);
        } else if path.extension().is_some_and(|kind| kind == "tex" || kind == "in") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Tries each environment after those accepted so far. Rejected ones are tried again while that
/// helps, since a file may use a name before it defines it.
fn accepted_part(text: &str, tally: &mut Tally) -> std::io::Result<String> {
    let mut waiting = vec![String::new()];
    for line in text.split_inclusive('\n') {
        let last = waiting.len() - 1;
        waiting[last].push_str(line);
        if line.contains(r"\end{") || line.starts_with("%%") && !line.starts_with("%%unchecked") {
            waiting.push(String::new());
        }
    }
    waiting.retain(|piece| piece.contains(r"\begin{") || piece.contains("%%"));
    let mut accepted = String::new();
    loop {
        let before = waiting.len();
        let mut rejected = Tally::default();
        for piece in std::mem::take(&mut waiting) {
            let mut one = Tally::default();
            if one.compare(&(accepted.clone() + &piece), &piece)? == Verdict::BothAccept {
                accepted += &piece;
                tally.add(one);
            } else {
                waiting.push(piece);
                rejected.add(one);
            }
        }
        if waiting.len() == before {
            tally.add(rejected);
            return Ok(accepted);
        }
    }
}
