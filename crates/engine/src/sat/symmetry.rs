//! The atoms that a query does not name are interchangeable, so a few can stand for them all.

use std::collections::BTreeSet;

use gherkinz_z::{Kind, Term, Type};

use crate::{Query, Value, World};

/// A type with no more atoms than this is searched whole.
const FEW_ATOMS: u32 = 64;

pub struct Symmetry<'a> {
    world: &'a World,
    query: &'a Query,
    /// The indexes, in any type, that the query names or that an earlier unknown may take.
    taken: Option<BTreeSet<u32>>,
}

impl<'a> Symmetry<'a> {
    pub fn new(world: &'a World, query: &'a Query) -> Self {
        Self { world, query, taken: None }
    }

    /// The atoms that are enough for the next unknown, if fewer than all are. Any solution can be
    /// renamed so that each unknown has an atom that is taken, or the first that is not.
    pub fn enough_for(&mut self, ty: &Type) -> Option<Vec<u32>> {
        let Type::Named(name) = ty else { return None };
        let count =
            self.world.atoms(*name).filter(|it| *it > FEW_ATOMS && self.query.limit == 1)?;
        let taken = self.taken.get_or_insert_with(|| named(self.world, self.query));
        taken.extend((0..count).find(|index| !taken.contains(index)));
        Some(taken.range(..count).copied().collect())
    }
}

fn named(world: &World, query: &Query) -> BTreeSet<u32> {
    let mut named = BTreeSet::new();
    let branches = world.types.iter().flat_map(|ty| &ty.branches);
    for term in query.conjuncts.iter().chain(branches.filter_map(|it| it.argument.as_ref())) {
        term.any(&mut |part: &Term| {
            if let Kind::Atom { index, .. } = part.kind() {
                named.insert(*index);
            }
            false
        });
    }
    let known = world.constants.iter().chain(query.known.iter());
    let mut values: Vec<&Value> = known.map(|(_, value)| value).collect();
    while let Some(value) = values.pop() {
        match value {
            Value::Atom(index) => named.extend([*index]),
            Value::Variant(_, argument) => values.push(argument),
            Value::Tuple(parts) | Value::Set(parts) => values.extend(parts.iter()),
            Value::Bool(_) | Value::Int(_) => {}
        }
    }
    named
}
