//! Keeps those of some guesses that are true at the start, and that every step preserves.

use gherkinz_engine::{Budget, Query, World, holds};
use gherkinz_z::{Machine, Term};
use itertools::Itertools;

use crate::find::decide;

/// Those of the `facts` that are shown to hold in every reachable state. None are if the budget
/// runs out.
pub fn preserved(
    machine: &Machine,
    world: &World,
    mut facts: Vec<Term>,
    budget: Budget,
) -> Vec<Term> {
    let cases = machine.operations.iter().flat_map(|operation| &operation.cases);
    let steps = [(&machine.init, false)].into_iter().chain(cases.map(|case| (case, true)));
    let (steps, primed) = (steps.collect_vec(), machine.priming());
    // Dropping a fact weakens what the earlier steps were checked under.
    let (mut at, mut passed) = (0, 0);
    while passed < steps.len() && !facts.is_empty() {
        let (schema, is_step) = steps[at];
        let after = |fact: &Term| if is_step { primed(fact) } else { fact.clone() };
        let assumed = facts.iter().filter(|_| is_step).cloned();
        let broken = Term::and(facts.iter().map(after)).negated();
        let conjuncts = schema.terms().chain(assumed).chain([broken]).collect();
        let answer =
            decide(world, Query { budget, ..Query::new(schema.variables.clone(), conjuncts) });
        match answer.solutions.first() {
            Some(values) => {
                facts.retain(|fact| holds(&after(fact), world, values) == Ok(true));
                passed = 0;
            }
            None if answer.is_refutation() => (at, passed) = ((at + 1) % steps.len(), passed + 1),
            None => return Vec::new(),
        }
    }
    facts
}
