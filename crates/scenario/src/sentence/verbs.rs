//! Finds the verbs of a sentence, and with them where its clauses meet.

use super::classes::Class;
use super::tokens::Token;
use super::{Determiner, Operator};
use crate::english::{Form, inflection, is_among, is_known_verb, is_plural, participle};

/// Verbs that only lead up to the one that matters: `tries to withdraw`.
const LEADING: &str = "try attempt decide choose proceed ask request";
/// How sure `score` must be of a verb that would start a second clause.
const SURE: u32 = 4;

pub(super) fn mark(mut tokens: Vec<Token>) -> Vec<Token> {
    drop_leading_verbs(&mut tokens);
    restore_that(&mut tokens);
    let is_joint = |token: &Token| {
        matches!(token.class, Class::And | Class::Or | Class::Comma | Class::If | Class::Then)
    };
    let (mut start, mut has_verb, mut in_condition) = (0_usize, false, false);
    while start < tokens.len() {
        let end = (start..tokens.len()).find(|&at| is_joint(&tokens[at])).unwrap_or(tokens.len());
        let joint = start.checked_sub(1).map(|at| tokens[at].class);
        if matches!(joint, Some(Class::If | Class::Then)) {
            (has_verb, in_condition) = (false, joint == Some(Class::If));
        }
        let is_first = matches!(joint, None | Some(Class::If | Class::Then));
        let found = mark_clause(&mut tokens[start..end], if is_first { 1 } else { SURE });
        if found && has_verb {
            tokens[start - 1].class = match joint {
                Some(Class::Or) => Class::OrElse,
                Some(Class::Comma) if in_condition => Class::Then,
                _ => Class::AndAlso,
            };
        }
        has_verb |= found;
        start = end + 1;
    }
    mark_brackets(&mut tokens);
    tokens
}

/// `I am told the card is blocked` has a `that` left out, and `to be` starts no clause.
fn restore_that(tokens: &mut Vec<Token>) {
    const REPORTING: &str =
        "say tell see inform notify warn know report indicate confirm verify notice";
    for at in 1..tokens.len() {
        if tokens[at - 1].lower == "to" && matches!(tokens[at].class, Class::Be | Class::Have) {
            tokens[at].class = Class::Word;
        }
    }
    let reports = |at: &usize| {
        let is_in_clause = |token: &&Token| {
            !matches!(
                token.class,
                Class::And | Class::Or | Class::That | Class::Which | Class::Then
            )
        };
        matches!(tokens[at - 1].class, Class::Should | Class::Can | Class::Be | Class::Pronoun(_))
            && is_among(&inflection(&tokens[*at].lower).0, REPORTING)
            && tokens[at + 1..].iter().take_while(is_in_clause).any(is_auxiliary)
    };
    if let Some(at) = (1..tokens.len()).find(reports) {
        tokens.insert(at + 1, Token { class: Class::That, ..tokens[at + 1].clone() });
    }
}

fn drop_leading_verbs(tokens: &mut Vec<Token>) {
    let leads = |window: &[Token]| {
        window[0].class == Class::Word
            && is_among(&inflection(&window[0].lower).0, LEADING)
            && window[1].lower == "to"
            && window[2].class == Class::Word
            && (is_known_verb(&window[2].lower) || window[0].lower.starts_with(['t', 'a']))
    };
    let found = tokens.windows(3).position(leads);
    if let Some(at) =
        found.filter(|&at| at == 0 || !matches!(tokens[at - 1].class, Class::Determiner(_)))
    {
        tokens.drain(at..at + 2);
        tokens[at].class = Class::Verb;
    }
}

/// Marks the verbs of one clause and of those within it. Says whether it has a main verb.
fn mark_clause(tokens: &mut [Token], least_score: u32) -> bool {
    let links = classify_links(tokens);
    let first_end = links.first().copied().unwrap_or(tokens.len());
    let is_sure = links.first().is_none_or(|at| tokens[*at].class == Class::That);
    let mut found =
        mark_verb(&mut tokens[..first_end], if is_sure { least_score } else { SURE }).is_some();
    for (index, &at) in links.iter().enumerate() {
        let end = links.get(index + 1).copied().unwrap_or(tokens.len());
        let (link, stretch) = (tokens[at].class, &mut tokens[at + 1..end]);
        if link == Class::That {
            mark_verb(stretch, 1);
        } else if let Some(verb) = stranded_verb(stretch) {
            mark_group(stretch, verb);
        } else {
            let after = mark_group(stretch, 0);
            found = found || mark_verb(&mut stretch[after..], SURE).is_some();
        }
    }
    found
}

/// Settles whether each `that` starts a relative clause, reports a clause, or is an article.
/// Gives the places of those that start a clause.
fn classify_links(tokens: &mut [Token]) -> Vec<usize> {
    for at in 0..tokens.len() {
        let (Class::That, Some(next)) = (tokens[at].class, tokens.get(at + 1)) else { continue };
        let rest = &tokens[at + 1..];
        let starts_with_verb = is_auxiliary(next)
            || next.class == Class::Word
                && is_known_verb(&next.lower)
                && inflection(&next.lower).1 != Form::Base;
        let has_subject = rest.iter().any(is_auxiliary)
            || matches!(next.class, Class::Pronoun(_) | Class::Determiner(_));
        let follows_noun = tokens[..at]
            .iter()
            .rev()
            .take(3)
            .any(|token| matches!(token.class, Class::Determiner(_)))
            && !is_among(&tokens[at - 1].lower, "message error warning notice notification");
        tokens[at].class = match tokens[at].lower.as_str() {
            "that" if starts_with_verb || follows_noun && stranded_verb(rest).is_some() => {
                Class::Which
            }
            "that" if !has_subject || at == 0 || tokens[at - 1].class == Class::Preposition => {
                Class::Determiner(Determiner::Definite)
            }
            _ => Class::That,
        };
    }
    (0..tokens.len()).filter(|at| matches!(tokens[*at].class, Class::That | Class::Which)).collect()
}

/// The verb at the end of a relative clause that has a subject: `a track that the route uses`.
fn stranded_verb(tokens: &[Token]) -> Option<usize> {
    let has_subject =
        matches!(tokens.first()?.class, Class::Determiner(_) | Class::Pronoun(_) | Class::Quoted);
    let last = tokens.iter().rposition(|token| token.class != Class::Preposition)?;
    let is_verb = last > 0
        && is_known_verb(&tokens[last].lower)
        && !matches!(tokens[last - 1].class, Class::Be | Class::Determiner(_));
    let group = tokens[..last]
        .iter()
        .rposition(|token| !is_auxiliary(token) && token.class != Class::Not)?
        + 1;
    (has_subject && is_verb && !tokens[..group].iter().any(is_auxiliary)).then_some(group)
}

fn is_auxiliary(token: &Token) -> bool {
    matches!(token.class, Class::Be | Class::Have | Class::Do | Class::Should | Class::Can)
}

/// Marks the verb of a stretch that has at most one, and gives the place after it.
fn mark_verb(tokens: &mut [Token], least_score: u32) -> Option<usize> {
    let is_sign = |token: &Token| {
        matches!(token.class, Class::Comparison(_)) && !token.text.starts_with(char::is_alphabetic)
    };
    let follows_pronoun = matches!(
        tokens,
        [Token { class: Class::Pronoun(_), .. }, Token { class: Class::Word, .. }, ..]
    );
    let fixed = tokens.iter().position(|t| is_auxiliary(t) || t.class == Class::Verb || is_sign(t));
    let at = match fixed {
        _ if follows_pronoun => 1,
        Some(at) if is_sign(&tokens[at]) => return Some(at),
        Some(at) => at,
        None => {
            (0..tokens.len())
                .rev()
                .map(|at| (at, score(tokens, at)))
                .max_by_key(|(_, score)| *score)
                .filter(|(_, score)| *score >= least_score)?
                .0
        }
    };
    Some(mark_group(tokens, at))
}

/// Marks the main verb among the auxiliaries that start at `at`, and gives the place after them.
fn mark_group(tokens: &mut [Token], mut at: usize) -> usize {
    let mut last = None;
    while let Some(token) = tokens.get(at) {
        let next = tokens.get(at + 1);
        let is_get = token.class == Class::Word && inflection(&token.lower).0 == "get";
        if is_get
            && next.is_some_and(is_participle)
            && !tokens.get(at + 2).is_some_and(|t| t.class == Class::Word)
        {
            tokens[at].class = Class::Be;
        } else if token.class == Class::Operator(Operator::Times)
            || !is_auxiliary(token) && token.class != Class::Not
        {
            break;
        }
        if tokens[at].class != Class::Not {
            last = Some(tokens[at].class);
        }
        at += 1;
    }
    let Some(token) = tokens.get(at).filter(|t| matches!(t.class, Class::Word | Class::Verb))
    else {
        return at;
    };
    let modifies_noun = tokens.get(at + 1).is_some_and(|next| {
        next.class == Class::Word
            && next.text == next.lower
            && !is_among(&next.lower, "twice once")
            && last == Some(Class::Be)
    });
    if token.lower.ends_with("ly")
        && !is_known_verb(&token.lower)
        && tokens.get(at + 1).is_some_and(|next| is_known_verb(&next.lower))
        && last != Some(Class::Be)
    {
        tokens[at].class = Class::Filler;
        tokens[at + 1].class = Class::Verb;
        return at + 2;
    }
    let is_past = is_participle(token) && !modifies_noun;
    tokens[at].class = match last {
        Some(Class::Be | Class::Have) if is_past => Class::Participle,
        Some(Class::Be | Class::Have) if token.class == Class::Word => return at,
        None if at == 0
            && inflection(&token.lower).1 == Form::Past
            && tokens.get(1).is_some_and(|next| next.lower == "by") =>
        {
            Class::Participle
        }
        _ => Class::Verb,
    };
    at + 1
}

fn is_participle(token: &Token) -> bool {
    let (base, form) = inflection(&token.lower);
    token.class == Class::Word && (form == Form::Past || participle(&base) == token.lower)
}

/// How likely a word is to be the verb of a clause with no auxiliary; 0 if it cannot be.
fn score(tokens: &[Token], at: usize) -> u32 {
    let token = &tokens[at];
    if token.class != Class::Word {
        return 0;
    }
    let (_, form) = inflection(&token.lower);
    let known = is_known_verb(&token.lower);
    let next = tokens.get(at + 1).map(|token| token.class);
    let object = match next {
        Some(Class::Determiner(_) | Class::Pronoun(_) | Class::Comparison(_)) => 3,
        Some(Class::Number | Class::Quoted) => 2,
        Some(Class::Preposition) => 1,
        Some(Class::Of | Class::Possessive) => return 0,
        _ => 0,
    };
    let Some(before) = at.checked_sub(1).map(|at| &tokens[at]) else {
        return match form {
            Form::Base | Form::Gerund if known => 2 + object,
            Form::Past | Form::ThirdPerson if known && object > 0 => 1 + object,
            _ => u32::from(object == 3),
        };
    };
    let in_phrase = tokens[..at].iter().any(|token| token.class == Class::Preposition);
    let ends_subject = match before.class {
        Class::Word => before.lower != "following",
        Class::Quoted | Class::Not => true,
        Class::Number => {
            before.number.as_ref().is_some_and(|number| number.measure.is_some())
                || at > 1
                    && tokens[at - 2].class == Class::Word
                    && !is_known_verb(&tokens[at - 2].lower)
        }
        _ => false,
    };
    let is_fragment = tokens[0].class == Class::Determiner(Determiner::Indefinite);
    let agrees = is_plural(&before.lower) || before.class == Class::Number;
    match form {
        _ if !ends_subject || in_phrase && (!known || is_fragment || object == 0) => 0,
        Form::ThirdPerson if known => 4 + object - u32::from(in_phrase) * 2,
        Form::Past if is_fragment && object < 3 => 0,
        Form::Past if known => 3 + object - u32::from(in_phrase) * 2,
        Form::Base if known && agrees => 2 + object,
        Form::ThirdPerson if tokens[0].class == Class::Number || before.lower == "following" => 0,
        Form::ThirdPerson | Form::Past => 1 + object,
        Form::Base if agrees && (tokens[0].class == Class::Number || object > 1) => 1,
        Form::Base if known && object > 1 && !is_fragment => 1,
        Form::Base | Form::Gerund => 0,
    }
}

/// Tells brackets round clauses from those round sums.
fn mark_brackets(tokens: &mut Vec<Token>) {
    tokens.retain(|token| token.class != Class::Filler);
    let mut open = Vec::new();
    for at in 0..tokens.len() {
        if tokens[at].class == Class::Open {
            open.push(at);
        } else if tokens[at].class == Class::Close
            && let Some(start) = open.pop()
            && tokens[start..at].iter().any(|t| is_auxiliary(t) || t.class == Class::Verb)
        {
            (tokens[start].class, tokens[at].class) = (Class::Begin, Class::End);
        }
    }
}
