//! Step text to the predicate IR.
//!
//! The text is cut into tokens, each token gets a word class, and a pest grammar over those classes
//! gives the clauses. Whether a phrase is a variable, a value or an individual is left open,
//! because only the whole model can tell.

mod classes;
mod grammar;
mod ir;
mod limits;
mod numbers;
mod slips;
mod tokens;
mod verbs;

use std::ops::Range;

pub use ir::*;
pub use limits::{Divide, limits_in};
pub use numbers::{literal, numbers_in};

use classes::Class;
use tokens::Token;

/// The most words, numbers and signs in one step.
pub const MAX_TOKENS: usize = 2_000;
/// The most brackets, operators and subordinate phrases in one step.
pub const MAX_NESTING: usize = 64;

/// One step's text, read as far as it can be without a model.
#[derive(Debug, Clone)]
pub struct Sentence {
    pub statement: Result<Statement, Problem>,
    /// Its words and quoted text, without articles, auxiliaries or negations, and with verbs in
    /// the third person: what is left to name it by if it is no more than a fact.
    pub gist: Vec<Word>,
    pub negations: Vec<Range<usize>>,
    /// Where its numbers and comparisons stand.
    pub quantities: Vec<Range<usize>>,
}

impl Sentence {
    /// None if it is no statement.
    pub fn clauses(&self) -> Vec<&Clause> {
        self.statement.as_ref().map(Statement::clauses).unwrap_or_default()
    }
}

/// Why a text is no sentence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub message: String,
    pub range: Range<usize>,
    pub hint: Option<String>,
    /// Whether it is only that no form fits, so that the text may still name a fact.
    pub is_formless: bool,
}

impl Problem {
    pub fn new(message: impl Into<String>, range: Range<usize>) -> Self {
        Self { message: message.into(), range, hint: None, is_formless: false }
    }

    /// No form has a place for this part of the text.
    pub fn formless(range: Range<usize>) -> Self {
        Self { is_formless: true, ..Self::new("this step fits no form of sentence", range) }
    }

    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

pub fn parse(text: &str) -> Sentence {
    let classified = tokens::cut(text).and_then(|tokens| {
        slips::check(&tokens)?;
        Ok(verbs::mark(classes::classify(tokens)))
    });
    let tokens = classified.as_deref().unwrap_or_default();
    let places = |test: fn(&Token) -> bool| {
        tokens.iter().filter(|token| test(token)).map(|token| token.range.clone()).collect()
    };
    Sentence {
        gist: tokens.iter().filter_map(Token::gist).collect(),
        negations: places(Token::is_negation),
        quantities: places(Token::is_quantity),
        statement: classified.and_then(|tokens| grammar::statement(&tokens, text.len())),
    }
}

/// Whether a phrase reads as one noun, with no word in it that the grammar would take for its own.
pub fn is_plain_name(phrase: &str) -> bool {
    tokens::cut(&format!("the {phrase} is 0")).is_ok_and(|tokens| {
        let count = tokens.len();
        let classes = verbs::mark(classes::classify(tokens));
        let words = classes.iter().skip(1).take_while(|token| token.class == Class::Word).count();
        words > 0 && words + 3 == count
    })
}
