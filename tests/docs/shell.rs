//! Runs a page's commands, and compares what they print with what the page shows.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::common::{Run, Scratch, repository};

pub struct Command {
    pub line: String,
    pub shown: Vec<String>,
}

impl Command {
    pub fn judge(&self, run: Run) -> Result<(), String> {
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

pub struct Shell {
    scratch: Scratch,
    /// The working folder, within the scratch folder.
    folder: PathBuf,
}

impl Shell {
    pub fn new() -> Self {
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

    /// Carries out a block's `file=`, `append=` or `patch=`.
    pub fn save(&self, option: &str, text: &str) -> Result<(), String> {
        let Some((mode, name)) = option.split_once('=') else { return Ok(()) };
        let path = self.folder.join(name);
        let content = match mode {
            "file" => text.to_owned(),
            "append" => self.scratch.read(&path) + text,
            "patch" => text.split("…\n").try_fold(self.scratch.read(&path), patched)?,
            _ => return Err(format!("`{option}` means nothing after a block's language")),
        };
        self.scratch.write(path, content);
        Ok(())
    }

    /// Standard error is mixed into standard output, as on a terminal.
    pub fn run(&mut self, line: &str) -> Run {
        let words = line.split_whitespace().take_while(|word| *word != "#").collect_vec();
        if words == ["gherkinz", "init"] {
            self.folder.as_mut_os_string().push("-new");
            fs::create_dir(self.scratch.path(&self.folder)).expect("a new folder");
        }
        let programs = Path::new(env!("CARGO_BIN_EXE_gherkinz")).parent().expect("a folder");
        let mut command = self.scratch.program("sh");
        command.args(["-c", &format!("exec 2>&1; PATH=\"$0:$PATH\"; {line}")]).arg(programs);
        command.current_dir(self.scratch.path(&self.folder));
        Run::of(&mut command)
    }
}

fn patched(text: String, hunk: &str) -> Result<String, String> {
    let [old, new] = ['+', '-'].map(|other| {
        let lines = hunk.lines().filter(|line| !line.starts_with(other));
        lines.map(|line| format!("{}\n", &line[1..])).join("")
    });
    match text.matches(&old).count() {
        1 => Ok(text.replace(&old, &new)),
        places => Err(format!("this fits at {places} places:\n{hunk}")),
    }
}
