//! What every script on one machine shares: its variables, its rules and its operations' plans.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use gherkinz_z::{Conjunct, Machine, Name, Operation, Term, Variable};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::plan::Plan;
use crate::{World, given_sets};

pub(super) struct Layout<'a> {
    /// Has values for only those constants that are the same for every script.
    pub world: World,
    /// The state variables, and the constants that have no value.
    pub free: FxHashMap<Name, &'a Variable>,
    /// Each state variable after its primed name.
    pub state: Vec<(Name, &'a Variable)>,
    /// The same, to look up.
    pub before: FxHashMap<Name, &'a Variable>,
    /// What holds of the free variables at any start: axioms, then the state's predicates.
    pub rules: Vec<&'a Conjunct>,
    rules_of: FxHashMap<Name, Vec<usize>>,
    plans: FxHashMap<Name, (&'a Operation, OnceLock<Plan>)>,
}

impl<'a> Layout<'a> {
    pub fn new(machine: &'a Machine, world: &World) -> Self {
        let world = with_settled_constants(machine, world);
        let state = &machine.state.variables;
        let open = machine.constants.variables.iter();
        let open = open.filter(|constant| world.constants.get(constant.name).is_none());
        let free: FxHashMap<_, _> = open.chain(state).map(|v| (v.name, v)).collect();
        let rules: Vec<_> =
            machine.constants.conjuncts.iter().chain(&machine.state.conjuncts).collect();
        let mut rules_of: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
        for (at, rule) in rules.iter().enumerate() {
            for name in rule.term.free_names().into_iter().filter(|name| free.contains_key(name)) {
                rules_of.entry(name).or_default().push(at);
            }
        }
        let state: Vec<_> =
            state.iter().map(|variable| (variable.name.primed(), variable)).collect();
        let before = state.iter().copied().collect();
        let plans = machine.operations.iter().map(|op| (op.name, (op, OnceLock::new()))).collect();
        Self { world, free, state, before, rules, rules_of, plans }
    }

    pub fn plan(&self, operation: Name) -> Option<&Plan> {
        let (operation, plan) = self.plans.get(&operation)?;
        Some(plan.get_or_init(|| Plan::new(operation, self)))
    }

    pub fn operation(&self, name: Name) -> Option<&'a Operation> {
        Some(self.plans.get(&name)?.0)
    }

    /// The places in `rules` of those that mention any of the names.
    pub fn rules_about(
        &self,
        names: impl IntoIterator<Item = Name>,
    ) -> impl Iterator<Item = usize> {
        let places = names.into_iter().filter_map(|name| self.rules_of.get(&name)).flatten();
        places.copied().sorted_unstable().dedup()
    }

    /// The primed name, if the term is `x' = x` for a state variable.
    pub fn framed_by(&self, term: &Term) -> Option<Name> {
        term.equation_sides().find_map(|(after, before)| {
            let after = after.as_var()?;
            (self.before.get(&after)?.name == before.as_var()?).then_some(after)
        })
    }
}

/// The variable and the expression, if the term is an equation for a variable that is `wanted`
/// and whose other side mentions none.
pub(super) fn equation<'t>(
    term: &'t Term,
    wanted: &dyn Fn(Name) -> bool,
) -> Option<(Name, &'t Term)> {
    term.equation_sides().find_map(|(variable, expression)| {
        let name = variable.as_var().filter(|name| wanted(*name))?;
        (!expression.mentions(wanted)).then_some((name, expression))
    })
}

/// Adds the constants that an equation defines. Drops those built from a given set, whose size
/// and individuals differ from script to script.
fn with_settled_constants(machine: &Machine, world: &World) -> World {
    let constants = &machine.constants.variables;
    let steady: BTreeSet<Name> =
        constants.iter().filter(|c| given_sets(&c.ty, world).is_empty()).map(|c| c.name).collect();
    let mut settled = world.clone();
    settled.constants = world.constants.renamed(|name| steady.contains(&name).then_some(name));
    settled.define_constants(machine, |name| steady.contains(&name));
    settled
}
