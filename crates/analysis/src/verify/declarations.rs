//! The features' `@initial`, `@invariant`, `@always` and `@reachable`, put to a specification.

use gherkinz_bind::{Declaration, DeclarationKind, Model};
use gherkinz_diagnostic::{Diagnostic, Severity};
use gherkinz_engine::{Bounds, Query, World, solve};
use gherkinz_z::{Conjunct, Machine, Name, Role, Schema, Term, Variable};
use itertools::Itertools;

use crate::find::equations;
use crate::induction::doubtful;

/// The machine with the features' properties in place of its own; `None` if they declare none.
pub fn with_properties(machine: &Machine, model: &Model) -> Option<Machine> {
    let of_kind = |kind| model.declarations.iter().filter(move |it| it.kind == kind);
    let schema = |name: &str, variables: &[Variable], declarations: Vec<&Declaration>| {
        let name = Name::new(name);
        let conjunct = |it: &&Declaration| Conjunct {
            span: Some(it.condition.span),
            ..Conjunct::new(it.condition.term.clone(), Role::Written, name)
        };
        let span = Some(declarations.first()?.heading.span);
        let conjuncts = declarations.iter().map(conjunct).collect();
        Some(Schema { name, variables: variables.to_vec(), conjuncts, span })
    };
    let state = &machine.state.variables;
    let both = machine.both_states();
    let invariant = schema("Invariant", state, of_kind(DeclarationKind::Invariant).collect());
    let always =
        Vec::from_iter(schema("Always", &both, of_kind(DeclarationKind::Always).collect()));
    let goals = of_kind(DeclarationKind::Reachable).chunk_by(|it| it.heading.clone());
    let reachable =
        goals.into_iter().filter_map(|(_, goal)| schema("Reachable", state, goal.collect()));
    let reachable = reachable.collect_vec();
    let declares = invariant.is_some() || !always.is_empty() || !reachable.is_empty();
    declares.then(|| Machine { invariant, always, reachable, ..machine.clone() })
}

/// One diagnostic for each `@initial` step that is false of some initial state.
pub fn initial_mismatches(machine: &Machine, bounds: &Bounds, model: &Model) -> Vec<Diagnostic> {
    let world = World::new(machine, bounds);
    let unknowns = [&machine.constants.variables[..], &machine.init.variables].concat();
    let start_against = |term: &Term| {
        let start = machine.constants.terms().chain(machine.init.terms());
        solve(&world, &Query::new(unknowns.clone(), start.chain([term.negated()]).collect()))
    };
    let mismatch = |declaration: &Declaration| {
        let (term, span) = (&declaration.condition.term, declaration.condition.span);
        let answer = start_against(term);
        let stated = term.shown();
        let diagnostic =
            match answer.solutions.first().or(answer.undefined.as_ref().map(|it| &it.1)) {
                Some(state) => {
                    let names = term.free_names();
                    let shown = state.only(|name| names.contains(&name));
                    let values = Term::and(equations(&world, &unknowns, &shown));
                    let values = values.shown();
                    Diagnostic::finding(format!(
                        "`Init` allows `{values}`, where `{stated}` is not met"
                    ))
                }
                None if answer.is_unsatisfiable() => return None,
                None => {
                    Diagnostic::new(Severity::Undecided, format!("`Init` may not meet `{stated}`"))
                }
            };
        Some(diagnostic.at(span, "declared here").at(machine.init.span, ""))
    };
    let initial = model.declarations.iter().filter(|it| it.kind == DeclarationKind::Initial);
    let suspects = doubtful(&initial.collect_vec(), &mut |some| {
        start_against(&Term::and(some.iter().map(|it| it.condition.term.clone()))).is_refutation()
    });
    suspects.into_iter().filter_map(mismatch).collect()
}
