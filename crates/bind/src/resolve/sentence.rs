//! One sentence, read against a specification.

use std::ops::Range;
use std::sync::Arc;

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_scenario::english::is_among;
use gherkinz_scenario::sentence::{Statement, parse};
use gherkinz_scenario::{Feature, Keyword, Scenario, Step, Vocabulary};
use gherkinz_z::{Machine, Name, Term};

use super::{Options, bind};
use crate::Unit;

/// The predicate that a sentence states; individuals in it are numbered from 0 in each given set.
///
/// With an operation it may speak of the inputs. It speaks of the state after, and of the outputs,
/// where it says `should`, `becomes` or `the new`, or if it starts with `Then`.
pub fn read_sentence(
    text: &str,
    at: Span,
    machine: &Machine,
    units: &[(Name, Unit)],
    operation: Option<Name>,
    vocabulary: &Vocabulary,
) -> Result<Term, Vec<Diagnostic>> {
    let end = at.range().end;
    // What the call itself implies has this span, and is no part of the sentence.
    let nowhere = Span::new(at.file, end..end);
    let steps = steps(text, at, operation.map(|name| (name, nowhere)));
    let tags = operation.is_none().then(|| "invariant".to_owned()).into_iter().collect();
    let scenario = Scenario {
        title: String::new(),
        description: String::new(),
        rule: None,
        tags,
        span: at,
        row: None,
        background: Arc::new([]),
        rule_background_from: 0,
        steps,
        damaged: false,
    };
    let feature = Feature {
        file: at.file,
        title: String::new(),
        description: String::new(),
        language: "en".to_owned(),
        scenarios: vec![scenario],
    };
    let bound = bind(
        &[feature],
        vocabulary,
        Options { specification: Some(machine), units, readings: false },
    );
    if !bound.diagnostics.is_empty() {
        return Err(bound.diagnostics);
    }
    let declared = bound.model.declarations.iter().map(|declared| declared.condition.clone());
    let scripted = bound.model.scenarios.iter().flat_map(|scenario| {
        let calls = scenario.script.calls.iter().flat_map(|call| {
            call.conditions.iter().cloned().chain(call.all_expected(&machine.state.variables))
        });
        scenario.script.given.iter().cloned().chain(calls)
    });
    let stated = declared.chain(scripted).filter(|condition| condition.span != nowhere);
    Ok(Term::and(stated.map(|condition| condition.term)))
}

/// The sentence as steps, around the call if there is one.
fn steps(text: &str, at: Span, call: Option<(Name, Span)>) -> Vec<Step> {
    let step = |keyword, text: &str, span| Step {
        keyword,
        text: text.to_owned(),
        span,
        placeholders: Vec::new(),
        table: None,
        doc_string: None,
    };
    let keyword =
        ["Then ", "Given ", "When "].into_iter().find(|keyword| text.starts_with(keyword));
    let skipped = keyword.map_or(0, str::len);
    let sentence = &text[skipped..];
    let part = |keyword, range: Range<usize>| {
        let [start, end] = [range.start, range.end]
            .map(|offset| (at.range().start + skipped + offset).min(at.range().end));
        step(
            keyword,
            &sentence[range],
            if start < end { Span::new(at.file, start..end) } else { at },
        )
    };
    let Some((operation, nowhere)) = call else {
        return vec![part(Keyword::Given, 0..sentence.len())];
    };
    let is_after = |range: &Range<usize>| {
        keyword == Some("Then ") || speaks_of_after(&sentence[range.clone()])
    };
    let (after, before): (Vec<_>, Vec<_>) = facts(sentence).into_iter().partition(is_after);
    let call = step(Keyword::When, &format!("operation \"{operation}\" is called"), nowhere);
    let before = before.into_iter().map(|range| part(Keyword::Given, range));
    before.chain([call]).chain(after.into_iter().map(|range| part(Keyword::Then, range))).collect()
}

/// The facts that `and` joins, if each can stand alone; or else the whole text.
fn facts(text: &str) -> Vec<Range<usize>> {
    let alone = |part: &Statement| {
        let Statement::Clause(clause) = part else { return None };
        let has_own_subject = clause
            .subject
            .as_ref()
            .is_none_or(|subject| subject.range().start >= clause.range.start);
        has_own_subject.then(|| clause.range.clone())
    };
    let parts = match parse(text).statement {
        Ok(Statement::All(parts)) => parts.iter().map(alone).collect(),
        _ => None,
    };
    parts.unwrap_or_else(|| std::iter::once(0..text.len()).collect())
}

fn speaks_of_after(text: &str) -> bool {
    const MARKS: &str =
        "should must will becomes new unchanged changed changes increased decreased";
    text.split(' ').any(|word| is_among(word, MARKS))
}
