//! Upper bounds on how many ways a machine can start, or go on from one state.

use gherkinz_engine::{Bounds, Completeness, Method, Query, World, evaluate, solve};
use gherkinz_z::{Kind, Machine, Name, Op, Schema, Term, Type, Variable};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Stands for a count that is unbounded or too large to search.
pub const MANY: u64 = 1_000_000_000;
/// A bound on the starts above this is likely to be loose, and worth counting exactly.
const FEW: u64 = 999;

pub struct Branching<'a> {
    machine: &'a Machine,
    world: World,
}

impl<'a> Branching<'a> {
    pub fn new(machine: &'a Machine, bounds: Bounds) -> Self {
        let solved =
            World::all(machine, &bounds, 1).ok().and_then(|all| all.worlds.into_iter().next());
        let unsolved = || World { types: machine.types.clone(), bounds, ..World::default() };
        Self { machine, world: solved.unwrap_or_else(unsolved) }
    }

    /// For each operation, its inputs and results in any one state.
    pub fn operations(&self) -> Vec<u64> {
        let state: FxHashSet<Name> =
            self.machine.state.variables.iter().map(|it| it.name).collect();
        let counts = self.machine.operations.par_iter().map(|operation| {
            let cases = operation.cases.iter().map(|case| solutions(case, &state, &self.world));
            cases.fold(0, u64::saturating_add)
        });
        counts.collect()
    }

    /// The valuations of the constants, and the initial states.
    pub fn starts(&self) -> [u64; 2] {
        [&self.machine.constants, &self.machine.init].map(|schema| {
            let bound = solutions(schema, &FxHashSet::default(), &self.world);
            if bound > FEW { counted(schema, &self.world).unwrap_or(bound) } else { bound }
        })
    }
}

/// The exact number of solutions, if there are few.
fn counted(schema: &Schema, world: &World) -> Option<u64> {
    let query = Query::new(schema.variables.clone(), schema.terms().collect());
    let answer = solve(world, &Query { limit: FEW as usize, method: Method::Enumeration, ..query });
    (answer.completeness == Completeness::Complete).then_some(answer.solutions.len() as u64)
}

/// An upper bound on the solutions of a schema, once the `given` variables have values.
fn solutions(schema: &Schema, given: &FxHashSet<Name>, world: &World) -> u64 {
    let conjuncts = schema.conjuncts.iter().flat_map(|conjunct| conjunct.term.each_conjunct());
    let mut framed = FxHashSet::with_capacity_and_hasher(given.len(), FxBuildHasher);
    let mut equal: FxHashMap<Name, Vec<&Term>> = FxHashMap::default();
    let mut memberships = Vec::with_capacity(schema.conjuncts.len());
    for conjunct in conjuncts {
        if let Some(membership) = conjunct.as_binary(Op::In) {
            memberships.push(membership);
        } else if let Some(before) = conjunct.as_frame().filter(|before| given.contains(before)) {
            framed.insert(before);
        } else {
            let sides = conjunct.equation_sides();
            for (name, value) in sides.filter_map(|(side, value)| Some((side.as_var()?, value))) {
                equal.entry(name).or_default().push(value);
            }
        }
    }
    let is_open = |name: Name| {
        name.unprimed().map_or_else(|| !given.contains(&name), |before| !framed.contains(&before))
    };
    let mut open: Vec<&Variable> = schema.variables.iter().filter(|it| is_open(it.name)).collect();
    // Inputs go last, to be taken first, as after-values are most often worked out from them.
    open.sort_by_key(|variable| variable.name.is_input());
    let mut product: u64 = 1;
    while product < MANY {
        let names: FxHashSet<Name> = open.iter().map(|variable| variable.name).collect();
        let known = |term: &&Term| !term.mentions(&|name| names.contains(&name));
        open.retain(|variable| {
            !equal.get(&variable.name).is_some_and(|terms| terms.iter().any(known))
        });
        if open.len() == names.len() {
            let Some(chosen) = open.pop() else { break };
            let sets =
                memberships.iter().filter(|(member, _)| member.as_var() == Some(chosen.name));
            let sizes = sets.filter_map(|(_, set)| size(set, world));
            product = product.saturating_mul(sizes.fold(type_size(&chosen.ty, world), u64::min));
        }
    }
    product
}

fn size(set: &Term, world: &World) -> Option<u64> {
    let number = |term: &Term| evaluate(term, world, &Default::default()).ok()?.as_int();
    let count = match set.kind() {
        Kind::Op(Op::Upto, ends) => {
            number(&ends[1])?.checked_sub(number(&ends[0])?)?.checked_add(1)
        }
        _ => number(&Term::op(Op::Card, [set.clone()])),
    };
    count?.try_into().ok()
}

fn type_size(ty: &Type, world: &World) -> u64 {
    let product = |parts: &mut dyn Iterator<Item = &Type>| {
        parts.map(|part| type_size(part, world)).fold(1, u64::saturating_mul)
    };
    match ty {
        Type::Bool | Type::Int => MANY,
        Type::Named(_) => size(&Term::carrier(ty.clone()), world).unwrap_or(MANY),
        Type::Set(element) => 1 << type_size(element, world).min(62),
        Type::Tuple(parts) => product(&mut parts.iter()),
        Type::Binding(fields) => product(&mut fields.iter().map(|(_, ty)| ty)),
    }
}
