//! A state graph as Mermaid or DOT, and cut down to a size that can be drawn.

use gherkinz_analysis::check::graph::{Arrow, Diagram, Node};
use itertools::Itertools;

use crate::notation::plain;

const MARK: &str = "State graph by gherkinz";

/// Mermaid refuses more than these, and Graphviz takes minutes soon after.
const MAX_ARROWS: usize = 500;
const MAX_MERMAID_CHARS: usize = 50_000;

pub fn is_drawable(diagram: &Diagram) -> bool {
    let starts = diagram.nodes.iter().filter(|node| node.initial).count();
    diagram.arrows.len() + starts <= MAX_ARROWS && mermaid(diagram).len() <= MAX_MERMAID_CHARS
}

/// Whether a text is one graph as it is written here, with no line of anybody else's.
pub fn is_generated(text: &str) -> bool {
    let is_own = |line: &str| match line.strip_prefix("  ") {
        None => ["stateDiagram-v2", "digraph states {", "}", "```mermaid", "```"].contains(&line),
        Some(line) => {
            let numbered =
                line.strip_prefix('s').is_some_and(|it| it.starts_with(char::is_numeric));
            let starts = ["state \"", "[*] --> s", "start ", "node [shape=box, style=rounded];"];
            numbered || line.contains(MARK) || starts.iter().any(|start| line.starts_with(start))
        }
    };
    text.contains(MARK) && text.lines().all(is_own)
}

/// Joins the nodes that the same operations leave. Initial ones stay apart from the others.
pub fn merged(diagram: Diagram) -> Diagram {
    let leaving = diagram.arrows.iter().into_group_map_by(|arrow| arrow.from);
    let kinds = diagram.nodes.iter().enumerate().into_group_map_by(|(index, node)| {
        let operations = leaving.get(index).into_iter().flatten().flat_map(|it| &it.operations);
        (node.initial, operations.sorted().dedup().collect_vec())
    });
    let groups = kinds.into_values().sorted_by_key(|members| members[0].0).collect_vec();
    let mut group_of = vec![0; diagram.nodes.len()];
    for (group, members) in groups.iter().enumerate() {
        members.iter().for_each(|(index, _)| group_of[*index] = group);
    }
    let nodes = groups.iter().map(|members| {
        // Shorter before longer puts numbers in their order.
        let sorted = members.iter().map(|(_, node)| &node.lines);
        let sorted = sorted.sorted_by_key(|lines| (lines.concat().len(), *lines)).collect_vec();
        let lines = match &sorted[..] {
            [first, between @ .., last] if between.len() > 1 => {
                [&first[..], &[format!("… {} more …", between.len())], last].concat()
            }
            few => few.iter().copied().flatten().cloned().collect(),
        };
        Node { lines, initial: members[0].1.initial }
    });
    let ends = diagram.arrows.iter().into_group_map_by(|it| (group_of[it.from], group_of[it.to]));
    let arrows = ends.into_iter().sorted_by_key(|(ends, _)| *ends).map(|((from, to), arrows)| {
        let operations = arrows.iter().flat_map(|arrow| &arrow.operations).unique();
        Arrow { from, to, operations: operations.copied().collect() }
    });
    Diagram { nodes: nodes.collect(), arrows: arrows.collect(), ..diagram }
}

fn caption(diagram: &Diagram) -> String {
    let extent = if diagram.complete { "" } else { ", from a search that was stopped" };
    format!("{MARK}{extent}")
}

pub fn operations(arrow: &Arrow) -> String {
    arrow.operations.iter().map(|name| plain(*name)).join(", ")
}

pub fn mermaid(diagram: &Diagram) -> String {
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

pub fn dot(diagram: &Diagram) -> String {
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
