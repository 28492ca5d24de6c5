//! Proposes comparisons that some of a group's observations pass and none of its opponents do.

mod codes;
mod spare;
mod thresholds;

use std::cell::RefCell;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use gherkinz_z::{Name, Op, Term, Type};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clues::Description;
use super::quantities::{counts, unlimited};
use super::{Group, Separator};
use crate::alike::Alike;
use crate::cost::Cost;
use crate::evidence::Observation;
use crate::{effect, place};

const MOST_QUANTITIES: usize = 12;
const KEEPS_FROM_NEGATIVE: Cost = 12;
const BORROWED: Cost = 23;
const AGAINST_LIMIT: Cost = 20;
const RELATED: Cost = 27;
const NEXT_IN_ORDER: Cost = 30;
/// What an operation adds up is more likely limited as a sum than compared part with part.
const ADDED: Cost = 42;
const OF_NEW_VALUE: Cost = 0;
const OF_SUM: Cost = 24;
const MIRRORED: Cost = 4;
const LOWER_BOUND: Cost = 2;
const UNRELATED: Cost = 52;
const LEFT_OUT: Cost = 8;
/// Authors put examples on both sides of a boundary, and chance rarely does.
/// The wider they spread, the more it counts.
const TIGHT: RangeInclusive<Cost> = 10..=24;

#[derive(Debug, Clone)]
pub struct Test {
    pub term: Term,
    pub cost: Cost,
    /// For each member of the group.
    pub passes: Vec<bool>,
}

/// At each member of the group, then at each opponent.
type Values = Rc<[Option<i128>]>;

#[derive(Clone)]
struct Column {
    term: Term,
    values: Values,
    cost: Cost,
}

impl Column {
    /// Whether each of the two is the larger in some example, so that their gap may be what counts.
    fn crosses(&self, other: &Column) -> bool {
        let pairs = || self.values.iter().zip(&*other.values).filter_map(|(a, b)| a.zip(*b));
        pairs().any(|(a, b)| a > b) && pairs().any(|(a, b)| a < b)
    }
}

struct Proposer<'a, 's> {
    separator: &'a Separator<'a, 's>,
    rows: Vec<&'a Observation<'s>>,
    members: usize,
    /// Whether the group is a refusal, and whether all its opponents are.
    refused: (bool, bool),
    /// Whether the group's behaviour changes more than its first opponent's does.
    is_exception: bool,
    description: Description,
    measured: RefCell<FxHashMap<Term, (Values, bool)>>,
    tests: Vec<Test>,
}

/// Cheapest first.
pub fn tests(separator: &Separator<'_, '_>, group: &Group, opponents: &[usize]) -> Vec<Test> {
    let rows = group.members.iter().chain(opponents).map(|&at| &separator.all[at]).collect_vec();
    let (members, others) = rows.split_at(group.members.len());
    let refused =
        (members[0].refusal.is_some(), others.iter().all(|other| other.refusal.is_some()));
    let description =
        Description::of(if refused == (false, true) { others } else { members }.iter().copied());
    let changes = |row: &Observation<'_>| row.targets().filter(|target| row.alters(target)).count();
    let is_exception = others.first().is_some_and(|other| changes(members[0]) > changes(other));
    let mut proposer = Proposer {
        is_exception,
        separator,
        members: members.len(),
        refused,
        description,
        rows,
        measured: RefCell::default(),
        tests: Vec::new(),
    };
    let (codes, quantities): (Vec<_>, Vec<_>) =
        proposer.quantities().into_iter().partition(|quantity| proposer.is_code(&quantity.term));
    proposer.match_codes(&codes);
    proposer.borrow(&quantities);
    for quantity in &quantities {
        proposer.thresholds(quantity);
        proposer.exact_values(quantity);
        proposer.multiples(quantity);
    }
    let new_values = proposer.new_values(&quantities);
    for [one, other] in quantities.iter().array_combinations() {
        proposer.relate(one, other);
    }
    // Nothing changes a sensor's reading either, but the examples differ in it.
    let varies =
        |it: &&Column| !separator.clues.is_fixed(&it.term) || !it.values.iter().all_equal();
    let sums = (quantities.iter().filter(varies))
        .array_combinations()
        .filter(|[one, other]| proposer.may_meet(one, other))
        .flat_map(|[one, other]| {
            // Two readings are compared, and not added.
            let is_total = [one, other].iter().all(|it| !separator.clues.is_fixed(&it.term));
            let ops = is_total.then_some(Op::Add).into_iter().chain([Op::Sub]);
            ops.map(|op| Term::binary(&one.term, op, &other.term))
        });
    let sums = sums.map(|term| proposer.column(term, OF_SUM)).collect_vec();
    let setting = proposer.rows[0].setting();
    let gaps = (quantities.iter().array_combinations())
        .filter(|[one, other]| one.crosses(other) && setting.are_alike(&one.term, &other.term))
        .map(|[one, other]| proposer.column(place::gap(&one.term, &other.term), OF_SUM))
        .collect_vec();
    for formula in new_values.iter().chain(&sums).chain(&gaps) {
        proposer.thresholds(formula);
        for limit in
            quantities.iter().filter(|limit| !formula.term.any(&mut |part| *part == limit.term))
        {
            let first = effect::summands(&formula.term).remove(0).0;
            let first = unlimited(&first);
            let is_fixed = separator.clues.is_fixed(&limit.term);
            let unit = if setting.same_unit(first, &limit.term) { 0 } else { UNRELATED };
            proposer.compare_both_ways(
                formula,
                limit,
                unit + if is_fixed { AGAINST_LIMIT } else { UNRELATED },
            );
        }
    }
    proposer.spare_limits(&quantities);
    proposer.tests.sort_by_key(|test| test.cost);
    proposer.tests.into_iter().distinct_by(|test| test.term.clone()).collect()
}

impl Proposer<'_, '_> {
    fn column(&self, term: Term, cost: Cost) -> Column {
        self.separator.budget.spend(10 * self.rows.len());
        let (values, left_out) = self.values(&term);
        let discount = self.description.discount(&term, self.rows[0].setting());
        Column { term, values, cost: cost + if left_out { LEFT_OUT } else { 0 } - discount / 2 }
    }

    /// Also says whether some example leaves the term open, so that a value is assumed there.
    fn values(&self, term: &Term) -> (Values, bool) {
        if let Some(known) = self.measured.borrow().get(term) {
            return known.clone();
        }
        let from_parts = term.as_op().and_then(|(op, parts)| {
            let ([one, other], Op::Add | Op::Sub) = (parts, op) else { return None };
            let [(one, false), (other, false)] = [one, other].map(|part| self.values(part)) else {
                return None;
            };
            let sign = if op == Op::Add { 1 } else { -1 };
            let sums = one.iter().zip(&*other).map(|(a, b)| Some(Some((*a)? + sign * (*b)?)));
            sums.collect::<Option<Values>>()
        });
        let mut left_out = false;
        let values = from_parts.unwrap_or_else(|| {
            let values = self.rows.iter().map(|row| {
                let assumed =
                    || row.before.assumed_value(term)?.as_int().inspect(|_| left_out = true);
                row.number(term).or_else(assumed).map(i128::from)
            });
            values.collect()
        });
        self.measured.borrow_mut().insert(term.clone(), (values.clone(), left_out));
        (values, left_out)
    }

    fn quantities(&self) -> Vec<Column> {
        let given =
            self.rows.iter().flat_map(|row| &row.numbers).distinct().take(MOST_QUANTITIES).cloned();
        let shapes = self.rows.iter().distinct_by(|row| row.heading.span).take(16);
        let terms = given
            .chain(shapes.flat_map(|row| counts(row)))
            .chain(effect::constants(self.rows[0]))
            .distinct();
        terms.map(|term| self.column(term, 0)).collect()
    }

    fn may_meet(&self, one: &Column, other: &Column) -> bool {
        let setting = self.rows[0].setting();
        let both_inputs =
            [one, other].iter().all(|column| column.term.as_var().is_some_and(Name::is_input));
        setting.same_unit(&one.term, &other.term)
            && (both_inputs
                || setting.are_alike(&one.term, &other.term)
                || self.separator.clues.are_related(&one.term, &other.term))
    }

    fn are_added(&self, one: &Column, other: &Column) -> bool {
        let mut effects = self.separator.behaviours.iter().flat_map(|behaviour| &behaviour.effects);
        effects.any(|effect| {
            let summands = effect::summands(unlimited(&effect.formula));
            [one, other].iter().all(|column| summands.contains(&(column.term.clone(), false)))
        })
    }

    /// The values that successes compute, with the tests that keep them from going below zero.
    fn new_values(&mut self, quantities: &[Column]) -> Vec<Column> {
        let effects = self.separator.behaviours.iter().flat_map(|behaviour| &behaviour.effects);
        let formulas = effects
            .filter(|effect| *effect.target.ty() == Type::Int)
            .map(|effect| unlimited(&effect.formula));
        let mut columns = Vec::new();
        for formula in formulas
            .distinct()
            .filter(|formula| formula.as_op().is_some() && !formula.mentions(&Name::is_result))
            .take(8)
        {
            let (taken, held): (Vec<_>, Vec<_>) =
                effect::summands(formula).into_iter().partition(|(_, negative)| *negative);
            if !taken.is_empty() && !self.goes_negative(formula) {
                let taken = self.column(
                    effect::sum(taken.into_iter().map(|(term, _)| (term, false)).collect()),
                    0,
                );
                let held = self.column(effect::sum(held), 0);
                let (op, strict) =
                    if self.refused == (false, true) { (Op::Le, Op::Lt) } else { (Op::Gt, Op::Ge) };
                self.compare(&taken, op, &held, KEEPS_FROM_NEGATIVE, true);
                self.compare(&taken, strict, &held, RELATED - 2, false);
            }
            if formula.free_names().len() > 1 {
                columns.push(self.column(formula.clone(), OF_NEW_VALUE));
            } else {
                self.next_in_order(formula, quantities);
            }
        }
        columns
    }

    /// A call may have to name the very number that a count moves on to.
    fn next_in_order(&mut self, next: &Term, quantities: &[Column]) {
        let is_input = |column: &&Column| column.term.as_var().is_some_and(Name::is_input);
        for input in quantities.iter().filter(is_input).filter(|_| !next.mentions(&Name::is_input))
        {
            let op = if self.refused.0 { Op::Neq } else { Op::Eq };
            self.compare(input, op, &self.column(next.clone(), 0), NEXT_IN_ORDER, false);
        }
    }

    fn borrow(&mut self, quantities: &[Column]) {
        let names: FxHashSet<Name> =
            quantities.iter().flat_map(|quantity| quantity.term.free_names()).collect();
        for test in self.separator.clues.borrowed(self.rows[0].call.operation, &names) {
            if let Some((op, [left, right])) = test.as_op() {
                let (left, right) = (self.column(left.clone(), 0), self.column(right.clone(), 0));
                self.compare(&left, op, &right, BORROWED, false);
            }
        }
    }

    fn relate(&mut self, one: &Column, other: &Column) {
        let (setting, clues) = (self.rows[0].setting(), self.separator.clues);
        let is_fixed = |column: &Column| clues.is_fixed(&column.term);
        let is_limit = |column: &Column| {
            is_fixed(column)
                && (!is_fixed(one) || !is_fixed(other) || column.values.iter().all_equal())
        };
        let fixed = [one, other].into_iter().filter(|column| is_limit(column)).count();
        let cost = match (setting.same_unit(&one.term, &other.term), fixed) {
            (true, 1) => AGAINST_LIMIT,
            (true, _) if self.are_added(one, other) => ADDED,
            (true, _) if self.may_meet(one, other) => RELATED,
            (true, _) => UNRELATED,
            (false, _) if clues.are_related(&one.term, &other.term) => RELATED,
            (false, _) => return,
        };
        // An input or a changing quantity reads best on the left.
        let rank =
            |column: &Column| (is_limit(column), !column.term.as_var().is_some_and(Name::is_input));
        let (left, right) = if rank(one) <= rank(other) { (one, other) } else { (other, one) };
        self.compare_both_ways(left, right, cost);
        // A dead band or a tolerance reaches as far below zero as above it.
        if is_limit(right) && left.values.iter().flatten().any(|value| *value < 0) {
            let mirrored = self.column(Term::op(Op::Neg, [right.term.clone()]), 0);
            self.compare_both_ways(left, &mirrored, cost + MIRRORED);
        }
        // A reading passes a limit, and does not have to match it.
        let is_passed = is_limit(right) && !left.term.as_var().is_some_and(Name::is_input)
            || [one, other].iter().any(|column| self.is_named_a_limit(&column.term));
        let namesakes = setting.share_a_word(&one.term, &other.term) && !is_passed;
        let matching = if namesakes && !clues.are_related(&one.term, &other.term) {
            -TIGHT.end() - 1
        } else {
            12
        };
        self.compare(left, Op::Neq, right, cost + matching, false);
        self.compare(left, Op::Eq, right, cost + 12, false);
    }

    /// Whether every example of a formula ends below zero, so that no guard prevents that.
    fn goes_negative(&self, formula: &Term) -> bool {
        self.separator.behaviours.iter().any(|behaviour| {
            let mut examples = behaviour.members.iter().map(|&at| &self.separator.all[at]);
            behaviour.effects.iter().any(|effect| effect.formula == *formula)
                && examples.all(|example| example.number(formula).is_some_and(|value| value < 0))
        })
    }

    fn compare_both_ways(&mut self, left: &Column, right: &Column, cost: Cost) {
        for (op, extra) in
            [(Op::Gt, 0), (Op::Ge, 1), (Op::Lt, LOWER_BOUND), (Op::Le, LOWER_BOUND + 1)]
        {
            self.compare(left, op, right, cost + extra, false);
        }
    }

    /// Keeps the test if it is false at every opponent. With `typed`, an opponent that has no
    /// numbers counts as false too, since the state's type would stop it there anyway.
    fn compare(&mut self, left: &Column, op: Op, right: &Column, cost: Cost, typed: bool) {
        self.separator.budget.spend(self.rows.len());
        let gaps = |rows: Range<usize>| {
            let pairs = left.values[rows.clone()].iter().zip(&right.values[rows]);
            pairs.map(|(left, right)| Some((*left)? - (*right)?))
        };
        let (members, opponents) = (gaps(0..self.members), gaps(self.members..self.rows.len()));
        let holds = |gap: i128| match op {
            Op::Gt => gap > 0,
            Op::Ge => gap >= 0,
            Op::Lt => gap < 0,
            Op::Le => gap <= 0,
            Op::Eq => gap == 0,
            _ => gap != 0,
        };
        let passes = members.clone().map(|gap| gap.is_some_and(holds));
        if opponents.clone().any(|gap| gap.map_or(!(typed && self.refused.0), holds))
            || !passes.clone().contains(&true)
        {
            return;
        }
        let tight = [(-1, 0), (0, -1), (0, 1), (1, 0)].into_iter().any(|(mine, theirs)| {
            holds(mine)
                && !holds(theirs)
                && members.clone().contains(&Some(mine))
                && opponents.clone().contains(&Some(theirs))
        });
        let spread = members.chain(opponents).flatten().map(i128::abs).max().unwrap_or(0);
        let bonus = match tight && !matches!(op, Op::Eq | Op::Neq) {
            true => (2 * (spread + 1).saturating_pow(2).ilog2() as Cost + 2)
                .clamp(*TIGHT.start(), *TIGHT.end()),
            false => 0,
        };
        let cost = cost + left.cost + right.cost - bonus;
        self.tests.push(Test {
            term: Term::op(op, [left.term.clone(), right.term.clone()]),
            cost: cost.max(1),
            passes: passes.collect(),
        });
    }
}
