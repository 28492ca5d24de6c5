//! Z as a person reads and types it, not as LaTeX spells it.

use gherkinz_engine::{Value, World};
use gherkinz_z::{Name, Notation, Term, Type, print_name, print_term};

pub fn plain(name: Name) -> String {
    print_name(name, Notation::Unicode).into_owned()
}

pub fn unicode(term: &Term) -> String {
    print_term(term, Notation::Unicode)
}

pub fn literal(world: &World, value: &Value, ty: &Type) -> String {
    unicode(&world.literal(value, ty))
}

/// What is left of a name when case, spacing and signs do not count.
pub fn letters(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase()
}
