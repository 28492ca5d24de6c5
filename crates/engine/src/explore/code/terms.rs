//! Compiles predicates and expressions.

use gherkinz_z::{Binder, Kind, Op, Term, Type, Variable};

use super::assembler::{Assembler, Written};
use super::{Label, Opcode, Register};
use crate::evaluate::Evaluator;
use crate::explore::codec::Encoding;
use crate::{Binding, Value};

/// Once a constant term has proved too costly, each later one gets only this many steps. They are
/// often its own parts, or the same term again.
const BRIEF_FOLDING_STEPS: u64 = 10_000;

impl Assembler<'_> {
    /// A routine that finishes if the predicate holds, and rejects if it does not.
    pub fn predicate(&mut self, variables: &[Variable], predicate: &Term) -> Option<Label> {
        // An individual that the bounds have no room for has no word.
        let is_foreign = &mut |term: &Term| match (term.kind(), self.encoding(term)) {
            (Kind::Atom { index, .. }, Encoding::Atom(count)) => *index >= count,
            _ => false,
        };
        if predicate.any(is_foreign) {
            return None;
        }
        self.routine(variables, |this| {
            let rejected = this.label();
            this.demand(predicate, true, rejected)?;
            this.end(Opcode::Finish);
            this.place(rejected);
            this.end(Opcode::Reject);
            this.place(this.undefined);
            this.end(Opcode::Undefined);
            Some(())
        })
    }

    /// Goes on if the predicate has the `wanted` truth value, and to `otherwise` if not.
    pub(super) fn demand(&mut self, predicate: &Term, wanted: bool, otherwise: Label) -> Written {
        if let Some(value) = self.fixed_value(predicate) {
            if value != Value::Bool(wanted) {
                self.jump(otherwise);
            }
            return Some(());
        }
        match predicate.as_op() {
            Some((Op::Not, [inner])) => return self.demand(inner, !wanted, otherwise),
            Some((Op::Implies, [guard, result])) => {
                return self.demand(
                    &Term::or([guard.negated(), result.clone()]),
                    wanted,
                    otherwise,
                );
            }
            Some((op @ (Op::And | Op::Or), parts)) if wanted == (op == Op::And) => {
                return parts.iter().try_for_each(|part| self.demand(part, wanted, otherwise));
            }
            Some((Op::And | Op::Or, [early @ .., last])) => {
                let settled = self.label();
                early.iter().try_for_each(|part| self.demand(part, !wanted, settled))?;
                self.demand(last, wanted, otherwise)?;
                self.place(settled);
                return Some(());
            }
            _ => {}
        }
        let (opcode, a, b) = self.comparison(predicate)?;
        let (opcode, a, b) = match opcode {
            _ if wanted => (opcode, a, b),
            Opcode::Equal => (Opcode::Unequal, a, b),
            Opcode::Unequal => (Opcode::Equal, a, b),
            Opcode::Less => (Opcode::AtMost, b, a),
            Opcode::AtMost => (Opcode::Less, b, a),
            Opcode::Member => (Opcode::NonMember, a, b),
            Opcode::NonMember => (Opcode::Member, a, b),
            _ => return None,
        };
        self.write(opcode, [a, b, 0], otherwise);
        Some(())
    }

    /// A test that passes when the predicate holds.
    fn comparison(&mut self, predicate: &Term) -> Written<(Opcode, Register, Register)> {
        if let Some((op, [left, right])) = predicate.as_op()
            && !has_comprehension(predicate)
        {
            let direct = match op {
                Op::Eq | Op::Iff => Some((Opcode::Equal, left, right)),
                Op::Neq => Some((Opcode::Unequal, left, right)),
                Op::Lt => Some((Opcode::Less, left, right)),
                Op::Le => Some((Opcode::AtMost, left, right)),
                Op::Gt => Some((Opcode::Less, right, left)),
                Op::Ge => Some((Opcode::AtMost, right, left)),
                Op::In if self.is_mask(right) => Some((Opcode::Member, left, right)),
                Op::NotIn if self.is_mask(right) => Some((Opcode::NonMember, left, right)),
                _ => None,
            };
            let superset = match (op, right.as_op()) {
                (Op::SubsetEq, _) => Some(right),
                (Op::In, Some((Op::Power | Op::Finset, [of]))) => Some(of),
                _ => None,
            };
            if let Some(superset) = superset.filter(|superset| self.is_mask(superset)) {
                let outside = self.binary(Opcode::Difference, left, superset)?;
                return Some((Opcode::Equal, outside, self.constant(0)?));
            }
            if let Some((opcode, left, right)) = direct {
                return Some((opcode, self.value(left)?, self.value(right)?));
            }
        }
        Some((Opcode::Unequal, self.evaluate(predicate)?, self.constant(0)?))
    }

    pub(super) fn value(&mut self, term: &Term) -> Written<Register> {
        if let Some(value) = self.fixed_value(term) {
            return self.constant(self.codec.encode(&value, &self.encoding(term)));
        }
        if let Some((_, register)) = term.as_var().and_then(|name| self.scope.get(name)) {
            return Some(*register);
        }
        if *term.ty() == Type::Bool {
            return self.conditional(term, &Term::int(1), &Term::int(0));
        }
        let Some((op, operands)) = term.as_op().filter(|_| !has_comprehension(term)) else {
            return self.evaluate(term);
        };
        match (op, operands, self.encoding(term)) {
            (Op::If, [condition, yes, no], _) => self.conditional(condition, yes, no),
            (Op::Neg, [inner], _) => self.binary(Opcode::Subtract, &Term::int(0), inner),
            (Op::Add, [a, b], _) => self.binary(Opcode::Add, a, b),
            (Op::Sub, [a, b], _) => self.binary(Opcode::Subtract, a, b),
            (Op::Mul, [a, b], _) => self.binary(Opcode::Multiply, a, b),
            (Op::Div, [a, b], _) => self.binary(Opcode::Divide, a, b),
            (Op::Mod, [a, b], _) => self.binary(Opcode::Remainder, a, b),
            (Op::Min | Op::Max, [set], _)
                if let Some((Op::SetOf, numbers @ [_, ..])) = set.as_op() =>
            {
                self.fold(if op == Op::Min { Opcode::Smaller } else { Opcode::Larger }, numbers)
            }
            (Op::Card, [set], _) if self.is_mask(set) => self.unary(Opcode::Count, set),
            (Op::Union, [a, b], Encoding::Mask(_)) => self.binary(Opcode::Union, a, b),
            (Op::Intersect, [a, b], Encoding::Mask(_)) => self.binary(Opcode::Intersection, a, b),
            (Op::Minus, [a, b], Encoding::Mask(_)) => self.binary(Opcode::Difference, a, b),
            (Op::SetOf, [only], Encoding::Mask(_)) => self.unary(Opcode::Singleton, only),
            (Op::SetOf, members, Encoding::Mask(_)) => {
                let alone = |member: &Term| Term::op(Op::SetOf, [member.clone()]);
                self.fold(Opcode::Union, &members.iter().map(alone).collect::<Vec<_>>())
            }
            (Op::Tuple, [first, rest @ ..], Encoding::Digits(digits)) => {
                let mut word = self.value(first)?;
                for (part, digit) in rest.iter().zip(&digits[1..]) {
                    let (radix, part) = (self.constant(digit.radix())?, self.value(part)?);
                    let shifted = self.compute(Opcode::Multiply, word, radix)?;
                    word = self.compute(Opcode::Add, shifted, part)?;
                }
                Some(word)
            }
            _ => self.evaluate(term),
        }
    }

    /// Combines one or more terms.
    pub(super) fn fold(&mut self, opcode: Opcode, terms: &[Term]) -> Written<Register> {
        let (first, rest) = terms.split_first()?;
        rest.iter().try_fold(self.value(first)?, |all, term| {
            let next = self.value(term)?;
            self.compute(opcode, all, next)
        })
    }

    pub(super) fn unary(&mut self, opcode: Opcode, operand: &Term) -> Written<Register> {
        let operand = self.value(operand)?;
        self.compute(opcode, operand, 0)
    }

    fn binary(&mut self, opcode: Opcode, left: &Term, right: &Term) -> Written<Register> {
        self.fold(opcode, &[left.clone(), right.clone()])
    }

    fn conditional(&mut self, condition: &Term, yes: &Term, no: &Term) -> Written<Register> {
        let (result, otherwise, end) = (self.temporary()?, self.label(), self.label());
        self.demand(condition, true, otherwise)?;
        let value = self.value(yes)?;
        self.copy(result, value);
        self.jump(end);
        self.place(otherwise);
        let value = self.value(no)?;
        self.copy(result, value);
        self.place(end);
        Some(result)
    }

    /// The value of a term that depends only on the constants.
    pub(super) fn fixed_value(&self, term: &Term) -> Option<Value> {
        if term.mentions(&|name| self.scope.get(name).is_some()) {
            return None;
        }
        let (nothing, steps) = (Binding::default(), self.folding_steps.get());
        let mut evaluator = Evaluator::new(self.world, &nothing, steps);
        let value = evaluator.value(term).ok();
        if value.is_none() && steps - evaluator.steps_left > BRIEF_FOLDING_STEPS {
            self.folding_steps.set(BRIEF_FOLDING_STEPS);
        }
        value
    }

    pub(super) fn is_mask(&self, term: &Term) -> bool {
        matches!(self.encoding(term), Encoding::Mask(_))
    }
}

/// Listing a comprehension could meet an undefined member that testing for one would not.
pub(super) fn has_comprehension(term: &Term) -> bool {
    term.any(&mut |part| matches!(part.kind(), Kind::Bind(Binder::Comprehension, _)))
}
