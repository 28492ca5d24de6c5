//! Rewritings of predicates that need no values.

use super::{Op, Term};

impl Term {
    /// The negation, with a relation turned into its opposite: `x < y` gives `x ≥ y`.
    #[must_use]
    pub fn negated(&self) -> Term {
        if let Some(value) = self.as_bool() {
            return Term::bool(!value);
        }
        if let Some((op, operands)) = self.as_op() {
            if let (Op::Not, [inner]) = (op, operands) {
                return inner.clone();
            }
            if let Some(opposite) = opposite(op) {
                return Term::op(opposite, operands);
            }
        }
        Term::op(Op::Not, [self.clone()])
    }

    /// Whether one of the two predicates is the other [negated](Term::negated).
    pub fn is_negation_of(&self, other: &Term) -> bool {
        match (self.as_op(), other.as_op()) {
            (Some((Op::Not, [inner])), _) if inner == other => true,
            (_, Some((Op::Not, [inner]))) => inner == self,
            (Some(mine), Some(theirs)) => opposite(mine.0) == Some(theirs.0) && mine.1 == theirs.1,
            _ => false,
        }
    }

    /// As [`Term::conjuncts`], with negations moved inward where that gives more of them.
    pub fn claims(&self) -> Vec<Term> {
        match self.as_op() {
            Some((Op::And, parts)) => parts.iter().flat_map(Term::claims).collect(),
            Some((Op::Not, [inner])) => match inner.as_op() {
                Some((Op::Or, parts)) => {
                    parts.iter().flat_map(|it| it.negated().claims()).collect()
                }
                Some((Op::Implies, [test, then])) => {
                    [test.claims(), then.negated().claims()].concat()
                }
                Some((Op::Not, [twice])) => twice.claims(),
                _ => vec![inner.negated()],
            },
            _ => vec![self.clone()],
        }
    }

    /// A shorter term that is equal wherever this one has a value, if its outermost operator has
    /// `true` or `false` for an operand, or compares a term with itself.
    pub fn shortened(&self) -> Option<Term> {
        match self.as_op()? {
            (op @ (Op::And | Op::Or), parts) => {
                let decisive = op == Op::Or;
                if parts.iter().any(|part| part.as_bool() == Some(decisive)) {
                    return Some(Term::bool(decisive));
                }
                let rest = parts.iter().filter(|part| part.as_bool().is_none()).cloned();
                Some(if decisive { Term::or(rest) } else { Term::and(rest) })
            }
            (Op::Implies, [test, then]) => {
                Some(if test.as_bool()? { then.clone() } else { Term::bool(true) })
            }
            (Op::Iff, [test, other]) => {
                Some(if test.as_bool()? { other.clone() } else { other.negated() })
            }
            (Op::If, [test, then, otherwise]) => {
                Some(if test.as_bool()? { then } else { otherwise }.clone())
            }
            (op @ (Op::Eq | Op::Neq), [left, right]) if left == right => {
                Some(Term::bool(op == Op::Eq))
            }
            _ => None,
        }
    }
}

fn opposite(op: Op) -> Option<Op> {
    const OPPOSITES: [(Op, Op); 4] =
        [(Op::Eq, Op::Neq), (Op::Lt, Op::Ge), (Op::Le, Op::Gt), (Op::In, Op::NotIn)];
    let (one, other) = OPPOSITES.into_iter().find(|(one, other)| op == *one || op == *other)?;
    Some(if op == one { other } else { one })
}
