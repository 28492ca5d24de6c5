//! The LaTeX spelling of what a user types on a command line.

use std::borrow::Cow;

use pest::iterators::Pair;

use super::Rule;
use super::token::Lexeme;
use crate::print::spelling::{self, SUBSCRIPTS};
use crate::{Name, toolkit};

pub fn lexeme<'a>(pair: &Pair<'a, Rule>, is_declared: &dyn Fn(Name) -> bool) -> Lexeme<'a> {
    let typed = Lexeme::from(pair);
    let (rule, text) = match typed.rule {
        Rule::typed_name => (Rule::name, word(pair.as_str(), is_declared)),
        Rule::subscripts => (Rule::strokes, pair.as_str().chars().map(stroke).collect()),
        Rule::typed_signs => (Rule::signs, sign(pair.as_str()).unwrap_or(pair.as_str()).into()),
        Rule::stray => match sign(pair.as_str()) {
            Some(latex) => (Rule::signs, latex.into()),
            None => return typed,
        },
        _ => return typed,
    };
    Lexeme { rule, text, ..typed }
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
