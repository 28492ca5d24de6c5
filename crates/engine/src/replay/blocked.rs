//! Looks for a situation in which no case of an operation applies.

use std::collections::{BTreeMap, BTreeSet};

use gherkinz_z::{Name, Op, Term, Type, definedness};
use itertools::Itertools;

use super::path::{Path, Source};
use super::search::{Search, Stuck};
use super::simplify::simplify;
use crate::{Binding, Value, evaluate};

/// How many choices of results are tried to show that a loose operation always has one.
const MOST_CHOICES: usize = 64;

/// A case applies where some values of the `chosen` results make its guards hold.
pub(super) struct Precondition {
    pub guards: Vec<Term>,
    pub chosen: BTreeSet<Name>,
}

/// Narrows the path to situations that meet none of the preconditions, if there are any.
///
/// The solver cannot quantify over results. So each situation that it offers, and that turns out
/// to have a result, is ruled out together with all others that the same choice would serve.
pub(super) fn blocked<'a>(
    search: &Search<'a>,
    path: &Path<'a>,
    preconditions: &[Precondition],
) -> Result<Option<Path<'a>>, Stuck> {
    let (loose, exact): (Vec<_>, Vec<_>) = preconditions.iter().partition(|precondition| {
        precondition.guards.iter().any(|g| g.mentions(&|name| precondition.chosen.contains(&name)))
    });
    let mut path = path.clone();
    let world = search.context.world;
    let excludes = |path: &mut Path<'a>, guards: &Term| {
        path.assume(&simplify(&guards.negated(), path.points(world)), Source::Refusal)
    };
    if !exact.iter().all(|exact| excludes(&mut path, &Term::and(exact.guards.iter().cloned()))) {
        return Ok(None);
    }
    let shown: Vec<Term> = loose.iter().flat_map(|loose| loose.situation(search)).collect();
    for _ in 0..MOST_CHOICES {
        let Some(example) = search.example_for(path.predicates(), &shown)? else { return Ok(None) };
        let pins = search.pins(&example);
        let served = loose.iter().map(|loose| loose.served_like(search, &pins));
        match served.flatten_ok().next().transpose()? {
            Some(served) if excludes(&mut path, &served) => {}
            Some(_) => return Ok(None),
            None if loose.is_empty() => return Ok(Some(path)),
            None => return Ok(Some(path.with(Term::and(pins), Source::Other))),
        }
    }
    Err(Stuck::Budget)
}

impl Precondition {
    /// The unknowns that make up a situation.
    fn situation(&self, search: &Search<'_>) -> Vec<Term> {
        let names = self.guards.iter().flat_map(Term::free_names);
        let names = names.filter(|name| !self.chosen.contains(name));
        names.filter_map(|name| Some(search.unknown(name)?.term())).collect()
    }

    /// If the pinned situation has a result: the situations in which the same choice works.
    fn served_like(&self, search: &Search<'_>, pins: &[Term]) -> Result<Option<Term>, Stuck> {
        let Some(example) = search.example([pins, &self.guards].concat())? else { return Ok(None) };
        let guards = Term::and(self.guards.iter().cloned());
        let served_by = |generalise: bool| {
            let choice = |name: &Name| {
                let (value, ty) = (example.get(*name)?, &search.unknown(*name)?.ty);
                let general = generalise.then(|| self.expression_for(value, ty, search, &example));
                let literal = || search.context.world.literal(value, ty);
                Some((*name, general.flatten().unwrap_or_else(literal)))
            };
            let choices: BTreeMap<Name, Term> = self.chosen.iter().filter_map(choice).collect();
            let served = guards.substitute(&|variable| choices.get(&variable.name).cloned());
            Term::and(choices.values().filter_map(definedness).chain([served]))
        };
        Ok(Some(Term::or([false, true].map(served_by).into_iter().dedup())))
    }

    /// The largest expression in the guards that gives this value, or a number next to it.
    fn expression_for(
        &self,
        value: &Value,
        ty: &Type,
        search: &Search<'_>,
        example: &Binding,
    ) -> Option<Term> {
        let mut found = None;
        let mut test = |term: &Term| {
            let usable = term.ty() == ty
                && term.mentions(&|name| example.get(name).is_some())
                && !term.mentions(&|name| self.chosen.contains(&name));
            let own = usable.then(|| evaluate(term, search.context.world, example).ok()).flatten();
            found = match (own, value) {
                (Some(own), _) if own == *value => Some(term.clone()),
                (Some(Value::Int(own)), Value::Int(value)) if own.abs_diff(*value) == 1 => {
                    Some(Term::op(Op::Add, [term.clone(), Term::int(value - own)]))
                }
                _ => None,
            };
            found.is_some()
        };
        self.guards.iter().any(|guard| guard.any(&mut test));
        found
    }
}
