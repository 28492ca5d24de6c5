//! From lexemes to the tokens of formulas: keywords, decorations and line breaks.

use std::ops::Range;

use gherkinz_diagnostic::{Diagnostic, Span};

use super::Reader;
use super::scan::{Lexeme, Rule};
use crate::Name;
use crate::limits::{MAX_ERRORS, MAX_SIGNS, MAX_WORDS};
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
    /// The tokens of a range of the text, ending with [`Kind::Finish`].
    pub(super) fn tokens<'a>(
        &mut self,
        lexemes: impl Iterator<Item = Lexeme<'a>>,
        Range { start, end }: Range<usize>,
    ) -> Vec<Token> {
        // Room that is never used costs nothing, and growing would double the memory.
        let mut tokens: Vec<Token> =
            Vec::with_capacity((end - start).min(MAX_SIGNS + MAX_WORDS) + 1);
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
                (Rule::LineBreak, _) => line_break = Some(token),
                (Rule::Tab, Some(last))
                    if line_break.is_none()
                        && last.kind != Kind::Begin
                        && last.mark() != r"\where" =>
                {
                    self.report(|| misplaced_tab(&token));
                }
                (Rule::Tab, _) => {}
                (Rule::Strokes, Some(last)) if line_break.is_none() && last.takes_decoration() => {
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
        let finish =
            Lexeme { rule: Rule::Finish, text: "".into(), range: end..end, runs_on: false };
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
            Rule::Name | Rule::Command | Rule::Signs if !is_keyword(word.as_str()) => {
                Kind::Symbol(self.vocabulary.fixity(word))
            }
            Rule::Number => Kind::Number,
            Rule::LineBreak => Kind::LineBreak,
            Rule::Begin => Kind::Begin,
            Rule::End => Kind::End,
            Rule::Finish => Kind::Finish,
            Rule::Stray => Kind::Stray,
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
