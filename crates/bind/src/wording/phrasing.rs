//! The team's own steps, filled in with values or matched against a text.

use gherkinz_scenario::sentence::is_plain_name;
use gherkinz_z::{Kind, Name, Term};

use super::value::{integer, scalar};
use super::{Slots, spelling};
use crate::{Part, Phrasing, Unit};

impl Phrasing {
    pub(super) fn has_slot(&self, name: Name) -> bool {
        self.0.contains(&Part::Slot(name))
    }

    /// Where each slot's value stands in a text that is this step but for its values.
    pub(super) fn slots_in(&self, text: &str) -> Option<Slots> {
        let mut slots = Vec::new();
        let mut at = 0;
        for part in &self.0 {
            let rest = &text[at..];
            at += match part {
                Part::Text(fixed) => {
                    rest.get(..fixed.len()).filter(|start| start.eq_ignore_ascii_case(fixed))?.len()
                }
                Part::Slot(name) => {
                    let length = rest.find([' ', '"', '\'', '%']).unwrap_or(rest.len());
                    slots.push((*name, at..at + length));
                    length
                }
            };
        }
        (at == text.len()).then_some(slots)
    }

    /// The step with a literal in each slot; `None` if one is missing or is a collection.
    pub(super) fn fill<'a>(
        &self,
        value: impl Fn(Name) -> Option<(Term, &'a Unit)>,
    ) -> Option<String> {
        let mut text = String::new();
        for part in &self.0 {
            match part {
                Part::Text(fixed) => text += fixed,
                Part::Slot(name) => {
                    let (term, unit) = value(*name)?;
                    text += &match term.kind() {
                        Kind::Atom { name, .. } if text.ends_with(['"', '\'', '“', '‘']) => {
                            spelling(*name)
                        }
                        Kind::Atom { name, .. } if is_bare_word(*name) => spelling(*name),
                        Kind::Atom { .. } => scalar(&term, unit)?,
                        _ => unit.figures(integer(&term)?),
                    };
                }
            }
        }
        Some(text)
    }
}

fn is_bare_word(name: Name) -> bool {
    name.as_str().chars().all(|c| c.is_ascii_lowercase()) && is_plain_name(name.as_str())
}
