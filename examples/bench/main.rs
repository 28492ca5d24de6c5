//! Times every command as a whole process, with its peak memory, and prints Markdown tables.
//!
//! `cargo build --release && cargo run --release --example bench -- [FOLDER]`
//!
//! Needs GNU `time`. `FOLDER` is one in which `npm install @cucumber/gherkin` has been run; with it,
//! Cucumber's parser is timed beside `generate`.

mod inputs;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use inputs::Files;

const RUNS: usize = 7;
const CUCUMBER: &str = r#"
import { readdirSync, readFileSync } from "node:fs";
import { AstBuilder, GherkinClassicTokenMatcher, Parser } from "@cucumber/gherkin";
const folder = process.argv[1];
let id = 0;
const parser = new Parser(new AstBuilder(() => String(id++)), new GherkinClassicTokenMatcher());
for (const name of readdirSync(folder)) parser.parse(readFileSync(`${folder}/${name}`, "utf8"));
"#;

#[derive(Clone, Copy)]
struct Cost {
    milliseconds: f64,
    megabytes: f64,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.0} ms, {:.0} MB", self.milliseconds, self.megabytes)
    }
}

struct Bench {
    gherkinz: PathBuf,
    scratch: tempfile::TempDir,
}

fn main() -> Result<()> {
    let gherkinz =
        env::current_exe()?.ancestors().nth(2).context("no target folder")?.join("gherkinz");
    ensure!(gherkinz.exists(), "run `cargo build --release` first");
    let bench = Bench { gherkinz, scratch: tempfile::tempdir()? };
    bench.large(env::args().nth(1))?;
    bench.growth()?;
    bench.commands()?;
    bench.set_up()
}

impl Bench {
    /// The median wall time and the peak memory of a program. A finding is a fair result; a failure is not.
    fn measure(&self, program: &Path, arguments: &[&str], folder: &Path) -> Result<Cost> {
        let report = self.scratch.path().join("memory");
        let mut times = Vec::new();
        while times.len() < RUNS && times.iter().sum::<f64>() < 5000.0 {
            let mut command = Command::new("time");
            command
                .args(["-q", "-f", "%M", "-o"])
                .arg(&report)
                .arg(program)
                .args(arguments)
                .current_dir(folder);
            let start = Instant::now();
            let output = command
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .output()
                .context("cannot run GNU time")?;
            times.push(start.elapsed().as_secs_f64() * 1000.0);
            ensure!(
                matches!(output.status.code(), Some(0 | 1 | 3)),
                "{arguments:?}: {}",
                String::from_utf8_lossy(&output.stderr)
            );
        }
        times.sort_by(f64::total_cmp);
        Ok(Cost {
            milliseconds: times[times.len() / 2],
            megabytes: fs::read_to_string(report)?.trim().parse::<f64>()? / 1024.0,
        })
    }

    fn write(&self, files: &Files) -> Result<PathBuf> {
        let folder = tempfile::tempdir_in(self.scratch.path())?.keep();
        files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
        Ok(folder)
    }

    fn run(&self, line: &str, folder: &Path) -> Result<Cost> {
        self.measure(&self.gherkinz, &line.split(' ').collect_vec(), folder)
    }

    fn large(&self, cucumber: Option<String>) -> Result<()> {
        println!("| Input | `generate` | Cucumber, parsing only |\n|---|---|---|");
        let sizes = [
            ("10 scenarios", inputs::scenarios(1, 10, 1)),
            (
                "10,000 scenarios in 200 files: examples of one operation",
                inputs::one_operation(200, 50),
            ),
            ("of 200 operations on 20 numbers", inputs::scenarios(200, 50, 20)),
            ("of 200 operations on 200 numbers", inputs::scenarios(200, 50, 200)),
            ("of transfers among 50 accounts", inputs::transfers(200, 50)),
            ("each a stated rule, and so a schema", inputs::bands(200, 50)),
        ];
        for (title, files) in sizes {
            let folder = self.write(&files)?;
            let arguments = ["--input-type=module", "-e", CUCUMBER, &folder.to_string_lossy()];
            let peer = cucumber
                .as_ref()
                .map(|installed| self.measure(Path::new("node"), &arguments, Path::new(installed)))
                .transpose()?;
            println!(
                "| {title} | {} | {} |",
                self.run("generate .", &folder)?,
                peer.map_or("not run".to_owned(), |cost| cost.to_string())
            );
        }
        Ok(())
    }

    fn growth(&self) -> Result<()> {
        println!(
            "\n| Ten times the | From | Small | Large | Time, memory |\n|---|---|---|---|---|"
        );
        type Generator = fn(usize) -> Files;
        let series: [(&str, usize, &str, Generator); _] = [
            ("scenarios in one file", 2000, "generate .", |size| inputs::scenarios(1, size, 1)),
            ("transfers", 1000, "generate .", |size| inputs::transfers(1, size)),
            ("stated bands of one operation", 100, "generate .", |size| inputs::bands(1, size)),
            ("words with a number each", 100, "generate .", inputs::look_up),
            ("outline rows", 2000, "generate .", |size| inputs::outline(size, false)),
            ("noisy outline rows", 500, "generate .", |size| inputs::outline(size, true)),
            ("calls in a scenario", 40, "generate .", inputs::steps),
            ("operations", 200, "generate .", |size| inputs::scenarios(size, 5, 10)),
            ("operations (`questions`)", 20, "questions .", |size| inputs::scenarios(size, 5, 10)),
            ("operations (`tests`)", 20, "tests .", |size| inputs::scenarios(size, 5, 10)),
            ("schemas (`diff`)", 200, "diff model.tex changed.tex", inputs::specification),
            ("table rows", 200, "generate .", inputs::table),
            ("schemas in a `.tex` (`check`)", 200, "check model.tex", inputs::specification),
        ];
        for (title, size, line, generate) in series {
            let small = self.run(line, &self.write(&generate(size))?)?;
            let large = self.run(line, &self.write(&generate(10 * size))?)?;
            let (time, memory) =
                (large.milliseconds / small.milliseconds, large.megabytes / small.megabytes);
            println!("| {title} | {size} | {small} | {large} | {time:.1}×, {memory:.1}× |");
        }
        Ok(())
    }

    /// The commands that read no model. `init` needs a new folder for each run.
    fn set_up(&self) -> Result<()> {
        let init = ["-c", "exec \"$0\" init run$$", &self.gherkinz.to_string_lossy()];
        let folder = self.scratch.path();
        println!("\n| `init` | `completions bash` | `man` |\n|---|---|---|");
        println!(
            "| {} | {} | {} |",
            self.measure(Path::new("sh"), &init, folder)?,
            self.run("completions bash", folder)?,
            self.run("man", folder)?
        );
        Ok(())
    }

    fn commands(&self) -> Result<()> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let examples = fs::read_dir(root.join("features"))?
            .map_ok(|entry| entry.path())
            .collect::<Result<Vec<_>, _>>()?;
        let name =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut models =
            examples.iter().sorted().map(|path| (name(path), path.clone())).collect_vec();
        models.push(("1,000 scenarios".to_owned(), self.write(&inputs::scenarios(20, 50, 2))?));
        println!(
            "\n| Command | {} |\n|---|{}",
            models.iter().map(|(name, _)| name).join(" | "),
            "---|".repeat(models.len())
        );
        let commands = [
            "generate M",
            "generate M --format html",
            "explain M",
            "verify M --spec S",
            "check M --max-states 100000",
            "animate M",
            "find M",
            "questions M",
            "diff S M",
            "trace M",
            "tests M",
        ];
        let folder = self.scratch.path();
        let mut columns = Vec::new();
        for (at, (_, path)) in models.iter().enumerate() {
            let (model, specification) = (path.to_string_lossy(), format!("{at}.tex"));
            self.measure(&self.gherkinz, &["generate", &model, "-o", &specification], folder)?;
            let cost = |line: &&str| {
                let arguments = line.split(' ').map(|word| match word {
                    "M" => &model,
                    "S" => specification.as_str(),
                    other => other,
                });
                self.measure(&self.gherkinz, &arguments.collect_vec(), folder)
            };
            columns.push(commands.iter().map(cost).collect::<Result<Vec<_>>>()?);
        }
        for (row, line) in commands.iter().enumerate() {
            let line =
                line.split(' ').filter(|word| !matches!(*word, "M" | "S" | "--spec")).join(" ");
            println!("| `{line}` | {} |", columns.iter().map(|column| column[row]).join(" | "));
        }
        Ok(())
    }
}
