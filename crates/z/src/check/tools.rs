//! Uses of the mathematical toolkit.

use gherkinz_diagnostic::Diagnostic;

use super::Checker;
use crate::toolkit::{self, Shape, Tool};
use crate::tree::{Fixity, Formula, Place, Symbol};
use crate::{Binder, Kind, Name, Op, Term, Type, Variable};

/// The types that a tool's generic parameters have taken so far.
type Parameters = [Option<Type>; 3];

impl Checker {
    /// The tool that a symbol names, unless a variable hides it.
    pub(super) fn tool(&self, symbol: &Symbol) -> Option<&'static Tool> {
        toolkit::named(symbol.name).filter(|_| !self.locals.has(symbol.name))
    }

    pub(super) fn use_tool(
        &mut self,
        tool: &Tool,
        place: Place,
        actuals: &[Formula],
        operands: Vec<(Term, Place)>,
    ) -> Term {
        let mut parameters = self.parameters(tool, place, actuals);
        let mut terms = Vec::with_capacity(2);
        for (at, (shape, (term, place))) in tool.operands.iter().zip(operands).enumerate() {
            if !self.fits(term.ty(), shape, &mut parameters) {
                let wanted = self.type_of(shape, &mut parameters, place);
                self.agree(term.ty(), &wanted, place, || operand_name(tool, at));
            }
            terms.push(term);
        }
        if tool.swapped {
            terms.reverse();
        }
        if tool.name == "succ" {
            terms.push(Term::int(1));
        }
        Term::new(Kind::Op(tool.op, terms), self.type_of(&tool.result, &mut parameters, place))
    }

    fn parameters(&mut self, tool: &Tool, place: Place, actuals: &[Formula]) -> Parameters {
        let mut parameters = Parameters::default();
        if !actuals.is_empty() {
            let sets = self.actuals(&Symbol { place, ..tool.symbol() }, tool.parameters(), actuals);
            parameters.iter_mut().zip(sets).for_each(|(slot, (_, ty))| *slot = Some(ty));
        }
        parameters
    }

    /// Matches a type against a shape. Most uses need no unknown types this way.
    fn fits(&mut self, ty: &Type, shape: &Shape, parameters: &mut Parameters) -> bool {
        match (shape, self.inference.head(ty).clone()) {
            (Shape::Int, Type::Int) => true,
            (Shape::Parameter(at), ty) => match &parameters[*at] {
                Some(known) => self.inference.unify(&ty, known),
                None => parameters[*at].replace(ty).is_none(),
            },
            (Shape::Set(shape), Type::Set(element)) => self.fits(&element, shape, parameters),
            (Shape::Pair(left, right), Type::Tuple(parts)) if parts.len() == 2 => {
                self.fits(&parts[0], left, parameters) && self.fits(&parts[1], right, parameters)
            }
            _ => false,
        }
    }

    fn type_of(&mut self, shape: &Shape, parameters: &mut Parameters, place: Place) -> Type {
        match shape {
            Shape::Bool => Type::Bool,
            Shape::Int => Type::Int,
            Shape::Parameter(at) => {
                parameters[*at].get_or_insert_with(|| self.inference.fresh(place)).clone()
            }
            Shape::Set(element) => Type::set(self.type_of(element, parameters, place)),
            Shape::Pair(left, right) => Type::pair(
                self.type_of(left, parameters, place),
                self.type_of(right, parameters, place),
            ),
        }
    }

    /// A tool that stands by itself, without operands.
    pub(super) fn tool_value(&mut self, tool: &Tool, symbol: &Symbol, actuals: &[Formula]) -> Term {
        let place = symbol.place;
        if matches!(tool.fixity, Fixity::InfixGeneric | Fixity::PrefixGeneric) {
            let sets = self.sets_for(symbol, tool.operands.len(), actuals);
            let operands = sets.into_iter().map(|(set, _)| (set, place)).collect();
            return self.use_tool(tool, place, &[], operands);
        }
        if tool.operands.is_empty() {
            return self.use_tool(tool, place, actuals, Vec::new());
        }
        let mut parameters = self.parameters(tool, place, actuals);
        let variable = |(shape, name): (&Shape, &str)| Variable {
            name: Name::new(name),
            ty: self.type_of(shape, &mut parameters, place),
        };
        let variables: Vec<_> = tool.operands.iter().zip(["x", "y"]).map(variable).collect();
        let operands = variables.iter().map(|variable| (variable.term(), place)).collect();
        let result = self.use_tool(tool, place, &[], operands);
        let argument = Term::tuple(variables.iter().map(Variable::term).collect());
        if *result.ty() == Type::Bool && actuals.is_empty() {
            let declarations = variables.into_iter().map(|v| (v.clone(), Term::whole(&v.ty)));
            return Term::bind(Binder::Comprehension, declarations.collect(), result, argument);
        }
        if let ("succ", [number]) = (tool.name, &variables[..]) {
            let declarations = vec![(number.clone(), Term::op(Op::Nat, []))];
            let pair = Term::tuple(vec![argument, result]);
            return Term::bind(Binder::Comprehension, declarations, Term::bool(true), pair);
        }
        let to = result.ty().clone();
        let ty = match tool.fixity {
            Fixity::InfixRelation | Fixity::PrefixRelation => Type::set(argument.ty().clone()),
            Fixity::Word => variables.into_iter().rfold(to, |to, from| Type::relation(from.ty, to)),
            _ => Type::relation(argument.ty().clone(), to),
        };
        let why =
            Diagnostic::error(format!("`{}` cannot be evaluated without its operands", tool.name))
                .at(place, "")
                .hint(r"give it all its operands, inside a `\lambda` over a finite set if need be");
        self.unsupported(ty, why)
    }
}

fn operand_name(tool: &Tool, at: usize) -> String {
    let which = match (tool.operands.len(), at) {
        (1, _) => "operand",
        (_, 0) => "left operand",
        _ => "right operand",
    };
    let name = if tool.name == toolkit::NEGATION { "-" } else { tool.name };
    format!("the {which} of `{name}`")
}
