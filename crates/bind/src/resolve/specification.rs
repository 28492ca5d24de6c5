//! Matches nouns to the names of a specification that already exists.

use gherkinz_diagnostic::Span;
use gherkinz_z::{Machine, Name, Op, Type, Variable};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::{Census, Usage};
use super::claim::{Source, Value};
use super::label::{Key, Label};
use super::lexicon::{Lesson, Shape, with_endings};
use super::names::variable_names;
use super::plot::Plot;
use super::sorts::Body;
use super::typing::Typing;
use super::variables::{Entry, Operation, Role, Variables};
use crate::Unit;

/// A specification's names, as phrases.
pub struct Specification<'a> {
    pub machine: &'a Machine,
    pub units: &'a [(Name, Unit)],
    shapes: FxHashMap<Name, Shape>,
    /// The label of each variable, by the key of its name.
    labels: FxHashMap<Key, Label>,
    /// The keys of the collections whose names are plurals.
    plurals: FxHashSet<Key>,
}

fn phrase(name: Name) -> Label {
    Label::new(name.base())
}

impl<'a> Specification<'a> {
    pub fn new(machine: &'a Machine, units: &'a [(Name, Unit)]) -> Self {
        let schemas = [&machine.state, &machine.constants];
        let memberships =
            schemas.iter().flat_map(|schema| &schema.conjuncts).filter_map(|conjunct| {
                let (variable, set) = conjunct.term.as_binary(Op::In)?;
                Some((variable.as_var()?, Shape::declared_by(set)?))
            });
        let declared: FxHashMap<Name, Shape> = memberships.rev().collect();
        let shape = |variable: &Variable| {
            let by_type = match variable.ty.sides() {
                Some((Type::Int, _)) if variable.name.is_input() || variable.name.is_output() => {
                    Some(Shape::Queue)
                }
                Some(_) => Some(Shape::Relation),
                None => variable.ty.element().map(|_| Shape::Set),
            };
            Some((variable.name, declared.get(&variable.name).copied().or(by_type)?))
        };
        let (shapes, labels, plurals) = Default::default();
        let mut specification = Self { machine, units, shapes, labels, plurals };
        specification.shapes = specification.variables().filter_map(shape).collect();
        let collections = specification.shapes.keys().map(|name| phrase(*name));
        specification.plurals = collections.filter(|it| it.is_plural()).map(|it| it.key).collect();
        for variable in specification.variables().collect::<Vec<_>>() {
            let label = phrase(variable.name);
            specification.labels.entry(label.key).or_insert(label);
        }
        specification
    }

    fn variables(&self) -> impl Iterator<Item = &'a Variable> + use<'a> {
        let machine = self.machine;
        let ports = machine.operations.iter().flat_map(|op| op.inputs.iter().chain(&op.outputs));
        machine.state.variables.iter().chain(&machine.constants.variables).chain(ports)
    }

    /// One `track?` is not the `tracks`.
    fn label(&self, name: Name) -> Label {
        let label = phrase(name);
        let is_beside_many = self.plurals.contains(&label.key)
            && !label.is_plural()
            && !self.shapes.contains_key(&name);
        if is_beside_many { label.as_one() } else { label }
    }

    /// What its declarations teach about how sentences are to be read.
    pub fn lessons(&self) -> Vec<Lesson> {
        let mut lessons = Vec::new();
        let kind = |ty: &Type| match ty {
            Type::Named(name) => Some(phrase(*name)),
            _ => None,
        };
        // `maxAmount` must not make a number of an `amount` that takes words.
        let worded = self.machine.state.variables.iter().filter(|v| matches!(v.ty, Type::Named(_)));
        let worded: FxHashSet<Key> = worded.map(|variable| self.label(variable.name).key).collect();
        let answers = self
            .machine
            .types
            .iter()
            .filter(|ty| ty.branches.iter().any(|branch| branch.name.as_str() == "yes"));
        let answers: FxHashSet<Type> = answers.map(|ty| Type::Named(ty.name)).collect();
        for variable in self.variables().unique_by(|variable| self.label(variable.name).key) {
            let label = self.label(variable.name);
            let shape = self.shapes.get(&variable.name).copied();
            let (index, value) = variable
                .ty
                .sides()
                .map_or((None, variable.ty.element().unwrap_or(&variable.ty)), |(l, r)| {
                    (Some(l), r)
                });
            if label.words().count() > 1 && answers.contains(value) {
                lessons.push(Lesson::Fact(label));
                continue;
            }
            lessons.push(Lesson::Noun(label));
            lessons.extend((!variable.name.is_output()).then_some(Lesson::Prior(label)));
            lessons.extend(shape.map(|shape| Lesson::Shaped(label, shape)));
            lessons.extend(
                (*value == Type::Int && shape.is_none_or(|s| s == Shape::Function))
                    .then_some(Lesson::Numeric(label))
                    .filter(|_| !with_endings(label).any(|key| worded.contains(&key))),
            );
            if let Some(owner) = index.and_then(kind).filter(|_| shape == Some(Shape::Function)) {
                lessons.push(Lesson::Attribute(owner, label));
            }
        }
        for definition in &self.machine.types {
            lessons.extend(definition.is_given().then(|| Lesson::Kind(phrase(definition.name))));
            lessons.extend(
                definition
                    .branches
                    .iter()
                    .map(|branch| Lesson::Value(Value::word(branch.name.as_str()).key)),
            );
        }
        lessons.extend(
            self.machine.operations.iter().map(|operation| Lesson::Action(phrase(operation.name))),
        );
        lessons
    }

    /// The variable that a phrase spells, or would be named as in a draft.
    pub fn exact(&self, label: Label) -> Option<Label> {
        let drafted = variable_names(label).map(|name| Label::new(&name).key);
        let found =
            [label.key].iter().chain(&drafted).find_map(|key| self.labels.get(key)).copied()?;
        Some(if label == label.as_one() { label } else { found })
    }

    pub fn has_in_state(&self, label: Label) -> bool {
        let found = self.exact(label).map(|found| found.key);
        self.machine.state.variables.iter().any(|variable| Some(phrase(variable.name).key) == found)
    }

    /// Gives each noun the label of the one variable that it spells, ends in, or is the end of.
    pub fn adopt(&self, plots: &mut [Plot]) {
        let census = Census::take(plots);
        let is_spoken = |label: &Label| {
            census
                .nouns
                .iter()
                .any(|noun| self.exact(noun.label).is_some_and(|l| l.key == label.key))
        };
        let by_ending = |label: Label| {
            let longer = self
                .labels
                .values()
                .filter(|long| long.endings().any(|ending| ending.key == label.key))
                .copied();
            let shorter = label.endings().filter_map(|ending| self.exact(ending)).take(1);
            longer.chain(shorter).filter(|found| !is_spoken(found)).exactly_one().ok()
        };
        let found = |noun: &Usage| {
            self.exact(noun.label)
                .or_else(|| by_ending(noun.label).filter(|_| noun.source != Source::Fact))
        };
        let pairs: Vec<(Key, Label)> =
            census.nouns.iter().filter_map(|noun| Some((noun.label.key, found(noun)?))).collect();
        let claims = pairs.iter().map(|(_, label)| label.key).counts();
        let is_sure = |(key, label): &(Key, Label)| {
            claims[&label.key] == 1
                || census.get(*key).is_some_and(|noun| self.exact(noun.label).is_some())
        };
        let names: FxHashMap<Key, Label> = pairs.iter().copied().filter(is_sure).collect();
        plots.iter_mut().for_each(|plot| {
            plot.relabel(&|label| names.get(&label.key).copied().unwrap_or(label))
        });
    }

    pub fn variables_with(&self, typing: &mut Typing, anywhere: Span) -> Variables {
        for definition in &self.machine.types {
            let (kind, ty) = (
                typing.kind(phrase(definition.name)),
                typing.sorts.fresh(Body::Entity(Some(definition.name))),
            );
            typing.sorts.unify(kind, ty);
        }
        let mut entry = |variable: &Variable, role| Entry {
            name: variable.name,
            ..Entry::new(
                self.label(variable.name),
                role,
                typing.sorts.of_type(&variable.ty),
                anywhere,
            )
        };
        let mut variables = Variables::default();
        self.machine
            .state
            .variables
            .iter()
            .for_each(|variable| variables.add_global(entry(variable, Role::State)));
        self.machine
            .constants
            .variables
            .iter()
            .for_each(|variable| variables.add_global(entry(variable, Role::Constant)));
        for operation in &self.machine.operations {
            variables.operations.push(Operation {
                name: operation.name,
                inputs: operation
                    .inputs
                    .iter()
                    .map(|variable| entry(variable, Role::Input))
                    .collect(),
                outputs: operation
                    .outputs
                    .iter()
                    .map(|variable| entry(variable, Role::Output))
                    .collect(),
                ..Operation::new(phrase(operation.name), None)
            });
        }
        variables
    }
}
