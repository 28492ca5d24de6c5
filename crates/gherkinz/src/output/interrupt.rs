//! Holds an interrupt back until a write is over, so that no temporary file is left behind.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use anyhow::anyhow;
use signal_hook::consts::signal;
use signal_hook::{flag, low_level};

const INTERRUPTS: &[c_int] = &[
    signal::SIGINT,
    signal::SIGTERM,
    #[cfg(unix)]
    signal::SIGHUP,
    #[cfg(unix)]
    signal::SIGQUIT,
];

static WATCH: LazyLock<io::Result<Watch>> = LazyLock::new(Watch::start);

struct Watch {
    /// While this is set, an interrupt ends the process at once.
    is_idle: Arc<AtomicBool>,
    /// The last interrupt that came, or 0.
    pending: Arc<AtomicUsize>,
}

/// Runs `work` to its end, and only then obeys an interrupt that came meanwhile.
pub fn postponed<T>(work: impl FnOnce() -> T) -> anyhow::Result<T> {
    let watch = WATCH.as_ref().map_err(|error| anyhow!("cannot watch for interrupts: {error}"))?;
    watch.is_idle.store(false, SeqCst);
    let result = work();
    watch.is_idle.store(true, SeqCst);
    if let signal @ 1.. = watch.pending.load(SeqCst) {
        low_level::emulate_default_handler(signal as c_int)?;
    }
    Ok(result)
}

impl Watch {
    fn start() -> io::Result<Self> {
        let watch = Self { is_idle: Arc::new(true.into()), pending: Arc::default() };
        for &signal in INTERRUPTS {
            flag::register_usize(signal, Arc::clone(&watch.pending), signal as usize)?;
            flag::register_conditional_default(signal, Arc::clone(&watch.is_idle))?;
        }
        // Once this is caught, a write past `ulimit -f` fails like any other.
        #[cfg(unix)]
        flag::register(signal::SIGXFSZ, Arc::default())?;
        Ok(watch)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use super::*;

    const SIGNAL: &str = "GHERKINZ_TEST_SIGNAL";

    /// The test runs itself again, as the process that is interrupted.
    #[test]
    fn an_interrupt_ends_the_process_after_the_work() {
        if let Ok(signal) = std::env::var(SIGNAL) {
            let work = || low_level::raise(signal.parse().unwrap()).map(|()| eprint!("finished"));
            postponed(work).unwrap().unwrap();
            eprint!(" and went on");
            return;
        }
        for &signal in &INTERRUPTS[..3] {
            let mut child = Command::new(std::env::current_exe().unwrap());
            child.args(["an_interrupt_ends_the_process", "--nocapture"]);
            let ended = child.env(SIGNAL, signal.to_string()).output().unwrap();
            assert_eq!((ended.status.signal(), &*ended.stderr), (Some(signal), &b"finished"[..]));
        }
    }
}
