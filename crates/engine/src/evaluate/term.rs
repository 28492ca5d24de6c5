//! The value of each kind of term.

use std::sync::Arc;

use gherkinz_z::{Kind, Op, Term, Type};

use super::set::Set;
use super::size::Size;
use super::{Evaluator, Halt, Outcome, relation, sequence};
use crate::Value;

impl Evaluator<'_> {
    pub fn value(&mut self, term: &Term) -> Outcome<Value> {
        match term.kind() {
            Kind::Bool(value) => Ok(Value::Bool(*value)),
            Kind::Int(value) => Ok(Value::Int(*value)),
            Kind::Atom { index, .. } => Ok(Value::Atom(*index)),
            Kind::Var(name) => self.lookup(*name).cloned(),
            Kind::Carrier => self.listed(term),
            Kind::Op(op, operands) => self.operation(*op, operands, term),
            Kind::Bind(binder, scope) => self.binder(*binder, scope, term),
        }
        .map_err(|halt| halt.blaming(term))
    }

    pub fn truth(&mut self, predicate: &Term) -> Outcome<bool> {
        match predicate.kind() {
            Kind::Bool(truth) => Ok(*truth),
            Kind::Op(op @ (Op::Eq | Op::Neq | Op::Lt | Op::Le | Op::Gt | Op::Ge), sides)
                if matches!(sides[0].ty(), Type::Int) =>
            {
                self.compare(*op, sides)
            }
            _ => Ok(matches!(self.value(predicate)?, Value::Bool(true))),
        }
    }

    /// Arithmetic is most of the work in a long search, so it is done without making values.
    #[inline(always)]
    pub fn int(&mut self, term: &Term) -> Outcome<i64> {
        match term.kind() {
            Kind::Int(number) => Ok(*number),
            Kind::Var(name) if let Some(Value::Int(number)) = self.find(*name) => Ok(*number),
            Kind::Op(op @ (Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Mod), operands) => {
                self.calculate(*op, operands, term)
            }
            _ => self.other_int(term),
        }
    }

    #[inline(never)]
    fn other_int(&mut self, term: &Term) -> Outcome<i64> {
        self.value(term)?.as_int().ok_or(Halt::UNDEFINED)
    }

    fn calculate(&mut self, op: Op, operands: &[Term], term: &Term) -> Outcome<i64> {
        let (left, right) = (self.int(&operands[0])?, self.int(&operands[1])?);
        arithmetic(op, left, right).map_err(|halt| halt.blaming(term))
    }

    fn compare(&mut self, op: Op, numbers: &[Term]) -> Outcome<bool> {
        let (left, right) = (self.int(&numbers[0])?, self.int(&numbers[1])?);
        Ok(match op {
            Op::Eq => left == right,
            Op::Neq => left != right,
            Op::Lt => left < right,
            Op::Le => left <= right,
            Op::Gt => left > right,
            Op::Ge => left >= right,
            _ => return Err(Halt::UNKNOWN_OPERATOR),
        })
    }

    pub fn members(&mut self, term: &Term) -> Outcome<Arc<[Value]>> {
        if let Value::Set(members) = self.value(term)? { Ok(members) } else { Err(Halt::UNDEFINED) }
    }

    fn listed(&mut self, term: &Term) -> Outcome<Value> {
        let set = self.set(term)?;
        self.list(&set).map(Value::Set)
    }

    fn values(&mut self, terms: &[Term]) -> Outcome<Vec<Value>> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    /// Applies an operator that goes through all the members of its operands.
    fn on_listed(
        &mut self,
        op: Op,
        operands: &[Term],
        apply: fn(Op, &[Value]) -> Outcome<Value>,
    ) -> Outcome<Value> {
        let values = self.values(operands)?;
        let result = apply(op, &values)?;
        self.handle(
            values.iter().chain([&result]).filter_map(Value::as_set).map(<[_]>::len).sum(),
        )?;
        Ok(result)
    }

    fn operation(&mut self, op: Op, operands: &[Term], term: &Term) -> Outcome<Value> {
        use Op::*;
        let truth = match op {
            Not => !self.truth(&operands[0])?,
            And => !self.some_is(false, operands)?,
            Or => self.some_is(true, operands)?,
            Implies => !self.truth(&operands[0])? || self.truth(&operands[1])?,
            Iff => self.truth(&operands[0])? == self.truth(&operands[1])?,
            Eq => self.equal(&operands[0], &operands[1])?,
            Neq => !self.equal(&operands[0], &operands[1])?,
            Lt | Le | Gt | Ge => self.compare(op, operands)?,
            In => self.is_member(&operands[0], &operands[1])?,
            NotIn => !self.is_member(&operands[0], &operands[1])?,
            SubsetEq | Subset => {
                let (part, whole) = (self.set(&operands[0])?, self.set(&operands[1])?);
                self.includes(&whole, &part)?
                    && (op == SubsetEq || !self.includes(&part, &whole)?)
            }
            If => {
                let branch = if self.truth(&operands[0])? { 1 } else { 2 };
                return self.value(&operands[branch]);
            }
            Neg => {
                return self.int(&operands[0])?.checked_neg().map(Value::Int).ok_or(Halt::OVERFLOW);
            }
            Add | Sub | Mul | Div | Mod => {
                return self.calculate(op, operands, term).map(Value::Int);
            }
            Min | Max => return self.extreme(op, &operands[0]).map(Value::Int),
            Card => return self.cardinality(&operands[0]).map(Value::Int),
            Tuple | SetOf | SeqOf | BagOf | Project(_) | Construct { .. } => {
                return self.structure(op, operands, term.ty());
            }
            Upto | Nat | Nat1 | Union | Intersect | Minus | BigIntersect | Cross | Power
            | Power1 | Finset | Finset1 | Dom | Id | Override | Iterate | Closure
            | ReflexiveClosure | Arrow(_) | Seq | Seq1 | InjectiveSeq | Bag => {
                return self.listed(term);
            }
            Apply => return self.apply(&operands[0], &operands[1]),
            Image => return self.image(&operands[0], &operands[1]),
            Compose => return self.compose(&operands[0], &operands[1]),
            DomRestrict | DomSubtract | RanRestrict | RanSubtract => {
                return self.restrict(op, operands);
            }
            Filter | Extract => {
                let restriction = if op == Filter { RanRestrict } else { DomRestrict };
                sequence::items(&self.members(&operands[usize::from(op == Extract)])?)?;
                return sequence::operation(Squash, &[self.restrict(restriction, operands)?]);
            }
            BigUnion | Ran | Inverse | Disjoint | Partition => {
                return self.on_listed(op, operands, relation::operation);
            }
            Prefix | Suffix | InSeq | Concat | Head | Last | Tail | Front | Reverse | Squash
            | Flatten | Items => return self.on_listed(op, operands, sequence::operation),
            InBag | SubBagEq | BagCount | BagUnion | BagMinus | BagScale => {
                return self.on_listed(op, operands, sequence::bag_operation);
            }
        };
        Ok(Value::Bool(truth))
    }

    fn some_is(&mut self, wanted: bool, predicates: &[Term]) -> Outcome<bool> {
        for predicate in predicates {
            if self.truth(predicate)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn equal(&mut self, left: &Term, right: &Term) -> Outcome<bool> {
        if let (Kind::Var(left), Kind::Var(right)) = (left.kind(), right.kind())
            && let (Ok(left), Ok(right)) = (self.lookup(*left), self.lookup(*right))
        {
            return Ok(left == right);
        }
        if left.ty().element().is_none() {
            return Ok(self.value(left)? == self.value(right)?);
        }
        match (self.set(left)?, self.set(right)?) {
            (Set::Listed(left), Set::Listed(right)) => Ok(left == right),
            (left, right) => Ok(self.includes(&left, &right)? && self.includes(&right, &left)?),
        }
    }

    fn is_member(&mut self, element: &Term, set: &Term) -> Outcome<bool> {
        let element = self.value(element)?;
        // The commonest tests are decided without building a set.
        match set.as_op() {
            Some((Op::SetOf, members)) => members
                .iter()
                .try_fold(false, |found, member| Ok((self.value(member)? == element) || found)),
            Some((Op::Upto, [low, high])) => {
                let range = self.int(low)?..=self.int(high)?;
                Ok(element.as_int().is_some_and(|number| range.contains(&number)))
            }
            Some((Op::Dom, [relation])) => {
                let relation = self.set(relation)?;
                Ok(!self.images(&relation, &element)?.is_empty())
            }
            _ => {
                let set = self.set(set)?;
                self.contains(&set, &element)
            }
        }
    }

    fn extreme(&mut self, op: Op, numbers: &Term) -> Outcome<i64> {
        let pick = if op == Op::Min { i64::min } else { i64::max };
        if let Some((Op::SetOf, [first, rest @ ..])) = numbers.as_op() {
            let first = self.int(first)?;
            return rest.iter().try_fold(first, |best, next| Ok(pick(best, self.int(next)?)));
        }
        match self.set(numbers)? {
            Set::Range(low, high) => {
                if op == Op::Min {
                    low
                } else {
                    high
                }
            }
            set => {
                let sorted = self.list(&set)?;
                if op == Op::Min { sorted.first() } else { sorted.last() }.and_then(Value::as_int)
            }
        }
        .ok_or(Halt::UNDEFINED)
    }

    fn cardinality(&mut self, set: &Term) -> Outcome<i64> {
        let set = self.set(set)?;
        match self.exact_size(&set)? {
            Size::Finite(size) => i64::try_from(size).map_err(|_| Halt::OVERFLOW),
            Size::Infinite | Size::Unknown => Err(Halt::TOO_LARGE),
        }
    }

    /// Builds or takes apart a tuple, a display or a free type's value.
    fn structure(&mut self, op: Op, operands: &[Term], ty: &Type) -> Outcome<Value> {
        if let (Op::Tuple, [left, right]) = (op, operands) {
            return Ok(Value::pair(self.value(left)?, self.value(right)?));
        }
        let values = self.values(operands)?;
        match (op, &values[..]) {
            (Op::Tuple, _) => Ok(Value::Tuple(values.into())),
            (Op::SetOf, _) => Ok(Value::set(values)),
            (Op::SeqOf, _) => Ok(Value::sequence(values)),
            (Op::BagOf, _) => Ok(sequence::bag_of(values)),
            (Op::Project(at), [Value::Tuple(parts)]) => Ok(parts[at as usize].clone()),
            (Op::Construct { index, .. }, [argument]) => {
                let domain = self.world.branches(ty).get(index as usize);
                if let Some(domain) = domain.and_then(|branch| branch.argument.as_ref()) {
                    let domain = self.among(&[], |this| this.set(domain))?;
                    if !self.contains(&domain, argument)? {
                        return Err(Halt::UNDEFINED);
                    }
                }
                Ok(Value::Variant(index, Arc::new(argument.clone())))
            }
            _ => Err(Halt::UNKNOWN_OPERATOR),
        }
    }
}

#[inline]
fn arithmetic(op: Op, left: i64, right: i64) -> Outcome<i64> {
    match op {
        Op::Add => left.checked_add(right),
        Op::Sub => left.checked_sub(right),
        Op::Mul => left.checked_mul(right),
        Op::Div | Op::Mod if right == 0 => return Err(Halt::UNDEFINED),
        Op::Div => floor_div(left, right),
        Op::Mod => floor_mod(left, right),
        _ => return Err(Halt::UNKNOWN_OPERATOR),
    }
    .ok_or(Halt::OVERFLOW)
}

/// The quotient, rounded down.
pub(crate) fn floor_div(dividend: i64, divisor: i64) -> Option<i64> {
    let truncated = dividend.checked_div(divisor)?;
    let rounded_up = dividend % divisor != 0 && (dividend < 0) != (divisor < 0);
    Some(truncated - i64::from(rounded_up))
}

/// The remainder, with the sign of the divisor.
pub(crate) fn floor_mod(dividend: i64, divisor: i64) -> Option<i64> {
    let rest = if divisor == -1 { 0 } else { dividend.checked_rem(divisor)? };
    Some(if rest != 0 && (rest < 0) != (divisor < 0) { rest + divisor } else { rest })
}
