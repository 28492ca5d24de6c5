//! A solution as a Mermaid object diagram: a box for each individual, and an arrow for each link.

use std::collections::BTreeMap;

use gherkinz_engine::{Binding, Value};
use gherkinz_z::{Name, Type, Variable};
use itertools::Itertools;

use super::constraints::given_set;
use super::solution::{Solution, key_type, pairs};
use crate::notation::plain;
use crate::render::graph::mermaid_text;

pub fn mermaid(solution: &Solution) -> String {
    flowchart(lines(solution, ""))
}

/// Several solutions' [`lines`] in one diagram, since a file can hold only one.
pub fn together(solutions: &[Vec<String>], first_number: usize) -> String {
    let parts = solutions.iter().zip(first_number..).flat_map(|(lines, number)| {
        subgraph(&format!("Solution{number} [\"Solution {number}\"]"), lines)
    });
    flowchart(parts.collect())
}

/// The statements of a diagram, in which every id starts with `prefix`.
pub fn lines(solution: &Solution, prefix: &str) -> Vec<String> {
    let (Some(call), &[before, after]) = (solution.call(), &solution.states()[..]) else {
        return objects(solution, &solution.trace.start, &format!("{prefix}State"));
    };
    let states = [("Before", before), ("After", after)].into_iter().flat_map(|(title, state)| {
        let id = format!("{prefix}{title}");
        let heading = if prefix.is_empty() { id.clone() } else { format!("{id} [\"{title}\"]") };
        subgraph(&heading, &objects(solution, state, &id))
    });
    states
        .chain([format!("{prefix}Before ==>|\"{}\"| {prefix}After", mermaid_text(&call))])
        .collect()
}

fn flowchart(lines: Vec<String>) -> String {
    format!("flowchart LR\n  {}\n", lines.join("\n  "))
}

fn subgraph(heading: &str, lines: &[String]) -> Vec<String> {
    let inside = lines.iter().map(|line| format!("  {line}"));
    [format!("subgraph {heading}")].into_iter().chain(inside).chain(["end".to_owned()]).collect()
}

/// The boxes and arrows of one state. Box 0 holds the values that belong to no individual.
struct Objects<'a> {
    solution: &'a Solution<'a>,
    numbers: BTreeMap<(Name, &'a Value), usize>,
    /// The lines of text in each.
    boxes: Vec<Vec<String>>,
    arrows: Vec<(usize, Name, usize)>,
}

fn objects<'a>(solution: &'a Solution, state: &'a Binding, prefix: &str) -> Vec<String> {
    let schema = &solution.search.machine.state;
    let boxes = vec![vec![plain(schema.name)]];
    let mut objects = Objects { solution, numbers: BTreeMap::new(), boxes, arrows: Vec::new() };
    schema.variables.iter().for_each(|variable| objects.add(variable, state));
    let is_needed = objects.boxes.len() == 1
        || objects.boxes[0].len() > 1
        || objects.arrows.iter().any(|(from, ..)| *from == 0);
    let boxes =
        objects.boxes.iter().enumerate().skip(usize::from(!is_needed)).map(|(at, lines)| {
            format!(
                "{prefix}{at}[\"{}\"]",
                lines.iter().map(|line| mermaid_text(line)).join("<br>")
            )
        });
    let arrows = (objects.arrows.iter()).map(|(from, name, to)| {
        format!("{prefix}{from} -->|\"{}\"| {prefix}{to}", mermaid_text(&plain(*name)))
    });
    boxes.chain(arrows).collect()
}

impl<'a> Objects<'a> {
    fn add(&mut self, variable: &Variable, state: &'a Binding) {
        let Some(value) = state.get(variable.name) else { return };
        let machine = self.solution.search.machine;
        let members = value.as_set().unwrap_or(std::slice::from_ref(value));
        let owners = key_type(variable).and_then(|set| given_set(machine, &Type::Named(set)));
        let held = given_set(machine, variable.ty.element().unwrap_or(&variable.ty));
        match (owners, held) {
            (Some(owners), _) if !members.is_empty() => {
                let targets = variable.ty.sides().and_then(|(_, to)| given_set(machine, to));
                for (key, images) in pairs(state, variable) {
                    let owner = self.individual(owners, key);
                    match targets {
                        Some(targets) => self.link(owner, variable.name, targets, images),
                        None => {
                            self.note(owner, variable, &self.solution.images(variable, &images))
                        }
                    }
                }
            }
            (_, Some(set)) if !members.is_empty() => self.link(0, variable.name, set, members),
            _ => self.note(0, variable, &self.solution.whole(variable, value)),
        }
    }

    fn individual(&mut self, set: Name, value: &'a Value) -> usize {
        *self.numbers.entry((set, value)).or_insert_with(|| {
            self.boxes.push(vec![self.solution.text(value, &Type::Named(set))]);
            self.boxes.len() - 1
        })
    }

    fn link(
        &mut self,
        from: usize,
        name: Name,
        set: Name,
        to: impl IntoIterator<Item = &'a Value>,
    ) {
        for target in to {
            let to = self.individual(set, target);
            self.arrows.push((from, name, to));
        }
    }

    fn note(&mut self, owner: usize, variable: &Variable, value: &str) {
        self.boxes[owner].push(format!("{} = {value}", plain(variable.name)));
    }
}
