//! Shows states, calls, and what stops a move.

use gherkinz_analysis::animate::{self, Direction, Made, Move, faults};
use gherkinz_analysis::find::{Found, Request, conflicts};
use gherkinz_diagnostic::{Diagnostic, Severity, Span};
use gherkinz_engine::{Binding, EvalError, Fault, Trace, Transition};
use gherkinz_z::{Name, Operation, Term, Variable};
use itertools::Itertools;

use super::command::COMMANDS;
use super::shell::Shell;
use crate::commands::find::{Search, none, solution::Solution};
use crate::notation::plain;
use crate::report::{Block, Finding, Place, text};
use crate::terminal;

impl<'a> Shell<'a> {
    pub fn show(&self, blocks: impl IntoIterator<Item = Block>) -> anyhow::Result<()> {
        let blocks = blocks.into_iter().map(|block| text::block(&block) + "\n\n");
        terminal::print_styled(&blocks.collect::<String>())
    }

    pub fn show_help(&self) -> anyhow::Result<()> {
        let rows = COMMANDS.map(|(_, usage, effect)| [usage.to_owned(), effect.to_owned()]);
        self.show([
            Block::table(["Command", "Effect"], rows),
            Block::paragraph(
                "VALUES are inputs in order (`5`), named values (`amount=5`), or `where` and a \
                 predicate in Z or English. A number alone makes the call listed under it.",
            ),
        ])
    }

    pub fn show_move(&mut self, made: &Made) -> anyhow::Result<()> {
        let calls = made.solution.steps.iter().map(|call| self.call_with_result(call));
        let more = made.has_more.then(|| "There are other solutions; `next` takes one.".to_owned());
        self.show(calls.chain(more).map(Block::paragraph))?;
        self.show_state()
    }

    /// The calls of the walk, from the one at `first`.
    pub fn show_calls(&self, first: usize) -> anyhow::Result<()> {
        let calls = self.session.walk().map_or(&[][..], |walk| &walk.steps[first..]);
        let lines = calls.iter().map(|call| self.call_with_result(call)).collect_vec();
        self.show(Block::list(lines))
    }

    /// The state, what it breaks, and a call of each enabled operation.
    pub fn show_state(&mut self) -> anyhow::Result<()> {
        let Some(walk) = self.session.walk() else { return Ok(()) };
        let mut blocks = vec![self.state_table(walk)];
        for fault in faults(self.session.machine, self.session.world, walk) {
            let schema = plain(fault.conjunct.schema);
            let term = fault.conjunct.term.shown();
            let severity = weight(&fault);
            let message = match fault.undefined {
                Some(error) => format!("in {schema}, {error}"),
                None => format!("{schema} is broken: {term}"),
            };
            let diagnostic =
                Diagnostic::new(severity, message).at(self.loaded.place(fault.conjunct), "");
            blocks.push(Block::Finding(self.loaded.finding(diagnostic)));
            self.status = self.status.worst(severity.into());
        }
        self.show(blocks)?;
        self.show_operations()
    }

    /// `format` is `z` or `mermaid`.
    pub fn show_state_as(&self, format: &str) -> anyhow::Result<()> {
        let (machine, world) = (self.session.machine, self.session.world);
        let request = Request::default();
        let search = Search {
            loaded: &self.loaded,
            wording: &self.wording,
            machine,
            world,
            request,
            individuals: &[],
        };
        let start = self.session.state().cloned().unwrap_or_default();
        let json = Solution { search: &search, trace: &Trace { start, steps: Vec::new() } }.json();
        terminal::print(&format!("{}\n", if format == "z" { json.z + "\n" } else { json.mermaid }))
    }

    pub fn show_offers(&mut self, offers: Vec<Transition>) -> anyhow::Result<()> {
        let has_cases = offers.iter().any(|offer| offer.case != offer.operation);
        let columns = 2 + usize::from(has_cases);
        let row = |(offer, number): (&Transition, usize)| {
            [number.to_string(), self.call_text(offer), plain(offer.case)][..columns].to_vec()
        };
        let header = ["#", "Call", "Case"].map(String::from)[..columns].to_vec();
        let rows = offers.iter().zip(1..).map(row).collect_vec();
        self.offers = offers;
        self.show((!rows.is_empty()).then_some(Block::Table { header, rows }))
    }

    /// For each case, what stops it or a call that it allows.
    pub fn why(&self, step: &Move<'a>) -> anyhow::Result<()> {
        let found = self.session.try_out(step, 1);
        let calls = found.solutions.iter().flat_map(|solution| &solution.steps);
        let allowed = calls.map(|call| format!("This is enabled: {}", self.call_with_result(call)));
        let diagnostics = match found.solutions[..] {
            [] => self.obstacles(step, &found, None),
            _ => self.conflicts(step),
        };
        let reasons = diagnostics.into_iter().flat_map(|diagnostic| {
            let Finding { message, places, hints, .. } = self.loaded.finding(diagnostic);
            let cited = |place: &Place| {
                format!("{} ({}:{})", place.label, place.file(), place.position().0)
            };
            let details = places.iter().map(cited).chain(hints).collect_vec();
            [Block::paragraph(message)].into_iter().chain(Block::list(details))
        });
        self.show(allowed.map(Block::paragraph).chain(reasons))
    }

    /// Why a move has no solution.
    pub fn obstacles(&self, step: &Move<'a>, found: &Found, at: Option<Span>) -> Vec<Diagnostic> {
        if !found.is_unsatisfiable() {
            let message = "the search ran out of budget before it found such a move";
            let hint = "give more of the values, or use smaller sets";
            return vec![Diagnostic::new(Severity::Undecided, message).at(at, "").hint(hint)];
        }
        let such = if step.constraints.is_empty() { "" } else { "such " };
        let message = match step.direction {
            Direction::Init => format!("there is no {such}initial state"),
            Direction::Jump => format!("there is no {such}valid state"),
            Direction::Forward(own) => format!("no {such}call of {} is enabled", plain(own.name)),
            Direction::Backward(own) => format!("no {such}call of {} leads here", plain(own.name)),
            Direction::Undirected(own) => format!("there is no {such}call of {}", plain(own.name)),
        };
        let undefined = found
            .undefined
            .iter()
            .map(|(error, _)| Diagnostic::new(severity(error), error.to_string()));
        let summary = Diagnostic::finding(message).at(at, "");
        [summary].into_iter().chain(undefined).chain(self.conflicts(step)).collect()
    }

    /// `name = value` for each variable of a predicate that has one.
    pub fn values_in(
        &self,
        predicate: &Term,
        values: &Binding,
        operation: Option<&Operation>,
    ) -> String {
        let state = &self.session.machine.state.variables;
        let cases = operation.and_then(|operation| operation.cases.first());
        let mentioned = predicate.free_names();
        let variables = cases.map_or(state, |case| &case.variables).iter();
        let variables = variables.filter(|variable| mentioned.contains(&variable.name));
        let operation = operation.map(|operation| operation.name);
        let shown = |variable: &Variable| {
            Some(format!("{} = {}", plain(variable.name), self.value(variable, values, operation)?))
        };
        variables.filter_map(shown).join(", ")
    }

    fn conflicts(&self, step: &Move<'a>) -> Vec<Diagnostic> {
        let request = self.session.request(step, 1);
        let conflicts = conflicts(self.session.machine, self.session.world, &request);
        let explained = conflicts.iter().map(|conflict| {
            let own = conflict.conjuncts.iter().map(|conjunct| conjunct.term.clone());
            let all = Term::and(own.chain(conflict.constraints.iter().cloned()));
            let known = self.values_in(&all, &request.known, request.operation);
            let asked = conflict.constraints.iter().map(|term| term.shown());
            let facts = asked.chain([known]).filter(|fact| !fact.is_empty()).join(", ");
            let diagnostic = none::conflict(&self.loaded, conflict);
            if facts.is_empty() { diagnostic } else { diagnostic.hint(format!("here {facts}")) }
        });
        explained.collect()
    }

    fn show_operations(&mut self) -> anyhow::Result<()> {
        let (mut offers, mut disabled, mut undecided) = (Vec::new(), Vec::new(), Vec::new());
        for operation in &self.session.machine.operations {
            let step = Move { direction: Direction::Forward(operation), constraints: Vec::new() };
            let mut found = self.session.try_out(&step, 1);
            let others = if found.is_unsatisfiable() { &mut disabled } else { &mut undecided };
            match found.solutions.pop() {
                Some(solution) => offers.extend(solution.steps),
                None => others.push(plain(operation.name)),
            }
        }
        let is_deadlock = offers.is_empty() && undecided.is_empty();
        self.show_offers(offers)?;
        let lists = [("Disabled", disabled), ("Undecided", undecided)].into_iter();
        let lists = lists.filter(|(_, names)| !names.is_empty());
        let lines = lists.map(|(title, names)| format!("{title}: {}", names.join(", ")));
        let deadlock = is_deadlock.then(|| "Deadlock: no operation is enabled.".to_owned());
        self.show(lines.chain(deadlock).map(Block::paragraph))
    }

    /// With a column for what the last call changed, if it changed anything.
    fn state_table(&self, walk: &Trace) -> Block {
        let now = walk.last_state();
        let before = previous_state(walk);
        let columns = 2 + usize::from(before != now);
        let row = |variable: &Variable| {
            let [new, old] =
                [now, before].map(|state| self.value(variable, state, None).unwrap_or_default());
            let old = if old == new { String::new() } else { old };
            [plain(variable.name), new, old][..columns].to_vec()
        };
        Block::Table {
            header: ["Variable", "Value", "Was"].map(String::from)[..columns].to_vec(),
            rows: self.session.machine.state.variables.iter().map(row).collect(),
        }
    }

    fn call_with_result(&self, call: &Transition) -> String {
        let operation = self.session.machine.operation(call.operation);
        let outputs = operation.iter().flat_map(|operation| &operation.outputs);
        let outputs = self.assignments(outputs, &call.outputs, call.operation);
        let gives = if outputs.is_empty() { "" } else { " gives" };
        let case = if call.case == call.operation {
            String::new()
        } else {
            format!(" ({})", plain(call.case))
        };
        format!("{}{gives}{outputs}{case}", self.call_text(call))
    }

    /// A call as it is typed.
    fn call_text(&self, call: &Transition) -> String {
        let operation = self.session.machine.operation(call.operation);
        let inputs = operation.iter().flat_map(|operation| &operation.inputs);
        plain(call.operation) + &self.assignments(inputs, &call.inputs, call.operation)
    }

    fn assignments<'v>(
        &self,
        variables: impl Iterator<Item = &'v Variable>,
        values: &Binding,
        operation: Name,
    ) -> String {
        let assignment = |variable: &Variable| {
            let value = self.value(variable, values, Some(operation))?;
            let is_one_word = !value.contains(' ') || value.starts_with(['{', '(', '⟨']);
            let value = if is_one_word { value } else { format!("\"{value}\"") };
            Some(format!(" {}={value}", plain(variable.name).trim_end_matches(['?', '!'])))
        };
        variables.filter_map(assignment).collect()
    }

    fn value(
        &self,
        variable: &Variable,
        values: &Binding,
        operation: Option<Name>,
    ) -> Option<String> {
        Some(self.wording.value(
            variable,
            values.get(variable.name)?,
            operation,
            self.session.world,
        ))
    }
}

/// The state before the last call, or the start if there is no call.
pub fn previous_state(walk: &Trace) -> &Binding {
    walk.steps.iter().rev().nth(1).map_or(&walk.start, |call| &call.after)
}

pub fn weight(fault: &animate::Fault<'_>) -> Severity {
    fault.undefined.as_ref().map_or(Severity::Finding, severity)
}

/// A term with no value is wrong. One that is only too large to work out leaves the question open.
pub fn severity(error: &EvalError) -> Severity {
    match error.fault {
        Fault::Undefined => Severity::Finding,
        Fault::Overflow | Fault::TooLarge | Fault::Unbound => Severity::Undecided,
    }
}
