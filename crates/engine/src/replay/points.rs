//! What a script says of single members of a collection that it otherwise leaves open.
//!
//! Most scenarios about a set or a function speak of one or two members, and following those by
//! hand spares the solver several queries a call.

use gherkinz_z::{Interval, Kind, Name, Op, Term, Type, Variable};

use super::path::{Fact, Source};
use crate::{Binding, Value, World, evaluate};

#[derive(Clone, Copy)]
pub(super) struct Points<'p> {
    pub world: &'p World,
    pub facts: &'p [Fact<'p>],
}

impl Points<'_> {
    /// What `f(k)`, `k ∈ S` or `k ∉ S` comes to, if the steps or the term's own displays say.
    pub fn settle(&self, term: &Term) -> Option<Term> {
        match term.as_op()? {
            (Op::Apply, [function, key]) => self.value_at(function, &self.fixed(key)?),
            (op @ (Op::In | Op::NotIn), [member, set]) => {
                Some(Term::bool(self.contains(set, &self.fixed(member)?)? == (op == Op::In)))
            }
            _ => None,
        }
    }

    fn fixed(&self, term: &Term) -> Option<Value> {
        evaluate(term, self.world, &Binding::default()).ok()
    }

    /// The operator and the two operands of each predicate that a step states.
    fn stated(&self) -> impl Iterator<Item = (Op, &Term, &Term)> {
        let steps = self.facts.iter().filter(|fact| matches!(fact.source, Source::Step(_)));
        steps.filter_map(|fact| match fact.term.as_op()? {
            (op, [left, right]) => Some((op, left, right)),
            _ => None,
        })
    }

    fn value_at(&self, function: &Term, key: &Value) -> Option<Term> {
        match function.as_op() {
            Some((Op::Override, [old, new])) => match self.entries(new, key)?[..] {
                [] => self.value_at(old, key),
                [value] => Some(value.clone()),
                _ => None,
            },
            Some(_) => None,
            None => self.stated().find_map(|(op, place, value)| {
                let (applied, at) = place.as_binary(Op::Apply).filter(|_| op == Op::Eq)?;
                let is_meant = applied == function && self.fixed(at)? == *key;
                (is_meant && self.fixed(value).is_some()).then(|| value.clone())
            }),
        }
    }

    /// The values that a display of pairs has for a key.
    fn entries<'t>(&self, display: &'t Term, key: &Value) -> Option<Vec<&'t Term>> {
        let (Op::SetOf, pairs) = display.as_op()? else { return None };
        let mut values = Vec::new();
        for pair in pairs {
            let (at, value) = pair.as_binary(Op::Tuple)?;
            values.extend((self.fixed(at)? == *key).then_some(value));
        }
        Some(values)
    }

    fn contains(&self, set: &Term, member: &Value) -> Option<bool> {
        let has = |part| self.contains(part, member);
        let lacks = |part| has(part).map(|is_in| !is_in);
        let in_domain =
            |function: &Term| self.contains(&Term::op(Op::Dom, [function.clone()]), member);
        match set.as_op() {
            Some((Op::SetOf, members)) => members
                .iter()
                .try_fold(false, |found, one| Some((self.fixed(one)? == *member) || found)),
            Some((Op::Union, [left, right])) => either(has(left), has(right)),
            Some((Op::Minus, [whole, part])) => {
                either(lacks(whole), has(part)).map(|is_out| !is_out)
            }
            Some((Op::Dom, [function]))
                if let Some((old, new)) = function.as_binary(Op::Override) =>
            {
                either(in_domain(old), self.entries(new, member).map(|values| !values.is_empty()))
            }
            Some((Op::Dom, [function]))
                if let Some((keys, old)) = function.as_binary(Op::DomSubtract) =>
            {
                either(has(keys), in_domain(old).map(|is_in| !is_in)).map(|is_out| !is_out)
            }
            _ => self.stated().find_map(|(op, element, whole)| {
                let is_meant = matches!(op, Op::In | Op::NotIn) && whole == set;
                (is_meant && self.fixed(element)? == *member).then_some(op == Op::In)
            }),
        }
    }

    /// The barest values that the steps suggest: a collection has only the members that they name,
    /// and a number is the nearest to 0 that they allow.
    pub fn barest(&self, unknowns: &[Variable]) -> Option<Binding> {
        let value = |Variable { name, ty }: &Variable| match ty {
            Type::Set(_) => Some((*name, Value::set(self.named_members(*name)))),
            Type::Int => {
                let facts = self.facts.iter().map(|fact| &fact.term);
                let Interval { low, high } = Interval::of(|it| it.as_var() == Some(*name), facts);
                Some((*name, Value::Int(low.max(0).min(high).try_into().ok()?)))
            }
            Type::Bool | Type::Named(_) | Type::Tuple(_) | Type::Binding(_) => None,
        };
        unknowns.iter().map(value).collect()
    }

    fn named_members(&self, collection: Name) -> impl Iterator<Item = Value> {
        let is_it = move |term: &Term| *term.kind() == Kind::Var(collection);
        self.stated().filter_map(move |(op, left, right)| match (op, left.as_binary(Op::Apply)) {
            (Op::Eq, Some((function, key))) if is_it(function) => {
                Some(Value::pair(self.fixed(key)?, self.fixed(right)?))
            }
            (Op::In, _) if is_it(right) => self.fixed(left),
            _ => None,
        })
    }
}

/// `or`, where `None` is not known.
fn either(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    match (one, other) {
        (Some(true), _) | (_, Some(true)) => Some(true),
        _ => one.and(other),
    }
}
