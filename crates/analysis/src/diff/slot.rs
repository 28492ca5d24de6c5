//! Matches the variables of two versions, and relates numbers that are counted in other units.

use gherkinz_bind::Unit;
use gherkinz_z::{Binder, Name, Op, Term, Type, Variable};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Side;
use super::types::Types;

/// One version's variable, and what stands for it in the comparison.
#[derive(Debug, Clone)]
pub struct Slot {
    pub own: Variable,
    pub unit: Option<Unit>,
    /// Has the value of `own`.
    pub local: Variable,
    /// What the other version calls it, if it has it.
    pub partner: Option<Name>,
    /// If the other version counts in smaller units: the variable that both share, and how many
    /// of its units make one of `local`.
    pub finer: Option<(Variable, i64)>,
}

impl Slot {
    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        std::iter::once(self.local.clone()).chain(self.finer.iter().map(|(it, _)| it.clone()))
    }

    /// The equation between `local` and the finer variable.
    pub fn link(&self) -> Option<Term> {
        let (finer, factor) = self.finer.as_ref()?;
        Some(Term::equal(finer.term(), scaled(self.local.term(), *factor)?))
    }

    pub fn shared_name(&self) -> Name {
        self.finer.as_ref().map_or(self.local.name, |(finer, _)| finer.name)
    }

    pub fn factor(&self) -> i64 {
        self.finer.as_ref().map_or(1, |(_, factor)| *factor)
    }

    pub fn primed(&self) -> Slot {
        Slot {
            own: self.own.primed(),
            unit: self.unit.clone(),
            local: self.local.primed(),
            partner: self.partner.map(Name::primed),
            finer: self.finer.as_ref().map(|(finer, factor)| (finer.primed(), *factor)),
        }
    }
}

/// Matches by name and type. With `renames`, so are the last two of a type that have no match.
pub fn slots(
    variables: [&[Variable]; 2],
    types: &Types,
    unit: impl Fn(Side, Name) -> Option<Unit>,
    renames: bool,
) -> [Vec<Slot>; 2] {
    let [mut old, mut new] = Side::BOTH.map(|side| {
        let slot = |own: &Variable| {
            let name = Name::new(&format!("{}{}", side.pick("old@", ""), own.name));
            let local = Variable { name, ty: types.ty(side, &own.ty) };
            Slot { own: own.clone(), unit: unit(side, own.name), local, partner: None, finer: None }
        };
        variables[side].iter().map(slot).collect_vec()
    });
    let places = places(&new);
    for old in &mut old {
        let namesake = places.get(&old.own.name).map(|at| &mut new[*at]);
        if let Some(new) = namesake.filter(|new| new.local.ty == old.local.ty) {
            join(old, new);
        }
    }
    let left_over = old.iter().filter(|slot| renames && slot.partner.is_none());
    for ty in left_over.map(|slot| slot.local.ty.clone()).collect_vec() {
        let is_open = |slot: &&mut Slot| slot.partner.is_none() && slot.local.ty == ty;
        let [old, new] =
            [&mut old, &mut new].map(|it| it.iter_mut().filter(is_open).exactly_one().ok());
        if let (Some(old), Some(new)) = (old, new) {
            join(old, new);
        }
    }
    [old, new]
}

/// Each of the new version's slots that has a partner, after that partner.
pub fn partners([old, new]: [&[Slot]; 2]) -> impl Iterator<Item = (&Slot, &Slot)> {
    let places = places(old);
    new.iter().filter_map(move |new| Some((&old[*places.get(&new.partner?)?], new)))
}

fn places(slots: &[Slot]) -> FxHashMap<Name, usize> {
    slots.iter().map(|slot| slot.own.name).zip(0..).collect()
}

fn join(old: &mut Slot, new: &mut Slot) {
    (old.partner, new.partner) = (Some(new.own.name), Some(old.own.name));
    old.local = new.local.clone();
    let units = old.unit.as_ref().zip(new.unit.as_ref());
    let factors = units.and_then(|(old, new)| old.common_steps(new)).unwrap_or([1, 1]);
    for (side, slot) in Side::BOTH.into_iter().zip([old, new]) {
        if factors[side] != 1 && scaled(slot.local.term(), 1).is_some() {
            slot.finer = Some((slot.local.clone(), factors[side]));
            slot.local.name = Name::new(&format!("{}@coarse@{}", side.name(), slot.local.name));
        }
    }
}

/// A number, a set of numbers or a function to numbers, with each number multiplied.
fn scaled(term: Term, factor: i64) -> Option<Term> {
    let times = |number| Term::op(Op::Mul, [Term::int(factor), number]);
    let Some(element) = term.ty().element() else {
        return (*term.ty() == Type::Int).then(|| times(term));
    };
    let member = Variable { name: Name::new("@member"), ty: element.clone() };
    let part = |at| Term::op(Op::Project(at), [member.term()]);
    let body = match (element, term.ty().sides()) {
        (Type::Int, _) => times(member.term()),
        (_, Some((_, Type::Int))) => Term::tuple(vec![part(0), times(part(1))]),
        _ => return None,
    };
    Some(Term::bind(Binder::Comprehension, vec![(member, term)], Term::bool(true), body))
}
