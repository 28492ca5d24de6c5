//! Selects scenarios by a Cucumber tag expression.

use std::str::FromStr;

use gherkin::tagexpr::TagOperation;

use crate::Scenario;

/// The most tags in an expression.
const MAX_TAGS: usize = 1_000;
/// The most brackets and `not`s, which the crate parses by recursion.
const MAX_NESTING: usize = 100;

/// An expression such as `@fast and not (@wip or @manual)`.
#[derive(Debug, Clone)]
pub struct TagFilter(TagOperation);

impl FromStr for TagFilter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words = text.split([' ', '\t', '(', ')']).filter_map(|word| word.split('@').next());
        let nesting =
            text.matches('(').count() + words.flat_map(|word| word.matches("not")).count();
        if text.matches('@').count() > MAX_TAGS || nesting > MAX_NESTING {
            return Err(format!(
                "a tag expression is limited to {MAX_TAGS} tags, and {MAX_NESTING} brackets or `not`s"
            ));
        }
        text.trim().parse().map(Self).map_err(|_| {
            format!("`{text}` is not a tag expression; write one like `@fast and not (@a or @b)`")
        })
    }
}

impl TagFilter {
    /// Whether a scenario's own tags meet the expression.
    pub fn matches(&self, scenario: &Scenario) -> bool {
        holds(&self.0, &scenario.tags, false, true)
    }

    /// Whether a scenario stays in the model.
    ///
    /// Declarations hold for whichever scenarios are chosen, so only a `not` removes one: `@fast`
    /// keeps every invariant, and `not @wip` drops those tagged `@wip`.
    pub fn keeps(&self, scenario: &Scenario) -> bool {
        holds(&self.0, &scenario.tags, scenario.declared_kinds().next().is_some(), true)
    }
}

/// With `lenient`, a tag that is asked for, and not ruled out, counts as present.
fn holds(operation: &TagOperation, tags: &[String], lenient: bool, wanted: bool) -> bool {
    let part = |operation| holds(operation, tags, lenient, wanted);
    match operation {
        TagOperation::And(left, right) => part(left) && part(right),
        TagOperation::Or(left, right) => part(left) || part(right),
        TagOperation::Not(inner) => !holds(inner, tags, lenient, !wanted),
        TagOperation::Tag(tag) => (lenient && wanted) || tags.contains(tag),
    }
}
