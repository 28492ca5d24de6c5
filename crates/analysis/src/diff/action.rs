//! One version's operation, and the input ranges that only drafting gave it.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use gherkinz_engine::{Keys, Ranges, Table};
use gherkinz_z::{Conjunct, Op, Operation, Role, Schema, Term};
use itertools::Itertools;

use super::Side;
use super::slot::Slot;

#[derive(Clone)]
pub struct Action {
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
    pub operation: Operation,
    /// The same, with each guessed input range as wide as the other version's.
    pub widened: Operation,
    /// The guessed ranges that `widened` replaces.
    pub narrow: Vec<Term>,
    /// When an output says that a step is a refusal.
    pub refused: Term,
    /// Of the cases, made when first needed.
    pub table: OnceLock<Table>,
}

/// An input's range that drafting chose to cover the examples.
pub struct Guess {
    input: Slot,
    declaration: Term,
    ends: [i64; 2],
}

impl Action {
    /// The widened cases that these values do not plainly rule out.
    pub fn cases_for<'a>(&'a self, values: &'a impl Ranges) -> impl Iterator<Item = &'a Schema> {
        let cases = &self.widened.cases;
        let table =
            self.table.get_or_init(|| Table::new(cases.iter().map(|it| Keys::of(it.terms()))));
        table.matching(values).map(|at| &cases[at])
    }

    pub fn guesses(&self, is_inferred: &dyn Fn(&Conjunct) -> bool) -> Vec<Guess> {
        let conjuncts = self.operation.cases.iter().flat_map(|case| &case.conjuncts);
        let guess = |it: &Conjunct| {
            let (input, range) = it.term.as_binary(Op::In)?;
            let (low, high) = range.as_binary(Op::Upto)?;
            let input = self.inputs.iter().find(|slot| Some(slot.local.name) == input.as_var())?;
            let ends = [low.as_int()?, high.as_int()?];
            Some(Guess { input: input.clone(), declaration: it.term.clone(), ends })
        };
        let guessed = conjuncts.filter(|it| it.role == Role::Declared && is_inferred(it));
        guessed.unique_by(|it| &it.term).filter_map(guess).collect()
    }

    /// A range only grows away from zero: that an input is never negative is behaviour.
    pub fn widen(mut self, guesses: &[Vec<Guess>; 2], side: Side) -> Self {
        for (own, other) in guesses[side].iter().cartesian_product(&guesses[side.other()]) {
            if own.input.shared_name() != other.input.shared_name() {
                continue;
            }
            let theirs =
                other.ends.map(|end| end.saturating_mul(other.input.factor()) / own.input.factor());
            let low = if own.ends[0] < 0 { own.ends[0].min(theirs[0]) } else { own.ends[0] };
            let ends = [low, own.ends[1].max(theirs[1])];
            if ends == own.ends {
                continue;
            }
            let wide =
                Term::op(Op::In, [own.input.local.term(), Term::op(Op::Upto, ends.map(Term::int))]);
            let conjuncts = self.widened.cases.iter_mut().flat_map(|case| &mut case.conjuncts);
            for it in conjuncts.filter(|it| it.role == Role::Declared && it.term == own.declaration)
            {
                it.term = wide.clone();
            }
            self.narrow.push(own.declaration.clone());
        }
        self
    }
}

/// Whether two operations have the same predicates, in any order.
pub fn is_same(actions: &[Option<Action>; 2]) -> bool {
    let [old, new] = actions.each_ref().map(|action| {
        let cases = action.iter().flat_map(|action| &action.widened.cases);
        let own = |case: &Schema| {
            let own = case.conjuncts.iter().filter(|it| it.role != Role::State);
            own.map(|it| it.term.clone()).collect::<BTreeSet<_>>()
        };
        cases.map(own).collect::<BTreeSet<_>>()
    });
    old == new
}
