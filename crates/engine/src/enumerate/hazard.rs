//! Finds the terms that may be undefined when a conjunction is read from the left.
//!
//! A plan takes the conjuncts in any order, so it cannot tell. Each term that no guard plainly
//! protects becomes a search of its own, for values that reach it and leave it undefined.

use gherkinz_z::{Binder, Kind, Op, Scope, Term, Type};

use super::normal::flatten;

pub(super) struct Hazard {
    /// What is true whenever the subject is evaluated.
    pub context: Vec<Term>,
    pub subject: Term,
}

/// `assumed` is true already, and is left out of the contexts.
pub(super) fn hazards(assumed: &[Term], conjuncts: &[Term]) -> Vec<Hazard> {
    let mut reader = Reader { facts: assumed.to_vec(), assumed: assumed.len(), found: Vec::new() };
    for conjunct in conjuncts {
        reader.read(conjunct);
        flatten(conjunct, &mut reader.facts);
    }
    reader.found
}

/// Whether a predicate plainly has a value wherever the facts hold.
pub(crate) fn is_defined_given(facts: &[Term], predicate: &Term) -> bool {
    // Most predicates need no facts, which may be many.
    let is_safe = |facts| hazards(facts, std::slice::from_ref(predicate)).is_empty();
    is_safe(&[]) || (!facts.is_empty() && is_safe(facts))
}

/// Whether the predicate has a part that no guard within it plainly protects.
pub fn may_be_undefined(predicate: &Term) -> bool {
    !is_defined_given(&[], predicate)
}

/// Whether a term has a value whatever its variables are, overflow apart.
pub(super) fn is_total(term: &Term) -> bool {
    is_defined_given(&[], &Term::equal(term.clone(), term.clone()))
}

struct Reader {
    /// True predicates, and expressions already known to have a value.
    facts: Vec<Term>,
    assumed: usize,
    found: Vec<Hazard>,
}

impl Reader {
    /// Says whether the term is a set with a hazard that depends on how the set is used.
    fn read(&mut self, term: &Term) -> bool {
        let depth = self.facts.len();
        let risky = match term.kind() {
            Kind::Op(op @ (Op::And | Op::Or | Op::Implies), operands) => {
                for operand in operands {
                    self.read(operand);
                    let passed = if *op == Op::Or { operand.negated() } else { operand.clone() };
                    flatten(&passed, &mut self.facts);
                }
                self.facts.truncate(depth);
                false
            }
            Kind::Op(Op::If, operands) => {
                self.read(&operands[0]);
                self.read_given(&operands[0], &operands[1])
                    | self.read_given(&operands[0].negated(), &operands[2])
            }
            Kind::Op(op, operands) if !self.is_in_domain(*op, operands) => {
                self.report(term);
                false
            }
            Kind::Op(_, operands) => {
                operands.iter().filter(|operand| self.read(operand)).count() > 0
            }
            Kind::Bind(Binder::Mu, _) => {
                self.report(term);
                false
            }
            Kind::Bind(_, scope) => self.has_hazard(scope),
            Kind::Bool(_) | Kind::Int(_) | Kind::Var(_) | Kind::Atom { .. } | Kind::Carrier => {
                false
            }
        };
        let is_set = term.ty().element().is_some();
        if risky && !is_set {
            self.report(term);
        }
        risky && is_set
    }

    fn read_given(&mut self, condition: &Term, term: &Term) -> bool {
        let depth = self.facts.len();
        flatten(condition, &mut self.facts);
        let risky = self.read(term);
        self.facts.truncate(depth);
        risky
    }

    fn report(&mut self, subject: &Term) {
        if self.facts.contains(subject) {
            return;
        }
        let context = self.facts[self.assumed..].iter().filter(|fact| *fact.ty() == Type::Bool);
        self.found.push(Hazard { context: context.cloned().collect(), subject: subject.clone() });
        if *subject.ty() != Type::Bool {
            self.facts.push(subject.clone());
        }
    }

    fn has_hazard(&self, scope: &Scope) -> bool {
        let mut inner = Reader { facts: self.facts.clone(), assumed: 0, found: Vec::new() };
        let mut risky = scope.declarations.iter().any(|(_, set)| inner.read(set));
        let is_hidden = |term: &Term| term.mentions(&|name| scope.declares(name));
        inner.facts.retain(|fact| !is_hidden(fact));
        for (variable, set) in scope.declarations.iter().filter(|(_, set)| !is_hidden(set)) {
            flatten(&Term::op(Op::In, [variable.term(), set.clone()]), &mut inner.facts);
        }
        inner.read(&scope.filter);
        risky |= inner.read_given(&scope.filter, &scope.body);
        risky || !inner.found.is_empty()
    }

    /// Whether the operator plainly has a value, if its operands do.
    fn is_in_domain(&self, op: Op, operands: &[Term]) -> bool {
        use Op::*;
        match op {
            Div | Mod => operands[1].as_int().is_some_and(|divisor| divisor != 0),
            Min | Max => matches!(operands[0].as_op(), Some((SetOf, [_, ..]))),
            Apply => self.can_apply(&operands[0], &operands[1]),
            Head | Last | Tail | Front => {
                self.is_sequence(&operands[0]) && self.is_not_empty(&operands[0])
            }
            Concat | Reverse | Prefix | Suffix | InSeq | Items => {
                operands.iter().all(|operand| self.is_sequence(operand))
            }
            Filter => self.is_sequence(&operands[0]),
            Extract => self.is_sequence(&operands[1]),
            Construct { .. }
            | Squash
            | Flatten
            | InBag
            | SubBagEq
            | BagCount
            | BagUnion
            | BagMinus
            | BagScale => false,
            Not | And | Or | Implies | Iff | If | Eq | Neq | Lt | Le | Gt | Ge | In | NotIn
            | SubsetEq | Subset | Disjoint | Partition | Neg | Add | Sub | Mul | Card | Upto
            | Nat | Nat1 | Tuple | SetOf | SeqOf | BagOf | Project(_) | Union | Intersect
            | Minus | BigUnion | BigIntersect | Cross | Power | Power1 | Finset | Finset1 | Dom
            | Ran | Id | Inverse | Image | Compose | DomRestrict | RanRestrict | DomSubtract
            | RanSubtract | Override | Iterate | Closure | ReflexiveClosure | Arrow(_) | Seq
            | Seq1 | InjectiveSeq | Bag => true,
        }
    }

    /// The sets that the facts put the term in.
    fn sets_with<'s>(&'s self, element: &'s Term) -> impl Iterator<Item = &'s Term> {
        let memberships = self.facts.iter().filter_map(|fact| fact.as_binary(Op::In));
        memberships.filter(move |(member, _)| *member == element).map(|(_, set)| set)
    }

    fn can_apply(&self, function: &Term, argument: &Term) -> bool {
        let is_in = |set: &Term| {
            *set.kind() == Kind::Carrier || self.sets_with(argument).any(|found| found == set)
        };
        let in_domain = is_in(&Term::op(Op::Dom, [function.clone()]));
        self.sets_with(function).any(|family| match family.as_op() {
            Some((Op::Arrow(arrow), [from, _])) => {
                arrow.functional && (in_domain || (arrow.total && is_in(from)))
            }
            Some((Op::Seq | Op::Seq1 | Op::InjectiveSeq | Op::Bag, _)) => in_domain,
            _ => false,
        })
    }

    fn is_sequence(&self, term: &Term) -> bool {
        use Op::*;
        match term.as_op() {
            Some((SeqOf | Concat | Reverse | Tail | Front | Filter | Extract | Squash, _)) => true,
            _ => self
                .sets_with(term)
                .any(|set| matches!(set.as_op(), Some((Seq | Seq1 | InjectiveSeq, _)))),
        }
    }

    fn is_not_empty(&self, set: &Term) -> bool {
        self.facts.iter().filter_map(|fact| fact.as_binary(Op::Neq)).any(|(left, right)| {
            left == set && matches!(right.as_op(), Some((Op::SetOf | Op::SeqOf, [])))
        })
    }
}
