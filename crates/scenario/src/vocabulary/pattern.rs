//! Cucumber Expressions, with the parameter types of gherkinz.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use cucumber_expressions::{Alternative, Expression, SingleExpression, Spanned};
use gherkinz_diagnostic::Diagnostic;
use itertools::Itertools;
use regex::Regex;

pub const NUMBER: &str = r"[-+]?(?:(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+)";
pub const STRING: &str = r#""[^"]*"|'[^']*'|“[^”]*”|‘[^’]*’|«[^»]*»|„[^“]*“"#;
const INTEGER: &str = r"[-+]?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)";
const SPACE: &str = r"\s+";
const CURRENCY_SIGN: &str = "[$€£¥₹]";
const BUILT_IN: [&str; 8] = ["int", "float", "number", "money", "word", "string", "value", ""];

/// The team's parameter types: each word in lower case, with what it stands for.
#[derive(Debug, Clone, Default)]
pub struct Parameters(BTreeMap<String, Arc<Words>>);

type Words = BTreeMap<String, String>;

#[derive(Debug, Clone)]
pub struct Pattern {
    source: String,
    pub slots: Vec<Slot>,
    /// Compiled on first match. The second takes as little for each parameter as it can, and so
    /// shows whether a step divides in two ways.
    compiled: OnceLock<Result<(Regex, Option<Regex>), regex::Error>>,
}

#[derive(Debug, Clone)]
pub struct Slot {
    pub type_name: String,
    words: Option<Arc<Words>>,
}

/// What a parameter matched.
pub struct Value {
    pub text: String,
    pub range: Range<usize>,
}

impl Parameters {
    pub fn define(&mut self, name: &str, words: &[(String, String)]) -> Result<(), Diagnostic> {
        if BUILT_IN.contains(&name) || !name.starts_with(char::is_alphabetic) {
            return Err(Diagnostic::error(format!("`{{{name}}}` cannot be defined"))
                .hint("choose a name that starts with a letter, and that no built-in type has"));
        }
        let mut meanings = Words::new();
        for (written, meant) in words {
            if meanings.insert(folded(written), meant.clone()).is_some_and(|other| other != *meant)
            {
                return Err(Diagnostic::error(format!("`{written}` has two meanings"))
                    .hint("letter case is ignored, so list each word once"));
            }
        }
        if meanings.is_empty() || meanings.contains_key("") {
            return Err(Diagnostic::error(format!("`{{{name}}}` needs words, none of them empty"))
                .hint(format!("write `{name} = [\"red\", \"green\"]`")));
        }
        self.0.insert(name.to_owned(), Arc::new(meanings));
        Ok(())
    }

    fn regex(&self, name: &str) -> Result<String, Diagnostic> {
        let money =
            || format!("-?{CURRENCY_SIGN}{NUMBER}|{NUMBER} ?(?:{CURRENCY_SIGN}|(?-i:[A-Z]{{3}}))");
        Ok(match name {
            "int" => INTEGER.to_owned(),
            "float" | "number" => NUMBER.to_owned(),
            "money" => money(),
            "word" => r"\S+".to_owned(),
            "string" => STRING.to_owned(),
            "value" => format!(r"{STRING}|{}|\S+", money()),
            "" => ".+".to_owned(),
            _ => match self.0.get(name) {
                Some(words) => words.keys().rev().map(|word| literal(word)).join("|"),
                None => return Err(self.unknown(name)),
            },
        })
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let names = BUILT_IN.into_iter().chain(self.0.keys().map(String::as_str));
        let known = names.map(|name| format!("`{{{name}}}`")).join(", ");
        Diagnostic::error(format!("there is no parameter type `{{{name}}}`"))
            .hint(format!("write one of {known}, or define it under `[vocabulary.parameters]`"))
    }
}

impl Pattern {
    pub fn new(expression: &str, parameters: &Parameters) -> Result<Self, Diagnostic> {
        let parsed = Expression::parse(expression.trim()).map_err(|error| {
            let reason = error.to_string().split_whitespace().join(" ");
            Diagnostic::error(format!("this is not a Cucumber Expression: {reason}"))
                .hint(r"write `\(`, `\{` and `\/` for those signs, in a key with 'single quotes'")
        })?;
        let mut source = String::from("(?i)^");
        let mut slots = Vec::new();
        for part in parsed.iter() {
            match part {
                SingleExpression::Text(text) => source += &literal(&unescaped(text)),
                SingleExpression::Whitespaces(_) if source.ends_with(SPACE) => {}
                SingleExpression::Whitespaces(_) => source += SPACE,
                SingleExpression::Optional(text) => source += &optional(text),
                SingleExpression::Alternation(choices) => {
                    let piece = |piece: &Alternative<Spanned<'_>>| match piece {
                        Alternative::Text(text) => literal(&unescaped(text)),
                        Alternative::Optional(text) => optional(text),
                    };
                    let mut choices =
                        choices.iter().map(|choice| choice.iter().map(piece).join(""));
                    source += &format!("(?:{})", choices.join("|"));
                }
                SingleExpression::Parameter(name) => {
                    let name = *name.input;
                    source += &format!("({})", parameters.regex(name)?);
                    let words = parameters.0.get(name).cloned();
                    slots.push(Slot { type_name: name.to_owned(), words });
                }
            }
        }
        source.push('$');
        Ok(Self { source, slots, compiled: OnceLock::new() })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// A value for each slot, from a text that matches.
    pub fn values(&self, text: &str) -> Result<Vec<Value>, Diagnostic> {
        if self.slots.is_empty() {
            return Ok(Vec::new());
        }
        let compiled = self.compiled.get_or_init(|| {
            let open_ended = self.slots.len() > 1 && self.source.contains("(.+)");
            let sparing = || Regex::new(&self.source.replace("(.+)", "(.+?)"));
            Ok((Regex::new(&self.source)?, open_ended.then(sparing).transpose()?))
        });
        let (greedy, sparing) = compiled.as_ref().map_err(too_large)?;
        let ranges = divide(greedy, text);
        if sparing.as_ref().is_some_and(|sparing| divide(sparing, text) != ranges) {
            return Err(Diagnostic::error("this step matches its vocabulary entry in two ways")
                .hint("use a narrower parameter type than `{}`, such as `{word}` or `{string}`"));
        }
        let value = |(slot, range): (&Slot, Range<usize>)| {
            let written = &text[range.clone()];
            let meant = slot.words.as_ref().and_then(|words| words.get(&folded(written)));
            let text = match (meant, slot.type_name.as_str()) {
                (Some(meant), _) => meant.clone(),
                (None, "string") => requoted(written),
                (None, _) => written.to_owned(),
            };
            Value { text, range }
        };
        Ok(self.slots.iter().zip(ranges).map(value).collect())
    }
}

pub fn too_large(error: &regex::Error) -> Diagnostic {
    Diagnostic::error(format!("the vocabulary's expressions are too large: {error}"))
        .hint("shorten the longest expressions or lists of words")
}

fn divide(regex: &Regex, text: &str) -> Vec<Range<usize>> {
    let Some(groups) = regex.captures(text) else { return Vec::new() };
    groups.iter().skip(1).map(|group| group.map_or(0..0, |group| group.range())).collect()
}

/// Matches a text however its spaces, apostrophes and quotation marks are typed.
fn literal(text: &str) -> String {
    let mut regex = String::new();
    for c in text.chars() {
        match c {
            '\'' | '’' => regex += "['‘’]",
            '"' | '“' | '”' => regex += "[\"“”]",
            _ if c.is_whitespace() => regex += SPACE,
            _ => regex += &regex::escape(c.encode_utf8(&mut [0; 4])),
        }
    }
    regex
}

fn optional(text: &str) -> String {
    format!("(?:{})?", literal(&unescaped(text)))
}

fn unescaped(text: &str) -> String {
    let mut chars = text.chars();
    std::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) }))
        .collect()
}

fn folded(words: &str) -> String {
    words.split_whitespace().join(" ").to_lowercase().replace(['‘', '’'], "'")
}

/// Any kind of quotation marks become the language's own.
fn requoted(quoted: &str) -> String {
    let mut inside = quoted.chars();
    inside.next();
    inside.next_back();
    let inside = inside.as_str();
    if inside.contains('"') { quoted.to_owned() } else { format!("\"{}\"", inside.trim()) }
}
