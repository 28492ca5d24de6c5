//! Scenarios with every noun resolved to a typed Z variable and every sentence to a predicate.

use std::sync::Arc;

use gherkinz_diagnostic::{Diagnostic, FileId, Span};
use gherkinz_engine::replay::{Condition, Script};
pub use gherkinz_scenario::DeclarationKind;
use gherkinz_z::{Name, Term, TypeDefinition, Variable};

use crate::Unit;
use crate::resolve::Shape;

/// All its Z names are distinct, and safe for fuzz and ProB.
#[derive(Debug, Clone, Default)]
pub struct Model {
    pub features: Vec<FeatureSummary>,
    /// Given sets, and a free type for each noun that takes words.
    pub types: Vec<TypeDefinition>,
    /// In order of first mention, like all lists here.
    pub state: Vec<Noun>,
    pub constants: Vec<Constant>,
    pub operations: Vec<Signature>,
    /// Present if any scenario has a refusal.
    pub outcome: Option<Outcome>,
    pub declarations: Vec<Declaration>,
    /// The scenarios that were read whole and make at least one call, in file order.
    pub scenarios: Vec<Scenario>,
    /// Scenarios with an error in them.
    pub left_out: Vec<Arc<Heading>>,
    /// What reading had to assume: joined nouns, named facts, rounding.
    pub assumptions: Vec<Assumption>,
}

#[derive(Debug, Clone)]
pub struct FeatureSummary {
    pub file: FileId,
    pub title: String,
    pub description: String,
}

/// Says which scenario something came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Heading {
    pub title: String,
    pub description: String,
    pub rule: Option<String>,
    /// Those with no meaning to gherkinz, such as requirement numbers; without `@`.
    pub tags: Vec<String>,
    /// The heading's line, which the rows of an outline share.
    pub span: Span,
    pub row: Option<Span>,
}

/// A state variable, constant, input or output.
#[derive(Debug, Clone)]
pub struct Noun {
    /// An input's name ends in `?` and an output's in `!`.
    pub variable: Variable,
    /// As the team writes it, with no article: `account balance`.
    pub phrase: String,
    /// Its set, if `@types` declares one or its shape implies one (`ACCOUNT ⇸ ℕ`, `seq T`).
    pub set: Option<Term>,
    /// The `@types` step that declares it.
    pub declared: Option<Span>,
    pub first_mention: Span,
    /// For a number, or a function to numbers.
    pub unit: Unit,
    /// What silence means where it must have a value: no for a fact (yes if it is only ever denied),
    /// the empty collection, and for an output 0 or `none`. A state number or word has none.
    pub absent: Option<Term>,
    /// The team's first plain sentence for its value in a `Given`, and in a `Then`.
    pub given_phrasing: Option<Phrasing>,
    pub then_phrasing: Option<Phrasing>,
}

#[derive(Debug, Clone)]
pub struct Constant {
    pub noun: Noun,
    pub value: Term,
}

#[derive(Debug, Clone)]
pub struct Signature {
    pub name: Name,
    pub inputs: Vec<Noun>,
    /// Without the outcome.
    pub outputs: Vec<Noun>,
    /// Whether a scenario refuses it, so that it has the outcome as an output.
    pub refusable: bool,
    /// The team's steps for one call, which between them have a slot for each input.
    pub phrasing: Vec<Phrasing>,
    /// The team's step for each refusal, by the outcome's constant.
    pub refusal_phrasings: Vec<(Name, Phrasing)>,
}

/// A step's text with its values taken out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Phrasing(pub Vec<Part>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    Text(String),
    /// The bare value of this variable; quotes and unit signs are in the text around it.
    Slot(Name),
}

/// The output that tells a refusal from a success.
///
/// Each call of a refusable operation expects `outcome! = success`, `outcome! = reason`, or for a
/// refusal with no reason `outcome! ≠ success`. A refused call also keeps every state variable
/// that its `Then` steps leave out.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub variable: Variable,
    pub success: Term,
    /// The constant for a refusal that gives no reason, if there is one.
    pub refused: Option<Term>,
}

/// A predicate from a tagged scenario. Of `@types`, only one that is more than a noun's set or a
/// constant's value.
#[derive(Debug, Clone)]
pub struct Declaration {
    pub kind: DeclarationKind,
    /// Over the unprimed state, and for `Always` the primed state too.
    pub condition: Condition,
    pub heading: Arc<Heading>,
}

#[derive(Debug, Clone)]
pub struct Scenario {
    pub heading: Arc<Heading>,
    /// Individuals are atoms, and each argument is a condition `input? = value`. A step about one
    /// member speaks of that member alone: `Ada ∈ members'`, `balance'(A) = 6`. So does a change:
    /// `add "Emma" to the shelf` is `shelf' = shelf ∪ {Emma}`, and `add 5 to the balance of "A"`
    /// is `balance'(A) = balance(A) + 5`. A whole table is `balance = {A ↦ 10, B ↦ 3}`.
    pub script: Script,
    /// How many of `script.given`, from the front, came from a Background.
    pub from_background: usize,
}

/// Something taken to be so that no step says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Assumption {
    pub text: String,
    /// What to paste in to confirm it, or to edit to correct it: steps, or a `gherkinz.toml` entry.
    pub confirmation: String,
    pub span: Option<Span>,
}

/// How one step was read.
#[derive(Debug, Clone)]
pub struct Reading {
    pub heading: Arc<Heading>,
    pub span: Span,
    pub keyword: gherkinz_scenario::Keyword,
    pub text: String,
    pub status: Status,
    /// In Unicode Z, or the error's message.
    pub reading: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Understood,
    NamedFact,
    Error,
}

/// A model of the scenarios that could be read, and what was wrong with the others.
#[derive(Debug, Clone, Default)]
pub struct Bound {
    pub model: Model,
    pub diagnostics: Vec<Diagnostic>,
    /// Filled only on request.
    pub readings: Vec<Reading>,
}

impl Heading {
    /// All that it says in words of its own.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        [&self.title, &self.description].into_iter().chain(&self.rule)
    }
}

impl Noun {
    pub fn is_function(&self) -> bool {
        self.set.as_ref().and_then(Shape::declared_by) == Some(Shape::Function)
    }

    pub fn is_sequence(&self) -> bool {
        self.set.as_ref().and_then(Shape::declared_by) == Some(Shape::Queue)
    }
}

impl Model {
    /// What each number counts, where it has a unit or decimals.
    pub fn units(&self) -> Vec<(Name, Unit)> {
        let ports = self.operations.iter().flat_map(|op| op.inputs.iter().chain(&op.outputs));
        let constants = self.constants.iter().map(|constant| &constant.noun);
        let nouns = self.state.iter().chain(constants).chain(ports);
        let measured = nouns.filter(|noun| !noun.unit.is_bare());
        measured.map(|noun| (noun.variable.name, noun.unit.clone())).collect()
    }
}
