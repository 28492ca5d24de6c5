//! Puts questions about what a script leaves open to the solver.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use gherkinz_z::{Name, Term, Variable};

use super::path::{Context, Fact, Path, Source};
use crate::{Binding, EvalError, Fault, Query, holds, solve};

/// Why a script could not be judged.
pub(super) enum Stuck {
    Budget,
    TooManyPaths,
    Fault(EvalError),
}

pub(super) struct Search<'a> {
    pub context: Context<'a>,
    /// The values that the script starts from.
    pub start: Path<'a>,
    added: BTreeMap<Name, Added>,
}

/// An unknown that a call has added.
struct Added {
    variable: Variable,
    call: usize,
    is_result: bool,
}

impl<'a> Search<'a> {
    pub fn new(context: Context<'a>) -> Self {
        Self { context, start: Path::default(), added: BTreeMap::new() }
    }

    /// An unknown for an input of the call at this place in the script.
    pub fn input(&mut self, variable: &Variable, call: usize) -> Term {
        self.add(variable, call, false)
    }

    /// An unknown for an after-value or output.
    pub fn result(&mut self, variable: &Variable, call: usize) -> Term {
        self.add(variable, call, true)
    }

    fn add(&mut self, variable: &Variable, call: usize, is_result: bool) -> Term {
        let name = match call {
            0 => variable.name,
            // Z writes a subscript one digit at a time.
            _ => (call + 1)
                .to_string()
                .chars()
                .fold(variable.name, |name, digit| name.decorated(&format!("_{digit}"))),
        };
        let variable = Variable { name, ty: variable.ty.clone() };
        self.added.entry(name).or_insert(Added { variable, call, is_result }).variable.term()
    }

    pub fn is_result(&self, name: Name) -> bool {
        self.added.get(&name).is_some_and(|added| added.is_result)
    }

    pub fn is_from_later_call(&self, name: Name) -> bool {
        self.added.get(&name).is_some_and(|added| added.call > 0)
    }

    pub fn unknown(&self, name: Name) -> Option<&Variable> {
        let added = self.added.get(&name).map(|added| &added.variable);
        added.or_else(|| self.context.layout.free.get(&name).copied())
    }

    /// The same predicates about a second run from the same start, with the same inputs.
    pub fn rerun(&mut self, predicates: &[Term]) -> Vec<Term> {
        let twin = |name: Name| name.decorated("!?");
        let names: BTreeSet<Name> = predicates.iter().flat_map(Term::free_names).collect();
        let results = names.iter().filter(|name| self.is_result(**name));
        let results: Vec<_> = results.filter_map(|name| self.unknown(*name).cloned()).collect();
        for Variable { name, ty } in results {
            self.add(&Variable { name: twin(name), ty }, 0, true);
        }
        let rename = |name| self.is_result(name).then(|| twin(name));
        predicates.iter().map(|predicate| predicate.rename(&rename)).collect()
    }

    /// Equations that give the unknowns the values of an example.
    pub fn pins(&self, example: &Binding) -> Vec<Term> {
        let pin = |(name, value)| {
            let unknown = self.unknown(name)?;
            Some(Term::equal(unknown.term(), self.context.world.literal(value, &unknown.ty)))
        };
        example.iter().filter_map(pin).collect()
    }

    /// Values for the unknowns, from a valid start, under which the predicates hold.
    pub fn example(&self, predicates: Vec<Term>) -> Result<Option<Binding>, Stuck> {
        self.example_for(predicates, &[])
    }

    /// The same, with values too for the unknowns in `shown`.
    pub fn example_for(
        &self,
        predicates: Vec<Term>,
        shown: &[Term],
    ) -> Result<Option<Binding>, Stuck> {
        self.query(predicates, shown)?.map_or(Ok(None), |query| self.answer(&query))
    }

    /// Whether a path's facts can all hold, from a valid start.
    pub fn is_possible(&self, path: &Path<'a>) -> Result<bool, Stuck> {
        let Some(query) = self.query(path.predicates(), &[])? else { return Ok(false) };
        let world = self.context.world;
        let is_witness = |values: Binding| {
            query.conjuncts.iter().all(|conjunct| holds(conjunct, world, &values) == Ok(true))
        };
        Ok(path.points(world).barest(&query.unknowns).is_some_and(is_witness)
            || self.answer(&query)?.is_some())
    }

    /// `None` if a predicate is plainly false.
    fn query(&self, predicates: Vec<Term>, shown: &[Term]) -> Result<Option<Query>, Stuck> {
        if predicates.iter().any(|predicate| predicate.as_bool() == Some(false)) {
            return Ok(None);
        }
        let mut names: BTreeSet<Name> =
            predicates.iter().chain(shown).flat_map(Term::free_names).collect();
        let mut conjuncts = self.rules_about(&mut names)?;
        conjuncts.extend(predicates.iter().flat_map(Term::conjuncts));
        let unknowns = names.iter().filter_map(|name| self.unknown(*name).cloned()).collect();

        Ok(Some(Query::new(unknowns, conjuncts)))
    }

    fn answer(&self, query: &Query) -> Result<Option<Binding>, Stuck> {
        let answer = solve(self.context.world, query);
        match (answer.is_unsatisfiable(), answer.solutions.into_iter().next(), answer.undefined) {
            (_, Some(example), _) => Ok(Some(example)),
            // Values whose arithmetic leaves 64 bits are outside the bounds.
            (_, None, Some((error, _))) if error.fault != Fault::Overflow => {
                Err(Stuck::Fault(error))
            }
            (true, None, _) => Ok(None),
            (false, None, _) => Err(Stuck::Budget),
        }
    }

    /// The source of the first fact after `base` that cannot hold together with `assumed` and the
    /// facts before it.
    pub fn first_impossible(
        &self,
        assumed: &[Term],
        facts: &[Fact<'a>],
        base: usize,
    ) -> Result<Source<'a>, Stuck> {
        for last in base..facts.len() {
            let so_far = facts[..=last].iter().map(|fact| fact.term.clone());
            if self.example(so_far.chain(assumed.iter().cloned()).collect())?.is_none() {
                return Ok(facts[last].source);
            }
        }
        Ok(Source::Other)
    }

    /// The rules that bear on the names, which grow to include all that those rules mention.
    fn rules_about(&self, names: &mut BTreeSet<Name>) -> Result<Vec<Term>, Stuck> {
        let layout = self.context.layout;
        let mut start = Path { facts: Vec::new(), ..self.start.clone() };
        let mut rules = BTreeMap::new();
        let mut unseen: Vec<Name> = names.iter().copied().collect();
        while let Some(name) = unseen.pop() {
            for at in layout.rules_about([name]) {
                if let Entry::Vacant(place) = rules.entry(at) {
                    let rule = start.reduce_predicate(&layout.rules[at].term, self.context)?;
                    unseen.extend(rule.free_names().into_iter().filter(|name| names.insert(*name)));
                    place.insert(rule);
                }
            }
        }
        Ok(rules.values().flat_map(Term::conjuncts).collect())
    }
}
