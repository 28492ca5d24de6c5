//! Values that a verb gives a name to: `the machine should dispense 20`, `the parcel weighs 3 kg`.

use gherkinz_scenario::english::{ORDINALS, is_among, is_known_verb, participle};
use gherkinz_scenario::sentence::{
    Clause, Complement, Determiner, Expression, Item, Phrase, Verb, Word,
};

use itertools::Itertools;

use super::count::{Count, LEFT};
use super::phrase::implied;
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Node, Source, Time};
use crate::resolve::label::Label;
use crate::resolve::plot::Stage;

/// Verbs that state a lasting measure of their subject.
const MEASURING: &str =
    "cost weigh measure last take need require allow charge give offer pay accept";
const SEEING: &str = "see find show display list";
/// Verbs whose object is what a person comes away with.
const RECEIVING: &str = "see get receive serve give show";

impl Reader<'_, '_> {
    /// A clause with one value in it, which the verb gives a name to.
    pub(super) fn measure(&mut self, clause: &Clause, verb: &Verb) -> Read<Expr> {
        let Some(subject) = clause.subject.as_ref().filter(|_| self.stage != Stage::When) else {
            return formless(&clause.range);
        };
        let counts = |count: &Count| {
            !count.is_worded_as_none() || self.known.is_numeric(words_of(&count.things))
        };
        if let Some(count) = Count::of(subject).filter(counts) {
            return self.counted_subject(count, clause, verb);
        }
        let (Some(subject), Some((first, rest))) =
            (subject.as_phrase(), clause.complements.split_first())
        else {
            return formless(&clause.range);
        };
        let Some(value) = first.value.as_ref().filter(|_| self.can_measure(subject, verb, first))
        else {
            return formless(&verb.range);
        };
        if first.preposition.is_empty()
            && let Some(seen) = self.attempt(|reader| reader.seen(subject, verb, value, rest))?
        {
            return Ok(seen);
        }
        let nothing = value.as_phrase().filter(|things| {
            let is_denied = verb.negated && things.determiner != Determiner::Definite;
            things.is_all_words() && (things.determiner == Determiner::No || is_denied)
        });
        let (things, amount) = match nothing {
            Some(nothing) => {
                let none = Word { text: "none".to_owned(), range: nothing.range.clone() };
                (
                    implied(words_of(nothing).without("money cash anything"), &nothing.range),
                    Item::Word(none).into(),
                )
            }
            None => self.measured(value)?,
        };
        let place = self.measure_place(subject, verb, first, things, rest)?;
        // `should not dispense any money` gives 0 only to what is a number elsewhere.
        if nothing.is_some()
            && !place.place_noun().is_some_and(|noun| self.known.is_numeric(noun.label))
        {
            return formless(&first.range);
        }
        Ok(self.related(place, &amount)?.negated_if(verb.negated && nothing.is_some()))
    }

    /// What a variable itself does is a change or an error: `the balance wobbles by 3`.
    fn can_measure(&self, subject: &Phrase, verb: &Verb, object: &Complement) -> bool {
        let noun = self.aliases.noun(words_of(subject));
        let is_variable = self.known.is_numeric(noun) && self.known.has_noun(noun)
            || self.known.shape(noun).is_some() && !self.known.is_kind(noun);
        let is_verb = is_known_verb(&verb.base) || verb.passive && self.is_person(subject);
        let is_exact = !is_among(&object.preposition, "about over under within by");
        is_verb && is_exact && (!is_variable || is_among(&verb.base, SEEING))
    }

    /// `I should see 2 items in my cart` is about the cart, and `I should get a receipt` an output.
    fn seen(
        &mut self,
        subject: &Phrase,
        verb: &Verb,
        thing: &Expression,
        rest: &[Complement],
    ) -> Read<Expr> {
        let is_bare_value = rest.is_empty()
            && thing.as_phrase().is_some_and(|value| {
                value.is_simple() && matches!(value.items[..], [Item::Number(_) | Item::Quoted(_)])
            });
        let is_shown = is_among(&verb.base, SEEING)
            || is_among(&verb.base, "get receive") && Count::of(thing).is_none();
        let holder = Some(subject).filter(|subject| !self.is_person(subject));
        if is_shown
            && !is_bare_value
            && let Some(held) = self.attempt(|reader| reader.thing_with(holder, thing, rest))?
        {
            return Ok(held);
        }
        let is_received = self.stage == Stage::Then
            && holder.is_none()
            && is_among(&verb.base, RECEIVING)
            && rest.is_empty();
        let Some(thing) =
            thing.as_phrase().filter(|thing| is_received && self.is_plain_thing(thing))
        else {
            return formless(&verb.range);
        };
        let place = self.noun_from(Source::Verb, Label::new(&done(verb)), Time::After, &verb.range);
        Ok(Expr::equal(place, self.word_in(thing)?))
    }

    /// The `parcel cost` of `the parcel costs`, or the `earned points` of `she should earn`.
    fn measure_place(
        &mut self,
        subject: &Phrase,
        verb: &Verb,
        object: &Complement,
        things: Phrase,
        rest: &[Complement],
    ) -> Read<Expr> {
        let is_present = !verb.past && !verb.passive;
        let is_lasting = verb.able
            || is_present && (is_among(&verb.base, MEASURING) || self.stage == Stage::Given);
        let deed = match verb.base.as_str() {
            "get" | "return" | "yield" if self.stage == Stage::Then && things.items.is_empty() => {
                "result".to_owned()
            }
            base if is_lasting || base == "price" => base.to_owned(),
            _ => done(verb),
        };
        let role = Label::new(&object.preposition).without("at with to for as of");
        let name = Label::new(&deed).then(role).then(words_of(&things));
        let noun = Phrase { items: implied(name, &verb.range).items, ..things };
        let is_theirs = self.stage != Stage::Then && self.individual(subject).is_some();
        let is_thing = !self.is_person(subject) && subject.determiner != Determiner::It;
        let holder = (is_theirs || is_thing || is_lasting).then_some(subject);
        let mut place = self.held_place(noun, holder, rest)?;
        self.number_again(&mut place, verb);
        Ok(place)
    }

    /// `a receipt`, `the dashboard`: words that name nothing else in the model.
    fn is_plain_thing(&self, thing: &Phrase) -> bool {
        let label = words_of(thing);
        thing.is_all_words()
            && thing.is_simple()
            && matches!(thing.determiner, Determiner::Indefinite | Determiner::Definite)
            && !self.known.has_noun(label)
            && self.known.kind_in(label).is_none()
    }

    /// The value in an object, and the words around it.
    fn measured(&mut self, object: &Expression) -> Read<(Phrase, Expression)> {
        if let Some(count) =
            Count::of(object).filter(|c| !c.is_worded_as_none() && c.things.is_all_words())
            && object
                .as_phrase()
                .is_none_or(|p| p.qualifiers.is_empty() || !count.things.items.is_empty())
        {
            return Ok((count.things, count.amount));
        }
        let nothing = Phrase { range: object.range(), ..Phrase::default() };
        // `floors 1, 2, 3`.
        if let Expression::List(parts) = object
            && let Some(Expression::Phrase(first)) = parts.first()
            && let [things @ .., Item::Number(number)] = &first.items[..]
        {
            let one = Expression::from(Item::Number(number.clone()));
            let list = [one].into_iter().chain(parts[1..].iter().cloned()).collect();
            return Ok((Phrase { items: things.to_vec(), ..nothing }, Expression::List(list)));
        }
        let Some(phrase) = object.as_phrase() else {
            let is_wordy = matches!(object, Expression::List(_) | Expression::Choice(_))
                && object.phrases().iter().any(|one| one.is_all_words());
            return if is_wordy {
                formless(&object.range())
            } else {
                Ok((nothing, object.clone()))
            };
        };
        let mut things = phrase.with_determiner(Determiner::Bare);
        let is_value = |item: &Item| !matches!(item, Item::Word(_));
        if self.stage == Stage::Then
            && self.known.is_numeric(words_of(phrase))
            && phrase.determiner == Determiner::Definite
            || matches!(phrase.items[..], [Item::Number(_)])
        {
            Ok((nothing, object.clone()))
        } else if let Some((_, amount)) =
            things.qualifiers.pop_if(|(of, value)| of == "of" && Count::of(value).is_some())
        {
            Ok((things, amount))
        } else if let Ok(at) = phrase.items.iter().positions(is_value).exactly_one() {
            let value = things.items.remove(at);
            Ok((things, value.into()))
        } else {
            formless(&phrase.range)
        }
    }

    /// `$20 should be dispensed`, `3 seats are left`, `2 books should be on loan`.
    fn counted_subject(&mut self, mut count: Count, clause: &Clause, verb: &Verb) -> Read<Expr> {
        if verb.base != "be" && !is_known_verb(&verb.base) {
            return formless(&verb.range);
        }
        let mut rest = clause.complements.as_slice();
        let mut said = match verb.base.as_str() {
            "be" | "leave" | "exist" => Label::new(""),
            base => Label::new(&participle(base)),
        };
        if let [Complement { preposition, value: Some(Expression::Phrase(word)), .. }, others @ ..] =
            rest
            && preposition.is_empty()
            && verb.base == "be"
            && word.numbers().next().is_none()
        {
            said = Label::of(word.words().chain(word.quoted()).map(|word| &word.text));
            rest = others;
        }
        let inner: Vec<Complement> = std::mem::take(&mut count.things.qualifiers)
            .into_iter()
            .map(|(preposition, value)| Complement {
                preposition,
                range: value.range(),
                value: Some(value),
            })
            .collect();
        let rest = [&inner[..], rest].concat();
        if said.without(LEFT).is_empty() {
            if count.things.items.is_empty()
                && (verb.base == "leave" || verb.written.starts_with("remain") || !said.is_empty())
            {
                count.things.items = implied(Label::new("remaining"), &verb.range).items;
            }
            return self.counted(None, count, &rest);
        }
        let noun = implied(said.then(words_of(&count.things)), &count.things.range);
        if !count.things.is_all_words() {
            return formless(&count.things.range);
        }
        let mut place = self.held_place(noun, None, &rest)?;
        if verb.base != "be" {
            self.number_again(&mut place, verb);
        }
        self.related(place, &count.amount)
    }

    /// Marks a noun as named by a verb. A second deed of the same kind gets a noun of its own.
    fn number_again(&mut self, place: &mut Expr, verb: &Verb) {
        let Node::Noun(noun) = &mut place.node else { return };
        noun.source = Source::Verb;
        if self.stage != Stage::Given || !verb.past {
            return;
        }
        let is_taken = |label: Label| {
            self.plot
                .given
                .iter()
                .any(|claim| claim.expr.topic().is_some_and(|n| n.label.key == label.key))
        };
        let mut names = std::iter::once("")
            .chain(ORDINALS.into_iter().skip(1))
            .map(|ordinal| Label::new(ordinal).then(noun.label));
        noun.label = names.find(|name| !is_taken(*name)).unwrap_or(noun.label);
        noun.time = Time::Before;
    }
}

fn done(verb: &Verb) -> String {
    participle(if verb.base == "get" { "receive" } else { &verb.base })
}
