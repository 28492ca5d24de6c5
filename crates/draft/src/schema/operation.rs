//! One schema for each case of an operation, and the operation as their disjunction.

use std::sync::Arc;

use gherkinz_bind::{Heading, Signature};
use gherkinz_z::tree::{Declaration, Paragraph};
use gherkinz_z::{Name, Op, Term, Type, Variable, quote};
use itertools::Itertools;
use rayon::prelude::*;

use super::extent::{Extents, numbers_from};
use super::predicates::{Predicate, Subject};
use super::{Basis, Builder, Notes, Site, capitalised, distinct};
use crate::alike::Alike;
use crate::case::{self, Case};
use crate::learn::Learnt;
use crate::{SectionKind, context, place};

/// A longer list of values gets a name, so that it is read once and the schema stays short.
const LONGEST_INLINE_LIST: usize = 8;

/// A case whose lines have no origins yet. They count its assumptions from 0.
struct Written {
    name: Name,
    scenarios: Arc<[Arc<Heading>]>,
    predicates: Vec<Predicate>,
    changes_state: bool,
    has_tables: bool,
    notes: Notes,
}

impl Builder<'_> {
    pub(super) fn operations(&mut self, operations: &[Learnt<'_>], extents: &Extents) {
        let names = operations.iter().map(|learnt| self.case_names(learnt)).collect_vec();
        let written = operations.par_iter().zip(&names).map(|(learnt, names)| {
            let cases = learnt.cases.par_iter().zip(names);
            cases.map(|(case, &name)| self.write(learnt, case, name)).collect()
        });
        let written: Vec<Vec<Written>> = written.collect();
        for ((learnt, names), cases) in operations.iter().zip(names).zip(written) {
            cases.into_iter().for_each(|case| self.case(learnt, case, extents));
            self.operation(learnt, names);
        }
    }

    fn write(&self, learnt: &Learnt<'_>, case: &Case, name: Name) -> Written {
        let members = case.members.iter().map(|&at| &learnt.observations[at]).collect_vec();
        let behaviour = &learnt.behaviours[case.behaviour];
        let mut subject = Subject {
            builder: self,
            notes: Notes::default(),
            name,
            case,
            behaviour,
            members: &members,
            signature: learnt.signature,
            behaviours: &learnt.behaviours,
        };
        let (predicates, changes_state) = subject.predicates();
        Written {
            name,
            scenarios: distinct(members.iter().map(|member| member.heading)),
            predicates,
            changes_state,
            has_tables: case.exact || !behaviour.tabled.is_empty(),
            notes: subject.notes,
        }
    }

    fn case(&mut self, learnt: &Learnt<'_>, case: Written, extents: &Extents) {
        let site = Site {
            schema: Some(case.name),
            operation: Some(learnt.name),
            scenarios: case.scenarios,
        };
        let offset = self.notes.append(case.notes);
        let (mut paragraphs, mut lines) = (Vec::new(), Vec::with_capacity(case.predicates.len()));
        for Predicate { mut term, mut basis, steps, speakers } in case.predicates {
            if let Basis::Assumed(at) = &mut basis {
                *at += offset;
            }
            if case.has_tables {
                term = self.with_named_tables(&term, &site, basis, &mut paragraphs);
            }
            let site =
                Site { scenarios: speakers.unwrap_or_else(|| site.scenarios.clone()), ..site };
            lines.push(self.line(&site, term, basis, steps));
        }
        let mut declarations =
            vec![self.include_state(if case.changes_state { "\\Delta" } else { "\\Xi" }, "")];
        declarations.extend(self.parameters(learnt.signature, &site, extents));
        paragraphs.push(Paragraph::schema(case.name, declarations, lines));
        self.push(SectionKind::Operation(learnt.name), paragraphs, site.scenarios);
    }

    /// What follows the cases: their disjunction, and what is assumed of them all.
    fn operation(&mut self, learnt: &Learnt<'_>, names: Vec<Name>) {
        let kind = SectionKind::Operation(learnt.name);
        if names.len() > 1 {
            self.push(kind, vec![Paragraph::disjunction(learnt.name, names)], Arc::default());
        }
        if learnt.cut_short {
            let text = format!(
                "the search for rules of {} ran out of budget, so a simpler rule may have been missed",
                learnt.name
            );
            self.notes.doubt(text, learnt.observations[0].span(), "state the rule in a step");
        }
        if let Some(step) =
            learnt.observations.iter().find_map(|observation| observation.bystanders.first())
        {
            let text = format!(
                "For {}, facts about individuals that the call does not name are examples, and not conditions.",
                learnt.name
            );
            self.notes.assume(text, String::new(), Some(*step));
        }
    }

    fn case_names(&mut self, learnt: &Learnt<'_>) -> Vec<Name> {
        if learnt.cases.len() == 1 {
            return vec![learnt.name];
        }
        let refusal = |case: &Case| &learnt.behaviours[case.behaviour].refusal;
        let mut suffixes = vec![String::new(); learnt.cases.len()];
        for siblings in learnt.cases.iter().enumerate().grouped_by(|(_, case)| refusal(case)) {
            let has_siblings = siblings.len() > 1;
            let uses = siblings.iter().flat_map(|(_, case)| context::terms(&case.guard)).counts();
            for (number, &(at, case)) in (1..).zip(&siblings) {
                let mut own =
                    context::terms(&case.guard).filter(|it| has_siblings && uses[it] == 1);
                let telling = own.find_map(|term| self.occasion(term));
                let reason = refusal(case).as_ref().map(|reason| capitalised(&reason.shown()));
                suffixes[at] = match (reason, telling) {
                    (None, None) if has_siblings => format!("Case{number}"),
                    (None, None) => "Ok".to_owned(),
                    (reason, telling) => reason.into_iter().chain(telling).join(""),
                };
            }
        }
        let named = |suffix: &String| {
            let suffix: String =
                suffix.chars().filter(char::is_ascii_alphanumeric).take(60).collect();
            self.fresh(&format!("{}{suffix}", learnt.name))
        };
        suffixes.iter().map(named).collect()
    }

    /// `WhenOpen`, for a guard that asks for one word.
    fn occasion(&self, guard: &Term) -> Option<String> {
        let (place, [word]) = case::choice(guard)? else { return None };
        let is_fact = self.setting.noun_of(place).is_some_and(|noun| noun.absent.is_some());
        let subject = place::root(place).filter(|_| is_fact).map_or("", Name::base);
        Some(format!("When{}{}", capitalised(subject), capitalised(&word.shown())))
    }

    fn parameters(
        &mut self,
        signature: &Signature,
        site: &Site,
        extents: &Extents,
    ) -> Vec<Declaration> {
        let mut declarations = Vec::new();
        let lowest = signature
            .inputs
            .iter()
            .map(|input| extents.range(input.variable.name).0)
            .min()
            .unwrap_or(0);
        for noun in signature.inputs.iter().chain(&signature.outputs) {
            let variable = &noun.variable;
            let is_open_number =
                variable.ty == Type::Int && noun.set.as_ref().is_none_or(Term::is_endless);
            let (set, basis) =
                match (self.ranges.get(&variable.name).filter(|_| is_open_number), &noun.set) {
                    (Some((range, assumption)), _) => (range.clone(), Basis::Assumed(*assumption)),
                    (None, Some(set)) => (set.clone(), Basis::Stated),
                    (None, None) if is_open_number => {
                        (numbers_from(lowest.min(extents.range(variable.name).0)), Basis::Stated)
                    }
                    (None, None) => (Term::whole(&variable.ty), Basis::Stated),
                };
            declarations.push(self.declare(
                site,
                variable,
                set,
                basis,
                noun.declared.unwrap_or(noun.first_mention),
            ));
        }
        if let Some(outcome) = self.setting.model.outcome.as_ref().filter(|_| signature.refusable) {
            declarations.push(Declaration::variable(
                outcome.variable.name,
                quote(&Term::whole(&outcome.variable.ty)),
                None,
            ));
        }
        declarations
    }

    fn with_named_tables(
        &mut self,
        term: &Term,
        site: &Site,
        basis: Basis,
        paragraphs: &mut Vec<Paragraph>,
    ) -> Term {
        if let Some(named) = self.tables.get(term) {
            return named.clone();
        }
        let is_table = |rows: &[Term]| {
            rows.len() > if term.ty().sides().is_some() { 1 } else { LONGEST_INLINE_LIST }
        };
        match term.as_op() {
            Some((Op::SetOf, rows)) if is_table(rows) && place::is_literal(term) => {
                let name = self.fresh(&format!("examplesOf{}", site.schema.unwrap_or(self.state)));
                let table = Variable { name, ty: term.ty().clone() };
                let line = self.line(
                    &Site { schema: None, ..site.clone() },
                    Term::equal(table.term(), term.clone()),
                    basis,
                    Vec::new(),
                );
                paragraphs.push(Paragraph::axioms(
                    vec![Declaration::variable(name, quote(&Term::whole(term.ty())), None)],
                    vec![line],
                ));
                self.tables.insert(term.clone(), table.term());
                table.term()
            }
            _ => term.map_children(|child| self.with_named_tables(child, site, basis, paragraphs)),
        }
    }
}
