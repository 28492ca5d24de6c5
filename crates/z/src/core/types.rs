use std::sync::Arc;

use super::Name;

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
}

/// What a [`Type::Named`] stands for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TypeDefinition {
    pub name: Name,
    /// A free type's branches. A given set has none: the bounds give it a size.
    pub branches: Vec<Branch>,
}

/// A free type's constant, or its constructor if it has an argument.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Branch {
    pub name: Name,
    /// The set that a constructor takes its argument from.
    pub argument: Option<super::Term>,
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

    pub fn term(&self) -> super::Term {
        super::Term::var(self.name, self.ty.clone())
    }
}
