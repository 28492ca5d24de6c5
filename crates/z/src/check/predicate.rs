//! Predicates, and the constructs that predicates and expressions share.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::inference::faulty;
use super::normal::ranges;
use super::{Checker, Internal, Normal};
use crate::tree::{Connective, Fixity, Formula, Node, Place, SchemaText, Symbol};
use crate::{Kind, Name, Op, Term, Type, Variable};

/// The check for a predicate, or that for an expression.
pub type Check = fn(&mut Checker, &Formula) -> Term;

impl Checker {
    pub(super) fn predicate(&mut self, formula: &Formula) -> Term {
        let place = formula.place;
        let term = match &*formula.node {
            Node::Truth(value) => Term::bool(*value),
            Node::Not(inner) => Term::op(Op::Not, [self.predicate(inner)]),
            Node::Connect(connective, operands) => self.connective(*connective, operands, place),
            Node::Chain(first, links) => self.chain(first, links),
            Node::Operator(symbol @ Symbol { fixity: Fixity::PrefixRelation, .. }, operands) => {
                let operands = self.operands_of(operands);
                self.relation(symbol, operands)
            }
            Node::Schema(_) => self.schema_predicate(formula),
            Node::Precondition(inner) if matches!(*inner.node, Node::Schema(_)) => {
                self.schema_predicate(formula)
            }
            Node::Bind(quantifier, text, Some(body))
                if let Some(binder) = quantifier.of_predicate() =>
            {
                let (declarations, filter, body) = self.scope(text, |c| c.predicate(body));
                Term::bind(binder, declarations, filter, body)
            }
            Node::Let(definitions, body) => self.local(definitions, body, Self::predicate),
            Node::Text(_) | Node::Precondition(_) | Node::Hide(..) => {
                self.schema_as_predicate(place)
            }
            Node::Number(_)
            | Node::Reference(..)
            | Node::Operator(..)
            | Node::Apply(..)
            | Node::Iterate(..)
            | Node::Cross(_)
            | Node::Display(..)
            | Node::Binding(_)
            | Node::Theta(_)
            | Node::Select(..)
            | Node::SelectTheta(..)
            | Node::Bind(..)
            | Node::If(..) => self.expression_as_predicate(formula),
        };
        self.admitted(term, place)
    }

    pub(super) fn admitted(&self, term: Term, place: Place) -> Term {
        self.inference.budget.place.set(place);
        if self.inference.admits(&term) { term } else { faulty() }
    }

    fn schema_as_predicate(&mut self, place: Place) -> Term {
        let hint = r"name this schema with `\defs`, and write its name here";
        self.reject(place, "a schema expression cannot stand as a predicate", hint)
    }

    fn expression_as_predicate(&mut self, formula: &Formula) -> Term {
        let faults = self.faults;
        if !matches!(*formula.node, Node::Bind(quantifier, ..) if quantifier.of_predicate().is_some())
        {
            self.expression(formula);
        }
        if self.faults > faults {
            return faulty();
        }
        let hint = r"compare it with something, using a relation such as `=` or `\in`";
        self.reject(formula.place, "expected a predicate, but this is an expression", hint)
    }

    fn connective(&mut self, connective: Connective, operands: &[Formula], place: Place) -> Term {
        let op = match connective {
            Connective::And => Op::And,
            Connective::Or => Op::Or,
            Connective::Implies => Op::Implies,
            Connective::Iff => Op::Iff,
            Connective::Project | Connective::Compose | Connective::Pipe => {
                return self.schema_as_predicate(place);
            }
        };
        Term::op(op, operands.iter().map(|operand| self.predicate(operand)).collect::<Vec<_>>())
    }

    fn chain(&mut self, first: &Formula, links: &[(Symbol, Formula)]) -> Term {
        let mut left = (self.expression(first), first.place);
        let mut conjuncts = Vec::new();
        for (at, (relation, operand)) in links.iter().enumerate() {
            let before = (self.inference.unknowns(), self.faults);
            let right = (self.expression(operand), operand.place);
            // As in fuzz, a generic operand is inferred afresh for the relation on each side of it.
            let is_generic = self.inference.unknowns() > before.0 && self.faults == before.1;
            let mut next = right.clone();
            if is_generic && at + 1 < links.len() && self.inference.budget.copy(&right.0) {
                next.0 = self.expression(operand);
            }
            conjuncts
                .push(self.relation(relation, vec![std::mem::replace(&mut left, next), right]));
        }
        Term::and(conjuncts)
    }

    fn relation(&mut self, symbol: &Symbol, operands: Vec<(Term, Place)>) -> Term {
        if let Some(tool) = self.tool(symbol) {
            return by_fields(self.use_tool(tool, symbol.place, &[], operands));
        }
        let (member, place) = self.argument(operands);
        let set = self.reference(symbol, &[]);
        let wanted = Type::set(member.ty().clone());
        self.agree(set.ty(), &wanted, symbol.place.to(place), || {
            format!("to hold of these operands, `{}`", symbol.name)
        });
        Term::op(Op::In, [member, set])
    }

    /// A schema's predicate, about the variables of the same names that are in scope.
    fn schema_predicate(&mut self, formula: &Formula) -> Term {
        let schema: Normal = self.schema_expression(formula);
        let mut values = FxHashMap::default();
        for variable in schema.variables.iter() {
            let value = self.component_value(variable.name, formula.place);
            self.agree(value.ty(), &variable.ty, formula.place, || {
                format!("for this schema, `{}`", variable.name)
            });
            if value.as_var() != Some(variable.name) {
                values.insert(variable.name, value);
            }
        }
        let predicate = schema.into_predicate();
        self.inference.budget.spend(predicate.size());
        self.replace(predicate, &values)
    }

    fn replace(&self, term: Term, values: &FxHashMap<Name, Term>) -> Term {
        if values.is_empty() {
            return term;
        }
        self.inference.budget.substitute(&term, &|name| values.get(&name))
    }

    /// A schema text as what a binder ranges over and its filter, and a body checked within it.
    pub(super) fn scope(
        &mut self,
        text: &SchemaText,
        body: impl FnOnce(&mut Self) -> Term,
    ) -> (Vec<(Variable, Term)>, Term, Term) {
        let schema = self.text(text);
        let variables = schema.variables.clone();
        let body = self.with_variables(&variables, body);
        let (declarations, filter) = ranges(&variables, &schema.into_conjuncts());
        (declarations, filter, body)
    }

    /// `\LET`, which is substituted away.
    pub(super) fn local(
        &mut self,
        definitions: &[(Symbol, Formula)],
        body: &Formula,
        check: Check,
    ) -> Term {
        self.check_distinct(definitions.iter().map(|(name, _)| name));
        let define = |(name, value): &(Symbol, Formula)| (name.name, self.expression(value));
        let values: FxHashMap<Name, Term> = definitions.iter().map(define).collect();
        let locals =
            values.iter().map(|(&name, value)| (name, Term::var(name, value.ty().clone())));
        let body = self.within(Rc::new(locals.collect()), |checker| check(checker, body));
        self.replace(body, &values)
    }

    pub(super) fn is_faulty(&self, term: &Term) -> bool {
        self.inference.contains(term.ty(), &|part| part == Internal::Faulty)
    }
}

/// Splits an equation between two bindings, such as `\theta S' = \theta S`, field by field.
fn by_fields(term: Term) -> Term {
    let Some((left, right)) = term.as_binary(Op::Eq) else { return term };
    match (left.kind(), right.kind(), left.ty()) {
        (Kind::Op(Op::Tuple, left), Kind::Op(Op::Tuple, right), Type::Binding(_)) => {
            Term::and(left.iter().zip(right).map(|(a, b)| Term::equal(a.clone(), b.clone())))
        }
        _ => term,
    }
}
