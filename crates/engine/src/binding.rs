use gherkinz_z::{Name, Variable};
use itertools::{EitherOrBoth, Itertools};

use crate::Value;

/// Interned names compare by address, so up to this many are scanned and not searched by spelling.
const MAX_SCANNED: usize = 96;

/// Values for some variables, sorted by name.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding(Vec<(Name, Value)>);

impl Binding {
    pub fn get(&self, name: Name) -> Option<&Value> {
        let at = match self.0.len() {
            ..=MAX_SCANNED => self.0.iter().position(|(key, _)| *key == name),
            _ => self.place_of(name).ok(),
        };
        Some(&self.0[at?].1)
    }

    pub fn insert(&mut self, name: Name, value: Value) {
        match self.place_of(name) {
            Ok(at) => self.0[at].1 = value,
            Err(at) => self.0.insert(at, (name, value)),
        }
    }

    fn place_of(&self, name: Name) -> Result<usize, usize> {
        self.0.binary_search_by_key(&name, |(key, _)| *key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Name, &Value)> {
        self.0.iter().map(|(name, value)| (*name, value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The entries for which `new_name` gives a name, under that name.
    #[must_use]
    pub fn renamed(&self, new_name: impl Fn(Name) -> Option<Name>) -> Binding {
        self.iter().filter_map(|(name, value)| Some((new_name(name)?, value.clone()))).collect()
    }

    /// A state as the state after a step.
    #[must_use]
    pub fn primed(&self) -> Binding {
        self.renamed(|name| Some(name.primed()))
    }

    /// The entries whose names pass the test.
    #[must_use]
    pub fn only(&self, test: impl Fn(Name) -> bool) -> Binding {
        Binding(self.0.iter().filter(|(name, _)| test(*name)).cloned().collect())
    }

    /// The entries for these variables.
    #[must_use]
    pub fn of(&self, variables: &[Variable]) -> Binding {
        variables.iter().filter_map(|it| Some((it.name, self.get(it.name)?.clone()))).collect()
    }

    /// The entries for all but these variables.
    #[must_use]
    pub fn without(&self, variables: &[Variable]) -> Binding {
        let unwanted: rustc_hash::FxHashSet<Name> = variables.iter().map(|it| it.name).collect();
        self.only(|name| !unwanted.contains(&name))
    }

    /// Both bindings; where they share a name, `other` wins.
    #[must_use]
    pub fn with(&self, other: &Binding) -> Binding {
        let both = self.0.iter().merge_join_by(&other.0, |a, b| a.0.cmp(&b.0));
        Binding(both.map(EitherOrBoth::into_right).cloned().collect())
    }
}

impl Extend<(Name, Value)> for Binding {
    fn extend<I: IntoIterator<Item = (Name, Value)>>(&mut self, entries: I) {
        *self = self.with(&entries.into_iter().collect());
    }
}

/// Of two entries with one name, the later wins.
impl FromIterator<(Name, Value)> for Binding {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|(name, _)| *name);
        entries.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                std::mem::swap(later, earlier);
            }
            is_same
        });
        Binding(entries)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_value_of_a_name_wins_at_any_size() {
        let name = |at: i64| Name::new(&format!("x{at}"));
        for size in [3, 2 * MAX_SCANNED as i64] {
            let all: Binding = (0..2 * size).map(|at| (name(at % size), Value::Int(at))).collect();
            let changed = all.with(&Binding::from_iter([(name(1), Value::Int(-1))]));
            assert_eq!(changed.iter().count() as i64, size);
            assert_eq!(changed.get(name(2)), Some(&Value::Int(size + 2)));
            assert_eq!(changed.get(name(1)), Some(&Value::Int(-1)));
            assert_eq!(changed.get(name(size)), None);
        }
    }
}
