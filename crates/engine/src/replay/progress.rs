//! Shows, without listing states, that a machine can always take another step.

use gherkinz_z::{Machine, Term};

use super::blocked::{Precondition, blocked};
use super::judge::Depth;
use super::layout::Layout;
use super::path::{Context, Meaning, Path, Source};
use super::run::{Attempt, Run};
use super::search::Stuck;
use crate::explore::RefusalTest;

pub(super) fn never_stuck(
    machine: &Machine,
    layout: &Layout<'_>,
    assumed: &[Term],
    refusal: RefusalTest<'_>,
) -> Result<bool, Stuck> {
    let context = Context { layout, world: &layout.world };
    let mut prover = Prover { machine, refusal, run: Run::new(context, Depth::Verdict) };
    let starting_from = |predicate: &Term| {
        let mut path = Path::default();
        let predicate = path.reduce_predicate(predicate, context)?;
        Ok(path.with(predicate, Source::Other))
    };
    let valid = starting_from(&Term::and(assumed.iter().cloned()))?;
    let Some(steps) = prover.steps(&valid, 0)? else { return Ok(false) };
    if prover.can_go_on(&valid)? {
        return Ok(true);
    }
    // A valid state with no step does no harm if it is not initial and no step leads to it.
    for Step { attempt: Attempt { mut path, .. }, .. } in steps {
        path.advance(layout);
        if !prover.can_go_on(&path)? {
            return Ok(false);
        }
    }
    prover.can_go_on(&starting_from(&machine.init.predicate())?)
}

struct Prover<'a> {
    machine: &'a Machine,
    refusal: RefusalTest<'a>,
    run: Run<'a>,
}

/// A case with its inputs left open.
struct Step<'a> {
    attempt: Attempt<'a>,
    /// Where some inputs and results make it apply, and not as a refusal.
    accepted: Precondition,
}

impl<'a> Prover<'a> {
    fn can_go_on(&mut self, path: &Path<'a>) -> Result<bool, Stuck> {
        let Some(steps) = self.steps(path, self.machine.operations.len())? else {
            return Ok(false);
        };
        let accepted: Vec<_> = steps.into_iter().map(|step| step.accepted).collect();
        Ok(blocked(&self.run.search, path, &accepted)?.is_none())
    }

    /// `None` if a predicate can be undefined. Each operation's unknowns are numbered apart,
    /// from `first`.
    fn steps(&mut self, path: &Path<'a>, first: usize) -> Result<Option<Vec<Step<'a>>>, Stuck> {
        let context = self.run.search.context;
        let (mut steps, mut undefined) = (Vec::new(), Vec::new());
        for (at, operation) in (first..).zip(&self.machine.operations) {
            let (mut path, mut inputs) = (path.clone(), Vec::new());
            for input in &operation.inputs {
                let unknown = self.run.search.input(input, at);
                inputs.extend(unknown.as_var());
                path.set(input.name, Meaning::Term(unknown));
            }
            for case in context.layout.plan(operation.name).iter().flat_map(|plan| &plan.cases) {
                let mut attempt = self.run.attempt(&path, case, at, &mut undefined)?;
                if attempt.refuted.is_none() {
                    let accepts = (self.refusal)(operation, &operation.cases[case.place]).negated();
                    let mut guards = attempt.path.predicates().split_off(attempt.base);
                    guards.push(attempt.path.reduce_predicate(&accepts, context)?);
                    let chosen = attempt.chosen.iter().chain(&inputs).copied().collect();
                    steps.push(Step { attempt, accepted: Precondition { guards, chosen } });
                }
            }
        }
        Ok(undefined.is_empty().then_some(steps))
    }
}
