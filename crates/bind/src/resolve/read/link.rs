//! Verbs between individuals: `"Ada" owns account "A"`.

use gherkinz_scenario::english::{is_among, third_person};
use gherkinz_scenario::sentence::{Clause, Complement, Expression, Item, Phrase, Verb};
use gherkinz_z::{Binder, Op};

use super::count::Count;
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Source};
use crate::resolve::label::Label;
use crate::resolve::lexicon::{Lesson, Shape};

impl Reader<'_, '_> {
    pub(super) fn link(&mut self, clause: &Clause, verb: &Verb) -> Read<Expr> {
        let subject =
            clause.subject_phrase().filter(|_| verb.base != "be" || clause.complements.len() == 2);
        let Some(subject) = subject else { return formless(&clause.range) };
        if verb.base == "exist" {
            return match clause.complements[..] {
                [] => self.exists(subject),
                _ => {
                    self.thing_with(None, &Expression::Phrase(subject.clone()), &clause.complements)
                }
            };
        }

        let (label, object) = match &clause.complements[..] {
            [only] if verb.passive && only.preposition != "by" => {
                (Label::of([&verb.written, &only.preposition]), only)
            }
            [only] => {
                let verb = self.aliases.verb(Label::new(&verb.base));
                let role = if only.preposition == "by" { "" } else { &only.preposition };
                (Label::of([&third_person(verb.text()), role]), only)
            }
            [word, last]
                if (verb.base == "be" || verb.base == "have" && is_right_over(last))
                    && word.preposition.is_empty()
                    && !last.preposition.is_empty() =>
            {
                let Some(word) = word
                    .value
                    .as_ref()
                    .and_then(Expression::as_phrase)
                    .filter(|w| w.is_all_words())
                else {
                    return formless(&word.range);
                };
                (words_of(word).then(Label::new(&last.preposition)), last)
            }
            _ => return formless(&clause.range),
        };
        let is_reversed = verb.passive && object.preposition == "by";
        let Some(object) = &object.value else { return formless(&object.range) };
        let is_relation = self.known.shape(label) == Some(Shape::Relation);
        let is_said =
            is_among(&verb.base, "see show display say return receive get") && !is_relation;
        let Some(left) = self.linked(subject, object).filter(|_| !is_said) else {
            return formless(&subject.range);
        };
        let relation = self.noun_from(Source::Verb, label, self.time(), &verb.range);
        let pair = |right: Expr| {
            let sides = if is_reversed { [right, left.clone()] } else { [left.clone(), right] };
            Expr::op(Op::In, [Expr::op(Op::Tuple, sides), relation.clone()])
        };
        self.learn(Lesson::Shaped(label, Shape::Relation));
        if let Some(count) = Count::of(object)
            .filter(|_| object.as_phrase().is_none_or(|p| self.bound_variable(p).is_none()))
        {
            let is_counted =
                is_relation || self.known.is_kind(words_of(&count.things)) && verb.base != "have";
            let Some(scope) = self.scope_over(&count.things)?.filter(|_| is_counted) else {
                return formless(&object.range());
            };
            let variable = scope.variable.clone();
            let related = if scope.is_whole_kind() && !is_reversed {
                Expr::op(Op::Image, [relation.clone(), Expr::op(Op::SetOf, [left.clone()])])
            } else {
                scope.filtered(pair(variable.clone())).close(Binder::Comprehension, variable)
            };
            self.bound.pop();
            return self.related(Expr::op(Op::Card, [related]), &count.amount);
        }
        let objects = object.listed();
        let each = objects.iter().map(|one| {
            let phrase = one.as_phrase().filter(|one| {
                verb.base != "have"
                    || clause.complements.len() == 2
                    || self.known.shape(self.known.attribute(words_of(one)))
                        != Some(Shape::Function)
                        && (one.items.len() == 1 || self.known.is_kind(words_of(one)))
            });
            match phrase.and_then(|one| self.entity(one).or_else(|| self.capitalised(one))) {
                Some(right) => {
                    if let (Some(one), Some(other)) = (self.kind_of(&left), self.kind_of(&right)) {
                        let (from, to) = if is_reversed { (other, one) } else { (one, other) };
                        self.learn(Lesson::Links(label, from, to));
                    }
                    Ok(pair(right).negated_if(verb.negated))
                }
                None => formless(&one.range()),
            }
        });
        Ok(Expr::all(each.collect::<Read<_>>()?).negated_if(verb.negated))
    }

    /// A clause in which each `in S` describes the phrase that is about the members of `S`.
    pub(super) fn with_sets_attached(&self, clause: &Clause) -> Clause {
        let mut clause = clause.clone();
        if let Some(Expression::Phrase(subject)) = &mut clause.subject
            && let [.., (_, owner), (preposition, set)] = &mut subject.qualifiers[..]
            && self.attach_set(owner, preposition, set)
        {
            subject.qualifiers.pop();
        }
        for at in (1..clause.complements.len())
            .rev()
            .filter(|_| clause.verb.as_ref().is_some_and(|verb| verb.base != "be"))
        {
            if let [object, Complement { preposition, value: Some(set), .. }] =
                &mut clause.complements[at - 1..=at]
                && object
                    .value
                    .as_mut()
                    .is_some_and(|object| self.attach_set(object, preposition, set))
            {
                clause.complements.remove(at);
            }
        }
        clause
    }

    fn attach_set(&self, object: &mut Expression, preposition: &str, set: &Expression) -> bool {
        let name = set
            .as_phrase()
            .map(words_of)
            .filter(|name| preposition == "in" && self.known.is_collection(*name));
        let phrase = name.and_then(|name| phrase_of_kind(object, self.known.member_kind(name)?));
        phrase.map(|phrase| phrase.qualifiers.push((preposition.to_owned(), set.clone()))).is_some()
    }

    /// The subject of a link, which may be a bare name if the object is surely an individual.
    fn linked(&mut self, subject: &Phrase, object: &Expression) -> Option<Expr> {
        let is_sure = object.as_phrase().is_some_and(|object| {
            self.known.is_kind(words_of(object)) && object.quoted().next().is_some()
        });
        self.entity(subject).or_else(|| self.capitalised(subject).filter(|_| is_sure))
    }

    fn capitalised(&mut self, phrase: &Phrase) -> Option<Expr> {
        let [name] = &phrase.items[..] else { return None };
        let mut name = self.is_nobody(phrase).then(|| self.value_of(name, None))?;
        self.individualise(&mut name);
        Some(name)
    }

    /// `"Ada" has an account "A" with …` says first that she has it.
    pub(super) fn owned(&mut self, holder: &Phrase, thing: &Phrase) -> Read<Expr> {
        let (Some(holder), Some(thing)) = (self.individual(holder), self.individual(thing)) else {
            return formless(&thing.range);
        };
        let label = Label::new("has");
        self.learn(Lesson::Shaped(label, Shape::Relation));
        let relation = self.noun_from(Source::Verb, label, self.time(), &thing.range);
        Ok(Expr::op(Op::In, [Expr::op(Op::Tuple, [holder, thing]), relation]))
    }

    /// `account "A" exists`: it is among the accounts, or else has their attribute.
    pub(super) fn exists(&mut self, subject: &Phrase) -> Read<Expr> {
        let thing = self.entity(subject);
        let Some((kind, thing)) = thing.and_then(|thing| Some((self.kind_of(&thing)?, thing)))
        else {
            return formless(&subject.range);
        };
        let is_listed = self.known.is_collection(kind) && self.known.member_kind(kind).is_some();
        let attribute = self
            .known
            .attribute_of(kind)
            .filter(|one| self.known.shape(*one) == Some(Shape::Function));
        if let Some(attribute) = attribute.filter(|_| !is_listed) {
            let function = self.noun(attribute, self.time(), &subject.range);
            return Ok(Expr::in_domain(thing, function));
        }
        let set = self.noun(kind.plural(), self.time(), &subject.range);
        Ok(self.member_of(thing, set))
    }
}

/// The end of `has access to zone "Z1"`.
fn is_right_over(part: &Complement) -> bool {
    let thing = part.value.as_ref().and_then(Expression::as_phrase);
    is_among(&part.preposition, "to for over")
        && thing
            .is_some_and(|thing| matches!(thing.items[..], [Item::Word(_), .., Item::Quoted(_)]))
}

/// The phrase in an object that is about things of a kind: the `route` of `a track of a route`.
fn phrase_of_kind(object: &mut Expression, kind: Label) -> Option<&mut Phrase> {
    let phrase = object.last_phrase_mut().filter(|phrase| phrase.quoted().next().is_none())?;
    if words_of(phrase).head().key == kind.head().key {
        return Some(phrase);
    }
    phrase_of_kind(&mut phrase.qualifiers.last_mut()?.1, kind)
}
