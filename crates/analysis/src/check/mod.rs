//! Model checking: searches the reachable states, and proves what the search cannot reach.
//!
//! Each kind of finding has a file of its own, which reads the [`Evidence`].

mod finding;
pub mod graph;
mod incomplete;
mod never_happens;
mod never_reached;
mod no_start;
mod open_result;
mod prob;
mod property;
mod refusal;
mod search;
mod stuck;
mod type_limit;
mod undefined;

use std::time::Duration;

use gherkinz_diagnostic::Severity;
use gherkinz_engine::explore::{Exploration, Progress};
use gherkinz_engine::{Bounds, Completeness, EvalError, World};
use gherkinz_z::Machine;
use gherkinz_z::tree::Specification;

pub use finding::{Finding, Kind};
pub use property::{Property, Standing};
pub use refusal::refusal;
use search::MAX_WORLDS;

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// With either limit set, a search that it stops is undecided whatever was proved.
    pub max_states: Option<u64>,
    pub time_limit: Option<Duration>,
    /// With 0, one for each core.
    pub threads: usize,
    /// Checks `Invariant`, `Always…` and `Reachable…`, and nothing else.
    pub only_properties: bool,
    /// Does not cut a long search short after a finding.
    pub keep_going: bool,
    /// Keeps every state and edge in [`Exploration::graph`].
    pub graph: bool,
    /// The tree that the machine came from, to warn about what ProB would reject.
    pub specification: Option<&'a Specification>,
    pub progress: Option<&'a dyn Fn(Progress)>,
}

#[derive(Debug, Clone)]
pub struct Checked {
    /// One for each valuation of the constants. A finding's path names its own.
    pub worlds: Vec<World>,
    /// Whether the constants have further valuations.
    pub constants: Completeness,
    pub exploration: Exploration,
    /// Each conjunct of `Invariant`, then of each `Always…`.
    pub properties: Vec<Property>,
    /// Whether the search was stopped, and proofs stand in for the rest of it.
    pub decided_by_proof: bool,
    /// The most serious first.
    pub findings: Vec<Finding>,
}

impl Checked {
    /// Whether every state that is reachable within the bounds was explored.
    pub fn is_complete(&self) -> bool {
        Gap::of(&self.exploration, self.constants) <= Gap::Bounds
    }
}

/// What keeps a search from having seen every run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    /// `Scope`, or the range that stands in for an unbounded number.
    Bounds,
    Stopped,
}

impl Gap {
    fn of(exploration: &Exploration, constants: Completeness) -> Gap {
        if exploration.is_unfinished() || !constants.is_finished() {
            Gap::Stopped
        } else if exploration.is_cut()
            || exploration.outside_scope > 0
            || constants != Completeness::Complete
        {
            Gap::Bounds
        } else {
            Gap::None
        }
    }
}

/// What the search saw.
#[derive(Clone, Copy)]
struct Evidence<'a> {
    machine: &'a Machine,
    worlds: &'a [World],
    exploration: &'a Exploration,
    gap: Gap,
}

/// Fails if the axioms cannot be evaluated.
pub fn check(machine: &Machine, bounds: &Bounds, options: &Options) -> Result<Checked, EvalError> {
    let all = World::all(machine, bounds, MAX_WORLDS)?;
    let (worlds, constants) = (all.worlds, all.completeness);
    let mut properties = property::prove(machine, &worlds);
    let may_rest_on_proof = options.max_states.is_none()
        && options.time_limit.is_none()
        && constants.is_finished()
        && property::all_proved(&properties);
    let exploration = search::search(machine, &worlds, options, may_rest_on_proof);
    let gap = Gap::of(&exploration, constants);
    let evidence = Evidence { machine, worlds: &worlds, exploration: &exploration, gap };

    let mut findings = no_start::findings(evidence, bounds, constants);
    findings.extend(property::settle(evidence, &mut properties));
    findings.extend(undefined::findings(evidence));
    findings.extend(never_reached::findings(evidence));
    if !options.only_properties && exploration.states > 0 {
        findings.extend(stuck::findings(evidence));
        findings.extend(never_happens::findings(evidence));
        findings.extend(open_result::findings(evidence));
        findings.extend(type_limit::findings(evidence));
    }
    if let Some(specification) = options.specification {
        findings.extend(prob::findings(evidence, specification));
    }
    let decided_by_proof = gap == Gap::Stopped
        && may_rest_on_proof
        && (options.only_properties || stuck::is_ruled_out(evidence));
    let failed = findings.iter().any(|it| it.diagnostic.severity == Severity::Finding);
    if !decided_by_proof && (!failed || options.keep_going) {
        findings.extend(incomplete::findings(evidence, constants, may_rest_on_proof));
    }
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.diagnostic.severity));
    Ok(Checked { worlds, constants, exploration, properties, decided_by_proof, findings })
}
