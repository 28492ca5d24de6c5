//! Threads with room for the deepest input that the readers accept.

use anyhow::Context;

/// Address space only: a page is not paid for until a recursion reaches it.
const STACK_BYTES: usize = 256 << 20;

/// Runs `work`, and all that it does in parallel, on `count` threads, or on one for each core.
pub fn run<T: Send>(count: Option<usize>, work: impl FnOnce() -> T + Send) -> anyhow::Result<T> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(count.unwrap_or_default())
        .stack_size(STACK_BYTES)
        .build()
        .context("cannot start threads")?;
    Ok(pool.install(work))
}
