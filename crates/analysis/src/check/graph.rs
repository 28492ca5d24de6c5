//! The state graph, projected on a few variables so that it can be read.

use std::collections::{BTreeMap, BTreeSet};

use gherkinz_engine::explore::{self, Graph, explore};
use gherkinz_engine::{Binding, Bounds, Value, World};
use gherkinz_z::{Machine, Name, Type, Variable};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::MAX_WORLDS;
use super::finding::values;

/// The most nodes that the default choice of variables aims for.
const READABLE_NODES: usize = 16;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagram {
    pub variables: Vec<Name>,
    /// In the order found.
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
    /// Whether it shows every reachable state.
    pub complete: bool,
}

/// All the states that agree on the diagram's variables.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Node {
    /// `kind = fresh`, in Unicode, for each variable.
    pub lines: Vec<String>,
    pub initial: bool,
}

/// Some state of one node has a step to some state of the other.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    /// In the machine's order.
    pub operations: Vec<Name>,
}

/// Explores at most `max_states` and projects them on variables that keep the diagram small.
/// `None` if there is no initial state.
pub fn diagram(machine: &Machine, bounds: &Bounds, max_states: u64) -> Option<Diagram> {
    let worlds = World::all(machine, bounds, MAX_WORLDS).ok()?.worlds;
    let options =
        explore::Options { max_states: Some(max_states), graph: true, ..Default::default() };
    let exploration = explore(machine, &worlds, &options);
    let graph = exploration.graph.filter(|graph| !graph.states.is_empty())?;
    Some(project(machine, worlds.first()?, &graph, &[], exploration.stopped.is_none()))
}

/// With no variables given, it chooses some.
pub fn project(
    machine: &Machine,
    world: &World,
    graph: &Graph,
    variables: &[&Variable],
    complete: bool,
) -> Diagram {
    let variables = if variables.is_empty() { choose(machine, graph) } else { variables.to_vec() };
    let (mut nodes, mut places) = (Vec::new(), FxHashMap::default());
    let node_of = |state| {
        *places.entry(key(state, &variables)).or_insert_with(|| {
            let lines = variables.iter().map(|variable| values(world, [*variable], state));
            nodes.push(Node { lines: lines.collect(), initial: false });
            nodes.len() - 1
        })
    };
    let node_of: Vec<usize> = graph.states.iter().map(node_of).collect();
    for state in &graph.initial {
        nodes[node_of[*state]].initial = true;
    }
    let mut operations: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
    for edge in &graph.edges {
        operations
            .entry((node_of[edge.from], node_of[edge.to]))
            .or_default()
            .insert(edge.operation);
    }
    let arrows = operations.into_iter().map(|((from, to), operations)| {
        let operations = operations.into_iter().map(|at| machine.operations[at].name).collect();
        Arrow { from, to, operations }
    });
    let variables = variables.iter().map(|variable| variable.name).collect();
    Diagram { variables, nodes, arrows: arrows.collect(), complete }
}

fn key<'a>(state: &'a Binding, variables: &[&Variable]) -> Vec<Option<&'a Value>> {
    variables.iter().map(|variable| state.get(variable.name)).collect()
}

/// The words that vary, or else the other variables: those with few values first, while they fit.
fn choose<'a>(machine: &'a Machine, graph: &Graph) -> Vec<&'a Variable> {
    let nodes = |variables: &[&Variable]| {
        graph.states.iter().map(|state| key(state, variables)).unique().count()
    };
    let ranked = machine.state.variables.iter().map(|variable| {
        let values = nodes(&[variable]);
        ((values == 1, !matches!(variable.ty, Type::Named(_))), values, variable)
    });
    let best = ranked.min_set_by_key(|(class, ..)| *class);
    let mut chosen = Vec::new();
    for (.., variable) in best.into_iter().sorted_by_key(|(_, values, _)| *values) {
        let with_it = [&chosen[..], &[variable]].concat();
        if chosen.is_empty() || nodes(&with_it) <= READABLE_NODES {
            chosen = with_it;
        }
    }
    machine.state.variables.iter().filter(|variable| chosen.contains(variable)).collect()
}
