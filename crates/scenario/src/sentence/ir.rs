//! The predicate IR: clauses whose phrases are not yet resolved.

use std::ops::Range;

use crate::english::{Measure, is_among};

#[derive(Debug, Clone, PartialEq)]
pub enum Statement {
    Clause(Box<Clause>),
    All(Vec<Statement>),
    Any(Vec<Statement>),
    If(Box<Statement>, Box<Statement>),
}

/// A subject, a verb and what follows it. An order has no subject, and a fragment no verb.
#[derive(Debug, Clone, PartialEq)]
pub struct Clause {
    pub subject: Option<Expression>,
    pub verb: Option<Verb>,
    pub complements: Vec<Complement>,
    /// What follows `that`, as in `I am told that the door is open`.
    pub reported: Option<Statement>,
    pub range: Range<usize>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Verb {
    /// `be` for any copula, `=` and `<` included.
    pub base: String,
    /// The last word of the verb, as written but in lower case.
    pub written: String,
    pub negated: bool,
    pub passive: bool,
    /// In the past or the perfect.
    pub past: bool,
    /// With `should`, `must` or `will`.
    pub expected: bool,
    /// With `can` or `able to`.
    pub able: bool,
    /// With `does`.
    pub emphatic: bool,
    pub range: Range<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Complement {
    /// In lower case; empty for a direct object.
    pub preposition: String,
    /// `None` after a particle, such as the `in` of `logs in`.
    pub value: Option<Expression>,
    pub range: Range<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Expression {
    Phrase(Phrase),
    Arithmetic(Operator, Box<Expression>, Box<Expression>),
    Rounded(Rounding, Box<Expression>),
    /// `a, b and c`.
    List(Vec<Expression>),
    /// `one of a, b or c`.
    Choice(Vec<Expression>),
    /// `at least a`.
    Compared(Comparison, Box<Expression>),
    Between(Box<Expression>, Box<Expression>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Divide,
    Modulo,
    Smaller,
    Larger,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    Down,
    Up,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    More,
    AtLeast,
    Subset,
}

/// A noun phrase, a value, or a mixture such as `3 apples` or `account "A"`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Phrase {
    pub determiner: Determiner,
    /// Empty for a pronoun.
    pub items: Vec<Item>,
    /// `of the account`, `in the basket`. `Ada's` is here as `of Ada`.
    pub qualifiers: Vec<(String, Expression)>,
    /// `that is in the shelf`, as a clause with no subject.
    pub relative: Option<Box<Clause>>,
    pub range: Range<usize>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Determiner {
    #[default]
    Bare,
    /// `the`, `this`, `my`.
    Definite,
    /// `his`, `her`, `their`.
    Theirs,
    /// `its`.
    Its,
    Indefinite,
    Every,
    Some,
    No,
    Another,
    /// `I`, `we`, `you`.
    Speaker,
    /// `he`, `she`, `they`.
    They,
    It,
    There,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    Word(Word),
    Quoted(Word),
    Number(Number),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    /// As written, without quotes.
    pub text: String,
    pub range: Range<usize>,
}

/// `digits` divided by ten to the power `decimals`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Number {
    pub digits: i64,
    pub decimals: u32,
    pub measure: Option<Measure>,
    /// Where the figures stand, without quotes or unit.
    pub range: Range<usize>,
}

impl Number {
    pub fn is_percent(&self) -> bool {
        self.measure.is_some_and(Measure::is_percent)
    }

    /// The value in a measure, times ten to the power `decimals`; `None` if that is not a whole
    /// number or is too large. Only measures of time convert.
    pub fn scaled(&self, measure: Option<Measure>, decimals: u32) -> Option<i64> {
        let length = |measure: Option<Measure>| measure.and_then(|measure| measure.milliseconds);
        let (own, unit) = length(self.measure).zip(length(measure)).unwrap_or((1, 1));
        if (own, self.decimals) == (unit, decimals) {
            return Some(self.digits);
        }
        let times_power = |value: i128, power| value.checked_mul(10_i128.checked_pow(power)?);
        let size = times_power(i128::from(self.digits) * i128::from(own), decimals)?;
        let step = times_power(i128::from(unit), self.decimals)?;
        i64::try_from(size / step).ok().filter(|_| size % step == 0)
    }
}

impl Item {
    /// Whether it is a plain word in a list written with spaces between.
    pub fn is_word_among(&self, list: &str) -> bool {
        matches!(self, Item::Word(word) if is_among(&word.text.to_lowercase(), list))
    }
}

impl From<Item> for Expression {
    fn from(item: Item) -> Self {
        let range = match &item {
            Item::Word(word) | Item::Quoted(word) => word.range.clone(),
            Item::Number(number) => number.range.clone(),
        };
        Expression::Phrase(Phrase { items: vec![item], range, ..Phrase::default() })
    }
}

impl Expression {
    pub fn as_phrase(&self) -> Option<&Phrase> {
        if let Expression::Phrase(phrase) = self { Some(phrase) } else { None }
    }

    /// The members of a list, or else the expression alone.
    pub fn listed(&self) -> &[Expression] {
        if let Expression::List(members) = self { members } else { std::slice::from_ref(self) }
    }

    /// The phrase that it ends in, if it is one or a bound on one.
    pub fn last_phrase_mut(&mut self) -> Option<&mut Phrase> {
        match self {
            Expression::Phrase(phrase) => Some(phrase),
            Expression::Compared(_, last) | Expression::Between(_, last) => last.last_phrase_mut(),
            _ => None,
        }
    }

    /// The expressions directly within this one, other than a phrase's qualifiers.
    pub fn parts(&self) -> Vec<&Expression> {
        match self {
            Expression::Phrase(_) => Vec::new(),
            Expression::Arithmetic(_, left, right) => vec![left, right],
            Expression::List(parts) | Expression::Choice(parts) => parts.iter().collect(),
            Expression::Compared(_, value) | Expression::Rounded(_, value) => vec![value],
            Expression::Between(low, high) => vec![low, high],
        }
    }

    /// Every phrase in it, each before its qualifiers.
    pub fn phrases(&self) -> Vec<&Phrase> {
        match self {
            Expression::Phrase(phrase) => std::iter::once(phrase)
                .chain(phrase.qualifiers.iter().flat_map(|(_, value)| value.phrases()))
                .collect(),
            _ => self.parts().into_iter().flat_map(Expression::phrases).collect(),
        }
    }

    pub fn range(&self) -> Range<usize> {
        let phrases = self.phrases();
        let start = phrases.iter().map(|phrase| phrase.range.start).min();
        let end = phrases.iter().map(|phrase| phrase.range.end).max();
        start.unwrap_or_default()..end.unwrap_or_default()
    }
}

impl Statement {
    /// Its clauses, without those that are relative or reported.
    pub fn clauses(&self) -> Vec<&Clause> {
        match self {
            Statement::Clause(clause) => vec![clause],
            Statement::All(parts) | Statement::Any(parts) => {
                parts.iter().flat_map(Statement::clauses).collect()
            }
            Statement::If(condition, result) => [condition.clauses(), result.clauses()].concat(),
        }
    }
}

impl Clause {
    /// The base of its verb; empty for a fragment.
    pub fn base(&self) -> &str {
        self.verb.as_ref().map_or("", |verb| &verb.base)
    }

    pub fn subject_phrase(&self) -> Option<&Phrase> {
        self.subject.as_ref()?.as_phrase()
    }

    /// What follows a preposition; the direct object for an empty one.
    pub fn after(&self, preposition: &str) -> Option<&Expression> {
        // Most are empty, and `==` on empty strings stalls some processors.
        let is_it = |part: &&Complement| part.preposition.bytes().eq(preposition.bytes());
        self.complements.iter().find(is_it)?.value.as_ref()
    }

    pub fn phrases(&self) -> Vec<&Phrase> {
        let values = self.complements.iter().filter_map(|part| part.value.as_ref());
        self.subject.iter().chain(values).flat_map(Expression::phrases).collect()
    }
}

impl Phrase {
    pub fn words(&self) -> impl DoubleEndedIterator<Item = &Word> {
        self.items
            .iter()
            .filter_map(|item| if let Item::Word(word) = item { Some(word) } else { None })
    }

    pub fn numbers(&self) -> impl Iterator<Item = &Number> {
        self.items
            .iter()
            .filter_map(|item| if let Item::Number(number) = item { Some(number) } else { None })
    }

    pub fn quoted(&self) -> impl Iterator<Item = &Word> {
        self.items
            .iter()
            .filter_map(|item| if let Item::Quoted(word) = item { Some(word) } else { None })
    }

    #[must_use]
    pub fn with_determiner(&self, determiner: Determiner) -> Phrase {
        Phrase { determiner, ..self.clone() }
    }

    /// Attaches `of` and an owner.
    pub fn belong_to(&mut self, owner: &Phrase) {
        self.qualifiers.push(("of".to_owned(), Expression::Phrase(owner.clone())));
    }

    /// Whether it has no number or quoted text of its own.
    pub fn is_all_words(&self) -> bool {
        self.items.iter().all(|item| matches!(item, Item::Word(_)))
    }

    /// Whether nothing is attached to it.
    pub fn is_simple(&self) -> bool {
        self.qualifiers.is_empty() && self.relative.is_none()
    }

    pub fn qualifier(&self, preposition: &str) -> Option<&Expression> {
        self.qualifiers.iter().find(|(found, _)| found == preposition).map(|(_, value)| value)
    }
}
