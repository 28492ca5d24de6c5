use gherkinz_diagnostic::Span;
use gherkinz_z::{Name, Term};

/// A run to try on a machine: what holds at the start, then calls with their expected results.
#[derive(Debug, Clone, Default)]
pub struct Script {
    /// Over the unprimed state and the constants. What they leave open is free.
    pub given: Vec<Condition>,
    pub calls: Vec<Call>,
    /// The individuals that the script names, as atoms numbered from 0 within each given set.
    pub individuals: Vec<Term>,
}

#[derive(Debug, Clone)]
pub struct Call {
    pub operation: Name,
    pub span: Span,
    /// Over the inputs and the state before: `amount? = 4`, `amount? < credit`.
    pub conditions: Vec<Condition>,
    /// Over the state before and after this call, its inputs and its outputs.
    pub expected: Vec<Condition>,
    /// A call outside the precondition then passes.
    pub expects_refusal: bool,
    /// The call is made only where no other scenario of its operation applies.
    pub otherwise: bool,
}

#[derive(Debug, Clone)]
pub struct Condition {
    pub term: Term,
    /// The step that it came from.
    pub span: Span,
    pub stance: Stance,
}

/// How a step means its predicate. Replay treats all alike; drafting does not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    /// `place = literal` for a number, an input or a whole table: one instance of an unstated rule.
    Example,
    /// A comparison, change, expression, word value, negation or membership, meant as written.
    Rule,
}
