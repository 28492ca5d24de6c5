//! Steps that call an operation.

use gherkinz_scenario::english::{inflection, is_among, is_known_verb, plural};
use gherkinz_scenario::sentence::{Clause, Determiner, Expression, Item, Phrase, Verb};
use gherkinz_z::Op;

use super::fact::HOLDING;
use super::holding::Count;
use super::individual::ACTORS;
use super::phrase::number_leaf;
use super::value::comparison;
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Node};
use crate::resolve::label::{Label, value_key};
use crate::resolve::lexicon::Lesson;
use crate::resolve::plot::{ACTOR, Action, Argument, Stage};

const PARTICLES: &str = "up down out off";
/// Words that do not make an object a different one.
const INCIDENTAL: &str = "more other new same some named called titled";

impl Reader<'_, '_> {
    /// Whether a clause has a verb of doing.
    pub(super) fn is_deed(&self, clause: &Clause) -> bool {
        !is_among(clause.base(), "be have contain exceed") && clause.verb.is_some()
    }

    /// The call that a clause makes, if it makes one.
    pub(super) fn call_in(&mut self, clause: &Clause) -> Read<Option<Action>> {
        if let Some(verb) =
            exact_name(clause).filter(|_| matches!(self.stage, Stage::When | Stage::Given))
        {
            return Ok(Some(Action {
                verb,
                is_exact: true,
                objects: Vec::new(),
                arguments: Vec::new(),
            }));
        }
        let Some(verb) = clause.verb.as_ref().filter(|_| self.is_deed(clause)) else {
            return Ok(None);
        };
        let name = self.verb_name(clause, verb);
        let is_known = self.known.is_action(name);
        let has_none = self.plot.calls.iter().all(|turn| turn.action.is_none());
        let is_light =
            verb.emphatic || is_among(&verb.base, "make do") && !verb.passive && !verb.expected;
        let is_only_call = || is_light && has_none && !self.has_when_action();
        let is_counted =
            clause.subject.as_ref().is_some_and(|subject| Count::of(subject).is_some());
        let is_call = match self.stage {
            Stage::Declaration(_) => false,
            Stage::When => !self.is_condition(clause, verb),
            Stage::Given => {
                let is_state = verb.passive && !verb.past && !is_counted
                    || is_among(&verb.base, HOLDING) && !verb.past;
                is_known && !is_state && !verb.negated && !verb.able || is_only_call()
            }
            Stage::Then if verb.able => is_known || has_none && !self.has_when_action(),
            Stage::Then => {
                let by_person =
                    clause.subject_phrase().is_some_and(|subject| self.is_person(subject));
                let is_plain = !(verb.expected || verb.passive || verb.past || verb.negated);
                is_only_call()
                    || is_known
                        && by_person
                        && is_plain
                        && !is_among(&verb.base, "get receive see find hold")
            }
        };
        is_call.then(|| self.action(clause, verb, name)).transpose()
    }

    fn has_when_action(&self) -> bool {
        let story = self.plot.story;
        story.lines().iter().zip(&story.sentences).any(|(line, sentence)| {
            line.step.keyword == gherkinz_scenario::Keyword::When
                && sentence
                    .statement
                    .iter()
                    .flat_map(|s| s.clauses())
                    .any(|clause| self.is_deed(clause))
        })
    }

    /// Under `When`, a link or a passive may describe the call before it instead of making one.
    fn is_condition(&self, clause: &Clause, verb: &Verb) -> bool {
        let follows_call = self.plot.calls.last().is_some_and(|turn| {
            turn.action.is_some() && turn.expected.is_empty() && turn.verdicts.is_empty()
        });
        let relation = Label::new(&gherkinz_scenario::english::third_person(&verb.base));
        let is_link =
            self.known.shape(relation).is_some() && !self.known.is_action(Label::new(&verb.base));
        let is_tagged =
            !self.plot.story.operations.is_empty() && self.known.is_value(value_key(&verb.written));
        follows_call && (is_link || verb.negated)
            || verb.passive && clause.complements.is_empty() && is_tagged && follows_call
    }

    /// The verb with its particle; for `makes a deposit`, the noun.
    fn verb_name(&self, clause: &Clause, verb: &Verb) -> Label {
        let base = light_object(clause, verb)
            .map_or(verb.base.clone(), |object| words_of(object).head().text().to_owned());
        let particle = clause.complements.iter().enumerate().find(|(at, part)| {
            let is_fixed = *at == 0
                && is_among(&base, "log sign check turn switch clock")
                && is_among(&part.preposition, "in on");
            part.value.is_none() || is_among(&part.preposition, PARTICLES) || is_fixed
        });
        let particle = particle.map_or("", |(_, part)| &part.preposition);
        let whole = self.aliases.verb(Label::of([&base, particle]));
        if particle.is_empty() || whole.words().next() != Some(&base) {
            return whole;
        }
        self.aliases.verb(Label::new(&base)).then(Label::new(particle))
    }

    fn action(&mut self, clause: &Clause, verb: &Verb, name: Label) -> Read<Action> {
        let negation = if verb.negated && self.stage == Stage::When { "not" } else { "" };
        let mut action = Action {
            verb: Label::new(negation).then(name),
            is_exact: false,
            objects: Vec::new(),
            arguments: Vec::new(),
        };
        if let Some(reported) = &clause.reported {
            let start = reported.clauses().first().map_or(0, |first| first.range.start);
            action.objects.push(("that".to_owned(), self.words_over(start..clause.range.end)?));
        }
        if let Some(subject) = &clause.subject {
            let is_done_to = verb.passive
                || clause.complements.is_empty()
                    && subject
                        .as_phrase()
                        .is_none_or(|s| !self.is_person(s) && s.determiner != Determiner::It);
            self.take(&mut action, if is_done_to { "" } else { ACTOR }, subject, None)?;
        }
        let light = light_object(clause, verb);
        let mut object =
            clause.subject_phrase().filter(|_| verb.passive || clause.after("").is_none());
        for part in &clause.complements {
            let Some(value) = &part.value else { continue };
            let is_particle = name.words().skip(1).any(|word| word == part.preposition);
            let by_whom = verb.passive && part.preposition == "by" && Count::of(value).is_none();
            let role = if is_particle {
                ""
            } else if by_whom {
                ACTOR
            } else {
                &part.preposition
            };
            match (light, value.as_phrase()) {
                (Some(light), Some(phrase)) if light == phrase => {
                    let kind = words_of(light).without(name.text());
                    action.objects.extend((!kind.is_empty()).then(|| (String::new(), kind)));
                    for (_, amount) in &light.qualifiers {
                        self.take(&mut action, "", amount, None)?;
                    }
                }
                _ => {
                    let is_setting = is_among(role, "to as")
                        && object.is_some_and(|o| {
                            o.words().count() == o.items.len() && !self.is_person(o)
                        });
                    self.take(
                        &mut action,
                        role,
                        value,
                        object.filter(|_| is_setting).map(words_of),
                    )?;
                }
            }
            object = value.as_phrase().filter(|_| role.is_empty());
        }
        Ok(action)
    }

    fn words_over(&self, range: std::ops::Range<usize>) -> Read<Label> {
        let word = self.word_over(range)?.as_value();
        Ok(Label::of(word.map(|word| word.text.as_str())))
    }

    /// Adds what an expression gives to a call: its values as arguments, its words as an object.
    fn take(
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
            Expression::Compared(way, bound) => {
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
            Expression::Between(from, to) => {
                self.take(action, "from", from, None)?;
                self.take(action, "to", to, None)?;
            }
            Expression::Choice(_) => return formless(&expression.range()),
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
        let pronoun = matches!(phrase.determiner, Determiner::They | Determiner::It);
        let is_known = |one: &Expr| one.as_value().is_some_and(|value| value.is_individual);
        let named = match phrase.determiner {
            _ if pronoun => self.individual(phrase),
            Determiner::Definite if phrase.words().count() == phrase.items.len() => {
                self.entity(phrase).filter(is_known)
            }
            _ => self
                .named_value(&Phrase { qualifiers: Vec::new(), ..phrase.clone() })
                .filter(is_known),
        };
        let mut words = Vec::new();
        if let Some(named) = named {
            action.arguments.push(self.argument(role, named, None));
        } else if self.is_bare_value(role, phrase) {
            let word = self.word_in(phrase)?;
            self.lessons.extend(word.as_value().map(|value| Lesson::Value(value.key)));
            action.arguments.push(self.argument(role, word, noun));
        } else if !(role == ACTOR && self.is_person(phrase) && phrase.quoted().next().is_none()) {
            words = self.take_items(action, role, phrase, noun);
        } else if words_of(phrase).is_among(ACTORS) && self.known.is_kind(words_of(phrase)) {
            words.push(words_of(phrase).text().to_owned());
        }
        let mut object = self.aliases.noun(Label::of(words).without(INCIDENTAL));
        if matches!(phrase.determiner, Determiner::No | Determiner::Every | Determiner::Another)
            && (phrase.determiner != Determiner::Another || self.known.is_kind(object))
        {
            let word = match phrase.determiner {
                Determiner::No => "no",
                Determiner::Every => "all",
                _ => "other",
            };
            object = Label::new(word).then(object);
        }
        if let Some(relative) = &phrase.relative {
            object = object.then(self.words_over(relative.range.clone())?);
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
        if !object.is_empty() {
            action.objects.push((role.to_owned(), object));
        }
        Ok(())
    }

    /// Words with no article that name a value: `to gold`, `New York`.
    fn is_bare_value(&self, role: &str, phrase: &Phrase) -> bool {
        let label = words_of(phrase);
        let is_capital = phrase.words().all(|word| !word.text.starts_with(char::is_lowercase));
        phrase.determiner == Determiner::Bare
            && role != ACTOR
            && phrase.is_simple()
            && !phrase.items.is_empty()
            && phrase.words().count() == phrase.items.len()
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
    ) -> Vec<String> {
        let run = |items: &mut dyn Iterator<Item = &Item>| -> Vec<String> {
            items
                .map_while(
                    |item| if let Item::Word(word) = item { Some(word.text.clone()) } else { None },
                )
                .collect()
        };
        let some = |words: Vec<String>| {
            Some(self.aliases.noun(Label::of(words).without(INCIDENTAL)))
                .filter(|label| !label.is_empty())
        };
        let mut words = Vec::new();
        let mut filled_to = 0;
        for (at, item) in phrase.items.iter().enumerate() {
            let mut before = run(&mut phrase.items[..at].iter().rev());
            before.reverse();
            let (before, after) = (some(before), some(run(&mut phrase.items[at + 1..].iter())));
            let (value, counted) = match item {
                Item::Number(number) => {
                    let unit = number.measure.filter(|unit| unit.milliseconds.is_some());
                    (number_leaf(number), after.or(unit.map(|unit| Label::new(&plural(unit.name)))))
                }
                Item::Quoted(_) => (self.value_of(item, None), after),
                Item::Word(word) if word.range.start < filled_to => continue,
                Item::Word(word) => {
                    let slot = self.step().placeholders.iter().find(|slot| {
                        slot.range.start == word.range.start && slot.range.end <= phrase.range.end
                    });
                    match slot {
                        Some(slot) => {
                            filled_to = slot.range.end;
                            (
                                Expr::word(
                                    &self.step().text[slot.range.clone()],
                                    slot.range.clone(),
                                ),
                                None,
                            )
                        }
                        None if word.text.starts_with(|c: char| c.is_ascii_digit())
                            || word.text.contains('@') =>
                        {
                            (self.value_of(item, None), after)
                        }
                        None => {
                            words.push(word.text.clone());
                            continue;
                        }
                    }
                }
            };
            let mut value = value;
            if value.as_value().is_some_and(|value| self.known.is_individual(value.key)) {
                self.mark_individual(&mut value);
            }
            action
                .arguments
                .push(Argument { counted, ..self.argument(role, value, before.or(noun)) });
        }
        words
    }

    pub(super) fn argument(&self, role: &str, value: Expr, noun: Option<Label>) -> Argument {
        let overlaps = |slot: &&gherkinz_scenario::Placeholder| {
            slot.range.start < value.range.end && value.range.start < slot.range.end
        };
        Argument {
            role: role.to_owned(),
            relation: Op::Eq,
            is_number: !matches!(value.node, Node::Word(_)),
            noun: noun.map(|noun| self.aliases.noun(noun)),
            placeholder: self
                .step()
                .placeholders
                .iter()
                .find(overlaps)
                .map(|slot| Label::new(&slot.name))
                .filter(|name| !name.is_empty()),
            counted: None,
            input: None,
            value,
        }
    }
}

/// The name in `PayIn is called` or `operation payIn is called`.
fn exact_name(clause: &Clause) -> Option<Label> {
    let is_called = clause.verb.as_ref().is_some_and(|verb| verb.base == "call" && verb.passive);
    match &clause.subject_phrase()?.items[..] {
        [Item::Word(first), Item::Word(name) | Item::Quoted(name)]
            if is_called && first.text.eq_ignore_ascii_case("operation") =>
        {
            Some(Label::new(&name.text))
        }
        [Item::Word(name)]
            if is_called
                && name.text.starts_with(char::is_uppercase)
                && clause.subject_phrase()?.determiner == Determiner::Bare =>
        {
            Some(Label::new(&name.text))
        }
        _ => None,
    }
}

/// The object that says what is done in `makes a deposit` or `does a reset`.
fn light_object<'c>(clause: &'c Clause, verb: &Verb) -> Option<&'c Phrase> {
    let object = clause.after("")?.as_phrase()?;
    let deed = words_of(object).head();
    let is_deed = is_known_verb(deed.text()) && inflection(deed.text()).0 == deed.text()
        || deed.text().ends_with("al")
        || deed.text().ends_with("ment");
    (is_among(&verb.base, "make do perform")
        && !verb.passive
        && is_deed
        && object.words().count() == object.items.len())
    .then_some(object)
}
