//! Noun phrases as places, and expressions as values.

use std::ops::Range;

use gherkinz_scenario::sentence::{
    Determiner, Expression, Item, Number, Operator, Phrase, Problem, Word,
};
use gherkinz_z::Op;

use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Mention, Node, Port, Source, Time, Value};
use crate::resolve::label::Label;
use crate::resolve::lexicon::{Lesson, Shape};

/// After a number these make it a difference, so they cannot be passed over as its unit.
const COMPARATIVES: &str = "more less fewer higher lower greater extra times off longer shorter \
    earlier later ago each hundred thousand million billion k dozen";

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

    /// An expression in which every word is a noun.
    pub(super) fn quantity(&mut self, expression: &Expression) -> Read<Expr> {
        match expression {
            Expression::Phrase(phrase) => match self.number_in(phrase)? {
                Some(number) => Ok(number),
                None if words_of(phrase).is_among("half third quarter") => formless(&phrase.range),
                None if words_of(phrase).is_among("none nothing") => Ok(self.word_in(phrase)?),
                None => self.place(phrase, Time::Before),
            },
            Expression::Arithmetic(operator, left, right) => {
                let operands = [self.quantity(left)?, self.quantity(right)?];
                Ok(match operator {
                    Operator::Plus => Expr::op(Op::Add, operands),
                    Operator::Minus => Expr::op(Op::Sub, operands),
                    Operator::Modulo => Expr::op(Op::Mod, operands),
                    Operator::Times => Expr::new(Node::Scaled(Op::Mul, None), operands),
                    Operator::Divide => Expr::new(Node::Scaled(Op::Div, None), operands),
                    Operator::Smaller => Expr::op(Op::Min, [Expr::op(Op::SetOf, operands)]),
                    Operator::Larger => Expr::op(Op::Max, [Expr::op(Op::SetOf, operands)]),
                })
            }
            Expression::Rounded(way, inner) => {
                let mut rounded = self.quantity(inner)?;
                rounded.visit_mut(&mut |expr| {
                    if let Node::Scaled(_, rounding @ None) = &mut expr.node {
                        *rounding = Some(*way);
                    }
                });
                Ok(rounded)
            }
            Expression::List(_)
            | Expression::Choice(_)
            | Expression::Compared(..)
            | Expression::Between(..) => formless(&expression.range()),
        }
    }

    /// `20`, `5 seats`, `10% of the price`.
    fn number_in(&mut self, phrase: &Phrase) -> Read<Option<Expr>> {
        let Some(Item::Number(number)) = phrase.items.first() else { return Ok(None) };
        let counted = words_of(phrase);
        let is_plain = phrase.words().count() + 1 == phrase.items.len()
            && phrase.relative.is_none()
            && counted.without(COMPARATIVES) == counted;
        match &phrase.qualifiers[..] {
            [] if is_plain => Ok(Some(number_leaf(number))),
            [(of, whole), rest @ ..]
                if of == "of" && number.is_percent() && phrase.items.len() == 1 =>
            {
                let mut whole = whole.clone();
                if let Expression::Phrase(whole) = &mut whole {
                    whole.qualifiers.extend_from_slice(rest);
                }
                let operands = [self.quantity(&whole)?, number_leaf(number)];
                Ok(Some(Expr::new(Node::Scaled(Op::Mul, None), operands)))
            }
            _ => formless(&phrase.range),
        }
    }

    /// What a place is said to be: a number, a word, or another noun.
    pub(super) fn value_for(&mut self, place: &Expr, expression: &Expression) -> Read<Expr> {
        let Some(phrase) = expression.as_phrase() else { return self.quantity(expression) };
        if let Some(number) = self.number_in(phrase)? {
            return Ok(number);
        }
        let noun = place.place_noun().map(|noun| noun.label);
        if let Some(value) = self.bound_variable(phrase).or_else(|| self.named_value(phrase)) {
            return Ok(value);
        }
        let label = self.aliases.noun(words_of(phrase));
        let is_number = noun.is_none_or(|noun| self.known.is_numeric(noun));
        let is_noun = match phrase.determiner {
            Determiner::Bare => {
                is_number && self.known.is_numeric(label) && noun.is_none_or(|n| n.key != label.key)
            }
            Determiner::Indefinite | Determiner::No => false,
            _ => {
                is_number
                    || self.known.knows(label)
                    || self.known.kind_in(label).is_some()
                    || self.names_an_object(label)
                    || !phrase.qualifiers.is_empty() && label.is_among("first last head number")
            }
        };
        if is_noun { self.place(phrase, Time::Before) } else { self.word_in(phrase) }
    }

    /// Whether the last call has it as an object, as `picks a colour` has `the colour`.
    fn names_an_object(&self, label: Label) -> bool {
        let actions = self.plot.calls.last().and_then(|turn| turn.action.as_ref()).into_iter();
        actions.flat_map(|action| &action.objects).any(|(_, object)| object.key == label.key)
    }

    /// A phrase as one word.
    pub(super) fn word_in(&mut self, phrase: &Phrase) -> Read<Expr> {
        if let Some(value) = self.named_value(phrase) {
            return Ok(value);
        }
        match &phrase.items[..] {
            [Item::Word(word)] if phrase.is_simple() && phrase.determiner != Determiner::No => {
                Ok(Expr::word(&word.text, word.range.clone()))
            }
            _ => self.word_over(phrase.range.clone()),
        }
    }

    /// A part of the step as one word: `in credit`.
    pub(super) fn word_over(&self, range: Range<usize>) -> Read<Expr> {
        let within = |part: &Range<usize>| range.contains(&part.start);
        let words: Vec<&Word> = self.sentence().gist.iter().filter(|w| within(&w.range)).collect();
        if let Some(number) = self.sentence().quantities.iter().find(|part| within(part)) {
            return Err(Problem::formless(number.clone()));
        }
        let (Some(first), Some(last)) = (words.first(), words.last()) else {
            return formless(&range);
        };
        let negations = self.sentence().negations.iter().filter(|part| within(part)).map(|_| "no");
        let text: Vec<&str> =
            negations.chain(words.iter().map(|word| word.text.as_str())).collect();
        Ok(Expr::leaf(Node::Word(Value::word(&text.join(" "))), first.range.start..last.range.end))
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
