//! Matches calls and their arguments to a specification's operations and inputs.

use gherkinz_diagnostic::{Diagnostic, Span};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::claim::{Mention, Port, Source, Time};
use super::label::{Key, Label, listing, nearest};
use super::lexicon::Lexicon;
use super::names::variable_names;
use super::operations::{Naming, name_calls};
use super::plot::{Action, Argument, Plot, Turn};
use super::sorts::Body;
use super::types::Types;
use super::typing::Typing;
use super::variables::{Entry, Operation, Role, Variables};
use super::{folding, placing};
use crate::DeclarationKind;

/// Gives each call its operation. A scenario with a call that has none loses all its calls.
pub fn match_calls(plots: &mut [Plot], lexicon: &Lexicon, variables: &mut Variables) {
    let is_state = |key| variables.global(key).is_some_and(|entry| entry.role == Role::State);
    let starts_operation = |verb: Label| {
        variables.operations.iter().any(|one| one.label.key.as_str().starts_with(verb.key.as_str()))
    };
    folding::fold(plots, &is_state, &starts_operation);
    let inputs = only_inputs(variables);
    let namings = name_calls(plots, lexicon, &|label| inputs.contains(&label.key));
    for (plot, namings) in plots.iter_mut().zip(namings) {
        let found = plot.calls.iter().zip(&namings).map(|(turn, naming)| {
            let at = plot.story.line_span(turn.line);
            operation(variables, naming, turn.action.as_ref(), at).map_err(|why| (turn.line, why))
        });
        let (found, errors): (Vec<usize>, Vec<_>) = found.partition_result();
        if !errors.is_empty() {
            plot.calls.clear();
            plot.errors.extend(errors);
        }
        for (turn, at) in plot.calls.iter_mut().zip(found) {
            turn.operation = at;
            variables.operations[at].is_refusable |= turn.is_refused();
            placing::mark_supplied(turn, &|key| variables.operations[at].takes(key));
        }
        let takes = |turn: &Turn, key| variables.operations[turn.operation].takes(key);
        placing::move_input_conditions(plot, &|key| inputs.contains(&key), &takes);
    }
}

/// The nouns that are inputs and no part of the state.
fn only_inputs(variables: &Variables) -> FxHashSet<Key> {
    let inputs = variables.operations.iter().flat_map(|operation| &operation.inputs);
    inputs.map(|input| input.label.key).filter(|key| variables.global(*key).is_none()).collect()
}

/// A specification has its own types. Of the features' `@types`, only those of inputs add to them.
pub fn keep_ranges_of_inputs(plots: &mut [Plot], variables: &Variables) {
    let inputs = only_inputs(variables);
    for plot in plots.iter_mut().filter(|plot| plot.story.declares == Some(DeclarationKind::Types))
    {
        plot.given.retain(|claim| {
            let nouns = claim.expr.mentions();
            nouns.iter().all(|noun| variables.find(*noun, None).is_some())
                && nouns.iter().any(|noun| inputs.contains(&noun.label.key))
        });
    }
}

/// The operation that a call names, by its tag, its verb and the words after that.
fn operation(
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
        let in_full = parts.iter().fold(action.verb, |name, (_, part)| name.then(*part));
        names = [naming.label]
            .into_iter()
            .filter(|_| is_specific)
            .chain([in_full, naming.in_full])
            .filter(|name| *name != action.verb)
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
