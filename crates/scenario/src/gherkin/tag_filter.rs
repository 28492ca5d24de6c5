//! Selects scenarios by a Cucumber tag expression.

use std::str::FromStr;

use gherkin::tagexpr::TagOperation;

use crate::Scenario;

/// The most tags in an expression.
const MAX_TAGS: usize = 1_000;
/// The most brackets and `not`s, which the crate parses by recursion.
const MAX_NESTING: usize = 100;

const DECLARATION_TAGS: [&str; 5] = ["types", "initial", "invariant", "always", "reachable"];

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
    /// Whether a scenario stays in the model.
    ///
    /// Declarations hold for whichever scenarios are chosen, so only a `not` removes one: `@fast`
    /// keeps every invariant, and `not @wip` drops those tagged `@wip`.
    pub fn keeps(&self, scenario: &Scenario) -> bool {
        holds(&self.0, &scenario.tags, scenario.tags.iter().any(|tag| declares(tag)), true)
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

/// Whether a tag, without its `@`, has a meaning to gherkinz.
pub fn is_reserved_tag(tag: &str) -> bool {
    declares(tag)
        || tag.split_once(':').is_some_and(|(key, _)| key.eq_ignore_ascii_case("operation"))
}

fn declares(tag: &str) -> bool {
    DECLARATION_TAGS.iter().any(|known| known.eq_ignore_ascii_case(tag))
}
