//! A place is what an example gives a value to: `x`, `f(k)`, `k ∈ S`, `k ∈ dom f` or `#S`.

use gherkinz_z::{Kind, Name, Op, Term, Type};

pub enum Place<'t> {
    Whole(Name),
    Entry { function: &'t Term, key: &'t Term },
    Member { set: &'t Term, member: &'t Term },
    Key { function: &'t Term, key: &'t Term },
}

/// The places that an effect can assign to.
pub fn classify(term: &Term) -> Option<Place<'_>> {
    if let Some(name) = term.as_var() {
        return Some(Place::Whole(name));
    }
    if let Some((function, key)) = term.as_binary(Op::Apply) {
        return function.as_var().map(|_| Place::Entry { function, key });
    }
    let (member, set) = term.as_binary(Op::In)?;
    match set.as_op() {
        Some((Op::Dom, [function])) => {
            function.as_var().map(|_| Place::Key { function, key: member })
        }
        _ => set.as_var().filter(|name| !name.is_input()).map(|_| Place::Member { set, member }),
    }
}

/// The variable that a place is part of.
pub fn root(place: &Term) -> Option<Name> {
    match place.as_op() {
        Some((Op::In, [_, set])) => root(set),
        Some((_, [first, ..])) => root(first),
        _ => place.as_var(),
    }
}

/// The place in the state after. Its key is still read before.
pub fn after(place: &Term) -> Term {
    match place.as_op() {
        Some((Op::In, [member, set])) => Term::op(Op::In, [member.clone(), after(set)]),
        Some((op, [first, rest @ ..])) => Term::op(op, [&[after(first)], rest].concat()),
        _ => place.rename(&|name| (!name.is_output()).then(|| name.primed())),
    }
}

pub fn is_parameter(name: Name) -> bool {
    name.is_input() || name.is_output()
}

pub fn is_literal(term: &Term) -> bool {
    if term.size() == 1 { term.as_var().is_none() } else { !term.mentions(&|_| true) }
}

pub fn is_collection(ty: &Type) -> bool {
    ty.element().is_some()
}

/// Reads `place = literal`, `k ∈ S` and `k ∉ S` as a place and its value.
pub fn valued(predicate: &Term) -> Option<(Term, Term)> {
    if predicate.as_binary(Op::Eq).is_some() {
        return equated(predicate).map(|(place, value)| (place.clone(), value.clone()));
    }
    let negative = matches!(predicate.as_op(), Some((Op::Not | Op::NotIn, _)));
    let positive = if negative { predicate.negated() } else { predicate.clone() };
    matches!(classify(&positive)?, Place::Member { .. } | Place::Key { .. })
        .then(|| (positive, Term::bool(!negative)))
}

pub fn is_valued(predicate: &Term) -> bool {
    equated(predicate).is_some() || valued(predicate).is_some()
}

/// Reads `place = literal`, either way round.
pub fn equated(predicate: &Term) -> Option<(&Term, &Term)> {
    let (left, right) = predicate.as_binary(Op::Eq)?;
    [(left, right), (right, left)]
        .into_iter()
        .find(|(place, value)| is_literal(value) && !is_literal(place))
}

/// The predicate that a place has a value.
pub fn has_value(place: &Term, value: &Term) -> Term {
    match value.kind() {
        Kind::Bool(true) => place.clone(),
        Kind::Bool(false) => place.negated(),
        _ => Term::equal(place.clone(), value.clone()),
    }
}

/// A display of the members, which must not be none.
pub fn set_of(members: Vec<Term>) -> Term {
    Term::op(Op::SetOf, members)
}

/// How far apart two numbers are.
pub fn gap(one: &Term, other: &Term) -> Term {
    let both = set_of(vec![one.clone(), other.clone()]);
    Term::op(Op::Sub, [Term::op(Op::Max, [both.clone()]), Term::op(Op::Min, [both])])
}

/// Replaces each outermost subterm for which `replacement` gives a term.
pub fn replace(term: &Term, replacement: &impl Fn(&Term) -> Option<Term>) -> Term {
    replacement(term).unwrap_or_else(|| term.map_children(|child| replace(child, replacement)))
}

/// The predicate that the columns have the values of one of the rows.
pub fn one_of(columns: Vec<Term>, rows: Vec<Vec<Term>>) -> Term {
    match &rows[..] {
        [row] => Term::and(columns.iter().zip(row).map(|(column, value)| has_value(column, value))),
        _ => Term::op(
            Op::In,
            [Term::tuple(columns), set_of(rows.into_iter().map(Term::tuple).collect())],
        ),
    }
}

/// Which element of a named type a term is, whatever it is called.
pub fn identity(term: &Term) -> Option<(&Type, u32)> {
    if let Kind::Atom { index, .. } = term.kind() { Some((term.ty(), *index)) } else { None }
}
