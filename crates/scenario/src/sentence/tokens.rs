//! Cuts a step into words, numbers, quoted text and signs.

use std::ops::Range;

use super::classes::Class;
use super::numbers::{literal, number};
use super::{Determiner, Item, MAX_TOKENS, Number, Problem, Word};
use crate::english::{self, Measure};

#[derive(Debug, Clone)]
pub(super) struct Token {
    pub class: Class,
    /// As written, without quotes.
    pub text: String,
    pub lower: String,
    pub range: Range<usize>,
    pub number: Option<Number>,
}

impl Token {
    fn new(class: Class, text: &str, range: Range<usize>) -> Self {
        Self { class, text: text.to_owned(), lower: text.to_lowercase(), range, number: None }
    }

    /// Extends it over the next few tokens.
    pub fn take_in(&mut self, following: impl Iterator<Item = Token>, count: usize) {
        following.take(count).for_each(|next| self.range.end = next.range.end);
    }

    pub fn word(&self) -> Word {
        Word { text: self.text.clone(), range: self.range.clone() }
    }

    pub fn item(&self) -> Item {
        match &self.number {
            Some(number) => Item::Number(number.clone()),
            None if self.class == Class::Quoted => Item::Quoted(self.word()),
            None => Item::Word(self.word()),
        }
    }

    pub fn is_negation(&self) -> bool {
        matches!(self.class, Class::Not | Class::Determiner(Determiner::No))
    }

    pub fn is_quantity(&self) -> bool {
        matches!(
            self.class,
            Class::Number | Class::Comparison(_) | Class::Postfix(_) | Class::OneOf
        )
    }

    pub fn gist(&self) -> Option<Word> {
        let text = match self.class {
            Class::Verb => match english::inflection(&self.lower) {
                (base, english::Form::Base) => english::third_person(&base),
                _ => self.lower.clone(),
            },
            Class::Have => "has".to_owned(),
            Class::Can => "can".to_owned(),
            Class::Determiner(Determiner::Every) => "every".to_owned(),
            Class::Word | Class::Quoted | Class::Participle | Class::Preposition | Class::Of => {
                self.text.clone()
            }
            Class::Or | Class::OrElse | Class::If | Class::Between => self.lower.clone(),
            _ => return None,
        };
        Some(Word { text, range: self.range.clone() })
    }
}

pub(super) fn cut(text: &str) -> Result<Vec<Token>, Problem> {
    let mut tokens = Vec::with_capacity(16);
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        if tokens.len() >= MAX_TOKENS && !first.is_whitespace() {
            let message = format!("this step has more than {MAX_TOKENS} words");
            return Err(Problem::new(message, 0..text.len()).hint("split it into several steps"));
        }
        let rest = &text[at..];
        let follows_word =
            text[..at].ends_with(|c: char| c.is_alphanumeric() || "\"”)".contains(c));
        at += if first.is_whitespace() {
            first.len_utf8()
        } else if let Some(length) = possessive(rest).filter(|_| follows_word) {
            tokens.push(Token::new(Class::Possessive, "'s", at..at + length));
            length
        } else if let Some((inner, length)) = quotation(rest) {
            let mut token = Token::new(Class::Quoted, inner, at..at + length);
            if let Item::Number(mut number) = literal(inner) {
                let start = at + first.len_utf8();
                number.range = number.range.start + start..number.range.end + start;
                (token.class, token.number) = (Class::Number, Some(number));
            }
            tokens.push(token);
            length
        } else if let Some((number, length)) = number(rest, at, !follows_word) {
            let token = Token::new(Class::Number, &rest[..length], at..at + length);
            tokens.push(Token { number: Some(number?), ..token });
            length
        } else if first.is_alphanumeric() || first == '_' {
            let length = word_length(rest);
            push_word(&mut tokens, &rest[..length], at);
            length
        } else {
            let pair = ["<=", ">=", "!=", "==", "<>"].iter().find(|sign| rest.starts_with(**sign));
            let length = pair.map_or(first.len_utf8(), |sign| sign.len());
            tokens.push(Token::new(Class::Sign, &rest[..length], at..at + length));
            length
        };
    }
    Ok(join_numbers(join_title(tokens, text)))
}

fn possessive(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(['\'', '’'])?;
    let rest = rest.strip_prefix(['s', 'S']).unwrap_or(rest);
    (!rest.starts_with(char::is_alphanumeric)).then_some(text.len() - rest.len())
}

/// What stands between the quotes that open the text, and the length with them.
pub(super) fn quotation(text: &str) -> Option<(&str, usize)> {
    let open = text.chars().next()?;
    let closers: &[char] = match open {
        '"' | '“' | '„' => &['"', '”', '“'],
        '\'' | '‘' => &['\'', '’'],
        '«' => &['»'],
        '`' => &['`'],
        _ => return None,
    };
    let body = &text[open.len_utf8()..];
    let (end, close) = body.match_indices(closers).find(|(at, close)| {
        let is_apostrophe =
            closers[0] == '\'' && body[at + close.len()..].starts_with(char::is_alphanumeric);
        !is_apostrophe && !body[..*at].ends_with('\\')
    })?;
    Some((&body[..end], open.len_utf8() + end + close.len()))
}

/// A word runs on through the signs inside codes, dates, addresses and contractions.
pub(super) fn word_length(text: &str) -> usize {
    let plain = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    if text.as_bytes().get(plain).is_none_or(|next| *next == b' ') {
        return plain;
    }
    let mut letters = text.char_indices().peekable();
    let mut previous = ' ';
    while let Some((at, letter)) = letters.next() {
        let next = letters.peek().map_or(' ', |(_, next)| *next);
        let continues = match letter {
            '-' | '.' | '@' | '/' | ':' => next.is_alphanumeric(),
            ',' => previous.is_ascii_digit() && next.is_ascii_digit(),
            '\'' | '’' => possessive(&text[at..]).is_none(),
            _ => letter.is_alphanumeric() || matches!(letter, '_' | '\u{300}'..='\u{36f}'),
        };
        if !continues {
            return at;
        }
        previous = letter;
    }
    text.len()
}

/// Adds a word, or the two that a contraction stands for.
fn push_word(tokens: &mut Vec<Token>, word: &str, at: usize) {
    const ENDINGS: [(&str, &str); 5] =
        [("n't", "not"), ("'ve", "have"), ("'re", "are"), ("'m", "am"), ("'ll", "will")];
    let token = Token::new(Class::Word, word, at..at + word.len());
    if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) && token.lower != "cannot" {
        return tokens.push(token);
    }
    let plain = token.lower.replace('’', "'");
    let halves = match plain.as_str() {
        "cannot" | "can't" => Some(("can", "not")),
        "won't" => Some(("will", "not")),
        _ => ENDINGS.iter().find_map(|(end, full)| Some((plain.strip_suffix(end)?, *full))),
    };
    match halves {
        Some((first, second)) => tokens
            .extend([first, second].map(|half| Token::new(Class::Word, half, token.range.clone()))),
        None => tokens.push(token),
    }
}

/// Takes the capitalised words after `named` or `titled` as one name, as if they were in quotes.
fn join_title(mut tokens: Vec<Token>, text: &str) -> Vec<Token> {
    let is_capital =
        |token: &Token| token.class == Class::Word && token.text.starts_with(char::is_uppercase);
    let is_inner = |token: &&Token| {
        is_capital(token) || english::is_among(&token.lower, "the of and a in , 's")
    };
    let starts = |pair: &[Token]| {
        english::is_among(&pair[0].text, "named called titled") && is_capital(&pair[1])
    };
    if let Some(start) = tokens.windows(2).position(starts).map(|at| at + 1) {
        let inner = tokens[start..].iter().take_while(is_inner).count();
        let end =
            start + tokens[start..start + inner].iter().rposition(is_capital).unwrap_or_default();
        let range = tokens[start].range.start..tokens[end].range.end;
        tokens.splice(start..=end, [Token::new(Class::Quoted, &text[range.clone()], range)]);
    }
    tokens
}

/// Turns number words into numbers, and gives each number the unit that stands beside it.
fn join_numbers(tokens: Vec<Token>) -> Vec<Token> {
    let mut joined: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut tokens = tokens.into_iter();
    while let Some(mut token) = tokens.next() {
        let words = [&token]
            .into_iter()
            .chain(tokens.as_slice())
            .take_while(|token| token.class == Class::Word);
        let is_pronoun = token.lower == "one"
            && (tokens.as_slice().first().is_some_and(|next| next.lower == "of")
                || joined.last().is_some_and(|last| english::is_among(&last.lower, "no the this")));
        if let Some((digits, used)) = english::numeral(words.map(|word| word.lower.as_str()))
            && !is_pronoun
        {
            token.take_in(&mut tokens, used - 1);
            token.class = Class::Number;
            token.number = Some(Number { digits, range: token.range.clone(), ..Number::default() });
        }
        if let Some(number) = token.number.as_mut().filter(|number| number.measure.is_none()) {
            let is_code = |last: &mut Token| {
                (last.class == Class::Sign || last.text.len() == 3 && last.lower != last.text)
                    && Measure::spelled(&last.lower).is_some_and(|measure| measure.is_money)
            };
            let unit = |at: usize| {
                let next = tokens.as_slice().get(at).filter(|next| next.class != Class::Quoted)?;
                Measure::spelled(&next.lower)
            };
            if let Some(code) = joined.pop_if(is_code) {
                number.measure = Measure::spelled(&code.lower);
            } else if let Some(measure) = unit(0) {
                let scale = unit(1).filter(|scale| scale.name.starts_with('°'));
                number.measure = scale.or(Some(measure));
                token.take_in(&mut tokens, 1 + usize::from(scale.is_some()));
            }
        }
        joined.push(token);
    }
    joined
}
