//! Names in scope, of which a later one hides an earlier.

use std::ops::Deref;

use gherkinz_z::Name;
use rustc_hash::FxHashMap;

/// The first so many names are found by scanning, which is quicker than keeping an index.
const SCANNED: usize = 16;

/// Reads as a slice, innermost last.
pub(crate) struct Scope<T> {
    entries: Vec<(Name, T)>,
    /// The innermost entry for each name, of those that are not scanned.
    places: FxHashMap<Name, usize>,
    /// For each of those entries, the one that it took the place of.
    hidden: Vec<Option<usize>>,
}

impl<T> Scope<T> {
    #[inline]
    pub fn get(&self, name: Name) -> Option<&T> {
        let (scanned, indexed) = self.entries.split_at(self.entries.len().min(SCANNED));
        if !indexed.is_empty()
            && let Some(at) = self.places.get(&name)
        {
            return Some(&self.entries[*at].1);
        }
        scanned.iter().rfind(|(key, _)| *key == name).map(|(_, value)| value)
    }

    #[inline]
    pub fn push(&mut self, name: Name, value: T) {
        if self.entries.len() >= SCANNED {
            self.hidden.push(self.places.insert(name, self.entries.len()));
        }
        self.entries.push((name, value));
    }

    /// Forgets the names that were added since it had this length.
    #[inline]
    pub fn truncate(&mut self, length: usize) {
        if self.entries.len() > length {
            self.shorten(length);
        }
    }

    fn shorten(&mut self, length: usize) {
        while self.entries.len() > length
            && let Some((name, _)) = self.entries.pop()
        {
            match self.hidden.pop() {
                Some(Some(place)) => drop(self.places.insert(name, place)),
                Some(None) => drop(self.places.remove(&name)),
                None => {}
            }
        }
    }

    #[inline]
    pub fn innermost_mut(&mut self) -> Option<&mut T> {
        self.entries.last_mut().map(|(_, value)| value)
    }
}

impl<T> Default for Scope<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), places: FxHashMap::default(), hidden: Vec::new() }
    }
}

impl<T> Deref for Scope<T> {
    type Target = [(Name, T)];

    fn deref(&self) -> &Self::Target {
        &self.entries
    }
}

impl<T> Extend<(Name, T)> for Scope<T> {
    fn extend<I: IntoIterator<Item = (Name, T)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(name, value)| self.push(name, value));
    }
}

impl<T> FromIterator<(Name, T)> for Scope<T> {
    fn from_iter<I: IntoIterator<Item = (Name, T)>>(entries: I) -> Self {
        let mut scope = Self::default();
        scope.extend(entries);
        scope
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_of_a_name_is_found_at_any_depth() {
        let name = |at: usize| Name::new(&format!("x{}", at % 7));
        let mut scope: Scope<usize> = (0..3 * SCANNED).map(|at| (name(at), at)).collect();
        for length in (0..3 * SCANNED).rev() {
            scope.truncate(length);
            for wanted in (0..7).map(name) {
                let innermost = (0..length).rfind(|at| name(*at) == wanted);
                assert_eq!(scope.get(wanted).copied(), innermost);
            }
        }
    }
}
