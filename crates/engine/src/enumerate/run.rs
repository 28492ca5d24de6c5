//! Carries out a plan with the reference evaluator.

use std::cell::{Cell, RefCell};

use gherkinz_z::{Name, Term};

use super::plan::{Choice, Limit, Limits, Plan, Source, Step, Then};
use crate::evaluate::{Evaluator, Halt, Outcome, Set, Shape, read_off};
use crate::{Binding, EvalError, Fault, Value};

/// Is called with each solution among the evaluator's variables.
pub(crate) type Next<'n, 'a> = &'n mut dyn FnMut(&mut Evaluator<'a>) -> Outcome;

/// One run of a plan, and what it met besides solutions.
#[derive(Default)]
pub(super) struct Run {
    /// The unknowns that the bounds had to limit.
    pub cut: RefCell<Vec<Name>>,
    pub overflowed: Cell<bool>,
    /// The first term that may have a value, but that could not be worked out.
    pub stuck: RefCell<Option<(EvalError, Binding)>>,
    /// What the last [`Step::Fails`] to pass ran into.
    pub failure: RefCell<Option<EvalError>>,
}

impl Run {
    pub fn plan<'a>(
        &self,
        evaluator: &mut Evaluator<'a>,
        plan: &Plan,
        next: Next<'_, 'a>,
    ) -> Outcome {
        evaluator.scoped(|evaluator| self.steps(evaluator, &plan.steps, &plan.then, next))
    }

    pub fn steps<'a>(
        &self,
        evaluator: &mut Evaluator<'a>,
        steps: &[Step],
        then: &Then,
        next: Next<'_, 'a>,
    ) -> Outcome {
        for (at, step) in steps.iter().enumerate() {
            let (passed, term) = match step {
                Step::Ensured(_) if !evaluator.has_lost_limit => continue,
                Step::Check(term) | Step::Ensured(term) => (evaluator.truth(term), term),
                Step::Fails(term) => (self.fails(evaluator, term), term),
                Step::Assign(name, term) => {
                    let value = evaluator.value(term);
                    (value.map(|value| evaluator.locals.push(*name, value)).map(|()| true), term)
                }
                Step::Choose(choice) => {
                    let outcome = evaluator.each_choice(choice, &mut |evaluator| {
                        self.note_cut(evaluator, choice);
                        self.steps(evaluator, &steps[at + 1..], then, next)
                    });
                    self.note_cut(evaluator, choice);
                    (outcome.map(|()| false), &choice.pattern)
                }
            };
            match passed {
                Ok(true) => {}
                Ok(false) => return Ok(()),
                Err(halt) => return self.absorb(evaluator, halt.blaming(term)),
            }
        }
        match then {
            Then::Done => next(evaluator),
            Then::Either { branches, .. } => branches.iter().try_for_each(|branch| {
                evaluator.spend(branch.cost())?;
                self.plan(evaluator, branch.plan(), next)
            }),
            Then::Apart(parts) => {
                let (hopeless, cuts) = (Cell::new(false), self.cut.borrow().len());
                let outcome = self.apart(evaluator, parts, &hopeless, cuts, next);
                if hopeless.get() { Ok(()) } else { outcome }
            }
        }
    }

    /// If one part has no solution, no other value for the earlier parts can help.
    fn apart<'a>(
        &self,
        evaluator: &mut Evaluator<'a>,
        parts: &[Plan],
        hopeless: &Cell<bool>,
        cuts_before_all: usize,
        next: Next<'_, 'a>,
    ) -> Outcome {
        let Some((part, rest)) = parts.split_first() else { return next(evaluator) };
        let cuts_before_part = self.cut.borrow().len();
        let mut solved = false;
        self.plan(evaluator, part, &mut |evaluator| {
            solved = true;
            self.apart(evaluator, rest, hopeless, cuts_before_all, next)
        })?;
        if solved {
            return Ok(());
        }
        self.cut.borrow_mut().drain(cuts_before_all..cuts_before_part);
        hopeless.set(true);
        Err(Halt::Enough)
    }

    fn fails(&self, evaluator: &mut Evaluator, term: &Term) -> Outcome<bool> {
        match evaluator.value(term) {
            Err(Halt::Error(error))
                if matches!(error.fault, Fault::Undefined | Fault::Overflow) =>
            {
                self.failure.replace(Some(error));
                Ok(true)
            }
            outcome => outcome.map(|_| false),
        }
    }

    fn note_cut(&self, evaluator: &mut Evaluator, choice: &Choice) {
        if std::mem::take(&mut evaluator.cut) && !self.cut.borrow().contains(&choice.names[0]) {
            self.cut.borrow_mut().push(choice.names[0]);
        }
    }

    /// A term with no value rules out these values of the unknowns, and the search goes on.
    fn absorb(&self, evaluator: &Evaluator, halt: Halt) -> Outcome {
        let Halt::Error(error) = halt else { return Err(halt) };
        match error.fault {
            Fault::Undefined => {}
            Fault::Overflow => self.overflowed.set(true),
            Fault::TooLarge | Fault::Unbound => {
                self.stuck
                    .borrow_mut()
                    .get_or_insert_with(|| (error, evaluator.locals.iter().cloned().collect()));
            }
        }
        Ok(())
    }
}

impl<'a> Evaluator<'a> {
    /// Binds the choice's names in each way that it offers. Sets `cut` if the bounds limit them.
    pub(crate) fn each_choice(&mut self, choice: &Choice, next: Next<'_, 'a>) -> Outcome {
        let mut visit = |this: &mut Self, value: Value| {
            this.scoped(|this| if this.bind(choice, value)? { next(this) } else { Ok(()) })
        };
        match &choice.source {
            Source::Members(set) => {
                let set = self.set(set)?;
                self.each(&set, &mut visit)
            }
            Source::Numbers(limits) => match self.ends(limits)? {
                Some((low, high)) => self.each_as(choice.names[0], &Set::range(low, high), next),
                None => Ok(()),
            },
            Source::Sets { family, required, size } => {
                let Some((low, high)) = self.ends(size)? else { return Ok(()) };
                let count = |number: i64| usize::try_from(number).unwrap_or(0);
                let mut members = Vec::new();
                for set in required {
                    members.extend_from_slice(&self.members(set)?);
                }
                members.sort_unstable();
                members.dedup();
                let (min_size, max_size) = (low.map_or(0, count), high.map(count));
                let shape = Shape { required: members, min_size, max_size };
                let sets = self.set(family)?;
                self.each_shaped(&sets, &shape, &mut visit).map_err(|halt| halt.blaming(family))
            }
        }
    }

    fn bind(&mut self, choice: &Choice, value: Value) -> Outcome<bool> {
        if let Some(name) = choice.pattern.as_var() {
            self.locals.push(name, value);
            return Ok(true);
        }
        let mut found = Vec::new();
        read_off(&choice.pattern, &value, &mut found);
        found.retain(|(name, _)| choice.names.contains(name));
        if !choice.names.iter().all(|name| found.iter().any(|(key, _)| key == name)) {
            return Ok(false);
        }
        self.locals.extend(found);
        match self.value(&choice.pattern) {
            Err(Halt::Error(error)) if error.fault == Fault::Undefined => Ok(false),
            built => Ok(built? == value),
        }
    }

    /// The tightest of the limits, or `None` if no number will do.
    pub(crate) fn ends(&mut self, limits: &Limits) -> Outcome<Option<(Option<i64>, Option<i64>)>> {
        let low = self.tightest(&limits.lows, i64::max)?;
        let high = self.tightest(&limits.highs, i64::min)?;
        for condition in &limits.conditions {
            if unless_overflow(self.truth(condition))? == Some(false) {
                return Ok(None);
            }
        }
        Ok(Some((low, high)))
    }

    fn tightest(&mut self, limits: &[Limit], pick: fn(i64, i64) -> i64) -> Outcome<Option<i64>> {
        let mut best = None;
        for limit in limits {
            let applies = limit.when.as_ref().map_or(Ok(true), |when| self.truth(when))?;
            if !applies {
                continue;
            }
            match unless_overflow(self.int(&limit.value))? {
                Some(value) => best = Some(best.map_or(value, |best| pick(best, value))),
                None => self.has_lost_limit = true,
            }
        }
        Ok(best)
    }
}

/// A limit is only an aid, so one that overflows is done without.
fn unless_overflow<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(Halt::Error(error)) if error.fault == Fault::Overflow => Ok(None),
        outcome => outcome.map(Some),
    }
}
