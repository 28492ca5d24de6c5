//! The LaTeX spelling of what a user types on a command line.

use std::borrow::Cow;

use logos::Logos;

use super::scan::{self, Lexeme, Rule};
use crate::print::spelling::{self, SUBSCRIPTS};
use crate::{Name, toolkit};

/// What can be typed besides LaTeX, and is looked for first.
#[derive(Logos)]
enum Typed {
    #[regex(r"\s+")]
    Space,
    #[regex(r"[A-Za-z]([A-Za-z0-9]|\\_|_[A-Za-z0-9])*")]
    Name,
    #[regex("[₀-₉′’]+")]
    Subscripts,
    #[regex(r"<=>|\|->|[<>=!/]=|=>|\.\.|&&|\|\||/\\|\\/|⁀/|∃₁|[-+*=<>#&{}]")]
    Signs,
    #[token("%")]
    Stray,
}

/// One predicate in LaTeX, Unicode and ASCII, freely mixed. Names are as typed.
pub fn lexemes(text: &str) -> impl Iterator<Item = Lexeme<'_>> {
    scan::lexemes(text, 0..text.len(), |text, at| {
        let (typed, length) = scan::first(&text[at..])?;
        let own = &text[at..at + length];
        let (rule, spelled) = match (typed, sign(own)) {
            (Some(Typed::Space), _) => (Rule::Space, own.into()),
            (Some(Typed::Name), _) => (Rule::Name, own.into()),
            (Some(Typed::Subscripts), _) => (Rule::Strokes, own.chars().map(stroke).collect()),
            (Some(Typed::Signs), latex) => (Rule::Signs, latex.unwrap_or(own).into()),
            (Some(Typed::Stray), _) => (Rule::Stray, own.into()),
            (None, latex) => match (scan::lexeme_at(text, at)?.rule, latex) {
                (Rule::Stray, Some(latex)) => (Rule::Signs, latex.into()),
                _ => return scan::lexeme_at(text, at),
            },
        };
        Some(Lexeme { rule, text: spelled, range: at..at + length, runs_on: false })
    })
}

/// Gives a name its LaTeX spelling.
pub fn spelled<'a>(lexeme: Lexeme<'a>, is_declared: &dyn Fn(Name) -> bool) -> Lexeme<'a> {
    match (lexeme.rule, &lexeme.text) {
        (Rule::Name, Cow::Borrowed(typed)) => Lexeme { text: word(typed, is_declared), ..lexeme },
        _ => lexeme,
    }
}

fn word<'a>(typed: &'a str, is_declared: &dyn Fn(Name) -> bool) -> Cow<'a, str> {
    let escaped = |text: &str| text.replace(r"\_", "_").replace('_', r"\_");
    let latex = escaped(typed);
    if is_declared(Name::new(&latex)) {
        return latex.into();
    }
    match typed {
        "and" => r"\land".into(),
        "or" => r"\lor".into(),
        "not" => r"\lnot".into(),
        "implies" | "iff" | "forall" | "exists" => format!(r"\{typed}").into(),
        _ => {
            let command = format!(r"\{typed}");
            if toolkit::named(Name::new(&command)).is_some() {
                return command.into();
            }
            let (word, subscript) = Name::new(typed).split_decoration();
            spelling::latex(typed).map_or_else(|| (escaped(word) + subscript).into(), Cow::from)
        }
    }
}

fn stroke(typed: char) -> String {
    let digit = SUBSCRIPTS.iter().position(|&subscript| subscript == typed);
    digit.map_or("'".into(), |digit| format!("_{digit}"))
}

fn sign(typed: &str) -> Option<&'static str> {
    Some(match typed {
        "<=" => r"\leq",
        ">=" => r"\geq",
        "!=" | "/=" => r"\neq",
        "=>" => r"\implies",
        "<=>" => r"\iff",
        "|->" => r"\mapsto",
        "&" | "&&" | r"/\" => r"\land",
        "||" | r"\/" => r"\lor",
        "∃₁" => r"\exists_1",
        "−" => "-",
        _ => return spelling::latex(typed),
    })
}
