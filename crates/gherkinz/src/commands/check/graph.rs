//! `--graph`: the state graph as Mermaid or DOT.

use std::path::PathBuf;

use anyhow::Context;
use gherkinz_analysis::check::Checked;
use gherkinz_analysis::check::graph::{Arrow, Diagram, project};
use gherkinz_z::Variable;
use itertools::Itertools;

use super::report::plain;
use crate::input::Loaded;
use crate::{output, terminal};

#[derive(clap::Args)]
pub struct GraphArgs {
    /// Write the state graph to a file: DOT for *.dot and *.gv, else Mermaid. With `mermaid` or
    /// `dot`, print it instead of the report
    #[arg(long, value_name = "FILE|mermaid|dot", num_args = 0..=1, default_missing_value = "mermaid")]
    graph: Option<PathBuf>,
    /// The variables that the graph shows [default: as many as keep it small]
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', requires = "graph")]
    project: Vec<String>,
}

impl GraphArgs {
    pub fn is_wanted(&self) -> bool {
        self.graph.is_some()
    }

    pub fn is_printed(&self) -> bool {
        self.graph.as_ref().is_some_and(|target| target == "mermaid" || target == "dot")
    }

    /// The variables that were asked for, spelled in any case and with any spacing.
    pub fn projection<'a>(&self, loaded: &'a Loaded) -> anyhow::Result<Vec<&'a Variable>> {
        let state = &loaded.machine().state.variables;
        let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
        let variable = |wanted: &String| {
            let exact = state.iter().find(|variable| plain(variable.name) == *wanted);
            exact
                .or(state.iter().find(|v| letters(v.name.as_str()) == letters(wanted)))
                .with_context(|| {
                    let names = state.iter().map(|variable| plain(variable.name)).join(", ");
                    format!("`{wanted}` is not a state variable; the state has {names}")
                })
        };
        self.project.iter().map(variable).collect()
    }

    pub fn write(
        &self,
        loaded: &Loaded,
        checked: &Checked,
        variables: &[&Variable],
    ) -> anyhow::Result<()> {
        let (Some(target), Some(graph), Some(world)) =
            (&self.graph, &checked.exploration.graph, checked.worlds.first())
        else {
            return Ok(());
        };
        let diagram = project(loaded.machine(), world, graph, variables, checked.is_complete());
        let format = target.extension().unwrap_or(target.as_os_str()).to_ascii_lowercase();
        let text = match format.to_str() {
            Some("dot" | "gv") => dot(&diagram),
            Some("md") => format!("```mermaid\n{}```\n", mermaid(&diagram)),
            _ => mermaid(&diagram),
        };
        if self.is_printed() {
            return terminal::print(&text);
        }
        let old = std::fs::read(target).ok().filter(|_| target.is_file()).unwrap_or_default();
        anyhow::ensure!(
            old.is_empty() || String::from_utf8_lossy(&old).contains(MARK),
            "{} is not a graph that gherkinz wrote, so it is not overwritten; choose another name",
            target.display()
        );
        output::write(target, &text, loaded.parsed.inputs())
    }
}

const MARK: &str = "State graph by gherkinz";

fn caption(diagram: &Diagram) -> String {
    let extent = if diagram.complete { "" } else { ", from a search that was stopped" };
    format!("{MARK}{extent}")
}

fn operations(arrow: &Arrow) -> String {
    arrow.operations.iter().map(|name| plain(*name)).join(", ")
}

fn mermaid(diagram: &Diagram) -> String {
    let mut lines = vec!["stateDiagram-v2".to_owned(), format!("%% {}", caption(diagram))];
    for (at, node) in diagram.nodes.iter().enumerate() {
        let label = node.lines.iter().map(|line| mermaid_text(line)).join("<br>");
        lines.push(format!("state \"{label}\" as s{at}"));
        lines.extend(node.initial.then(|| format!("[*] --> s{at}")));
    }
    let arrow =
        |it: &Arrow| format!("s{} --> s{}: {}", it.from, it.to, mermaid_text(&operations(it)));
    lines.into_iter().chain(diagram.arrows.iter().map(arrow)).join("\n  ") + "\n"
}

fn dot(diagram: &Diagram) -> String {
    let escaped = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
    let mut lines = vec![
        "digraph states {".to_owned(),
        format!("// {}", caption(diagram)),
        "node [shape=box, style=rounded];".to_owned(),
        "start [shape=point];".to_owned(),
    ];
    for (at, node) in diagram.nodes.iter().enumerate() {
        let label = node.lines.iter().map(|line| escaped(line)).join("\\n");
        lines.push(format!("s{at} [label=\"{label}\"];"));
        lines.extend(node.initial.then(|| format!("start -> s{at};")));
    }
    let arrow = |it: &Arrow| {
        format!("s{} -> s{} [label=\"{}\"];", it.from, it.to, escaped(&operations(it)))
    };
    lines.into_iter().chain(diagram.arrows.iter().map(arrow)).join("\n  ") + "\n}\n"
}

/// Mermaid reads labels as HTML and Markdown, so their signs are written as character codes.
pub fn mermaid_text(text: &str) -> String {
    let is_sign = |c: char| c.is_control() || "\"#&<>`*_|\\$%~[]:;".contains(c);
    text.chars()
        .map(|c| if is_sign(c) { format!("#{};", u32::from(c)) } else { c.into() })
        .collect()
}
