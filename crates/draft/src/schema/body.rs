//! The equations that say what a case does: one for each variable that it changes.

use gherkinz_z::{Name, Op, Term, Type};
use itertools::Itertools;

use crate::alike::Alike;
use crate::behaviour::Behaviour;
use crate::effect::Effect;
use crate::evidence::{Clause, Observation};
use crate::place::{self, Place};

/// An equation, with the effects that it is made of.
pub struct Assignment<'b> {
    pub variable: Name,
    pub term: Term,
    pub effects: Vec<&'b Effect>,
}

pub fn assignments(effects: &[Effect]) -> Vec<Assignment<'_>> {
    let changing = effects.iter().filter(|effect| effect.formula != effect.target);
    let by_variable = changing.grouped_by(|effect| place::root(&effect.target)).into_iter();
    by_variable
        .filter_map(|effects| Some((place::root(&effects[0].target)?, effects)))
        .flat_map(|(variable, effects)| {
            if let Some(whole) = effects.iter().find(|effect| effect.target.as_var().is_some()) {
                return vec![Assignment {
                    variable,
                    term: whole.predicate(),
                    effects: vec![whole],
                }];
            }
            match updated(&effects) {
                Some(term) => vec![Assignment { variable, term, effects }],
                None => effects
                    .into_iter()
                    .map(|effect| Assignment {
                        variable,
                        term: effect.predicate(),
                        effects: vec![effect],
                    })
                    .collect(),
            }
        })
        .collect()
}

/// The collection after changes to single members; `None` if the effects only describe it.
fn updated(effects: &[&Effect]) -> Option<Term> {
    let mut collection = None;
    let [mut removed, mut dropped, mut added, mut replaced] = [const { Vec::new() }; 4];
    for effect in effects {
        let present = effect.formula.as_bool() == Some(true);
        let (whole, list, part) = match place::classify(&effect.target) {
            Some(Place::Member { set, member }) => {
                (set, if present { &mut added } else { &mut removed }, member.clone())
            }
            Some(Place::Key { function, key }) if !present => (function, &mut dropped, key.clone()),
            Some(Place::Entry { function, key }) => {
                (function, &mut replaced, Term::tuple(vec![key.clone(), effect.formula.clone()]))
            }
            Some(Place::Key { .. } | Place::Whole(_)) | None => continue,
        };
        collection = Some(whole);
        list.push(part);
    }
    let collection = collection?;
    let steps = [
        (Op::Minus, removed),
        (Op::DomSubtract, dropped),
        (Op::Union, added),
        (Op::Override, replaced),
    ];
    let value = steps.into_iter().filter(|(_, parts)| !parts.is_empty()).fold(
        collection.clone(),
        |value, (op, parts)| match op {
            Op::DomSubtract => Term::op(op, [place::set_of(parts), value]),
            _ => Term::op(op, [value, place::set_of(parts)]),
        },
    );
    Some(Term::equal(place::after(collection), value))
}

/// The stated constraints that say more than the effects do. One that merely describes an
/// example's result would otherwise act as a guard that nobody meant.
pub fn constraints<'b>(behaviour: &'b Behaviour, members: &[&Observation<'_>]) -> Vec<&'b Clause> {
    let is_needed = |clause: &&Clause| {
        let mut stating = members
            .iter()
            .filter(|member| member.constraints.iter().any(|stated| stated.term == clause.term));
        stating.any(|member| !behaviour.meets(&clause.term, member))
    };
    behaviour.constraints.iter().filter(is_needed).collect()
}

/// What silence says of a variable that only conditional constraints change: it stays otherwise.
pub fn otherwise_unchanged(frame: Term, variable: Name, constraints: &[&Clause]) -> Option<Term> {
    let about = constraints.iter().filter(|clause| clause.term.mentions(&|name| name == variable));
    let premises = about.map(|clause| {
        let (premise, _) = clause.term.as_binary(Op::Implies)?;
        (!premise.mentions(&|name| name == variable)).then(|| premise.negated())
    });
    let premises = premises.collect::<Option<Vec<_>>>()?;
    Some(if premises.is_empty() {
        frame
    } else {
        Term::op(Op::Implies, [Term::and(premises), frame])
    })
}

/// The examples themselves, for the places that have no rule.
pub fn examples(behaviour: &Behaviour, members: &[&Observation<'_>]) -> Option<Term> {
    behaviour.tabled.first()?;
    let world = &members[0].setting().world;
    let shapes = members.iter().map(|member| {
        let results = behaviour.tabled.iter().filter_map(|target| {
            Some((place::after(target), member.after(target).or_else(|| member.untouched(target))?))
        });
        let given =
            member.numbers.iter().filter_map(|place| Some((place.clone(), member.value(place)?)));
        given
            .chain(results)
            .map(|(column, value)| (column.clone(), world.literal(&value, column.ty())))
            .unzip::<_, _, Vec<_>, Vec<_>>()
    });
    let shapes = shapes.into_group_map().into_iter().sorted();
    Some(Term::or(
        shapes.map(|(columns, rows)| table(columns, rows.into_iter().sorted().dedup().collect())),
    ))
}

/// Rows of given numbers and results. Several rows are a function, which can be looked up quickly.
fn table(columns: Vec<Term>, rows: Vec<Vec<Term>>) -> Term {
    let given = columns.iter().take_while(|column| !column.mentions(&Name::is_result)).count();
    // Z has no truth values, so a membership cannot stand in a tuple.
    if columns.iter().any(|column| *column.ty() == Type::Bool) {
        return Term::or(rows.into_iter().map(|row| place::one_of(columns.clone(), vec![row])));
    }
    if rows.len() == 1 || given == 0 || !rows.iter().map(|row| &row[..given]).all_unique() {
        return place::one_of(columns, rows);
    }
    let halves =
        |row: &[Term]| [&row[..given], &row[given..]].map(|half| Term::tuple(half.to_vec()));
    let function = place::set_of(rows.iter().map(|row| Term::tuple(halves(row).into())).collect());
    let [key, results] = halves(&columns);
    Term::and([
        Term::in_domain(&function, &key),
        Term::equal(results, Term::op(Op::Apply, [function, key])),
    ])
}
