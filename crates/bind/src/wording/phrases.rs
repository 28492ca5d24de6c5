//! Finds the phrases that can be put together from the words of a text, in any order.

use std::collections::{BTreeMap, BTreeSet};

use gherkinz_scenario::english::{inflection, name_parts, singular};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::resolve::Label;

/// Words that a name can have although the steps for it do not.
const IMPLIED: &str = "do the value of by word outcome success ok okay refused yes no none";
/// If no more phrases than this start alike, taking them all is quicker than trying each word.
const FEW: usize = 4;

/// Things filed under the keys of phrases.
#[derive(Debug)]
pub struct Phrases<T>(BTreeMap<&'static str, Vec<T>>);

impl<T> Default for Phrases<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Copy + Ord> Phrases<T> {
    pub fn add(&mut self, phrase: Label, thing: T) {
        self.0.entry(phrase.key.as_str()).or_default().push(thing);
    }

    /// The things whose phrases the text has the words for, and a few others.
    pub fn within(&self, text: &str) -> BTreeSet<T> {
        let words = words(text);
        let (mut found, mut seen) = (BTreeSet::new(), FxHashSet::default());
        let mut starts = vec![String::new()];
        while let Some(start) = starts.pop() {
            let alike = self.0.range(start.as_str()..).take_while(|it| it.0.starts_with(&start));
            if alike.clone().nth(FEW).is_none() {
                found.extend(alike.flat_map(|(_, things)| things));
                continue;
            }
            found.extend(self.0.get(start.as_str()).into_iter().flatten());
            // Two values do not make one number.
            let after_number = start.ends_with(char::is_numeric);
            let next =
                words.iter().filter(|it| !(after_number && it.starts_with(char::is_numeric)));
            starts
                .extend(next.map(|word| start.clone() + word).filter(|it| seen.insert(it.clone())));
        }
        found
    }
}

/// What the key of a phrase in the text can be made of.
fn words(text: &str) -> Vec<String> {
    let names = text.split(|c: char| !c.is_alphanumeric() && c != '_').chain(IMPLIED.split(' '));
    let forms = names.unique().flat_map(|name| {
        let parts = name_parts(name);
        let whole: String = parts.iter().map(|part| singular(part)).collect();
        let stems = |part: String| [singular(&inflection(&part).0), singular(&part)];
        parts.into_iter().flat_map(stems).chain([whole])
    });
    forms.unique().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_are_found_among_many() {
        let mut phrases = Phrases::default();
        (0..5_000).for_each(|at| phrases.add(Label::new(&format!("openValve{at}")), at));
        let found = phrases.within("valve 12 is opened 3 times, and valve 4321");
        assert_eq!(Vec::from_iter(found), [3, 12, 4321]);
    }
}
