//! Where inference had to choose: the situations in which another choice would behave differently.

mod boundary;
mod gap;
mod reach;
mod rival;

use gherkinz_bind::{Model, Signature};
use gherkinz_z::{Name, Op, Term, Type};
use itertools::Itertools;
use rayon::prelude::*;

use crate::alike::Alike;
use crate::behaviour::Behaviour;
use crate::case::Case;
use crate::evidence::Observation;
use crate::guard::Clues;
use crate::learn::{self, Learnt};
use crate::setting::Setting;
use crate::{chain, context, effect, place, schema};

const MOST_EXAMPLES_AVOIDED: usize = 32;

/// A kind of situation that the author should rule on. Its terms read the state before and the inputs.
#[derive(Debug, Clone)]
pub struct Doubt {
    pub operation: Name,
    pub kind: DoubtKind,
    /// The predicate in question, if there is one.
    pub about: Option<Term>,
    /// The declared sets of the inputs. An undeclared input may go beyond the examples.
    pub inputs: Vec<Term>,
    pub required: Vec<Term>,
    /// What would make the answer tell more, the most wanted first.
    pub preferred: Vec<Term>,
    /// The variables that the operation's scenarios give.
    pub given: Vec<Name>,
    /// The results that might be right, each as equations for what changes.
    pub answers: Vec<Vec<Term>>,
}

/// The most pressing first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DoubtKind {
    /// Another condition separates the examples as well.
    OtherGuard,
    /// The boundary lies somewhere between two examples.
    Boundary,
    /// A condition of another operation may hold here too.
    BorrowedGuard,
    /// Only the state's type prevents the call.
    OnlyType,
    /// No case applies.
    Uncovered,
    /// Two cases have a claim, and no example says which wins.
    Overlap,
    /// No example has such large values.
    Large,
    /// No example has such small values.
    Small,
    /// Another formula gives the same results. Any other answer is likely to settle that too.
    OtherEffect,
}

impl Doubt {
    /// A doubt about any call of an operation.
    pub fn new(signature: &Signature, kind: DoubtKind) -> Self {
        let declared = signature.inputs.iter().filter_map(|input| {
            Some(Term::op(Op::In, [input.variable.term(), input.set.clone()?]))
        });
        Doubt {
            operation: signature.name,
            kind,
            about: None,
            inputs: declared.collect(),
            required: Vec::new(),
            preferred: Vec::new(),
            given: Vec::new(),
            answers: Vec::new(),
        }
    }
}

/// The doubts of a model that drafts.
pub fn doubts(model: &Model) -> Vec<Doubt> {
    let Ok(setting) = Setting::new(model) else { return Vec::new() };
    let lesson = learn::learn(&setting, chain::observe(&setting).0);
    let doubts = lesson.operations.par_iter().flat_map_iter(|learnt| {
        let inquiry = Inquiry { learnt, setting: &setting, clues: &lesson.clues };
        let kinds = [
            boundary::doubts,
            rival::doubts,
            gap::borrowed,
            gap::uncovered,
            gap::overlaps,
            reach::doubts,
        ];
        kinds.into_iter().flat_map(|kind| kind(&inquiry)).collect_vec()
    });
    doubts.collect()
}

struct Inquiry<'a, 's> {
    learnt: &'a Learnt<'s>,
    setting: &'a Setting<'s>,
    clues: &'a Clues,
}

impl<'a, 's> Inquiry<'a, 's> {
    fn behaviour(&self, case: &Case) -> &'a Behaviour {
        &self.learnt.behaviours[case.behaviour]
    }

    fn members(&self, members: &[usize]) -> Vec<&'a Observation<'s>> {
        members.iter().map(|&at| &self.learnt.observations[at]).collect()
    }

    fn successes(&self) -> impl Iterator<Item = &'a Case> {
        self.learnt
            .cases
            .iter()
            .filter(|case| self.behaviour(case).refusal.is_none() && !case.exact)
    }

    /// Where a case applies, with the guards that give it a value.
    fn guard(&self, case: &Case) -> Vec<Term> {
        let effects =
            self.behaviour(case).effects.iter().flat_map(|effect| {
                schema::definedness(&effect.formula, effect.inferred, self.setting)
            });
        self.defined(context::terms(&case.guard).cloned().chain(effects))
    }

    fn defined(&self, predicates: impl IntoIterator<Item = Term>) -> Vec<Term> {
        let guarded = |predicate: Term| {
            schema::definedness(&predicate, true, self.setting).into_iter().chain([predicate])
        };
        predicates.into_iter().flat_map(guarded).distinct().collect()
    }

    fn subtractions(&self) -> impl Iterator<Item = &'a Term> {
        let formulas = self
            .successes()
            .flat_map(|case| &self.behaviour(case).effects)
            .map(|effect| &effect.formula);
        formulas
            .filter(|formula| effect::summands(formula).iter().any(|(_, negative)| *negative))
            .distinct()
    }

    /// That no success would take a number below zero.
    fn keeps_types(&self) -> impl Iterator<Item = Term> {
        self.subtractions().map(|formula| Term::op(Op::Ge, [formula.clone(), Term::int(0)]))
    }

    /// That the numbers are of the size of the examples. Rivals that agree there are not worth a
    /// question, and proving that they agree everywhere can take a solver very long.
    fn near_examples(&self, members: &[usize]) -> Vec<Term> {
        let members = self.members(members);
        let sizes = members
            .iter()
            .flat_map(|member| member.numbers.iter().filter_map(|number| member.number(number)));
        let reach = schema::round_up(sizes.map(i64::saturating_abs).max().unwrap_or(0))
            .saturating_mul(2)
            .max(100);
        let range = Term::op(Op::Upto, [Term::int(-reach), Term::int(reach)]);
        members[0]
            .numbers
            .iter()
            .map(|number| Term::op(Op::In, [number.clone(), range.clone()]))
            .collect()
    }

    fn is_shown(&self, predicates: &[Term]) -> bool {
        self.learnt
            .observations
            .iter()
            .any(|observation| context::all_hold_at(observation, predicates))
    }

    fn equations(&self, behaviour: &Behaviour) -> Vec<Term> {
        let changes =
            schema::assignments(&behaviour.effects).into_iter().map(|assignment| assignment.term);
        let refusal = self.setting.model.outcome.as_ref().zip(behaviour.refusal.clone());
        changes
            .chain(refusal.map(|(outcome, reason)| Term::equal(outcome.variable.term(), reason)))
            .collect()
    }

    fn doubt(
        &self,
        kind: DoubtKind,
        about: Option<Term>,
        required: Vec<Term>,
        preferred: Vec<Term>,
    ) -> Doubt {
        let observations =
            self.learnt.observations.iter().distinct_by(|observation| observation.heading.span);
        let places = observations
            .flat_map(|observation| {
                observation.numbers.iter().chain(context::terms(&observation.context))
            })
            .distinct()
            .collect_vec();
        // Zero and one hide the difference between adding, multiplying, counting and doing nothing.
        let positive = places
            .iter()
            .filter(|place| *place.ty() == Type::Int && place::classify(place).is_some());
        let positive = [0, 1].into_iter().cartesian_product(positive).map(|(least, number)| {
            Term::and(self.defined([Term::op(Op::Gt, [(*number).clone(), Term::int(least)])]))
        });
        let words = places
            .iter()
            .filter_map(|place| Some(place.as_binary(Op::Eq)?.0))
            .filter(|word| word.as_var().is_some())
            .distinct()
            .collect_vec();
        let apart = words.into_iter().array_combinations().filter(|[one, other]| {
            one.ty() == other.ty()
                && one.mentions(&Name::is_input) != other.mentions(&Name::is_input)
        });
        let apart = apart.map(|[one, other]| Term::op(Op::Neq, [one.clone(), other.clone()]));
        let answered = self.learnt.observations.iter().filter(|example| {
            !example.numbers.is_empty() && context::all_hold_at(example, &required)
        });
        let unanswered = answered
            .take(MOST_EXAMPLES_AVOIDED)
            .map(|example| Term::and(self.defined(example.equations())).negated())
            .collect_vec();
        let is_about_example = kind == DoubtKind::OtherEffect
            && about.as_ref().is_some_and(|about| place::valued(about).is_some());
        Doubt {
            about,
            required: self.defined(
                required.into_iter().chain(unanswered.into_iter().filter(|_| !is_about_example)),
            ),
            preferred: preferred
                .into_iter()
                .map(|wish| Term::and(self.defined([wish])))
                .chain(positive)
                .chain(apart)
                .collect(),
            given: places.iter().flat_map(|place| place.free_names()).distinct().collect(),
            answers: self
                .learnt
                .behaviours
                .iter()
                .filter(|behaviour| behaviour.tabled.is_empty())
                .map(|behaviour| self.equations(behaviour))
                .collect(),
            ..Doubt::new(self.learnt.signature, kind)
        }
    }
}
