//! One schema for each case of an operation, and the operation as their disjunction.

use std::sync::Arc;

use gherkinz_bind::Signature;
use gherkinz_z::tree::{Declaration, Paragraph};
use gherkinz_z::{Name, Op, Term, Type, Variable, quote};
use itertools::Itertools;

use super::extent::{Extents, numbers_from};
use super::predicates::{Predicate, Subject};
use super::{Basis, Builder, Site, capitalised, distinct};
use crate::case::{self, Case};
use crate::learn::Learnt;
use crate::{SectionKind, context, place};

/// A longer list of values gets a name, so that it is read once and the schema stays short.
const LONGEST_INLINE_LIST: usize = 8;

impl Builder<'_> {
    pub(super) fn operation(&mut self, learnt: &Learnt<'_>, extents: &Extents) {
        let signature = learnt.signature;
        let kind = SectionKind::Operation(learnt.name);
        let names = learnt.cases.iter().map(|case| self.case_name(learnt, case)).collect_vec();
        for (case, &name) in learnt.cases.iter().zip(&names) {
            let members = case.members.iter().map(|&at| &learnt.observations[at]).collect_vec();
            let site = Site {
                schema: Some(name),
                operation: Some(learnt.name),
                scenarios: distinct(members.iter().map(|member| member.heading)),
            };
            let behaviour = &learnt.behaviours[case.behaviour];
            let (predicates, changes_state) = self.predicates(&Subject {
                name,
                case,
                behaviour,
                members,
                signature,
                behaviours: &learnt.behaviours,
            });
            let (mut paragraphs, mut lines) = (Vec::new(), Vec::new());
            for Predicate { mut term, basis, steps, speakers } in predicates {
                if case.exact || !behaviour.tabled.is_empty() {
                    term = self.with_named_tables(&term, &site, basis, &mut paragraphs);
                }
                let site =
                    Site { scenarios: speakers.unwrap_or_else(|| site.scenarios.clone()), ..site };
                lines.push(self.line(&site, term, basis, steps));
            }
            let mut declarations =
                vec![self.include_state(if changes_state { "\\Delta" } else { "\\Xi" }, "")];
            declarations.extend(self.parameters(signature, &site, extents));
            paragraphs.push(Paragraph::schema(name, declarations, lines));
            self.push(kind, paragraphs, site.scenarios);
        }
        if names.len() > 1 {
            self.push(kind, vec![Paragraph::disjunction(learnt.name, names)], Arc::default());
        }
        if learnt.cut_short {
            let text = format!(
                "the search for rules of {} ran out of budget, so a simpler rule may have been missed",
                learnt.name
            );
            self.doubt(text, learnt.observations[0].span(), "state the rule in a step");
        }
        if let Some(step) =
            learnt.observations.iter().find_map(|observation| observation.bystanders.first())
        {
            let text = format!(
                "For {}, facts about individuals that the call does not name are examples, and not conditions.",
                learnt.name
            );
            self.assume(text, String::new(), Some(*step));
        }
    }

    fn case_name(&mut self, learnt: &Learnt<'_>, case: &Case) -> Name {
        if learnt.cases.len() == 1 {
            return learnt.name;
        }
        let refusal = &learnt.behaviours[case.behaviour].refusal;
        let siblings = learnt
            .cases
            .iter()
            .filter(|other| learnt.behaviours[other.behaviour].refusal == *refusal)
            .collect_vec();
        let is_own = |term: &&Term| {
            siblings.iter().filter(|sibling| context::terms(&sibling.guard).contains(term)).count()
                == 1
        };
        let telling = context::terms(&case.guard)
            .filter(|_| siblings.len() > 1)
            .filter(is_own)
            .find_map(|term| {
                let (place, [word]) = case::choice(term)? else { return None };
                let is_fact = self.setting.noun_of(place).is_some_and(|noun| noun.absent.is_some());
                let subject = place::root(place).filter(|_| is_fact).map_or("", Name::base);
                Some(format!("When{}{}", capitalised(subject), capitalised(&word.shown())))
            });
        let suffix = match (refusal.as_ref().map(|reason| capitalised(&reason.shown())), telling) {
            (None, None) if siblings.len() > 1 => format!(
                "Case{}",
                1 + siblings.iter().take_while(|sibling| sibling.members != case.members).count()
            ),
            (None, None) => "Ok".to_owned(),
            (reason, telling) => reason.into_iter().chain(telling).join(""),
        };
        let suffix: String = suffix.chars().filter(char::is_ascii_alphanumeric).take(60).collect();
        self.fresh(&format!("{}{suffix}", learnt.name))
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
