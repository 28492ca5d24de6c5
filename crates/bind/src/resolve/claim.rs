//! What a step means, before its nouns have types, roles or Z names.

use std::ops::Range;

use gherkinz_scenario::sentence::{Number, Rounding};
use gherkinz_z::{Binder, Op};

use super::label::{Key, Label, value_key};
use super::sorts::Sort;

#[derive(Debug, Clone)]
pub struct Expr {
    pub node: Node,
    pub operands: Vec<Expr>,
    /// Where it stands in its step's text.
    pub range: Range<usize>,
    /// Set by type inference.
    pub sort: Sort,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Node {
    Number(Number),
    Word(Value),
    Noun(Mention),
    /// Everything of one kind, such as all people.
    Kind(Label),
    Integers,
    /// A quantified variable, told apart by where its phrase starts.
    Bound(usize, Label),
    /// Over a variable, its set, a filter and a body.
    Bind(Binder),
    Op(Op),
    /// A product or a quotient, which may have to be scaled and rounded.
    Scaled(Op, Option<Rounding>),
    /// A stated change: a place and its new value.
    Becomes,
    /// The value of a place after the changes stated so far.
    Prior,
    /// A noun or a kind, and the set that `@types` gives it.
    Declared,
    /// `nothing changes`.
    Frame,
    /// The Z in the step's doc string.
    Inline,
}

/// A word or an individual.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Value {
    pub key: Key,
    /// As written.
    pub text: Key,
    /// The `account` of `account "A"`.
    pub kind: Option<Label>,
    pub is_individual: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mention {
    pub label: Label,
    pub time: Time,
    pub source: Source,
    /// Set where the step says which of two variables of one name it means.
    pub port: Option<Port>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Time {
    Before,
    After,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Port {
    Input,
    Output,
}

/// How a noun got its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Written,
    /// From a verb, as `dispensed` from `the machine should dispense 20`.
    Verb,
    /// From a whole clause that holds or does not.
    Fact,
    /// The words said of individuals: `signal "S1" is red`.
    Status,
}

impl Value {
    pub fn word(text: &str) -> Self {
        Self { key: value_key(text), text: Key::new(text), kind: None, is_individual: false }
    }

    /// What to name it after. Z names lose their case, so where that matters it is spelled out.
    pub fn wording(self) -> String {
        let text = self.text.as_str();
        match value_key(text) == self.key {
            false if !text.contains(char::is_lowercase) => format!("{text} in capitals"),
            false if text.contains(char::is_uppercase) => format!("{text} capitalised"),
            _ => text.to_owned(),
        }
    }

    /// Whether it may mean 0 or an empty collection as well as itself.
    pub fn is_nothing(self) -> bool {
        !self.is_individual && matches!(self.key.as_str(), "none" | "no" | "nothing" | "empty")
    }

    /// Its meaning as an answer, if it is one.
    pub fn truth(self) -> Option<bool> {
        match self.key.as_str() {
            "yes" | "true" => Some(true),
            "no" | "false" => Some(false),
            _ => None,
        }
    }
}

impl Expr {
    pub fn leaf(node: Node, range: Range<usize>) -> Self {
        Self { node, operands: Vec::new(), range, sort: Sort::default() }
    }

    pub fn new(node: Node, operands: impl Into<Vec<Expr>>) -> Self {
        let operands = operands.into();
        let start = operands.iter().map(|operand| operand.range.start).min().unwrap_or_default();
        let end = operands.iter().map(|operand| operand.range.end).max().unwrap_or_default();
        Self { node, operands, range: start..end, sort: Sort::default() }
    }

    pub fn op(op: Op, operands: impl Into<Vec<Expr>>) -> Self {
        Self::new(Node::Op(op), operands)
    }

    pub fn word(text: &str, range: Range<usize>) -> Self {
        Self::leaf(Node::Word(Value::word(text)), range)
    }

    pub fn equal(left: Expr, right: Expr) -> Self {
        Self::op(Op::Eq, [left, right])
    }

    pub fn all(mut parts: Vec<Expr>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::op(Op::And, parts) }
    }

    pub fn in_domain(key: Expr, function: Expr) -> Self {
        Self::op(Op::In, [key, Self::op(Op::Dom, [function])])
    }

    /// This place's value after the changes stated so far.
    #[must_use]
    pub fn prior(&self) -> Self {
        Self::new(Node::Prior, [self.clone().at(Time::Before)])
    }

    /// A yes/no variable that holds.
    pub fn fact(label: Label, time: Time, range: Range<usize>) -> Self {
        let mention = Mention { label, time, source: Source::Fact, port: None };
        Self::equal(Self::leaf(Node::Noun(mention), range.clone()), Self::word("yes", range))
    }

    #[must_use]
    pub fn negated_if(mut self, negated: bool) -> Self {
        match self.node {
            _ if !negated => self,
            Node::Op(Op::Not) => self.operands.remove(0),
            _ => Self::op(Op::Not, [self]),
        }
    }

    pub fn is_op(&self, op: Op) -> bool {
        self.node == Node::Op(op)
    }

    pub fn as_noun(&self) -> Option<Mention> {
        if let Node::Noun(mention) = self.node { Some(mention) } else { None }
    }

    pub fn as_value(&self) -> Option<Value> {
        if let Node::Word(value) = self.node { Some(value) } else { None }
    }

    /// The noun of a place: a variable, or a function at some point.
    pub fn place_noun(&self) -> Option<Mention> {
        if self.is_op(Op::Apply) { self.operands[0].as_noun() } else { self.as_noun() }
    }

    /// The two sides of `place = value`.
    pub fn as_equation(&self) -> Option<(&Expr, &Expr)> {
        match &self.operands[..] {
            [place, value] if self.is_op(Op::Eq) => Some((place, value)),
            _ => None,
        }
    }

    /// Whether it is made of numbers, words and individuals alone.
    pub fn is_literal(&self) -> bool {
        matches!(
            self.node,
            Node::Number(_) | Node::Word(_) | Node::Op(Op::SetOf | Op::SeqOf | Op::Tuple)
        ) && self.operands.iter().all(Expr::is_literal)
    }

    /// The predicate under any negation.
    pub fn affirmed(&self) -> &Expr {
        if self.is_op(Op::Not) { &self.operands[0] } else { self }
    }

    /// The noun that a predicate is about.
    pub fn topic(&self) -> Option<Mention> {
        self.as_noun().or_else(|| match (&self.node, &self.operands[..]) {
            (Node::Op(Op::In), [member, set]) if member.is_literal() => set.topic(),
            (_, operands) => operands.iter().find_map(Expr::topic),
        })
    }

    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Expr)) {
        visitor(self);
        self.operands.iter().for_each(|operand| operand.visit(visitor));
    }

    /// Visits operands before the expression that holds them.
    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Expr)) {
        self.operands.iter_mut().for_each(|operand| operand.visit_mut(visitor));
        visitor(self);
    }

    pub fn mentions(&self) -> Vec<Mention> {
        let mut mentions = Vec::new();
        self.visit(&mut |expr| mentions.extend(expr.as_noun()));
        mentions
    }

    /// The same place at another time. Its indices stay as they are.
    #[must_use]
    pub fn at(mut self, time: Time) -> Self {
        if let Node::Noun(mention) = &mut self.node {
            mention.time = time;
        } else if !self.operands.is_empty() {
            self.operands[0] = self.operands[0].clone().at(time);
        }
        self
    }

    /// Whether two places or values are the same, wherever they are written.
    pub fn same_as(&self, other: &Expr) -> bool {
        let same_node = match (&self.node, &other.node) {
            (Node::Noun(one), Node::Noun(two)) => one.label.key == two.label.key,
            (Node::Word(one), Node::Word(two)) => one.key == two.key,
            (one, two) => one == two,
        };
        same_node
            && self.operands.len() == other.operands.len()
            && self.operands.iter().zip(&other.operands).all(|(one, two)| one.same_as(two))
    }

    pub fn into_conjuncts(self) -> Vec<Expr> {
        if self.is_op(Op::And) {
            self.operands.into_iter().flat_map(Expr::into_conjuncts).collect()
        } else {
            vec![self]
        }
    }
}
