//! The manual is true: its commands run as shown, its examples read, and its links resolve.
//!
//! Each page runs from top to bottom, in a git repository with a copy of the example files.
//!
//! | In a page | In the test |
//! |---|---|
//! | A line of an `sh` block, or a `$` line of a `console` block | Runs, unless it builds something |
//! | `# exits 1` after a command | The expected status, which is otherwise 0 |
//! | Lines under a `$` line | Must be printed in that order. `…` stands for any text |
//! | `file=PATH`, `append=PATH` or `patch=PATH` after a block's language | Changes that file |
//! | `gherkinz init` | Runs in a new, empty folder, where the page goes on |
//! | A command that names `features/account.feature` | The page starts after `gherkinz init` |
//! | A `gherkin`, `latex` or `toml` block | Must read. A block that nothing would test is a fault |
//! | `--option` in the prose | Must be in some command's help |

#![cfg(unix)]

mod block;
#[path = "../common/mod.rs"]
mod common;
mod shell;

use std::fs;
use std::path::PathBuf;

use block::{Block, builds, is_build};
use common::{Run, Scratch, repository};
use itertools::Itertools;
use rayon::prelude::*;
use shell::Shell;

/// A test in `tests/language` reads the `text` blocks of the first. Those of the second are drawings.
const WITH_TEXT_BLOCKS: [&str; 2] = ["docs/language.md", "ARCHITECTURE.md"];

#[test]
fn commands_run_as_shown() {
    assert_each_page(Page::run);
}

#[test]
fn examples_read() {
    assert_each_page(Page::read);
}

#[test]
fn options_in_the_prose_exist() {
    let help = help();
    assert_each_page(|page| page.unknown_options(&help));
}

#[test]
fn the_readme_quotes_a_real_comment() {
    let scratch = Scratch::with("features/cash-machine.feature");
    let scenario = "Scenario: A large withdrawal
        Given the balance is $100
        When the customer withdraws $100
        Then she should get an \"over the limit\" error";
    scratch.write("new.feature", scratch.read("cash-machine.feature") + scenario);
    let comment = scratch.run("diff cash-machine.feature new.feature --format markdown").exits(0);
    let readme = Page::open(repository("README.md")).prose;
    let quote = readme.lines().filter_map(|line| line.strip_prefix('>')).join(" ");
    let [quote, comment] = [quote, comment.stdout].map(|text| text.split_whitespace().join(" "));
    assert!(!quote.is_empty() && comment.contains(&quote), "{comment}");
}

#[test]
#[ignore = "needs actionlint"]
fn actionlint_passes_the_workflow_that_is_shown() {
    let page = Page::open(repository("docs/pull-requests.md"));
    let shown = page.blocks.iter().find(|block| block.text.contains("jobs:")).expect("a workflow");
    let scratch = Scratch::with("action.yml");
    let workflow = shown.text.replace("OWNER/gherkinz@COMMIT", "./");
    scratch.write(".github/workflows/shown.yml", workflow).commit();
    Run::of(&mut scratch.program("actionlint")).exits(0);
}

#[test]
fn links_resolve() {
    assert_each_page(Page::broken_links);
}

#[test]
fn a_page_that_is_wrong_is_caught() {
    let help = help();
    let faults = |text: &str| {
        let page = Page::new(repository("docs/page.md"), text);
        [page.run(), page.read(), page.broken_links(), page.unknown_options(&help)].concat().len()
    };
    assert_eq!(faults("[a](z.md) `check --allow`\n```console\n$ gherkinz -V\ngherkinz …\n```"), 0);
    for wrong in [
        "```console\n$ gherkinz --version\ngherkinz 99…\n```",
        "```sh\ngherkinz --version # exits 1\n```",
        "```sh\nno-such-program\n```",
        "```sh\ncargo run --example no_such_example\n```",
        "```gherkin\nGvien the total is 1\nThen it is\n```",
        "```latex\n\\begin{zed} k == \\end{zed}\n```",
        "```toml\nmodel = 1\n```",
        "```yaml\n- id: gherkinz-lint\n```",
        "```text\ngherkinz check\n```",
        "```diff patch=gherkinz.toml\n-no such line\n```\n```sh\ntrue\n```",
        "[a](no-such-page.md)",
        "[a](z.md#no-such-heading)",
        "`check --alow`",
    ] {
        assert_eq!(faults(wrong), 1, "{wrong}");
    }
}

/// The help of every command.
fn help() -> String {
    let scratch = Scratch::new();
    let main = scratch.run("--help").exits(0).stdout;
    let listed = main.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = listed.map_while(|line| line.split_whitespace().next());
    commands.map(|command| scratch.run(&format!("help {command}")).exits(0).stdout).join("\n")
}

fn assert_each_page(faults_of: impl Fn(&Page) -> Vec<String> + Sync) {
    let files = ignore::WalkBuilder::new(repository("")).require_git(false).build().flatten();
    let is_page = |path: &PathBuf| {
        path.extension() == Some("md".as_ref())
            && !["tests", "templates"].iter().any(|folder| path.starts_with(repository(folder)))
    };
    let pages = files.map(ignore::DirEntry::into_path).filter(is_page);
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

    fn read(&self) -> Vec<String> {
        let has_text = WITH_TEXT_BLOCKS.iter().any(|name| self.path == repository(name));
        let blocks = self.blocks.iter().filter(|block| !has_text || block.language != "text");
        blocks.map(Block::read).chain(self.spans().map(builds)).filter_map(Result::err).collect()
    }

    /// The pieces of code in the prose.
    fn spans(&self) -> impl Iterator<Item = &str> {
        self.prose.split('`').skip(1).step_by(2)
    }

    fn unknown_options(&self, help: &str) -> Vec<String> {
        // Other programs have options of their own.
        let is_own = |span: &&str| {
            let first = span.split(' ').next().unwrap_or_default();
            !span.contains("--example")
                && (first.starts_with("--")
                    || first == "gherkinz"
                    || help.contains(&format!("gherkinz {first} ")))
        };
        let options = self.spans().filter(is_own).flat_map(str::split_whitespace);
        let unknown = options
            .filter(|word| word.starts_with("--") && !help.split_whitespace().contains(word));
        unknown.map(|option| format!("no command has the option {option}")).collect()
    }

    fn broken_links(&self) -> Vec<String> {
        let targets = self.prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        let broken = targets.filter(|target| !target.contains("://") && !self.reaches(target));
        broken.map(|target| format!("the link {target} leads nowhere")).collect()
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
            shell.save(&block.option, &block.text)?;
            let mut commands = block.commands().into_iter().filter(|it| !is_build(&it.line));
            commands.try_for_each(|command| command.judge(shell.run(&command.line)))
        });
        outcome.err().into_iter().collect()
    }
}
