//! `gherkinz completions` and `gherkinz man`, both made from the command line's own definition.

use std::path::PathBuf;

use clap::CommandFactory;
use clap_mangen::Man;

use super::{Command, Status};
use crate::output::Target;
use crate::terminal;

#[derive(clap::Args)]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

pub fn completions(args: &CompletionsArgs) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "gherkinz", &mut script);
    terminal::print(&String::from_utf8(script)?)?;
    Ok(Status::Success)
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// Write a page for every command into this folder, instead of printing the main page
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
}

pub fn man(args: &ManArgs) -> anyhow::Result<Status> {
    let mut main = Command::command().disable_help_subcommand(true);
    main.build();
    let Some(folder) = &args.dir else {
        terminal::print(&roff(&Man::new(main))?)?;
        return Ok(Status::Success);
    };
    for command in main.get_subcommands().chain([&main]) {
        let page = Man::new(command.clone());
        Target::new(&folder.join(page.get_filename()), [])?.write(&roff(&page)?)?;
    }
    Ok(Status::Success)
}

fn roff(page: &Man) -> anyhow::Result<String> {
    let mut text = Vec::new();
    page.render(&mut text)?;
    Ok(String::from_utf8(text)?)
}
