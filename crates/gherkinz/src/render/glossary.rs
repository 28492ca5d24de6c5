//! What the Z names stand for, in the team's words and units.

use gherkinz_bind::{Model, Noun, Unit};
use gherkinz_draft::SectionKind;
use gherkinz_z::{Notation, print_name};

pub struct Note {
    pub name: String,
    /// Follows "is": `the account balance, in units of 0.01 EUR`.
    pub meaning: String,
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

/// Whether the name alone leaves something unsaid: a unit, or a phrase that it does not spell.
pub fn needs_note(noun: &Noun) -> bool {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    noun.unit != Unit::default() || letters(&noun.phrase) != letters(noun.variable.name.base())
}

impl Note {
    pub fn new(noun: &Noun, notation: Notation) -> Self {
        let unit = unit(&noun.unit).map(|unit| format!(", {unit}")).unwrap_or_default();
        Self {
            name: print_name(noun.variable.name, notation).into_owned(),
            meaning: format!("“{}”{unit}", noun.phrase),
        }
    }
}

fn unit(unit: &Unit) -> Option<String> {
    let step = match unit.decimals as usize {
        0 => "1".to_owned(),
        decimals => format!("0.{}1", "0".repeat(decimals - 1)),
    };
    let amount = match unit.name.as_deref() {
        None if unit.decimals == 0 => return None,
        None => step,
        Some("%") => format!("{step}%"),
        Some(word) if word.starts_with(char::is_alphabetic) => format!("{step} {word}"),
        Some(sign) => format!("{sign}{step}"),
    };
    Some(format!("in units of {amount}"))
}
