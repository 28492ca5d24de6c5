//! `Init`, and the state schema that it declares.

use gherkinz_diagnostic::Diagnostic;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Messages, schema, schemas};
use crate::check::{Checker, Normal, drop_repeats};
use crate::tree::{Declared, Node, Paragraph, Place, SchemaReference, Specification};
use crate::{Conjunct, Name, Role, Schema, Term, Type, Variable};

type Found<T> = Result<T, Box<Diagnostic>>;

const INIT: &str = "Init";
const EXAMPLE: &str = r"write the state as a schema, then `Init \defs [State' | x' = 0]`";

pub struct State {
    pub schema: Schema,
    /// The type of each state variable, primed and unprimed.
    pub types: FxHashMap<Name, Type>,
    /// The state's conjuncts, and then the same primed.
    both: Vec<Conjunct>,
    terms: FxHashSet<Term>,
}

impl State {
    fn new(mut schema: Schema) -> Self {
        schema.conjuncts.iter_mut().for_each(|conjunct| conjunct.role = Role::State);
        let primes: FxHashMap<_, _> =
            schema.variables.iter().map(|v| (v.name, v.name.primed())).collect();
        let primed = |conjunct: &Conjunct| Conjunct {
            term: conjunct.term.rename(&|name| primes.get(&name).copied()),
            ..conjunct.clone()
        };
        let both = schema.conjuncts.iter().cloned().chain(schema.conjuncts.iter().map(primed));
        let both = both.unique_by(|conjunct| conjunct.term.clone()).collect_vec();
        let variables = schema.variables.iter().flat_map(|v| [v.clone(), v.primed()]);
        Self {
            types: variables.map(|variable| (variable.name, variable.ty)).collect(),
            terms: both.iter().map(|conjunct| conjunct.term.clone()).collect(),
            both,
            schema,
        }
    }

    pub fn says(&self, conjunct: &Conjunct) -> bool {
        self.terms.contains(&conjunct.term)
    }

    pub fn has(&self, variable: &Variable) -> bool {
        self.types.get(&variable.name) == Some(&variable.ty)
    }

    pub fn concerns(&self, schema: &Normal) -> bool {
        schema.variables.iter().any(|variable| self.has(variable))
    }

    /// Makes a case hold of valid states only, before and after. Says whether it lacked anything.
    pub fn constrain(&self, case: &mut Schema) -> bool {
        self.require(&self.both, case)
    }

    fn require(&self, wanted: &[Conjunct], case: &mut Schema) -> bool {
        let mut found = 0;
        for conjunct in case.conjuncts.iter_mut().filter(|conjunct| self.says(conjunct)) {
            conjunct.role = Role::State;
            found += 1;
        }
        if found < wanted.len() {
            let present: FxHashSet<Term> = case.terms().collect();
            let missing = wanted.iter().filter(|conjunct| !present.contains(&conjunct.term));
            case.conjuncts.splice(0..0, missing.cloned());
        }
        found < wanted.len()
    }
}

/// The state, and `Init` over its unprimed variables.
pub fn find(
    specification: &Specification,
    checker: &mut Checker,
    mentioned: &FxHashSet<Name>,
    messages: &mut Messages,
) -> Found<(State, Schema)> {
    let (name, place, init) = init(checker, mentioned)?;
    let declared = declared_schema(specification, name).filter(|reference| {
        // `Init` may build on another initialisation, which is not the state.
        !checker.undecorated(reference).variables.iter().all(|variable| variable.name.is_primed())
    });
    let reference = match declared {
        Some(reference) => reference.clone(),
        None => {
            let error = format!("`{name}` does not declare exactly one schema, the state");
            let fallback = changed_schema(checker, &init)
                .ok_or_else(|| Diagnostic::error(&error).at(place, "").hint(EXAMPLE))?;
            let hint = format!(
                "for ProB, declare only `{fallback}'`, and name other schemas as predicates"
            );
            messages.warnings.push(Diagnostic::warning(error).at(place, "").hint(hint));
            SchemaReference::new(fallback, "")
        }
    };
    let normal = checker.undecorated(&reference);
    if let Some(odd) =
        normal.variables.iter().find(|variable| variable.name.base() != variable.name.as_str())
    {
        let message = format!("`{}` cannot be the state, as it has `{}`", reference.name, odd.name);
        return Err(Diagnostic::error(message).at(reference.place, "").hint(EXAMPLE).into());
    }
    let state_place = checker.globals[&reference.name].place;
    let variables = normal.variables.clone();
    let state =
        State::new(schema(reference.name, &variables, normal.into_conjuncts(), state_place));
    let init = unprimed(checker, &state, (name, place, init))?;
    Ok((state, init))
}

fn init(checker: &Checker, mentioned: &FxHashSet<Name>) -> Found<(Name, Place, Normal)> {
    let mut candidates =
        schemas(checker).filter(|(name, ..)| name.as_str().contains(INIT)).collect_vec();
    if candidates.iter().any(|(name, ..)| name.as_str() == INIT) {
        candidates.retain(|(name, ..)| name.as_str() == INIT);
    } else if candidates.len() > 1 {
        candidates.retain(|(name, _, schema)| !mentioned.contains(name) && !changes_state(schema));
    }
    let error = match &candidates[..] {
        [(name, global, schema)] => return Ok((*name, global.place, (*schema).clone())),
        [] if checker.order.is_empty() => Diagnostic::error("there is no Z in this specification")
            .hint("Z stands in `zed`, `axdef` and `schema` environments"),
        [] => match checker.globals.get(&Name::new(INIT)) {
            Some(other) => Diagnostic::error("`Init` must be a schema with no generic parameters")
                .at(other.place, ""),
            None => Diagnostic::error("no schema is named `Init`, so there is no state to explore")
                .at(
                    schemas(checker).next().and_then(|(_, global, _)| global.place.0),
                    "the first schema",
                ),
        }
        .hint(EXAMPLE),
        several => (several.iter())
            .fold(
                Diagnostic::error("several schemas could be the initial state"),
                |error, (_, global, _)| error.at(global.place, ""),
            )
            .hint("name one of them `Init`"),
    };
    Err(error.into())
}

/// Whether a schema has some variable both before and after.
fn changes_state(schema: &Normal) -> bool {
    let names: FxHashSet<Name> = schema.variables.iter().map(|variable| variable.name).collect();
    names.iter().filter_map(|name| name.unprimed()).any(|before| names.contains(&before))
}

/// The schema in the declarations of `Init`, if there is exactly one.
fn declared_schema(specification: &Specification, init: Name) -> Option<&SchemaReference> {
    let text =
        match specification.paragraphs.iter().find(|paragraph| paragraph.name() == Some(init))? {
            Paragraph::Schema { text, .. } => text,
            Paragraph::Definition { body, .. } => match &*body.node {
                Node::Text(text) => text,
                Node::Schema(reference) => return Some(reference),
                _ => return None,
            },
            _ => return None,
        };
    let included = text.declarations.iter().filter_map(|declaration| match &declaration.declared {
        Declared::Schema(reference) => Some(reference),
        Declared::Variables(..) => None,
    });
    included.exactly_one().ok()
}

/// The schema that has just the variables that `Init` sets, and that operations change.
fn changed_schema(checker: &Checker, init: &Normal) -> Option<Name> {
    let names = init.variables.iter().map(|variable| variable.name);
    let set: FxHashSet<Name> = (names.filter(|name| !name.is_input() && !name.is_output()))
        .map(|name| name.unprimed().unwrap_or(name))
        .collect();
    let is_changed = |name: Name| {
        [r"\Delta", r"\Xi"]
            .iter()
            .any(|p| checker.globals.contains_key(&Name::new(&format!("{p} {name}"))))
    };
    let fits = |schema: &Normal| {
        schema.variables.len() == set.len()
            && schema.variables.iter().all(|v| set.contains(&v.name))
    };
    let found = schemas(checker).filter(|(name, _, schema)| fits(schema) && is_changed(*name));
    found.map(|(name, ..)| name).exactly_one().ok()
}

/// `Init` over the unprimed state, with any other variable hidden.
fn unprimed(
    checker: &Checker,
    state: &State,
    (name, place, init): (Name, Place, Normal),
) -> Found<Schema> {
    let own =
        init.variables.iter().filter(|variable| state.has(variable)).map(|v| v.name).collect_vec();
    if own.len() != state.schema.variables.len()
        || !own.iter().map(|name| name.is_primed()).all_equal()
    {
        let message = format!("`{name}` must have each state variable once: all primed, or none");
        return Err(Diagnostic::error(message).at(place, "").hint(EXAMPLE).into());
    }
    let plain: FxHashMap<Name, Name> =
        own.into_iter().map(|n| (n, n.unprimed().unwrap_or(n))).collect();
    let mut init = checker.hide(init, &|name| !plain.contains_key(&name));
    init.map_terms(|term| term.rename(&|name| plain.get(&name).copied()));
    let mut conjuncts = init.into_conjuncts();
    drop_repeats(&mut conjuncts);
    let mut init = schema(name, &state.schema.variables, conjuncts, place);
    state.require(&state.schema.conjuncts, &mut init);
    Ok(init)
}
