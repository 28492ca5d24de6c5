//! Lays the state graph out for SVG.
//!
//! The states stand in one column. Arrows run down on the right and up on the left, each from a
//! row of its own, so that no two labels can overlap. Arrows to one state share a lane.

use std::cmp::Reverse;

use gherkinz_analysis::check::graph::{self, Arrow, Diagram, Node};
use gherkinz_engine::Bounds;
use gherkinz_z::Machine;
use itertools::Itertools;

use crate::notation::plain;
use crate::render::branching::Branching;
use crate::render::graph::{merged, operations};
use crate::report::{count, cut};

/// The search stops at these, so that a large model does not hold the page up.
const MAX_STATES: u64 = 2_000;
const MAX_TRANSITIONS: u64 = 1_000_000;
const MAX_NODES: usize = 16;
/// A longer line is cut.
const MAX_LINE_CHARS: usize = 48;

// In pixels.
const CHAR: usize = 7;
const ROW: usize = 20;
const LANE: usize = 12;
const GAP: usize = 16;

pub struct Picture {
    pub caption: String,
    pub width: usize,
    pub height: usize,
    /// The left edge and the width of every state.
    pub column: (usize, usize),
    pub states: Vec<State>,
    pub routes: Vec<Route>,
}

pub struct State {
    pub top: usize,
    pub height: usize,
    pub initial: bool,
    /// Each with its baseline.
    pub lines: Vec<(usize, String)>,
}

pub struct Route {
    /// SVG path data.
    pub path: String,
    pub label: String,
    pub label_at: (usize, usize),
    pub down: bool,
}

/// `None` if there is no initial state, or too much to search or to draw.
pub fn picture(machine: &Machine, bounds: &Bounds) -> Option<Picture> {
    let steps = Branching::new(machine, bounds.clone())
        .operations()
        .into_iter()
        .fold(1, u64::saturating_add);
    let states = Some(MAX_STATES.min(MAX_TRANSITIONS / steps)).filter(|&states| states > 1)?;
    let mut diagram = graph::diagram(machine, bounds, states)?;
    let variables = diagram.variables.iter().map(|&variable| plain(variable)).join(", ");
    let mut caption = format!("The reachable states, by {variables}.");
    if diagram.nodes.len() > MAX_NODES {
        diagram = merged(diagram);
        caption += " States that allow the same operations share a box.";
    }
    caption += " A thick border marks the start, and ↻ the operations that can stay in a box.";
    if machine.scope.is_some() {
        caption += " No arrow leaves a state outside Scope.";
    }
    if !diagram.complete {
        caption += &format!(" The search stopped at {}.", count(states as usize, "state"));
    }
    (diagram.nodes.len() <= MAX_NODES).then(|| lay_out(&diagram, caption))
}

/// The arrows on one side of the column.
struct Side<'a> {
    arrows: Vec<&'a Arrow>,
    /// The nodes that arrows lead to, from the innermost lane outward.
    lanes: Vec<usize>,
    label_width: usize,
}

impl<'a> Side<'a> {
    fn new(diagram: &'a Diagram, down: bool) -> Self {
        let on_side = |arrow: &&Arrow| arrow.from != arrow.to && (arrow.from < arrow.to) == down;
        let arrows = diagram.arrows.iter().filter(on_side).collect_vec();
        let mut lanes = arrows.iter().map(|arrow| arrow.to).sorted().dedup().collect_vec();
        if !down {
            lanes.reverse();
        }
        let label_width = width(arrows.iter().map(|arrow| operations(arrow)));
        Self { arrows, lanes, label_width }
    }

    fn width(&self) -> usize {
        self.label_width + LANE * (self.lanes.len() + 1)
    }

    /// How far from the column the lane to a node runs.
    fn reach(&self, node: usize) -> usize {
        self.label_width + LANE * self.lanes.iter().take_while(|&&lane| lane != node).count()
    }

    fn leaving(&self, node: usize) -> impl Iterator<Item = &'a Arrow> {
        self.arrows.iter().copied().filter(move |arrow| arrow.from == node)
    }
}

fn lay_out(diagram: &Diagram, caption: String) -> Picture {
    let (up, down) = (Side::new(diagram, false), Side::new(diagram, true));
    let mut states = Vec::new();
    let mut top = GAP / 2;
    for (index, node) in diagram.nodes.iter().enumerate() {
        let lines = lines(diagram, index, node);
        let ports = up.leaving(index).count().max(down.leaving(index).count()) + 1;
        let height = ROW * lines.len().max(ports) + ROW / 2;
        let first = top + (height - ROW * lines.len()) / 2 + ROW * 7 / 10;
        let lines = (first..).step_by(ROW).zip(lines).collect();
        states.push(State { top, height, initial: node.initial, lines });
        top += height + GAP;
    }
    let inner = width(states.iter().flat_map(|state| &state.lines).map(|(_, line)| line.clone()));
    let (left, right) = (up.width(), up.width() + inner);

    // Downward arrows enter at a state's top row and leave below it; upward ones the reverse.
    let mut routes = Vec::new();
    for (index, state) in states.iter().enumerate() {
        for (row, arrow) in down.leaving(index).sorted_by_key(|it| Reverse(it.to)).enumerate() {
            let (start, end) =
                (state.top + ROW * (row + 2) - ROW / 4, states[arrow.to].top + ROW / 2);
            let path = format!("M{right} {start}H{}V{end}H{right}", right + down.reach(arrow.to));
            routes.push(Route {
                path,
                label: operations(arrow),
                label_at: (right + CHAR, start - 4),
                down: true,
            });
        }
        for (row, arrow) in up.leaving(index).sorted_by_key(|it| Reverse(it.to)).enumerate() {
            let target = &states[arrow.to];
            let (start, end) =
                (state.top + ROW * (row + 1) - ROW / 4, target.top + target.height - ROW / 2);
            let path = format!("M{left} {start}H{}V{end}H{left}", left - up.reach(arrow.to));
            routes.push(Route {
                path,
                label: operations(arrow),
                label_at: (left - CHAR, start - 4),
                down: false,
            });
        }
    }
    Picture {
        caption,
        width: right + down.width(),
        height: top,
        column: (left, inner),
        states,
        routes,
    }
}

fn lines(diagram: &Diagram, index: usize, node: &Node) -> Vec<String> {
    let staying = diagram.arrows.iter().filter(|arrow| (arrow.from, arrow.to) == (index, index));
    let loops = staying.flat_map(|arrow| &arrow.operations).map(|&it| format!("↻ {}", plain(it)));
    node.lines.iter().cloned().chain(loops).map(|line| cut(&line, MAX_LINE_CHARS)).collect()
}

/// Room for the longest of some texts, with a margin.
fn width(texts: impl Iterator<Item = String>) -> usize {
    texts.map(|text| CHAR * (text.chars().count() + 3)).max().unwrap_or_default()
}
