//! The public names of the kinds of finding.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gherkinz_analysis::check::Kind;

/// Those whose severity the user may change. A stopped search is not among them.
const ADJUSTABLE: [Kind; 9] = [
    Kind::Deadlock,
    Kind::OnlyRefusals,
    Kind::NeverReached,
    Kind::OperationNeverHappens,
    Kind::CaseNeverHappens,
    Kind::OpenResult,
    Kind::NotInductive,
    Kind::TypeLimit,
    Kind::Prob,
];

pub fn name(kind: Kind) -> &'static str {
    match kind {
        Kind::Invariant => "invariant",
        Kind::Always => "always",
        Kind::Deadlock => "deadlock",
        Kind::OnlyRefusals => "only-refusals",
        Kind::NoInitialState => "no-initial-state",
        Kind::ContradictoryTypes => "contradictory-types",
        Kind::Undefined => "undefined",
        Kind::NeverReached => "never-reached",
        Kind::OperationNeverHappens => "operation-never-happens",
        Kind::CaseNeverHappens => "case-never-happens",
        Kind::OpenResult => "open-result",
        Kind::NotInductive => "not-inductive",
        Kind::TypeLimit => "type-limit",
        Kind::Prob => "prob",
        Kind::Incomplete => "incomplete",
    }
}

pub fn parser() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(ADJUSTABLE.map(name)).try_map(|text| {
        ADJUSTABLE.into_iter().find(|kind| name(*kind) == text).ok_or("not a kind of finding")
    })
}
