//! Variables that each version has under a name of its own, and that always have the same value.

use gherkinz_z::{Machine, Term, Variable};
use itertools::Itertools;

use super::Side;
use super::align::Aligned;
use super::search::BUDGET;
use crate::induction::preserved;

/// Equations that hold in every state that the versions reach `together`.
pub fn equations(aligned: &Aligned, together: &Machine) -> Vec<Term> {
    let framed = together
        .operations
        .iter()
        .map(|operation| operation.cases.iter().map(|case| case.framed()).collect_vec());
    let framed = framed.collect_vec();
    // Twins are guessed to have one type, be changed by the same operations, and come in order.
    let habits = |variable: &&Variable| {
        let after = variable.name.primed();
        let changers = framed.iter().positions(|cases| cases.iter().any(|it| !it.contains(&after)));
        (variable.ty.clone(), changers.collect_vec())
    };
    let [old, new] = Side::BOTH.map(|side| aligned.hidden(side).map(|slot| &slot.local));
    let mut alike = new.collect_vec().into_iter().rev().into_group_map_by(habits);
    let guesses = old.filter_map(|old| {
        let new = alike.get_mut(&habits(&old))?.pop()?;
        Some(Term::equal(old.term(), new.term()))
    });
    preserved(together, &aligned.world, guesses.collect(), BUDGET)
}
