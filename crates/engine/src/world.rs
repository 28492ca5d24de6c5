use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use gherkinz_z::{Branch, Kind, Machine, Name, Op, Term, Type, TypeDefinition};

use crate::{Binding, Budget, Completeness, EvalError, Prepared, Value, evaluate};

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

    /// The numbers tried for a range with these ends. An open end is that of `integers`, unless
    /// the other end lies beyond it: then as many numbers are tried, starting from that end.
    pub fn window(&self, low: Option<i64>, high: Option<i64>) -> RangeInclusive<i64> {
        let (least, most) = (*self.integers.start(), *self.integers.end());
        let width = most.saturating_sub(least);
        match (low, high) {
            (Some(low), None) if low > most => low..=low.saturating_add(width),
            (None, Some(high)) if high < least => high.saturating_sub(width)..=high,
            _ => low.unwrap_or(least)..=high.unwrap_or(most),
        }
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, size) in &self.sizes {
            write!(f, "{} of size {size}, ", name.shown())?;
        }
        write!(
            f,
            "{}given sets of size {}, unbounded numbers in {}..{}, unbounded sequences up to length {}",
            if self.sizes.is_empty() { "" } else { "other " },
            self.set_size,
            self.integers.start(),
            self.integers.end(),
            self.sequence_length,
        )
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
    pub completeness: Completeness,
}

impl World {
    /// A machine's world with no values for its constants.
    pub fn new(machine: &Machine, bounds: &Bounds) -> World {
        World { types: machine.types.clone(), bounds: bounds.clone(), ..World::default() }
    }

    /// The world of the one solution of the machine's axioms, if they have no other.
    pub fn only(machine: &Machine, bounds: &Bounds) -> Option<World> {
        let mut all = World::all(machine, bounds, 1).ok()?;
        all.worlds.pop().filter(|_| all.completeness == Completeness::Complete)
    }

    /// Gives a value to each `wanted` constant that the axioms equate with an expression.
    pub fn define_constants(&mut self, machine: &Machine, wanted: impl Fn(Name) -> bool) {
        let axioms = machine.constants.predicate().conjuncts();
        let mut open: Vec<_> = axioms.iter().flat_map(Term::equation_sides).collect();
        loop {
            let before = open.len();
            open.retain(|(constant, value)| {
                let is_open = |name| self.constants.get(name).is_none();
                let Some(name) = constant.as_var().filter(|it| wanted(*it) && is_open(*it)) else {
                    return false;
                };
                let must_wait = value.mentions(&is_open);
                if !must_wait && let Ok(value) = evaluate(value, self, &Binding::default()) {
                    self.constants.insert(name, value);
                }
                must_wait
            });
            if open.len() == before {
                return;
            }
        }
    }

    /// Solves the machine's axioms, for at most `limit` valuations.
    pub fn all(machine: &Machine, bounds: &Bounds, limit: usize) -> Result<Worlds, EvalError> {
        let bare = World::new(machine, bounds);
        let axioms: Vec<Term> = machine.constants.terms().collect();
        let prepared = Prepared::new(&machine.constants.variables, &axioms);
        // One more than wanted shows whether those wanted are all.
        let answer = prepared.list(&bare, limit.saturating_add(1), Budget::default());
        if let Some((error, _)) = answer.undefined {
            return Err(error);
        }
        let valuations = answer.solutions.into_iter().take(limit);
        let worlds = valuations.map(|constants| World { constants, ..bare.clone() }).collect();
        Ok(Worlds { worlds, completeness: answer.completeness })
    }

    /// The literal for a value. A given set's elements are named `PERSON1`, `PERSON2`, ….
    pub fn literal(&self, value: &Value, ty: &Type) -> Term {
        let display = |op, operands| Term::new(Kind::Op(op, operands), ty.clone());
        let branch = |index: u32| self.branches(ty).get(index as usize);
        match value {
            Value::Bool(value) => Term::bool(*value),
            Value::Int(value) => Term::int(*value),
            Value::Atom(index) => {
                let set = if let Type::Named(name) = ty { name.as_str() } else { "" };
                let numbered = || Name::new(&format!("{set}{}", u64::from(*index) + 1));
                let name = branch(*index).map_or_else(numbered, |branch| branch.name);
                Term::new(Kind::Atom { index: *index, name }, ty.clone())
            }
            Value::Variant(index, argument) => {
                let branch = branch(*index).expect("a variant belongs to a free type");
                let domain = branch.argument.as_ref().and_then(|set| set.ty().element());
                let argument = domain.map(|ty| self.literal(argument, ty));
                display(
                    Op::Construct { index: *index, name: branch.name },
                    Vec::from_iter(argument),
                )
            }
            Value::Tuple(parts) => {
                let parts = parts.iter().zip(ty.parts());
                display(Op::Tuple, parts.map(|(part, ty)| self.literal(part, ty)).collect())
            }
            Value::Set(members) => {
                let literal = |member| Some(self.literal(member, ty.element()?));
                display(Op::SetOf, members.iter().filter_map(literal).collect())
            }
        }
    }

    /// A free type's branches. Other types have none.
    pub fn branches(&self, ty: &Type) -> &[Branch] {
        let definition = self.types.iter().find(|definition| Type::Named(definition.name) == *ty);
        definition.map_or(&[], |definition| &definition.branches)
    }

    /// The number of values of a given set, or of a free type without constructors.
    pub fn atoms(&self, name: Name) -> Option<u32> {
        match self.branches(&Type::Named(name)) {
            [] => Some(self.bounds.size(name)),
            branches if branches.iter().any(|branch| branch.argument.is_some()) => None,
            constants => Some(constants.len() as u32),
        }
    }
}
