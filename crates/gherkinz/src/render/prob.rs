//! The probcli options under which ProB's search of a draft is complete.
//!
//! ProB keeps only a few solutions of each operation, and a file cannot raise that limit.

use gherkinz_engine::{Bounds, Completeness, Method, Query, World, evaluate, solve};
use gherkinz_z::{Kind, Machine, Name, Op, Schema, Term, Type, Variable};

/// Stands for a count that is unbounded or too large to search.
const MANY: u64 = 1_000_000_000;

/// A bound on initial states above this is likely to be loose, and worth counting exactly.
const FEW: u64 = 999;

pub fn options(machine: &Machine, bounds: &Bounds) -> String {
    // One option sets the size of all the given sets.
    let set_size = bounds.sizes.values().copied().fold(bounds.set_size, u32::max);
    let bounds = Bounds { set_size, sizes: Default::default(), ..bounds.clone() };
    let solved = World::all(machine, &bounds, 1).ok().and_then(|all| all.worlds.into_iter().next());
    let world =
        solved.unwrap_or(World { types: machine.types.clone(), bounds, ..World::default() });

    let is_state = |name| machine.state.variables.iter().any(|variable| variable.name == name);
    let operations = machine.operations.iter().map(|operation| {
        let cases = operation.cases.iter().map(|case| solutions(case, &is_state, &world));
        cases.fold(0, u64::saturating_add)
    });
    let starts = [&machine.constants, &machine.init].map(|schema| {
        let bound = solutions(schema, &|_| false, &world);
        if bound > FEW { counted(schema, &world).unwrap_or(bound) } else { bound }
    });
    format!(
        "-model_check -strict -coverage -p MAX_OPERATIONS {} -p MAX_INITIALISATIONS {} \
         -p DEFAULT_SETSIZE {set_size}",
        limit(operations),
        limit(starts),
    )
}

/// The set size in the probcli command that a file's comments give, as a draft's do.
pub fn set_size_in(tex: &str) -> Option<u32> {
    let comments = tex.lines().filter(|line| line.starts_with('%') && line.contains("probcli "));
    let mut words = comments.flat_map(str::split_whitespace);
    words.find(|&word| word == "DEFAULT_SETSIZE")?;
    words.next()?.parse().ok()
}

/// The next power of ten, which small changes to the model leave alone.
fn limit(counts: impl IntoIterator<Item = u64>) -> u64 {
    let most = counts.into_iter().fold(1, u64::max).min(MANY - 1);
    10_u64.pow(most.ilog10() + 1)
}

/// The exact number of solutions, if there are few.
fn counted(schema: &Schema, world: &World) -> Option<u64> {
    let query = Query::new(schema.variables.clone(), schema.terms().collect());
    let answer = solve(world, &Query { limit: FEW as usize, method: Method::Enumeration, ..query });
    (answer.completeness == Completeness::Complete).then_some(answer.solutions.len() as u64)
}

/// An upper bound on the solutions of a schema, once the `given` variables have values.
fn solutions(schema: &Schema, given: &dyn Fn(Name) -> bool, world: &World) -> u64 {
    let conjuncts: Vec<Term> = schema.terms().flat_map(|term| term.conjuncts()).collect();
    let mut open: Vec<&Variable> = schema.variables.iter().filter(|v| !given(v.name)).collect();
    let mut product: u64 = 1;
    loop {
        let names: Vec<Name> = open.iter().map(|variable| variable.name).collect();
        let is_open = |name| names.contains(&name);
        open.retain(|variable| !conjuncts.iter().any(|it| defines(it, variable.name, &is_open)));
        if open.len() < names.len() {
            continue;
        }
        // Inputs go first, because after-values are most often worked out from them.
        let Some(next) = (0..open.len()).min_by_key(|&at| !names[at].is_input()) else {
            return product;
        };
        product = product.saturating_mul(values(open.remove(next), &conjuncts, world));
    }
}

/// Whether a conjunct is `name = e`, with nothing open in `e`.
fn defines(conjunct: &Term, name: Name, is_open: &dyn Fn(Name) -> bool) -> bool {
    conjunct.as_binary(Op::Eq).is_some_and(|(left, right)| {
        let gives = |a: &Term, b: &Term| a.as_var() == Some(name) && !b.mentions(is_open);
        gives(left, right) || gives(right, left)
    })
}

/// The size of the smallest set that a variable is said to be in.
fn values(variable: &Variable, conjuncts: &[Term], world: &World) -> u64 {
    let memberships = conjuncts.iter().filter_map(|conjunct| conjunct.as_binary(Op::In));
    let own = memberships.filter(|(member, _)| member.as_var() == Some(variable.name));
    own.filter_map(|(_, set)| size(set, world)).fold(type_size(&variable.ty, world), u64::min)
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
