//! Solving by enumeration: a planner orders the work, and the reference evaluator does it.

mod candidate;
mod family;
mod hazard;
mod linear;
mod normal;
pub(crate) mod plan;
mod planner;
mod run;
mod task;

use std::sync::OnceLock;

use gherkinz_z::{Name, Term, Variable};
use rustc_hash::FxHashSet;

pub(crate) use hazard::is_defined_given;
pub use hazard::may_be_undefined;
pub(crate) use normal::demands;
pub(crate) use run::Next;
pub(crate) use task::HelperNames;

use self::hazard::{Hazard, hazards};
use self::plan::{Limits, Plan, Step, Then};
use self::run::Run;
use self::task::{Purpose, Task};
use crate::evaluate::{Evaluator, Halt};
use crate::{Answer, Binding, Budget, Completeness, EvalError, Fault, Keys, Value, World};

/// A query that is planned once, and can then be asked with any known values in any world.
#[derive(Debug)]
pub struct Prepared {
    pub(crate) unknowns: Vec<Variable>,
    pub(crate) conjuncts: Vec<Term>,
    pub(crate) plan: Plan,
    /// Predicates that the known values are sure to meet.
    assumed: Vec<Term>,
    probes: OnceLock<Vec<Plan>>,
}

/// An answer, with what only the engine needs to know about it.
pub(crate) struct Enumeration {
    pub answer: Answer,
    /// The unknowns that the bounds had to limit.
    pub cut: Vec<Name>,
    /// Whether the budget ran out, be it only while looking for undefined terms.
    pub exhausted: bool,
}

impl Prepared {
    /// The conjuncts are read from the left. All their other variables must be known when it is
    /// asked, or be constants.
    pub fn new(unknowns: &[Variable], conjuncts: &[Term]) -> Self {
        Self::assuming(Vec::new(), unknowns, conjuncts)
    }

    pub(crate) fn assuming(assumed: Vec<Term>, unknowns: &[Variable], conjuncts: &[Term]) -> Self {
        Self {
            unknowns: unknowns.to_vec(),
            conjuncts: conjuncts.to_vec(),
            plan: Task::new(unknowns, conjuncts).plan(),
            assumed,
            probes: OnceLock::new(),
        }
    }

    /// Answers as [`Method::Enumeration`](crate::Method::Enumeration) does.
    pub fn enumerate(
        &self,
        world: &World,
        known: &Binding,
        limit: usize,
        budget: Budget,
    ) -> Answer {
        self.search(&mut Evaluator::new(world, known, budget.steps), limit, false).answer
    }

    /// With `strict`, undefined terms are looked for even when the limit is reached.
    pub(crate) fn search(
        &self,
        evaluator: &mut Evaluator,
        limit: usize,
        strict: bool,
    ) -> Enumeration {
        let mut solutions = Vec::new();
        let keep = |row: &[Value]| {
            let names = self.unknowns.iter().map(|unknown| unknown.name);
            solutions.push(names.zip(row.iter().cloned()).collect());
        };
        let mut search = self.each_solution(evaluator, limit, strict, keep);
        search.answer.solutions = solutions;
        search
    }

    /// As [`Self::search`], but hands over the values of the unknowns, in order, and keeps none.
    pub(crate) fn each_solution(
        &self,
        evaluator: &mut Evaluator,
        limit: usize,
        strict: bool,
        mut take: impl FnMut(&[Value]),
    ) -> Enumeration {
        let run = Run::default();
        // A plan finds a solution once for each witness, and for each of many alternatives.
        let may_repeat = limit > 1 && !self.plan.chooses_only(&self.unknowns);
        let (mut seen, mut row, mut count) = (FxHashSet::default(), Vec::new(), 0);
        let outcome = run.plan(evaluator, &self.plan, &mut |evaluator| {
            row.clear();
            for unknown in &self.unknowns {
                row.push(evaluator.lookup(unknown.name)?.clone());
            }
            if count < limit && (!may_repeat || seen.insert(row.clone())) {
                count += 1;
                take(&row);
            }
            if count < limit { Ok(()) } else { Err(Halt::Enough) }
        });
        let cut: Vec<Name> = run.cut.take().into_iter().map(HelperNames::origin).collect();
        let mut completeness = match outcome {
            Ok(()) if cut.is_empty() => Completeness::Complete,
            Ok(()) => Completeness::WithinBounds,
            Err(Halt::Enough) => Completeness::Limited,
            Err(_) => Completeness::Undecided,
        };
        let mut undefined =
            run.stuck.take().map(|(error, locals)| (error, locals.of(&self.unknowns)));
        let is_limited = completeness == Completeness::Limited;
        if undefined.is_none() && (strict || !is_limited) {
            let overflow_probes = run.overflowed.get().then(|| self.overflow_probes());
            let probes = overflow_probes.iter().flatten().chain(self.probes());
            undefined = probes.into_iter().find_map(|probe| self.probe(evaluator, probe));
        }
        // Such a term has a value, so solutions may lie behind it.
        let is_stuck = undefined.as_ref().is_some_and(|(error, _)| error.fault != Fault::Undefined);
        let exhausted = evaluator.steps_left == 0;
        if !is_limited && (is_stuck || (exhausted && run.overflowed.get())) {
            completeness = Completeness::Undecided;
        }
        Enumeration {
            answer: Answer { solutions: Vec::new(), completeness, undefined },
            cut,
            exhausted,
        }
    }

    /// Values that known variables must have for there to be a solution, or a fault.
    pub(crate) fn keys(&self) -> Keys {
        let plain_check = |step: &Step| match step {
            Step::Check(term) if term.depth() <= 2 => Some(term.clone()),
            _ => None,
        };
        Keys::of(self.plan.steps.iter().map_while(plain_check).filter(|_| self.probes().is_empty()))
    }

    /// Whether its choices alone would use up twice this many steps, mostly on values that get
    /// past their guards. Nothing is done with the values.
    pub(crate) fn offers_too_many(&self, world: &World, known: &Binding, budget: u64) -> bool {
        let steps = &self.plan.steps;
        let Some(last) = steps.iter().rposition(|step| matches!(step, Step::Choose(_))) else {
            return false;
        };
        let (mut evaluator, mut count) =
            (Evaluator::new(world, known, budget.saturating_mul(2)), 0);
        let outcome =
            Run::default().steps(&mut evaluator, &steps[..=last], &Then::Done, &mut |_| {
                count += 1;
                Ok(())
            });
        matches!(outcome, Err(Halt::Exhausted)) && count > budget / 10 * 9
    }

    /// Plans whose solutions leave a term undefined, with all that is read before it true.
    pub(crate) fn probes(&self) -> &[Plan] {
        self.probes.get_or_init(|| {
            let hazards = hazards(&self.assumed, &self.conjuncts);
            hazards.into_iter().map(|hazard| self.plan_probe(hazard)).collect()
        })
    }

    /// Nearly any conjunct can overflow, so these are only made once one has.
    fn overflow_probes(&self) -> Vec<Plan> {
        let hazards = self.conjuncts.iter().enumerate().map(|(at, conjunct)| Hazard {
            context: self.conjuncts[..at].to_vec(),
            subject: conjunct.clone(),
        });
        hazards.map(|hazard| self.plan_probe(hazard)).collect()
    }

    fn plan_probe(&self, Hazard { context, subject }: Hazard) -> Plan {
        let mut task = Task::new(&self.unknowns, &context);
        task.helpers = HelperNames::avoiding(&self.conjuncts);
        task.add(subject, Purpose::Fail);
        task.plan()
    }

    fn probe(&self, evaluator: &mut Evaluator, plan: &Plan) -> Option<(EvalError, Binding)> {
        let run = Run::default();
        let mut found = None;
        let outcome = run.plan(evaluator, plan, &mut |evaluator| {
            let values = || Binding::from_iter(evaluator.locals.iter().cloned()).of(&self.unknowns);
            found = run.failure.take().map(|error| (error, values()));
            Err(Halt::Enough)
        });
        outcome.err().and(found)
    }
}

/// The limits that the conjuncts put on each of the unknowns. Only numbers have any.
pub(crate) fn limits_of(unknowns: &[Variable], conjuncts: &[Term]) -> Vec<Limits> {
    let task = Task::new(unknowns, conjuncts);
    let system = linear::System::new(&task);
    unknowns.iter().map(|unknown| system.limits(&unknown.term())).collect()
}
