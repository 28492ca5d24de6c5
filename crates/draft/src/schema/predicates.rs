//! The lines of one case, in order: guard, effects, constraints, frames and outcome.

use std::sync::Arc;

use gherkinz_bind::{DeclarationKind, Heading, Signature};
use gherkinz_diagnostic::Span;
use gherkinz_z::{Name, Term};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::body::{self, Assignment};
use super::frame::Silence;
use super::{Basis, Builder, Notes, definedness, distinct};
use crate::alike::Alike;
use crate::behaviour::Behaviour;
use crate::case::{self, Case};
use crate::evidence::{Clause, Fact, Observation};
use crate::{context, place};

/// The case being written.
pub struct Subject<'a, 's> {
    pub builder: &'a Builder<'a>,
    /// Its own, so that cases can be written side by side.
    pub notes: Notes,
    pub name: Name,
    pub case: &'a Case,
    pub behaviour: &'a Behaviour,
    pub members: &'a [&'a Observation<'s>],
    pub signature: &'a Signature,
    /// All the behaviours of the operation.
    pub behaviours: &'a [Behaviour],
}

/// A line, before it has an origin.
pub struct Predicate {
    pub term: Term,
    pub basis: Basis,
    pub steps: Vec<Span>,
    /// The scenarios behind it, if not all of the case's.
    pub speakers: Option<Arc<[Arc<Heading>]>>,
}

impl Predicate {
    pub fn new(term: Term, basis: Basis, steps: impl IntoIterator<Item = Span>) -> Self {
        Predicate {
            term,
            basis,
            steps: steps.into_iter().sorted().dedup().collect(),
            speakers: None,
        }
    }
}

impl Subject<'_, '_> {
    /// Also says whether the case changes the state.
    pub(super) fn predicates(&mut self) -> (Vec<Predicate>, bool) {
        let Subject { behaviour, members, signature, .. } = *self;
        let mut predicates = self.declared_for_parameters(signature);
        predicates.extend(self.case.guard.iter().map(|clause| self.condition(clause)));
        let mut settled: FxHashSet<Name> =
            behaviour.tabled.iter().filter_map(place::root).collect();
        for assignment in body::assignments(&behaviour.effects) {
            settled.insert(assignment.variable);
            predicates.push(self.assignment(assignment));
        }
        predicates.extend(body::examples(behaviour, members).map(|table| self.examples(table)));
        let constraints = body::constraints(behaviour, members);
        predicates.extend(
            constraints
                .iter()
                .map(|clause| Predicate::new(clause.term.clone(), Basis::Stated, clause.span)),
        );
        let mut predicates = self.with_definedness(predicates);

        let model = self.builder.setting.model;
        let constrained = constraints
            .iter()
            .flat_map(|clause| clause.term.free_names())
            .filter_map(Name::unprimed)
            .collect_vec();
        let changes_state = !constrained.is_empty() || settled.iter().any(|name| !name.is_output());
        let state = &self.builder.frames;
        let outputs = signature
            .outputs
            .iter()
            .filter_map(|noun| Silence::of(noun, self.builder.setting))
            .collect_vec();
        let silent = state
            .iter()
            .filter(|_| changes_state)
            .chain(&outputs)
            .filter(|silence| !settled.contains(&silence.name));
        predicates.extend(silent.filter_map(|silence| self.frame(silence, &constraints)));
        if let Some(outcome) = model.outcome.as_ref().filter(|_| signature.refusable) {
            let term = Term::equal(
                outcome.variable.term(),
                behaviour.refusal.clone().unwrap_or_else(|| outcome.success.clone()),
            );
            let steps = members
                .iter()
                .filter(|member| member.refusal.is_some())
                .flat_map(|member| &member.call.expected);
            let steps = steps
                .filter(|step| step.term.mentions(&|name| name == outcome.variable.name))
                .map(|step| step.span);
            predicates.push(Predicate::new(
                term,
                if behaviour.refusal.is_some() { Basis::Stated } else { Basis::Frame },
                steps,
            ));
        }
        (predicates, changes_state)
    }

    /// What `@types` says of the operation's inputs and outputs, beyond their sets.
    fn declared_for_parameters(&self, signature: &Signature) -> Vec<Predicate> {
        let has = |name: Name| {
            signature.inputs.iter().chain(&signature.outputs).any(|noun| noun.variable.name == name)
        };
        let declared =
            self.builder.setting.declared(DeclarationKind::Types).filter(|declaration| {
                let term = &declaration.condition.term;
                term.mentions(&has)
                    && !term.mentions(&|name| place::is_parameter(name) && !has(name))
            });
        declared
            .map(|declaration| Predicate {
                speakers: Some(distinct([&declaration.heading])),
                ..Predicate::new(
                    declaration.condition.term.clone(),
                    Basis::Stated,
                    [declaration.condition.span],
                )
            })
            .collect()
    }

    fn condition(&mut self, clause: &Clause) -> Predicate {
        let first = self.members[0];
        let basis = if !clause.inferred {
            Basis::Stated
        } else if self.case.exact && context::is_rule(&clause.term) {
            let text = format!(
                "no rule was found for when {} applies, so it applies only at its examples",
                self.name
            );
            Basis::Assumed(self.notes.doubt(
                text,
                first.span(),
                "state the condition in a step, such as `the amount is at most 100`",
            ))
        } else {
            self.assume_guard(&clause.term, "")
        };
        let names = clause.term.free_names();
        let is_read =
            |fact: &&Fact| place::root(&fact.place).is_some_and(|root| names.contains(&root));
        let facts = self
            .members
            .iter()
            .flat_map(|member| member.before.facts().filter(is_read).map(|fact| fact.span));
        Predicate::new(clause.term.clone(), basis, clause.span.into_iter().chain(facts))
    }

    fn assume_guard(&mut self, guard: &Term, reason: &str) -> Basis {
        let operation = Some(self.signature.name);
        let keyword = if guard.mentions(&Name::is_input) { "When" } else { "Given" };
        let text = format!(
            "{} applies only when {}{reason}.",
            self.name,
            self.builder.worded(guard, operation)
        );
        Basis::Assumed(self.notes.assume(
            text,
            self.builder.step(keyword, guard, operation),
            Some(self.members[0].call.span),
        ))
    }

    fn assignment(&mut self, assignment: Assignment<'_>) -> Predicate {
        let speaks = |member: &&&Observation<'_>| {
            assignment.effects.iter().any(|effect| member.targets().contains(&effect.target))
        };
        let speakers = self.members.iter().filter(speaks).collect_vec();
        let steps =
            speakers.iter().cartesian_product(&assignment.effects).flat_map(|(member, effect)| {
                member
                    .change(&effect.target)
                    .map(|change| change.span)
                    .into_iter()
                    .chain(member.result(&effect.target).map(|seen| seen.span))
            });
        let mut predicate = Predicate::new(assignment.term.clone(), Basis::Stated, steps);
        let guessed = assignment.effects.iter().filter(|effect| effect.inferred);
        let guessed = guessed.map(|effect| effect.predicate()).collect_vec();
        if !guessed.is_empty() {
            let operation = Some(self.signature.name);
            let text = format!(
                "In {}, {}.",
                self.name,
                guessed.iter().map(|part| self.builder.worded(part, operation)).join(", and ")
            );
            let confirmation =
                guessed.iter().map(|part| self.builder.step("Then", part, operation)).join("\n");
            predicate.basis = Basis::Assumed(self.notes.assume(
                text,
                confirmation,
                predicate.steps.first().copied(),
            ));
        }
        if (1..self.members.len()).contains(&speakers.len()) {
            predicate.speakers = Some(distinct(speakers.iter().map(|member| member.heading)));
        }
        predicate
    }

    fn examples(&mut self, table: Term) -> Predicate {
        let phrases = self
            .behaviour
            .tabled
            .iter()
            .map(|target| self.builder.setting.phrase(target))
            .distinct()
            .join(" and the ");
        let text = format!(
            "no rule was found for the {phrases} in {}, so it does only what its examples show",
            self.name
        );
        let hint = "state the rule in a `Then` step, such as `the total should be the price times the quantity`";
        let basis = Basis::Assumed(self.notes.doubt(text, self.members[0].span(), hint));
        Predicate::new(table, basis, self.members.iter().map(|member| member.span()))
    }

    fn with_definedness(&mut self, predicates: Vec<Predicate>) -> Vec<Predicate> {
        let mut guarded: Vec<Predicate> = Vec::new();
        let is_new = |guarded: &[Predicate], term: &Term| {
            !guarded
                .iter()
                .any(|earlier| earlier.term == *term || case::implies(&earlier.term, term))
        };
        for predicate in predicates {
            let inferred = matches!(predicate.basis, Basis::Assumed(_));
            for term in definedness::guards(&predicate.term, inferred, self.builder.setting) {
                if is_new(&guarded, &term) {
                    let basis = if inferred {
                        self.assume_guard(&term, ", as it has no result otherwise")
                    } else {
                        Basis::Stated
                    };
                    guarded.push(Predicate {
                        term,
                        basis,
                        steps: predicate.steps.clone(),
                        speakers: predicate.speakers.clone(),
                    });
                }
            }
            if !guarded.iter().any(|earlier| earlier.term == predicate.term) {
                guarded.push(predicate);
            }
        }
        guarded
    }
}
