//! One pretty-printer for both notations. Templates put its lines into pages.

mod formula;
mod paragraph;
pub(crate) mod spelling;
mod wrap;

pub use paragraph::{BoxKind, Item, Layout, lay_out};
pub use spelling::print_name;
pub use wrap::Row;

use self::formula::Printer;
use crate::quote::{Context, quote, quote_in, written};
use crate::tree::{Declaration, Formula, Level, Node, SchemaText};
use crate::{Name, Op, Term, Type};

/// The symbols that a formula is printed with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Latex,
    Unicode,
}

/// Prints a formula on one line.
pub fn print_formula(formula: &Formula, notation: Notation) -> String {
    Printer { notation }.formula(formula, Level::Quantifier).flat()
}

/// Prints a core term on one line.
pub fn print_term(term: &Term, notation: Notation) -> String {
    print_formula(&quote_in(term, Context::Typed), notation)
}

impl Term {
    /// As messages show it: on one line, in Unicode.
    pub fn shown(&self) -> String {
        print_term(self, Notation::Unicode)
    }
}

/// Prints a type as the set of its values, and a schema type as `[x : T; y : U]`.
pub fn print_type(ty: &Type, notation: Notation) -> String {
    print_formula(&type_formula(ty), notation)
}

fn type_formula(ty: &Type) -> Formula {
    match ty {
        Type::Bool => Node::Reference(Name::new("predicate").into(), Vec::new()).into(),
        Type::Int | Type::Named(_) => quote(&Term::carrier(ty.clone())),
        Type::Set(element) => written(Op::Power, vec![type_formula(element)]),
        Type::Tuple(parts) => Node::Cross(parts.iter().map(type_formula).collect()).into(),
        Type::Binding(fields) => {
            let fields = fields
                .iter()
                .map(|(name, ty)| Declaration::variable(*name, type_formula(ty), None));
            Node::Text(SchemaText::inline(fields.collect(), Vec::new())).into()
        }
    }
}
