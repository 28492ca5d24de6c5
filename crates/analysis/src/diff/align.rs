//! Both versions in one set of names and types.

use std::collections::BTreeSet;

use gherkinz_engine::{
    Binding, Bounds, Completeness, Count, MOST_COUNTED, World, evaluate, given_sets,
};
use gherkinz_z::{Conjunct, Machine, Name, Operation, Role, Schema, Term, Type, Variable};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::action::{Action, is_same};
use super::settle::{Settled, settle};
use super::slot::{Slot, slots};
use super::types::Types;
use super::{Side, Version};
use crate::check::refusal;

pub struct Aligned {
    pub settled: [Settled; 2],
    pub types: Types,
    pub world: World,
    pub state: [Vec<Slot>; 2],
    /// Each operation of either version, with its counterpart.
    pub actions: Vec<[Option<Action>; 2]>,
}

impl Aligned {
    pub fn new(versions: &[Version; 2]) -> Self {
        let settled = versions.map(|version| settle(version.machine, version.bounds));
        let types = Types::new(settled.each_ref().map(|it| &it.machine));
        let world = World { types: types.merged.clone(), ..World::default() };
        let mut aligned =
            Self { settled, types, world, state: Default::default(), actions: Vec::new() };

        // A state variable counts as renamed only if it also starts the same.
        for renames in [true, false] {
            let variables = aligned.settled.each_ref().map(|it| &it.machine.state.variables[..]);
            let unit = |side: Side, name| Some(versions[side].wording?.unit(name, None));
            aligned.state = slots(variables, &aligned.types, unit, renames);
            if aligned.renamed_start_alike() {
                break;
            }
        }
        aligned.actions = aligned.pair_operations(versions);
        aligned.world.bounds = aligned.bounds(versions);
        aligned
    }

    pub fn machine(&self, side: Side) -> &Machine {
        &self.settled[side].machine
    }

    /// The state variables that the other version does not have.
    pub fn hidden(&self, side: Side) -> impl Iterator<Item = &Slot> {
        self.state[side].iter().filter(|slot| slot.partner.is_none())
    }

    pub fn variables(&self, side: Side) -> Vec<Variable> {
        self.state[side].iter().flat_map(Slot::variables).collect()
    }

    pub fn after(&self, side: Side) -> Vec<Slot> {
        self.state[side].iter().map(Slot::primed).collect()
    }

    pub fn state_schema(&self, side: Side) -> Schema {
        self.schema(side, &self.machine(side).state, &self.state[side])
    }

    pub fn init(&self, side: Side) -> Schema {
        self.schema(side, &self.machine(side).init, &self.state[side])
    }

    /// The conjuncts of properties over the states before and after.
    pub fn terms<'s>(
        &self,
        side: Side,
        schemas: impl IntoIterator<Item = &'s Schema>,
    ) -> Vec<Term> {
        let slots = [self.state[side].clone(), self.after(side)].concat();
        let terms = schemas.into_iter().flat_map(|schema| &schema.conjuncts).map(|it| &it.term);
        terms.map(self.translator(side, &slots)).collect()
    }

    /// The values of a version's variables, under its own names and numbering.
    pub fn restore(&self, side: Side, slots: &[Slot], values: &Binding) -> Binding {
        let value = |slot: &Slot| {
            let value = self.types.restore(side, values.get(slot.local.name)?, &slot.own.ty)?;
            Some((slot.own.name, value))
        };
        slots.iter().filter_map(value).collect()
    }

    pub fn own_worlds(&self) -> [World; 2] {
        Side::BOTH.map(|side| {
            let sets = self.types.of(side).iter().filter(|(ty, _)| ty.is_given());
            let sizes = sets.map(|(ty, name)| (ty.name, self.world.bounds.size(*name))).collect();
            let bounds = Bounds { sizes, ..self.world.bounds.clone() };
            World { bounds, ..self.settled[side].world.clone() }
        })
    }

    /// Whether the terms count a collection further than a search with this end could fill it.
    pub fn is_cramped(&self, terms: &[Term], searched: Completeness) -> bool {
        self.counts(terms).any(|(collection, number)| {
            let sets = self.counted_sets(&collection);
            number > MOST_COUNTED
                && (searched != Completeness::Complete && sets.is_empty()
                    || sets.iter().any(|set| self.world.bounds.size(*set) <= number))
        })
    }

    fn counts(&self, terms: &[Term]) -> impl Iterator<Item = (Type, u32)> {
        Count::within(terms.iter()).into_iter().filter_map(|count| {
            let number =
                evaluate(&count.number, &self.world, &Binding::default()).ok()?.as_int()?;
            Some((count.collection, u32::try_from(number.max(0)).unwrap_or(u32::MAX)))
        })
    }

    /// A sequence may repeat its members, so its length needs no larger set.
    fn counted_sets(&self, collection: &Type) -> Vec<Name> {
        match collection.sides() {
            Some((Type::Int, _)) => Vec::new(),
            _ => given_sets(collection, &self.world).into_iter().collect(),
        }
    }

    /// The larger of each bound, with room to pass each number that a size is compared with.
    fn bounds(&self, versions: &[Version; 2]) -> Bounds {
        let mut bounds = versions[Side::New].bounds.clone();
        bounds.sizes.clear();
        let mut grow = |set, size: u32| {
            let known = bounds.sizes.entry(set).or_default();
            *known = size.max(*known);
        };
        for side in Side::BOTH {
            for (ty, name) in self.types.of(side).iter().filter(|(ty, _)| ty.is_given()) {
                grow(*name, versions[side].bounds.size(ty.name));
            }
            let Machine { init, invariant, always, operations, .. } = self.machine(side);
            let cases = operations.iter().flat_map(|operation| &operation.cases);
            let terms = self.terms(side, cases.chain([init]).chain(invariant).chain(always));
            for (collection, number) in self.counts(&terms).filter(|it| it.1 <= MOST_COUNTED) {
                self.counted_sets(&collection).into_iter().for_each(|set| grow(set, number + 1));
            }
        }
        bounds
    }

    fn renamed_start_alike(&self) -> bool {
        let [old, new] = Side::BOTH.map(|side| {
            let is_renamed = |slot: &&Slot| slot.partner.is_some_and(|it| it != slot.own.name);
            let names = self.state[side].iter().filter(is_renamed).map(|slot| slot.local.name);
            let names: FxHashSet<Name> = names.collect();
            let start = self.init(side).conjuncts.into_iter().filter(|it| it.role != Role::State);
            let about = start.map(|it| it.term).filter(|it| it.mentions(&|it| names.contains(&it)));
            about.collect::<BTreeSet<_>>()
        });
        old == new
    }

    /// Turns a version's terms over these slots into those of the comparison.
    fn translator(&self, side: Side, slots: &[Slot]) -> impl Fn(&Term) -> Term + use<'_> {
        let names = slots.iter().map(|slot| (slot.own.name, slot.local.name));
        let renamed: FxHashMap<Name, Name> = names.filter(|(own, local)| own != local).collect();
        move |own| {
            let term = self.types.term(side, own);
            match term.mentions(&|name| renamed.contains_key(&name)) {
                true => term.rename(&|name| renamed.get(&name).copied()),
                false => term,
            }
        }
    }

    /// `slots` are all the schema's variables.
    fn schema(&self, side: Side, own: &Schema, slots: &[Slot]) -> Schema {
        let limits = slots.iter().filter_map(|slot| self.types.limit(side, &slot.local));
        let translate = self.translator(side, slots);
        let translated = |it: &Conjunct| Conjunct { term: translate(&it.term), ..*it };
        let conjuncts = (limits.map(conjunct).chain(own.conjuncts.iter().map(translated)))
            .chain(slots.iter().filter_map(Slot::link).map(conjunct));
        let variables = slots.iter().flat_map(Slot::variables).collect();
        Schema { variables, conjuncts: conjuncts.collect(), ..*own }
    }

    fn pair_operations(&self, versions: &[Version; 2]) -> Vec<[Option<Action>; 2]> {
        let [old, new] = Side::BOTH.map(|side| self.machine(side));
        let mut gone =
            old.operations.iter().filter(|it| new.operation(it.name).is_none()).collect_vec();
        let mut pairs = Vec::new();
        for operation in &new.operations {
            let pair = |old| self.pair([old, Some(operation)], versions);
            let earlier = old.operation(operation.name).or_else(|| {
                let at = gone.iter().position(|old| is_same(&pair(Some(old))))?;
                Some(gone.remove(at))
            });
            pairs.push(pair(earlier));
        }
        pairs.extend(gone.into_iter().map(|old| self.pair([Some(old), None], versions)));
        pairs
    }

    fn pair(&self, own: [Option<&Operation>; 2], versions: &[Version; 2]) -> [Option<Action>; 2] {
        let unit = |side: Side, name| {
            Some(versions[side].wording?.unit(name, own[side].map(|it| it.name)))
        };
        let [inputs, outputs] = [own.map(|it| Some(&it?.inputs)), own.map(|it| Some(&it?.outputs))]
            .map(|lists| lists.map(|list| list.map_or(&[][..], Vec::as_slice)))
            .map(|lists| slots(lists, &self.types, unit, true));
        let actions = Side::BOTH.map(|side| {
            let (own, inputs, outputs) = (own[side]?, inputs[side].clone(), outputs[side].clone());
            let all = [&self.state[side][..], &self.after(side), &inputs, &outputs].concat();
            let operation = Operation {
                inputs: inputs.iter().flat_map(Slot::variables).collect(),
                outputs: outputs.iter().flat_map(Slot::variables).collect(),
                cases: own.cases.iter().map(|case| self.schema(side, case, &all)).collect(),
                ..*own
            };
            let mut refusals = own.cases.iter().map(|case| refusal(self.machine(side), own, case));
            let refused = refusals.find(|term| term.as_op().is_some());
            let refused =
                refused.map_or(Term::bool(false), |term| self.translator(side, &all)(&term));
            let widened = operation.clone();
            let (narrow, table) = Default::default();
            Some(Action { inputs, outputs, operation, widened, narrow, refused, table })
        });
        match actions {
            [Some(old), Some(new)] => {
                let guesses = [(&old, Side::Old), (&new, Side::New)]
                    .map(|(action, side)| action.guesses(versions[side].is_inferred));
                [Some(old.widen(&guesses, Side::Old)), Some(new.widen(&guesses, Side::New))]
            }
            lone => lone,
        }
    }
}

/// A conjunct that the comparison adds.
pub fn conjunct(term: Term) -> Conjunct {
    Conjunct::new(term, Role::Written, Name::new(""))
}
