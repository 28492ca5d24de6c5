//! English word forms: plurals, tenses, number words and units.

mod nouns;
mod numerals;
mod stems;
mod units;
mod verbs;

pub use nouns::{is_plural, name_parts, plural, singular};
pub(crate) use numerals::numeral;
pub use numerals::{ORDINALS, ordinal};
pub use stems::{content_words, same_stem};
pub use units::Measure;
pub use verbs::{Form, inflection, is_known_verb, participle, third_person};

/// Whether a word is one of a list written with spaces between.
pub fn is_among(word: &str, list: &str) -> bool {
    let (word, list) = (word.as_bytes(), list.as_bytes());
    let Some(first) = word.first().filter(|_| !word.contains(&b' ')) else { return false };
    // Looking for the first letter is several times quicker than splitting the list.
    memchr::memchr_iter(*first, list).any(|at| {
        list.get(at + word.len()).is_none_or(|next| *next == b' ')
            && (at == 0 || list[at - 1] == b' ')
            && list[at..].starts_with(word)
    })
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

#[cfg(test)]
mod tests {
    #[test]
    fn only_whole_words_are_among_a_list() {
        let among = |word| super::is_among(word, "add ad up étape");
        assert!(["add", "ad", "up", "étape"].into_iter().all(among));
        assert!(!["", "a", "dd", "p", "ad up", "étapes", "tape"].into_iter().any(among));
    }
}
