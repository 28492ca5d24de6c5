//! One set of types for both versions, in which a free type has the constants of either.

use std::sync::{Mutex, PoisonError};

use gherkinz_engine::Value;
use gherkinz_z::{Branch, Kind, Machine, Name, Op, Term, Type, TypeDefinition, Variable};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Side;

pub struct Types {
    pub merged: Vec<TypeDefinition>,
    /// Each version's own definitions, with their names in `merged`.
    own: [Vec<(TypeDefinition, Name)>; 2],
    /// Each version's terms over the merged types. Its operations share most of them.
    translated: [Mutex<FxHashMap<Term, Term>>; 2],
}

impl Types {
    pub fn new(machines: [&Machine; 2]) -> Self {
        let [old, new] = machines;
        let mut merged = new.types.clone();
        let mut of_old: Vec<(TypeDefinition, Name)> = Vec::new();
        for ty in &old.types {
            let is_free = |other: &&TypeDefinition| of_old.iter().all(|it| it.1 != other.name);
            let name = match counterpart(ty, machines).filter(is_free) {
                Some(other) => other.name,
                None => Name::new(&format!("old@{}", ty.name)),
            };
            match merged.iter_mut().find(|merged| merged.name == name) {
                Some(merged) => {
                    let branches = merged.branches.iter().chain(&ty.branches).cloned();
                    merged.branches = branches.unique_by(|branch| branch.name).collect();
                }
                None => merged.push(TypeDefinition { name, branches: ty.branches.clone() }),
            }
            of_old.push((ty.clone(), name));
        }
        let of_new = new.types.iter().map(|ty| (ty.clone(), ty.name)).collect();
        let mut types = Self { merged, own: [of_old, of_new], translated: Default::default() };

        let mut merged = types.merged.clone();
        for (at, ty) in merged.iter_mut().enumerate() {
            let side = if at < new.types.len() { Side::New } else { Side::Old };
            for argument in ty.branches.iter_mut().filter_map(|branch| branch.argument.as_mut()) {
                *argument = types.term(side, argument);
            }
        }
        types.merged = merged;
        types
    }

    /// A version's definitions, each with its merged name.
    pub fn of(&self, side: Side) -> &[(TypeDefinition, Name)] {
        &self.own[side]
    }

    /// What a version calls a merged type, if it has it.
    pub fn own(&self, side: Side, merged: Name) -> Option<&TypeDefinition> {
        self.own[side].iter().find(|(_, name)| *name == merged).map(|(own, _)| own)
    }

    pub fn ty(&self, side: Side, own: &Type) -> Type {
        own.substitute(&|name| Some(Type::Named(self.definition(side, name)?.1)))
    }

    pub fn term(&self, side: Side, own: &Term) -> Term {
        let translate = || self.renumbered(side, &own.map_types(&|ty| self.ty(side, ty)));
        let mut translated = self.translated[side].lock().unwrap_or_else(PoisonError::into_inner);
        translated.entry(own.clone()).or_insert_with(translate).clone()
    }

    /// Keeps a variable of a merged type to the values that a version has.
    pub fn limit(&self, side: Side, variable: &Variable) -> Option<Term> {
        let whole = Term::whole(&variable.ty);
        let own = self.renumbered(side, &whole);
        (own != whole).then(|| Term::op(Op::In, [variable.term(), own]))
    }

    /// A value as a version numbers it. `None` if it has a constant that the version lacks.
    pub fn restore(&self, side: Side, value: &Value, own: &Type) -> Option<Value> {
        let branch = |index: u32| -> Option<(u32, &Branch)> {
            let Type::Named(name) = own else { return None };
            let (own, merged) = self.definition(side, *name)?;
            let name = self.branches(&Type::Named(*merged)).get(index as usize)?.name;
            place_of(name, &own.branches, index).map(|at| (at, &own.branches[at as usize]))
        };
        Some(match value {
            Value::Bool(_) | Value::Int(_) => value.clone(),
            Value::Atom(_) if self.branches(&self.ty(side, own)).is_empty() => value.clone(),
            Value::Atom(index) => Value::Atom(branch(*index)?.0),
            Value::Variant(index, argument) => {
                let (index, branch) = branch(*index)?;
                let ty = branch.argument.as_ref()?.ty().element()?;
                Value::Variant(index, self.restore(side, argument, ty)?.into())
            }
            Value::Tuple(parts) => {
                let parts = parts.iter().zip(own.parts());
                Value::Tuple(
                    parts.map(|(it, ty)| self.restore(side, it, ty)).collect::<Option<_>>()?,
                )
            }
            Value::Set(members) => {
                let members = members.iter().map(|it| self.restore(side, it, own.element()?));
                Value::set(members.collect::<Option<Vec<_>>>()?)
            }
        })
    }

    fn definition(&self, side: Side, own: Name) -> Option<&(TypeDefinition, Name)> {
        self.own[side].iter().find(|(ty, _)| ty.name == own)
    }

    fn branches(&self, merged: &Type) -> &[Branch] {
        let definition = self.merged.iter().find(|ty| Type::Named(ty.name) == *merged);
        definition.map_or(&[], |definition| &definition.branches)
    }

    fn renumbered(&self, side: Side, term: &Term) -> Term {
        let term = term.map_children(|child| self.renumbered(side, child));
        let index =
            |name: Name, own: u32| place_of(name, self.branches(term.ty()), own).unwrap_or(own);
        let kind = match (term.kind(), term.ty().element()) {
            (&Kind::Atom { index: own, name }, _) => Kind::Atom { index: index(name, own), name },
            (&Kind::Op(Op::Construct { index: own, name }, ref argument), _) => {
                Kind::Op(Op::Construct { index: index(name, own), name }, argument.clone())
            }
            (Kind::Carrier, Some(Type::Named(name))) => return self.carrier(side, *name),
            _ => return term,
        };
        Term::new(kind, term.ty().clone())
    }

    fn carrier(&self, side: Side, name: Name) -> Term {
        let ty = Type::Named(name);
        let own = self.own(side, name).map_or(&[][..], |own| &own.branches);
        if own.len() == self.branches(&ty).len() {
            return Term::carrier(ty);
        }
        let own: FxHashSet<Name> = own.iter().map(|branch| branch.name).collect();
        let lacking = (0..).zip(self.branches(&ty)).filter(|(_, it)| !own.contains(&it.name));
        let lacking = lacking.map(|(at, branch)| Term::atom(name, at, branch.name)).collect_vec();
        Term::op(Op::Minus, [Term::carrier(ty.clone()), Term::set_of(ty, lacking)])
    }
}

/// Most branches have the same place in both versions, so `likely` is tried first.
fn place_of(name: Name, branches: &[Branch], likely: u32) -> Option<u32> {
    let is_there = branches.get(likely as usize).is_some_and(|branch| branch.name == name);
    if is_there {
        Some(likely)
    } else {
        branches.iter().position(|it| it.name == name).map(|at| at as u32)
    }
}

/// The new type with the same name or, failing that, the same place in a variable's type.
fn counterpart<'m>(ty: &TypeDefinition, machines: [&'m Machine; 2]) -> Option<&'m TypeDefinition> {
    let [old, new] = machines;
    let named = |machine: &'m Machine, name| machine.types.iter().find(|ty| ty.name == name);
    let by_use = || {
        let namesakes = variables(new).into_group_map_by(|variable| variable.name);
        let namesakes = variables(old).flat_map(|old| {
            namesakes.get(&old.name).into_iter().flatten().map(move |new| (old, *new))
        });
        let names = namesakes.filter_map(|(old, new)| in_place_of(ty.name, &old.ty, &new.ty));
        names.filter(|name| named(old, *name).is_none()).find_map(|name| named(new, name))
    };
    let other = named(new, ty.name).or_else(by_use)?;
    let constructors = |ty: &TypeDefinition| {
        let branches = ty.branches.iter().filter_map(|it| Some((it.name, it.argument.clone()?)));
        branches.sorted().collect_vec()
    };
    let uses_changed_type = constructors(ty).iter().any(|(_, argument)| {
        let changed = old.types.iter().filter(|ty| named(new, ty.name) != Some(ty));
        changed.into_iter().any(|ty| in_place_of(ty.name, argument.ty(), argument.ty()).is_some())
    });
    let is_alike = ty.is_given() == other.is_given() && constructors(ty) == constructors(other);
    (is_alike && !uses_changed_type).then_some(other)
}

fn variables(machine: &Machine) -> impl Iterator<Item = &Variable> {
    let own = machine.operations.iter().flat_map(|it| it.inputs.iter().chain(&it.outputs));
    machine.state.variables.iter().chain(own).unique()
}

/// The named type that stands in `new` where `name` stands in `old`.
fn in_place_of(name: Name, old: &Type, new: &Type) -> Option<Name> {
    match (old, new) {
        (Type::Named(old), Type::Named(new)) => (*old == name).then_some(*new),
        _ => old.parts().zip(new.parts()).find_map(|(old, new)| in_place_of(name, old, new)),
    }
}
