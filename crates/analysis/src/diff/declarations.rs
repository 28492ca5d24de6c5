//! The changes that need no example: to types, constants, variables, goals and bounds.

use std::collections::BTreeSet;

use gherkinz_engine::holds;
use gherkinz_z::{Name, Notation, Schema, Term, Type, Variable, print_type};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::align::Aligned;
use super::formula::total;
use super::search::{solution, without};
use super::slot::{Slot, partners};
use super::{Change, Detail, Kind, Side, Version};

pub fn changes(aligned: &Aligned, versions: &[Version; 2]) -> Vec<Change> {
    let mut list = List { aligned, operation: None, changes: Vec::new() };
    list.types();
    list.constants(versions);
    list.variables("The state", "variable", aligned.state.each_ref().map(Vec::as_slice));
    list.goals();
    list.scope();
    for [old, new] in &aligned.actions {
        let (Some(old), Some(new)) = (old, new) else { continue };
        list.operation = Some(new.operation.name);
        let name = new.operation.name.shown();
        list.renamed(old.operation.name, new.operation.name);
        list.variables(&name, "input", [&old.inputs, &new.inputs]);
        // An output that only tells refusals apart shows in the refusals themselves.
        let [old, new] = [old, new].map(|action| {
            let is_status = |slot: &Slot| action.refused.has_free(slot.local.name);
            action
                .outputs
                .iter()
                .filter(|it| it.partner.is_some() || !is_status(it))
                .cloned()
                .collect_vec()
        });
        list.variables(&name, "output", [&old, &new]);
    }
    list.changes
}

struct List<'a> {
    aligned: &'a Aligned,
    operation: Option<Name>,
    changes: Vec<Change>,
}

impl List<'_> {
    fn add(&mut self, kind: Kind, text: String) {
        self.changes.push(Change { kind, operation: self.operation, detail: Detail::Text(text) });
    }

    fn renamed(&mut self, old: Name, new: Name) {
        if old != new {
            self.add(Kind::Renamed, format!("{} is now called {}.", old.shown(), new.shown()));
        }
    }

    fn types(&mut self) {
        let types = &self.aligned.types;
        for merged in &types.merged {
            let [old, new] = Side::BOTH.map(|side| types.own(side, merged.name));
            let (Some(old), Some(new)) = (old, new) else {
                let (side, what) = if old.is_some() { (old, "gone") } else { (new, "new") };
                let name = side.map_or(merged.name, |ty| ty.name);
                self.add(Kind::Type, format!("The type {} is {what}.", name.shown()));
                continue;
            };
            self.renamed(old.name, new.name);
            for (one, other, verb) in [(new, old, "now has"), (old, new, "no longer has")] {
                let [one, other] =
                    [one, other].map(|ty| ty.branches.iter().map(|it| it.name).collect_vec());
                let only = without(one, &other).into_iter().map(Name::shown).join(", ");
                if !only.is_empty() {
                    self.add(Kind::Type, format!("The type {} {verb} {only}.", new.name.shown()));
                }
            }
        }
    }

    fn constants(&mut self, versions: &[Version; 2]) {
        let types = versions.map(|version| {
            let constants = version.machine.constants.variables.iter();
            constants.map(|it| (it.name, &it.ty)).collect::<FxHashMap<_, _>>()
        });
        let value = |side: Side, name: Name| {
            let world = &self.aligned.settled[side].world;
            let value = world.literal(world.constants.get(name)?, types[side].get(&name)?);
            let unit = versions[side].wording.map(|wording| wording.unit(name, None));
            Some(
                unit.zip(value.as_int())
                    .map_or_else(|| value.shown(), |(unit, number)| unit.show(number)),
            )
        };
        let is_bound = |side: Side, name: Name| {
            let Version { machine, is_inferred, .. } = versions[side];
            let is_number = |it: &Variable| it.name == name && it.ty == Type::Int;
            let mut axioms = machine.constants.conjuncts.iter();
            machine.constants.variables.iter().any(is_number)
                && axioms.any(|it| is_inferred(it) && it.term.has_free(name))
        };
        let names = versions.iter().rev().flat_map(|version| &version.machine.constants.variables);
        let mut found = Vec::new();
        for name in names.map(|constant| constant.name).unique() {
            let text = match Side::BOTH.map(|side| value(side, name)) {
                [old, new] if old == new => continue,
                [Some(old), Some(new)] => format!("is now {new}, and was {old}"),
                [None, new] => format!("is now {}", new.unwrap_or_default()),
                [old, None] => format!("is no longer defined as {}", old.unwrap_or_default()),
            };
            found.push(match Side::BOTH.iter().any(|&side| is_bound(side, name)) {
                true => (Kind::Bounds, format!("The drafted bound {} {text}.", name.shown())),
                false => (Kind::Constant, format!("The constant {} {text}.", name.shown())),
            });
        }
        found.into_iter().for_each(|(kind, text)| self.add(kind, text));
    }

    fn variables(&mut self, owner: &str, role: &str, slots: [&[Slot]; 2]) {
        for (side, verb) in [(Side::New, "now has"), (Side::Old, "no longer has")] {
            for Slot { own, .. } in slots[side].iter().filter(|slot| slot.partner.is_none()) {
                let (name, ty) = (own.name.shown(), print_type(&own.ty, Notation::Unicode));
                self.add(Kind::Variable, format!("{owner} {verb} the {role} {name} : {ty}."));
            }
        }
        for (old, new) in partners(slots) {
            self.renamed(old.own.name, new.own.name);
            if let (Some(was), Some(is)) = (&old.unit, &new.unit)
                && was != is
            {
                let kind =
                    if was.common_steps(is).is_some() { Kind::Units } else { Kind::Variable };
                let (name, was, is) = (new.own.name.shown(), was.show(1), is.show(1));
                self.add(
                    kind,
                    format!("{owner} now counts {name} in units of {is}, and not {was}."),
                );
            }
        }
    }

    fn goals(&mut self) {
        let aligned = self.aligned;
        let unknowns =
            Side::BOTH.iter().flat_map(|&side| aligned.variables(side)).unique().collect_vec();
        let valid = Side::BOTH.map(|side| aligned.state_schema(side).predicate());
        let goal = |side, schema: &Schema| Term::and(total(aligned.terms(side, [schema])));
        let state_with = |goals: &[Term]| {
            let terms = [&total(valid.clone()), goals].concat();
            solution(aligned, &unknowns, &terms, &terms)
        };
        let implies = |one: &Term, other: &Term| {
            matches!(state_with(&[one.clone(), other.negated()]), Ok(None))
        };
        let has_equal = |own: &Term, others: &[Term]| {
            // One state that meets it tells it from most of the others.
            let state = state_with(std::slice::from_ref(own)).ok().flatten();
            let differs =
                |it: &Term| state.iter().any(|state| holds(it, &aligned.world, state) == Ok(false));
            others.iter().any(|it| !differs(it) && implies(own, it) && implies(it, own))
        };
        for (side, verb) in [(Side::New, "must now be"), (Side::Old, "need no longer be")] {
            let others = aligned.machine(side.other()).reachable.iter();
            let others = others.map(|schema| goal(side.other(), schema)).collect_vec();
            let written: FxHashSet<&Term> = others.iter().collect();
            for schema in &aligned.machine(side).reachable {
                let own = goal(side, schema);
                if !written.contains(&own) && !has_equal(&own, &others) {
                    let state = schema.predicate().shown();
                    self.add(Kind::Goal, format!("A state with {state} {verb} reachable."));
                }
            }
        }
    }

    fn scope(&mut self) {
        let scope = |side| &self.aligned.machine(side).scope;
        let [old, new] =
            Side::BOTH.map(|side| BTreeSet::from_iter(self.aligned.terms(side, scope(side))));
        if old != new {
            let text =
                scope(Side::New).as_ref().map_or("There is no Scope any more.".to_owned(), |it| {
                    format!("Scope is now {}.", it.predicate().shown())
                });
            self.add(Kind::Bounds, text);
        }
    }
}
