//! Operators that give numbers, tuples, sets and relations.

use gherkinz_z::{Op, Term, Type};

use super::Encoder;
use crate::sat::circuit::{Bit, Encoded, TooLarge};
use crate::sat::number::Number;
use crate::sat::set::Set;
use crate::sat::symbol::Symbol;

impl Encoder<'_> {
    pub(super) fn expression(&mut self, op: Op, operands: &[Term], term: &Term) -> Encoded<Symbol> {
        use Op::*;
        match op {
            Neg | Add | Sub | Mul | Div | Mod | Min | Max | Card => {
                self.arithmetic(op, operands).map(Symbol::Number)
            }
            If => self.conditional(&operands[0], &operands[1], &operands[2]),
            Tuple => Ok(Symbol::Tuple(self.values(operands)?.into())),
            Project(at) => Ok(self.value(&operands[0])?.parts()[at as usize].clone()),
            Construct { index, .. } => self.construct(term.ty(), index, &operands[0]),
            Apply => self.application(&operands[0], &operands[1], term.ty()),
            SetOf | Upto | Union | Intersect | Minus | BigUnion | BigIntersect | Cross => {
                self.set_operation(op, operands).map(Symbol::Set)
            }
            Dom | Ran | Id | Inverse | Image | Compose | DomRestrict | RanRestrict
            | DomSubtract | RanSubtract | Override | Iterate | Closure | ReflexiveClosure => {
                self.relation_operation(op, operands).map(Symbol::Set)
            }
            Nat | Nat1 | Power | Power1 | Finset | Finset1 | Arrow(_) | Seq | Seq1
            | InjectiveSeq | Bag => self.list_by_shape(term).map(Symbol::Set),
            Head | Last => self.end_of(op, &operands[0], term.ty()),
            SeqOf | Concat | Tail | Front | Reverse | Filter | Extract | Squash | Flatten => {
                self.sequence_operation(op, operands).map(Symbol::Set)
            }
            BagOf | BagCount | BagUnion | BagMinus | BagScale | Items => {
                self.bag_operation(op, operands)
            }
            Not | And | Or | Implies | Iff | Eq | Neq | Lt | Le | Gt | Ge | In | NotIn
            | SubsetEq | Subset | Disjoint | Partition | Prefix | Suffix | InSeq | InBag
            | SubBagEq => Err(TooLarge),
        }
    }

    fn arithmetic(&mut self, op: Op, operands: &[Term]) -> Encoded<Number> {
        match (op, operands) {
            (Op::Neg, [a]) => self.number(a)?.scaled(-1, 0),
            (Op::Add, [a, b]) => self.number(a)?.plus(&self.number(b)?),
            (Op::Sub, [a, b]) => self.number(a)?.minus(&self.number(b)?),
            (Op::Mul, [a, b]) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                self.circuit.multiply(&a, &b)
            }
            (Op::Div | Op::Mod, [a, b]) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                let by_zero = self.circuit.numbers_equal(&b, &0.into())?;
                self.defined_only_if(!by_zero);
                let (quotient, remainder) = self.circuit.divide(&a, &b)?;
                Ok(if op == Op::Div { quotient } else { remainder })
            }
            (Op::Min | Op::Max, [set]) => self.extreme(op, set),
            (Op::Card, [set]) => {
                if let Some((low, high)) = set.as_binary(Op::Upto) {
                    let size = self.number(high)?.minus(&self.number(low)?)?.scaled(1, 1)?;
                    let is_empty = self.circuit.at_most(&size, &0.into())?;
                    return self.circuit.branch_number(is_empty, &0.into(), &size);
                }
                let set = self.set(set)?;
                self.circuit.size(&set)
            }
            _ => Err(TooLarge),
        }
    }

    fn extreme(&mut self, op: Op, set: &Term) -> Encoded<Number> {
        let (mut best, mut found) = (Number::from(0), Bit::FALSE);
        for (at, (member, present)) in self.set(set)?.members().enumerate() {
            let member = member.number()?;
            let better = self.circuit.at_most(member, &best)?.negated_if(op == Op::Max);
            let better = self.circuit.implies(found, better);
            let replaces = if at == 0 { Bit::TRUE } else { self.circuit.and(present, better) };
            best = self.circuit.branch_number(replaces, member, &best)?;
            found = self.circuit.or(found, present);
        }
        self.defined_only_if(found);
        Ok(best)
    }

    fn conditional(&mut self, condition: &Term, a: &Term, b: &Term) -> Encoded<Symbol> {
        let condition = self.predicate(condition)?;
        if let Bit::TRUE | Bit::FALSE = condition {
            return self.value(if condition == Bit::TRUE { a } else { b });
        }
        let then = self.guarded(condition, |this| this.value(a))?;
        match (&then, &self.guarded(!condition, |this| this.value(b))?) {
            (Symbol::Number(a), Symbol::Number(b)) => {
                self.circuit.branch_number(condition, a, b).map(Symbol::Number)
            }
            (then, otherwise) => self.one_of([(then, condition), (otherwise, !condition)], a.ty()),
        }
    }

    fn construct(&mut self, ty: &Type, index: u32, argument: &Term) -> Encoded<Symbol> {
        let argument = self.value(argument)?;
        let branch = self.world.branches(ty).get(index as usize);
        let allowed = self.region(branch.and_then(|b| b.argument.as_ref()).ok_or(TooLarge)?)?;
        let fits = self.holds_member(&allowed, &argument)?;
        self.defined_only_if(fits);
        Ok(Symbol::alternative(index, Some(argument)))
    }

    fn application(&mut self, function: &Term, argument: &Term, ty: &Type) -> Encoded<Symbol> {
        let argument = self.value(argument)?;
        if let Some(result) = self.apply_lambda(function, &argument)? {
            return Ok(result);
        }
        let function = self.set(function)?;
        let (result, defined) = self.circuit.apply(&function, &argument)?;
        self.defined_only_if(defined);
        Ok(result.unwrap_or_else(|| Symbol::blank(ty)))
    }

    fn set_operation(&mut self, op: Op, operands: &[Term]) -> Encoded<Set> {
        match (op, operands) {
            (Op::SetOf, members) => {
                let members = self.values(members)?;
                self.circuit.set(members.into_iter().map(|member| (member, Bit::TRUE)))
            }
            (Op::Upto, [low, high]) => {
                let (low, high) = (self.number(low)?, self.number(high)?);
                self.list_range(&low, &high)
            }
            (Op::Union, [a, b]) => {
                let (a, b) = (self.set(a)?, self.set(b)?);
                self.circuit.union(&a, &b)
            }
            (Op::Intersect, [a, b]) => (self
                .guarded(Bit::TRUE, |this| this.restrict(a, None, b, true)))
            .or_else(|_| self.restrict(b, None, a, true)),
            (Op::Minus, [a, b]) => self.restrict(a, None, b, false),
            (Op::BigUnion, [sets]) => {
                let sets = self.set(sets)?;
                self.circuit.union_of(sets.members())
            }
            (Op::BigIntersect, [sets]) => self.intersection(sets),
            (Op::Cross, sets) => {
                let sets: Vec<Set> =
                    sets.iter().map(|set| self.set(set)).collect::<Encoded<_>>()?;
                self.circuit.product(&sets)
            }
            _ => Err(TooLarge),
        }
    }

    fn intersection(&mut self, sets: &Term) -> Encoded<Set> {
        let element = sets.ty().element().and_then(Type::element).ok_or(TooLarge)?;
        let sets = self.set(sets)?;
        let candidates = match self.circuit.is_inhabited(&sets) {
            Bit::TRUE => self.circuit.union_of(sets.members())?,
            _ => self.set(&Term::carrier(element.clone()))?,
        };
        self.filter(&candidates, |this, member| {
            this.circuit.every(&sets, |circuit, set| circuit.contains(set.set()?, member))
        })
    }

    fn relation_operation(&mut self, op: Op, operands: &[Term]) -> Encoded<Set> {
        match (op, operands) {
            (Op::DomRestrict | Op::DomSubtract, [set, relation]) => {
                self.restrict(relation, Some(0), set, op == Op::DomRestrict)
            }
            (Op::RanRestrict | Op::RanSubtract, [relation, set]) => {
                self.restrict(relation, Some(1), set, op == Op::RanRestrict)
            }
            (Op::Image, [relation, set]) => {
                let restricted = self.restrict(relation, Some(0), set, true)?;
                self.circuit.range(&restricted)
            }
            (Op::Iterate, [relation, times]) => self.iterate(relation, times),
            (Op::Compose | Op::Override, [a, b]) => {
                let (a, b) = (self.set(a)?, self.set(b)?);
                if op == Op::Compose {
                    return self.circuit.compose(&a, &b);
                }
                let replaced = self.circuit.domain(&b)?;
                let kept = self.filter(&a, |this, pair| {
                    Ok(!this.circuit.contains(&replaced, pair.left())?)
                })?;
                self.circuit.union(&kept, &b)
            }
            (_, [operand]) => {
                let set = self.set(operand)?;
                match op {
                    Op::Dom => self.circuit.domain(&set),
                    Op::Ran => self.circuit.range(&set),
                    Op::Id => self.circuit.map(&set, |a| Symbol::pair(a.clone(), a.clone())),
                    Op::Inverse => self.circuit.inverse(&set),
                    Op::Closure => self.circuit.closure(&set),
                    Op::ReflexiveClosure => {
                        let (closure, same) =
                            (self.circuit.closure(&set)?, self.identity(operand)?);
                        self.circuit.union(&closure, &same)
                    }
                    _ => Err(TooLarge),
                }
            }
            _ => Err(TooLarge),
        }
    }

    /// The identity on the whole type that a relation is over.
    fn identity(&mut self, relation: &Term) -> Encoded<Set> {
        let (ty, _) = relation.ty().sides().ok_or(TooLarge)?;
        self.set(&Term::op(Op::Id, [Term::carrier(ty.clone())]))
    }

    fn iterate(&mut self, relation: &Term, times: &Term) -> Encoded<Set> {
        let (forward, times) = (self.set(relation)?, self.number(times)?);
        let backward = self.circuit.inverse(&forward)?;
        let mut powers = Vec::new();
        for count in self.list_numbers(times.low, times.high)? {
            let step = if count < 0 { &backward } else { &forward };
            let mut power = if count == 0 { self.identity(relation)? } else { step.clone() };
            self.circuit.foresee(count.unsigned_abs().try_into().map_err(|_| TooLarge)?)?;
            for _ in 1..count.unsigned_abs() {
                self.circuit.spend(1)?;
                power = self.circuit.compose(&power, step)?;
            }
            powers.push((Symbol::Set(power), self.circuit.numbers_equal(&times, &count.into())?));
        }
        self.circuit.union_of(powers.iter().map(|(power, chosen)| (power, *chosen)))
    }

    /// The members of `set` that are (or are not) in `other`, whole or by one of their parts.
    fn restrict(
        &mut self,
        set: &Term,
        part: Option<usize>,
        other: &Term,
        keep: bool,
    ) -> Encoded<Set> {
        let (set, other) = (self.set(set)?, self.region(other)?);
        self.filter(&set, |this, member| {
            let tested = part.map_or(member, |at| &member.parts()[at]);
            Ok(this.holds_member(&other, tested)?.negated_if(!keep))
        })
    }

    pub(super) fn filter(
        &mut self,
        set: &Set,
        mut test: impl FnMut(&mut Self, &Symbol) -> Encoded<Bit>,
    ) -> Encoded<Set> {
        let mut kept = Vec::new();
        for (member, present) in set.members() {
            let passes = self.guarded(present, |this| test(this, member))?;
            kept.push((member.clone(), self.circuit.and(present, passes)));
        }
        self.circuit.set(kept)
    }
}
