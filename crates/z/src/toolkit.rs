//! The mathematical toolkit: how each symbol is written, its type, and its operator in the core.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::tree::{Fixity, Symbol};
use crate::{Arrow, Name, Op};

/// Unary minus, which is spelled like subtraction.
pub const NEGATION: &str = "(-)";
/// The relational image, which is spelled in two parts.
pub const IMAGE: &str = r"\limg\rimg";

#[derive(Debug, Clone, Copy)]
pub struct Tool {
    pub name: &'static str,
    pub fixity: Fixity,
    pub op: Op,
    /// In the order written.
    pub operands: &'static [Shape],
    pub result: Shape,
    /// Whether the core takes the operands in the other order.
    pub swapped: bool,
}

/// A type that may have generic parameters in it.
#[derive(Debug, Clone, Copy)]
pub enum Shape {
    Bool,
    Int,
    Parameter(usize),
    Set(&'static Shape),
    Pair(&'static Shape, &'static Shape),
}

pub fn named(name: Name) -> Option<&'static Tool> {
    static BY_NAME: LazyLock<FxHashMap<Name, &Tool>> =
        LazyLock::new(|| TOOLS.iter().map(|tool| (Name::new(tool.name), tool)).collect());
    BY_NAME.get(&name).copied()
}

/// The usual way to write an operator of the core.
pub fn for_op(op: Op) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| tool.op == op)
}

impl Tool {
    pub fn symbol(&self) -> Symbol {
        Symbol { fixity: self.fixity, ..Name::new(self.name).into() }
    }

    /// How many generic parameters it has.
    pub fn parameters(&self) -> usize {
        fn count(shape: &Shape) -> usize {
            match shape {
                Shape::Bool | Shape::Int => 0,
                Shape::Parameter(at) => at + 1,
                Shape::Set(element) => count(element),
                Shape::Pair(left, right) => count(left).max(count(right)),
            }
        }
        self.operands.iter().map(count).fold(count(&self.result), usize::max)
    }

    const fn swapped(self) -> Self {
        Self { swapped: true, ..self }
    }
}

const fn tool(
    name: &'static str,
    fixity: Fixity,
    op: Op,
    operands: &'static [Shape],
    result: Shape,
) -> Tool {
    Tool { name, fixity, op, operands, result, swapped: false }
}

const fn relation(name: &'static str, op: Op, operands: &'static [Shape]) -> Tool {
    tool(name, Fixity::InfixRelation, op, operands, Shape::Bool)
}

const fn arrow(name: &'static str, arrow: Arrow) -> Tool {
    tool(name, Fixity::InfixGeneric, Op::Arrow(arrow), &[SET_X, SET_Y], Shape::Set(&X_TO_Y))
}

const INT: Shape = Shape::Int;
const X: Shape = Shape::Parameter(0);
const Y: Shape = Shape::Parameter(1);
const Z: Shape = Shape::Parameter(2);
const INTS: Shape = Shape::Set(&INT);
const SET_X: Shape = Shape::Set(&X);
const SET_Y: Shape = Shape::Set(&Y);
const SETS_X: Shape = Shape::Set(&SET_X);
const PAIR: Shape = Shape::Pair(&X, &Y);
const X_TO_X: Shape = Shape::Set(&Shape::Pair(&X, &X));
const X_TO_Y: Shape = Shape::Set(&PAIR);
const Y_TO_X: Shape = Shape::Set(&Shape::Pair(&Y, &X));
const Y_TO_Z: Shape = Shape::Set(&Shape::Pair(&Y, &Z));
const X_TO_Z: Shape = Shape::Set(&Shape::Pair(&X, &Z));
const FAMILY: Shape = Shape::Set(&Shape::Pair(&X, &SET_Y));
const SEQ: Shape = Shape::Set(&Shape::Pair(&INT, &X));
const SEQS: Shape = Shape::Set(&Shape::Pair(&INT, &SEQ));
const BAG: Shape = Shape::Set(&Shape::Pair(&X, &INT));

/// Where two symbols share an operator, the usual one comes first.
#[rustfmt::skip]
pub static TOOLS: &[Tool] = {
    use Fixity::{Image, InfixFunction as Infix, Negation, Postfix, PrefixGeneric, PrefixRelation, Word};
    const PARTIAL: Arrow = Arrow::PARTIAL_FUNCTION;
    const TOTAL: Arrow = Arrow::FUNCTION;
    &[
        relation("=", Op::Eq, &[X, X]),
        relation(r"\neq", Op::Neq, &[X, X]),
        relation(r"\in", Op::In, &[X, SET_X]),
        relation(r"\notin", Op::NotIn, &[X, SET_X]),

        tool(r"\nat", Word, Op::Nat, &[], INTS),
        tool(r"\nat_1", Word, Op::Nat1, &[], INTS),
        relation("<", Op::Lt, &[INT, INT]),
        relation(r"\leq", Op::Le, &[INT, INT]),
        relation(">", Op::Gt, &[INT, INT]),
        relation(r"\geq", Op::Ge, &[INT, INT]),
        tool(NEGATION, Negation, Op::Neg, &[INT], INT),
        tool(r"\upto", Infix(2), Op::Upto, &[INT, INT], INTS),
        tool("+", Infix(3), Op::Add, &[INT, INT], INT),
        tool("-", Infix(3), Op::Sub, &[INT, INT], INT),
        tool("*", Infix(4), Op::Mul, &[INT, INT], INT),
        tool(r"\div", Infix(4), Op::Div, &[INT, INT], INT),
        tool(r"\mod", Infix(4), Op::Mod, &[INT, INT], INT),
        tool("succ", Word, Op::Add, &[INT], INT),
        tool("min", Word, Op::Min, &[INTS], INT),
        tool("max", Word, Op::Max, &[INTS], INT),

        tool(r"\emptyset", Word, Op::SetOf, &[], SET_X),
        tool(r"\empty", Word, Op::SetOf, &[], SET_X),
        relation(r"\subseteq", Op::SubsetEq, &[SET_X, SET_X]),
        relation(r"\subset", Op::Subset, &[SET_X, SET_X]),
        tool(r"\power", PrefixGeneric, Op::Power, &[SET_X], SETS_X),
        tool(r"\power_1", PrefixGeneric, Op::Power1, &[SET_X], SETS_X),
        tool(r"\finset", PrefixGeneric, Op::Finset, &[SET_X], SETS_X),
        tool(r"\finset_1", PrefixGeneric, Op::Finset1, &[SET_X], SETS_X),
        tool(r"\cup", Infix(3), Op::Union, &[SET_X, SET_X], SET_X),
        tool(r"\setminus", Infix(3), Op::Minus, &[SET_X, SET_X], SET_X),
        tool(r"\cap", Infix(4), Op::Intersect, &[SET_X, SET_X], SET_X),
        tool(r"\bigcup", Word, Op::BigUnion, &[SETS_X], SET_X),
        tool(r"\bigcap", Word, Op::BigIntersect, &[SETS_X], SET_X),
        tool(r"\#", Word, Op::Card, &[SET_X], INT),
        tool(r"\disjoint", PrefixRelation, Op::Disjoint, &[FAMILY], Shape::Bool),
        relation(r"\partition", Op::Partition, &[FAMILY, SET_Y]),

        tool(r"\mapsto", Infix(1), Op::Tuple, &[X, Y], PAIR),
        tool("first", Word, Op::Project(0), &[PAIR], X),
        tool("second", Word, Op::Project(1), &[PAIR], Y),
        tool(r"\dom", Word, Op::Dom, &[X_TO_Y], SET_X),
        tool(r"\ran", Word, Op::Ran, &[X_TO_Y], SET_Y),
        tool(r"\id", PrefixGeneric, Op::Id, &[SET_X], X_TO_X),
        tool(r"\comp", Infix(4), Op::Compose, &[X_TO_Y, Y_TO_Z], X_TO_Z),
        tool(r"\circ", Infix(4), Op::Compose, &[Y_TO_Z, X_TO_Y], X_TO_Z).swapped(),
        tool(r"\oplus", Infix(5), Op::Override, &[X_TO_Y, X_TO_Y], X_TO_Y),
        tool(r"\dres", Infix(6), Op::DomRestrict, &[SET_X, X_TO_Y], X_TO_Y),
        tool(r"\ndres", Infix(6), Op::DomSubtract, &[SET_X, X_TO_Y], X_TO_Y),
        tool(r"\rres", Infix(6), Op::RanRestrict, &[X_TO_Y, SET_Y], X_TO_Y),
        tool(r"\nrres", Infix(6), Op::RanSubtract, &[X_TO_Y, SET_Y], X_TO_Y),
        tool(r"\inv", Postfix, Op::Inverse, &[X_TO_Y], Y_TO_X),
        tool(r"\plus", Postfix, Op::Closure, &[X_TO_X], X_TO_X),
        tool(r"\star", Postfix, Op::ReflexiveClosure, &[X_TO_X], X_TO_X),
        tool(IMAGE, Image, Op::Image, &[X_TO_Y, SET_X], SET_Y),
        tool("iter", Word, Op::Iterate, &[INT, X_TO_X], X_TO_X).swapped(),

        arrow(r"\rel", Arrow::RELATION),
        arrow(r"\pfun", PARTIAL),
        arrow(r"\fun", TOTAL),
        arrow(r"\pinj", Arrow { injective: true, ..PARTIAL }),
        arrow(r"\inj", Arrow { injective: true, ..TOTAL }),
        arrow(r"\psurj", Arrow { surjective: true, ..PARTIAL }),
        arrow(r"\surj", Arrow { surjective: true, ..TOTAL }),
        arrow(r"\bij", Arrow { injective: true, surjective: true, ..TOTAL }),
        arrow(r"\ffun", Arrow { finite: true, ..PARTIAL }),
        arrow(r"\finj", Arrow { finite: true, injective: true, ..PARTIAL }),

        tool(r"\seq", PrefixGeneric, Op::Seq, &[SET_X], Shape::Set(&SEQ)),
        tool(r"\seq_1", PrefixGeneric, Op::Seq1, &[SET_X], Shape::Set(&SEQ)),
        tool(r"\iseq", PrefixGeneric, Op::InjectiveSeq, &[SET_X], Shape::Set(&SEQ)),
        tool(r"\cat", Infix(3), Op::Concat, &[SEQ, SEQ], SEQ),
        tool(r"\filter", Infix(4), Op::Filter, &[SEQ, SET_X], SEQ),
        tool(r"\extract", Infix(4), Op::Extract, &[INTS, SEQ], SEQ),
        tool("head", Word, Op::Head, &[SEQ], X),
        tool("last", Word, Op::Last, &[SEQ], X),
        tool("tail", Word, Op::Tail, &[SEQ], SEQ),
        tool("front", Word, Op::Front, &[SEQ], SEQ),
        tool("rev", Word, Op::Reverse, &[SEQ], SEQ),
        tool("squash", Word, Op::Squash, &[SEQ], SEQ),
        tool(r"\dcat", Word, Op::Flatten, &[SEQS], SEQ),
        relation(r"\prefix", Op::Prefix, &[SEQ, SEQ]),
        relation(r"\suffix", Op::Suffix, &[SEQ, SEQ]),
        relation(r"\inseq", Op::InSeq, &[SEQ, SEQ]),

        tool(r"\bag", PrefixGeneric, Op::Bag, &[SET_X], Shape::Set(&BAG)),
        tool(r"\bcount", Infix(5), Op::BagCount, &[BAG, X], INT),
        tool("count", Word, Op::BagCount, &[BAG, X], INT),
        tool(r"\uplus", Infix(3), Op::BagUnion, &[BAG, BAG], BAG),
        tool(r"\uminus", Infix(3), Op::BagMinus, &[BAG, BAG], BAG),
        tool(r"\otimes", Infix(4), Op::BagScale, &[INT, BAG], BAG),
        tool("items", Word, Op::Items, &[SEQ], BAG),
        relation(r"\inbag", Op::InBag, &[X, BAG]),
        relation(r"\subbageq", Op::SubBagEq, &[BAG, BAG]),
    ]
};
