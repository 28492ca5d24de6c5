//! Expressions.

use gherkinz_diagnostic::Diagnostic;

use super::inference::faulty;
use super::normal::ranges;
use super::{Checker, Meaning};
use crate::toolkit::Tool;
use crate::tree::{
    Brackets, Declared, Fixity, Formula, Node, Place, Quantifier, SchemaReference, SchemaText,
    Symbol,
};
use crate::{Binder, Kind, Name, Op, Term, Type};

impl Checker {
    pub(super) fn expression(&mut self, formula: &Formula) -> Term {
        let place = formula.place;
        let term = match &*formula.node {
            Node::Number(value) => self.number(i128::from(*value), place),
            Node::Reference(symbol, actuals) => self.reference(symbol, actuals),
            Node::Schema(reference) => self.bindings_of(reference),
            Node::Operator(symbol, operands) if symbol.fixity != Fixity::PrefixRelation => {
                self.operator(symbol, operands)
            }
            Node::Apply(function, argument) => self.application(function, argument),
            Node::Iterate(relation, times) => self.iteration(relation, times),
            Node::Cross(sets) => self.product(sets),
            Node::Display(brackets, members) => self.display(*brackets, members, place),
            Node::Binding(fields) => self.binding(fields),
            Node::Theta(reference) => {
                self.theta(reference, |checker, name| checker.component_value(name, place))
            }
            Node::Select(binding, field) => {
                let whole = self.expression(binding);
                self.select(&whole, binding.place, field)
            }
            Node::SelectTheta(binding, reference) => {
                let whole = self.expression(binding);
                self.theta(reference, |checker, name| {
                    checker.select(&whole, binding.place, &Symbol { place, ..name.into() })
                })
            }
            Node::Bind(quantifier, text, body) if quantifier.of_predicate().is_none() => {
                self.comprehension(*quantifier, text, body.as_ref())
            }
            Node::Let(definitions, body) => self.local(definitions, body, Self::expression),
            Node::If(test, yes, no) => self.conditional(test, yes, no),
            Node::Truth(_)
            | Node::Text(_)
            | Node::Not(_)
            | Node::Precondition(_)
            | Node::Connect(..)
            | Node::Hide(..)
            | Node::Chain(..)
            | Node::Operator(..)
            | Node::Bind(..) => {
                let hint = r"Z has no Boolean values: use `\iff`, or `\IF … \THEN … \ELSE …`";
                self.reject(place, "expected an expression, but this is a predicate", hint)
            }
        };
        self.admitted(term, place)
    }

    pub(super) fn operands_of(&mut self, operands: &[Formula]) -> Vec<(Term, Place)> {
        operands.iter().map(|operand| (self.expression(operand), operand.place)).collect()
    }

    /// A set, and the type of its elements.
    pub(super) fn set(&mut self, formula: &Formula, what: &str) -> (Term, Type) {
        let set = self.expression(formula);
        if let Type::Set(element) = self.inference.head(set.ty()) {
            let element = Type::clone(element);
            return (set, element);
        }
        let element = self.inference.fresh(formula.place);
        if !self.inference.unify(set.ty(), &Type::set(element.clone())) {
            self.error(|checker| {
                Diagnostic::error(format!("{what} should be a set"))
                    .at(formula.place, format!("this has type {}", checker.describe(set.ty())))
            });
        }
        let element = if self.is_set(&set) { element } else { faulty().ty().clone() };
        (set, element)
    }

    fn is_set(&self, term: &Term) -> bool {
        self.inference.head(term.ty()).element().is_some()
    }

    fn number(&mut self, value: i128, place: Place) -> Term {
        i64::try_from(value).map(Term::int).unwrap_or_else(|_| {
            let why = Diagnostic::error("this number is too large to work with").at(place, "");
            self.unsupported(Type::Int, why.hint(format!("numbers go up to {}", i64::MAX)))
        })
    }

    fn operator(&mut self, symbol: &Symbol, operands: &[Formula]) -> Term {
        let tool = self.tool(symbol);
        if let (Some(_), Fixity::Negation, [operand]) = (tool, symbol.fixity, operands)
            && let Node::Number(value) = *operand.node
        {
            return self.number(-i128::from(value), operand.place);
        }
        if tool.is_none() && matches!(symbol.fixity, Fixity::InfixGeneric | Fixity::PrefixGeneric) {
            return self.reference(symbol, operands);
        }
        let operands = self.operands_of(operands);
        match tool {
            Some(tool) => self.use_tool(tool, symbol.place, &[], operands),
            None => {
                let argument = self.argument(operands);
                self.apply_named(symbol, &[], argument)
            }
        }
    }

    /// The operands of a user's operator, as the one value that it takes.
    pub(super) fn argument(&self, operands: Vec<(Term, Place)>) -> (Term, Place) {
        let (terms, places): (Vec<_>, Vec<_>) = operands.into_iter().unzip();
        (Term::tuple(terms), places.into_iter().reduce(Place::to).unwrap_or_default())
    }

    fn application(&mut self, function: &Formula, argument: &Formula) -> Term {
        let (head, first) = match &*function.node {
            Node::Apply(head, first) => (head, Some(first)),
            _ => (function, None),
        };
        if let Node::Reference(symbol, actuals) = &*head.node
            && let Some(tool) = self.tool(symbol)
            && let Some(operands) = tool_operands(tool, first, argument)
        {
            let operands = operands.iter().map(|o| (self.expression(o), o.place)).collect();
            return self.use_tool(tool, symbol.place, actuals, operands);
        }
        let argument = (self.expression(argument), argument.place);
        if let Node::Reference(symbol, actuals) = &*function.node {
            return self.apply_named(symbol, actuals, argument);
        }
        let term = self.expression(function);
        self.apply((term, function.place), argument)
    }

    fn apply_named(
        &mut self,
        symbol: &Symbol,
        actuals: &[Formula],
        argument: (Term, Place),
    ) -> Term {
        let function = self.reference(symbol, actuals);
        let applied = self.apply((function.clone(), symbol.place), argument.clone());
        let is_constructor = !self.locals.has(symbol.name)
            && (self.globals.get(&symbol.name))
                .is_some_and(|global| matches!(global.meaning, Meaning::Constructor(_)));
        match super::paragraph::constructor_op(&function).filter(|_| is_constructor) {
            Some(op) => Term::new(Kind::Op(op, vec![argument.0]), applied.ty().clone()),
            None => applied,
        }
    }

    fn apply(&mut self, (function, at): (Term, Place), (argument, place): (Term, Place)) -> Term {
        let (from, to) = match self.inference.head(function.ty()).sides() {
            Some((from, to)) => (from.clone(), to.clone()),
            None if self.is_faulty(&function) || self.is_faulty(&argument) => return faulty(),
            None => {
                let (from, to) = (self.inference.fresh(at), self.inference.fresh(at));
                if !self.inference.unify(function.ty(), &Type::relation(from.clone(), to.clone())) {
                    return self.error(|checker| {
                        Diagnostic::error("only a function can be applied to an argument")
                            .at(at, format!("this has type {}", checker.describe(function.ty())))
                            .hint(r"if the two are apart, put an operator or `\\` between them")
                    });
                }
                (from, to)
            }
        };
        self.agree(argument.ty(), &from, place, || "the function's argument".to_owned());
        Term::new(Kind::Op(Op::Apply, vec![function, argument]), to)
    }

    fn iteration(&mut self, relation: &Formula, times: &Formula) -> Term {
        let iter = Symbol { place: times.place, ..Name::new("iter").into() };
        let operands = [times, relation].map(|operand| (self.expression(operand), operand.place));
        match self.tool(&iter) {
            Some(tool) => self.use_tool(tool, iter.place, &[], operands.into()),
            None => self.reject(iter.place, "a variable named `iter` hides iteration", "rename it"),
        }
    }

    fn product(&mut self, sets: &[Formula]) -> Term {
        let (sets, elements): (_, Vec<_>) =
            sets.iter().map(|set| self.set(set, r"each operand of `\cross`")).unzip();
        Term::new(Kind::Op(Op::Cross, sets), Type::set(Type::Tuple(elements.into())))
    }

    fn display(&mut self, brackets: Brackets, members: &[Formula], place: Place) -> Term {
        let terms: Vec<_> = members.iter().map(|member| self.expression(member)).collect();
        let (op, whole): (_, fn(Type) -> Type) = match brackets {
            Brackets::Tuple => return Term::tuple(terms),
            Brackets::Set => (Op::SetOf, Type::set),
            Brackets::Sequence => (Op::SeqOf, |element| Type::relation(Type::Int, element)),
            Brackets::Bag => (Op::BagOf, |element| Type::relation(element, Type::Int)),
        };
        let element = terms.first().map_or_else(|| self.inference.fresh(place), |t| t.ty().clone());
        for (term, member) in terms.iter().zip(members).skip(1) {
            self.agree(term.ty(), &element, member.place, || {
                "like the first, each member".to_owned()
            });
        }
        Term::new(Kind::Op(op, terms), whole(element))
    }

    fn binding(&mut self, fields: &[(Symbol, Formula)]) -> Term {
        self.check_distinct(fields.iter().map(|(name, _)| name));
        Term::binding(
            fields.iter().map(|(name, value)| (name.name, self.expression(value))).collect(),
        )
    }

    fn conditional(&mut self, test: &Formula, yes: &Formula, no: &Formula) -> Term {
        let parts = [self.predicate(test), self.expression(yes), self.expression(no)];
        self.agree(parts[2].ty(), parts[1].ty(), no.place, || {
            r"like what follows `\THEN`, what follows `\ELSE`".to_owned()
        });
        Term::op(Op::If, parts)
    }

    fn select(&mut self, whole: &Term, place: Place, field: &Symbol) -> Term {
        let Type::Binding(fields) = self.inference.head(whole.ty()).clone() else {
            if self.is_faulty(whole) {
                return faulty();
            }
            return self.error(|checker| {
                Diagnostic::error(format!(
                    "only a binding has a component such as `{}`",
                    field.name
                ))
                .at(place, format!("this has type {}", checker.describe(whole.ty())))
            });
        };
        let Ok(at) = fields.binary_search_by_key(&field.name, |(name, _)| *name) else {
            self.no_component(field, fields.iter().map(|(name, _)| *name));
            return faulty();
        };
        match whole.kind() {
            Kind::Op(Op::Tuple, values) => values[at].clone(),
            _ => Term::new(
                Kind::Op(Op::Project(at as u32), vec![whole.clone()]),
                fields[at].1.clone(),
            ),
        }
    }

    /// The binding of a schema's variables to the values of the names that a reference gives them.
    fn theta(
        &mut self,
        reference: &SchemaReference,
        mut value: impl FnMut(&mut Self, Name) -> Term,
    ) -> Term {
        let global = self.schema_named(reference);
        let Some(Meaning::Schema(schema)) = global.as_ref().map(|global| &global.meaning) else {
            return faulty();
        };
        let names = self.component_names(schema, reference);
        let fields =
            schema.variables.iter().zip(names).map(|(v, name)| (v.name, value(self, name)));
        let binding = Term::binding(fields.collect());
        if schema.partial { faulty() } else { binding }
    }

    /// A schema as a set.
    fn bindings_of(&mut self, reference: &SchemaReference) -> Term {
        if !reference.is_plain() {
            let message = "a schema that stands for a set cannot be decorated or renamed";
            return self.reject(reference.place, message, &format!("write `{}`", reference.name));
        }
        let schema = self.undecorated(reference);
        if schema.partial {
            return faulty();
        }
        let variables = schema.variables.clone();
        let binding = Term::binding(variables.iter().map(|v| (v.name, v.term())).collect());
        let (declarations, filter) = ranges(&variables, &schema.into_conjuncts());
        self.inference.budget.spend(filter.size());
        Term::bind(Binder::Comprehension, declarations, filter, binding)
    }

    fn comprehension(
        &mut self,
        quantifier: Quantifier,
        text: &SchemaText,
        body: Option<&Formula>,
    ) -> Term {
        let (declarations, filter, body) = self.scope(text, |checker| match (quantifier, body) {
            (_, None) => checker.characteristic_tuple(text),
            (Quantifier::Lambda, Some(body)) => {
                Term::tuple(vec![checker.characteristic_tuple(text), checker.expression(body)])
            }
            (_, Some(body)) => checker.expression(body),
        });
        let binder = if quantifier == Quantifier::Mu { Binder::Mu } else { Binder::Comprehension };
        Term::bind(binder, declarations, filter, body)
    }

    fn characteristic_tuple(&mut self, text: &SchemaText) -> Term {
        let mut parts = Vec::new();
        for declaration in &text.declarations {
            match &declaration.declared {
                Declared::Variables(names, _) => {
                    parts.extend(names.iter().map(|name| self.reference(name, &[])));
                }
                Declared::Schema(reference) => {
                    parts.push(self.theta(reference, |checker, name| {
                        checker.component_value(name, reference.place)
                    }))
                }
            }
        }
        Term::tuple(parts)
    }
}

/// The operands, if an application gives a tool all that it takes: `f~a`, `f~a~b` or `(\_+\_)(a, b)`.
fn tool_operands<'a>(
    tool: &Tool,
    first: Option<&'a Formula>,
    last: &'a Formula,
) -> Option<Vec<&'a Formula>> {
    let operands: Vec<_> = match (tool.fixity, &*last.node) {
        (Fixity::Word | Fixity::Negation | Fixity::Postfix, _) => {
            first.into_iter().chain([last]).collect()
        }
        (Fixity::InfixFunction(_) | Fixity::Image, Node::Display(Brackets::Tuple, parts))
            if first.is_none() =>
        {
            parts.iter().collect()
        }
        _ => return None,
    };
    (operands.len() == tool.operands.len()).then_some(operands)
}
