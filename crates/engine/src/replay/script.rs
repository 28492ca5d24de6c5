use gherkinz_diagnostic::Span;
use gherkinz_z::{Name, Term, Variable};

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
    /// A step which says that the state stays as it is, but for what `expected` mentions.
    pub keeps_the_rest: Option<Span>,
    /// A call outside the precondition then passes.
    pub expects_refusal: bool,
    /// The call is made only where no other scenario of its operation applies.
    pub otherwise: bool,
}

impl Call {
    /// `expected`, then `x' = x` for each state variable that the call must keep.
    pub fn all_expected<'a>(
        &'a self,
        state: impl IntoIterator<Item = &'a Variable>,
    ) -> impl Iterator<Item = Condition> {
        let frames = state.into_iter().filter_map(|variable| {
            let span = self.keeping(variable.name.primed())?;
            Some(Condition { term: variable.frame(), span, stance: Stance::Rule })
        });
        self.expected.iter().cloned().chain(frames)
    }

    /// The step by which a state variable, given by its primed name, must keep its value.
    pub(super) fn keeping(&self, after: Name) -> Option<Span> {
        let is_stated = |step: &Condition| step.term.mentions(&|name| name == after);
        self.keeps_the_rest.filter(|_| !self.expected.iter().any(is_stated))
    }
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
