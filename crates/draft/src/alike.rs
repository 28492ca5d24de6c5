//! Telling many examples apart. The standard hasher is slow on small keys.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub trait Alike: Iterator + Sized {
    /// The first of each kind.
    fn distinct_by<K: Hash + Eq>(
        self,
        kind: impl FnMut(&Self::Item) -> K,
    ) -> impl Iterator<Item = Self::Item> {
        self.unique_by_with_hasher(kind, FxBuildHasher)
    }

    fn distinct(self) -> impl Iterator<Item = Self::Item>
    where
        Self::Item: Hash + Eq + Clone,
    {
        self.distinct_by(Clone::clone)
    }

    /// The items of each kind, in the order in which the kinds first come.
    fn grouped_by<K: Hash + Eq>(
        self,
        mut kind: impl FnMut(&Self::Item) -> K,
    ) -> Vec<Vec<Self::Item>> {
        let (mut places, mut groups) = (FxHashMap::default(), Vec::new());
        for item in self {
            let at = *places.entry(kind(&item)).or_insert(groups.len());
            groups.resize_with(groups.len().max(at + 1), Vec::new);
            groups[at].push(item);
        }
        groups
    }
}

impl<I: Iterator> Alike for I {}
