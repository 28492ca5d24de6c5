//! Numeric ranges: a number at each of some points, and in the stretches that they mark off.

use gherkinz_z::{Op, Term};
use itertools::Itertools;

use super::{Partition, Tactic};

pub fn partition(number: &Term, points: &[i64]) -> Partition {
    let points = points.iter().sorted().dedup().map(|point| Term::int(*point)).collect_vec();
    let compared = |op, point| Term::binary(number, op, point);
    let below = points.first().map(|first| vec![compared(Op::Lt, first)]);
    let from = points.iter().enumerate().flat_map(|(at, point)| {
        let next = points.get(at + 1).map(|next| compared(Op::Lt, next));
        [vec![compared(Op::Eq, point)], [compared(Op::Gt, point)].into_iter().chain(next).collect()]
    });
    Partition::new(Tactic::Ranges, below.into_iter().chain(from))
}

/// Membership of a range as comparisons, which have boundaries. Any other predicate stays whole.
pub fn limits(predicate: &Term) -> Vec<Term> {
    let range = predicate.as_binary(Op::In).and_then(|(number, set)| Some((number, set.as_op()?)));
    match range {
        Some((number, (Op::Upto, [low, high]))) => {
            vec![Term::binary(number, Op::Ge, low), Term::binary(number, Op::Le, high)]
        }
        Some((number, (Op::Nat, _))) => vec![Term::binary(number, Op::Ge, &Term::int(0))],
        Some((number, (Op::Nat1, _))) => vec![Term::binary(number, Op::Ge, &Term::int(1))],
        _ => vec![predicate.clone()],
    }
}
