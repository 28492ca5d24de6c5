//! A number and the things that it counts.

use gherkinz_scenario::english::is_among;
use gherkinz_scenario::sentence::{Complement, Determiner, Expression, Item, Number, Phrase, Word};
use gherkinz_z::Op;

use super::phrase::{implied, with_repeats};
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::Expr;
use crate::resolve::label::Label;
use crate::resolve::lexicon::Lesson;

/// Words after a count that do not change what is counted.
pub(super) const LEFT: &str = "left remaining";

/// A number, or a bound on one, and the things that it counts.
pub(super) struct Count {
    /// Without the things.
    pub amount: Expression,
    /// Without the number.
    pub things: Phrase,
}

impl Count {
    pub fn of(expression: &Expression) -> Option<Count> {
        let boxed = |count: &Count| Box::new(count.amount.clone());
        match expression {
            Expression::Compared(way, inner) => Count::of(inner)
                .map(|count| Count { amount: Expression::Compared(*way, boxed(&count)), ..count }),
            Expression::Between(low, high) => Count::of(high).map(|count| Count {
                amount: Expression::Between(low.clone(), boxed(&count)),
                ..count
            }),
            Expression::Phrase(phrase) => {
                let zero =
                    || Item::Number(Number { range: phrase.range.clone(), ..Number::default() });
                let (number, rest) = match &phrase.items[..] {
                    [number @ Item::Number(_), rest @ ..] => (number.clone(), rest),
                    [Item::Word(word), rest @ ..]
                        if Label::new(&word.text).is_among("none nothing") =>
                    {
                        (Item::Word(Word { text: "none".to_owned(), ..word.clone() }), rest)
                    }
                    rest if phrase.determiner == Determiner::No => (zero(), rest),
                    _ => return None,
                };
                let amount = Phrase {
                    items: vec![number],
                    range: phrase.range.clone(),
                    ..Phrase::default()
                };
                let things =
                    Phrase { determiner: Determiner::Bare, items: rest.to_vec(), ..phrase.clone() };
                Some(Count { amount: Expression::Phrase(amount), things })
            }
            _ => None,
        }
    }

    pub fn number(&self) -> Option<&Number> {
        self.amount.phrases().into_iter().flat_map(Phrase::numbers).last()
    }

    /// Whether it is `no X`, which counts only things that are counted elsewhere.
    pub fn is_worded_as_none(&self) -> bool {
        self.number().is_some_and(|number| {
            number.range == self.things.range && number.digits == 0 && !self.things.items.is_empty()
        })
    }

    /// A name for a number with a unit and nothing counted.
    pub fn unit_name(&self) -> Option<Label> {
        let measure = self.number()?.measure?;
        Some(Label::new(match measure.name {
            _ if measure.is_money => "balance",
            _ if measure.milliseconds.is_some() => "time",
            _ => "level",
        }))
    }
}

impl Reader<'_, '_> {
    pub(super) fn counted(
        &mut self,
        holder: Option<&Phrase>,
        count: Count,
        rest: &[Complement],
    ) -> Read<Expr> {
        let within = rest.iter().find(|part| is_among(&part.preposition, "in on inside"));
        let within = within
            .and_then(|part| part.value.as_ref()?.as_phrase())
            .filter(|place| place.determiner != Determiner::Bare);
        let container = within.or(holder).filter(|container| !self.is_nobody(container));
        let container = container.map(|c| {
            if c.determiner == Determiner::It { self.thing.as_ref().unwrap_or(c) } else { c }
        });
        let container = container.map(|container| self.aliases.noun(words_of(container)));
        let things = words_of(&count.things).without(LEFT);
        if let Some(size) = self.attempt(|reader| reader.size_of(holder, &count, rest))? {
            return Ok(size);
        }
        let is_vague = things.is_empty() || things.is_among("money cash fund");
        let is_money = count.number().is_some_and(|n| n.measure.is_some_and(|m| m.is_money));
        let held = container.map(|container| self.known.holdings(container)).unwrap_or_default();
        let is_left =
            things.is_empty() && !words_of(&count.things).is_empty() && container.is_none();
        let measure = count.number().and_then(|number| number.measure);
        let mut alike = held.iter().filter(|noun| {
            measure.is_some()
                && self.known.measure(**noun) == measure
                && !noun.head().is_among("balance level time")
        });
        if let (true, Some(only), None) =
            (is_vague && count.things.is_simple(), alike.next(), alike.next())
        {
            let place = self.noun(*only, self.time(), &count.things.range);
            return self.related(place, &count.amount);
        }
        let name = match (count.unit_name(), &held[..]) {
            _ if is_left && !is_money && count.things.is_all_words() => {
                Some(Label::new("remaining"))
            }
            _ if !count.things.is_all_words() => None,
            _ if things.is_empty()
                && container.is_some_and(|c| c.head().is_among("balance credit total")) =>
            {
                Some(things)
            }
            (Some(unit), _)
                if things.is_empty() && (is_money || count.things.qualifiers.is_empty()) =>
            {
                Some(unit)
            }
            (None, [only]) if is_vague && only.head().is_among("balance level") => {
                Some(only.head())
            }
            _ if things.is_empty() && count.things.qualifiers.is_empty() => {
                Some(Label::new(if container.is_some() { "balance" } else { "remaining" }))
            }
            _ => Some(things),
        };
        let mut noun = count.things.clone();
        if let Some(name) = name {
            noun.items = implied(name, &noun.range).items;
        }
        let place = self.held_place(noun, holder, rest)?;
        let Some(label) = place.place_noun().map(|noun| noun.label) else {
            return formless(&count.things.range);
        };
        if count.is_worded_as_none()
            && !self.known.is_numeric(label)
            && !self.known.is_numeric(things)
            && !is_vague
        {
            if let [function, index] = &place.operands[..]
                && place.is_op(Op::Apply)
                && self.known.shape(label).is_some()
            {
                return Ok(Expr::in_domain(index.clone(), function.clone()).negated_if(true));
            }
            return formless(&count.things.range);
        }
        if let Some(container) = container.filter(|_| place.as_noun().is_some()) {
            self.learn(Lesson::Holds(container, label));
            self.lessons.extend(measure.map(|measure| Lesson::Measured(label, measure)));
        }
        self.related(place, &count.amount)
    }

    /// A count of the members of a collection.
    fn size_of(
        &mut self,
        holder: Option<&Phrase>,
        count: &Count,
        rest: &[Complement],
    ) -> Read<Expr> {
        let mut things = count.things.clone();
        if things.is_all_words() && self.known.is_collection(words_of(&things)) {
            things.items = implied(words_of(&things).plural(), &things.range).items;
        }
        for part in rest {
            let Some(value) = &part.value else { return formless(&part.range) };
            things.qualifiers.push((part.preposition.clone(), value.clone()));
        }
        if let Some(holder) = holder.filter(|holder| !self.is_nobody(holder)) {
            let is_set = self.known.is_collection(self.aliases.noun(words_of(holder)));
            things.qualifiers.push((
                if is_set { "in" } else { "of" }.to_owned(),
                Expression::Phrase(holder.clone()),
            ));
        }
        let members = with_repeats(self.members(&things, self.time())?);
        if count.is_worded_as_none() {
            return Ok(Expr::equal(members, Expr::word("none", things.range)));
        }
        self.related(Expr::op(Op::Card, [members]), &count.amount)
    }
}
