//! Stated changes: `add 5 to X`, `X is decreased by E`, `remove the first of Q`, `X is unchanged`.

use gherkinz_scenario::english::is_among;
use gherkinz_scenario::sentence::{
    Clause, Complement, Determiner, Expression, Item, Number, Operator, Phrase, Problem, Verb,
};
use gherkinz_z::Op;

use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Node, Time};
use crate::resolve::label::Label;
use crate::resolve::lexicon::Shape;

const MORE: &str = "add increase increment raise credit rise grow";
const LESS: &str = "subtract decrease decrement reduce lower deduct debit remove drop fall take";

/// What is done to a place.
enum Edit {
    By(Operator, Expression),
    /// `add` or `remove`, of a number or of members.
    With(Operator, Expression),
    To(Expression),
    Keep,
    Clear,
}

impl Reader<'_, '_> {
    pub(super) fn change(&mut self, clause: &Clause) -> Read<Option<Expr>> {
        let Some(verb) = &clause.verb else { return Ok(None) };
        if self.time() == Time::Before {
            return Ok(None);
        }
        let is_nothing =
            clause.subject_phrase().is_some_and(|s| words_of(s).is_among("nothing nothingelse"));
        if is_nothing && is_among(&verb.base, "change happen") && clause.complements.is_empty() {
            return Ok(Some(Expr::leaf(Node::Frame, clause.range.clone())));
        }
        if let Some(subject) = clause
            .subject_phrase()
            .filter(|one| clause.complements.is_empty() && self.known.is_numeric(words_of(one)))
            && is_among(&verb.base, "increase decrease")
        {
            let place = self.place(subject, Time::After)?;
            let way = if verb.base == "increase" { Op::Gt } else { Op::Lt };
            return Ok(Some(
                Expr::op(way, [place.clone(), place.at(Time::Before)]).negated_if(verb.negated),
            ));
        }
        let Some((target, edit)) = edit_in(clause, verb) else { return Ok(None) };
        let targets = target.listed();
        self.attempt(|reader| {
            let each = targets.iter().map(|target| match target.as_phrase() {
                Some(target) => reader.edited(target, &edit),
                None => formless(&target.range()),
            });
            Ok(Expr::all(each.collect::<Read<_>>()?))
        })
    }

    fn edited(&mut self, target: &Phrase, edit: &Edit) -> Read<Expr> {
        let end = words_of(target);
        if let Some(queue) = target.qualifier("of").and_then(Expression::as_phrase) {
            let at_back = end.is_among("back end tail");
            if at_back || end.is_among("first front head") {
                return self.queued(queue, edit, at_back);
            }
        }
        let scopes =
            self.bind_phrases(target.qualifiers.iter().map(|(_, value)| value).collect())?;
        let place = self.holder_or_place(target, edit)?;
        let prior = place.prior();
        if place.topic().is_none() || place.is_op(Op::Card) {
            return formless(&target.range);
        }
        let value = match edit {
            Edit::Keep if scopes.is_empty() => {
                return Ok(Expr::equal(place.clone(), place.at(Time::Before)));
            }
            Edit::Keep => prior,
            Edit::Clear
                if self.shape_of(&place).is_some()
                    || place.as_noun().is_some_and(|n| self.known.is_numeric(n.label)) =>
            {
                Expr::word("none", target.range.clone())
            }
            Edit::Clear if place.is_op(Op::Apply) => {
                let (function, index) = (place.operands[0].clone(), place.operands[1].clone());
                let prior = function.prior();
                let rest = Expr::op(Op::DomSubtract, [Expr::op(Op::SetOf, [index]), prior]);
                return Ok(Expr::new(Node::Becomes, [function, rest]));
            }
            Edit::Clear => return formless(&target.range),
            Edit::To(value) => match self.related(place.clone(), value)? {
                mut equation if equation.is_op(Op::Eq) => equation.operands.remove(1),
                other => return formless(&other.range),
            },
            Edit::With(operator, members) if self.takes_members(&place, members) => {
                return self.with_members(place, *operator == Operator::Plus, members);
            }
            Edit::By(operator, amount) | Edit::With(operator, amount) => {
                self.applied(prior, *operator, amount)?
            }
        };
        self.for_each(scopes, place, value)
    }

    /// `add 3 apples to the basket` changes the number that the basket holds.
    fn holder_or_place(&mut self, target: &Phrase, edit: &Edit) -> Read<Expr> {
        let held = self.known.holdings(self.aliases.noun(words_of(target)));
        let counted = match edit {
            Edit::By(_, amount) | Edit::With(_, amount) => amount.as_phrase().map(words_of),
            Edit::To(_) | Edit::Keep | Edit::Clear => None,
        };
        let is_meant = |noun: &&Label| {
            held.len() == 1 || counted.is_some_and(|c| noun.head().key == c.head().key)
        };
        match held
            .iter()
            .find(is_meant)
            .filter(|_| !matches!(edit, Edit::To(_)) && target.is_simple())
        {
            Some(noun) => Ok(self.noun(*noun, Time::After, &target.range)),
            None => self.place(target, Time::After),
        }
    }

    fn applied(&mut self, prior: Expr, operator: Operator, amount: &Expression) -> Read<Expr> {
        let (rounding, bare) = match amount {
            Expression::Rounded(way, inner) => (Some(*way), inner.as_ref()),
            _ => (None, amount),
        };
        let by_share = bare.as_phrase().is_some_and(|share| {
            share.is_simple() && matches!(&share.items[..], [Item::Number(n)] if n.is_percent())
        });
        let mut amount = self.quantity(amount)?;
        if by_share && matches!(operator, Operator::Plus | Operator::Minus) {
            amount = Expr::new(Node::Scaled(Op::Mul, rounding), [prior.clone(), amount]);
        }
        let node = match operator {
            Operator::Times => Node::Scaled(Op::Mul, rounding),
            Operator::Divide => Node::Scaled(Op::Div, rounding),
            Operator::Minus => Node::Op(Op::Sub),
            _ => Node::Op(Op::Add),
        };
        Ok(Expr::new(node, [prior, amount]))
    }

    fn takes_members(&mut self, place: &Expr, members: &Expression) -> bool {
        let members = members.listed();
        self.shape_of(place).is_some()
            || members
                .iter()
                .all(|one| one.as_phrase().is_some_and(|one| self.entity(one).is_some()))
    }

    fn with_members(&mut self, place: Expr, adds: bool, members: &Expression) -> Read<Expr> {
        let mut members = self.set_of(members, Time::Before)?;
        if members.is_op(Op::SetOf) {
            members.operands.iter_mut().for_each(|member| self.join_kind(member, &place));
        }
        let shape = self.shape_of(&place);
        self.shape_as(&place, Shape::Set);
        let (place, members) = match &place.operands[..] {
            [relation, owners] if place.is_op(Op::Image) => {
                (relation.clone(), pairs(owners, members))
            }
            _ => (place, members),
        };
        let prior = place.prior();
        let value = match (shape, adds) {
            (Some(Shape::Queue), true) if members.is_op(Op::SetOf) => {
                Expr::op(Op::Concat, [prior, Expr::op(Op::SeqOf, members.operands)])
            }
            (Some(Shape::Queue), false) => {
                Expr::op(Op::Squash, [Expr::op(Op::RanSubtract, [prior, members])])
            }
            (Some(Shape::Function), false) => Expr::op(Op::DomSubtract, [members, prior]),
            (Some(Shape::Queue | Shape::Function), true) => return formless(&members.range),
            (_, true) => Expr::op(Op::Union, [prior, members]),
            (_, false) => Expr::op(Op::Minus, [prior, members]),
        };
        Ok(Expr::new(Node::Becomes, [place, value]))
    }

    fn queued(&mut self, queue: &Phrase, edit: &Edit, at_back: bool) -> Read<Expr> {
        let place = self.place(queue, Time::After)?;
        self.shape_as(&place, Shape::Queue);
        let prior = place.prior();
        let value = match edit {
            Edit::Clear => Expr::op(if at_back { Op::Front } else { Op::Tail }, [prior]),
            Edit::With(Operator::Plus, member) => {
                let mut member = self.element(member)?;
                self.join_kind(&mut member, &place);
                let one = Expr::op(Op::SeqOf, [member]);
                Expr::op(Op::Concat, if at_back { [prior, one] } else { [one, prior] })
            }
            Edit::By(..) | Edit::With(..) | Edit::To(_) | Edit::Keep => {
                return Err(Problem::new("a queue changes only at its ends", queue.range.clone())
                    .hint(
                        "write `X joins the back of the queue` or `remove the first of the queue`",
                    ));
            }
        };
        Ok(Expr::new(Node::Becomes, [place, value]))
    }
}

/// Each owner paired with each member.
fn pairs(owners: &Expr, members: Expr) -> Expr {
    match &owners.operands[..] {
        [owner] if members.is_op(Op::SetOf) => {
            let pair = |member| Expr::op(Op::Tuple, [owner.clone(), member]);
            Expr::op(Op::SetOf, members.operands.into_iter().map(pair).collect::<Vec<_>>())
        }
        _ => Expr::op(Op::Cross, [owners.clone(), members]),
    }
}

/// The clause's parts, with `in the shelf` and the like attached to the phrase before them.
fn parts(clause: &Clause, verb: &Verb) -> Option<Vec<(String, Expression)>> {
    let is_own_subject = verb.passive || verb.base == "join" || clause.after("").is_none();
    let subject = clause.subject.clone().filter(|_| is_own_subject);
    let mut parts: Vec<(String, Expression)> =
        subject.map(|s| (String::new(), s)).into_iter().collect();
    for Complement { preposition, value, .. } in &clause.complements {
        match (value, parts.last_mut()) {
            (None, _) if is_among(preposition, "up down") => {}
            (None, _) => return None,
            (Some(value), Some((_, Expression::Phrase(last))))
                if is_among(preposition, "in on for") =>
            {
                last.qualifiers.push((preposition.clone(), value.clone()));
            }
            (Some(value), _) => parts.push((preposition.clone(), value.clone())),
        }
    }
    Some(parts)
}

/// The target of a change, and what is done to it.
fn edit_in(clause: &Clause, verb: &Verb) -> Option<(Expression, Edit)> {
    let base = verb.base.as_str();
    let said = clause.after("").and_then(Expression::as_phrase).map(words_of);
    let stays = match (base, &clause.complements[..]) {
        ("change" | "affect" | "alter" | "modify", []) => verb.negated,
        ("unchange" | "unaffect" | "untouch", []) => !verb.negated,
        ("be", [_]) => {
            !verb.negated
                && said.is_some_and(|word| word.is_among("same thesameasbefore thesameasitwa"))
        }
        _ => false,
    };
    if stays || verb.written == "unchanged" && !verb.negated && clause.complements.is_empty() {
        return Some((clause.subject.clone()?, Edit::Keep));
    }
    if verb.negated || verb.able {
        return None;
    }
    let has_particle =
        |particle| clause.complements.iter().any(|part| part.preposition == particle);
    let operator = match base {
        "multiply" | "double" => Operator::Times,
        "divide" | "halve" => Operator::Divide,
        _ if is_among(base, MORE) || base == "go" && has_particle("up") => Operator::Plus,
        _ if is_among(base, LESS) || base == "go" && has_particle("down") => Operator::Minus,
        _ => Operator::Modulo,
    };
    let count = |digits| {
        let number = Number { digits, range: verb.range.clone(), ..Default::default() };
        Expression::from(Item::Number(number))
    };
    let is_order = clause.subject.is_none();
    let parts = parts(clause, verb)?;
    let parts: Vec<(&str, Expression)> =
        parts.iter().map(|(role, value)| (role.as_str(), value.clone())).collect();
    let is_person = |one: &Expression| {
        one.as_phrase().is_some_and(|p| p.items.is_empty() && p.determiner != Determiner::It)
    };
    Some(match (base, operator, &parts[..]) {
        (_, _, [(_, first), ..]) if is_person(first) && base != "join" => return None,
        ("set" | "reset" | "change", _, [("", target), ("to", value)])
            if is_order || base == "reset" =>
        {
            (target.clone(), Edit::To(value.clone()))
        }
        ("join", _, [("", member), ("", queue)]) => {
            (queue.clone(), Edit::With(Operator::Plus, member.clone()))
        }
        ("append" | "enqueue", _, [("", member), ("to", queue)]) => {
            (queue.clone(), Edit::With(Operator::Plus, member.clone()))
        }
        ("clear" | "empty" | "remove", _, [("", target)]) if is_order || base == "remove" => {
            (target.clone(), Edit::Clear)
        }
        ("double" | "halve", _, [("", target)]) => (target.clone(), Edit::By(operator, count(2))),
        ("increment" | "decrement", _, [("", target)]) => {
            (target.clone(), Edit::By(operator, count(1)))
        }
        (_, Operator::Modulo, _) => return None,
        (_, _, [("", target), ("by", amount)]) => {
            (target.clone(), Edit::By(operator, amount.clone()))
        }
        ("credit" | "debit", _, [("", target), ("with" | "", amount)]) => {
            (target.clone(), Edit::By(operator, amount.clone()))
        }
        ("add" | "credit", _, [("", amount), ("to", target)])
        | (
            "subtract" | "deduct" | "debit" | "remove" | "take",
            _,
            [("", amount), ("from", target)],
        ) => (target.clone(), Edit::With(operator, amount.clone())),
        _ => return None,
    })
}
