//! Steps that give one variable its whole value.

use gherkinz_engine::{Value, World};
use gherkinz_z::{Name, Op, Term, Type, Variable};
use itertools::Itertools;

use super::expression::Voice;
use super::sentence::be;
use super::steps::{in_z, with_table};
use super::trace::{Style, Teller};
use super::value::{list, scalar};
use super::{Entry, Wording, phrase_of};
use crate::Unit;
use crate::resolve::Shape;

/// A longer list goes in Z, which has no limit on the words in a step.
const MAX_LISTED: usize = 30;

impl Wording {
    /// A variable's value for people to read: with its unit, or else in Unicode Z.
    pub fn value(
        &self,
        variable: &Variable,
        value: &Value,
        operation: Option<Name>,
        world: &World,
    ) -> String {
        let entry = self.speaker(operation, Voice::Reading).entry(variable.name);
        let unit = entry.map_or(Unit::BARE, |entry| &entry.unit);
        let z = Term::shown;
        let show = |term: &Term| term.as_int().map_or_else(|| z(term), |number| unit.show(number));
        let literal = entry
            .map_or_else(|| world.literal(value, &variable.ty), |own| own.literal(value, world));
        let Some(pairs) = pairs(&literal).filter(|_| !unit.is_bare()) else {
            return show(&literal);
        };
        let pairs = pairs.iter().map(|(key, value)| format!("{} ↦ {}", z(key), show(value)));
        format!("{{{}}}", pairs.format(", "))
    }
}

impl Teller<'_> {
    /// States the value of `name`, which is the entry's variable before or after.
    pub(super) fn assignment(&self, entry: &Entry, name: Name, value: &Value) -> String {
        let own = if name.is_result() { &entry.then } else { &entry.given };
        let own = own.as_ref().filter(|own| self.style == Style::Own && own.has_slot(entry.name()));
        let filling = || (entry.literal(value, self.world), &entry.unit);
        let own = own.and_then(|own| own.fill(|slot| (slot == entry.name()).then(filling)));
        own.unwrap_or_else(|| self.plain_assignment(entry, name, value))
    }

    pub(super) fn plain_assignment(&self, entry: &Entry, name: Name, value: &Value) -> String {
        let literal = entry.literal(value, self.world);
        let english = self.noun(entry).and_then(|noun| {
            let is = if name.is_result() { "should be" } else { be(noun) };
            entry.in_english(&format!("the {noun} {is}"), &literal)
        });
        let variable = Term::var(name, entry.variable.ty.clone());
        english.unwrap_or_else(|| in_z(&Term::equal(variable, literal)))
    }

    /// A step for each member that a call added, changed or removed, if all have a sentence.
    pub(super) fn member_steps(
        &self,
        entry: &Entry,
        before: &Value,
        after: &Value,
    ) -> Option<Vec<String>> {
        if !self.wording.by_member || self.style == Style::Formal {
            return None;
        }
        let (old, new) = (before.as_set()?, after.as_set()?);
        let (place, ty) = (entry.variable.primed().term(), entry.variable.ty.element()?);
        let literal = |member| self.world.literal(member, ty);
        let is_among = |members: &[Value], member: &Value| members.binary_search(member).is_ok();
        let added = new.iter().filter(|member| !is_among(old, member)).map(literal);
        let removed = old.iter().filter(|member| !is_among(new, member)).map(literal);
        let facts = match entry.shape {
            Some(Shape::Queue) => vec![queue_change(entry, before, after, self.world)?],
            Some(Shape::Function) => {
                let added = added.map(|pair| pair.children().cloned().collect_tuple());
                let added: Vec<(Term, Term)> = added.collect::<Option<_>>()?;
                let keys = removed.filter_map(|pair| pair.children().next().cloned());
                let gone = keys.filter(|key| added.iter().all(|(other, _)| other != key));
                let domain = Term::op(Op::Dom, [place.clone()]);
                let gone = gone.map(|key| Term::op(Op::NotIn, [key, domain.clone()]));
                let points = added.iter().map(|(key, value)| {
                    Term::equal(Term::op(Op::Apply, [place.clone(), key.clone()]), value.clone())
                });
                points.chain(gone).collect()
            }
            Some(Shape::Set | Shape::Relation) | None => {
                let fact = |op, member| Term::op(op, [member, place.clone()]);
                let removed = removed.map(|member| fact(Op::NotIn, member));
                added.map(|member| fact(Op::In, member)).chain(removed).collect()
            }
        };
        facts.iter().map(|fact| self.wording.sentence(fact, None)).collect()
    }

    /// Spares the reader a second copy of a collection.
    pub(super) fn unchanged(&self, entry: &Entry) -> Option<String> {
        let noun = self.noun(entry).filter(|_| entry.variable.ty.element().is_some())?;
        Some(format!("the {noun} {} unchanged", be(noun)))
    }

    fn noun<'e>(&self, entry: &'e Entry) -> Option<&'e String> {
        entry.noun.as_ref().filter(|_| self.style < Style::Formal)
    }
}

impl Entry {
    fn in_english(&self, start: &str, literal: &Term) -> Option<String> {
        let Some((Op::SetOf | Op::SeqOf, members)) = literal.as_op() else {
            return Some(format!("{start} {}", scalar(literal, &self.unit)?));
        };
        // The language has tables for the state alone.
        if literal.ty().sides().is_some() && (self.name().is_input() || self.name().is_output()) {
            return None;
        }
        if members.is_empty() {
            return Some(format!("{start} empty"));
        }
        if let Some(pairs) = pairs(literal) {
            let header = [key_heading(pairs[0].0.ty()), self.phrase.clone()];
            let rows = pairs
                .iter()
                .map(|(key, value)| Some([scalar(key, Unit::BARE)?, scalar(value, &self.unit)?]));
            let rows = std::iter::once(Some(header)).chain(rows).collect::<Option<Vec<_>>>()?;
            return Some(with_table(&format!("{start} exactly:"), &rows));
        }
        let members = members.iter().map(|member| scalar(member, &self.unit));
        let members = members.collect::<Option<Vec<_>>>().filter(|all| all.len() <= MAX_LISTED)?;
        Some(format!("{start} exactly {}", list(members, "and")))
    }

    /// The literal for a value; a sequence's lists its items.
    fn literal(&self, value: &Value, world: &World) -> Term {
        let literal = world.literal(value, &self.variable.ty);
        let item = |((key, item), place): ((&Term, &Term), i64)| {
            (key.as_int() == Some(place)).then(|| item.clone())
        };
        let pairs = pairs(&literal).filter(|_| self.shape == Some(Shape::Queue));
        let items =
            pairs.and_then(|all| all.into_iter().zip(1..).map(item).collect::<Option<Vec<_>>>());
        items.map_or(literal, |items| Term::op(Op::SeqOf, items))
    }
}

/// The equation for a queue that lost its first item or gained a last one.
fn queue_change(entry: &Entry, before: &Value, after: &Value, world: &World) -> Option<Term> {
    let [old, new] =
        [before, after].map(|value| entry.literal(value, world).children().cloned().collect_vec());
    let queue = entry.variable.term();
    let value = match new.split_last() {
        Some((last, front)) if front == old => {
            Term::op(Op::Concat, [queue, Term::op(Op::SeqOf, [last.clone()])])
        }
        _ if old.get(1..)? == new => Term::op(Op::Tail, [queue]),
        _ => return None,
    };
    Some(Term::equal(entry.variable.primed().term(), value))
}

/// The pairs of a relation's literal, if it has any.
fn pairs(literal: &Term) -> Option<Vec<(&Term, &Term)>> {
    let (Op::SetOf, members @ [_, ..]) = literal.as_op()? else { return None };
    literal.ty().sides()?;
    members.iter().map(|member| member.as_binary(Op::Tuple)).collect()
}

fn key_heading(ty: &Type) -> String {
    if let Type::Named(name) = ty { phrase_of(*name) } else { "key".to_owned() }
}
