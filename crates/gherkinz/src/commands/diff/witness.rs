//! The scenario that shows a change, tried on both versions as `verify` would try it.

use gherkinz_analysis::diff::{Change, Example, Kind, Side, Subject};
use gherkinz_analysis::find::{Request, equations, find};
use gherkinz_analysis::verify::initial_mismatches;
use gherkinz_bind::wording::{Steps, in_z};
use gherkinz_diagnostic::Severity;
use gherkinz_engine::Trace;
use gherkinz_engine::replay::Verdict;
use gherkinz_z::{Term, Variable};
use itertools::Itertools;

use super::{Compared, sentence};
use crate::notation::plain;

/// The most operations that are tried as the call that shows a new state.
const MAX_CALLS_TRIED: usize = 4;

pub struct Witness {
    /// A `Scenario:` block, under comments that say what is known of it.
    pub gherkin: String,
    /// The version on which it passes, if it was seen to pass there and not on the other.
    pub passes_on: Option<Side>,
}

/// What a version makes of a scenario. For the version that should fail, the least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trial {
    Fails,
    /// It speaks of something that the version does not have.
    Unreadable,
    Inconclusive,
    Passes,
}

impl Compared<'_> {
    /// A property restricts no step, so no scenario can tell two versions of one apart.
    pub fn witness(&self, change: &Change) -> Option<Witness> {
        let example = change.example()?;
        let candidates = match change.kind {
            Kind::Predicate(Subject::Invariant | Subject::Always, _) => return None,
            Kind::Predicate(Subject::Init, _) => self.starts(example),
            Kind::Predicate(Subject::State, _) => self.calls_from(example),
            _ => self.calls(example),
        };
        let tried = candidates.into_iter().map(|(side, steps)| {
            let scenario = steps.to_gherkin(&title(change, side));
            let other = match self.trial(side, &scenario) {
                Trial::Passes => self.trial(side.other(), &scenario),
                _ => Trial::Passes,
            };
            (other, side, scenario)
        });
        let tried = tried.take_while_inclusive(|(trial, ..)| *trial != Trial::Fails);
        let (trial, side, scenario) = tried.min_by_key(|(trial, ..)| *trial)?;
        let (own, other) = (side.name(), side.other().name());
        let mut comments = vec![match trial {
            Trial::Fails => format!("Passes on the {own} model, and fails on the {other}."),
            Trial::Unreadable => {
                format!("Passes on the {own} model. The {other} has no words for it.")
            }
            Trial::Inconclusive | Trial::Passes => {
                format!("What the {own} model does. Replaying it does not tell the two apart.")
            }
        }];
        let theirs = example.own_values[side.other()].iter().filter(|_| change.operation.is_some());
        let theirs =
            theirs.map(|it| self.wordings[side.other()].reading(it, change.operation)).join(", ");
        comments.extend((!theirs.is_empty()).then(|| format!("In the {other} model: {theirs}.")));
        if example.is_beyond_bounds {
            comments.push("An input lies beyond the range that one model was drafted with.".into());
        }
        comments.push(sentence::reach(example.reach));
        let comments =
            comments.iter().flat_map(|it| it.lines()).map(|line| format!("  # {line}\n"));
        // It is pasted among the new features, so their vocabulary must read it.
        let scenario = self.versions[Side::New].own_steps().in_gherkin(&scenario);
        let passes_on = (trial <= Trial::Unreadable).then_some(side);
        Some(Witness { gherkin: comments.chain([scenario]).collect(), passes_on })
    }

    pub fn steps(&self, side: Side, trace: &Trace) -> Steps {
        self.wordings[side].steps(trace, &self.found.worlds[side])
    }

    /// Each version's step, and then each with its result in Z: a refusal in words also passes
    /// where the call has no outcome at all.
    fn calls(&self, example: &Example) -> Vec<(Side, Steps)> {
        let versions = [Side::New, Side::Old].into_iter().filter_map(|side| {
            let (machine, trace) = (self.versions[side].machine(), &example.traces[side]);
            let step = trace.steps.first()?;
            let state = machine.state.variables.iter().map(Variable::primed);
            let results = machine.operation(step.operation)?.outputs.iter().cloned().chain(state);
            let result = Term::and(equations(
                &self.found.worlds[side],
                &results.collect_vec(),
                &step.results(),
            ));
            let worded = self.steps(side, trace);
            let mut formal = worded.clone();
            formal.calls.last_mut()?.1 = vec![in_z(&result)];
            Some(((side, worded), (side, formal)))
        });
        let (worded, formal): (Vec<_>, Vec<_>) = versions.unzip();
        [worded, formal].concat()
    }

    /// That one version starts in this state, or that the other never does.
    fn starts(&self, example: &Example) -> Vec<(Side, Steps)> {
        let (side, other) = (example.side, example.side.other());
        let variables = &self.versions[other].machine().state.variables;
        let there = equations(&self.found.worlds[other], variables, &example.traces[other].start);
        let never = self.wordings[other].step(&Term::and(there).negated(), None);
        let initial = |given| Steps { given, tags: vec!["initial".to_owned()], calls: Vec::new() };
        vec![
            (side, initial(self.steps(side, &example.traces[side]).given)),
            (other, initial(vec![never])),
        ]
    }

    /// Calls made in a state that only one version has, or else that state alone.
    fn calls_from(&self, example: &Example) -> Vec<(Side, Steps)> {
        let side = example.side;
        let (machine, state) = (self.versions[side].machine(), &example.traces[side]);
        let calls = machine.operations.iter().filter_map(|operation| {
            let request = Request {
                operation: Some(operation),
                known: state.start.clone(),
                ..Request::default()
            };
            let steps = find(machine, &self.found.worlds[side], &request).solutions.pop()?.steps;
            Some(Trace { start: state.start.clone(), steps })
        });
        let traces = calls.take(MAX_CALLS_TRIED).chain([state.clone()]);
        traces.map(|trace| (side, self.steps(side, &trace))).collect()
    }

    fn trial(&self, side: Side, scenario: &str) -> Trial {
        let loaded = self.versions[side];
        let Some(model) = self.wordings[side].read(scenario, &self.units[side]) else {
            return Trial::Unreadable;
        };
        if let Some(scenario) = model.scenarios.last() {
            return match self.replayers[side].replay(&scenario.script).verdict {
                Verdict::Undecided => Trial::Inconclusive,
                Verdict::Pass => Trial::Passes,
                _ => Trial::Fails,
            };
        }
        match initial_mismatches(loaded.machine(), &loaded.bounds, &model).first() {
            Some(it) if it.severity == Severity::Undecided => Trial::Inconclusive,
            Some(_) => Trial::Fails,
            None if model.declarations.is_empty() => Trial::Inconclusive,
            None => Trial::Passes,
        }
    }
}

fn title(change: &Change, side: Side) -> String {
    let subject = match (change.operation, change.kind) {
        (Some(name), _) => plain(name),
        (None, Kind::Predicate(Subject::Init, _)) => "The start".to_owned(),
        (None, _) => "A state".to_owned(),
    };
    format!("{subject} in the {} model", side.name())
}
