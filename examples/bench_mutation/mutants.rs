//! Machines with one slip each.

use gherkinz::engine::{Value, World};
use gherkinz::z::{Kind, Machine, Name, Notation, Op, Role, Schema, Term, Type, print_term};

pub const KINDS: [&str; 5] = ["comparison", "constant", "operator", "guard", "frame"];

pub struct Mutant {
    /// One of [`KINDS`].
    pub kind: &'static str,
    pub description: String,
    pub machine: Machine,
    /// The one operation that differs, if only one does.
    pub operation: Option<Name>,
}

/// Slips in each predicate of each case, in the state's predicate, and in the constants' values.
/// `spared` are limits of the search, which are no part of the meaning.
pub fn all(machine: &Machine, world: &World, spared: &[Term]) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    for (op, operation) in machine.operations.iter().enumerate() {
        for (at, case) in operation.cases.iter().enumerate() {
            let own = case.conjuncts.iter().enumerate();
            for (place, conjunct) in
                own.filter(|(_, it)| it.role != Role::State && !spared.contains(&it.term))
            {
                let dropped =
                    dropping(&conjunct.term, conjunct.role).map(|kind| (kind, Term::bool(true)));
                for (kind, term) in slips(&conjunct.term, world).into_iter().chain(dropped) {
                    let description = describe(case.name, &conjunct.term, &term);
                    let mut machine = machine.clone();
                    let changed = &mut machine.operations[op].cases[at].conjuncts[place];
                    (changed.term, changed.role) = (term, Role::Written);
                    mutants.push(Mutant {
                        kind,
                        description,
                        machine,
                        operation: Some(operation.name),
                    });
                }
            }
        }
    }
    let is_state = |name| machine.state.variables.iter().any(|it| it.name == name);
    let primed = |term: &Term| term.rename(&|name| is_state(name).then(|| name.primed()));
    for old in machine.state.terms() {
        for (kind, new) in slips(&old, world) {
            let pairs = [(primed(&old), primed(&new)), (old.clone(), new.clone())];
            let machine = everywhere(machine, |term| {
                pairs.iter().find(|(old, _)| old == term).map_or(term, |(_, new)| new).clone()
            });
            let description = describe(machine.state.name, &old, &new);
            mutants.push(Mutant { kind, description, machine, operation: None });
        }
    }
    for (name, value) in world.constants.iter() {
        let Value::Int(value) = value else { continue };
        for new in [value - 1, value + 1].map(Term::int) {
            let machine = everywhere(machine, |term| match spared.contains(term) {
                true => term.clone(),
                false => term.substitute(&|it| (it.name == name).then(|| new.clone())),
            });
            let description = describe(name, &Term::int(*value), &new);
            mutants.push(Mutant { kind: "constant", description, machine, operation: None });
        }
    }
    mutants
}

fn everywhere(machine: &Machine, change: impl Fn(&Term) -> Term) -> Machine {
    let mut machine = machine.clone();
    let cases = machine.operations.iter_mut().flat_map(|operation| &mut operation.cases);
    let conjuncts = cases.chain([&mut machine.state]).flat_map(|it: &mut Schema| &mut it.conjuncts);
    conjuncts.for_each(|conjunct| conjunct.term = change(&conjunct.term));
    machine
}

/// What kind of slip it is to leave a predicate out, if it is a guard or a frame.
fn dropping(term: &Term, role: Role) -> Option<&'static str> {
    let names = term.as_binary(Op::Eq).and_then(|(a, b)| a.as_var().zip(b.as_var()));
    if names.is_some_and(|(a, b)| a == b.primed() || b == a.primed()) {
        return Some("frame");
    }
    let is_effect = term.mentions(&|name| name.is_primed() || name.is_output());
    (role == Role::Written && !is_effect).then_some("guard")
}

/// The term with one part changed, in every way.
fn slips(term: &Term, world: &World) -> Vec<(&'static str, Term)> {
    let mut found = outermost(term, world);
    for (at, child) in term.children().enumerate() {
        for (kind, new) in slips(child, world) {
            let mut places = 0..;
            let changed =
                term.map_children(|it| if places.next() == Some(at) { &new } else { it }.clone());
            found.push((kind, changed));
        }
    }
    found
}

fn outermost(term: &Term, world: &World) -> Vec<(&'static str, Term)> {
    use Op::*;
    const ORDER: &[Op] = &[Eq, Neq, Lt, Le, Gt, Ge];
    const COMPARISONS: [&[Op]; 3] = [&[Eq, Neq], &[In, NotIn], &[SubsetEq, Subset]];
    #[rustfmt::skip]
    const OPERATORS: [&[Op]; 10] = [
        &[Add, Sub, Mul], &[Div, Mod], &[Min, Max], &[Union, Intersect, Minus], &[Override, Union],
        &[DomRestrict, DomSubtract], &[RanRestrict, RanSubtract], &[Head, Last], &[Tail, Front],
        &[And, Or],
    ];
    match term.kind() {
        Kind::Int(value) => [value - 1, value + 1].map(|it| ("constant", Term::int(it))).into(),
        Kind::Atom { index, .. } if let count @ 2.. = world.branches(term.ty()).len() as u32 => {
            vec![("constant", world.literal(&Value::Atom((index + 1) % count), term.ty()))]
        }
        // An equation for a result is an assignment, not a comparison.
        Kind::Op(Eq, sides)
            if sides
                .iter()
                .any(|it| it.as_var().is_some_and(|it| it.is_primed() || it.is_output())) =>
        {
            vec![]
        }
        Kind::Op(op, operands) => {
            let is_numeric = operands.first().is_some_and(|it| *it.ty() == Type::Int);
            let comparisons = is_numeric.then_some(ORDER).into_iter().chain(COMPARISONS);
            let mut families = comparisons
                .map(|it| ("comparison", it))
                .chain(OPERATORS.map(|it| ("operator", it)));
            let Some((kind, family)) = families.find(|(_, family)| family.contains(op)) else {
                return vec![];
            };
            let others = family.iter().filter(|other| *other != op);
            others.map(|other| (kind, Term::op(*other, operands.clone()))).collect()
        }
        _ => Vec::new(),
    }
}

fn describe(place: Name, old: &Term, new: &Term) -> String {
    let [old, new] = [old, new].map(|term| print_term(term, Notation::Unicode));
    format!("{place}: {old}  becomes  {new}")
}
