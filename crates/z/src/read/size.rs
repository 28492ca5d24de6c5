//! Refuses a file that has too many tokens, before any is made.

use gherkinz_diagnostic::{Diagnostic, FileId, Span};

use crate::limits::{MAX_SIGNS, MAX_WORDS};

const ENVIRONMENTS: [&str; 5] = ["zed}", "schema}", "axdef}", "gendef}", "syntax}"];

pub fn check(text: &str, file: FileId) -> Result<(), Vec<Diagnostic>> {
    // Every token takes a byte.
    if text.len() <= MAX_SIGNS.min(MAX_WORDS) {
        return Ok(());
    }
    let mut signs = text.bytes().enumerate().filter(|(_, byte)| byte.is_ascii_punctuation());
    let (at, limit, what) = if let Some((at, _)) = signs.nth(MAX_SIGNS) {
        (at, MAX_SIGNS, "brackets and other signs")
    } else if let Some(at) = words(text).nth(MAX_WORDS) {
        (at, MAX_WORDS, "names and numbers in its Z")
    } else {
        return Ok(());
    };
    let error = Diagnostic::error(format!("this file has more than {limit} {what}"));
    let span = Span::new(file, at..text.ceil_char_boundary(at + 1));
    Err(vec![error.at(span, "").hint("split the specification")])
}

/// Where each word starts that is in an environment or on a `%%` line. A character that cannot
/// stand in Z is a word by itself.
fn words(text: &str) -> impl Iterator<Item = usize> {
    let (mut in_environment, mut in_directive, mut in_comment) = (false, false, false);
    let mut previous = '\n';
    text.char_indices().filter_map(move |(at, character)| {
        let before = std::mem::replace(&mut previous, character);
        let is_at = |command: &str| {
            let rest = text[at..].strip_prefix(command);
            rest.is_some_and(|rest| ENVIRONMENTS.iter().any(|name| rest.starts_with(name)))
        };
        match character {
            '\n' => (in_directive, in_comment) = (false, false),
            _ if in_comment => {}
            '%' if before == '\n' && text[at..].starts_with("%%") => in_directive = true,
            '%' => in_comment = before != '%',
            '\\' => in_environment = is_at(r"\begin{") || (in_environment && !is_at(r"\end{")),
            ' ' | '\t' => {}
            _ if character.is_ascii_punctuation() => {}
            _ if character.is_ascii_alphanumeric()
                && (before.is_ascii_alphanumeric() || before == '\\') => {}
            _ => return (in_environment || in_directive).then_some(at),
        }
        None
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_of_z_are_counted() {
        let text =
            "prose \\begin{zed} k == f2~10 % or\n\\end{x} é \\end{zed} more\n%%inop \\op 3\nend";
        let starts: String = words(text).filter_map(|at| text[at..].chars().next()).collect();
        assert_eq!(starts, "zkf1xéi3");
    }
}
