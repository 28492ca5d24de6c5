//! Carries out commands.

use std::ops::ControlFlow;
use std::path::Path;
use std::str::FromStr;

use anyhow::ensure;
use gherkinz_analysis::animate::{Direction, MAX_RANDOM_STEPS, Move, Session, Stop, faults};
use gherkinz_analysis::find::{self, equations};
use gherkinz_bind::wording::Wording;
use gherkinz_diagnostic::{Diagnostic, Severity, Span};
use gherkinz_engine::{Trace, Transition, holds};
use gherkinz_z::{Operation, Term};
use itertools::Itertools;

use super::command::{Command, Text};
use super::terms::{Given, Reader};
use super::view::{previous_state, severity, weight};
use crate::input::{Document, Loaded};
use crate::notation::plain;
use crate::output::Target;
use crate::report::{Block, Status};
use crate::terminal;

/// How many calls each case offers.
const OFFERS_A_CASE: usize = 3;
const DEFAULT_TITLE: &str = "A walk through the model";

pub struct Shell<'a> {
    /// Each line that is typed joins its sources.
    pub loaded: Loaded,
    pub wording: Wording,
    pub session: Session<'a>,
    /// The calls last listed, which a number picks from.
    pub offers: Vec<Transition>,
    /// The worst that a walk has met in the properties.
    pub status: Status,
    individuals: Vec<(String, Term)>,
    /// The files that this session wrote, which it may write again unless they were edited.
    saved: Vec<(Target, String)>,
    in_script: bool,
}

impl<'a> Shell<'a> {
    /// Starts in an initial state, and shows it.
    pub fn open(loaded: Loaded, session: Session<'a>) -> anyhow::Result<Self> {
        let mut shell = Self {
            wording: loaded.wording_of_runs(),
            loaded,
            session,
            offers: Vec::new(),
            status: Status::Success,
            individuals: Vec::new(),
            saved: Vec::new(),
            in_script: false,
        };
        if let Err(error) = shell.make(Direction::Init, Vec::new(), None) {
            shell.status = terminal::fail(&error);
            terminal::note("Starting from another valid state instead.");
            shell.make(Direction::Jump, Vec::new(), None)?;
        }
        Ok(shell)
    }

    /// Echoes and runs each line, until one fails.
    pub fn run_script(&mut self, script: Document) -> anyhow::Result<ControlFlow<()>> {
        ensure!(!self.in_script, "a script cannot run another script");
        let file = self.loaded.parsed.sources.add(script.name, script.text);
        let text = self.loaded.sources().get(file).text.clone();
        let whole = Text { text: &text, span: Span::new(file, 0..text.len()) };
        self.in_script = true;
        let mut start = 0;
        let mut result = Ok(ControlFlow::Continue(()));
        for raw in text.split_inclusive('\n') {
            let line = whole.part(start, start + raw.len());
            start += raw.len();
            if line.is_empty() || line.text.starts_with('#') {
                continue;
            }
            let echo = self.show([Block::paragraph(format!("> {}", line.text))]);
            result = echo.and_then(|()| self.run(line));
            if !matches!(result, Ok(ControlFlow::Continue(()))) {
                break;
            }
        }
        self.in_script = false;
        result
    }

    pub fn run_typed(&mut self, text: &str) -> anyhow::Result<ControlFlow<()>> {
        let line = Text::added(&mut self.loaded, "prompt", text);
        self.run(line.after(0))
    }

    fn run(&mut self, line: Text<'_>) -> anyhow::Result<ControlFlow<()>> {
        let (first, rest) = line.split_word();
        match Command::named(first.text) {
            Some(command) => return self.command(command, line, rest),
            None if line.text.bytes().all(|byte| byte.is_ascii_digit()) => self.pick(line)?,
            None => self.call(line)?,
        }
        Ok(ControlFlow::Continue(()))
    }

    fn command(
        &mut self,
        command: Command,
        line: Text<'_>,
        rest: Text<'_>,
    ) -> anyhow::Result<ControlFlow<()>> {
        let usage = command.usage();
        let is_required = usage.split(' ').nth(1).map(|argument| !argument.starts_with('['));
        let fits = is_required.map_or(rest.is_empty(), |required| !required || !rest.is_empty());
        self.require(command, line, fits)?;
        match command {
            Command::Call => self.call(rest),
            Command::Why => {
                let (operation, given) = self.call_in(rest)?;
                self.why(&Move {
                    direction: Direction::Forward(operation),
                    constraints: given.constraints,
                })
            }
            Command::Undo => self.undo(self.count(command, line, rest)?),
            Command::Next => match self.session.take_next() {
                Some(made) => self.show_move(&made),
                None => Err(self.failure(line, "no other solution was found for the last move")),
            },
            Command::Random => self.wander(line, self.count(command, line, rest)?),
            Command::Seed => self.count(command, line, rest).map(|seed| self.session.seed(seed)),
            Command::Init | Command::Set | Command::Start => self.jump(command, line, rest),
            Command::Back | Command::Any => {
                let (operation, given) = self.call_in(rest)?;
                let direction = if command == Command::Back {
                    Direction::Backward
                } else {
                    Direction::Undirected
                };
                self.make(direction(operation), given.constraints, Some(line.span))
            }
            Command::Reach => self.reach(line, rest),
            Command::Expect => self.expect(rest),
            Command::State => match rest.text {
                "" => self.show_state(),
                "z" | "mermaid" => self.show_state_as(rest.text),
                _ => self.require(command, line, false),
            },
            Command::Walk => terminal::print(&self.scenario(DEFAULT_TITLE)),
            Command::Save => self.save(rest),
            Command::Run => return self.run_script(Document::read(Path::new(rest.unquoted()))?),
            Command::Help => self.show_help(),
            Command::Quit => return Ok(ControlFlow::Break(())),
        }
        .map(ControlFlow::Continue)
    }

    /// Makes a call, or offers some if its inputs leave a choice.
    fn call(&mut self, text: Text<'_>) -> anyhow::Result<()> {
        let (operation, given) = self.call_in(text)?;
        let is_open = operation.inputs.iter().any(|input| !given.named.contains(&input.name));
        if is_open && !given.has_predicate {
            let offers = self.session.offers(operation, &given.constraints, OFFERS_A_CASE);
            if offers.len() > 1 {
                return self.show_offers(offers);
            }
        }
        self.make(Direction::Forward(operation), given.constraints, Some(text.span))
    }

    fn pick(&mut self, number: Text<'_>) -> anyhow::Result<()> {
        let index = number.text.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let offer = index.and_then(|index| self.offers.get(index));
        let chosen =
            offer.and_then(|offer| Some((self.session.machine.operation(offer.operation)?, offer)));
        let Some((operation, offer)) = chosen else {
            let error = Diagnostic::error(format!("no call has the number {}", number.text));
            return Err(self
                .loaded
                .reject([error.at(number.span, "").hint("`state` lists the calls")]));
        };
        let inputs = equations(self.session.world, &operation.inputs, &offer.inputs).collect();
        self.make(Direction::Forward(operation), inputs, Some(number.span))
    }

    fn jump(&mut self, command: Command, line: Text<'_>, rest: Text<'_>) -> anyhow::Result<()> {
        let variables = &self.session.machine.state.variables;
        let mut constraints = self.reader(None).given(rest, variables)?.constraints;
        if let (Command::Set, Some(state)) = (command, self.session.state()) {
            let changed = Term::and(constraints.clone()).free_names();
            let kept = variables.iter().filter(|variable| !changed.contains(&variable.name));
            constraints.extend(equations(self.session.world, &kept.cloned().collect_vec(), state));
        }
        let direction = if command == Command::Init { Direction::Init } else { Direction::Jump };
        self.make(direction, constraints, Some(line.span))
    }

    fn make(
        &mut self,
        direction: Direction<'a>,
        constraints: Vec<Term>,
        at: Option<Span>,
    ) -> anyhow::Result<()> {
        let step = Move { direction, constraints };
        match self.session.make(step.clone()) {
            Ok(made) => self.show_move(&made),
            Err(found) => Err(self.loaded.reject(self.obstacles(&step, &found, at))),
        }
    }

    fn undo(&mut self, count: usize) -> anyhow::Result<()> {
        if (0..count).take_while(|_| self.session.undo()).count() < count {
            terminal::note("There is nothing more to undo.");
        }
        self.show_state()
    }

    fn wander(&mut self, line: Text<'_>, count: usize) -> anyhow::Result<()> {
        if count > MAX_RANDOM_STEPS {
            let message = format!("a random walk is limited to {MAX_RANDOM_STEPS} calls");
            return Err(self.loaded.reject([Diagnostic::error(message).at(line.span, "")]));
        }
        let before = self.session.walk().map_or(0, |walk| walk.steps.len());
        let stop = self.session.wander(count);
        self.show_calls(before)?;
        if let (Stop::Fault, Some(walk)) = (stop, self.session.walk()) {
            let faults = faults(self.session.machine, self.session.world, walk);
            let is_broken = faults.iter().any(|fault| weight(fault) == Severity::Finding);
            let property = if is_broken { "a broken" } else { "an undecided" };
            terminal::note(&format!("The walk stopped at {property} property."));
        }
        self.show_state()
    }

    fn reach(&mut self, line: Text<'_>, rest: Text<'_>) -> anyhow::Result<()> {
        let variables = &self.session.machine.state.variables;
        let constraints = self.reader(None).given(rest, variables)?.constraints;
        match self.session.reach(constraints) {
            find::Path::Found(_) => self.show_calls(0).and_then(|()| self.show_state()),
            find::Path::Unreachable => {
                Err(self.failure(line, "no walk from Init leads there, within the bounds"))
            }
            find::Path::Undecided => {
                let message = "the search reached its limit before it found a walk from Init";
                Err(self
                    .loaded
                    .reject([Diagnostic::new(Severity::Undecided, message).at(line.span, "")]))
            }
        }
    }

    /// Unprimed names mean the present state, beside the last call's inputs and outputs.
    fn expect(&mut self, text: Text<'_>) -> anyhow::Result<()> {
        let machine = self.session.machine;
        let last = self.session.walk().and_then(|walk| walk.steps.last());
        let operation = last.and_then(|call| machine.operation(call.operation));
        let mut values = self.session.state().cloned().unwrap_or_default();
        values =
            last.iter().fold(values, |state, call| state.with(&call.inputs).with(&call.outputs));
        let own = operation.iter().flat_map(|own| own.outputs.iter().chain(&own.inputs));
        let variables = machine.state.variables.iter().chain(own).cloned().collect_vec();
        let predicate = Term::and(self.reader(operation).given(text, &variables)?.constraints);
        // A sentence with `should` speaks of the state after, which is the present one.
        if predicate.mentions(&|name| name.is_primed())
            && let Some(walk) = self.session.walk()
        {
            values = values.with(previous_state(walk)).with(&walk.last_state().primed());
        }
        let failure = match holds(&predicate, self.session.world, &values) {
            Ok(true) => return Ok(()),
            Ok(false) => Diagnostic::finding("this does not hold"),
            Err(error) => Diagnostic::new(severity(&error), error.to_string()),
        };
        let actual = self.values_in(&predicate, &values, operation);
        Err(self.loaded.reject([failure.at(text.span, actual)]))
    }

    fn save(&mut self, rest: Text<'_>) -> anyhow::Result<()> {
        let (file, title) = rest.split_word();
        let target = Target::new(Path::new(file.unquoted()), self.loaded.parsed.inputs())?;
        let old = target.read()?;
        ensure!(
            !target.exists() || self.saved.iter().any(|(it, text)| *it == target && *text == old),
            "{target} already exists, so it is not overwritten; choose another name"
        );
        let title = if title.is_empty() { DEFAULT_TITLE } else { title.unquoted() };
        let text = format!("Feature: {title}\n\n{}", self.scenario(title));
        target.write(&text)?;
        terminal::note(&format!("Saved {target}."));
        self.saved.push((target, text));
        Ok(())
    }

    fn scenario(&self, title: &str) -> String {
        let steps = |walk: &Trace| self.wording.steps(walk, self.session.world);
        self.loaded.scenario(&self.session.walk().map(steps).unwrap_or_default(), title)
    }

    /// The operation that a text starts with, and the values after it.
    fn call_in(&mut self, text: Text<'_>) -> anyhow::Result<(&'a Operation, Given)> {
        let machine = self.session.machine;
        let meaning = self.loaded.own_steps().meaning_of_call(text.text, text.span);
        let step = meaning
            .as_deref()
            .map_or(text, |meaning| Text::added(&mut self.loaded, "vocabulary", meaning));
        if let Some((name, slots)) = self.wording.recognise(step.text)
            && let Some(operation) = machine.operation(name)
        {
            let pairs = slots.into_iter().filter_map(|(name, at)| {
                let input = operation.inputs.iter().find(|input| input.name == name)?;
                Some((input, step.part(at.start, at.end)))
            });
            return Ok((operation, self.reader(Some(operation)).equations(pairs.collect())?));
        }
        let (name, rest) = text.split_word();
        let found = self.loaded.operation_named(name.text).ok();
        let Some(operation) = found.and_then(|name| machine.operation(name)) else {
            let names = machine.operations.iter().map(|operation| plain(operation.name)).join(", ");
            let error =
                Diagnostic::error(format!("there is no operation or command `{}`", name.text));
            let hint = format!("the operations are {names}; `help` lists the commands");
            return Err(self.loaded.reject([error.at(name.span, "").hint(hint)]));
        };
        let variables =
            [&operation.inputs[..], &machine.both_states(), &operation.outputs].concat();
        Ok((operation, self.reader(Some(operation)).given(rest, &variables)?))
    }

    fn reader<'r>(&'r mut self, operation: Option<&'r Operation>) -> Reader<'r> {
        let Self { loaded, wording, session, individuals, .. } = self;
        Reader { loaded, wording, world: session.world, individuals, operation }
    }

    /// A command's number, which is 1 if it is left out.
    fn count<N: FromStr>(
        &self,
        command: Command,
        line: Text<'_>,
        number: Text<'_>,
    ) -> anyhow::Result<N> {
        let text = if number.is_empty() { "1" } else { number.text };
        text.parse().map_err(|_| self.misuse(command, line))
    }

    fn require(&self, command: Command, line: Text<'_>, fits: bool) -> anyhow::Result<()> {
        if fits { Ok(()) } else { Err(self.misuse(command, line)) }
    }

    fn misuse(&self, command: Command, line: Text<'_>) -> anyhow::Error {
        let error = Diagnostic::error("this is not how the command is written").at(line.span, "");
        self.loaded.reject([error.hint(format!("write `{}`", command.usage()))])
    }

    fn failure(&self, line: Text<'_>, message: &str) -> anyhow::Error {
        self.loaded.reject([Diagnostic::finding(message).at(line.span, "")])
    }
}
