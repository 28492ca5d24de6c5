//! Connectives, and relations between values.

use gherkinz_z::{Kind, Op, Term};

use super::Encoder;
use crate::sat::circuit::{Bit, Encoded, TooLarge};
use crate::sat::set::Set;

impl Encoder<'_> {
    pub fn predicate(&mut self, term: &Term) -> Encoded<Bit> {
        self.circuit.spend(1)?;
        match term.kind() {
            Kind::Bool(value) => Ok((*value).into()),
            Kind::Op(op, operands) => self.relation(*op, operands),
            Kind::Bind(binder, scope) => self.quantify(*binder, scope),
            Kind::Int(_) | Kind::Var(_) | Kind::Atom { .. } | Kind::Carrier => Err(TooLarge),
        }
    }

    fn relation(&mut self, op: Op, operands: &[Term]) -> Encoded<Bit> {
        Ok(match (op, operands) {
            (Op::Not, [a]) => !self.predicate(a)?,
            (Op::And, parts) => self.all_in_order(parts.iter().map(|part| (part, true)))?,
            (Op::Or, parts) => !self.all_in_order(parts.iter().map(|part| (part, false)))?,
            (Op::Implies, [a, b]) => !self.all_in_order([(a, true), (b, false)])?,
            (Op::Iff, [a, b]) => {
                let (a, b) = (self.predicate(a)?, self.predicate(b)?);
                !self.circuit.xor(a, b)
            }
            (Op::If, [condition, a, b]) => {
                let condition = self.predicate(condition)?;
                let a = self.guarded(condition, |this| this.predicate(a))?;
                let b = self.guarded(!condition, |this| this.predicate(b))?;
                self.circuit.branch(condition, a, b)
            }
            (Op::Eq | Op::Neq, [a, b]) => {
                let (a, b) = (self.value(a)?, self.value(b)?);
                self.circuit.equal(&a, &b)?.negated_if(op == Op::Neq)
            }
            (Op::Le | Op::Gt, [a, b]) | (Op::Ge | Op::Lt, [b, a]) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                self.circuit.at_most(&a, &b)?.negated_if(matches!(op, Op::Gt | Op::Lt))
            }
            (Op::In | Op::NotIn, [member, set]) => {
                let (member, set) = (self.value(member)?, self.region(set)?);
                self.holds_member(&set, &member)?.negated_if(op == Op::NotIn)
            }
            (Op::SubsetEq, [a, b]) => {
                let (a, b) = (self.set(a)?, self.region(b)?);
                self.holds_all(&b, &a)?
            }
            (Op::Subset, [a, b]) => {
                let (a, b) = (self.set(a)?, self.set(b)?);
                let both = [self.circuit.subset(&a, &b)?, !self.circuit.subset(&b, &a)?];
                self.circuit.all(both)
            }
            (Op::Disjoint, [family]) => {
                let family = self.set(family)?;
                self.disjoint(&family)?
            }
            (Op::Partition, [family, whole]) => {
                let (family, whole) = (self.set(family)?, self.set(whole)?);
                let parts = family.members().map(|(pair, present)| (pair.right(), present));
                let union = self.circuit.union_of(parts)?;
                let covers =
                    [self.circuit.subset(&union, &whole)?, self.circuit.subset(&whole, &union)?];
                let disjoint = self.disjoint(&family)?;
                self.circuit.all(covers.into_iter().chain([disjoint]))
            }
            (Op::Prefix | Op::Suffix | Op::InSeq, [part, whole]) => self.occurs(op, part, whole)?,
            (Op::InBag, [member, bag]) => {
                let (member, bag) = (self.value(member)?, self.bag(bag)?);
                let found = self.circuit.look_up(&bag, &member)?;
                self.circuit.any(found.into_iter().map(|(_, given)| given))
            }
            (Op::SubBagEq, [a, b]) => {
                let (a, b) = (self.bag(a)?, self.bag(b)?);
                self.circuit.every(&a, |circuit, pair| {
                    let available = circuit.occurrences(&b, pair.left())?;
                    circuit.at_most(pair.right().number()?, &available)
                })?
            }
            // `expression` lists every operator, and leaves only those above to this function.
            _ => return Err(TooLarge),
        })
    }

    /// Whether each part has the truth value beside it. Evaluation stops at the first that has not.
    fn all_in_order<'t>(
        &mut self,
        parts: impl IntoIterator<Item = (&'t Term, bool)>,
    ) -> Encoded<Bit> {
        let mut so_far = Vec::new();
        for (part, wanted) in parts {
            let (holds, fault) = self.isolated(|this| this.predicate(part))?;
            if fault != Bit::FALSE {
                // One gate stands for the parts so far, so that the next fault need not list them.
                so_far = vec![self.circuit.all(so_far)];
                let reached = self.circuit.and(so_far[0], fault);
                self.defined_only_if(!reached);
            }
            so_far.push(holds.negated_if(!wanted));
            if so_far.last() == Some(&Bit::FALSE) {
                break;
            }
        }
        Ok(self.circuit.all(so_far))
    }

    fn disjoint(&mut self, family: &Set) -> Encoded<Bit> {
        let apart = self.circuit.every(family, |circuit, one| {
            circuit.every(family, |circuit, other| {
                let same_key = circuit.equal(one.left(), other.left())?;
                let apart = circuit.every(one.right().set()?, |circuit, member| {
                    Ok(!circuit.contains(other.right().set()?, member)?)
                })?;
                Ok(circuit.or(same_key, apart))
            })
        })?;
        let is_function = self.circuit.is_function(family)?;
        Ok(self.circuit.and(is_function, apart))
    }
}
