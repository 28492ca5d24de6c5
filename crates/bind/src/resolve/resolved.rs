//! The passes from read plots to named, typed variables.

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_z::{Name, Op, Term, Type, Variable};
use rustc_hash::FxHashMap;

use super::census::Census;
use super::claim::Time;
use super::inputs::Inputs;
use super::label::{Key, Label};
use super::lexicon::Lexicon;
use super::names::Namer;
use super::outcome::Outcomes;
use super::plot::{Claim, Plot, Turn};
use super::sorts::Sort;
use super::specification::Specification;
use super::types::{self, Types};
use super::typing::{self, Typing};
use super::units::{Scale, Units};
use super::variables::{self, Entry, Operation, Role, Variables};
use super::{beginnings, facts, folding, joins, matching, operations, placing, strays};
use crate::Assumption;

/// All that the whole model settles, ready for any one scenario to be lowered.
pub struct Resolved<'a> {
    pub specification: Option<&'a Specification<'a>>,
    pub lexicon: Lexicon,
    pub census: Census,
    pub variables: Variables,
    pub types: Types,
    /// For each operation.
    pub outcomes: Vec<Option<Outcomes>>,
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
        strays::refuse_slips(plots, &census);
        strays::refuse_unconnected(plots, &census);
        let roles = variables::roles(plots, &census, &lexicon);
        folding::fold(plots, &|key| roles.get(&key) == Some(&Role::State), &|_| false);
        let mut variables = Variables::default();
        let calls = group_calls(plots, &lexicon, &roles, &mut variables.operations);
        placing::place_late_givens(plots);

        let mut typing = Typing::default();
        typing::infer(plots, &mut typing, &lexicon, &census, None);
        let mut inputs = Inputs::new(plots, &mut typing, &lexicon, &census, &roles);
        for (operation, calls) in variables.operations.iter_mut().zip(&calls) {
            inputs.fill(operation, calls, plots);
        }
        variables.add_globals(&census, &roles, |label| typing.noun(label, &lexicon));
        types::settle(plots, &mut typing);
        let units = Units::infer(plots, &typing.sorts, &variables, &[]);

        let mut namer = Namer::default();
        namer.name_all(&mut variables);
        let mut types = Types::infer(plots, &typing, &variables, &mut namer);
        let shared = Outcomes::infer(plots, &mut types, &mut namer);
        let outcomes = variables
            .operations
            .iter()
            .map(|operation| shared.clone().filter(|_| operation.is_refusable))
            .collect();
        let specification = None;
        Self {
            specification,
            lexicon,
            census,
            variables,
            types,
            outcomes,
            assumptions,
            typing,
            units,
        }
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
        matching::match_calls(plots, &lexicon, &mut variables);
        placing::place_late_givens(plots);

        let census = Census::take(plots);
        typing::infer(plots, &mut typing, &lexicon, &census, Some(&variables));
        let types = Types::given(&specification.machine.types);
        for plot in plots.iter_mut() {
            matching::bind_arguments(plot, &variables, &mut typing, &types);
        }
        let units = Units::infer(plots, &typing.sorts, &variables, specification.units);
        matching::keep_ranges_of_inputs(plots, &variables);
        let outcomes = Outcomes::of_each(&specification.machine.operations, &types);
        let specification = Some(specification);
        Self {
            specification,
            lexicon,
            census,
            variables,
            types,
            outcomes,
            assumptions,
            typing,
            units,
        }
    }

    /// The constant that a Background's claim gives its value, if it gives one.
    pub fn constant_set_by(&self, claim: &Claim) -> Option<Name> {
        let key = claim.expr.as_equation()?.0.as_noun()?.label.key;
        let is_inferred = self.specification.is_none() && !self.census.get(key)?.ways.fixed;
        self.variables
            .global(key)
            .filter(|entry| is_inferred && entry.role == Role::Constant)
            .map(|entry| entry.name)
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

    pub fn term<'e>(&self, entry: &'e Entry, time: Time) -> &'e Term {
        let [before, after] = entry.terms.get_or_init(|| {
            let variable = self.variable(entry);
            [variable.term(), variable.primed().term()]
        });
        if entry.role == Role::State && time == Time::After { after } else { before }
    }

    /// That no state variable changes.
    pub fn frame(&self) -> Term {
        let state = self.variables.globals.iter().filter(|entry| entry.role == Role::State);
        let sides = |entry| [Time::After, Time::Before].map(|time| self.term(entry, time).clone());
        Term::and(state.map(|entry| Term::op(Op::Eq, sides(entry))))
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

/// Makes an operation of each name that calls are given. For each, gives its calls by plot and
/// place.
fn group_calls(
    plots: &mut [Plot],
    lexicon: &Lexicon,
    roles: &FxHashMap<Key, Role>,
    operations: &mut Vec<Operation>,
) -> Vec<Vec<(usize, usize)>> {
    let is_input = |key: Key| roles.get(&key) == Some(&Role::Input);
    let namings = operations::name_calls(plots, lexicon, &|label| {
        is_input(label.key) || is_input(label.as_one().key)
    });
    let mut places = FxHashMap::default();
    let mut calls: Vec<Vec<(usize, usize)>> = Vec::new();
    for (at, (plot, namings)) in plots.iter_mut().zip(namings).enumerate() {
        strays::refuse_missing_calls(plot, &namings, roles);
        for (index, (turn, naming)) in plot.calls.iter_mut().zip(namings).enumerate() {
            turn.operation = *places.entry(naming.label.key).or_insert_with(|| {
                operations.push(Operation::new(naming.label, naming.tag));
                calls.push(Vec::new());
                calls.len() - 1
            });
            calls[turn.operation].push((at, index));
            placing::mark_supplied(turn, &|_| false);
        }
        placing::move_input_conditions(plot, &is_input, &Turn::names);
    }
    calls
}
