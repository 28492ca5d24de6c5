//! What predicates say of the sizes of collections, so that bounds can leave room for them.

use gherkinz_z::{Name, Op, Term, Type};

use crate::World;

/// The most members that a collection is given room for because a predicate counts them.
pub const MOST_COUNTED: u32 = 32;

/// A comparison of a collection's size with a number.
pub struct Count {
    pub collection: Type,
    pub number: Term,
}

impl Count {
    pub fn within<'t>(terms: impl Iterator<Item = &'t Term>) -> Vec<Count> {
        let mut counts = Vec::new();
        for term in terms.filter(|term| term.has_count()) {
            term.any(&mut |term| {
                if let Some((_, [left, right])) = term.as_op()
                    && (term.ty(), left.ty()) == (&Type::Bool, &Type::Int)
                {
                    counts.extend(Count::of(left, right).or_else(|| Count::of(right, left)));
                }
                false
            });
        }
        counts
    }

    fn of(size: &Term, number: &Term) -> Option<Count> {
        match size.as_op()? {
            (Op::Card, [set]) => {
                Some(Count { collection: set.ty().clone(), number: number.clone() })
            }
            (_, operands) => operands.iter().find_map(|operand| Count::of(operand, number)),
        }
    }
}

/// The given sets that a type is built from.
pub fn given_sets(ty: &Type, world: &World) -> Vec<Name> {
    match ty {
        Type::Named(name) => {
            let given = world.types.iter().any(|t| t.name == *name && t.is_given());
            given.then_some(*name).into_iter().collect()
        }
        _ => ty.parts().flat_map(|part| given_sets(part, world)).collect(),
    }
}
