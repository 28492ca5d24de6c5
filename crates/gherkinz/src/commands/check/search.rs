//! Runs the search within the limits of the command line. `verify` uses it too.

use std::time::Duration;

use gherkinz_analysis::check::{Checked, Options, check};
use gherkinz_diagnostic::Diagnostic;
use gherkinz_engine::explore::Progress;
use gherkinz_z::Machine;
use indicatif::{HumanCount, ProgressBar};

use crate::input::Loaded;
use crate::threads;

/// More threads than this would only use up memory.
const MAX_THREADS: i64 = 1024;
/// A search that ends sooner shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct LimitArgs {
    /// Stop the search after this many states [default: 10000000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_states: Option<u64>,
    /// Stop the search after this many seconds
    #[arg(long, value_name = "S", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Use this many threads; the result is the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

#[derive(Clone, Copy)]
pub enum Purpose {
    Everything { graph: bool, keep_going: bool },
    Properties,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("write a number of seconds, as in 30 or 0.5")
}

impl LimitArgs {
    /// Checks a machine within these limits, showing progress on a terminal.
    pub fn check(
        &self,
        loaded: &Loaded,
        machine: &Machine,
        purpose: Purpose,
    ) -> anyhow::Result<Checked> {
        let count = self.threads.map(usize::from);
        let checked = threads::run(count, || {
            let bar = ProgressBar::new_spinner();
            let progress = |Progress { states, transitions, waiting }| {
                if bar.elapsed() > PROGRESS_DELAY {
                    let [states, transitions, waiting] =
                        [states, transitions, waiting].map(HumanCount);
                    bar.set_message(format!(
                        "{states} states, {transitions} transitions, {waiting} waiting"
                    ));
                    bar.tick();
                }
            };
            let options = Options {
                max_states: self.max_states,
                time_limit: self.time_limit,
                threads: count.unwrap_or_default(),
                progress: (!bar.is_hidden()).then_some(&progress),
                ..match purpose {
                    Purpose::Everything { graph, keep_going } => {
                        // A draft keeps to ProZ's rules, and its header has the options for ProB.
                        let specification = loaded.drafted().is_none().then(|| loaded.tree());
                        Options { graph, keep_going, specification, ..Options::default() }
                    }
                    Purpose::Properties => Options { only_properties: true, ..Options::default() },
                }
            };
            let checked = check(machine, &loaded.bounds, &options);
            bar.finish_and_clear();
            checked
        })?;
        checked.map_err(|error| {
            let mut axioms = machine.constants.conjuncts.iter();
            let axiom = axioms.find(|axiom| axiom.term.any(&mut |part| *part == error.term));
            let diagnostic = Diagnostic::error(format!("the axioms cannot be solved: {error}"));
            loaded.reject([diagnostic.at(axiom.and_then(|axiom| loaded.place(axiom)), "")])
        })
    }
}
