//! Numbers that something has: `the basket has 8 cucumbers`, `an account with a balance of 200`,
//! and those that a verb measures: `the machine should dispense 20`.

use gherkinz_scenario::english::{is_among, participle};
use gherkinz_scenario::sentence::{
    Clause, Complement, Determiner, Expression, Item, Number, Phrase, Verb,
};
use gherkinz_z::Op;

use super::individual::ACTORS;
use super::phrase::implied;
use super::{Read, Reader, formless, words_of};
use crate::resolve::claim::{Expr, Node, Source, Time};
use crate::resolve::label::Label;
use crate::resolve::lexicon::{Lesson, Shape};
use crate::resolve::plot::Stage;

/// Words after a count that do not change what is counted.
const LEFT: &str = "left remaining";
/// Verbs that state a lasting measure of their subject.
const MEASURING: &str =
    "cost weigh measure last take need require allow charge give offer pay accept";
const SEEING: &str = "see find show display list";

/// A number, or a bound on one, and the things that it counts.
pub(super) struct Count {
    /// Without the things.
    pub amount: Expression,
    /// Without the number.
    pub things: Phrase,
}

impl Count {
    pub fn of(expression: &Expression) -> Option<Count> {
        let boxed = |count: &Count| Box::new(count.amount.clone());
        match expression {
            Expression::Compared(way, inner) => Count::of(inner)
                .map(|count| Count { amount: Expression::Compared(*way, boxed(&count)), ..count }),
            Expression::Between(low, high) => Count::of(high).map(|count| Count {
                amount: Expression::Between(low.clone(), boxed(&count)),
                ..count
            }),
            Expression::Phrase(phrase) => {
                let zero =
                    || Item::Number(Number { range: phrase.range.clone(), ..Number::default() });
                let (number, rest) = match &phrase.items[..] {
                    [number @ Item::Number(_), rest @ ..] => (number.clone(), rest),
                    [Item::Word(word), rest @ ..]
                        if Label::new(&word.text).is_among("none nothing") =>
                    {
                        (zero(), rest)
                    }
                    rest if phrase.determiner == Determiner::No => (zero(), rest),
                    _ => return None,
                };
                let amount = Phrase {
                    items: vec![number],
                    range: phrase.range.clone(),
                    ..Phrase::default()
                };
                let things =
                    Phrase { determiner: Determiner::Bare, items: rest.to_vec(), ..phrase.clone() };
                Some(Count { amount: Expression::Phrase(amount), things })
            }
            _ => None,
        }
    }

    fn number(&self) -> Option<&Number> {
        self.amount.phrases().into_iter().flat_map(Phrase::numbers).last()
    }

    /// Whether it is `no X`, which counts only things that are counted elsewhere.
    fn is_worded_as_none(&self) -> bool {
        self.number().is_some_and(|number| {
            number.range == self.things.range && number.digits == 0 && !self.things.items.is_empty()
        })
    }

    /// A name for a number with a unit and nothing counted.
    fn unit_name(&self) -> Option<Label> {
        let measure = self.number()?.measure?;
        Some(Label::new(match measure.name {
            _ if measure.is_money => "balance",
            _ if measure.milliseconds.is_some() => "time",
            _ => "level",
        }))
    }
}

impl Reader<'_, '_> {
    pub(super) fn holding(&mut self, holder: Option<&Phrase>, clause: &Clause) -> Read<Expr> {
        match clause.complements.split_first() {
            Some((Complement { preposition, value: Some(thing), .. }, rest))
                if preposition.is_empty() =>
            {
                self.thing_with(holder, thing, rest)
            }
            _ => formless(&clause.range),
        }
    }

    /// What a holder has, or a fragment names, with the phrases that follow it.
    pub(super) fn thing_with(
        &mut self,
        holder: Option<&Phrase>,
        thing: &Expression,
        rest: &[Complement],
    ) -> Read<Expr> {
        if let Expression::List(things) = thing {
            let applies = |at: usize| {
                at + 1 == things.len() || rest.iter().all(|part| part.preposition != "with")
            };
            let each = things.iter().enumerate();
            let each = each.map(|(at, one)| {
                self.thing_with(holder, one, if applies(at) { rest } else { &[] })
            });
            return Ok(Expr::all(each.collect::<Read<_>>()?));
        }
        if let Some(count) = Count::of(thing) {
            return self.counted(holder, count, rest);
        }
        let Some(thing) = thing.as_phrase().filter(|thing| thing.relative.is_none()) else {
            return formless(&thing.range());
        };
        if let Some(at) =
            rest.iter().position(|part| part.preposition == "with" || part.preposition == "at")
        {
            return self.thing_having(holder, thing, &rest[..at], &rest[at..]);
        }
        if let Some(member) = self.attempt(|reader| reader.held_member(holder, thing, rest))? {
            return Ok(member);
        }
        // `a balance of 200`, `a balance between 1 and 5`, `quantity 2`, `status "open"`.
        let mut noun = Phrase { determiner: Determiner::Definite, ..thing.clone() };
        let mut rest = rest;
        let is_value = |value: &Expression| {
            value.as_phrase().is_none_or(|value| value.words().count() < value.items.len())
        };
        let value = if let Some((_, value)) =
            noun.qualifiers.pop_if(|(of, value)| of == "of" && is_value(value))
        {
            value
        } else if let [Complement { preposition, value: Some(value), .. }, others @ ..] = rest
            && is_among(preposition, "as to") | preposition.is_empty()
            && is_value(value)
        {
            rest = others;
            value.clone()
        } else if noun.items.len() > 1
            && (holder.is_some() || noun.numbers().next().is_some())
            && let Some(last) = noun.items.pop_if(|last| !matches!(last, Item::Word(_)))
        {
            Expression::Phrase(Phrase {
                items: vec![last],
                range: thing.range.clone(),
                ..Phrase::default()
            })
        } else if let [Item::Number(_), Item::Word(_), ..] = noun.items[..] {
            return formless(&thing.range);
        } else {
            return self.described_thing(holder, thing, rest);
        };
        let place = self.held_place(noun, holder, rest)?;
        self.related(place, &value)
    }

    /// `an account with a balance of 200`, `a book "Emma" priced at $5`.
    fn thing_having(
        &mut self,
        holder: Option<&Phrase>,
        thing: &Phrase,
        before: &[Complement],
        rest: &[Complement],
    ) -> Read<Expr> {
        let ([], [Complement { value: Some(held), preposition, range }, rest @ ..]) =
            (before, rest)
        else {
            return formless(&thing.range);
        };
        let mut thing = Phrase { determiner: Determiner::Definite, ..thing.clone() };
        let is_priced = |last: &mut Item| matches!(last, Item::Word(word) if Label::new(&word.text).is_among("priced valued"));
        let is_priced = preposition == "at" && thing.items.pop_if(is_priced).is_some();
        let mut facts = Vec::new();
        if self.name_in(&thing).is_none() {
            if let Some(plain) = words_of(&thing)
                .after_any("new")
                .filter(|_| thing.words().count() == thing.items.len())
            {
                thing.items = implied(plain, &thing.range).items;
            }
            let owner = holder.filter(|holder| self.individual(holder).is_some());
            thing
                .qualifiers
                .extend(owner.map(|owner| ("of".to_owned(), Expression::Phrase(owner.clone()))));
        } else if let Some(holder) = holder
            && let Some(link) = self.attempt(|reader| reader.owned(holder, &thing))?
        {
            facts.push(link);
        }
        facts.push(if is_priced {
            let place = self.held_place(implied(Label::new("price"), range), Some(&thing), rest)?;
            self.related(place, held)?
        } else if preposition == "with" {
            self.thing_with(Some(&thing), held, rest)?
        } else {
            return formless(range);
        });
        Ok(Expr::all(facts))
    }

    /// `a hungry cat`, `an empty basket`.
    fn described_thing(
        &mut self,
        holder: Option<&Phrase>,
        thing: &Phrase,
        rest: &[Complement],
    ) -> Read<Expr> {
        let label = words_of(thing);
        let is_plain =
            thing.is_simple() && rest.is_empty() && thing.words().count() == thing.items.len();
        if is_plain
            && let Some(owner) = holder.and_then(|holder| self.entity(holder))
            && self.known.shape(label) == Some(Shape::Function)
        {
            let function = self.noun(label, self.time(), &thing.range);
            return Ok(Expr::op(Op::In, [owner, Expr::op(Op::Dom, [function])]));
        }
        let is_described = |noun: &Label| {
            let noun = self.aliases.noun(*noun);
            self.known.has_noun(noun) && !self.known.is_numeric(noun) && !self.known.is_kind(noun)
                || label.after_any("empty full").is_some()
                    && (self.known.has_noun(noun) || !self.known.holdings(noun).is_empty())
        };
        let is_anyones =
            holder.is_none_or(|holder| self.is_nobody(holder) || words_of(holder).is_among(ACTORS));
        let Some(noun) = label
            .endings()
            .find(is_described)
            .filter(|_| is_plain && is_anyones && !self.known.has_noun(label))
        else {
            return formless(&thing.range);
        };
        let adjective = Label::new(&label.text()[..label.text().len() - noun.text().len()]);
        let range = thing.words().next().map_or(thing.range.clone(), |word| word.range.clone());
        let word = Phrase { determiner: Determiner::Bare, ..implied(adjective, &range) };
        let place = self.noun(noun, self.time(), &thing.range);
        self.related(place, &Expression::Phrase(word))
    }

    /// `the shelf contains "Emma"`, `I have "milk" in my cart`.
    fn held_member(
        &mut self,
        holder: Option<&Phrase>,
        thing: &Phrase,
        rest: &[Complement],
    ) -> Read<Expr> {
        let set = match rest {
            [] => holder,
            [only] if is_among(&only.preposition, "in on") => {
                only.value.as_ref().and_then(Expression::as_phrase)
            }
            _ => None,
        };
        let Some(set) = set.filter(|set| !self.is_person(set)) else {
            return formless(&thing.range);
        };
        let is_named = matches!(thing.items[..], [Item::Quoted(_)]);
        let is_set = self.known.is_collection(self.aliases.noun(words_of(set)));
        if self.individual(set).is_some()
            || !(is_set || is_named && (self.stage != Stage::Then || !rest.is_empty()))
        {
            return formless(&thing.range);
        }
        let Some(member) = self.entity(thing) else { return formless(&thing.range) };
        let set = self.place(set, self.time())?;
        Ok(self.member_of(member, set))
    }

    fn held_place(
        &mut self,
        mut noun: Phrase,
        holder: Option<&Phrase>,
        rest: &[Complement],
    ) -> Read<Expr> {
        for Complement { preposition, value, range } in rest {
            let Some(value) = value.as_ref().filter(|_| !preposition.is_empty()) else {
                return formless(range);
            };
            if !value.as_phrase().is_some_and(|place| words_of(place).is_among("stock total")) {
                noun.qualifiers.push((preposition.clone(), value.clone()));
            }
        }
        let holder = match holder {
            Some(it) if it.determiner == Determiner::It => {
                self.thing.clone().map(|thing| Phrase { range: it.range.clone(), ..thing })
            }
            holder => holder.cloned(),
        };
        noun.qualifiers.extend(holder.map(|holder| ("of".to_owned(), Expression::Phrase(holder))));
        let mut place = self.place(&noun, self.time())?;
        place.visit_mut(&mut |expr| {
            if expr.as_noun().is_some() {
                expr.range = noun.range.clone()
            }
        });
        Ok(place)
    }

    fn counted(
        &mut self,
        holder: Option<&Phrase>,
        count: Count,
        rest: &[Complement],
    ) -> Read<Expr> {
        let within = rest.iter().find(|part| is_among(&part.preposition, "in on inside"));
        let within = within
            .and_then(|part| part.value.as_ref()?.as_phrase())
            .filter(|place| place.determiner != Determiner::Bare);
        let container = within.or(holder).filter(|container| !self.is_nobody(container));
        let container = container.map(|c| {
            if c.determiner == Determiner::It { self.thing.as_ref().unwrap_or(c) } else { c }
        });
        let container = container.map(|container| self.aliases.noun(words_of(container)));
        let things = words_of(&count.things).without(LEFT);
        if let Some(size) = self.attempt(|reader| reader.size_of(holder, &count, rest))? {
            return Ok(size);
        }
        let is_vague = things.is_empty() || things.is_among("money cash fund");
        let is_money = count.number().is_some_and(|n| n.measure.is_some_and(|m| m.is_money));
        let held = container.map(|container| self.known.holdings(container)).unwrap_or_default();
        let name = match (count.unit_name(), &held[..]) {
            _ if count.things.words().count() < count.things.items.len() => None,
            _ if things.is_empty()
                && container.is_some_and(|c| c.head().is_among("balance credit total")) =>
            {
                Some(things)
            }
            (Some(unit), _)
                if things.is_empty() && (is_money || count.things.qualifiers.is_empty()) =>
            {
                Some(unit)
            }
            (None, [only]) if is_vague && only.head().is_among("balance level") => {
                Some(only.head())
            }
            _ if things.is_empty() && count.things.qualifiers.is_empty() => {
                Some(Label::new(if container.is_some() { "balance" } else { "remaining" }))
            }
            _ => Some(things),
        };
        let mut noun = count.things.clone();
        if let Some(name) = name {
            noun.items = implied(name, &noun.range).items;
        }
        let place = self.held_place(noun, holder, rest)?;
        let Some(label) = place.place_noun().map(|noun| noun.label) else {
            return formless(&count.things.range);
        };
        if count.is_worded_as_none()
            && !self.known.is_numeric(label)
            && !self.known.is_numeric(things)
            && !is_vague
        {
            if let [function, index] = &place.operands[..]
                && place.is_op(Op::Apply)
                && self.known.shape(label).is_some()
            {
                return Ok(Expr::op(
                    Op::In,
                    [index.clone(), Expr::op(Op::Dom, [function.clone()])],
                )
                .negated_if(true));
            }
            return formless(&count.things.range);
        }
        if let Some(container) = container.filter(|_| place.as_noun().is_some()) {
            self.learn(Lesson::Holds(container, label));
        }
        self.related(place, &count.amount)
    }

    /// A count of the members of a collection.
    fn size_of(
        &mut self,
        holder: Option<&Phrase>,
        count: &Count,
        rest: &[Complement],
    ) -> Read<Expr> {
        let mut things = count.things.clone();
        for part in rest {
            let Some(value) = &part.value else { return formless(&part.range) };
            things.qualifiers.push((part.preposition.clone(), value.clone()));
        }
        if let Some(holder) = holder.filter(|holder| !self.is_nobody(holder)) {
            let is_set = self.known.is_collection(self.aliases.noun(words_of(holder)));
            things.qualifiers.push((
                if is_set { "in" } else { "of" }.to_owned(),
                Expression::Phrase(holder.clone()),
            ));
        }
        let members = self.members(&things, self.time())?;
        if count.is_worded_as_none() {
            return Ok(Expr::equal(members, Expr::word("none", things.range)));
        }
        self.related(Expr::op(Op::Card, [members]), &count.amount)
    }

    /// A clause with one value in it, which the verb gives a name to.
    pub(super) fn measure(&mut self, clause: &Clause, verb: &Verb) -> Read<Expr> {
        let Some(subject) = &clause.subject else { return formless(&clause.range) };
        if verb.negated || matches!(self.stage, Stage::When) {
            return formless(&verb.range);
        }
        if let Some(count) = Count::of(subject).filter(|count| {
            !count.is_worded_as_none() || self.known.is_numeric(words_of(&count.things))
        }) {
            return self.counted_subject(count, clause, verb);
        }
        let (Some(subject), Some((first, rest)), false) =
            (subject.as_phrase(), clause.complements.split_first(), verb.base == "be")
        else {
            return formless(&clause.range);
        };
        let Some(value) = &first.value else { return formless(&first.range) };
        let is_value = |phrase: &Phrase| {
            phrase.is_simple() && matches!(phrase.items[..], [Item::Number(_) | Item::Quoted(_)])
        };
        if is_among(&verb.base, SEEING)
            && first.preposition.is_empty()
            && !value.as_phrase().is_some_and(is_value)
        {
            let holder = Some(subject).filter(|subject| !self.is_person(subject));
            if let Some(seen) = self.attempt(|reader| reader.thing_with(holder, value, rest))? {
                return Ok(seen);
            }
        }
        let (things, amount) = self.measured(value)?;
        let is_lasting = is_among(&verb.base, MEASURING) && !verb.past && !verb.passive
            || verb.able
            || self.stage == Stage::Given && !verb.past && !verb.passive;
        let deed = if is_lasting { verb.base.clone() } else { participle(&verb.base) };
        let is_answer = self.stage == Stage::Then
            && is_among(&verb.base, "get return yield be")
            && things.items.is_empty();
        let deed = match verb.base.as_str() {
            _ if is_answer => "result",
            "get" => "received",
            "price" => "price",
            _ => &deed,
        };
        let role = if is_among(&first.preposition, "at with to for as of") {
            ""
        } else {
            &first.preposition
        };
        let name = Label::of([deed, role]).then(words_of(&things));
        let noun = Phrase { items: implied(name, &verb.range).items, ..things };
        let holder = Some(subject).filter(|s| {
            self.individual(s).is_some() && self.stage != Stage::Then
                || !self.is_person(s) && s.determiner != Determiner::It
                || is_lasting
        });
        let mut place = self.held_place(noun, holder, rest)?;
        self.number_again(&mut place, verb);
        self.related(place, &amount)
    }

    /// The value in an object, and the words around it.
    fn measured(&mut self, object: &Expression) -> Read<(Phrase, Expression)> {
        if let Some(count) = Count::of(object)
            .filter(|c| !c.is_worded_as_none() && c.things.words().count() == c.things.items.len())
            && object
                .as_phrase()
                .is_none_or(|p| p.qualifiers.is_empty() || !count.things.items.is_empty())
        {
            return Ok((count.things, count.amount));
        }
        let nothing = Phrase { range: object.range(), ..Phrase::default() };
        let Some(phrase) = object.as_phrase() else { return Ok((nothing, object.clone())) };
        let mut things = Phrase { determiner: Determiner::Bare, ..phrase.clone() };
        let is_value = |item: &Item| !matches!(item, Item::Word(_));
        if self.stage == Stage::Then
            && self.known.is_numeric(words_of(phrase))
            && phrase.determiner == Determiner::Definite
            || matches!(phrase.items[..], [Item::Number(_)])
        {
            Ok((nothing, object.clone()))
        } else if let Some((_, amount)) =
            things.qualifiers.pop_if(|(of, value)| of == "of" && Count::of(value).is_some())
        {
            Ok((things, amount))
        } else if let [at] = things
            .items
            .iter()
            .enumerate()
            .filter(|(_, item)| is_value(item))
            .map(|(at, _)| at)
            .collect::<Vec<_>>()[..]
        {
            let value = Phrase { items: vec![things.items.remove(at)], ..nothing };
            Ok((things, Expression::Phrase(value)))
        } else {
            formless(&phrase.range)
        }
    }

    /// `$20 should be dispensed`, `3 seats are left`, `2 books should be on loan`.
    fn counted_subject(&mut self, mut count: Count, clause: &Clause, verb: &Verb) -> Read<Expr> {
        let mut rest = clause.complements.as_slice();
        let mut said = match verb.base.as_str() {
            "be" | "leave" | "exist" => Label::new(""),
            base => Label::new(&participle(base)),
        };
        if let [Complement { preposition, value: Some(Expression::Phrase(word)), .. }, others @ ..] =
            rest
            && preposition.is_empty()
            && verb.base == "be"
            && word.numbers().next().is_none()
        {
            said = Label::of(word.words().chain(word.quoted()).map(|word| &word.text));
            rest = others;
        }
        let inner: Vec<Complement> = std::mem::take(&mut count.things.qualifiers)
            .into_iter()
            .map(|(preposition, value)| Complement {
                preposition,
                range: value.range(),
                value: Some(value),
            })
            .collect();
        let rest = [&inner[..], rest].concat();
        if said.without(LEFT).is_empty() {
            return self.counted(None, count, &rest);
        }
        let noun = implied(said.then(words_of(&count.things)), &count.things.range);
        if count.things.words().count() < count.things.items.len() {
            return formless(&count.things.range);
        }
        let mut place = self.held_place(noun, None, &rest)?;
        if verb.base != "be" {
            self.number_again(&mut place, verb);
        }
        self.related(place, &count.amount)
    }

    /// Marks a noun as named by a verb. A second deed of the same kind gets a noun of its own.
    fn number_again(&mut self, place: &mut Expr, verb: &Verb) {
        const ORDINALS: [&str; 5] = ["second", "third", "fourth", "fifth", "sixth"];
        let Node::Noun(noun) = &mut place.node else { return };
        noun.source = Source::Verb;
        if self.stage != Stage::Given || !verb.past {
            return;
        }
        let is_taken = |label: Label| {
            self.plot
                .given
                .iter()
                .any(|claim| claim.expr.topic().is_some_and(|n| n.label.key == label.key))
        };
        let mut names =
            std::iter::once("").chain(ORDINALS).map(|ordinal| Label::new(ordinal).then(noun.label));
        noun.label = names.find(|name| !is_taken(*name)).unwrap_or(noun.label);
        noun.time = Time::Before;
    }
}
