//! English word forms: plurals, tenses, number words and units.

mod nouns;
mod numerals;
mod units;
mod verbs;

pub use nouns::{is_plural, name_parts, plural, singular};
pub(crate) use numerals::numeral;
pub use numerals::{ORDINALS, ordinal};
pub use units::Measure;
pub use verbs::{Form, inflection, is_known_verb, participle, third_person};

/// Whether a word is one of a list written with spaces between.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

fn is_vowel(letter: char) -> bool {
    matches!(letter, 'a' | 'e' | 'i' | 'o' | 'u')
}

/// Adds the `-s` that plurals and verbs share.
fn with_s(word: &str) -> String {
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(is_vowel) => format!("{stem}ies"),
        _ if ["s", "x", "z", "ch", "sh"].iter().any(|end| word.ends_with(end)) => {
            format!("{word}es")
        }
        _ => format!("{word}s"),
    }
}
