//! Solves for the steps and states that one version allows and the other does not.

use std::hash::Hash;

use gherkinz_engine::{Binding, Budget, Keys, Query, Trace};
use gherkinz_z::{Name, Op, Role, Schema, Term, Variable};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::action::Action;
use super::align::Aligned;
use super::formula::{for_some, total};
use super::slot::Slot;
use super::{Reach, Side, Subject};
use crate::find::decide;

/// For one query.
pub const BUDGET: Budget = Budget { steps: 200_000, conflicts: 20_000 };

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum About {
    /// A place in [`Aligned::actions`].
    Step(usize),
    Predicate(Subject),
}

/// A region of values that `side` allows and the other version does not.
#[derive(Debug, Clone)]
pub struct Difference {
    pub side: Side,
    pub about: About,
    pub unknowns: Vec<Variable>,
    pub terms: Vec<Term>,
    /// One solution, and a reachable one if any is known.
    pub values: Binding,
    pub is_beyond_bounds: bool,
    pub reach: Reach,
    /// For a step: the states and calls that lead to it while the versions still agree.
    pub run: Run,
}

#[derive(Debug, Clone)]
pub enum Run {
    Found(Trace),
    None,
    Unknown,
}

pub struct Undecided;

impl About {
    pub fn all(aligned: &Aligned) -> impl Iterator<Item = About> + use<> {
        let subjects = [Subject::State, Subject::Init, Subject::Invariant, Subject::Always];
        (0..aligned.actions.len()).map(About::Step).chain(subjects.map(About::Predicate))
    }

    /// Whether it is an operation that only one version has.
    pub fn is_lone(self, aligned: &Aligned) -> bool {
        matches!(self, About::Step(at) if aligned.actions[at].iter().any(Option::is_none))
    }

    pub fn name(self, aligned: &Aligned) -> Name {
        match self {
            About::Step(at) => {
                let newest = aligned.actions[at].iter().flatten().last();
                newest.map_or(Name::new(""), |action| action.operation.name)
            }
            About::Predicate(Subject::State) => aligned.machine(Side::New).state.name,
            About::Predicate(Subject::Init) => aligned.machine(Side::New).init.name,
            About::Predicate(Subject::Invariant) => Name::new("Invariant"),
            About::Predicate(Subject::Always) => Name::new("Always"),
        }
    }
}

/// All the differences, and what could not be compared in full.
pub fn differences(aligned: &Aligned) -> (Vec<Difference>, Vec<About>) {
    let all = About::all(aligned);
    let found: Vec<_> = (all.cartesian_product(Side::BOTH).collect_vec().into_par_iter())
        .flat_map_iter(|(about, side)| {
            let search = Search { aligned, side, about };
            let found = match about {
                About::Step(at) => search.steps(&aligned.actions[at]),
                About::Predicate(subject) => Vec::from_iter(search.predicate(subject).transpose()),
            };
            found.into_iter().map(move |found| found.map_err(|Undecided| about))
        })
        .collect();
    found.into_iter().partition_result()
}

/// Whether the other version's result agrees in being a refusal, where no shared output says so.
pub fn same_status(actions: [&Action; 2]) -> Option<Term> {
    let is_private = |action: &Action| {
        let mut own = action.outputs.iter().filter(|slot| slot.partner.is_none());
        own.any(|slot| action.refused.has_free(slot.local.name))
    };
    (actions.iter().any(|action| is_private(action)))
        .then(|| Term::op(Op::Iff, actions.map(|action| action.refused.clone())))
}

/// The state after and the outputs.
pub fn results(aligned: &Aligned, side: Side, action: &Action) -> Vec<Variable> {
    aligned.after(side).iter().chain(&action.outputs).flat_map(Slot::variables).collect()
}

/// One solution, or `None` if there is none.
pub fn solution(
    aligned: &Aligned,
    unknowns: &[Variable],
    terms: &[Term],
    counting: &[Term],
) -> Result<Option<Binding>, Undecided> {
    let query = Query { budget: BUDGET, ..Query::new(unknowns.to_vec(), terms.to_vec()) };
    let mut answer = decide(&aligned.world, query);
    let is_settled = answer.is_refutation() && !aligned.is_cramped(counting, answer.completeness);
    answer.solutions.pop().map(Some).or(is_settled.then_some(None)).ok_or(Undecided)
}

struct Search<'a> {
    aligned: &'a Aligned,
    side: Side,
    about: About,
}

type Found = Result<Option<Difference>, Undecided>;

impl Search<'_> {
    /// `counting` are the terms whose limits on sizes could hide a solution.
    fn ask(&self, unknowns: &[Variable], terms: Vec<Term>, counting: &[Term]) -> Found {
        let unknowns = unknowns.iter().unique().cloned().collect_vec();
        Ok(solution(self.aligned, &unknowns, &terms, counting)?.map(|values| Difference {
            side: self.side,
            about: self.about,
            unknowns,
            terms,
            values,
            is_beyond_bounds: false,
            reach: Reach::Unknown,
            run: Run::Unknown,
        }))
    }

    fn predicate(&self, subject: Subject) -> Found {
        let Self { aligned, side, .. } = *self;
        let other = side.other();
        let valid = |side| aligned.state_schema(side).terms().collect_vec();
        let terms = |side| match subject {
            Subject::State => valid(side),
            Subject::Init => aligned.init(side).terms().collect(),
            Subject::Invariant => aligned.terms(side, &aligned.machine(side).invariant),
            Subject::Always => aligned.terms(side, &aligned.machine(side).always),
        };
        let mut unknowns = [aligned.variables(side), aligned.variables(other)].concat();
        let mut hidden = aligned.hidden(other).map(|slot| slot.local.clone()).collect_vec();
        let mut given = Vec::new();
        match subject {
            Subject::State => given.extend(aligned.state[other].iter().filter_map(Slot::link)),
            Subject::Init => hidden = without(aligned.variables(other), &aligned.variables(side)),
            Subject::Invariant | Subject::Always => {
                hidden.clear();
                given = [valid(side), valid(other)].concat();
            }
        }
        if subject == Subject::Always {
            let names: FxHashSet<Name> = unknowns.iter().map(|it| it.name).collect();
            let prime = |name: Name| names.contains(&name).then(|| name.primed());
            given.extend(given.iter().map(|term| term.rename(&prime)).collect_vec());
            unknowns.extend(unknowns.iter().map(Variable::primed).collect_vec());
        }
        let own = [given, terms(side)].concat();
        let theirs = without(terms(other), &own);
        if theirs.is_empty() {
            return Ok(None);
        }
        let terms = [total(own), vec![for_some(&hidden, &theirs).negated()]].concat();
        self.ask(&without(unknowns, &hidden), terms, &theirs)
    }

    fn steps(&self, actions: &[Option<Action>; 2]) -> Vec<Result<Difference, Undecided>> {
        let Some(action) = &actions[self.side] else { return Vec::new() };
        let other = actions[self.side.other()].as_ref();
        let terms = |case: &Schema| case.terms().collect_vec();
        let alike = other.filter(|other| same_status([action, other]).is_none());
        let shared: FxHashSet<_> =
            alike.iter().flat_map(|it| &it.widened.cases).map(terms).collect();
        let cases = action.widened.cases.iter().filter(|case| !shared.contains(&terms(case)));
        cases
            .flat_map(|case| self.case(action, case, other))
            .filter_map(Result::transpose)
            .collect()
    }

    /// Splits what differs by how the other version answers, so that each kind gets an example.
    fn case(&self, action: &Action, case: &Schema, other: Option<&Action>) -> Vec<Found> {
        let Self { aligned, side, .. } = *self;
        let mut unknowns = [case.variables.clone(), aligned.variables(side.other())].concat();
        let mut own = case.terms().chain(aligned.state_schema(side.other()).terms()).collect_vec();
        let Some(other) = other else {
            return vec![self.ask(&unknowns, total(own), &[])];
        };
        unknowns.extend(other.operation.inputs.iter().cloned());
        own.extend(private_inputs(other));

        let status = same_status([action, other]);
        let lacking = |case: &Schema| without(case.terms().chain(status.clone()).collect(), &own);
        // Of the rows of a table, only those for the same call can answer it.
        let keys = Keys::of(case.terms());
        let rivals = other.cases_for(&keys).collect_vec();
        let lacking = rivals.iter().copied().map(lacking).collect_vec();
        if lacking.iter().any(Vec::is_empty) {
            return Vec::new();
        }
        let all_results = results(aligned, side.other(), other);
        let hidden = without(all_results.clone(), &case.variables);
        let agrees = Term::or(lacking.iter().map(|terms| for_some(&hidden, terms)));
        let written = case.conjuncts.iter().filter(|it| it.role != Role::State);
        let counting = written.map(|it| it.term.clone()).chain(lacking.concat()).collect_vec();
        let differs = [total(own), vec![agrees.negated()]].concat();
        let whole = self.ask(&unknowns, differs.clone(), &counting);
        if !matches!(whole, Ok(Some(_))) {
            return vec![whole];
        }

        let answers = |status: Term| {
            let with_status = |case: &Schema| case.terms().chain([status.clone()]).collect_vec();
            Term::or(rivals.iter().map(|case| for_some(&all_results, &with_status(case))))
        };
        let narrow = Term::and(action.narrow.iter().chain(&other.narrow).cloned());
        let ways = |term: &Term| {
            [term.clone(), term.negated()].into_iter().filter(|way| *way != Term::bool(false))
        };
        let accepts = answers(other.refused.negated());
        let mut responses = vec![accepts.clone()];
        let refuses = if other.refused == Term::bool(false) {
            other.refused.clone()
        } else {
            answers(other.refused.clone())
        };
        responses.extend(ways(&refuses).map(|way| Term::and([accepts.negated(), way])));
        let mut parts = Vec::new();
        for (range, status, response) in
            itertools::iproduct!(ways(&narrow), ways(&action.refused), responses)
        {
            let is_beyond_bounds = range != narrow;
            let part =
                self.ask(&unknowns, [differs.clone(), vec![range, status, response]].concat(), &[]);
            parts.push(part.map(|part| part.map(|part| Difference { is_beyond_bounds, ..part })));
        }
        // Where a part is too hard, the whole stands in for it.
        let is_covered =
            parts.iter().all(Result::is_ok) && parts.iter().any(|it| matches!(it, Ok(Some(_))));
        parts.retain(Result::is_ok);
        parts.extend((!is_covered).then_some(whole));
        parts
    }
}

/// What ties an operation's inputs to a call of the other version: units, and the declarations of
/// those that the other does not have.
fn private_inputs(action: &Action) -> Vec<Term> {
    let private = action.inputs.iter().filter(|slot| slot.partner.is_none()).collect_vec();
    let conjuncts = action.widened.cases.iter().take(1).flat_map(|case| &case.conjuncts);
    let declarations = conjuncts.map(|it| &it.term).filter(|term| {
        let is_private = |member: &Term| private.iter().any(|slot| slot.local.term() == *member);
        term.as_binary(Op::In)
            .is_some_and(|(member, set)| is_private(member) && set.free_names().is_empty())
            && action.widened.cases.iter().all(|case| case.terms().contains(*term))
    });
    declarations.cloned().chain(action.inputs.iter().filter_map(Slot::link)).collect()
}

pub fn without<T: Eq + Hash>(mut items: Vec<T>, unwanted: &[T]) -> Vec<T> {
    let unwanted: FxHashSet<&T> = unwanted.iter().collect();
    items.retain(|item| !unwanted.contains(item));
    items
}
