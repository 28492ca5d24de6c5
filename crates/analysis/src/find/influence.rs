//! The operations that can bring a goal nearer. A shortest run to it calls no other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gherkinz_z::{Machine, Name, Operation, Role, Schema, Term};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Goal;

pub struct Influence<'m> {
    operations: &'m [Operation],
    /// For each state variable, the places of the operations that can change it.
    changers: FxHashMap<Name, Vec<usize>>,
    /// The variables of each predicate of the state. One's value can rule out a change to another.
    rules: Vec<Vec<Name>>,
    rules_of: FxHashMap<Name, Vec<usize>>,
}

impl<'m> Influence<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        let state =
            machine.state.variables.iter().map(|it| (it.name, it.name.primed())).collect_vec();
        let mut changers: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
        for (at, operation) in machine.operations.iter().enumerate() {
            let framed = operation.cases.iter().map(Schema::framed).collect_vec();
            let changed =
                state.iter().filter(|(_, after)| framed.iter().any(|it| !it.contains(after)));
            changed.for_each(|(name, _)| changers.entry(*name).or_default().push(at));
        }
        let rules =
            machine.state.terms().map(|rule| Vec::from_iter(rule.free_names())).collect_vec();
        let mut rules_of: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
        for (at, names) in rules.iter().enumerate() {
            names.iter().for_each(|name| rules_of.entry(*name).or_default().push(at));
        }
        Self { operations: &machine.operations, changers, rules, rules_of }
    }

    /// Those that can change what the goal depends on, or what such an operation depends on, in
    /// the machine's order. If they are over `most`, the nearest, with some for each variable.
    pub fn helpful(&self, goal: Goal, most: usize) -> Vec<&'m Operation> {
        let mut names = match goal {
            Goal::State(condition) => Vec::from_iter(condition.free_names()),
            Goal::Step(last, condition) => {
                last.iter().flat_map(depends_on).chain(condition.free_names()).collect()
            }
        };
        let (mut seen, mut seen_rules, mut chosen) =
            <(FxHashSet<_>, FxHashSet<_>, FxHashSet<_>)>::default();
        // A variable's next changer is one further away, and so is what a changer depends on.
        let (mut waiting, mut distance) = (BinaryHeap::new(), 0);
        while chosen.len() < most {
            while let Some(name) = names.pop() {
                let name = name.unprimed().unwrap_or(name);
                if seen.insert(name) {
                    let rules = self.rules_of.get(&name).into_iter().flatten();
                    names.extend(
                        rules.filter(|at| seen_rules.insert(**at)).flat_map(|at| &self.rules[*at]),
                    );
                    waiting
                        .extend(self.changers.get(&name).map(|all| Reverse((distance, &all[..]))));
                }
            }
            let Some(Reverse((nearest, changers))) = waiting.pop() else { break };
            distance = nearest + 1;
            if let [at, later @ ..] = changers {
                waiting.push(Reverse((distance, later)));
                if chosen.insert(*at) {
                    names = depends_on(&self.operations[*at]);
                }
            }
        }
        chosen.into_iter().sorted().map(|at| &self.operations[at]).collect()
    }
}

fn depends_on(operation: &Operation) -> Vec<Name> {
    let conjuncts = operation.cases.iter().flat_map(|case| &case.conjuncts);
    let own = conjuncts.filter(|it| it.role != Role::State && it.term.as_frame().is_none());
    own.map(|it| &it.term).flat_map(Term::free_names).collect()
}
