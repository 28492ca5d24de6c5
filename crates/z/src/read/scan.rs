//! Cuts the text of a specification into environments and lexemes, by fuzz's rules.
//!
//! Formulas are not cut up here: a `%%` directive can make any word an operator of any priority.

use std::borrow::Cow;
use std::ops::Range;

use logos::Logos;

/// What fuzz looks for outside Z.
#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(subpattern box = r"\{(zed|schema|axdef|gendef|syntax)\}")]
enum Latex {
    #[regex(r"\\begin(?&box)")]
    Begin,
    #[regex(r"\\end(?&box)")]
    End,
    #[regex(r"\\%([^\n%]|\\%)*\\begin(?&box)")]
    Hidden,
    #[regex(r"\\begin[ \t]+(?&box)")]
    Spaced,
    #[regex(r"[^\\%]+|%[^\n]*", allow_greedy = true)]
    Prose,
}

#[derive(Clone, Copy)]
pub enum Block {
    Environment,
    Directive,
    /// To fuzz an escaped per cent sign starts a comment, which hides this environment.
    Hidden,
    /// LaTeX takes this for the start of an environment, and fuzz does not.
    Spaced,
}

#[derive(Logos, Debug, Clone, Copy, PartialEq)]
#[logos(subpattern box = r"\{(zed|schema|axdef|gendef|syntax)\}")]
pub enum Rule {
    #[regex(r"[A-Za-z]([A-Za-z0-9]|\\_)*")]
    Name,
    #[regex("(['?!]|_[0-9])+")]
    Strokes,
    #[regex("[0-9]+")]
    Number,
    #[token(r"\\")]
    #[token(r"\also")]
    LineBreak,
    #[regex(r"\\t([0-9]+|\{[0-9]+\})")]
    Tab,
    #[regex(r"\\([A-Za-z]+|exists_1|#)")]
    Command,
    #[regex("[-+*.=<>]+")]
    Signs,
    #[regex(r"[(),:;@|\[\]{}/^]|::=|\\[{}_]")]
    Mark,
    #[regex(r"\\begin(?&box)")]
    Begin,
    #[regex(r"\\end(?&box)")]
    End,
    /// A line that starts with `%%` is hidden from LaTeX, and read by fuzz.
    #[regex(r#"[ \t]+|\n(%%)?|[~&"]|\{\}|\\[;:, !]"#)]
    Space,
    #[regex("%[^\n]*", allow_greedy = true)]
    Comment,
    Stray,
    /// After the last lexeme.
    Finish,
}

/// A piece of text, in its LaTeX spelling.
pub struct Lexeme<'a> {
    pub rule: Rule,
    pub text: Cow<'a, str>,
    pub range: Range<usize>,
    /// Whether it is a name, and white space alone lies between it and another name or a number.
    pub runs_on: bool,
}

/// The parts of a document that fuzz reads, or that were meant for it.
pub fn blocks(text: &str) -> impl Iterator<Item = (Block, Range<usize>)> {
    let (mut at, mut is_unchecked) = (0, false);
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (at, &text[at..]);
            if let Some(line) =
                rest.strip_prefix("%%").filter(|_| at == 0 || text[..at].ends_with('\n'))
            {
                is_unchecked |= line.starts_with("unchecked");
                if !is_unchecked && line.starts_with(|c: char| c.is_ascii_lowercase()) {
                    at += rest.find('\n').unwrap_or(rest.len());
                    return Some((Block::Directive, start..at));
                }
                at += "%%".len();
                continue;
            }
            let (latex, length) = first(rest)?;
            at += length;
            match latex {
                Some(Latex::End) => is_unchecked = false,
                _ if is_unchecked => {}
                Some(Latex::Begin) => {
                    at = end_of_environment(text, at);
                    return Some((Block::Environment, start..at));
                }
                Some(Latex::Hidden) => return Some((Block::Hidden, start..at)),
                Some(Latex::Spaced) => return Some((Block::Spaced, start..at)),
                Some(Latex::Prose) | None => {}
            }
        }
    })
}

/// Just after its `\end`, or else where the next begins or the text ends.
fn end_of_environment(text: &str, body: usize) -> usize {
    let end = Rule::lexer(&text[body..]).spanned().find_map(|(rule, span)| match rule {
        Ok(Rule::Begin) => Some(span.start),
        Ok(Rule::End) => Some(span.end),
        _ => None,
    });
    end.map_or(text.len(), |end| body + end)
}

pub fn environment(text: &str, range: Range<usize>) -> impl Iterator<Item = Lexeme<'_>> {
    lexemes(text, range, lexeme_at)
}

/// The keyword, and then the words.
pub fn directive(text: &str, line: Range<usize>) -> impl Iterator<Item = Lexeme<'_>> {
    let start = line.start + "%%".len();
    lexemes(&text[..line.end], start..line.end, move |text, at| {
        let rest = &text[at..];
        let keyword = || rest.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(rest.len());
        let string = || Some(rest.strip_prefix("$\"")?.find('"')? + "$\"\"".len());
        match (at == start).then(keyword).or_else(string) {
            Some(length) => Some(Lexeme::new(Rule::Mark, text, at..at + length)),
            None => lexeme_at(text, at),
        }
    })
}

/// Those that `next` finds one after another in a range of the text, and that mean something.
pub fn lexemes<'a>(
    text: &'a str,
    Range { mut start, end }: Range<usize>,
    next: impl Fn(&'a str, usize) -> Option<Lexeme<'a>>,
) -> impl Iterator<Item = Lexeme<'a>> {
    let all = std::iter::from_fn(move || {
        (start < end).then(|| next(text, start))?.inspect(|lexeme| start = lexeme.range.end)
    });
    all.filter(|lexeme| !matches!(lexeme.rule, Rule::Space | Rule::Comment))
}

pub fn lexeme_at(text: &str, at: usize) -> Option<Lexeme<'_>> {
    let (rule, length) = first(&text[at..])?;
    let (own, rest) = text[at..].split_at(length);
    let rule = match own {
        "." | "," if is_end_of_paragraph(rest) => Rule::Space,
        _ => rule.unwrap_or(Rule::Stray),
    };
    Some(Lexeme::new(rule, text, at..at + length))
}

/// The token that a text starts with and its length, or else the length of its first character.
pub fn first<'a, T: Logos<'a, Source = str, Extras = ()>>(
    text: &'a str,
) -> Option<(Option<T>, usize)> {
    let mut lexer = T::lexer(text);
    Some(match lexer.next()? {
        Ok(token) => (Some(token), lexer.span().end),
        Err(_) => (None, text.ceil_char_boundary(1)),
    })
}

fn is_end_of_paragraph(rest: &str) -> bool {
    let rest = rest.trim_start_matches([' ', '\t', '\n']);
    match first(rest) {
        Some((Some(Rule::LineBreak), _)) => rest.starts_with(r"\also"),
        next => matches!(next, Some((Some(Rule::End), _))),
    }
}

impl<'a> Lexeme<'a> {
    pub fn new(rule: Rule, text: &'a str, range: Range<usize>) -> Self {
        let runs_on = rule == Rule::Name && {
            let rest = &text[range.end..];
            let rest = rest.trim_start_matches(|c| matches!(c, '\'' | '?' | '!' | '_' | '0'..='9'));
            let next = rest.trim_start_matches([' ', '\t', '\n']);
            next.len() < rest.len() && next.starts_with(|c: char| c.is_ascii_alphanumeric())
        };
        Self { rule, text: text[range.clone()].into(), range, runs_on }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// Each block's lexemes, with `|` between blocks.
    fn cut(text: &str) -> String {
        let block = |(block, range)| match block {
            Block::Environment => environment(text, range).map(|it| it.text).join(" "),
            Block::Directive => directive(text, range).map(|it| it.text).join(" "),
            Block::Hidden => "hidden".to_owned(),
            Block::Spaced => "spaced".to_owned(),
        };
        blocks(text).map(block).join(" | ")
    }

    #[test]
    fn text_is_cut_as_fuzz_cuts_it() {
        for (text, expected) in [
            (
                r"é \begin{zed}a\_1_2'\alsox\t1~::=é.\end{zed}",
                r"\begin{zed} a\_1 _2' \alsox \t1 ::= é \end{zed}",
            ),
            (
                "\\begin{zed}x, \\also % \\end{zed}\n%%y\\begin{axdef}",
                r"\begin{zed} x \also y | \begin{axdef}",
            ),
            ("% \\begin{zed}\n5\\% \\begin{zed}\n\\begin {zed}", "hidden | spaced"),
            ("%%pname \\op $\"a % b\" % c\n %%inop", "pname \\op $\"a % b\""),
            (
                "%%unchecked\n\\begin{zed}x % \\end{zed}\n\\end{zed}%%\n%%\\begin{zed}",
                r"\begin{zed}",
            ),
        ] {
            assert_eq!(cut(text), expected);
        }
    }
}
