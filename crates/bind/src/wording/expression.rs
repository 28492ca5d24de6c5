//! Expressions as noun phrases.

use gherkinz_z::{Kind, Name, Op, Term, Type};

use super::value::{integer, scalar};
use super::{Entry, OperationWords, Wording};
use crate::Unit;

/// Words the terms of one operation.
#[derive(Clone, Copy)]
pub struct Speaker<'a> {
    pub(super) wording: &'a Wording,
    pub(super) operation: Option<&'a OperationWords>,
    pub voice: Voice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    /// For a `Given` or a `When`.
    Before,
    /// For a `Then`.
    After,
    /// For people only, so every expression has a phrase.
    Reading,
}

/// How tightly a phrase holds together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    /// It would swallow what follows: `the smaller of a and b`, `a divided by b rounded down`.
    Open,
    Sum,
    Product,
    Closed,
}

impl<'a> Speaker<'a> {
    pub(super) fn entry(&self, name: Name) -> Option<&'a Entry> {
        let Wording { state, constants, operations, .. } = self.wording;
        let local = |operation: &'a OperationWords| {
            operation.inputs.get(name).or_else(|| operation.outputs.get(name))
        };
        let global = state.get(name.unprimed().unwrap_or(name)).or_else(|| constants.get(name));
        global.or_else(|| match self.operation {
            Some(operation) => local(operation),
            None => operations.iter().find_map(local),
        })
    }

    /// The unit of the quantity that a term computes.
    pub fn unit(&self, term: &Term) -> &'a Unit {
        match term.kind() {
            Kind::Var(name) => self.entry(*name).map_or(Unit::BARE, |entry| &entry.unit),
            Kind::Op(Op::Card, _) => Unit::BARE,
            Kind::Op(Op::Apply | Op::Div | Op::Mod, operands) => self.unit(&operands[0]),
            Kind::Op(Op::If, operands) => self.common_unit(&operands[1..]),
            Kind::Op(_, operands) => self.common_unit(operands),
            Kind::Bool(_) | Kind::Int(_) | Kind::Atom { .. } | Kind::Carrier | Kind::Bind(..) => {
                Unit::BARE
            }
        }
    }

    pub fn common_unit(&self, terms: &[Term]) -> &'a Unit {
        let units = terms.iter().map(|term| self.unit(term));
        let rank = |unit: &&Unit| (unit.is_bare(), unit.name.as_deref() == Some("%"));
        units.min_by_key(rank).unwrap_or(Unit::BARE)
    }

    /// An expression whose literals are in `unit`.
    pub fn expression(&self, term: &Term, unit: &Unit) -> Option<String> {
        self.operand(term, unit, Level::Open)
    }

    /// An expression that more words may follow.
    pub fn closed(&self, term: &Term, unit: &Unit) -> Option<String> {
        self.operand(term, unit, Level::Sum)
    }

    /// The left side of a sentence, where a `Then` means the value after.
    pub fn subject(&self, term: &Term, unit: &Unit) -> Option<String> {
        let before_too = term.mentions(&|name| self.wording.state.get(name).is_some());
        if self.voice == Voice::After && !before_too {
            return Speaker { voice: Voice::Before, ..*self }.closed(term, unit);
        }
        self.closed(term, unit)
    }

    fn operand(&self, term: &Term, unit: &Unit, least: Level) -> Option<String> {
        let (text, level) = match self.phrase(term, unit) {
            Some(phrase) => phrase,
            None if self.voice == Voice::Reading => {
                let is_simple = term.children().nth(1).is_none();
                (self.describe(term), if is_simple { Level::Closed } else { Level::Open })
            }
            None => return None,
        };
        Some(if level < least && text.contains(' ') { format!("({text})") } else { text })
    }

    fn phrase(&self, term: &Term, unit: &Unit) -> Option<(String, Level)> {
        if let Some(value) = scalar(term, unit) {
            let is_read = self.voice == Voice::Reading;
            return Some((if is_read { value.replace('"', "") } else { value }, Level::Closed));
        }
        // A quantity scaled otherwise than its surroundings would read back with another factor.
        let same_scale = || *term.ty() != Type::Int || self.unit(term).decimals == unit.decimals;
        let place = |text: String| same_scale().then_some((text, Level::Closed));
        if let Some(name) = term.as_var() {
            return place(self.variable(name)?);
        }
        let part = |term| self.operand(term, Unit::BARE, Level::Closed);
        let whole = |term| self.operand(term, self.unit(term), Level::Closed);
        match term.as_op()? {
            (Op::Apply, [function, key]) if function.as_var().is_some() => {
                place(format!("{} of {}", part(function)?, whole(key)?))
            }
            (Op::Card, [set]) => place(format!("the number of {}", part(set)?)),
            (Op::Head, [queue]) => place(format!("the first of {}", part(queue)?)),
            (op, operands) => self.arithmetic(op, operands, unit),
        }
    }

    fn variable(&self, name: Name) -> Option<String> {
        let entry = self.entry(name)?;
        let is_state = self.wording.state.get(entry.variable.name).is_some();
        let time = match (self.voice, name.is_primed()) {
            (Voice::After | Voice::Reading, true) if is_state => "new ",
            (Voice::After, false) if is_state => "previous ",
            _ => "",
        };
        let noun =
            if self.voice == Voice::Reading { &entry.phrase } else { entry.noun.as_ref()? };
        Some(format!("the {time}{noun}"))
    }

    fn arithmetic(&self, op: Op, operands: &[Term], unit: &Unit) -> Option<(String, Level)> {
        let term = |term, least| self.operand(term, unit, least);
        Some(match (op, operands) {
            (Op::Add | Op::Sub, [left, right]) => {
                let word = if op == Op::Add { "plus" } else { "minus" };
                let (left, right) = (term(left, Level::Sum)?, term(right, Level::Product)?);
                (format!("{left} {word} {right}"), Level::Sum)
            }
            (Op::Neg, [size]) => {
                (format!("{} minus {}", unit.show(0), term(size, Level::Product)?), Level::Sum)
            }
            (Op::Mul, [left, right]) => (self.product(left, right, unit)?, Level::Product),
            (Op::Div, [left, right]) => {
                (format!("{} rounded down", self.quotient(left, right, unit)?), Level::Open)
            }
            (Op::Mod, [left, right]) => {
                let (left, right) = (term(left, Level::Product)?, term(right, Level::Closed)?);
                (format!("{left} modulo {right}"), Level::Product)
            }
            (Op::Min | Op::Max, [set]) => {
                let (left, right) = set.as_binary(Op::SetOf)?;
                let word = if op == Op::Min { "smaller" } else { "larger" };
                let (left, right) = (term(left, Level::Sum)?, term(right, Level::Sum)?);
                (format!("the {word} of {left} and {right}"), Level::Open)
            }
            _ => return None,
        })
    }

    /// One factor carries the unit, and the other is a plain number.
    fn product(&self, left: &Term, right: &Term, unit: &Unit) -> Option<String> {
        let rank = |term| (self.unit(term) == unit && !unit.is_bare(), integer(term).is_some());
        let (left_unit, right_unit) =
            if rank(left) >= rank(right) { (unit, Unit::BARE) } else { (Unit::BARE, unit) };
        let right = self.operand(right, right_unit, Level::Closed)?;
        if integer(left) == Some(2) && left_unit.is_bare() {
            return Some(format!("twice {right}"));
        }
        Some(format!("{} times {right}", self.operand(left, left_unit, Level::Product)?))
    }

    fn quotient(&self, left: &Term, right: &Term, unit: &Unit) -> Option<String> {
        if let (Some((one, other)), Some(100)) = (left.as_binary(Op::Mul), integer(right)) {
            for (rate, whole) in [(one, other), (other, one)] {
                if let Some(rate @ 1..) = integer(rate).filter(|_| self.unit(whole) == unit) {
                    return Some(format!(
                        "{rate}% of {}",
                        self.operand(whole, unit, Level::Closed)?
                    ));
                }
            }
        }
        // A count comes from dividing two quantities of one unit.
        let (above, below) =
            if unit.is_bare() { (self.unit(left), self.unit(left)) } else { (unit, Unit::BARE) };
        let left = self.operand(left, above, Level::Product)?;
        Some(format!("{left} divided by {}", self.operand(right, below, Level::Closed)?))
    }
}
