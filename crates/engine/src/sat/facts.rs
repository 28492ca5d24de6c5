//! Works out the shapes of variables from predicates that are taken to hold.

use gherkinz_z::{Binder, Kind, Op, Scope, Term, Type};
use rustc_hash::FxHashMap;

use super::shape::{Interval, OPEN, SetShape, Shape};

/// Facts pass along chains such as `x < y < z` one link a round.
const MAX_ROUNDS: usize = 8;

/// What has been learnt, over what was known before.
pub struct Facts<'a> {
    /// Of variables and function applications.
    learnt: FxHashMap<Term, Shape>,
    before: &'a dyn Fn(&Term) -> Shape,
}

impl<'a> Facts<'a> {
    pub fn new(predicates: &[Term], before: &'a dyn Fn(&Term) -> Shape) -> Self {
        let mut facts = Self { learnt: FxHashMap::default(), before };
        for _ in 0..MAX_ROUNDS {
            let earlier = facts.learnt.clone();
            predicates.iter().for_each(|predicate| facts.learn(predicate));
            if facts.learnt == earlier {
                break;
            }
        }
        facts
    }

    pub fn shape(&self, term: &Term) -> Shape {
        match term.kind() {
            Kind::Int(value) => Shape::between((*value).into(), (*value).into()),
            Kind::Var(_) => self.recall(term),
            Kind::Op(Op::Apply, operands) => {
                self.recall(term).meet(&self.shape(&operands[0]).element().part(1))
            }
            Kind::Op(op, operands) => self.result(*op, operands, term.ty()),
            Kind::Bind(Binder::Comprehension, scope) => {
                Shape::set_of(self.inside(scope, &scope.filter, |facts| facts.shape(&scope.body)))
            }
            Kind::Bool(_) | Kind::Atom { .. } | Kind::Carrier | Kind::Bind(..) => {
                Shape::any(term.ty())
            }
        }
    }

    fn recall(&self, term: &Term) -> Shape {
        self.learnt.get(term).cloned().unwrap_or_else(|| (self.before)(term))
    }

    fn result(&self, op: Op, operands: &[Term], ty: &Type) -> Shape {
        let shape = |at: usize| self.shape(&operands[at]);
        let number = |at| shape(at).interval();
        let set = |at| shape(at).into_set();
        let pairs = |left, right| SetShape::of(Shape::Tuple(vec![left, right]));
        let positive = || Shape::between(1, OPEN);
        match (op, ty.element()) {
            (Op::Neg, _) => Shape::Number(number(0).negated()),
            (Op::Add, _) => Shape::Number(number(0).plus(number(1))),
            (Op::Sub, _) => Shape::Number(number(0).plus(number(1).negated())),
            (Op::Mul, _) => Shape::Number(number(0).times(number(1))),
            (Op::Div, _) => Shape::Number(number(0).divided(number(1))),
            (Op::Mod, _) => Shape::Number(number(1).remainders()),
            (Op::Card, _) => Shape::between(0, set(0).most),
            (Op::If, _) => shape(1).join(&shape(2)),
            (Op::Min | Op::Max, _) => shape(0).element(),
            (Op::Head | Op::Last, _) => shape(0).element().part(1),
            (Op::Tuple, _) => Shape::Tuple((0..operands.len()).map(shape).collect()),
            (Op::Project(at), _) => shape(0).part(at as usize),
            (Op::Nat, _) => Shape::set_of(Shape::between(0, OPEN)),
            (Op::Nat1, _) => Shape::set_of(positive()),
            (Op::Upto, _) => Shape::set_of(Shape::between(number(0).low, number(1).high)),
            (Op::SetOf, Some(element)) => Shape::listing((0..operands.len()).map(shape), element),
            (Op::Union | Op::Override, _) => {
                let (a, b) = (set(0), set(1));
                let functional = op == Op::Override && a.functional && b.functional;
                let most = Interval::new(0, a.most + b.most).high;
                SetShape { functional, most, ..SetShape::of(a.element.join(&b.element)) }.into()
            }
            (Op::Intersect, _) => set(0).subset().meet(&set(1).subset()),
            (Op::Minus | Op::RanRestrict | Op::RanSubtract, _) => set(0).subset(),
            (Op::DomRestrict | Op::DomSubtract, _) => set(1).subset(),
            (Op::Dom | Op::Ran | Op::Image, _) => {
                let SetShape { element, most, .. } = set(0);
                SetShape { most, ..SetShape::of(element.part(usize::from(op != Op::Dom))) }.into()
            }
            (Op::Cross, _) => {
                Shape::set_of(Shape::Tuple((0..operands.len()).map(|at| set(at).element).collect()))
            }
            (Op::Power | Op::Power1 | Op::Finset | Op::Finset1, _) => {
                Shape::set_of(set(0).subset())
            }
            (Op::Arrow(arrow), _) => {
                let (from, functional) = (set(0), arrow.functional);
                let most = if functional { from.most } else { OPEN };
                Shape::set_of(
                    SetShape { functional, most, ..pairs(from.element, set(1).element) }.into(),
                )
            }
            (Op::Seq | Op::Seq1 | Op::InjectiveSeq, _) => {
                let relation = pairs(positive(), set(0).element);
                Shape::set_of(SetShape { functional: true, sequence: true, ..relation }.into())
            }
            (Op::Bag, _) => {
                let relation = pairs(set(0).element, positive());
                Shape::set_of(SetShape { functional: true, ..relation }.into())
            }
            // To know nothing is always safe.
            _ => Shape::any(ty),
        }
    }

    fn learn(&mut self, predicate: &Term) {
        match predicate.kind() {
            Kind::Op(Op::And, parts) => parts.iter().for_each(|part| self.learn(part)),
            Kind::Op(Op::Or, branches) => self.learn_from_one_of(branches),
            Kind::Op(Op::Implies, parts) => {
                self.learn_from_one_of(&[parts[0].negated(), parts[1].clone()]);
            }
            Kind::Op(Op::Not, inner) => self.learn_from_failure_of(&inner[0]),
            Kind::Op(op, operands) if operands.len() == 2 => {
                self.learn_from_relation(*op, &operands[0], &operands[1]);
            }
            Kind::Bind(Binder::ForAll, scope) => self.learn_from_every_member(scope),
            _ => {}
        }
    }

    fn learn_from_failure_of(&mut self, predicate: &Term) {
        let negated = |parts: &[Term]| parts.iter().map(Term::negated).collect::<Vec<_>>();
        match predicate.as_op() {
            Some((Op::And, parts)) => self.learn_from_one_of(&negated(parts)),
            Some((Op::Or, parts)) => negated(parts).iter().for_each(|part| self.learn(part)),
            Some((Op::Not | Op::Neq | Op::NotIn | Op::Lt | Op::Le | Op::Gt | Op::Ge, _)) => {
                self.learn(&predicate.negated());
            }
            _ => {}
        }
    }

    fn learn_from_relation(&mut self, op: Op, a: &Term, b: &Term) {
        match op {
            Op::Eq => {
                self.narrow(a, &self.shape(b));
                self.narrow(b, &self.shape(a));
            }
            Op::Lt | Op::Le => {
                let gap = i128::from(op == Op::Lt);
                self.narrow(a, &Shape::between(-OPEN, self.shape(b).interval().high - gap));
                self.narrow(b, &Shape::between(self.shape(a).interval().low + gap, OPEN));
            }
            Op::Gt => self.learn_from_relation(Op::Lt, b, a),
            Op::Ge => self.learn_from_relation(Op::Le, b, a),
            Op::In => self.narrow(a, &self.shape(b).element()),
            Op::SubsetEq | Op::Subset => self.narrow(a, &self.shape(b).into_set().subset()),
            _ => {}
        }
    }

    fn learn_from_one_of(&mut self, branches: &[Term]) {
        let before = |term: &Term| self.recall(term);
        let learnt = branches.iter().map(|branch| {
            let mut facts = Facts { learnt: FxHashMap::default(), before: &before };
            facts.learn(branch);
            facts.learnt
        });
        let common = learnt.reduce(|common, other| {
            let join = |(term, shape): (Term, Shape)| {
                let joined = shape.join(other.get(&term)?);
                Some((term, joined))
            };
            common.into_iter().filter_map(join).collect()
        });
        self.learnt.extend(common.unwrap_or_default());
    }

    /// `∀ v : S • v ≤ 9` limits `S`, and `∀ k : dom f • f k ≤ 9` limits `f`.
    fn learn_from_every_member(&mut self, scope: &Scope) {
        let ([(variable, set)], Kind::Bool(true)) = (&scope.declarations[..], scope.filter.kind())
        else {
            return;
        };
        let key = variable.term();
        let (member, applications) = self.inside(scope, &scope.body, |facts| {
            let at_every_key = |(term, shape): (&Term, &Shape)| {
                let (function, argument) = term.as_binary(Op::Apply)?;
                let covered = matches!(set.kind(), Kind::Carrier)
                    || set.as_op() == Some((Op::Dom, std::slice::from_ref(function)));
                let is_fixed = !function.has_free(variable.name);
                (*argument == key && covered && is_fixed).then(|| (function.clone(), shape.clone()))
            };
            (facts.shape(&key), facts.learnt.iter().filter_map(at_every_key).collect::<Vec<_>>())
        });
        self.narrow(set, &Shape::set_of(member));
        for (function, result) in applications {
            let pair = Shape::Tuple(vec![Shape::any(&variable.ty), result]);
            self.narrow(&function, &Shape::set_of(pair));
        }
    }

    /// Asks about a scope's variables where `predicate` holds.
    pub fn inside<T>(&self, scope: &Scope, predicate: &Term, ask: impl FnOnce(&Facts) -> T) -> T {
        let before = |term: &Term| {
            let declared = scope.declarations.iter().find(|(v, _)| Some(v.name) == term.as_var());
            match declared {
                Some((_, set)) => self.shape(set).element(),
                None if term.mentions(&|name| scope.declares(name)) => Shape::any(term.ty()),
                None => self.recall(term),
            }
        };
        let mut facts = Facts { learnt: FxHashMap::default(), before: &before };
        facts.learn(predicate);
        ask(&facts)
    }

    /// Records that `term` has this shape, and what follows for its parts.
    fn narrow(&mut self, term: &Term, shape: &Shape) {
        let interval = shape.interval();
        let members = || shape.clone().element();
        match (term.kind(), term.as_op().map_or(&[][..], |(_, operands)| operands)) {
            (Kind::Var(_) | Kind::Op(Op::Apply, _), _) => {
                // Most of a step is frames, which teach nothing that is worth a place.
                let known = self.recall(term);
                let narrower = known.meet(shape);
                if narrower != known {
                    self.learnt.insert(term.clone(), narrower);
                }
            }
            (Kind::Op(Op::Neg, _), [a]) => self.narrow(a, &Shape::Number(interval.negated())),
            (Kind::Op(Op::Add, _), [a, b]) => {
                for (one, other) in [(a, b), (b, a)] {
                    let rest = interval.plus(self.shape(other).interval().negated());
                    self.narrow(one, &Shape::Number(rest));
                }
            }
            (Kind::Op(Op::Sub, _), [a, b]) => {
                self.narrow(a, &Shape::Number(interval.plus(self.shape(b).interval())));
                self.narrow(b, &Shape::Number(interval.negated().plus(self.shape(a).interval())));
            }
            (Kind::Op(Op::Card, _), [set]) => {
                let most = interval.high.max(0);
                self.narrow(set, &SetShape { most, ..Shape::any(set.ty()).into_set() }.into());
            }
            (Kind::Op(Op::Tuple, _), parts) => {
                parts.iter().enumerate().for_each(|(at, part)| self.narrow(part, &shape.part(at)));
            }
            (Kind::Op(Op::Union, _), parts) => {
                parts.iter().for_each(|part| self.narrow(part, &shape.clone().into_set().subset()));
            }
            (Kind::Op(op @ (Op::Dom | Op::Ran), _), [relation]) => {
                let any = Shape::any(relation.ty()).element();
                let pair = match op {
                    Op::Dom => vec![members(), any.part(1)],
                    _ => vec![any.part(0), members()],
                };
                self.narrow(relation, &Shape::set_of(Shape::Tuple(pair)));
            }
            _ => {}
        }
    }
}
