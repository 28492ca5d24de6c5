//! Steps that call an operation.

use gherkinz_scenario::Keyword;
use gherkinz_scenario::english::{inflection, is_among, is_known_verb, third_person};
use gherkinz_scenario::sentence::{Clause, Determiner, Expression, Item, Phrase, Problem, Verb};

use super::count::Count;
use super::fact::HOLDING;
use super::{Read, Reader, words_of};
use crate::resolve::folding::ENTERING;
use crate::resolve::label::{Label, value_key};
use crate::resolve::lexicon::Shape;
use crate::resolve::plot::{ACTOR, Action, Stage, Turn};

const PARTICLES: &str = "up down out off";
/// The most times that one step may repeat a call.
const MAX_REPEATS: usize = 100;
const SETTING: &str =
    "set change switch update turn move rise drop fall go raise lower increase decrease";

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
                let is_denied = verb.negated
                    || clause.phrases().iter().any(|phrase| phrase.determiner == Determiner::No);
                is_known && !(is_state || is_denied || verb.able || verb.expected) || is_only_call()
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
            line.step().keyword == Keyword::When
                && sentence.clauses().into_iter().any(|clause| self.is_deed(clause))
        })
    }

    /// Under `When`, a link or a passive may describe the call before it instead of making one.
    fn is_condition(&self, clause: &Clause, verb: &Verb) -> bool {
        let is_open = |turn: &&Turn| {
            turn.action.is_some() && turn.expected.is_empty() && turn.verdicts.is_empty()
        };
        let Some(call) = self.plot.calls.last().filter(is_open) else { return false };
        let earlier = self.plot.story.sentences[call.line].clauses().into_iter();
        let follows_passive = earlier
            .filter_map(|clause| clause.verb.as_ref())
            .any(|verb| verb.passive && verb.base != "call");
        let subject = clause.subject_phrase();
        let is_general =
            subject.is_some_and(|one| matches!(one.determiner, Determiner::Every | Determiner::No));
        let is_link =
            self.known.shape(Label::new(&third_person(&verb.base))) == Some(Shape::Relation);
        let word = Label::new(&verb.written);
        let names_state = self.known.is_value(value_key(&verb.written))
            || subject.is_some_and(|one| self.known.is_collection(word.then(words_of(one).head())));
        is_link || is_general || verb.negated || verb.passive && names_state && !follows_passive
    }

    /// The verb with its particle; for `makes a deposit`, the noun.
    fn verb_name(&self, clause: &Clause, verb: &Verb) -> Label {
        let base = match light_object(clause, verb).and_then(|object| deed_in(words_of(object))) {
            None if verb.base == "elapse" => "pass".to_owned(),
            deed => deed.unwrap_or(verb.base.clone()),
        };
        let particle = clause.complements.iter().enumerate().find(|(at, part)| {
            let is_fixed = *at == 0
                && is_among(&base, "log sign check turn switch clock fill key")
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
                    let kind = words_of(light).without(words_of(light).head().text());
                    action.objects.extend((!kind.is_empty()).then(|| (String::new(), kind)));
                    for (_, amount) in &light.qualifiers {
                        self.take(&mut action, "", amount, None)?;
                    }
                }
                _ => {
                    let is_setting = is_among(role, "to as")
                        && is_among(&verb.base, SETTING)
                        && object.is_some_and(|o| o.is_all_words() && !self.is_person(o));
                    self.take(
                        &mut action,
                        role,
                        value,
                        object.filter(|_| is_setting).map(words_of),
                    )?;
                }
            }
            object = match value {
                // `sets the low limit to 50 and the high limit to 120`
                Expression::List(parts) if role == "to" => {
                    parts.last().and_then(Expression::as_phrase)
                }
                _ => value.as_phrase().filter(|_| role.is_empty()),
            };
        }
        if action.verb.is_among(ENTERING) {
            name_field(&mut action);
        }
        Ok(action)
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
    let object = clause.after("")?.as_phrase().filter(|object| object.is_all_words())?;
    let is_light = is_among(&verb.base, "make do perform") && !verb.passive;
    (is_light && deed_in(words_of(object)).is_some()).then_some(object)
}

/// The verb that a noun is made from: `deposit`, `withdrawal`, `payment`.
pub(super) fn deed_in(noun: Label) -> Option<String> {
    let word = noun.head().text();
    let stems = [
        ("", ""),
        ("al", ""),
        ("al", "e"),
        ("ment", ""),
        ("ation", "e"),
        ("ation", ""),
        ("ion", "e"),
        ("ing", ""),
    ];
    let mut verbs = stems
        .iter()
        .filter_map(|(end, restored)| Some([word.strip_suffix(end)?, restored].concat()));
    verbs.find(|verb| is_known_verb(verb) && inflection(verb).0 == *verb)
}

/// Names a value after its field: `enters "bob" as the user name`, `fills in "Name" with "bob"`.
fn name_field(action: &mut Action) {
    const FIELDS: &str = "field box input";
    if let [field, value] = &mut action.arguments[..]
        && value.role == "with"
        && let Some(name) = field.value.as_value()
    {
        action.objects.push((String::new(), Label::new(name.text.as_str())));
        value.noun = Some(Label::new(name.text.as_str()));
        action.arguments.remove(0);
    }
    let field =
        action.objects.iter().find(|(role, object)| role == "as" || object.head().is_among(FIELDS));
    if let ([only], Some((_, field))) = (&mut action.arguments[..], field) {
        only.noun = Some(field.without(FIELDS)).filter(|name| !name.is_empty()).or(only.noun);
    }
}

/// A clause without its closing `twice` or `3 times`, and how often it is done.
pub(super) fn repetition(clause: &Clause) -> Read<Option<(Clause, usize)>> {
    let last = clause
        .complements
        .last()
        .and_then(|part| part.value.as_ref()?.as_phrase()?.words().next_back());
    if !last.is_some_and(|word| is_among(&word.text, "once twice time times")) {
        return Ok(None);
    }
    let mut once = clause.clone();
    let last = once.complements.last_mut().and_then(|part| part.value.as_mut());
    let Some(Expression::Phrase(last)) = last else { return Ok(None) };
    let (repeats, length) = match &last.items[..] {
        [.., Item::Word(word)] if word.text == "once" => (1, 1),
        [.., Item::Word(word)] if word.text == "twice" => (2, 1),
        [.., Item::Number(count), Item::Word(word)]
            if is_among(&word.text, "time times") && count.decimals == 0 =>
        {
            (count.digits, 2)
        }
        _ => return Ok(None),
    };
    let Some(repeats) =
        usize::try_from(repeats).ok().filter(|repeats| (1..=MAX_REPEATS).contains(repeats))
    else {
        let message = format!("a step can repeat a call from 1 to {MAX_REPEATS} times");
        return Err(Problem::new(message, last.range.clone())
            .hint("give the state that the calls lead to instead"));
    };
    last.items.truncate(last.items.len() - length);
    if last.items.is_empty()
        && let Some(part) = once.complements.last_mut()
    {
        part.value = None;
        once.complements.pop_if(|part| part.preposition.is_empty());
    }
    Ok(Some((once, repeats)))
}
