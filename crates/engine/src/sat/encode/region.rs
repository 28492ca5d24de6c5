//! Membership of sets that need not be listed, and often could not be: `ℕ`, `A ⇸ B`, `seq T`.

use gherkinz_z::{Arrow, Binder, Kind, Name, Op, Scope, Term};

use super::Encoder;
use super::binder::is_pattern_for;
use crate::sat::circuit::{Bit, Encoded, TooLarge};
use crate::sat::number::Number;
use crate::sat::set::Set;
use crate::sat::symbol::Symbol;

pub(super) enum Region {
    /// The members, and whether a test for one is undefined.
    Listed(Set, Bit),
    Everything,
    Range(Number, Option<Number>),
    /// An operator that builds a set from sets, with its operands.
    Built(Op, Vec<Region>),
    /// The two sides, and the members of those that the relation must cover.
    Arrow {
        arrow: Arrow,
        sides: Box<[Region; 2]>,
        covered: [Option<Set>; 2],
    },
    /// A comprehension of just its variables, with the bound variables around it.
    Such {
        scope: Scope,
        sets: Vec<Region>,
        locals: Vec<(Name, Symbol)>,
    },
}

impl Encoder<'_> {
    pub(super) fn region(&mut self, term: &Term) -> Encoded<Region> {
        use Op::*;
        Ok(match term.kind() {
            Kind::Carrier => Region::Everything,
            Kind::Op(Nat, _) => Region::Range(0.into(), None),
            Kind::Op(Nat1, _) => Region::Range(1.into(), None),
            Kind::Op(Upto, ends) => {
                Region::Range(self.number(&ends[0])?, Some(self.number(&ends[1])?))
            }
            Kind::Op(
                op @ (Union | Intersect | Minus | Cross | Power | Power1 | Finset | Finset1 | Seq
                | Seq1 | InjectiveSeq | Bag),
                sets,
            ) => Region::Built(*op, self.regions(sets.iter())?),
            Kind::Op(Arrow(arrow), sets) => {
                let mut covered = |must: bool, set| must.then(|| self.set(set)).transpose();
                let covered =
                    [covered(arrow.total, &sets[0])?, covered(arrow.surjective, &sets[1])?];
                let sides = Box::new([self.region(&sets[0])?, self.region(&sets[1])?]);
                Region::Arrow { arrow: *arrow, sides, covered }
            }
            Kind::Bind(Binder::Comprehension, scope) if is_pattern_for(&scope.body, scope) => {
                let sets = self.regions(scope.declarations.iter().map(|(_, set)| set))?;
                Region::Such { scope: scope.clone(), sets, locals: self.locals.clone() }
            }
            Kind::Bind(Binder::Comprehension, _) => {
                let (set, fault) = self.isolated(|this| this.set(term))?;
                Region::Listed(set, fault)
            }
            _ => Region::Listed(self.set(term)?, Bit::FALSE),
        })
    }

    pub(super) fn regions<'t>(
        &mut self,
        sets: impl Iterator<Item = &'t Term>,
    ) -> Encoded<Vec<Region>> {
        sets.map(|set| self.region(set)).collect()
    }

    pub(super) fn holds_member(&mut self, region: &Region, value: &Symbol) -> Encoded<Bit> {
        let mut demands = Vec::new();
        match region {
            Region::Listed(set, fault) => {
                self.defined_only_if(!*fault);
                return self.circuit.contains(set, value);
            }
            Region::Everything => {}
            Region::Range(low, high) => {
                demands.push(self.circuit.at_most(low, value.number()?)?);
                if let Some(high) = high {
                    demands.push(self.circuit.at_most(value.number()?, high)?);
                }
            }
            Region::Built(op, operands) => return self.built_holds(*op, operands, value),
            Region::Arrow { arrow, sides, covered } => {
                let relation = value.set()?;
                demands.push(self.relates(&sides[0], &sides[1], relation)?);
                if arrow.functional {
                    demands.push(self.circuit.is_function(relation)?);
                }
                if arrow.injective {
                    demands.push(self.is_injective(relation)?);
                }
                for (at, side) in covered.iter().enumerate() {
                    let Some(side) = side else { continue };
                    let used = self.circuit.map(relation, |pair| pair.parts()[at].clone())?;
                    demands.push(self.circuit.subset(side, &used)?);
                }
            }
            Region::Such { scope, sets, locals } => {
                let inner = std::mem::replace(&mut self.locals, locals.clone());
                let admitted = self.matching(scope, sets, &scope.body, value, |_, fits| Ok(fits));
                self.locals = inner;
                return admitted;
            }
        }
        Ok(self.circuit.all(demands))
    }

    pub(super) fn holds_all(&mut self, region: &Region, set: &Set) -> Encoded<Bit> {
        self.every(set, |this, member| this.holds_member(region, member))
    }

    fn built_holds(&mut self, op: Op, operands: &[Region], value: &Symbol) -> Encoded<Bit> {
        let mut demands = Vec::new();
        match (op, operands) {
            (Op::Union | Op::Intersect | Op::Minus, [a, b]) => {
                let (a, b) = (self.holds_member(a, value)?, self.holds_member(b, value)?);
                if op == Op::Union {
                    return Ok(self.circuit.or(a, b));
                }
                demands.extend([a, b.negated_if(op == Op::Minus)]);
            }
            (Op::Cross, sets) => {
                for (set, part) in sets.iter().zip(value.parts()) {
                    demands.push(self.holds_member(set, part)?);
                }
            }
            (Op::Power | Op::Power1 | Op::Finset | Op::Finset1, [set]) => {
                demands.push(self.holds_all(set, value.set()?)?);
            }
            (Op::Seq | Op::Seq1 | Op::InjectiveSeq, [set]) => {
                demands.push(self.circuit.items(value.set()?)?.1);
                demands.push(self.relates(&Region::Everything, set, value.set()?)?);
            }
            (Op::Bag, [set]) => {
                demands.push(self.circuit.is_function(value.set()?)?);
                demands.push(self.relates(set, &Region::Range(1.into(), None), value.set()?)?);
            }
            _ => return Err(TooLarge),
        }
        if let Op::Power1 | Op::Finset1 | Op::Seq1 = op {
            demands.push(self.circuit.is_inhabited(value.set()?));
        }
        if op == Op::InjectiveSeq {
            demands.push(self.is_injective(value.set()?)?);
        }
        Ok(self.circuit.all(demands))
    }

    fn relates(&mut self, from: &Region, to: &Region, relation: &Set) -> Encoded<Bit> {
        self.every(relation, |this, pair| {
            let both =
                [this.holds_member(from, pair.left())?, this.holds_member(to, pair.right())?];
            Ok(this.circuit.all(both))
        })
    }

    fn is_injective(&mut self, relation: &Set) -> Encoded<Bit> {
        let inverse = self.circuit.inverse(relation)?;
        self.circuit.is_function(&inverse)
    }

    fn every(
        &mut self,
        set: &Set,
        mut test: impl FnMut(&mut Self, &Symbol) -> Encoded<Bit>,
    ) -> Encoded<Bit> {
        let failures = self.filter(set, |this, member| Ok(!test(this, member)?))?;
        Ok(!self.circuit.is_inhabited(&failures))
    }
}
