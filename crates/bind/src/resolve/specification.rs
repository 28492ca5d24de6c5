//! Matches nouns and calls to the names of a specification that already exists.

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_z::{Machine, Name, Op, Term, Type, Variable};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::census::Census;
use super::claim::{Mention, Port, Source, Time, Value};
use super::label::{Key, Label, listing, nearest};
use super::lexicon::{Lesson, Shape};
use super::names::variable_names;
use super::operations::Naming;
use super::plot::{Action, Argument, Plot};
use super::sorts::Body;
use super::types::Types;
use super::typing::Typing;
use super::variables::{Entry, Operation, Role, Variables};

/// A specification's names, as phrases.
pub struct Specification<'a> {
    pub machine: &'a Machine,
    shapes: FxHashMap<Name, Shape>,
    /// The label of each variable, by the key of its name.
    labels: FxHashMap<Key, Label>,
}

fn phrase(name: Name) -> Label {
    Label::new(name.base())
}

impl<'a> Specification<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let schemas = [&machine.state, &machine.constants];
        let memberships: Vec<(Name, &Term)> = schemas
            .iter()
            .flat_map(|schema| &schema.conjuncts)
            .filter_map(|conjunct| {
                let (variable, set) = conjunct.term.as_binary(Op::In)?;
                Some((variable.as_var()?, set))
            })
            .collect();
        let shape = |variable: &Variable| {
            let mut sets = memberships
                .iter()
                .filter(|(name, _)| *name == variable.name)
                .filter_map(|(_, set)| set.as_op());
            let declared = sets.find_map(|(op, _)| match op {
                Op::Seq | Op::Seq1 | Op::InjectiveSeq => Some(Shape::Queue),
                Op::Arrow(arrow) if arrow.functional => Some(Shape::Function),
                _ => None,
            });
            let by_type = match variable.ty.sides() {
                Some((Type::Int, _)) if variable.name.is_input() || variable.name.is_output() => {
                    Some(Shape::Queue)
                }
                Some(_) => Some(Shape::Relation),
                None => variable.ty.element().map(|_| Shape::Set),
            };
            Some((variable.name, declared.or(by_type)?))
        };
        let mut specification =
            Self { machine, shapes: FxHashMap::default(), labels: FxHashMap::default() };
        specification.shapes = specification.variables().filter_map(shape).collect();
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
        let is_beside_many = !label.is_plural()
            && !self.shapes.contains_key(&name)
            && self
                .shapes
                .keys()
                .any(|other| phrase(*other).key == label.key && phrase(*other).is_plural());
        if is_beside_many { label.as_one() } else { label }
    }

    /// What its declarations teach about how sentences are to be read.
    pub fn lessons(&self) -> Vec<Lesson> {
        let mut lessons = Vec::new();
        let kind = |ty: &Type| match ty {
            Type::Named(name) => Some(phrase(*name)),
            _ => None,
        };
        for variable in self.variables().unique_by(|variable| variable.name) {
            let label = self.label(variable.name);
            let shape = self.shapes.get(&variable.name).copied();
            let (index, value) = variable
                .ty
                .sides()
                .map_or((None, variable.ty.element().unwrap_or(&variable.ty)), |(l, r)| {
                    (Some(l), r)
                });
            lessons.push(Lesson::Noun(label));
            lessons.extend((!variable.name.is_output()).then_some(Lesson::Prior(label)));
            lessons.extend(shape.map(|shape| Lesson::Shaped(label, shape)));
            lessons.extend(
                (*value == Type::Int && shape.is_none_or(|s| s == Shape::Function))
                    .then_some(Lesson::Numeric(label)),
            );
            if let Some(owner) = index.and_then(kind).filter(|_| shape == Some(Shape::Function)) {
                lessons.push(Lesson::Attribute(owner, label));
            }
        }
        for definition in &self.machine.types {
            lessons.extend(
                definition.branches.is_empty().then(|| Lesson::Kind(phrase(definition.name))),
            );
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
        let found = |noun: &super::census::Usage| {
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

/// The operation that a call names, by its tag, its verb and the words after that.
pub fn operation(
    variables: &Variables,
    naming: &Naming,
    action: Option<&Action>,
    at: Span,
) -> Result<usize, Diagnostic> {
    let operations = &variables.operations;
    let mut names = vec![naming.label];
    if let Some(action) = action.filter(|_| naming.tag.is_none()) {
        let words = action
            .arguments
            .iter()
            .filter_map(|a| Some((&a.role, Label::new(a.value.as_value()?.text.as_str()))));
        let parts: Vec<(&String, Label)> =
            action.objects.iter().map(|(role, object)| (role, *object)).chain(words).collect();
        let with_part = parts.iter().flat_map(|(role, part)| {
            [
                action.verb.then(Label::new(role)).then(*part),
                action.verb.then(*part),
                part.then(action.verb),
            ]
        });
        let is_specific = naming.label != action.verb;
        names = [naming.label]
            .into_iter()
            .filter(|_| is_specific)
            .chain(with_part)
            .chain([action.verb])
            .collect();
    }
    let drafted =
        |name: &Label| [*name, Label::new(&variable_names(*name)[0]), Label::new("do").then(*name)];
    let exact = naming
        .tag
        .as_ref()
        .and_then(|tag| operations.iter().position(|op| op.name.as_str() == tag));
    let by_name = || {
        names.iter().flat_map(drafted).find_map(|name| {
            let same = |op: &Operation| op.label.key == name.key;
            operations.iter().position(|op| op.label == name).or(operations.iter().position(same))
        })
    };
    let by_verb = || {
        let verb = action
            .filter(|action| {
                naming.tag.is_none() && !action.is_exact && naming.label == action.verb
            })?
            .verb;
        operations
            .iter()
            .positions(|op| op.label.words().next() == Some(verb.text()))
            .exactly_one()
            .ok()
    };
    let only = (naming.is_default && operations.len() == 1).then_some(0);
    exact.or_else(by_name).or_else(by_verb).or(only).ok_or_else(|| {
        let wanted = naming.label.key;
        let known = || operations.iter().map(|op| op.name.as_str());
        let hint = match nearest(wanted.as_str(), known()) {
            Some(meant) => format!("if `{meant}` is meant, tag the scenario `@operation:{meant}`"),
            None => format!("tag the scenario `@operation:Name` with one of {}", listing(known())),
        };
        let alias = format!(
            "or add to gherkinz.toml:\n[vocabulary.verbs]\n\"{}\" = \"the operation's name\"",
            naming.label
        );
        Diagnostic::error(format!("the specification has no operation for `{}`", naming.label))
            .at(at, "")
            .hint(hint)
            .hint(alias)
    })
}

/// Gives each argument the input that has its name, or else the next free one of its type.
pub fn bind_arguments(plot: &mut Plot, variables: &Variables, typing: &mut Typing, types: &Types) {
    for turn in &mut plot.calls {
        let operation = &variables.operations[turn.operation];
        let supplied =
            turn.conditions.iter().filter_map(|claim| claim.expr.as_equation()?.0.as_noun());
        let supplied: Vec<Key> = supplied.map(|noun| noun.label.key).collect();
        let mut is_free: Vec<bool> =
            operation.inputs.iter().map(|input| !supplied.contains(&input.label.key)).collect();
        let Some(action) = &mut turn.action else { continue };
        for by_name in [true, false] {
            for argument in action.arguments.iter_mut().filter(|argument| argument.input.is_none())
            {
                let is_named = |input: &Entry| {
                    argument.names().chain([Label::new(&argument.role)]).any(|name| {
                        name.text() == input.label.text() || name.key == input.label.key
                    })
                };
                let takes = |at: &usize| {
                    is_free[*at]
                        && fits(argument, &operation.inputs[*at], typing, types)
                        && (!by_name || is_named(&operation.inputs[*at]))
                };
                if let Some(at) = (0..is_free.len()).find(takes) {
                    (is_free[at], argument.input) = (false, Some(at));
                    typing.sorts.unify(argument.value.sort, operation.inputs[at].sort);
                }
            }
        }
        let is_needed = |argument: &&Argument| {
            argument.value.as_value().is_none_or(|word| {
                word.is_individual && *typing.sorts.body(argument.value.sort) != Body::Entity(None)
            })
        };
        let has_free_word = || {
            operation.inputs.iter().zip(&is_free).any(|(input, free)| {
                *free && matches!(typing.sorts.body(input.sort), Body::Entity(_))
            })
        };
        for argument in action
            .arguments
            .iter()
            .filter(|a| a.input.is_none())
            .filter(|a| is_needed(a) || has_free_word())
        {
            let hint = match &operation.inputs[..] {
                [] => format!("`{}` takes no inputs", operation.name),
                inputs => {
                    format!("its inputs are {}", listing(inputs.iter().map(|input| input.name)))
                }
            };
            let error =
                Diagnostic::error(format!("`{}` has no input for this value", operation.name));
            plot.errors.push((
                argument.line,
                error
                    .at(plot.story.span(argument.line, argument.value.range.clone()), "")
                    .hint(hint),
            ));
        }
    }
}

fn fits(argument: &Argument, input: &Entry, typing: &Typing, types: &Types) -> bool {
    match (
        typing.sorts.body(input.sort),
        typing.sorts.body(argument.value.sort),
        argument.value.as_value(),
    ) {
        (Body::Number, _, word) => word.is_none(),
        (Body::Entity(Some(ty)), Body::Entity(Some(own)), _) => ty == own,
        (Body::Entity(Some(ty)), _, Some(word)) => {
            types.branches(*ty).is_empty() || types.constant(*ty, word).is_some()
        }
        _ => false,
    }
}

/// Says that a noun is no variable here, and what may have been meant.
pub fn unknown_noun(
    variables: &Variables,
    label: Label,
    operation: Option<usize>,
    at: Span,
) -> Diagnostic {
    let mention = |port| Mention { label, time: Time::Before, source: Source::Written, port };
    if let Some(port) = variables.find(mention(Some(Port::Input)), None) {
        let whose = operation
            .map_or("the state".to_owned(), |at| format!("`{}`", variables.operations[at].name));
        return Diagnostic::error(format!("`{label}` is no part of {whose}"))
            .at(at, "")
            .hint(format!("`{}` belongs to another operation's calls", port.name));
    }
    let ports = operation.into_iter().flat_map(|at| {
        variables.operations[at].inputs.iter().chain(&variables.operations[at].outputs)
    });
    let known: Vec<&str> =
        variables.globals.iter().chain(ports).map(|entry| entry.label.text()).unique().collect();
    let shares_word =
        |other: &&str| other.split(' ').any(|word| label.words().any(|own| own == word));
    let meant =
        nearest(label.text(), known.iter().copied()).or(known.iter().copied().find(shares_word));
    let hint = meant.map_or(format!("its nouns are {}", listing(&known)), |meant| {
        format!("`{meant}` is the nearest")
    });
    Diagnostic::error(format!("the specification has no variable for `{label}`"))
        .at(at, "")
        .hint(hint)
        .hint(format!(
            "to keep your word, add to gherkinz.toml:\n[vocabulary.nouns]\n\"{label}\" = \"{}\"",
            meant.unwrap_or("its name there")
        ))
}
