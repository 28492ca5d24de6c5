//! Constructors that work out a term's type from its operands.

use super::{Binder, Kind, Name, Op, Scope, Term, Type, Variable};

impl Term {
    pub fn bool(value: bool) -> Term {
        Term::new(Kind::Bool(value), Type::Bool)
    }

    pub fn int(value: i64) -> Term {
        Term::new(Kind::Int(value), Type::Int)
    }

    pub fn var(name: Name, ty: Type) -> Term {
        Term::new(Kind::Var(name), ty)
    }

    pub fn atom(ty: Name, index: u32, name: Name) -> Term {
        Term::new(Kind::Atom { index, name }, Type::Named(ty))
    }

    /// The set of all values of a type.
    pub fn carrier(ty: Type) -> Term {
        Term::new(Kind::Carrier, Type::set(ty))
    }

    /// The set of all values of a type, spelled out from `\num` and the named types.
    pub fn whole(ty: &Type) -> Term {
        match ty {
            Type::Bool | Type::Int | Type::Named(_) => Term::carrier(ty.clone()),
            Type::Set(element) => Term::op(Op::Power, [Term::whole(element)]),
            Type::Tuple(parts) => {
                Term::op(Op::Cross, parts.iter().map(Term::whole).collect::<Vec<_>>())
            }
            Type::Binding(fields) => {
                let field = |(name, ty): &(Name, Type)| Variable { name: *name, ty: ty.clone() };
                let declarations = fields.iter().map(|f| (field(f), Term::whole(&f.1))).collect();
                let body = Term::binding(fields.iter().map(|f| (f.0, field(f).term())).collect());
                Term::bind(Binder::Comprehension, declarations, Term::bool(true), body)
            }
        }
    }

    /// A tuple, or the part itself if there is only one.
    pub fn tuple(mut parts: Vec<Term>) -> Term {
        if parts.len() == 1 { parts.remove(0) } else { Term::op(Op::Tuple, parts) }
    }

    /// A value of schema type, from its fields in any order.
    pub fn binding(mut fields: Vec<(Name, Term)>) -> Term {
        fields.sort_by_key(|(name, _)| *name);
        let ty = fields.iter().map(|(name, value)| (*name, value.ty().clone())).collect();
        let values = fields.into_iter().map(|(_, value)| value).collect();
        Term::new(Kind::Op(Op::Tuple, values), Type::Binding(ty))
    }

    pub fn set_of(element: Type, members: Vec<Term>) -> Term {
        Term::new(Kind::Op(Op::SetOf, members), Type::set(element))
    }

    pub fn seq_of(element: Type, members: Vec<Term>) -> Term {
        Term::new(Kind::Op(Op::SeqOf, members), Type::relation(Type::Int, element))
    }

    /// Applies an operator to well-typed operands.
    ///
    /// # Panics
    /// If they do not fit it, or do not settle the type (an empty display, a constructor).
    pub fn op(op: Op, operands: impl Into<Vec<Term>>) -> Term {
        let operands = operands.into();
        let ty = result_type(op, &operands).expect("the operands fit the operator");
        Term::new(Kind::Op(op, operands), ty)
    }

    pub fn binary(left: &Term, op: Op, right: &Term) -> Term {
        Term::op(op, [left.clone(), right.clone()])
    }

    pub fn equal(left: Term, right: Term) -> Term {
        Term::op(Op::Eq, [left, right])
    }

    /// `key ∈ dom relation`
    pub fn in_domain(relation: &Term, key: &Term) -> Term {
        Term::op(Op::In, [key.clone(), Term::op(Op::Dom, [relation.clone()])])
    }

    /// The conjunction; `true` for none.
    pub fn and(parts: impl IntoIterator<Item = Term>) -> Term {
        connect(Op::And, parts.into_iter().collect())
    }

    /// The disjunction; `false` for none.
    pub fn or(parts: impl IntoIterator<Item = Term>) -> Term {
        connect(Op::Or, parts.into_iter().collect())
    }

    pub fn bind(
        binder: Binder,
        declarations: Vec<(Variable, Term)>,
        filter: Term,
        body: Term,
    ) -> Term {
        let ty = match binder {
            Binder::ForAll | Binder::Exists | Binder::ExistsOne => Type::Bool,
            Binder::Comprehension => Type::set(body.ty().clone()),
            Binder::Mu => body.ty().clone(),
        };
        Term::new(Kind::Bind(binder, Scope { declarations, filter, body }), ty)
    }
}

fn connect(op: Op, mut parts: Vec<Term>) -> Term {
    match parts.len() {
        0 => Term::bool(op == Op::And),
        1 => parts.remove(0),
        _ => Term::op(op, parts),
    }
}

fn result_type(op: Op, operands: &[Term]) -> Option<Type> {
    use Op::*;
    let ty = |at: usize| operands.get(at).map(|term| term.ty().clone());
    let element = |at: usize| operands.get(at)?.ty().element().cloned();
    let left = |at: usize| Some(operands.get(at)?.ty().sides()?.0.clone());
    let right = |at: usize| Some(operands.get(at)?.ty().sides()?.1.clone());
    Some(match op {
        Not | And | Or | Implies | Iff | Eq | Neq | Lt | Le | Gt | Ge | In | NotIn | SubsetEq
        | Subset | Disjoint | Partition | Prefix | Suffix | InSeq | InBag | SubBagEq => Type::Bool,
        Neg | Add | Sub | Mul | Div | Mod | Min | Max | Card | BagCount => Type::Int,
        Upto | Nat | Nat1 => Type::set(Type::Int),
        Tuple => Type::Tuple(operands.iter().map(|term| term.ty().clone()).collect()),
        SetOf => Type::set(ty(0)?),
        SeqOf => Type::relation(Type::Int, ty(0)?),
        BagOf => Type::relation(ty(0)?, Type::Int),
        Project(at) => match ty(0)? {
            Type::Tuple(parts) => parts.get(at as usize)?.clone(),
            Type::Binding(fields) => fields.get(at as usize)?.1.clone(),
            Type::Bool | Type::Int | Type::Named(_) | Type::Set(_) => return None,
        },
        Construct { .. } => return None,
        Union | Intersect | Minus | RanRestrict | RanSubtract | Override | Iterate | Closure
        | ReflexiveClosure | Concat | Tail | Front | Reverse | Filter | Squash | BagUnion
        | BagMinus => ty(0)?,
        If | DomRestrict | DomSubtract | Extract | BagScale => ty(1)?,
        BigUnion | BigIntersect => element(0)?,
        Cross => Type::set(Type::Tuple((0..operands.len()).map(element).collect::<Option<_>>()?)),
        Power | Power1 | Finset | Finset1 => Type::set(ty(0)?),
        Apply | Head | Last | Flatten => right(0)?,
        Dom => Type::set(left(0)?),
        Ran | Image => Type::set(right(0)?),
        Id => Type::relation(element(0)?, element(0)?),
        Inverse => Type::relation(right(0)?, left(0)?),
        Compose => Type::relation(left(0)?, right(1)?),
        Arrow(_) => Type::set(Type::relation(element(0)?, element(1)?)),
        Seq | Seq1 | InjectiveSeq => Type::set(Type::relation(Type::Int, element(0)?)),
        Bag => Type::set(Type::relation(element(0)?, Type::Int)),
        Items => Type::relation(right(0)?, Type::Int),
    })
}
