//! Words said of a subject: `the door is locked`, `I am logged in`, `signal "S1" is red`.

use std::ops::Range;

use gherkinz_scenario::english::{Form, inflection, is_among, participle};
use gherkinz_scenario::sentence::{
    Clause, Complement, Determiner, Expression, Item, Phrase, Verb, Word,
};
use gherkinz_z::Op;

use super::count::Count;
use super::phrase::implied;
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Source, Time};
use crate::resolve::label::{Label, value_key};
use crate::resolve::lexicon::{Lesson, Shape};
use crate::resolve::plot::Stage;

/// What happens to a thing, rather than a state that it is left in.
const EVENTS: &str = "return dispense display show send print eject debit credit charge notify \
    serve emit call retain raise trigger sound play produce generate issue give award refund \
    record log report offer prompt ask inform tell warn alert email update apply make throw keep \
    swallow redirect add remove delete create";

/// An event that leaves a thing in a state, and the states that it ends.
const REVERSALS: [(&str, &str); 9] = [
    ("applied", "released off"),
    ("raised", "lowered down cleared clear silent off inactive"),
    ("triggered", "armed idle clear silent off inactive"),
    ("sounded", "silent quiet off"),
    ("shown", "hidden"),
    ("displayed", "hidden"),
    ("ejected", "inserted"),
    ("removed", "inserted fitted installed"),
    ("charged", "flat discharged"),
];

impl Reader<'_, '_> {
    /// A subject and the words in a part of the step.
    pub(super) fn described(
        &mut self,
        subject: &Expression,
        words: Range<usize>,
        verb: &Verb,
        time: Time,
    ) -> Read<Expr> {
        let Some(subject) = subject.as_phrase() else { return formless(&words) };
        let word = self.word_over(words)?;
        self.said_of(subject, word, verb.passive.then_some(&verb.base), time)
    }

    /// `logged out` is a state, and no report, where some `Given` says `logged in`, and so is
    /// `applied` where one says `released`.
    fn undoes_a_state(&mut self, subject: &Phrase, said: Label) -> bool {
        let has_state = self.name_in(subject).is_some() || self.known.is_prior(words_of(subject));
        let ways = [(" out", " in"), (" in", " out"), (" off", " on"), (" on", " off")];
        let turned = ways.iter().filter_map(|(way, back)| {
            Some(value_key(&format!("{}{back}", said.text().strip_suffix(way)?)))
        });
        let ended = REVERSALS.iter().filter(|(event, _)| has_state && said.is(event));
        let ended = ended.flat_map(|(_, states)| states.split(' ').map(value_key));
        turned.chain(ended).any(|word| self.known.is_prior_value(word))
    }

    /// The word in `in the "pending" state`.
    pub(super) fn state_word(&mut self, part: &Complement) -> Read<Option<Expr>> {
        let Some(phrase) = part.value.as_ref().and_then(Expression::as_phrase) else {
            return Ok(None);
        };
        let is_state = |item: &Item| item.is_word_among("state status mode");
        match &phrase.items[..] {
            [one, other]
                if part.preposition == "in"
                    && phrase.is_simple()
                    && is_state(one) != is_state(other) =>
            {
                let word = if is_state(one) { other } else { one };
                Ok((!matches!(word, Item::Number(_))).then(|| self.value_of(word, None)))
            }
            _ => Ok(None),
        }
    }

    /// `the rover is facing East` gives a value to its facing, and `I am an admin` to my role.
    pub(super) fn aspect(&mut self, subject: &Expression, said: &Phrase, time: Time) -> Read<Expr> {
        let Some(subject) = subject.as_phrase().filter(|_| said.is_simple()) else {
            return formless(&said.range);
        };
        let is_someone = self.is_nobody(subject) && self.individual(subject).is_none();
        let takes_value = |verb: &Word, value: &Word| {
            let is_name = !value.text.starts_with(char::is_lowercase);
            is_among(&verb.text, "facing heading moving going pointing")
                || is_name && inflection(&verb.text).1 == Form::Gerund
        };
        let (aspect, word) = match (said.determiner, &said.items[..]) {
            (Determiner::Bare, [Item::Word(verb), word @ Item::Word(value)])
                if !is_someone && takes_value(verb, value) =>
            {
                (verb.text.as_str(), self.value_of(word, None))
            }
            (Determiner::Indefinite, _) if is_someone => {
                ("role", self.word_over(said.range.clone())?)
            }
            _ => return formless(&said.range),
        };
        let place = self.aspect_of(subject, aspect, time)?;
        Ok(Expr::equal(place, word))
    }

    /// `I am 18 years old`, `the book is 3 days overdue`.
    pub(super) fn extent(
        &mut self,
        subject: &Expression,
        said: &Expression,
        time: Time,
    ) -> Read<Expr> {
        let count =
            Count::of(said).filter(|count| count.unit_name().is_some() && count.things.is_simple());
        let aspect = count.as_ref().map(|count| words_of(&count.things));
        let aspect =
            aspect.filter(|word| word.is_among("old overdue late long tall high wide deep away"));
        let (Some(subject), Some(count), Some(aspect)) = (subject.as_phrase(), count, aspect)
        else {
            return formless(&said.range());
        };
        let name = [
            ("old", "age"),
            ("long", "length"),
            ("tall", "height"),
            ("high", "height"),
            ("wide", "width"),
            ("deep", "depth"),
            ("away", "distance"),
        ];
        let name =
            name.iter().find(|(word, _)| aspect.is(word)).map_or(aspect.text(), |(_, name)| name);
        let place = self.aspect_of(subject, name, time)?;
        self.related(place, &count.amount)
    }

    /// `it is X's turn`, `I am logged in as an admin`.
    pub(super) fn idiom(&mut self, clause: &Clause, verb: &Verb, time: Time) -> Read<Expr> {
        let (Some(subject), Some(last)) = (clause.subject_phrase(), clause.complements.last())
        else {
            return formless(&clause.range);
        };
        let Some(said) = last.value.as_ref().and_then(Expression::as_phrase) else {
            return formless(&last.range);
        };
        let (noun, who) = match said.qualifier("of").and_then(Expression::as_phrase) {
            Some(owner)
                if subject.determiner == Determiner::It
                    && words_of(said).is("turn")
                    && verb.base == "be" =>
            {
                ("turn", owner)
            }
            None if last.preposition == "as"
                && verb.passive
                && is_among(&verb.base, "log sign authenticate")
                && self.is_person(subject) =>
            {
                ("login", said)
            }
            _ => return formless(&last.range),
        };
        Ok(Expr::equal(self.noun(Label::new(noun), time, &verb.range), self.word_in(who)?))
    }

    pub(super) fn aspect_of(&mut self, subject: &Phrase, aspect: &str, time: Time) -> Read<Expr> {
        let mut noun = implied(Label::new(aspect), &subject.range);
        if !words_of(subject).is("user") {
            noun.belong_to(subject);
        }
        self.place(&noun, time)
    }

    pub(super) fn said_of(
        &mut self,
        subject: &Phrase,
        word: Expr,
        verb: Option<&String>,
        time: Time,
    ) -> Read<Expr> {
        let Some(value) = word.as_value() else { return formless(&word.range) };
        let label = Label::new(value.text.as_str());
        let is_event = time == Time::After
            && verb.is_some_and(|verb| is_among(verb, EVENTS))
            && !self.known.is_prior_value(value.key)
            && !self.undoes_a_state(subject, label);
        let mentions_more = self
            .sentence()
            .gist
            .iter()
            .filter(|w| word.range.contains(&w.range.start))
            .skip(1)
            .any(|w| {
                self.known.is_individual(value_key(&w.text))
                    || self.known.is_numeric(Label::new(&w.text)) && verb.is_some()
            });
        if mentions_more || words_of(subject).is_among("nothing none nobody") {
            return formless(&word.range);
        }
        if is_event && let Some(thing) = self.named_value(subject) {
            return Ok(Expr::equal(self.noun_from(Source::Verb, label, time, &word.range), thing));
        }
        if let Some(thing) =
            self.entity(subject).filter(|thing| !is_event || thing.as_noun().is_none())
        {
            return Ok(self.status(thing, word, label, time));
        }
        let is_someone = self.is_nobody(subject)
            && label.without("logged signed in out on off").words().count() <= 1;
        if self.is_nobody(subject) && !is_someone || subject.numbers().next().is_some() {
            return formless(&subject.range);
        }
        let place = if is_someone {
            self.noun(Label::new("user"), time, &subject.range)
        } else {
            self.place(subject, time)?
        };
        match place.as_noun() {
            Some(noun)
                if self.known.is_numeric(noun.label) && self.known.has_noun(noun.label)
                    || self.shape_of(&place).is_some() =>
            {
                match label.is_among("cleared emptied") {
                    true => Ok(Expr::equal(place, Expr::word("none", word.range))),
                    false => formless(&word.range),
                }
            }
            // Long descriptions seldom rule each other out.
            Some(_)
                if label.words().count() > 2
                    && label.after_any("in on at out").is_none()
                    && !is_event =>
            {
                formless(&word.range)
            }
            Some(noun) if is_event => {
                Ok(Expr::fact(noun.label.then(label), time, subject.range.start..word.range.end))
            }
            _ => Ok(Expr::equal(place, word)),
        }
    }

    /// A word said of an individual: its membership of a set so named, or else its state.
    pub(super) fn status(&mut self, thing: Expr, word: Expr, label: Label, time: Time) -> Expr {
        let kind = self.kind_of(&thing).unwrap_or(Label::new(""));
        if let Some(set) =
            [label.then(kind), label].into_iter().find(|set| self.known.is_collection(*set))
        {
            let set = self.noun(set, time, &word.range);
            return self.member_of(thing, set);
        }
        let affirmative = label.text().strip_prefix("un").map(|word| Label::new(word).then(kind));
        if let Some(set) = affirmative.filter(|set| self.known.is_collection(*set)) {
            let set = self.noun(set, time, &word.range);
            return self.member_of(thing, set).negated_if(true);
        }
        let state = kind.then(Label::new("state"));
        self.learn(Lesson::Shaped(state, Shape::Function));
        let state = self.noun_from(Source::Status, state, time, &word.range);
        Expr::equal(Expr::op(Op::Apply, [state, thing]), word)
    }

    /// `the machine should keep the card` says of the card that it is kept, and
    /// `the door should open` of the door that it is open.
    pub(super) fn event(&mut self, clause: &Clause, verb: &Verb) -> Read<Expr> {
        let thing = match &clause.complements[..] {
            _ if self.stage != Stage::Then || verb.passive || verb.base == "be" => None,
            [] => clause.subject_phrase(),
            [only] if only.preposition.is_empty() => {
                only.value.as_ref().and_then(Expression::as_phrase)
            }
            _ => None,
        };
        let Some(thing) = thing.filter(|thing| self.known.knows(words_of(thing))) else {
            return formless(&clause.range);
        };
        let done = if verb.base == "die" { "dead".to_owned() } else { participle(&verb.base) };
        let word =
            [&verb.base, &done].into_iter().find(|word| self.known.is_value(value_key(word)));
        match word
            .or((is_among(&verb.base, EVENTS) || is_among(&done, "dead failed")).then_some(&done))
        {
            Some(word) => self.said_of(
                thing,
                Expr::word(word, verb.range.clone()),
                Some(&verb.base),
                Time::After,
            ),
            None => formless(&verb.range),
        }
    }
}
