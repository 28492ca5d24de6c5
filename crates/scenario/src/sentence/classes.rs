//! Gives each token the word class that the grammar knows it by.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::tokens::Token;
use super::{Comparison, Determiner, Operator, Rounding};
use crate::english::{inflection, is_among};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Quoted,
    Number,
    /// Punctuation that the grammar has no use for.
    Sign,
    /// A word that adds nothing to the meaning, such as `already`.
    Filler,
    Determiner(Determiner),
    Pronoun(Determiner),
    Possessive,
    Preposition,
    Of,
    Be,
    Have,
    Do,
    Should,
    Can,
    Not,
    Verb,
    Participle,
    Comparison(Comparison),
    /// `or more`.
    Postfix(Comparison),
    Between,
    OneOf,
    Operator(Operator),
    /// `the smaller of`.
    Extreme(Operator),
    /// `twice`, `half of`.
    Multiple(Operator),
    Rounded(Rounding),
    Open,
    Close,
    /// Brackets round clauses.
    Begin,
    End,
    Comma,
    And,
    Or,
    /// `and` between clauses.
    AndAlso,
    /// `or` between clauses.
    OrElse,
    If,
    Then,
    That,
    Which,
}

/// The fixed words and phrases of each class, with `|` between them.
#[rustfmt::skip]
const FIXED: &[(Class, &str)] = &[
    (Class::Determiner(Determiner::Definite), "the|this|these|those|my|our|your"),
    (Class::Determiner(Determiner::Theirs), "his|her|their"),
    (Class::Determiner(Determiner::Its), "its"),
    (Class::Determiner(Determiner::Indefinite), "a|an"),
    (Class::Determiner(Determiner::Every), "every|each|all|all the|all of the|all my|each of the"),
    (Class::Determiner(Determiner::Some), "some|any|any of the"),
    (Class::Determiner(Determiner::No), "no|none of the"),
    (Class::Determiner(Determiner::Another), "another"),
    (Class::Pronoun(Determiner::Speaker), "i|we|you|me"),
    (Class::Pronoun(Determiner::They), "he|she|they|him|them"),
    (Class::Pronoun(Determiner::It), "it|itself"),
    (Class::Pronoun(Determiner::There), "there"),
    (Class::Preposition, "to|from|in|into|on|onto|at|by|with|without|for|as|off|out|out of|up|down\
        |over|under|through|after|before|per|via|within|inside|outside|against|about|during|until\
        |because of|due to|towards|behind|since|using"),
    (Class::Of, "of"),
    (Class::Be, "is|are|am|was|were|be|been|being|become|becomes|became|remain|remains|stay|stays\
        |equals|equal"),
    (Class::Have, "has|have|had|has got|have got"),
    (Class::Do, "do|does|did"),
    (Class::Should, "should|must|will|shall|would|ought to|have to|has to|need to|needs to\
        |want to|wants to|wish to|wishes to"),
    (Class::Can, "can|could|may|able to|allowed to|permitted to"),
    (Class::Not, "not|never|no longer"),
    (Class::Filler, "already|still|now|just|also|currently|successfully|again|yet|initially\
        |immediately|automatically|previously|always|please|anymore\
        |in total|finally|correctly|together"),
    (Class::Comparison(Comparison::Equal), "=|==|equal to|exactly|the same as"),
    (Class::Comparison(Comparison::Unequal), "!=|<>|≠|different from|other than"),
    (Class::Comparison(Comparison::Less), "<|less than|fewer than|lower than|smaller than|below"),
    (Class::Comparison(Comparison::More), ">|more than|greater than|higher than|larger than\
        |bigger than|above"),
    (Class::Comparison(Comparison::AtMost), "<=|≤|at most|no more than|no greater than\
        |less than or equal to"),
    (Class::Comparison(Comparison::AtLeast), ">=|≥|at least|no less than|no fewer than\
        |greater than or equal to|more than or equal to"),
    (Class::Comparison(Comparison::Subset), "a subset of"),
    (Class::Postfix(Comparison::AtLeast), "or more|or above|or higher|or greater|or over"),
    (Class::Postfix(Comparison::AtMost), "or less|or fewer|or below|or lower|or under"),
    (Class::Word, "the same as before|the same as it was"),
    (Class::Between, "between"),
    (Class::OneOf, "one of|either"),
    (Class::Operator(Operator::Plus), "+|plus"),
    (Class::Operator(Operator::Minus), "-|−|minus"),
    (Class::Operator(Operator::Times), "*|×|times|multiplied by"),
    (Class::Operator(Operator::Divide), "/|÷|divided by"),
    (Class::Operator(Operator::Modulo), "modulo|mod"),
    (Class::Extreme(Operator::Smaller), "the smaller of|the lesser of|the lower of|the minimum of"),
    (Class::Extreme(Operator::Larger), "the larger of|the greater of|the higher of|the maximum of"),
    (Class::Extreme(Operator::Plus), "the sum of"),
    (Class::Multiple(Operator::Times), "twice|double"),
    (Class::Multiple(Operator::Divide), "half|half of"),
    (Class::Rounded(Rounding::Down), "rounded down|, rounded down"),
    (Class::Rounded(Rounding::Up), "rounded up|, rounded up"),
    (Class::Open, "("),
    (Class::Close, ")"),
    (Class::Comma, ","),
    (Class::And, "and|but|, and|, but|and then|&"),
    (Class::Or, "or|, or"),
    (Class::If, "if|whenever"),
    (Class::Then, "then|, then"),
    (Class::That, "that|because|whether"),
    (Class::Which, "which|who|, which"),
];

/// Words that only announce a check, the longer of two alike first.
const PREAMBLES: [&[&str]; 12] = [
    &["ensure", "that"],
    &["ensure"],
    &["verify", "that"],
    &["check", "that"],
    &["assert", "that"],
    &["make", "sure", "that"],
    &["make", "sure"],
    &["i", "expect", "that"],
    &["i", "should", "see", "that"],
    &["i", "can", "see", "that"],
    &["i", "see", "that"],
    &["that"],
];

type Entry = (Vec<&'static str>, Class);

/// By first word, the longest first.
static BY_FIRST_WORD: LazyLock<FxHashMap<&str, Vec<Entry>>> = LazyLock::new(|| {
    let mut index: FxHashMap<&str, Vec<Entry>> = FxHashMap::default();
    for (class, phrase) in fixed_phrases() {
        let words: Vec<&str> = phrase.split(' ').collect();
        index.entry(words[0]).or_default().push((words, class));
    }
    index
        .values_mut()
        .for_each(|entries| entries.sort_by_key(|(words, _)| usize::MAX - words.len()));
    index
});

pub(super) fn fixed_phrases() -> impl Iterator<Item = (Class, &'static str)> {
    FIXED.iter().flat_map(|(class, phrases)| phrases.split('|').map(|phrase| (*class, phrase)))
}

pub(super) fn is_fixed_word(word: &str) -> bool {
    BY_FIRST_WORD.contains_key(word)
}

pub(super) fn classify(mut tokens: Vec<Token>) -> Vec<Token> {
    tokens.retain(|token| token.class != Class::Sign || !is_among(&token.text, ": . ! ? #"));
    let preamble = PREAMBLES.iter().find(|words| starts_with(&tokens, words));
    let mut classified = Vec::with_capacity(tokens.len());
    let mut tokens = tokens.drain(preamble.map_or(0, |words| words.len())..);
    while let Some(first) = tokens.as_slice().first() {
        let mut entries = BY_FIRST_WORD.get(first.lower.as_str()).into_iter().flatten();
        let fixed = entries.find(|(words, _)| starts_with(tokens.as_slice(), words));
        let Some(mut token) = tokens.next() else { break };
        if let Some((words, class)) = fixed {
            token.class = *class;
            token.take_in(&mut tokens, words.len() - 1);
            if words.len() > 1 {
                token.lower = words.join(" ");
                token.text = token.lower.clone();
            }
        }
        classified.push(token);
    }
    for at in 0..classified.len() {
        classified[at].class = in_context(&classified, at);
    }
    classified.retain(|token| token.class != Class::Filler);
    classified
}

fn starts_with(tokens: &[Token], words: &[&str]) -> bool {
    tokens.len() >= words.len()
        && tokens.iter().zip(words).all(|(token, word)| {
            matches!(token.class, Class::Word | Class::Sign) && token.lower == *word
        })
}

/// A fixed word is an ordinary one where it cannot do its job: `the can`, `3 times`, `plan A`.
fn in_context(tokens: &[Token], at: usize) -> Class {
    let token = &tokens[at];
    let before = at.checked_sub(1).map(|at| tokens[at].class);
    let after = tokens.get(at + 1).map(|token| token.class);
    let operand_follows = matches!(
        after,
        Some(
            Class::Word
                | Class::Quoted
                | Class::Number
                | Class::Determiner(_)
                | Class::Open
                | Class::Extreme(_)
                | Class::Multiple(_)
        )
    );
    let follows_operand = matches!(
        before,
        Some(Class::Word | Class::Number | Class::Quoted | Class::Close | Class::Rounded(_))
    );
    let follows_article = matches!(before, Some(Class::Determiner(_)));
    let is_measured = matches!(before, Some(Class::Be | Class::Have));
    // `one of on or off`, `from off to manual`.
    let is_listed =
        matches!(before, Some(Class::OneOf | Class::Comma | Class::Or | Class::Preposition))
            && (matches!(after, None | Some(Class::Comma | Class::Or))
                || tokens[at - 1].lower == "from" && tokens[at + 1].lower == "to");
    let is_word = token.text.starts_with(char::is_alphabetic);
    match token.class {
        Class::Possessive if matches!(before, Some(Class::Pronoun(_))) => Class::Be,
        Class::Determiner(Determiner::Theirs) if !operand_follows => {
            Class::Pronoun(Determiner::They)
        }
        Class::Determiner(_) if token.lower == "this" && !operand_follows => {
            Class::Pronoun(Determiner::It)
        }
        Class::Determiner(_) if token.text == "A" && at > 0 => Class::Word,
        Class::Determiner(_) if after.is_some() && is_among(&token.lower, "the a an my") => {
            token.class
        }
        Class::Determiner(_) if !operand_follows => Class::Word,
        Class::Operator(_) if token.lower == "minus" && !follows_operand => Class::Sign,
        Class::Operator(_) if is_word && !(operand_follows && follows_operand) => Class::Word,
        Class::Operator(_) if after.is_none() && before != Some(Class::Number) => Class::Word,
        Class::Multiple(_) if before.is_none() || follows_article || !operand_follows => {
            Class::Word
        }
        Class::Multiple(_) if matches!(before, Some(Class::Should | Class::Pronoun(_))) => {
            Class::Word
        }
        Class::Multiple(_) if token.lower != "twice" && after == Some(Class::Word) => Class::Word,
        Class::Comparison(_)
            if after.is_none() && (is_word || follows_operand) && token.lower != "exactly" =>
        {
            Class::Word
        }
        Class::Preposition
            if token.lower == "up"
                && is_measured
                && tokens.get(at + 2).is_some_and(|next| next.class == Class::Number)
                && tokens[at + 1].lower == "to" =>
        {
            Class::Comparison(Comparison::AtMost)
        }
        Class::Preposition
            if token.lower == "to" && before == Some(Class::Comparison(Comparison::AtMost)) =>
        {
            Class::Filler
        }
        Class::Preposition | Class::Can | Class::Should | Class::Filler | Class::Be | Class::Do
            if follows_article =>
        {
            Class::Word
        }
        Class::Preposition if is_listed && is_among(&token.lower, "on off in out up down") => {
            Class::Word
        }
        Class::Preposition if is_measured && after == Some(Class::Number) => {
            match token.lower.as_str() {
                "over" => Class::Comparison(Comparison::More),
                "under" => Class::Comparison(Comparison::Less),
                _ => Class::Preposition,
            }
        }
        Class::Comparison(_) if after.is_none() => Class::Filler,
        Class::Be if token.lower == "equal" && before == Some(Class::Be) => Class::Word,
        Class::Be if token.lower.starts_with("equal") && after.is_none() => Class::Word,
        Class::Filler if before == Some(Class::Be) && after.is_none() => Class::Word,
        Class::If
            if at > 0 && is_among(&inflection(&tokens[at - 1].lower).0, "check ask see test") =>
        {
            Class::That
        }
        Class::Then if !tokens[..at].iter().any(|token| token.class == Class::If) => Class::Filler,
        Class::Word if token.lower == "only" && after == Some(Class::Number) => Class::Filler,
        Class::Word if token.lower == "x" && before == Some(Class::Number) && operand_follows => {
            Class::Filler
        }
        class => class,
    }
}
