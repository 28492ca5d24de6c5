//! Steps that only fill in a form are inputs of the call that follows them.
//!
//! In `I enter 5`, `I enter 3`, `I press add`, no `Then` ever says what entering does.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::Expr;
use super::label::{Key, Label};
use super::plot::{Action, Argument, Plot, Turn};
use crate::Assumption;

pub const ENTERING: &str = "enter type fill fillin input keyin select choose pick specify provide";

/// A verb and what it is done to.
type Job = Vec<Key>;

fn job(action: &Action) -> Job {
    let objects = action.objects.iter().filter(|_| action.verb.is_among(ENTERING));
    [action.verb.key].into_iter().chain(objects.map(|(_, object)| object.head().key)).collect()
}

/// Whether the next call follows with nothing said in between.
fn leads_on(turn: &Turn, next: &Turn) -> bool {
    turn.expected.is_empty()
        && turn.verdicts.is_empty()
        && turn.conditions.is_empty()
        && turn.otherwise.is_none()
        && next.late_given.is_empty()
        && next.action.is_some()
}

/// `is_operation` says which verbs a specification has operations for.
pub fn fold(
    plots: &mut [Plot],
    is_state: &dyn Fn(Key) -> bool,
    is_operation: &dyn Fn(Label) -> bool,
) {
    let mut only_prepares: FxHashMap<Job, bool> = FxHashMap::default();
    for plot in plots.iter() {
        let expected = plot.calls.iter().flat_map(|turn| &turn.expected);
        let shows_state =
            expected.flat_map(|claim| claim.expr.mentions()).any(|noun| is_state(noun.label.key));
        for (at, turn) in plot.calls.iter().enumerate() {
            let Some(action) = &turn.action else { continue };
            let prepares = plot.calls.get(at + 1).is_some_and(|next| leads_on(turn, next))
                && !action.is_exact
                && plot.story.operations.len() < 2
                && !is_operation(action.verb)
                && (action.verb.is_among(ENTERING)
                    || !shows_state && action.arguments.iter().any(|one| one.is_number));
            *only_prepares.entry(job(action)).or_insert(true) &= prepares;
        }
    }
    for plot in plots.iter_mut() {
        for at in (1..plot.calls.len()).rev() {
            if plot.calls[at - 1].action.as_ref().is_some_and(|action| only_prepares[&job(action)])
            {
                fold_into_next(plot, at - 1);
            }
        }
    }
    fill_in_blanks(plots);
}

fn fold_into_next(plot: &mut Plot, at: usize) {
    let turn = plot.calls.remove(at);
    let next = &mut plot.calls[at];
    let (Some(step), Some(action)) = (turn.action, &mut next.action) else { return };
    let field = Label::of(step.objects.iter().map(|(_, object)| object.head().text()));
    let mut arguments = step.arguments;
    if arguments.is_empty() && !field.is_empty() {
        let said = step.objects.iter().map(|(_, object)| object.text()).join(" ");
        arguments.push(Argument {
            noun: Some(field),
            ..Argument::new("", Expr::word(&said, 0..0), turn.line)
        });
    }
    let as_input = |argument: &Argument| {
        let name = argument.names().next().unwrap_or(Label::new("entry"));
        let written = plot.story.lines()[turn.line]
            .step()
            .text
            .get(argument.value.range.clone())
            .filter(|text| !text.is_empty());
        let value = written.or(argument.value.as_value().map(|word| word.text.as_str()));
        format!("When the {name} is {}", value.unwrap_or("1"))
    };
    plot.assumptions.push(Assumption {
        text: format!(
            "`{}` only gives an input to `{}`, and is no operation of its own",
            step.verb, action.verb
        ),
        confirmation: arguments.iter().map(as_input).join("\n"),
        span: Some(plot.story.line_span(turn.line)),
    });
    for argument in &mut arguments {
        argument.role =
            format!("{} {} {}", step.verb, argument.role, argument.noun.unwrap_or(field));
    }
    action.arguments.splice(..0, arguments);
    next.preparations.insert(0, turn.line);
    next.late_given = turn.late_given;
}

/// A word that is entered before some calls and not others is `none` in those.
fn fill_in_blanks(plots: &mut [Plot]) {
    let mut fields: FxHashMap<Job, Vec<Argument>> = FxHashMap::default();
    let whole_job = |action: &Action| {
        [action.verb.key]
            .into_iter()
            .chain(action.objects.iter().map(|(_, object)| object.key))
            .collect::<Job>()
    };
    let mut seen = FxHashSet::default();
    for turn in plots.iter().flat_map(|plot| &plot.calls) {
        let Some(action) = &turn.action else { continue };
        let is_entered = |one: &&Argument| {
            one.line != turn.line && one.value.as_value().is_some_and(|word| !word.is_individual)
        };
        for argument in action
            .arguments
            .iter()
            .filter(is_entered)
            .filter(|one| seen.insert((whole_job(action), one.role.clone())))
        {
            fields.entry(whole_job(action)).or_default().push(argument.clone());
        }
    }
    for turn in plots.iter_mut().flat_map(|plot| &mut plot.calls) {
        let Some(action) = &mut turn.action else { continue };
        for field in fields.get(&whole_job(action)).into_iter().flatten() {
            if action.arguments.iter().all(|argument| argument.role != field.role) {
                action.arguments.push(Argument {
                    value: Expr::word("none", 0..0),
                    line: turn.line,
                    ..field.clone()
                });
            }
        }
    }
}
