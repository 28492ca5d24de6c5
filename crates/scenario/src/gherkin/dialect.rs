//! The keywords of a Gherkin dialect.

use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use gherkin::GherkinEnv;
use gherkinz_diagnostic::{Diagnostic, FileId};

use super::line::{self, Heading, Kind};
use crate::Keyword;

#[derive(Debug, Default)]
pub struct Dialect {
    pub code: String,
    /// Longest first, because one keyword may begin another.
    pub words: Vec<Word>,
}

#[derive(Debug)]
pub struct Word {
    pub text: String,
    pub kind: Kind,
    /// Whether a space must part it from a step's text, as in English but not in Japanese.
    pub spaced: bool,
}

static ENGLISH: LazyLock<Arc<Dialect>> =
    LazyLock::new(|| Arc::new(Dialect::new("en", &GherkinEnv::default())));

impl Dialect {
    /// The dialect that a `# language:` comment at the top names; else English.
    pub fn of_file(file: FileId, text: &str) -> Result<Arc<Self>, Diagnostic> {
        let no_keywords = Self::default();
        let named = line::lines(file, text, &no_keywords)
            .take_while(|line| matches!(line.kind, Kind::Blank | Kind::Comment))
            .find_map(|line| Some((line.span(), language_code(line.text)?)));
        let Some((span, code)) = named else { return Ok(Arc::clone(&ENGLISH)) };
        match GherkinEnv::new(code) {
            Ok(environment) => Ok(Arc::new(Self::new(code, &environment))),
            Err(_) => Err(Diagnostic::error(format!("`{code}` is not a Gherkin language"))
                .at(span, "unknown language")
                .hint("write a language code such as `en`, `fr` or `zh-CN`")),
        }
    }

    /// The crate shows its keyword lists through `Debug` alone: a line for each list's name, and
    /// one for each quoted keyword.
    fn new(code: &str, environment: &GherkinEnv) -> Self {
        let mut words: Vec<Word> = Vec::new();
        let mut list = None;
        for line in format!("{environment:#?}").lines().map(str::trim) {
            let quoted = line.strip_prefix('"').and_then(|rest| rest.strip_suffix("\","));
            let (Some(quoted), Some(kind)) = (quoted, list) else {
                list = line.strip_suffix(": [").and_then(kind_of_list);
                continue;
            };
            let text = unescape(quoted.trim_end());
            let is_step = |kind| matches!(kind, Kind::Step(_));
            let same = |word: &&mut Word| word.text == text && is_step(word.kind) && is_step(kind);
            match words.iter_mut().find(same) {
                // The conjunctions are listed last, and win.
                Some(word) if kind == Kind::Step(None) => word.kind = kind,
                Some(word) if word.kind != kind => word.kind = Kind::Step(Some(Keyword::Unknown)),
                Some(_) => {}
                None => words.push(Word { text, kind, spaced: quoted.ends_with(' ') }),
            }
        }
        words.sort_by_key(|word| Reverse(word.text.len()));
        Self { code: code.to_owned(), words }
    }

    /// The kind of keyword that a line starts with, and the text after it.
    pub fn split<'a>(&self, line: &'a str) -> Option<(Kind, &'a str)> {
        let first = line.as_bytes().first();
        self.words.iter().filter(|word| word.text.as_bytes().first() == first).find_map(|word| {
            let rest = line.strip_prefix(&word.text)?;
            let rest = match word.kind {
                Kind::Heading(_) => rest.strip_prefix(':')?,
                _ if word.spaced => rest.strip_prefix(char::is_whitespace)?,
                _ => rest,
            };
            Some((word.kind, line::trim_start(rest)))
        })
    }

    /// How a heading is written, for messages.
    pub fn heading(&self, heading: Heading) -> String {
        let mut words = self.words.iter().filter(|word| word.kind == Kind::Heading(heading));
        let usual = words.clone().find(|word| word.text == heading.english());
        format!("{}:", usual.or_else(|| words.next()).map_or("", |word| &word.text))
    }
}

fn language_code(comment: &str) -> Option<&str> {
    let (name, code) = comment.strip_prefix('#')?.split_once(':')?;
    let code = code.trim();
    let is_code = !code.is_empty() && code.chars().all(|c| c.is_alphabetic() || "-_".contains(c));
    (name.trim() == "language" && is_code).then_some(code)
}

fn kind_of_list(name: &str) -> Option<Kind> {
    Some(match name {
        "feature" => Kind::Heading(Heading::Feature),
        "background" => Kind::Heading(Heading::Background),
        "rule" => Kind::Heading(Heading::Rule),
        "scenario" => Kind::Heading(Heading::Scenario),
        "scenario_outline" => Kind::Heading(Heading::Outline),
        "examples" => Kind::Heading(Heading::Examples),
        "given" => Kind::Step(Some(Keyword::Given)),
        "when" => Kind::Step(Some(Keyword::When)),
        "then" => Kind::Step(Some(Keyword::Then)),
        "and" | "but" => Kind::Step(None),
        _ => return None,
    })
}

/// `Debug` writes a combining mark as `\u{94d}`.
fn unescape(text: &str) -> String {
    let mut parts = text.split("\\u{");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for (code, rest) in parts.filter_map(|part| part.split_once('}')) {
        plain.extend(u32::from_str_radix(code, 16).ok().and_then(char::from_u32));
        plain.push_str(rest);
    }
    plain
}
