//! One scenario's claims as a script.

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_engine::replay::{Call, Condition, Script, Stance};
use gherkinz_z::limits::MAX_EXPANDED_NESTING;
use gherkinz_z::{Kind, Name, Op, Term, Type};

use super::background;
use super::claim::{Expr, Node, Time};
use super::lower::{Lowered, Lowerer};
use super::plot::{Claim, Shared, Turn};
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
        let mut given = Vec::with_capacity(plot.given.len());
        let mut layers = Vec::new();
        for claim in &plot.given {
            let (layer, earlier) = (plot.story.layer(claim.line), given.len());
            self.state(claim, &mut given);
            if layer.is_some() && self.lowerer.model.constant_set_by(claim).is_some() {
                given.truncate(earlier);
            }
            if layer.is_some() {
                layers.resize(earlier, None);
                layers.resize(given.len(), layer);
            }
        }
        (self.told.script.given, self.told.from_background) = background::replace(given, &layers);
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
        shared: &Shared,
        lower: impl FnOnce(&mut Lowerer) -> Lowered<Term>,
    ) -> Option<Term> {
        if self.lowerer.plot.errors.iter().any(|(at, _)| *at == line) {
            return None;
        }
        (self.lowerer.line, self.lowerer.is_particular) = (line, false);
        let term = shared.get().cloned().map_or_else(|| lower(&mut self.lowerer), Ok);
        let term = term.map_err(|error| self.told.errors.push((line, error))).ok()?;
        if !self.lowerer.is_particular {
            shared.get_or_init(|| term.clone());
        }
        self.note(line, || term.shown());
        if std::mem::take(&mut self.lowerer.has_rounded) {
            let step = self.lowerer.telling.lines[line].step();
            self.told.assumptions.push(Assumption {
                text: format!("`{}` rounds down", step.text),
                confirmation: format!("{:?} {} rounded down", step.keyword, step.text),
                span: Some(self.span(line)),
            });
        }
        Some(term)
    }

    /// Adds the conditions that a claim comes to.
    fn state(&mut self, claim: &Claim, conditions: &mut Vec<Condition>) {
        let Claim { expr, line, lowered } = claim;
        if let Some(term) = self.lowered(*line, lowered, |lowerer| lowerer.term(expr)) {
            let (span, stance) = (self.span(*line), stance(expr, &term));
            let condition = |term: &Term| Condition { term: term.clone(), span, stance };
            conditions.extend(term.each_conjunct().map(condition));
        }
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
        let mut conditions = Vec::with_capacity(turn.arguments().len() + turn.conditions.len());
        for (argument, input) in
            turn.arguments().iter().filter_map(|a| Some((a, &operation.inputs[a.input?])))
        {
            let term = self.lowered(argument.line, &argument.lowered, |lowerer| {
                let (input, value) =
                    (model.term(input, Time::Before).clone(), lowerer.term(&argument.value)?);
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
        turn.conditions.iter().for_each(|claim| self.state(claim, &mut conditions));
        let mut expected = self.expected(turn);
        self.add_outcome(turn, &mut expected);
        let refusal = turn.verdicts.iter().find(|verdict| verdict.is_refusal);
        Call {
            operation: operation.name,
            span,
            conditions,
            expected,
            keeps_the_rest: refusal.map(|refusal| self.span(refusal.line.unwrap_or(turn.line))),
            expects_refusal: refusal.is_some(),
            otherwise: turn.otherwise.is_some(),
        }
    }

    /// A later change to a place builds on an earlier one, and takes its position.
    fn expected(&mut self, turn: &Turn) -> Vec<Condition> {
        let mut expected: Vec<Condition> = Vec::with_capacity(turn.expected.len() + 1);
        for claim in &turn.expected {
            let earlier = expected.len();
            self.state(claim, &mut expected);
            let change = expected.get(earlier).filter(|_| claim.expr.node == Node::Becomes);
            if let Some((after, value)) = change.and_then(|only| only.term.as_binary(Op::Eq))
                && let Ok(before) =
                    self.lowerer.term(&claim.expr.operands[0].clone().at(Time::Before))
            {
                let (after, value) = (after.clone(), value.clone());
                if value.depth() > MAX_EXPANDED_NESTING {
                    self.told.errors.push((claim.line, too_many_changes(self.span(claim.line))));
                    break;
                }
                if let Some((_, replaced)) =
                    self.lowerer.changes.iter().rfind(|(place, _)| *place == before)
                {
                    let is_replaced = |old: &mut Condition| {
                        old.term.as_binary(Op::Eq) == Some((&after, replaced))
                    };
                    expected.extract_if(..earlier, is_replaced).for_each(drop);
                }
                self.lowerer.changes.push((before, value));
            }
        }
        expected
    }

    /// Adds what the verdicts say of the outcome. With none, it is success.
    fn add_outcome(&mut self, turn: &Turn, expected: &mut Vec<Condition>) {
        let outcome = self.lowerer.model.outcome_of(turn.operation);
        let has_reason = turn.verdicts.iter().any(|verdict| verdict.reason.is_some());
        let mut last = None;
        for verdict in &turn.verdicts {
            let line = verdict.line.unwrap_or(usize::MAX);
            let Some(outcome) = outcome else {
                self.note(line, || {
                    if verdict.is_refusal { "refused" } else { "not refused" }.to_owned()
                });
                continue;
            };
            let term = self.lowered(line, &verdict.lowered, |lowerer| {
                outcome.expectation(verdict, lowerer.plot.story.line_span(line))
            });
            let is_needed = verdict.reason.is_some() || !verdict.is_refusal || !has_reason;
            if let Some(term) = term.filter(|term| is_needed && last.as_ref() != Some(term)) {
                last = Some(term.clone());
                expected.push(Condition { term, span: self.span(line), stance: Stance::Rule });
            }
        }
        if let Some(outcome) = outcome.filter(|_| turn.verdicts.is_empty())
            && !expected.iter().any(|one| one.term.mentions(&|name| name == outcome.variable.name))
        {
            let (term, span) = (outcome.succeeds.clone(), self.span(turn.line));
            expected.push(Condition { term, span, stance: Stance::Rule });
        }
    }
}

fn too_many_changes(step: Span) -> Diagnostic {
    let message = format!("the changes of this call nest more than {MAX_EXPANDED_NESTING} deep");
    Diagnostic::error(message).at(step, "").hint("state the result in fewer steps")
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
