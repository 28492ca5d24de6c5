//! Numbers that something has: `the basket has 8 cucumbers`, `an account with a balance of 200`.

use gherkinz_scenario::english::{ORDINALS, is_among};
use gherkinz_scenario::sentence::{Clause, Complement, Determiner, Expression, Item, Phrase};

use super::count::Count;
use super::individual::ACTORS;
use super::phrase::implied;
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::Expr;
use crate::resolve::label::{Key, Label};
use crate::resolve::lexicon::Shape;
use crate::resolve::plot::{Stage, Turn};

/// Nouns for what is said of a thing, which are no things themselves.
const ATTRIBUTES: &str = "string word input sentence expression name title id code status state \
    type role password email address colour color value message text description";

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
            return self.things_with(holder, things, rest);
        }
        if let Some(count) = Count::of(thing) {
            return self.counted(holder, count, rest);
        }
        let Some(thing) = thing.as_phrase().filter(|thing| thing.relative.is_none()) else {
            return formless(&thing.range());
        };
        if let Some(at) = rest.iter().position(|part| is_among(&part.preposition, "with at")) {
            return self.thing_having(holder, thing, &rest[..at], &rest[at..]);
        }
        if thing.determiner == Determiner::Some
            && let Some(none) =
                Count::of(&Expression::Phrase(thing.with_determiner(Determiner::No)))
        {
            return Ok(self.counted(holder, none, rest)?.negated_if(true));
        }
        if let Some(member) = self.attempt(|reader| reader.held_member(holder, thing, rest))? {
            return Ok(member);
        }
        if rest.is_empty() && self.is_introduced(holder, thing) {
            return self.exists(thing);
        }
        match self.attribute_in(holder, thing, rest) {
            Some((noun, value, rest)) => {
                let place = self.held_place(noun, holder, rest)?;
                self.related(place, &value)
            }
            None => self.described_thing(holder, thing, rest),
        }
    }

    fn things_with(
        &mut self,
        holder: Option<&Phrase>,
        things: &[Expression],
        rest: &[Complement],
    ) -> Read<Expr> {
        let is_bare_number =
            |one: &Phrase| matches!(one.items[..], [Item::Number(_)]) && one.is_simple();
        if things[1..].iter().filter_map(Expression::as_phrase).any(is_bare_number) {
            return self.numbers_in_a_row(holder, things, rest);
        }
        // A place applies to all of them, and a `with` to the last alone.
        let shared = if rest.iter().any(|part| part.preposition == "with") { &[] } else { rest };
        let each = things.iter().enumerate().map(|(at, one)| {
            self.thing_with(holder, one, if at + 1 == things.len() { rest } else { shared })
        });
        Ok(Expr::all(each.collect::<Read<_>>()?))
    }

    /// `a task "Buy milk"` brings in an individual, where `a name "Bo"` gives a value.
    fn is_introduced(&mut self, holder: Option<&Phrase>, thing: &Phrase) -> bool {
        let kind = words_of(thing);
        let is_new_kind = thing.determiner == Determiner::Indefinite
            && !kind.head().is_among(ATTRIBUTES)
            && !self.known.has_noun(kind);
        (is_new_kind || self.known.is_kind(kind))
            && self.name_in(thing).is_some()
            && holder.is_none_or(|holder| self.individual(holder).is_none())
    }

    /// The noun, the value and what is left of `a balance of 200`, `a level set to 5`, `quantity
    /// 2`.
    fn attribute_in<'c>(
        &self,
        holder: Option<&Phrase>,
        thing: &Phrase,
        rest: &'c [Complement],
    ) -> Option<(Phrase, Expression, &'c [Complement])> {
        let mut noun = thing.with_determiner(Determiner::Definite);
        let is_value = |value: &Expression| value.as_phrase().is_none_or(|one| !one.is_all_words());
        if let Some((_, value)) =
            noun.qualifiers.pop_if(|(of, value)| of == "of" && is_value(value))
        {
            return Some((noun, value, rest));
        }
        if let [Complement { preposition, value: Some(value), .. }, rest @ ..] = rest
            && matches!(preposition.as_str(), "" | "as" | "to")
            && is_value(value)
        {
            noun.items.pop_if(|last| last.is_word_among("set"));
            return Some((noun, value.clone(), rest));
        }
        let is_individual = holder.is_none()
            && noun.numbers().next().is_none()
            && self.known.is_kind(words_of(&noun));
        let last = noun.items.pop_if(|last| !matches!(last, Item::Word(_)))?;
        (!noun.items.is_empty() && !is_individual).then(|| (noun, last.into(), rest))
    }

    /// `sides 3, 4 and 5` are a first, a second and a third side; `a list containing 1 and 2` is a
    /// sequence.
    fn numbers_in_a_row(
        &mut self,
        holder: Option<&Phrase>,
        things: &[Expression],
        rest: &[Complement],
    ) -> Read<Expr> {
        let Some((first, [words @ .., Item::Number(number)])) =
            things[0].as_phrase().map(|first| (first, &first.items[..]))
        else {
            return formless(&things[0].range());
        };
        let label = words_of(first);
        let one = Expression::from(Item::Number(number.clone()));
        let values: Vec<Expression> =
            [one].into_iter().chain(things[1..].iter().cloned()).collect();
        if first.words().count() != words.len() || label.is_empty() && holder.is_none() {
            return formless(&first.range);
        }
        if label.is_plural() && values.len() <= 3 {
            let each = values.iter().zip(ORDINALS).map(|(value, rank)| {
                let place = self.held_place(
                    implied(Label::new(rank).then(label.singular()), &first.range),
                    holder,
                    rest,
                )?;
                self.related(place, value)
            });
            return Ok(Expr::all(each.collect::<Read<_>>()?));
        }
        let place = self.held_place(
            implied(label.without("containing holding"), &first.range),
            holder,
            rest,
        )?;
        self.related(place, &Expression::List(values))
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
        let mut thing = thing.with_determiner(Determiner::Definite);
        let is_priced = preposition == "at"
            && thing.items.pop_if(|last| last.is_word_among("priced valued")).is_some();
        let mut facts = Vec::new();
        if self.name_in(&thing).is_none() {
            if let Some(plain) = words_of(&thing).after_any("new").filter(|_| thing.is_all_words())
            {
                thing.items = implied(plain, &thing.range).items;
            }
            // `a dead cell with 3 neighbours` is a cell that is dead.
            let (label, head) = (words_of(&thing), words_of(&thing).head());
            let is_state = label != head
                && self.known.has_noun(head)
                && !self.known.has_noun(label)
                && self.is_only(label);
            if is_state
                && let Some(state) =
                    self.attempt(|reader| reader.described_thing(holder, &thing, &[]))?
            {
                facts.push(state);
                thing.items = implied(head, &thing.range).items;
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
            let thing = thing.with_determiner(Determiner::Definite);
            return self.said_of(&thing, word, None, self.time());
        }
        let is_new = label.without("brand").after_any("new fresh empty").is_some();
        if is_plain && is_new && self.stage == Stage::Given {
            self.plot.fresh = Some(self.line);
        }
        if is_plain
            && let Some(owner) = holder.and_then(|holder| self.entity(holder))
            && self.known.shape(self.known.attribute(label)) == Some(Shape::Function)
        {
            let function = self.noun(self.known.attribute(label), self.time(), &thing.range);
            return Ok(Expr::in_domain(owner, function));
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

    /// Whether the scenario has no other thing of its kind, such as a second account.
    fn is_only(&self, thing: Label) -> bool {
        let mut things = self.plot.story.clauses().flat_map(Clause::phrases).map(words_of);
        things.all(|other| {
            other.head().key != thing.head().key || other.key == thing.key || other == other.head()
        })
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
        let name = self.aliases.noun(words_of(set));
        let is_set = self.known.is_collection(name);
        // A `Then` may as well speak of a text that contains a word.
        let is_no_text = self.stage != Stage::Then
            || !rest.is_empty()
            || self.known.is_ever_empty(name)
            || name.is_plural()
                && self
                    .named_value(thing)
                    .and_then(|one| one.as_value())
                    .is_some_and(|it| it.is_individual || self.was_passed(it.key));
        if self.individual(set).is_some() || !(is_set || is_named && is_no_text) {
            return formless(&thing.range);
        }
        let Some(member) = self.entity(thing) else { return formless(&thing.range) };
        let set = self.place(set, self.time())?;
        Ok(self.member_of(member, set))
    }

    /// Whether one of the scenario's calls so far was given this word.
    fn was_passed(&self, word: Key) -> bool {
        let mut arguments = self.plot.calls.iter().flat_map(Turn::arguments);
        arguments.any(|argument| argument.value.as_value().is_some_and(|it| it.key == word))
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
}
