//! A cursor over tokens, and what the paragraphs so far have said about words.

use gherkinz_diagnostic::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::token::{Kind, Token};
use crate::limits::MAX_ERRORS;
use crate::tree::{Fixity, Place};
use crate::{Name, toolkit};

pub type Parsed<T> = Result<T, Box<Diagnostic>>;

#[derive(Default)]
pub struct Vocabulary {
    pub fixities: FxHashMap<Name, Fixity>,
    pub ignored: FxHashSet<Name>,
    pub schemas: FxHashSet<Name>,
    /// Whether `{` was read as `\{`, as it is in a typed predicate.
    pub plain_braces: bool,
}

impl Vocabulary {
    pub fn fixity(&self, word: Name) -> Fixity {
        let standard = || toolkit::named(word).map_or(Fixity::Word, |tool| tool.fixity);
        self.fixities.get(&word).copied().unwrap_or_else(standard)
    }

    pub fn is_ignored(&self, word: Name) -> bool {
        matches!(word.as_str(), r"\quad" | r"\qquad") || self.ignored.contains(&word)
    }
}

pub struct Parser<'a> {
    /// The last is [`Kind::Finish`], which is never passed.
    tokens: &'a [Token],
    at: usize,
    pub vocabulary: &'a mut Vocabulary,
    errors: &'a mut Vec<Diagnostic>,
    /// How many formulas the current one lies within.
    pub depth: usize,
    /// The height of the tallest part of the current formula.
    pub height: usize,
    /// The last minus sign that started a line and was taken for a subtraction.
    pub joining_minus: Option<Place>,
}

impl<'a> Parser<'a> {
    pub fn new(
        tokens: &'a [Token],
        vocabulary: &'a mut Vocabulary,
        errors: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self { tokens, at: 0, vocabulary, errors, depth: 0, height: 0, joining_minus: None }
    }

    pub fn peek(&self) -> &'a Token {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> &'a Token {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    pub fn previous(&self) -> &'a Token {
        &self.tokens[self.at.saturating_sub(1)]
    }

    /// How many tokens from `start` ahead are symbols or among `marks`.
    pub fn run_of_symbols(&self, start: usize, marks: &[&str]) -> usize {
        let within = |token: &&Token| {
            matches!(token.kind, Kind::Symbol(_))
                || matches!(token.mark(), r"\_" | r"\limg" | r"\rimg")
                || marks.contains(&token.mark())
        };
        self.tokens.iter().skip(self.at + start).take_while(within).count()
    }

    pub fn advance(&mut self) -> &'a Token {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::Finish);
        token
    }

    pub fn sees(&self, mark: &str) -> bool {
        self.peek().mark() == mark
    }

    pub fn eat(&mut self, mark: &str) -> bool {
        let found = self.sees(mark);
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, mark: &str) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{mark}`"))) }
    }

    /// Takes the bracket that closes the one at `opening`.
    pub fn close(&mut self, mark: &str, opening: Place) -> Parsed<()> {
        self.expect(mark).map_err(|error| error.at(opening, "to close this").into())
    }

    /// From `start` to the end of the last token taken.
    pub fn since(&self, start: Place) -> Place {
        start.to(self.previous().place)
    }

    /// One or more items with a mark between them.
    pub fn separated<T>(
        &mut self,
        mark: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(mark) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The lines of one part of an environment. After an error, reading goes on at the next line.
    pub fn part<T>(&mut self, mut line: impl FnMut(&mut Self) -> Parsed<T>) -> Vec<T> {
        let mut lines = Vec::new();
        loop {
            (self.depth, self.height) = (0, 0);
            let parsed = line(self).and_then(|parsed| {
                let ended = self.at_line_end(0) || self.sees(";");
                if ended { Ok(parsed) } else { Err(self.unexpected("the end of the line")) }
            });
            match parsed {
                Ok(parsed) => lines.push(parsed),
                Err(error) => {
                    self.report(*error);
                    while !self.at_line_end(0) {
                        self.advance();
                    }
                }
            }
            if self.peek().kind != Kind::LineBreak && !self.sees(";") {
                return lines;
            }
            self.advance();
        }
    }

    pub fn at_line_end(&self, ahead: usize) -> bool {
        let token = self.ahead(ahead);
        matches!(token.kind, Kind::LineBreak | Kind::End | Kind::Finish)
            || token.mark() == r"\where"
    }

    pub fn report(&mut self, error: Diagnostic) {
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(error);
        }
    }

    pub fn unexpected(&self, wanted: &str) -> Box<Diagnostic> {
        let token = self.peek();
        let (found, place) = match token.kind {
            Kind::Finish => ("nothing more".to_owned(), self.previous().place),
            _ => (format!("`{}`", token.name()), token.place),
        };
        let error =
            Diagnostic::error(format!("expected {wanted}, but found {found}")).at(place, "");
        let hint = match (token.kind, token.mark()) {
            (Kind::LineBreak, _) => {
                r"inside a formula, `\\` may stand only beside an infix symbol such as `\land`"
            }
            (_, "{" | "}") => r"write `\{` and `\}` around a set",
            (_, "/") => r"write `\div` to divide, and `\neq` for not equal",
            (_, "==") => "write `=` for an equation",
            (_, ":") => r"write `\in` for membership; declarations go above `\where`",
            (Kind::End, _) if self.previous().mark() == r"\where" => r"leave out an empty `\where`",
            _ => return error.into(),
        };
        error.hint(hint).into()
    }
}
