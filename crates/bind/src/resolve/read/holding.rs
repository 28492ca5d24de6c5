//! Numbers that something has: `the basket has 8 cucumbers`, `an account with a balance of 200`.

use gherkinz_scenario::english::is_among;
use gherkinz_scenario::sentence::{Clause, Complement, Determiner, Expression, Item, Phrase};
use gherkinz_z::Op;

use super::count::Count;
use super::individual::ACTORS;
use super::phrase::{implied, with_repeats};
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::Expr;
use crate::resolve::label::Label;
use crate::resolve::lexicon::{Lesson, Shape};
use crate::resolve::plot::Stage;

/// Words after a count that do not change what is counted.
pub(super) const LEFT: &str = "left remaining";
/// Nouns for what is said of a thing, which are no things themselves.
const ATTRIBUTES: &str = "name title id code status state type role password email address colour color value message text description";

impl Reader<'_, '_> {
    pub(super) fn holding(&mut self, holder: Option<&Phrase>, clause: &Clause) -> Read<Expr> {
        match clause.complements.split_first() {
            Some((Complement { preposition, value: Some(thing), .. }, rest))
                if preposition.is_empty() =>
            {
                self.thing_with(holder, thing, rest)
            }
            _ => formless(&clause.range),
        }
    }

    /// What a holder has, or a fragment names, with the phrases that follow it.
    pub(super) fn thing_with(
        &mut self,
        holder: Option<&Phrase>,
        thing: &Expression,
        rest: &[Complement],
    ) -> Read<Expr> {
        if let Expression::List(things) = thing {
            let applies = |at: usize| {
                at + 1 == things.len() || rest.iter().all(|part| part.preposition != "with")
            };
            let each = things.iter().enumerate();
            let each = each.map(|(at, one)| {
                self.thing_with(holder, one, if applies(at) { rest } else { &[] })
            });
            return Ok(Expr::all(each.collect::<Read<_>>()?));
        }
        if let Some(count) = Count::of(thing) {
            return self.counted(holder, count, rest);
        }
        let Some(thing) = thing.as_phrase().filter(|thing| thing.relative.is_none()) else {
            return formless(&thing.range());
        };
        if let Some(at) =
            rest.iter().position(|part| part.preposition == "with" || part.preposition == "at")
        {
            return self.thing_having(holder, thing, &rest[..at], &rest[at..]);
        }
        if let Some(member) = self.attempt(|reader| reader.held_member(holder, thing, rest))? {
            return Ok(member);
        }
        let is_thing = thing.determiner == Determiner::Indefinite
            && rest.is_empty()
            && !words_of(thing).head().is_among(ATTRIBUTES)
            && !self.known.has_noun(words_of(thing))
            || self.known.is_kind(words_of(thing));
        if is_thing
            && rest.is_empty()
            && self.name_in(thing).is_some()
            && holder.is_none_or(|holder| self.individual(holder).is_none())
        {
            return self.exists(thing);
        }
        // `a balance of 200`, `a balance between 1 and 5`, `quantity 2`, `status "open"`.
        let mut noun = Phrase { determiner: Determiner::Definite, ..thing.clone() };
        noun.items.pop_if(|last| {
            matches!(last, Item::Word(word) if word.text == "set") && !rest.is_empty()
        });
        let mut rest = rest;
        let is_value =
            |value: &Expression| value.as_phrase().is_none_or(|value| !value.is_all_words());
        let value = if let Some((_, value)) =
            noun.qualifiers.pop_if(|(of, value)| of == "of" && is_value(value))
        {
            value
        } else if let [Complement { preposition, value: Some(value), .. }, others @ ..] = rest
            && is_among(preposition, "as to") | preposition.is_empty()
            && is_value(value)
        {
            rest = others;
            value.clone()
        } else if noun.items.len() > 1
            && (holder.is_some() || noun.numbers().next().is_some())
            && let Some(last) = noun.items.pop_if(|last| !matches!(last, Item::Word(_)))
        {
            Expression::Phrase(Phrase {
                items: vec![last],
                range: thing.range.clone(),
                ..Phrase::default()
            })
        } else if let [Item::Number(_), Item::Word(_), ..] = noun.items[..] {
            return formless(&thing.range);
        } else {
            return self.described_thing(holder, thing, rest);
        };
        let place = self.held_place(noun, holder, rest)?;
        self.related(place, &value)
    }

    /// `an account with a balance of 200`, `a book "Emma" priced at $5`.
    fn thing_having(
        &mut self,
        holder: Option<&Phrase>,
        thing: &Phrase,
        before: &[Complement],
        rest: &[Complement],
    ) -> Read<Expr> {
        let ([], [Complement { value: Some(held), preposition, range }, rest @ ..]) =
            (before, rest)
        else {
            return formless(&thing.range);
        };
        let mut thing = Phrase { determiner: Determiner::Definite, ..thing.clone() };
        let is_priced = |last: &mut Item| matches!(last, Item::Word(word) if Label::new(&word.text).is_among("priced valued"));
        let is_priced = preposition == "at" && thing.items.pop_if(is_priced).is_some();
        let mut facts = Vec::new();
        if self.name_in(&thing).is_none() {
            if let Some(plain) = words_of(&thing).after_any("new").filter(|_| thing.is_all_words())
            {
                thing.items = implied(plain, &thing.range).items;
            }
            let owner = holder.filter(|holder| self.individual(holder).is_some());
            thing
                .qualifiers
                .extend(owner.map(|owner| ("of".to_owned(), Expression::Phrase(owner.clone()))));
        } else if let Some(holder) = holder
            && let Some(link) = self.attempt(|reader| reader.owned(holder, &thing))?
        {
            facts.push(link);
        }
        facts.push(if is_priced {
            let place = self.held_place(implied(Label::new("price"), range), Some(&thing), rest)?;
            self.related(place, held)?
        } else if preposition == "with" {
            self.thing_with(Some(&thing), held, rest)?
        } else {
            return formless(range);
        });
        Ok(Expr::all(facts))
    }

    /// `a hungry cat`, `an empty basket`.
    fn described_thing(
        &mut self,
        holder: Option<&Phrase>,
        thing: &Phrase,
        rest: &[Complement],
    ) -> Read<Expr> {
        let label = words_of(thing);
        let is_plain = thing.is_simple() && rest.is_empty() && thing.is_all_words();
        if thing.is_simple()
            && thing.is_all_words()
            && let [state] = rest
            && let Some(word) = self.state_word(state)?
        {
            let thing = Phrase { determiner: Determiner::Definite, ..thing.clone() };
            return self.said_of(&thing, word, None, self.time());
        }
        let is_new = label.without("brand").after_any("new fresh empty").is_some();
        if is_plain && is_new && self.stage == Stage::Given {
            self.plot.fresh = Some(self.line);
        }
        if is_plain
            && let Some(owner) = holder.and_then(|holder| self.entity(holder))
            && self.known.shape(label) == Some(Shape::Function)
        {
            let function = self.noun(label, self.time(), &thing.range);
            return Ok(Expr::op(Op::In, [owner, Expr::op(Op::Dom, [function])]));
        }
        let is_described = |noun: &Label| {
            let noun = self.aliases.noun(*noun);
            self.known.is_described(noun)
                && (label.after_any("new").is_none() || self.known.is_prior(noun))
                && !self.known.is_numeric(noun)
                && !self.known.is_kind(noun)
                || label.after_any("empty full").is_some()
                    && (self.known.has_noun(noun) || !self.known.holdings(noun).is_empty())
        };
        let is_anyones =
            holder.is_none_or(|holder| self.is_nobody(holder) || words_of(holder).is_among(ACTORS));
        let described = label.endings().find(is_described);
        let Some(noun) =
            described.filter(|_| is_plain && is_anyones && !self.known.has_noun(label))
        else {
            return formless(&thing.range);
        };
        let adjective = Label::new(&label.text()[..label.text().len() - noun.text().len()]);
        let range = thing.words().next().map_or(thing.range.clone(), |word| word.range.clone());
        let word = Phrase { determiner: Determiner::Bare, ..implied(adjective, &range) };
        let place = self.noun(noun, self.time(), &thing.range);
        self.related(place, &Expression::Phrase(word))
    }

    /// `the shelf contains "Emma"`, `I have "milk" in my cart`.
    fn held_member(
        &mut self,
        holder: Option<&Phrase>,
        thing: &Phrase,
        rest: &[Complement],
    ) -> Read<Expr> {
        let set = match rest {
            [] => holder,
            [only] if is_among(&only.preposition, "in on") => {
                only.value.as_ref().and_then(Expression::as_phrase)
            }
            _ => None,
        };
        let Some(set) = set.filter(|set| !rest.is_empty() || !self.is_person(set)) else {
            return formless(&thing.range);
        };
        let is_named = matches!(thing.items[..], [Item::Quoted(_)]);
        let is_set = self.known.is_collection(self.aliases.noun(words_of(set)));
        if self.individual(set).is_some()
            || !(is_set || is_named && (self.stage != Stage::Then || !rest.is_empty()))
        {
            return formless(&thing.range);
        }
        let Some(member) = self.entity(thing) else { return formless(&thing.range) };
        let set = self.place(set, self.time())?;
        Ok(self.member_of(member, set))
    }

    pub(super) fn held_place(
        &mut self,
        mut noun: Phrase,
        holder: Option<&Phrase>,
        rest: &[Complement],
    ) -> Read<Expr> {
        for Complement { preposition, value, range } in rest {
            let Some(value) = value.as_ref().filter(|_| !preposition.is_empty()) else {
                return formless(range);
            };
            if !value.as_phrase().is_some_and(|place| words_of(place).is_among("stock total")) {
                noun.qualifiers.push((preposition.clone(), value.clone()));
            }
        }
        let holder = match holder {
            Some(it) if it.determiner == Determiner::It => {
                self.thing.clone().map(|thing| Phrase { range: it.range.clone(), ..thing })
            }
            holder => holder.cloned(),
        };
        noun.qualifiers.extend(holder.map(|holder| ("of".to_owned(), Expression::Phrase(holder))));
        let mut place = self.place(&noun, self.time())?;
        place.visit_mut(&mut |expr| {
            if expr.as_noun().is_some() {
                expr.range = noun.range.clone()
            }
        });
        Ok(place)
    }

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
                return Ok(Expr::op(
                    Op::In,
                    [index.clone(), Expr::op(Op::Dom, [function.clone()])],
                )
                .negated_if(true));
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
