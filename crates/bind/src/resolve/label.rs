//! Phrases with what does not matter about them taken out.

use std::cell::RefCell;

use gherkinz_scenario::english::{self, name_parts};
use gherkinz_z::Name;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// What all spellings of a phrase share.
pub type Key = Name;

/// A phrase that names something. Case, spacing and plurals make no difference to its key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label {
    pub key: Key,
    text: Name,
}

impl Label {
    pub fn new(text: &str) -> Self {
        thread_local! {
            // The same few phrases come up in every step, and taking one apart is slow.
            static KNOWN: RefCell<FxHashMap<String, Label>> = RefCell::default();
        }
        // Comparing empty strings stalls some processors, and a space has the same label.
        let text = if text.is_empty() { " " } else { text };
        KNOWN.with_borrow_mut(|known| {
            known.get(text).copied().unwrap_or_else(|| {
                let parts = name_parts(text);
                let key: String = parts.iter().map(|part| english::singular(part)).collect();
                let label = Self { key: Name::new(&key), text: Name::new(&parts.join(" ")) };
                known.insert(text.to_owned(), label);
                label
            })
        })
    }

    pub fn of<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> Self {
        let mut words = words.into_iter().filter(|word| !word.as_ref().is_empty()).peekable();
        let Some(first) = words.next() else { return Self::new("") };
        if words.peek().is_none() {
            return Self::new(first.as_ref());
        }
        let mut text = String::with_capacity(64);
        [first].into_iter().chain(words).for_each(|word| text.extend([word.as_ref(), " "]));
        Self::new(&text)
    }

    /// In lower case, with single spaces.
    pub fn text(self) -> &'static str {
        self.text.as_str()
    }

    pub fn words(self) -> impl DoubleEndedIterator<Item = &'static str> {
        self.text().split_ascii_whitespace()
    }

    pub fn is_empty(self) -> bool {
        self.text().is_empty()
    }

    pub fn is(self, key: &str) -> bool {
        self.key.as_str() == key
    }

    /// Whether its key is in a list written with spaces between.
    pub fn is_among(self, keys: &str) -> bool {
        english::is_among(self.key.as_str(), keys)
    }

    #[must_use]
    pub fn then(self, other: Label) -> Label {
        Label::of([self.text(), other.text()])
    }

    /// Its last word, which says what kind of thing it is.
    #[must_use]
    pub fn head(self) -> Label {
        self.text().rsplit_once(' ').map_or(self, |(_, last)| Label::new(last))
    }

    /// The shorter phrases that it ends in, the longest first.
    pub fn endings(self) -> impl Iterator<Item = Label> {
        self.text().match_indices(' ').map(move |(at, _)| Label::new(&self.text()[at..]))
    }

    /// What follows its first word, if that is one of those listed.
    pub fn after_any(self, firsts: &str) -> Option<Label> {
        let (first, rest) = self.text().split_once(' ')?;
        english::is_among(first, firsts).then(|| Label::new(rest))
    }

    #[must_use]
    pub fn without(self, unwanted: &str) -> Label {
        Label::of(self.words().filter(|word| !english::is_among(word, unwanted)))
    }

    /// The label of one thing, where its plural names a collection: a `track` among the `tracks`.
    #[must_use]
    pub fn as_one(self) -> Label {
        if self.key.as_str().ends_with('?') {
            self
        } else {
            Label { key: self.key.decorated("?"), ..self }
        }
    }

    #[must_use]
    pub fn singular(self) -> Label {
        self.with_last(english::singular)
    }

    #[must_use]
    pub fn plural(self) -> Label {
        self.with_last(english::plural)
    }

    pub fn is_plural(self) -> bool {
        self.words().next_back().is_some_and(english::is_plural)
    }

    fn with_last(self, change: fn(&str) -> String) -> Label {
        let (front, last) = self.text().rsplit_once(' ').unwrap_or(("", self.text()));
        if last.is_empty() { self } else { Label::of([front, &change(last)]) }
    }
}

impl std::fmt::Display for Label {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.text())
    }
}

/// The key of a value. Plurals matter in a value, and so do any signs in it.
pub fn value_key(text: &str) -> Key {
    let is_plain = text.starts_with(char::is_alphabetic)
        && text.chars().all(|letter| letter.is_alphanumeric() || " _-".contains(letter));
    if is_plain { Name::new(&name_parts(text).concat()) } else { Name::new(text) }
}

/// The candidate that a text is most likely a slip for.
pub fn nearest<'a>(text: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = text.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= (text.len() / 4).min(2))
        .min()
        .map(|(_, candidate)| candidate)
}

/// Some choices for a message, in back quotes.
pub fn listing<T: std::fmt::Display>(choices: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 12;
    let mut quoted = choices.into_iter().map(|choice| format!("`{choice}`"));
    let shown = quoted.by_ref().take(MOST).join(", ");
    if quoted.next().is_some() { shown + ", …" } else { shown }
}
