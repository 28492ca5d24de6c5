//! Where something is: in a collection, or at a place.

use gherkinz_scenario::english::{is_among, ordinal};
use gherkinz_scenario::sentence::{
    Complement, Determiner, Expression, Item, Number, Phrase, Problem,
};
use gherkinz_z::Op;
use itertools::Itertools;

use super::phrase::implied;
use super::value::is_adjective;
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Node, Time};
use crate::resolve::label::Label;
use crate::resolve::lexicon::{Lesson, Shape};

impl Reader<'_, '_> {
    pub(super) fn known_set(&mut self, expression: &Expression) -> Read<Expr> {
        match expression.as_phrase() {
            Some(phrase) if phrase.determiner == Determiner::Definite => {
                self.members(phrase, self.time())
            }
            _ => formless(&expression.range()),
        }
    }

    /// A collection with exactly these members. Numbers in a row are a sequence.
    pub(super) fn whole(&mut self, place: Expr, members: Vec<Expr>) -> Expr {
        let has_numbers = members.iter().any(|member| matches!(member.node, Node::Number(_)));
        let repeats =
            !members.iter().filter_map(Expr::as_value).map(|member| member.key).all_unique();
        let is_queue =
            self.shape_of(&place).map_or(has_numbers || repeats, |shape| shape == Shape::Queue);
        self.shape_as(&place, if is_queue { Shape::Queue } else { Shape::Set });
        Expr::equal(place, Expr::op(if is_queue { Op::SeqOf } else { Op::SetOf }, members))
    }

    /// Whether a listing's order is meant: its noun says so, or it only reorders what was given.
    pub(super) fn is_ordered(&self, place: &Expr, members: &[Expr]) -> bool {
        let Some(noun) = place.as_noun() else { return false };
        let keys = |members: &[Expr]| {
            members.iter().filter_map(|member| Some(member.as_value()?.key)).collect_vec()
        };
        let now = keys(members);
        let given = self.plot.given.iter().filter_map(|claim| claim.expr.as_equation());
        let mut earlier = given
            .filter(|(whole, _)| whole.as_noun().is_some_and(|it| it.label.key == noun.label.key))
            .map(|(_, listing)| keys(&listing.operands));
        noun.label.head().is_among("queue stack sequence")
            || earlier.any(|then| then != now && then.iter().sorted().eq(now.iter().sorted()))
    }

    /// `X is in S`, `the lift is at floor 3`, `the level is at 5`.
    pub(super) fn located(
        &mut self,
        subject: &Expression,
        first: &Complement,
        rest: &[Complement],
        time: Time,
    ) -> Read<Expr> {
        let (Some(subject), Some(value), true) =
            (subject.as_phrase(), &first.value, is_among(&first.preposition, "in on at inside"))
        else {
            return formless(&first.range);
        };
        let Some(place) = value.as_phrase().filter(|_| rest.is_empty()) else {
            return formless(&first.range);
        };
        let name = self.aliases.noun(words_of(place));
        let is_set = self.known.has_members(name);
        let is_named =
            matches!(subject.items[..], [.., Item::Quoted(_)]) && first.preposition == "in";
        let is_plain = place.is_all_words();
        if is_plain && (is_set || is_named && place.determiner != Determiner::Bare) {
            let member = self.element(&Expression::Phrase(subject.clone()))?;
            let set = self.place(place, time)?;
            return Ok(self.member_of(member, set));
        }
        let (mut noun, value) = match &place.items[..] {
            [Item::Number(_)] => (subject.clone(), value.clone()),
            [Item::Word(_), .., last @ Item::Number(_)]
                if place.is_simple() && place.numbers().count() == 1 =>
            {
                let number = Phrase {
                    items: vec![last.clone()],
                    range: place.range.clone(),
                    ..Phrase::default()
                };
                self.learn(Lesson::Position(name));
                // Where `room 101 is free`, it is that same room that someone is in.
                let is_thing = self.known.is_kind(name);
                let value = if is_thing { value.clone() } else { Expression::Phrase(number) };
                (implied(name, &place.range), value)
            }
            [Item::Word(rank), Item::Word(_)]
                if self.known.is_numeric(words_of(subject).then(name.head()))
                    && self.known.has_noun(words_of(subject).then(name.head())) =>
            {
                let Some(digits) = ordinal(&rank.text) else {
                    return Err(Problem::new(
                        format!("`{}` is a number in other steps", name.head()),
                        rank.range.clone(),
                    )
                    .hint(format!("write `{} 0`", name.head())));
                };
                let number =
                    Item::Number(Number { digits, range: rank.range.clone(), ..Number::default() });
                (implied(name.head(), &place.range), Expression::from(number))
            }
            _ if self.individual(subject).is_some() && self.entity(place).is_some() => {
                (implied(Label::new("location"), &first.range), value.clone())
            }
            _ if place.determiner == Determiner::Definite
                || !is_adjective(value) && place.determiner == Determiner::Bare =>
            {
                let noun = self.aspect_of(subject, "location", time)?;
                return Ok(Expr::equal(noun, self.word_in(place)?));
            }
            _ => return formless(&first.range),
        };
        if noun != *subject {
            noun.belong_to(subject);
        }
        let noun = self.place(&noun, time)?;
        self.related(noun, &value)
    }

    /// `"Ada" is a member`.
    pub(super) fn one_of_the(
        &mut self,
        subject: &Expression,
        kind: &Phrase,
        rest: &[Complement],
        time: Time,
    ) -> Read<Expr> {
        let name = self.aliases.noun(words_of(kind));
        let is_set = self.known.has_members(name);
        if kind.determiner != Determiner::Indefinite || !rest.is_empty() {
            return formless(&kind.range);
        }
        let of_set =
            kind.qualifier("of").and_then(Expression::as_phrase).filter(|_| name.is("member"));
        let set = match of_set {
            _ if is_set => self.place(kind, time)?,
            Some(set) => self.place(set, time)?,
            None => return formless(&kind.range),
        };
        let member = self.element(subject)?;
        Ok(self.member_of(member, set))
    }

    pub(super) fn member_of(&mut self, mut member: Expr, set: Expr) -> Expr {
        self.join_kind(&mut member, &set);
        self.shape_as(&set, Shape::Set);
        let set = match self.shape_of(&set) {
            Some(Shape::Queue) => Expr::op(Op::Ran, [set]),
            Some(Shape::Function) => Expr::op(Op::Dom, [set]),
            _ => set,
        };
        if let [relation, owners] = &set.operands[..]
            && set.is_op(Op::Image)
            && let [owner] = &owners.operands[..]
        {
            return Expr::op(
                Op::In,
                [Expr::op(Op::Tuple, [owner.clone(), member]), relation.clone()],
            );
        }
        Expr::op(Op::In, [member, set])
    }

    /// A member is of its collection's kind.
    pub(super) fn join_kind(&mut self, member: &mut Expr, set: &Expr) {
        let kind = set.as_noun().and_then(|set| self.known.member_kind(set.label));
        if let Node::Word(value) = &mut member.node {
            value.kind = value.kind.or(kind);
        }
        self.individualise(member);
    }
}
