//! Individuals, and the people whose names do not matter.

use std::ops::Range;

use gherkinz_scenario::Keyword;
use gherkinz_scenario::sentence::{Clause, Determiner, Expression, Item, Phrase, Word};
use gherkinz_z::Op;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Read, Reader, formless, words_of};
use crate::Unit;
use crate::resolve::claim::{Expr, Node, Time, Value};
use crate::resolve::label::{Key, Label, value_key};
use crate::resolve::lexicon::Lesson;

/// Whoever uses the system, by any name.
pub(super) const ACTORS: &str =
    "user customer client visitor person player someone somebody shopper";
const NAMING: &str = "named called titled";

impl Reader<'_, '_> {
    /// Names matter once a scenario has two people in it, or says whose something is.
    pub(super) fn notice_names(&mut self) {
        let clauses: Vec<&Clause> = self.plot.story.clauses().collect();
        let may_be_noun = |clause: &Clause| {
            let said = clause.after("").and_then(Expression::as_phrase);
            clause.base() == "be"
                && said.is_none_or(|said| said.determiner != Determiner::Indefinite)
        };
        let subjects = clauses
            .iter()
            .filter(|clause| !may_be_noun(clause))
            .filter_map(|clause| clause.subject_phrase());
        let owners = clauses
            .iter()
            .flat_map(|clause| clause.phrases())
            .filter(|one| !one.qualifiers.is_empty() && !words_of(one).is("turn"))
            .filter_map(|one| one.qualifier("of")?.as_phrase());
        let owners: Vec<&Phrase> = owners.filter(|owner| self.is_nobody(owner)).collect();
        let key = |phrase: &Phrase| self.proper_name(phrase).map(|name| value_key(&name.text));
        let names: Vec<Key> =
            subjects.clone().chain(owners.iter().copied()).filter_map(key).unique().collect();
        let acts =
            subjects.clone().any(|one| one.determiner == Determiner::They || key(one).is_some());
        let matter = names.len() > 1 || acts && owners.iter().any(|owner| key(owner).is_some());
        if matter || self.known.names_matter {
            self.lessons.extend(names.iter().map(|name| Lesson::Individual(*name, None)));
        }
        self.lessons.extend(matter.then_some(Lesson::NamesMatter));
    }

    /// `room 101 is free` makes rooms a kind, and `a gold customer` describes a customer.
    pub(super) fn notice_things(&mut self) {
        let story = self.plot.story;
        let steps = story.lines().iter().zip(&story.sentences);
        for (line, clause) in steps
            .flat_map(|(line, said)| said.clauses().into_iter().map(move |clause| (line, clause)))
        {
            let Some(subject) = clause.subject_phrase() else { continue };
            let label = words_of(subject);
            // Where the lift is at floor 1, `floor 4 is requested` gives a number too.
            let is_quantity = self.known.has_noun(label) && self.known.is_numeric(label);
            let is_number = line.step().keyword == Keyword::When
                && (self.known.is_position(label) || is_quantity);
            match (subject.determiner, &subject.items[..], &clause.verb) {
                (Determiner::Bare, [Item::Word(_), Item::Number(number)], Some(_))
                    if number.measure.is_none()
                        && !is_number
                        && !label.is_among("number input operand value") =>
                {
                    self.learn(Lesson::Kind(label));
                }
                (Determiner::Indefinite, [Item::Word(_), Item::Word(_)], None)
                    if label.after_any("new empty").is_none() =>
                {
                    self.learn(Lesson::Described(label.head(), label));
                }
                _ => {}
            }
        }
    }

    /// `patient "Bob"` is one of any number if the state names him too. A `passenger "child"` that
    /// only a call names is a choice, which may decide the result.
    pub(super) fn notice_people(&mut self) {
        let story = self.plot.story;
        let phrases = |of_calls: bool| {
            let steps = story.lines().iter().zip(&story.sentences);
            let steps =
                steps.filter(move |(line, _)| (line.step().keyword == Keyword::When) == of_calls);
            steps.flat_map(|(_, said)| said.clauses()).flat_map(Clause::phrases)
        };
        let people = phrases(true).filter_map(|phrase| match &phrase.items[..] {
            [Item::Word(role), Item::Quoted(name)] => {
                Some((value_key(&name.text), self.aliases.noun(Label::new(&role.text))))
            }
            _ => None,
        });
        let people: FxHashMap<Key, Label> =
            people.filter(|(_, role)| is_for_people(*role)).collect();
        if people.is_empty() {
            return;
        }
        for item in phrases(false).flat_map(|phrase| &phrase.items) {
            if let Item::Quoted(name) = item
                && let Some((&key, &role)) = people.get_key_value(&value_key(&name.text))
            {
                self.learn(Lesson::Individual(key, Some(role)));
                self.learn(Lesson::Kind(role));
            }
        }
    }

    /// A lone word with no article that is no noun, such as `Ada`.
    fn proper_name<'p>(&self, phrase: &'p Phrase) -> Option<&'p Word> {
        let [Item::Word(word)] = &phrase.items[..] else { return None };
        let label = Label::new(&word.text);
        let is_name = phrase.determiner == Determiner::Bare
            && phrase.is_simple()
            && (word.text.starts_with(char::is_uppercase) || !label.is_plural())
            && !label.is_among(ACTORS)
            && !label.is_among("nothing none nobody everything time system")
            && !self.known.has_noun(label)
            && (self.known.is_individual(value_key(&word.text))
                || !self.known.is_value(value_key(&word.text)));
        is_name.then_some(word)
    }

    pub(super) fn is_person(&self, phrase: &Phrase) -> bool {
        let is_quoted = matches!(phrase.items[..], [Item::Quoted(_)]);
        is_quoted
            || self.is_nobody(phrase)
            || self.proper_name(phrase).is_some()
            || words_of(phrase).is_among(ACTORS) && phrase.is_simple() && phrase.is_all_words()
    }

    /// A pronoun for a person, or a name that nothing turns on.
    pub(super) fn is_nobody(&self, phrase: &Phrase) -> bool {
        matches!(phrase.determiner, Determiner::Speaker | Determiner::They | Determiner::There)
            || self
                .proper_name(phrase)
                .is_some_and(|name| name.text.starts_with(char::is_uppercase))
    }

    /// A named individual or a quantified variable.
    pub(super) fn individual(&mut self, phrase: &Phrase) -> Option<Expr> {
        if let Some(variable) = self.bound_variable(phrase) {
            return Some(variable);
        }
        let meant = match phrase.determiner {
            Determiner::They => self.person.clone(),
            Determiner::It => self.thing.clone(),
            _ => {
                let mut named = self.name_in(phrase).filter(|_| phrase.is_simple())?;
                self.individualise(&mut named);
                return Some(named);
            }
        };
        self.individual_at(&meant?, &phrase.range)
    }

    /// The individual of an earlier phrase, as if it stood at `range`.
    pub(super) fn individual_at(&mut self, earlier: &Phrase, range: &Range<usize>) -> Option<Expr> {
        let mut named = self.name_in(earlier)?;
        self.individualise(&mut named);
        Some(Expr { range: range.clone(), ..named })
    }

    /// An individual, or a noun that stands for one: `the route`.
    pub(super) fn entity(&mut self, phrase: &Phrase) -> Option<Expr> {
        if let Some(individual) = self.individual(phrase) {
            return Some(individual);
        }
        let label = self.aliases.noun(words_of(phrase));
        let is_one = phrase.is_simple()
            && phrase.is_all_words()
            && !label.is_plural()
            && matches!(
                phrase.determiner,
                Determiner::Definite | Determiner::Theirs | Determiner::Another
            );
        let kind = self.known.kind_in(label).filter(|_| is_one)?;
        let of_kind = self.cast.get(&label.key).into_iter().flatten();
        match of_kind.exactly_one() {
            Ok(only) if phrase.determiner != Determiner::Another => {
                Some(Expr { range: phrase.range.clone(), ..only.clone() })
            }
            _ => {
                let other = if phrase.determiner == Determiner::Another { "other" } else { "" };
                let label = self.known.singled_out(Label::new(other).then(label));
                self.learn(Lesson::Members(label, kind));
                Some(self.noun(label, Time::Before, &phrase.range))
            }
        }
    }

    /// Quoted text or an individual's name, as a value.
    pub(super) fn named_value(&mut self, phrase: &Phrase) -> Option<Expr> {
        let mut named = self.name_in(phrase).filter(|_| phrase.is_simple())?;
        let value = named.as_value()?;
        if self.known.is_individual(value.key) || value.kind.is_some_and(|k| self.known.is_kind(k))
        {
            self.mark_individual(&mut named);
        } else if value.kind.is_some() {
            return None;
        }
        Some(named)
    }

    /// `"Ada"`, `account "A"`, `the "A" account`, `a user named Bo`, `track T1`, `Ada`.
    pub(super) fn name_in(&mut self, phrase: &Phrase) -> Option<Expr> {
        let label = |items: &[Item]| {
            let words: Option<Vec<&str>> = items
                .iter()
                .map(|item| match item {
                    Item::Word(word) => Some(word.text.as_str()),
                    Item::Quoted(_) | Item::Number(_) => None,
                })
                .collect();
            Some(self.aliases.noun(Label::of(words?).without(NAMING)))
        };
        if let (Determiner::Bare, [_, _, ..], true) =
            (phrase.determiner, &phrase.items[..], phrase.is_all_words())
        {
            let name = phrase.words().map(|word| &word.text).join(" ");
            if self.known.is_individual(value_key(&name)) {
                return Some(Expr::word(&name, phrase.range.clone()));
            }
        }
        let (name, kind) = match &phrase.items[..] {
            [name @ Item::Quoted(_)] => (name, None),
            [front @ .., name @ Item::Quoted(_)] => (name, Some(label(front)?)),
            [name @ Item::Quoted(_), back @ ..] => (
                name,
                Some(label(back).filter(|kind| {
                    !self.known.is_numeric(*kind)
                        && (self.known.is_kind(*kind) || !self.known.has_noun(*kind))
                })?),
            ),
            [name @ Item::Word(word)] if phrase.determiner == Determiner::Bare => {
                (self.known.is_individual(value_key(&word.text)).then_some(name)?, None)
            }
            [name @ Item::Word(word), back @ ..]
                if self
                    .known
                    .kind_of(value_key(&word.text))
                    .is_some_and(|kind| label(back).is_some_and(|back| back.key == kind.key)) =>
            {
                (name, label(back).map(Label::singular))
            }
            [front @ .., name] if !front.is_empty() => {
                let is_named = matches!(front, [_, .., last] if last.is_word_among(NAMING));
                let kind = label(front)?;
                let is_label = match name {
                    Item::Word(word) => {
                        is_named
                            || self.known.is_individual(value_key(&word.text))
                                && self.known.is_kind(kind)
                            || is_code(&word.text) && phrase.determiner == Determiner::Bare
                    }
                    Item::Number(_) | Item::Quoted(_) => {
                        self.known.is_kind(kind) && !kind.is_plural()
                    }
                };
                (is_label.then_some(name)?, Some(kind))
            }
            _ => return None,
        };
        Some(self.value_of(name, kind))
    }

    /// One item as a word, whatever it is.
    pub(super) fn value_of(&mut self, item: &Item, kind: Option<Label>) -> Expr {
        let (value, range) = match item {
            Item::Word(word) => (Value::word(&word.text), word.range.clone()),
            Item::Number(number) => {
                let figures = Unit { name: None, decimals: number.decimals }.figures(number.digits);
                (Value::word(&figures), number.range.clone())
            }
            Item::Quoted(word) => {
                let mut value = Value::word(&word.text);
                if *self.spellings.entry(value.key).or_insert(value.text) != value.text {
                    self.learn(Lesson::SpelledApart(value.key));
                }
                if self.known.is_spelled_apart(value.key) {
                    value.key = value.text;
                }
                (value, word.range.clone())
            }
        };
        Expr::leaf(Node::Word(Value { kind, ..value }), range)
    }

    /// Takes a word for an individual, and teaches that to the other steps.
    pub(super) fn individualise(&mut self, word: &mut Expr) {
        if let Some(value) = word.as_value() {
            self.learn(Lesson::Individual(value.key, value.kind));
            self.lessons.extend(value.kind.map(Lesson::Kind));
            self.mark_individual(word);
        }
    }

    pub(super) fn mark_individual(&mut self, word: &mut Expr) {
        if let Node::Word(value) = &mut word.node {
            value.is_individual = true;
            value.kind = value.kind.or(self.known.kind_of(value.key));
            let Some(kind) = value.kind else { return };
            let named = self.cast.entry(kind.key).or_default();
            if named.len() < 2 && !named.iter().any(|known| known.same_as(word)) {
                named.push(word.clone());
            }
        }
    }

    /// The individual in front of an attribute, as in `account "A" balance`, and the words left.
    pub(super) fn split_owner(&mut self, phrase: &Phrase) -> Read<(Option<Expr>, Label)> {
        let Some(at) = phrase.items.iter().position(|item| !matches!(item, Item::Word(_))) else {
            return Ok((None, words_of(phrase)));
        };
        let part = |items: &[Item]| Phrase { items: items.to_vec(), ..Phrase::default() };
        let (owner, rest) = (part(&phrase.items[..=at]), part(&phrase.items[at + 1..]));
        match self.individual(&owner) {
            Some(owner) if rest.is_all_words() => Ok((Some(owner), words_of(&rest))),
            _ => formless(&phrase.range),
        }
    }

    pub(super) fn kind_of(&self, thing: &Expr) -> Option<Label> {
        match thing.node {
            Node::Word(value) => value.kind.map(Label::singular),
            Node::Noun(noun) => self.known.kind_in(noun.label),
            Node::Bound(_, label) => self.known.kind_in(label).or(self.known.member_kind(label)),
            Node::Op(Op::Head | Op::Last | Op::Apply) => {
                self.known.member_kind(thing.operands[0].as_noun()?.label)
            }
            _ => None,
        }
    }
}

fn is_for_people(kind: Label) -> bool {
    const ROLES: &str = "patient nurse doctor passenger driver pilot operator engineer technician \
        officer employee worker student teacher member guest resident";
    kind.is_among(ACTORS) || kind.is_among(ROLES)
}

/// `T1` or `B`.
fn is_code(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
        && (word.len() == 1 || word.ends_with(|letter: char| letter.is_ascii_digit()))
}
