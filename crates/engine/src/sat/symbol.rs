//! Values that depend on a circuit's inputs.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use gherkinz_z::Type;

use super::circuit::{Bit, Circuit, Encoded, Model, TooLarge};
use super::number::Number;
use super::set::Set;
use crate::Value;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    Number(Number),
    /// An element of a given set or free type: exactly one alternative is chosen. Sorted by index.
    Choice(Rc<[Alternative]>),
    Tuple(Rc<[Symbol]>),
    Set(Set),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Alternative {
    pub index: u32,
    pub chosen: Bit,
    pub argument: Option<Symbol>,
}

impl Symbol {
    pub fn constant(value: &Value) -> Symbol {
        match value {
            Value::Bool(value) => Symbol::alternative((*value).into(), None),
            Value::Int(value) => Symbol::Number((*value).into()),
            Value::Atom(index) => Symbol::alternative(*index, None),
            Value::Variant(index, argument) => {
                Symbol::alternative(*index, Some(Symbol::constant(argument)))
            }
            Value::Tuple(parts) => Symbol::Tuple(parts.iter().map(Symbol::constant).collect()),
            Value::Set(members) => Symbol::Set(Set::constant(members)),
        }
    }

    pub fn alternative(index: u32, argument: Option<Symbol>) -> Symbol {
        Symbol::Choice(Rc::new([Alternative { index, chosen: Bit::TRUE, argument }]))
    }

    pub fn pair(left: Symbol, right: Symbol) -> Symbol {
        Symbol::Tuple(Rc::new([left, right]))
    }

    /// Stands in for the value of an expression that is always undefined.
    pub fn blank(ty: &Type) -> Symbol {
        match ty {
            Type::Int => Symbol::Number(0.into()),
            Type::Bool | Type::Named(_) => Symbol::Choice(Rc::new([])),
            Type::Set(_) => Symbol::Set(Set::constant(&[])),
            Type::Tuple(_) | Type::Binding(_) => {
                Symbol::Tuple(ty.parts().map(Symbol::blank).collect())
            }
        }
    }

    pub fn number(&self) -> Encoded<&Number> {
        if let Symbol::Number(number) = self { Ok(number) } else { Err(TooLarge) }
    }

    pub fn set(&self) -> Encoded<&Set> {
        if let Symbol::Set(set) = self { Ok(set) } else { Err(TooLarge) }
    }

    pub fn parts(&self) -> &[Symbol] {
        if let Symbol::Tuple(parts) = self { parts } else { &[] }
    }

    pub fn left(&self) -> &Symbol {
        &self.parts()[0]
    }

    pub fn right(&self) -> &Symbol {
        &self.parts()[1]
    }

    /// `None` if it has no value in this model, or a number does not fit 64 bits.
    pub fn value(&self, model: &Model) -> Option<Value> {
        Some(match self {
            Symbol::Number(number) => Value::Int(number.value(model)?),
            Symbol::Choice(alternatives) => {
                let chosen = alternatives.iter().find(|one| model.holds(one.chosen))?;
                match &chosen.argument {
                    Some(argument) => {
                        Value::Variant(chosen.index, Arc::new(argument.value(model)?))
                    }
                    None => Value::Atom(chosen.index),
                }
            }
            Symbol::Tuple(parts) => {
                Value::Tuple(parts.iter().map(|part| part.value(model)).collect::<Option<_>>()?)
            }
            Symbol::Set(set) => {
                let present = set.members().filter(|(_, present)| model.holds(*present));
                Value::set(present.map(|(one, _)| one.value(model)).collect::<Option<Vec<_>>>()?)
            }
        })
    }
}

impl Circuit {
    pub fn equal(&mut self, a: &Symbol, b: &Symbol) -> Encoded<Bit> {
        if a == b {
            return Ok(Bit::TRUE);
        }
        match (a, b) {
            (Symbol::Number(a), b) => self.numbers_equal(a, b.number()?),
            (Symbol::Choice(a), Symbol::Choice(b)) => {
                let (few, many) = if a.len() <= b.len() { (a, b) } else { (b, a) };
                let mut matches = Vec::new();
                for one in few.iter() {
                    let Ok(at) = many.binary_search_by_key(&one.index, |other| other.index) else {
                        continue;
                    };
                    let same = match (&one.argument, &many[at].argument) {
                        (Some(a), Some(b)) => self.equal(a, b)?,
                        _ => Bit::TRUE,
                    };
                    matches.push(self.all([one.chosen, many[at].chosen, same]));
                }
                Ok(self.any(matches))
            }
            (Symbol::Choice(_), _) => Err(TooLarge),
            (Symbol::Tuple(a), b) => {
                let mut same = Bit::TRUE;
                for (a, b) in a.iter().zip(b.parts()) {
                    if same != Bit::FALSE {
                        let part = self.equal(a, b)?;
                        same = self.and(same, part);
                    }
                }
                Ok(same)
            }
            (Symbol::Set(a), b) => {
                let both = [self.subset(a, b.set()?)?, self.subset(b.set()?, a)?];
                Ok(self.all(both))
            }
        }
    }

    /// The option whose bit holds, or `None` if none can. Any that hold together must be equal.
    pub fn select<'a>(
        &mut self,
        options: impl IntoIterator<Item = (&'a Symbol, Bit)>,
    ) -> Encoded<Option<Symbol>> {
        let options: Vec<_> = options.into_iter().filter(|(_, on)| *on != Bit::FALSE).collect();
        self.spend(options.len())?;
        let Some((first, _)) = options.first() else { return Ok(None) };
        if options.iter().all(|(other, _)| other == first) {
            return Ok(Some((*first).clone()));
        }
        Ok(Some(match first {
            Symbol::Number(_) => {
                let numbers = options.iter().map(|(one, on)| Ok((one.number()?, *on)));
                Symbol::Number(self.select_number(&numbers.collect::<Encoded<Vec<_>>>()?)?)
            }
            Symbol::Choice(_) => self.select_choice(&options)?,
            Symbol::Tuple(parts) => {
                let mut selected = Vec::new();
                for at in 0..parts.len() {
                    let column: Vec<_> =
                        options.iter().map(|(one, on)| (&one.parts()[at], *on)).collect();
                    selected.extend(self.select(column)?);
                }
                Symbol::Tuple(selected.into())
            }
            Symbol::Set(_) => Symbol::Set(self.union_of(options)?),
        }))
    }

    fn select_choice(&mut self, options: &[(&Symbol, Bit)]) -> Encoded<Symbol> {
        let mut by_index: BTreeMap<u32, Vec<(Option<&Symbol>, Bit)>> = BTreeMap::new();
        for (option, on) in options {
            let Symbol::Choice(alternatives) = option else { return Err(TooLarge) };
            for one in alternatives.iter() {
                let chosen = self.and(*on, one.chosen);
                by_index.entry(one.index).or_default().push((one.argument.as_ref(), chosen));
            }
        }
        let mut alternatives = Vec::new();
        for (index, ways) in by_index {
            let chosen = self.any(ways.iter().map(|(_, chosen)| *chosen));
            let arguments: Vec<_> = ways.iter().filter_map(|(a, on)| Some(((*a)?, *on))).collect();
            if chosen != Bit::FALSE {
                alternatives.push(Alternative { index, chosen, argument: self.select(arguments)? });
            }
        }
        Ok(Symbol::Choice(alternatives.into()))
    }
}
