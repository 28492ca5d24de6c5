//! Finds the rows of a table that can apply, without trying each of them.

use gherkinz_z::{Kind, Name, Term};
use itertools::{Either, Itertools};
use rustc_hash::FxHashMap;

use crate::{Binding, Value};

/// The variables that the predicates equate with a number or a word, other than results.
pub fn keys_of(predicates: impl IntoIterator<Item = Term>) -> Binding {
    let key = |predicate: Term| {
        predicate.equation_sides().find_map(|(variable, value)| {
            let name = variable.as_var().filter(|name| !name.is_result())?;
            match *value.kind() {
                Kind::Atom { index, .. } => Some((name, Value::Atom(index))),
                _ => Some((name, Value::Int(value.as_int()?))),
            }
        })
    };
    predicates.into_iter().filter_map(key).collect()
}

/// Rows, such as the cases of an operation, that each demand certain values of some variables.
#[derive(Debug, Clone)]
pub struct Table {
    rows: Vec<Binding>,
    /// The variable that tells most rows apart.
    key: Option<Name>,
    /// The places of the rows, by what they demand of it.
    places: FxHashMap<Option<Value>, Vec<usize>>,
}

impl Table {
    pub fn new(rows: impl IntoIterator<Item = Binding>) -> Self {
        let rows = rows.into_iter().collect_vec();
        let variety = rows.iter().flat_map(Binding::iter).unique().counts_by(|(name, _)| name);
        let key = variety.into_iter().map(|(name, count)| (count, name)).max().map(|it| it.1);
        let mut places: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (at, row) in rows.iter().enumerate() {
            places.entry(key.and_then(|key| row.get(key)).cloned()).or_default().push(at);
        }
        Self { rows, key, places }
    }

    /// The places, in order, of the rows that these values do not rule out.
    pub fn matching(&self, values: &Binding) -> impl Iterator<Item = usize> {
        let with = |key| self.places.get(&key).into_iter().flatten().copied();
        let candidates = match self.key.and_then(|key| values.get(key)) {
            Some(value) => Either::Left(with(None).merge(with(Some(value.clone())))),
            None => Either::Right(0..self.rows.len()),
        };
        let agrees = |(name, value): (Name, &Value)| values.get(name).is_none_or(|it| it == value);
        candidates.filter(move |at| self.rows[*at].iter().all(agrees))
    }
}
