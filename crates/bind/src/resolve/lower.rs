//! Claims to Z terms.

use gherkinz_diagnostic::Diagnostic;
use gherkinz_scenario::sentence::{Number, Rounding};
use gherkinz_z::{Kind, Name, Op, Term, Type, Variable, read_predicate};
use rustc_hash::FxHashMap;

use super::Resolved;
use super::claim::{Expr, Mention, Node, Value};
use super::classes::unknown_word;
use super::label::{Key, Label};
use super::names::{camel_case, individual_name};
use super::plot::Plot;
use super::story::Telling;
use super::types::plain_key;
use super::variables::{Entry, Role};
use crate::DeclarationKind;

pub type Lowered<T> = Result<T, Diagnostic>;

/// Lowers the claims of one scenario.
pub struct Lowerer<'a> {
    pub model: &'a Resolved<'a>,
    pub plot: &'a Plot<'a>,
    pub telling: &'a Telling<'a>,
    pub line: usize,
    pub operation: Option<usize>,
    /// The members of given sets that have been named.
    pub individuals: Vec<Term>,
    places: FxHashMap<Name, FxHashMap<Key, usize>>,
    /// The places that the current call has changed so far, with their new values.
    pub changes: Vec<(Term, Term)>,
    /// Whether a division was rounded down without the step saying so.
    pub has_rounded: bool,
    /// Whether a term has depended on the scenario, and not on its story alone.
    pub is_particular: bool,
    bound: Vec<(usize, Variable)>,
}

impl<'a> Lowerer<'a> {
    pub fn new(model: &'a Resolved<'a>, plot: &'a Plot<'a>, telling: &'a Telling<'a>) -> Self {
        Self {
            model,
            plot,
            telling,
            line: 0,
            operation: None,
            individuals: Vec::new(),
            places: FxHashMap::default(),
            changes: Vec::new(),
            has_rounded: false,
            is_particular: false,
            bound: Vec::new(),
        }
    }

    pub fn error(&self, expr: &Expr, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.plot.span(self.line, expr), "")
    }

    fn ty(&self, expr: &Expr) -> Type {
        self.model.ty(expr.sort)
    }

    pub fn term(&mut self, expr: &Expr) -> Lowered<Term> {
        let operands = &expr.operands;
        Ok(match &expr.node {
            Node::Number(number) => {
                let number = self.told(number);
                let count = self.model.scale(expr.sort).count(&number);
                Term::int(count.ok_or_else(|| self.too_large(expr))?)
            }
            Node::Word(word) => self.word(*word, expr)?,
            Node::Noun(mention) => self.noun(*mention, expr)?,
            Node::Kind(kind) => match self.ty(expr).element() {
                Some(ty @ Type::Named(_)) => Term::carrier(ty.clone()),
                _ => return Err(self.error(expr, format!("nothing says what a `{kind}` is"))),
            },
            Node::Integers => Term::carrier(Type::Int),
            Node::Bound(id, label) => match self.bound.iter().rfind(|(known, _)| known == id) {
                Some((_, variable)) => variable.term(),
                None => {
                    return Err(
                        self.error(expr, format!("it is not clear which `{label}` is meant"))
                    );
                }
            },
            Node::Bind(binder) => {
                let set = self.term(&operands[1])?;
                let Node::Bound(id, label) = operands[0].node else {
                    return Err(self.error(expr, "nothing is quantified here"));
                };
                let variable = Variable { name: self.bound_name(label), ty: self.ty(&operands[0]) };
                self.bound.push((id, variable.clone()));
                let (filter, body) = (self.term(&operands[2])?, self.term(&operands[3])?);
                self.bound.pop();
                Term::bind(*binder, vec![(variable, set)], filter, body)
            }
            Node::Op(op) => self.operator(*op, expr)?,
            Node::Scaled(op, rounding) => self.scaled(*op, *rounding, expr)?,
            Node::Becomes => {
                let place = self.term(&operands[0])?;
                if !place.mentions(&Name::is_primed) {
                    return Err(self
                        .error(&operands[0], "this is no part of the state, so it cannot change")
                        .hint("if it is meant to vary, give it a range in `@types`, not a value"));
                }
                Term::equal(place, self.term(&operands[1])?)
            }
            Node::Prior => {
                self.is_particular = true;
                let place = self.term(&operands[0])?;
                self.changes
                    .iter()
                    .rfind(|(changed, _)| *changed == place)
                    .map_or(place, |(_, value)| value.clone())
            }
            Node::Declared => self.operator(Op::In, expr)?,
            Node::Frame => self.model.frame(),
            Node::Inline => self.inline(expr)?,
        })
    }

    /// The number that this scenario has where the first of its story has `number`.
    fn told(&mut self, number: &Number) -> Number {
        let own = self.plot.story.digits(self.telling, self.line, &number.range);
        self.is_particular |= own.is_some();
        Number { digits: own.unwrap_or(number.digits), ..number.clone() }
    }

    fn too_large(&self, expr: &Expr) -> Diagnostic {
        self.error(expr, "this number is too large or too fine for the unit that it is counted in")
            .hint("use fewer figures or decimals")
    }

    fn word(&mut self, word: Value, expr: &Expr) -> Lowered<Term> {
        match self.ty(expr) {
            Type::Int if word.is_nothing() => Ok(Term::int(0)),
            Type::Set(element) if word.is_nothing() => {
                Ok(Term::set_of((*element).clone(), Vec::new()))
            }
            Type::Named(ty) if self.model.types.branches(ty).is_empty() => {
                Ok(self.individual(ty, word.key, word.text))
            }
            Type::Named(ty) => self.model.types.constant(ty, word).ok_or_else(|| {
                let choices =
                    self.model.types.branches(ty).iter().map(|branch| branch.name.as_str());
                unknown_word(self.plot, self.line, expr, choices.collect())
            }),
            _ => Err(self.error(expr, format!("nothing says what `{}` is a value of", word.text))),
        }
    }

    fn individual(&mut self, ty: Name, key: Key, text: Name) -> Term {
        self.is_particular = true;
        let of_type = self.places.entry(ty).or_default();
        let index = of_type.len() as u32;
        let at = *of_type.entry(key).or_insert_with(|| {
            self.individuals.push(Term::atom(ty, index, individual_name(text.as_str())));
            self.individuals.len() - 1
        });
        self.individuals[at].clone()
    }

    fn noun(&self, mention: Mention, expr: &Expr) -> Lowered<Term> {
        let entry = self.model.variables.find(mention, self.operation);
        let is_shared = |entry: &&Entry| matches!(entry.role, Role::State | Role::Constant);
        let is_types = self.plot.story.declares == Some(DeclarationKind::Types);
        let Some(entry) =
            entry.filter(|entry| self.operation.is_some() || is_shared(entry) || is_types)
        else {
            return Err(self.model.unknown_noun(
                mention.label,
                self.operation,
                self.plot.span(self.line, expr),
            ));
        };
        let term = self.model.term(entry, mention.time);
        if entry.sort != expr.sort && *term.ty() != self.ty(expr) {
            return Err(
                self.error(expr, format!("`{}` has another type in this operation", entry.name))
            );
        }
        Ok(term.clone())
    }

    /// The noun's initial, or as much more of it as is free.
    fn bound_name(&self, label: Label) -> Name {
        let word = Some(camel_case(label.head().text()))
            .filter(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()));
        let initial = word.as_deref().map_or("x", |word| &word[..1]);
        let is_free = |name: &Name| {
            !self.model.is_taken(*name) && self.bound.iter().all(|(_, other)| other.name != *name)
        };
        let names = (1..).map(|number| {
            if number == 1 { Name::new(initial) } else { Name::new(&format!("{initial}{number}")) }
        });
        names.into_iter().find(is_free).unwrap_or(Name::new(initial))
    }

    fn operator(&mut self, op: Op, expr: &Expr) -> Lowered<Term> {
        let mut operands = Vec::with_capacity(expr.operands.len());
        for operand in &expr.operands {
            operands.push(self.term(operand)?);
        }
        Ok(match op {
            Op::And => Term::and(operands.iter().flat_map(Term::conjuncts)),
            Op::Not => self.negated(&operands[0]),
            Op::SetOf | Op::SeqOf => Term::new(Kind::Op(op, operands), self.ty(expr)),
            Op::Eq
                if expr.operands[1].as_value().is_some()
                    && operands[0].ty() != operands[1].ty() =>
            {
                return Err(self.error(expr, "these two are of different types"));
            }
            Op::Tuple if operands.len() == 1 => operands.remove(0),
            _ => Term::op(op, operands),
        })
    }

    fn negated(&self, predicate: &Term) -> Term {
        let other = predicate
            .as_binary(Op::Eq)
            .and_then(|(place, value)| Some((place, self.model.types.opposite(value)?)));
        other
            .map_or_else(|| predicate.negated(), |(place, value)| Term::equal(place.clone(), value))
    }

    /// A product or quotient of whole numbers, brought to the scale of its result.
    fn scaled(&mut self, op: Op, rounding: Option<Rounding>, expr: &Expr) -> Lowered<Term> {
        // A level that is itself a percentage rises by points.
        if let [level, Expr { node: Node::Number(points), .. }] = &expr.operands[..]
            && level.node == Node::Prior
            && let scale = self.model.scale(level.sort)
            && scale
                .measure
                .is_some_and(|measure| measure.is_percent() && points.measure == Some(measure))
        {
            return scale
                .count(&self.told(points))
                .map(Term::int)
                .ok_or_else(|| self.too_large(expr));
        }
        let places = |expr: &Expr| {
            let scale = self.model.scale(expr.sort);
            i64::from(scale.decimals)
                + if scale.measure.is_some_and(|m| m.is_percent()) { 2 } else { 0 }
        };
        let (result, left, right) =
            (places(expr), places(&expr.operands[0]), places(&expr.operands[1]));
        let shift = result - left + if op == Op::Mul { -right } else { right };
        let power = u32::try_from(shift.abs()).ok().and_then(|shift| 10_i64.checked_pow(shift));
        let power = Term::int(power.ok_or_else(|| self.too_large(expr))?);
        let (left, right) = (self.term(&expr.operands[0])?, self.term(&expr.operands[1])?);
        if op == Op::Div && right.as_int() == Some(0) {
            return Err(self.error(&expr.operands[1], "this divides by zero"));
        }
        let times =
            |a: Term, b: Term| if b.as_int() == Some(1) { a } else { Term::op(Op::Mul, [a, b]) };
        let (numerator, divisor) = match (op, shift >= 0) {
            (Op::Mul, true) => return Ok(times(Term::op(Op::Mul, [left, right]), power)),
            (Op::Mul, false) => (Term::op(Op::Mul, [left, right]), power),
            (_, true) => (times(left, power), right),
            (_, false) => (left, times(right, power)),
        };
        self.has_rounded |= rounding.is_none();
        self.is_particular |= self.has_rounded;
        let negative = |term| Term::op(Op::Neg, [term]);
        Ok(match (rounding, divisor.as_int()) {
            (Some(Rounding::Up), Some(size @ 1..)) => {
                Term::op(Op::Div, [Term::op(Op::Add, [numerator, Term::int(size - 1)]), divisor])
            }
            (Some(Rounding::Up), _) => negative(Term::op(Op::Div, [negative(numerator), divisor])),
            _ => Term::op(Op::Div, [numerator, divisor]),
        })
    }

    fn inline(&mut self, expr: &Expr) -> Lowered<Term> {
        let Some(text) = &self.telling.lines[self.line].step().doc_string else {
            return Err(self.error(expr, "the Z is missing"));
        };
        let variables = &self.model.variables;
        let after = expr.operands.is_empty() && self.plot.speaks_of_after(self.line);
        let operation = self.operation.map(|at| &variables.operations[at]);
        let ports = operation
            .into_iter()
            .flat_map(|op| op.inputs.iter().chain(op.outputs.iter().filter(|_| after)));
        let before: Vec<Variable> =
            variables.globals.iter().chain(ports).map(|entry| self.model.variable(entry)).collect();
        let primed = variables.globals.iter().filter(|entry| after && entry.role == Role::State);
        let outcome = self
            .operation
            .filter(|_| after)
            .and_then(|at| self.model.outcome_of(at))
            .map(|outcome| outcome.variable.clone());
        let all: Vec<Variable> = before
            .into_iter()
            .chain(primed.map(|entry| self.model.variable(entry).primed()))
            .chain(outcome)
            .collect();
        let term = read_predicate(&text.text, text.span, &self.model.types.definitions, &all);
        let term = term.map_err(|errors| {
            errors.into_iter().next().unwrap_or(self.error(expr, "this Z cannot be read"))
        })?;
        Ok(self.renumbered(&term))
    }

    /// Makes `PERSON1` in Z the individual that `"PERSON1"` is in a sentence.
    fn renumbered(&mut self, term: &Term) -> Term {
        match (term.kind(), term.ty()) {
            (Kind::Atom { name, .. }, Type::Named(ty))
                if self.model.types.branches(*ty).is_empty() =>
            {
                self.individual(*ty, plain_key(*name), *name)
            }
            _ => term.map_children(|child| self.renumbered(child)),
        }
    }
}
