//! `Init`: from `@initial`, then the Background, then empty collections and first given values.

use std::sync::Arc;

use gherkinz_bind::{DeclarationKind, Heading, Noun};
use gherkinz_diagnostic::Span;
use gherkinz_engine::Value;
use gherkinz_engine::replay::Condition;
use gherkinz_z::tree::Paragraph;
use gherkinz_z::{Binder, Name, Op, Term, Variable};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Basis, Builder, Site, distinct};
use crate::alike::Alike;
use crate::evidence::Knowledge;
use crate::place::identity;
use crate::setting::Setting;
use crate::{SectionKind, case, place};

/// One line of `Init`, over the unprimed state.
pub struct Start {
    pub term: Term,
    source: Source,
    step: Option<(Span, Arc<Heading>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Initial,
    Background,
    FirstGiven,
    /// Only scenarios that are refused give this word.
    Refused,
    Nothing,
}

/// A step, and the predicate of it that gives one variable or a member of it a value.
type Step<'m> = (Condition, &'m Arc<Heading>);

pub fn start<'m>(setting: &Setting<'m>) -> Vec<Start> {
    let declared = setting
        .declared(DeclarationKind::Initial)
        .map(|declaration| (Source::Initial, &declaration.condition, &declaration.heading));
    let given = setting.model.scenarios.iter().flat_map(|scenario| {
        let is_refused = scenario.script.calls.first().is_some_and(|call| call.expects_refusal);
        let source = move |at: usize, condition: &Condition| match case::choice(&condition.term) {
            _ if at < scenario.from_background => Source::Background,
            Some(_) if is_refused => Source::Refused,
            _ => Source::FirstGiven,
        };
        scenario
            .script
            .given
            .iter()
            .enumerate()
            .map(move |(at, condition)| (source(at, condition), condition, &scenario.heading))
    });
    let mut values: FxHashMap<Name, (Source, Vec<Step<'m>>)> = FxHashMap::default();
    let mut rules = Vec::new();
    for (source, condition, heading) in declared.chain(given) {
        for term in condition.term.each_conjunct() {
            let Some(name) = simple_variable(term) else {
                rules.extend((source == Source::Initial).then(|| Start {
                    term: term.clone(),
                    source,
                    step: Some((condition.span, Arc::clone(heading))),
                }));
                continue;
            };
            let (best, steps) = values.entry(name).or_insert((source, Vec::new()));
            if source < *best {
                (*best, *steps) = (source, Vec::new());
            }
            if source == *best
                && (source == Source::Initial
                    || steps.first().is_none_or(|(_, first)| Arc::ptr_eq(first, heading)))
            {
                steps.push((Condition { term: term.clone(), ..*condition }, heading));
            }
        }
    }
    let ruled = rules.iter().flat_map(|line| line.term.free_names()).collect_vec();
    let lines =
        setting.model.state.iter().filter_map(|noun| match values.get(&noun.variable.name) {
            Some((Source::Initial, steps)) => {
                Some(from_steps(noun, steps, Source::Initial, setting))
            }
            _ if ruled.contains(&noun.variable.name) => None,
            Some((Source::Refused, steps)) if !place::is_collection(&noun.variable.ty) => {
                let refused = from_steps(noun, steps, Source::Refused, setting);
                let other = least(noun, refused.term.negated(), setting);
                Some(other.map_or_else(
                    || from_steps(noun, steps, Source::FirstGiven, setting),
                    |term| Start { term, ..refused },
                ))
            }
            Some((source, steps))
                if *source == Source::Background || !place::is_collection(&noun.variable.ty) =>
            {
                Some(from_steps(noun, steps, *source, setting))
            }
            _ => blank(noun, setting),
        });
    lines.collect_vec().into_iter().chain(rules).collect()
}

/// The variable to which, or to a member of which, a predicate gives a value.
fn simple_variable(predicate: &Term) -> Option<Name> {
    if let Some(name) = place::equated(predicate).and_then(|(place, _)| place.as_var()) {
        return Some(name);
    }
    let (place, _) = place::valued(predicate)?;
    place::classify(&place)?;
    place::root(&place).filter(|root| !place.mentions(&|name| name != *root))
}

fn from_steps(noun: &Noun, steps: &[Step<'_>], source: Source, setting: &Setting<'_>) -> Start {
    let name = noun.variable.name;
    let written = Term::and(steps.iter().map(|(condition, _)| condition.term.clone()));
    let term = match Knowledge::new(setting, steps.iter().map(|(condition, _)| condition), 0) {
        Ok(known) if known.whole(name).is_none() => {
            let value =
                setting.world.literal(&known.completed(name, &Value::set([])), &noun.variable.ty);
            let atoms = atoms_in(&written);
            let named = place::replace(&value, &|part| {
                atoms.iter().find(|atom| identity(atom) == identity(part)).cloned()
            });
            Term::equal(noun.variable.term(), named)
        }
        // Steps that clash stay as written, so that the check for an initial state reports them.
        _ => written,
    };
    Start {
        term,
        source,
        step: steps.first().map(|(condition, heading)| (condition.span, Arc::clone(heading))),
    }
}

fn atoms_in(term: &Term) -> Vec<Term> {
    let mut atoms = Vec::new();
    term.any(&mut |part| {
        atoms.extend(identity(part).map(|_| part.clone()));
        false
    });
    atoms
}

/// The emptiest value of a variable that no step gives one.
fn blank(noun: &Noun, setting: &Setting<'_>) -> Option<Start> {
    let variable = noun.variable.term();
    let absent = noun.absent.clone().map(|absent| Term::equal(variable.clone(), absent));
    let term = absent.or_else(|| least(noun, Term::equal(variable.clone(), variable), setting))?;
    Some(Start { term, source: Source::Nothing, step: None })
}

/// That the variable has the least value of its type that meets a condition.
fn least(noun: &Noun, condition: Term, setting: &Setting<'_>) -> Option<Term> {
    let types = setting
        .declared(DeclarationKind::Types)
        .map(|declaration| declaration.condition.term.clone());
    let own = types.filter(|term| term.mentions(&|name| name == noun.variable.name));
    let values = setting.witness(own.chain([condition]).collect())?;
    Some(Term::equal(
        noun.variable.term(),
        setting.world.literal(values.get(noun.variable.name)?, &noun.variable.ty),
    ))
}

impl Builder<'_> {
    pub(super) fn init(&mut self, start: &[Start]) {
        let name = Name::new("Init");
        let site = |lines: &[&Start]| {
            let declared = lines.iter().filter(|line| line.source == Source::Initial);
            Site {
                schema: Some(name),
                operation: None,
                scenarios: distinct(declared.filter_map(|line| Some(&line.step.as_ref()?.1))),
            }
        };
        let (named, plain): (Vec<&Start>, Vec<&Start>) =
            start.iter().partition(|line| self.setting.names_individual(&line.term));
        let mut lines = Vec::new();
        for group in
            plain.into_iter().map(|line| vec![line]).chain((!named.is_empty()).then_some(named))
        {
            let term = Term::and(group.iter().map(|line| line.term.clone()));
            let steps = group.iter().filter_map(|line| Some(line.step.as_ref()?.0)).collect_vec();
            let reason = match group.iter().map(|line| line.source).max() {
                Some(Source::Background) => Some("as the Background says"),
                Some(Source::FirstGiven) => Some("as first given"),
                Some(Source::Refused) => {
                    Some("since every scenario that says otherwise is refused")
                }
                Some(Source::Nothing) => Some("since no step says otherwise"),
                Some(Source::Initial) | None => None,
            };
            let basis = reason.map_or(Basis::Stated, |reason| {
                let text = format!("At the start {}, {reason}.", self.worded(&term, None));
                Basis::Assumed(self.notes.assume(
                    text,
                    self.declaration_step("initial", &term, None),
                    steps.first().copied(),
                ))
            });
            let primed =
                term.rename(&|name| (!self.setting.is_constant(name)).then(|| name.primed()));
            let term = self.for_some_individuals(&primed);
            lines.push(self.line(&site(&group), term, basis, steps));
        }
        let paragraph = Paragraph::schema(name, vec![self.include_state("", "'")], lines);
        self.push(SectionKind::Init, vec![paragraph], site(&start.iter().collect_vec()).scenarios);
    }

    /// A given set has no named members, so the predicate holds of some distinct ones.
    fn for_some_individuals(&mut self, predicate: &Term) -> Term {
        let atoms = atoms_in(predicate)
            .into_iter()
            .filter(|atom| self.setting.is_individual(atom))
            .collect_vec();
        let bound = (atoms.iter().distinct_by(|atom| identity(atom)))
            .map(|atom| {
                let spelling: String =
                    atom.shown().chars().filter(char::is_ascii_alphanumeric).take(30).collect();
                let spelling = spelling
                    .trim_start_matches(|letter: char| letter.is_ascii_digit())
                    .to_lowercase();
                (
                    atom,
                    Variable {
                        name: self.fresh(if spelling.is_empty() { "one" } else { &spelling }),
                        ty: atom.ty().clone(),
                    },
                )
            })
            .collect_vec();
        if bound.is_empty() {
            return predicate.clone();
        }
        let body = place::replace(predicate, &|part| {
            bound
                .iter()
                .find(|(atom, _)| identity(atom) == identity(part))
                .map(|(_, variable)| variable.term())
        });
        let pairs = bound
            .iter()
            .map(|(_, variable)| variable)
            .array_combinations()
            .filter(|[one, other]| one.ty == other.ty);
        let apart =
            Term::and(pairs.map(|[one, other]| Term::op(Op::Neq, [one.term(), other.term()])));
        let declarations = bound
            .iter()
            .map(|(_, variable)| (variable.clone(), Term::carrier(variable.ty.clone())))
            .collect();
        Term::bind(Binder::Exists, declarations, apart, body)
    }
}
