//! What a scenario has said so far about the state and the inputs.

use std::collections::BTreeSet;

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_engine::replay::{Call, Condition, Stance};
use gherkinz_engine::{Binding, Fault, Ranges, Value, evaluate};
use gherkinz_z::{Interval, Name, Op, Term, Type};
use smallvec::SmallVec;

use crate::place::{self, Place};
use crate::setting::Setting;

#[derive(Clone)]
pub struct Knowledge<'s> {
    pub setting: &'s Setting<'s>,
    /// The variables that are known whole.
    whole: Binding,
    facts: Vec<Fact>,
    /// Numbers that a stated rule speaks of whatever their value, so that none may be assumed.
    general: Vec<Name>,
}

/// A place with its value, or any other predicate with the value true.
#[derive(Debug, Clone)]
pub struct Fact {
    pub place: Term,
    pub value: Value,
    /// The value as the step wrote it, with the names of individuals.
    pub literal: Term,
    /// `place = literal`, if a step says just that. Scenarios share such terms.
    pub predicate: Option<Term>,
    pub stance: Stance,
    pub span: Span,
    address: Address,
}

/// Identifies a place however its key is written.
#[derive(Debug, Clone, PartialEq)]
enum Address {
    Whole(Name),
    Entry(Name, Value),
    Member(Name, Value),
    Key(Name, Value),
    Other(Term),
}

impl Fact {
    pub fn is_input(&self) -> bool {
        self.place.as_var().is_some_and(Name::is_input)
    }

    /// Whether it is about a variable or one member of it, and not a looser rule.
    pub fn is_simple(&self) -> bool {
        !matches!(self.address, Address::Other(_))
    }
}

impl<'s> Knowledge<'s> {
    /// `room` is how many more facts are to be expected.
    pub fn new<'c>(
        setting: &'s Setting<'s>,
        mut given: impl ExactSizeIterator<Item = &'c Condition>,
        room: usize,
    ) -> Result<Self, Diagnostic> {
        let mut knowledge = Knowledge {
            setting,
            whole: Binding::default(),
            facts: Vec::with_capacity(given.len() + room),
            general: Vec::new(),
        };
        given.try_for_each(|condition| knowledge.learn(condition))?;
        Ok(knowledge)
    }

    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.facts.iter()
    }

    pub fn whole(&self, name: Name) -> Option<&Value> {
        self.whole.get(name)
    }

    /// Adds what a step says, unless an earlier step says otherwise.
    pub fn learn(&mut self, condition: &Condition) -> Result<(), Diagnostic> {
        for term in condition.term.each_conjunct() {
            let (place, literal) =
                place::valued(term).unwrap_or_else(|| (term.clone(), Term::bool(true)));
            let is_news =
                place.as_var().is_some() && self.has_only_wholes() && self.value(&place).is_none();
            if !is_news && self.value(term) == Some(Value::Bool(false)) {
                return Err(self.clash(term, condition.span));
            }
            let Some(value) = self.setting.constant(&literal) else {
                return Err(Diagnostic::error(format!("`{}` has no value", literal.shown()))
                    .at(condition.span, ""));
            };
            self.add(Fact {
                address: self.address(&place),
                predicate: term
                    .as_binary(Op::Eq)
                    .filter(|(left, _)| **left == place)
                    .map(|_| term.clone()),
                place,
                value,
                literal,
                stance: condition.stance,
                span: condition.span,
            });
        }
        Ok(())
    }

    fn clash(&self, term: &Term, span: Span) -> Diagnostic {
        let names = term.free_names();
        let earlier =
            self.facts.iter().filter(|fact| fact.place.mentions(&|name| names.contains(&name)));
        earlier.fold(
            Diagnostic::finding("this scenario starts from facts that cannot all hold")
                .at(span, format!("needs {}", term.shown()))
                .hint("correct one of the steps"),
            |clash, fact| {
                clash.at(
                    fact.span,
                    format!("gives {}", place::has_value(&fact.place, &fact.literal).shown()),
                )
            },
        )
    }

    fn add(&mut self, fact: Fact) {
        if let Address::Whole(name) = fact.address {
            self.whole.insert(name, fact.value.clone());
        }
        if let Some(Place::Entry { function, key }) = place::classify(&fact.place) {
            let place = Term::in_domain(function, key);
            let address = self.address(&place);
            self.add(Fact {
                address,
                place,
                value: Value::Bool(true),
                literal: Term::bool(true),
                predicate: None,
                ..fact.clone()
            });
        }
        self.facts.retain(|known| known.address != fact.address);
        self.facts.push(fact);
    }

    /// Forbids assuming a value for the numbers that a stated formula reads.
    pub fn keep_general(&mut self, formula: &Term) {
        formula.any(&mut |term| {
            self.general.extend(term.as_var().filter(|_| *term.ty() == Type::Int));
            false
        });
    }

    fn address(&self, place: &Term) -> Address {
        let keyed = |address: fn(Name, Value) -> Address, variable: &Term, key: &Term| {
            Some(address(variable.as_var()?, self.value(key)?))
        };
        let address = place::classify(place).and_then(|place| match place {
            Place::Whole(name) => Some(Address::Whole(name)),
            Place::Entry { function, key } => keyed(Address::Entry, function, key),
            Place::Member { set, member } => keyed(Address::Member, set, member),
            Place::Key { function, key } => keyed(Address::Key, function, key),
        });
        address.unwrap_or_else(|| Address::Other(self.with_arguments(place)))
    }

    /// Whether two places are the same one, when this is read by `other`'s inputs.
    pub fn same_place(&self, place: &Term, other: &Knowledge<'_>, other_place: &Term) -> bool {
        self.address(place) == other.address(other_place)
    }

    /// The term with the call's words and individuals in place of those inputs.
    pub fn with_arguments(&self, term: &Term) -> Term {
        term.substitute(&|variable| {
            let named = variable.name.is_input() && matches!(variable.ty, Type::Named(_));
            let argument = self
                .facts
                .iter()
                .find(|fact| named && fact.address == Address::Whole(variable.name));
            argument.map(|fact| fact.literal.clone())
        })
    }

    /// The term's value, if what is known settles it.
    pub fn value(&self, term: &Term) -> Option<Value> {
        if let Some(name) = term.as_var() {
            return self
                .whole
                .get(name)
                .or_else(|| self.setting.world.constants.get(name))
                .cloned();
        }
        match evaluate(term, &self.setting.world, &self.whole) {
            Ok(value) => Some(value),
            Err(error) if error.fault == Fault::Unbound => {
                self.recorded(term).or_else(|| self.piece_together(term))
            }
            Err(_) => None,
        }
    }

    pub fn holds(&self, predicate: &Term) -> Option<bool> {
        Some(self.value(predicate)? == Value::Bool(true))
    }

    fn has_only_wholes(&self) -> bool {
        self.facts.iter().all(|fact| matches!(fact.address, Address::Whole(_)))
    }

    fn recorded(&self, term: &Term) -> Option<Value> {
        // Only a looser rule can speak of a term that is no place.
        let is_place = || *term.ty() == Type::Bool || place::classify(term).is_some();
        if self.has_only_wholes() || !is_place() && self.facts.iter().all(Fact::is_simple) {
            return None;
        }
        let find = |term: &Term| {
            let address = self.address(term);
            self.facts.iter().find(|fact| fact.address == address).map(|fact| fact.value.clone())
        };
        find(term).or_else(|| {
            let opposite = find(&(*term.ty() == Type::Bool).then(|| term.negated())?)?;
            Some(Value::Bool(opposite == Value::Bool(false)))
        })
    }

    fn piece_together(&self, term: &Term) -> Option<Value> {
        let (op, operands) = term.as_op()?;
        if let (Op::Implies, [premise, conclusion]) = (op, operands) {
            return self.value(&Term::or([premise.negated(), conclusion.clone()]));
        }
        let values: SmallVec<_, 2> = operands.iter().map(|operand| self.value(operand)).collect();
        let decisive = Value::Bool(op == Op::Or);
        if matches!(op, Op::And | Op::Or) && values.contains(&Some(decisive.clone())) {
            return Some(decisive);
        }
        let mut values = values.into_iter().collect::<Option<SmallVec<_, 2>>>()?.into_iter();
        let world = &self.setting.world;
        self.setting.constant(&term.map_children(|operand| {
            values
                .next()
                .map_or_else(|| operand.clone(), |value| world.literal(&value, operand.ty()))
        }))
    }

    /// The term's value, with what is left out taken to be as at the start.
    pub fn assumed_value(&self, term: &Term) -> Option<Value> {
        self.value(term).or_else(|| {
            let assumed = self.assumed(&term.free_names());
            (!assumed.is_empty()).then(|| {
                Knowledge { whole: self.whole.with(&assumed), ..self.clone() }.value(term)
            })?
        })
    }

    /// Values for those of the variables that are left out, where one may be assumed.
    pub fn assumed(&self, names: &BTreeSet<Name>) -> Binding {
        let open =
            names.iter().filter(|name| self.whole.get(**name).is_none() && self.may_assume(**name));
        open.filter_map(|&name| {
            Some((name, self.completed(name, self.setting.default_value(name)?)))
        })
        .collect()
    }

    pub fn may_assume(&self, name: Name) -> bool {
        let ruled = self
            .facts
            .iter()
            .any(|fact| !fact.is_simple() && fact.place.mentions(&|other| other == name));
        !ruled && !name.is_input() && !self.general.contains(&name)
    }

    /// `base`, corrected by what is known of the variable's members.
    pub fn completed(&self, name: Name, base: &Value) -> Value {
        let Some(members) = base.as_set() else { return base.clone() };
        let mut members = members.to_vec();
        for fact in self.facts.iter().filter(|fact| place::root(&fact.place) == Some(name)) {
            update(&mut members, &fact.address, &fact.value);
        }
        Value::set(members)
    }

    /// What is known after a call that gave these places these values, `None` being unknown.
    /// Other places keep theirs if `carry` is set, and are forgotten if not.
    #[must_use]
    pub fn advanced(&self, updates: Vec<(Term, Option<Value>, Span)>, carry: bool) -> Self {
        let mut next = Knowledge {
            whole: Binding::default(),
            facts: Vec::new(),
            general: Vec::new(),
            ..*self
        };
        let kept = self.facts.iter().filter(|fact| carry && !fact.place.mentions(&Name::is_input));
        kept.for_each(|fact| next.add(fact.clone()));
        for (target, value, span) in updates {
            let Some(root) = place::root(&target).filter(|name| !name.is_output()) else {
                continue;
            };
            if value.is_some() && carry && value == self.value(&target) {
                continue;
            }
            let address = self.address(&target);
            let (place, value) = match (
                next.whole.get(root).and_then(Value::as_set),
                &value,
                self.setting.noun(root),
            ) {
                (Some(members), Some(value), Some(noun)) if target.as_var().is_none() => {
                    let mut members = members.to_vec();
                    update(&mut members, &address, value);
                    (noun.variable.term(), Some(Value::set(members)))
                }
                _ => (self.grounded(&target), value),
            };
            let address = self.address(&place);
            next.forget(root, &address);
            if let Some(value) = value {
                let literal = self.setting.world.literal(&value, place.ty());
                let stance =
                    if place::is_collection(place.ty()) { Stance::Example } else { Stance::Rule };
                next.add(Fact { place, value, literal, predicate: None, stance, span, address });
            }
        }
        next
    }

    /// The place with a literal key, which stays right when the inputs are gone.
    fn grounded(&self, target: &Term) -> Term {
        let root = place::root(target);
        place::replace(&self.with_arguments(target), &|part| {
            let is_key = !place::is_literal(part) && !part.mentions(&|name| Some(name) == root);
            is_key.then(|| Some(self.setting.world.literal(&self.value(part)?, part.ty())))?
        })
    }

    /// Forgets what an earlier call did to an input of its own, unless this call leaves the same
    /// input unnamed too: `hires a person`, and then `trains the person`.
    pub fn meet(&mut self, call: &Call) {
        let inputs = self.setting.signature(call.operation).map_or(&[][..], |it| &it.inputs);
        let named = call.conditions.iter().filter_map(|it| place::equated(&it.term)?.0.as_var());
        let is_another = |name: Name| {
            name.is_input()
                && (inputs.iter().all(|input| input.variable.name != name)
                    || named.clone().any(|own| own == name))
        };
        self.facts.retain(|fact| !fact.place.mentions(&is_another));
    }

    fn forget(&mut self, root: Name, changed: &Address) {
        self.whole = self.whole.renamed(|name| (name != root).then_some(name));
        let key = |address: &Address| match address {
            Address::Entry(_, key) | Address::Member(_, key) | Address::Key(_, key) => {
                Some(key.clone())
            }
            Address::Whole(_) | Address::Other(_) => None,
        };
        self.facts.retain(|fact| {
            let apart =
                key(&fact.address).zip(key(changed)).is_some_and(|(one, other)| one != other);
            apart || !fact.place.mentions(&|name| name == root)
        });
    }
}

impl Ranges for Knowledge<'_> {
    fn range(&self, name: Name) -> Interval {
        self.whole.range(name)
    }
}

fn update(members: &mut Vec<Value>, address: &Address, value: &Value) {
    let has_key = |pair: &Value, key: &Value| pair.as_pair().is_some_and(|(left, _)| left == key);
    match address {
        Address::Member(_, member) if *value == Value::Bool(true) => members.push(member.clone()),
        Address::Member(_, member) => members.retain(|other| other != member),
        Address::Key(_, key) if *value == Value::Bool(false) => {
            members.retain(|pair| !has_key(pair, key))
        }
        Address::Entry(_, key) => {
            members.retain(|pair| !has_key(pair, key));
            members.push(Value::pair(key.clone(), value.clone()));
        }
        Address::Key(..) | Address::Whole(_) | Address::Other(_) => {}
    }
}
