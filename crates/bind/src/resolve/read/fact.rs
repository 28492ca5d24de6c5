//! Sends each clause of a claim to the family of sentences that it belongs to.

use gherkinz_scenario::english::is_among;
use gherkinz_scenario::sentence::{Clause, Complement, Determiner, Expression, Phrase, Statement};
use gherkinz_z::Op;

use super::count::Count;
use super::{Read, Reader, formless};
use crate::resolve::claim::Expr;
use crate::resolve::plot::Stage;

pub(super) const HOLDING: &str = "have contain hold include own carry store";

impl Reader<'_, '_> {
    pub(super) fn fact(&mut self, statement: &Statement) -> Read<Expr> {
        let mut each = |parts: &[Statement]| -> Read<Vec<Expr>> {
            parts.iter().map(|part| self.fact(part)).collect()
        };
        match statement {
            Statement::All(parts) => Ok(Expr::all(each(parts)?)),
            Statement::Any(parts) => Ok(Expr::op(Op::Or, each(parts)?)),
            Statement::If(condition, result) => self.conditional(condition, result),
            Statement::Clause(clause) => {
                let mut unread = None;
                let read = self.attempt(|reader| {
                    reader.clause(clause).inspect_err(|problem| unread = Some(problem.clone()))
                })?;
                match (read, unread) {
                    (Some(expr), _) => Ok(expr),
                    (None, unread) => self.named_fact(Some(clause)).map_err(|problem| {
                        unread
                            .filter(|unread| unread.range.len() < problem.range.len())
                            .unwrap_or(problem)
                    }),
                }
            }
        }
    }

    pub(super) fn clause(&mut self, clause: &Clause) -> Read<Expr> {
        if let Some(reported) = &clause.reported {
            let is_plain =
                clause.complements.is_empty() && clause.verb.as_ref().is_some_and(|v| !v.negated);
            let only_looks = is_among(clause.base(), "see verify check confirm find expect notice");
            return if is_plain && only_looks {
                self.fact(reported)
            } else {
                formless(&clause.range)
            };
        }
        let clause = &self.with_sets_attached(clause);
        match self.change(clause)? {
            Some(change) => Ok(change),
            None => self.quantified(clause),
        }
    }

    /// A clause without its negation, once its quantified phrases are bound.
    pub(super) fn affirmed(&mut self, clause: &Clause) -> Read<Expr> {
        let Some(subject) = &clause.subject else { return self.order(clause) };
        let Some(verb) = &clause.verb else {
            return self.fragment(subject, clause);
        };
        if verb.able {
            return self.measure(clause, verb);
        }
        if subject.as_phrase().is_some_and(|phrase| phrase.determiner == Determiner::There) {
            return self.holding(None, clause);
        }
        if let Some(whole) = self.only_members(clause)? {
            return Ok(whole);
        }
        if let Some(link) = self.attempt(|reader| reader.link(clause, verb))? {
            return Ok(link);
        }
        if is_among(&verb.base, HOLDING) && !verb.passive {
            return self.holding(subject.as_phrase(), clause);
        }
        // `I start with 10 coins`, `the account has been credited with $100`.
        let is_funded = self.stage == Stage::Given
            && verb.passive
            && is_among(&verb.base, "credit fund load fill stock top");
        if let Some((with, [] | [Complement { value: None, .. }])) = clause.complements.split_last()
            && let Some(thing) = with
                .value
                .as_ref()
                .filter(|thing| with.preposition == "with" && Count::of(thing).is_some())
            && (is_funded
                || is_among(&verb.base, "start begin end finish")
                || verb.base == "leave" && verb.passive)
        {
            return self.thing_with(subject.as_phrase(), thing, &[]);
        }
        if let Some(value) = self.attempt(|reader| reader.copula(clause, verb))? {
            return Ok(value);
        }
        if let Some(measured) = self.attempt(|reader| reader.measure(clause, verb))? {
            return Ok(measured);
        }
        self.event(clause, verb)
    }

    /// `an account with $5`, `a product that costs $5`.
    fn fragment(&mut self, thing: &Expression, clause: &Clause) -> Read<Expr> {
        match thing
            .as_phrase()
            .filter(|_| clause.complements.is_empty())
            .and_then(|thing| Some((thing, thing.relative.as_deref()?)))
        {
            Some((thing, said)) if said.subject.is_none() => {
                let the =
                    Phrase { determiner: Determiner::Definite, relative: None, ..thing.clone() };
                self.quantified(&Clause { subject: Some(Expression::Phrase(the)), ..said.clone() })
            }
            _ => self.thing_with(None, thing, &clause.complements),
        }
    }

    /// `expect a total of 5`.
    fn order(&mut self, clause: &Clause) -> Read<Expr> {
        match clause.base() {
            "expect" => self.holding(None, clause),
            _ => formless(&clause.range),
        }
    }
}
