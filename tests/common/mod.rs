//! Runs the binary in a scratch folder.

// Each test binary uses a different part of this.
#![allow(dead_code)]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use gherkinz::Document;
use gherkinz::engine::World;
use gherkinz::engine::replay::Replayer;
use gherkinz::input::{Parsed, Settings};
use gherkinz_bind::Options;
use serde_json::Value;

/// A file or folder of this repository, such as `tests/cases/wallet.feature`.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Each file or folder directly within `folder` is one model. Those under `broken` do not draft.
pub fn models_in(folder: &str) -> Vec<PathBuf> {
    let entries = repository(folder).read_dir().expect("a folder").flatten().map(|it| it.path());
    let is_model = |path: &PathBuf| path.is_dir() || gherkinz::input::is_feature(path);
    entries.filter(is_model).filter(|path| !path.ends_with("broken")).collect()
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().expect("a string")
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().expect("a list")
}

/// Binds the scenarios to a printed draft, as `verify` would, and asserts that each passes on it.
/// Gives their number.
#[track_caller]
pub fn replayed(feature: &str, tex: &str) -> usize {
    let parsed = Parsed::new(vec![Document::new("f.feature", feature)], &Settings::default());
    let written = parsed.and_then(|it| it.with_specification(Document::new("draft.tex", tex)));
    let written = written.expect("readable Z");
    let (machine, units) = (written.machine(), &written.units());
    let bound =
        written.parsed.bind(Options { specification: Some(machine), units, readings: false });
    assert!(bound.diagnostics.is_empty(), "{:#}\nin\n{feature}", written.reject(bound.diagnostics));
    let world = &World::all(machine, &written.bounds, 1).expect("constants").worlds[0];
    for scenario in &bound.model.scenarios {
        let replay = Replayer::new(machine, world).check_sound(&scenario.script);
        assert_eq!(replay, Ok(()), "in\n{feature}");
    }
    bound.model.scenarios.len()
}

/// An empty folder that is removed when dropped.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a scratch folder"))
    }

    /// A scratch folder with a copy of a file or folder of this repository, under its last name.
    pub fn with(path: &str) -> Self {
        let scratch = Self::new();
        scratch.copy(path);
        scratch
    }

    pub fn copy(&self, path: &str) -> &Self {
        let from = repository(path);
        let base = from.parent().expect("a parent folder");
        for entry in ignore::WalkBuilder::new(&from).standard_filters(false).build() {
            let file = entry.expect("a fixture").into_path();
            if file.is_file() {
                let name = file.strip_prefix(base).expect("a path below the fixture");
                self.write(name, fs::read(&file).expect("a readable fixture"));
            }
        }
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a parent folder")).expect("a new folder");
        fs::write(path, content).expect("a written file");
        self
    }

    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).expect("a readable file")
    }

    /// Replaces text that must be in the file.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(old), "{name} does not contain {old:?}:\n{text}");
        self.write(name, text.replace(old, new))
    }

    /// Any program, set to run in this folder.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        // A hook that runs the tests would point git at the real repository.
        command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        command.env("GIT_CONFIG_GLOBAL", self.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["GIT_AUTHOR", "GIT_COMMITTER"] {
            command.env(format!("{role}_NAME"), "Ada");
            command.env(format!("{role}_EMAIL"), "ada@example.com");
        }
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_gherkinz"));
        command.args(args);
        command
    }

    /// Runs gherkinz with arguments that are split at spaces.
    pub fn run(&self, line: &str) -> Run {
        self.run_args(&line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn run_args(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// Runs git with arguments that are split at spaces, and gives its output.
    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        Run::of(self.program("git").args(line.split(' '))).exits(0).stdout
    }

    #[track_caller]
    pub fn commit(&self) -> &Self {
        self.git("init -q -b main");
        self.git("add -A");
        self.git("commit -q -m change");
        self
    }

    pub fn run_with_input(&self, args: &[&str], input: &str) -> Run {
        let mut file = tempfile::NamedTempFile::new().expect("a file for the input");
        file.write_all(input.as_bytes()).expect("written input");
        Run::of(self.command(args).stdin(Stdio::from(file.reopen().expect("readable input"))))
    }
}

/// A finished process.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        match command.output() {
            Ok(output) => output.into(),
            Err(error) => panic!("cannot run {command:?}: {error}"),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output contains `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard error contains `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(json) => json,
            Err(error) => panic!("{error} in:\n{}\n{}", self.stdout, self.stderr),
        }
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}
