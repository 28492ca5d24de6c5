//! Sentences that are no more than true or false.

use std::ops::Range;

use gherkinz_scenario::english::is_among;
use gherkinz_scenario::sentence::{Clause, Item, Problem, Word};
use gherkinz_z::Op;

use super::fact::HOLDING;
use super::individual::ACTORS;
use super::{Read, Reader, formless};
use crate::DeclarationKind;
use crate::resolve::claim::{Expr, Source, Time};
use crate::resolve::label::{Label, value_key};
use crate::resolve::lexicon::{Lesson, Shape};
use crate::resolve::names::camel_case;
use crate::resolve::plot::Stage;

/// The longest noun that is looked for in a fact.
const LONGEST_NOUN: usize = 3;

impl Reader<'_, '_> {
    /// A clause, or else the whole step, as a yes/no variable.
    pub(super) fn named_fact(&mut self, clause: Option<&Clause>) -> Read<Expr> {
        let sentence = self.sentence();
        let range = clause.map_or(0..self.step().text.len(), |clause| clause.range.clone());
        let subject = clause.and_then(|clause| clause.subject.as_ref()).map_or(0..0, |s| s.range());
        let within =
            |part: &Range<usize>| range.contains(&part.start) || subject.contains(&part.start);
        if let Some(quantity) = sentence.quantities.iter().find(|part| within(part)) {
            return formless(quantity);
        }
        let mut words: Vec<&Word> =
            sentence.gist.iter().filter(|word| within(&word.range)).collect();
        if let Some(subject) = clause.and_then(Clause::subject_phrase)
            && self.is_nobody(subject)
            && self.name_in(subject).is_none()
        {
            words.retain(|word| !subject.range.contains(&word.range.start));
        }
        let is_holding = clause.is_some_and(|clause| {
            is_among(clause.base(), HOLDING)
                || clause.verb.as_ref().is_some_and(|verb| verb.passive || verb.base == "be")
                    && !clause.complements.is_empty()
        });
        let is_message =
            clause.is_some_and(|clause| clause.reported.is_some()) && self.stage == Stage::Then;
        let individuals: Vec<&Word> =
            words.extract_if(.., |word| !is_message && self.is_named(word)).collect();
        let is_named_so =
            self.known.has_noun(Label::of(words.iter().map(|word| &word.text))) && words.len() > 2;
        if !is_message && !is_named_so {
            self.refuse_variables(&words, is_holding, &subject)?;
        }
        let label = Label::of(words.iter().map(|word| &word.text));
        if label.without("the a an").is_empty()
            || !self.bound.is_empty()
            || self.stage == Stage::Declaration(DeclarationKind::Types)
        {
            return formless(&range);
        }
        self.plot.named_facts.push(self.line);
        let time = self.time();
        let (role, keyword) = match time {
            Time::Before => ("a yes/no condition", "Given"),
            Time::After => ("a yes/no fact", "Then"),
        };
        let verb = if time == Time::Before { "is" } else { "should be" };
        let name = camel_case(label.text());
        let text = format!("`{label}` is {role}, and means no more than its name");
        let negated = sentence.negations.iter().filter(|part| within(part)).count() % 2 == 1;
        let answer = if negated { "no" } else { "yes" };
        let step = match individuals[..] {
            [one] => format!(
                "\"{}\" {verb} {}in the {name}",
                one.text,
                if negated { "not " } else { "" }
            ),
            _ => format!("the {name} {verb} \"{answer}\""),
        };
        self.assume(text, format!("{keyword} {step}"), range.clone());
        Ok(self.fact_about(label, &individuals, range)?.negated_if(negated))
    }

    /// Whether a word is an individual's name, and no plain word that happens to spell one.
    fn is_named(&self, word: &Word) -> bool {
        let is_marked =
            word.range.len() > word.text.len() || !word.text.starts_with(char::is_lowercase);
        self.known.is_individual(value_key(&word.text)) && (is_marked || self.known.names_matter)
    }

    /// A fact about an individual is true of some and not of others, so it is a set of them.
    fn fact_about(
        &mut self,
        label: Label,
        individuals: &[&Word],
        range: Range<usize>,
    ) -> Read<Expr> {
        match individuals {
            [] => Ok(Expr::fact(label, self.time(), range)),
            [one] => {
                let mut member = self.value_of(&Item::Word((*one).clone()), None);
                self.mark_individual(&mut member);
                self.learn(Lesson::Shaped(label, Shape::Set));
                Ok(Expr::op(
                    Op::In,
                    [member, self.noun_from(Source::Fact, label, self.time(), &range)],
                ))
            }
            [_, second, ..] => formless(&second.range),
        }
    }

    /// A sentence about a variable says more than a fact can. What something has is not about it.
    fn refuse_variables(
        &self,
        words: &[&Word],
        is_holding: bool,
        subject: &Range<usize>,
    ) -> Read<()> {
        for run in (1..=LONGEST_NOUN).rev().flat_map(|length| words.windows(length)) {
            let label = self.aliases.noun(Label::of(run.iter().map(|word| &word.text)));
            let range = run[0].range.start..run[run.len() - 1].range.end;
            let is_subject = subject.contains(&range.start) && subject.end == range.end;
            let is_counted = self.known.is_numeric(label) || self.known.shape(label).is_some();
            let is_worded = self.known.is_prior(label)
                && !is_holding
                && !label.is_among(ACTORS)
                && (is_subject || self.stage == Stage::Then);
            if is_counted && (self.known.has_noun(label) || is_subject) || is_worded {
                let message =
                    format!("this step says something of `{label}` in a form that is not known");
                return Err(Problem { message, ..Problem::formless(range) });
            }
        }
        Ok(())
    }
}
