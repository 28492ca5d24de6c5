//! Runs the binary in a scratch folder.

// Each test binary uses a different part of this.
#![allow(dead_code)]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// A file or folder of this repository, such as `tests/cases/wallet.feature`.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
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
    pub fn json(&self) -> serde_json::Value {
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
