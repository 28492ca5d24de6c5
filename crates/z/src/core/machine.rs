use gherkinz_diagnostic::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Name, Term, TypeDefinition, Variable};

/// A specification as a state machine. Every analysis works on this.
#[derive(Debug, Clone)]
pub struct Machine {
    pub types: Vec<TypeDefinition>,
    /// The variables of all `axdef` boxes, and every global predicate.
    pub constants: Schema,
    pub state: Schema,
    /// Over the unprimed state, whichever style the file uses. Includes the state's predicate.
    pub init: Schema,
    pub operations: Vec<Operation>,
    /// Must hold in every reachable state. Has only its own conjuncts, as have those below.
    pub invariant: Option<Schema>,
    /// A state that fails it is not explored further.
    pub scope: Option<Schema>,
    /// Abbreviations named `Always…`: each must hold of the states before and after every step.
    pub always: Vec<Schema>,
    /// Schemas named `Reachable…`: each must hold in some reachable state.
    pub reachable: Vec<Schema>,
}

/// The disjunction of its cases.
#[derive(Debug, Clone)]
pub struct Operation {
    pub name: Name,
    /// Those ending in `?`, and any other variable that is neither state nor output.
    pub inputs: Vec<Variable>,
    pub outputs: Vec<Variable>,
    /// Each has all of the operation's variables: state, primed state, inputs and outputs.
    pub cases: Vec<Schema>,
    pub span: Option<Span>,
}

/// A schema in normal form: variables with bare types, and everything else in conjuncts.
#[derive(Debug, Clone)]
pub struct Schema {
    pub name: Name,
    /// In the order of declaration.
    pub variables: Vec<Variable>,
    /// In the order written, with an included schema's at the place where it is included.
    pub conjuncts: Vec<Conjunct>,
    pub span: Option<Span>,
}

#[derive(Debug, Clone)]
pub struct Conjunct {
    pub term: Term,
    pub role: Role,
    /// The schema in whose text it stands.
    pub schema: Name,
    pub span: Option<Span>,
    pub origin: Option<OriginId>,
}

/// Why a conjunct is part of a schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `x ∈ S`, from the declaration `x : S` of an input, output or constant.
    Declared,
    /// A declaration or predicate of the state schema, primed or not.
    State,
    /// `x' = x`, from `Ξ`.
    Frame,
    Written,
}

/// Lets a draft find out where a predicate came from. Means nothing to this crate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OriginId(pub u32);

impl Machine {
    pub fn operation(&self, name: Name) -> Option<&Operation> {
        self.operations.iter().find(|operation| operation.name == name)
    }

    /// The names of the given sets, in the order of definition.
    pub fn given_sets(&self) -> impl Iterator<Item = Name> {
        self.types.iter().filter(|ty| ty.is_given()).map(|ty| ty.name)
    }

    /// The state variables, and then the same primed.
    pub fn both_states(&self) -> Vec<Variable> {
        let state = self.state.variables.iter();
        state.clone().cloned().chain(state.map(Variable::primed)).collect()
    }

    /// Turns a predicate about the state into the same about the state after a step.
    pub fn priming(&self) -> impl Fn(&Term) -> Term + use<> {
        let state = self.state.variables.iter();
        let primes: FxHashMap<Name, Name> = state.map(|it| (it.name, it.name.primed())).collect();
        move |term| term.rename(&|name| primes.get(&name).copied())
    }

    /// Every schema in it, the operations' cases included.
    fn schemas_mut(&mut self) -> impl Iterator<Item = &mut Schema> {
        let Self {
            types: _,
            constants,
            state,
            init,
            operations,
            invariant,
            scope,
            always,
            reachable,
        } = self;
        let cases = operations.iter_mut().flat_map(|operation| &mut operation.cases);
        let properties = invariant.iter_mut().chain(scope).chain(always).chain(reachable);
        [constants, state, init].into_iter().chain(cases).chain(properties)
    }

    /// Changes every predicate, and the set that each constructor takes its argument from.
    pub fn change_terms(&mut self, mut change: impl FnMut(&mut Term)) {
        let branches = self.types.iter_mut().flat_map(|ty| &mut ty.branches);
        branches.filter_map(|branch| branch.argument.as_mut()).for_each(&mut change);
        let conjuncts = self.schemas_mut().flat_map(|schema| &mut schema.conjuncts);
        conjuncts.for_each(|conjunct| change(&mut conjunct.term));
    }
}

impl Conjunct {
    /// One that stands in no file.
    pub fn new(term: Term, role: Role, schema: Name) -> Self {
        Self { term, role, schema, span: None, origin: None }
    }
}

impl Operation {
    pub fn predicate(&self) -> Term {
        Term::or(self.cases.iter().map(Schema::predicate))
    }
}

impl Schema {
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.conjuncts.iter().map(|conjunct| conjunct.term.clone())
    }

    pub fn predicate(&self) -> Term {
        Term::and(self.terms())
    }

    /// The primed names that a conjunct `x' = x` or `x = x'` leaves unchanged.
    pub fn framed(&self) -> FxHashSet<Name> {
        let sides = self.conjuncts.iter().flat_map(|conjunct| conjunct.term.equation_sides());
        let frame = |(after, before): (&Term, &Term)| {
            let (after, before) = (after.as_var()?, before.as_var()?);
            (after.unprimed() == Some(before)).then_some(after)
        };
        sides.filter_map(frame).collect()
    }
}
