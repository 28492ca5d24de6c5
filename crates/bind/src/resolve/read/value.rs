//! `X is …`: values, negations, comparisons, choices and membership.

use gherkinz_scenario::english::is_among;
use gherkinz_scenario::sentence::{
    Clause, Comparison, Complement, Determiner, Expression, Operator, Phrase, Problem, Verb,
};
use gherkinz_z::Op;

use super::count::Count;
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Node, Time};
use crate::resolve::label::Label;
use crate::resolve::lexicon::Shape;

impl Reader<'_, '_> {
    pub(super) fn copula(&mut self, clause: &Clause, verb: &Verb) -> Read<Expr> {
        let Some(subject) = &clause.subject else { return formless(&clause.range) };
        let time = if is_among(&verb.written, "was were") { Time::Before } else { self.time() };
        if let Some(idiom) = self.attempt(|reader| reader.idiom(clause, verb, time))? {
            return Ok(idiom);
        }
        let Some(complements) = self.as_if_after_be(clause, verb) else {
            if !verb.passive && !self.has_happened(clause, verb) {
                return formless(&verb.range);
            }
            let words = verb.range.end.saturating_sub(verb.written.len())..clause.range.end;
            return self.described(subject, words, verb, time);
        };
        let Expression::List(subjects) = subject else {
            return self.predicate(subject, &complements, verb, time);
        };
        // A negation applies to each subject, and the clause's own is undone here.
        let each = subjects
            .iter()
            .map(|one| Ok(self.predicate(one, &complements, verb, time)?.negated_if(verb.negated)));
        Ok(Expr::all(each.collect::<Read<_>>()?).negated_if(verb.negated))
    }

    fn predicate(
        &mut self,
        subject: &Expression,
        complements: &[Complement],
        verb: &Verb,
        time: Time,
    ) -> Read<Expr> {
        let Some((first, rest)) = complements.split_first() else { return formless(&verb.range) };
        let whole = first.range.start..rest.last().unwrap_or(first).range.end;
        let Some(value) = &first.value else { return self.described(subject, whole, verb, time) };
        if let (Some(word), Some(subject), []) =
            (self.state_word(first)?, subject.as_phrase(), rest)
        {
            return self.said_of(subject, word, None, time);
        }
        if !first.preposition.is_empty() {
            if let Some(located) =
                self.attempt(|reader| reader.located(subject, first, rest, time))?
            {
                return Ok(located);
            }
            return self.described(subject, whole, verb, time);
        }
        if rest.is_empty()
            && let Some(extent) = self.attempt(|reader| reader.extent(subject, value, time))?
        {
            return Ok(extent);
        }
        if let Some(phrase) = value.as_phrase().filter(|p| p.is_all_words()) {
            if let Some(member) =
                self.attempt(|reader| reader.one_of_the(subject, phrase, rest, time))?
            {
                return Ok(member);
            }
            if let Some(more) =
                self.attempt(|reader| reader.described_further(subject, first, rest, verb, time))?
            {
                return Ok(more);
            }
            if rest.is_empty()
                && let Some(aspect) = self.attempt(|reader| reader.aspect(subject, phrase, time))?
            {
                return Ok(aspect);
            }
            let is_word = phrase.qualifiers.is_empty()
                && matches!(phrase.determiner, Determiner::Bare | Determiner::Indefinite);
            let is_thing =
                subject.as_phrase().is_some_and(|s| self.is_nobody(s) || self.entity(s).is_some());
            if is_word
                && (is_thing || !rest.is_empty())
                && !self.known.is_individual(words_of(phrase).key)
            {
                return self.described(subject, whole, verb, time);
            }
        }
        let (subject, values) = shared_out(subject, value, rest)?;
        let place = self.subject_place(&subject, time)?;
        Ok(Expr::all(
            values.iter().map(|value| self.related(place.clone(), value)).collect::<Read<_>>()?,
        ))
    }

    /// `is a member with 200 points`, `has been idle for 5 minutes`.
    fn described_further(
        &mut self,
        subject: &Expression,
        first: &Complement,
        rest: &[Complement],
        verb: &Verb,
        time: Time,
    ) -> Read<Expr> {
        let (Some(holder), Some((more, others)), false) =
            (subject.as_phrase(), rest.split_first(), verb.negated)
        else {
            return formless(&first.range);
        };
        let (Some(count), Some(said)) = (
            more.value.as_ref().and_then(Count::of),
            first.value.as_ref().and_then(Expression::as_phrase),
        ) else {
            return formless(&more.range);
        };
        match more.preposition.as_str() {
            "with" if said.determiner == Determiner::Indefinite => Ok(Expr::all(vec![
                self.predicate(subject, std::slice::from_ref(first), verb, time)?,
                self.counted(Some(holder), count, others)?,
            ])),
            "for" if verb.past && count.things.items.is_empty() && others.is_empty() => {
                let duration =
                    self.aspect_of(holder, words_of(said).then(Label::new("time")).text(), time)?;
                self.related(duration, &count.amount)
            }
            _ => formless(&more.range),
        }
    }

    fn subject_place(&mut self, subject: &Expression, time: Time) -> Read<Expr> {
        let Some(phrase) = subject.as_phrase() else {
            let mut sum = self.quantity(subject)?;
            let text = &self.step().text;
            sum.visit_mut(&mut |expr| {
                let is_plain =
                    !text.get(expr.range.clone()).is_some_and(|noun| noun.contains("previous"));
                if let (Node::Noun(noun), true) = (&mut expr.node, is_plain) {
                    noun.time = time;
                }
            });
            return Ok(sum);
        };
        self.place(phrase, time)
    }

    /// A place and what it is said to be.
    pub(super) fn related(&mut self, place: Expr, value: &Expression) -> Read<Expr> {
        let shape = self.shape_of(&place);
        Ok(match value {
            Expression::Compared(Comparison::Equal, inner) => self.related(place, inner)?,
            Expression::Compared(Comparison::Unequal, inner) => {
                self.related(place, inner)?.negated_if(true)
            }
            Expression::Compared(Comparison::Subset, whole) => {
                self.shape_as(&place, Shape::Set);
                Expr::op(Op::SubsetEq, [place, self.set_of(whole, self.time())?])
            }
            Expression::Compared(way, bound) => {
                Expr::op(comparison(*way), [place, self.quantity(bound)?])
            }
            Expression::Between(low, high) => Expr::op(
                Op::And,
                [
                    Expr::op(Op::Ge, [place.clone(), self.quantity(low)?]),
                    Expr::op(Op::Le, [place, self.quantity(high)?]),
                ],
            ),
            Expression::Choice(choices) => {
                if let [only] = &choices[..]
                    && let Some(set) = self.attempt(|reader| reader.known_set(only))?
                {
                    return Ok(self.member_of(place, set));
                }
                let choices: Read<Vec<Expr>> =
                    choices.iter().map(|one| self.value_for(&place, one)).collect();
                Expr::op(Op::In, [place, Expr::op(Op::SetOf, choices?)])
            }
            Expression::List(parts) if shape.is_none() && parts.iter().all(is_adjective) => {
                let each = parts.iter().map(|part| self.related(place.clone(), part));
                Expr::all(each.collect::<Read<_>>()?)
            }
            Expression::List(parts) => {
                let members: Vec<Expr> =
                    parts.iter().map(|part| self.element(part)).collect::<Read<_>>()?;
                if self.is_ordered(&place, &members) {
                    self.shape_as(&place, Shape::Queue);
                }
                self.whole(place, members)
            }
            Expression::Phrase(phrase)
                if matches!(shape, Some(Shape::Set | Shape::Queue)) && !phrase.is_all_words() =>
            {
                let member = self.element(value)?;
                self.whole(place, vec![member])
            }
            Expression::Phrase(phrase)
                if phrase.is_simple()
                    && words_of(phrase).is_among("empty full")
                    && shape.is_none() =>
            {
                self.filled(place, phrase)?
            }
            Expression::Phrase(sign)
                if sign.is_simple()
                    && words_of(sign).is_among("positive negative")
                    && place.place_noun().is_some_and(|noun| self.known.is_numeric(noun.label)) =>
            {
                let way = if words_of(sign).is("positive") { Op::Gt } else { Op::Lt };
                Expr::op(way, [place, Expr::word("none", sign.range.clone())])
            }
            Expression::Phrase(_) | Expression::Arithmetic(..) | Expression::Rounded(..) => {
                let value = self.value_for(&place, value)?;
                if place.is_literal() {
                    Expr::equal(value.at(self.time()), place)
                } else {
                    Expr::equal(place, value)
                }
            }
        })
    }

    /// `the basket is empty` speaks of what the basket holds, and `full` of its capacity too.
    pub(super) fn filled(&mut self, place: Expr, word: &Phrase) -> Read<Expr> {
        let is_full = words_of(word).is("full");
        let held = place.as_noun().map(|noun| (noun, self.known.holdings(noun.label)));
        let Some((holder, held)) = held.filter(|(_, held)| !held.is_empty()) else {
            return Ok(Expr::equal(place, self.word_in(word)?));
        };
        let capacity = holder.label.then(Label::new("capacity"));
        let level = match (is_full, &held[..]) {
            (false, _) => Expr::word("none", word.range.clone()),
            (true, [_]) if self.known.knows(capacity) => {
                self.noun(capacity, Time::Before, &word.range)
            }
            (true, _) => {
                let message =
                    format!("no step says how much the {} holds when it is full", holder.label);
                return Err(Problem::new(message, word.range.clone())
                    .hint(format!("add `Given the {capacity} is 10` to the Background")));
            }
        };
        let each = held
            .iter()
            .map(|noun| Expr::equal(self.noun(*noun, holder.time, &place.range), level.clone()));
        Ok(Expr::all(each.collect()))
    }
}

/// Gives what follows a value to the value or to the subject: `27 on the screen`,
/// `1 more than the fee`, `at least 1 and at most 5`.
fn shared_out(
    subject: &Expression,
    value: &Expression,
    rest: &[Complement],
) -> Read<(Expression, Vec<Expression>)> {
    use Expression::{Arithmetic, Compared, Phrase};
    let (mut subject, mut values, mut last) = (subject.clone(), Vec::new(), value.clone());
    for Complement { preposition, value, range } in rest {
        let Some(next) = value else { return formless(range) };
        let qualifier = (preposition.clone(), next.clone());
        match (&mut subject, &mut last, next) {
            (_, Phrase(_), Compared(Comparison::More, base)) => {
                last = Arithmetic(Operator::Plus, base.clone(), Box::new(last))
            }
            (_, Phrase(_), Compared(Comparison::Less, base)) => {
                last = Arithmetic(Operator::Minus, base.clone(), Box::new(last))
            }
            (_, Compared(..), Compared(..)) => {
                values.push(std::mem::replace(&mut last, next.clone()))
            }
            (_, Phrase(noun), _) if noun.is_all_words() => noun.qualifiers.push(qualifier),
            (Phrase(noun), Phrase(_), _) if is_among(preposition, "in on at for") => {
                noun.qualifiers.push(qualifier)
            }
            _ => return formless(range),
        }
    }
    values.push(last);
    Ok((subject, values))
}

pub(super) fn comparison(way: Comparison) -> Op {
    match way {
        Comparison::Equal => Op::Eq,
        Comparison::Unequal => Op::Neq,
        Comparison::Less => Op::Lt,
        Comparison::AtMost => Op::Le,
        Comparison::More => Op::Gt,
        Comparison::AtLeast => Op::Ge,
        Comparison::Subset => Op::SubsetEq,
    }
}

pub(super) fn is_adjective(expression: &Expression) -> bool {
    expression.as_phrase().is_some_and(|phrase| {
        phrase.determiner == Determiner::Bare
            && phrase.is_all_words()
            && phrase.words().all(|word| word.text.starts_with(char::is_lowercase))
    })
}
