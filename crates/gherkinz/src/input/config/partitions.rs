//! The `[partitions]` table of `gherkinz.toml`.

use std::collections::BTreeMap;

use gherkinz_analysis::derive::{CustomPartition, Text};
use gherkinz_diagnostic::{Diagnostic, FileId, Span};
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

#[derive(Default, Deserialize)]
pub(super) struct PartitionTable(BTreeMap<Spanned<String>, Vec<Spanned<String>>>);

impl PartitionTable {
    /// These partitions, then those of `shared` that they do not replace; and what is wrong.
    pub fn over(
        self,
        shared: &[CustomPartition],
        file: FileId,
    ) -> (Vec<CustomPartition>, Vec<Diagnostic>) {
        let text = |value: Spanned<String>| {
            let place = value.span();
            // Without its quotes, a plain string is as long as its place, and errors point into it.
            let quotes = usize::from(place.len() == value.get_ref().len() + 2);
            Text {
                span: Span::new(file, place.start + quotes..place.end - quotes),
                text: value.into_inner(),
            }
        };
        let entries = self.0.into_iter().sorted_by_key(|(name, _)| name.span().start);
        let own = entries.map(|(name, classes)| CustomPartition {
            name: text(name),
            classes: classes.into_iter().map(text).collect(),
        });
        let mut partitions = own.collect_vec();
        let is_same = |a: &CustomPartition, b: &CustomPartition| {
            a.name.text == b.name.text || a.operator().is_some_and(|op| b.operator() == Some(op))
        };
        let empty = partitions.iter().filter(|it| it.classes.is_empty() && it.operator().is_none());
        let empty = empty.map(|it| {
            Diagnostic::error(format!("the partition `{}` has no classes", it.name.text))
                .at(it.name.span, "list a Z predicate for each class")
        });
        let repeated = partitions.iter().tuple_combinations().filter(|(a, b)| is_same(a, b));
        let repeated = repeated.map(|(first, second)| {
            Diagnostic::error("one operator has two partitions")
                .at(second.name.span, "keep only one")
                .at(first.name.span, "also here")
        });
        let errors = empty.chain(repeated).collect();
        let kept = shared.iter().filter(|it| !partitions.iter().any(|own| is_same(own, it)));
        partitions.extend(kept.cloned().collect_vec());
        (partitions, errors)
    }
}
