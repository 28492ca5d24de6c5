use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::{Name, Type, Variable};

/// A typed predicate or expression. Cloning is cheap.
#[derive(Clone)]
pub struct Term(Arc<Measured>);

/// Terms share their parts, so whatever would take a walk of the whole term is worked out once.
struct Measured {
    kind: Kind,
    ty: Type,
    hash: u64,
    size: u32,
    depth: u16,
    has_count: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Bool(bool),
    Int(i64),
    /// A state variable, input, output, global constant or bound variable.
    Var(Name),
    /// Element `index` of the term's named type: a free type's constant, or an individual of a
    /// given set. `name` is only for printing.
    Atom {
        index: u32,
        name: Name,
    },
    /// Every value of the element type: `\num`, a given set or a free type.
    Carrier,
    Op(Op, Vec<Term>),
    Bind(Binder, Scope),
}

/// The part that quantifiers and comprehensions share: `declarations | filter @ body`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope {
    /// Each variable with the set it ranges over. The sets are read outside the scope.
    pub declarations: Vec<(Variable, Term)>,
    pub filter: Term,
    pub body: Term,
}

/// `\lambda` is a comprehension of pairs, and `\LET` is substituted away.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Binder {
    ForAll,
    Exists,
    ExistsOne,
    Comprehension,
    Mu,
}

/// The toolkit's operators. Operands stand in the order in which Z writes them.
#[rustfmt::skip]
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Op {
    // Logic. `And` and `Or` take any number of operands. They and `Implies` read from the left,
    // so a guard protects what follows it.
    Not, And, Or, Implies, Iff, If,
    // Relations between values.
    Eq, Neq, Lt, Le, Gt, Ge, In, NotIn, SubsetEq, Subset,
    Disjoint, Partition, Prefix, Suffix, InSeq, InBag, SubBagEq,
    // Numbers. `Div` rounds down, and `Mod` takes the sign of the divisor.
    Neg, Add, Sub, Mul, Div, Mod, Min, Max, Card, Upto, Nat, Nat1,
    // Displays. A `Tuple` of binding type holds its fields in name order; a pair is a maplet.
    Tuple, SetOf, SeqOf, BagOf,
    /// A component of a tuple or a field of a binding, counted from 0.
    Project(u32),
    /// A free type's constructor applied to its argument.
    Construct { index: u32, name: Name },
    // Sets.
    Union, Intersect, Minus, BigUnion, BigIntersect, Cross, Power, Power1, Finset, Finset1,
    // Relations and functions.
    Apply, Dom, Ran, Id, Inverse, Image, Compose, DomRestrict, RanRestrict, DomSubtract,
    RanSubtract, Override, Iterate, Closure, ReflexiveClosure,
    /// One of the arrows between two sets.
    Arrow(Arrow),
    // Sequences.
    Seq, Seq1, InjectiveSeq, Concat, Head, Last, Tail, Front, Reverse, Filter, Extract, Squash,
    Flatten,
    // Bags.
    Bag, BagCount, BagUnion, BagMinus, BagScale, Items,
}

impl Op {
    /// The comparison that says the same with its sides exchanged: `<` gives `>`, and `=` itself.
    pub fn mirrored(self) -> Option<Op> {
        match self {
            Op::Eq | Op::Neq => Some(self),
            Op::Lt => Some(Op::Gt),
            Op::Le => Some(Op::Ge),
            Op::Gt => Some(Op::Lt),
            Op::Ge => Some(Op::Le),
            _ => None,
        }
    }
}

/// What an arrow demands of a relation. With nothing set it is `\rel`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Arrow {
    pub functional: bool,
    pub total: bool,
    pub injective: bool,
    pub surjective: bool,
    pub finite: bool,
}

impl Arrow {
    pub const RELATION: Arrow = Arrow {
        functional: false,
        total: false,
        injective: false,
        surjective: false,
        finite: false,
    };
    pub const PARTIAL_FUNCTION: Arrow = Arrow { functional: true, ..Arrow::RELATION };
    pub const FUNCTION: Arrow = Arrow { total: true, ..Arrow::PARTIAL_FUNCTION };
}

impl Term {
    pub fn new(kind: Kind, ty: Type) -> Term {
        let (size, depth) = kind.children().fold((1u32, 1u16), |(size, depth), child| {
            (size.saturating_add(child.0.size), depth.max(child.0.depth.saturating_add(1)))
        });
        let hash = FxBuildHasher.hash_one(&kind);
        let has_count =
            matches!(kind, Kind::Op(Op::Card, _)) || kind.children().any(|child| child.0.has_count);
        Term(Arc::new(Measured { kind, ty, hash, size, depth, has_count }))
    }

    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    pub fn ty(&self) -> &Type {
        &self.0.ty
    }

    /// How many terms it is made of, itself included.
    pub fn size(&self) -> usize {
        self.0.size as usize
    }

    pub fn depth(&self) -> usize {
        self.0.depth as usize
    }

    /// Whether it has the size of a set in it.
    pub fn has_count(&self) -> bool {
        self.0.has_count
    }

    /// The truth value, if this is the literal `true` or `false`.
    pub fn as_bool(&self) -> Option<bool> {
        if let Kind::Bool(value) = self.kind() { Some(*value) } else { None }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Kind::Int(value) = self.kind() { Some(*value) } else { None }
    }

    pub fn as_var(&self) -> Option<Name> {
        if let Kind::Var(name) = self.kind() { Some(*name) } else { None }
    }

    pub fn as_op(&self) -> Option<(Op, &[Term])> {
        if let Kind::Op(op, operands) = self.kind() { Some((*op, operands)) } else { None }
    }

    /// The two ways of reading an equation: each side with the other. None for any other term.
    pub fn equation_sides(&self) -> impl Iterator<Item = (&Term, &Term)> {
        self.as_binary(Op::Eq).into_iter().flat_map(|(left, right)| [(left, right), (right, left)])
    }

    /// `e`, if this is `name = e` or `e = name`, and `e` does not mention the name.
    pub fn definition_of(&self, name: Name) -> Option<&Term> {
        let defines =
            |(side, other): &(&Term, &Term)| side.as_var() == Some(name) && !other.has_free(name);
        self.equation_sides().find(defines).map(|(_, other)| other)
    }

    /// The variable `x`, if this is `x' = x`.
    pub fn as_frame(&self) -> Option<Name> {
        let (after, before) = self.as_binary(Op::Eq)?;
        let (after, before) = (after.as_var()?, before.as_var()?);
        (after.unprimed() == Some(before)).then_some(before)
    }

    /// Whether this set is all of ℕ or ℤ, or is built from them.
    pub fn is_endless(&self) -> bool {
        self.any(&mut |part| {
            matches!(part.as_op(), Some((Op::Nat | Op::Nat1, _)))
                || *part.kind() == Kind::Carrier && part.ty().element() == Some(&Type::Int)
        })
    }

    /// The two operands, if this is `op` applied to two.
    #[inline]
    pub fn as_binary(&self, op: Op) -> Option<(&Term, &Term)> {
        match self.as_op()? {
            (found, [left, right]) if found == op => Some((left, right)),
            _ => None,
        }
    }
}

impl PartialEq for Term {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.hash == other.0.hash && self.0.is_like(&other.0)
    }
}

impl Measured {
    fn is_like(&self, other: &Self) -> bool {
        self.kind == other.kind && self.ty == other.ty
    }
}

impl Eq for Term {}

impl Ord for Term {
    fn cmp(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        (self.kind(), self.ty()).cmp(&(other.kind(), other.ty()))
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}
