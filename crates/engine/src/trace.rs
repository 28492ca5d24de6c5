use gherkinz_z::Name;

use crate::Binding;

/// A state, and the calls made from it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Trace {
    pub start: Binding,
    pub steps: Vec<Transition>,
}

/// One call and its result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Transition {
    pub operation: Name,
    /// The first case that allows it.
    pub case: Name,
    pub inputs: Binding,
    pub outputs: Binding,
    /// The state after, by unprimed names.
    pub after: Binding,
}

impl Trace {
    pub fn last_state(&self) -> &Binding {
        self.steps.last().map_or(&self.start, |step| &step.after)
    }

    /// The states before and after the last step, the second by primed names.
    pub fn around_last_step(&self) -> Option<Binding> {
        let (last, earlier) = self.steps.split_last()?;
        Some(earlier.last().map_or(&self.start, |step| &step.after).with(&last.after.primed()))
    }
}

impl Transition {
    /// The outputs, and the state after by primed names.
    pub fn results(&self) -> Binding {
        self.outputs.with(&self.after.primed())
    }
}
