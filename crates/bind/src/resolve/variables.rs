//! The model's variables, and which of them a mention means.

use std::sync::OnceLock;

use gherkinz_diagnostic::Span;
use gherkinz_z::{Name, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::{Census, Usage};
use super::claim::{Mention, Node, Port, Time};
use super::label::{Key, Label};
use super::lexicon::Lexicon;
use super::plot::{Plot, Stage};
use super::sorts::Sort;
use crate::DeclarationKind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    State,
    Constant,
    Input,
    Output,
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub label: Label,
    pub role: Role,
    pub sort: Sort,
    /// With its `?` or `!`. Empty until names are given out.
    pub name: Name,
    pub first: Span,
    /// The variable before and after a call, which all scenarios share.
    pub terms: OnceLock<[Term; 2]>,
}

#[derive(Debug, Clone)]
pub struct Operation {
    pub label: Label,
    /// As a tag or a specification spells it.
    pub written: Option<String>,
    pub name: Name,
    pub inputs: Vec<Entry>,
    pub outputs: Vec<Entry>,
    pub is_refusable: bool,
}

#[derive(Debug, Default)]
pub struct Variables {
    /// State and constants.
    pub globals: Vec<Entry>,
    pub operations: Vec<Operation>,
    places: FxHashMap<Key, usize>,
}

impl Entry {
    pub fn new(label: Label, role: Role, sort: Sort, first: Span) -> Self {
        Self { label, role, sort, name: Name::new(""), first, terms: OnceLock::new() }
    }
}

impl Operation {
    pub fn new(label: Label, written: Option<String>) -> Self {
        Self {
            label,
            written,
            name: Name::new(""),
            inputs: Vec::new(),
            outputs: Vec::new(),
            is_refusable: false,
        }
    }

    pub fn takes(&self, key: Key) -> bool {
        self.inputs.iter().any(|input| input.label.key == key)
    }
}

impl Variables {
    pub fn add_global(&mut self, entry: Entry) {
        self.places.entry(entry.label.key).or_insert(self.globals.len());
        self.globals.push(entry);
    }

    /// Adds every noun that is no operation's input or output.
    pub fn add_globals(
        &mut self,
        census: &Census,
        roles: &FxHashMap<Key, Role>,
        mut sort_of: impl FnMut(Label) -> Sort,
    ) {
        let ports: FxHashSet<Key> = self.entries().map(|entry| entry.label.key).collect();
        for noun in &census.nouns {
            let role = match roles[&noun.label.key] {
                Role::Input | Role::Output if ports.contains(&noun.label.key) => continue,
                Role::Constant => Role::Constant,
                Role::State | Role::Input | Role::Output => Role::State,
            };
            self.add_global(Entry::new(noun.label, role, sort_of(noun.label), noun.first));
        }
    }

    pub fn global(&self, key: Key) -> Option<&Entry> {
        self.places.get(&key).map(|at| &self.globals[*at])
    }

    /// Outside a call, an input or output is that of any operation.
    pub fn find(&self, mention: Mention, operation: Option<usize>) -> Option<&Entry> {
        let key = mention.label.key;
        let operations = operation.map_or(&self.operations[..], |at| &self.operations[at..=at]);
        let input =
            || operations.iter().flat_map(|op| &op.inputs).find(|entry| entry.label.key == key);
        let output =
            || operations.iter().flat_map(|op| &op.outputs).find(|entry| entry.label.key == key);
        match (mention.port, mention.time) {
            (Some(Port::Input), _) => input().or_else(|| self.global(key)),
            (Some(Port::Output), _) => output().or_else(|| self.global(key)),
            (None, Time::Before) => self.global(key).or_else(input).or_else(output),
            (None, Time::After) => self.global(key).or_else(output).or_else(input),
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        let ports = self.operations.iter().flat_map(|op| op.inputs.iter().chain(&op.outputs));
        self.globals.iter().chain(ports)
    }
}

/// The role of each noun, by how the whole model uses it.
pub fn roles(plots: &[Plot], census: &Census, lexicon: &Lexicon) -> FxHashMap<Key, Role> {
    let steady = steady_numbers(plots);
    let role = |noun: &Usage| {
        let ways = noun.ways;
        let is_collection = lexicon.shape(noun.label).is_some();
        let is_kept =
            ways.after || ways.in_property || ways.in_background || is_collection && !ways.supplied;
        let is_state = ways.changed || ways.in_property || is_collection && ways.in_part;
        let is_amount = noun.label.is("amount") && !ways.given;
        if ways.fixed {
            Role::Constant
        } else if !is_kept
            && (ways.supplied && (!ways.given || ways.number)
                || ways.object && !ways.given
                || is_amount)
        {
            Role::Input
        } else if ways.after
            && !is_state
            && (!ways.before || ways.declared && noun.read_only_in_types(plots))
        {
            Role::Output
        } else if steady.get(&noun.label.key).is_some_and(|steady| *steady)
            && !(ways.given || ways.after || ways.supplied || ways.declared)
        {
            Role::Constant
        } else {
            Role::State
        }
    };
    census.nouns.iter().map(|noun| (noun.label.key, role(noun))).collect()
}

impl Usage {
    /// Whether every step that reads it before a call is a declaration.
    fn read_only_in_types(&self, plots: &[Plot]) -> bool {
        let claims = plots
            .iter()
            .flat_map(Plot::claims)
            .filter(|(stage, _)| !matches!(stage, Stage::Declaration(_)));
        !claims
            .flat_map(|(_, claim)| claim.expr.mentions())
            .any(|noun| noun.label.key == self.label.key && noun.time == Time::Before)
    }
}

/// Whether all the Backgrounds that speak of a noun give it the same number.
fn steady_numbers(plots: &[Plot]) -> FxHashMap<Key, bool> {
    let mut numbers = FxHashMap::default();
    let mut steady = FxHashMap::default();
    for plot in plots {
        let is_initial = plot.story.declares == Some(DeclarationKind::Initial);
        for (_, claim) in
            plot.claims().filter(|(_, claim)| is_initial || plot.story.layer(claim.line).is_some())
        {
            let Some(noun) = claim.expr.topic() else { continue };
            let value = claim
                .expr
                .as_equation()
                .filter(|(place, _)| place.as_noun().is_some() && !is_initial);
            let number = value.and_then(|(_, value)| match &value.node {
                Node::Number(number) => Some((number.digits, number.decimals, number.measure)),
                _ => None,
            });
            let is_same =
                number.is_some() && *numbers.entry(noun.label.key).or_insert(number) == number;
            *steady.entry(noun.label.key).or_insert(true) &= is_same;
        }
    }
    steady
}
