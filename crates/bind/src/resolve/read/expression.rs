//! Expressions as values: numbers, arithmetic and words.

use std::ops::Range;

use gherkinz_scenario::sentence::{Determiner, Expression, Item, Operator, Phrase, Problem, Word};
use gherkinz_z::Op;

use super::phrase::number_leaf;
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Node, Time, Value};
use crate::resolve::label::Label;

/// After a number these make it a difference, so they cannot be passed over as its unit.
const COMPARATIVES: &str = "more less fewer higher lower greater extra times off longer shorter \
    earlier later ago each hundred thousand million billion k dozen";

impl Reader<'_, '_> {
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
