//! `Invariant` and `Always…`: proved, broken with a trace, or neither.

use gherkinz_diagnostic::Severity;
use gherkinz_engine::explore::{Path, Problem};
use gherkinz_engine::{Budget, Completeness, World};
use gherkinz_z::{Conjunct, Machine, Name, Variable};

use super::finding::{at_end_of, quoted, values};
use super::{Evidence, Finding, Gap, Kind};
use crate::induction::{self, Effort, Status};

/// For each query of a proof. A search usually has the last word, so proofs give up early.
const BUDGET: Budget = Budget { steps: 100_000, conflicts: 20_000 };

/// One conjunct of `Invariant` or of an `Always…`.
#[derive(Debug, Clone)]
pub struct Property {
    pub schema: Name,
    pub conjunct: Conjunct,
    /// `Invariant` or `Always`.
    pub kind: Kind,
    pub standing: Standing,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Standing {
    /// `Init` establishes it, and every step from every valid state keeps it.
    Proved(Completeness),
    /// The solver gave up. It holds in every state that was explored.
    Unproved,
    /// It holds in every state that was explored, but not after this step from a valid state.
    NotInductive(Path),
    Broken(Path),
}

impl Standing {
    fn of(status: Status, world: usize) -> Self {
        match status {
            Status::Proved(completeness) => Standing::Proved(completeness),
            Status::Undecided => Standing::Unproved,
            Status::NotInductive(trace) => Standing::NotInductive(Path { world, trace }),
            Status::Broken(trace) => Standing::Broken(Path { world, trace }),
        }
    }

    fn weight(&self) -> (u8, Option<Completeness>) {
        match self {
            Standing::Proved(completeness) => (0, Some(*completeness)),
            Standing::Unproved => (1, None),
            Standing::NotInductive(_) => (2, None),
            Standing::Broken(_) => (3, None),
        }
    }
}

pub(super) fn all_proved(properties: &[Property]) -> bool {
    !properties.is_empty() && properties.iter().all(|p| matches!(p.standing, Standing::Proved(_)))
}

/// Tries induction alone.
pub(super) fn prove(machine: &Machine, worlds: &[World]) -> Vec<Property> {
    let invariant = machine.invariant.iter().map(|schema| (Kind::Invariant, schema));
    let schemas = invariant.chain(machine.always.iter().map(|schema| (Kind::Always, schema)));
    let mut properties = Vec::new();
    for (kind, schema) in schemas.filter(|_| !worlds.is_empty()) {
        properties.extend(schema.conjuncts.iter().map(|conjunct| Property {
            schema: schema.name,
            conjunct: conjunct.clone(),
            kind,
            standing: Standing::Proved(Completeness::Complete),
        }));
    }
    weaken(&mut properties, machine, worlds, 0);
    properties
}

/// Lowers each standing to the worst that any world gives it.
fn weaken(properties: &mut [Property], machine: &Machine, worlds: &[World], depth: usize) {
    for (at, world) in worlds.iter().enumerate() {
        let proofs = induction::prove(machine, world, &Effort { budget: BUDGET, depth });
        for (property, status) in properties.iter_mut().zip(proofs) {
            let standing = Standing::of(status, at);
            if standing.weight() > property.standing.weight() {
                property.standing = standing;
            }
        }
    }
}

/// Adds what the search found to the standings, and reports them.
pub(super) fn settle(evidence: Evidence<'_>, properties: &mut [Property]) -> Vec<Finding> {
    let Evidence { machine, worlds, exploration, gap } = evidence;
    let invariants = machine.invariant.as_ref().map_or(0, |schema| schema.conjuncts.len());
    for found in &exploration.findings {
        let place = match found.problem {
            Problem::Invariant { conjunct } => conjunct,
            Problem::Always { schema, conjunct } => {
                let earlier = machine.always[..schema].iter().map(|it| it.conjuncts.len());
                invariants + earlier.sum::<usize>() + conjunct
            }
            Problem::Deadlock
            | Problem::OnlyRefusals
            | Problem::MaybeStuck
            | Problem::Undefined { .. }
            | Problem::Open { .. } => continue,
        };
        properties[place].standing = Standing::Broken(found.path.clone());
    }
    let is_broken = properties.iter().any(|p| matches!(p.standing, Standing::Broken(_)));
    // The solver can follow runs that the search had to leave out, such as those with large inputs.
    if gap > Gap::None && !is_broken && !all_proved(properties) {
        weaken(properties, machine, worlds, Effort::default().depth);
    }
    let is_broken = properties.iter().any(|p| matches!(p.standing, Standing::Broken(_)));
    let finding = |property: &Property| match &property.standing {
        Standing::Broken(path) => Some(broken(evidence, property, path)),
        // One broken conjunct is enough to spoil the proofs of the others.
        Standing::NotInductive(path) if !is_broken => Some(not_inductive(gap, property, path)),
        Standing::NotInductive(_) | Standing::Proved(_) | Standing::Unproved => None,
    };
    properties.iter().filter_map(finding).collect()
}

fn broken(evidence: Evidence<'_>, property: &Property, path: &Path) -> Finding {
    let (term, trace) = (&property.conjunct.term, &path.trace);
    let step = trace.around_last_step().filter(|_| property.kind == Kind::Always);
    let binding = step.unwrap_or_else(|| trace.last_state().clone());
    let names = term.free_names();
    let state = evidence.machine.state.variables.iter();
    let variables: Vec<Variable> = (state.flat_map(|v| [v.clone(), v.primed()]))
        .filter(|variable| names.contains(&variable.name))
        .collect();
    let what = match property.kind {
        Kind::Always => format!("{} of `{}`", quoted(term), property.schema.shown()),
        _ => format!("the invariant {}", quoted(term)),
    };
    let message = format!("{what} is broken {}", at_end_of(path));
    let mut finding = Finding::new(property.kind, Severity::Finding, message);
    if !variables.is_empty() {
        let values = values(&evidence.worlds[path.world], &variables, &binding);
        finding = finding.hint(format!("it is false with {values}"));
    }
    finding.operation = trace.steps.last().map(|step| step.operation);
    finding.about([property.conjunct.clone()]).shown_by(path.clone())
}

fn not_inductive(gap: Gap, property: &Property, path: &Path) -> Finding {
    let operation = path.trace.steps.last().map(|step| step.operation);
    let by = operation.map_or("a step".into(), |name| format!("`{}`", name.shown()));
    let from = if gap == Gap::None { "is not reachable" } else { "may be unreachable" };
    let what = quoted(&property.conjunct.term);
    let message = format!("{what} is not inductive: {by} breaks it from a state that {from}");
    let finding = Finding::new(Kind::NotInductive, Severity::Warning, message)
        .hint("to prove it, add an invariant that rules that state out");
    Finding { operation, ..finding }.about([property.conjunct.clone()]).shown_by(path.clone())
}
