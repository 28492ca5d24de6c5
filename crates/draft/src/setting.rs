//! What inference knows about the model as a whole.

use std::sync::OnceLock;

use gherkinz_bind::{
    Declaration, DeclarationKind, FeatureSummary, Model, Noun, Signature, Unit, content_words,
    same_stem,
};
use gherkinz_diagnostic::{Diagnostic, FileId};
use gherkinz_engine::{Binding, Bounds, Query, Value, World, evaluate, solve};
use gherkinz_z::{Kind, Name, Op, Term, Type};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::alike::Alike;
use crate::place;

/// With more constants than this, only those of a scenario's own file are tried in its rules.
const MOST_CONSTANTS_TRIED: usize = 8;

pub struct Setting<'m> {
    pub model: &'m Model,
    pub world: World,
    pub has_constant_tables: bool,
    nouns: FxHashMap<Name, &'m Noun>,
    /// The words of each noun that carry its meaning.
    words: FxHashMap<Name, Vec<String>>,
    /// Each state variable, by its primed name.
    before: FxHashMap<Name, Term>,
    /// What a state variable is taken to be where a scenario leaves it out and it matters.
    defaults: FxHashMap<Name, Value>,
    /// The first number that a `Given` equates each variable with.
    first_given: OnceLock<FxHashMap<Name, i64>>,
}

impl<'m> Setting<'m> {
    pub fn new(model: &'m Model) -> Result<Self, Diagnostic> {
        let mut world = World {
            types: model.types.clone(),
            bounds: set_sizes(model),
            constants: Binding::default(),
        };
        for constant in &model.constants {
            let value =
                evaluate(&constant.value, &world, &Binding::default()).map_err(|error| {
                    Diagnostic::error(format!("the {} has no value: {error}", constant.noun.phrase))
                        .at(constant.noun.first_mention, "defined here")
                })?;
            world.constants.insert(constant.noun.variable.name, value);
        }
        let nouns: FxHashMap<Name, &Noun> = (model.operations.iter())
            .flat_map(|operation| operation.inputs.iter().chain(&operation.outputs))
            .chain(&model.state)
            .chain(model.constants.iter().map(|constant| &constant.noun))
            .map(|noun| (noun.variable.name, noun))
            .collect();
        let state = model.state.iter().map(|noun| &noun.variable);
        let before = state.map(|variable| (variable.name.primed(), variable.term())).collect();
        let mut setting = Setting {
            model,
            world,
            has_constant_tables: model.constants.iter().any(|it| it.value.ty().sides().is_some()),
            words: nouns.iter().map(|(name, noun)| (*name, content_words(&noun.phrase))).collect(),
            nouns,
            before,
            defaults: FxHashMap::default(),
            first_given: OnceLock::new(),
        };
        setting.defaults = setting.default_values();
        Ok(setting)
    }

    fn default_values(&self) -> FxHashMap<Name, Value> {
        let absent = (self.model.state.iter())
            .filter_map(|noun| Some((noun.variable.name, noun.absent.clone()?)));
        let initial = self
            .declared(DeclarationKind::Initial)
            .flat_map(|declaration| declaration.condition.term.conjuncts())
            .filter_map(|term| {
                let (variable, value) = term.as_binary(Op::Eq)?;
                // Individuals are numbered afresh in each scenario, so they cannot carry over.
                (!self.names_individual(value)).then_some((variable.as_var()?, value.clone()))
            });
        absent
            .chain(initial)
            .filter_map(|(name, term)| Some((name, self.constant(&term)?)))
            .collect()
    }

    pub fn declared(
        &self,
        kind: DeclarationKind,
    ) -> impl Iterator<Item = &'m Declaration> + use<'m> {
        self.model.declarations.iter().filter(move |declaration| declaration.kind == kind)
    }

    pub fn feature(&self, file: FileId) -> Option<&'m FeatureSummary> {
        let features = &self.model.features;
        features.get(features.binary_search_by_key(&file, |feature| feature.file).ok()?)
    }

    pub fn signature(&self, operation: Name) -> Option<&'m Signature> {
        self.model.operations.iter().find(|signature| signature.name == operation)
    }

    pub fn names_individual(&self, term: &Term) -> bool {
        term.any(&mut |part| self.is_individual(part))
    }

    pub fn default_value(&self, name: Name) -> Option<&Value> {
        self.defaults.get(&name)
    }

    /// A variable's `@initial` number, or 1 if it is first given as that. Any other first value
    /// is only an example.
    pub fn starting_number(&self, name: Name) -> Option<i64> {
        let first_given = self.first_given.get_or_init(|| {
            let given = self.model.scenarios.iter().flat_map(|scenario| &scenario.script.given);
            let equations = given.filter_map(|given| given.term.as_binary(Op::Eq));
            let numbers = equations.filter_map(|(left, right)| left.as_var().zip(right.as_int()));
            numbers.rev().collect()
        });
        let declared = self.default_value(name).and_then(Value::as_int);
        declared.or_else(|| first_given.get(&name).copied().filter(|first| *first == 1))
    }

    /// Whether two quantities count the same thing, by the last word of their names: two readings.
    pub fn are_alike(&self, one: &Term, other: &Term) -> bool {
        let head = |term| self.noun_of(term)?.phrase.rsplit(' ').next();
        head(one).is_some() && head(one) == head(other) && self.same_unit(one, other)
    }

    pub fn words(&self, name: Name) -> &[String] {
        self.words.get(&name).map_or(&[], Vec::as_slice)
    }

    pub fn words_of(&self, place: &Term) -> &[String] {
        place::root(place).map_or(&[], |name| self.words(name))
    }

    /// Whether one quantity is named after the other: a code and the secret code.
    pub fn share_a_word(&self, one: &Term, other: &Term) -> bool {
        let [mine, theirs] = [one, other].map(|term| self.words_of(term));
        mine.iter().any(|word| theirs.iter().any(|other| same_stem(word, other)))
    }

    /// The number that stands for 100% in a quantity that is a percentage.
    pub fn hundred_percent(&self, quantity: &Term) -> Option<i64> {
        let unit = Some(self.unit(quantity)).filter(|unit| unit.name.as_deref() == Some("%"))?;
        10_i64.checked_pow(unit.decimals + 2)
    }

    /// The value of a term that has no variables but constants.
    pub fn constant(&self, term: &Term) -> Option<Value> {
        evaluate(term, &self.world, &Binding::default()).ok()
    }

    pub fn is_constant(&self, name: Name) -> bool {
        self.world.constants.get(name).is_some()
    }

    pub fn noun(&self, name: Name) -> Option<&'m Noun> {
        self.nouns.get(&name).copied()
    }

    /// A place in the state after, as it is named in the state before.
    pub fn unprimed(&self, place: &Term) -> Term {
        let whole = place.as_var().and_then(|name| self.before.get(&name)).cloned();
        whole.unwrap_or_else(|| place.rename(&Name::unprimed))
    }

    pub fn noun_of(&self, place: &Term) -> Option<&'m Noun> {
        self.noun(place::root(place)?)
    }

    pub fn is_function(&self, collection: &Term) -> bool {
        self.noun_of(collection).is_some_and(Noun::is_function)
    }

    pub fn is_sequence(&self, collection: &Term) -> bool {
        self.noun_of(collection).is_some_and(Noun::is_sequence)
    }

    /// A place in the team's words, for messages.
    pub fn phrase(&self, place: &Term) -> String {
        self.noun_of(place).map_or_else(|| place.shown(), |noun| noun.phrase.clone())
    }

    /// Whether two numbers may be added or compared without mixing, say, money with a count.
    pub fn same_unit(&self, one: &Term, other: &Term) -> bool {
        self.unit(one) == self.unit(other)
    }

    pub fn unit(&self, place: &Term) -> &'m Unit {
        match place.as_op() {
            Some((Op::Card, _)) => Unit::BARE,
            _ => self.noun_of(place).map_or(Unit::BARE, |noun| &noun.unit),
        }
    }

    pub fn is_given_set(&self, ty: &Type) -> bool {
        is_given_set(ty, self.model)
    }

    /// Whether a term is a named member of a given set, such as `"Ada"`.
    pub fn is_individual(&self, term: &Term) -> bool {
        matches!(term.kind(), Kind::Atom { .. }) && self.is_given_set(term.ty())
    }

    /// The constants that the rules of scenarios in `file` may use.
    pub fn constants_near(&self, file: FileId) -> impl Iterator<Item = Term> {
        let few = self.model.constants.len() <= MOST_CONSTANTS_TRIED;
        (self.model.constants.iter())
            .filter(move |constant| few || constant.noun.first_mention.file == file)
            .take(2 * MOST_CONSTANTS_TRIED)
            .map(|constant| constant.noun.variable.term())
    }

    /// Values of the declared types that satisfy all the predicates. A query that stays undecided
    /// gives an empty binding, since "perhaps" must count as "yes" wherever overlap is a danger.
    pub fn witness(&self, predicates: Vec<Term>) -> Option<Binding> {
        let variables = predicates.iter().flat_map(Term::free_variables);
        let unknowns =
            variables.filter(|free| !self.is_constant(free.name)).distinct().collect_vec();
        let declared =
            unknowns.iter().filter(|variable| !variable.name.is_input()).filter_map(|variable| {
                Some(Term::op(Op::In, [variable.term(), self.noun(variable.name)?.set.clone()?]))
            });
        let conjuncts = declared.chain(predicates).collect();
        let answer = solve(&self.world, &Query::new(unknowns, conjuncts));
        (!answer.is_unsatisfiable())
            .then(|| answer.solutions.into_iter().next().unwrap_or_default())
    }
}

fn is_given_set(ty: &Type, model: &Model) -> bool {
    let Type::Named(name) = ty else { return false };
    model.types.iter().any(|definition| definition.name == *name && definition.is_given())
}

/// Each given set is as large as the most individuals that one scenario names.
fn set_sizes(model: &Model) -> Bounds {
    let mut bounds = Bounds::default();
    let mut fit = |term: &Term| {
        if let (Kind::Atom { index, .. }, Type::Named(set)) = (term.kind(), term.ty())
            && *index >= bounds.size(*set)
            && is_given_set(term.ty(), model)
        {
            bounds.sizes.insert(*set, index + 1);
        }
        false
    };
    for individual in model.scenarios.iter().flat_map(|scenario| &scenario.script.individuals) {
        fit(individual);
    }
    for declaration in &model.declarations {
        declaration.condition.term.any(&mut fit);
    }
    bounds
}
