//! The prompt on a terminal, with history and completion.

use anyhow::Context as _;
use gherkinz_z::{Machine, Type};
use itertools::Itertools;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor};

use super::command::{COMMANDS, Command, name};
use super::shell::Shell;
use crate::notation::plain;
use crate::terminal;

pub fn converse(shell: &mut Shell<'_>) -> anyhow::Result<()> {
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List);
    let mut editor = Editor::<_, DefaultHistory>::with_config(config.build())
        .context("cannot use the terminal")?;
    editor.set_helper(Some(Words(shell.session.machine)));
    terminal::note("Type a call or its number. Tab completes, and `help` lists the commands.");
    loop {
        let typed = match editor.readline("gherkinz> ") {
            Ok(typed) => typed,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(error).context("cannot read from the terminal"),
        };
        // A paste may bring several lines at once.
        let lines = typed.lines().map(str::trim);
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match shell.run_typed(line) {
                Ok(flow) if flow.is_break() => return Ok(()),
                Ok(_) => {}
                Err(error) => {
                    terminal::fail(&error);
                    break;
                }
            }
        }
    }
}

/// Completes commands, operations, variables and constants.
struct Words<'a>(&'a Machine);

impl Words<'_> {
    /// What may follow the start of a line.
    fn after(&self, start: &str) -> Vec<String> {
        let machine = self.0;
        let operations = machine.operations.iter().map(|operation| plain(operation.name) + " ");
        let words = start.split_whitespace().collect_vec();
        let Some(first) = words.first() else {
            let commands = COMMANDS.iter().map(|(_, usage, _)| format!("{} ", name(usage)));
            return operations.chain(commands).collect();
        };
        let usage = Command::named(first).map(Command::usage);
        if words.len() == 1 && usage.is_some_and(|usage| usage.contains(" OP")) {
            return operations.collect();
        }
        if usage.is_some_and(|usage| !usage.contains("VALUES")) {
            return Vec::new();
        }
        let is_named =
            |name| words.iter().take(2).any(|word| word.eq_ignore_ascii_case(&plain(name)));
        let operation = machine.operations.iter().find(|operation| is_named(operation.name));
        let variables = operation.map_or(&machine.state.variables, |operation| &operation.inputs);
        let bare = |name| plain(name).trim_end_matches('?').to_owned();
        let Some(assigned) = words.last().and_then(|word| word.strip_suffix('=')) else {
            return variables.iter().map(|variable| bare(variable.name) + "=").collect();
        };
        let variable = variables.iter().find(|variable| bare(variable.name) == assigned);
        let types = machine.types.iter();
        let types = types.filter(|ty| variable.is_some_and(|own| own.ty == Type::Named(ty.name)));
        types.flat_map(|ty| &ty.branches).map(|branch| plain(branch.name) + " ").collect()
    }
}

impl Completer for Words<'_> {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let start = line[..at].rfind([' ', '=']).map_or(0, |before| before + 1);
        let typed = line[start..at].to_lowercase();
        let mut words = self.after(&line[..start]);
        words.retain(|word| word.to_lowercase().starts_with(&typed));
        if words.iter().any(|word| word.starts_with(&line[start..at])) {
            words.retain(|word| word.starts_with(&line[start..at]));
        }
        Ok((start, words))
    }
}

impl rustyline::hint::Hinter for Words<'_> {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Words<'_> {}
impl rustyline::validate::Validator for Words<'_> {}
impl rustyline::Helper for Words<'_> {}
