//! The part of a machine that a scenario can be speaking of.
//!
//! Binding takes time for each operation, and a report may have a scenario for each.

use std::collections::BTreeMap;

use gherkinz_scenario::english::{inflection, name_parts, singular};
use gherkinz_z::{Machine, Operation};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::resolve::Label;

/// Words that a name can have although the steps for it do not.
const IMPLIED: &str = "do the value of by";
/// Of operations that are alike in some way, this many show whether one is alone.
const ALIKE: usize = 2;

#[derive(Debug)]
pub struct Excerpts {
    /// With no operations.
    frame: Machine,
    operations: Vec<Operation>,
    /// The places of the operations that bear on how a phrase is read, by its key.
    places: BTreeMap<&'static str, Vec<usize>>,
}

impl Excerpts {
    pub fn new(machine: &Machine) -> Self {
        let mut frame = machine.clone();
        let operations = std::mem::take(&mut frame.operations);
        let mut places: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        let mut counts = FxHashMap::default();
        for (at, operation) in operations.iter().enumerate() {
            let name = Label::new(operation.name.base());
            places.entry(name.key.as_str()).or_default().push(at);
            let verb = name.words().next().unwrap_or_default();
            let starts = ["", verb].map(|start| (Label::new(start), None));
            let nouns = operation.inputs.iter().chain(&operation.outputs).flat_map(|port| {
                let (noun, kind) =
                    (Label::new(port.name.base()), (&port.ty, port.name.is_output()));
                [noun].into_iter().chain(noun.endings()).map(move |noun| (noun, Some(kind)))
            });
            for (phrase, kind) in starts.into_iter().chain(nouns) {
                let count = counts.entry((phrase.key, kind)).or_insert(0);
                *count += 1;
                if *count <= ALIKE {
                    places.entry(phrase.key.as_str()).or_default().push(at);
                }
            }
        }
        Self { frame, operations, places }
    }

    /// The machine with only the operations that bear on how this text is read. They have no
    /// cases, which binding does not look at.
    pub fn for_text(&self, text: &str) -> Machine {
        let words = words(text);
        let (mut found, mut starts) = (Vec::new(), vec![String::new()]);
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(start) = starts.pop() {
            found.extend(self.places.get(start.as_str()).into_iter().flatten().copied());
            // Two values do not make one number.
            let ends_in_number = start.ends_with(char::is_numeric);
            for word in
                words.iter().filter(|it| !(ends_in_number && it.starts_with(char::is_numeric)))
            {
                let longer = start.clone() + word;
                let next = self.places.range(longer.as_str()..).next();
                if next.is_some_and(|(key, _)| key.starts_with(&longer))
                    && seen.insert(longer.clone())
                {
                    starts.push(longer);
                }
            }
        }
        let signature = |at: usize| {
            let Operation { name, inputs, outputs, span, cases: _ } = &self.operations[at];
            let (inputs, outputs) = (inputs.clone(), outputs.clone());
            Operation { name: *name, inputs, outputs, span: *span, cases: Vec::new() }
        };
        let operations = found.into_iter().sorted_unstable().dedup().map(signature).collect();
        Machine { operations, ..self.frame.clone() }
    }
}

/// What the key of a phrase in the text can be made of.
fn words(text: &str) -> Vec<String> {
    let names = text.split(|c: char| !c.is_alphanumeric() && c != '_').chain(IMPLIED.split(' '));
    let forms = names.unique().flat_map(|name| {
        let parts = name_parts(name);
        let whole: String = parts.iter().map(|part| singular(part)).collect();
        let stems = |part: String| [singular(&inflection(&part).0), singular(&part)];
        parts.into_iter().flat_map(stems).chain([whole])
    });
    forms.unique().collect()
}
