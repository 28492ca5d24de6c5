//! The ways of choosing values for the unknowns, and a guess at what each costs.

use gherkinz_z::{Kind, Name, Op, Term, Type, Variable};
use itertools::Itertools;

use super::linear::System;

use super::plan::{Choice, Limit, Limits, Source};
use super::task::{Goal, Task};

/// The most unknowns compared for one choice, which keeps planning quick when there are many.
const MAX_WEIGHED: usize = 24;

#[derive(Debug, Clone)]
pub(super) struct Candidate {
    pub choice: Choice,
    pub cost: Cost,
    /// The goals that every value offered meets, in order.
    pub meets: Vec<usize>,
}

/// A guess at the number of values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost(u64);

impl Cost {
    pub const NOTHING: Cost = Cost(0);
    const INFINITE: Cost = Cost(u64::MAX);
    /// Dearer than any set that is sure to be finite.
    const DOUBTFUL: Cost = Cost(u64::MAX - 1);
    /// Plans are made before the sizes of given sets, variables and their ranges are known.
    const VARIABLE: Cost = Cost(6);
    const NAMED_TYPE: Cost = Cost(8);
    const RANGE: Cost = Cost(64);

    pub fn is_finite(self) -> bool {
        self < Cost::DOUBTFUL
    }

    pub fn values(self) -> f64 {
        self.0 as f64
    }

    fn combine(self, other: Cost, how: impl Fn(u64, u64) -> u64) -> Cost {
        let finite = self.is_finite() && other.is_finite();
        if finite { Cost(how(self.0, other.0).min(Cost::DOUBTFUL.0 - 1)) } else { Cost::INFINITE }
    }

    fn product(costs: impl Iterator<Item = Cost>) -> Cost {
        costs.fold(Cost(1), |all, cost| all.combine(cost, u64::saturating_mul))
    }

    fn power(self, exponent: Cost) -> Cost {
        self.combine(exponent, |base, exponent| base.saturating_pow(exponent.min(64) as u32))
    }

    fn between(low: Option<i64>, high: Option<i64>) -> Option<Cost> {
        Some(Cost(high?.saturating_sub(low?).saturating_add(1).max(0).unsigned_abs()))
    }

    fn of_type(ty: &Type) -> Cost {
        match ty {
            Type::Bool => Cost(2),
            Type::Int => Cost::INFINITE,
            Type::Named(_) => Cost::NAMED_TYPE,
            Type::Set(element) => Cost(2).power(Cost::of_type(element)),
            Type::Tuple(_) | Type::Binding(_) => Cost::product(ty.parts().map(Cost::of_type)),
        }
    }

    pub fn of_set(set: &Term) -> Cost {
        let (op, operands) = match set.kind() {
            Kind::Carrier => return set.ty().element().map_or(Cost::INFINITE, Cost::of_type),
            Kind::Bind(_, scope) => {
                return Cost::product(scope.declarations.iter().map(|(_, set)| Cost::of_set(set)));
            }
            Kind::Op(op, operands) => (*op, operands),
            _ => return Cost::VARIABLE,
        };
        let of = |at: usize| Cost::of_set(&operands[at]);
        match op {
            Op::Nat | Op::Nat1 | Op::Seq | Op::Seq1 | Op::Bag => Cost::INFINITE,
            Op::SetOf => Cost(operands.len() as u64),
            Op::Upto => {
                Cost::between(operands[0].as_int(), operands[1].as_int()).unwrap_or(Cost::RANGE)
            }
            Op::Union | Op::Override => of(0).combine(of(1), u64::saturating_add),
            Op::Intersect => of(0).min(of(1)),
            Op::Minus | Op::Id | Op::Dom => of(0),
            Op::If => of(1).max(of(2)),
            Op::Cross => Cost::product(operands.iter().map(Cost::of_set)),
            Op::Power | Op::Power1 | Op::Finset | Op::Finset1 => Cost(2).power(of(0)),
            Op::InjectiveSeq => of(0).power(of(0)),
            Op::Arrow(arrow) if arrow.functional => {
                of(1).combine(Cost(u64::from(!arrow.total)), u64::saturating_add).power(of(0))
            }
            Op::Arrow(_) => Cost(2).power(Cost::product([of(0), of(1)].into_iter())),
            _ => Cost::VARIABLE,
        }
    }

    fn of_limits(limits: &Limits) -> Cost {
        if limits.lows.is_empty() || limits.highs.is_empty() {
            return Cost::INFINITE;
        }
        if limits.may_be_open() {
            return Cost::DOUBTFUL;
        }
        let literal = |limit: &Limit| limit.value.as_int().filter(|_| limit.when.is_none());
        let mut ends = limits.lows.iter().cartesian_product(&limits.highs);
        if ends.any(|(low, high)| low.value == high.value) {
            return Cost(1);
        }
        let low = limits.lows.iter().filter_map(literal).max();
        Cost::between(low, limits.highs.iter().filter_map(literal).min()).unwrap_or(Cost::RANGE)
    }
}

impl Candidate {
    /// The set that the values of a function come from.
    pub fn range(&self) -> Option<&Term> {
        let Source::Sets { family, .. } = &self.choice.source else { return None };
        match family.as_op()? {
            (Op::Arrow(_), [_, range]) | (Op::Seq | Op::Seq1 | Op::InjectiveSeq, [range]) => {
                Some(range)
            }
            _ => None,
        }
    }
}

impl Task {
    /// At least one.
    pub fn candidates(&self) -> Vec<Candidate> {
        let system = System::new(self);
        let defined = self.defined();
        let (defined, free): (Vec<_>, Vec<_>) =
            self.unknowns.iter().partition(|unknown| defined.contains(&unknown.name));
        let weighed = free.into_iter().chain(defined).take(MAX_WEIGHED);
        let mut candidates =
            weighed.map(|unknown| self.candidate_for(unknown, &system)).collect_vec();
        let by_type = candidates.len();
        for (at, goal) in self.usable() {
            let memberships =
                goal.term.as_binary(Op::In).map(|(element, set)| (element, set.clone()));
            let equations = goal
                .term
                .equation_sides()
                .map(|(side, other)| (side, Term::set_of(other.ty().clone(), vec![other.clone()])));
            let matches = memberships.into_iter().chain(equations);
            candidates
                .extend(matches.filter_map(|(pattern, set)| self.matching(at, goal, pattern, set)));
        }
        // Among equals, a set that a predicate names is tried before a whole type.
        candidates.rotate_left(by_type);
        candidates
    }

    fn candidate_for(&self, unknown: &Variable, system: &System) -> Candidate {
        let pattern = unknown.term();
        let mut meets = Vec::new();
        let (source, cost) = match &unknown.ty {
            Type::Int => {
                let limits = system.limits(&pattern);
                meets = system.plain_comparisons(&pattern);
                let cost = Cost::of_limits(&limits);
                (Source::Numbers(limits), cost)
            }
            Type::Set(_) => self.sets_for(unknown, system),
            ty => (Source::Members(Term::carrier(ty.clone())), Cost::of_type(ty)),
        };
        Candidate { choice: Choice { names: vec![unknown.name], pattern, source }, cost, meets }
    }

    /// Takes the unknowns of a pattern from the members of a known, finite set.
    fn matching(&self, at: usize, goal: &Goal, pattern: &Term, set: Term) -> Option<Candidate> {
        let is_set_variable = pattern.as_var().is_some() && pattern.ty().element().is_some();
        if is_set_variable || !self.is_known(&set) || !self.is_pattern(pattern) {
            return None;
        }
        let cost = Cost::of_set(&set);
        // An open range of numbers is better placed by the comparisons on it.
        if !cost.is_finite() && *pattern.ty() == Type::Int {
            return None;
        }
        let names: Vec<Name> = goal.open.to_vec();
        let choice = Choice { names, pattern: pattern.clone(), source: Source::Members(set) };
        Some(Candidate { choice, cost, meets: vec![at] })
    }

    fn is_pattern(&self, term: &Term) -> bool {
        match term.kind() {
            Kind::Var(_) => true,
            Kind::Op(Op::Tuple | Op::Construct { .. }, parts) => {
                parts.iter().all(|part| self.is_pattern(part))
            }
            _ => self.is_known(term),
        }
    }
}
