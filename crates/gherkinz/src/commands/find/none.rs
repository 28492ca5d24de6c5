//! Says why nothing was found.

use gherkinz_analysis::find::{Conflict, Found, conflicts};
use gherkinz_diagnostic::Diagnostic;
use gherkinz_z::{Notation, Term, print_term};
use itertools::Itertools;
use serde::Serialize;

use super::Search;
use crate::input::Loaded;
use crate::notation::plain;
use crate::report::{Block, Report, Status};

#[derive(Serialize)]
pub struct Json {
    /// The state schema, or a case of the operation.
    schema: String,
    /// In LaTeX, the model's first and then those of `--where`.
    predicates: Vec<String>,
    minimal: bool,
}

pub fn explain(search: &Search, found: &Found, json: &mut Vec<Json>) -> Report {
    let such = if search.request.constraints.is_empty() { "" } else { "such " };
    let mut report = if found.is_unsatisfiable() {
        let is_bounded = !search.bounds(found.completeness).is_empty();
        let within = if is_bounded { " within the bounds" } else { "" };
        let summary = format!("There is no {such}{}{within}.", search.noun());
        Report { status: Status::Finding, ..Report::new(summary) }
    } else {
        let summary = format!(
            "Undecided: the search for {such}a {} was too hard or too large. Raise --budget, or \
             try smaller sets or tighter constraints.",
            search.noun()
        );
        Report { status: Status::Undecided, ..Report::new(summary) }
    };
    if found.is_unsatisfiable() {
        for conflict in conflicts(search.machine, search.world, &search.request) {
            report.show(Block::Finding(search.loaded.finding(with_hints(search, &conflict))));
            let terms = conflict.conjuncts.iter().map(|c| &c.term).chain(&conflict.constraints);
            json.push(Json {
                schema: plain(conflict.schema),
                predicates: terms.map(|term| print_term(term, Notation::Latex)).collect(),
                minimal: conflict.minimal,
            });
        }
    }
    if let Some((error, _)) = &found.undefined {
        let warning = Diagnostic::warning(format!("for some values, {error}"));
        report.show(Block::Finding(search.loaded.finding(warning)));
    }
    report
}

/// Points at each of the model's predicates in the conflict.
pub fn conflict(loaded: &Loaded, conflict: &Conflict) -> Diagnostic {
    let schema = plain(conflict.schema);
    let mut diagnostic =
        Diagnostic::finding(match conflict.conjuncts.len() + conflict.constraints.len() {
            1 => format!("in {schema}, this predicate cannot hold"),
            count => format!("in {schema}, these {count} predicates cannot all hold"),
        });
    for conjunct in &conflict.conjuncts {
        diagnostic = match loaded.place(conjunct) {
            Some(place) => diagnostic.at(place, conjunct.term.shown()),
            None => diagnostic.hint(format!(
                "from {}: {}",
                plain(conjunct.schema),
                conjunct.term.shown()
            )),
        };
    }

    if !conflict.minimal {
        diagnostic =
            diagnostic.hint("fewer may be enough: the budget ran out while leaving some out");
    }
    diagnostic
}

fn with_hints(search: &Search, found: &Conflict) -> Diagnostic {
    let mut diagnostic = conflict(search.loaded, found);
    for constraint in &found.constraints {
        let text = constraint.shown();
        diagnostic = diagnostic.hint(format!("from --where: {text}"));
    }
    let involved = search.machine.given_sets().filter(|set| {
        let is_typed =
            |term: &Term| term.any(&mut |part| super::solution::involves(part.ty(), *set));
        found.constraints.iter().any(is_typed)
    });
    match involved.map(plain).join(" or ") {
        sets if sets.is_empty() => diagnostic,
        sets => {
            diagnostic.hint(format!("another size for {sets} may help; set one with --size SET=N"))
        }
    }
}
