//! Standard partitions: for each operator, the shapes of operands that code tends to treat apart.

use gherkinz_z::{Kind, Op, Term, Type};
use itertools::Itertools;

use super::{Class, Partition, Tactic};
use crate::derive::fold::display;

/// The operators that have a standard partition, each with the ways to write it.
#[rustfmt::skip]
pub const OPERATORS: &[(Op, &[&str])] = &[
    (Op::Union, &["∪", r"\cup"]), (Op::Intersect, &["∩", r"\cap"]),
    (Op::Minus, &["∖", r"\setminus"]), (Op::Override, &["⊕", r"\oplus"]),
    (Op::DomRestrict, &["◁", r"\dres"]), (Op::DomSubtract, &["⩤", r"\ndres"]),
    (Op::RanRestrict, &["▷", r"\rres"]), (Op::RanSubtract, &["⩥", r"\nrres"]),
    (Op::Concat, &["⁀", r"\cat"]), (Op::In, &["∈", r"\in"]), (Op::NotIn, &["∉", r"\notin"]),
    (Op::SubsetEq, &["⊆", r"\subseteq"]), (Op::Subset, &["⊂", r"\subset"]),
    (Op::Card, &["#", r"\#"]), (Op::Add, &["+"]), (Op::Sub, &["-", "−"]), (Op::Mul, &["*"]),
    (Op::Div, &["div", r"\div"]), (Op::Mod, &["mod", r"\mod"]),
    (Op::Min, &["min"]), (Op::Max, &["max"]),
    (Op::Head, &["head"]), (Op::Last, &["last"]), (Op::Tail, &["tail"]), (Op::Front, &["front"]),
    (Op::Eq, &["="]), (Op::Neq, &["≠", r"\neq", "!="]), (Op::Lt, &["<"]),
    (Op::Le, &["≤", r"\leq", "<="]), (Op::Gt, &[">"]), (Op::Ge, &["≥", r"\geq", ">="]),
];

/// The partition for the term's outermost operator.
pub fn partition(term: &Term) -> Option<Partition> {
    let (op, operands) = term.as_op()?;
    let mut partition = Partition::new(Tactic::Standard, classes(op, operands)?);
    for class in &mut partition.classes {
        prefer_telling_values(class, op, operands);
        // A set's value already says what is in it.
        if let [membership, value] = &class.conditions[..]
            && matches!(membership.as_op(), Some((Op::In | Op::NotIn, _)))
            && value.as_binary(Op::Eq).is_some()
        {
            class.summary = Some(vec![value.clone()]);
        }
    }
    Some(partition)
}

fn classes(op: Op, operands: &[Term]) -> Option<Vec<Vec<Term>>> {
    use Op::*;
    Some(match (op, operands) {
        (Union | Intersect | Minus | SubsetEq | Subset, [s, t]) => overlaps(s, t)?,
        (Override, [r, g]) => overlaps(&side(Dom, r), &side(Dom, g))?,
        (DomRestrict | DomSubtract, [s, r]) => overlaps(&side(Dom, r), s)?,
        (RanRestrict | RanSubtract, [r, s]) => overlaps(&side(Ran, r), s)?,
        (In | NotIn, [x, s]) => overlaps(s, &Term::op(SetOf, [x.clone()]))?,
        (Concat, [s, t]) => each_pair(emptiness(s)?.into(), emptiness(t)?.into()),
        (Min | Max, [set]) if let Some([a, b]) = display(set) => order(a, b),
        (Card | Min | Max | Head | Last | Tail | Front, [s]) => {
            let size = Term::op(Card, [s.clone()]);
            [(Eq, 0), (Eq, 1), (Gt, 1)].map(|(op, n)| vec![compared(&size, op, n)]).into()
        }
        (Sub, [a, b]) => {
            let taken = order(a, b).into_iter().map(|it| [vec![compared(b, Gt, 0)], it].concat());
            [Lt, Eq].map(|op| vec![compared(b, op, 0)]).into_iter().chain(taken).collect()
        }
        (Mul, [a, b]) => {
            let positive = [a, b].map(|it| vec![compared(it, Eq, 1), compared(it, Gt, 1)]);
            let [left, right] = positive;
            let product = Term::binary(a, Mul, b);
            let rest = [Lt, Eq].map(|op| vec![compared(&product, op, 0)]);
            rest.into_iter().chain(each_pair(left, right)).collect()
        }
        (Div | Mod, [a, b]) => quotients(a, b),
        (Add | Eq | Neq | Lt | Le | Gt | Ge, [a, b]) if *a.ty() == Type::Int => {
            let signs = |number| [Lt, Eq, Gt].map(|op| compared(number, op, 0)).into();
            each_pair(signs(a), signs(b))
        }
        (Eq | Neq, [s, t]) if s.ty().element().is_some() => overlaps(s, t)?,
        (Eq | Neq, [a, b]) => [Eq, Neq].map(|op| vec![Term::binary(a, op, b)]).into(),
        _ => return None,
    })
}

/// The smallest values would often hide a wrong order or a lost update.
fn prefer_telling_values(class: &mut Class, op: Op, operands: &[Term]) {
    let differ = |a: Term, b: &Term| Term::binary(&a, Op::Neq, b);
    class.preferred.extend(match (op, operands) {
        (Op::Override, [r, g]) => Some(differ(Term::binary(r, op, g), r)),
        (Op::Concat, [s, t]) => Some(differ(Term::binary(s, op, t), &Term::binary(t, op, s))),
        (Op::Head | Op::Last | Op::Tail | Op::Front, [s]) => {
            Some(differ(Term::op(Op::Head, [s.clone()]), &Term::op(Op::Last, [s.clone()])))
        }
        _ => None,
    });
}

/// The ways in which two sets can lie.
fn overlaps(s: &Term, t: &Term) -> Option<Vec<Vec<Term>>> {
    let ([s_empty, s_some], [t_empty, t_some]) = (emptiness(s)?, emptiness(t)?);
    if let Some((Op::SetOf, [member])) = t.as_op() {
        let inside = Term::binary(member, Op::In, s);
        return Some(vec![
            vec![inside.negated(), s_empty],
            vec![inside.negated(), s_some],
            vec![inside.clone(), Term::binary(s, Op::Eq, t)],
            vec![inside, Term::binary(s, Op::Neq, t)],
        ]);
    }
    let [apart, meeting] = emptiness(&Term::binary(s, Op::Intersect, t))?;
    let beyond = |a, b| Term::binary(a, Op::SubsetEq, b).negated();
    Some(vec![
        vec![s_empty.clone(), t_empty.clone()],
        vec![s_empty, t_some.clone()],
        vec![s_some.clone(), t_empty],
        vec![s_some.clone(), t_some.clone(), apart],
        vec![s_some.clone(), Term::binary(s, Op::Subset, t)],
        vec![t_some, Term::binary(t, Op::Subset, s)],
        vec![s_some, Term::binary(s, Op::Eq, t)],
        vec![meeting, beyond(s, t), beyond(t, s)],
    ])
}

/// A quotient as large as its divisor is the first to show a divisor that is wrong by one.
fn quotients(a: &Term, b: &Term) -> Vec<Vec<Term>> {
    let remainder = Term::binary(a, Op::Mod, b);
    let divided = [
        vec![compared(a, Op::Lt, 0)],
        vec![compared(a, Op::Ge, 0), Term::binary(a, Op::Lt, b)],
        vec![Term::binary(a, Op::Ge, b), compared(&remainder, Op::Eq, 0)],
        vec![Term::binary(a, Op::Gt, b), compared(&remainder, Op::Neq, 0)],
        vec![Term::binary(&Term::binary(a, Op::Div, b), Op::Ge, b)],
    ];
    let divided = divided.map(|class| [vec![compared(b, Op::Gt, 0)], class].concat());
    [vec![compared(b, Op::Lt, 0)]].into_iter().chain(divided).collect()
}

fn order(a: &Term, b: &Term) -> Vec<Vec<Term>> {
    [Op::Lt, Op::Eq, Op::Gt].map(|op| vec![Term::binary(a, op, b)]).into()
}

fn each_pair(left: Vec<Term>, right: Vec<Term>) -> Vec<Vec<Term>> {
    left.into_iter().cartesian_product(right).map(|(a, b)| vec![a, b]).collect()
}

fn compared(number: &Term, op: Op, to: i64) -> Term {
    Term::binary(number, op, &Term::int(to))
}

/// That a set is empty, and that it is not.
fn emptiness(set: &Term) -> Option<[Term; 2]> {
    let empty = Term::set_of(set.ty().element()?.clone(), Vec::new());
    Some([Op::Eq, Op::Neq].map(|op| Term::binary(set, op, &empty)))
}

/// A relation's domain or range, written out where the relation is one pair.
fn side(op: Op, relation: &Term) -> Term {
    if let Kind::Op(Op::SetOf, pairs) = relation.kind()
        && let [pair] = &pairs[..]
        && let Some((left, right)) = pair.as_binary(Op::Tuple)
    {
        return Term::op(Op::SetOf, [if op == Op::Dom { left } else { right }.clone()]);
    }
    Term::op(op, [relation.clone()])
}
