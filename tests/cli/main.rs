//! The documents that gherkinz writes, and what all its commands share.

#![cfg(test)]

#[path = "../common/mod.rs"]
mod common;

mod configuration;
mod explain;
#[cfg(unix)]
mod failures;
mod generate;
mod html;
mod inputs;
mod laws;
mod limits;
mod properties;
mod reports;
mod setup;
mod stored;
mod trace;
mod vocabulary;

use common::Scratch;

/// A folder after `gherkinz init`, whose model is in [`ACCOUNT`] and goes to [`SPEC`].
fn starter() -> Scratch {
    let scratch = Scratch::new();
    scratch.run("init").exits(0);
    scratch
}

const ACCOUNT: &str = "features/account.feature";
const SPEC: &str = "specs/main.tex";

/// Text that means something to LaTeX, fuzz, Markdown, HTML, XML, a terminal or a spreadsheet.
const HOSTILE: [&str; 12] = [
    r"100% of $5 & #1_a^b ~ {x} \input{nowhere}",
    r"\begin{zed} x == \end{zed} \end{document}",
    "%%unchecked",
    "[optional] -- `tick` ``` \"quoted\" <<a>> !` ?`",
    "**bold** _it_ [a](b) ![c](d) | cell | @octocat #12",
    "<script>document.title = 'run'</script><img src=x onerror=alert(1)>",
    "</summary></details> --> ]]> &amp; &#x3c;",
    "Größe, żółć, İstanbul: “quoted” – €5 ≤ £6",
    "Ελληνικά Русский 日本語 العربية 🙂",
    "=HYPERLINK(\"x\")",
    "::error::injected \u{1b}[31m \u{202e}",
    "1. ^^M ^^5c",
];

/// The starter model, with `text` as every title, as its description and in a tag.
fn titled(text: &str) -> String {
    let starter = include_str!("../../templates/starter/account.feature");
    let tag = text.replace(|c: char| c.is_whitespace() || "@#".contains(c), "");
    let lines = starter.lines().map(|line| match line.split_once(": ") {
        Some((keyword, _)) => format!("@x{tag}\n{keyword}: {text}\n  About {text}\n"),
        None => format!("{line}\n"),
    });
    lines.collect()
}
