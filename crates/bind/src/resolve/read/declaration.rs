//! The steps of `@types`.

use gherkinz_scenario::english::third_person;
use gherkinz_scenario::sentence::{Clause, Comparison, Determiner, Expression, Phrase, Statement};
use gherkinz_z::{Arrow, Op};

use super::phrase::implied;
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Node, Source, Time};
use crate::resolve::label::Label;
use crate::resolve::lexicon::{Lesson, Shape};

impl Reader<'_, '_> {
    /// A step that declares nothing is a fact that every state must meet.
    pub(super) fn declaration(&mut self, clause: &Clause) -> Read<Expr> {
        match self.attempt(|reader| reader.declared(clause))? {
            Some(declared) => Ok(declared),
            None => self.fact(&Statement::Clause(Box::new(clause.clone()))),
        }
    }

    fn declared(&mut self, clause: &Clause) -> Read<Expr> {
        let (Some(subject), Some(verb)) = (clause.subject_phrase(), &clause.verb) else {
            return formless(&clause.range);
        };
        let values: Vec<&Expression> =
            clause.complements.iter().filter_map(|part| part.value.as_ref()).collect();
        match (verb.base.as_str(), &values[..]) {
            _ if verb.negated || subject.relative.is_some() => formless(&clause.range),
            ("be", [value]) if clause.after("").is_some() => self.declared_as(subject, value),
            ("have", [Expression::Phrase(attribute), rest @ ..]) if is_general(subject) => {
                let value = match (attribute.qualifier("of"), rest, &attribute.relative) {
                    (Some(value), [], None) => value,
                    (None, [value], None) => *value,
                    (None, [], Some(relative)) if relative.base() == "be" => {
                        relative.after("").map_or_else(|| formless(&relative.range), Ok)?
                    }
                    (None, [], None) => values[0],
                    _ => return formless(&attribute.range),
                };
                let mut noun = implied(words_of(attribute), &attribute.range);
                noun.belong_to(subject);
                self.declared_as(&noun, value)
            }
            (_, [Expression::Phrase(object)])
                if is_general(subject)
                    && !verb.passive
                    && words_of(object).is_plural()
                    && object.determiner == Determiner::Bare
                    && is_plain(object) =>
            {
                let label =
                    Label::of([&third_person(&verb.base), &clause.complements[0].preposition]);
                self.learn(Lesson::Shaped(label, Shape::Relation));
                let relation = self.noun_from(Source::Verb, label, Time::Before, &verb.range);
                let sides = [self.kind(subject), self.kind(object)];
                Ok(Expr::new(
                    Node::Declared,
                    [relation, Expr::op(Op::Arrow(Arrow::RELATION), sides)],
                ))
            }
            _ => formless(&clause.range),
        }
    }

    fn declared_as(&mut self, subject: &Phrase, value: &Expression) -> Read<Expr> {
        if let Expression::Compared(Comparison::Equal, members) = value
            && is_plain(subject)
            && words_of(subject).is_plural()
            && members.phrases().iter().all(|one| one.numbers().next().is_none())
        {
            let kind = self.kind(subject);
            let mut members = self.set_of(members, Time::Before)?;
            for member in &mut members.operands {
                if let Node::Word(value) = &mut member.node {
                    value.kind = Some(words_of(subject).singular());
                }
                self.individualise(member);
            }
            return Ok(Expr::new(Node::Declared, [kind, members]));
        }
        let owner = subject
            .qualifier("of")
            .and_then(Expression::as_phrase)
            .filter(|owner| is_general(owner) && subject.qualifiers.len() == 1);
        let plain = Phrase { qualifiers: Vec::new(), ..subject.clone() };
        let label =
            self.flatten(if owner.is_some() { &plain } else { subject }, &mut Vec::new())?;
        if label.is_empty()
            || owner.is_none()
                && (subject.determiner == Determiner::Every
                    || subject.determiner == Determiner::No
                    || subject
                        .qualifiers
                        .iter()
                        .any(|(_, q)| q.phrases().iter().any(|p| !is_plain(p)))
                    || label != words_of(subject) && self.known.is_collection(label)
                    || !subject.is_all_words())
        {
            return formless(&subject.range);
        }
        let noun = self.noun(label, Time::Before, &subject.range);
        let (set, shape) = self.declared_set(&noun, value)?;
        if let Node::Kind(kind) = set.node {
            self.learn(Lesson::Members(label, kind));
        }
        let (set, shape) = match (owner, shape) {
            (None, None) => return Ok(Expr::new(Node::Declared, [noun, set])),
            (None, Some(Shape::Queue)) => (Expr::op(Op::Seq, [set]), Shape::Queue),
            (None, Some(shape)) => (Expr::op(Op::Power, [set]), shape),
            (Some(_), Some(Shape::Queue)) => return formless(&value.range()),
            (Some(owner), shape) => {
                self.learn(Lesson::Attribute(words_of(owner), label));
                let (arrow, shape) = match shape {
                    Some(_) => (Arrow::RELATION, Shape::Relation),
                    None => (Arrow::PARTIAL_FUNCTION, Shape::Function),
                };
                (Expr::op(Op::Arrow(arrow), [self.kind(owner), set]), shape)
            }
        };
        self.shape_as(&noun, shape);
        Ok(Expr::new(Node::Declared, [noun, set]))
    }

    /// The values that a noun may take, and whether it is a collection of them.
    fn declared_set(&mut self, noun: &Expr, value: &Expression) -> Read<(Expr, Option<Shape>)> {
        let phrase = match value {
            Expression::Between(low, high) => {
                return Ok((Expr::op(Op::Upto, [self.quantity(low)?, self.quantity(high)?]), None));
            }
            Expression::Choice(choices) => {
                let choices: Read<Vec<Expr>> =
                    choices.iter().map(|one| self.value_for(noun, one)).collect();
                return Ok((Expr::op(Op::SetOf, choices?), None));
            }
            Expression::Phrase(phrase) if phrase.determiner == Determiner::Indefinite => phrase,
            _ => return formless(&value.range()),
        };
        let label = words_of(phrase);
        let shape = match label.key.as_str() {
            "set" | "collection" | "group" => Some(Shape::Set),
            "queue" | "sequence" | "list" => Some(Shape::Queue),
            _ => None,
        };
        let members = match (shape, phrase.qualifier("of")) {
            (Some(_), Some(Expression::Phrase(members))) if is_plain(members) => members,
            (None, None) if is_plain(phrase) => phrase,
            _ => return formless(&phrase.range),
        };
        let set = match words_of(members) {
            name if name.is_among("number wholenumber naturalnumber") => {
                Expr::leaf(Node::Op(Op::Nat), members.range.clone())
            }
            name if name.is("integer") => Expr::leaf(Node::Integers, members.range.clone()),
            _ => self.kind(members),
        };
        Ok((set, shape))
    }

    fn kind(&mut self, phrase: &Phrase) -> Expr {
        let kind = self.aliases.noun(words_of(phrase)).singular();
        self.learn(Lesson::Kind(kind));
        Expr::leaf(Node::Kind(kind), phrase.range.clone())
    }
}

fn is_plain(phrase: &Phrase) -> bool {
    phrase.is_simple() && !phrase.items.is_empty() && phrase.is_all_words()
}

/// `an account`, `every account`, `accounts`.
fn is_general(phrase: &Phrase) -> bool {
    is_plain(phrase)
        && match phrase.determiner {
            Determiner::Indefinite | Determiner::Every => true,
            determiner => determiner == Determiner::Bare && words_of(phrase).is_plural(),
        }
}
