//! What the Z names stand for, in the team's words and units.

use gherkinz_bind::{Model, Noun, Unit};
use gherkinz_draft::{Draft, SectionKind};
use gherkinz_z::{Notation, Op, Schema, print_name, print_type};

pub struct Note {
    pub name: String,
    /// Follows the name: `stands for “größe”, in units of 0.01 m`.
    pub text: String,
}

pub struct Entry {
    pub name: String,
    pub phrase: String,
    pub kind: String,
    /// The set that it is declared in.
    pub values: String,
    pub unit: Option<String>,
}

/// Every noun of a draft, in Unicode.
pub fn entries(model: &Model, draft: &Draft) -> Vec<Entry> {
    let machine = &draft.machine;
    let entry = |section, noun: &Noun| {
        let (kind, schema) = match section {
            SectionKind::Operation(name) => {
                let role = if noun.variable.name.is_input() { "input" } else { "output" };
                let case = machine.operation(name).and_then(|operation| operation.cases.first());
                (format!("{role} of {}", name.shown()), case)
            }
            SectionKind::Constants => ("constant".to_owned(), Some(&machine.constants)),
            _ => ("state".to_owned(), Some(&machine.state)),
        };
        Entry {
            name: noun.variable.name.shown().into_owned(),
            phrase: noun.phrase.clone(),
            kind,
            values: values(noun, schema),
            unit: unit(noun),
        }
    };
    let kinds = draft.sections.iter().map(|section| section.kind);
    kinds.flat_map(|kind| nouns(model, kind).into_iter().map(move |it| entry(kind, it))).collect()
}

fn values(noun: &Noun, schema: Option<&Schema>) -> String {
    let conjuncts = schema.into_iter().flat_map(|schema| &schema.conjuncts);
    let mut memberships = conjuncts.filter_map(|conjunct| conjunct.term.as_binary(Op::In));
    match memberships.find(|(member, _)| member.as_var() == Some(noun.variable.name)) {
        Some((_, set)) => set.shown(),
        None => print_type(&noun.variable.ty, Notation::Unicode),
    }
}

/// The nouns that a section of the specification declares.
pub fn nouns(model: &Model, section: SectionKind) -> Vec<&Noun> {
    match section {
        SectionKind::Constants => model.constants.iter().map(|constant| &constant.noun).collect(),
        SectionKind::State => model.state.iter().collect(),
        SectionKind::Operation(name) => (model.operations.iter())
            .filter(|operation| operation.name == name)
            .flat_map(|operation| operation.inputs.iter().chain(&operation.outputs))
            .collect(),
        SectionKind::Types | SectionKind::Init | SectionKind::Properties | SectionKind::Scope => {
            Vec::new()
        }
    }
}

impl Note {
    /// `None` if the name says it all: it spells the team's phrase, and has no unit.
    pub fn new(noun: &Noun, notation: Notation) -> Option<Self> {
        let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
        let spelled = letters(&noun.phrase) == letters(noun.variable.name.base());
        let text = match (spelled, unit(noun)) {
            (true, unit) => format!("is {}", unit?),
            (false, None) => format!("stands for “{}”", noun.phrase),
            (false, Some(unit)) => format!("stands for “{}”, {unit}", noun.phrase),
        };
        Some(Self { name: print_name(noun.variable.name, notation).into_owned(), text })
    }
}

fn unit(noun: &Noun) -> Option<String> {
    (noun.unit != Unit::default()).then(|| format!("in units of {}", noun.unit.show(1)))
}
