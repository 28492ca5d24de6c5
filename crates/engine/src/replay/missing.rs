//! What a conditional script leaves unsaid.

use gherkinz_z::Term;
use itertools::Itertools;

use super::path::{Fact, Path, Source};
use super::search::{Search, Stuck};
use crate::{Binding, holds};

/// Predicates on the start and the inputs that hold on the good path and rule out the bad one.
/// `example` is on the bad one.
///
/// A guard is given as it stands. Anything else is given by values that meet it.
pub(super) fn missing(
    search: &Search<'_>,
    bad: &Path<'_>,
    good: &Path<'_>,
    example: &Binding,
) -> Result<Vec<Term>, Stuck> {
    let witness = search.example(good.predicates())?.unwrap_or_default();
    let is_guard = |fact: &Fact| {
        matches!(fact.source, Source::Guard(_) | Source::Refusal)
            && !fact.term.mentions(&|name| search.is_result(name))
    };
    let world = search.context.world;
    let broken = good.facts.iter().filter(|fact| holds(&fact.term, world, example) != Ok(true));
    let mut missing = Vec::new();
    for fact in broken.sorted_by_key(|it| (!is_guard(it), matches!(it.source, Source::Limit(_)))) {
        if is_guard(fact) {
            missing.push(fact.term.clone());
        } else {
            let is_wanted = |name| !search.is_result(name) && fact.term.mentions(&|n| n == name);
            missing.extend(search.pins(&witness.renamed(|name| is_wanted(name).then_some(name))));
        }
        if search.example([&bad.predicates()[..], &missing].concat())?.is_none() {
            break;
        }
    }
    Ok(missing.into_iter().unique().collect())
}
