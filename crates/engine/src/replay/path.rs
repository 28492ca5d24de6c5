//! One way through the calls so far: what each name stands for, and what must hold on the way.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use gherkinz_diagnostic::Span;
use gherkinz_z::{Conjunct, Interval, Name, Term, Variable, definedness};

use super::Condition;
use super::layout::Layout;
use super::points::Points;
use super::search::Stuck;
use super::simplify::simplify;
use crate::{Binding, Fault, Ranges, Value, World, evaluate};

/// A name with no entry is a starting value that the script leaves out, and stands for itself.
#[derive(Clone, Default)]
pub(super) struct Path<'a> {
    pub values: Binding,
    /// Terms over unknowns.
    pub terms: BTreeMap<Name, Term>,
    /// Predicates over unknowns, each with a value wherever those before it hold.
    pub facts: Vec<Fact<'a>>,
}

#[derive(Clone)]
pub(super) struct Fact<'a> {
    pub term: Term,
    pub source: Source<'a>,
}

/// A predicate that a step states or implies.
#[derive(Clone, Copy)]
pub(super) struct Said<'a> {
    pub term: &'a Term,
    pub span: Span,
}

impl<'a> From<&'a Condition> for Said<'a> {
    fn from(condition: &'a Condition) -> Self {
        Self { term: &condition.term, span: condition.span }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// A step of the script.
    Step(Said<'a>),
    /// A predicate of a case.
    Guard(&'a Conjunct),
    /// A result's own type.
    Limit(&'a Conjunct),
    /// That no case applies, where a refusal is expected.
    Refusal,
    /// Bookkeeping, with nothing in it to tell the user.
    Other,
}

/// A term with a path's meanings put in.
pub(super) struct Reduced {
    /// When it has a value; `None` if always.
    pub defined: Option<Term>,
    pub meaning: Meaning,
}

pub(super) enum Meaning {
    Value(Value),
    Term(Term),
}

impl Meaning {
    fn into_predicate(self) -> Term {
        match self {
            Meaning::Value(value) => Term::bool(value == Value::Bool(true)),
            Meaning::Term(term) => term,
        }
    }
}

/// What it takes to read a term.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub layout: &'a Layout<'a>,
    pub world: &'a World,
}

impl<'a> Path<'a> {
    pub fn has(&self, name: Name) -> bool {
        self.values.get(name).is_some() || self.terms.contains_key(&name)
    }

    pub fn set(&mut self, name: Name, meaning: Meaning) {
        match meaning {
            Meaning::Value(value) => self.values.insert(name, value),
            Meaning::Term(term) => drop(self.terms.insert(name, term)),
        }
    }

    /// An after-value that has no entry is taken to be framed.
    pub fn reduce(&mut self, term: &Term, context: Context<'_>) -> Result<Reduced, Stuck> {
        // Most terms are settled by the values alone.
        match evaluate(term, context.world, &self.values) {
            Ok(value) => Ok(Reduced { defined: None, meaning: Meaning::Value(value) }),
            Err(_) => self.reduce_unsettled(term, context),
        }
    }

    fn reduce_unsettled(&mut self, term: &Term, context: Context<'_>) -> Result<Reduced, Stuck> {
        let Context { layout, world } = context;
        let (framed, open) = (RefCell::new(Vec::new()), Cell::new(false));
        term.mentions(&|name| {
            if self.values.get(name).is_none() {
                match layout.before.get(&name) {
                    Some(before) if !self.has(name) => framed.borrow_mut().push((name, *before)),
                    _ if self.has(name) || layout.free.contains_key(&name) => open.set(true),
                    _ => {}
                }
            }
            false
        });
        for (after, before) in framed.into_inner() {
            let meaning = self.meaning(before);
            open.set(open.get() || matches!(meaning, Meaning::Term(_)));
            self.set(after, meaning);
        }
        if open.get() {
            let put_in = |term: &Term| simplify(&self.put_in(term, world), self.points(world));
            let defined = definedness(term).map(|defined| put_in(&defined));
            return Ok(Reduced { defined, meaning: Meaning::Term(put_in(term)) });
        }
        match evaluate(term, world, &self.values) {
            Ok(value) => Ok(Reduced { defined: None, meaning: Meaning::Value(value) }),
            Err(error) if error.fault == Fault::Undefined => Ok(Reduced {
                defined: Some(Term::bool(false)),
                meaning: Meaning::Term(self.put_in(term, world)),
            }),
            Err(error) => Err(Stuck::Fault(error)),
        }
    }

    /// A predicate over unknowns that holds where this one has a value and is true.
    pub fn reduce_predicate(&mut self, term: &Term, context: Context<'_>) -> Result<Term, Stuck> {
        let reduced = self.reduce(term, context)?;
        Ok(self.undecided_part(reduced))
    }

    /// Adds that a predicate has a value and is true. Returns false if it plainly cannot be.
    pub fn require(
        &mut self,
        term: &Term,
        source: Source<'a>,
        context: Context<'_>,
    ) -> Result<bool, Stuck> {
        Ok(match self.reduce(term, context)? {
            Reduced { defined: None, meaning: Meaning::Value(value) } => value == Value::Bool(true),
            open => self.assume(&self.undecided_part(open), source),
        })
    }

    fn undecided_part(&self, Reduced { defined, meaning }: Reduced) -> Term {
        let parts = defined.into_iter().chain([meaning.into_predicate()]);
        let parts: Vec<Term> = parts.flat_map(|part| part.conjuncts()).collect();
        if parts.iter().any(|part| self.decides(part) == Some(false)) {
            return Term::bool(false);
        }
        Term::and(parts.into_iter().filter(|part| self.decides(part).is_none()))
    }

    /// The truth of a predicate over unknowns, if it is plain from the facts.
    pub fn decides(&self, predicate: &Term) -> Option<bool> {
        let facts = || self.facts.iter().map(|fact| &fact.term);
        if self.facts.is_empty() || predicate.as_bool().is_some() {
            return predicate.as_bool();
        }
        let said = facts().find_map(|fact| match fact == predicate {
            true => Some(true),
            false => fact.is_negation_of(predicate).then_some(false),
        });
        said.or_else(|| predicate.settled_by(facts()))
    }

    /// Adds a predicate over unknowns. Returns false if it plainly cannot hold.
    pub fn assume(&mut self, predicate: &Term, source: Source<'a>) -> bool {
        predicate.each_conjunct().all(|term| {
            self.decides(term).unwrap_or_else(|| {
                self.facts.push(Fact { term: term.clone(), source });
                true
            })
        })
    }

    /// The path on which a predicate over unknowns holds too.
    pub fn with(&self, term: Term, source: Source<'a>) -> Self {
        let mut path = self.clone();
        path.facts.push(Fact { term, source });
        path
    }

    pub fn points<'p>(&'p self, world: &'p World) -> Points<'p> {
        Points { world, facts: &self.facts }
    }

    pub fn predicates(&self) -> Vec<Term> {
        self.facts.iter().map(|fact| fact.term.clone()).collect()
    }

    /// Makes the state after a call the state before the next.
    pub fn advance(&mut self, layout: &Layout<'_>) {
        let next_name = |name: Name| match layout.before.get(&name) {
            Some(before) => Some(before.name),
            None => (layout.free.contains_key(&name) && !self.has(name.primed())).then_some(name),
        };
        let values = self.values.renamed(next_name);
        let terms = self.terms.iter();
        self.terms = terms.filter_map(|(n, term)| Some((next_name(*n)?, term.clone()))).collect();
        self.values = values;
    }

    pub fn is_same_as(&self, other: &Path<'_>) -> bool {
        (&self.values, &self.terms) == (&other.values, &other.terms)
            && self.facts.iter().map(|f| &f.term).eq(other.facts.iter().map(|f| &f.term))
    }

    fn meaning(&self, variable: &Variable) -> Meaning {
        match (self.values.get(variable.name), self.terms.get(&variable.name)) {
            (Some(value), _) => Meaning::Value(value.clone()),
            (None, Some(term)) => Meaning::Term(term.clone()),
            (None, None) => Meaning::Term(variable.term()),
        }
    }

    fn put_in(&self, term: &Term, world: &World) -> Term {
        term.substitute(&|variable| match self.values.get(variable.name) {
            Some(value) => Some(world.literal(value, &variable.ty)),
            None => self.terms.get(&variable.name).cloned(),
        })
    }
}

impl Ranges for Path<'_> {
    fn range(&self, name: Name) -> Interval {
        if self.values.get(name).is_some() {
            return self.values.range(name);
        }
        let meant = self.terms.get(&name);
        let is_meant = |term: &Term| meant.map_or(term.as_var() == Some(name), |it| it == term);
        Interval::of(is_meant, self.facts.iter().map(|fact| &fact.term))
    }
}
