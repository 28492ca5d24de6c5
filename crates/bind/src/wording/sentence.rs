//! Predicates as sentences of the language.

use gherkinz_scenario::english::{inflection, is_among, is_known_verb, is_plural, third_person};
use gherkinz_z::{Kind, Name, Op, Term, Type};

use super::expression::{Speaker, Voice};
use super::phrase_of;
use super::value::list;
use crate::Unit;

impl Speaker<'_> {
    pub fn statement(&self, predicate: &Term) -> Option<String> {
        match predicate.as_op()? {
            (Op::And, parts) => self.connected(parts, " and "),
            (Op::Or, parts) => self.connected(parts, " or "),
            (Op::Implies, [condition, result]) => {
                Some(format!("if {} then {}", self.clause(condition)?, self.clause(result)?))
            }
            _ => self.change(predicate).or_else(|| self.fact(predicate)),
        }
    }

    fn connected(&self, parts: &[Term], word: &str) -> Option<String> {
        let clauses = parts.iter().map(|part| self.clause(part));
        Some(clauses.collect::<Option<Vec<_>>>()?.join(word))
    }

    /// A part of a longer sentence.
    fn clause(&self, predicate: &Term) -> Option<String> {
        match predicate.as_op()? {
            (Op::And | Op::Or | Op::Implies, _) => {
                Some(format!("({})", self.statement(predicate)?))
            }
            _ => self.fact(predicate),
        }
    }

    /// `x' = …`, where the new value is the old one with something done to it.
    fn change(&self, predicate: &Term) -> Option<String> {
        let (place, value) = predicate.as_binary(Op::Eq)?;
        let old = &place.rename(&|name| name.unprimed());
        if old == place {
            return None;
        }
        let unit = self.unit(place);
        let subject = self.subject(place, unit)?;
        let amount = |term| self.closed(term, unit);
        match value.as_op() {
            _ if value == old => Some(format!("{subject} {} unchanged", be(&subject))),
            Some((Op::Add, [left, more] | [more, left])) if left == old => {
                Some(format!("add {} to {subject}", amount(more)?))
            }
            Some((Op::Sub, [left, less])) if left == old => {
                Some(format!("subtract {} from {subject}", amount(less)?))
            }
            Some((Op::Tail, [left])) if left == old => {
                Some(format!("remove the first of {subject}"))
            }
            Some((op, [left, right])) if left == old && place.as_var().is_some() => {
                let (Op::SetOf | Op::SeqOf, [member]) = right.as_op()? else { return None };
                self.update(place, op, member, &subject)
            }
            _ => None,
        }
    }

    /// One member added to or taken from a collection.
    fn update(&self, place: &Term, op: Op, member: &Term, subject: &str) -> Option<String> {
        let one = || self.closed(member, self.unit(place));
        match (op, member.as_binary(Op::Tuple)) {
            (Op::Override, Some((key, value))) => {
                let point = Term::op(Op::Apply, [place.clone(), key.clone()]);
                self.statement(&Term::equal(point, value.clone()))
            }
            (Op::Union | Op::Minus, Some((left, right))) => {
                self.link(left, place, right, op == Op::Union)
            }
            (Op::Union, None) => Some(format!("add {} to {subject}", one()?)),
            (Op::Minus, None) => Some(format!("remove {} from {subject}", one()?)),
            (Op::Concat, None) => Some(format!("{} joins the back of {subject}", one()?)),
            _ => None,
        }
    }

    /// A relation between two values.
    pub fn fact(&self, predicate: &Term) -> Option<String> {
        let (op, operands) = predicate.as_op()?;
        if let (Op::Not, [inner]) = (op, operands) {
            let opposite = inner.negated();
            return if opposite == *predicate { None } else { self.fact(&opposite) };
        }
        let [left, right] = operands else { return None };
        if let Some(mirrored) = op.mirrored().filter(|_| rank(right) > rank(left)) {
            return self.fact(&Term::op(mirrored, [right.clone(), left.clone()]));
        }
        let unit = self.common_unit(operands);
        let (holds, complement) = match op {
            Op::Eq | Op::Neq => {
                if let Some(outcome) = self.outcome(left, right, op == Op::Eq) {
                    return Some(outcome);
                }
                (op == Op::Eq, self.value(right, unit)?)
            }
            Op::In | Op::NotIn => return self.membership(left, right, op == Op::In),
            Op::Lt => (true, format!("less than {}", self.expression(right, unit)?)),
            Op::Le => (true, format!("at most {}", self.expression(right, unit)?)),
            Op::Gt => (true, format!("more than {}", self.expression(right, unit)?)),
            Op::Ge => (true, format!("at least {}", self.expression(right, unit)?)),
            Op::SubsetEq => (true, format!("a subset of {}", self.expression(right, unit)?)),
            _ => return None,
        };
        self.predication(left, unit, holds, &complement)
    }

    fn predication(
        &self,
        term: &Term,
        unit: &Unit,
        holds: bool,
        complement: &str,
    ) -> Option<String> {
        let subject = self.subject(term, unit)?;
        let is = if term.as_var().is_some() { be(&subject) } else { "is" };
        let not = if holds { "" } else { " not" };
        Some(match self.expects(term) {
            true => format!("{subject} should{not} be {complement}"),
            false => format!("{subject} {is}{not} {complement}"),
        })
    }

    fn expects(&self, term: &Term) -> bool {
        self.voice == Voice::After && is_after(term)
    }

    /// The right side of an equation.
    fn value(&self, term: &Term, unit: &Unit) -> Option<String> {
        match term.as_op() {
            Some((Op::SetOf | Op::SeqOf, [])) => Some("empty".to_owned()),
            Some((Op::SetOf | Op::SeqOf, members)) => {
                Some(format!("exactly {}", self.members(members, unit, "and")?))
            }
            _ => self.expression(term, unit),
        }
    }

    fn members(&self, members: &[Term], unit: &Unit, conjunction: &str) -> Option<String> {
        let members = members.iter().map(|member| self.closed(member, unit));
        Some(list(members.collect::<Option<_>>()?, conjunction))
    }

    fn membership(&self, member: &Term, set: &Term, holds: bool) -> Option<String> {
        if let Some((left, right)) = member.as_binary(Op::Tuple) {
            return self.link(left, set, right, holds);
        }
        let unit = self.unit(member);
        let complement = match set.kind() {
            Kind::Op(Op::Upto, ends) => {
                format!("between {}", self.members(ends, unit, "and")?)
            }
            Kind::Op(Op::Nat, _) if holds => format!("at least {}", unit.show(0)),
            Kind::Op(Op::Nat1, _) if holds => format!("more than {}", unit.show(0)),
            Kind::Op(Op::SetOf, members) if members.len() > 1 => {
                format!("one of {}", self.members(members, unit, "or")?)
            }
            Kind::Op(Op::Power, whole) if holds => {
                format!("a subset of {}", self.expression(&whole[0], unit)?)
            }
            Kind::Op(Op::Dom, function) => return self.has(member, &function[0], holds),
            Kind::Var(_) => {
                // The set is what changes, so it is the set that is read after the call.
                let (member, whole) = (self.closed(member, unit)?, self.subject(set, Unit::BARE)?);
                let not = if holds { "" } else { " not" };
                return Some(match self.expects(set) {
                    true => format!("{member} should{not} be in {whole}"),
                    false => format!("{member} is{not} in {whole}"),
                });
            }
            _ => return None,
        };
        self.predication(member, unit, holds, &complement)
    }

    /// Whether a key is in a function's domain.
    fn has(&self, key: &Term, function: &Term, holds: bool) -> Option<String> {
        let noun = self.noun_of(function).filter(|noun| verb_of(noun).is_none())?;
        // To the language, `has no credit` says that the credit is 0.
        let is_numeric = function.ty().sides().is_some_and(|(_, value)| *value == Type::Int);
        if is_numeric && !holds && self.voice != Voice::Reading {
            return None;
        }
        let has = if self.expects(function) { "should have" } else { "has" };
        let article = match holds {
            false => "no",
            true if noun.starts_with(['a', 'e', 'i', 'o']) => "an",
            true => "a",
        };
        Some(format!("{} {has} {article} {noun}", self.closed(key, self.unit(key))?))
    }

    /// A pair in a relation that is named by a verb.
    fn link(&self, left: &Term, relation: &Term, right: &Term, holds: bool) -> Option<String> {
        let phrase = &self.entry(self.current(relation)?)?.phrase;
        let (base, rest) = verb_of(phrase)?;
        let verb = match (self.expects(relation), holds) {
            (true, true) => format!("should {base}{rest}"),
            (true, false) => format!("should not {base}{rest}"),
            (false, true) => phrase.clone(),
            (false, false) => format!("does not {base}{rest}"),
        };
        let [left, right] = [left, right].map(|side| self.closed(side, self.unit(side)));
        let afterwards = self.voice == Voice::Reading && is_after(relation);
        Some(format!("{} {verb} {}{}", left?, right?, if afterwards { " afterwards" } else { "" }))
    }

    fn noun_of(&self, function: &Term) -> Option<&String> {
        let name = self.current(function)?;
        self.entry(name)?
            .noun
            .as_ref()
            .filter(|_| self.voice != Voice::Reading || !name.is_primed())
    }

    /// The name of a variable, unless it means the value before in a sentence about afterwards.
    fn current(&self, term: &Term) -> Option<Name> {
        let is_old = |name| self.voice == Voice::After && self.wording.state.get(name).is_some();
        term.as_var().filter(|name| !is_old(*name))
    }

    fn outcome(&self, variable: &Term, value: &Term, equal: bool) -> Option<String> {
        let outcome = self.wording.outcome.as_ref()?;
        let Kind::Atom { name, .. } = value.kind() else { return None };
        if variable.as_var() != Some(outcome.variable.name) {
            return None;
        }
        let it = |step: &str, reading: &str| match self.voice {
            Voice::Reading => format!("the call {reading}"),
            Voice::Before | Voice::After => format!("it should {step}"),
        };
        let refused = it("be refused", "is refused");
        match (*value == outcome.success, equal) {
            (true, true) => Some(it("succeed", "succeeds")),
            (true, false) => Some(refused),
            (false, true) if Some(value) == outcome.refused.as_ref() => Some(refused),
            (false, true) => Some(format!("{refused} with the error \"{}\"", phrase_of(*name))),
            (false, false) => None,
        }
    }
}

/// What makes the better subject: a value after, then any variable, then a literal.
fn rank(term: &Term) -> (bool, bool) {
    (is_after(term), term.mentions(&|_| true))
}

pub fn is_after(term: &Term) -> bool {
    term.mentions(&Name::is_result)
}

/// `is` or `are`.
pub fn be(subject: &str) -> &'static str {
    let head = subject.split(" of ").next().unwrap_or(subject);
    if head.rsplit(' ').find(|word| !is_among(word, "today left remaining")).is_some_and(is_plural)
    {
        "are"
    } else {
        "is"
    }
}

/// The base of a phrase's first word and the rest, if that word is a verb such as `holds`.
fn verb_of(phrase: &str) -> Option<(String, &str)> {
    let (first, rest) = phrase.split_at(phrase.find(' ').unwrap_or(phrase.len()));
    let (base, _) = inflection(first);
    (is_known_verb(first) && third_person(&base) == first).then_some((base, rest))
}
