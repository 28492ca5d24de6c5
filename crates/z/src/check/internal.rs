//! Names that no specification can spell, which let the core's terms and types stand for
//! unfinished ones. None is left in a machine.

use crate::{Name, Type};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Internal {
    /// A type that is still to be inferred.
    Unknown(usize),
    /// The type of a part with an error in it.
    Faulty,
    /// A global constant, which no local variable may capture.
    Constant(&'static str),
    /// A generic parameter, as a set and as a type.
    Formal(&'static str),
    /// A term that cannot be evaluated.
    Unsupported(usize),
}

impl Internal {
    pub fn name(self) -> Name {
        match self {
            Self::Unknown(index) => Name::new(&format!("?{index}")),
            Self::Faulty => Name::new("%"),
            Self::Constant(name) => Name::new(&format!("@{name}")),
            Self::Formal(name) => Name::new(&format!("${name}")),
            Self::Unsupported(index) => Name::new(&format!("!{index}")),
        }
    }

    pub fn of(name: Name) -> Option<Self> {
        let text = name.as_str();
        match text.as_bytes().first()? {
            b'?' => text[1..].parse().ok().map(Self::Unknown),
            b'%' => Some(Self::Faulty),
            b'@' => Some(Self::Constant(&text[1..])),
            b'$' => Some(Self::Formal(&text[1..])),
            b'!' => text[1..].parse().ok().map(Self::Unsupported),
            _ => None,
        }
    }

    pub fn of_type(ty: &Type) -> Option<Self> {
        if let Type::Named(name) = ty { Self::of(*name) } else { None }
    }
}

pub fn constant(name: Name) -> Name {
    Internal::Constant(name.as_str()).name()
}

pub fn formal(name: Name) -> Name {
    Internal::Formal(name.as_str()).name()
}

/// A type as a user should see it.
pub fn shown(ty: &Type) -> Type {
    ty.substitute(&|name| {
        let text = if let Internal::Formal(text) = Internal::of(name)? { text } else { "?" };
        Some(Type::Named(Name::new(text)))
    })
}
