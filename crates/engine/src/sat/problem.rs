//! A query as a circuit, and the search for small solutions of it.

use gherkinz_z::{Name, Term};
use itertools::Itertools;

use super::cadical::{Outcome, Solver};
use super::circuit::{Bit, Circuit, Encoded, Model, TooLarge};
use super::definitions::in_order;
use super::encode::{Encoder, Unknown};
use super::facts::Facts;
use super::limits::Limits;
use super::symbol::Symbol;
use super::symmetry::Symmetry;
use crate::{Binding, Query, Value, World};

/// Making a solution smaller may pass over the circuit's gates this many times in all.
const SHRINKING_WORK: usize = 4_000_000;
/// … and may meet this many conflicts for any one bit.
const SHRINKING_CONFLICTS: u32 = 100;

/// Trying small values first can lead into a hard counting problem, so it gets only this many
/// conflicts for a solution.
const SMALL_FIRST_CONFLICTS: u32 = 300;

#[derive(Clone, Copy)]
pub enum Goal {
    AllHold,
    /// Evaluation from the left meets a conjunct that is undefined.
    Undefined,
}

pub struct Problem {
    circuit: Circuit,
    unknowns: Vec<(Name, Symbol)>,
    preferences: Vec<Bit>,
    required: Vec<Bit>,
    /// Started when first needed.
    solver: Option<Solver>,
    tries_small_first: bool,
    /// Whether the limits left out some values of an unknown.
    pub is_cut_short: bool,
    /// Whether they left out collections of a size that the query asks for, so that finding no
    /// solution would say nothing.
    pub is_cramped: bool,
}

impl Problem {
    /// Only values that satisfy `facts` need be searched.
    pub fn new(world: &World, query: &Query, facts: &[Term], goal: Goal) -> Encoded<Problem> {
        let limits = Limits::new(world, &query.conjuncts, &query.known);
        let mut encoder = Encoder::new(world, &limits);
        let known = constants_for(world, query).into_iter().chain(query.known.iter());
        encoder.globals.extend(known.map(|(name, value)| (name, Symbol::constant(value))));
        let mut all = Unknown::default();
        let goal = match declare(&mut encoder, Symmetry::new(world, query), query, facts, &mut all)?
        {
            true => encode_goal(&mut encoder, &query.conjuncts, goal)?,
            false => Bit::FALSE,
        };
        let Encoder { circuit, mut globals, .. } = encoder;
        let symbol = |name| Some((name, globals.remove(&name)?));
        let unknowns =
            query.unknowns.iter().map(|unknown| unknown.name).filter_map(symbol).collect();
        let mut preferences = [all.signs, all.preferences].concat();
        preferences.retain(|bit| *bit != Bit::TRUE);
        Ok(Problem {
            circuit,
            unknowns,
            preferences,
            required: [all.demands, vec![goal]].concat(),
            solver: None,
            tries_small_first: true,
            is_cut_short: all.is_cut_short,
            is_cramped: all.is_cut_short && all.is_cramped,
        })
    }

    /// The smallest solution not yet given, as far as a little extra search can tell.
    pub fn next(&mut self, conflicts: u32) -> Encoded<Option<Binding>> {
        if self.required.contains(&Bit::FALSE) {
            return Ok(None);
        }
        let solver = self.solver.get_or_insert_with(|| {
            let preferred = if self.tries_small_first { &self.preferences[..] } else { &[] };
            let mut solver = Solver::new(&self.circuit, preferred);
            self.required.iter().for_each(|bit| solver.require(&self.circuit, *bit));
            solver
        });
        let left = conflicts.saturating_sub(solver.conflicts());
        let allowed = if self.tries_small_first { left.min(SMALL_FIRST_CONFLICTS) } else { left };
        let model = match solver.solve(&self.circuit, &[], allowed) {
            Outcome::Satisfied(model) => shrink(solver, &self.circuit, &self.preferences, model),
            Outcome::Unsatisfiable => return Ok(None),
            Outcome::OutOfBudget if allowed == left => return Err(TooLarge),
            Outcome::OutOfBudget => {
                (self.solver, self.tries_small_first) = (None, false);
                return self.next(conflicts);
            }
        };
        let value = |(name, symbol): &(Name, Symbol)| Some((*name, symbol.value(&model)?));
        self.unknowns.iter().map(value).collect::<Option<_>>().map(Some).ok_or(TooLarge)
    }

    pub fn exclude(&mut self, solution: &Binding) -> Encoded<()> {
        let mut same = Vec::new();
        for (name, symbol) in &self.unknowns {
            let value = Symbol::constant(solution.get(*name).ok_or(TooLarge)?);
            same.push(self.circuit.equal(symbol, &value)?);
        }
        let repeated = self.circuit.all(same);
        self.required.push(!repeated);
        if let Some(solver) = &mut self.solver {
            solver.require(&self.circuit, !repeated);
        }
        Ok(())
    }
}

/// The constants, or only those that the query may need if that is quicker to tell.
fn constants_for<'w>(world: &'w World, query: &Query) -> Vec<(Name, &'w Value)> {
    if world.constants.iter().size_hint().0 <= query.conjuncts.iter().map(Term::size).sum() {
        return world.constants.iter().collect();
    }
    let branches = world.types.iter().flat_map(|ty| &ty.branches);
    let terms = query.conjuncts.iter().chain(branches.filter_map(|it| it.argument.as_ref()));
    let names = terms.flat_map(Term::free_names).unique();
    names.filter_map(|name| Some((name, world.constants.get(name)?))).collect()
}

/// Gives each unknown its symbol, and says whether each can have a value.
fn declare(
    encoder: &mut Encoder,
    mut symmetry: Symmetry,
    query: &Query,
    facts: &[Term],
    all: &mut Unknown,
) -> Encoded<bool> {
    let facts: Vec<Term> = facts.iter().flat_map(Term::conjuncts).collect();
    for unknown in &query.unknowns {
        encoder.globals.remove(&unknown.name);
    }
    let known = |term: &Term| encoder.known_shape(term);
    let shapes = Facts::new(&facts, &known);
    let order: Vec<_> = (in_order(&query.unknowns, &facts).into_iter())
        .map(|(variable, definition)| (variable, definition, shapes.shape(&variable.term())))
        .collect();
    for (variable, definition, shape) in order {
        let symbol = match definition {
            // Where the definition is undefined, so is the conjunct that it came from.
            Some(definition) => Some(encoder.isolated(|encoder| encoder.value(&definition))?.0),
            None => match symmetry.enough_for(&variable.ty) {
                Some(atoms) => encoder.fresh_choice(&variable.ty, atoms.into_iter(), all)?,
                None => encoder.fresh(&shape, &variable.ty, all)?,
            },
        };
        let Some(symbol) = symbol else {
            all.is_cut_short = false;
            return Ok(false);
        };
        encoder.globals.insert(variable.name, symbol);
    }
    Ok(true)
}

fn encode_goal(encoder: &mut Encoder, conjuncts: &[Term], goal: Goal) -> Encoded<Bit> {
    let all = Term::and(conjuncts.iter().cloned());
    let (holds, fault) = encoder.isolated(|encoder| encoder.predicate(&all))?;
    Ok(match goal {
        Goal::AllHold => encoder.circuit.and(holds, !fault),
        Goal::Undefined => fault,
    })
}

/// Grants each preference in turn, if those already granted allow it.
fn shrink(solver: &mut Solver, circuit: &Circuit, preferences: &[Bit], mut model: Model) -> Model {
    let mut attempts = SHRINKING_WORK / circuit.gates().len().max(1_000);
    let mut settled = Vec::new();
    for preference in preferences {
        if !model.holds(*preference) {
            let Some(left) = attempts.checked_sub(1) else { break };
            attempts = left;
            settled.push(*preference);
            if let Outcome::Satisfied(smaller) =
                solver.solve(circuit, &settled, SHRINKING_CONFLICTS)
            {
                model = smaller;
            }
            settled.pop();
        }
        settled.push(preference.negated_if(!model.holds(*preference)));
    }
    model
}
