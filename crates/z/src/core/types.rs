use std::sync::Arc;

use super::{Name, Term};

/// A Z type. Relations, functions, sequences and bags are sets of pairs.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    /// The type of predicates. No variable has it.
    Bool,
    Int,
    /// A given set or a free type.
    Named(Name),
    Set(Arc<Type>),
    Tuple(Arc<[Type]>),
    /// A schema type, with its fields sorted by name.
    Binding(Arc<[(Name, Type)]>),
}

impl Type {
    pub fn set(element: Type) -> Type {
        Type::Set(Arc::new(element))
    }

    pub fn pair(left: Type, right: Type) -> Type {
        Type::Tuple(Arc::new([left, right]))
    }

    pub fn relation(left: Type, right: Type) -> Type {
        Type::set(Type::pair(left, right))
    }

    /// The type of a set's elements.
    pub fn element(&self) -> Option<&Type> {
        if let Type::Set(element) = self { Some(element) } else { None }
    }

    /// The two sides of a relation, function, sequence or bag.
    pub fn sides(&self) -> Option<(&Type, &Type)> {
        let Type::Tuple(parts) = self.element()? else { return None };
        if let [left, right] = &parts[..] { Some((left, right)) } else { None }
    }

    /// The types directly inside this one: a set's element, a tuple's parts or a binding's fields.
    pub fn parts(&self) -> impl Iterator<Item = &Type> {
        let (parts, fields): (&[Type], &[(Name, Type)]) = match self {
            Type::Bool | Type::Int | Type::Named(_) => (&[], &[]),
            Type::Set(element) => (std::slice::from_ref(element), &[]),
            Type::Tuple(parts) => (parts, &[]),
            Type::Binding(fields) => (&[], fields),
        };
        parts.iter().chain(fields.iter().map(|(_, ty)| ty))
    }

    pub(crate) fn map_parts(&self, mut change: impl FnMut(&Type) -> Type) -> Type {
        match self {
            Type::Bool | Type::Int | Type::Named(_) => self.clone(),
            Type::Set(element) => Type::set(change(element)),
            Type::Tuple(parts) => Type::Tuple(parts.iter().map(change).collect()),
            Type::Binding(fields) => {
                Type::Binding(fields.iter().map(|(name, ty)| (*name, change(ty))).collect())
            }
        }
    }

    /// Replaces named types.
    #[must_use]
    pub fn substitute(&self, replacement: &dyn Fn(Name) -> Option<Type>) -> Type {
        match self {
            Type::Named(name) => replacement(*name).unwrap_or_else(|| self.clone()),
            _ => self.map_parts(|part| part.substitute(replacement)),
        }
    }
}

/// What a [`Type::Named`] stands for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TypeDefinition {
    pub name: Name,
    /// A free type's branches. A given set has none: the bounds give it a size.
    pub branches: Vec<Branch>,
}

impl TypeDefinition {
    /// Whether it is a given set, and not a free type.
    pub fn is_given(&self) -> bool {
        self.branches.is_empty()
    }
}

/// A free type's constant, or its constructor if it has an argument.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Branch {
    pub name: Name,
    /// The set that a constructor takes its argument from.
    pub argument: Option<Term>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable {
    pub name: Name,
    pub ty: Type,
}

impl Variable {
    #[must_use]
    pub fn primed(&self) -> Variable {
        Variable { name: self.name.primed(), ty: self.ty.clone() }
    }

    pub fn term(&self) -> Term {
        Term::var(self.name, self.ty.clone())
    }

    /// `x' = x`
    pub fn frame(&self) -> Term {
        Term::equal(self.primed().term(), self.term())
    }
}
