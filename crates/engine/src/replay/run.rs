//! Takes a script's steps one at a time, along every path that the machine allows.

use std::collections::BTreeSet;

use gherkinz_z::{Conjunct, Name, Term};

use super::blocked::{Precondition, blocked};
use super::judge::Depth;
use super::layout::equation;
use super::path::{Context, Meaning, Path, Reduced, Said, Source};
use super::plan::{CasePlan, Plan, Step};
use super::search::{Search, Stuck};
use super::{Call, Condition};
use crate::Value;

/// The most ways through one script that are followed at once.
pub(super) const MOST_PATHS: usize = 512;
/// A result with more parts than this gets a name, or each later call could double its size.
const MOST_PARTS: usize = 48;

pub(super) struct Run<'a> {
    pub search: Search<'a>,
    pub depth: Depth,
    pub flaws: Vec<Flaw<'a>>,
    pub exercised: BTreeSet<(Name, usize)>,
    /// Set if it could not be settled whether a call always has an outcome.
    pub doubt: Option<Stuck>,
}

/// A way in which a call can go wrong.
pub(super) struct Flaw<'a> {
    pub call: usize,
    pub kind: FlawKind<'a>,
    /// Its facts can all hold, and it goes wrong wherever they do.
    pub path: Path<'a>,
    /// How each case fared.
    pub attempts: Vec<Attempt<'a>>,
}

#[derive(Clone, Copy)]
pub(super) enum FlawKind<'a> {
    /// The case at this place has an outcome that is not as expected.
    Unexpected(usize),
    Undefined(&'a Conjunct),
    /// No case applies.
    Blocked,
    /// No case applies, as expected, but an unchanged state is not as expected.
    RefusedButUnmet,
}

/// One case, tried on one path.
#[derive(Clone)]
pub(super) struct Attempt<'a> {
    pub case: &'a CasePlan,
    pub path: Path<'a>,
    /// How many of the path's facts came before the case.
    pub base: usize,
    /// A conjunct that is plainly false.
    pub refuted: Option<&'a Conjunct>,
    /// The unknowns that stand for results which no equation gives.
    pub chosen: BTreeSet<Name>,
}

/// A step that nothing valid can meet, or a rule of the state that the steps break.
pub(super) struct Impossible<'a> {
    pub source: Source<'a>,
    pub path: Path<'a>,
}

pub(super) type Possible<'a> = Result<Path<'a>, Impossible<'a>>;

impl<'a> Run<'a> {
    pub fn new(context: Context<'a>, depth: Depth) -> Self {
        let (search, exercised) = (Search::new(context), BTreeSet::new());
        Self { search, depth, flaws: Vec::new(), exercised, doubt: None }
    }

    pub fn start(&mut self, given: &'a [Condition]) -> Result<Possible<'a>, Stuck> {
        let context = self.search.context;
        let free = |name| context.layout.free.contains_key(&name);
        let mut path = Path::default();
        let rest = self.fix(&mut path, given, &free)?;
        self.search.start = path.clone();
        let given = self.search.start.values.iter().map(|(name, _)| name);
        let rules = context.layout.rules_about(given);
        let rules = rules.map(|at| context.layout.rules[at]);
        let rules = rules.map(|rule| (&rule.term, Source::Guard(rule)));
        self.narrow(path, rules.chain(rest.into_iter().map(|c| (&c.term, Source::Step(c.into())))))
    }

    /// Gives the call its inputs.
    pub fn prepare(
        &mut self,
        mut path: Path<'a>,
        (at, call): (usize, &'a Call),
        plan: &Plan,
    ) -> Result<Possible<'a>, Stuck> {
        let inputs = &plan.inputs;
        let is_input = |name| inputs.iter().any(|input| input.name == name);
        let rest = self.fix(&mut path, &call.conditions, &is_input)?;
        for input in inputs {
            if !path.has(input.name) {
                path.set(input.name, Meaning::Term(self.search.input(input, at)));
            }
        }
        self.narrow(path, rest.into_iter().map(|c| (&c.term, Source::Step(c.into()))))
    }

    /// Takes values from the conditions that give one to a `wanted` name, and returns the others.
    fn fix(
        &self,
        path: &mut Path<'a>,
        conditions: &'a [Condition],
        wanted: &dyn Fn(Name) -> bool,
    ) -> Result<Vec<&'a Condition>, Stuck> {
        let mut rest = Vec::new();
        for condition in conditions {
            let mut used = true;
            for part in condition.term.each_conjunct() {
                if let Some((name, expression)) = equation(part, &|n| wanted(n) && !path.has(n))
                    && let Meaning::Value(value) =
                        path.reduce(expression, self.search.context)?.meaning
                {
                    path.values.insert(name, value);
                } else {
                    used = false;
                }
            }
            rest.extend((!used).then_some(condition));
        }
        Ok(rest)
    }

    fn narrow(
        &self,
        mut path: Path<'a>,
        predicates: impl Iterator<Item = (&'a Term, Source<'a>)>,
    ) -> Result<Possible<'a>, Stuck> {
        let base = path.facts.len();
        for (predicate, source) in predicates {
            if !path.require(predicate, source, self.search.context)? {
                return Ok(Err(Impossible { source, path }));
            }
        }
        if self.is_feasible(&path, base)? {
            return Ok(Ok(path));
        }
        let source = self.search.first_impossible(&[], &path.facts, base)?;
        Ok(Err(Impossible { source, path }))
    }

    /// Whether the path's facts can all hold, given that the first `base` of them can.
    fn is_feasible(&self, path: &Path<'a>, base: usize) -> Result<bool, Stuck> {
        Ok(path.facts.len() == base || self.search.is_possible(path)?)
    }

    /// Makes the call. Returns the paths on which it goes as expected, and records the flaws.
    pub fn call(
        &mut self,
        path: &Path<'a>,
        (at, call): (usize, &'a Call),
        plan: &'a Plan,
    ) -> Result<Vec<Path<'a>>, Stuck> {
        let mut wrong = Vec::new();
        let likely = plan.table.matching(path).map(|place| &plan.cases[place]);
        let attempts = likely.map(|case| self.attempt(path, case, at, &mut wrong));
        let mut attempts: Vec<Attempt<'a>> = attempts.collect::<Result<_, _>>()?;
        let (mut good, mut applicable) = (Vec::new(), Vec::new());
        for attempt in attempts.iter().filter(|attempt| attempt.refuted.is_none()) {
            let place = attempt.case.place;
            let expected = expectations(call, Some(attempt.case), self.search.context);
            let (met, unmet) = self.expect(&attempt.path, attempt.base, expected)?;
            if met.is_some() || unmet.is_some() {
                applicable.push(attempt);
            }
            if let Some(met) = met {
                self.exercised.insert((call.operation, place));
                good.push(self.shortened(met, attempt.case, at));
            }
            wrong.extend(unmet.map(|path| (FlawKind::Unexpected(place), path)));
        }

        let defined = !wrong.iter().any(|(kind, _)| matches!(kind, FlawKind::Undefined(_)));
        if call.expects_refusal && defined {
            if let Some(refused) = self.blocked(path, &applicable, true)? {
                let expected = expectations(call, None, self.search.context);
                let (met, unmet) = self.expect(&refused, refused.facts.len(), expected)?;
                good.extend(met);
                wrong.extend(unmet.map(|path| (FlawKind::RefusedButUnmet, path)));
            }
        } else if applicable.is_empty() && defined {
            wrong.push((FlawKind::Blocked, path.clone()));
        } else if self.depth == Depth::Verdict && defined {
            match self.blocked_within_types(path, plan, &applicable) {
                Ok(blocked) => wrong.extend(blocked.map(|path| (FlawKind::Blocked, path))),
                Err(stuck) => self.doubt = Some(stuck),
            }
        }
        if !wrong.is_empty() {
            // An explanation says why each case does not apply.
            let tried: Vec<usize> = plan.table.matching(path).collect();
            for case in plan.cases.iter().filter(|it| tried.binary_search(&it.place).is_err()) {
                attempts.push(self.attempt(path, case, at, &mut wrong)?);
            }
            attempts.sort_by_key(|attempt| attempt.case.place);
        }
        let flaw = |(kind, path)| Flaw { call: at, kind, path, attempts: attempts.clone() };
        self.flaws.extend(wrong.into_iter().map(flaw));
        Ok(good)
    }

    pub fn attempt(
        &mut self,
        path: &Path<'a>,
        case: &'a CasePlan,
        at: usize,
        wrong: &mut Vec<(FlawKind<'a>, Path<'a>)>,
    ) -> Result<Attempt<'a>, Stuck> {
        let (base, mut path, mut chosen) = (path.facts.len(), path.clone(), BTreeSet::new());
        let mut refuted = None;
        for step in &case.steps {
            let (term, conjunct, source) = match step {
                Step::Choose(result) => {
                    let unknown = self.search.result(result, at);
                    chosen.extend(unknown.as_var());
                    path.set(result.name, Meaning::Term(unknown));
                    continue;
                }
                Step::Compute { expression: term, conjunct, .. }
                | Step::Test { term, conjunct } => (term, conjunct, Source::Guard(conjunct)),
                Step::Limit { term, conjunct } => (term, conjunct, Source::Limit(conjunct)),
            };
            let Reduced { defined, meaning } = path.reduce(term, self.search.context)?;
            let mut holds = true;
            for defined in defined.iter().flat_map(Term::conjuncts) {
                // A chosen result is not yet held to its type, so it proves nothing undefined.
                let is_settled = !defined.mentions(&|name| chosen.contains(&name));
                if holds && is_settled && path.decides(&defined) != Some(true) {
                    let undefined = path.with(defined.negated(), Source::Other);
                    if !self.is_feasible(&undefined, base)? {
                        path.assume(&defined, Source::Other);
                        continue;
                    }
                    wrong.push((FlawKind::Undefined(conjunct), undefined));
                }
                holds = holds && path.assume(&defined, source);
            }
            match (step, meaning) {
                (Step::Compute { result, .. }, meaning) => path.set(*result, meaning),
                (_, Meaning::Value(value)) => holds &= value == Value::Bool(true),
                (_, Meaning::Term(term)) => holds = holds && path.assume(&term, source),
            }
            if !holds {
                refuted = Some(conjunct);
                break;
            }
        }
        Ok(Attempt { case, path, base, refuted, chosen })
    }

    /// Splits a path into where the expectations are met and where they are not.
    fn expect(
        &self,
        path: &Path<'a>,
        base: usize,
        expected: impl Iterator<Item = Said<'a>>,
    ) -> Result<(Option<Path<'a>>, Option<Path<'a>>), Stuck> {
        let (mut met, mut plainly_unmet) = (path.clone(), false);
        for said in expected {
            if !met.require(said.term, Source::Step(said), self.search.context)? {
                plainly_unmet = true;
                break;
            }
        }
        let unmet = match &met.facts[path.facts.len()..] {
            _ if plainly_unmet => Some(path.clone()),
            [] => None,
            needed => {
                let needed = Term::and(needed.iter().map(|fact| fact.term.clone()));
                Some(path.with(needed.negated(), Source::Other))
            }
        };
        let unmet = match unmet {
            Some(unmet) if self.is_feasible(&unmet, base)? => Some(unmet),
            _ => None,
        };
        if unmet.is_none() {
            met.facts.truncate(path.facts.len());
        }
        let met = (!plainly_unmet && self.is_feasible(&met, base)?).then_some(met);
        Ok((met, unmet))
    }

    fn shortened(&mut self, mut path: Path<'a>, case: &CasePlan, at: usize) -> Path<'a> {
        for result in case.results.iter().filter(|result| result.name.is_primed()) {
            let long = path.terms.get(&result.name).filter(|term| term.size() > MOST_PARTS);
            if let Some(long) = long.cloned() {
                let name = self.search.result(result, at);
                path.assume(&Term::equal(name.clone(), long), Source::Other);
                path.set(result.name, Meaning::Term(name));
            }
        }
        path
    }

    /// Where no case applies, although the inputs are of their declared sets, and for a reason
    /// other than that a result would leave its own type.
    fn blocked_within_types(
        &self,
        path: &Path<'a>,
        plan: &Plan,
        applicable: &[&Attempt<'a>],
    ) -> Result<Option<Path<'a>>, Stuck> {
        let mut path = path.clone();
        for declared in &plan.declared {
            let declared = path.reduce_predicate(declared, self.search.context)?;
            path.assume(&declared, Source::Other);
        }
        self.blocked(&path, applicable, false)
    }

    fn blocked(
        &self,
        path: &Path<'a>,
        applicable: &[&Attempt<'a>],
        with_limits: bool,
    ) -> Result<Option<Path<'a>>, Stuck> {
        if applicable.is_empty() {
            return Ok(Some(path.clone()));
        }
        let precondition = |attempt: &&Attempt<'a>| {
            let facts = attempt.path.facts[attempt.base..].iter();
            let facts = facts.filter(|f| with_limits || !matches!(f.source, Source::Limit(_)));
            let guards = facts.map(|fact| fact.term.clone());
            let guards = guards.filter(|guard| path.decides(guard) != Some(true)).collect();
            Precondition { guards, chosen: attempt.chosen.clone() }
        };
        blocked(&self.search, path, &applicable.iter().map(precondition).collect::<Vec<_>>())
    }
}

/// The expectations that a case has to be held to: not `x' = x` where it frames `x`. With no
/// case, those that a refusal which changes nothing and has no outputs is held to.
pub(super) fn expectations<'a>(
    call: &'a Call,
    case: Option<&'a CasePlan>,
    Context { layout, .. }: Context<'a>,
) -> impl Iterator<Item = Said<'a>> {
    let stated = call.expected.iter().map(Said::from).filter(move |said| {
        match (layout.framed_by(said.term), case) {
            (Some(after), _) => case.is_some_and(|case| case.changes(after)),
            (None, Some(_)) => true,
            (None, None) => !said.term.mentions(&Name::is_output),
        }
    });
    let frames = case.into_iter().flat_map(|case| &case.frames);
    stated
        .chain(frames.filter_map(|(after, term)| Some(Said { term, span: call.keeping(*after)? })))
}
