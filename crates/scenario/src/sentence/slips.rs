//! Words one slip of the finger away from a form, which must not pass for names or facts.

use super::Problem;
use super::classes::{Class, is_fixed_word};
use super::tokens::Token;
use crate::english::{Measure, is_among, is_known_verb};

/// Each form's words, with the words that must stand before and after them; empty for any.
/// `^` and `$` are the ends of the step, and `#` is a number.
const FORMS: [(&str, &str, &str); 14] = [
    ("", "should", ""),
    ("", "must", "be not have"),
    ("should must", "be have not", ""),
    ("at", "least most", "# the"),
    ("is are be has have", "more less greater fewer", "than"),
    ("more less greater fewer", "than", "# the"),
    ("is are be", "increased decreased multiplied", "by"),
    ("", "divided", "by"),
    ("", "becomes between previous unchanged", ""),
    ("^", "subtract multiply divide remove", ""),
    ("^", "add", "#"),
    ("is are be not", "refused rejected denied changed", "$ with"),
    ("nothing", "changes", "$"),
    ("#", "plus minus times", "#"),
];

/// Real words that are one letter from a form's.
const INNOCENT: &str = "precious pervious shoulder mist mast dust bust rust host cost post last \
    lease east beast odd remote reused defused chained unchained uncharged then that became";

pub(super) fn check(tokens: &[Token]) -> Result<(), Problem> {
    let spelling = |at: Option<usize>, edge: &'static str| match at.and_then(|at| tokens.get(at)) {
        Some(token) if token.class == Class::Number => "#",
        Some(token) => token.lower.as_str(),
        None => edge,
    };
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.class == Class::Word) {
        let word = token.lower.as_str();
        let has_decimal_comma =
            word.contains(',') && word.starts_with(|c: char| c.is_ascii_digit());
        if has_decimal_comma
            && tokens.get(at + 1).is_some_and(|next| Measure::spelled(&next.lower).is_some())
        {
            return Err(Problem::new(format!("`{word}` is not a number"), token.range.clone())
                .hint("write decimals with a point, and thousands as `1,000`"));
        }
        // No fixed word is a slip, and they make up half of most steps.
        if is_fixed_word(word) {
            continue;
        }
        let (before, after) = (spelling(at.checked_sub(1), "^"), spelling(Some(at + 1), "$"));
        let fits = |word: &str, list: &str| list.is_empty() || is_among(word, list);
        let meant = FORMS
            .iter()
            .filter(|(left, _, right)| fits(before, left) && fits(after, right))
            .flat_map(|(_, words, _)| words.split_ascii_whitespace())
            .chain(["is", "are"].into_iter().filter(|form| is_shuffled(word, form)))
            .find(|form| {
                form.len().abs_diff(word.len()) <= 1
                    && word.chars().filter(|letter| !form.contains(*letter)).count() <= 1
                    && strsim::osa_distance(word, form) == 1
            });
        let is_real = || is_known_verb(word) || is_among(word, INNOCENT);
        if let Some(meant) = meant.filter(|_| !is_real()) {
            let message = format!("`{}` looks like a slip for `{meant}`", token.text);
            return Err(Problem::new(message, token.range.clone())
                .hint(format!("write `{meant}`, or put the word in quotes if it is a value")));
        }
    }
    Ok(())
}

/// Short words have too many neighbours for any slip but a swap or a doubled letter to tell.
fn is_shuffled(word: &str, form: &str) -> bool {
    word.len() >= form.len()
        && word.chars().all(|letter| form.contains(letter))
        && form.chars().all(|letter| word.contains(letter))
        && !is_among(word, "area rare")
}
