//! One scenario's claims as a script.

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_engine::replay::{Call, Condition, Script, Stance};
use gherkinz_z::{Kind, Name, Notation, Op, Term, Type, print_term};

use super::background;
use super::claim::{Expr, Node, Time};
use super::lower::{Lowered, Lowerer};
use super::plot::{Claim, Turn};
use crate::Assumption;

/// What one scenario comes to.
#[derive(Default)]
pub struct Told {
    pub script: Script,
    pub from_background: usize,
    pub errors: Vec<(usize, Diagnostic)>,
    pub assumptions: Vec<Assumption>,
    /// How each line was read, if that is asked for.
    pub readings: Vec<(usize, String)>,
}

pub struct Teller<'a> {
    pub lowerer: Lowerer<'a>,
    pub told: Told,
    pub wants_readings: bool,
}

impl Teller<'_> {
    pub fn tell(mut self) -> Told {
        let plot = self.lowerer.plot;
        let mut given = Vec::new();
        for claim in &plot.given {
            let (layer, conditions) = (plot.story.layer(claim.line), self.conditions(claim));
            if layer.is_none() || self.lowerer.model.constant_set_by(claim).is_none() {
                given.extend(conditions.into_iter().map(|condition| (layer, condition)));
            }
        }
        let given = background::replace(given);
        self.told.from_background = given.iter().filter(|(layer, _)| layer.is_some()).count();
        self.told.script.given = given.into_iter().map(|(_, condition)| condition).collect();
        self.told.script.calls = plot.calls.iter().map(|turn| self.call(turn)).collect();
        self.told.script.individuals = self.lowerer.individuals;
        self.told
    }

    fn span(&self, line: usize) -> Span {
        let telling = self.lowerer.telling;
        telling.lines.get(line).map_or(telling.scenario.span, |line| line.written.span)
    }

    fn note(&mut self, line: usize, reading: impl FnOnce() -> String) {
        if self.wants_readings {
            self.told.readings.push((line, reading()));
        }
    }

    /// A line with a fault in it may not be well typed, so it is not lowered.
    fn lowered(
        &mut self,
        line: usize,
        lower: impl FnOnce(&mut Lowerer) -> Lowered<Term>,
    ) -> Option<Term> {
        if self.lowerer.plot.errors.iter().any(|(at, _)| *at == line) {
            return None;
        }
        self.lowerer.line = line;
        let term =
            lower(&mut self.lowerer).map_err(|error| self.told.errors.push((line, error))).ok()?;
        self.note(line, || print_term(&term, Notation::Unicode));
        if std::mem::take(&mut self.lowerer.has_rounded) {
            let step = &self.lowerer.telling.lines[line].step;
            self.told.assumptions.push(Assumption {
                text: format!("`{}` rounds down", step.text),
                confirmation: format!("{:?} {} rounded down", step.keyword, step.text),
                span: Some(self.span(line)),
            });
        }
        Some(term)
    }

    pub fn conditions(&mut self, claim: &Claim) -> Vec<Condition> {
        let Some(term) = self.lowered(claim.line, |lowerer| lowerer.term(&claim.expr)) else {
            return Vec::new();
        };
        let span = self.span(claim.line);
        let stance = stance(&claim.expr, &term);
        term.conjuncts().into_iter().map(|term| Condition { term, span, stance }).collect()
    }

    fn call(&mut self, turn: &Turn) -> Call {
        let model = self.lowerer.model;
        let operation = &model.variables.operations[turn.operation];
        self.lowerer.operation = Some(turn.operation);
        self.lowerer.changes.clear();
        let span = self.span(turn.line);
        if turn.action.is_some() {
            self.note(turn.line, || format!("call {}", operation.name));
        }
        for line in &turn.preparations {
            self.note(*line, || format!("call {} next", operation.name));
        }
        if let Some(line) = turn.otherwise {
            self.note(line, || format!("no other case of {} applies", operation.name));
        }
        let mut conditions = Vec::new();
        for (argument, input) in
            turn.arguments().iter().filter_map(|a| Some((a, &operation.inputs[a.input?])))
        {
            let term = self.lowered(argument.line, |lowerer| {
                let (input, value) = (model.variable(input).term(), lowerer.term(&argument.value)?);
                if input.ty() != value.ty() {
                    return Err(lowerer.error(
                        &argument.value,
                        format!(
                            "this is of another type than in the other calls of `{}`",
                            operation.name
                        ),
                    ));
                }
                Ok(Term::op(argument.relation, [input, value]))
            });
            let is_example = argument.relation == Op::Eq && argument.value.is_literal();
            let stance = if is_example { Stance::Example } else { Stance::Rule };
            conditions.extend(term.map(|term| Condition {
                term,
                span: self.span(argument.line),
                stance,
            }));
        }
        conditions.extend(turn.conditions.iter().flat_map(|claim| self.conditions(claim)));
        let mut expected = self.expected(turn);
        expected.extend(self.verdicts(turn, &expected));
        Call {
            operation: operation.name,
            span,
            conditions,
            expected,
            expects_refusal: turn.is_refused(),
            otherwise: turn.otherwise.is_some(),
        }
    }

    /// A later change to a place builds on an earlier one, and takes its position.
    fn expected(&mut self, turn: &Turn) -> Vec<Condition> {
        let mut expected: Vec<Condition> = Vec::new();
        for claim in &turn.expected {
            let conditions = self.conditions(claim);
            let change = conditions
                .first()
                .and_then(|only| only.term.as_binary(Op::Eq))
                .filter(|_| claim.expr.node == Node::Becomes);
            if let Some((after, value)) = change
                && let Ok(before) =
                    self.lowerer.term(&claim.expr.operands[0].clone().at(Time::Before))
            {
                if let Some((_, earlier)) =
                    self.lowerer.changes.iter().rfind(|(place, _)| *place == before)
                {
                    expected.retain(|condition| {
                        condition.term.as_binary(Op::Eq) != Some((after, earlier))
                    });
                }
                self.lowerer.changes.push((before, value.clone()));
            }
            expected.extend(conditions);
        }
        expected
    }

    /// The outcome, and for a refusal that the rest of the state stays.
    fn verdicts(&mut self, turn: &Turn, stated: &[Condition]) -> Vec<Condition> {
        let model = self.lowerer.model;
        let outcome = model.outcome_of(turn.operation);
        let is_stated =
            |name: Name| stated.iter().any(|one| one.term.mentions(&|free| free == name));
        let mut conditions = Vec::new();
        let has_reason = turn.verdicts.iter().any(|verdict| verdict.reason.is_some());
        for verdict in &turn.verdicts {
            let line = verdict.line.unwrap_or(usize::MAX);
            let Some(outcome) = outcome else {
                self.note(line, || {
                    if verdict.is_refusal { "refused" } else { "not refused" }.to_owned()
                });
                continue;
            };
            let term = self.lowered(line, |lowerer| {
                outcome.expectation(verdict, lowerer.plot.story.line_span(line))
            });
            if verdict.reason.is_some() || !verdict.is_refusal || !has_reason {
                conditions.extend(term.map(|term| Condition {
                    term,
                    span: self.span(line),
                    stance: Stance::Rule,
                }));
            }
        }
        conditions.dedup_by(|one, other| one.term == other.term);
        let rule = |term, line: Option<usize>| Condition {
            term,
            span: self.span(line.unwrap_or(turn.line)),
            stance: Stance::Rule,
        };
        if let Some(outcome) =
            outcome.filter(|outcome| turn.verdicts.is_empty() && !is_stated(outcome.variable.name))
        {
            conditions
                .push(rule(Term::equal(outcome.variable.term(), outcome.success.clone()), None));
        }
        if let Some(refusal) = turn.verdicts.iter().find(|verdict| verdict.is_refusal) {
            let changed: Vec<Name> = stated.iter().flat_map(|one| one.term.free_names()).collect();
            let kept = model.frames.iter().filter(|(after, _)| !changed.contains(after));
            conditions.extend(kept.map(|(_, frame)| rule(frame.clone(), refusal.line)));
        }
        conditions.shrink_to_fit();
        conditions
    }
}

fn stance(claim: &Expr, term: &Term) -> Stance {
    let is_literal = claim.as_equation().is_some_and(|(_, value)| value.is_literal());
    let Some((place, value)) = term.as_binary(Op::Eq).filter(|_| is_literal) else {
        return Stance::Rule;
    };
    let is_place = matches!(place.kind(), Kind::Var(_) | Kind::Op(Op::Apply | Op::Card, _));
    // A collection that is only taken to start empty is no condition of the case.
    let is_table =
        value.as_op().is_some_and(|(_, members)| !members.is_empty() || claim.range.is_empty());
    let is_input = place.as_var().is_some_and(Name::is_input);
    if is_place && (*value.ty() == Type::Int || is_table || is_input) {
        Stance::Example
    } else {
        Stance::Rule
    }
}
