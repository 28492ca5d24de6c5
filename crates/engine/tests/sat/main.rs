//! The SAT back end against enumeration and the reference evaluator, and beyond their reach.
#![cfg(test)]

mod generate;
mod wide;

use gherkinz_engine::{Binding, Completeness, Method, Query, Value, World, evaluate, holds, solve};
use gherkinz_z::{Op, Term, Variable};
use itertools::Itertools;

use generate::{Generator, declarations, world};

const PREDICATES: u64 = 700;
const MAX_ASSIGNMENTS: usize = 200;

/// A query for all solutions, and every assignment to its unknowns.
fn random_query(seed: u64, world: &World) -> (Query, Vec<Binding>) {
    let mut generator = Generator::new(seed);
    let predicates: Vec<Term> = (0..generator.rng.u32(1..3))
        .map(|_| generator.term(&gherkinz_z::Type::Bool, 2 + (seed % 3) as u32))
        .collect();
    let mentioned = Term::and(predicates.clone()).free_names();
    let mut declared = declarations();
    declared.retain(|(variable, _)| mentioned.contains(&variable.name));
    generator.rng.shuffle(&mut declared);

    let mut query = Query { limit: usize::MAX, ..Query::new(Vec::new(), Vec::new()) };
    let mut assignments = vec![Binding::default()];
    for (variable, set) in declared {
        let values = evaluate(&set, world, &Binding::default()).unwrap();
        let values = values.as_set().unwrap();
        let bind = |value: &Value| Binding::from_iter([(variable.name, value.clone())]);
        if assignments.len() * values.len() > MAX_ASSIGNMENTS {
            query.known = query.known.with(&bind(generator.rng.choice(values).unwrap()));
            continue;
        }
        assignments = (assignments.iter().cartesian_product(values))
            .map(|(assignment, value)| assignment.with(&bind(value)))
            .collect();
        query.conjuncts.push(Term::op(Op::In, [Variable::term(&variable), set]));
        query.unknowns.push(variable);
    }
    query.conjuncts.extend(predicates);
    (query, assignments)
}

#[test]
fn sat_and_enumeration_agree_with_the_evaluator_on_generated_predicates() {
    let world = world();
    let (mut satisfiable, mut undefined, mut undecided) = (0, 0, 0);
    for seed in 0..PREDICATES {
        let (query, assignments) = random_query(seed, &world);
        let predicate = Term::and(query.conjuncts.clone());
        let truth = |assignment: &Binding| holds(&predicate, &world, &query.known.with(assignment));
        let expected: Vec<_> =
            assignments.iter().filter(|a| truth(a) == Ok(true)).sorted().collect();
        let is_partial = assignments.iter().any(|assignment| truth(assignment).is_err());
        satisfiable += u64::from(!expected.is_empty());
        undefined += u64::from(is_partial);

        let context = format!(
            "seed {seed}: {} with {:?}",
            gherkinz_z::print_term(&predicate, gherkinz_z::Notation::Unicode),
            query.known
        );
        for method in [Method::Sat, Method::Enumeration] {
            let answer = solve(&world, &Query { method, ..query.clone() });
            if answer.completeness == Completeness::Undecided {
                undecided += 1;
                continue;
            }
            let solutions = answer.solutions.iter().sorted().collect_vec();
            assert_eq!(solutions, expected, "{method:?}, {context}");
            assert_eq!(answer.completeness, Completeness::Complete, "{method:?}, {context}");
            assert_eq!(answer.undefined.is_some(), is_partial, "{method:?}, {context}");
        }
    }
    assert!(satisfiable > PREDICATES / 3 && undefined > PREDICATES / 10, "too easy a sample");
    assert!(undecided <= PREDICATES / 500, "{undecided} were undecided");
}
