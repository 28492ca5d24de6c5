//! A well-typed term, once printed, reads back as itself.

use fastrand::Rng;
use gherkinz_z::{
    Arrow, Binder, Machine, Notation, Op, Term, Type, Variable, elaborate, print_term,
};

use crate::support::{read, typed};

pub const DECLARATIONS: &str = r"\begin{zed}
  [PERSON] \also MODE ::= on | off \also
  State \defs [n, max\_n : \num; p : PERSON; mode : MODE; s : \power PERSON; f : PERSON \pfun \num;
    q : \seq PERSON; b : \bag PERSON; r : PERSON \rel PERSON] \also
  Init \defs State'
\end{zed}";

pub fn machine() -> Machine {
    elaborate(&read(DECLARATIONS).expect("good syntax")).expect("a machine")
}

/// The same endless list on every run.
pub fn predicates() -> impl Iterator<Item = Term> {
    let mut terms = Terms { random: Rng::with_seed(11), scope: machine().state.variables };
    std::iter::repeat_with(move || terms.predicate(4))
}

#[test]
fn a_printed_term_reads_back_in_both_notations() {
    let machine = machine();
    for term in predicates().take(600) {
        for notation in [Notation::Latex, Notation::Unicode] {
            let text = print_term(&term, notation);
            assert_eq!(typed(&machine, &text), Ok(term.clone()), "{text}");
        }
    }
}

struct Terms {
    random: Rng,
    scope: Vec<Variable>,
}

fn person() -> Type {
    Type::Named("PERSON".into())
}

impl Terms {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())].clone()
    }

    fn ty(&mut self) -> Type {
        let (int, set, relation) = (|| Type::Int, Type::set, Type::relation);
        self.pick(&[
            int(),
            person(),
            set(int()),
            set(person()),
            set(set(person())),
            Type::pair(person(), set(int())),
            relation(person(), int()),
            relation(int(), person()),
            relation(person(), person()),
        ])
    }

    fn op(&mut self, ops: &[Op], operands: &[&Type], depth: u32) -> Term {
        let op = self.pick(ops);
        Term::op(op, operands.iter().map(|ty| self.term(ty, depth)).collect::<Vec<_>>())
    }

    fn predicate(&mut self, depth: u32) -> Term {
        use Op::*;
        let (ty, less) = (self.ty(), depth.saturating_sub(1));
        let (set, bool, seq) =
            (Type::set(ty.clone()), Type::Bool, Type::relation(Type::Int, ty.clone()));
        match self.random.u8(..if depth == 0 { 5 } else { 10 }) {
            0 => self.op(&[Eq, Neq], &[&ty, &ty], depth),
            1 => self.op(&[Lt, Le, Gt, Ge], &[&Type::Int, &Type::Int], depth),
            2 => self.op(&[In, NotIn], &[&ty, &set], depth),
            3 => self.op(&[Subset, SubsetEq], &[&set, &set], depth),
            4 => self.op(&[Prefix, Suffix, InSeq], &[&seq, &seq], less),
            5 => self.op(&[Not], &[&bool], less),
            6 => self.op(&[Disjoint], &[&Type::relation(Type::Int, set)], less),
            7 => {
                let binder = self.pick(&[Binder::ForAll, Binder::Exists, Binder::ExistsOne]);
                self.bind(binder, &bool, less)
            }
            _ => self.op(&[And, Or, Implies, Iff], &[&bool, &bool], less),
        }
    }

    fn bind(&mut self, binder: Binder, body: &Type, depth: u32) -> Term {
        let bound =
            Variable { name: format!("v{}", self.scope.len()).as_str().into(), ty: self.ty() };
        let set = self.term(&Type::set(bound.ty.clone()), depth);
        self.scope.push(bound.clone());
        let filter = if self.random.bool() { self.predicate(0) } else { Term::bool(true) };
        let body = self.term(body, depth);
        self.scope.pop();
        Term::bind(binder, vec![(bound, set)], filter, body)
    }

    fn term(&mut self, ty: &Type, depth: u32) -> Term {
        use Op::*;
        if *ty == Type::Bool {
            return self.predicate(depth);
        }
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        let (other, set) = (self.ty(), |ty: &Type| Type::set(ty.clone()));
        let relation = |from: &Type, to: &Type| Type::relation(from.clone(), to.clone());
        match (self.random.u8(..12), ty, ty.sides()) {
            (0, ..) => self.op(&[If], &[&Type::Bool, ty, ty], depth),
            (1, ..) => self.op(&[Apply], &[&relation(&other, ty), &other], depth),
            (2, ..) => self.op(&[Head, Last], &[&relation(&Type::Int, ty)], depth),
            (3, Type::Int, _) => self.op(&[Card], &[&set(&other)], depth),
            (4, Type::Int, _) => self.op(&[Min, Max], &[&set(ty)], depth),
            (5..10, Type::Int, _) => self.op(&[Add, Sub, Mul, Div, Mod], &[ty, ty], depth),
            (3, Type::Named(_), _) => self.bind(Binder::Mu, ty, depth),
            (3, Type::Set(element), _) => self.bind(Binder::Comprehension, element, depth),
            (4, Type::Set(element), _) => self.op(&[SetOf], &[element, element], depth),
            (5, Type::Set(_), _) => self.op(&[Union, Intersect, Minus], &[ty, ty], depth),
            (6, Type::Set(element), _) => {
                self.op(&[Image], &[&relation(&other, element), &set(&other)], depth)
            }
            (7, _, Some((from, to))) => self.op(&[Inverse], &[&relation(to, from)], depth),
            (8, _, Some((from, _))) => {
                self.op(&[DomRestrict, DomSubtract], &[&set(from), ty], depth)
            }
            (9, _, Some((from, to))) => self.op(&[Cross], &[&set(from), &set(to)], depth),
            (10, _, Some((Type::Int, _))) => self.op(&[Concat, Override], &[ty, ty], depth),
            (10, _, Some((from, to))) if from == to => {
                self.op(&[Iterate], &[ty, &Type::Int], depth)
            }
            (7, Type::Set(element), _) => self.op(&[Dom], &[&relation(element, &other)], depth),
            (8, Type::Set(element), _) if let Type::Set(_) = **element => {
                self.op(&[Power, Finset1], &[element], depth)
            }
            (9, Type::Set(element), _) if let Some((from, to)) = element.sides() => {
                self.op(&[Op::Arrow(self::Arrow::FUNCTION)], &[&set(from), &set(to)], depth)
            }
            _ => self.leaf(ty),
        }
    }

    fn leaf(&mut self, ty: &Type) -> Term {
        let mut leaves: Vec<_> =
            self.scope.iter().filter(|v| v.ty == *ty).map(Variable::term).collect();
        match ty {
            Type::Int => leaves.extend([0, 7, -3, i64::MIN].map(Term::int)),
            Type::Set(element) => {
                leaves.extend([Term::set_of(Type::clone(element), vec![]), Term::whole(element)])
            }
            Type::Tuple(parts) => {
                leaves.push(Term::tuple(parts.iter().map(|part| self.leaf(part)).collect()))
            }
            Type::Bool | Type::Named(_) | Type::Binding(_) => {}
        }
        self.pick(&leaves)
    }
}
