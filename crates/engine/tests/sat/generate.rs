//! Random well-typed terms over a few small variables, using every operator.

use fastrand::Rng;
use gherkinz_engine::World;
use gherkinz_z::{Arrow, Binder, Branch, Kind, Name, Op, Term, Type, TypeDefinition, Variable};

pub fn range(low: i64, high: i64) -> Term {
    Term::op(Op::Upto, [Term::int(low), Term::int(high)])
}

fn item() -> Type {
    Type::Named("ITEM".into())
}

fn reply() -> Type {
    Type::Named("REPLY".into())
}

/// A given set, and `REPLY ::= none | some ⟪0..1⟫`.
pub fn world() -> World {
    let branches = vec![
        Branch { name: "none".into(), argument: None },
        Branch { name: "some".into(), argument: Some(range(0, 1)) },
    ];
    let types = vec![
        TypeDefinition { name: "ITEM".into(), branches: Vec::new() },
        TypeDefinition { name: "REPLY".into(), branches },
    ];
    World { types, ..World::default() }
}

/// Each variable with its set.
pub fn declarations() -> Vec<(Variable, Term)> {
    let items = || Term::carrier(item());
    let arrow = |arrow, from, to| Term::op(Op::Arrow(arrow), [from, to]);
    // Too far apart for a bit each.
    let sparse = || Term::set_of(Type::Int, [0, 2, 3_000].map(Term::int).into());
    let short = arrow(Arrow::PARTIAL_FUNCTION, range(1, 3), items());
    let sets = [
        ("w", Term::op(Op::Power, [sparse()])),
        ("g", arrow(Arrow::PARTIAL_FUNCTION, sparse(), items())),
        ("t", Term::op(Op::Intersect, [short.clone(), Term::op(Op::Seq, [items()])])),
        ("x", range(-5, 6)),
        ("y", range(-3, 2)),
        ("z", range(1, 4)),
        ("a", items()),
        ("b", items()),
        ("v", Term::carrier(reply())),
        ("s", Term::op(Op::Power, [items()])),
        ("n", Term::op(Op::Power, [range(0, 2)])),
        ("f", arrow(Arrow::PARTIAL_FUNCTION, items(), range(-1, 2))),
        ("r", arrow(Arrow::RELATION, items(), items())),
        ("q", short),
        ("p", arrow(Arrow::PARTIAL_FUNCTION, range(1, 2), range(1, 2))),
    ];
    let declare = |(name, set): (&str, Term)| {
        (Variable { name: name.into(), ty: set.ty().element().unwrap().clone() }, set)
    };
    sets.into_iter().map(declare).collect()
}

pub struct Generator {
    pub rng: Rng,
    variables: Vec<Variable>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let variables = declarations().into_iter().map(|(variable, _)| variable).collect();
        Self { rng: Rng::with_seed(seed), variables }
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    fn scalar(&mut self) -> Type {
        self.pick(&[Type::Int, item()])
    }

    fn any_type(&mut self) -> Type {
        let (a, b) = (self.scalar(), self.scalar());
        let types = [Type::set(a.clone()), Type::relation(a.clone(), b.clone())];
        self.pick(&[&types[..], &[a.clone(), Type::Int, reply(), Type::pair(a, b)]].concat())
    }

    fn apply(&mut self, ops: &[Op], types: &[&Type], depth: u32) -> Term {
        let operands: Vec<Term> = types.iter().map(|ty| self.term(ty, depth)).collect();
        Term::op(self.pick(ops), operands)
    }

    pub fn term(&mut self, ty: &Type, depth: u32) -> Term {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        let key = self.scalar();
        let is_scalar = matches!(ty, Type::Int | Type::Named(_));
        match (self.rng.u32(..20), ty) {
            (0, _) => self.apply(&[Op::If], &[&Type::Bool, ty, ty], depth),
            (_, Type::Bool) => self.predicate(depth),
            (1..4, _) => self.leaf(ty),
            (4 | 5, _) if is_scalar => {
                self.apply(&[Op::Apply], &[&Type::relation(key.clone(), ty.clone()), &key], depth)
            }
            (6, _) if is_scalar => {
                self.apply(&[Op::Head, Op::Last], &[&Type::relation(Type::Int, ty.clone())], depth)
            }
            (7, _) if is_scalar => self.bind(Binder::Mu, ty, depth),
            (8, _) if is_scalar => {
                self.apply(&[Op::Project(1)], &[&Type::pair(key, ty.clone())], depth)
            }
            (_, Type::Int) => self.number(depth),
            (_, Type::Named(_)) if *ty == reply() => {
                let op = Op::Construct { index: 1, name: "some".into() };
                Term::new(Kind::Op(op, vec![self.term(&Type::Int, depth)]), reply())
            }
            (_, Type::Tuple(parts)) => self.apply(&[Op::Tuple], &[&parts[0], &parts[1]], depth),
            (8.., _) if ty.sides().is_some() => self.relation(ty, depth),
            (_, Type::Set(element)) => self.set(element, depth),
            _ => self.leaf(ty),
        }
    }

    fn leaf(&mut self, ty: &Type) -> Term {
        let fitting = self.variables.iter().filter(|variable| variable.ty == *ty);
        let fitting: Vec<Term> = fitting.map(Variable::term).collect();
        match ty {
            _ if !fitting.is_empty() && self.rng.u32(..4) > 0 => self.pick(&fitting),
            Type::Int => Term::int(self.rng.i64(-3..5)),
            Type::Named(name) if *ty == item() => Term::atom(*name, self.rng.u32(..2), *name),
            Type::Named(name) => Term::atom(*name, 0, "none".into()),
            Type::Tuple(parts) => self.apply(&[Op::Tuple], &[&parts[0], &parts[1]], 0),
            Type::Set(element) => {
                let member = ty.sides().filter(|(key, _)| **key == Type::Int && self.rng.bool());
                let ty = member.map_or(&**element, |(_, value)| value);
                let members = (0..self.rng.u32(..4)).map(|_| self.leaf(ty)).collect();
                if member.is_some() {
                    Term::seq_of(ty.clone(), members)
                } else {
                    Term::set_of(ty.clone(), members)
                }
            }
            Type::Bool | Type::Binding(_) => self.predicate(0),
        }
    }

    fn predicate(&mut self, depth: u32) -> Term {
        use Op::*;
        let (any, scalar, truth) = (self.any_type(), self.scalar(), Type::Bool);
        let set = Type::set(scalar.clone());
        let sequence = Type::relation(Type::Int, scalar.clone());
        let bag = Type::relation(scalar.clone(), Type::Int);
        match self.rng.u32(if depth == 0 { 5 } else { 0 }..20) {
            0..3 => self.apply(&[And, Or, Implies, Iff], &[&truth, &truth], depth),
            3 => self.apply(&[Not], &[&truth], depth),
            4..6 if depth > 0 => {
                let binder = self.pick(&[Binder::ForAll, Binder::Exists, Binder::ExistsOne]);
                self.bind(binder, &truth, depth)
            }
            6..9 => self.apply(&[Lt, Le, Gt, Ge], &[&Type::Int, &Type::Int], depth),
            9 => self.apply(&[SubsetEq, Subset], &[&set, &set], depth),
            10..12 => {
                let operands = [self.term(&any, depth), self.described(&any, depth)];
                Term::op(self.pick(&[In, NotIn]), operands)
            }
            12 => match self.rng.u32(..5) {
                0 => self.apply(&[InBag], &[&scalar, &bag], depth),
                1 => self.apply(&[SubBagEq], &[&bag, &bag], depth),
                2 => {
                    let family = Term::op(SeqOf, [self.term(&set, depth), self.term(&set, depth)]);
                    let whole = self.term(&set, depth);
                    self.pick(&[
                        Term::op(Disjoint, [family.clone()]),
                        Term::op(Partition, [family, whole]),
                    ])
                }
                _ => self.apply(&[Prefix, Suffix, InSeq], &[&sequence, &sequence], depth),
            },
            _ => self.apply(&[Eq, Eq, Neq], &[&any, &any], depth),
        }
    }

    /// A set that may be too large to list.
    fn described(&mut self, element: &Type, depth: u32) -> Term {
        use Op::*;
        match (element, element.sides(), self.rng.u32(..4)) {
            (Type::Int, _, 0) => Term::op(self.pick(&[Nat, Nat1]), []),
            (_, Some((Type::Int, to)), 0) => {
                Term::op(self.pick(&[Seq, Seq1, InjectiveSeq]), [self.described(to, depth)])
            }
            (_, Some((from, Type::Int)), 1) => Term::op(Bag, [self.described(from, depth)]),
            (_, Some((from, to)), _) => {
                let functional = self.rng.u32(..5) > 0;
                let [total, injective, surjective] =
                    [(); 3].map(|()| functional && self.rng.u32(..3) == 0);
                let total = total || (injective && surjective);
                let arrow =
                    gherkinz_z::Arrow { functional, total, injective, surjective, finite: false };
                self.apply(&[Arrow(arrow)], &[&Type::set(from.clone()), &Type::set(to.clone())], 0)
            }
            (Type::Set(inner), ..) => Term::op(
                self.pick(&[Power, Power1, Finset, Finset1]),
                [self.described(inner, depth)],
            ),
            _ => self.term(&Type::set(element.clone()), depth),
        }
    }

    fn number(&mut self, depth: u32) -> Term {
        let (int, any) = (Type::Int, self.any_type());
        match self.rng.u32(..12) {
            0 => self.apply(&[Op::Neg], &[&int], depth),
            1 => self.apply(&[Op::Min, Op::Max], &[&Type::set(int)], depth),
            2 | 3 => self.apply(&[Op::Card], &[&Type::set(any)], depth),
            4 => self.apply(&[Op::BagCount], &[&Type::relation(item(), int), &item()], depth),
            _ => self.apply(&[Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Mod], &[&int, &int], depth),
        }
    }

    fn set(&mut self, element: &Type, depth: u32) -> Term {
        let (set, other) = (Type::set(element.clone()), self.scalar());
        let onto = Type::relation(other.clone(), element.clone());
        match (self.rng.u32(..12), element) {
            (0, _) => self.bind(Binder::Comprehension, element, depth),
            (1, _) => self.apply(&[Op::SetOf], &[element, element], depth),
            (2, _) => self.apply(&[Op::Dom], &[&Type::relation(element.clone(), other)], depth),
            (3, _) => self.apply(&[Op::Ran], &[&onto], depth),
            (4, _) => self.apply(&[Op::Image], &[&onto, &Type::set(other)], depth),
            (5, _) => {
                let sets = self.apply(&[Op::SetOf], &[&set, &set], depth);
                Term::op(self.pick(&[Op::BigUnion, Op::BigIntersect]), [sets])
            }
            (6 | 7, Type::Int) => self.apply(&[Op::Upto], &[element, element], 0),
            (6, Type::Named(_)) => Term::carrier(element.clone()),
            (6, Type::Set(inner)) if **inner == item() => {
                self.apply(&[Op::Power], &[element], depth)
            }
            _ => self.apply(&[Op::Union, Op::Intersect, Op::Minus], &[&set, &set], depth),
        }
    }

    fn relation(&mut self, ty: &Type, depth: u32) -> Term {
        use Op::*;
        let (from, to) = ty.sides().map(|(from, to)| (from.clone(), to.clone())).unwrap();
        let (keys, values, middle) =
            (Type::set(from.clone()), Type::set(to.clone()), self.scalar());
        let (is_sequence, is_bag) = (from == Type::Int, to == Type::Int);
        match self.rng.u32(..20) {
            0 => self.apply(&[Cross], &[&keys, &values], depth),
            1 => self.apply(&[Inverse], &[&Type::relation(to, from)], depth),
            2 => self.apply(&[DomRestrict, DomSubtract], &[&keys, ty], depth),
            3 => self.apply(&[RanRestrict, RanSubtract], &[ty, &values], depth),
            4 => {
                let parts = [Type::relation(from, middle.clone()), Type::relation(middle, to)];
                self.apply(&[Compose], &[&parts[0], &parts[1]], depth)
            }
            5 if from == to => self.apply(&[Id], &[&keys], depth),
            6 if from == to => self.apply(&[Closure], &[ty], 0),
            7 if from == to && to == item() => self.apply(&[ReflexiveClosure], &[ty], depth),
            8 if from == to && to == item() => self.apply(&[Iterate], &[ty, &Type::Int], 0),
            9 | 10 if is_sequence => self.apply(&[Tail, Front, Reverse, Squash], &[ty], depth),
            11 if is_sequence => self.apply(&[Concat], &[ty, ty], depth),
            12 if is_sequence => self.apply(&[Filter], &[ty, &values], depth),
            13 if is_sequence => self.apply(&[Extract], &[&keys, ty], depth),
            14 if is_sequence => Term::op(Flatten, [self.apply(&[SeqOf], &[ty, ty], depth)]),
            15 if is_bag => self.apply(&[BagUnion, BagMinus], &[ty, ty], depth),
            16 if is_bag => self.apply(&[BagScale], &[&to, ty], depth),
            17 if is_bag => self.apply(&[Items], &[&Type::relation(to, from)], depth),
            18 if is_bag => self.apply(&[BagOf], &[&from, &from], depth),
            _ => self.apply(&[Override], &[ty, ty], depth),
        }
    }

    fn bind(&mut self, binder: Binder, body: &Type, depth: u32) -> Term {
        let outer = self.variables.clone();
        let mut declarations = Vec::new();
        // The first name hides a free variable.
        for name in ["x", "k"].into_iter().skip(self.rng.usize(..2)) {
            let ty = self.scalar();
            let set = match self.rng.u32(..12) {
                0 if ty == Type::Int && name == "k" => range(-35, 35),
                _ => self.term(&Type::set(ty.clone()), depth.min(1)),
            };
            declarations.push((Variable { name: Name::new(name), ty }, set));
        }
        for (variable, _) in &declarations {
            self.variables.retain(|other| other.name != variable.name);
            self.variables.extend([variable.clone(), variable.clone(), variable.clone()]);
        }
        let filter = if self.rng.bool() { Term::bool(true) } else { self.predicate(depth.min(1)) };
        let body = self.term(body, depth);
        self.variables = outer;
        Term::bind(binder, declarations, filter, body)
    }
}
