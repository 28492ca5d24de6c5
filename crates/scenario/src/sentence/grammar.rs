//! Runs the pest grammar over the word classes, and builds the IR from what it matched.

use std::ops::Range;

use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;

use super::classes::Class;
use super::ir::*;
use super::tokens::Token;
use super::{MAX_NESTING, Problem};
use crate::english::{Form, inflection, is_among};

#[derive(pest_derive::Parser)]
#[grammar = "sentence/sentence.pest"]
struct Grammar;

type Node<'a> = Pair<'a, Rule>;
type Built<T> = Result<T, Problem>;

pub(super) fn statement(tokens: &[Token], length: usize) -> Built<Statement> {
    if tokens.iter().filter(|token| nests(token.class)).count() > MAX_NESTING {
        let message = format!("this step nests more than {MAX_NESTING} phrases and operators");
        return Err(Problem::new(message, 0..length).hint("split it into several steps"));
    }
    let mut classes = String::with_capacity(12 * tokens.len());
    let mut starts = Vec::with_capacity(tokens.len());
    for token in tokens {
        starts.push(classes.len());
        classes.extend([terminal(token.class), " "]);
    }
    let builder = Builder { tokens, starts };
    match Grammar::parse(Rule::sentence, &classes).map(|mut nodes| nodes.next()) {
        Ok(Some(node)) => builder.statement(node),
        Ok(None) => Err(Problem::formless(0..length)),
        Err(error) => {
            let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
            let token = tokens.get(builder.index(at)).or(tokens.last());
            let range = token.map_or(0..length, |token| token.range.clone());
            Err(unfinished(tokens)
                .map_or(Problem::formless(range.clone()), |message| Problem::new(message, range)))
        }
    }
}

/// A step that starts a form and breaks off must not pass for a fact.
fn unfinished(tokens: &[Token]) -> Option<&'static str> {
    let count =
        |names| tokens.iter().filter(|token| is_among(terminal(token.class), names)).count();
    if count("open begin") != count("close end") {
        Some("the brackets in this step do not match")
    } else {
        (count("if") > 0).then_some("a condition is written `if FACT then FACT`")
    }
}

fn nests(class: Class) -> bool {
    use Class::*;
    matches!(
        class,
        Open | Begin | If | That | Which | Of | Possessive | Operator(_) | Extreme(_) | Multiple(_)
    )
}

fn terminal(class: Class) -> &'static str {
    match class {
        Class::Word => "word",
        Class::Quoted => "quoted",
        Class::Number => "number",
        Class::Sign | Class::Filler => "sign",
        Class::Determiner(_) => "determiner",
        Class::Pronoun(_) => "pronoun",
        Class::Possessive => "possessive",
        Class::Preposition => "preposition",
        Class::Of => "of",
        Class::Be | Class::Have | Class::Do | Class::Should | Class::Can | Class::Not => {
            "auxiliary"
        }
        Class::Verb | Class::Participle => "verb",
        Class::Comparison(_) => "comparison",
        Class::Postfix(_) => "postfix",
        Class::Between => "between",
        Class::OneOf => "one-of",
        Class::Operator(_) => "operator",
        Class::Extreme(_) => "extreme",
        Class::Multiple(_) => "multiple",
        Class::Rounded(_) => "rounded",
        Class::Open => "open",
        Class::Close => "close",
        Class::Begin => "begin",
        Class::End => "end",
        Class::Comma => "comma",
        Class::And => "and",
        Class::Or => "or",
        Class::AndAlso => "and-also",
        Class::OrElse => "or-else",
        Class::If => "if",
        Class::Then => "then",
        Class::That => "that",
        Class::Which => "which",
    }
}

struct Builder<'a> {
    tokens: &'a [Token],
    /// Where each token's class starts in the text that pest reads.
    starts: Vec<usize>,
}

impl Builder<'_> {
    fn index(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start < offset)
    }

    fn covered(&self, node: &Node) -> &[Token] {
        &self.tokens[self.index(node.as_span().start())..self.index(node.as_span().end())]
    }

    fn token(&self, node: &Node) -> &Token {
        &self.tokens[self.index(node.as_span().start())]
    }

    fn range(&self, node: &Node) -> Range<usize> {
        let start = self.token(node).range.start;
        start..self.covered(node).last().map_or(start, |last| last.range.end)
    }

    /// The two nodes within one, each built in the same way.
    fn both<T>(&self, node: Node, build: impl Fn(Node) -> Built<T>) -> Built<(T, T)> {
        let range = self.range(&node);
        let mut inner = node.into_inner().rev();
        match (inner.next(), inner.next()) {
            (Some(second), Some(first)) => Ok((build(first)?, build(second)?)),
            _ => Err(Problem::formless(range)),
        }
    }

    fn last<'i>(&self, node: Node<'i>) -> Built<Node<'i>> {
        let range = self.range(&node);
        node.into_inner().next_back().ok_or(Problem::formless(range))
    }

    fn statement(&self, node: Node) -> Built<Statement> {
        match node.as_rule() {
            Rule::conditional => {
                let (condition, result) = self.both(node, |node| self.statement(node))?;
                Ok(Statement::If(Box::new(condition), Box::new(result)))
            }
            Rule::compound => self.compound(node),
            _ => Ok(Statement::Clause(Box::new(self.clause(node)?))),
        }
    }

    fn compound(&self, node: Node) -> Built<Statement> {
        let mut parts: Vec<Statement> = Vec::new();
        let mut joint = None;
        for child in node.into_inner() {
            let rule = child.as_rule();
            if !matches!(rule, Rule::and_also | Rule::or_else) {
                let mut part = self.statement(child)?;
                if let (Some(Statement::Clause(earlier)), Statement::Clause(clause)) =
                    (parts.last(), &mut part)
                {
                    share_subject(earlier, clause);
                }
                parts.push(part);
            } else if joint.replace(rule).is_some_and(|earlier| earlier != rule) {
                return Err(Problem::new("`and` beside `or` has two readings", self.range(&child))
                    .hint("put brackets round the facts that belong together"));
            }
        }
        Ok(match joint {
            None => parts.remove(0),
            Some(Rule::or_else) => Statement::Any(parts),
            Some(_) => Statement::All(parts),
        })
    }

    /// A clause, or a relative one.
    fn clause(&self, node: Node) -> Built<Clause> {
        let range = self.range(&node);
        let mut clause =
            Clause { subject: None, verb: None, complements: Vec::new(), reported: None, range };
        for child in node.into_inner() {
            if child.as_rule() == Rule::predicate {
                let range = self.token(&child).range.clone();
                clause.verb = Some(Verb { base: "be".to_owned(), range, ..Verb::default() });
            }
            for part in child.into_inner() {
                match part.as_rule() {
                    Rule::attached | Rule::complement => {
                        clause.complements.push(self.complement(part)?)
                    }
                    Rule::verb_group => {
                        attach_to_subject(&mut clause)?;
                        clause.verb = Some(verb(self.covered(&part), self.range(&part)));
                    }
                    Rule::compound => clause.reported = Some(self.statement(part)?),
                    _ => clause.subject = Some(self.value(part)?),
                }
            }
        }
        Ok(clause)
    }

    fn complement(&self, node: Node) -> Built<Complement> {
        let range = self.range(&node);
        let mut complement = Complement { preposition: String::new(), value: None, range };
        for child in node.into_inner() {
            match child.as_rule() {
                Rule::preposition => complement.preposition = self.token(&child).lower.clone(),
                _ => complement.value = Some(self.value(child)?),
            }
        }
        Ok(complement)
    }

    fn value(&self, node: Node) -> Built<Expression> {
        let first = self.token(&node);
        Ok(match (node.as_rule(), first.class) {
            (Rule::between, _) => {
                let (low, high) = self.both(node, |node| self.value(node))?;
                Expression::Between(Box::new(low), Box::new(high))
            }
            (Rule::choice, _) => match self.value(self.last(node)?)? {
                Expression::List(values) | Expression::Choice(values) => Expression::Choice(values),
                value => Expression::Choice(vec![value]),
            },
            (Rule::compared, Class::Comparison(comparison)) => {
                Expression::Compared(comparison, Box::new(self.value(self.last(node)?)?))
            }
            (Rule::extreme, Class::Extreme(operator)) => {
                let (left, right) = self.both(node, |node| self.value(node))?;
                arithmetic(operator, left, right)
            }
            (Rule::multiple, Class::Multiple(operator)) => {
                let range = first.range.clone();
                let two =
                    Item::Number(Number { digits: 2, range: range.clone(), ..Number::default() });
                let two =
                    Expression::Phrase(Phrase { items: vec![two], range, ..Phrase::default() });
                let operand = self.value(self.last(node)?)?;
                match operator {
                    Operator::Times => arithmetic(operator, two, operand),
                    _ => arithmetic(operator, operand, two),
                }
            }
            (Rule::list, _) => self.list(node)?,
            (Rule::sum, _) => self.sum(node)?,
            _ => Expression::Phrase(self.phrase(node)?),
        })
    }

    fn list(&self, node: Node) -> Built<Expression> {
        let (mut values, mut is_choice, mut postfix) = (Vec::new(), false, None);
        for child in node.into_inner() {
            match (child.as_rule(), self.token(&child).class) {
                (Rule::or, _) => is_choice = true,
                (Rule::postfix, Class::Postfix(comparison)) => postfix = Some(comparison),
                _ => values.push(self.value(child)?),
            }
        }
        let value = match values.len() {
            1 => values.remove(0),
            _ if is_choice => Expression::Choice(values),
            _ => Expression::List(values),
        };
        Ok(match postfix {
            Some(comparison) => Expression::Compared(comparison, Box::new(value)),
            None => value,
        })
    }

    /// Multiplication and division bind tighter than addition, and all group from the left.
    fn sum(&self, node: Node) -> Built<Expression> {
        let range = self.range(&node);
        let mut terms: Vec<(Operator, Expression)> = Vec::new();
        let (mut operator, mut rounding) = (Operator::Plus, None);
        for child in node.into_inner() {
            match (child.as_rule(), self.token(&child).class) {
                (Rule::operator, Class::Operator(next)) => operator = next,
                (Rule::rounded, Class::Rounded(way)) => rounding = Some(way),
                _ => {
                    let value = self.value(child)?;
                    let term = match terms
                        .pop_if(|_| !matches!(operator, Operator::Plus | Operator::Minus))
                    {
                        Some((sign, left)) => (sign, arithmetic(operator, left, value)),
                        None => (operator, value),
                    };
                    terms.push(term);
                }
            }
        }
        let total = terms
            .into_iter()
            .reduce(|(_, left), (sign, right)| (sign, arithmetic(sign, left, right)));
        let (_, total) = total.ok_or(Problem::formless(range))?;
        Ok(match rounding {
            Some(way) => Expression::Rounded(way, Box::new(total)),
            None => total,
        })
    }

    fn phrase(&self, node: Node) -> Built<Phrase> {
        let range = self.range(&node);
        let mut phrase = Phrase { range: range.clone(), ..Phrase::default() };
        for child in node.into_inner() {
            let token = self.token(&child);
            match (child.as_rule(), token.class) {
                (Rule::of, _) => {
                    phrase.qualifiers.push(("of".to_owned(), self.value(self.last(child)?)?))
                }
                (Rule::relative, _) => phrase.relative = Some(Box::new(self.clause(child)?)),
                (_, Class::Determiner(determiner) | Class::Pronoun(determiner)) => {
                    if phrase.determiner == Determiner::Bare {
                        phrase.determiner = determiner;
                    }
                }
                (_, Class::Possessive) => {
                    let owner = Phrase { range: range.start..token.range.start, ..phrase };
                    phrase = Phrase {
                        determiner: Determiner::Definite,
                        qualifiers: vec![("of".to_owned(), Expression::Phrase(owner))],
                        range: range.clone(),
                        ..Phrase::default()
                    };
                }
                _ => phrase.items.push(token.item()),
            }
        }
        Ok(phrase)
    }
}

fn arithmetic(operator: Operator, left: Expression, right: Expression) -> Expression {
    Expression::Arithmetic(operator, Box::new(left), Box::new(right))
}

/// What stood between the subject and the verb describes the subject: `the seats in row 3 are`.
fn attach_to_subject(clause: &mut Clause) -> Built<()> {
    for complement in std::mem::take(&mut clause.complements) {
        match (&mut clause.subject, complement.value) {
            (Some(Expression::Phrase(subject)), Some(value)) => {
                subject.range.end = complement.range.end;
                subject.qualifiers.push((complement.preposition, value));
            }
            _ => return Err(Problem::formless(complement.range)),
        }
    }
    Ok(())
}

/// `the door is shut and is locked`. An order after a statement keeps its lack of a subject.
fn share_subject(earlier: &Clause, clause: &mut Clause) {
    let (Some(first), Some(second)) = (&earlier.verb, &mut clause.verb) else { return };
    let is_order = second.written == second.base && !second.expected && first.base == "be";
    if clause.subject.is_none() && !is_order {
        clause.subject = earlier.subject.clone();
        second.expected |= first.expected;
    }
}

fn verb(tokens: &[Token], range: Range<usize>) -> Verb {
    let mut verb = Verb { range, ..Verb::default() };
    for token in tokens {
        let before = std::mem::take(&mut verb.base);
        verb.past |= is_among(&token.lower, "was were had did been");
        verb.base = match token.class {
            Class::Be => "be".to_owned(),
            Class::Have => "have".to_owned(),
            Class::Do => "do".to_owned(),
            Class::Verb | Class::Participle => {
                let (base, form) = inflection(&token.lower);
                verb.passive = token.class == Class::Participle && before != "have";
                verb.past |= before == "have" || form == Form::Past && !verb.passive;
                verb.emphatic = before == "do" && !verb.negated;
                base
            }
            class => {
                verb.negated ^= class == Class::Not;
                verb.expected |= class == Class::Should;
                verb.able |= class == Class::Can;
                verb.base = before;
                continue;
            }
        };
        verb.written = token.lower.clone();
    }
    verb
}
