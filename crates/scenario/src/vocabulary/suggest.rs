//! Drafts a vocabulary entry for a step that could not be read.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::pattern::{NUMBER, STRING};
use crate::{Keyword, Step};

static VALUES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"(?<string>{STRING})|(?<number>{NUMBER})")).expect("the regex is valid")
});

/// The sentence has capitals where the author must choose a word.
pub fn entry(step: &Step) -> String {
    let (expression, count) = expression(&step.text);
    let values = (1..=count).map(|at| format!("{{{at}}}"));
    let is = if step.keyword == Keyword::Then { "should be" } else { "is" };
    let sentences = match (step.keyword, count) {
        (Keyword::When, 0) => vec!["the user VERBS".to_owned()],
        (Keyword::When, _) => vec![format!("the user VERBS {}", values.format(" with "))],
        (_, 0) => vec![format!("the NOUN {is} VALUE")],
        _ => values.map(|value| format!("the NOUN {is} {value}")).collect(),
    };
    let sentences = match &sentences[..] {
        [one] => toml_string(one),
        many => format!("[{}]", many.iter().map(|sentence| toml_string(sentence)).format(", ")),
    };
    format!("[vocabulary.steps]\n{} = {sentences}", toml_string(&expression))
}

/// An expression that matches the text whatever its values, and how many those are.
fn expression(text: &str) -> (String, usize) {
    let mut expression = String::new();
    let (mut done, mut count) = (0, 0);
    for groups in VALUES.captures_iter(text) {
        let range = groups.get_match().range();
        let is_string = groups.name("string").is_some();
        let joined_before = text[..range.start].ends_with(char::is_alphanumeric);
        let joined_after = is_string && text[range.end..].starts_with(char::is_alphanumeric);
        if !joined_before && !joined_after {
            push_escaped(&mut expression, &text[done..range.start]);
            expression += if is_string { "{string}" } else { "{number}" };
            (done, count) = (range.end, count + 1);
        }
    }
    push_escaped(&mut expression, &text[done..]);
    (expression, count)
}

fn push_escaped(expression: &mut String, text: &str) {
    for c in text.chars() {
        if r"{}()\/".contains(c) {
            expression.push('\\');
        }
        expression.push(if c.is_whitespace() { ' ' } else { c });
    }
}

fn toml_string(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04X}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).format(""))
}
