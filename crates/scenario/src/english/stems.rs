//! Whether two texts speak of the same thing.

use super::name_parts;

/// The lower-case words of three letters or more, with camel case taken apart.
pub fn content_words(text: &str) -> Vec<String> {
    let runs = text.split(|letter: char| !letter.is_alphabetic()).filter(|run| run.len() > 2);
    runs.flat_map(name_parts).filter(|word| word.len() > 2).collect()
}

/// Whether two words differ only in a short ending.
pub fn same_stem(one: &str, other: &str) -> bool {
    let common = one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    one == other || (common >= 4 && common + 3 >= one.chars().count().max(other.chars().count()))
}
