//! Predicates, expressions and schema expressions, which share one grammar.

use std::sync::Arc;

use super::{Place, SchemaText};
use crate::{Binder, Name};

/// A predicate, expression or schema expression. The type checker tells them apart.
#[derive(Debug, Clone, PartialEq)]
pub struct Formula {
    pub node: Arc<Node>,
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Node {
    Truth(bool),
    Number(u64),
    /// A name, with its generic parameters if they are written.
    Reference(Symbol, Vec<Formula>),
    Schema(SchemaReference),
    /// `[declarations | predicates]`
    Text(SchemaText),
    Not(Formula),
    Precondition(Formula),
    /// Two operands, or more for `\land` and `\lor`.
    Connect(Connective, Vec<Formula>),
    Hide(Formula, Vec<Symbol>),
    /// `a < b \leq c`
    Chain(Formula, Vec<(Symbol, Formula)>),
    /// A prefix, infix or postfix symbol with its operands.
    Operator(Symbol, Vec<Formula>),
    Apply(Formula, Formula),
    /// `relation^{times}`
    Iterate(Formula, Formula),
    Cross(Vec<Formula>),
    Display(Brackets, Vec<Formula>),
    /// `\langle x \bind 1 \rangle`
    Binding(Vec<(Symbol, Formula)>),
    Theta(SchemaReference),
    /// `binding.field`
    Select(Formula, Symbol),
    /// `binding.\theta S`. It is rare, and unboxed it would make every node a third larger.
    SelectTheta(Formula, Box<SchemaReference>),
    /// Only `\mu` and comprehensions may lack a body.
    Bind(Quantifier, SchemaText, Option<Formula>),
    Let(Vec<(Symbol, Formula)>, Formula),
    If(Formula, Formula, Formula),
}

/// A name with its decoration, and how it is written among operands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Symbol {
    pub name: Name,
    pub fixity: Fixity,
    pub place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fixity {
    Word,
    /// With its priority; a higher one binds tighter.
    InfixFunction(u8),
    InfixGeneric,
    InfixRelation,
    PrefixGeneric,
    PrefixRelation,
    Postfix,
    /// Unary minus.
    Negation,
    /// `R \limg S \rimg`
    Image,
}

/// `S'[actuals][new/old]`
#[derive(Debug, Clone, PartialEq)]
pub struct SchemaReference {
    /// With any `\Delta` or `\Xi`, and without the decoration.
    pub name: Name,
    pub decoration: Name,
    pub actuals: Vec<Formula>,
    /// Each new name, then the old one.
    pub renames: Vec<(Symbol, Symbol)>,
    pub place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
    Implies,
    Iff,
    Project,
    Compose,
    Pipe,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Brackets {
    Tuple,
    Set,
    Sequence,
    Bag,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantifier {
    ForAll,
    Exists,
    ExistsOne,
    Lambda,
    Mu,
    Comprehension,
}

/// How tightly a construct binds, loosest first. The reader and the printer both go by it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Quantifier,
    Pipe,
    Compose,
    Hide,
    Project,
    Iff,
    Implies,
    Or,
    And,
    Not,
    Relation,
    Expression,
    Generic,
    Cross,
    Function(u16),
    Prefix,
    Application,
    Atom,
}

impl Formula {
    /// The two names, if this is `a = b`.
    pub(crate) fn as_equated_names(&self) -> Option<[&Symbol; 2]> {
        let Node::Chain(left, links) = &*self.node else { return None };
        let [(relation, right)] = &links[..] else { return None };
        let is_equation = relation.fixity == Fixity::InfixRelation && relation.name.as_str() == "=";
        is_equation.then_some([left.as_word()?, right.as_word()?])
    }

    /// The name, if this is one that is no operator and has no generic parameters written.
    pub(crate) fn as_word(&self) -> Option<&Symbol> {
        let Node::Reference(symbol, actuals) = &*self.node else { return None };
        (symbol.fixity == Fixity::Word && actuals.is_empty()).then_some(symbol)
    }
}

impl SchemaReference {
    /// Whether it leaves the names of the schema's variables as they are.
    pub(crate) fn is_plain(&self) -> bool {
        self.decoration.as_str().is_empty() && self.renames.is_empty()
    }
}

impl Connective {
    pub(crate) const ALL: [Self; 7] =
        [Self::And, Self::Or, Self::Implies, Self::Iff, Self::Project, Self::Compose, Self::Pipe];

    pub(crate) fn latex(self) -> &'static str {
        match self {
            Self::And => r"\land",
            Self::Or => r"\lor",
            Self::Implies => r"\implies",
            Self::Iff => r"\iff",
            Self::Project => r"\project",
            Self::Compose => r"\semi",
            Self::Pipe => r"\pipe",
        }
    }

    pub(crate) fn level(self) -> Level {
        match self {
            Self::And => Level::And,
            Self::Or => Level::Or,
            Self::Implies => Level::Implies,
            Self::Iff => Level::Iff,
            Self::Project => Level::Project,
            Self::Compose => Level::Compose,
            Self::Pipe => Level::Pipe,
        }
    }
}

impl Brackets {
    pub(crate) fn latex(self) -> (&'static str, &'static str) {
        match self {
            Self::Tuple => ("(", ")"),
            Self::Set => (r"\{", r"\}"),
            Self::Sequence => (r"\langle", r"\rangle"),
            Self::Bag => (r"\lbag", r"\rbag"),
        }
    }
}

impl Quantifier {
    /// Its binder, if it makes a predicate.
    pub(crate) fn of_predicate(self) -> Option<Binder> {
        match self {
            Self::ForAll => Some(Binder::ForAll),
            Self::Exists => Some(Binder::Exists),
            Self::ExistsOne => Some(Binder::ExistsOne),
            Self::Lambda | Self::Mu | Self::Comprehension => None,
        }
    }

    /// What it starts with.
    pub(crate) fn latex(self) -> &'static str {
        match self {
            Self::ForAll => r"\forall",
            Self::Exists => r"\exists",
            Self::ExistsOne => r"\exists_1",
            Self::Lambda => r"\lambda",
            Self::Mu => r"\mu",
            Self::Comprehension => r"\{",
        }
    }
}

impl Fixity {
    /// The level of a symbol of this kind together with its operands.
    pub(crate) fn level(self) -> Level {
        match self {
            Self::InfixFunction(priority) => Level::Function(priority.into()),
            Self::InfixGeneric => Level::Generic,
            Self::InfixRelation | Self::PrefixRelation => Level::Relation,
            Self::PrefixGeneric | Self::Negation | Self::Image => Level::Prefix,
            Self::Word | Self::Postfix => Level::Atom,
        }
    }
}
