//! One fenced block of a page.

use std::fs;

use gherkinz::Document;
use gherkinz::input::{Config, Parsed, Settings};
use gherkinz_diagnostic::Sources;
use itertools::Itertools;

use crate::common::repository;
use crate::shell::Command;

pub struct Block {
    pub language: String,
    pub option: String,
    pub text: String,
}

impl Block {
    pub fn commands(&self) -> Vec<Command> {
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
        commands
    }

    /// Fails for a block that is wrong, or that no test would look at.
    pub fn read(&self) -> Result<(), String> {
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
            "yaml" => return hooks_exist(text),
            "sh" | "console" => return self.commands().iter().try_for_each(|it| builds(&it.line)),
            // What is saved is tested by the commands after it.
            _ if !self.option.is_empty() => Vec::new(),
            language => return Err(format!("nothing tests this `{language}` block:\n{text}")),
        };
        errors.first().map_or(Ok(()), |error| Err(format!("{} in\n{text}", error.message)))
    }
}

/// Such a command is too slow to run here.
pub fn is_build(line: &str) -> bool {
    line.starts_with("cargo ") || line.starts_with("fuzz/run ")
}

/// The example program that a build command names exists.
pub fn builds(line: &str) -> Result<(), String> {
    let after = |flag| line.split_whitespace().skip_while(move |word| *word != flag).nth(1);
    let Some(example) = after("--example").filter(|_| is_build(line)) else { return Ok(()) };
    let package = after("-p").map(|name| name.replace("gherkinz-", "crates/"));
    let path = repository(&package.unwrap_or_default()).join("examples").join(example);
    let exists = path.is_dir() || path.with_extension("rs").is_file();
    exists.then_some(()).ok_or(format!("`{line}` names no example"))
}

/// Each hook of a pre-commit configuration is one that the project has.
fn hooks_exist(yaml: &str) -> Result<(), String> {
    let hooks = fs::read_to_string(repository(".pre-commit-hooks.yaml")).expect("the hooks");
    let mut named = yaml.lines().map(str::trim).filter(|line| line.starts_with("- id: "));
    let unknown = named.find(|line| !hooks.lines().contains(line));
    unknown.map_or(Ok(()), |line| Err(format!("there is no hook for `{line}`")))
}
