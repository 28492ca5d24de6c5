//! Words a failure: the step, the predicate and the values.

use gherkinz_diagnostic::{Diagnostic, Severity, Span};
use gherkinz_z::{Conjunct, Kind, Name, Term, Variable};
use itertools::Itertools;

use super::missing::missing;
use super::path::{Meaning, Path, Said, Source};
use super::plan::Step;
use super::run::{Attempt, Flaw, FlawKind, Impossible, MOST_PATHS, Run, expectations};
use super::search::{Search, Stuck};
use super::{Call, Script, Verdict};
use crate::{Binding, MOST_COUNTED, evaluate, holds};

/// The most cases whose reasons for not applying are listed.
const MOST_REASONS: usize = 6;

pub(super) struct Explainer<'r, 'a> {
    search: &'r Search<'a>,
    script: &'a Script,
}

impl<'r, 'a> Explainer<'r, 'a> {
    pub fn new(run: &'r Run<'a>, script: &'a Script) -> Self {
        Self { search: &run.search, script }
    }

    pub fn impossible(&self, Impossible { source, path }: &Impossible<'a>) -> Diagnostic {
        let none = Binding::default();
        match source {
            Source::Guard(rule) | Source::Limit(rule) => {
                let values = self.values(&rule.term, path, &none);
                let names = rule.term.free_names();
                let message = format!(
                    "the scenario starts from a state that breaks `{}`{values}",
                    self.print(&rule.term)
                );
                let steps = self.script.given.iter();
                let steps = steps.filter(|given| given.term.mentions(&|n| names.contains(&n)));
                steps
                    .fold(Diagnostic::finding(message), |all, given| {
                        all.at(given.span, "given here")
                    })
                    .at(rule.span, "every state must meet this")
            }
            Source::Step(step) => Diagnostic::finding(format!(
                "`{}` cannot hold{}",
                self.print(step.term),
                self.values(step.term, path, &none)
            ))
            .at(step.span, "the specification and the earlier steps rule this out"),
            Source::Refusal | Source::Other => Diagnostic::finding("the steps cannot all hold"),
        }
    }

    /// Explains a flaw by one example, under which the predicates in `also` hold too.
    pub fn flaw(
        &self,
        flaw: &Flaw<'a>,
        verdict: Verdict,
        also: &[Term],
    ) -> Result<Diagnostic, Stuck> {
        Ok(self.describe(flaw, verdict, &self.example(flaw, also, &[])?))
    }

    /// Explains a flaw that a good path avoids, with what the script would have to add.
    pub fn conditional(
        &self,
        flaw: &Flaw<'a>,
        good: &Path<'a>,
    ) -> Result<(Diagnostic, Vec<Term>), Stuck> {
        let example = self.example(flaw, &[], &good.predicates())?;
        let mut explanation = self.describe(flaw, Verdict::Conditional, &example);
        let missing = missing(self.search, &flaw.path, good, &example)?;
        let mut missing = missing.iter().map(|term| self.with_individuals(term)).collect_vec();
        let needed = Term::and(missing.iter().cloned());
        let unknowns = needed.free_names().into_iter().filter_map(|name| self.search.unknown(name));
        let names = unknowns.map(|unknown| format!("`{}`", unknown.name.shown())).join(" and ");
        if !names.is_empty() {
            explanation.message =
                format!("it does not say enough about {names}: {}", explanation.message);
            explanation.hints.push(format!("the expected outcome needs `{}`", self.print(&needed)));
        }
        missing.retain(|term| !term.mentions(&|name| self.search.is_from_later_call(name)));
        Ok((explanation, missing))
    }

    fn example(&self, flaw: &Flaw<'a>, also: &[Term], shown: &[Term]) -> Result<Binding, Stuck> {
        let mut shown = [shown, &flaw.path.terms.values().cloned().collect_vec()].concat();
        if let FlawKind::Unexpected(case) = flaw.kind {
            let call = &self.script.calls[flaw.call];
            let mut path = flaw.path.clone();
            for step in expectations(call, Some(flaw.attempts[case].case), self.search.context) {
                if let Meaning::Term(term) = path.reduce(step.term, self.search.context)?.meaning {
                    shown.push(term);
                }
            }
        }
        let predicates = [&flaw.path.predicates(), also].concat();
        self.search.example_for(predicates, &shown)?.ok_or(Stuck::Budget)
    }

    fn describe(&self, flaw: &Flaw<'a>, verdict: Verdict, example: &Binding) -> Diagnostic {
        let call = &self.script.calls[flaw.call];
        let operation = call.operation.shown();
        let (mut diagnostic, taken) = match flaw.kind {
            FlawKind::Undefined(conjunct) => {
                let values = self.values(&conjunct.term, &flaw.path, example);
                let message = format!("`{}` has no value{values}", self.print(&conjunct.term));
                return Diagnostic::finding(message)
                    .at(call.span, format!("calls `{operation}`"))
                    .at(conjunct.span, "undefined here");
            }
            FlawKind::Unexpected(case) => {
                (self.unmet(flaw, Some(&flaw.attempts[case]), verdict, example), Some(case))
            }
            FlawKind::RefusedButUnmet => (self.unmet(flaw, None, verdict, example), None),
            FlawKind::Blocked => {
                let message = format!("the call is outside the precondition of `{operation}`");
                (Diagnostic::finding(message).at(call.span, "this call cannot happen"), None)
            }
        };
        let others = flaw.attempts.iter().enumerate().filter(|(at, _)| Some(*at) != taken);
        let reasons = others.filter_map(|(_, attempt)| self.obstacle(attempt, example));
        for (case, conjunct, reason) in reasons.take(MOST_REASONS) {
            if flaw.attempts.len() == 1 {
                diagnostic.message = format!("{}: {reason}", diagnostic.message);
            } else {
                diagnostic.hints.push(format!("`{}` does not apply: {reason}", case.shown()));
            }
            if taken.is_none() {
                diagnostic = diagnostic.at(conjunct.span, "this is false");
            }
        }
        diagnostic
    }

    /// Names the first expectation that the example breaks, and the predicates behind that.
    fn unmet(
        &self,
        flaw: &Flaw<'a>,
        attempt: Option<&Attempt<'a>>,
        verdict: Verdict,
        example: &Binding,
    ) -> Diagnostic {
        let (call, context) = (&self.script.calls[flaw.call], self.search.context);
        let mut path = flaw.path.clone();
        let broken =
            expectations(call, attempt.map(|attempt| attempt.case), context).find_map(|step| {
                let met = path.reduce_predicate(step.term, context).ok()?;
                (holds(&met, context.world, example) != Ok(true)).then_some((step, met))
            });
        let Some((step, met)) = broken else {
            return Diagnostic::finding("the outcome is not as expected")
                .at(call.span, "this call");
        };
        let (expected, values) = (self.print(step.term), self.values(step.term, &path, example));
        let Some(attempt) = attempt else {
            let message = format!("the call is refused, so `{expected}` is false{values}");
            return Diagnostic::finding(message).at(step.span, "expected here");
        };
        let case = attempt.case.name.shown();
        let message = match verdict {
            Verdict::UnderSpecified => {
                format!(
                    "the specification allows `{expected}`, but `{case}` can also make it false{values}"
                )
            }
            _ => format!("`{case}` makes `{expected}` false{values}"),
        };
        let mut diagnostic = Diagnostic::finding(message).at(step.span, "expected here");
        for cause in self.causes(call, attempt, step, &met, verdict) {
            let (says, values) =
                (self.print(&cause.term), self.values(&cause.term, &path, example));
            let values = if values.ends_with(&says) { "" } else { &values };
            diagnostic = diagnostic
                .at(cause.span, "the specification says this")
                .hint(format!("`{case}` says `{says}`{values}"));
        }
        diagnostic
    }

    /// The conjuncts of a case that settle what a step expects.
    fn causes(
        &self,
        call: &Call,
        attempt: &Attempt<'a>,
        step: Said<'_>,
        met: &Term,
        verdict: Verdict,
    ) -> Vec<&'a Conjunct> {
        let names = step.term.free_names();
        let frames = |conjunct: &&Conjunct| {
            let framed = self.search.context.layout.framed_by(&conjunct.term);
            framed.is_some_and(|after| names.contains(&after))
        };
        let computing = attempt.case.steps.iter().filter_map(|planned| match planned {
            Step::Compute { result, conjunct, .. } if names.contains(result) => Some(conjunct),
            _ => None,
        });
        let operation = self.search.context.layout.operation(call.operation);
        let written = operation.into_iter().flat_map(|op| &op.cases[attempt.case.place].conjuncts);
        let mut causes = computing.chain(written.filter(frames)).collect_vec();
        if causes.is_empty()
            && verdict != Verdict::UnderSpecified
            && let Ok(Source::Guard(conjunct) | Source::Limit(conjunct)) = self
                .search
                .first_impossible(std::slice::from_ref(met), &attempt.path.facts, attempt.base)
        {
            causes.push(conjunct);
        }
        causes
    }

    /// The first conjunct that stops a case in the example's situation, and why.
    fn obstacle(
        &self,
        attempt: &Attempt<'a>,
        example: &Binding,
    ) -> Option<(Name, &'a Conjunct, String)> {
        let situation = example.renamed(|name| (!attempt.chosen.contains(&name)).then_some(name));
        let conjunct = attempt.refuted.or_else(|| {
            let pins = self.search.pins(&situation);
            match self.search.first_impossible(&pins, &attempt.path.facts, attempt.base).ok()? {
                Source::Guard(conjunct) | Source::Limit(conjunct) => Some(conjunct),
                Source::Step(_) | Source::Refusal | Source::Other => None,
            }
        })?;
        let values = self.values(&conjunct.term, &attempt.path, &situation);
        let reason = format!("`{}` is false{values}", self.print(&conjunct.term));
        Some((attempt.case.name, conjunct, reason))
    }

    /// ` with x = 1, y = 2`, for the variables of a term that have a value.
    fn values(&self, term: &Term, path: &Path<'a>, example: &Binding) -> String {
        let context = self.search.context;
        let mut path = path.clone();
        let equation = |variable: Variable| {
            let value = match path.reduce(&variable.term(), context).ok()?.meaning {
                Meaning::Value(value) => value,
                Meaning::Term(term) => evaluate(&term, context.world, example).ok()?,
            };
            let literal = context.world.literal(&value, &variable.ty);
            Some(self.print(&Term::equal(variable.term(), literal)))
        };
        let equations = term.free_variables().into_iter().filter_map(equation).join(", ");
        if equations.is_empty() { equations } else { format!(" with {equations}") }
    }

    fn print(&self, term: &Term) -> String {
        self.with_individuals(term).shown()
    }

    /// Gives the members of given sets the script's own names for them.
    fn with_individuals(&self, term: &Term) -> Term {
        let key = |term: &Term| match term.kind() {
            Kind::Atom { index, .. } => Some((*index, term.ty().clone())),
            _ => None,
        };
        let named = key(term)
            .and_then(|own| self.script.individuals.iter().find(|i| key(i).as_ref() == Some(&own)));
        named.cloned().unwrap_or_else(|| term.map_children(|child| self.with_individuals(child)))
    }
}

pub(super) fn no_operation(call: &Call) -> Diagnostic {
    let message = format!("the specification has no operation `{}`", call.operation.shown());
    Diagnostic::finding(message).at(call.span, "called here")
}

pub(super) fn cramped(place: Option<Span>) -> Diagnostic {
    let message =
        format!("a collection whose members are not named can have at most {MOST_COUNTED}");
    Diagnostic::new(Severity::Undecided, message)
        .at(place, "in this scenario")
        .hint("use a smaller number, or list the members")
}

impl Stuck {
    pub fn explain(&self, place: Option<Span>) -> Diagnostic {
        let reason = match self {
            Stuck::Budget => "the solver's budget ran out".to_string(),
            Stuck::TooManyPaths => format!("there are more than {MOST_PATHS} ways through it"),
            Stuck::Fault(error) => error.to_string(),
        };
        Diagnostic::new(Severity::Undecided, format!("the scenario is undecided: {reason}"))
            .at(place, "at this step")
            .hint("give values to more of what the scenario depends on")
    }
}
