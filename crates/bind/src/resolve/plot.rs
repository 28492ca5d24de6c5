//! A scenario's claims and calls, in order.

use std::sync::OnceLock;

use gherkinz_diagnostic::{Diagnostic, Span};
use gherkinz_z::{Op, Term};
use rustc_hash::FxHashSet;

use super::claim::{Expr, Node};
use super::label::{Key, Label};
use super::story::Story;
use crate::{Assumption, DeclarationKind};

#[derive(Debug, Clone)]
pub struct Plot<'a> {
    pub story: &'a Story<'a>,
    /// What holds at the start; all the claims of a declaration.
    pub given: Vec<Claim>,
    pub calls: Vec<Turn>,
    /// The lines that were read as no more than a fact.
    pub named_facts: Vec<usize>,
    /// The line that says that something is new: `Given a new account`.
    pub fresh: Option<usize>,
    /// With the line that each is about.
    pub errors: Vec<(usize, Diagnostic)>,
    pub assumptions: Vec<Assumption>,
}

#[derive(Debug, Clone)]
pub struct Claim {
    pub expr: Expr,
    /// Its place in the story's lines.
    pub line: usize,
    pub lowered: Shared,
}

/// A term that has turned out to be the same for all the tellings of a story.
pub type Shared = OnceLock<Term>;

/// One call, with what leads up to it and what follows from it.
#[derive(Debug, Clone, Default)]
pub struct Turn {
    /// `None` where only inputs are given, so that a tag or a title must name the operation.
    pub action: Option<Action>,
    pub line: usize,
    /// The lines before it that only enter its inputs.
    pub preparations: Vec<usize>,
    /// `Given` steps that come after an earlier call.
    pub late_given: Vec<Claim>,
    pub conditions: Vec<Claim>,
    pub expected: Vec<Claim>,
    pub verdicts: Vec<Verdict>,
    /// The line of `no other scenario applies`.
    pub otherwise: Option<usize>,
    /// Its place among the operations, once they are known.
    pub operation: usize,
}

#[derive(Debug, Clone)]
pub struct Action {
    /// With any particle: `log in`.
    pub verb: Label,
    /// Whether the verb is an operation's name as it stands.
    pub is_exact: bool,
    /// What it is done to, with and by, each with its preposition.
    pub objects: Vec<(String, Label)>,
    pub arguments: Vec<Argument>,
}

#[derive(Debug, Clone)]
pub struct Argument {
    /// Its preposition; empty for an object, and [`ACTOR`] for a subject.
    pub role: String,
    pub line: usize,
    /// How the input compares with the value.
    pub relation: Op,
    pub value: Expr,
    pub is_number: bool,
    /// The noun that it is a value of: the `tier` of `switch the tier to gold`.
    pub noun: Option<Label>,
    pub placeholder: Option<Label>,
    /// The `apples` of `3 apples`.
    pub counted: Option<Label>,
    /// Its place among the operation's inputs; `None` for a word that never varies.
    pub input: Option<usize>,
    pub lowered: Shared,
}

/// The role of whoever does an action.
pub const ACTOR: &str = "actor";

/// A step that says whether the call is refused.
#[derive(Debug, Clone)]
pub struct Verdict {
    pub is_refusal: bool,
    pub reason: Option<String>,
    /// `None` if the title says it.
    pub line: Option<usize>,
    pub lowered: Shared,
}

/// Where in a scenario a claim stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Declaration(DeclarationKind),
    Given,
    When,
    Then,
}

impl Claim {
    pub fn new(expr: Expr, line: usize) -> Self {
        Self { expr, line, lowered: Shared::new() }
    }
}

impl Verdict {
    pub fn new(is_refusal: bool, reason: Option<String>, line: Option<usize>) -> Self {
        Self { is_refusal, reason, line, lowered: Shared::new() }
    }
}

impl Argument {
    pub fn new(role: &str, value: Expr, line: usize) -> Self {
        let is_number = value.as_value().is_none();
        Self {
            role: role.to_owned(),
            line,
            relation: Op::Eq,
            value,
            is_number,
            noun: None,
            placeholder: None,
            counted: None,
            input: None,
            lowered: Shared::new(),
        }
    }

    /// What its step calls it.
    pub fn names(&self) -> impl Iterator<Item = Label> {
        let kind = self.value.as_value().and_then(|value| value.kind);
        [self.noun, self.placeholder, self.counted, kind].into_iter().flatten()
    }
}

impl Turn {
    /// Whether its action or one of its conditions names a noun.
    pub fn names(&self, key: Key) -> bool {
        let objects =
            self.action.iter().flat_map(|action| &action.objects).map(|(_, object)| *object);
        let topics = self.conditions.iter().filter_map(|claim| Some(claim.expr.topic()?.label));
        let mut names =
            objects.chain(self.arguments().iter().flat_map(Argument::names)).chain(topics);
        names.any(|name| name.key == key || name.as_one().key == key)
    }

    pub fn is_refused(&self) -> bool {
        self.verdicts.iter().any(|verdict| verdict.is_refusal)
    }

    pub fn arguments(&self) -> &[Argument] {
        self.action.as_ref().map_or(&[], |action| &action.arguments)
    }

    pub fn claims(&self) -> impl Iterator<Item = (Stage, &Claim)> {
        let late = self.late_given.iter().map(|claim| (Stage::Given, claim));
        let conditions = self.conditions.iter().map(|claim| (Stage::When, claim));
        late.chain(conditions).chain(self.expected.iter().map(|claim| (Stage::Then, claim)))
    }
}

impl Plot<'_> {
    pub fn claims(&self) -> impl Iterator<Item = (Stage, &Claim)> {
        let stage = self.story.declares.map_or(Stage::Given, Stage::Declaration);
        let given = self.given.iter().map(move |claim| (stage, claim));
        given.chain(self.calls.iter().flat_map(Turn::claims))
    }

    /// Every claim and argument, with its line.
    pub fn exprs(&self) -> impl Iterator<Item = (usize, &Expr)> {
        let arguments = self.calls.iter().flat_map(|turn| {
            turn.arguments().iter().map(|argument| (argument.line, &argument.value))
        });
        self.claims().map(|(_, claim)| (claim.line, &claim.expr)).chain(arguments)
    }

    pub fn exprs_mut(&mut self) -> impl Iterator<Item = (usize, &mut Expr)> {
        fn parts(claim: &mut Claim) -> (usize, &mut Expr) {
            (claim.line, &mut claim.expr)
        }
        let calls = self.calls.iter_mut().flat_map(|turn| {
            let arguments = turn.action.iter_mut().flat_map(|action| &mut action.arguments);
            let claims =
                turn.late_given.iter_mut().chain(&mut turn.conditions).chain(&mut turn.expected);
            arguments.map(|argument| (argument.line, &mut argument.value)).chain(claims.map(parts))
        });
        self.given.iter_mut().map(parts).chain(calls)
    }

    /// Changes the labels of nouns, wherever they stand.
    pub fn relabel(&mut self, new: &dyn Fn(Label) -> Label) {
        for (_, expr) in self.exprs_mut() {
            expr.visit_mut(&mut |part| {
                if let Node::Noun(noun) = &mut part.node {
                    noun.label = new(noun.label);
                }
            });
        }
        let actions = self.calls.iter_mut().filter_map(|turn| turn.action.as_mut());
        for argument in actions.flat_map(|action| &mut action.arguments) {
            argument.noun = argument.noun.map(new);
        }
    }

    /// For each line, the operation of the call that it belongs to.
    pub fn operations_by_line(&self) -> Vec<Option<usize>> {
        let mut operations = vec![None; self.story.lines().len()];
        for turn in &self.calls {
            let claims = turn.claims().map(|(_, claim)| claim.line);
            for line in claims.chain(turn.preparations.iter().copied()).chain([turn.line]) {
                operations[line] = Some(turn.operation);
            }
        }
        operations
    }

    pub fn speaks_of_after(&self, line: usize) -> bool {
        let is_after =
            |stage| matches!(stage, Stage::Then | Stage::Declaration(DeclarationKind::Always));
        self.claims().any(|(stage, claim)| claim.line == line && is_after(stage))
    }

    /// Whether every number in which its scenarios may differ was read as a number, and no call
    /// may have to be named after its feature where they have several.
    pub fn suits_all_tellings(&self) -> bool {
        if self.story.tellings.len() == 1 {
            return true;
        }
        if self.story.features > 1 && self.calls.iter().any(|turn| turn.action.is_none()) {
            return false;
        }
        let mut read = FxHashSet::default();
        for (line, expr) in self.exprs() {
            expr.visit(&mut |part| {
                if let Node::Number(number) = &part.node {
                    read.insert((line, number.range.clone()));
                }
            });
        }
        let mut figures = self.story.first().figures.iter();
        figures.all(|figure| read.contains(&(figure.line, figure.range.clone())))
    }

    pub fn span(&self, line: usize, expr: &Expr) -> Span {
        self.story.span(line, expr.range.clone())
    }
}
