//! `every`, `some`, `no` and `another`.

use gherkinz_scenario::sentence::{Clause, Complement, Determiner, Expression, Phrase, Statement};
use gherkinz_z::{Binder, Op};

use super::phrase::implied;
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Node, Time};
use crate::resolve::label::Label;
use crate::resolve::lexicon::{Lesson, Shape};
use crate::resolve::plot::Stage;

/// A variable and what it ranges over.
pub(super) struct Scope {
    pub variable: Expr,
    determiner: Determiner,
    pub domain: Expr,
    pub filters: Vec<Expr>,
}

impl Scope {
    pub fn is_whole_kind(&self) -> bool {
        matches!(self.domain.node, Node::Kind(_)) && self.filters.is_empty()
    }

    #[must_use]
    pub fn filtered(mut self, filter: Expr) -> Self {
        self.filters.push(filter);
        self
    }

    /// A thing has an attribute only where the function is defined, so the variable is kept to
    /// that.
    pub fn close(mut self, binder: Binder, body: Expr) -> Expr {
        let mut guards: Vec<Expr> = Vec::new();
        for part in self.filters.iter().chain([&body]) {
            part.visit(&mut |expr| {
                if expr.is_op(Op::Apply) && expr.operands[1].node == self.variable.node {
                    let guard = Expr::in_domain(self.variable.clone(), expr.operands[0].clone());
                    if !guards.iter().any(|known| known.mentions() == guard.mentions()) {
                        guards.push(guard);
                    }
                }
            });
        }
        guards.append(&mut self.filters);
        Expr::new(Node::Bind(binder), [self.variable, self.domain, Expr::all(guards), body])
    }

    fn quantify(self, body: Expr) -> Expr {
        match self.determiner {
            Determiner::Every => self.close(Binder::ForAll, body),
            Determiner::No => self.close(Binder::Exists, body).negated_if(true),
            _ => self.close(Binder::Exists, body),
        }
    }
}

impl Reader<'_, '_> {
    /// A negation stands inside the subject's quantifiers, and outside those of the objects.
    pub(super) fn quantified(&mut self, clause: &Clause) -> Read<Expr> {
        let is_copula = clause.base() == "be";
        let is_there = clause.subject_phrase().is_some_and(|s| s.determiner == Determiner::There);
        let objects = clause.complements.iter().filter(|part| {
            let phrase = part.value.as_ref().and_then(Expression::as_phrase);
            let is_article =
                |p: &Phrase| matches!(p.determiner, Determiner::Indefinite | Determiner::No);
            let is_held = |p: &Phrase| {
                clause.base() == "have"
                    && (self.known.shape(self.known.attribute(words_of(p))).is_some()
                        || clause.after("with").is_some())
            };
            !is_there
                && !phrase.is_some_and(|p| {
                    is_article(p) && (is_copula && part.preposition.is_empty() || is_held(p))
                })
        });
        let objects: Vec<&Expression> = objects.filter_map(|part| part.value.as_ref()).collect();
        let subject = clause.subject.iter().filter(|_| clause.verb.is_some());
        let outer = self.bind_phrases(subject.collect())?;
        let inner = self.bind_phrases(objects)?;
        let body = self.affirmed(clause)?;
        self.bound.truncate(self.bound.len() - outer.len() - inner.len());
        let body = inner.into_iter().rev().fold(body, |body, scope| scope.quantify(body));
        let body = body.negated_if(clause.verb.as_ref().is_some_and(|verb| verb.negated));
        Ok(outer.into_iter().rev().fold(body, |body, scope| scope.quantify(body)))
    }

    /// `if a person holds a book then the book …` speaks of every person and book.
    pub(super) fn conditional(&mut self, condition: &Statement, result: &Statement) -> Read<Expr> {
        let mut scopes = Vec::new();
        for clause in
            condition.clauses().into_iter().filter(|c| c.verb.as_ref().is_some_and(|v| !v.negated))
        {
            let described =
                clause.after("").filter(|_| clause.base() == "be").and_then(Expression::as_phrase);
            for phrase in clause.phrases().into_iter().rev() {
                let is_any =
                    matches!(phrase.determiner, Determiner::Indefinite | Determiner::Another);
                if is_any
                    && described != Some(phrase)
                    && matches!(self.stage, Stage::Declaration(_))
                {
                    scopes.extend(self.scope_over(phrase)?);
                }
            }
        }
        let body = Expr::op(Op::Implies, [self.fact(condition)?, self.fact(result)?]);
        self.bound.truncate(self.bound.len() - scopes.len());
        Ok(scopes.into_iter().rev().fold(body, |body, scope| scope.close(Binder::ForAll, body)))
    }

    /// Brings the quantified phrases in some expressions into scope, the outermost first.
    pub(super) fn bind_phrases(&mut self, expressions: Vec<&Expression>) -> Read<Vec<Scope>> {
        let mut scopes = Vec::new();
        for expression in expressions {
            let Some(phrase) = expression.as_phrase() else {
                scopes.extend(self.bind_phrases(expression.parts())?);
                continue;
            };
            let mut within =
                self.bind_phrases(phrase.qualifiers.iter().map(|(_, value)| value).collect())?;
            let is_quantified = match phrase.determiner {
                Determiner::Every | Determiner::Some | Determiner::No | Determiner::Another => true,
                Determiner::Indefinite => {
                    let (label, is_general) = (
                        words_of(phrase),
                        matches!(self.stage, Stage::Declaration(_)) || !self.bound.is_empty(),
                    );
                    is_general
                        || self.known.is_collection(label)
                        || self.known.is_kind(label) && !self.known.is_prior(label)
                }
                _ => false,
            };
            let is_new = is_quantified && !self.bound.iter().any(|v| v.range == phrase.range);
            let mut own = if is_new { self.scope_over(phrase)? } else { None };
            // In `no track of a route`, the route is as general as the track.
            if let (Some(own), Some(first)) = (&mut own, within.first_mut())
                && first.determiner != Determiner::Every
                && own.determiner != Determiner::Indefinite
            {
                first.determiner = own.determiner;
                if own.determiner == Determiner::No {
                    own.determiner = Determiner::Some;
                }
            }
            scopes.extend(within.into_iter().chain(own));
        }
        Ok(scopes)
    }

    /// Brings a variable for a phrase into scope, if its noun is something to range over.
    pub(super) fn scope_over(&mut self, phrase: &Phrase) -> Read<Option<Scope>> {
        let written = words_of(phrase);
        let label = self.aliases.noun(written.after_any("other").unwrap_or(written));
        if !phrase.is_all_words() || label.is_empty() {
            return Ok(None);
        }
        let time = self.time();
        let variable =
            Expr::leaf(Node::Bound(phrase.range.start, label.singular()), phrase.range.clone());
        let mut qualifiers = phrase.qualifiers.as_slice();
        let mut filters = Vec::new();
        let first =
            qualifiers.first().and_then(|(role, value)| Some((role.as_str(), value.as_phrase()?)));
        let owned = first
            .filter(|(role, _)| matches!(*role, "of" | "in" | "on" | "for"))
            .and_then(|(_, owner)| self.owned_by(owner, label, phrase));
        let domain = match (self.known.shape(label), first) {
            _ if let Some(owned) = owned => {
                qualifiers = &qualifiers[1..];
                owned
            }
            (Some(Shape::Set), _) => self.noun(label, time, &phrase.range),
            (_, Some(("in" | "on" | "of", set)))
                if self.known.is_collection(self.aliases.noun(words_of(set))) =>
            {
                qualifiers = &qualifiers[1..];
                let set = self.place(set, time)?;
                if self.shape_of(&set) == Some(Shape::Queue) {
                    Expr::op(Op::Ran, [set])
                } else {
                    set
                }
            }
            _ => {
                let is_declared = matches!(self.stage, Stage::Declaration(_))
                    && phrase.determiner == Determiner::Every;
                let Some(kind) =
                    self.known.kind_in(label).or(is_declared.then_some(label.singular()))
                else {
                    return Ok(None);
                };
                self.learn(Lesson::Kind(kind));
                let adjective = label
                    .singular()
                    .text()
                    .strip_suffix(kind.text())
                    .map(Label::new)
                    .filter(|word| !word.is_empty());
                if let Some(adjective) = adjective {
                    let word = Expr::word(adjective.text(), phrase.range.clone());
                    filters.push(self.status(variable.clone(), word, adjective, time));
                }
                Expr::leaf(Node::Kind(kind), phrase.range.clone())
            }
        };
        if phrase.determiner == Determiner::Another || written.after_any("other").is_some() {
            let the = Phrase {
                determiner: Determiner::Definite,
                ..implied(label.head().singular(), &(0..0))
            };
            let same_kind = self.bound.iter().find(|other| {
                self.kind_of(other).is_some() && self.kind_of(other) == self.kind_of(&variable)
            });
            let Some(first) = same_kind.cloned().or_else(|| self.entity(&the)) else {
                return formless(&phrase.range);
            };
            filters.push(Expr::op(Op::Neq, [variable.clone(), first]));
        }
        self.bound.push(variable.clone());
        let itself =
            Expression::Phrase(Phrase { qualifiers: Vec::new(), relative: None, ..phrase.clone() });
        for (preposition, set) in qualifiers {
            let set = set.as_phrase().filter(|set| {
                matches!(preposition.as_str(), "in" | "on")
                    && self.known.shape(words_of(set)).is_some()
            });
            let Some(set) = set else { return formless(&phrase.range) };
            let set = self.place(set, time)?;
            filters.push(self.member_of(variable.clone(), set));
        }
        if let Some(relative) = &phrase.relative {
            let mut clause = *relative.clone();
            match (&clause.subject, clause.complements.last_mut()) {
                (None, _) => clause.subject = Some(itself),
                (_, Some(Complement { value: gap @ None, .. })) => *gap = Some(itself),
                _ => clause.complements.push(Complement {
                    preposition: String::new(),
                    value: Some(itself),
                    range: phrase.range.clone(),
                }),
            }
            filters.push(self.quantified(&clause)?);
        }
        Ok(Some(Scope { variable, determiner: phrase.determiner, domain, filters }))
    }

    /// `the tracks of the route`: what the relation of that name, or between those kinds, gives.
    fn owned_by(&mut self, owner: &Phrase, things: Label, phrase: &Phrase) -> Option<Expr> {
        let owner = self.entity(owner)?;
        let relation = match self.known.shape(things) {
            Some(Shape::Relation) => things,
            _ => self.known.link_between(self.kind_of(&owner)?, things)?,
        };
        let relation = self.noun(relation, self.time(), &phrase.range);
        Some(Expr::op(Op::Image, [relation, Expr::op(Op::SetOf, [owner])]))
    }

    /// The variable that a phrase brought into scope, or refers back to.
    pub(super) fn bound_variable(&self, phrase: &Phrase) -> Option<Expr> {
        if self.bound.is_empty() {
            return None;
        }
        let written = words_of(phrase);
        let other = written.after_any("other");
        let label = self.aliases.noun(other.unwrap_or(written));
        let is_named = |variable: &&Expr| match variable.node {
            Node::Bound(_, name) => name.key == label.key || name.head().key == label.key,
            _ => false,
        };
        let own = self.bound.iter().find(|variable| variable.range == phrase.range);
        let variable = own.or(match phrase.determiner {
            Determiner::It | Determiner::They => self.bound.first(),
            Determiner::Definite if phrase.is_simple() && other.is_some() => {
                self.bound.iter().rfind(is_named)
            }
            Determiner::Definite if phrase.is_simple() && !label.is_plural() => self
                .bound
                .iter()
                .filter(|v| !self.step().text[v.range.clone()].contains("other "))
                .find(is_named),
            _ => None,
        });
        variable.cloned()
    }

    /// A change to one place, or to a function at every point that some variables reach.
    pub(super) fn for_each(
        &mut self,
        mut scopes: Vec<Scope>,
        mut place: Expr,
        value: Expr,
    ) -> Read<Expr> {
        let Some(scope) = scopes.pop() else { return Ok(Expr::new(Node::Becomes, [place, value])) };
        if !scopes.is_empty() || !place.is_op(Op::Apply) || scope.determiner != Determiner::Every {
            return formless(&scope.variable.range);
        }
        self.bound.pop();
        let (index, function) = (place.operands.remove(1), place.operands.remove(0));
        let mut updates = scope.close(Binder::Comprehension, Expr::op(Op::Tuple, [index, value]));
        updates.visit_mut(&mut |expr| {
            if let Node::Noun(noun) = &mut expr.node {
                noun.time = Time::Before;
            }
        });
        let prior = function.prior();
        Ok(Expr::new(Node::Becomes, [function, Expr::op(Op::Override, [prior, updates])]))
    }
}
