//! The states found so far, in the order found. This is also the search's queue.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::layout::Layout;

pub(super) type StateId = u32;

/// The most states in one world.
pub const MAX_STATES: u64 = StateId::MAX as u64;

/// States of up to this many bits are kept track of in a bitmap, of at most 32 MiB.
const MAX_BITMAP_BITS: u32 = 28;

pub(super) struct Store {
    width: usize,
    packed: Vec<u64>,
    /// The state from which each was first reached. An initial state is its own parent.
    parents: Vec<StateId>,
    seen: Seen,
}

enum Seen {
    Bitmap(Vec<u64>),
    Table(HashTable<StateId>),
}

impl Store {
    /// Only a `searchable` store can [`find`](Self::find) a state.
    pub fn new(layout: &Layout, searchable: bool) -> Self {
        let seen = if layout.width == 1 && layout.last_bits <= MAX_BITMAP_BITS && !searchable {
            Seen::Bitmap(vec![0; (1_usize << layout.last_bits).div_ceil(64)])
        } else {
            Seen::Table(HashTable::new())
        };
        Self { width: layout.width, packed: Vec::new(), parents: Vec::new(), seen }
    }

    pub fn len(&self) -> StateId {
        self.parents.len() as StateId
    }

    #[inline]
    pub fn get(&self, state: StateId) -> &[u64] {
        row(&self.packed, self.width, state)
    }

    #[inline]
    pub fn contains(&self, packed: &[u64]) -> bool {
        match &self.seen {
            Seen::Bitmap(bits) => bits[packed[0] as usize / 64] >> (packed[0] % 64) & 1 == 1,
            Seen::Table(_) => self.find(packed).is_some(),
        }
    }

    #[inline]
    pub fn find(&self, packed: &[u64]) -> Option<StateId> {
        let Seen::Table(table) = &self.seen else { return None };
        table
            .find(FxBuildHasher.hash_one(packed), |state| self.get(*state).iter().eq(packed))
            .copied()
    }

    /// Adds a state that is not there yet.
    pub fn push(&mut self, packed: &[u64], parent: Option<StateId>) {
        let state = self.len();
        self.packed.extend(packed.iter().copied());
        self.parents.push(parent.unwrap_or(state));
        match &mut self.seen {
            Seen::Bitmap(bits) => bits[packed[0] as usize / 64] |= 1 << (packed[0] % 64),
            Seen::Table(table) => {
                let hash =
                    |state: &StateId| FxBuildHasher.hash_one(row(&self.packed, self.width, *state));
                table.insert_unique(hash(&state), state, hash);
            }
        }
    }

    /// The states on a shortest path, from an initial state to this one.
    pub fn path_to(&self, state: StateId) -> Vec<StateId> {
        let parent = |child: &StateId| Some(self.parents[*child as usize]).filter(|p| p != child);
        let mut path: Vec<StateId> = std::iter::successors(Some(state), parent).collect();
        path.reverse();
        path
    }
}

#[inline]
fn row(packed: &[u64], width: usize, state: StateId) -> &[u64] {
    &packed[state as usize * width..][..width]
}
