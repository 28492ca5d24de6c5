//! What the phrases of an action give to its call: values as arguments, and words as objects.

use std::ops::Range;

use gherkinz_scenario::english::{is_among, is_known_verb, plural};
use gherkinz_scenario::sentence::{Comparison, Determiner, Expression, Item, Number, Phrase, Word};

use super::count::Count;
use super::individual::ACTORS;
use super::phrase::number_leaf;
use super::value::comparison;
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Node, Value};
use crate::resolve::label::{Label, value_key};
use crate::resolve::lexicon::Lesson;
use crate::resolve::plot::{ACTOR, Action, Argument};

/// Words that do not make an object a different one.
const INCIDENTAL: &str = "more other new same some named called titled";

impl Reader<'_, '_> {
    /// `noun` is what a value in the expression would be a value of.
    pub(super) fn take(
        &mut self,
        action: &mut Action,
        role: &str,
        expression: &Expression,
        noun: Option<Label>,
    ) -> Read<()> {
        match expression {
            Expression::Phrase(phrase) => return self.take_phrase(action, role, phrase, noun),
            Expression::List(parts) => {
                return parts.iter().try_for_each(|part| self.take(action, role, part, noun));
            }
            Expression::Compared(way, bound) if *way != Comparison::Subset => {
                let value = self.quantity(bound)?;
                action.arguments.push(Argument {
                    relation: comparison(*way),
                    ..self.argument(role, value, noun)
                });
            }
            Expression::Arithmetic(..) | Expression::Rounded(..) => {
                let value = self.quantity(expression)?;
                action.arguments.push(self.argument(role, value, noun));
            }
            Expression::Between(from, to) if Count::of(from).is_none() => {
                self.take(action, "from", from, None)?;
                self.take(action, "to", to, None)?;
            }
            Expression::Choice(_) | Expression::Between(..) | Expression::Compared(..) => {
                return formless(&expression.range());
            }
        }
        Ok(())
    }

    fn take_phrase(
        &mut self,
        action: &mut Action,
        role: &str,
        phrase: &Phrase,
        noun: Option<Label>,
    ) -> Read<()> {
        let mut object = Label::new("");
        if let (ACTOR, [Item::Quoted(name)]) = (role, &phrase.items[..])
            && name.text.starts_with(char::is_uppercase)
        {
            let key = value_key(&name.text);
            self.learn(Lesson::Actor(key));
            // Who acts matters if others act too, or if the state can name the one who does.
            let matters = self.known.has_several_actors()
                || self.known.is_value(key)
                || self.known.is_individual(key);
            self.lessons.extend(matters.then_some(Lesson::Individual(key, None)));
        }
        if let Some(named) = self.individual_passed(phrase) {
            action.arguments.push(self.argument(role, named, None));
        } else if self.is_bare_value(role, phrase) {
            let word = self.word_in(phrase)?;
            self.lessons.extend(word.as_value().map(|value| Lesson::Value(value.key)));
            action.arguments.push(self.argument(role, word, noun));
        } else if role != ACTOR || !self.is_person(phrase) || phrase.quoted().next().is_some() {
            object = self.take_items(action, role, phrase, noun);
        } else if words_of(phrase).is_among(ACTORS) && self.known.is_kind(words_of(phrase)) {
            object = words_of(phrase);
        }
        let is_one = matches!(phrase.determiner, Determiner::Indefinite | Determiner::Another)
            && phrase.is_all_words();
        if is_one && self.known.is_counted(action.verb, object) {
            let one = number_leaf(&Number { digits: 1, ..Number::default() });
            action.arguments.push(Argument {
                counted: Some(object.plural()),
                ..self.argument(role, one, None)
            });
        }
        let quantifier = match phrase.determiner {
            Determiner::No => "no",
            Determiner::Every => "all",
            Determiner::Another if self.known.is_kind(object) => "other",
            _ => "",
        };
        object = Label::new(quantifier).then(object);
        if let Some(relative) = &phrase.relative {
            action.objects.push(("that".to_owned(), self.words_over(relative.range.clone())?));
        }
        for (preposition, value) in &phrase.qualifiers {
            let is_amount = preposition == "of" && Count::of(value).is_some();
            match value.as_phrase() {
                Some(owner) if self.is_nobody(owner) && self.name_in(owner).is_none() => {}
                _ if is_amount => {
                    self.take(action, role, value, Some(object).filter(|o| !o.is_empty()))?
                }
                _ => self.take(action, preposition, value, None)?,
            }
        }
        action.objects.extend((!object.is_empty()).then(|| (role.to_owned(), object)));
        Ok(())
    }

    fn individual_passed(&mut self, phrase: &Phrase) -> Option<Expr> {
        let named = match phrase.determiner {
            Determiner::They | Determiner::It => self.individual(phrase),
            Determiner::Definite | Determiner::Theirs if phrase.is_all_words() => {
                self.entity(phrase)
            }
            _ => self.named_value(&Phrase { qualifiers: Vec::new(), ..phrase.clone() }),
        };
        let mut named = named?;
        let Node::Word(value @ Value { is_individual: true, .. }) = &mut named.node else {
            return None;
        };
        // `clears alarm "Fire"` and `"Fire" is in the list` speak of one thing, of one kind.
        if !value.kind.is_some_and(|kind| self.known.is_kind(kind)) {
            // In `grants "Ada" access`, the last word does not say what Ada is.
            let is_second_object =
                phrase.determiner == Determiner::Bare && matches!(phrase.items[0], Item::Quoted(_));
            value.kind = self.known.kind_of(value.key).or(value.kind.filter(|_| !is_second_object));
            self.learn(Lesson::Individual(value.key, value.kind));
        }
        Some(named)
    }

    /// Words with no article that name a value: `to gold`, `New York`.
    fn is_bare_value(&self, role: &str, phrase: &Phrase) -> bool {
        let label = words_of(phrase);
        let is_capital = phrase.words().all(|word| !word.text.starts_with(char::is_lowercase));
        phrase.determiner == Determiner::Bare
            && role != ACTOR
            && phrase.is_simple()
            && !phrase.items.is_empty()
            && phrase.is_all_words()
            && !self.known.has_noun(label)
            && (is_capital && phrase.range.start > 0
                || is_among(role, "to from as")
                    && !is_known_verb(label.words().next().unwrap_or_default())
                || self.known.is_value(value_key(label.text())))
    }

    /// Takes the values among a phrase's items, and gives back its other words.
    fn take_items(
        &mut self,
        action: &mut Action,
        role: &str,
        phrase: &Phrase,
        noun: Option<Label>,
    ) -> Label {
        let items = self.with_values_quoted(phrase);
        let words = |items: &[Item]| {
            let words = words_of(&Phrase { items: items.to_vec(), ..Phrase::default() });
            Some(self.aliases.noun(words.without(INCIDENTAL))).filter(|label| !label.is_empty())
        };
        let runs: Vec<Option<Label>> =
            items.split(|item| !matches!(item, Item::Word(_))).map(words).collect();
        let object = words(&items).unwrap_or(Label::new(""));
        for (item, around) in
            items.iter().filter(|item| !matches!(item, Item::Word(_))).zip(runs.windows(2))
        {
            let (mut value, mut counted) = (self.value_of(item, None), around[1]);
            if let Item::Number(number) = item {
                // `the two numbers` are things already spoken of.
                let is_spelled =
                    self.step().text[number.range.clone()].starts_with(char::is_alphabetic);
                if is_spelled && phrase.determiner == Determiner::Definite && around[0].is_none() {
                    continue;
                }
                self.lessons.extend(counted.map(|things| Lesson::Counted(action.verb, things)));
                let time = number.measure.filter(|unit| unit.milliseconds.is_some());
                (value, counted) = (
                    number_leaf(number),
                    counted.or(time.map(|unit| Label::new(&plural(unit.name)))),
                );
            } else if value.as_value().is_some_and(|value| self.known.is_individual(value.key)) {
                self.mark_individual(&mut value);
            }
            action
                .arguments
                .push(Argument { counted, ..self.argument(role, value, around[0].or(noun)) });
        }
        object
    }

    /// The items, with quotes round what an outline fills in, codes, and names among plain words.
    fn with_values_quoted(&self, phrase: &Phrase) -> Vec<Item> {
        let step = self.step();
        let is_mixed = phrase.words().any(|word| word.text.starts_with(char::is_lowercase));
        let is_name = |word: &Word| {
            is_mixed
                && word.range.start > 0
                && word.text.starts_with(char::is_uppercase)
                && !self.known.knows(words_of(phrase))
        };
        let slot = |word: &Word| {
            step.placeholders.iter().position(|slot| slot.range.contains(&word.range.start))
        };
        let is_code = |word: &Word| {
            word.text.starts_with(|c: char| c.is_ascii_digit()) || word.text.contains('@')
        };
        let go_together = |one: &Item, other: &Item| match (one, other) {
            (Item::Word(one), Item::Word(other)) => {
                slot(one) == slot(other) && (slot(one).is_some() || is_name(one) && is_name(other))
            }
            _ => false,
        };
        let quoted = |run: &[Item]| match (run.first(), run.last()) {
            (Some(Item::Word(first)), Some(Item::Word(last)))
                if slot(first).is_some() || is_name(first) || is_code(first) =>
            {
                let range = first.range.start..last.range.end;
                Item::Quoted(Word { text: step.text[range.clone()].to_owned(), range })
            }
            _ => run[0].clone(),
        };
        phrase.items.chunk_by(go_together).map(quoted).collect()
    }

    pub(super) fn argument(&self, role: &str, value: Expr, noun: Option<Label>) -> Argument {
        let mut slots = self.step().placeholders.iter();
        let slot = slots
            .find(|slot| slot.range.start < value.range.end && value.range.start < slot.range.end);
        Argument {
            noun: noun.map(|noun| self.aliases.noun(noun)),
            placeholder: slot.map(|slot| Label::new(&slot.name)).filter(|name| !name.is_empty()),
            ..Argument::new(role, value, self.line)
        }
    }

    pub(super) fn words_over(&self, range: Range<usize>) -> Read<Label> {
        let word = self.word_over(range)?.as_value();
        Ok(Label::of(word.map(|word| word.text.as_str())))
    }
}
