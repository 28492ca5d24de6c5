//! Generalises a scenario's individuals: `"Ada"` becomes `person?`, or `head queue`.

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_engine::Value;
use gherkinz_z::{Kind, Op, Term, Type};
use itertools::Itertools;

use super::Knowledge;
use crate::place::{self, Place};
use crate::setting::Setting;

/// A general term for each individual that has one. The first for an individual is used.
pub struct Naming<'s> {
    setting: &'s Setting<'s>,
    /// The scenario's individuals, under the names that it gives them.
    cast: &'s [Term],
    individuals: Vec<(Value, Term)>,
    /// Word inputs, which generalise only where they pick a member of a collection.
    words: Vec<(Value, Term)>,
}

impl<'s> Naming<'s> {
    pub fn new(known: &Knowledge<'s>, cast: &'s [Term]) -> Self {
        let setting = known.setting;
        let named = || known.facts().filter(|fact| matches!(fact.place.ty(), Type::Named(_)));
        let (individuals, words) = named()
            .filter(|fact| fact.is_input())
            .map(|fact| (fact.value.clone(), fact.place.clone()))
            .partition(|(_, input)| setting.is_given_set(input.ty()));
        let mut naming = Naming { setting, cast, individuals, words };
        for fact in named().filter(|fact| !fact.is_input() && setting.is_given_set(fact.place.ty()))
        {
            naming
                .individuals
                .extend(naming.general(&fact.place).map(|place| (fact.value.clone(), place)));
        }
        for fact in known.facts().filter(|fact| fact.place.as_var().is_some()) {
            if let Some((Type::Int, member)) = fact.place.ty().sides()
                && setting.is_given_set(member)
            {
                let ends = [Op::Head, Op::Last].map(|end| Term::op(end, [fact.place.clone()]));
                naming
                    .individuals
                    .extend(ends.into_iter().filter_map(|end| Some((known.value(&end)?, end))));
            }
        }
        // A fact about one word's entry may be what matters for this word and no other.
        if !naming.words.is_empty()
            && known.facts().any(|fact| {
                fact.is_simple()
                    && key(&naming.keyed(&fact.place)).is_some_and(|key| naming.has_word(key))
            })
        {
            naming.words.clear();
        }
        naming
    }

    fn has_word(&self, term: &Term) -> bool {
        term.any(&mut |part| {
            matches!(part.kind(), Kind::Atom { .. }) && !self.setting.is_individual(part)
        })
    }

    /// The term without named individuals, if each of them has a general term.
    pub fn general(&self, term: &Term) -> Option<Term> {
        if !term.any(&mut |part| matches!(part.kind(), Kind::Atom { .. })) {
            return Some(term.clone());
        }
        let general = substitute(&self.keyed(term), &self.individuals);
        (!self.setting.names_individual(&general)).then_some(general)
    }

    /// As [`Self::general`], for a step that cannot be left out of the specification.
    pub fn require(&self, term: &Term, span: Span) -> Result<Term, Diagnostic> {
        self.general(term).ok_or_else(|| {
            let mut stranger = String::new();
            substitute(term, &self.individuals).any(&mut |part| {
                let is_same = |named: &&Term| place::identity(named) == place::identity(part);
                stranger = self.cast.iter().find(is_same).unwrap_or(part).shown();
                self.setting.is_individual(part)
            });
            Diagnostic::error(format!("nothing says how the operation picks `{stranger}`"))
                .at(span, "this step is about it, but the call does not name it")
                .hint("name it in the `When` step, or list all such names in a `@types` scenario: `the … are exactly \"A\" and \"B\"`")
        })
    }

    fn keyed(&self, term: &Term) -> Term {
        if self.words.is_empty() {
            return term.clone();
        }
        place::replace(term, &|part| match part.as_op()? {
            (Op::Apply | Op::Image, [_, _])
            | (Op::Union | Op::Minus | Op::Override | Op::Concat, [_, _]) => {
                Some(substitute(part, &self.words))
            }
            (Op::In | Op::NotIn, [_, set]) if !place::is_literal(set) => {
                Some(substitute(part, &self.words))
            }
            _ => None,
        })
    }

    /// Every general key that a collection with members or keys of this type can be asked about.
    pub fn keys(&self, ty: &Type) -> Vec<Term> {
        if let Type::Tuple(parts) = ty {
            let choices = parts.iter().map(|part| self.keys(part)).multi_cartesian_product();
            return choices.filter(|parts| parts.iter().all_unique()).map(Term::tuple).collect();
        }
        let terms = self.individuals.iter().chain(&self.words).map(|(_, term)| term);
        terms
            .filter(|term| term.ty() == ty && term.as_var().is_some_and(|name| name.is_input()))
            .cloned()
            .collect()
    }
}

fn key(place: &Term) -> Option<&Term> {
    match place::classify(place)? {
        Place::Entry { key, .. } | Place::Key { key, .. } | Place::Member { member: key, .. } => {
            Some(key)
        }
        Place::Whole(_) => None,
    }
}

fn substitute(term: &Term, names: &[(Value, Term)]) -> Term {
    place::replace(term, &|part| {
        let Kind::Atom { index, .. } = part.kind() else { return None };
        let found = names
            .iter()
            .find(|(value, name)| *value == Value::Atom(*index) && name.ty() == part.ty());
        found.map(|(_, name)| name.clone())
    })
}
