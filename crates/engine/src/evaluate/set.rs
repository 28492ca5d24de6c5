//! Sets that are described and not listed, so that they may be huge or infinite.

use std::sync::Arc;

use gherkinz_z::{Arrow, Binder, Kind, Name, Op, Term, Type};
use itertools::Itertools;

use super::size::Size;
use super::{Evaluator, Halt, Outcome, relation, sequence};
use crate::Value;

#[derive(Debug, Clone)]
pub(crate) enum Set {
    Listed(Arc<[Value]>),
    /// The integers between two ends, either of which may be open. Never empty.
    Range(Option<i64>, Option<i64>),
    /// A given set or a free type.
    Named(Name),
    /// A comprehension, and the bound variables in force where it stood.
    Comprehension(Term, Vec<(Name, Value)>),
    Union(Box<[Set; 2]>),
    Intersection(Box<[Set; 2]>),
    Difference(Box<[Set; 2]>),
    Product(Vec<Set>),
    Subsets {
        of: Box<Set>,
        non_empty: bool,
    },
    Relations(Arrow, Box<[Set; 2]>),
    Sequences {
        of: Box<Set>,
        non_empty: bool,
        injective: bool,
    },
    Identity(Box<Set>),
    Domain(Box<Set>),
    Override(Box<[Set; 2]>),
}

impl Set {
    pub fn range(low: Option<i64>, high: Option<i64>) -> Set {
        match (low, high) {
            (Some(low), Some(high)) if low > high => Set::Listed(Arc::default()),
            _ => Set::Range(low, high),
        }
    }

    fn carrier(ty: &Type) -> Set {
        match ty {
            Type::Bool => Set::Listed([false, true].map(Value::Bool).into()),
            Type::Int => Set::Range(None, None),
            Type::Named(name) => Set::Named(*name),
            Type::Set(element) => {
                Set::Subsets { of: Box::new(Set::carrier(element)), non_empty: false }
            }
            Type::Tuple(parts) => Set::Product(parts.iter().map(Set::carrier).collect()),
            Type::Binding(fields) => {
                Set::Product(fields.iter().map(|(_, ty)| Set::carrier(ty)).collect())
            }
        }
    }

    /// The identity on the type that a relation relates.
    fn identity_for(relation: &Term) -> Outcome<Set> {
        let (side, _) = relation.ty().sides().ok_or(Halt::UNDEFINED)?;
        Ok(Set::Identity(Box::new(Set::carrier(side))))
    }
}

impl Evaluator<'_> {
    /// Evaluates a set's operands, but lists no more than is listed already.
    pub fn set(&mut self, term: &Term) -> Outcome<Set> {
        match term.kind() {
            Kind::Carrier => term.ty().element().map(Set::carrier).ok_or(Halt::UNDEFINED),
            Kind::Bind(Binder::Comprehension, _) => {
                Ok(Set::Comprehension(term.clone(), self.locals.to_vec()))
            }
            Kind::Op(op, operands) => self.set_operation(*op, operands, term),
            _ => self.members(term).map(Set::Listed),
        }
        .map_err(|halt| halt.blaming(term))
    }

    fn set_operation(&mut self, op: Op, operands: &[Term], term: &Term) -> Outcome<Set> {
        Ok(match (op, operands) {
            (Op::Nat, _) => Set::Range(Some(0), None),
            (Op::Nat1, _) => Set::Range(Some(1), None),
            (Op::Upto, [low, high]) => Set::range(Some(self.int(low)?), Some(self.int(high)?)),
            (Op::If, [condition, yes, no]) => {
                let branch = if self.truth(condition)? { yes } else { no };
                self.set(branch)?
            }
            (Op::Union | Op::Intersect | Op::Minus | Op::Override, [left, right]) => {
                let (left, right) = (self.set(left)?, self.set(right)?);
                if let (Set::Listed(left), Set::Listed(right)) = (&left, &right) {
                    self.handle(left.len() + right.len())?;
                }
                combine(op, left, right)
            }
            (Op::BigIntersect, [sets]) => {
                let sets = self.members(sets)?;
                let sets = sets.iter().filter_map(Value::as_set).map(|set| Set::Listed(set.into()));
                match sets.reduce(|left, right| combine(Op::Intersect, left, right)) {
                    Some(common) => common,
                    None => Set::carrier(term.ty().element().ok_or(Halt::UNDEFINED)?),
                }
            }
            (Op::Cross, _) => Set::Product(operands.iter().map(|set| self.set(set)).try_collect()?),
            (Op::Power | Op::Power1 | Op::Finset | Op::Finset1, [of]) => Set::Subsets {
                of: Box::new(self.set(of)?),
                non_empty: matches!(op, Op::Power1 | Op::Finset1),
            },
            (Op::Arrow(arrow), [from, to]) => {
                Set::Relations(arrow, Box::new([self.set(from)?, self.set(to)?]))
            }
            (Op::Bag, [of]) => Set::Relations(
                Arrow::PARTIAL_FUNCTION,
                Box::new([self.set(of)?, Set::Range(Some(1), None)]),
            ),
            (Op::Seq | Op::Seq1 | Op::InjectiveSeq, [of]) => Set::Sequences {
                of: Box::new(self.set(of)?),
                non_empty: op == Op::Seq1,
                injective: op == Op::InjectiveSeq,
            },
            (Op::Id, [of]) => Set::Identity(Box::new(self.set(of)?)),
            (Op::Dom, [of]) => match self.set(of)? {
                Set::Listed(pairs) => {
                    self.handle(pairs.len())?;
                    Set::Listed(relation::lefts(&pairs).cloned().collect())
                }
                described => Set::Domain(Box::new(described)),
            },
            (Op::Iterate, [of, times]) => match (self.members(of)?, self.int(times)?) {
                (_, 0) => Set::identity_for(of)?,
                (pairs, times) => Set::Listed(self.iterate(&pairs, times)?),
            },
            (Op::Closure | Op::ReflexiveClosure, [of]) => {
                let pairs = self.members(of)?;
                let closure = Set::Listed(self.closure(&pairs)?);
                if op == Op::Closure {
                    closure
                } else {
                    combine(Op::Union, Set::identity_for(of)?, closure)
                }
            }
            _ => Set::Listed(self.members(term)?),
        })
    }

    pub fn contains(&mut self, set: &Set, value: &Value) -> Outcome<bool> {
        let members = value.as_set().unwrap_or_default();
        self.handle(members.len())?;
        Ok(match set {
            Set::Listed(listed) => listed.binary_search(value).is_ok(),
            Set::Range(low, high) => value.as_int().is_some_and(|number| {
                low.is_none_or(|low| low <= number) && high.is_none_or(|high| number <= high)
            }),
            Set::Named(_) => true,
            Set::Comprehension(term, locals) => {
                self.among(locals, |this| this.comprehension_contains(term, value))?
            }
            Set::Union(sets) => self.contains(&sets[0], value)? | self.contains(&sets[1], value)?,
            Set::Intersection(sets) => {
                self.contains(&sets[0], value)? & self.contains(&sets[1], value)?
            }
            Set::Difference(sets) => {
                self.contains(&sets[0], value)? & !self.contains(&sets[1], value)?
            }
            Set::Product(sets) => {
                let Value::Tuple(parts) = value else { return Ok(false) };
                self.each_contains(sets.iter().zip(parts.iter()))?
            }
            Set::Subsets { of, non_empty } => {
                !(*non_empty && members.is_empty()) && self.contains_all(of, members)?
            }
            Set::Relations(arrow, sides) => self.is_relation(*arrow, sides, members)?,
            Set::Sequences { of, non_empty, injective } => {
                !(*non_empty && members.is_empty())
                    && sequence::is_sequence(members)
                    && (!injective || relation::rights(members).all_unique())
                    && self.contains_all(of, relation::rights(members))?
            }
            Set::Domain(of) => !self.images(of, value)?.is_empty(),
            Set::Identity(_) | Set::Override(_) => {
                let Some((left, right)) = value.as_pair() else { return Ok(false) };
                self.images(set, left)?.contains(right)
            }
        })
    }

    fn each_contains<'v>(
        &mut self,
        claims: impl IntoIterator<Item = (&'v Set, &'v Value)>,
    ) -> Outcome<bool> {
        for (set, value) in claims {
            if !self.contains(set, value)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn contains_all<'v>(
        &mut self,
        set: &'v Set,
        values: impl IntoIterator<Item = &'v Value>,
    ) -> Outcome<bool> {
        self.each_contains(values.into_iter().map(|value| (set, value)))
    }

    fn is_relation(
        &mut self,
        arrow: Arrow,
        [from, to]: &[Set; 2],
        pairs: &[Value],
    ) -> Outcome<bool> {
        let lefts = relation::lefts(pairs).count();
        let rights = || relation::rights(pairs).unique().count();
        Ok((!arrow.functional || lefts == pairs.len())
            && (!arrow.injective || rights() == pairs.len())
            && self.contains_all(from, relation::lefts(pairs))?
            && self.contains_all(to, relation::rights(pairs))?
            && (!arrow.total || self.exact_size(from)? == Size::Finite(lefts as u64))
            && (!arrow.surjective || self.exact_size(to)? == Size::Finite(rights() as u64)))
    }

    pub(super) fn includes(&mut self, whole: &Set, part: &Set) -> Outcome<bool> {
        if let (Set::Range(low, high), Set::Range(from, to)) = (whole, part) {
            return Ok(low <= from && high.is_none_or(|high| to.is_some_and(|to| to <= high)));
        }
        match (self.size(whole), self.size(part)) {
            (Size::Finite(_), Size::Infinite) => Ok(false),
            (Size::Finite(whole), Size::Finite(part)) if whole < part => Ok(false),
            _ => {
                let members = self.list(part)?;
                self.handle(members.len())?;
                self.contains_all(whole, members.iter())
            }
        }
    }
}

/// `∪`, `∩`, `∖` or `⊕`.
fn combine(op: Op, left: Set, right: Set) -> Set {
    match (op, left, right) {
        (_, Set::Listed(left), Set::Listed(right)) => {
            let kept = left.iter().filter(|member| match op {
                Op::Intersect => right.binary_search(member).is_ok(),
                Op::Override => member
                    .as_pair()
                    .is_some_and(|(key, _)| relation::starting_with(&right, key).is_empty()),
                _ => right.binary_search(member).is_err(),
            });
            let added = if matches!(op, Op::Union | Op::Override) { &right[..] } else { &[] };
            Set::Listed(kept.merge(added).cloned().collect())
        }
        (Op::Intersect, Set::Range(low, high), Set::Range(from, to)) => {
            Set::range(low.max(from), high.into_iter().chain(to).min())
        }
        (Op::Union, left, right) => Set::Union(Box::new([left, right])),
        (Op::Intersect, left, right) => Set::Intersection(Box::new([left, right])),
        (Op::Override, left, right) => Set::Override(Box::new([left, right])),
        (_, left, right) => Set::Difference(Box::new([left, right])),
    }
}
