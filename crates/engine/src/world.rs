use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use gherkinz_z::{Machine, Name, Term, Type, TypeDefinition};

use crate::{Binding, Value};

/// What makes a specification finite. Every result names the bounds that it holds within.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bounds {
    /// The size of each given set that `sizes` does not name.
    pub set_size: u32,
    pub sizes: BTreeMap<Name, u32>,
    /// Stands in for a side of a number's range that the predicates leave open.
    pub integers: RangeInclusive<i64>,
    /// The longest sequence tried where the predicates set no limit.
    pub sequence_length: u32,
}

impl Default for Bounds {
    /// ProB's defaults.
    fn default() -> Self {
        Self { set_size: 2, sizes: BTreeMap::new(), integers: -1..=3, sequence_length: 3 }
    }
}

impl Bounds {
    pub fn size(&self, given_set: Name) -> u32 {
        self.sizes.get(&given_set).copied().unwrap_or(self.set_size)
    }
}

/// All that a term's meaning depends on, apart from its variables.
#[derive(Debug, Clone, Default)]
pub struct World {
    pub types: Vec<TypeDefinition>,
    pub bounds: Bounds,
    pub constants: Binding,
}

/// The worlds of a machine, one for each valuation of its constants.
#[derive(Debug, Clone)]
pub struct Worlds {
    /// Empty if the axioms have no solution within the bounds.
    pub worlds: Vec<World>,
    pub completeness: crate::Completeness,
}

impl World {
    /// Solves the machine's axioms, for at most `limit` valuations.
    pub fn all(
        _machine: &Machine,
        _bounds: &Bounds,
        _limit: usize,
    ) -> Result<Worlds, crate::EvalError> {
        todo!()
    }

    /// The literal for a value. A given set's elements are named `PERSON1`, `PERSON2`, ….
    pub fn literal(&self, _value: &Value, _ty: &Type) -> Term {
        todo!()
    }
}
