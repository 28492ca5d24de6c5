//! The probcli options under which ProB's search of a draft is complete.
//!
//! ProB keeps only a few solutions of each operation, and a file cannot raise that limit.

use gherkinz_engine::Bounds;
use gherkinz_z::Machine;

use super::branching::{Branching, MANY};

pub fn options(machine: &Machine, bounds: &Bounds) -> String {
    // One option sets the size of all the given sets.
    let set_size = bounds.sizes.values().copied().fold(bounds.set_size, u32::max);
    let bounds = Bounds { set_size, sizes: Default::default(), ..bounds.clone() };
    let branching = Branching::new(machine, bounds);
    format!(
        "-model_check -strict -coverage -p MAX_OPERATIONS {} -p MAX_INITIALISATIONS {} \
         -p DEFAULT_SETSIZE {set_size}",
        limit(branching.operations()),
        limit(branching.starts()),
    )
}

/// The set size in the probcli command that a file's comments give, as a draft's do.
pub fn set_size_in(tex: &str) -> Option<u32> {
    let comments = tex.lines().filter(|line| line.starts_with('%') && line.contains("probcli "));
    let mut words = comments.flat_map(str::split_whitespace);
    words.find(|&word| word == "DEFAULT_SETSIZE")?;
    words.next()?.parse().ok()
}

/// The next power of ten, which small changes to the model leave alone.
fn limit(counts: impl IntoIterator<Item = u64>) -> u64 {
    let most = counts.into_iter().fold(1, u64::max).min(MANY - 1);
    10_u64.pow(most.ilog10() + 1)
}
