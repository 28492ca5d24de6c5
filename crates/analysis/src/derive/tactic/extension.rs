//! Set extensions: one class for each member, or each subset, of a set that is written out.

use gherkinz_z::{Op, Term};
use itertools::Itertools;

use super::{Partition, Tactic};

/// A larger set has too many subsets to try each.
const MAX_SUPERSET: usize = 6;

/// For `x ∈ {a, b}`, `s ⊆ {a, b}` and `s ⊂ {a, b}`.
pub fn partition(predicate: &Term) -> Option<Partition> {
    let (op, [value, set]) = predicate.as_op()? else { return None };
    let (Op::SetOf, members) = set.as_op()? else { return None };
    let values = match op {
        Op::In => members.to_vec(),
        Op::SubsetEq | Op::Subset if members.len() <= MAX_SUPERSET => {
            let element = set.ty().element()?;
            let subsets = members.iter().cloned().powerset();
            let subsets = subsets.filter(|it| op == Op::SubsetEq || it.len() < members.len());
            subsets.map(|subset| Term::set_of(element.clone(), subset)).collect()
        }
        _ => return None,
    };
    let class = |chosen| vec![Term::equal(value.clone(), chosen)];
    Some(Partition::new(Tactic::Extension, values.into_iter().map(class)))
}
