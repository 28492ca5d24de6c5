//! Any predicate in plain English.

use gherkinz_z::{Arrow, Binder, Kind, Notation, Op, Scope, Term, Type, print_type};
use itertools::Itertools;

use super::expression::Speaker;
use super::sentence::be;
use super::value::list;

impl Speaker<'_> {
    pub fn read(&self, predicate: &Term) -> String {
        if let Some((_, before)) = predicate.as_frame().and(predicate.as_binary(Op::Eq)) {
            let subject = self.part(before);
            return format!("{subject} {} unchanged", be(&subject));
        }
        if let Some(text) = self.edit(predicate) {
            return text;
        }
        self.fact(predicate).unwrap_or_else(|| self.describe(predicate))
    }

    /// `f' = f ⊕ {…}`, which is clearer point by point.
    fn edit(&self, predicate: &Term) -> Option<String> {
        let (after, value) = predicate.as_binary(Op::Eq)?;
        let (before, changes) = value.as_binary(Op::Override)?;
        let (Op::SetOf, pairs @ [_, ..]) = changes.as_op()? else { return None };
        if after.as_var()?.unprimed()? != before.as_var()? {
            return None;
        }
        let points = pairs.iter().map(|pair| {
            let (key, value) = pair.as_binary(Op::Tuple)?;
            let point = Term::op(Op::Apply, [after.clone(), key.clone()]);
            Some(self.read(&Term::equal(point, value.clone())))
        });
        Some(points.collect::<Option<Vec<_>>>()?.join(", ") + ", and the others are unchanged")
    }

    /// A phrase for a term that the language has none for.
    pub fn describe(&self, term: &Term) -> String {
        match term.kind() {
            Kind::Bool(true) => "this always holds".to_owned(),
            Kind::Bool(false) => "this never holds".to_owned(),
            Kind::Int(value) => value.to_string(),
            Kind::Var(name) | Kind::Atom { name, .. } => match self.entry(*name) {
                Some(entry) if term.as_var().is_some() => {
                    format!("the {}{}", if name.is_primed() { "new " } else { "" }, entry.phrase)
                }
                _ => name.shown().into_owned(),
            },
            Kind::Carrier => match term.ty().element() {
                Some(Type::Int) | None => "the integers".to_owned(),
                Some(ty) => print_type(ty, Notation::Unicode),
            },
            Kind::Op(op, operands) => self.operation(term, *op, operands),
            Kind::Bind(binder, scope) => self.binding(*binder, scope),
        }
    }

    fn operation(&self, term: &Term, op: Op, operands: &[Term]) -> String {
        let parts = || operands.iter().map(|operand| self.part(operand));
        match (op, pattern(op)) {
            (_, Pattern::Joined(word)) => parts().join(word),
            (_, Pattern::Listed(empty, _)) if operands.is_empty() => empty.to_owned(),
            (_, Pattern::Listed(_, start)) => format!("{start} {}", list(parts().collect(), "and")),
            (Op::Project(at), _) => match operands[0].ty() {
                Type::Binding(fields) => {
                    let field = fields[at as usize].0.shown();
                    format!("the {field} of {}", self.part(&operands[0]))
                }
                _ => format!("part {} of {}", at + 1, self.part(&operands[0])),
            },
            (Op::Construct { name, .. }, _) => {
                format!("{} of {}", name.shown(), parts().join(" and "))
            }
            (Op::In, _) if let Some((Op::Arrow(arrow), [from, to])) = operands[1].as_op() => {
                let [relation, from, to] = [&operands[0], from, to].map(|term| self.part(term));
                format!("{relation} is a {} from {from} to {to}", arrow_name(arrow))
            }
            (Op::Arrow(arrow), _) => {
                format!("the set of every {} from {}", arrow_name(arrow), parts().join(" to "))
            }
            (_, Pattern::Gaps(text)) => {
                let unit = self.common_unit(operands);
                let is_arithmetic = matches!(term.ty(), Type::Int | Type::Bool) && op != Op::Apply;
                let parts = operands.iter().map(|operand| match operand.as_int() {
                    Some(value) if is_arithmetic && op != Op::Mul && op != Op::Div => {
                        unit.show(value)
                    }
                    _ => self.part(operand),
                });
                text.split('_').map(str::to_owned).interleave(parts).collect()
            }
        }
    }

    fn binding(&self, binder: Binder, scope: &Scope) -> String {
        let declarations = scope
            .declarations
            .iter()
            .map(|(variable, set)| format!("{} in {}", variable.name.shown(), self.part(set)));
        let mut range = list(declarations.collect(), "and");
        if scope.filter.as_bool() != Some(true) {
            range += &format!(" where {}", self.part(&scope.filter));
        }
        let body = self.part(&scope.body);
        match binder {
            Binder::ForAll => format!("for every {range}, {body}"),
            Binder::Exists => format!("for some {range}, {body}"),
            Binder::ExistsOne => format!("for exactly one {range}, {body}"),
            Binder::Comprehension => format!("the set of {body} for each {range}"),
            Binder::Mu => format!("{body} for the one {range}"),
        }
    }

    /// A term within another, in brackets if its end would be unclear.
    fn part(&self, term: &Term) -> String {
        if *term.ty() != Type::Bool {
            return self.closed(term, self.unit(term)).unwrap_or_else(|| self.describe(term));
        }
        let is_compound = matches!(
            term.kind(),
            Kind::Bind(..) | Kind::Op(Op::And | Op::Or | Op::Implies | Op::Iff | Op::If, _)
        );
        if is_compound { format!("({})", self.read(term)) } else { self.read(term) }
    }
}

enum Pattern {
    /// Each `_` stands for the next operand.
    Gaps(&'static str),
    Joined(&'static str),
    /// The words for no operands, and those that start a list.
    Listed(&'static str, &'static str),
}

#[rustfmt::skip]
fn pattern(op: Op) -> Pattern {
    use Pattern::{Gaps, Joined, Listed};
    match op {
        Op::And => Joined(" and "),
        Op::Or => Joined(" or "),
        Op::Cross => Joined(" paired with "),
        Op::Tuple => Joined(" with "),
        Op::SetOf => Listed("the empty set", "the set of"),
        Op::SeqOf => Listed("the empty sequence", "the sequence of"),
        Op::BagOf => Listed("the empty bag", "the bag of"),
        Op::Project(_) | Op::Construct { .. } | Op::Arrow(_) => Gaps(""),
        Op::Not => Gaps("it is not so that _"),
        Op::Implies => Gaps("if _ then _"),
        Op::Iff => Gaps("_ exactly when _"),
        Op::If => Gaps("if _ then _, otherwise _"),
        Op::Eq => Gaps("_ is _"),
        Op::Neq => Gaps("_ is not _"),
        Op::Lt => Gaps("_ is less than _"),
        Op::Le => Gaps("_ is at most _"),
        Op::Gt => Gaps("_ is more than _"),
        Op::Ge => Gaps("_ is at least _"),
        Op::In | Op::InBag => Gaps("_ is in _"),
        Op::NotIn => Gaps("_ is not in _"),
        Op::SubsetEq => Gaps("_ is a subset of _"),
        Op::Subset => Gaps("_ is a proper subset of _"),
        Op::Disjoint => Gaps("the sets of _ share no member"),
        Op::Partition => Gaps("the sets of _ divide _ between them"),
        Op::Prefix => Gaps("_ is the start of _"),
        Op::Suffix => Gaps("_ is the end of _"),
        Op::InSeq => Gaps("_ is a stretch of _"),
        Op::SubBagEq => Gaps("_ has no more of anything than _"),
        Op::Neg => Gaps("minus _"),
        Op::Add => Gaps("_ plus _"),
        Op::Sub => Gaps("_ minus _"),
        Op::Mul => Gaps("_ times _"),
        Op::Div => Gaps("_ divided by _ rounded down"),
        Op::Mod => Gaps("_ modulo _"),
        Op::Min => Gaps("the least of _"),
        Op::Max => Gaps("the greatest of _"),
        Op::Card => Gaps("the number of _"),
        Op::Upto => Gaps("the numbers from _ to _"),
        Op::Nat => Gaps("the natural numbers"),
        Op::Nat1 => Gaps("the positive numbers"),
        Op::Union | Op::BagUnion => Gaps("_ together with _"),
        Op::Intersect => Gaps("what is in both _ and _"),
        Op::Minus | Op::BagMinus => Gaps("_ without _"),
        Op::BigUnion => Gaps("what is in any of _"),
        Op::BigIntersect => Gaps("what is in all of _"),
        Op::Power => Gaps("the subsets of _"),
        Op::Power1 => Gaps("the non-empty subsets of _"),
        Op::Finset => Gaps("the finite subsets of _"),
        Op::Finset1 => Gaps("the non-empty finite subsets of _"),
        Op::Apply => Gaps("_ of _"),
        Op::Dom => Gaps("the keys of _"),
        Op::Ran => Gaps("the values of _"),
        Op::Id => Gaps("each of _ paired with itself"),
        Op::Inverse => Gaps("_ turned round"),
        Op::Image => Gaps("what _ relates to _"),
        Op::Compose => Gaps("_ followed by _"),
        Op::DomRestrict => Gaps("the pairs that start in _ of _"),
        Op::RanRestrict => Gaps("the pairs of _ that end in _"),
        Op::DomSubtract => Gaps("the pairs that do not start in _ of _"),
        Op::RanSubtract => Gaps("the pairs of _ that do not end in _"),
        Op::Override => Gaps("_ updated with _"),
        Op::Iterate => Gaps("_ followed _ times"),
        Op::Closure => Gaps("_ followed one or more times"),
        Op::ReflexiveClosure => Gaps("_ followed any number of times"),
        Op::Seq => Gaps("the sequences of _"),
        Op::Seq1 => Gaps("the non-empty sequences of _"),
        Op::InjectiveSeq => Gaps("the sequences without repeats of _"),
        Op::Concat => Gaps("_ followed by _"),
        Op::Head => Gaps("the first of _"),
        Op::Last => Gaps("the last of _"),
        Op::Tail => Gaps("all but the first of _"),
        Op::Front => Gaps("all but the last of _"),
        Op::Reverse => Gaps("_ in reverse"),
        Op::Filter => Gaps("the items of _ that are in _"),
        Op::Extract => Gaps("the items at places _ of _"),
        Op::Squash => Gaps("_ with its gaps closed"),
        Op::Flatten => Gaps("the sequences of _ joined end to end"),
        Op::Bag => Gaps("the bags of _"),
        Op::BagCount => Gaps("how often _ holds _"),
        Op::BagScale => Gaps("_ copies of _"),
        Op::Items => Gaps("the items of _ in no order"),
    }
}

fn arrow_name(arrow: Arrow) -> String {
    let qualities = [
        (arrow.finite, "finite "),
        (arrow.functional && !arrow.total, "partial "),
        (arrow.total, "total "),
        (arrow.injective, "one-to-one "),
        (arrow.surjective, "onto "),
    ];
    let qualities: String =
        qualities.iter().filter(|(has, _)| *has).map(|(_, word)| *word).collect();
    qualities + if arrow.functional { "function" } else { "relation" }
}
