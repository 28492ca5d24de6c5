//! From the grammar's lexemes to the tokens of formulas: keywords, decorations and line breaks.

use std::borrow::Cow;
use std::ops::Range;

use gherkinz_diagnostic::{Diagnostic, Span};
use pest::iterators::Pair;

use super::{Reader, Rule};
use crate::Name;
use crate::limits::MAX_ERRORS;
use crate::print::spelling;
use crate::tree::{Fixity, Place};

#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    pub word: Name,
    decoration: Option<Name>,
    pub place: Place,
    /// Whether a `\\` before it was dropped.
    pub starts_line: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Symbol(Fixity),
    /// A keyword or punctuation.
    Mark,
    Number,
    LineBreak,
    Begin,
    End,
    /// After the last token.
    Finish,
    Stray,
}

/// Marks around which fuzz ignores `\\`.
#[rustfmt::skip]
fn is_infix_mark(word: &str) -> bool {
    matches!(word, ";" | ":" | "," | "|" | "@" | "==" | "::=" | "=" | r"\defs" | r"\in" | r"\land"
        | r"\lor" | r"\implies" | r"\iff" | r"\cross" | r"\hide" | r"\project" | r"\semi"
        | r"\pipe" | r"\THEN" | r"\ELSE")
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    is_infix_mark(word)
        || matches!(word, "." | "true" | "false" | r"\bind" | r"\bsup" | r"\esup" | r"\forall"
            | r"\exists" | r"\exists_1" | r"\IF" | r"\inrel" | r"\lambda" | r"\mu" | r"\LET"
            | r"\langle" | r"\rangle" | r"\lbag" | r"\rbag" | r"\ldata" | r"\rdata" | r"\limg"
            | r"\rimg" | r"\lnot" | r"\pre" | r"\theta" | r"\vdash" | r"\where" | r"\Delta"
            | r"\Xi" | r"\{" | r"\}")
}

impl Token {
    pub fn name(&self) -> Name {
        self.decoration.map_or(self.word, |strokes| self.word.decorated(strokes.as_str()))
    }

    pub fn decoration(&self) -> &'static str {
        self.decoration.map_or("", Name::as_str)
    }

    /// The keyword or punctuation that it is, or the empty string.
    pub fn mark(&self) -> &'static str {
        if self.kind == Kind::Mark { self.word.as_str() } else { "" }
    }

    fn is_infix(&self) -> bool {
        use Fixity::{InfixFunction, InfixGeneric, InfixRelation};
        matches!(self.kind, Kind::Symbol(InfixFunction(_) | InfixGeneric | InfixRelation))
            || is_infix_mark(self.mark())
    }

    fn takes_decoration(&self) -> bool {
        self.decoration.is_none()
            && (matches!(self.kind, Kind::Symbol(_)) || self.mark() == r"\rimg")
    }
}

/// A piece of text, in its LaTeX spelling.
pub struct Lexeme<'a> {
    pub rule: Rule,
    pub text: Cow<'a, str>,
    pub range: Range<usize>,
    /// Whether it is a name, and white space alone lies between it and another name or a number.
    pub runs_on: bool,
}

impl<'a> From<&Pair<'a, Rule>> for Lexeme<'a> {
    fn from(pair: &Pair<'a, Rule>) -> Self {
        let (rule, span) = (pair.as_rule(), pair.as_span());
        let runs_on = rule == Rule::name && {
            let rest = &span.get_input()[span.end()..];
            let rest = rest.trim_start_matches(|c| matches!(c, '\'' | '?' | '!' | '_' | '0'..='9'));
            let next = rest.trim_start_matches([' ', '\t', '\n']);
            next.len() < rest.len() && next.starts_with(|c: char| c.is_ascii_alphanumeric())
        };
        Self { rule, text: span.as_str().into(), range: span.start()..span.end(), runs_on }
    }
}

/// Turns offsets in a text into places.
pub struct Locator {
    whole: Span,
    /// Whether the text is exactly what stands at `whole`.
    exact: bool,
}

impl Locator {
    pub fn new(text: &str, whole: Span) -> Self {
        Self { whole, exact: text.len() == whole.range().len() }
    }

    pub fn place(&self, range: Range<usize>) -> Place {
        let start = self.whole.range().start;
        let part = Span::new(self.whole.file, start + range.start..start + range.end);
        Place(Some(if self.exact { part } else { self.whole }))
    }
}

impl Reader {
    /// The tokens of one environment, ending with [`Kind::Finish`] at `end`.
    pub(super) fn tokens<'a>(
        &mut self,
        lexemes: impl Iterator<Item = Lexeme<'a>>,
        end: usize,
    ) -> Vec<Token> {
        let mut tokens: Vec<Token> = Vec::with_capacity(lexemes.size_hint().0 + 1);
        let mut line_break = None;
        for lexeme in lexemes {
            if self.errors.len() >= MAX_ERRORS {
                break;
            }
            let mut token = self.token(&lexeme);
            if lexeme.runs_on {
                self.report(|| runs_on(&token));
            }
            match (lexeme.rule, tokens.last_mut()) {
                (Rule::EOI, _) => {}
                (Rule::line_break, _) => line_break = Some(token),
                (Rule::tab, Some(last))
                    if line_break.is_none()
                        && last.kind != Kind::Begin
                        && last.mark() != r"\where" =>
                {
                    self.report(|| misplaced_tab(&token));
                }
                (Rule::tab, _) => {}
                (Rule::strokes, Some(last)) if line_break.is_none() && last.takes_decoration() => {
                    last.decoration = Some(token.word);
                    last.place = last.place.to(token.place);
                }
                _ if self.vocabulary.is_ignored(token.word) => {}
                (_, last) => {
                    token.starts_line = line_break.is_some();
                    let joins = token.is_infix()
                        || token.kind == Kind::End
                        || token.mark() == r"\where"
                        || last.is_some_and(|last| last.is_infix());
                    tokens.extend(line_break.take().filter(|_| !joins));
                    if token.kind == Kind::Stray {
                        self.report(|| stray(&token));
                    }
                    tokens.push(token);
                }
            }
        }
        let finish = Lexeme { rule: Rule::EOI, text: "".into(), range: end..end, runs_on: false };
        tokens.push(self.token(&finish));
        tokens
    }

    fn report(&mut self, error: impl FnOnce() -> Diagnostic) {
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(error());
        }
    }

    pub(super) fn token(&self, lexeme: &Lexeme<'_>) -> Token {
        let word = Name::new(match &*lexeme.text {
            r"\mid" => "|",
            r"\spot" => "@",
            text => text,
        });
        let kind = match lexeme.rule {
            Rule::name | Rule::command | Rule::signs if !is_keyword(word.as_str()) => {
                Kind::Symbol(self.vocabulary.fixity(word))
            }
            Rule::number => Kind::Number,
            Rule::line_break => Kind::LineBreak,
            Rule::begin => Kind::Begin,
            Rule::end => Kind::End,
            Rule::EOI => Kind::Finish,
            Rule::stray => Kind::Stray,
            _ => Kind::Mark,
        };
        let place = self.locator.place(lexeme.range.clone());
        Token { kind, word, decoration: None, place, starts_line: false }
    }
}

fn runs_on(name: &Token) -> Diagnostic {
    Diagnostic::error(format!("nothing stands between `{}` and the word after it", name.word))
        .at(name.place, "LaTeX prints the two as one word")
        .hint(r"write `f~x` to apply a function, or end the line with `\\`")
}

fn misplaced_tab(tab: &Token) -> Diagnostic {
    Diagnostic::error(format!("`{}` is not at the start of a line", tab.word))
        .at(tab.place, "")
        .hint(r"put `\\` before it")
}

fn stray(token: &Token) -> Diagnostic {
    let text = token.word.as_str();
    let instead = match text {
        "_" => Some(r"\_"),
        "#" => Some(r"\#"),
        "’" | "‘" | "′" => Some("'"),
        "–" | "—" | "−" => Some("-"),
        _ => spelling::latex(text),
    };
    let code = text.chars().next().map_or(0, u32::from);
    let shown = if text.chars().all(|c| c.is_ascii_graphic()) || instead.is_some() {
        format!("`{text}`")
    } else {
        format!("the character U+{code:04X}")
    };
    Diagnostic::error(format!("{shown} cannot stand in Z")).at(token.place, "").hint(
        match instead {
            Some(latex) => format!("write `{latex}`"),
            None if text.trim().is_empty() => "write an ordinary space".to_owned(),
            None => "fuzz reads only ASCII letters, digits and LaTeX commands here".to_owned(),
        },
    )
}
