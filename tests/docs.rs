//! The manual is true: its commands run as shown, its examples read, and its links resolve.
//!
//! Each page runs from top to bottom, in a git repository with a copy of the example files.
//!
//! | In a page | In the test |
//! |---|---|
//! | A line of an `sh` block, or a `$` line of a `console` block | Runs, if it starts with one of [`RUN`] |
//! | `# exits 1` after a command | The expected status, which is otherwise 0 |
//! | Lines under a `$` line | Must be printed in that order. `…` stands for any text |
//! | `file=PATH` or `append=PATH` after a block's language | Writes the block to that file |
//! | `gherkinz init` | Runs in a new, empty folder, where the page goes on |
//! | A command that names `features/account.feature` | The page starts after `gherkinz init` |
//!
//! The `text` blocks of `docs/language.md` have a test of their own, in `tests/language`.

#![cfg(unix)]

mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::{Run, Scratch, repository};
use gherkinz::Document;
use gherkinz::input::{Config, Parsed, Settings};
use gherkinz_diagnostic::Sources;
use itertools::Itertools;
use rayon::prelude::*;

/// Other commands install or build something, or need a program that may be missing.
const RUN: [&str; 8] =
    ["gherkinz ", "cd ", "cp ", "cat ", "mkdir ", "git init", "git add ", "git commit "];

#[test]
fn commands_run_as_shown() {
    assert_each_page(Page::run);
}

#[test]
fn examples_read() {
    assert_each_page(|page| page.blocks.iter().filter_map(|block| block.read().err()).collect());
}

#[test]
fn links_resolve() {
    assert_each_page(|page| {
        let targets = page.prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        let broken = targets.filter(|target| !target.contains("://") && !page.reaches(target));
        broken.map(|target| format!("the link {target} leads nowhere")).collect()
    });
}

#[test]
fn a_page_that_is_wrong_is_caught() {
    let faults = |block| Page::new("page.md".into(), &format!("```console\n{block}\n```")).run();
    assert!(faults("$ gherkinz --version\ngherkinz …").is_empty());
    assert_eq!(faults("$ gherkinz --version\ngherkinz 99…").len(), 1);
    assert_eq!(faults("$ gherkinz --version # exits 1").len(), 1);
    assert_eq!(faults("$ gherkinz no-such-command").len(), 1);
}

fn assert_each_page(faults_of: impl Fn(&Page) -> Vec<String> + Sync) {
    let manual = ignore::Walk::new(repository("docs")).flatten().map(ignore::DirEntry::into_path);
    let front = fs::read_dir(repository("")).expect("a folder").flatten().map(|file| file.path());
    let pages = manual.chain(front).filter(|path| path.extension() == Some("md".as_ref()));
    let pages = pages.sorted().map(Page::open).collect_vec();
    assert!(pages.len() > 10);
    let located = |page: &Page| {
        let faults = faults_of(page).into_iter();
        faults.map(|fault| format!("{}: {fault}\n", page.path.display())).collect::<String>()
    };
    let faults: String = pages.par_iter().map(located).collect();
    assert!(faults.is_empty(), "{faults}");
}

struct Page {
    path: PathBuf,
    /// All that stands outside the blocks.
    prose: String,
    blocks: Vec<Block>,
}

impl Page {
    fn open(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).expect("a readable page");
        Self::new(path, &text)
    }

    fn new(path: PathBuf, text: &str) -> Self {
        let mut page = Self { path, prose: String::new(), blocks: Vec::new() };
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            let info = line.trim_start().trim_start_matches('`');
            let fence = &line[..line.len() - info.len()];
            if fence.ends_with("```") {
                let (language, option) = info.split_once(' ').unwrap_or((info, ""));
                let body = lines.by_ref().take_while(|line| *line != fence);
                let text = body.map(|line| line.to_owned() + "\n").collect();
                page.blocks.push(Block { language: language.into(), option: option.into(), text });
            } else {
                page.prose.extend([line, "\n"]);
            }
        }
        page
    }

    fn reaches(&self, target: &str) -> bool {
        let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
        let path = if file.is_empty() { self.path.clone() } else { self.path.with_file_name(file) };
        path.exists() && (anchor.is_empty() || Self::open(path).has_heading(anchor))
    }

    /// Compares as GitHub makes its anchors.
    fn has_heading(&self, anchor: &str) -> bool {
        self.prose.lines().filter(|line| line.starts_with('#')).any(|heading| {
            let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
            words.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).eq(anchor.chars())
        })
    }

    /// Stops at the first fault, since later commands build on earlier ones.
    fn run(&self) -> Vec<String> {
        let commands = self.blocks.iter().flat_map(Block::commands).collect_vec();
        if commands.is_empty() {
            return Vec::new();
        }
        let mut shell = Shell::new();
        if commands.iter().any(|command| command.line.contains("features/account.feature")) {
            shell.run("gherkinz init").exits(0);
        }
        let outcome = self.blocks.iter().try_for_each(|block| {
            shell.save(block);
            block.commands().iter().try_for_each(|command| command.judge(shell.run(&command.line)))
        });
        outcome.err().into_iter().collect()
    }
}

struct Block {
    language: String,
    option: String,
    text: String,
}

impl Block {
    fn commands(&self) -> Vec<Command> {
        let prompt = match self.language.as_str() {
            "console" => "$ ",
            "sh" => "",
            _ => return Vec::new(),
        };
        let mut commands: Vec<Command> = Vec::new();
        for line in self.text.replace("\\\n", " ").lines() {
            if let Some(line) = line.strip_prefix(prompt) {
                commands.push(Command { line: line.into(), shown: Vec::new() });
            } else {
                commands.last_mut().expect("a `$` line above the output").shown.push(line.into());
            }
        }
        commands.retain(|command| RUN.iter().any(|start| command.line.starts_with(start)));
        commands
    }

    fn read(&self) -> Result<(), String> {
        let Self { text, .. } = self;
        let errors = match self.language.as_str() {
            "gherkin" => {
                let above = ["Feature:", "Scenario"].into_iter().zip(["Feature:\n", "Scenario:\n"]);
                let missing = above.filter(|(word, _)| !text.contains(word)).map(|(_, line)| line);
                let documents = vec![Document::new("f.feature", missing.chain([&**text]).join(""))];
                Parsed::new(documents, &Settings::default()).expect("one feature").diagnostics
            }
            "latex" => {
                let mut sources = Sources::default();
                let file = sources.add("f.tex", text);
                let read = gherkinz::z::read(&sources, file);
                read.and_then(|tree| gherkinz::z::type_check(&tree)).err().unwrap_or_default()
            }
            "toml" => {
                let config = Config::parse(Document::new("gherkinz.toml", text));
                return config.map(drop).map_err(|error| error.to_string());
            }
            _ => Vec::new(),
        };
        errors.first().map_or(Ok(()), |error| Err(format!("{} in\n{text}", error.message)))
    }
}

struct Command {
    line: String,
    shown: Vec<String>,
}

impl Command {
    fn judge(&self, run: Run) -> Result<(), String> {
        let status = self.line.split_once("# exits ").map_or("0", |(_, rest)| &rest[..1]);
        let fault = |what| Err(format!("`{}` {what}:\n{}", self.line, run.stdout));
        if run.code != status.parse().ok() {
            return fault(format!("exits with {:?}", run.code));
        }
        let mut printed = run.stdout.lines();
        let mut wanted = self.shown.iter().filter(|line| !["", "…"].contains(&line.trim()));
        match wanted.find(|shown| !printed.any(|line| fits(shown, line))) {
            Some(shown) => fault(format!("does not print `{shown}` at its place")),
            None => Ok(()),
        }
    }
}

fn fits(shown: &str, printed: &str) -> bool {
    let [shown, printed] =
        [shown, printed].map(|line| format!("\n{}\n", line.split_whitespace().join(" ")));
    let after = |rest, part| str::split_once(rest, part).map(|(_, rest)| rest);
    shown.split('…').map(|part| part.trim_matches(' ')).try_fold(&*printed, after).is_some()
}

struct Shell {
    scratch: Scratch,
    /// The working folder, within the scratch folder.
    folder: PathBuf,
}

impl Shell {
    fn new() -> Self {
        let mut shell = Self { scratch: Scratch::new(), folder: "examples".into() };
        shell.scratch.write("examples/tests/.keep", "");
        let copy = format!(
            "from='{}'; cp -R \"$from\"/features \"$from\"/specs \"$from\"/gherkinz.toml . &&
             cp -R \"$from\"/tests/cases \"$from\"/tests/models tests &&
             git init -b main && git add . && git commit -m Examples",
            repository("").display()
        );
        shell.run(&copy).exits(0);
        shell
    }

    fn save(&self, block: &Block) {
        if let Some((mode, name)) = block.option.split_once('=') {
            let path = self.folder.join(name);
            let above = if mode == "append" { self.scratch.read(&path) } else { String::new() };
            self.scratch.write(path, above + &block.text);
        }
    }

    /// Standard error is mixed into standard output, as on a terminal.
    fn run(&mut self, line: &str) -> Run {
        let words = line.split_whitespace().take_while(|word| *word != "#").collect_vec();
        if words == ["gherkinz", "init"] {
            self.folder.as_mut_os_string().push("-new");
            fs::create_dir(self.scratch.path(&self.folder)).expect("a new folder");
        }
        let programs = Path::new(env!("CARGO_BIN_EXE_gherkinz")).parent().expect("a folder");
        let mut command = self.scratch.program("sh");
        command.args(["-c", &format!("exec 2>&1; PATH=\"$0:$PATH\"; {line}")]).arg(programs);
        command.current_dir(self.scratch.path(&self.folder));
        let run = Run::of(&mut command);
        if let ["cd", folder] = words[..] {
            self.folder.push(folder);
        }
        run
    }
}
