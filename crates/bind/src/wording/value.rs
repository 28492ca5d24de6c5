//! Single values, as a step writes them.

use gherkinz_scenario::english::plural;
use gherkinz_scenario::sentence::{Item, is_plain_name, literal, parse};
use gherkinz_z::{Kind, Name, Op, Term};

use super::{Slots, Wording, spelling};
use crate::{Part, Phrasing, Unit};

const SIGNS_BEFORE: [&str; 4] = ["$", "£", "¥", "₹"];
/// Units that are symbols, and so have no plural.
const SYMBOLS: [&str; 12] = ["mg", "g", "kg", "lb", "ml", "mm", "cm", "km", "mph", "ms", "s", "h"];

impl Wording {
    /// A sentence read alone takes its scale from its own numbers. This gives the unit of a
    /// variable in `read` that the sentence's numbers are not written in.
    pub fn misscaled(&self, sentence: &str, read: &Term, operation: Option<Name>) -> Option<Unit> {
        let statement = parse(sentence).statement.ok()?;
        let phrases = statement.clauses().into_iter().flat_map(|clause| clause.phrases());
        let numbers: Vec<_> = phrases.flat_map(|phrase| phrase.numbers()).collect();
        let decimals =
            numbers.iter().filter(|number| number.digits != 0).map(|n| n.decimals).max()?;
        let names = read.free_names();
        let mut units = names.iter().map(|name| self.unit(*name, operation));
        let finest = units.clone().max_by_key(|unit| unit.decimals)?;
        if finest.decimals != decimals {
            return Some(finest);
        }
        let is_named = |name| units.clone().any(|unit| unit.name.as_deref() == Some(name));
        let mut measures = numbers.iter().filter_map(|number| number.measure);
        let is_foreign = measures.any(|measure| !measure.is_percent() && !is_named(measure.name));
        units.find(|unit| is_foreign && unit.name.is_some())
    }
}

impl Unit {
    /// A scaled number as the team writes it, with all its decimals and its unit: `$12.50`.
    pub fn show(&self, value: i64) -> String {
        let figures = self.figures(value);
        let is_word = |name: &str| name.chars().all(|c| c.is_ascii_lowercase());
        match self.name.as_deref() {
            None => figures,
            Some(sign) if SIGNS_BEFORE.contains(&sign) => match figures.strip_prefix('-') {
                Some(size) => format!("-{sign}{size}"),
                None => format!("{sign}{figures}"),
            },
            Some("%") => format!("{figures}%"),
            Some(name) if is_word(name) && !SYMBOLS.contains(&name) && figures != "1" => {
                format!("{figures} {}", plural(name))
            }
            Some(name) => format!("{figures} {name}"),
        }
    }

    /// The scaled number for a text such as `12.5` or `$12.50`; `None` if it is in another unit, or
    /// too fine for this one.
    pub fn read(&self, text: &str) -> Option<i64> {
        if let (0, Ok(whole)) = (self.decimals, text.parse()) {
            return Some(whole);
        }
        let Item::Number(number) = literal(text) else { return None };
        if number.measure.is_some_and(|measure| Some(measure.name) != self.name.as_deref()) {
            return None;
        }
        let scaled = i128::from(number.digits).checked_mul(10_i128.checked_pow(self.decimals)?)?;
        let divisor = 10_i128.checked_pow(number.decimals)?;
        i64::try_from(scaled / divisor).ok().filter(|_| scaled % divisor == 0)
    }

    /// A scaled number with all its decimals, and no unit.
    pub fn figures(&self, value: i64) -> String {
        let decimals = self.decimals as usize;
        let mut figures = format!("{:0width$}", value.unsigned_abs(), width = decimals + 1);
        if decimals > 0 {
            figures.insert(figures.len() - decimals, '.');
        }
        if value < 0 { format!("-{figures}") } else { figures }
    }
}

pub fn integer(term: &Term) -> Option<i64> {
    match term.as_op() {
        Some((Op::Neg, [size])) => size.as_int()?.checked_neg(),
        _ => term.as_int(),
    }
}

/// A number, a word or an individual.
pub fn scalar(term: &Term, unit: &Unit) -> Option<String> {
    match term.kind() {
        Kind::Atom { name, .. } => Some(format!("\"{}\"", spelling(*name))),
        _ => integer(term).map(|value| unit.show(value)),
    }
}

/// `a, b and c`.
pub fn list(mut items: Vec<String>, conjunction: &str) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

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
