//! Finds the rows of a table that can apply, without trying each of them.

use std::borrow::Borrow;

use gherkinz_z::{Interval, Name, Term};
use itertools::Itertools;
use smallvec::SmallVec;

use crate::{Binding, Value, World};

/// Up to this many rows are sooner tried than looked up.
const FEW_ROWS: usize = 8;

/// Whatever knows something of the values of variables.
pub trait Ranges {
    fn range(&self, name: Name) -> Interval;
}

impl Ranges for Binding {
    fn range(&self, name: Name) -> Interval {
        match self.get(name) {
            Some(Value::Int(value)) => Interval::point(*value),
            Some(Value::Atom(index)) => Interval::point(*index),
            _ => Interval::ALL,
        }
    }
}

/// What some predicates demand of variables, other than results, by comparing them with literals.
#[derive(Debug, Clone, Default)]
pub struct Keys(SmallVec<(Name, Interval), 2>);

impl Keys {
    pub fn of(predicates: impl IntoIterator<Item = impl Borrow<Term>>) -> Self {
        let mut keys = Self::default();
        for predicate in predicates {
            let Some((quantity, interval)) = predicate.borrow().as_interval() else { continue };
            keys.0.extend(quantity.as_var().filter(|it| !it.is_result()).map(|it| (it, interval)));
        }
        keys.0.sort_unstable();
        keys.0.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1 = earlier.1.and(later.1);
            }
            is_same
        });
        keys
    }

    /// The same, where the world's numeric constants count as literals.
    pub fn within(world: &World, predicates: impl IntoIterator<Item = impl Borrow<Term>>) -> Self {
        let number = |name| Some(Term::int(world.constants.get(name)?.as_int()?));
        let with_numbers = |term: &Term| match term.mentions(&|name| number(name).is_some()) {
            true => term.substitute(&|variable| number(variable.name)),
            false => term.clone(),
        };
        Self::of(predicates.into_iter().map(|predicate| with_numbers(predicate.borrow())))
    }

    pub fn allow(&self, known: &impl Ranges) -> bool {
        self.0.iter().all(|(name, interval)| interval.meets(known.range(*name)))
    }
}

impl Ranges for Keys {
    fn range(&self, name: Name) -> Interval {
        self.0.binary_search_by_key(&name, |key| key.0).map_or(Interval::ALL, |at| self.0[at].1)
    }
}

/// Rows, such as the cases of an operation, that each have their keys.
#[derive(Debug, Clone)]
pub struct Table {
    rows: Vec<Keys>,
    index: Option<Index>,
}

/// The rows, by the variable that tells most of them apart.
#[derive(Debug, Clone)]
struct Index {
    variable: Name,
    /// What each row demands and its place, lowest first, with the highest end so far.
    sorted: Vec<(Interval, usize, i128)>,
    /// The places of the rows that ask no more of it than every row does.
    indifferent: Vec<usize>,
}

impl Table {
    pub fn new(rows: impl IntoIterator<Item = Keys>) -> Self {
        let rows = rows.into_iter().collect_vec();
        Self { index: (rows.len() > FEW_ROWS).then(|| Index::new(&rows)).flatten(), rows }
    }

    /// The places, in order, of the rows that are not ruled out.
    pub fn matching<'t>(&'t self, known: &'t impl Ranges) -> impl Iterator<Item = usize> {
        let found = self.index.as_ref().map(|index| index.meeting(known.range(index.variable)));
        let all = 0..if found.is_some() { 0 } else { self.rows.len() };
        found.into_iter().flatten().chain(all).filter(|at| self.rows[*at].allow(known))
    }

    /// The places, in order, of the rows that may apply together with the one at this place.
    pub fn overlapping(&self, at: usize) -> impl Iterator<Item = usize> {
        self.matching(&self.rows[at])
    }
}

impl Index {
    fn new(rows: &[Keys]) -> Option<Self> {
        let demands = rows.iter().flat_map(|row| &row.0).sorted_unstable().dedup();
        let variety = demands.map(|(name, _)| *name).dedup_with_count();
        let (_, variable) = variety.max()?;
        let demands = rows.iter().map(|row| row.range(variable)).zip(0..).sorted_unstable();
        let demands = demands.collect_vec();
        let high = demands.iter().map(|(interval, _)| interval.high).max()?;
        let widest = Interval { low: demands[0].0.low, high };
        let (wide, narrow): (Vec<_>, Vec<_>) = demands.into_iter().partition(|it| it.0 == widest);
        let sorted = narrow.into_iter().scan(i128::MIN, |reach, (interval, at)| {
            *reach = interval.high.max(*reach);
            Some((interval, at, *reach))
        });
        let indifferent = wide.into_iter().map(|(_, at)| at).collect();
        Some(Self { variable, sorted: sorted.collect(), indifferent })
    }

    fn meeting(&self, known: Interval) -> SmallVec<usize, FEW_ROWS> {
        let below = &self.sorted[..self.sorted.partition_point(|row| row.0.low <= known.high)];
        let near = &below[below.partition_point(|(_, _, reach)| *reach < known.low)..];
        let mut places: SmallVec<_, _> = near.iter().map(|(_, at, _)| *at).collect();
        places.extend(&self.indifferent);
        places.sort_unstable();
        places
    }
}

#[cfg(test)]
mod tests {
    use gherkinz_z::{Op, Type};

    use super::*;
    use crate::holds;

    fn comparison(rng: &mut fastrand::Rng) -> Term {
        let variable = Term::var(Name::new(["x", "y"][rng.usize(..2)]), Type::Int);
        let [low, high] = [(); 2].map(|()| Term::int(rng.i64(-2..5)));
        let op = [Op::Eq, Op::Neq, Op::Lt, Op::Le, Op::Gt, Op::Ge][rng.usize(..6)];
        let set = [Term::op(Op::Upto, [low.clone(), high]), Term::op(Op::Nat, [])];
        match rng.u8(..5) {
            0 => Term::op(
                [Op::In, Op::NotIn][rng.usize(..2)],
                [variable, set[rng.usize(..2)].clone()],
            ),
            1 => Term::op(op, [low, variable]),
            _ => Term::op(op, [variable, low]),
        }
    }

    /// Where the predicates hold, among values that pass every literal on both sides.
    fn solutions(predicates: &[Term]) -> Vec<Binding> {
        let (world, all) = (World::default(), Term::and(predicates.iter().cloned()));
        let values = |name| (-4..7).map(move |value| (Name::new(name), Value::Int(value)));
        let points = values("x").cartesian_product(values("y")).map(|(x, y)| [x, y]);
        points.map(Binding::from_iter).filter(|at| holds(&all, &world, at) == Ok(true)).collect()
    }

    #[test]
    fn a_table_keeps_every_row_that_can_apply_and_none_that_its_keys_rule_out() {
        let rng = &mut fastrand::Rng::with_seed(3);
        let mut dropped = 0;
        for size in (1..40).cycle().take(120) {
            let mut row = || (0..rng.usize(..4)).map(|_| comparison(rng)).collect_vec();
            let (known, rows) = (row(), (0..size).map(|_| row()).collect_vec());
            let (table, keys) = (Table::new(rows.iter().map(Keys::of)), Keys::of(&known));
            let found = table.matching(&keys).collect_vec();
            assert_eq!(found, rows.iter().positions(|it| Keys::of(it).allow(&keys)).collect_vec());
            for at in (0..size).filter(|at| !found.contains(at)) {
                assert_eq!(solutions(&[&known[..], &rows[at]].concat()), []);
                dropped += 1;
            }
        }
        assert!(dropped > 300, "{dropped}");
    }

    #[test]
    fn a_settled_comparison_has_that_truth_wherever_the_facts_hold() {
        let rng = &mut fastrand::Rng::with_seed(5);
        let mut settled = 0;
        for _ in 0..600 {
            let (asked, facts) = (comparison(rng), [comparison(rng), comparison(rng)]);
            let Some(truth) = asked.settled_by(&facts) else { continue };
            let opposite = if truth { asked.negated() } else { asked };
            assert_eq!(solutions(&[&facts[..], &[opposite]].concat()), []);
            settled += 1;
        }
        assert!(settled > 150, "{settled}");
    }
}
