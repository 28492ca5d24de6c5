//! Finds the state machine in a checked specification, by ProZ's rules.

mod constants;
mod operations;
mod prob;
mod properties;
mod state;

pub use prob::prob_warnings;

use gherkinz_diagnostic::Diagnostic;
use rustc_hash::FxHashSet;

use self::state::State;
use crate::check::{AXIOMS, Checker, Global, Meaning, Normal};
use crate::tree::{Place, Specification};
use crate::{Conjunct, Machine, Name, Schema, Variable};

/// How the abbreviations that must hold of every step are named.
pub(crate) const ALWAYS: &str = "Always";
/// How the schemas that must hold in some state are named.
const REACHABLE: &str = "Reachable";

/// Type checks a specification and finds its state, `Init` and operations by ProZ's rules.
pub fn elaborate(specification: &Specification) -> Result<Machine, Vec<Diagnostic>> {
    find(specification).map(|(machine, _)| machine)
}

/// The machine, and warnings of what ProB would make of the same schemas.
fn find(specification: &Specification) -> Result<(Machine, Vec<Diagnostic>), Vec<Diagnostic>> {
    let mut checker = Checker::run(specification)?;
    let mut messages = Messages::default();
    let mentioned = mentioned(&checker);
    let (state, init) = state::find(specification, &mut checker, &mentioned, &mut messages)
        .map_err(|error| vec![*error])?;
    checker.take_errors()?;
    let mut finder = Finder { checker: &checker, state: &state, mentioned, messages };
    let operations = finder.operations(init.name);
    let mut machine = Machine {
        types: checker.types.clone(),
        constants: schema(
            Name::new(AXIOMS),
            &checker.constants,
            checker.axioms.clone(),
            Place(None),
        ),
        operations: Vec::new(),
        invariant: finder.property(Name::new("Invariant")),
        scope: finder.property(Name::new("Scope")),
        always: finder.always(),
        reachable: finder.reachable(),
        state: state.schema.clone(),
        init,
    };
    let Messages { mut errors, mut warnings } = finder.messages;
    // With the definitions gone, an operation can take its cases' conjuncts and need not copy them.
    let places = checker.globals.drain().map(|(name, global)| (name, global.place)).collect();
    let finished = |found| operations::finish(found, &state, &places, &mut warnings);
    machine.operations = operations.into_iter().map(finished).collect();
    errors.extend(constants::name_plainly(&mut machine, &checker));
    constants::inline_infinite(&mut machine);
    errors.sort_by_key(Diagnostic::span);
    errors.dedup();
    if errors.is_empty() { Ok((machine, warnings)) } else { Err(errors) }
}

#[derive(Default)]
struct Messages {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

struct Finder<'a> {
    checker: &'a Checker,
    state: &'a State,
    /// The names that some schema mentions.
    mentioned: FxHashSet<Name>,
    messages: Messages,
}

/// The schemas that the specification defines and that have no generic parameters, in order.
fn schemas(checker: &Checker) -> impl Iterator<Item = (Name, &Global, &Normal)> {
    checker.order.iter().filter_map(|name| {
        let global = &*checker.globals[name];
        let Meaning::Schema(schema) = &global.meaning else { return None };
        let is_change = name.as_str().contains(' ');
        (global.formals.is_empty() && !is_change).then_some((*name, global, schema))
    })
}

/// What schemas mention, directly or through abbreviations, which ProZ takes for macros.
fn mentioned(checker: &Checker) -> FxHashSet<Name> {
    let mut mentioned = FxHashSet::default();
    for name in checker.order.iter().rev() {
        let global = &checker.globals[name];
        if matches!(global.meaning, Meaning::Schema(_)) || mentioned.contains(name) {
            mentioned.extend(&global.mentions);
        }
    }
    mentioned
}

fn schema(
    name: Name,
    variables: &[Variable],
    mut conjuncts: Vec<Conjunct>,
    place: Place,
) -> Schema {
    conjuncts.retain(|conjunct| !conjunct.says_nothing());
    Schema { name, variables: variables.to_vec(), conjuncts, span: place.0 }
}
