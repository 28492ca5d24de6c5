//! From the core back to the tree.

use crate::toolkit::{self, Tool};
use crate::tree::{
    Brackets, Connective, Declaration, Fixity, Formula, Node, Quantifier, SchemaText, Symbol,
};
use crate::{Binder, Kind, Name, Op, Scope, Term, Type, Variable};

/// Writes a core term as a formula that elaborates back to it.
pub fn quote(term: &Term) -> Formula {
    quote_in(term, Context::Open)
}

/// Whether the text around a term settles its type. Where it does not, `\emptyset` has to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Context {
    Typed,
    Open,
}

pub(crate) fn quote_in(term: &Term, context: Context) -> Formula {
    match term.kind() {
        Kind::Bool(value) => Node::Truth(*value).into(),
        Kind::Int(value) if *value < 0 => {
            written(Op::Neg, vec![Node::Number(value.unsigned_abs()).into()])
        }
        Kind::Int(value) => Node::Number(value.unsigned_abs()).into(),
        Kind::Var(name) | Kind::Atom { name, .. } => word(*name),
        Kind::Carrier => match element(term) {
            Type::Named(name) => word(*name),
            Type::Int | Type::Bool => word(Name::new(r"\num")),
            compound => quote(&Term::whole(compound)),
        },
        Kind::Op(op, operands) => operation(term, *op, operands, context),
        Kind::Bind(binder, scope) => binding(*binder, scope),
    }
}

fn element(set: &Term) -> &Type {
    set.ty().element().unwrap_or(set.ty())
}

fn word(name: Name) -> Formula {
    Node::Reference(name.into(), Vec::new()).into()
}

fn operation(term: &Term, op: Op, operands: &[Term], context: Context) -> Formula {
    let each = |context| operands.iter().map(|operand| quote_in(operand, context)).collect();
    let connect = |connective| Node::Connect(connective, each(Context::Open));
    let node = match (op, operands) {
        (Op::And | Op::Or, []) => Node::Truth(op == Op::And),
        (Op::And | Op::Or, [only]) => return quote(only),
        (Op::And, _) => between(operands).unwrap_or_else(|| connect(Connective::And)),
        (Op::Or, _) => connect(Connective::Or),
        (Op::Implies, _) => connect(Connective::Implies),
        (Op::Iff, _) => connect(Connective::Iff),
        (Op::Not, [inner]) => Node::Not(quote(inner)),
        (Op::If, [test, yes, no]) => {
            Node::If(quote(test), quote_in(yes, context), quote_in(no, Context::Typed))
        }
        (Op::SetOf | Op::SeqOf | Op::BagOf, []) if context == Context::Open => Node::Reference(
            Name::new(r"\emptyset").into(),
            vec![quote(&Term::whole(element(term)))],
        ),
        (Op::SetOf, []) => return written(op, Vec::new()),
        (Op::SetOf, _) => Node::Display(Brackets::Set, alike(operands, context)),
        (Op::SeqOf, _) => Node::Display(Brackets::Sequence, alike(operands, context)),
        (Op::BagOf, _) => Node::Display(Brackets::Bag, alike(operands, context)),
        (Op::Tuple, _) => match term.ty() {
            Type::Binding(fields) => {
                let values: Vec<_> = each(context);
                Node::Binding(fields.iter().map(|(name, _)| (*name).into()).zip(values).collect())
            }
            _ if operands.len() == 2 => return written(op, each(context)),
            _ => Node::Display(Brackets::Tuple, each(context)),
        },
        (Op::Project(at), [whole]) => return component(whole, at),
        (Op::Construct { name, .. }, [operand]) => Node::Apply(word(name), argument(operand)),
        (Op::Apply, [function, operand]) => Node::Apply(quote(function), argument(operand)),
        (Op::Iterate, [relation, times]) => Node::Iterate(quote(relation), quote(times)),
        (Op::Cross, _) => Node::Cross(each(Context::Open)),
        (Op::Eq | Op::Neq | Op::In | Op::NotIn | Op::SubsetEq | Op::Subset, _) => {
            return written(op, alike(operands, Context::Open));
        }
        (Op::Union | Op::Intersect | Op::Minus | Op::Override | Op::Concat, _) => {
            return written(op, alike(operands, context));
        }
        _ => return written(op, each(Context::Open)),
    };
    node.into()
}

/// Quotes terms of which any one settles the types of the others.
fn alike(terms: &[Term], context: Context) -> Vec<Formula> {
    let is_empty = |term: &Term| term.as_op().is_some_and(|(_, operands)| operands.is_empty());
    let anchor = terms.iter().position(|term| !is_empty(term)).unwrap_or(0);
    let context = |at| if at == anchor { context } else { Context::Typed };
    terms.iter().enumerate().map(|(at, term)| quote_in(term, context(at))).collect()
}

/// `a \leq b \leq c`, if that is what two conjuncts say.
fn between(conjuncts: &[Term]) -> Option<Node> {
    let [lower, upper] = conjuncts else { return None };
    match (lower.as_op()?, upper.as_op()?) {
        ((first @ (Op::Lt | Op::Le), [a, b]), (second @ (Op::Lt | Op::Le), [same, c]))
            if b == same =>
        {
            let links = vec![(tool(first).symbol(), quote(b)), (tool(second).symbol(), quote(c))];
            Some(Node::Chain(quote(a), links))
        }
        _ => None,
    }
}

fn tool(op: Op) -> &'static Tool {
    toolkit::for_op(op).expect("the toolkit has every operator that has no syntax of its own")
}

/// A toolkit operator with its operands.
pub(crate) fn written(op: Op, operands: Vec<Formula>) -> Formula {
    let symbol = tool(op).symbol();
    let join = |node: fn(Symbol, Formula, Formula) -> Node, operands: Vec<Formula>| {
        let joined = operands.into_iter().reduce(|left, right| node(symbol, left, right).into());
        joined.expect("an infix operator has operands")
    };
    match symbol.fixity {
        Fixity::Word => operands
            .into_iter()
            .fold(word(symbol.name), |function, operand| Node::Apply(function, operand).into()),
        Fixity::InfixRelation => join(|symbol, a, b| Node::Chain(a, vec![(symbol, b)]), operands),
        Fixity::InfixFunction(_) => {
            join(|symbol, a, b| Node::Operator(symbol, vec![a, b]), operands)
        }
        Fixity::InfixGeneric
        | Fixity::PrefixGeneric
        | Fixity::PrefixRelation
        | Fixity::Postfix
        | Fixity::Negation
        | Fixity::Image => Node::Operator(symbol, operands).into(),
    }
}

/// A function's argument, where a pair reads better as `(a, b)` than as a maplet.
fn argument(term: &Term) -> Formula {
    match (term.as_op(), term.ty()) {
        (Some((Op::Tuple, parts)), Type::Tuple(_)) => {
            let parts = parts.iter().map(|part| quote_in(part, Context::Typed)).collect();
            Node::Display(Brackets::Tuple, parts).into()
        }
        _ => quote_in(term, Context::Typed),
    }
}

fn component(whole: &Term, at: u32) -> Formula {
    match whole.ty() {
        Type::Binding(fields) => Node::Select(quote(whole), fields[at as usize].0.into()).into(),
        // Z names only the parts of a pair, so a longer tuple is taken apart by a function.
        Type::Tuple(parts) if parts.len() > 2 => {
            let declare = |(at, ty): (usize, &Type)| {
                let name = Name::new(&format!("part{}", at + 1));
                Declaration::variable(name, quote(&Term::whole(ty)), None)
            };
            let text = SchemaText::inline(parts.iter().enumerate().map(declare).collect(), vec![]);
            let chosen = word(Name::new(&format!("part{}", at + 1)));
            let function = Node::Bind(Quantifier::Lambda, text, Some(chosen));
            Node::Apply(function.into(), quote(whole)).into()
        }
        _ => written(Op::Project(at), vec![quote(whole)]),
    }
}

fn binding(binder: Binder, scope: &Scope) -> Formula {
    let declare =
        |(variable, set): &(Variable, Term)| Declaration::variable(variable.name, quote(set), None);
    let filter = (scope.filter.as_bool() != Some(true)).then(|| quote(&scope.filter).into());
    let text = SchemaText::inline(
        scope.declarations.iter().map(declare).collect(),
        filter.into_iter().collect(),
    );
    let declared = Term::tuple(scope.declarations.iter().map(|(v, _)| v.term()).collect());
    let body = Some(&scope.body);
    let (quantifier, body) = match binder {
        Binder::ForAll => (Quantifier::ForAll, body),
        Binder::Exists => (Quantifier::Exists, body),
        Binder::ExistsOne => (Quantifier::ExistsOne, body),
        Binder::Mu => (Quantifier::Mu, body.filter(|body| **body != declared)),
        Binder::Comprehension => match scope.body.as_binary(Op::Tuple) {
            Some((from, to)) if *from == declared && matches!(scope.body.ty(), Type::Tuple(_)) => {
                (Quantifier::Lambda, Some(to))
            }
            _ => (Quantifier::Comprehension, body.filter(|body| **body != declared)),
        },
    };
    Node::Bind(quantifier, text, body.map(quote)).into()
}
