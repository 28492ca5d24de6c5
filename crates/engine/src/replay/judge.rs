//! From the paths that go as expected and the flaws on the others, to a verdict.

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_z::Term;

use super::explain::{self, Explainer};
use super::layout::Layout;
use super::path::{Context, Path};
use super::run::{Flaw, FlawKind, MOST_PATHS, Run};
use super::search::Stuck;
use super::sizes::room_for;
use super::{Outcome, Script, Verdict};

/// How much to find out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// Does not ask whether every situation has an outcome.
    Soundness,
    Verdict,
}

/// How far a script got.
enum End<'a> {
    /// These paths go as expected to the end.
    Finished(Vec<Path<'a>>),
    /// No path gets past this call.
    Failed(usize),
    /// Nothing that the specification allows fits the script's own conditions.
    Impossible(Diagnostic),
}

pub(super) fn judge<'a>(layout: &'a Layout<'a>, script: &'a Script, depth: Depth) -> Outcome {
    let (outcome, impossible) = judge_with_spare(layout, script, depth, 1);
    // A whole table for a total function leaves no room for anyone else.
    if impossible && !script.individuals.is_empty() {
        return judge_with_spare(layout, script, depth, 0).0;
    }
    outcome
}

fn judge_with_spare<'a>(
    layout: &'a Layout<'a>,
    script: &'a Script,
    depth: Depth,
    spare: u32,
) -> (Outcome, bool) {
    let room = room_for(script, layout, spare);
    let mut run = Run::new(Context { layout, world: &room.world }, depth);
    let mut place = script.given.first().map(|given| given.span);
    let end = follow(&mut run, script, &mut place);
    let impossible = matches!(end, Ok(End::Impossible(_)));
    let outcome = match end {
        Ok(End::Impossible(_)) if room.cramped => Ok(Outcome::undecided(explain::cramped(place))),
        end => end.and_then(|end| conclude(&mut run, script, end, place)),
    };
    let mut outcome = outcome.unwrap_or_else(|stuck| Outcome::undecided(stuck.explain(place)));
    outcome.exercised = run.exercised.into_iter().collect();
    (outcome, impossible)
}

/// `place` is kept at the step being taken.
fn follow<'a>(
    run: &mut Run<'a>,
    script: &'a Script,
    place: &mut Option<Span>,
) -> Result<End<'a>, Stuck> {
    let layout = run.search.context.layout;
    let mut paths = match run.start(&script.given)? {
        Ok(path) => vec![path],
        Err(cause) => return Ok(End::Impossible(Explainer::new(run, script).impossible(&cause))),
    };
    for (at, call) in script.calls.iter().enumerate() {
        *place = Some(call.span);
        let Some(plan) = layout.plan(call.operation) else {
            return Ok(End::Impossible(explain::no_operation(call)));
        };
        let (mut next, mut impossible) = (Vec::<Path>::new(), None);
        for mut path in paths {
            if at > 0 {
                path.advance(layout);
            }
            match run.prepare(path, (at, call), plan)? {
                Ok(path) => {
                    for path in run.call(&path, (at, call), plan)? {
                        if !next.iter().any(|other| other.is_same_as(&path)) {
                            next.push(path);
                        }
                    }
                }
                Err(cause) => impossible = Some(cause),
            }
            if next.len() > MOST_PATHS {
                return Err(Stuck::TooManyPaths);
            }
        }
        if next.is_empty() {
            return Ok(match impossible.filter(|_| run.flaws.iter().all(|flaw| flaw.call < at)) {
                Some(cause) => End::Impossible(Explainer::new(run, script).impossible(&cause)),
                None => End::Failed(at),
            });
        }
        paths = next;
    }
    Ok(End::Finished(paths))
}

fn conclude<'a>(
    run: &mut Run<'a>,
    script: &'a Script,
    end: End<'a>,
    place: Option<Span>,
) -> Result<Outcome, Stuck> {
    let mut flaws = std::mem::take(&mut run.flaws);
    flaws.sort_by_key(Flaw::lacks_outcome);
    let good = match end {
        End::Finished(good) => good,
        End::Impossible(explanation) => {
            return Ok(Outcome::new(Verdict::Contradicted, Some(explanation)));
        }
        End::Failed(at) => {
            let flaw = flaws.iter().find(|flaw| flaw.call == at).ok_or(Stuck::Budget)?;
            let verdict = match flaw.kind {
                FlawKind::Unexpected(_) | FlawKind::Undefined(_) => Verdict::Contradicted,
                FlawKind::Blocked | FlawKind::RefusedButUnmet => Verdict::OutsidePrecondition,
            };
            let explanation = Explainer::new(run, script).flaw(flaw, verdict, &[])?;
            return Ok(Outcome::new(verdict, Some(explanation)));
        }
    };
    flaws.retain(|flaw| run.depth == Depth::Verdict || !matches!(flaw.kind, FlawKind::Blocked));
    let sound = |flaws: &[Flaw]| flaws.iter().all(|flaw| matches!(flaw.kind, FlawKind::Blocked));
    for flaw in &flaws {
        if let Some(both) = beside_a_good_path(run, flaw, &good)? {
            let verdict = Verdict::UnderSpecified;
            let explanation = Explainer::new(run, script).flaw(flaw, verdict, &both)?;
            return Ok(Outcome {
                sound: sound(&flaws),
                ..Outcome::new(verdict, Some(explanation))
            });
        }
    }
    // Such a call claims only the situations that the other scenarios leave.
    flaws.retain(|flaw| !script.calls[flaw.call].otherwise);
    let (Some(flaw), Some(good)) = (flaws.first(), good.first()) else {
        let doubt = run.doubt.take().map(|stuck| Outcome::undecided(stuck.explain(place)));
        return Ok(Outcome { sound: true, ..doubt.unwrap_or(Outcome::new(Verdict::Pass, None)) });
    };
    let (explanation, missing) = Explainer::new(run, script).conditional(flaw, good)?;
    let outcome = Outcome::new(Verdict::Conditional, Some(explanation));
    Ok(Outcome { sound: sound(&flaws), missing, ..outcome })
}

/// If one start and one choice of inputs can lead both to the flaw and along a good path: the
/// predicates of that good path.
fn beside_a_good_path<'a>(
    run: &mut Run<'a>,
    flaw: &Flaw<'a>,
    good: &[Path<'a>],
) -> Result<Option<Vec<Term>>, Stuck> {
    for path in good {
        let predicates = run.search.rerun(&path.predicates());
        if run.search.example([flaw.path.predicates(), predicates.clone()].concat())?.is_some() {
            return Ok(Some(predicates));
        }
    }
    Ok(None)
}

impl Flaw<'_> {
    fn lacks_outcome(&self) -> bool {
        matches!(self.kind, FlawKind::Blocked | FlawKind::RefusedButUnmet)
    }
}

impl Outcome {
    fn new(verdict: Verdict, explanation: Option<Diagnostic>) -> Self {
        Self { verdict, sound: false, explanation, missing: Vec::new(), exercised: Vec::new() }
    }

    fn undecided(explanation: Diagnostic) -> Self {
        Self::new(Verdict::Undecided, Some(explanation))
    }
}
