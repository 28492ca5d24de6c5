//! What comparisons with literals say, without a solver.

use super::{Kind, Op, Term};

/// The whole numbers from `low` to `high`. A word counts as its place in its type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ALL: Self = Self { low: i128::MIN, high: i128::MAX };

    pub fn point(value: impl Into<i128>) -> Self {
        let value = value.into();
        Self { low: value, high: value }
    }

    /// The values that the comparisons among `facts` leave to a quantity.
    pub fn of<'t>(
        is_quantity: impl Fn(&Term) -> bool,
        facts: impl IntoIterator<Item = &'t Term>,
    ) -> Self {
        let said = facts.into_iter().filter_map(Term::as_interval);
        said.filter(|(quantity, _)| is_quantity(quantity)).fold(Self::ALL, |all, it| all.and(it.1))
    }

    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn meets(self, other: Self) -> bool {
        self.low.max(other.low) <= self.high.min(other.high)
    }
}

impl Term {
    /// The quantity that this predicate holds to an interval, and the interval.
    pub fn as_interval(&self) -> Option<(&Term, Interval)> {
        let (op, [left, right]) = self.as_op()? else { return None };
        interval(op, left, right)
    }

    /// The truth of a comparison with a literal, if those among `facts` settle it.
    pub fn settled_by<'t>(&self, facts: impl IntoIterator<Item = &'t Term>) -> Option<bool> {
        let (op, [left, right]) = self.as_op()? else { return None };
        let (op, is_denial) = match op {
            Op::Neq => (Op::Eq, true),
            Op::NotIn => (Op::In, true),
            _ => (op, false),
        };
        let (quantity, asked) = interval(op, left, right)?;
        let known = Interval::of(|other| other == quantity, facts);
        match known.meets(asked) {
            true => (known.and(asked) == known).then_some(!is_denial),
            false => Some(is_denial),
        }
    }
}

fn interval<'t>(op: Op, left: &'t Term, right: &'t Term) -> Option<(&'t Term, Interval)> {
    let from = |low| Interval { low, ..Interval::ALL };
    let up_to = |high| Interval { high, ..Interval::ALL };
    if op == Op::In {
        return match right.as_op()? {
            (Op::Nat, []) => Some((left, from(0))),
            (Op::Nat1, []) => Some((left, from(1))),
            (Op::Upto, [low, high]) => Some((left, from(literal(low)?).and(up_to(literal(high)?)))),
            _ => None,
        };
    }
    let (quantity, op, value) = match literal(right) {
        Some(value) => (left, op, value),
        None => (right, op.mirrored()?, literal(left)?),
    };
    match op {
        Op::Eq => Some((quantity, Interval::point(value))),
        Op::Le => Some((quantity, up_to(value))),
        Op::Lt => Some((quantity, up_to(value - 1))),
        Op::Ge => Some((quantity, from(value))),
        Op::Gt => Some((quantity, from(value + 1))),
        _ => None,
    }
}

fn literal(term: &Term) -> Option<i128> {
    match *term.kind() {
        Kind::Atom { index, .. } => Some(index.into()),
        _ => term.as_int().map(i128::from),
    }
}
