//! The passes from read plots to named, typed variables.

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_z::{Name, Term, Type, Variable};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::Census;
use super::claim::Mention;
use super::inputs::{self, Inputs};
use super::label::{Key, Label};
use super::lexicon::Lexicon;
use super::names::Namer;
use super::outcome::Outcomes;
use super::plot::{Plot, Turn};
use super::sorts::Sort;
use super::specification::Specification;
use super::types::{self, Types};
use super::typing::{self, Typing};
use super::units::{Scale, Units};
use super::variables::{self, Entry, Operation, Role, Variables};
use super::{beginnings, facts, folding, joins, matching, operations, placing};
use crate::{Assumption, DeclarationKind};

/// All that the whole model settles, ready for any one scenario to be lowered.
pub struct Resolved<'a> {
    pub specification: Option<&'a Specification<'a>>,
    pub lexicon: Lexicon,
    pub census: Census,
    pub variables: Variables,
    pub types: Types,
    /// For each operation.
    pub outcomes: Vec<Option<Outcomes>>,
    /// Each state variable's primed name, and that it does not change.
    pub frames: Vec<(Name, Term)>,
    pub background_constants: FxHashSet<Name>,
    pub assumptions: Vec<Assumption>,
    typing: Typing,
    units: Units,
}

impl<'a> Resolved<'a> {
    /// Infers the variables and operations.
    pub fn infer(plots: &mut [Plot], mut lexicon: Lexicon) -> Self {
        let assumptions = joins::join(plots, &lexicon, &|_| false);
        facts::split(plots, &mut lexicon, &|_, _| None);
        beginnings::start_empty(plots, &lexicon, None);
        let census = Census::take(plots);
        placing::refuse_slips(plots, &census);
        placing::refuse_unconnected(plots, &census);
        let roles = variables::roles(plots, &census, &lexicon);
        folding::fold(plots, &|key| roles.get(&key) == Some(&Role::State), &|_| false);
        let is_input = |key: Key| roles.get(&key) == Some(&Role::Input);
        let namings = operations::name_calls(plots, &lexicon, &|label| {
            is_input(label.key) || is_input(label.as_one().key)
        });
        let mut variables = Variables::default();
        let mut places = FxHashMap::default();
        let mut calls: Vec<Vec<(usize, usize)>> = Vec::new();
        for (at, (plot, namings)) in plots.iter_mut().zip(namings).enumerate() {
            placing::refuse_missing_calls(plot, &namings, &roles);
            for (index, (turn, naming)) in plot.calls.iter_mut().zip(namings).enumerate() {
                turn.operation = *places.entry(naming.label.key).or_insert_with(|| {
                    variables.operations.push(Operation::new(naming.label, naming.tag));
                    calls.push(Vec::new());
                    calls.len() - 1
                });
                calls[turn.operation].push((at, index));
                placing::mark_supplied(turn, &|_| false);
            }
            placing::move_input_conditions(plot, &is_input, &Turn::names);
        }
        placing::place_late_givens(plots);
        let mut typing = Typing::default();
        typing::infer(plots, &mut typing, &lexicon, &census, None);
        inputs::take_actors_for_people(plots, &mut typing);
        let homes = inputs::homes(plots, &typing);
        let mut inputs = Inputs {
            typing: &mut typing,
            lexicon: &lexicon,
            census: &census,
            roles: &roles,
            homes,
        };
        for (operation, calls) in variables.operations.iter_mut().zip(&calls) {
            inputs.fill(operation, calls, plots);
        }
        let ports: FxHashSet<Key> = variables.entries().map(|entry| entry.label.key).collect();
        for noun in &census.nouns {
            let role = match roles[&noun.label.key] {
                Role::Input | Role::Output if ports.contains(&noun.label.key) => continue,
                Role::Constant => Role::Constant,
                Role::State | Role::Input | Role::Output => Role::State,
            };
            variables.add_global(Entry::new(
                noun.label,
                role,
                typing.noun(noun.label, &lexicon),
                noun.first,
            ));
        }
        types::settle(plots, &mut typing);
        let mut namer = Namer::default();
        namer.name_all(&mut variables);
        let mut types = Types::infer(plots, &typing, &variables, &mut namer);
        let outcomes = Outcomes::infer(plots, &mut types, &mut namer);
        let outcomes = variables
            .operations
            .iter()
            .map(|op| outcomes.clone().filter(|_| op.is_refusable))
            .collect();
        let is_from_background = |entry: &&Entry| {
            entry.role == Role::Constant
                && census.get(entry.label.key).is_some_and(|noun| !noun.ways.fixed)
        };
        let background_constants =
            variables.globals.iter().filter(is_from_background).map(|entry| entry.name).collect();
        let units = Units::infer(plots, &typing.sorts, &variables, &[]);
        let frames = Vec::new();
        Self {
            specification: None,
            lexicon,
            census,
            variables,
            types,
            outcomes,
            frames,
            background_constants,
            assumptions,
            typing,
            units,
        }
        .with_frames()
    }

    /// Takes the variables and operations from a specification.
    pub fn adopt(
        plots: &mut [Plot],
        mut lexicon: Lexicon,
        specification: &'a Specification<'a>,
        anywhere: Span,
    ) -> Self {
        let has = |label: Label| specification.exact(label).is_some();
        let assumptions = joins::join(plots, &lexicon, &has);
        facts::split(plots, &mut lexicon, &|noun, fact| {
            (has(noun) != has(fact)).then(|| has(fact))
        });
        beginnings::start_empty(plots, &lexicon, Some(specification));
        specification.adopt(plots);
        placing::inline_constants(plots, &has);
        let mut typing = Typing::default();
        let mut variables = specification.variables_with(&mut typing, anywhere);
        let is_state = |key| variables.global(key).is_some_and(|entry| entry.role == Role::State);

        let is_operation = |verb: Label| {
            variables
                .operations
                .iter()
                .any(|op| op.label.key.as_str().starts_with(verb.key.as_str()))
        };
        folding::fold(plots, &is_state, &is_operation);
        let inputs: FxHashSet<Key> = variables
            .entries()
            .filter(|entry| {
                entry.role == Role::Input && variables.global(entry.label.key).is_none()
            })
            .map(|entry| entry.label.key)
            .collect();
        let namings = operations::name_calls(plots, &lexicon, &|label| inputs.contains(&label.key));
        for (plot, namings) in plots.iter_mut().zip(namings) {
            let story = plot.story;
            let found = plot.calls.iter().zip(&namings).map(|(turn, naming)| {
                let at = story.line_span(turn.line);
                matching::operation(&variables, naming, turn.action.as_ref(), at)
                    .map_err(|error| (turn.line, error))
            });
            let (found, errors): (Vec<usize>, Vec<_>) = found.partition_result();
            if !errors.is_empty() {
                plot.calls.clear();
                plot.errors.extend(errors);
            }
            for (turn, operation) in plot.calls.iter_mut().zip(found) {
                turn.operation = operation;
                variables.operations[operation].is_refusable |= turn.is_refused();
                placing::mark_supplied(turn, &|key| {
                    variables.operations[operation]
                        .inputs
                        .iter()
                        .any(|input| input.label.key == key)
                });
            }
            let takes = |turn: &Turn, key| {
                variables.operations[turn.operation]
                    .inputs
                    .iter()
                    .any(|input| input.label.key == key)
            };
            placing::move_input_conditions(plot, &|key| inputs.contains(&key), &takes);
        }
        placing::place_late_givens(plots);
        let census = Census::take(plots);
        typing::infer(plots, &mut typing, &lexicon, &census, Some(&variables));
        let types = Types::given(&specification.machine.types);
        plots
            .iter_mut()
            .for_each(|plot| matching::bind_arguments(plot, &variables, &mut typing, &types));
        let units = Units::infer(plots, &typing.sorts, &variables, specification.units);
        // The specification has its own types. Only the ranges of inputs add to them.
        for plot in
            plots.iter_mut().filter(|plot| plot.story.declares == Some(DeclarationKind::Types))
        {
            let is_known = |noun: &Mention| variables.find(*noun, None).is_some();
            plot.given.retain(|claim| {
                let nouns = claim.expr.mentions();
                nouns.iter().all(is_known)
                    && nouns.iter().any(|noun| inputs.contains(&noun.label.key))
            });
        }
        let outcomes = specification
            .machine
            .operations
            .iter()
            .map(|op| Outcomes::among(&op.outputs, &types))
            .collect();
        let (frames, background_constants) = Default::default();
        Self {
            specification: Some(specification),
            lexicon,
            census,
            variables,
            types,
            outcomes,
            frames,
            background_constants,
            assumptions,
            typing,
            units,
        }
        .with_frames()
    }

    fn with_frames(mut self) -> Self {
        let state = self
            .variables
            .globals
            .iter()
            .filter(|entry| entry.role == Role::State)
            .map(|entry| self.variable(entry));
        self.frames = state
            .map(|before| {
                (before.name.primed(), Term::equal(before.primed().term(), before.term()))
            })
            .collect();
        self
    }

    pub fn ty(&self, sort: Sort) -> Type {
        self.types.of(sort, &self.typing.sorts)
    }

    pub fn scale(&self, sort: Sort) -> Scale {
        self.units.of(sort, &self.typing.sorts)
    }

    pub fn variable(&self, entry: &Entry) -> Variable {
        Variable { name: entry.name, ty: self.ty(entry.sort) }
    }

    pub fn outcome_of(&self, operation: usize) -> Option<&Outcomes> {
        self.outcomes[operation].as_ref()
    }

    /// Whether a quantified variable of this name would hide something.
    pub fn is_taken(&self, name: Name) -> bool {
        self.variables.globals.iter().any(|entry| entry.name == name)
            || self
                .types
                .definitions
                .iter()
                .flat_map(|ty| &ty.branches)
                .any(|branch| branch.name == name)
    }

    pub fn unknown_noun(&self, label: Label, operation: Option<usize>, at: Span) -> Diagnostic {
        matching::unknown_noun(&self.variables, label, operation, at)
    }
}
