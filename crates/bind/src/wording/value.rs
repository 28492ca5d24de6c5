//! Single values, as a step writes them.

use gherkinz_scenario::sentence::parse;
use gherkinz_z::{Kind, Name, Op, Term};

use super::{Wording, spelling};
use crate::Unit;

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
