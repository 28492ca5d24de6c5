//! Boundary values: the last value for which a comparison holds, and those further in.

use gherkinz_engine::{Binding, World, evaluate};
use gherkinz_z::{Op, Term, Type};
use itertools::Itertools;

use super::{Partition, Tactic, shifted};

/// For comparisons of one number that hold: the tightest on each side at its edge, and then the
/// number clear of both edges.
pub fn within(comparisons: &[Term], world: &World) -> Option<Partition> {
    if let [only] = comparisons
        && let Some((left, right)) = only.as_binary(Op::Neq).filter(|it| *it.0.ty() == Type::Int)
    {
        let sides = [Op::Lt, Op::Gt].map(|op| within(&[Term::binary(left, op, right)], world));
        let classes = sides.into_iter().flatten().flat_map(|side| side.classes).collect();
        return Some(Partition { tactic: Tactic::Boundary, classes });
    }
    let edges = comparisons.iter().map(edge).collect::<Option<Vec<_>>>()?;
    let side = |inward| edges.iter().filter(move |(_, way, _)| *way == inward);
    let place = |(_, _, edge): &&(_, _, Term)| evaluate(edge, world, &Binding::default()).ok();
    let tightest = [side(Op::Gt).max_by_key(place), side(Op::Lt).min_by_key(place)];
    let edges = tightest.into_iter().flatten().collect_vec();
    let at_edges = edges.iter().map(|(value, _, edge)| vec![Term::binary(value, Op::Eq, edge)]);
    let inside = edges.iter().map(|(value, inward, edge)| Term::binary(value, *inward, edge));
    Some(Partition::new(Tactic::Boundary, at_edges.chain([inside.collect_vec()])))
}

/// For two numbers that may compare either way: equal, one apart, and further apart.
pub fn around(comparison: &Term) -> Option<Partition> {
    let (Op::Eq | Op::Neq | Op::Lt | Op::Le | Op::Gt | Op::Ge, [left, right]) =
        comparison.as_op()?
    else {
        return None;
    };
    let steps = [(Op::Lt, -1), (Op::Eq, -1), (Op::Eq, 0), (Op::Eq, 1), (Op::Gt, 1)];
    let class = |(op, by)| vec![Term::binary(left, op, &shifted(right, by))];
    (*left.ty() == Type::Int).then(|| Partition::new(Tactic::Boundary, steps.map(class)))
}

/// The number compared, the way in from its edge, and the edge.
fn edge(comparison: &Term) -> Option<(&Term, Op, Term)> {
    let (op, [left, right]) = comparison.as_op()? else { return None };
    let (inward, by) = match op {
        Op::Lt => (Op::Lt, -1),
        Op::Le => (Op::Lt, 0),
        Op::Gt => (Op::Gt, 1),
        Op::Ge => (Op::Gt, 0),
        _ => return None,
    };
    Some((left, inward, shifted(right, by)))
}
