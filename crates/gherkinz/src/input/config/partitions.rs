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
        // An operator has several spellings.
        let key = |it: &CustomPartition| it.operator().ok_or_else(|| it.name.text.clone());
        let (mut places, mut errors) = (BTreeMap::new(), Vec::new());
        for partition in &partitions {
            let CustomPartition { name, classes } = partition;
            if let Some(first) = places.insert(key(partition), name.span) {
                let error = Diagnostic::error("one operator has two partitions");
                errors.push(error.at(name.span, "keep only one").at(first, "also here"));
            }
            if classes.is_empty() && partition.operator().is_none() {
                let error =
                    Diagnostic::error(format!("the partition `{}` has no classes", name.text));
                errors.push(error.at(name.span, "list a Z predicate for each class"));
            }
        }
        partitions.extend(shared.iter().filter(|it| !places.contains_key(&key(it))).cloned());
        (partitions, errors)
    }
}
