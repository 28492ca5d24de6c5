//! Verbs that say no more than `is` does: `turns green`, `is set to 5`, `comes to $20`.

use gherkinz_scenario::english::is_among;
use gherkinz_scenario::sentence::{Clause, Comparison, Complement, Determiner, Expression, Verb};

use super::value::is_adjective;
use super::{Reader, words_of};
use crate::resolve::plot::Stage;

const CHANGING: &str = "change switch turn go drop rise fall reset update increase decrease reduce";
const TURNING: &str = "turn switch go get";
const SHOWING: &str = "show display read indicate say";
const MOVING: &str = "move go travel arrive";
const SENDING: &str = "redirect take send return";

impl Reader<'_, '_> {
    /// The clause's complements as they would stand after `is`, if its verb means that.
    pub(super) fn as_if_after_be(&self, clause: &Clause, verb: &Verb) -> Option<Vec<Complement>> {
        let mut complements = clause.complements.clone();
        if verb.base == "be" {
            return Some(complements);
        }
        let first = complements.first_mut()?;
        if verb.base == "exceed" {
            first.value =
                Some(Expression::Compared(Comparison::More, Box::new(first.value.take()?)));
        } else {
            first.preposition = self.preposition_after_be(clause, verb)?.to_owned();
        }
        Some(complements)
    }

    fn preposition_after_be<'c>(&self, clause: &'c Clause, verb: &Verb) -> Option<&'c str> {
        let (subject, first) = (clause.subject_phrase()?, clause.complements.first()?);
        let (noun, is_person) = (words_of(subject), self.is_person(subject));
        let is_numeric = self.known.is_numeric(noun) || noun.head().is("total");
        let is_after = self.stage == Stage::Then;
        let is = |verbs| is_among(&verb.base, verbs);
        let is_change = is(CHANGING) || is("return") && !verb.passive;
        let is_turn = is(TURNING) && (is_after || verb.passive) && !is_person;
        Some(match (first.preposition.as_str(), &first.value) {
            ("to" | "at" | "for", _) if is("set") && verb.passive => "",
            ("to", _) if is_change && is_after && (is_numeric || self.known.is_prior(noun)) => "",
            ("to", _) if is("come amount") && is_numeric => "",
            ("to", _) if is(SENDING) && verb.passive && is_person => "at",
            ("to" | "at", _) if is(MOVING) && is_after && !verb.passive => "at",
            ("at", _) if is("start begin stand") && self.stage != Stage::When => "at",
            (particle @ ("on" | "off"), None) if is_turn => particle,
            ("", Some(word)) if is_turn && is_adjective(word) => "",
            ("", _) if is("reach total") && is_numeric => "",
            ("", Some(Expression::Phrase(shown))) if is(SHOWING) && !verb.passive && !is_person => {
                let is_one_value = shown.items.len() == 1
                    && shown.is_simple()
                    && shown.determiner == Determiner::Bare;
                (is_one_value && clause.complements.len() == 1).then_some("")?
            }
            _ => return None,
        })
    }

    /// `Given the game has started` says that it is started.
    pub(super) fn has_happened(&self, clause: &Clause, verb: &Verb) -> bool {
        let thing = clause.subject_phrase().filter(|subject| !self.is_person(subject));
        verb.past
            && self.stage == Stage::Given
            && clause.complements.is_empty()
            && thing.is_some_and(|thing| thing.determiner == Determiner::Definite)
    }
}
