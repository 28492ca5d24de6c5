//! Narrows the values tried for an unknown set, relation, function or sequence.

use gherkinz_z::{Arrow, Binder, Kind, Op, Term, Type, Variable};
use itertools::Itertools;

use super::candidate::Cost;
use super::linear::System;

use super::plan::Source;
use super::task::{Purpose, Task};

impl Task {
    pub fn sets_for(&self, unknown: &Variable, system: &System) -> (Source, Cost) {
        let set = unknown.term();
        let facts = self
            .goals
            .iter()
            .filter(|goal| matches!(goal.purpose, Purpose::Solve | Purpose::Pin))
            .filter(|goal| goal.open.contains(&unknown.name))
            .map(|goal| &goal.term)
            .collect_vec();
        let declared = facts.iter().filter_map(|fact| {
            let (element, family) = fact.as_binary(Op::In)?;
            (*element == set && self.is_known(family)).then(|| self.narrowed(family, &set, &facts))
        });
        let family = declared
            .chain(self.supersets(&set, &facts).map(|superset| Term::op(Op::Power, [superset])))
            .chain([Term::carrier(unknown.ty.clone())])
            .min_by_key(Cost::of_set)
            .expect("the carrier is always there");
        let required = facts.iter().filter_map(|fact| self.required(&set, fact)).collect();
        let size = system.limits(&Term::op(Op::Card, [set]));
        let cost = match family.as_op() {
            Some((Op::Seq | Op::Seq1, [items])) if !size.highs.is_empty() => {
                Cost::of_set(&Term::op(Op::Power, [items.clone()]))
            }
            _ => Cost::of_set(&family),
        };
        (Source::Sets { family, required, size }, cost)
    }

    /// A set of relations or sequences, limited by what the facts say of `dom` and `ran`.
    fn narrowed(&self, family: &Term, set: &Term, facts: &[&Term]) -> Term {
        let within = |side: Op, declared: &Term| {
            let side = Term::op(side, [set.clone()]);
            let supersets = self.supersets(&side, facts);
            supersets.fold(declared.clone(), |all, next| Term::op(Op::Intersect, [all, next]))
        };
        match family.as_op() {
            Some((Op::Arrow(arrow), [from, to])) => {
                let domain = Term::op(Op::Dom, [set.clone()]);
                let mut equations = facts.iter().flat_map(|fact| fact.equation_sides());
                let has_domain =
                    equations.any(|(side, other)| *side == domain && self.is_known(other));
                let arrow = Arrow { total: arrow.total || has_domain, surjective: false, ..arrow };
                Term::op(Op::Arrow(arrow), [within(Op::Dom, from), within(Op::Ran, to)])
            }
            Some((op @ (Op::Seq | Op::Seq1 | Op::InjectiveSeq), [items])) => {
                Term::op(op, [within(Op::Ran, items)])
            }
            _ => family.clone(),
        }
    }

    /// Known sets that include this one.
    fn supersets(&self, set: &Term, facts: &[&Term]) -> impl Iterator<Item = Term> {
        facts.iter().flat_map(|fact| inclusions(fact)).filter_map(move |(part, whole)| {
            let superset = match part.as_binary(Op::Minus) {
                Some((left, right)) if left == set => {
                    Term::op(Op::Union, [whole.clone(), right.clone()])
                }
                _ => is_in_union(set, part).then(|| whole.clone())?,
            };
            self.is_known(&superset).then_some(superset)
        })
    }

    /// A known set that the fact makes part of this one.
    fn required(&self, set: &Term, fact: &Term) -> Option<Term> {
        let included = inclusions(fact).find_map(|(part, whole)| match whole.as_op() {
            _ if !self.is_known(part) => None,
            Some((Op::Union, [left, right])) if left == set || right == set => {
                let other = if left == set { right } else { left };
                Some(Term::op(Op::Minus, [part.clone(), other.clone()]))
            }
            _ => is_drawn_from(whole, set).then(|| part.clone()),
        });
        included
            .or_else(|| match fact.kind() {
                Kind::Bind(Binder::ForAll, scope) if !scope.declares(set.as_var()?) => {
                    let member = required_member(set, &scope.body)?;
                    let declarations = scope.declarations.clone();
                    Some(Term::bind(
                        Binder::Comprehension,
                        declarations,
                        scope.filter.clone(),
                        member,
                    ))
                }
                _ => required_member(set, fact).map(|member| Term::op(Op::SetOf, [member])),
            })
            .filter(|required| self.is_known(required) && Cost::of_set(required).is_finite())
    }
}

/// `x` for `x ∈ set`, and `k ↦ v` for `set(k) = v`.
fn required_member(set: &Term, fact: &Term) -> Option<Term> {
    if let Some((element, whole)) = fact.as_binary(Op::In) {
        return is_drawn_from(whole, set).then(|| element.clone());
    }
    fact.equation_sides().find_map(|(side, value)| {
        let (_, key) = side.as_binary(Op::Apply).filter(|(function, _)| *function == set)?;
        Some(Term::op(Op::Tuple, [key.clone(), value.clone()]))
    })
}

/// Each part and whole that a `⊆`, `⊂` or `=` between sets relates.
fn inclusions(fact: &Term) -> impl Iterator<Item = (&Term, &Term)> {
    let stated = fact.as_binary(Op::SubsetEq).or(fact.as_binary(Op::Subset));
    stated
        .into_iter()
        .chain(fact.equation_sides().filter(|(side, _)| matches!(side.ty(), Type::Set(_))))
}

fn is_in_union(set: &Term, union: &Term) -> bool {
    union == set
        || matches!(union.as_op(), Some((Op::Union, parts)) if parts.iter().any(|part| is_in_union(set, part)))
}

/// Whether the term is a subset of `set`, whatever its other operands are.
fn is_drawn_from(term: &Term, set: &Term) -> bool {
    match term.as_op() {
        _ if term == set => true,
        Some((Op::Intersect, parts)) => parts.iter().any(|part| is_drawn_from(part, set)),
        Some((Op::Minus | Op::RanRestrict | Op::RanSubtract, [source, _]))
        | Some((Op::DomRestrict | Op::DomSubtract, [_, source])) => is_drawn_from(source, set),
        _ => false,
    }
}
