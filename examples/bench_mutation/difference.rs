//! Decides by solving whether a mutant behaves otherwise than its model.

use gherkinz::engine::{Method, Query, World, solve};
use gherkinz::z::definedness;
use gherkinz::z::{Machine, Name, Operation, Term, Variable};
use gherkinz_bind::Outcome;
use itertools::Itertools;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    None,
    Undecided,
    /// Where one machine refuses a call and changes nothing, the other does not allow the call.
    /// A scenario that expects a refusal passes on both.
    KindOfRefusal,
    Visible,
}

/// Compares the steps of two machines, from the states that are valid in both.
pub fn between(
    old: &Machine,
    new: &Machine,
    world: &World,
    outcome: Option<&Outcome>,
) -> Difference {
    let valid = old.constants.terms().chain(old.state.terms()).chain(new.state.terms());
    let comparison = Comparison { machine: old, world, valid: valid.unique().collect() };
    let kept = old.state.variables.iter().map(|it| Term::equal(it.primed().term(), it.term()));
    let pairs = old.operations.iter().zip(&new.operations);
    let changed = pairs.filter(|(old, new)| old.predicate() != new.predicate());
    let differences = changed.map(|(old, new)| {
        let refused = outcome.filter(|it| old.outputs.contains(&it.variable));
        let refused =
            refused.map(|it| Term::equal(it.variable.term(), it.success.clone()).negated());
        let refusal = refused.clone().map(|refused| Term::and(kept.clone().chain([refused])));
        // With no outputs, a call that changes nothing looks like a refusal too.
        let idle = old.outputs.is_empty().then(|| Term::and(kept.clone()));
        let added = comparison.extra_steps(new, old, refusal.clone().or(idle));
        added.max(comparison.extra_steps(old, new, refusal))
    });
    differences.max().unwrap_or(Difference::None)
}

struct Comparison<'a> {
    machine: &'a Machine,
    world: &'a World,
    valid: Vec<Term>,
}

impl Comparison<'_> {
    /// What the steps that only `one` has amount to.
    fn extra_steps(&self, one: &Operation, other: &Operation, refusal: Option<Term>) -> Difference {
        let allowed = other.predicate();
        let lacked =
            Term::and(definedness(&allowed).into_iter().chain([allowed.clone()])).negated();
        let (lacked, refusal) = match (self.exists(one, std::slice::from_ref(&lacked)), refusal) {
            (Some(false), _) => return Difference::None,
            (None, _) => return Difference::Undecided,
            (Some(true), None) => return Difference::Visible,
            (Some(true), Some(refusal)) => (lacked, refusal),
        };
        let answered = allowed.rename(&twin);
        let is_hidden = [refusal.negated(), answered]
            .into_iter()
            .all(|shown| self.exists(one, &[lacked.clone(), shown]) == Some(false));
        if is_hidden { Difference::KindOfRefusal } else { Difference::Visible }
    }

    /// Whether the operation has a step that meets the predicates, which may speak of a twin step.
    fn exists(&self, operation: &Operation, predicates: &[Term]) -> Option<bool> {
        let constants = self.machine.constants.variables.iter();
        let constants = constants.filter(|it| self.world.constants.get(it.name).is_none());
        let names = Term::and(predicates.to_vec()).free_names();
        let mut is_decided = true;
        for case in &operation.cases {
            let twins = case
                .variables
                .iter()
                .filter_map(|it| Some(Variable { name: twin(it.name)?, ..it.clone() }));
            let twins = twins.filter(|it| names.contains(&it.name));
            let unknowns = constants.clone().chain(&case.variables).cloned().chain(twins).collect();
            let conjuncts =
                self.valid.iter().cloned().chain(case.terms()).chain(predicates.to_vec());
            let query = Query { method: Method::Sat, ..Query::new(unknowns, conjuncts.collect()) };
            let answer = solve(self.world, &query);
            if !answer.solutions.is_empty() {
                return Some(true);
            }
            is_decided &= answer.is_unsatisfiable();
        }
        is_decided.then_some(false)
    }
}

/// The name of a result in a second step from the same situation.
fn twin(name: Name) -> Option<Name> {
    (name.is_primed() || name.is_output()).then(|| name.decorated("_2"))
}
