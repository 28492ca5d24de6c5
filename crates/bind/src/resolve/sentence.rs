//! One sentence, read against a specification.

use std::sync::Arc;

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_scenario::sentence::{Statement, parse};
use gherkinz_scenario::{Feature, Keyword, Scenario, Step, Vocabulary};
use gherkinz_z::{Machine, Name, Term};

use super::{Options, bind};

/// The predicate that a sentence states; individuals in it are numbered from 0 in each given set.
///
/// With an operation it may speak of the inputs. It speaks of the state after, and of the outputs,
/// where it says `should`, `becomes` or `the new`, or if it starts with `Then`.
pub fn read_sentence(
    text: &str,
    at: Span,
    machine: &Machine,
    operation: Option<Name>,
    vocabulary: &Vocabulary,
) -> Result<Term, Vec<Diagnostic>> {
    let keywords = [("Then ", true), ("Given ", false), ("When ", false)];
    let stripped = keywords
        .iter()
        .find_map(|(keyword, is_then)| Some((text.strip_prefix(keyword)?, *is_then)));
    let (text, is_then) = stripped.unwrap_or((text, false));
    let end = at.range().end;
    let span = Span::new(at.file, end.saturating_sub(text.len()).max(at.range().start)..end);
    let step = |keyword, text: &str, span| Step {
        keyword,
        text: text.to_owned(),
        span,
        placeholders: Vec::new(),
        table: None,
        doc_string: None,
    };
    // What the call itself implies has this span, and is no part of the sentence.
    let nowhere = Span::new(at.file, end..end);
    let (tags, steps) = match operation {
        None => (vec!["invariant".to_owned()], vec![step(Keyword::Given, text, span)]),
        Some(name) => {
            let call = step(Keyword::When, &format!("operation \"{name}\" is called"), nowhere);
            let (mut before, mut after) = (Vec::new(), Vec::new());
            for part in parts(text) {
                let within = Span::new(
                    at.file,
                    span.range().start + part.start..(span.range().start + part.end).min(end),
                );
                match is_then || speaks_of_after(&text[part.clone()]) {
                    true => after.push(step(Keyword::Then, &text[part], within)),
                    false => before.push(step(Keyword::Given, &text[part], within)),
                }
            }
            (Vec::new(), [before, vec![call], after].concat())
        }
    };
    let scenario = Scenario {
        title: String::new(),
        description: String::new(),
        rule: None,
        tags,
        span: at,
        row: None,
        background: Arc::new([]),
        steps,
        rule_background_from: 0,
        damaged: false,
    };
    let feature = Feature {
        file: at.file,
        title: String::new(),
        description: String::new(),
        language: "en".to_owned(),
        scenarios: vec![scenario],
    };
    let bound =
        bind(&[feature], vocabulary, Options { specification: Some(machine), readings: false });
    if !bound.diagnostics.is_empty() {
        return Err(bound.diagnostics);
    }
    let declared = bound.model.declarations.iter().map(|declaration| &declaration.condition);
    let scripted = bound.model.scenarios.iter().flat_map(|scenario| {
        let calls = scenario
            .script
            .calls
            .iter()
            .flat_map(|call| call.conditions.iter().chain(&call.expected));
        scenario.script.given.iter().chain(calls)
    });
    Ok(Term::and(
        declared
            .chain(scripted)
            .filter(|condition| condition.span != nowhere)
            .map(|condition| condition.term.clone()),
    ))
}

/// The facts that `and` joins, if each can stand alone.
fn parts(text: &str) -> Vec<std::ops::Range<usize>> {
    let Ok(Statement::All(parts)) = parse(text).statement else {
        return std::iter::once(0..text.len()).collect();
    };
    let whole = |part: &Statement| match part {
        Statement::Clause(clause)
            if clause.subject.as_ref().is_none_or(|s| s.range().start >= clause.range.start) =>
        {
            Some(clause.range.clone())
        }
        _ => None,
    };
    parts
        .iter()
        .map(whole)
        .collect::<Option<_>>()
        .unwrap_or(std::iter::once(0..text.len()).collect())
}

fn speaks_of_after(text: &str) -> bool {
    let marks = [
        "should",
        "must",
        "will",
        "becomes",
        "new",
        "unchanged",
        "changed",
        "changes",
        "increased",
        "decreased",
    ];
    text.split(' ').any(|word| marks.contains(&word))
}
