//! Noun phrases as places.

use std::ops::Range;

use gherkinz_scenario::sentence::{Determiner, Item, Number, Phrase, Word};
use gherkinz_z::Op;

use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Mention, Node, Port, Source, Time};
use crate::resolve::label::Label;
use crate::resolve::lexicon::{Lesson, Shape};

impl Reader<'_, '_> {
    pub(super) fn noun(&self, label: Label, time: Time, range: &Range<usize>) -> Expr {
        self.noun_from(Source::Written, label, time, range)
    }

    pub(super) fn noun_from(
        &self,
        source: Source,
        label: Label,
        time: Time,
        range: &Range<usize>,
    ) -> Expr {
        let mention = Mention { label: self.aliases.noun(label), time, source, port: None };
        Expr::leaf(Node::Noun(mention), range.clone())
    }

    /// A phrase that must name something: a variable, an attribute, an individual or a count.
    pub(super) fn place(&mut self, phrase: &Phrase, time: Time) -> Read<Expr> {
        if let Some(individual) = self.individual(phrase) {
            return Ok(individual);
        }
        if phrase.determiner == Determiner::It {
            let Some(thing) = self.thing.clone() else { return formless(&phrase.range) };
            let mut place = self.place(&thing, time)?;
            place.visit_mut(&mut |expr| expr.range = phrase.range.clone());
            return Ok(place);
        }
        if let Some(measured) = self.of_collection(phrase, time)? {
            return Ok(measured);
        }
        let is_linked = words_of(phrase).is_plural()
            && self.known.is_kind(words_of(phrase))
            && !phrase.qualifiers.is_empty();
        if is_linked
            && self.known.shape(words_of(phrase)).is_none()
            && let Some(linked) = self.attempt(|reader| reader.members(phrase, time))?
        {
            return Ok(linked);
        }
        let mut indices = Vec::new();
        let label = self.flatten(phrase, &mut indices)?;
        if label.is_empty() || phrase.determiner == Determiner::No {
            return formless(&phrase.range);
        }
        let label = match phrase.determiner {
            Determiner::Another => Label::new("other").then(label),
            _ if indices.is_empty() && self.known.is_kind(label) => self.known.singled_out(label),
            _ => label,
        };
        // The size of a basket is the number of what it holds.
        let held = self.known.holdings(label.without("size length"));
        let label = match held[..] {
            [only] if only.is_plural() && label.head().is_among("size length") => only,
            _ => label,
        };
        let label = if indices.is_empty() { label } else { self.known.attribute(label) };
        let noun = self.timed_noun(label, time, &phrase.range);
        Ok(self.indexed(noun, indices))
    }

    /// Heeds `previous`, `new`, `input` and `output` in front of a noun.
    fn timed_noun(&self, label: Label, time: Time, range: &Range<usize>) -> Expr {
        let rest = |firsts| {
            let rest = label.after_any(firsts).filter(|_| !self.known.is_prior(label));
            rest.filter(|rest| self.known.knows(self.aliases.noun(*rest)))
        };
        let (label, time, port) = if let Some(rest) = rest("input") {
            (rest, Time::Before, Some(Port::Input))
        } else if self.time() == Time::Before {
            (label, time, None)
        } else if let Some(rest) = rest("output") {
            (rest, Time::After, Some(Port::Output))
        } else if let Some(rest) = rest("new updated resulting final") {
            (rest, Time::After, None)
        } else if let Some(rest) = rest("previous old original initial") {
            (rest, Time::Before, None)
        } else {
            (label, time, None)
        };
        let mention =
            Mention { label: self.aliases.noun(label), time, source: Source::Written, port };
        Expr::leaf(Node::Noun(mention), range.clone())
    }

    /// A function at a point, or what a relation gives for it.
    pub(super) fn indexed(&mut self, noun: Expr, mut indices: Vec<Expr>) -> Expr {
        let Some(label) = noun.as_noun().map(|noun| noun.label).filter(|_| !indices.is_empty())
        else {
            return noun;
        };
        if let [index] = &indices[..]
            && let Some(kind) = self.kind_of(index)
        {
            self.learn(Lesson::Attribute(kind, label));
        }
        let index =
            if indices.len() == 1 { indices.remove(0) } else { Expr::op(Op::Tuple, indices) };
        if self.known.shape(label) == Some(Shape::Relation) {
            self.learn(Lesson::Shaped(label, Shape::Relation));
            return Expr::op(Op::Image, [noun, Expr::op(Op::SetOf, [index])]);
        }
        self.learn(Lesson::Shaped(label, Shape::Function));
        Expr::op(Op::Apply, [noun, index])
    }

    /// All the words of a phrase as one name, with the individuals in it set aside.
    pub(super) fn flatten(&mut self, phrase: &Phrase, indices: &mut Vec<Expr>) -> Read<Label> {
        if phrase.relative.is_some() {
            return formless(&phrase.range);
        }
        let (owner, mut label) = self.split_owner(phrase)?;
        indices.extend(owner);
        if phrase.determiner == Determiner::Theirs
            && let Some(person) = self.person.clone()
        {
            indices.extend(self.individual_at(&person, &phrase.range));
        }
        if phrase.determiner == Determiner::Its {
            match (self.bound.first().cloned(), self.thing.clone()) {
                (Some(variable), _) => indices.push(variable),
                (None, Some(thing)) => indices.extend(self.individual_at(&thing, &phrase.range)),
                (None, None) => {}
            }
        }
        for (preposition, value) in &phrase.qualifiers {
            let Some(qualifier) = value.as_phrase() else { return formless(&value.range()) };
            if let Some(index) = self.index(qualifier)? {
                indices.push(index);
            } else if self.known.is_collection(words_of(qualifier)) && !indices.is_empty() {
                return formless(&qualifier.range);
            } else if !self.is_nobody(qualifier) {
                let words = self.flatten(qualifier, indices)?;
                let words = if words.words().count() > 1 && words.head().is_among("left remaining")
                {
                    words.without("left remaining")
                } else {
                    words
                };
                label = match preposition.as_str() {
                    "of" if label.is_among("number count amount quantity") && words.is_plural() => {
                        words
                    }
                    "of" => words.then(label),
                    "in" | "on" | "at" | "inside" if qualifier.determiner != Determiner::Bare => {
                        words.then(label)
                    }
                    _ => label.then(Label::new(preposition)).then(words),
                };
            }
        }
        Ok(label)
    }

    /// What a qualifier picks out, if it is an individual or leads to one.
    fn index(&mut self, qualifier: &Phrase) -> Read<Option<Expr>> {
        if let Some(thing) = self.entity(qualifier) {
            return Ok(Some(thing));
        }
        let head = words_of(qualifier);
        let leads_to_one = !qualifier.qualifiers.is_empty()
            && (self.known.shape(head) == Some(Shape::Function)
                || head.is_among("first last head"));
        leads_to_one.then(|| self.place(qualifier, Time::Before)).transpose()
    }

    /// `the number of S`, `the first of Q`.
    fn of_collection(&mut self, phrase: &Phrase, time: Time) -> Read<Option<Expr>> {
        let head = words_of(phrase);
        let first = head.words().next().unwrap_or_default();
        let op = match first {
            "number" | "count" | "size" | "length" => Op::Card,
            "first" | "head" | "front" => Op::Head,
            "last" => Op::Last,
            _ => return Ok(None),
        };
        let Some(((preposition, whole), rest)) = phrase.qualifiers.split_first() else {
            return Ok(None);
        };
        let Some(whole) = whole.as_phrase().filter(|_| matches!(preposition.as_str(), "of" | "in"))
        else {
            return Ok(None);
        };
        let mut whole = whole.clone();
        whole.qualifiers.extend_from_slice(rest);
        let collection = if op == Op::Card {
            self.attempt(|reader| reader.members(&whole, time))?.map(with_repeats)
        } else if head.is(first) || self.known.is_collection(words_of(&whole)) {
            let queue = self.place(&whole, time)?;
            self.shape_as(&queue, Shape::Queue);
            Some(queue)
        } else {
            None
        };
        Ok(collection
            .map(|collection| Expr { range: phrase.range.clone(), ..Expr::op(op, [collection]) }))
    }

    pub(super) fn shape_as(&mut self, place: &Expr, shape: Shape) {
        if let Some(noun) = place.as_noun() {
            self.learn(Lesson::Shaped(noun.label, shape));
        } else if let Some(noun) = place.place_noun() {
            self.learn(Lesson::Shaped(noun.label, Shape::Relation));
        }
    }

    pub(super) fn shape_of(&self, place: &Expr) -> Option<Shape> {
        match place.node {
            Node::Noun(noun) => self.known.shape(noun.label),
            Node::Op(Op::Image) => Some(Shape::Set),
            _ => None,
        }
    }
}

pub(super) fn number_leaf(number: &Number) -> Expr {
    Expr::leaf(Node::Number(number.clone()), number.range.clone())
}

/// A phrase of plain words that the step implies, standing where `range` does.
pub(super) fn implied(label: Label, range: &Range<usize>) -> Phrase {
    let word = Item::Word(Word { text: label.text().to_owned(), range: range.clone() });
    Phrase {
        determiner: Determiner::Definite,
        items: vec![word],
        range: range.clone(),
        ..Phrase::default()
    }
}

/// A queue is as long as its places, even if someone stands in it twice.
pub(super) fn with_repeats(mut members: Expr) -> Expr {
    if members.is_op(Op::Ran) { members.operands.remove(0) } else { members }
}
