//! Words a situation as a scenario whose `Then` is left to choose.

use gherkinz_bind::Model;
use gherkinz_bind::wording::Wording;
use gherkinz_draft::{Doubt, DoubtKind};
use gherkinz_engine::{Binding, Trace, Value, World, evaluate, holds};
use gherkinz_z::{Machine, Name, Op, Term};
use itertools::Itertools;

use super::Question;

const MOST_CHOICES: usize = 4;
const REFUSAL: &str = "it should be refused";

pub fn question(
    doubt: &Doubt,
    situation: Trace,
    (model, machine): (&Model, &Machine),
    wording: &Wording,
    world: &World,
) -> Question {
    let about = doubt
        .about
        .as_ref()
        .map_or_else(String::new, |about| wording.reading(about, Some(doubt.operation)));
    let operation = doubt.operation;
    let reason = match doubt.kind {
        DoubtKind::OtherGuard => format!("Does {operation} really turn on whether {about}?"),
        DoubtKind::Boundary => {
            format!("Where is the limit for {operation}? The draft asks whether {about}")
        }
        DoubtKind::OtherEffect => format!("After {operation}, is it right that {about}?"),
        DoubtKind::BorrowedGuard => format!("Does it matter to {operation}, too, that {about}?"),
        DoubtKind::OnlyType => {
            format!("What keeps {operation} from breaking the rule that {about}?")
        }
        DoubtKind::Uncovered => format!("What does {operation} do when {about}?"),
        DoubtKind::Overlap => format!("Which result of {operation} wins when two apply?"),
        DoubtKind::Large => format!("Does {operation} work the same for large values?"),
        DoubtKind::Small => format!("Does {operation} work the same for small values?"),
    };
    let answers = doubt
        .answers
        .iter()
        .filter_map(|equations| answered(&situation, equations, machine, world));
    let mut choices = answers
        .filter_map(|trace| Some(wording.steps(&trace, world).calls.pop()?.1))
        .filter(|steps| !steps.is_empty())
        .unique()
        .take(MOST_CHOICES)
        .collect_vec();
    if !model.operations.iter().any(|signature| signature.name == operation && signature.refusable)
        || choices.is_empty()
    {
        choices.push(vec![REFUSAL.to_owned()]);
    }
    let mut steps = wording.steps(&situation, world);
    steps.calls.iter_mut().for_each(|(_, results)| results.clear());
    let commented = |choice: &Vec<String>| {
        let keywords = std::iter::once("Then").chain(std::iter::repeat("And"));
        keywords
            .zip(choice)
            .flat_map(|(keyword, step)| {
                format!("{keyword} {step}")
                    .lines()
                    .map(|line| format!("    # {line}\n"))
                    .collect_vec()
            })
            .join("")
    };
    let gherkin = format!(
        "{}\n{}",
        steps.to_gherkin(&reason).trim_end(),
        choices.iter().map(commented).join("    # or:\n")
    );
    Question { operation, kind: doubt.kind, reason, situation, choices, gherkin }
}

/// The situation with the results that the equations give, if they are possible at all.
fn answered(
    situation: &Trace,
    equations: &[Term],
    machine: &Machine,
    world: &World,
) -> Option<Trace> {
    let mut trace = situation.clone();
    let step = trace.steps.first_mut()?;
    let known = situation.start.with(&step.inputs);
    let results = equations.iter().filter_map(|equation| equation.as_binary(Op::Eq));
    let results: Binding = results
        .map(|(result, formula)| Some((result.as_var()?, evaluate(formula, world, &known).ok()?)))
        .collect::<Option<_>>()?;
    step.after = results.renamed(Name::unprimed);
    step.outputs = results.only(Name::is_output);
    if results.is_empty() {
        step.after = situation.start.clone();
    }
    let is_valid = machine.state.terms().all(|term| holds(&term, world, &step.after) != Ok(false));
    let is_negative = |value: &Value| value.as_int().is_some_and(|number| number < 0);
    let goes_negative = step.outputs.iter().any(|(_, value)| is_negative(value))
        && !known.iter().any(|(_, value)| is_negative(value));
    (is_valid && !goes_negative).then_some(trace)
}
