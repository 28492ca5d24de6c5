//! A plan says in which order to compute, choose and check the unknowns.

use std::sync::{Arc, OnceLock};

use gherkinz_z::{Name, Term, Variable};

use super::normal::flatten;
use super::task::{Purpose, Task};

#[derive(Debug)]
pub(crate) struct Plan {
    pub steps: Vec<Step>,
    pub then: Then,
}

/// Every term in a step has values for all its variables, but for those that the step binds.
#[derive(Debug)]
pub(crate) enum Step {
    Check(Term),
    /// A check that the limits of the last choice ensure, unless one of them overflowed.
    Ensured(Term),
    /// Passes if the term is undefined or overflows.
    Fails(Term),
    Assign(Name, Term),
    Choose(Choice),
}

/// Tries values for some unknowns.
#[derive(Debug, Clone)]
pub(crate) struct Choice {
    pub names: Vec<Name>,
    /// A display of the names and of known terms, which must equal what the source offers.
    pub pattern: Term,
    pub source: Source,
}

#[derive(Debug, Clone)]
pub(crate) enum Source {
    Members(Term),
    Numbers(Limits),
    /// The members of `family` that include each of the `required` sets.
    Sets {
        family: Term,
        required: Vec<Term>,
        size: Limits,
    },
}

/// Inclusive limits on a number, which follow from the predicates.
#[derive(Debug, Clone, Default)]
pub(crate) struct Limits {
    pub lows: Vec<Limit>,
    pub highs: Vec<Limit>,
    /// If one of these is false, no number will do.
    pub conditions: Vec<Term>,
}

#[derive(Debug, Clone)]
pub(crate) struct Limit {
    pub value: Term,
    /// When the limit applies, if not always.
    pub when: Option<Term>,
}

#[derive(Debug)]
pub(crate) enum Then {
    Done,
    /// Branches, each of which gives values to `names`.
    Either {
        names: Vec<Name>,
        branches: Vec<Branch>,
    },
    /// Parts with no unknown in common.
    Apart(Vec<Plan>),
}

/// Planned when first taken, since most combinations of branches never are.
#[derive(Debug)]
pub(crate) struct Branch {
    /// What must hold besides, which many branches may share.
    rest: Arc<Task>,
    predicates: Vec<Term>,
    plan: OnceLock<Plan>,
}

impl Plan {
    /// Whether it has no branches and chooses no other variables, so that no two of its solutions
    /// agree on all of these.
    pub fn chooses_only(&self, variables: &[Variable]) -> bool {
        let is_among = |name: &Name| variables.iter().any(|variable| variable.name == *name);
        let is_fine = |step: &Step| !matches!(step, Step::Choose(choice) if !choice.names.iter().all(is_among));
        self.steps.iter().all(is_fine)
            && match &self.then {
                Then::Done => true,
                Then::Either { .. } => false,
                Then::Apart(parts) => parts.iter().all(|part| part.chooses_only(variables)),
            }
    }
}

impl Branch {
    pub(super) fn new(rest: Arc<Task>, alternative: &Term) -> Self {
        let mut predicates = Vec::new();
        flatten(alternative, &mut predicates);
        Self { rest, predicates, plan: OnceLock::new() }
    }

    pub fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| {
            let mut task = Task::clone(&self.rest);
            self.predicates
                .iter()
                .for_each(|predicate| task.add(predicate.clone(), Purpose::Solve));
            // Its own guards go first, so that a branch that does not apply is left at once.
            task.goals.rotate_right(self.predicates.len());
            task.plan()
        })
    }

    /// The steps that taking it costs, whether or not it has been planned yet.
    pub fn cost(&self) -> u64 {
        (self.rest.goals.len() + self.predicates.len()) as u64
    }
}

impl Choice {
    /// Every term that the choice evaluates.
    pub fn terms(&self) -> Vec<&Term> {
        let mut terms = vec![&self.pattern];
        match &self.source {
            Source::Members(set) => terms.push(set),
            Source::Numbers(limits) => terms.extend(limits.terms()),
            Source::Sets { family, required, size } => {
                terms.extend(required.iter().chain([family]).chain(size.terms()));
            }
        }
        terms
    }
}

impl Limits {
    fn terms(&self) -> impl Iterator<Item = &Term> {
        let limits = self.lows.iter().chain(&self.highs);
        limits.flat_map(|limit| limit.when.iter().chain([&limit.value])).chain(&self.conditions)
    }

    /// Whether a side may have no limit.
    pub fn may_be_open(&self) -> bool {
        [&self.lows, &self.highs].iter().any(|side| side.iter().all(|limit| limit.when.is_some()))
    }
}
