//! The sets that phrases stand for, and their members.

use gherkinz_scenario::sentence::{Determiner, Expression, Item, Phrase};
use gherkinz_z::{Binder, Op};

use super::phrase::number_leaf;
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Node, Time};
use crate::resolve::plot::Stage;

impl Reader<'_, '_> {
    /// The set that a phrase names or describes: `the members`, `every point of the route`.
    pub(super) fn members(&mut self, phrase: &Phrase, time: Time) -> Read<Expr> {
        let label = self.aliases.noun(words_of(phrase));
        let plain = label.after_any("previous new").unwrap_or(label);
        let is_whole = self.known.has_members(plain);
        if is_whole && phrase.is_simple() {
            return self.place(&phrase.with_determiner(Determiner::Definite), time);
        }
        let Some(scope) = self.scope_over(phrase)? else { return formless(&phrase.range) };
        self.bound.pop();
        let mut set = match (&scope.domain.node, self.known.attribute_of(label)) {
            (Node::Kind(_), Some(attribute)) if scope.is_whole_kind() => {
                Expr::op(Op::Dom, [self.noun(attribute, time, &phrase.range)])
            }
            _ if scope.is_whole_kind()
                && !matches!(self.stage, Stage::Declaration(_))
                && phrase.determiner != Determiner::Every =>
            {
                return formless(&phrase.range);
            }
            _ if scope.filters.is_empty() => scope.domain,
            _ => {
                let variable = scope.variable.clone();
                scope.close(Binder::Comprehension, variable)
            }
        };
        if time == Time::Before {
            set.visit_mut(&mut |expr| {
                if let Node::Noun(noun) = &mut expr.node {
                    noun.time = time;
                }
            });
        }
        Ok(set)
    }

    /// A set, or the set of the things listed.
    pub(super) fn set_of(&mut self, expression: &Expression, time: Time) -> Read<Expr> {
        let members = match expression {
            Expression::Phrase(phrase)
                if phrase.determiner == Determiner::Every
                    || phrase.is_all_words()
                        && (words_of(phrase).is_plural()
                            || self.known.is_collection(words_of(phrase))
                                && self.entity(phrase).is_none()
                                && self
                                    .known
                                    .member_kind(words_of(phrase))
                                    .is_none_or(|k| k.key != words_of(phrase).key))
                        && self.individual(phrase).is_none() =>
            {
                return self.members(phrase, time);
            }
            others => others.listed(),
        };
        Ok(Expr::op(
            Op::SetOf,
            members.iter().map(|one| self.element(one)).collect::<Read<Vec<_>>>()?,
        ))
    }

    /// One member of a collection.
    pub(super) fn element(&mut self, expression: &Expression) -> Read<Expr> {
        let Some(phrase) = expression.as_phrase() else { return self.quantity(expression) };
        if let Some(thing) = self.entity(phrase) {
            return Ok(thing);
        }
        match &phrase.items[..] {
            [Item::Number(number)] if phrase.is_simple() => Ok(number_leaf(number)),
            _ if phrase.determiner == Determiner::Bare && phrase.is_simple() => {
                let mut word = self.word_in(phrase)?;
                self.individualise(&mut word);
                Ok(word)
            }
            _ if phrase.determiner == Determiner::Speaker => formless(&phrase.range),
            _ => self.place(phrase, Time::Before),
        }
    }
}
