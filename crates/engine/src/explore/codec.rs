//! Every value as one machine word, so that equal values have equal words.

use std::sync::{Mutex, PoisonError};

use gherkinz_z::Type;
use rustc_hash::FxHashMap;

use crate::{Value, World};

pub(super) type Word = i64;

/// How the values of one type become words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Encoding {
    Number,
    Truth,
    /// One of this many atoms.
    Atom(u32),
    /// A tuple's place among all the tuples of its type.
    Digits(Vec<Encoding>),
    /// A set with one bit for each of at most 64 possible members.
    Mask(Box<Encoding>),
    /// An index into the table of values met so far.
    Interned,
}

impl Encoding {
    pub fn of(ty: &Type, world: &World) -> Encoding {
        match ty {
            Type::Bool => Encoding::Truth,
            Type::Int => Encoding::Number,
            Type::Named(name) => world.atoms(*name).map_or(Encoding::Interned, Encoding::Atom),
            Type::Set(element) => match Encoding::of(element, world) {
                element if matches!(element.count(), Some(..=64)) => {
                    Encoding::Mask(Box::new(element))
                }
                _ => Encoding::Interned,
            },
            Type::Tuple(_) | Type::Binding(_) => {
                let parts = ty.parts().map(|ty| Encoding::of(ty, world));
                let digits = Encoding::Digits(parts.collect());
                if digits.count().is_some() { digits } else { Encoding::Interned }
            }
        }
    }

    /// The number of values, if their words are just the numbers below it.
    pub fn count(&self) -> Option<u32> {
        match self {
            Encoding::Number | Encoding::Interned => None,
            Encoding::Truth => Some(2),
            Encoding::Atom(count) => Some(*count),
            Encoding::Digits(parts) => {
                parts.iter().try_fold(1_u32, |all, part| all.checked_mul(part.count()?))
            }
            Encoding::Mask(element) => 1_u32.checked_shl(element.count()?),
        }
    }

    pub fn bits(&self) -> u32 {
        match self {
            Encoding::Number => u64::BITS,
            Encoding::Interned => u32::BITS,
            Encoding::Mask(element) => element.radix() as u32,
            _ => (self.radix().max(1) - 1).cast_unsigned().bit_width(),
        }
    }

    pub fn radix(&self) -> Word {
        self.count().map_or(1, Word::from)
    }
}

/// Shared by all threads. An index depends on who asks first, so words must never decide an order.
#[derive(Default)]
pub(super) struct Codec(Mutex<Table>);

#[derive(Default)]
struct Table {
    values: Vec<Value>,
    indexes: FxHashMap<Value, Word>,
    members: u64,
}

impl Codec {
    /// How many members the sets in the table have in all.
    pub fn members(&self) -> u64 {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).members
    }
    pub fn encode(&self, value: &Value, encoding: &Encoding) -> Word {
        match (encoding, value) {
            (_, Value::Int(number)) => *number,
            (_, Value::Bool(truth)) => Word::from(*truth),
            (Encoding::Atom(_), Value::Atom(index)) => Word::from(*index),
            (Encoding::Digits(digits), Value::Tuple(parts)) => (digits.iter().zip(parts.iter()))
                .fold(0, |word, (digit, part)| word * digit.radix() + self.encode(part, digit)),
            (Encoding::Mask(element), Value::Set(members)) => {
                members.iter().fold(0, |mask, member| mask | 1 << self.encode(member, element))
            }
            _ => {
                let mut table = self.0.lock().unwrap_or_else(PoisonError::into_inner);
                let Table { values, indexes, members } = &mut *table;
                *indexes.entry(value.clone()).or_insert_with(|| {
                    *members += value.as_set().map_or(0, |set| set.len() as u64);
                    values.push(value.clone());
                    values.len() as Word - 1
                })
            }
        }
    }

    pub fn decode(&self, word: Word, encoding: &Encoding) -> Value {
        match encoding {
            Encoding::Number => Value::Int(word),
            Encoding::Truth => Value::Bool(word != 0),
            Encoding::Atom(_) => Value::Atom(word as u32),
            Encoding::Digits(digits) => {
                let mut weight = encoding.radix();
                let part = |digit: &Encoding| {
                    weight /= digit.radix();
                    self.decode(word / weight % digit.radix(), digit)
                };
                Value::Tuple(digits.iter().map(part).collect())
            }
            Encoding::Mask(element) => {
                let present = (0..element.radix()).filter(|bit| word >> bit & 1 == 1);
                Value::set(present.map(|bit| self.decode(bit, element)))
            }
            Encoding::Interned => {
                self.0.lock().unwrap_or_else(PoisonError::into_inner).values[word as usize].clone()
            }
        }
    }
}
