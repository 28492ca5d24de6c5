//! Steps that say whether a call is refused, and why.

use gherkinz_scenario::english::is_among;
use gherkinz_scenario::sentence::{Clause, Determiner, Expression, Phrase};

use super::action::deed_in;
use super::{Reader, words_of};
use crate::resolve::label::{Label, value_key};
use crate::resolve::plot::Verdict;

const REFUSING: &str = "refuse reject deny decline fail forbid disallow";
const ALLOWING: &str = "succeed allow permit";
const ERRORS: &str = "error exception rejection refusal failure";
/// Words round `error` that give no reason.
const PADDING: &str = "error exception rejection refusal failure message following a an the";

impl Reader<'_, '_> {
    pub(super) fn verdict(&self, clause: &Clause) -> Option<Verdict> {
        let verb = clause.verb.as_ref()?;
        let phrases = clause.phrases();
        let subject = clause.subject_phrase().map_or(Label::new(""), words_of);
        let said = clause.after("").and_then(Expression::as_phrase);
        let verdict = |is_refusal, reason| Some(Verdict::new(is_refusal, reason, Some(self.line)));
        if subject.is("outcome")
            && verb.base == "be"
            && self.known.has_refusals
            && !self.known.is_prior(subject)
            && !verb.negated
        {
            let word = &said?.words().chain(said?.quoted()).next()?.text;
            let is_success = is_among(value_key(word).as_str(), "success ok");
            return verdict(
                !is_success,
                Some(word.clone()).filter(|word| !is_success && word != "refused"),
            );
        }
        let is_described = verb.base == "be"
            && (self.known.is_prior(subject) || subject.head().is_among("status state mode"));
        if let Some(error) = phrases.iter().find(|phrase| self.is_error(phrase) && !is_described) {
            let is_denied = verb.negated != (error.determiner == Determiner::No);
            let is_without = clause.after("without").is_some();
            let is_empty = said.is_some_and(|word| words_of(word).is_among("empty none null nil"));
            let reason = self.reason(clause, Some(error));
            return match is_denied || is_without || is_empty {
                true if phrases.iter().all(|phrase| phrase.quoted().next().is_none()) => {
                    verdict(false, None)
                }
                true => None,
                false => verdict(true, reason),
            };
        }
        // A word that some state starts in is a state, even if it is `rejected`.
        let is_state = self.known.is_prior(subject)
            && !self.known.is_numeric(subject)
            && self.known.is_prior_value(value_key(&verb.written))
            || subject.head().is_among("status state");
        let word = said.filter(|_| verb.base == "be").map_or(Label::new(&verb.base), words_of);
        let is_call = subject.is_empty()
            || subject.is_among("request operation call attempt action transaction")
            || self.known.is_action(subject)
            || deed_in(subject).is_some_and(|deed| self.known.is_action(Label::new(&deed)));
        let is_refusal = match word {
            _ if is_state || self.is_staged(subject, word) => return None,
            // A part that fails is no refusal.
            _ if word.is("fail")
                && !is_call
                && (self.known.is_prior(subject) || said.is_some()) =>
            {
                return None;
            }
            _ if word.is_among(REFUSING) || word.is("unsuccessful") => true,
            _ if word.is_among(ALLOWING)
                || word.is("successful")
                || word.is_among("accept approve grant")
                    && is_call
                    && !self.known.is_prior(subject) =>
            {
                false
            }
            _ => return None,
        };
        let has_numbers = !self.sentence().quantities.is_empty();
        let reason = self.reason(clause, None).filter(|_| is_refusal);
        if has_numbers && reason.is_none() {
            return None;
        }
        verdict(is_refusal != verb.negated, reason)
    }

    /// `the application should be rejected` is a value if it is elsewhere `pending` and `approved`.
    fn is_staged(&self, subject: Label, word: Label) -> bool {
        self.known.is_prior(subject)
            && word.is_among("reject decline deny")
            && self.known.is_prior_value(value_key("pending"))
    }

    fn is_error(&self, phrase: &Phrase) -> bool {
        let label = words_of(phrase);
        let about = label.without("message");
        let mut words = about.words().rev().skip_while(|word| is_among(word, "saying stating"));
        let is_value = phrase.determiner == Determiner::Bare
            && phrase.items.len() == 1
            && self.known.is_prior_value(label.key);
        words.next().is_some_and(|last| Label::new(last).is_among(ERRORS))
            && !is_value
            && !self.known.is_prior(label)
            && !self.known.is_numeric(label)
            && (phrase.numbers().next().is_none() || !label.is_plural())
    }

    /// The quoted text, or else the words that describe the error or follow `because of`.
    fn reason(&self, clause: &Clause, error: Option<&Phrase>) -> Option<String> {
        let phrases = clause.phrases();
        let is_subject =
            |phrase: &&Phrase| clause.subject_phrase() == Some(*phrase) && Some(*phrase) != error;
        let quoted =
            phrases.iter().copied().filter(|phrase| !is_subject(phrase)).flat_map(Phrase::quoted);
        if let Some(quoted) = quoted.last() {
            return Some(quoted.text.clone());
        }
        let cause = clause.complements.iter().find(|part| {
            is_among(
                part.preposition.split(' ').next().unwrap_or_default(),
                "because due for with as about",
            )
        });
        let after = cause.map(|cause| cause.range.start + cause.preposition.len());
        let after =
            after.or(clause.reported.as_ref().and_then(|r| Some(r.clauses().first()?.range.start)));
        let range = after.map(|start| start..clause.range.end).or_else(|| {
            let object = clause.complements.first().filter(|_| clause.subject_phrase() != error);
            Some(object.map_or(error?.range.start, |object| object.range.start)..error?.range.end)
        })?;
        let text = Label::new(self.step().text.get(range)?).without(PADDING);
        Some(text.text().to_owned()).filter(|text| !text.is_empty())
    }
}
