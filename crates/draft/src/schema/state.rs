//! The paragraphs before the operations, apart from `Init`.

use std::sync::Arc;

use gherkinz_bind::{DeclarationKind, Heading, Noun};
use gherkinz_z::tree::{Declaration, Line, Paragraph};
use gherkinz_z::{Name, Op, Term, Type, quote};
use itertools::Itertools;

use super::extent::{Extents, numbers_from};
use super::{Basis, Builder, Site, capitalised, distinct};
use crate::alike::Alike;
use crate::{SectionKind, case, place};

fn between(low: Term, high: Term) -> Term {
    Term::op(Op::Upto, [low, high])
}

impl Builder<'_> {
    pub(super) fn types(&mut self) {
        let (given, free): (Vec<_>, Vec<_>) =
            self.setting.model.types.iter().partition(|ty| ty.is_given());
        let given = (!given.is_empty())
            .then(|| Paragraph::given_sets(given.iter().map(|ty| ty.name).collect()));
        let free = free.iter().map(|ty| {
            Paragraph::free_type(ty.name, ty.branches.iter().map(|branch| branch.name).collect())
        });
        self.push(SectionKind::Types, given.into_iter().chain(free).collect(), Arc::default());
    }

    pub(super) fn constants(&mut self, extents: &Extents) {
        let model = self.setting.model;
        let (mut declarations, mut lines) = (Vec::new(), Vec::new());
        for constant in &model.constants {
            let Noun { variable, set, first_mention, .. } = &constant.noun;
            let number = self.setting.constant(&constant.value).and_then(|value| value.as_int());
            let set = set
                .clone()
                .or(number.map(numbers_from))
                .unwrap_or_else(|| Term::whole(&variable.ty));
            declarations.push(Declaration::variable(variable.name, quote(&set), None));
            lines.push(self.line(
                &Site::default(),
                Term::equal(variable.term(), constant.value.clone()),
                Basis::Stated,
                vec![*first_mention],
            ));
        }
        let inputs = model.operations.iter().flat_map(|signature| {
            signature.inputs.iter().map(|input| (Some(signature.name), input))
        });
        let open = inputs.filter(|(_, input)| {
            input.variable.ty == Type::Int && input.set.as_ref().is_none_or(Term::is_endless)
        });
        for (operation, input) in open.distinct_by(|(_, input)| input.variable.name) {
            let (low, high) = extents.range(input.variable.name);
            let low = if input.set == Some(Term::op(Op::Nat1, [])) { 1 } else { low };
            let range =
                Term::op(Op::In, [input.variable.term(), between(Term::int(low), Term::int(high))]);
            let text = format!(
                "{}, which covers the examples. A model checker needs finite inputs.",
                capitalised(&self.worded(&range, operation))
            );
            let assumption = self.notes.assume(
                text,
                self.declaration_step("types", &range, operation),
                Some(input.first_mention),
            );
            let mut end = |prefix: &str, value: i64| {
                let name =
                    self.fresh(&format!("{prefix}{}", capitalised(input.variable.name.base())));
                let constant = Term::var(name, Type::Int);
                declarations.push(Declaration::variable(name, quote(&numbers_from(value)), None));
                lines.push(self.line(
                    &Site::default(),
                    Term::equal(constant.clone(), Term::int(value)),
                    Basis::Assumed(assumption),
                    vec![input.first_mention],
                ));
                constant
            };
            let range =
                between(if low < 0 { end("min", low) } else { Term::int(low) }, end("max", high));
            self.ranges.insert(input.variable.name, (range, assumption));
        }
        if !declarations.is_empty() {
            self.push(
                SectionKind::Constants,
                vec![Paragraph::axioms(declarations, lines)],
                Arc::default(),
            );
        }
    }

    /// Returns the limits for `Scope`, each with its assumption.
    pub(super) fn state_schema(&mut self, extents: &Extents) -> Vec<(Term, usize)> {
        let site = self.declared_site(self.state, DeclarationKind::Types);
        let (mut declarations, mut scope) = (Vec::new(), Vec::new());
        for noun in &self.setting.model.state {
            let (low, _) = extents.range(noun.variable.name);
            let guessed = noun.set.is_none() && noun.variable.ty == Type::Int;
            let set = noun.set.clone().unwrap_or_else(|| {
                if guessed { numbers_from(low) } else { Term::whole(&noun.variable.ty) }
            });
            let set = match noun.declared {
                None if low < 0 => place::replace(&set, &|part| {
                    (*part == numbers_from(0)).then(|| numbers_from(low))
                }),
                _ => set,
            };
            let mut basis = Basis::Stated;
            for limit in self.limits(noun, &set, extents) {
                let sign = if low < 0 { "may be negative" } else { "is never negative" };
                let kind =
                    if guessed { format!("The {} {sign}. ", noun.phrase) } else { String::new() };
                let text = format!(
                    "{kind}A model checker searches only where {}.",
                    self.worded(&limit, None)
                );
                let assumption = self.notes.assume(
                    text,
                    self.declaration_step("types", &limit, None),
                    Some(noun.first_mention),
                );
                basis = if guessed { Basis::Assumed(assumption) } else { basis };
                scope.push((limit, assumption));
            }
            declarations.push(self.declare(
                &site,
                &noun.variable,
                set,
                basis,
                noun.declared.unwrap_or(noun.first_mention),
            ));
        }
        if declarations.is_empty() {
            // Z has no schema without variables, so this one stands in, and can never change.
            declarations.push(Declaration::variable(
                self.fresh("stateless"),
                quote(&place::set_of(vec![Term::int(0)])),
                None,
            ));
        }
        let lines = self.declared_lines(DeclarationKind::Types, &site, None);
        self.push(
            SectionKind::State,
            vec![Paragraph::schema(self.state, declarations, lines)],
            site.scenarios,
        );
        scope
    }

    fn limits(&self, noun: &Noun, set: &Term, extents: &Extents) -> Vec<Term> {
        let variable = noun.variable.term();
        let (low, high) = extents.range(noun.variable.name);
        let is_capped = |quantity: &Term| {
            let mut types = self
                .setting
                .declared(DeclarationKind::Types)
                .flat_map(|declaration| declaration.condition.term.conjuncts());
            types.any(|term| {
                case::bound(&term).is_some_and(|(capped, upper, _)| upper && capped == quantity)
            })
        };
        let length = self
            .setting
            .is_sequence(&variable)
            .then(|| Term::op(Op::Card, [variable.clone()]))
            .filter(|length| !is_capped(length));
        let length = length.map(|length| {
            Term::op(Op::Le, [length, Term::int(extents.longest(noun.variable.name))])
        });
        let ty = &noun.variable.ty;
        let numbers = match (ty.element(), ty.sides()) {
            _ if !set.is_endless() || is_capped(&variable) => None,
            (None, _) => Some((Op::In, variable)),
            (Some(Type::Int), _) => Some((Op::SubsetEq, variable)),
            (_, Some((_, Type::Int))) => Some((Op::SubsetEq, Term::op(Op::Ran, [variable]))),
            _ => None,
        };
        let numbers = numbers.map(|(within, numbers)| {
            Term::op(within, [numbers, between(Term::int(low), Term::int(high))])
        });
        length.into_iter().chain(numbers).collect()
    }

    fn declared_site(&self, schema: Name, kind: DeclarationKind) -> Site {
        Site {
            schema: Some(schema),
            operation: None,
            scenarios: distinct(
                self.setting.declared(kind).map(|declaration| &declaration.heading),
            ),
        }
    }

    fn declared_lines(
        &mut self,
        kind: DeclarationKind,
        site: &Site,
        only: Option<&Heading>,
    ) -> Vec<Line> {
        let chosen = self.setting.declared(kind).filter(|declaration| {
            only.is_none_or(|heading| *declaration.heading == *heading)
                && !declaration.condition.term.mentions(&place::is_parameter)
        });
        let lines = chosen.map(|declaration| {
            let site = Site { scenarios: distinct([&declaration.heading]), ..*site };
            self.line(
                &site,
                declaration.condition.term.clone(),
                Basis::Stated,
                vec![declaration.condition.span],
            )
        });
        lines.collect()
    }

    pub(super) fn properties(&mut self) {
        let name = Name::new("Invariant");
        let site = self.declared_site(name, DeclarationKind::Invariant);
        let lines = self.declared_lines(DeclarationKind::Invariant, &site, None);
        if !lines.is_empty() {
            self.push(
                SectionKind::Properties,
                vec![Paragraph::schema(name, vec![self.include_state("", "")], lines)],
                site.scenarios,
            );
        }
        for (kind, prefix) in
            [(DeclarationKind::Always, "Always"), (DeclarationKind::Reachable, "Reachable")]
        {
            for heading in
                self.setting.declared(kind).map(|declaration| &declaration.heading).dedup()
            {
                let words = heading
                    .title
                    .split(|letter: char| !letter.is_ascii_alphanumeric())
                    .filter(|word| !word.is_empty());
                let name =
                    self.fresh(&format!("{prefix}{:.60}", words.take(6).map(capitalised).join("")));
                let site =
                    Site { schema: Some(name), operation: None, scenarios: distinct([heading]) };
                let lines = self.declared_lines(kind, &site, Some(heading));
                let paragraph = match kind {
                    DeclarationKind::Always => {
                        Paragraph::binding_set(name, vec![self.include_state("\\Delta", "")], lines)
                    }
                    _ => Paragraph::schema(name, vec![self.include_state("", "")], lines),
                };
                self.push(SectionKind::Properties, vec![paragraph], site.scenarios);
            }
        }
    }

    pub(super) fn scope(&mut self, limits: Vec<(Term, usize)>) {
        let name = Name::new("Scope");
        let site = Site { schema: Some(name), ..Site::default() };
        let lines = limits
            .into_iter()
            .map(|(limit, assumption)| {
                self.line(&site, limit, Basis::Assumed(assumption), Vec::new())
            })
            .collect_vec();
        if !lines.is_empty() {
            self.push(
                SectionKind::Scope,
                vec![Paragraph::schema(name, vec![self.include_state("", "")], lines)],
                Arc::default(),
            );
        }
    }
}
